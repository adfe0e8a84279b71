//! Each test shows a fault of naga's, and that its workaround alone cures it.

use naga::back::{hlsl, msl, spv};
use naga::{Expression, Module, Statement, SwitchValue};
use rspirv::spirv::Op;

use super::{arithmetic, control_flow, matrices, values};
use crate::shader::glsl::spirv::editor::Editor;
use crate::shader::glsl::spirv::tests::{read, spirv, validate};
use crate::shader::ir::walk;

/// Asserts that what naga reads from `words` fails `check`, and passes it after `workaround`.
#[track_caller]
fn assert_needed(workaround: fn(&mut Editor), words: &[u32], check: fn(&Module) -> Result<(), String>) {
    let outcome = |rewrite: fn(&mut Editor)| check(&read(words, rewrite)?);
    assert!(outcome(|_| {}).is_err(), "naga no longer needs this workaround");
    assert_eq!(outcome(workaround), Ok(()));
}

fn is_valid(module: &Module) -> Result<(), String> {
    validate(module).map(drop)
}

fn translates(module: &Module) -> Result<(), String> {
    let info = validate(module)?;
    let metal = msl::Options { lang_version: (2, 4), ..Default::default() };
    msl::write_string(module, &info, &metal, &Default::default()).map_err(|cause| cause.to_string())?;
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &Default::default(), &Default::default()).write(module, &info, None);
    written.map(drop).map_err(|cause| cause.to_string())
}

fn require(condition: bool, fault: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(fault.into()) }
}

fn function<'a>(module: &'a Module, name: &str) -> &'a naga::Function {
    let handle = module.functions.fetch_if(|function| function.name.as_deref() == Some(name));
    &module.functions[handle.unwrap()]
}

#[test]
fn naga_still_refuses_infinite_constants() {
    assert_needed(values::compute_non_finite_constants, &spirv("", "o = x * vec4(1.0 / 0.0);"), is_valid);
}

#[test]
fn naga_still_refuses_to_select_between_arrays() {
    let words = spirv("", "vec4 a[1] = vec4[](x), b[1] = vec4[](-x); a = x.x > 0.0 ? a : b;");
    assert_needed(values::select_by_parts, &words, is_valid);
}

#[test]
fn naga_still_drops_unreachable() {
    let words = spirv("float a() { if (x.x > 0.0) return 1.0; else return 2.0; }", "o = vec4(a());");
    assert_needed(control_flow::return_from_unreachable_code, &words, |module| {
        let last = function(module, "a").body.last();
        require(matches!(last, Some(Statement::Return { value: Some(_) })), "the function returns no value at its end")
    });
}

#[test]
fn naga_still_moves_default_to_the_end() {
    let words = spirv("", "switch (i.x) { case 1: o += x; default: o *= x; case 2: o -= x; }");
    assert_needed(control_flow::make_default_a_case, &words, |module| {
        let statements = walk::statements(&function(module, "main").body);
        let Some(Statement::Switch { cases, .. }) = statements.iter().find(|it| matches!(it, Statement::Switch { .. }))
        else {
            return Err("there is no switch".into());
        };
        require(cases[2].value == SwitchValue::I32(2), "the cases are not in the order of the source")
    });
}

#[test]
fn naga_still_refuses_a_constant_divisor_of_zero() {
    assert_needed(arithmetic::hide_zero_divisors, &spirv("", "o = vec4(i.x / 0);"), is_valid);
    assert_needed(arithmetic::hide_zero_divisors, &spirv("", "o = vec4(uvec4(i) % uvec4(1, 0, 2, 3));"), is_valid);
}

#[test]
fn naga_still_computes_modulo_through_floats() {
    assert_needed(arithmetic::compute_modulo_exactly, &spirv("", "int a = i.x % i.y;"), |module| {
        let is_conversion = |it: &Expression| matches!(it, Expression::As { kind: naga::ScalarKind::Float, .. });
        require(function(module, "main").expressions.fetch_if(is_conversion).is_none(), "an integer becomes a float")
    });
}

#[test]
fn naga_still_cannot_negate_an_unsigned_integer() {
    assert_needed(arithmetic::negate_by_subtracting, &spirv("", "o = vec4(-uint(i.x));"), is_valid);
}

#[test]
fn naga_still_writes_an_inequality_that_is_false_for_nan() {
    assert_needed(arithmetic::negate_equality, &spirv("", "o = vec4(x.x != x.y);"), |module| {
        let words = spv::write_vec(module, &validate(module)?, &Default::default(), None).unwrap();
        let written = rspirv::dr::load_words(words).unwrap();
        let is_ordered = written.all_inst_iter().any(|instruction| instruction.class.opcode == Op::FOrdNotEqual);
        require(!is_ordered, "the comparison is an ordered one")
    });
}

#[test]
fn naga_still_refuses_modf() {
    assert_needed(arithmetic::compute_modf, &spirv("", "vec4 a; o = modf(x, a) + a;"), is_valid);
}

#[test]
fn naga_still_refuses_geometry_on_scalars() {
    for call in ["normalize(x.x)", "reflect(x.x, x.y)", "refract(x.x, x.y, x.z)", "faceforward(x.x, x.y, x.z)"] {
        assert_needed(arithmetic::compute_scalar_geometry, &spirv("", &format!("o = vec4({call});")), is_valid);
    }
}

#[test]
fn naga_still_cannot_write_an_outer_product_for_every_backend() {
    assert_needed(matrices::compute_outer_products, &spirv("", "o = outerProduct(x, x) * x;"), translates);
}

#[test]
fn naga_still_cannot_write_an_inverse_for_every_backend() {
    assert_needed(matrices::compute_inverses, &spirv("", "o = vec4(inverse(mat2(x)));"), translates);
}
