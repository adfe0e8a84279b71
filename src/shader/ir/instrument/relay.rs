//! Gets a vertex's records out through a fragment stage, since few devices let a vertex shader write.

use naga::{Binding, BuiltIn, Interpolation, Scalar};

use crate::base::diagnostic::Diagnostic;
use crate::shader::instrument::{FIRST_SUMMARY_TEXEL, RETURNED, ROW_RECORDS};
use crate::shader::ir::builder::{FunctionBuilder, Value};
use crate::shader::ir::entry::{Output, location};
use crate::shader::ir::stage::{Sealed, seal};
use crate::shader::ir::{MAIN_GROUP, resources};
use crate::shader::{SourceMap, Stage};

/// Returns the outputs of a vertex that hands on `record`, for `texel`, and its `count` of records.
pub fn outputs(builder: &mut FunctionBuilder, record: Value, texel: Value, count: Value) -> Vec<Output> {
    let middle = builder.constant_vector(&[0.0, 0.0, 0.5, 1.0]);
    let heading = builder.vector(Scalar::U32, 2, &[texel, count]);
    let position = Binding::BuiltIn(BuiltIn::Position { invariant: false });
    vec![
        Output { binding: position, ty: builder.vector_type(Scalar::F32, 4), value: middle },
        Output { binding: location(0, Interpolation::Flat), ty: builder.vector_type(Scalar::U32, 4), value: record },
        Output { binding: location(1, Interpolation::Flat), ty: builder.vector_type(Scalar::U32, 2), value: heading },
    ]
}

/// Returns the fragment stage that writes what [`outputs`] hands on. It takes the place of the author's.
pub fn relay_stage(map: SourceMap) -> Result<Stage, Diagnostic> {
    let records = resources::RECORDS;
    let text = format!(
        "@group(0) @binding(1) var {records}: texture_storage_2d<rgba32uint, write>;

        fn write_texel(texel: u32, words: vec4u) {{
            textureStore({records}, vec2u(texel % {ROW_RECORDS}u, texel / {ROW_RECORDS}u), words);
        }}

        @fragment fn main(
            @location(0) @interpolate(flat) record: vec4u,
            @location(1) @interpolate(flat) heading: vec2u,
        ) -> @location(0) vec4f {{
            write_texel(heading.x, record);
            write_texel({FIRST_SUMMARY_TEXEL}u, vec4u(heading.y, {RETURNED}u, 0u, 0u));
            return vec4f();
        }}"
    );
    let mut module = naga::front::wgsl::parse_str(&text).map_err(|error| Diagnostic::error(error.to_string()))?;
    let Sealed { info, bindings } = seal(&mut module, &map, MAIN_GROUP)?;
    Ok(Stage {
        module,
        info,
        map,
        uniforms: Vec::new(),
        bindings,
        loops: Vec::new(),
        numbers: Vec::new(),
        most_work: 1,
    })
}
