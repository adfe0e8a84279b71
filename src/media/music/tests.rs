use std::f64::consts::TAU;

use super::{Listener, Music};
use crate::base::diagnostic::Diagnostic;
use crate::media::{SAMPLE_RATE, Sound, Stereo};

/// A sound that is given as its samples.
#[derive(Debug)]
struct Samples(Vec<f32>);

impl Samples {
    fn new(secs: f64, sample: impl Fn(f64, u32) -> f64) -> Self {
        let count = (secs * f64::from(SAMPLE_RATE)) as u32;
        Self((0..count).map(|index| sample(f64::from(index) / f64::from(SAMPLE_RATE), index) as f32).collect())
    }
}

impl Sound for Samples {
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
        for (index, sum) in (first..).zip(mix) {
            *sum = [usize::try_from(index).ok().and_then(|index| self.0.get(index)).copied().unwrap_or(0.0); 2];
        }
        Ok(())
    }
}

fn noise(index: u32) -> f64 {
    let bits = index.wrapping_mul(747_796_405);
    let bits = (bits ^ bits >> 15).wrapping_mul(2_246_822_519);
    f64::from((bits ^ bits >> 13) & 0xffff) / 32_768.0 - 1.0
}

/// One bar of sixteen steps for each of a kick, a snare, a hi-hat and a bass.
type Bar = [&'static str; 4];

const SILENT: &str = "................";
const BARS: [(&str, Bar); 8] = [
    ("kicks", ["x...x...x...x...", SILENT, SILENT, SILENT]),
    ("ticks", [SILENT, SILENT, "x...x...x...x...", SILENT]),
    ("rock", ["x.......x.......", "....x.......x...", "x.x.x.x.x.x.x.x.", SILENT]),
    ("house", ["x...x...x...x...", "....x.......x...", "..x...x...x...x.", "..x...x...x...x."]),
    ("disco", ["x...x...x...x...", "....x.......x...", "xxxxxxxxxxxxxxxx", SILENT]),
    ("pop", ["x.......x.x.....", "....x.......x...", "x.x.x.x.x.x.x.x.", SILENT]),
    ("funk", ["x..x....x.......", "....x.......x...", "xxxxxxxxxxxxxxxx", "x.....x.....x..."]),
    ("techno", ["x...x...x...x...", SILENT, "..x...x...x...x.", SILENT]),
];

/// These are the loudness of the kick, of the snare's rattle and of its tone, and of a thin hi-hat and a full one.
type Kit = [f64; 5];

const KITS: [Kit; 3] = [[0.6, 0.3, 0.15, 0.1, 0.0], [0.9, 0.4, 0.0, 0.0, 0.15], [0.5, 0.5, 0.3, 0.0, 0.25]];

/// The first beat comes this late.
const LEAD_SECS: f64 = 0.137;

/// Returns a sample of drums that are `beats` into a performance, over some hiss.
fn drums(bar: Bar, kit: Kit, bpm: f64, beats: f64, index: u32) -> f64 {
    let hiss = 0.01 * noise(index + 7);
    if beats < 0.0 {
        return hiss;
    }
    let step = (4.0 * beats) as usize;
    let [kick, snare, hat, bass] = bar.map(|steps| {
        let struck = (step.saturating_sub(8)..=step).rfind(|step| steps.as_bytes()[step % 16] == b'x');
        struck.map_or(10.0, |step| (beats - step as f64 / 4.0) * 60.0 / bpm)
    });
    hiss + kit[0] * (TAU * (50.0 * kick + 2.5 * (1.0 - (-30.0 * kick).exp()))).sin() * (-14.0 * kick).exp()
        + (kit[1] * noise(index) + kit[2] * (TAU * 190.0 * snare).sin()) * (-22.0 * snare).exp()
        + (kit[3] * (noise(index + 1) - noise(index + 2)) + kit[4] * noise(index + 3)) * (-70.0 * hat).exp()
        + 0.15 * (TAU * 82.0 * bass).sin() * (-7.0 * bass).exp()
}

/// Returns how far the tempo is out, as a share, and how far the beat is, in seconds.
fn errors(music: Music, bpm: f64, beats: f64) -> [f64; 2] {
    let lead = music.beats - beats;
    [(music.bpm / bpm - 1.0).abs(), (lead - lead.round()).abs() * 60.0 / bpm]
}

/// Returns the worst errors from 8 s to 11 s, as a file and as a microphone would give them.
fn worst_errors(bar: Bar, kit: Kit, bpm: f64) -> [f64; 2] {
    let sound = Samples::new(14.6, |secs, index| drums(bar, kit, bpm, (secs - LEAD_SECS) * bpm / 60.0, index));
    let mut worst = [0.0_f64; 2];
    for mut listener in [Listener::default(), Listener::live()] {
        for time_secs in (0..44).map(|quarter| f64::from(quarter) / 4.0) {
            let music = listener.music(&sound, time_secs).unwrap();
            if time_secs >= 8.0 {
                let errors = errors(music, bpm, (time_secs - LEAD_SECS) * bpm / 60.0);
                worst = [0, 1].map(|kind| worst[kind].max(errors[kind]));
            }
        }
    }
    worst
}

/// Lists the tracks whose tempo is out by over 1%, or whose beats are by over 30 ms. They take turns with the kits.
fn misses(tracks: impl Iterator<Item = ((&'static str, Bar), f64)>) -> Vec<String> {
    let mut misses = Vec::new();
    let mut worst = [0.0_f64; 2];
    for (((name, bar), bpm), kit) in tracks.zip(KITS.into_iter().cycle()) {
        let [tempo, beat_secs] = worst_errors(bar, kit, bpm);
        if tempo > 0.01 || beat_secs > 0.03 {
            misses.push(format!("{name} at {bpm} is out by {:.0}%", 100.0 * tempo));
        } else {
            worst = [worst[0].max(tempo), worst[1].max(beat_secs)];
        }
    }
    println!("in the rest, the tempo is within {:.2}% and each beat within {:.0} ms", 100.0 * worst[0], 1e3 * worst[1]);
    misses
}

#[test]
fn after_eight_seconds_the_tempo_is_within_a_hundredth_and_the_beats_within_30_ms() {
    let tempos = [160.0, 97.0, 80.0, 128.0, 143.5, 86.0, 112.0, 80.0];
    assert_eq!(misses(BARS.into_iter().zip(tempos).chain([(BARS[2], 160.0), (BARS[3], 80.0)])), [""; 0]);
}

#[test]
#[ignore = "it takes minutes unless it is optimised"]
fn of_every_bar_on_every_kit_from_80_to_160_only_a_few_are_halved_or_doubled() {
    let tempos = || [80.0, 84.0, 95.0, 120.0, 139.0, 152.0, 160.0].into_iter().flat_map(|bpm| [bpm; KITS.len()]);
    let missed = misses(BARS.into_iter().flat_map(|bar| tempos().map(move |bpm| (bar, bpm))));
    // A snare that is as loud as the kick halves the first two, and a hi-hat that is half as loud doubles the others.
    let halved = ["house at 160 is out by 50%", "disco at 160 is out by 50%"];
    assert_eq!(missed, [halved, ["techno at 80 is out by 100%", "techno at 84 is out by 100%"]].concat());
}

#[test]
fn the_count_is_smooth_through_a_change_of_tempo_and_a_break_in_whatever_order_it_is_asked() {
    let beats_at = |secs: f64| if secs < 9.0 { secs * 100.0 / 60.0 } else { 15.0 + (secs - 9.0) * 130.0 / 60.0 };
    let sound = Samples::new(19.0, |secs, index| drums(BARS[2].1, KITS[0], 115.0, beats_at(secs), index));
    let mut listener = Listener::default();
    let heard: Vec<Music> = (0..280).map(|tenth| listener.music(&sound, f64::from(tenth) / 10.0).unwrap()).collect();
    assert!(heard.windows(2).all(|pair| (0.05..0.4).contains(&(pair[1].beats - pair[0].beats))));
    assert!(heard[0].beats < 0.03 && (heard[30].beats - 5.0).abs() < 0.03, "{:?}", heard[30]);
    let [tempo, beat_secs] = errors(heard[150], 130.0, beats_at(15.0));
    assert!(tempo < 0.01 && beat_secs < 0.03 && heard[150].confidence > 0.8, "{:?}", heard[150]);
    assert_eq!([heard[279].confidence, heard[279].pulse, heard[279].bands[3]], [0.0; 3]);

    assert_eq!(listener.music(&sound, 1.3).unwrap(), heard[13]);
    assert_eq!(Listener::default().music(&sound, 11.7).unwrap(), heard[117]);
}

#[test]
fn silence_and_rubbish_have_no_beat_and_noise_has_little_confidence() {
    let hear = |sound: Samples| Listener::default().music(&sound, 3.0).unwrap();
    assert_eq!(hear(Samples(Vec::new())), Music::default());
    assert_eq!(hear(Samples::new(9.0, |_, _| f64::NAN)), Music::default());
    let hiss = hear(Samples::new(9.0, |_, index| 0.3 * noise(index)));
    assert!(hiss.confidence < 0.2, "{hiss:?}");
}

#[test]
fn a_tone_raises_its_own_band_which_falls_when_it_ends() {
    for (band, hertz, level) in [(0, 110.0, 0.4), (1, 1000.0, 0.566), (2, 8000.0, 0.8)] {
        let sound = Samples::new(1.0, |secs, _| 0.16 * (TAU * hertz * secs).sin());
        let mut listener = Listener::default();
        let [start, during, after] = [0.0, 0.9, 1.15].map(|secs| listener.levels(&sound, secs).unwrap());
        for (index, heard) in during.bands.into_iter().enumerate() {
            let expected = if index == 3 { 0.4 } else { f64::from(index == band) * level };
            assert!((heard - expected).abs() < 0.06, "{hertz} Hz: {during:?}");
        }
        assert!((0.3..0.45).contains(&(after.bands[band] / level)), "{after:?}");
        assert!(start.pulse > 0.9 && during.pulse < 0.01, "{start:?} {during:?}");
    }
}
