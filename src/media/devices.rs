//! The system's default speakers and microphone.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};

use crate::base::diagnostic::Diagnostic;

pub type Stream = cpal::Stream;

fn started(
    what: &str,
    device: Option<cpal::Device>,
    build: impl FnOnce(cpal::Device) -> Result<Stream, cpal::Error>,
) -> Result<Stream, Diagnostic> {
    let device = device.ok_or_else(|| Diagnostic::error(format!("cannot open {what}: none was found")))?;
    let stream = build(device).and_then(|stream| stream.play().map(|()| stream));
    stream.map_err(|cause| Diagnostic::error(format!("cannot open {what}: {cause}")))
}

/// `fill` is given interleaved samples to write, their channels, their rate, and the seconds until they are heard.
pub fn play(mut fill: impl FnMut(&mut [f32], usize, u32, f64) + Send + 'static) -> Result<Stream, Diagnostic> {
    started("the speakers", cpal::default_host().default_output_device(), |device| {
        let config: cpal::StreamConfig = device.default_output_config()?.into();
        let (channels, rate) = (config.channels.into(), config.sample_rate);
        let write = move |samples: &mut [f32], info: &cpal::OutputCallbackInfo| {
            let latency = info.timestamp().playback.duration_since(info.timestamp().callback);
            fill(samples, channels, rate, latency.as_secs_f64());
        };
        device.build_output_stream(config, write, drop, None)
    })
}

/// `take` is given interleaved samples, their channels and their rate.
pub fn listen(mut take: impl FnMut(&[f32], usize, u32) + Send + 'static) -> Result<Stream, Diagnostic> {
    started("the microphone", cpal::default_host().default_input_device(), |device| {
        let config: cpal::StreamConfig = device.default_input_config()?.into();
        let (channels, rate) = (config.channels.into(), config.sample_rate);
        device.build_input_stream(config, move |samples: &[f32], _| take(samples, channels, rate), drop, None)
    })
}
