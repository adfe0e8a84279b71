//! The value of each built-in uniform and each parameter, and the bytes of a stage's uniform buffer.

use std::collections::BTreeMap;

use super::resources::Resources;
use super::{Part, Subframe};
use crate::media::SAMPLE_RATE;
use crate::media::music::Music;
use crate::project::camera::Viewpoint;
use crate::project::plan::{Pass, PassId, Wire};
use crate::runtime::input::Signals;
use crate::shader::names::{self, CameraFeed, Feed};
use crate::shader::{Dimension, Provider, Stage};

/// These are the parameters' values for one draw, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ParamValues(pub BTreeMap<String, Vec<f64>>);

impl ParamValues {
    pub fn get(&self, name: &str) -> Option<&[f64]> {
        self.0.get(name).map(Vec::as_slice)
    }

    /// Estimates the memory that they take. A map's nodes are half empty, and each allocation has a header.
    pub fn bytes(&self) -> usize {
        const ENTRY_BYTES: usize = 2 * size_of::<(String, Vec<f64>)>() + 64;
        self.0.iter().map(|(name, value)| ENTRY_BYTES + name.len() + size_of_val(value.as_slice())).sum()
    }
}

/// These are the inputs that every pass of one step shares.
#[derive(Clone, Copy)]
pub struct DrawInputs<'a> {
    pub signals: &'a Signals,
    pub values: &'a ParamValues,
    pub music: &'a Music,
}

/// The feeds are everything that one draw's uniforms are made from.
pub struct Feeds<'a> {
    pub inputs: DrawInputs<'a>,
    pub resources: &'a Resources,
    pub subframe: &'a Subframe,
    pub pass: PassId,
    /// This is the face of a cube map, or the number of a compute pass's repeat.
    pub layer: u32,
    pub part: &'a Part,
    /// An instrumented copy of the pass is given these numbers.
    pub instrument_argument: [u32; 3],
}

fn pair([x, y]: [f64; 2], [z, w]: [f64; 2]) -> [f64; 4] {
    [x, y, z, w]
}

impl Feeds<'_> {
    /// Replaces `slots` with the contents of `stage`'s uniform buffer.
    pub fn pack(&self, stage: &Stage, slots: &mut Vec<[u32; 4]>) {
        slots.clear();
        for uniform in &stage.uniforms {
            let shape = uniform.shape;
            match &uniform.provider {
                Provider::Host(feed) => {
                    for index in 0..shape.vectors() {
                        slots.push(self.value(*feed, index).map(|component| shape.number.bits(component)));
                    }
                }
                Provider::Parameter { default, .. } => {
                    let name = self.resources.plan().parameter_name(self.described(), &uniform.name);
                    let chosen = self.inputs.values.get(&name).filter(|value| value.len() == default.len());
                    for vector in chosen.unwrap_or(default).chunks(shape.width) {
                        slots.push(std::array::from_fn(|index| {
                            shape.number.bits(vector.get(index).copied().unwrap_or(0.0))
                        }));
                    }
                }
            }
        }
    }

    /// Returns vector `index` of `feed`. A shader takes as many components as it declares.
    fn value(&self, feed: Feed, index: usize) -> [f64; 4] {
        let Signals { moment, hover, velocity, .. } = self.inputs.signals;
        let music = self.inputs.music;
        let duration_secs = self.resources.plan().duration_secs;
        match feed {
            Feed::Resolution => pair(self.size_px().map(f64::from), [1.0; 2]),
            Feed::Viewport => pair(self.size_px().map(f64::from), self.origin_px()),
            Feed::Time if self.described().cadence.is_simulated() => [moment.sketch_secs(duration_secs); 4],
            Feed::Time => [moment.earlier_by(self.subframe.early_secs).sketch_secs(duration_secs); 4],
            Feed::TimeDelta => [moment.delta_secs; 4],
            Feed::Duration => [duration_secs.unwrap_or(0.0); 4],
            Feed::Frame => [moment.frame.into(); 4],
            Feed::FrameRate => [moment.frames_per_sec; 4],
            Feed::Mouse => self.mouse(),
            Feed::Date => {
                let date = moment.date;
                let secs = date.time().duration_since(jiff::civil::Time::midnight()).as_secs_f64();
                [date.year().into(), (date.month() - 1).into(), date.day().into(), secs]
            }
            Feed::ChannelResolution => {
                let [width, height, depth] = self.channel_size(index).unwrap_or_default();
                [width, height, depth, 0].map(f64::from)
            }
            Feed::ChannelTime => [self.channel_secs(index).unwrap_or(0.0); 4],
            Feed::Unused => [0.0; 4],
            Feed::Dispatch => self.dispatch(index),
            Feed::SampleRate => [SAMPLE_RATE.into(); 4],
            Feed::Bands => music.bands,
            Feed::Beat => [music.beats, music.bpm, music.pulse, music.confidence],
            Feed::Pointer => pair(self.in_pixels(hover), self.in_pixels(velocity)),
            Feed::PointerUv => pair(*hover, *velocity),
            Feed::VertexCount => [self.resources.configuration.built.vertex_count(self.pass).into(); 4],
            Feed::Camera(part) => self.camera(part, index),
            Feed::Identity => std::array::from_fn(|row| u8::from(row == index).into()),
            Feed::InstrumentArgument => std::array::from_fn(|index| self.instrument_argument[index % 3].into()),
            Feed::Part => [self.layer.into(); 4],
        }
    }

    /// An effect has a camera of its own, as it has parameters of its own.
    fn camera(&self, feed: CameraFeed, index: usize) -> [f64; 4] {
        let pass = self.described();
        let plan = self.resources.plan();
        let viewpoint = Viewpoint::from_values(|name| self.inputs.values.get(&plan.parameter_name(pass, name)));
        let [width, height] = self.size_px();
        viewpoint.value(feed, index, width as f32 / height as f32, pass.code.language())
    }

    /// A part of a dispatch is told where it starts, and then how many workgroups the other parts have.
    fn dispatch(&self, index: usize) -> [f64; 4] {
        let Part::Workgroups { first, counts } = self.part else { return [0.0; 4] };
        let others = [0, 1, 2].map(|axis| self.resources.workgroups[self.pass][axis] - counts[axis]);
        let [x, y, z] = if index == 0 { *first } else { others };
        [x, y, z, 0].map(f64::from)
    }

    fn described(&self) -> &Pass {
        &self.resources.plan().passes[self.pass]
    }

    fn size_px(&self) -> [u32; 2] {
        self.resources.configuration.sizes_px[self.pass]
    }

    fn origin_px(&self) -> [f64; 2] {
        let tile_origin_px = match self.resources.configuration.tile {
            Some(tile) if tile.pass == self.pass => self.subframe.origin_px,
            _ => [0; 2],
        };
        let jitter_px = self.subframe.jitter_px.get(self.pass).copied().unwrap_or_default();
        [0, 1].map(|axis| f64::from(tile_origin_px[axis]) + jitter_px[axis])
    }

    /// The pointer is measured in the pass's own pixels, or in the picture's for a cube map.
    fn in_pixels(&self, uv: &[f64; 2]) -> [f64; 2] {
        let is_cube = self.described().target().is_some_and(|target| target.dimension == Dimension::Cube);
        let size_px = if is_cube { self.resources.configuration.picture_px } else { self.size_px() };
        [0, 1].map(|axis| uv[axis] * f64::from(size_px[axis]))
    }

    /// The place of the press is negated to say that the button is up, and that the press is not new.
    fn mouse(&self) -> [f64; 4] {
        let signals = self.inputs.signals;
        // The nudge keeps 0.29 of 100 pixels from flooring to 28.
        let whole_pixels = |uv| self.in_pixels(uv).map(|pixel| (pixel + 1e-6).floor());
        let signed = |value: f64, is_positive: bool| if is_positive || value == 0.0 { value } else { -value };
        let [x, y] = whole_pixels(&signals.press);
        pair(whole_pixels(&signals.drag), [signed(x, signals.held), signed(y, signals.just_pressed)])
    }

    fn channel_size(&self, channel: usize) -> Option<[u32; 3]> {
        let read = *self.described().reads.get(*names::CHANNELS.get(channel)?)?;
        if let Wire::Asset(asset) = read.wire
            && self.resources.plan().assets[asset].hides_size
        {
            return None;
        }
        let desc = self.resources.wired(self.pass, read)?.desc;
        let [width, height, depth] = desc.size;
        Some([width, height, if desc.dimension == Dimension::Cube { 1 } else { depth }])
    }

    fn channel_secs(&self, channel: usize) -> Option<f64> {
        let Wire::Asset(asset) = self.described().reads.get(*names::CHANNELS.get(channel)?)?.wire else { return None };
        Some(self.resources.assets[asset].as_ref()?.position_secs)
    }
}
