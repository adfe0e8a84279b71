//! Executes a plan on the GPU.
//!
//! These rules hold throughout the folder:
//!
//! - Row 0 of every texture is the bottom of the picture, as in OpenGL. Only screens and files are flipped.
//! - A change of plan or size is a transaction. The new resources are made aside, and a failure changes nothing.
//! - What a sketch has drawn is kept by name, so that it outlives the textures that held it.
//! - Nothing here knows the wall clock's time or the user's input. The caller hands in both for each step.

mod assets;
mod bindings;
mod blit;
mod built;
mod device_stage;
mod driver_cache;
mod gpu;
mod loops;
mod memory;
mod mesh;
mod named;
mod pace;
mod parts;
mod per_frame;
mod pipeline;
mod pipeline_cache;
mod plan_builder;
mod readback;
mod rehearsal;
mod renderer;
mod resources;
mod retained;
mod snapshot;
mod stamps;
mod step;
mod stores;
mod target;
#[cfg(test)]
mod tests;
mod texture;
mod throttle;
mod timestamps;
pub mod trail;
mod uniforms;

pub use bindings::RecordSheet;
pub use blit::{BLIT_WGSL, Blit, Cover};
pub use built::BuiltPlan;
pub use gpu::{Gpu, instance};
pub use loops::LoopReports;
pub use mesh::GpuMesh;
pub use mesh::{MeshData, VERTEX_LAYOUT};
pub use named::{Contents, NamedResource};
pub use pace::SLICE_SECS;
pub use parts::{Part, can_scissor, primitives_per_instance};
pub use per_frame::is_fading;
pub use pipeline::{Pipeline, assembly, blend_state, sample_count};
pub use plan_builder::{BuildGoal, PlanBuilder};
pub use readback::{Download, Readback, Texels};
pub use rehearsal::{
    PassRun, Rehearsal, SideDraw, SideOutput, can_rehearse_exactly, copy_start_of_step, ran_in_last_step,
    runs_that_write,
};
pub use renderer::{Renderer, Subframe, Tile};
pub use snapshot::Snapshot;
pub use stamps::{fresh_stamp, stamp};
pub use step::{Step, StepKind};
pub use texture::{Plane, Texture, TextureDesc, begin_pass, wgpu_format};
pub use timestamps::PassTimestamps;
pub use uniforms::{DrawInputs, ParamValues};
