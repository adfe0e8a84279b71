//! Takes a value of any type apart into scalars and vectors, which are what slots, varyings and records hold.

use naga::{ArraySize, Handle, Module, Scalar, Type, TypeInner};

/// A scalar or a vector inside a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// The indices that lead to it from the whole value.
    pub path: Vec<u32>,
    pub scalar: Scalar,
    /// How many components it has.
    pub width: usize,
}

impl Leaf {
    /// What follows the name of a value of type `ty` to name this leaf of it, such as `.hit[1]`.
    pub fn suffix<'m>(&self, module: &'m Module, mut ty: &'m TypeInner) -> String {
        let mut suffix = String::new();
        for index in &self.path {
            if let TypeInner::Struct { members, .. } = ty {
                let member = &members[*index as usize];
                suffix += &format!(".{}", member.name.as_deref().unwrap_or_default());
                ty = &module.types[member.ty].inner;
            } else {
                suffix += &format!("[{index}]");
                if let TypeInner::Array { base, .. } = ty {
                    ty = &module.types[*base].inner;
                }
            }
        }
        suffix
    }

    /// Whether an input of `input`'s type can take its value from the first components of this.
    pub fn can_feed(&self, input: &Self) -> bool {
        self.scalar == input.scalar && self.width >= input.width
    }
}

/// The leaves of `ty`, in order.
pub fn leaves(module: &Module, ty: Handle<Type>) -> Vec<Leaf> {
    leaves_of_inner(module, &module.types[ty].inner)
}

/// As [`leaves`], for a type that need not be in the module's arena.
pub fn leaves_of_inner(module: &Module, ty: &TypeInner) -> Vec<Leaf> {
    let mut found = Vec::new();
    collect(module, ty, &[], &mut found);
    found
}

fn collect(module: &Module, ty: &TypeInner, path: &[u32], found: &mut Vec<Leaf>) {
    let path_to = |index: u32| [path, &[index]].concat();
    match *ty {
        TypeInner::Scalar(scalar) => found.push(Leaf { path: path.to_vec(), scalar, width: 1 }),
        TypeInner::Vector { size, scalar } => found.push(Leaf { path: path.to_vec(), scalar, width: size as usize }),
        TypeInner::Matrix { columns, rows, scalar } => {
            for column in 0..columns as u32 {
                found.push(Leaf { path: path_to(column), scalar, width: rows as usize });
            }
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            for element in 0..length.get() {
                collect(module, &module.types[base].inner, &path_to(element), found);
            }
        }
        TypeInner::Struct { ref members, .. } => {
            for (index, member) in (0..).zip(members) {
                collect(module, &module.types[member.ty].inner, &path_to(index), found);
            }
        }
        _ => {}
    }
}
