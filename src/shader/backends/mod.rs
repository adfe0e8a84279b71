//! Writes a compiled pass in the language of each graphics API, with no device.
//!
//! The options are those that wgpu uses wherever they change the code, so a driver gets what is written here, apart
//! from what [`Stage::for_driver`] changes.

#[cfg(test)]
mod tests;
#[cfg(feature = "studio")]
pub mod web;

use std::error::Error;
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

use naga::back::{glsl, hlsl, msl, spv, wgsl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::{Module, ShaderStage, TypeInner};

use super::{Provider, Shader, SourceMap, Stage, contained, ir};

/// Every translation into text starts with this.
const HEADING: &str = "// Written by wetpaint. wetpaint_slots has a 16-byte slot for each scalar, vector or column:\n";

const BOUNDS_CHECKS: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

/// A language that a pass can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// WebGPU's language.
    Wgsl,
    /// GLSL 4.50, for OpenGL.
    Glsl,
    /// HLSL in the form that FXC takes, for Direct3D 12.
    Hlsl,
    /// Metal's language, at version 2.4.
    Msl,
    /// SPIR-V 1.0, for Vulkan.
    Spv,
}

impl Backend {
    pub const ALL: [Self; 5] = [Self::Wgsl, Self::Glsl, Self::Hlsl, Self::Msl, Self::Spv];

    /// The language's name on the command line, which is also the extension of its files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Glsl => "glsl",
            Self::Hlsl => "hlsl",
            Self::Msl => "msl",
            Self::Spv => "spv",
        }
    }
}

/// A backend is written as the name of its API.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wgsl => "WebGPU",
            Self::Glsl => "OpenGL",
            Self::Hlsl => "Direct3D",
            Self::Msl => "Metal",
            Self::Spv => "Vulkan",
        })
    }
}

/// One stage in a backend's language.
pub struct Translation {
    /// The usual short name of the stage: `vert`, `frag` or `comp`.
    pub stage: &'static str,
    pub bytes: Vec<u8>,
}

/// Writes each stage of `shader`. The error starts with the API's name, and says what it cannot take.
pub fn translate(shader: &Shader, backend: Backend) -> Result<Vec<Translation>, String> {
    let mut translations = Vec::new();
    for stage in shader.stages() {
        let written = contained(|| write_stage(stage, backend)).unwrap_or_else(|fault| Err(fault.message.into()));
        let bytes = written.map_err(|cause| format!("{backend}: {cause}"))?;
        let stage = match stage.module.entry_points[0].stage {
            ShaderStage::Vertex => "vert",
            ShaderStage::Compute => "comp",
            _ => "frag",
        };
        translations.push(Translation { stage, bytes });
    }
    Ok(translations)
}

/// Whether a file with these `bytes` holds what [`translate`] or another compiler wrote, and so nobody's own work.
pub fn is_translation(bytes: &[u8]) -> bool {
    bytes.starts_with(HEADING.as_bytes()) || bytes.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes())
}

/// Checks that `shader` can be written for every API that wetpaint runs on. The error is as [`translate`]'s.
pub fn translate_for_all_backends(shader: &Shader) -> Result<(), String> {
    for backend in [Backend::Spv, Backend::Msl, Backend::Hlsl] {
        translate(shader, backend)?;
    }
    Ok(())
}

/// A hash of the code that a driver gets, which has no names in it.
pub fn fingerprint(shader: &Shader) -> Option<u64> {
    let options = spv::Options { flags: spv::WriterFlags::empty(), force_loop_bounding: false, ..Default::default() };
    let mut hasher = DefaultHasher::new();
    for stage in shader.stages() {
        spv::write_vec(&stage.module, &stage.info, &options, None).ok()?.hash(&mut hasher);
        stage.bindings.len().hash(&mut hasher);
    }
    Some(hasher.finish())
}

fn write_stage(stage: &Stage, backend: Backend) -> Result<Vec<u8>, Box<dyn Error>> {
    let code = match backend {
        Backend::Spv => return write_spv(stage),
        Backend::Wgsl => write_wgsl(stage.module.clone(), &stage.map)?,
        Backend::Glsl => write_glsl(stage)?,
        Backend::Hlsl => write_hlsl(stage)?,
        Backend::Msl => write_msl(stage)?,
    };
    Ok(format!("{}\n{code}", describe_uniforms(stage)?).into_bytes())
}

/// A comment that says what the uniform buffer must hold, since the code only shows an array of words.
fn describe_uniforms(stage: &Stage) -> Result<String, fmt::Error> {
    let mut comment = String::from(HEADING);
    for uniform in &stage.uniforms {
        write!(comment, "//   {}: {} {}", uniform.slot, uniform.shape, uniform.name)?;
        match &uniform.provider {
            Provider::Parameter { default, .. } => writeln!(comment, " = {default:?}")?,
            Provider::Host(feed) => writeln!(comment, " ({feed:?})")?,
        }
    }
    Ok(comment)
}

fn write_spv(stage: &Stage) -> Result<Vec<u8>, Box<dyn Error>> {
    let options = spv::Options {
        flags: spv::WriterFlags::DEBUG | spv::WriterFlags::ADJUST_COORDINATE_SPACE,
        bounds_check_policies: BOUNDS_CHECKS,
        force_loop_bounding: false,
        ..Default::default()
    };
    let words = spv::write_vec(&stage.module, &stage.info, &options, None)?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn write_wgsl(mut module: Module, map: &SourceMap) -> Result<String, Box<dyn Error>> {
    ir::avoid_fall_through(&mut module);
    let info = ir::validate(&module, map)?;
    let code = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty())?;
    // GLSL allows a texture to be sampled in a branch, and WGSL only when it is told to.
    Ok(format!("diagnostic(off, derivative_uniformity);\n\n{code}"))
}

fn write_glsl(stage: &Stage) -> Result<String, Box<dyn Error>> {
    let mut options = glsl::Options { version: glsl::Version::Desktop(450), ..Default::default() };
    for (_, global) in stage.module.global_variables.iter() {
        if let Some(resource) = global.binding {
            // OpenGL has no groups, so the two stages take turns.
            options.binding_map.insert(resource, (2 * resource.binding + resource.group).try_into()?);
        }
    }
    let entry_point = &stage.module.entry_points[0];
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry_point.stage,
        entry_point: entry_point.name.clone(),
        multiview: None,
    };
    let mut code = String::new();
    glsl::Writer::new(&mut code, &stage.module, &stage.info, &options, &pipeline, BOUNDS_CHECKS)?.write()?;
    Ok(code)
}

fn write_hlsl(stage: &Stage) -> Result<String, Box<dyn Error>> {
    let module = ir::fxc::rewrite(&stage.module);
    let info = ir::validate(&module, &stage.map)?;
    let options = hlsl::Options { force_loop_bounding: false, ..Default::default() };
    let mut code = String::new();
    hlsl::Writer::new(&mut code, &options, &Default::default()).write(&module, &info, None)?;
    Ok(code)
}

fn write_msl(stage: &Stage) -> Result<String, Box<dyn Error>> {
    let name = stage.module.entry_points[0].name.clone();
    let options = msl::Options {
        lang_version: (2, 4),
        per_entry_point_map: [(name, metal_resources(&stage.module)?)].into(),
        bounds_check_policies: BOUNDS_CHECKS,
        force_loop_bounding: false,
        ..Default::default()
    };
    let (code, _) = msl::write_string(&stage.module, &stage.info, &options, &Default::default())?;
    Ok(code)
}

/// Metal numbers buffers, textures and samplers apart. The lengths of open-ended arrays go in one more buffer.
fn metal_resources(module: &Module) -> Result<msl::EntryPointResources, Box<dyn Error>> {
    let mut resources = msl::EntryPointResources::default();
    let mut buffers = 0_usize..;
    let mut textures = 0_usize..;
    let mut samplers = 0_usize..;
    let take = |slots: &mut std::ops::RangeFrom<usize>| slots.next().map(u8::try_from).transpose();
    for (_, global) in module.global_variables.iter() {
        let Some(resource) = global.binding else { continue };
        let mut target = msl::BindTarget { mutable: true, ..Default::default() };
        match module.types[global.ty].inner {
            TypeInner::Image { .. } => target.texture = take(&mut textures)?,
            TypeInner::Sampler { .. } => target.sampler = take(&mut samplers)?.map(msl::BindSamplerTarget::Resource),
            _ => target.buffer = take(&mut buffers)?,
        }
        resources.resources.insert(resource, target);
    }
    resources.sizes_buffer = take(&mut buffers)?;
    Ok(resources)
}
