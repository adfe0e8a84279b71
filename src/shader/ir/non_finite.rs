//! Has tests for NaN and infinity look at a float's bits.
//!
//! Metal's compiler assumes that floats are finite, so it may fold `isnan(x)` and `x != x` to false. So may FXC.
//! A test of the bits is integer arithmetic, which they leave alone.

use std::collections::HashMap;

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{BinaryOperator, Expression, Function, Module, RelationalFunction, Scalar, Statement};

use super::builder::Value;
use super::replace::replace_expressions;
use super::walk;

const MAGNITUDE_MASK: u32 = 0x7fff_ffff;
/// The magnitude of an infinity. Any larger one is a NaN's.
const INFINITY_BITS: u32 = 0x7f80_0000;
/// Two operands are compared only this deep, which is enough for `a.b[i].x`, and bounds the time that it takes.
const DEEPEST_COMPARISON: u32 = 8;

/// A test of whether floats are finite.
struct Test {
    /// How the magnitude compares with an infinity's when the test is true.
    comparison: BinaryOperator,
    /// How many floats are tested.
    width: usize,
}

pub fn test_by_bits(module: &mut Module) {
    walk::rewrite_functions(module, |builder, _| {
        let tests = find_tests(builder.module, &builder.function);
        if tests.is_empty() {
            return;
        }
        replace_expressions(builder, |builder, old_value, expression| {
            let Some(test) = tests.get(&old_value) else { return builder.add(expression) };
            let bits = builder.pack_bits(walk::operands(&expression)[0], Scalar::F32);
            let [mask, infinity] = [MAGNITUDE_MASK, INFINITY_BITS].map(|bits| {
                let scalar = builder.uint(bits);
                builder.splat(scalar, test.width)
            });
            let magnitude = builder.binary(bits, BinaryOperator::And, mask);
            builder.binary(magnitude, test.comparison, infinity)
        });
    });
}

fn find_tests(module: &Module, function: &Function) -> HashMap<Value, Test> {
    let mut tests = HashMap::new();
    let mut loads = Loads { function, moments: HashMap::new() };
    let mut moment = 0;
    let mut typifier = Typifier::new();
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    for statement in walk::statements(&function.body) {
        let Statement::Emit(values) = statement else {
            moment += 1;
            continue;
        };
        for value in values.clone() {
            let (tested, comparison) = match function.expressions[value] {
                Expression::Load { .. } => {
                    loads.moments.insert(value, moment);
                    continue;
                }
                Expression::Relational { fun: RelationalFunction::IsNan, argument } => {
                    (argument, BinaryOperator::Greater)
                }
                Expression::Relational { fun: RelationalFunction::IsInf, argument } => {
                    (argument, BinaryOperator::Equal)
                }
                Expression::Binary { op: BinaryOperator::NotEqual, left, right } if loads.are_same(left, right, 0) => {
                    (left, BinaryOperator::Greater)
                }
                Expression::Binary { op: BinaryOperator::Equal, left, right } if loads.are_same(left, right, 0) => {
                    (left, BinaryOperator::LessEqual)
                }
                _ => continue,
            };
            if typifier.grow(tested, &function.expressions, &context).is_ok()
                && let Some((size, Scalar::F32)) = typifier.get(tested, &module.types).vector_size_and_scalar()
            {
                tests.insert(value, Test { comparison, width: size.map_or(1, |size| size as usize) });
            }
        }
    }
    tests
}

/// When each load of a function happens.
struct Loads<'a> {
    function: &'a Function,
    /// Two loads have the same moment if no statement that could write comes between them.
    moments: HashMap<Value, u32>,
}

impl Loads<'_> {
    /// Whether two values are surely the same, as the two sides of `v.x != v.x` are.
    fn are_same(&self, left: Value, right: Value, depth: u32) -> bool {
        if left == right {
            return true;
        }
        if depth == DEEPEST_COMPARISON || self.moments.get(&left) != self.moments.get(&right) {
            return false;
        }
        let mut expression = self.function.expressions[left].clone();
        let other = &self.function.expressions[right];
        let mut operands = walk::operands_mut(&mut expression);
        // Two calls of one function, or two reads of a storage texture, look alike and may differ.
        let is_repeatable = match other {
            Expression::ImageLoad { .. } => false,
            _ => other.needs_pre_emit() || !operands.is_empty(),
        };
        if !is_repeatable {
            return false;
        }
        for (operand, other_operand) in operands.iter_mut().zip(walk::operands(other)) {
            if !self.are_same(**operand, other_operand, depth + 1) {
                return false;
            }
            **operand = other_operand;
        }
        expression == *other
    }
}

#[cfg(test)]
mod tests {
    use crate::shader::ir::testing::{compile_glsl, compile_wgsl};
    use crate::shader::{Backend, Shader, translate};

    /// How many tests by bits the shader has for Metal, which must have no other.
    fn tests_by_bits(shader: &Shader) -> usize {
        let metal = String::from_utf8(translate(shader, Backend::Msl).unwrap().remove(0).bytes).unwrap();
        assert!(!metal.contains("isnan") && !metal.contains("isinf"), "{metal}");
        metal.matches(&format!("{}u", super::INFINITY_BITS)).count()
    }

    #[test]
    fn every_way_to_test_a_float_reaches_metal_as_a_test_of_bits() {
        for (condition, expected) in [
            ("isnan(v.x)", 1),
            ("any(isinf(v))", 1),
            ("v.x != v.x", 1),
            ("v.xy == v.xy", 1),
            ("list[i].y != list[i].y", 1),
            ("v.x != v.y", 0),
            ("i != i", 0),
            ("v.x++ != v.x", 0),
            ("next() != next()", 0),
        ] {
            let shader = compile_glsl(&format!(
                "vec4 v; float next() {{ return v.x++; }}
                void main() {{ v = gl_FragCoord; vec4 list[2]; int i = int(v.y); gl_FragColor = vec4({condition}); }}"
            ));
            assert_eq!(tests_by_bits(&shader), expected, "{condition}");
        }
        let shader = compile_wgsl(
            "var<private> v: vec2f;
            fn mainImage(p: vec2f) -> vec4f { v = p; return vec4f(vec2f(v != v), f32(p.x == p.x), f32(p.x == v.x)); }",
        );
        assert_eq!(tests_by_bits(&shader), 2);
    }
}
