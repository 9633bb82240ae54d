//! The invariants of a table, for tests and fuzzers.

use core::hash::{BuildHasher, Hash};

use slotmap::Key;

use crate::table::{Hashed, Node, NodeKey};
use crate::{Attributes, ShapeId, Shapes};

impl<K: Eq + Hash + Clone, A: Attributes, T: Eq + Hash> Shapes<K, A, T> {
    /// Checks the table's own structure, in time that grows with all the properties of all its shapes.
    ///
    /// # Panics
    /// If something is wrong, which is a fault of the library or of a key's `Hash` or `Eq`.
    pub fn check_invariants(&self) {
        assert_eq!(self.by_id.len(), self.nodes.len(), "each shape has an id of its own");
        for (key, node) in &self.nodes {
            assert!(self.by_id.get(&node.id) == Some(&key), "an id leads to its shape");
            self.check_edge(key, node);
            self.check_keys(node.id);
        }
        let closed = self.nodes.values().filter(|node| !node.extensible).count();
        let edges = self.additions.len()
            + self.nodes.values().filter(|node| self.nodes.contains_key(node.child)).count();
        assert_eq!(self.roots.len() + edges + closed, self.nodes.len(), "no edge is stale");
        assert_eq!(self.roots.len(), self.trees.len(), "each tree has a root");
        for (tree, counted) in &self.trees {
            let made = self.nodes.values().filter(|node| node.tree == tree && node.made_by_delete);
            assert_eq!(made.count(), counted.delete_shapes as usize, "the shapes of deletes are counted");
        }
        for (&(source, _), &target) in &self.edits {
            assert!(self.nodes[source].tree == self.nodes[target].tree, "an edit stays in its tree");
        }
        let entries = self.layouts.values().map(|layout| layout.entries().len());
        assert_eq!(entries.sum::<usize>(), self.layout_entries, "the shared keys are counted");
        let entries = self.dictionaries.ids().map(|id| self.check_keys(id));
        assert_eq!(entries.sum::<usize>(), self.dictionary_entries, "the keys of dictionaries are counted");
    }

    /// The shape is its parent's with one change, and is the only one that this change leads to.
    fn check_edge(&self, key: NodeKey, node: &Node) {
        let properties = self.properties_of(node);
        if node.parent.is_null() {
            let tag = &self.trees[node.tree].tag;
            let same_tag = |root: &Hashed| self.trees[self.nodes[root.node].tree].tag == *tag;
            let found = self.roots.find(self.hasher.hash_one(tag), same_tag);
            return assert!(properties.is_empty() && found.is_some_and(|root| root.node == key), "a root");
        }
        let parent = &self.nodes[node.parent];
        assert!(parent.extensible && parent.tree == node.tree, "a parent is open, and in the same tree");
        let Some(((added, attributes), rest)) = properties.split_last().filter(|_| node.extensible) else {
            return assert!(properties == self.properties_of(parent), "closing changes no property");
        };
        assert!(rest == self.properties_of(parent), "a child has its parent's properties and one more");
        let edges = self.additions.iter_hash(self.hasher.hash_one((node.parent, added, *attributes)));
        let children = edges.map(|edge| edge.node).filter(|_| parent.branches).chain([parent.child]);
        let twins = children.filter(|&other| {
            self.nodes
                .get(other)
                .is_some_and(|other| other.parent == node.parent && self.properties_of(other) == properties)
        });
        assert!(twins.eq([key]), "a list of properties has one shape");
    }

    /// Returns the number of properties.
    fn check_keys(&self, id: ShapeId) -> usize {
        let shape = self.get(id).expect("the shape is in the table");
        assert_eq!(shape.iter().count(), shape.len(), "each property is listed");
        assert!(shape.iter().all(|(key, property)| shape.find(key) == Some(property)), "each key is found");
        shape.len()
    }
}
