//! Opens streams on the system's default sound devices.

use std::fmt::Display;
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, StreamConfig};

use super::{DeviceFormat, OnLoss, SoundDevice};
use crate::base::diagnostic::Diagnostic;

/// Starts the speakers. `fill` is given samples to write, their format, and the time until they are heard.
pub fn play(
    mut fill: impl FnMut(&mut [f32], DeviceFormat, Duration) + Send + 'static,
    on_loss: OnLoss,
) -> Result<cpal::Stream, Diagnostic> {
    let kind = SoundDevice::Speakers;
    let (device, config) = kind.find()?;
    let format = format_of(&config);
    let write = move |samples: &mut [f32], info: &cpal::OutputCallbackInfo| {
        let timestamp = info.timestamp();
        fill(samples, format, timestamp.playback.duration_since(timestamp.callback));
    };
    kind.start(device.build_output_stream(config, write, kind.error_handler(on_loss), None))
}

/// Starts the microphone. `take` is given what it hears, and the format of that.
pub fn listen(
    mut take: impl FnMut(&[f32], DeviceFormat) + Send + 'static,
    on_loss: OnLoss,
) -> Result<cpal::Stream, Diagnostic> {
    let kind = SoundDevice::Microphone;
    let (device, config) = kind.find()?;
    let format = format_of(&config);
    let read = move |samples: &[f32], _: &cpal::InputCallbackInfo| take(samples, format);
    kind.start(device.build_input_stream(config, read, kind.error_handler(on_loss), None))
}

/// Returns the name and the format of a device, without starting it.
pub fn describe(kind: SoundDevice) -> Result<String, Diagnostic> {
    let (device, config) = kind.find()?;
    let description = device.description().map_err(|cause| kind.cannot_open(cause))?;
    Ok(format!("{}, {} channels at {} Hz", description.name(), config.channels, config.sample_rate))
}

fn format_of(config: &StreamConfig) -> DeviceFormat {
    DeviceFormat { channels: config.channels.into(), rate: config.sample_rate }
}

impl SoundDevice {
    fn name(self) -> &'static str {
        match self {
            Self::Speakers => "the speakers",
            Self::Microphone => "the microphone",
        }
    }

    fn cannot_open(self, cause: impl Display) -> Diagnostic {
        Diagnostic::error(format!("cannot open {}: {cause}", self.name()))
    }

    fn find(self) -> Result<(cpal::Device, StreamConfig), Diagnostic> {
        let host = cpal::default_host();
        let device = match self {
            Self::Speakers => host.default_output_device(),
            Self::Microphone => host.default_input_device(),
        };
        let device = device.ok_or_else(|| self.cannot_open("none was found"))?;
        let config = match self {
            Self::Speakers => device.default_output_config(),
            Self::Microphone => device.default_input_config(),
        };
        Ok((device, config.map_err(|cause| self.cannot_open(cause))?.into()))
    }

    fn start(self, built: Result<cpal::Stream, cpal::Error>) -> Result<cpal::Stream, Diagnostic> {
        let stream = built.map_err(|cause| self.cannot_open(cause))?;
        stream.play().map_err(|cause| self.cannot_open(cause))?;
        Ok(stream)
    }

    fn error_handler(self, on_loss: OnLoss) -> impl FnMut(cpal::Error) + Send + 'static {
        move |cause| {
            let runs_on =
                matches!(cause.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied);
            if !runs_on {
                on_loss(Diagnostic::error(format!("{} stopped: {cause}", self.name())).note("wetpaint keeps trying"));
            }
        }
    }
}
