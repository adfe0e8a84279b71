//! The order that passes run in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::{DiGraph, NodeIndex};

/// Sorts passes so that each runs after those it reads, as far as cycles allow.
///
/// Passes are numbered by preference. `reads` holds pairs of a reader and a writer. A pair for which `keep_order`
/// holds stays in the order of its numbers, whichever reads the other.
pub fn run_order(
    count: usize,
    keep_order: impl Fn(usize, usize) -> bool,
    reads: impl Iterator<Item = (usize, usize)>,
) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    (0..count).for_each(|_| _ = graph.add_node(()));
    for (reader, writer) in reads {
        let (first, second) =
            if reader < writer && keep_order(reader, writer) { (reader, writer) } else { (writer, reader) };
        graph.add_edge(NodeIndex::new(first), NodeIndex::new(second), ());
    }
    let mut cycles = petgraph::algo::condensation(graph.map(|node, ()| node.index(), |_, ()| ()), true);
    cycles.node_weights_mut().for_each(|members| members.sort_unstable());

    let mut waiting: Vec<usize> =
        cycles.node_indices().map(|node| cycles.neighbors_directed(node, petgraph::Incoming).count()).collect();
    let ranked = |node: NodeIndex| Reverse((cycles[node][0], node));
    let mut ready: BinaryHeap<_> =
        cycles.node_indices().filter(|node| waiting[node.index()] == 0).map(ranked).collect();
    let mut order = Vec::with_capacity(count);
    while let Some(Reverse((_, node))) = ready.pop() {
        order.extend(&cycles[node]);
        for next in cycles.neighbors(node) {
            waiting[next.index()] -= 1;
            ready.extend((waiting[next.index()] == 0).then(|| ranked(next)));
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn run_order(count: usize, listed: usize, reads: &[(usize, usize)]) -> Vec<usize> {
        super::run_order(count, |a, b| a.max(b) < listed, reads.iter().copied())
    }

    #[test]
    fn a_cycle_runs_by_preference_between_its_input_and_its_reader() {
        assert_eq!(run_order(4, 0, &[(0, 2), (2, 1), (1, 2), (1, 3)]), [3, 1, 2, 0]);
    }

    #[test]
    fn listed_passes_keep_their_order_against_a_read() {
        assert_eq!(run_order(3, 2, &[(0, 1), (0, 2)]), [2, 0, 1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn without_cycles_each_writer_precedes_its_readers(
            names in Just((0..12).collect::<Vec<usize>>()).prop_shuffle(),
            pairs in prop::collection::vec((0..12usize, 0..12usize), 0..40),
        ) {
            let reads: Vec<_> = pairs.iter().filter(|(a, b)| a > b).map(|(a, b)| (names[*a], names[*b])).collect();
            let order = run_order(12, 0, &reads);
            prop_assert_eq!(order.len(), 12);
            let place = |pass| order.iter().position(|other| *other == pass);
            prop_assert!(reads.iter().all(|(reader, writer)| place(*writer) < place(*reader)));
        }
    }
}
