//! Keeps each storage format that wetpaint lacks in one that it has.
//!
//! Texels are stored as floats of the same values, so that any pass can sample them and the inspector can show them.
//! A float holds only 24 bits of an integer. So a larger one leaves its lowest byte in the last bits of alpha, which a
//! format of one or two channels has no other use for. Four channels of 32-bit integers leave no room, and have no
//! substitute.

use naga::BinaryOperator::{And, GreaterEqual, InclusiveOr, ShiftLeft, ShiftRight};
use naga::{Expression, MathFunction, Scalar, StorageFormat};

use crate::shader::ir::builder::{FunctionBuilder, Value};

/// Not every integer from this one on is a float.
const FIRST_LARGE_INTEGER: f32 = (1 << 24) as f32;
const LOWEST_BYTE: u32 = 0xff;

/// How a storage format is kept.
pub struct Substitute {
    pub format: StorageFormat,
    channels: usize,
    numbers: Numbers,
}

/// What must be done to a texel on its way into a [`Substitute`].
#[derive(Clone, Copy)]
enum Numbers {
    AsTheyAre,
    /// The declared format would clamp them to this range, and its substitute does not.
    Between(f32, f32),
    /// They are 32-bit integers of this type.
    Split(Scalar),
}

impl Substitute {
    pub fn of(declared: StorageFormat) -> Option<Self> {
        use Numbers::*;
        use StorageFormat::*;
        let unsigned = Between(0.0, 1.0);
        let signed = Between(-1.0, 1.0);
        let (format, channels, numbers) = match declared {
            R8Unorm => (Rgba8Unorm, 1, AsTheyAre),
            Rg8Unorm => (Rgba8Unorm, 2, AsTheyAre),
            Bgra8Unorm => (Rgba8Unorm, 4, AsTheyAre),
            R8Snorm => (Rgba16Float, 1, signed),
            Rg8Snorm => (Rgba16Float, 2, signed),
            Rgba8Snorm => (Rgba16Float, 4, signed),
            Rgb10a2Unorm => (Rgba16Float, 4, unsigned),
            Rg11b10Ufloat => (Rgba16Float, 3, Between(0.0, half::f16::MAX.into())),
            R16Float => (Rgba16Float, 1, AsTheyAre),
            Rg16Float => (Rgba16Float, 2, AsTheyAre),
            R16Unorm => (R32Float, 1, unsigned),
            Rg16Unorm => (Rgba32Float, 2, unsigned),
            Rgba16Unorm => (Rgba32Float, 4, unsigned),
            R16Snorm => (R32Float, 1, signed),
            Rg16Snorm => (Rgba32Float, 2, signed),
            Rgba16Snorm => (Rgba32Float, 4, signed),
            R8Uint | R8Sint | R16Uint | R16Sint => (R32Float, 1, AsTheyAre),
            Rg32Float | Rg8Uint | Rg8Sint | Rg16Uint | Rg16Sint => (Rgba32Float, 2, AsTheyAre),
            Rgba8Uint | Rgba8Sint | Rgba16Uint | Rgba16Sint | Rgb10a2Uint => (Rgba32Float, 4, AsTheyAre),
            R32Uint | R32Sint => (Rgba32Float, 1, Split(declared.into())),
            Rg32Uint | Rg32Sint => (Rgba32Float, 2, Split(declared.into())),
            _ => return None,
        };
        Some(Self { format, channels, numbers })
    }

    /// Makes the four floats that are stored for the author's `texel`.
    pub fn encode(&self, builder: &mut FunctionBuilder, texel: Value) -> Value {
        let mut floats = builder.convert(texel, Scalar::F32);
        match self.numbers {
            Numbers::AsTheyAre => {}
            Numbers::Between(least, most) => {
                for (limit, bound) in [(MathFunction::Max, least), (MathFunction::Min, most)] {
                    let bound = builder.constant_vector(&[bound; 4]);
                    floats = builder.math(limit, floats, bound);
                }
            }
            Numbers::Split(scalar) => return self.split(builder, texel, scalar),
        }
        let kept = builder.narrow(floats, self.channels);
        builder.widen(kept, self.channels)
    }

    fn split(&self, builder: &mut FunctionBuilder, integers: Value, scalar: Scalar) -> Value {
        let bits = builder.pack_bits(integers, scalar);
        let high_mask = four_times(builder, !LOWEST_BYTE);
        let high_bits = builder.binary(bits, And, high_mask);
        let high_parts = builder.unpack_bits(high_bits, scalar);
        let high_parts = builder.convert(high_parts, Scalar::F32);
        let whole_values = builder.convert(integers, Scalar::F32);
        let is_large = are_large(builder, high_parts);
        let floats = builder.select(is_large, high_parts, whole_values);
        let low_bytes = low_bytes_where(builder, is_large, bits);

        let zero = builder.float(0.0);
        let mut components = [zero; 4];
        let mut alpha = builder.uint(1_f32.to_bits());
        for channel in 0..self.channels as u32 {
            components[channel as usize] = builder.part(floats, channel);
            let byte = builder.part(low_bytes, channel);
            let shifted = builder.binary_uint(byte, ShiftLeft, 8 * channel);
            alpha = builder.binary(alpha, InclusiveOr, shifted);
        }
        components[3] = builder.unpack_bits(alpha, Scalar::F32);
        builder.vector(Scalar::F32, 4, &components)
    }
}

/// Makes integers of a stored texel, with any lowest bytes that its alpha holds.
pub fn decode_integers(builder: &mut FunctionBuilder, floats: Value, scalar: Scalar) -> Value {
    let alpha = builder.part(floats, 3);
    let for_red = builder.pack_bits(alpha, Scalar::F32);
    let for_green = builder.binary_uint(for_red, ShiftRight, 8);
    let zero = builder.uint(0);
    let bits = builder.vector(Scalar::U32, 4, &[for_red, for_green, zero, zero]);
    let is_large = are_large(builder, floats);
    let low_bytes = low_bytes_where(builder, is_large, bits);
    let low_bytes = builder.unpack_bits(low_bytes, scalar);
    let integers = builder.convert(floats, scalar);
    builder.binary(integers, InclusiveOr, low_bytes)
}

fn are_large(builder: &mut FunctionBuilder, floats: Value) -> Value {
    let sizes = Expression::Math { fun: MathFunction::Abs, arg: floats, arg1: None, arg2: None, arg3: None };
    let sizes = builder.add(sizes);
    let first_large = builder.constant_vector(&[FIRST_LARGE_INTEGER; 4]);
    builder.binary(sizes, GreaterEqual, first_large)
}

/// Takes the lowest byte of each of four words where `condition` holds, and zero elsewhere.
fn low_bytes_where(builder: &mut FunctionBuilder, condition: Value, words: Value) -> Value {
    let mask = four_times(builder, LOWEST_BYTE);
    let bytes = builder.binary(words, And, mask);
    let zeros = four_times(builder, 0);
    builder.select(condition, bytes, zeros)
}

fn four_times(builder: &mut FunctionBuilder, word: u32) -> Value {
    let word = builder.uint(word);
    builder.splat(word, 4)
}
