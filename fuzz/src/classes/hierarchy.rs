//! Random hierarchies, checked against a search of the graph.

use std::collections::{BTreeMap, VecDeque};

use hidden_class::meta::{Class, Definition, Registry};

use crate::{Dice, Driver};

/// One more class: whether it is an interface, and numbers that pick its parent and its interfaces.
#[derive(Clone, Debug)]
pub struct Step(pub bool, pub u8, pub [Option<u8>; 3]);

impl Driver for Step {
    const MAX_STEPS: usize = 80;

    fn draw(dice: &mut Dice<'_>) -> Self {
        Self(dice.flip(), dice.byte(), [(); 3].map(|()| dice.byte().checked_sub(128)))
    }

    /// `setting` picks the one class that is kept at the end.
    fn run(setting: u8, steps: &[Self]) {
        run(steps, setting.into());
    }
}

fn pick(nodes: &[usize], choice: u8) -> usize {
    nodes[usize::from(choice) % nodes.len()]
}

/// Node 0 is the root. A node's first supertype is its parent.
struct Graph {
    supertypes: Vec<Vec<usize>>,
    is_interface: Vec<bool>,
}

impl Graph {
    fn new(steps: &[Step]) -> Self {
        let mut graph = Self { supertypes: vec![vec![]], is_interface: vec![false] };
        for Step(is_interface, parent, interfaces) in steps {
            let (all_interfaces, classes): (Vec<_>, Vec<_>) =
                (0..graph.supertypes.len()).partition(|&node| graph.is_interface[node]);
            // A recent parent makes deep chains.
            let recent = &classes[classes.len().saturating_sub(4)..];
            let mut supertypes = vec![if *is_interface { 0 } else { pick(recent, *parent) }];
            if !all_interfaces.is_empty() {
                supertypes.extend(interfaces.iter().flatten().map(|&choice| pick(&all_interfaces, choice)));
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

fn run(steps: &[Step], kept: usize) {
    let (graph, mut registry) = (Graph::new(steps), Registry::new());
    let mut classes = graph.define(&mut registry);
    let reach: Vec<_> = (0..classes.len()).map(|node| graph.reach(node)).collect();
    for (node, class) in classes.iter().enumerate() {
        for (other, other_class) in classes.iter().enumerate() {
            assert_eq!(class.is_subclass_of(other_class), reach[node].contains_key(&other));
            assert_eq!(class.is_superclass_of(other_class), reach[other].contains_key(&node));
        }
        let above = reach[node].keys().copied().filter(|&other| other != node);
        let (interfaces, ancestors): (Vec<_>, Vec<_>) = above.partition(|&n| graph.is_interface[n]);
        assert_eq!(sorted(nodes(class.interfaces())), interfaces);
        assert_eq!(class.ancestors(), Vec::from_iter(ancestors.iter().map(|&n| classes[n].clone())));

        let descendants = nodes(&registry.descendants(class).unwrap());
        assert!(descendants.is_sorted_by_key(|&other| reach[other][&node]));
        let below = (0..classes.len()).filter(|&other| other != node && reach[other].contains_key(&node));
        assert_eq!(sorted(descendants), Vec::from_iter(below));
    }

    let kept = kept % classes.len();
    let _kept = classes.swap_remove(kept);
    drop(classes);
    assert_eq!(sorted(nodes(&registry.classes())), Vec::from_iter(reach[kept].keys().copied().skip(1)));
}
