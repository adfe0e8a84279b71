//! Plays sounds in time with the sketch's clock. A thread mixes ahead, so that the device never waits for a shader.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::devices::{self, Connection, DeviceFormat};
use super::{SAMPLE_RATE, Sound, Stereo, mix, sample_at};
use crate::base::diagnostic::Diagnostic;

const CHUNK_SAMPLES: i64 = 4096;
const CHUNKS_AHEAD: i64 = 16;
/// Sound that is further than this from the clock jumps to it.
const MAX_DRIFT_SECS: f64 = 0.06;
/// Sound stops when the clock has not been heard from for this long.
const MAX_CLOCK_AGE: Duration = Duration::from_millis(700);

/// The speakers. They stay open until this is dropped.
pub struct Speaker {
    buffer: Arc<Mutex<MixBuffer>>,
    /// The mixing thread fills this in once it has tried the device.
    connection: Arc<OnceLock<Result<Connection, Diagnostic>>>,
    wake_mixer: mpsc::SyncSender<()>,
}

impl Speaker {
    /// Returns at once, and opens the device on the mixing thread.
    pub fn open() -> Self {
        let (wake_mixer, wakes) = mpsc::sync_channel(1);
        let speaker = Self { buffer: Arc::default(), connection: Arc::default(), wake_mixer };
        let buffer = Arc::clone(&speaker.buffer);
        let connection = Arc::clone(&speaker.connection);
        std::thread::spawn(move || {
            if connection.get_or_init(|| connect(Arc::clone(&buffer))).is_ok() {
                while wakes.recv().is_ok() {
                    mix_ahead(&buffer);
                }
            }
        });
        speaker
    }

    /// Tells it what to play. `version` changes whenever `sounds` do. `time_secs` is `None` while the sketch is paused.
    ///
    /// At another `speed` than 1 the pitch changes too, as a tape's does.
    pub fn follow(&self, sounds: &[Arc<dyn Sound>], version: u64, time_secs: Option<f64>, speed: f64) {
        let mut buffer = self.buffer.lock();
        if buffer.version != version {
            buffer.sounds = sounds.to_vec();
            buffer.version = version;
        }
        buffer.clock = time_secs.map(|time_secs| ClockReading { time_secs, speed, taken: Instant::now() });
        _ = self.wake_mixer.try_send(());
    }

    /// Returns why nothing can be heard.
    pub fn fault(&self) -> Option<Diagnostic> {
        match self.connection.get()? {
            Ok(connection) => connection.fault().or_else(|| self.buffer.lock().fault.clone()),
            Err(fault) => Some(fault.clone()),
        }
    }
}

fn connect(buffer: Arc<Mutex<MixBuffer>>) -> Result<Connection, Diagnostic> {
    Connection::open(move |on_loss| {
        let buffer = Arc::clone(&buffer);
        let fill = move |samples: &mut [f32], format, latency: Duration| {
            buffer.lock().fill(samples, format, Instant::now() + latency);
        };
        devices::play(fill, on_loss)
    })
}

/// The sketch's time at some instant.
#[derive(Clone, Copy)]
struct ClockReading {
    time_secs: f64,
    speed: f64,
    taken: Instant,
}

/// [`CHUNK_SAMPLES`] of the mix.
struct MixedChunk {
    /// The version of its sounds. An old chunk plays until it is replaced, so an edit makes no gap.
    version: u64,
    samples: Vec<Stereo>,
}

/// What the window, the mixing thread and the device share.
#[derive(Default)]
struct MixBuffer {
    sounds: Vec<Arc<dyn Sound>>,
    version: u64,
    /// There is none while the sketch is paused.
    clock: Option<ClockReading>,
    /// The sample that the device gets next, with its fraction.
    position: f64,
    chunks: BTreeMap<i64, MixedChunk>,
    /// Why the last chunk could not be mixed.
    fault: Option<Diagnostic>,
}

impl MixBuffer {
    /// Writes the device's `samples`, of which the first will be heard at `heard_at`.
    fn fill(&mut self, samples: &mut [f32], format: DeviceFormat, heard_at: Instant) {
        samples.fill(0.0);
        let Some(clock) = self.clock else { return };
        let clock_age = heard_at - clock.taken;
        if clock_age >= MAX_CLOCK_AGE {
            return;
        }
        let due = sample_at(clock.time_secs + clock.speed * clock_age.as_secs_f64()) as f64;
        if (due - self.position).abs() > MAX_DRIFT_SECS * clock.speed.max(1.0) * f64::from(SAMPLE_RATE) {
            self.position = due;
        }
        for frame in samples.chunks_mut(format.channels) {
            let [left, right] = self.interpolate(self.position);
            match frame {
                [mono] => *mono = left.midpoint(right).clamp(-1.0, 1.0),
                _ => frame[..2].copy_from_slice(&[left, right].map(|side| side.clamp(-1.0, 1.0))),
            }
            self.position += clock.speed * f64::from(SAMPLE_RATE) / f64::from(format.rate);
        }
    }

    /// Reads between samples with a Catmull-Rom cubic, because the device's rate may not be ours.
    fn interpolate(&self, position: f64) -> Stereo {
        let index = position.floor() as i64;
        let t = position.rem_euclid(1.0) as f32;
        let around = [-1, 0, 1, 2].map(|offset| self.sample(index + offset));
        [0, 1].map(|side| {
            let [a, b, c, d] = around.map(|sample| sample[side]);
            b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
        })
    }

    fn sample(&self, index: i64) -> Stereo {
        match self.chunks.get(&index.div_euclid(CHUNK_SAMPLES)) {
            Some(chunk) => chunk.samples[index.rem_euclid(CHUNK_SAMPLES) as usize],
            None => [0.0; 2],
        }
    }

    /// Returns the nearest chunk that is missing or out of date, and drops those that are no longer near.
    fn next_to_mix(&mut self) -> Option<i64> {
        let first = sample_at(self.clock?.time_secs).div_euclid(CHUNK_SAMPLES);
        let end = first + CHUNKS_AHEAD;
        self.chunks.retain(|index, _| (first - 1..end).contains(index));
        (first..end).find(|index| self.chunks.get(index).is_none_or(|chunk| chunk.version != self.version))
    }
}

/// Mixes every chunk that is due. The lock is not held meanwhile, since a sound pass can take long.
fn mix_ahead(shared: &Mutex<MixBuffer>) {
    let mut buffer = shared.lock();
    while let Some(index) = buffer.next_to_mix() {
        let version = buffer.version;
        let sounds = buffer.sounds.clone();
        drop(buffer);
        let mixed = mix(&sounds, index * CHUNK_SAMPLES, CHUNK_SAMPLES as usize);
        buffer = shared.lock();
        buffer.fault = mixed.as_ref().err().cloned();
        let samples = mixed.unwrap_or_else(|_| vec![[0.0; 2]; CHUNK_SAMPLES as usize]);
        buffer.chunks.insert(index, MixedChunk { version, samples });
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
            for (index, sum) in (first..).zip(mix) {
                sum[0] += index as f32 / SAMPLE_RATE as f32 / 100.0;
            }
            Ok(())
        }
    }

    #[test]
    fn sound_runs_on_through_jitter_jumps_with_the_clock_and_stops_with_it() {
        let buffer = Mutex::new(MixBuffer { sounds: vec![Arc::new(Ramp)], ..MixBuffer::default() });
        let now = Instant::now();
        let first_heard_secs = |time_secs: Option<f64>| {
            buffer.lock().clock = time_secs.map(|time_secs| ClockReading { time_secs, speed: 1.0, taken: now });
            mix_ahead(&buffer);
            let mut tenth_of_a_second = [0.0; 9600];
            buffer.lock().fill(&mut tenth_of_a_second, DeviceFormat { channels: 2, rate: 48_000 }, now);
            (tenth_of_a_second[0] * 1e5).round() / 1e3
        };
        assert_eq!([Some(2.0), Some(2.13), Some(40.0), None].map(first_heard_secs), [2.0, 2.1, 40.0, 0.0]);
    }
}
