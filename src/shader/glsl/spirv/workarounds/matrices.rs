//! Workarounds for the matrix functions that Metal and Direct3D lack, and that naga does not supply.

use rspirv::spirv::{GlslStd450Op, Op, Word};

use crate::shader::glsl::spirv::editor::Editor;

/// Computes `outerProduct` a column at a time.
pub fn compute_outer_products(editor: &mut Editor) {
    editor.replace(Op::OuterProduct, |editor, ty, ids| {
        let &[left, right] = ids else { return None };
        let column_type = editor.part_type(ty);
        let float = editor.part_type(column_type);
        let mut columns = Vec::new();
        for index in 0..editor.part_count(ty) {
            let factor = editor.extract(float, right, &[index]);
            columns.push(editor.emit(Op::VectorTimesScalar, column_type, &[left, factor]));
        }
        Some(editor.emit(Op::CompositeConstruct, ty, &columns))
    });
}

/// Computes `inverse` as the adjugate over the determinant.
pub fn compute_inverses(editor: &mut Editor) {
    editor.replace_call(GlslStd450Op::MatrixInverse, |editor, ty, arguments| {
        let column_type = editor.part_type(ty);
        let cells = Cells::of(editor, ty, arguments[0]);
        let size = cells.columns.len();

        // The adjugate is the matrix of cofactors, transposed.
        let mut adjugate = Vec::new();
        for row in 0..size {
            let cofactors: Vec<Word> = (0..size).map(|column| cells.cofactor(editor, column, row)).collect();
            adjugate.push(editor.emit(Op::CompositeConstruct, column_type, &cofactors));
        }
        let adjugate = editor.emit(Op::CompositeConstruct, ty, &adjugate);

        let one = editor.splat(cells.float, 1f32.to_bits());
        let determinant = cells.determinant(editor);
        let scale = editor.emit(Op::FDiv, cells.float, &[one, determinant]);
        Some(editor.emit(Op::MatrixTimesScalar, ty, &[adjugate, scale]))
    });
}

/// The numbers of a square matrix.
struct Cells {
    /// The type of each.
    float: Word,
    columns: Vec<Vec<Word>>,
}

impl Cells {
    fn of(editor: &mut Editor, ty: Word, matrix: Word) -> Self {
        let size = editor.part_count(ty);
        let float = editor.part_type(editor.part_type(ty));
        let mut columns = Vec::new();
        for column in 0..size {
            columns.push((0..size).map(|row| editor.extract(float, matrix, &[column, row])).collect());
        }
        Self { float, columns }
    }

    /// Computes the determinant of what is left without a column and a row.
    fn minor(&self, editor: &mut Editor, column: usize, row: usize) -> Word {
        let mut columns = self.columns.clone();
        columns.remove(column);
        for column in &mut columns {
            column.remove(row);
        }
        Self { float: self.float, columns }.determinant(editor)
    }

    fn cofactor(&self, editor: &mut Editor, column: usize, row: usize) -> Word {
        let minor = self.minor(editor, column, row);
        if (column + row).is_multiple_of(2) { minor } else { editor.emit(Op::FNegate, self.float, &[minor]) }
    }

    /// Computes the determinant by expanding along the first column.
    fn determinant(&self, editor: &mut Editor) -> Word {
        let first_column = &self.columns[0];
        if let [only] = first_column[..] {
            return only;
        }
        let term = |editor: &mut Editor, row: usize| {
            let minor = self.minor(editor, 0, row);
            editor.emit(Op::FMul, self.float, &[first_column[row], minor])
        };
        let mut sum = term(editor, 0);
        for row in 1..first_column.len() {
            let term = term(editor, row);
            let op = if row.is_multiple_of(2) { Op::FAdd } else { Op::FSub };
            sum = editor.emit(op, self.float, &[sum, term]);
        }
        sum
    }
}
