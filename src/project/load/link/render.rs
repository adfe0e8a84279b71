//! Works out a render pass's target and its draw from its settings and its shader.

use crate::base::diagnostic::Diagnostic;
use crate::project::load::compile::CompiledPass;
use crate::project::load::scan::ScannedPass;
use crate::project::plan::{Background, Draw, Extent, Output, OutputKind, PassKind, Target};
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::{Blend, Clear, Cull, Format, Mode, PassSettings};
use crate::shader::{Dimension, Entry, SOUND_BLOCK_PX, names};

const DEFAULT_CUBE_SIDE_PX: u32 = 1024;
const DEFAULT_POINT_COUNT: u32 = 1000;
/// Two triangles make a rectangle.
const DEFAULT_VERTEX_COUNT: u32 = 6;

pub fn extent(pass: &ScannedPass) -> Extent {
    let stated = Extent::from_settings(pass.settings.scale, pass.settings.size);
    match (pass.entry, stated) {
        (Entry::MainCubemap, Some(Extent::Fixed([side, _]))) => Extent::Fixed([side; 2]),
        (Entry::MainCubemap, _) => Extent::Fixed([DEFAULT_CUBE_SIDE_PX; 2]),
        (Entry::MainSound, _) => Extent::Fixed(SOUND_BLOCK_PX),
        _ => stated.unwrap_or(Extent::Scaled(1.0)),
    }
}

pub fn target(pass: &ScannedPass) -> Target {
    let settings = &pass.settings;
    let usual_format = match pass.entry {
        Entry::MainCubemap => Format::Rgba16f,
        Entry::MainSound => Format::Rgba32f,
        // Few devices can multisample 32-bit floats.
        _ if settings.antialias == Some(true) => Format::Rgba16f,
        _ => Format::Rgba32f,
    };
    Target {
        dimension: if pass.entry == Entry::MainCubemap { Dimension::Cube } else { Dimension::Flat },
        format: settings.format.unwrap_or(usual_format),
        start: start_color(settings),
        resize: settings.resize.unwrap_or_default(),
    }
}

pub fn draw(pass: &CompiledPass, sketch: &Sketch) -> Result<Draw, Diagnostic> {
    let settings = &pass.scanned.settings;
    let shader = &pass.shader;
    let blend = settings.blend.unwrap_or_default();
    let antialias = settings.antialias == Some(true);
    let background = match settings.clear {
        Some(Clear::To(color)) => Background::Cleared(color.0),
        Some(Clear::Enabled(false)) if antialias => {
            let name = &pass.scanned.name;
            return Err(Diagnostic::error(format!("`{name}` cannot have both `antialias` and `clear = false`"))
                .at(sketch.span_of_pass_key(name, &["clear"])));
        }
        Some(Clear::Enabled(false)) => Background::PreviousFrame,
        None if shader.vertex.is_none() && blend == Blend::None => Background::Untouched,
        Some(Clear::Enabled(true)) | None => Background::Cleared(start_color(settings)),
    };
    let one_triangle = Draw {
        mode: Mode::Triangles,
        count: 3,
        instances: 1,
        blend,
        cull: Cull::None,
        depth: false,
        antialias: false,
        background,
    };
    if shader.vertex.is_none() {
        return Ok(one_triangle);
    }

    let usual_mode = if shader.sized_points { Mode::Points } else { Mode::Triangles };
    let mode = settings.mode.unwrap_or(usual_mode);
    if pass.scanned.has_mesh() {
        check_mesh_settings(&pass.scanned, mode, sketch)?;
    }
    let usual_count = match mode {
        _ if pass.scanned.has_mesh() => 0,
        _ if shader.covers_target => one_triangle.count,
        Mode::Points => DEFAULT_POINT_COUNT,
        _ => DEFAULT_VERTEX_COUNT,
    };
    Ok(Draw {
        mode,
        count: settings.count.map_or(usual_count, |count| count.0),
        instances: settings.instances.map_or(1, |instances| instances.0),
        blend,
        cull: settings.cull.unwrap_or_default(),
        depth: pass.scanned.wants_depth(),
        antialias,
        background,
    })
}

fn check_mesh_settings(pass: &ScannedPass, mode: Mode, sketch: &Sketch) -> Result<(), Diagnostic> {
    let name = &pass.name;
    if pass.settings.count.is_some() {
        return Err(Diagnostic::error(format!("`{name}` cannot have both `mesh` and `count`"))
            .at(sketch.span_of_pass_key(name, &["count", "mesh"]))
            .note("the mesh says how many vertices there are, and `instances` how many copies of it"));
    }
    if !matches!(mode, Mode::Triangles | Mode::Lines | Mode::Points) {
        return Err(Diagnostic::error(r#"a mesh can only be drawn as "triangles", "lines" or "points""#)
            .at(sketch.span_of_pass_key(name, &["mode", "mesh"])));
    }
    Ok(())
}

/// Lists a pass's further targets: its shader's outputs, and then its depth.
pub fn outputs(pass: &CompiledPass, kind: &PassKind) -> Vec<Output> {
    let PassKind::Render { target, draw } = kind else { return Vec::new() };
    let names = &pass.shader.further_outputs;
    let mut outputs: Vec<Output> =
        names.iter().map(|name| Output { name: name.clone(), kind: OutputKind::Color }).collect();
    if draw.depth && target.dimension == Dimension::Flat {
        let is_taken = names.iter().any(|name| name == names::DEPTH_OUTPUT);
        let name = if is_taken { "depth buffer" } else { names::DEPTH_OUTPUT };
        outputs.push(Output { name: name.into(), kind: OutputKind::Depth });
    }
    outputs
}

fn start_color(settings: &PassSettings) -> [f64; 4] {
    settings.start.map_or([0.0; 4], |color| color.0)
}
