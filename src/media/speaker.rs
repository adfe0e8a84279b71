//! Plays sounds in time with the sketch's clock. A thread mixes ahead, so that the device never waits for a shader.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{SAMPLE_RATE, Sound, Stereo, devices, mix, sample_at};
use crate::base::diagnostic::Diagnostic;

const CHUNK_SAMPLES: i64 = 4096;
const CHUNKS_AHEAD: i64 = 16;
/// Sound that is further than this from the clock jumps to it.
const MOST_DRIFT_SECS: f64 = 0.06;
/// Sound stops when no frame has come for this long, as when the window is hidden.
const LONGEST_SILENT_CLOCK: Duration = Duration::from_millis(700);

#[derive(Default)]
struct Deck {
    sounds: Vec<Arc<dyn Sound>>,
    /// Changes whenever the sounds do.
    version: u64,
    /// The sketch's time at some instant; absent while it is paused.
    clock: Option<(f64, Instant)>,
    /// In samples.
    position: f64,
    /// Each with the version that it is of. An old one plays until it is replaced, so an edit makes no gap.
    chunks: BTreeMap<i64, (u64, Vec<Stereo>)>,
    fault: Option<Diagnostic>,
}

impl Deck {
    fn sample(&self, index: i64) -> Stereo {
        let chunk = self.chunks.get(&index.div_euclid(CHUNK_SAMPLES));
        chunk.map_or([0.0; 2], |(_, samples)| samples[index.rem_euclid(CHUNK_SAMPLES) as usize])
    }

    fn fill(&mut self, samples: &mut [f32], channels: usize, rate: u32, heard_at: Instant) {
        samples.fill(0.0);
        let running = self.clock.filter(|(_, then)| heard_at - *then < LONGEST_SILENT_CLOCK);
        let Some((time_secs, then)) = running else { return };
        let due = sample_at(time_secs + (heard_at - then).as_secs_f64()) as f64;
        if (due - self.position).abs() > MOST_DRIFT_SECS * f64::from(SAMPLE_RATE) {
            self.position = due;
        }
        for frame in samples.chunks_mut(channels) {
            let (index, t) = (self.position.floor() as i64, self.position.rem_euclid(1.0) as f32);
            let around = [-1, 0, 1, 2].map(|offset| self.sample(index + offset));
            let [left, right] = [0, 1].map(|side| {
                // A cubic, because the device's rate may not be ours.
                let [a, b, c, d] = around.map(|sample| sample[side]);
                b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
            });
            match frame {
                [mono] => *mono = left.midpoint(right).clamp(-1.0, 1.0),
                _ => frame[..2].copy_from_slice(&[left, right].map(|side| side.clamp(-1.0, 1.0))),
            }
            self.position += f64::from(SAMPLE_RATE) / f64::from(rate);
        }
    }

    /// The nearest chunk that is missing or out of date. Those that are no longer near are dropped.
    fn next_to_mix(&mut self) -> Option<i64> {
        let first = sample_at(self.clock?.0).div_euclid(CHUNK_SAMPLES);
        self.chunks.retain(|index, _| (first - 1..first + CHUNKS_AHEAD).contains(index));
        (first..first + CHUNKS_AHEAD).find(|index| self.chunks.get(index).is_none_or(|(made, _)| *made != self.version))
    }
}

fn mix_ahead(deck: &Mutex<Deck>) {
    let next_job = || {
        let mut deck = deck.lock();
        deck.next_to_mix().map(|index| (index, deck.version, deck.sounds.clone()))
    };
    while let Some((index, version, sounds)) = next_job() {
        let (mixed, mut deck) = (mix(&sounds, index * CHUNK_SAMPLES, CHUNK_SAMPLES as usize), deck.lock());
        deck.fault = mixed.as_ref().err().cloned();
        deck.chunks.insert(index, (version, mixed.unwrap_or_else(|_| vec![[0.0; 2]; CHUNK_SAMPLES as usize])));
    }
}

pub struct Speaker {
    deck: Arc<Mutex<Deck>>,
    wake_mixer: mpsc::SyncSender<()>,
}

impl Speaker {
    /// The device opens on the mixing thread, and stays open until this is dropped.
    pub fn open() -> Self {
        let (deck, (wake_mixer, wakes)) = (Arc::<Mutex<Deck>>::default(), mpsc::sync_channel(1));
        let (mixed, played) = (Arc::clone(&deck), Arc::clone(&deck));
        std::thread::spawn(move || {
            let opened = devices::play(move |samples: &mut [f32], channels, rate, latency_secs| {
                played.lock().fill(samples, channels, rate, Instant::now() + Duration::from_secs_f64(latency_secs));
            });
            match opened {
                Ok(_stream) => wakes.iter().for_each(|()| mix_ahead(&mixed)),
                Err(fault) => mixed.lock().fault = Some(fault),
            }
        });
        Self { deck, wake_mixer }
    }

    /// `version` changes whenever `sounds` do. `time_secs` is the sketch's time now, or nothing for silence.
    pub fn follow(&self, sounds: &[Arc<dyn Sound>], version: u64, time_secs: Option<f64>) {
        let mut deck = self.deck.lock();
        if deck.version != version {
            (deck.sounds, deck.version) = (sounds.to_vec(), version);
        }
        deck.clock = time_secs.map(|time_secs| (time_secs, Instant::now()));
        _ = self.wake_mixer.try_send(());
    }

    /// Why nothing can be heard.
    pub fn fault(&self) -> Option<Diagnostic> {
        self.deck.lock().fault.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its left side is its time in hundreds of seconds.
    #[derive(Debug)]
    struct Ramp;

    impl Sound for Ramp {
        fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
            (first..).zip(mix).for_each(|(index, sum)| sum[0] += index as f32 / SAMPLE_RATE as f32 / 100.0);
            Ok(())
        }
    }

    #[test]
    fn sound_runs_on_through_jitter_jumps_with_the_clock_and_stops_with_it() {
        let (deck, now) = (Mutex::new(Deck { sounds: vec![Arc::new(Ramp)], ..Deck::default() }), Instant::now());
        let first_heard_secs = |time_secs: Option<f64>| {
            deck.lock().clock = time_secs.map(|time_secs| (time_secs, now));
            mix_ahead(&deck);
            let mut tenth_of_a_second = [0.0; 9600];
            deck.lock().fill(&mut tenth_of_a_second, 2, 48_000, now);
            (tenth_of_a_second[0] * 1e5).round() / 1e3
        };
        assert_eq!([Some(2.0), Some(2.13), Some(40.0), None].map(first_heard_secs), [2.0, 2.1, 40.0, 0.0]);
    }
}
