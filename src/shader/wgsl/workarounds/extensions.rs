//! Rewrites the parts of WGSL's extensions that naga has not caught up with.

use crate::shader::text::{Meaning, closing, split_at_commas, text_at};
use crate::shader::wgsl::WgslRewrite;
use crate::shader::wgsl::syntax::ItemKind;

/// naga refuses to be asked for these, although it has them or wetpaint supplies them.
pub const UNASKED: [&str; 11] = [
    "subgroups",
    "subgroup_id",
    "subgroup_uniformity",
    "unrestricted_pointer_parameters",
    "swizzle_assignment",
    "uniform_buffer_standard_layout",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "immediate_address_space",
    "fragment_depth",
    "linear_indexing",
];

/// The second argument of each of these is a lane, which naga takes only as a `u32`.
const TAKE_A_LANE: [&str; 6] = [
    "subgroupBroadcast",
    "subgroupShuffle",
    "subgroupShuffleDown",
    "subgroupShuffleUp",
    "subgroupShuffleXor",
    "quadBroadcast",
];

/// Takes each name in [`UNASKED`] out of its `enable` or `requires`.
pub fn drop_requests(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    for item in rewrite.syntax.items.iter().filter(|item| item.kind == ItemKind::Directive) {
        let names: Vec<usize> = (item.name..item.end).step_by(2).collect();
        let unasked: Vec<&usize> = names.iter().filter(|name| UNASKED.contains(&text_at(tokens, **name))).collect();
        if unasked.len() == names.len() {
            rewrite.draft.remove(item.start..item.end + 1);
        }
        for name in unasked {
            // The comma after a name goes with it.
            rewrite.draft.remove(*name..item.end.min(name + 2));
        }
    }
}

/// Drops `@diagnostic` from statements, and the promise from `@builtin(frag_depth, less)`. Neither changes a picture.
pub fn drop_hints(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    for item in &rewrite.syntax.items {
        for mark in (item.keyword..item.end).filter(|mark| tokens[*mark].is("@")) {
            let close = closing(tokens, mark + 2).min(item.end);
            match [1, 2, 3].map(|step| text_at(tokens, mark + step)) {
                ["diagnostic", "(", _] => rewrite.draft.remove(mark..close + 1),
                ["builtin", "(", "frag_depth"] if mark + 4 < close => rewrite.draft.remove(mark + 4..close),
                _ => {}
            }
        }
    }
}

/// Supplies `subgroupElect`, and gives each lane the type that naga wants.
pub fn complete_subgroups(rewrite: &mut WgslRewrite) {
    let tokens = &rewrite.unit.tokens;
    let scopes = &rewrite.syntax.scopes;
    if scopes.lacks("subgroupElect") {
        rewrite.append("fn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }".into(), None);
    }
    for (name, token) in tokens.iter().enumerate() {
        if scopes.meaning(name) == Meaning::Free
            && TAKE_A_LANE.contains(&token.text.as_str())
            && text_at(tokens, name + 1) == "("
            && let [_, lane] = &split_at_commas(tokens, name + 1)[..]
        {
            rewrite.draft.prepend(lane.start, "u32(");
            rewrite.draft.append(lane.end - 1, ")");
        }
    }
}
