//! `inverse` by cofactors, because Metal and Direct3D have no such function.

use rspirv::spirv::{Op, Word};

use super::editor::Editor;

pub fn inverse(editor: &mut Editor, ty: Word, matrix: Word) -> Word {
    let (column_type, size) = editor.parts(ty);
    let (float, _) = editor.parts(column_type);
    let all: Vec<usize> = (0..size as usize).collect();
    let cells: Vec<Vec<Word>> =
        (0..size).map(|column| (0..size).map(|row| editor.extract(float, matrix, &[column, row])).collect()).collect();
    let mut adjugate = Vec::new();
    for row in &all {
        let cofactor = |column: &usize| {
            let minor = determinant(editor, float, &cells, &without(&all, *column), &without(&all, *row));
            if (row + column).is_multiple_of(2) { minor } else { editor.emit(Op::FNegate, float, &[minor]) }
        };
        let cofactors: Vec<Word> = all.iter().map(cofactor).collect();
        adjugate.push(editor.emit(Op::CompositeConstruct, column_type, &cofactors));
    }
    let adjugate = editor.emit(Op::CompositeConstruct, ty, &adjugate);
    let (one, whole) = (editor.splat(float, 1f32.to_bits()), determinant(editor, float, &cells, &all, &all));
    let scale = editor.emit(Op::FDiv, float, &[one, whole]);
    editor.emit(Op::MatrixTimesScalar, ty, &[adjugate, scale])
}

fn without(indices: &[usize], dropped: usize) -> Vec<usize> {
    indices.iter().copied().filter(|index| *index != dropped).collect()
}

fn determinant(editor: &mut Editor, float: Word, cells: &[Vec<Word>], columns: &[usize], rows: &[usize]) -> Word {
    let mut sum = cells[columns[0]][rows[0]];
    for (index, row) in rows.iter().enumerate().filter(|_| rows.len() > 1) {
        let minor = determinant(editor, float, cells, &columns[1..], &without(rows, *row));
        let term = editor.emit(Op::FMul, float, &[cells[columns[0]][*row], minor]);
        sum = if index == 0 { term } else { editor.emit([Op::FAdd, Op::FSub][index % 2], float, &[sum, term]) };
    }
    sum
}
