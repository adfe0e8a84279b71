//! Declares the built-ins that a shader uses, and an entry point that calls `mainImage` or `mainSound`.

use std::collections::BTreeSet;

use super::WgslRewrite;
use super::outline::resource;
use crate::shader::ir::{HostVariable, Role};
use crate::shader::outline::GlobalResource;
use crate::shader::{Dimension, Entry, Options, SOUND_BLOCK_PX, names};

pub fn declare(rewrite: &mut WgslRewrite, options: &Options) {
    for (name, uniform) in names::undeclared_uniforms() {
        declare_variable(rewrite, &name, uniform.wgsl_type, Role::Uniform);
    }
    declare_variable(rewrite, "iPointSize", "f32", Role::PointSize);
    declare_variable(rewrite, "iPointCoord", "vec2f", Role::PointCoord);
    if options.has_mesh {
        declare_mesh_names(rewrite);
    }
    declare_textures(rewrite, options);
    declare_samplers(rewrite);
    declare_entry_point(rewrite, options.entry);
}

fn declare_mesh_names(rewrite: &mut WgslRewrite) {
    for uniform in names::MESH_UNIFORMS {
        declare_variable(rewrite, uniform.name, uniform.wgsl_type, Role::Uniform);
    }
    let has_vertex_stage = rewrite.unit.tokens.array_windows().any(|[mark, name]| mark.is("@") && name.is("vertex"));
    if !has_vertex_stage {
        for value in &names::SURFACE {
            declare_variable(rewrite, value.name, &format!("vec{}f", value.width), Role::Varying { flat: false });
        }
        return;
    }
    for input in names::VERTEX_INPUTS {
        if let names::Attribute::Data(data) = input.holds {
            declare_variable(rewrite, input.names[0], &format!("vec{}f", data.width()), Role::Attribute);
        }
    }
}

fn declare_variable(rewrite: &mut WgslRewrite, name: &str, ty: &str, role: Role) {
    if rewrite.syntax.scopes.lacks(name) {
        rewrite.append(format!("var<private> {name}: {ty};"), None);
        rewrite.variables.push(HostVariable::built_in(name, role));
    }
}

fn declare_textures(rewrite: &mut WgslRewrite, options: &Options) {
    let scopes = &rewrite.syntax.scopes;
    for name in names::undeclared_textures().filter(|name| scopes.lacks(name)) {
        let ty = match options.dimension_of(name) {
            Dimension::Flat => "texture_2d",
            Dimension::Cube => "texture_cube",
            Dimension::Volume => "texture_3d",
            Dimension::Layers => "texture_2d_array",
        };
        rewrite.append(format!("var {name}: {ty}<f32>;"), None);
    }
}

/// Each texture comes with a sampler that is named after it.
fn declare_samplers(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    let syntax = rewrite.syntax;
    let mut textures: BTreeSet<&str> = names::undeclared_textures().collect();
    for item in &syntax.items {
        if resource(tokens, syntax, item) == Some(GlobalResource::Texture) {
            textures.insert(&tokens[item.name].text);
        }
    }
    for texture in textures {
        let sampler = format!("{texture}Sampler");
        if syntax.scopes.lacks(&sampler) {
            rewrite.append(format!("var {sampler}: sampler;"), None);
        }
    }
}

fn declare_entry_point(rewrite: &mut WgslRewrite, entry: Entry) {
    let (called, body) = match entry {
        Entry::MainImage => ("mainImage", "return mainImage(p.xy);".into()),
        Entry::MainSound => {
            let sample = format!("let s = {} * i32(p.y) + i32(p.x);", SOUND_BLOCK_PX[0]);
            ("mainSound", format!("{sample} return vec4f(mainSound(s, f32(s) / 44100.0), 0.0, 0.0);"))
        }
        Entry::Main | Entry::MainCubemap | Entry::Compute => return,
    };
    let main = format!("@fragment fn wetpaint_main(@builtin(position) p: vec4f) -> @location(0) vec4f {{ {body} }}");
    rewrite.append(main, rewrite.syntax.scopes.global(called).map(|symbol| symbol.name));
}
