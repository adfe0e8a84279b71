//! The value of each built-in uniform, and the bytes of a stage's uniform buffer.

use super::bindings::DrawInputs;
use crate::media::SAMPLE_RATE;
use crate::runtime::input::Signals;
use crate::shader::names::Feed;
use crate::shader::{Provider, Stage};

/// What one draw's uniforms are made from.
pub struct Feeds<'a> {
    pub inputs: DrawInputs<'a>,
    pub target_px: [u32; 2],
    /// What pointer positions are measured in: the target, or the picture for a cube map.
    pub pointer_px: [u32; 2],
    pub channel_sizes: [[u32; 3]; 4],
    pub channel_times: [f64; 4],
    /// From the [`Lens`](super::Lens).
    pub origin_px: [u32; 2],
    pub early_secs: f64,
    pub vertex_count: u32,
}

impl Feeds<'_> {
    /// Vector `index` of `feed`. A shader takes as many components as it declares.
    fn value(&self, feed: Feed, index: usize) -> [f64; 4] {
        let Signals { moment, hover, velocity, .. } = self.inputs.signals;
        let pixels = |uv: &[f64; 2]| [0, 1].map(|axis| uv[axis] * f64::from(self.pointer_px[axis]));
        let pair = |[x, y]: [f64; 2], [z, w]: [f64; 2]| [x, y, z, w];
        match feed {
            Feed::Resolution => pair(self.target_px.map(f64::from), [1.0; 2]),
            Feed::Viewport => pair(self.target_px.map(f64::from), self.origin_px.map(f64::from)),
            Feed::Time => [moment.time_secs - self.early_secs; 4],
            Feed::TimeDelta => [moment.delta_secs; 4],
            Feed::Frame => [moment.frame.into(); 4],
            Feed::FrameRate => [moment.frames_per_sec; 4],
            Feed::Mouse => {
                // The nudge keeps 0.29 of 100 pixels from flooring to 28.
                let whole = |uv| pixels(uv).map(|pixel| (pixel + 1e-6).floor());
                let signed = |value: f64, positive: bool| if positive || value == 0.0 { value } else { -value };
                let [x, y] = whole(&self.inputs.signals.press);
                pair(
                    whole(&self.inputs.signals.drag),
                    [signed(x, self.inputs.signals.held), signed(y, self.inputs.signals.just_pressed)],
                )
            }
            Feed::Date => {
                let date = moment.date;
                let secs = date.time().duration_since(jiff::civil::Time::midnight()).as_secs_f64();
                [date.year().into(), (date.month() - 1).into(), date.day().into(), secs]
            }
            Feed::ChannelResolution => {
                self.channel_sizes.get(index).map_or([0.0; 4], |&[x, y, z]| [x, y, z, 0].map(f64::from))
            }
            Feed::ChannelTime => [self.channel_times.get(index).copied().unwrap_or(0.0); 4],
            Feed::Unused => [0.0; 4],
            Feed::SampleRate => [SAMPLE_RATE.into(); 4],
            Feed::Pointer => pair(pixels(hover), pixels(velocity)),
            Feed::PointerUv => pair(*hover, *velocity),
            Feed::VertexCount => [self.vertex_count.into(); 4],
            Feed::Identity => std::array::from_fn(|row| u8::from(row == index).into()),
            Feed::ProbeArgument => std::array::from_fn(|index| self.inputs.probe_argument[index % 3].into()),
            Feed::Part => [self.inputs.face.into(); 4],
        }
    }

    pub fn pack(&self, stage: &Stage, slots: &mut Vec<[u32; 4]>) {
        slots.clear();
        for uniform in &stage.uniforms {
            let shape = uniform.shape;
            let bits = |vector: [f64; 4]| vector.map(|component| shape.number.bits(component));
            match &uniform.provider {
                Provider::Host(feed) => slots.extend((0..shape.vectors()).map(|index| bits(self.value(*feed, index)))),
                Provider::Parameter { default, .. } => {
                    let values = self
                        .inputs
                        .params
                        .chosen(&uniform.name)
                        .filter(|values| values.len() == default.len())
                        .unwrap_or(default);
                    let padded =
                        |vector: &[f64]| std::array::from_fn(|index| vector.get(index).copied().unwrap_or(0.0));
                    slots.extend(values.chunks(shape.width).map(|vector| bits(padded(vector))));
                }
            }
        }
    }
}
