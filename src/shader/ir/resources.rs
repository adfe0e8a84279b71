//! Numbers a module's textures, samplers and buffers, and says what each is.

use std::sync::Arc;

use naga::valid::{GlobalUse, ModuleInfo};
use naga::{
    AddressSpace, GlobalVariable, Handle, ImageClass, ImageDimension, Module, ResourceBinding, StorageAccess, Type,
    TypeInner,
};

use super::{LOOP_REPORT, NUMBERS, RECORDS, SLOTS};
use crate::base::diagnostic::Diagnostic;
use crate::shader::storage::{BufferLayout, Format, Storage, StorageKind};
use crate::shader::{Binding, Dimension, SourceMap};

/// Numbers the resources, whatever the author wrote: the uniform buffer is 0, and the rest follow in order.
pub fn number(module: &mut Module, group: u32) {
    let mut last = 0;
    for (_, global) in module.global_variables.iter_mut() {
        let binding = match global.space {
            AddressSpace::Uniform if global.name.as_deref() == Some(SLOTS) => 0,
            AddressSpace::Uniform | AddressSpace::Handle | AddressSpace::Storage { .. } => {
                last += 1;
                last
            }
            _ => continue,
        };
        global.binding = Some(ResourceBinding { group, binding });
    }
}

fn is_written(info: &ModuleInfo, global: Handle<GlobalVariable>) -> bool {
    info.get_entry_point(0)[global].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC)
}

fn has_atomics(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Atomic(_) => true,
        TypeInner::Array { base, .. } => has_atomics(module, *base),
        TypeInner::Struct { members, .. } => members.iter().any(|member| has_atomics(module, member.ty)),
        _ => false,
    }
}

/// One declaration in a shared file can then serve a vertex shader too, which few devices let write.
pub fn make_unwritten_buffers_read_only(module: &mut Module, info: &ModuleInfo) {
    let buffers =
        module.global_variables.iter().filter(|(_, global)| matches!(global.space, AddressSpace::Storage { .. }));
    let unwritten = buffers.filter(|(handle, global)| !is_written(info, *handle) && !has_atomics(module, global.ty));
    let is_passed = |handle: &Handle<GlobalVariable>| {
        let is_pointer = |ty: &Type| matches!(ty.inner, TypeInner::Pointer { space, .. } if space == module.global_variables[*handle].space);
        module.types.iter().any(|(_, ty)| is_pointer(ty))
    };
    for handle in unwritten.map(|(handle, _)| handle).filter(|handle| !is_passed(handle)).collect::<Vec<_>>() {
        module.global_variables[handle].space = AddressSpace::Storage { access: StorageAccess::LOAD };
    }
}

/// What is at bindings 1 and up.
pub fn reflect(module: &Module, info: &ModuleInfo, map: &SourceMap) -> Result<Vec<Binding>, Diagnostic> {
    let resources =
        module.global_variables.iter().filter(|(_, global)| global.binding.is_some_and(|it| it.binding > 0));
    let describe = |(handle, global): (Handle<GlobalVariable>, &GlobalVariable)| {
        // A GLSL block with no instance name goes by its own.
        let name = global
            .name
            .clone()
            .filter(|name| !name.is_empty())
            .or(module.types[global.ty].name.clone())
            .unwrap_or_default();
        binding(module, global, &name, is_written(info, handle)).ok_or_else(|| {
            Diagnostic::error(format!("wetpaint has nothing of this type to bind to `{name}`"))
                .at(module.global_variables.get_span(handle).to_range().and_then(|bytes| map.span(bytes)))
                .note("textures are 2D, 2D arrays, cubes or 3D, and hold floats; integers and atomics go in buffers")
                .note("a storage texture is rgba8unorm, rgba16float, rgba32float or r32float")
        })
    };
    resources.map(describe).collect()
}

fn binding(module: &Module, global: &GlobalVariable, name: &str, is_written: bool) -> Option<Binding> {
    let storage = |kind, access| Binding::Storage(Storage { name: name.into(), kind, access, is_written });
    Some(match (name, global.space, &module.types[global.ty].inner) {
        (RECORDS, ..) => Binding::Records,
        (LOOP_REPORT, ..) => Binding::LoopReport,
        (NUMBERS, ..) => Binding::Numbers,
        (_, AddressSpace::Storage { access }, _) => {
            storage(StorageKind::Buffer(Arc::new(BufferLayout::new(module, global.ty))), access)
        }
        (.., TypeInner::Sampler { comparison: false }) => Binding::Sampler(name.into()),
        (.., TypeInner::Image { dim, arrayed, class }) => {
            let dimension = match (dim, arrayed) {
                (ImageDimension::D2, false) => Dimension::Flat,
                (ImageDimension::D2, true) => Dimension::Layers,
                (ImageDimension::Cube, false) => Dimension::Cube,
                (ImageDimension::D3, false) => Dimension::Volume,
                _ => return None,
            };
            match *class {
                ImageClass::Sampled { kind: naga::ScalarKind::Float, multi: false } => {
                    Binding::Texture(name.into(), dimension)
                }
                ImageClass::Storage { format, access } => {
                    storage(StorageKind::Texture(Format::of(format)?, dimension), access)
                }
                _ => return None,
            }
        }
        _ => return None,
    })
}
