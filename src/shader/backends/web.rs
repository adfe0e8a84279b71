//! Writes a stage for a browser: as GLSL ES 3.00 for WebGL 2, or as WGSL for WebGPU.

use std::error::Error;

use naga::back::glsl;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{GlobalVariable, Handle, Module, ShaderStage};

use crate::shader::{Binding, Stage, check_for_webgl, contained, ir};

/// One stage as WebGL gets it.
pub struct WebGlStage {
    pub code: String,
    /// This names the uniform block, if the stage reads any uniform.
    pub block: Option<String>,
    pub textures: Vec<CombinedTexture>,
}

/// In WebGL a texture and its sampler are one uniform.
pub struct CombinedTexture {
    pub uniform: String,
    /// These index [`bindings`].
    pub texture: usize,
    pub sampler: Option<usize>,
}

/// Lists what a browser must bind, after the uniform buffer.
pub fn bindings(stage: &Stage) -> Vec<&Binding> {
    stage.bindings.iter().filter(|binding| **binding != Binding::LoopReport).collect()
}

/// The error says what WebGPU cannot take.
pub fn for_webgpu(stage: &Stage) -> Result<String, String> {
    let mut module = stage.module.clone();
    ir::web::drop_loop_report(&mut module);
    attempt(|| super::write_wgsl(module, &stage.map))
}

/// The error says what WebGL cannot take.
pub fn for_webgl(stage: &Stage) -> Result<WebGlStage, String> {
    let mut module = stage.module.clone();
    ir::web::drop_loop_report(&mut module);
    attempt(|| write_webgl(module))
}

/// Translates one stage of a WGSL text of wetpaint's own.
pub fn own_stage_for_webgl(wgsl: &str, stage: ShaderStage) -> Result<WebGlStage, String> {
    attempt(|| {
        let mut module = naga::front::wgsl::parse_str(wgsl)?;
        module.entry_points.retain(|entry_point| entry_point.stage == stage);
        write_webgl(module)
    })
}

fn attempt<T>(write: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T, String> {
    contained(|| write().map_err(|cause| cause.to_string())).unwrap_or_else(|fault| Err(fault.message))
}

fn write_webgl(mut module: Module) -> Result<WebGlStage, Box<dyn Error>> {
    ir::web::select_by_component(&mut module);
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)?;
    let options = glsl::Options {
        version: glsl::Version::Embedded { version: 300, is_webgl: true },
        writer_flags: glsl::WriterFlags::ADJUST_COORDINATE_SPACE | glsl::WriterFlags::FORCE_POINT_SIZE,
        ..Default::default()
    };
    let entry_point = &module.entry_points[0];
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry_point.stage,
        entry_point: entry_point.name.clone(),
        multiview: None,
    };
    // Browsers keep every index and texel in bounds themselves.
    let unchecked = BoundsCheckPolicy::Unchecked;
    let checks =
        BoundsCheckPolicies { index: unchecked, buffer: unchecked, image_load: unchecked, binding_array: unchecked };
    let mut code = String::new();
    let reflection = glsl::Writer::new(&mut code, &module, &info, &options, &pipeline, checks)?.write()?;
    // naga also writes functions that only later versions have.
    if let Some(refusal) = check_for_webgl(&code, entry_point.stage)? {
        return Err(refusal.cause.into());
    }

    let index_of = |global: Handle<GlobalVariable>| {
        module.global_variables[global].binding.map_or(0, |bound| bound.binding as usize - 1)
    };
    let mut textures = Vec::new();
    for (uniform, mapping) in reflection.texture_mapping {
        textures.push(CombinedTexture {
            uniform,
            texture: index_of(mapping.texture),
            sampler: mapping.sampler.map(index_of),
        });
    }
    textures.sort_by_key(|combined| combined.texture);
    Ok(WebGlStage { code, block: reflection.uniforms.into_values().next(), textures })
}
