//! Translates a pass for the graphics APIs that this machine may not have.

use std::hash::{DefaultHasher, Hash, Hasher};

use naga::back::{hlsl, msl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};

use super::{Shader, Stage, contained};

/// Writes the shader for Vulkan, Metal and Direct3D, and says which of them failed and why.
pub fn translate_for_all_backends(shader: &Shader) -> Result<(), String> {
    contained(|| shader.stages().try_for_each(translate))
        .map_err(|fault| format!("every backend: {}", fault.message))?
}

pub fn fingerprint(shader: &Shader) -> Option<u64> {
    let options = spv::Options { flags: spv::WriterFlags::empty(), force_loop_bounding: false, ..Default::default() };
    let mut hasher = DefaultHasher::new();
    for stage in shader.stages() {
        (spv::write_vec(&stage.module, &stage.info, &options, None).ok()?, stage.bindings.len()).hash(&mut hasher);
    }
    Some(hasher.finish())
}

fn translate(Stage { module, info, .. }: &Stage) -> Result<(), String> {
    // The same checks as wgpu asks for, since they change the generated code.
    let restrict = BoundsCheckPolicy::Restrict;
    let bounds_check_policies =
        BoundsCheckPolicies { index: restrict, buffer: restrict, image_load: restrict, ..Default::default() };
    spv::write_vec(module, info, &spv::Options { bounds_check_policies, ..Default::default() }, None)
        .map_err(|cause| format!("Vulkan: {cause}"))?;
    let metal = msl::Options { lang_version: (2, 4), bounds_check_policies, ..Default::default() };
    msl::write_string(module, info, &metal, &Default::default()).map_err(|cause| format!("Metal: {cause}"))?;
    hlsl::Writer::new(&mut String::new(), &Default::default(), &Default::default())
        .write(module, info, None)
        .map_err(|cause| format!("Direct3D: {cause}"))?;
    Ok(())
}
