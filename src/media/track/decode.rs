//! Decodes a sound file with Symphonia, or with ffmpeg where Symphonia lacks the format, as it does Opus.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::Stdio;
use std::sync::Weak;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use super::builder::{TrackBuilder, Trim, check_length};
use super::store::SampleStore;
use super::{downmix, mp4};
use crate::media::ffmpeg::{self, Process};
use crate::media::{SAMPLE_RATE, Stereo};

const PIPE_CHUNK_BYTES: u64 = 1 << 16;
/// A file is judged by this many of its first packets.
const TRIAL_PACKETS: usize = 64;

/// Fills `store` with the sound in the file at `path`.
pub fn decode(path: &Path, store: Weak<SampleStore>) -> Result<(), Box<dyn Error>> {
    let mp4_trim = mp4::read_trim(path);
    if PacketDecoder::open(File::open(path)?).is_some_and(PacketDecoder::begins_well)
        && let Some(packets) = PacketDecoder::open(File::open(path)?)
    {
        return packets.decode_all(mp4_trim, store);
    }
    decode_with_ffmpeg(path, mp4_trim.unwrap_or_default(), store)
}

/// One sound track of a file that Symphonia knows.
struct PacketDecoder {
    file: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track_id: u32,
    /// The container says that there are this many samples.
    stated_count: u64,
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
        Some(Self { track_id: track.id, stated_count: track.num_frames.unwrap_or(0), file, decoder, trim })
    }

    /// Like any player, this stops where a file is cut short.
    fn next_packet(&mut self) -> Option<Packet> {
        std::iter::from_fn(|| self.file.next_packet().ok()?).find(|packet| packet.track_id == self.track_id)
    }

    /// If most packets cannot be decoded, the file is not what it seemed.
    fn begins_well(mut self) -> bool {
        let packets: Vec<Packet> = std::iter::from_fn(|| self.next_packet()).take(TRIAL_PACKETS).collect();
        let good_count = packets.iter().filter(|packet| self.decoder.decode(packet).is_ok()).count();
        2 * good_count > packets.len()
    }

    fn decode_all(mut self, mp4_trim: Option<Trim>, store: Weak<SampleStore>) -> Result<(), Box<dyn Error>> {
        let mut builder = None;
        let mut interleaved = Vec::new();
        let mut stereo = Vec::new();
        while let Some(packet) = self.next_packet() {
            // Like any player, this passes over a spoilt packet.
            let Ok(decoded) = self.decoder.decode(&packet) else { continue };
            decoded.copy_to_vec_interleaved(&mut interleaved);
            stereo.clear();
            downmix::append(&mut stereo, &interleaved, decoded.spec().channels());
            let builder = match &mut builder {
                Some(builder) => builder,
                None => {
                    let rate = decoded.spec().rate();
                    let first = TrackBuilder::new(rate, mp4_trim.unwrap_or(self.trim), store.clone())?;
                    check_length(self.stated_count, rate)?;
                    builder.insert(first)
                }
            };
            builder.push(&stereo)?;
        }
        builder.ok_or("it has no sound")?.finish()
    }
}

fn decode_with_ffmpeg(path: &Path, mp4_trim: Trim, store: Weak<SampleStore>) -> Result<(), Box<dyn Error>> {
    // A plain conversion from mono to stereo would make it 3 dB quieter.
    const TO_STEREO: &str = "aformat=sample_fmts=flt:channel_layouts=mono|stereo,pan=stereo|FL=FL+FC|FR=FR+FC";
    let mut command = ffmpeg::command("ffmpeg");
    command.args(ffmpeg::input_arguments(path));
    command.args(["-vn", "-af", TO_STEREO, "-ar", &SAMPLE_RATE.to_string(), "-f", "f32le", "pipe:"]);
    let mut process = Process::start(command.stdout(Stdio::piped()))?;
    let mut output = process.take_output()?;

    // ffmpeg drops an MP4's delay by itself, but not its padding.
    let mut builder = TrackBuilder::new(SAMPLE_RATE, Trim { start_secs: 0.0, ..mp4_trim }, store)?;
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
