//! Random hierarchies, checked against a search of the graph.

use std::collections::{BTreeMap, VecDeque};

use hidden_class_meta::{Class, Definition, Registry};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

/// Node 0 is the root. A node's first supertype is its parent.
struct Graph {
    supertypes: Vec<Vec<usize>>,
    is_interface: Vec<bool>,
}

impl Graph {
    fn new(choices: &[(bool, Index, Vec<Index>)]) -> Self {
        let mut graph = Self { supertypes: vec![vec![]], is_interface: vec![false] };
        for (is_interface, parent, interfaces) in choices {
            let (all_interfaces, classes): (Vec<_>, Vec<_>) =
                (0..graph.supertypes.len()).partition(|&node| graph.is_interface[node]);
            // A recent parent makes deep chains.
            let recent = &classes[classes.len().saturating_sub(4)..];
            let mut supertypes = vec![if *is_interface { 0 } else { *parent.get(recent) }];
            if !all_interfaces.is_empty() {
                supertypes.extend(interfaces.iter().map(|index| index.get(&all_interfaces)));
            }
            graph.supertypes.push(supertypes);
            graph.is_interface.push(*is_interface);
        }
        graph
    }

    /// The node and its supertypes, with their distances.
    fn reach(&self, start: usize) -> BTreeMap<usize, usize> {
        let (mut found, mut queue) = (BTreeMap::new(), VecDeque::from([(start, 0)]));
        while let Some((node, distance)) = queue.pop_front() {
            found.entry(node).or_insert_with(|| {
                queue.extend(self.supertypes[node].iter().map(|&next| (next, distance + 1)));
                distance
            });
        }
        found
    }

    /// Defines the nodes last first, so that every name is a forward reference.
    fn define(&self, registry: &mut Registry) -> Vec<Class> {
        let definitions = (1..self.supertypes.len()).rev().map(|node| {
            let name = node.to_string();
            let definition = match (self.is_interface[node], self.supertypes[node][0]) {
                (true, _) => Definition::interface(name),
                (false, 0) => Definition::class(name),
                (false, parent) => Definition::class(name).extends(&*parent.to_string()),
            };
            self.supertypes[node][1..].iter().fold(definition, |d, other| d.implements(&*other.to_string()))
        });
        registry.define_all(definitions).unwrap().into_iter().chain([Class::root().clone()]).rev().collect()
    }
}

fn nodes(classes: &[Class]) -> Vec<usize> {
    classes.iter().filter_map(|class| class.name().parse().ok()).collect()
}

fn sorted(mut nodes: Vec<usize>) -> Vec<usize> {
    nodes.sort_unstable();
    nodes
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn agrees_with_a_graph_search(
        choices in prop::collection::vec(
            (any::<bool>(), any::<Index>(), prop::collection::vec(any::<Index>(), 0..4)),
            1..80,
        ),
        kept in any::<Index>(),
    ) {
        let (graph, mut registry) = (Graph::new(&choices), Registry::new());
        let mut classes = graph.define(&mut registry);
        let reach: Vec<_> = (0..classes.len()).map(|node| graph.reach(node)).collect();
        for (node, class) in classes.iter().enumerate() {
            for (other, other_class) in classes.iter().enumerate() {
                prop_assert_eq!(class.is_subclass_of(other_class), reach[node].contains_key(&other));
                prop_assert_eq!(class.is_superclass_of(other_class), reach[other].contains_key(&node));
            }
            let above = reach[node].keys().copied().filter(|&other| other != node);
            let (interfaces, ancestors): (Vec<_>, Vec<_>) = above.partition(|&n| graph.is_interface[n]);
            prop_assert_eq!(sorted(nodes(class.interfaces())), interfaces);
            prop_assert_eq!(class.ancestors(), Vec::from_iter(ancestors.iter().map(|&n| classes[n].clone())));

            let descendants = nodes(&registry.descendants(class).unwrap());
            prop_assert!(descendants.is_sorted_by_key(|&other| reach[other][&node]));
            let below = (0..classes.len()).filter(|&other| other != node && reach[other].contains_key(&node));
            prop_assert_eq!(sorted(descendants), Vec::from_iter(below));
        }

        let kept = kept.index(classes.len());
        let _kept = classes.swap_remove(kept);
        drop(classes);
        prop_assert_eq!(sorted(nodes(&registry.classes())), Vec::from_iter(reach[kept].keys().copied().skip(1)));
    }
}
