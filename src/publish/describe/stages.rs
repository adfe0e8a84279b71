//! Describes one stage of a pass: its code, its uniforms and its bindings.

use naga::StorageAccess;
use serde_json::json;

use super::resources::ResourceList;
use super::{Api, words};
use crate::base::diagnostic::Faults;
use crate::media::SAMPLE_RATE;
use crate::project::camera;
use crate::project::params::Param;
use crate::project::plan::{Pass, Wire};
use crate::publish::bundle::Feature;
use crate::publish::cannot_carry;
use crate::publish::manifest::{BindingEntry, StageEntry, UniformEntry, UniformSource};
use crate::shader::names::{CameraFeed, Feed};
use crate::shader::storage::{Storage, StorageKind};
use crate::shader::{Binding, Provider, Stage, Uniform, web};

pub fn describe(pass: &Pass, stage: &Stage, resources: &mut ResourceList) -> Result<StageEntry, Faults> {
    let refused =
        |api, cause| cannot_carry(format!("the pass `{}`", pass.name)).note(format!("{api} refuses it: {cause}"));
    let bindings = web::bindings(stage);
    let mut entry = StageEntry { slots: stage.slot_count(), ..StageEntry::default() };
    match resources.scene.api {
        Api::WebGpu => {
            entry.code = web::for_webgpu(stage).map_err(|cause| refused("WebGPU", cause))?;
            entry.bindings = Faults::gather(bindings.iter().map(|binding| describe_binding(pass, binding, resources)))?;
        }
        Api::WebGl => {
            let written = web::for_webgl(stage).map_err(|cause| refused("WebGL 2", cause))?;
            for combined in written.textures {
                let mut binding = describe_binding(pass, bindings[combined.texture], resources)?;
                if let Some(sampler) = combined.sampler {
                    binding.sampling = describe_binding(pass, bindings[sampler], resources)?.sampling;
                }
                entry.bindings.push(BindingEntry { name: Some(combined.uniform), layout: None, ..binding });
            }
            entry.code = written.code;
            entry.block = written.block;
        }
    }

    for uniform in &stage.uniforms {
        entry.uniforms.push(UniformEntry {
            slot: uniform.slot,
            number: words::number(uniform.shape.number),
            width: uniform.shape.width,
            vectors: uniform.shape.vectors(),
            source: source_of(pass, uniform, resources),
        });
    }
    Ok(entry)
}

/// Returns the binding of the texture `name`, which has no resource if nothing feeds it.
pub fn texture_binding(pass: &Pass, name: &str, resources: &mut ResourceList) -> Result<BindingEntry, Faults> {
    let read = pass.reads[name];
    // As for an effect, one pass's wiring to another is kept, but what the top-level `[inputs]` names is only a sample.
    let written = resources.scene.program.sketch.settings.inputs.get(name);
    let is_sample = written.is_some_and(|written| written.get_ref().names_source());
    let is_open = pass.cadence.effect().is_none() && (is_sample || matches!(read.wire, Wire::Asset(_) | Wire::Nothing));
    Ok(BindingEntry {
        resource: resources.wired(read)?,
        previous: read.previous || matches!(read.wire, Wire::Store(store) if pass.writes(store)),
        sampling: Some(words::sampling(read.sampling)),
        input: is_open.then(|| name.into()),
        ..BindingEntry::default()
    })
}

fn describe_binding(pass: &Pass, binding: &Binding, resources: &mut ResourceList) -> Result<BindingEntry, Faults> {
    Ok(match binding {
        Binding::Texture(name, dimension) => {
            let mut entry = texture_binding(pass, name, resources)?;
            if entry.resource.is_none() {
                entry.resource = Some(resources.blank(*dimension)?);
            }
            BindingEntry { layout: Some(json!({"texture": {"viewDimension": words::dimension(*dimension)}})), ..entry }
        }
        Binding::Sampler(name) => BindingEntry {
            layout: Some(json!({"sampler": {}})),
            sampling: Some(words::sampling(pass.samplers.get(name).copied().unwrap_or_default())),
            ..BindingEntry::default()
        },
        Binding::Storage(storage) => BindingEntry {
            layout: Some(storage_layout(storage)),
            resource: Some(resources.store(pass.stores[&storage.name].store)?),
            ..BindingEntry::default()
        },
        _ => return Err(cannot_carry(format!("a debugger's copy of `{}`", pass.name)).into()),
    })
}

fn storage_layout(storage: &Storage) -> serde_json::Value {
    let reads = storage.access.contains(StorageAccess::LOAD);
    let writes = storage.access.contains(StorageAccess::STORE);
    let StorageKind::Texture(format, dimension) = storage.kind else {
        return json!({"buffer": {"type": if writes { "storage" } else { "read-only-storage" }}});
    };
    let access = match (reads, writes) {
        (true, true) => "read-write",
        (true, false) => "read-only",
        (false, _) => "write-only",
    };
    json!({"storageTexture": {"access": access, "format": words::format(format), "viewDimension": words::dimension(dimension)}})
}

fn source_of(pass: &Pass, uniform: &Uniform, resources: &mut ResourceList) -> UniformSource {
    let scene = resources.scene;
    let feed = match &uniform.provider {
        Provider::Host(feed) => *feed,
        Provider::Parameter { default, .. } => {
            let name = scene.plan().parameter_name(pass, &uniform.name);
            let fits = |param: &Param| param.name == name && param.default.len() == default.len();
            let index = scene.params.list().iter().position(fits);
            return index.map_or_else(|| UniformSource::Value(default.clone()), UniformSource::Param);
        }
    };

    let shape = uniform.shape;
    let constant = |value: f64| UniformSource::Value(vec![value; shape.components()]);
    let name = match feed {
        Feed::Resolution => "resolution",
        Feed::Viewport => "viewport",
        Feed::Time => "time",
        Feed::TimeDelta => "delta",
        Feed::Frame => "frame",
        Feed::FrameRate => "fps",
        Feed::Mouse => "mouse",
        Feed::Date => "date",
        Feed::ChannelResolution => "channelSize",
        Feed::ChannelTime => "channelTime",
        Feed::Pointer => "pointer",
        Feed::PointerUv => "pointerUv",
        Feed::Part => "layer",
        Feed::SampleRate => return constant(SAMPLE_RATE.into()),
        Feed::Duration => return constant(scene.plan().duration_secs.unwrap_or(0.0)),
        Feed::Bands | Feed::Beat if scene.plan().listening.is_none() => return constant(0.0),
        Feed::Bands => "bands",
        Feed::Beat => "beat",
        Feed::VertexCount => {
            let mesh = pass.mesh.as_ref().map(|used| scene.media.meshes[&used.source].vertices.len() as u32);
            return constant(mesh.or(pass.draw().map(|draw| draw.count)).unwrap_or(0).into());
        }
        Feed::Identity => {
            let element = |index: usize| u8::from(index / shape.width == index % shape.width).into();
            return UniformSource::Value((0..shape.components()).map(element).collect());
        }
        // A browser runs each dispatch whole.
        Feed::Dispatch | Feed::Unused | Feed::InstrumentArgument => return constant(0.0),
        Feed::Camera(part) => {
            resources.cargo.features.insert(Feature::Camera);
            match part {
                CameraFeed::Near => return constant(camera::NEAR.into()),
                CameraFeed::Far => return constant(camera::FAR.into()),
                CameraFeed::Position => "cameraPosition",
                CameraFeed::Target => "cameraTarget",
                CameraFeed::Fov => "cameraFov",
                CameraFeed::WorldFromView => "worldFromView",
                CameraFeed::ViewFromWorld => "viewFromWorld",
                CameraFeed::ClipFromView => "clipFromView",
                CameraFeed::ClipFromWorld => "clipFromWorld",
            }
        }
    };
    UniformSource::Feed(name)
}
