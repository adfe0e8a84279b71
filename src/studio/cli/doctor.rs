//! `doctor`: what wetpaint finds on this machine, and what is missing.

use super::{CommandFailure, print};
use crate::base::diagnostic::Diagnostic;
use crate::media::report;
use crate::runtime::render::Gpu;
use crate::studio::control::midi;
use crate::studio::editor::own_editor;

/// The subjects are padded to this width, so that the findings line up.
const SUBJECT_WIDTH: usize = 17;

/// Only a missing adapter is a failure, since sketches run without any of the rest.
pub fn run() -> Result<(), CommandFailure> {
    print_finding("wetpaint", Ok(env!("CARGO_PKG_VERSION").into()))?;
    let gpu = Gpu::headless();
    match &gpu {
        Ok(gpu) => describe_gpu(gpu)?,
        Err(fault) => print_finding("adapter", Err(fault.clone()))?,
    }
    for finding in report::ffmpeg().into_iter().chain(report::sound_devices()) {
        print_finding(finding.subject, finding.outcome)?;
    }
    let midi_inputs =
        midi::port_names().map(|names| if names.is_empty() { "no inputs".into() } else { names.join(", ") });
    print_finding("MIDI", midi_inputs)?;
    print_finding("your editor", own_editor().map(|editor| editor.program.display().to_string()))?;
    gpu?;
    Ok(())
}

fn describe_gpu(gpu: &Gpu) -> Result<(), CommandFailure> {
    let info = gpu.adapter.get_info();
    let kind = match info.device_type {
        wgpu::DeviceType::Cpu => "software: it draws on the processor, far slower than a GPU",
        wgpu::DeviceType::DiscreteGpu => "a discrete GPU",
        wgpu::DeviceType::IntegratedGpu => "an integrated GPU",
        wgpu::DeviceType::VirtualGpu => "a virtual GPU",
        wgpu::DeviceType::Other => "of an unknown kind",
    };
    print_finding("adapter", Ok(format!("{} ({kind})", info.name)))?;
    print_finding("back end", Ok(format!("{:?}", info.backend)))?;
    print_finding("driver", Ok(format!("{} {}", info.driver, info.driver_info).trim().into()))?;
    let compiler = match info.backend {
        _ if gpu.compiles_with_fxc() => {
            "FXC, which is slow and refuses some shaders; put dxcompiler.dll beside wetpaint"
        }
        wgpu::Backend::Dx12 => "DXC",
        wgpu::Backend::Metal => "Metal's own",
        _ => "the driver's own, from SPIR-V",
    };
    print_finding("shader compiler", Ok(compiler.into()))
}

fn print_finding(subject: &str, outcome: Result<String, Diagnostic>) -> Result<(), CommandFailure> {
    let fault = match outcome {
        Ok(found) => return print(format!("{subject:<SUBJECT_WIDTH$}{found}")),
        Err(fault) => fault,
    };
    print(format!("{subject:<SUBJECT_WIDTH$}missing: {}", fault.message))?;
    for note in &fault.notes {
        print(format!("{:<SUBJECT_WIDTH$}{note}", ""))?;
    }
    Ok(())
}
