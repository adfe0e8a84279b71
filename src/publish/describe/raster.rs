//! Describes how a render pass draws, with its mesh, and how the pointer's trail is drawn.

use naga::ShaderStage;
use serde_json::json;

use super::resources::ResourceList;
use super::{Api, words};
use crate::base::diagnostic::Diagnostic;
use crate::media::mesh::Mesh;
use crate::project::plan::{Background, Draw, Pass, Target};
use crate::project::sketch::settings::{Mode, TrailSettings};
use crate::publish::bundle::Cargo;
use crate::publish::cannot_carry;
use crate::publish::manifest::{GeometryEntry, ProgramEntry, RasterEntry, ResourceKind, RunEntry, StageEntry};
use crate::runtime::render::{MeshData, VERTEX_LAYOUT, assembly, sample_count, trail};
use crate::shader::web;

pub fn describe(
    pass: &Pass,
    target: &Target,
    draw: &Draw,
    resources: &mut ResourceList,
) -> Result<RasterEntry, Diagnostic> {
    // In WebGL a flat varying comes from the last vertex already.
    let leads_with_last_vertex = pass.shader.leads_with_last_vertex && resources.scene.api == Api::WebGpu;
    let mut geometry = describe_primitives(pass, draw, leads_with_last_vertex, resources.cargo);
    if let Some(used) = &pass.mesh {
        let mesh = &resources.scene.media.meshes[&used.source];
        geometry = describe_mesh(pass, mesh, leads_with_last_vertex, geometry.topology, resources.cargo)?;
    }
    Ok(RasterEntry {
        format: words::format(target.format),
        outputs: 1 + pass.shader.further_outputs.len(),
        geometry,
        instances: draw.instances,
        blend: words::blend(draw.blend),
        cull: words::hyphenated(draw.cull),
        depth: draw.depth,
        depth_target: None,
        samples: sample_count(draw),
        clear: if let Background::Cleared(color) = draw.background { Some(color) } else { None },
        draws_over: draw.background == Background::PreviousFrame,
    })
}

fn one_run(count: u32) -> Vec<RunEntry> {
    vec![RunEntry { first: 0, count, material: 0 }]
}

fn describe_primitives(pass: &Pass, draw: &Draw, leads_with_last_vertex: bool, cargo: &mut Cargo) -> GeometryEntry {
    if draw.mode == Mode::Points && pass.shader.sized_points {
        let topology = words::hyphenated(wgpu::PrimitiveTopology::TriangleList);
        return GeometryEntry {
            topology,
            runs: one_run(6 * draw.count),
            points: Some(draw.count),
            ..Default::default()
        };
    }
    let (topology, indices) = assembly(draw, false, leads_with_last_vertex);
    let indices = indices.filter(|indices| !indices.is_empty());
    GeometryEntry {
        topology: words::hyphenated(topology),
        runs: one_run(indices.as_ref().map_or(draw.count, |indices| indices.len() as u32)),
        indices: indices.map(|indices| cargo.add_file(bytemuck::cast_slice(&indices).to_vec())),
        ..Default::default()
    }
}

fn describe_mesh(
    pass: &Pass,
    mesh: &Mesh,
    leads_with_last_vertex: bool,
    topology: String,
    cargo: &mut Cargo,
) -> Result<GeometryEntry, Diagnostic> {
    let data = MeshData::for_pass(pass, mesh, leads_with_last_vertex)?;
    let runs = data.runs.iter().map(|run| RunEntry {
        first: run.indices.start,
        count: run.indices.end - run.indices.start,
        material: run.material,
    });
    Ok(GeometryEntry {
        topology,
        runs: runs.collect(),
        points: None,
        vertices: Some(cargo.add_file(bytemuck::cast_slice(&data.vertices).to_vec())),
        indices: Some(cargo.add_file(bytemuck::cast_slice(&data.indices).to_vec())),
        layout: Some(words::vertex_layout(&VERTEX_LAYOUT)),
    })
}

/// The trail is drawn by the very shader that draws it in the window.
pub fn describe_trail(settings: &TrailSettings, api: Api) -> Result<ResourceKind, Diagnostic> {
    let mut stages = Vec::new();
    for kind in [ShaderStage::Fragment, ShaderStage::Vertex] {
        let mut stage = StageEntry { code: trail::WGSL.into(), slots: 1, ..StageEntry::default() };
        if api == Api::WebGl {
            let written =
                web::own_stage_for_webgl(trail::WGSL, kind).map_err(|cause| cannot_carry("the trail").note(cause))?;
            stage.code = written.code;
            stage.block = written.block;
        }
        stages.push(stage);
    }
    let geometry = GeometryEntry {
        topology: words::hyphenated(wgpu::PrimitiveTopology::TriangleList),
        runs: one_run(6),
        layout: Some(words::vertex_layout(&trail::DISC_LAYOUT)),
        ..Default::default()
    };
    let raster = RasterEntry {
        format: words::format(trail::FORMAT),
        outputs: 1,
        geometry,
        instances: 0,
        blend: words::blend(trail::disc_blend(settings.blend)),
        cull: "none".into(),
        depth: false,
        depth_target: None,
        samples: 1,
        clear: Some([0.0, 0.0, 0.0, 1.0]),
        draws_over: false,
    };
    let settings = json!({
        "size": settings.size.0,
        "maxAge": settings.max_age.0,
        "radius": settings.radius.0,
        "intensity": settings.intensity.0,
        "interpolate": settings.interpolate.0,
        "minForce": settings.min_force.0,
        "smoothing": settings.smoothing.0,
        "ease": words::hyphenated(settings.ease),
    });
    Ok(ResourceKind::Trail { settings, painter: Box::new(ProgramEntry { stages, raster: Some(raster) }) })
}
