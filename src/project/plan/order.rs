//! The order that passes run in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::graph::{DiGraph, NodeIndex};

/// One pass reads what another writes. Passes are numbered by preference.
#[derive(Clone, Copy, Debug)]
pub struct Dependency {
    pub reader: usize,
    pub writer: usize,
}

/// Sorts passes so that each runs after those it reads, as far as cycles allow.
///
/// A pair for which `keep_order` holds stays in the order of its numbers, whichever reads the other.
pub fn run_order(count: usize, keep_order: impl Fn(usize, usize) -> bool, dependencies: &[Dependency]) -> Vec<usize> {
    let mut graph = DiGraph::<usize, ()>::new();
    for pass in 0..count {
        graph.add_node(pass);
    }
    for &Dependency { reader, writer } in dependencies {
        if reader < writer && keep_order(reader, writer) {
            graph.add_edge(NodeIndex::new(reader), NodeIndex::new(writer), ());
        } else {
            graph.add_edge(NodeIndex::new(writer), NodeIndex::new(reader), ());
        }
    }

    // Each cycle becomes one node, whose members run by preference. A pass in no cycle is a node by itself.
    let mut cycles = petgraph::algo::condensation(graph, true);
    for members in cycles.node_weights_mut() {
        members.sort_unstable();
    }

    // Of the nodes that wait for nothing, the one with the most preferred member goes next.
    let ranked = |node: NodeIndex| Reverse((cycles[node][0], node));
    let mut waiting_for = Vec::new();
    let mut ready = BinaryHeap::new();
    for node in cycles.node_indices() {
        let inputs = cycles.neighbors_directed(node, petgraph::Incoming).count();
        waiting_for.push(inputs);
        if inputs == 0 {
            ready.push(ranked(node));
        }
    }
    let mut order = Vec::with_capacity(count);
    while let Some(Reverse((_, node))) = ready.pop() {
        order.extend(&cycles[node]);
        for next in cycles.neighbors(node) {
            waiting_for[next.index()] -= 1;
            if waiting_for[next.index()] == 0 {
                ready.push(ranked(next));
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// The first `listed` passes keep their order. Each of `reads` is a reader and its writer.
    fn run_order(count: usize, listed: usize, reads: &[(usize, usize)]) -> Vec<usize> {
        let dependencies: Vec<_> = reads.iter().map(|&(reader, writer)| super::Dependency { reader, writer }).collect();
        super::run_order(count, |a, b| a.max(b) < listed, &dependencies)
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
