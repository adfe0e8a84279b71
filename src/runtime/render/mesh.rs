//! A mesh's buffers on the GPU, and the draws that cover it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Gpu;
use super::stamps::fresh_stamp;
use crate::base::diagnostic::Diagnostic;
use crate::media::mesh::{Mesh, Vertex};
use crate::project::plan::Pass;
use crate::project::sketch::settings::Mode;

/// The locations are those of [`VertexData`](crate::shader::names::VertexData).
pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Float32x4],
};

/// This says what is made of a mesh's vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Triangles,
    /// Each triangle is listed from its last vertex, for the sake of `flat` varyings.
    TrianglesFromLast,
    /// Each edge of a triangle is a line.
    Edges,
    Points,
    /// Each vertex is there four times, for the corners of its square.
    SizedPoints,
}

impl Form {
    fn of(pass: &Pass, leads_with_last_vertex: bool) -> Self {
        match pass.draw().map(|draw| draw.mode) {
            Some(Mode::Points) if pass.shader.sized_points => Self::SizedPoints,
            Some(Mode::Points) => Self::Points,
            Some(Mode::Lines) => Self::Edges,
            _ if leads_with_last_vertex => Self::TrianglesFromLast,
            _ => Self::Triangles,
        }
    }
}

/// A run of the index buffer that is drawn with one material.
#[derive(Debug)]
pub struct Run {
    pub indices: Range<u32>,
    pub material: usize,
}

/// This is what the buffers of a mesh hold, in one form.
pub struct MeshData<'a> {
    pub vertices: Cow<'a, [Vertex]>,
    pub indices: Vec<u32>,
    pub runs: Vec<Run>,
}

impl<'a> MeshData<'a> {
    pub fn for_pass(pass: &Pass, mesh: &'a Mesh, leads_with_last_vertex: bool) -> Result<Self, Diagnostic> {
        Self::new(&pass.name, mesh, Form::of(pass, leads_with_last_vertex))
    }

    fn new(name: &str, mesh: &'a Mesh, form: Form) -> Result<Self, Diagnostic> {
        let mut indices = Vec::new();
        let mut runs = Vec::new();
        for section in &mesh.sections {
            let start = indices.len() as u32;
            let triangles = &mesh.triangles[section.triangles.start as usize..section.triangles.end as usize];
            match form {
                Form::Triangles => indices.extend(triangles.as_flattened()),
                Form::TrianglesFromLast => indices.extend(triangles.iter().flat_map(|&[a, b, last]| [last, a, b])),
                Form::Edges => indices.extend(edges(triangles).as_flattened()),
                Form::Points => indices.extend(section.vertices.clone()),
                Form::SizedPoints => indices.extend(section.vertices.clone().flat_map(super::pipeline::point_corners)),
            }
            runs.push(Run { indices: start..indices.len() as u32, material: section.material });
        }
        if indices.is_empty() {
            return Err(Diagnostic::error(format!("the model of `{name}` has no triangles"))
                .note("to draw its vertices, give the pass `mode = \"points\"`"));
        }

        let vertices = match form {
            Form::SizedPoints => mesh.vertices.iter().flat_map(|vertex| [*vertex; 4]).collect(),
            _ => Cow::Borrowed(&mesh.vertices[..]),
        };
        Ok(Self { vertices, indices, runs })
    }
}

/// A mesh in the form in which one pass draws it.
#[derive(Debug)]
pub struct GpuMesh {
    pub id: u64,
    /// This takes the place of the draw's `count`.
    pub count: u32,
    /// This is what the index buffer holds, for the debugger.
    pub index_list: Vec<u32>,
    pub source: Arc<Mesh>,
    pub vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    runs: Vec<Run>,
}

impl GpuMesh {
    fn upload(gpu: &Gpu, name: &str, mesh: &Arc<Mesh>, form: Form) -> Result<Self, Diagnostic> {
        let MeshData { vertices, indices, runs } = MeshData::new(name, mesh, form)?;
        let bytes = size_of_val(&vertices[..]).max(size_of_val(&indices[..])) as u64;
        let limit = gpu.device.limits().max_buffer_size;
        if bytes > limit {
            return Err(Diagnostic::error(format!(
                "the model of `{name}` needs a buffer of {} MiB, but this device's limit is {} MiB",
                bytes >> 20,
                limit >> 20
            )));
        }
        let vertex_count = mesh.vertices.len() as u32;
        gpu.checked(&format!("the mesh of `{name}`"), || Self {
            id: fresh_stamp(),
            count: if form == Form::SizedPoints { vertex_count } else { indices.len() as u32 },
            source: mesh.clone(),
            vertices: gpu.filled_buffer(name, bytemuck::cast_slice(&vertices), wgpu::BufferUsages::VERTEX),
            indices: gpu.filled_buffer(name, bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
            index_list: indices,
            runs,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size()
    }

    pub fn index_count(&self) -> u32 {
        self.index_list.len() as u32
    }

    /// Readies `pass` to draw one of the source's vertices, by its own index. Returns the vertex's material.
    pub fn set_vertex(&self, pass: &mut wgpu::RenderPass, index: u32) -> usize {
        // The buffer of sized points has each vertex four times, so it is bound past the spare copies before this one.
        let copies = self.vertices.size() / size_of_val(&self.source.vertices[..]) as u64;
        let spare_bytes = (copies - 1) * u64::from(index) * VERTEX_LAYOUT.array_stride;
        pass.set_vertex_buffer(0, self.vertices.slice(spare_bytes..));
        let section = self.source.sections.iter().find(|section| section.vertices.contains(&index));
        section.map_or(0, |section| section.material)
    }

    /// Draws some of the indices. `bind` sets the bind groups of a material.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        indices: Range<u32>,
        instances: Range<u32>,
        bind: impl Fn(&mut wgpu::RenderPass, usize),
    ) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        // With several materials each instance is drawn whole, so that the order is the same however a draw is cut.
        let together = if self.runs.len() > 1 { 1 } else { instances.len().max(1) };
        for first in instances.step_by(together) {
            for run in &self.runs {
                let shared = indices.start.max(run.indices.start)..indices.end.min(run.indices.end);
                if !shared.is_empty() {
                    bind(pass, run.material);
                    pass.draw_indexed(shared, 0, first..first + together as u32);
                }
            }
        }
    }
}

/// Lists each edge once, so that a blended wireframe is even.
fn edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for &[first, second, third] in triangles {
        for [from, to] in [[first, second], [second, third], [third, first]] {
            edges.push([from.min(to), from.max(to)]);
        }
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

/// One mesh that is on the GPU, for as long as some version of the sketch draws it.
struct Upload {
    form: Form,
    mesh: Weak<GpuMesh>,
}

/// The cache keeps a save from uploading a mesh again.
#[derive(Default)]
pub struct MeshCache(Mutex<Vec<Upload>>);

impl MeshCache {
    /// Returns `mesh` in the form in which `pass` draws it.
    pub fn find_or_upload(&self, gpu: &Gpu, pass: &Pass, mesh: &Arc<Mesh>) -> Result<Arc<GpuMesh>, Diagnostic> {
        let form = Form::of(pass, pass.shader.leads_with_last_vertex);
        let mut uploads = self.0.lock();
        uploads.retain(|upload| upload.mesh.strong_count() > 0);
        let mut same = uploads.iter().filter(|upload| upload.form == form).filter_map(|upload| upload.mesh.upgrade());
        if let Some(known) = same.find(|known| Arc::ptr_eq(&known.source, mesh)) {
            return Ok(known);
        }
        let uploaded = Arc::new(GpuMesh::upload(gpu, &pass.name, mesh, form)?);
        uploads.push(Upload { form, mesh: Arc::downgrade(&uploaded) });
        Ok(uploaded)
    }
}
