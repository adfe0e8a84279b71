//! Refuses a pass that could never finish a frame. Each setting has a limit of its own, but their products need one too.

use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::load::scan::ScannedPass;
use crate::project::plan::{Draw, MOST_VERTICES_DRAWN, Pass, PassKind, Store, StoreId, TiVec};
use crate::project::sketch::Sketch;

/// This allows an 8K picture to be swept 128 times in a frame.
const MAX_INVOCATIONS: u128 = 1 << 32;

pub fn check(
    pass: &Pass,
    scanned: &ScannedPass,
    stores: &TiVec<StoreId, Store>,
    sketch: &Sketch,
    picture_px: [u32; 2],
) -> Result<(), Diagnostic> {
    let name = &scanned.name;
    match pass.kind {
        PassKind::Render { draw: Draw { count, instances, .. }, .. } => {
            let vertices = u64::from(count) * u64::from(instances);
            if vertices > MOST_VERTICES_DRAWN {
                return Err(Diagnostic::error(format!("`{name}` would draw {vertices} vertices in each frame"))
                    .at(sketch.span_of_pass_key(name, &["instances"]))
                    .note(format!("the limit on `count` times `instances` is {MOST_VERTICES_DRAWN}")));
            }
        }
        PassKind::Compute(dispatch) => {
            let groups = pass.workgroups(stores, pass.extent.size_px(picture_px), picture_px);
            let workgroup = pass.shader.workgroup().unwrap_or_default();
            let factors = groups.into_iter().chain(workgroup.map(u64::from)).chain([dispatch.repeat.into()]);
            let invocations = factors.fold(1, |product: u128, factor| product.saturating_mul(factor.into()));
            if invocations > MAX_INVOCATIONS {
                let setting = sketch.span_of_pass_key(name, &["groups", "repeat", "count", "size", "scale"]);
                return Err(Diagnostic::error(format!("`{name}` would run {invocations} invocations in each frame"))
                    .at(setting.unwrap_or_else(|| first_mention(scanned)))
                    .note(format!(
                        "that is {groups:?} workgroups of {workgroup:?}, with `repeat` at {}",
                        dispatch.repeat
                    ))
                    .note(format!("the limit on their product is {MAX_INVOCATIONS}")));
            }
        }
    }
    Ok(())
}

/// Returns where the pass's file first names its function, which is where a directive would say how to run it.
fn first_mention(pass: &ScannedPass) -> Span {
    let file = &pass.source.files()[0];
    let function = pass.kernel.as_deref().unwrap_or("main");
    match file.text.find(&format!(" {function}")) {
        Some(space) => Span::new(file, space + 1..space + 1 + function.len()),
        None => Span::new(file, 0..0),
    }
}
