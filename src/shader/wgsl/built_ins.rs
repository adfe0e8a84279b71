//! Declares the built-ins that a shader uses, and an entry point that calls `mainImage` or `mainSound`.

use std::collections::BTreeSet;

use super::WgslRewrite;
use super::outline::resource;
use crate::shader::ir::{HostVariable, Role};
use crate::shader::outline::GlobalResource;
use crate::shader::text::Token;
use crate::shader::{Entry, Options, SOUND_BLOCK_PX, names};

/// A variable that wetpaint declares if a shader uses it and does not.
pub struct OfferedPrivate {
    pub name: String,
    pub ty: String,
    role: Role,
}

pub fn declare(rewrite: &mut WgslRewrite, options: &Options) {
    for OfferedPrivate { name, ty, role } in offered(&rewrite.unit.tokens, options) {
        if rewrite.syntax.scopes.lacks(&name) {
            rewrite.append(format!("var<private> {name}: {ty};"), None);
            rewrite.variables.push(HostVariable::built_in(&name, role));
        }
    }
    declare_textures(rewrite, options);
    declare_samplers(rewrite);
    declare_entry_point(rewrite, options.entry);
}

/// Returns every variable that wetpaint offers, other than textures and samplers.
pub fn offered(tokens: &[Token], options: &Options) -> Vec<OfferedPrivate> {
    let mut offered = Vec::new();
    let mut offer =
        |name: &str, ty: &str, role| offered.push(OfferedPrivate { name: name.into(), ty: ty.into(), role });
    for (name, uniform) in names::undeclared_uniforms() {
        offer(&name, uniform.wgsl_type, Role::Uniform);
    }
    offer("iPointSize", "f32", Role::PointSize);
    offer("iPointCoord", "vec2f", Role::PointCoord);
    if !options.has_mesh {
        return offered;
    }
    for uniform in names::MESH_UNIFORMS {
        offer(uniform.name, uniform.wgsl_type, Role::Uniform);
    }
    if tokens.array_windows().any(|[mark, name]| mark.is("@") && name.is("vertex")) {
        for input in names::VERTEX_INPUTS {
            if let names::Attribute::Data(data) = input.holds {
                offer(input.names[0], &format!("vec{}f", data.width()), Role::Attribute);
            }
        }
    } else {
        for value in &names::SURFACE {
            offer(value.name, &format!("vec{}f", value.width), Role::Varying { flat: false });
        }
    }
    offered
}

fn declare_textures(rewrite: &mut WgslRewrite, options: &Options) {
    let scopes = &rewrite.syntax.scopes;
    for name in names::undeclared_textures().filter(|name| scopes.lacks(name)) {
        rewrite.append(format!("var {name}: {}<f32>;", options.dimension_of(name).wgsl_name()), None);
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
