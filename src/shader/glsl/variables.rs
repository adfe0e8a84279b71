//! The variables that a GLSL shader can use without declaring them.

use naga::ShaderStage;

use super::types::ValueType;
use crate::shader::ir::Role;
use crate::shader::{Options, names};

/// GLSL's own variables that glslang declares, with their types.
const FROM_GLSLANG: [(&str, &str); 10] = [
    ("gl_FragCoord", "vec4"),
    ("gl_FrontFacing", "bool"),
    ("gl_FragDepth", "float"),
    ("gl_Position", "vec4"),
    ("gl_NumWorkGroups", "uvec3"),
    ("gl_WorkGroupSize", "uvec3"),
    ("gl_WorkGroupID", "uvec3"),
    ("gl_LocalInvocationID", "uvec3"),
    ("gl_GlobalInvocationID", "uvec3"),
    ("gl_LocalInvocationIndex", "uint"),
];

/// A variable that wetpaint declares if a shader uses it and does not.
pub struct OfferedVariable {
    pub name: String,
    pub ty: &'static str,
    /// A texture has no role, because it is bound and not filled.
    pub role: Option<Role>,
}

/// Returns every variable that wetpaint offers to this stage.
pub fn offered(stage: ShaderStage, options: &Options) -> Vec<OfferedVariable> {
    let mut offered = Vec::new();
    let mut offer = |name: &str, ty, role| offered.push(OfferedVariable { name: name.into(), ty, role });
    for (name, uniform) in names::undeclared_uniforms() {
        offer(&name, uniform.glsl_type, Some(Role::Uniform));
    }
    for uniform in names::MESH_UNIFORMS {
        offer(uniform.name, uniform.glsl_type, Some(Role::Uniform));
    }
    if stage == ShaderStage::Vertex {
        offer("gl_PointSize", "float", Some(Role::PointSize));
        for input in names::VERTEX_INPUTS {
            for name in input.names {
                offer(name, input.glsl_type, Some(Role::Attribute));
            }
        }
    } else {
        offer("gl_FragColor", "vec4", Some(Role::Color));
        offer("gl_FragData", "vec4[8]", Some(Role::Color));
        offer("gl_PointCoord", "vec2", Some(Role::PointCoord));
        if options.has_mesh {
            for value in &names::SURFACE {
                offer(value.name, ["vec2", "vec3", "vec4"][value.width - 2], Some(Role::Varying { flat: false }));
            }
        }
    }
    for name in names::undeclared_textures() {
        offer(name, options.dimension_of(name).glsl_name(), None);
    }
    offered
}

/// Returns the type of a variable that the shader does not declare.
pub fn type_of_free(name: &str, offered: &[OfferedVariable]) -> Option<ValueType> {
    if let Some(variable) = offered.iter().find(|variable| variable.name == name) {
        return ValueType::spelled(variable.ty);
    }
    let (_, ty) = FROM_GLSLANG.iter().find(|(known, _)| *known == name)?;
    ValueType::named(ty)
}
