//! Describes a sound: a file, encoded again from its samples so that no tag or cover goes along, or the sound pass.

use std::io::Write;
use std::path::Path;

use super::{Api, Scene};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::files::extension;
use crate::media::{SAMPLE_RATE, Sound, ffmpeg};
use crate::project::params::Params;
use crate::project::plan::SoundSource;
use crate::publish::bundle::{Cargo, Feature};
use crate::publish::cannot_carry;
use crate::publish::manifest::SoundEntry;
use crate::shader::SOUND_BLOCK_PX;

/// A sound in one of these formats stays lossless. Any other would grow fivefold for nothing.
const LOSSLESS: [&str; 6] = ["wav", "flac", "aif", "aiff", "caf", "wv"];
const CHUNK_SAMPLES: usize = 1 << 16;

pub fn describe(source: &SoundSource, scene: Scene, cargo: &mut Cargo) -> Result<SoundEntry, Faults> {
    cargo.features.insert(Feature::Sound);
    match (source, &scene.program.synth) {
        (SoundSource::File(path), _) => {
            let sound = &*scene.media.sounds[source];
            let samples = sound.sample_count()?;
            Ok(SoundEntry::Track { file: cargo.add_file(encode(sound, samples, path)?), samples })
        }
        (SoundSource::Pass, Some(program)) => {
            let mut params = Params::default();
            params.reload(&program.params);
            let textures = &scene.media.synth_textures;
            let synth =
                Scene { program, textures, params: &params, api: Api::WebGl, size_px: None, is_shown: false, ..scene };
            Ok(SoundEntry::Synth { synth: Box::new(super::describe(synth, cargo)?), block: SOUND_BLOCK_PX })
        }
        _ => Err(cannot_carry("the microphone").note("turn it off, or name a sound file with `--audio`").into()),
    }
}

fn encode(sound: &dyn Sound, samples: usize, path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let is_lossless = LOSSLESS.contains(&&*extension(path));
    let codec = if is_lossless { "-sample_fmt s16 -f flac" } else { "-c:a libmp3lame -q:a 0 -f mp3" };
    let mut command = ffmpeg::command("ffmpeg");
    command.args(format!("-f f32le -ar {SAMPLE_RATE} -ac 2 -i pipe: {codec}").split(' '));
    let encoded = ffmpeg::encode(&mut command, |pipe| {
        for first in (0..samples).step_by(CHUNK_SAMPLES) {
            let mut chunk = vec![[0.0; 2]; CHUNK_SAMPLES.min(samples - first)];
            sound.add_to(&mut chunk, first as i64).map_err(std::io::Error::other)?;
            pipe.write_all(bytemuck::cast_slice(&chunk))?;
        }
        Ok(())
    });
    encoded.map_err(|cause| Diagnostic::cannot("encode", path, cause.message))
}
