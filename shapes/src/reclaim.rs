//! Reclaiming shapes: the host marks those that it uses, and a sweep frees the rest.
//!
//! A shape keeps its ancestors, keys and tag alive. Roots and forward edges are weak. A sweep drops
//! keys and tags, but never hashes or compares one, since a collector may have freed what they name.

use alloc::vec::Vec;

use crate::dictionary::Dictionary;
use crate::table::Tree;
use crate::{ShapeId, Shapes};

/// The most small dictionaries whose room is kept from one sweep to the next: about a megabyte.
const MAX_SPARE: usize = 1 << 13;

/// Something of the host's that a marked shape keeps alive.
#[derive(Debug)]
pub enum Reference<'a, K, T> {
    /// A property key.
    Key(&'a K),
    /// A tag.
    Tag(&'a T),
}

impl<K, A, T> Shapes<K, A, T> {
    /// Keeps `shape` through the next sweep, and passes `visit` the keys and tag that this newly
    /// keeps alive. Marking all shapes takes time linear in their number. A stale id is ignored.
    ///
    /// Objects may change between marking and the sweep, as under an incremental collector. Then mark an
    /// object's shape again after each [`Storage::set_shape`](crate::Storage::set_shape), which is also
    /// called, with the same id, when a marked dictionary gets a key or a tag. A new shape is unmarked.
    pub fn mark(&mut self, shape: ShapeId, mut visit: impl FnMut(Reference<'_, K, T>)) {
        while let Some(key) = self.late_keys.pop() {
            visit(Reference::Key(&key));
        }
        if let Some(dictionary) = shape.is_dictionary().then(|| self.dictionaries.get_mut(shape)).flatten() {
            if !core::mem::replace(&mut dictionary.marked, true) {
                dictionary.entries.iter().for_each(|entry| visit(Reference::Key(&entry.key)));
                visit(Reference::Tag(&dictionary.tag));
            }
            return;
        }
        let mut next = self.by_id.get(&shape).copied().unwrap_or_default();
        while let Some(node) = self.nodes.get_mut(next).filter(|node| !node.marked) {
            node.marked = true;
            next = node.parent;
            let Some(layout) = self.layouts.get_mut(node.layout) else {
                if node.extensible {
                    visit(Reference::Tag(&self.trees[node.tree].tag));
                }
                continue;
            };
            // Each layout has its own clones of the keys, so each is visited, once.
            if layout.live < node.len {
                let newly_live = &layout.entries()[layout.live.into()..node.len.into()];
                newly_live.iter().for_each(|(key, _)| visit(Reference::Key(key)));
                layout.live = node.len;
            }
        }
    }

    /// Whether `shape` has been marked, itself or as an ancestor, since the last sweep.
    pub fn is_marked(&self, shape: ShapeId) -> bool {
        if shape.is_dictionary() {
            self.dictionaries.get(shape).is_some_and(|dictionary| dictionary.marked)
        } else {
            self.by_id.get(&shape).is_some_and(|&node| self.nodes[node].marked)
        }
    }

    /// Frees every shape that has not been marked since the last sweep, and returns their number.
    pub fn sweep(&mut self) -> usize {
        let before = self.len();
        // Tags and keys are dropped last, when the table is whole again, since a `Drop` may panic.
        let _dead_trees = self.sweep_nodes();

        let (mut dead_keys, _late_keys) = (Vec::new(), core::mem::take(&mut self.late_keys));
        self.layout_entries = 0;
        self.layouts.retain(|_, layout| {
            dead_keys.extend(layout.drain_dead());
            self.layout_entries += usize::from(layout.live);
            core::mem::take(&mut layout.live) > 0
        });

        let drops = core::mem::needs_drop::<(K, T)>();
        self.spare_entries.clear();
        let is_live = |dictionary: &mut Dictionary<K, A, T>| {
            if !dictionary.marked {
                self.dictionary_entries -= dictionary.entries.len();
                if !drops && self.spare_entries.len() < MAX_SPARE {
                    self.spare_entries.extend(dictionary.take_room());
                }
            }
            core::mem::take(&mut dictionary.marked)
        };
        let _dead = self.dictionaries.sweep(is_live, drops);
        self.sweep_history();
        before - self.len()
    }

    /// Frees the dictionary of an object that has died, without waiting for a sweep. A shared shape
    /// is left alone.
    pub fn release(&mut self, shape: ShapeId) {
        if let Some(dictionary) = self.dictionaries.remove(shape) {
            self.dictionary_entries -= dictionary.entries.len();
            self.note(|history| history.forget(shape));
        }
    }

    fn sweep_nodes(&mut self) -> Vec<Tree<T>> {
        let nodes = &self.nodes;
        self.by_id.retain(|_, node| nodes[*node].marked);
        self.additions.retain(|edge| nodes[edge.node].marked);
        self.edits.retain(|(source, _), target| nodes[*source].marked && nodes[*target].marked);
        let dead_roots = self.roots.extract_if(|root| !nodes[root.node].marked);
        let dead_trees = dead_roots.filter_map(|root| self.trees.remove(nodes[root.node].tree)).collect();
        self.nodes.retain(|_, node| {
            let tree = self.trees.get_mut(node.tree);
            if let Some(tree) = tree.filter(|_| node.made_by_delete && !node.marked) {
                (tree.delete_shapes, tree.wasted_shapes) = (tree.delete_shapes - 1, tree.wasted_shapes + 1);
            }
            core::mem::take(&mut node.marked)
        });
        // If they were forgotten at once, keys that come and go would make new shapes for ever.
        self.trees.values_mut().for_each(|tree| tree.wasted_shapes -= tree.wasted_shapes.div_ceil(8));
        dead_trees
    }
}
