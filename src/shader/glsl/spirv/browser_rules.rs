//! Gives a browser's result wherever GLSL leaves one undefined and public shaders count on it.

use rspirv::dr::Operand;
use rspirv::spirv::{GlslStd450Op, ImageOperands, Op, Word};

use super::editor::{Editor, as_operands};

/// `tanh` is exactly 1 well before this, and some drivers overflow to NaN after it.
const TANH_LIMIT: f32 = 15.0;

pub fn apply(editor: &mut Editor) {
    zero_undefined_values(editor);
    clamp_indices(editor);
    fetch_zero_outside_textures(editor);
    bound_tanh(editor);
}

/// A function that ends without its `return` gives zero.
fn zero_undefined_values(editor: &mut Editor) {
    editor.replace(Op::Undef, |editor, ty, _| Some(editor.zero(ty)));
}

/// An index is clamped at both ends. wgpu clamps a pointer's as unsigned, which would send -1 to the last element.
fn clamp_indices(editor: &mut Editor) {
    editor.edit(&[Op::AccessChain], |editor, chain| {
        for index in chain.operands[1..].iter_mut().filter_map(Operand::id_ref_any_mut) {
            *index = not_negative(editor, *index);
        }
    });
    editor.replace(Op::VectorExtractDynamic, |editor, ty, ids| {
        let &[vector, index] = ids else { return None };
        let index_type = editor.type_of(index);
        let width = editor.part_count(editor.type_of(vector));
        let index = not_negative(editor, index);
        let last = editor.splat(index_type, width - 1);
        let index = editor.call(GlslStd450Op::UMin, index_type, &[index, last]);
        Some(editor.emit(Op::VectorExtractDynamic, ty, &[vector, index]))
    });
}

fn not_negative(editor: &mut Editor, index: Word) -> Word {
    let int = editor.int_type();
    if editor.is(index, Op::Constant) || editor.type_of(index) != int {
        return index;
    }
    let zero = editor.splat(int, 0);
    editor.call(GlslStd450Op::SMax, int, &[index, zero])
}

/// WebGL 2 reads zero outside a texture, where wgpu may clamp.
fn fetch_zero_outside_textures(editor: &mut Editor) {
    editor.replace(Op::ImageFetch, |editor, ty, ids| {
        let &[image, mut position, level, ref offset @ ..] = ids else { return None };
        let position_type = editor.type_of(position);
        if let &[offset] = offset {
            position = editor.emit(Op::IAdd, position_type, &[position, offset]);
        }
        let mut operands = as_operands(&[image, position]);
        operands.extend([Operand::ImageOperands(ImageOperands::LOD), Operand::IdRef(level)]);
        let texel = editor.emit_operands(Op::ImageFetch, ty, operands);

        let inside = is_inside(editor, image, position, level);
        let four_bools = editor.bool_type(4);
        let inside = editor.emit(Op::CompositeConstruct, four_bools, &[inside; 4]);
        let zero = editor.zero(ty);
        Some(editor.emit(Op::Select, ty, &[inside, texel, zero]))
    });
}

fn is_inside(editor: &mut Editor, image: Word, position: Word, level: Word) -> Word {
    let position_type = editor.type_of(position);
    let axes = editor.part_count(position_type);
    let size = editor.emit(Op::ImageQuerySizeLod, position_type, &[image, level]);
    // Compared as unsigned, a negative position is past the end too.
    let bools = editor.bool_type(axes);
    let along_each_axis = editor.emit(Op::ULessThan, bools, &[position, size]);
    if axes == 1 {
        return along_each_axis;
    }
    let one_bool = editor.bool_type(1);
    editor.emit(Op::All, one_bool, &[along_each_axis])
}

/// `tanh` of a large number is 1.
fn bound_tanh(editor: &mut Editor) {
    editor.replace_call(GlslStd450Op::Tanh, |editor, ty, arguments| {
        let low = editor.splat(ty, (-TANH_LIMIT).to_bits());
        let high = editor.splat(ty, TANH_LIMIT.to_bits());
        let bounded = editor.call(GlslStd450Op::FClamp, ty, &[arguments[0], low, high]);
        Some(editor.call(GlslStd450Op::Tanh, ty, &[bounded]))
    });
}
