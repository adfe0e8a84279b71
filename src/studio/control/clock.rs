//! Turns the ticks of a MIDI clock into a steady beat.

use std::time::Instant;

use crate::runtime::input::WallBeat;
use crate::runtime::input::taps::Pulses;

/// The clock of one MIDI port.
#[derive(Debug, Default)]
pub struct MidiClock {
    ticks: Pulses,
    /// This is the number of the next tick, from the start of the song.
    position: u32,
    /// Many senders tick on while they are stopped. The song goes on from here all the same.
    stopped_at: Option<u32>,
}

impl MidiClock {
    /// Takes any MIDI message. Returns the beat on every sixteenth note, once there are enough ticks to tell it.
    pub fn take(&mut self, message: &[u8], at: Instant) -> Option<WallBeat> {
        const SONG_POSITION: u8 = 0xf2;
        const TICK: u8 = 0xf8;
        const START: u8 = 0xfa;
        const CONTINUE: u8 = 0xfb;
        const STOP: u8 = 0xfc;
        const TICKS_PER_BEAT: u32 = 24;
        const TICKS_PER_SIXTEENTH: u32 = 6;
        const KEPT_TICKS: usize = 96;

        match *message {
            [START] => {
                self.position = 0;
                self.stopped_at = None;
                // A sender starts its ticks again from here, so the earlier ones are out of step.
                self.ticks = Pulses::default();
            }
            [CONTINUE] => {
                self.position = self.stopped_at.take().unwrap_or(self.position);
                self.ticks = Pulses::default();
            }
            [STOP] => self.stopped_at = Some(self.position),
            [SONG_POSITION, low, high] => {
                self.position = (u32::from(low) + 128 * u32::from(high)) * TICKS_PER_SIXTEENTH;
                self.stopped_at = Some(self.position);
            }
            [TICK] => {
                let tick = self.position;
                self.position = tick.wrapping_add(1);
                self.ticks.push(at, KEPT_TICKS);
                if tick.is_multiple_of(TICKS_PER_SIXTEENTH) && self.ticks.count() > TICKS_PER_SIXTEENTH as usize {
                    let (at, bpm) = self.ticks.fit(TICKS_PER_BEAT.into())?;
                    return Some(WallBeat { at, beats: f64::from(tick) / f64::from(TICKS_PER_BEAT), bpm });
                }
            }
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_jittery_clock_gives_its_tempo_and_goes_on_from_where_the_song_stopped() {
        let start = Instant::now();
        let mut clock = MidiClock::default();
        let mut ticks = 0..;
        let mut play = |message: &[u8], count: usize| {
            clock.take(message, start);
            let at = |tick: u64| start + Duration::from_micros(tick * 20_000 + tick * 7919 % 2000);
            ticks.by_ref().take(count).filter_map(|tick| clock.take(&[0xf8], at(tick))).last().unwrap()
        };
        let beat = play(&[0xfa], 97);
        let in_four_secs = beat.beats_at(start + Duration::from_millis(3841));
        assert!((beat.bpm - 125.0).abs() < 0.05 && (in_four_secs - 8.0).abs() < 0.005, "{beat:?}");
        play(&[0xfc], 50);
        assert_eq!(play(&[0xfb], 24).beats, 5.0);
        play(&[0xf2, 0, 1], 10);
        assert_eq!(play(&[0xfb], 25).beats, 33.0);
    }
}
