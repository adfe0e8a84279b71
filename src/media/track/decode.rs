//! Decodes a sound file with Symphonia, or with ffmpeg where Symphonia lacks the format, as it does Opus.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::builder::{TrackBuilder, Trim};
use super::{Track, downmix, mp4};
use crate::media::ffmpeg::{self, Process};
use crate::media::{SAMPLE_RATE, Stereo};

const PIPE_CHUNK_BYTES: u64 = 1 << 16;

pub fn decode(path: &Path) -> Result<Track, Box<dyn Error>> {
    let mp4_trim = mp4::read_trim(path);
    if let Some(packets) = PacketDecoder::open(File::open(path)?)
        && let Some(track) = packets.decode_all(mp4_trim)?
    {
        return Ok(track);
    }
    decode_with_ffmpeg(path, mp4_trim.unwrap_or_default())
}

/// One sound track of a file that Symphonia knows.
struct PacketDecoder {
    file: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    /// The trim that the container states and the decoder does not apply.
    trim: Trim,
}

impl PacketDecoder {
    fn open(file: File) -> Option<Self> {
        let source = MediaSourceStream::new(Box::new(file), Default::default());
        let probe = symphonia::default::get_probe();
        let file = probe.probe(&Default::default(), source, Default::default(), Default::default()).ok()?;
        let track = file.default_track(TrackType::Audio)?;
        let codec = track.codec_params.as_ref()?.audio()?;
        let decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default()).ok()?;
        let mut trim = Trim::default();
        if codec.codec == CODEC_ID_AAC
            && let Some(delay) = track.delay
        {
            let rate = f64::from(codec.sample_rate?);
            trim.start_secs = f64::from(delay) / rate;
            trim.length_secs = track.num_frames.map(|count| count as f64 / rate);
        }
        Some(Self { track_id: track.id, file, decoder, trim })
    }

    /// Returns `None` if most packets cannot be decoded, which means that the file is not what it seemed.
    fn decode_all(mut self, mp4_trim: Option<Trim>) -> Result<Option<Track>, Box<dyn Error>> {
        let mut builder = None;
        let mut interleaved = Vec::new();
        let mut stereo = Vec::new();
        let mut good_count = 0;
        let mut spoilt_count = 0;
        // Like any player, this passes over a spoilt packet and stops where a file is cut short.
        while let Ok(Some(packet)) = self.file.next_packet() {
            if packet.track_id != self.track_id {
                continue;
            }
            let Ok(decoded) = self.decoder.decode(&packet) else {
                spoilt_count += 1;
                continue;
            };
            good_count += 1;
            decoded.copy_to_vec_interleaved(&mut interleaved);
            stereo.clear();
            downmix::append(&mut stereo, &interleaved, decoded.spec().channels());
            let builder = match &mut builder {
                Some(builder) => builder,
                None => builder.insert(TrackBuilder::new(decoded.spec().rate(), mp4_trim.unwrap_or(self.trim))?),
            };
            builder.push(&stereo)?;
        }
        match builder {
            Some(builder) if good_count > spoilt_count => builder.finish().map(Some),
            _ => Ok(None),
        }
    }
}

fn decode_with_ffmpeg(path: &Path, mp4_trim: Trim) -> Result<Track, Box<dyn Error>> {
    // A plain conversion from mono to stereo would make it 3 dB quieter.
    const TO_STEREO: &str = "aformat=sample_fmts=flt:channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC";
    let mut command = ffmpeg::command("ffmpeg");
    command.args(ffmpeg::input_arguments(path));
    command.args(["-vn", "-af", TO_STEREO, "-ar", &SAMPLE_RATE.to_string(), "-f", "f32le", "pipe:"]);
    let mut process = Process::start(command.stdout(Stdio::piped()))?;
    let mut output = process.take_output()?;

    // ffmpeg drops an MP4's delay by itself, but not its padding.
    let mut builder = TrackBuilder::new(SAMPLE_RATE, Trim { start_secs: 0.0, ..mp4_trim })?;
    let mut bytes = Vec::new();
    while output.by_ref().take(PIPE_CHUNK_BYTES).read_to_end(&mut bytes)? > 0 {
        let floats: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let samples: &[Stereo] = floats.as_chunks().0;
        builder.push(samples)?;
        bytes.clear();
    }
    process.finish()?;
    builder.finish()
}
