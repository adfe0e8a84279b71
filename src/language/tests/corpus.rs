//! The sweep over other people's shaders, which `./dev score DIR` runs.

use fastrand::Rng;

use super::sweep::{Sweep, Tally};
use crate::project::sketch::Place;
use crate::testing::corpus_folder;

/// `WETPAINT_SWEEP` picks other shaders than the first 500, as `500..996`.
#[test]
#[ignore = "needs a corpus"]
fn real_shaders_have_no_error_and_bear_any_question() {
    let wanted = std::env::var("WETPAINT_SWEEP").unwrap_or("0..500".into());
    let (first, end) = wanted.split_once("..").unwrap();
    let folder = corpus_folder().join("shadertoy");
    let index = std::fs::read_to_string(folder.join("INDEX.tsv")).unwrap();
    let rows = index.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let accepted = rows.filter(|columns| columns[1] != "rejected");

    let mut tally = Tally::default();
    for (seed, columns) in (0..).zip(accepted).take(end.parse().unwrap()).skip(first.parse().unwrap()) {
        let place = Place::Path(folder.join(columns[0]).with_extension("json"));
        Sweep::of(place, Some(corpus_folder().join("media"))).run(&mut Rng::with_seed(seed), 1, &mut tally);
    }
    tally.assert_sound();
}
