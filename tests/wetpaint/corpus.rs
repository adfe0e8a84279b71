//! Checks on other people's shaders, which are not part of the project. `./dev score DIR` runs them.

use crate::mutations::check_mutations;

use crate::support::*;

#[test]
#[ignore = "needs a corpus"]
fn damaged_shaders_never_crash_the_compiler() {
    let seeds: Vec<_> = corpus_lone_passes().into_iter().map(|source| ("image.glsl".to_owned(), source)).collect();
    let count = std::env::var("WETPAINT_MUTATIONS").map_or(2000, |count| count.parse().unwrap());
    check_mutations(&seeds, count);
}
