//! Replaces the instructions that naga refuses, misreads or cannot write for some backend.
//!
//! Each function here has a test that shows naga's fault. When that test fails, delete the function.

mod arithmetic;
mod control_flow;
mod matrices;
#[cfg(test)]
mod tests;
mod values;

use super::editor::Editor;

pub fn apply(editor: &mut Editor) {
    values::compute_non_finite_constants(editor);
    values::select_by_parts(editor);
    control_flow::return_from_unreachable_code(editor);
    control_flow::make_default_a_case(editor);
    // The remainders that the next step writes take their divisors from this one.
    arithmetic::hide_zero_divisors(editor);
    arithmetic::compute_modulo_exactly(editor);
    arithmetic::negate_by_subtracting(editor);
    arithmetic::negate_equality(editor);
    arithmetic::compute_modf(editor);
    arithmetic::compute_scalar_geometry(editor);
    matrices::compute_outer_products(editor);
    matrices::compute_inverses(editor);
}
