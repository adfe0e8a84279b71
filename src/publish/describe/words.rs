//! WebGPU's words for our settings, which the manifest uses for both APIs.

use serde_json::{Value, json};

use crate::project::plan::{Extent, Sampling};
use crate::project::sketch::settings::{Blend, Filter, Format, Wrap};
use crate::publish::manifest::{ExtentEntry, SamplingEntry};
use crate::runtime::render::blend_state;
use crate::shader::{Dimension, Number};

pub fn number(number: Number) -> &'static str {
    match number {
        Number::Float => "float",
        Number::Int => "int",
        Number::Uint => "uint",
        Number::Bool => "bool",
    }
}

pub fn dimension(dimension: Dimension) -> &'static str {
    match dimension {
        Dimension::Flat => "2d",
        Dimension::Layers => "2d-array",
        Dimension::Cube => "cube",
        Dimension::Volume => "3d",
    }
}

/// Browsers have no 16-bit whole numbers, and 32-bit floats hold those exactly.
pub fn format(format: Format) -> &'static str {
    match format {
        Format::Rgba8 => "rgba8unorm",
        Format::Rgba16f => "rgba16float",
        Format::Rgba16 | Format::Rgba32f => "rgba32float",
        Format::R32f => "r32float",
    }
}

pub fn extent(extent: Extent) -> ExtentEntry {
    match extent {
        Extent::Scaled(scale) => ExtentEntry::Scale(scale),
        Extent::Fixed(size_px) => ExtentEntry::Size(size_px),
    }
}

pub fn sampling(Sampling { filter, wrap }: Sampling) -> SamplingEntry {
    SamplingEntry {
        filter: match filter {
            Filter::Linear => "linear",
            Filter::Nearest => "nearest",
            Filter::Mipmap => "mipmap",
        },
        wrap: match wrap {
            Wrap::Clamp => "clamp-to-edge",
            Wrap::Repeat => "repeat",
            Wrap::Mirror => "mirror-repeat",
        },
    }
}

pub fn blend(blend: Blend) -> Option<Value> {
    let component = |component: wgpu::BlendComponent| {
        json!({
            "srcFactor": hyphenated(component.src_factor),
            "dstFactor": hyphenated(component.dst_factor),
            "operation": hyphenated(component.operation),
        })
    };
    let state = blend_state(blend)?;
    Some(json!({"color": component(state.color), "alpha": component(state.alpha)}))
}

pub fn vertex_layout(layout: &wgpu::VertexBufferLayout) -> Value {
    let attribute = |attribute: &wgpu::VertexAttribute| json!({"shaderLocation": attribute.shader_location, "offset": attribute.offset, "format": hyphenated(attribute.format)});
    let attributes: Vec<Value> = layout.attributes.iter().map(attribute).collect();
    json!({"arrayStride": layout.array_stride, "stepMode": hyphenated(layout.step_mode), "attributes": attributes})
}

/// wgpu names its variants after WebGPU's words, so `OneMinusSrc` gives `one-minus-src`.
pub fn hyphenated(variant: impl std::fmt::Debug) -> String {
    let mut word = String::new();
    for character in format!("{variant:?}").chars() {
        if character.is_uppercase() && !word.is_empty() {
            word.push('-');
        }
        word.push(character.to_ascii_lowercase());
    }
    word
}
