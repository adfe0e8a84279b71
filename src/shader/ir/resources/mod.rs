//! Numbers a module's textures, samplers and buffers, and says what each is.

pub mod textures;

use std::sync::Arc;

use naga::valid::{GlobalUse, ModuleInfo};
use naga::{
    AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, Module, ResourceBinding, ScalarKind,
    StorageAccess, Type, TypeInner,
};

use super::locate;
use crate::base::diagnostic::Diagnostic;
use crate::shader::storage::{BufferLayout, Format, Storage, StorageKind};
use crate::shader::{Binding, Dimension, SourceMap};

/// The name of the uniform buffer, which is always binding 0.
pub const UNIFORM_BUFFER: &str = "wetpaint_slots";
/// The name of the resource for [`Binding::Records`].
pub const RECORDS: &str = "wetpaint_records";
/// The name of the resource for [`Binding::Arrivals`].
pub const ARRIVALS: &str = "wetpaint_arrivals";
/// The name of the resource for [`Binding::LoopReport`].
pub const LOOP_REPORT: &str = "wetpaint_loop_report";
/// The name of the resource for [`Binding::Numbers`].
pub const NUMBERS: &str = "wetpaint_numbers";

/// Finds one of the host's own resources by its name.
pub fn find(module: &Module, name: &str) -> Option<Handle<GlobalVariable>> {
    module.global_variables.fetch_if(|global| global.name.as_deref() == Some(name))
}

/// Numbers the resources, whatever the author wrote: the uniform buffer is 0, and the rest follow in order.
pub fn assign_bindings(module: &mut Module, group: u32) {
    let mut last = 0;
    for (_, global) in module.global_variables.iter_mut() {
        let binding = match global.space {
            AddressSpace::Uniform if global.name.as_deref() == Some(UNIFORM_BUFFER) => 0,
            AddressSpace::Uniform | AddressSpace::Handle | AddressSpace::Storage { .. } => {
                last += 1;
                last
            }
            _ => continue,
        };
        global.binding = Some(ResourceBinding { group, binding });
    }
}

/// naga lets any stage use workgroup memory, and a driver may crash on that.
pub fn check_workgroup_memory(module: &Module, info: &ModuleInfo, map: &SourceMap) -> Result<(), Diagnostic> {
    if module.entry_points[0].stage == naga::ShaderStage::Compute {
        return Ok(());
    }
    for (handle, global) in module.global_variables.iter() {
        if global.space == AddressSpace::WorkGroup && !info.get_entry_point(0)[handle].is_empty() {
            let name = resource_name(module, global);
            return Err(Diagnostic::error(format!("`{name}` is workgroup memory, which only a compute function has"))
                .at(locate(map, module.global_variables.get_span(handle))));
        }
    }
    Ok(())
}

/// Lets one declaration in a shared file serve a vertex shader too, which few devices allow to write.
pub fn make_unwritten_buffers_read_only(module: &mut Module, info: &ModuleInfo) {
    let mut unwritten = Vec::new();
    for (handle, global) in module.global_variables.iter() {
        let is_buffer = matches!(global.space, AddressSpace::Storage { .. });
        if is_buffer && !needs_declared_access(module, global) && !is_written(info, handle) {
            unwritten.push(handle);
        }
    }
    for handle in unwritten {
        module.global_variables[handle].space = AddressSpace::Storage { access: StorageAccess::LOAD };
    }
}

fn is_written(info: &ModuleInfo, global: Handle<GlobalVariable>) -> bool {
    info.get_entry_point(0)[global].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC)
}

/// Atomics must be writable, and a pointer's type includes its access.
fn needs_declared_access(module: &Module, buffer: &GlobalVariable) -> bool {
    let could_point_at_it = |ty: &Type| matches!(ty.inner, TypeInner::Pointer { space, .. } if space == buffer.space);
    has_atomics(module, buffer.ty) || module.types.iter().any(|(_, ty)| could_point_at_it(ty))
}

fn has_atomics(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Atomic(_) => true,
        TypeInner::Array { base, .. } => has_atomics(module, *base),
        TypeInner::Struct { members, .. } => members.iter().any(|member| has_atomics(module, member.ty)),
        _ => false,
    }
}

/// Says what is at bindings 1 and up.
pub fn reflect(module: &Module, info: &ModuleInfo, map: &SourceMap) -> Result<Vec<Binding>, Diagnostic> {
    let mut bindings = Vec::new();
    for (handle, global) in module.global_variables.iter() {
        if global.binding.is_none_or(|resource| resource.binding == 0) {
            continue;
        }
        let Some(binding) = describe(module, info, handle) else {
            let name = resource_name(module, global);
            return Err(Diagnostic::error(format!("wetpaint has nothing of this type to bind to `{name}`"))
                .at(locate(map, module.global_variables.get_span(handle)))
                .note("a storage texture holds floats, such as rgba8unorm, rgba16float, rgba32float or r32float")
                .note("32-bit integers and atomics go in buffers"));
        };
        bindings.push(binding);
    }
    Ok(bindings)
}

/// Returns the name that a resource goes by in a plan.
pub fn resource_name<'a>(module: &'a Module, global: &'a GlobalVariable) -> &'a str {
    match global.name.as_deref() {
        // A GLSL block with no instance name goes by its own.
        None | Some("") => module.types[global.ty].name.as_deref().unwrap_or_default(),
        Some(name) => name,
    }
}

/// Returns `None` for a kind of resource that the host does not have.
fn describe(module: &Module, info: &ModuleInfo, handle: Handle<GlobalVariable>) -> Option<Binding> {
    let global = &module.global_variables[handle];
    let name = resource_name(module, global);
    match name {
        RECORDS => return Some(Binding::Records),
        ARRIVALS => return Some(Binding::Arrivals),
        LOOP_REPORT => return Some(Binding::LoopReport),
        NUMBERS => return Some(Binding::Numbers),
        _ => {}
    }

    let is_written = is_written(info, handle);
    let storage = |kind, access| Some(Binding::Storage(Storage { name: name.into(), kind, access, is_written }));
    if let AddressSpace::Storage { access } = global.space {
        let layout = BufferLayout::new(module, global.ty);
        return storage(StorageKind::Buffer(Arc::new(layout)), access);
    }
    match module.types[global.ty].inner {
        TypeInner::Sampler { comparison: false } => Some(Binding::Sampler(name.into())),
        TypeInner::Image { dim, arrayed, class } => {
            let dimension = match dim {
                ImageDimension::D2 if arrayed => Dimension::Layers,
                ImageDimension::D2 => Dimension::Flat,
                ImageDimension::Cube if !arrayed => Dimension::Cube,
                ImageDimension::D3 => Dimension::Volume,
                _ => return None,
            };
            match class {
                ImageClass::Sampled { kind: ScalarKind::Float, multi: false } => {
                    Some(Binding::Texture(name.into(), dimension))
                }
                ImageClass::Storage { format, access } => {
                    storage(StorageKind::Texture(Format::of(format)?, dimension), access)
                }
                _ => None,
            }
        }
        _ => None,
    }
}
