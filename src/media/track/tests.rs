use super::store::SampleBlock;
use super::*;
use crate::media::testing::MediaFolder;

/// One second of silence, but for a tone of amplitude 0.5 from 0.5 s on.
const BEEP: &str = "0.5*sin(2000*PI*t)*gte(t\\,0.5)";

fn samples_of(track: &Track, first: i64, count: usize) -> Vec<Stereo> {
    let mut samples = vec![[0.0; 2]; count];
    track.add_to(&mut samples, first).unwrap();
    samples
}

fn length_of(track: &Track) -> usize {
    track.sample_count().unwrap()
}

/// Returns the amplitude of each side in the tone's middle.
fn amplitudes(track: &Track) -> [f32; 2] {
    let samples = samples_of(track, sample_at_millisecond(700), 4410);
    let mean_square = |side: usize| samples.iter().map(|sample| sample[side].powi(2)).sum::<f32>() / 4410.0;
    [0, 1].map(|side| (2.0 * mean_square(side)).sqrt())
}

fn sample_at_millisecond(millisecond: i64) -> i64 {
    millisecond * i64::from(SAMPLE_RATE) / 1000
}

#[test]
fn every_format_starts_on_time_has_its_level_and_loops_at_its_length() {
    let folder = MediaFolder::new();
    let encodings = [
        "a.wav",
        "a.flac",
        "a.mp3",
        "-c:a libvorbis a.ogg",
        "a.aiff",
        "a.caf",
        "-c:a aac a.m4a",
        "-c:a aac -ar 44100 -ac 2 -af pan=stereo|c0=c0|c1=c0 b.m4a",
        "-c:a alac c.m4a",
        "-c:a libopus b.ogg",
        "-c:a libopus a.webm",
        "a.wv",
    ];
    for encoding in encodings {
        let track =
            Track::open(&folder.ffmpeg(&format!("-f lavfi -i aevalsrc={BEEP}:s=48000:d=1 {encoding}"))).unwrap();
        let onset = samples_of(&track, 0, length_of(&track)).iter().position(|[left, _]| left.abs() > 0.25).unwrap();
        assert!(onset.abs_diff(22_050) < 20, "{encoding}: the tone starts at {onset}");
        assert!(length_of(&track).abs_diff(44_100) <= 1, "{encoding}: it has {} samples", length_of(&track));
        assert!(
            amplitudes(&track).iter().all(|side| (side - 0.5).abs() < 0.03),
            "{encoding}: {:?}",
            amplitudes(&track)
        );
    }
}

#[test]
fn formats_that_state_no_delay_are_heard_at_their_level() {
    let folder = MediaFolder::new();
    for name in ["a.aac", "a.ac3", "a.wma"] {
        let track = Track::open(&folder.ffmpeg(&format!("-f lavfi -i aevalsrc={BEEP}:s=48000:d=1 {name}"))).unwrap();
        assert!(amplitudes(&track).iter().all(|side| (side - 0.5).abs() < 0.03), "{name}: {:?}", amplitudes(&track));
    }
}

#[test]
fn surround_is_mixed_down_as_a_browser_does_it_by_either_decoder() {
    let folder = MediaFolder::new();
    let channels = [("FL", [0.5, 0.0]), ("FC", [0.354, 0.354]), ("LFE", [0.0, 0.0]), ("BR", [0.0, 0.354])];
    for encoding in ["a.wav", "a.flac", "-c:a libvorbis a.ogg", "-c:a aac a.m4a"] {
        for (channel, expected) in channels {
            let arguments = format!("-f lavfi -i aevalsrc={BEEP}:s=48000:d=1 -af pan=5.1|{channel}=c0 {encoding}");
            let track = Track::open(&folder.ffmpeg(&arguments)).unwrap();
            let heard = amplitudes(&track);
            assert!((0..2).all(|side| (heard[side] - expected[side]).abs() < 0.03), "{encoding} {channel}: {heard:?}");
            assert!(length_of(&track).abs_diff(44_100) <= 1, "{encoding}: it has {} samples", length_of(&track));
        }
    }
}

#[test]
fn samples_at_our_own_rate_are_exact_across_blocks_and_round_the_loop() {
    let folder = MediaFolder::new();
    let length = BLOCK_SAMPLES as i64 + 10;
    let sample = |index: i64| [index as i16, if index < BLOCK_SAMPLES as i64 { index as i16 } else { -7 }];
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(folder.path("a.wav"), spec).unwrap();
    for side in (0..length).flat_map(sample) {
        wav.write_sample(side).unwrap();
    }
    wav.finalize().unwrap();

    let track = Track::open(&folder.path("a.wav")).unwrap();
    assert_eq!(length_of(&track), length as usize);
    assert!(matches!([0, 1].map(|index| track.store.block(index)), [SampleBlock::Mono(_), SampleBlock::Stereo(_)]));
    let expected = (-3..length + 5).map(|index| sample(index.max(0) % length).map(|side| f32::from(side) / 32_768.0));
    assert!(samples_of(&track, -3, length as usize + 8).into_iter().eq(expected));
}

#[test]
fn a_playlist_or_a_broken_file_is_named_with_the_formats_that_are_read() {
    let folder = MediaFolder::new();
    folder.ffmpeg("-f lavfi -i sine=d=0.1 a.wav");
    for contents in ["ffconcat version 1.0\nfile a.wav\n", "words", ""] {
        std::fs::write(folder.path("list.mp3"), contents).unwrap();
        let text = Track::open(&folder.path("list.mp3")).unwrap_err().to_string();
        assert!(text.contains("list.mp3") && text.contains("FLAC"), "{text}");
    }
}

#[test]
fn the_beginning_plays_before_the_end_is_known_and_a_later_part_waits_for_it() {
    let track = Track { store: Arc::default() };
    track.store.push(&vec![[0.25; 2]; BLOCK_SAMPLES]);
    assert_eq!(samples_of(&track, 9, 1), [[0.25; 2]]);
    assert_eq!(track.position_secs(1.0), 1.0);
    std::thread::scope(|scope| {
        let listener = scope.spawn(|| samples_of(&track, BLOCK_SAMPLES as i64, 2));
        track.store.push(&[[0.5, 0.75]]);
        track.store.end(Ok(()));
        assert_eq!(listener.join().unwrap(), [[0.5, 0.75], [0.25; 2]]);
    });
}
