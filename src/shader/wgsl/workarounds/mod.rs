//! Works around naga's WGSL front end, which refuses some valid code and gives some errors no place.
//!
//! Each workaround has a test that asserts the fault itself. When one of those fails, delete its workaround.

pub mod constant_calls;
pub mod placeless;
pub mod swizzles;
#[cfg(test)]
mod tests;

use super::WgslRewrite;
use super::syntax::ItemKind;

/// naga has subgroups without being asked for them, and refuses to be asked.
pub fn drop_enable_subgroups(rewrite: &mut WgslRewrite) {
    for item in rewrite.syntax.items.iter().filter(|item| item.kind == ItemKind::Directive) {
        if rewrite.draft.join(item.start..item.end) == "enable subgroups" {
            rewrite.draft.remove(item.start..item.end + 1);
        }
    }
}
