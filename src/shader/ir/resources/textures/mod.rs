//! Has a shader read and write the textures that wetpaint has, whatever kind it declares.
//!
//! Those hold floats, have one sample, and are stored bottom row first. So an integer is converted, a depth is the red
//! channel, a 1D texture is the bottom row, and a shader that counts rows from the top has its coordinates turned over.

mod formats;

use naga::BinaryOperator::{Add, Multiply, Subtract};
use naga::{
    DerivativeAxis, Expression, Handle, ImageClass, ImageDimension, ImageQuery, Literal, MathFunction, Module,
    SampleLevel, Scalar, ScalarKind, Span, Statement, SwizzleComponent, Type, TypeInner, UnaryOperator, VectorSize,
};

use super::RECORDS;
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::replace::replace_expressions;
use crate::shader::ir::{constants, walk};
use formats::Substitute;

/// A host's prelude declares a constant of this name if its shaders count rows from the top.
const TOP_LEFT_MARK: &str = "wetpaint_top_left";

/// The corner that a shader counts pixels and texels from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowOrigin {
    BottomLeft,
    TopLeft,
}

impl RowOrigin {
    pub fn of(module: &Module) -> Self {
        let is_marked = module.constants.iter().any(|(_, constant)| constant.name.as_deref() == Some(TOP_LEFT_MARK));
        if is_marked { Self::TopLeft } else { Self::BottomLeft }
    }
}

/// A texture as the author declared it.
#[derive(Clone, Copy)]
struct Declared {
    dimension: ImageDimension,
    class: ImageClass,
    /// The author's rows run the other way.
    is_flipped: bool,
}

/// Returns the type that is bound in place of `declared`.
fn bound_type(declared: &TypeInner) -> TypeInner {
    match *declared {
        TypeInner::Sampler { .. } => TypeInner::Sampler { comparison: false },
        TypeInner::Image { dim, arrayed, class } => TypeInner::Image {
            dim: if dim == ImageDimension::D1 { ImageDimension::D2 } else { dim },
            arrayed: arrayed && dim != ImageDimension::Cube,
            class: match class {
                ImageClass::Storage { format, access } => {
                    ImageClass::Storage { format: Substitute::of(format).map_or(format, |it| it.format), access }
                }
                _ => ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
            },
        },
        _ => declared.clone(),
    }
}

pub fn adapt(module: &mut Module) {
    let origin = RowOrigin::of(module);
    let is_resource = |ty: &Type| matches!(ty.inner, TypeInner::Image { .. } | TypeInner::Sampler { .. });
    let mut changes: Vec<(Handle<Type>, TypeInner)> = Vec::new();
    for (handle, ty) in module.types.iter().filter(|(_, ty)| is_resource(ty) && bound_type(&ty.inner) != ty.inner) {
        changes.push((handle, bound_type(&ty.inner)));
    }
    if changes.is_empty() && origin == RowOrigin::BottomLeft {
        return;
    }
    walk::rewrite_functions(module, |builder, _| {
        replace_expressions(builder, |builder, _, expression| compute(builder, expression, origin));
        walk::rewrite_statements(builder, &mut |builder, mut statement, span| {
            adapt_store(builder, &mut statement, origin);
            builder.push_at(statement, span);
        });
    });
    for (old, inner) in changes {
        let new = module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
        for (_, global) in module.global_variables.iter_mut().filter(|(_, global)| global.ty == old) {
            global.ty = new;
        }
        let parameters = walk::functions_mut(module).flat_map(|function| &mut function.arguments);
        for parameter in parameters.filter(|parameter| parameter.ty == old) {
            parameter.ty = new;
        }
    }
    module.special_types.external_texture_params = None;
    module.special_types.external_texture_transfer_function = None;
}

/// Returns `None` for the debugger's own texture.
fn declared(builder: &FunctionBuilder, image: Value, origin: RowOrigin) -> Option<Declared> {
    let ty = match builder.function.expressions[image] {
        Expression::FunctionArgument(index) => builder.function.arguments[index as usize].ty,
        Expression::GlobalVariable(global) => {
            let global = &builder.module.global_variables[global];
            (global.name.as_deref() != Some(RECORDS)).then_some(global.ty)?
        }
        _ => return None,
    };
    let TypeInner::Image { dim, class, .. } = builder.module.types[ty].inner else { return None };
    Some(Declared { dimension: dim, class, is_flipped: origin == RowOrigin::TopLeft && dim == ImageDimension::D2 })
}

fn compute(builder: &mut FunctionBuilder, expression: Expression, origin: RowOrigin) -> Value {
    let texture = match expression {
        Expression::ImageSample { image, .. }
        | Expression::ImageLoad { image, .. }
        | Expression::ImageQuery { image, .. } => declared(builder, image, origin),
        Expression::Derivative { axis: DerivativeAxis::Y, .. } if origin == RowOrigin::TopLeft => {
            let upward = builder.add(expression);
            return builder.add(Expression::Unary { op: UnaryOperator::Negate, expr: upward });
        }
        _ => None,
    };
    match (texture, &expression) {
        (Some(texture), Expression::ImageSample { .. }) => texture.sample(builder, expression),
        (Some(texture), Expression::ImageLoad { .. }) => texture.load(builder, expression),
        (Some(texture), Expression::ImageQuery { query, .. }) => match (query, texture.dimension) {
            (ImageQuery::NumSamples, _) | (ImageQuery::NumLayers, ImageDimension::Cube) => builder.uint(1),
            (ImageQuery::Size { .. }, ImageDimension::D1) => {
                let size = builder.add(expression);
                builder.part(size, 0)
            }
            _ => builder.add(expression),
        },
        _ => builder.add(expression),
    }
}

fn adapt_store(builder: &mut FunctionBuilder, statement: &mut Statement, origin: RowOrigin) {
    let Statement::ImageStore { image, coordinate, value, .. } = statement else { return };
    let Some(texture) = declared(builder, *image, origin) else { return };
    *coordinate = texture.texel(builder, *image, *coordinate, None);
    let ImageClass::Storage { format, .. } = texture.class else { return };
    if let Some(substitute) = Substitute::of(format) {
        *value = substitute.encode(builder, *value);
    }
}

impl Declared {
    fn is_depth(self) -> bool {
        matches!(self.class, ImageClass::Depth { .. })
    }

    fn sample(self, builder: &mut FunctionBuilder, mut expression: Expression) -> Value {
        let Expression::ImageSample { coordinate, array_index, offset, level, depth_ref, gather, .. } = &mut expression
        else {
            return builder.add(expression);
        };
        let is_gather = gather.is_some();
        let reference = depth_ref.take();
        match self.dimension {
            ImageDimension::D1 => {
                let bottom = builder.float(0.0);
                *coordinate = builder.vector(Scalar::F32, 2, &[*coordinate, bottom]);
            }
            ImageDimension::Cube => *array_index = None,
            _ => {}
        }
        if self.is_depth()
            && let SampleLevel::Exact(level) = level
        {
            *level = builder.convert(*level, Scalar::F32);
        }
        if self.is_flipped {
            let signs = builder.constant_vector(&[1.0, -1.0]);
            let top = builder.constant_vector(&[0.0, 1.0]);
            let downward = builder.binary(*coordinate, Multiply, signs);
            *coordinate = builder.binary(downward, Add, top);
            *offset = offset.map(|offset| flip_offset(builder, offset));
        }

        let mut value = builder.add(expression);
        if is_gather && self.is_flipped {
            let pattern = [SwizzleComponent::W, SwizzleComponent::Z, SwizzleComponent::Y, SwizzleComponent::X];
            value = builder.add(Expression::Swizzle { size: VectorSize::Quad, vector: value, pattern });
        }
        if self.is_depth() && !is_gather {
            value = builder.part(value, 0);
        }
        // A script chooses the comparison. This is the usual one for shadows, which passes unless the texel is nearer.
        if let Some(reference) = reference {
            let edge = builder.splat(reference, if is_gather { 4 } else { 1 });
            value = builder.math(MathFunction::Step, edge, value);
        }
        match self.integer_type() {
            Some(scalar) => builder.convert(value, scalar),
            None => value,
        }
    }

    fn load(self, builder: &mut FunctionBuilder, mut expression: Expression) -> Value {
        if let Expression::ImageLoad { image, coordinate, sample, level, .. } = &mut expression {
            if sample.take().is_some() || self.class == ImageClass::External {
                *level = Some(int(builder, 0));
            }
            *coordinate = self.texel(builder, *image, *coordinate, *level);
        }
        let value = builder.add(expression);
        match self.integer_type() {
            Some(scalar) => formats::decode_integers(builder, value, scalar),
            None if self.is_depth() => builder.part(value, 0),
            None => value,
        }
    }

    /// Returns where the author's integer `coordinate` is in the bound texture.
    fn texel(self, builder: &mut FunctionBuilder, image: Value, coordinate: Value, level: Option<Value>) -> Value {
        if self.dimension == ImageDimension::D1 {
            let x = builder.convert(coordinate, Scalar::I32);
            let bottom = int(builder, 0);
            return builder.vector(Scalar::I32, 2, &[x, bottom]);
        }
        if !self.is_flipped {
            return coordinate;
        }
        let coordinate = builder.convert(coordinate, Scalar::I32);
        let size = builder.add(Expression::ImageQuery { image, query: ImageQuery::Size { level } });
        let height = builder.part(size, 1);
        let top = builder.binary_uint(height, Subtract, 1);
        let top = builder.convert(top, Scalar::I32);
        let x = builder.part(coordinate, 0);
        let from_top = builder.part(coordinate, 1);
        let y = builder.binary(top, Subtract, from_top);
        builder.vector(Scalar::I32, 2, &[x, y])
    }

    /// Returns the type of the author's texels, unless that is the bound texture's too.
    fn integer_type(self) -> Option<Scalar> {
        let kind = match self.class {
            ImageClass::Sampled { kind, .. } => kind,
            ImageClass::Storage { format, .. } if Substitute::of(format).is_some() => Scalar::from(format).kind,
            _ => ScalarKind::Float,
        };
        (kind != ScalarKind::Float).then_some(Scalar { kind, width: 4 })
    }
}

fn int(builder: &mut FunctionBuilder, value: i32) -> Value {
    builder.add(Expression::Literal(Literal::I32(value)))
}

/// An offset must stay a constant, so it is written again.
fn flip_offset(builder: &mut FunctionBuilder, offset: Value) -> Value {
    let [x, y] = constants::flatten(builder.module, &builder.function.expressions, offset)[..] else { return offset };
    let components = [int(builder, x as i32), int(builder, -y as i32)];
    builder.vector(Scalar::I32, 2, &components)
}
