//! GLSL's built-in functions, with the types that each takes and gives.

use super::types::{Element, Fit, ValueType, fit_of_call};
use crate::shader::Number;
use Slot::*;

/// The type of a parameter or a result. The plural ones are scalars or vectors, all of one size in any one call.
#[derive(Clone, Copy)]
enum Slot {
    Floats,
    Ints,
    Uints,
    Bools,
    /// These are floats, ints or uints, of one kind in any one call.
    Numbers,
    /// This is one scalar of the kind that [`Numbers`] has.
    OneNumber,
    Scalar(Number),
    Vector(u8),
    /// This is the type of the first argument, if that is a matrix.
    Matrix,
    Transposed,
    OuterProduct,
    /// This is the type of the first argument, if that is a sampler. The four after it follow from that type.
    Sampler,
    Coordinate,
    TexelIndex,
    Texel,
    TextureSize,
    Image,
    /// A parameter takes any argument, and a result is `void` or not known.
    Any,
}

const FLOAT: Slot = Scalar(Number::Float);
const INT: Slot = Scalar(Number::Int);
const UINT: Slot = Scalar(Number::Uint);
const BOOL: Slot = Scalar(Number::Bool);

/// One form that several functions have.
struct Form {
    names: &'static [&'static str],
    parameters: &'static [Slot],
    result: Slot,
}

const fn form(names: &'static [&'static str], parameters: &'static [Slot], result: Slot) -> Form {
    Form { names, parameters, result }
}

const FORMS: &[Form] = &[
    form(&["radians", "degrees", "sin", "cos", "tan", "asin", "acos", "atan"], &[Floats], Floats),
    form(&["sinh", "cosh", "tanh", "asinh", "acosh", "atanh"], &[Floats], Floats),
    form(&["exp", "log", "exp2", "log2", "sqrt", "inversesqrt", "normalize"], &[Floats], Floats),
    form(&["floor", "ceil", "fract", "trunc", "round", "roundEven"], &[Floats], Floats),
    form(&["dFdx", "dFdxFine", "dFdxCoarse", "dFdy", "dFdyFine", "dFdyCoarse"], &[Floats], Floats),
    form(&["fwidth", "fwidthFine", "fwidthCoarse"], &[Floats], Floats),
    form(&["abs", "sign", "bitfieldReverse"], &[Numbers], Numbers),
    form(&["atan", "pow", "mod", "modf", "step", "reflect"], &[Floats, Floats], Floats),
    form(&["mod"], &[Floats, FLOAT], Floats),
    form(&["step"], &[FLOAT, Floats], Floats),
    form(&["min", "max"], &[Numbers, Numbers], Numbers),
    form(&["min", "max"], &[Numbers, OneNumber], Numbers),
    form(&["clamp"], &[Numbers, Numbers, Numbers], Numbers),
    form(&["clamp"], &[Numbers, OneNumber, OneNumber], Numbers),
    form(&["mix", "smoothstep", "fma", "faceforward"], &[Floats, Floats, Floats], Floats),
    form(&["mix", "refract"], &[Floats, Floats, FLOAT], Floats),
    form(&["mix"], &[Numbers, Numbers, Bools], Numbers),
    form(&["smoothstep"], &[FLOAT, FLOAT, Floats], Floats),
    form(&["frexp", "ldexp"], &[Floats, Ints], Floats),
    form(&["isnan", "isinf"], &[Floats], Bools),
    form(&["length"], &[Floats], FLOAT),
    form(&["distance", "dot"], &[Floats, Floats], FLOAT),
    form(&["cross"], &[Vector(3), Vector(3)], Vector(3)),
    form(&["lessThan", "lessThanEqual", "greaterThan", "greaterThanEqual"], &[Numbers, Numbers], Bools),
    form(&["equal", "notEqual"], &[Numbers, Numbers], Bools),
    form(&["equal", "notEqual"], &[Bools, Bools], Bools),
    form(&["any", "all"], &[Bools], BOOL),
    form(&["not"], &[Bools], Bools),
    form(&["floatBitsToInt"], &[Floats], Ints),
    form(&["floatBitsToUint"], &[Floats], Uints),
    form(&["intBitsToFloat"], &[Ints], Floats),
    form(&["uintBitsToFloat"], &[Uints], Floats),
    form(&["packSnorm2x16", "packUnorm2x16", "packHalf2x16"], &[Vector(2)], UINT),
    form(&["unpackSnorm2x16", "unpackUnorm2x16", "unpackHalf2x16"], &[UINT], Vector(2)),
    form(&["packSnorm4x8", "packUnorm4x8"], &[Vector(4)], UINT),
    form(&["unpackSnorm4x8", "unpackUnorm4x8"], &[UINT], Vector(4)),
    form(&["bitCount", "findLSB", "findMSB"], &[Numbers], Ints),
    form(&["bitfieldExtract"], &[Numbers, INT, INT], Numbers),
    form(&["bitfieldInsert"], &[Numbers, Numbers, INT, INT], Numbers),
    form(&["uaddCarry", "usubBorrow"], &[Uints, Uints, Uints], Uints),
    form(&["atomicAdd", "atomicMin", "atomicMax", "atomicExchange"], &[OneNumber, OneNumber], OneNumber),
    form(&["atomicCompSwap"], &[OneNumber, OneNumber, OneNumber], OneNumber),
    form(&["atomicAnd", "atomicOr", "atomicXor"], &[OneNumber, OneNumber], OneNumber),
    form(&["matrixCompMult"], &[Matrix, Matrix], Matrix),
    form(&["inverse"], &[Matrix], Matrix),
    form(&["transpose"], &[Matrix], Transposed),
    form(&["determinant"], &[Matrix], FLOAT),
    form(&["outerProduct"], &[Any, Any], OuterProduct),
    form(&["textureSize"], &[Sampler, INT], TextureSize),
    form(&["texture", "textureGather"], &[Sampler, Coordinate], Texel),
    form(&["texture", "textureLod"], &[Sampler, Coordinate, FLOAT], Texel),
    form(&["textureGather"], &[Sampler, Coordinate, INT], Texel),
    form(&["textureOffset"], &[Sampler, Coordinate, Any], Texel),
    form(&["textureGrad", "textureOffset", "textureLodOffset"], &[Sampler, Coordinate, Any, Any], Texel),
    form(&["textureGradOffset"], &[Sampler, Coordinate, Any, Any, Any], Texel),
    form(&["textureProj"], &[Sampler, Any], Texel),
    form(&["textureProj", "textureProjLod"], &[Sampler, Any, FLOAT], Texel),
    form(&["textureProjGrad"], &[Sampler, Any, Any, Any], Texel),
    form(&["texelFetch"], &[Sampler, TexelIndex, INT], Texel),
    form(&["texelFetchOffset"], &[Sampler, TexelIndex, INT, Any], Texel),
    form(&["textureQueryLod"], &[Sampler, Any], Vector(2)),
    form(&["textureQueryLevels"], &[Sampler], INT),
    form(&["imageSize"], &[Image], Any),
    form(&["imageLoad"], &[Image, Any], Any),
    form(&["imageStore"], &[Image, Any, Any], Any),
    form(&["barrier", "memoryBarrier", "groupMemoryBarrier"], &[], Any),
    form(&["memoryBarrierBuffer", "memoryBarrierImage", "memoryBarrierShared"], &[], Any),
];

/// GLSL ES lacks these built-ins, and glslang does not say so.
pub const DESKTOP_ONLY: [&str; 8] = [
    "dFdxFine",
    "dFdxCoarse",
    "dFdyFine",
    "dFdyCoarse",
    "fwidthFine",
    "fwidthCoarse",
    "textureQueryLod",
    "textureQueryLevels",
];

/// Returns the name that a function has today. `texture2DLodEXT` is now `textureLod`, and so on.
pub fn modern_name(function: &str) -> &str {
    let old_names = ["texture2D", "texture3D", "textureCube"];
    let Some(variant) = old_names.iter().find_map(|old| function.strip_prefix(old)) else { return function };
    match variant.trim_end_matches("EXT").trim_end_matches("ARB") {
        "" => "texture",
        "Lod" => "textureLod",
        "Grad" => "textureGrad",
        "Proj" => "textureProj",
        "ProjLod" => "textureProjLod",
        "ProjGrad" => "textureProjGrad",
        _ => function,
    }
}

#[cfg(test)]
pub fn glsl_function_names() -> impl Iterator<Item = &'static str> {
    FORMS.iter().flat_map(|form| form.names).copied()
}

fn forms_of(function: &str) -> impl Iterator<Item = &'static Form> {
    let name = modern_name(function);
    FORMS.iter().filter(move |form| form.names.contains(&name))
}

pub fn is_built_in(function: &str) -> bool {
    forms_of(function).next().is_some()
}

/// The overload that suits a call best, among those that have been considered.
#[derive(Clone, Copy)]
pub struct BestOverload {
    pub fit: Fit,
    pub result: Option<ValueType>,
}

impl BestOverload {
    pub const NONE: Self = Self { fit: Fit::Impossible, result: None };

    /// Of two overloads that fit equally well, the first is kept.
    pub fn consider(&mut self, fit: Fit, result: Option<ValueType>) {
        if fit > self.fit {
            *self = Self { fit, result };
        }
    }
}

/// Returns the form of the built-in `function` that suits these arguments best.
pub fn best_built_in(function: &str, arguments: &[Option<ValueType>]) -> BestOverload {
    let mut best = BestOverload::NONE;
    for form in forms_of(function).filter(|form| form.parameters.len() == arguments.len()) {
        for number in [Number::Int, Number::Uint, Number::Float] {
            for size in 1..=4 {
                let instance = FormInstance { number, size, arguments };
                if let Some(parameters) = instance.parameters(form) {
                    best.consider(fit_of_call(arguments, &parameters), instance.type_of(form.result));
                }
            }
        }
    }
    best
}

/// One choice of what the generic slots of a [`Form`] stand for.
struct FormInstance<'a> {
    number: Number,
    size: u8,
    arguments: &'a [Option<ValueType>],
}

impl FormInstance<'_> {
    /// Returns `None` if the form needs a matrix, a sampler or an image and is not given one.
    fn parameters(&self, form: &Form) -> Option<Vec<Option<ValueType>>> {
        let mut parameters = Vec::new();
        for (slot, argument) in form.parameters.iter().zip(self.arguments) {
            parameters.push(match slot {
                Any => *argument,
                _ => Some(self.type_of(*slot)?),
            });
        }
        Some(parameters)
    }

    fn type_of(&self, slot: Slot) -> Option<ValueType> {
        let element_of = |argument: usize| Some((*self.arguments.get(argument)?)?.element);
        Some(match (slot, element_of(0)) {
            (Floats, _) => ValueType::vector(Number::Float, self.size),
            (Ints, _) => ValueType::vector(Number::Int, self.size),
            (Uints, _) => ValueType::vector(Number::Uint, self.size),
            (Bools, _) => ValueType::vector(Number::Bool, self.size),
            (Numbers, _) => ValueType::vector(self.number, self.size),
            (OneNumber, _) => ValueType::scalar(self.number),
            (Scalar(number), _) => ValueType::scalar(number),
            (Vector(size), _) => ValueType::vector(Number::Float, size),
            (Matrix, Some(matrix @ Element::Numeric { columns: 2.., .. })) => ValueType::single(matrix),
            (Transposed, Some(Element::Numeric { rows, columns, .. })) => ValueType::matrix(rows, columns),
            (OuterProduct, Some(Element::Numeric { rows, .. })) => {
                let Element::Numeric { rows: columns, .. } = element_of(1)? else { return None };
                ValueType::matrix(columns, rows)
            }
            (Sampler, Some(sampler @ Element::Sampler { .. })) => ValueType::single(sampler),
            (Image, Some(Element::Image)) => ValueType::single(Element::Image),
            (Coordinate, Some(Element::Sampler { shape, .. })) => ValueType::vector(Number::Float, shape.coordinates),
            (TexelIndex, Some(Element::Sampler { shape, .. })) => ValueType::vector(Number::Int, shape.coordinates),
            (Texel, Some(Element::Sampler { number, shape })) => ValueType::vector(number, shape.channels),
            (TextureSize, Some(Element::Sampler { shape, .. })) => ValueType::vector(Number::Int, shape.sides),
            _ => return None,
        })
    }
}
