//! Picks the names that suit what has been typed.

use std::collections::HashSet;

use super::Completion;

/// An editor offers no more corrections than this.
const MOST_CORRECTIONS: usize = 3;

/// Each group has one thing's names in GLSL, WGSL and HLSL, which people who write several of them mix up.
const SYNONYMS: [&[&str]; 15] = [
    &["mix", "lerp"],
    &["mod", "fmod"],
    &["atan", "atan2"],
    &["dFdx", "dpdx", "ddx"],
    &["dFdy", "dpdy", "ddy"],
    &["inversesqrt", "inverseSqrt", "rsqrt"],
    &["texture", "textureSample", "tex2D"],
    &["texelFetch", "textureLoad"],
    &["textureSize", "textureDimensions"],
    &["float", "f32"],
    &["int", "i32"],
    &["uint", "u32"],
    &["vec2f", "vec2", "float2"],
    &["vec3f", "vec3", "float3"],
    &["vec4f", "vec4", "float4"],
];

/// Keeps the first of each label that suits `typed`. Better matches come first, and otherwise the order is kept.
pub fn matching(mut items: Vec<Completion>, typed: &str) -> Vec<Completion> {
    let typed_lower = typed.to_lowercase();
    let rank = |item: &Completion| {
        let label = item.label.to_lowercase();
        if item.label.starts_with(typed) {
            Some(0)
        } else if label.starts_with(&typed_lower) {
            Some(1)
        } else {
            (typed.len() > 1 && label.contains(&typed_lower)).then_some(2)
        }
    };
    let mut seen = HashSet::new();
    items.retain(|item| rank(item).is_some() && seen.insert(item.label.clone()));
    items.sort_by_cached_key(rank);
    items
}

/// Returns the labels that `word` may be a slip for, the nearest first. There are none if it is among them.
pub fn corrections(items: &[Completion], word: &str) -> Vec<String> {
    if items.iter().any(|item| item.label == word) {
        return Vec::new();
    }
    let mut synonyms = SYNONYMS.iter().filter(|group| group.contains(&word)).copied().flatten();
    if let Some(synonym) = synonyms.find(|synonym| items.iter().any(|item| item.label == **synonym)) {
        return vec![synonym.to_string()];
    }
    let length = word.chars().count();
    let most_edits = (length / 3).max(1);
    let word = word.to_lowercase();
    let mut near: Vec<(usize, &str)> = Vec::new();
    for item in items.iter().filter(|item| item.label.chars().count().abs_diff(length) <= most_edits) {
        let edits = strsim::osa_distance(&word, &item.label.to_lowercase());
        if edits <= most_edits && edits < length && near.iter().all(|(_, label)| *label != item.label) {
            near.push((edits, &item.label));
        }
    }
    near.sort_by_key(|(edits, _)| *edits);
    near.into_iter().take(MOST_CORRECTIONS).map(|(_, label)| label.into()).collect()
}
