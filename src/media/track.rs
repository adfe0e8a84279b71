//! A sound file, decoded whole. It loops.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use rubato::Resampler;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use symphonia::core::errors::Error as Undecodable;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::{SAMPLE_RATE, Sound, Stereo};
use crate::base::diagnostic::Diagnostic;

const LONGEST_HOURS: usize = 2;
/// Two hours at 48 kHz, so that a file that claims an absurd rate cannot take all memory either.
const MOST_SAMPLES: usize = LONGEST_HOURS * 3600 * 48_000;

pub struct Track(Vec<Stereo>);

impl std::fmt::Debug for Track {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Track of {} samples", self.0.len())
    }
}

impl Track {
    pub fn decode(path: &Path, bytes: Arc<[u8]>) -> Result<Self, Diagnostic> {
        let samples = decode(bytes).and_then(|(samples, rate)| resample(samples, rate));
        samples.map(Self).map_err(|cause| Diagnostic::cannot("decode", path, cause))
    }
}

/// The first two channels, and their rate.
fn decode(bytes: Arc<[u8]>) -> Result<(Vec<Stereo>, u32), Box<dyn Error>> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probed =
        symphonia::default::get_probe().probe(&Default::default(), source, Default::default(), Default::default());
    let mut file = probed.map_err(|_| "it is not MP3, AAC, Ogg Vorbis, FLAC or WAV")?;
    let track = file.default_track(TrackType::Audio).ok_or("it has no sound")?;
    let (id, codec) = (track.id, track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or("it has no sound")?);
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
    let (mut samples, mut rate, mut interleaved) = (Vec::new(), 0, Vec::<f32>::new());
    // Like any player, this passes over a spoilt packet and stops where a file is cut short.
    while let Ok(Some(packet)) = file.next_packet() {
        let decoded = match Some(&packet).filter(|packet| packet.track_id == id).map(|packet| decoder.decode(packet)) {
            None | Some(Err(Undecodable::DecodeError(_))) => continue,
            Some(decoded) => decoded?,
        };
        decoded.copy_to_vec_interleaved(&mut interleaved);
        let channels = decoded.num_planes().max(1);
        samples.extend(interleaved.chunks_exact(channels).map(|frame| [frame[0], frame[1.min(channels - 1)]]));
        rate = decoded.spec().rate();
        if samples.len() > MOST_SAMPLES.min(LONGEST_HOURS * 3600 * rate as usize) {
            return Err(format!("it is longer than the limit of {LONGEST_HOURS} hours at 48 kHz").into());
        }
    }
    if samples.is_empty() { Err("it has no sound".into()) } else { Ok((samples, rate)) }
}

fn resample(samples: Vec<Stereo>, rate: u32) -> Result<Vec<Stereo>, Box<dyn Error>> {
    if rate == SAMPLE_RATE {
        return Ok(samples);
    }
    if !(1000..=768_000).contains(&rate) {
        return Err(format!("its sample rate of {rate} Hz is not from 1 to 768 kHz").into());
    }
    let mut resampler = rubato::Fft::<f32>::new(rate as usize, SAMPLE_RATE as usize, 4096, 2, rubato::FixedSync::Both)?;
    let input = InterleavedSlice::new(samples.as_flattened(), 2, samples.len())?;
    Ok(resampler.process_all(&input, samples.len(), None)?.take_data().as_chunks().0.to_vec())
}

impl Sound for Track {
    fn add_to(&self, mix: &mut [Stereo], first: i64) -> Result<(), Diagnostic> {
        let looped = self.0[first.max(0) as usize % self.0.len()..].iter().chain(self.0.iter().cycle());
        for (sum, sample) in mix.iter_mut().skip((-first).max(0) as usize).zip(looped) {
            *sum = [sum[0] + sample[0], sum[1] + sample[1]];
        }
        Ok(())
    }

    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs.max(0.0) % (self.0.len() as f64 / f64::from(SAMPLE_RATE))
    }
}
