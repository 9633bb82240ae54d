//! Transitions between shared shapes, on bare ids.
//!
//! Adding a property follows or makes a tree edge. Every other change *replays* the new list of
//! properties from the deepest ancestor that it shares, and remembers where that led.

use alloc::vec::Vec;
use core::hash::{BuildHasher, Hash};

use crate::layout::Layout;
use crate::table::{Hashed, Node, NodeKey};
use crate::{Attributes, DictionaryReason, Error, ShapeId, Shapes, Slot};

/// A remembered transition that adds no property.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Edit<A> {
    Remove(Slot),
    Reconfigure(Slot, A),
    PreventExtensions,
}

/// Each of these fails with [`Error::UnknownShape`] for a stale id, and with
/// [`Error::NeedsDictionary`] if `shape` is a dictionary or the result would pass a limit.
impl<K: Eq + Hash + Clone, A: Attributes, T: Eq + Hash + Clone> Shapes<K, A, T> {
    /// The shape with `key` added, in the slot after the last.
    ///
    /// # Errors
    /// Also [`Error::DuplicateKey`] and [`Error::NotExtensible`].
    pub fn with_added(&mut self, shape: ShapeId, key: &K, attributes: A) -> Result<ShapeId, Error> {
        let child = self.child(self.node_key(shape)?, key, attributes)?;
        Ok(self.nodes[child].id)
    }

    /// The shape with each of these properties added in turn, for objects that are made complete.
    ///
    /// # Errors
    /// As for [`with_added`](Self::with_added).
    pub fn with_all_added<'a>(
        &mut self,
        shape: ShapeId,
        properties: impl IntoIterator<Item = (&'a K, A)>,
    ) -> Result<ShapeId, Error>
    where
        K: 'a,
    {
        let add = |shape, (key, attributes)| self.with_added(shape, key, attributes);
        let complete = properties.into_iter().try_fold(shape, add)?;
        if complete != shape {
            self.note(|history| history.listed(complete));
        }
        Ok(complete)
    }

    /// The shape without the property in `slot`. Later properties move down by one.
    ///
    /// # Errors
    /// Also [`Error::NoSuchSlot`].
    pub fn with_removed(&mut self, shape: ShapeId, slot: Slot) -> Result<ShapeId, Error> {
        self.edited(shape, Edit::Remove(slot))
    }

    /// The shape with other attributes for the property in `slot`. Nothing moves.
    ///
    /// # Errors
    /// Also [`Error::NoSuchSlot`].
    pub fn with_attributes(&mut self, shape: ShapeId, slot: Slot, attributes: A) -> Result<ShapeId, Error> {
        self.edited(shape, Edit::Reconfigure(slot, attributes))
    }

    /// The shape with the same properties that takes no new ones.
    pub fn with_extensions_prevented(&mut self, shape: ShapeId) -> Result<ShapeId, Error> {
        self.edited(shape, Edit::PreventExtensions)
    }

    /// The shape that has `tag` and these properties, in slots `0..n`. A literal resolves its shape
    /// with this once, and then allocates its objects complete.
    ///
    /// # Errors
    /// Also [`Error::DuplicateKey`].
    pub fn with_properties(&mut self, tag: T, properties: &[(K, A)]) -> Result<ShapeId, Error> {
        let root = self.root(tag);
        self.with_all_added(root, properties.iter().map(|(key, attributes)| (key, *attributes)))
    }

    /// The shape with this tag, and with `change` applied to the attributes of each property.
    pub(crate) fn rebuilt(
        &mut self,
        shape: ShapeId,
        tag: T,
        mut change: impl FnMut(&K, A) -> A,
    ) -> Result<ShapeId, Error> {
        let node = self.nodes[self.node_key(shape)?];
        let properties = self.properties_of(&node).iter();
        let properties: Vec<_> = properties.map(|(k, a)| (k.clone(), change(k, *a))).collect();
        let root = self.root_node(tag);
        let target = self.replay(root, &properties, node.extensible)?;
        Ok(self.nodes[target].id)
    }

    #[inline]
    pub(crate) fn child(&mut self, parent: NodeKey, key: &K, attributes: A) -> Result<NodeKey, Error> {
        let is_edge = |child: NodeKey| {
            self.nodes.get(child).is_some_and(|child| {
                let last = self.properties_of(child).last();
                child.parent == parent && last.is_some_and(|(k, a)| k == key && *a == attributes)
            })
        };
        let Node { child, branches, .. } = self.nodes[parent];
        if is_edge(child) {
            return Ok(child);
        }
        let hash = || self.hasher.hash_one((parent, key, attributes));
        match branches.then(|| self.additions.find(hash(), |edge| is_edge(edge.node))).flatten() {
            Some(edge) => Ok(edge.node),
            None => self.new_child(parent, key, attributes),
        }
    }

    #[cold]
    fn new_child(&mut self, parent: NodeKey, key: &K, attributes: A) -> Result<NodeKey, Error> {
        let mut node = self.nodes[parent];
        let len = usize::from(node.len);
        let layout = self.layouts.get(node.layout);
        if layout.is_some_and(|layout| layout.position(&self.hasher, len, key).is_some()) {
            return Err(Error::DuplicateKey);
        }
        if !node.extensible {
            return Err(Error::NotExtensible);
        }
        if node.len >= self.limits.properties {
            return Err(self.needs_dictionary(DictionaryReason::Properties(self.limits.properties)));
        }
        let hash =
            self.nodes.contains_key(node.child).then(|| self.hasher.hash_one((parent, key, attributes)));
        let can_grow = layout.is_some_and(|layout| layout.entries().len() == len);
        self.check_budget()?;
        if !can_grow {
            node.layout = self.layouts.insert(Layout::new(self.properties_of(&node)));
            self.layout_entries += len;
        }
        self.layouts[node.layout].push(&self.hasher, key.clone(), attributes);
        self.layout_entries += 1;
        node.len += 1;
        let node = self.insert_below(parent, node);
        if let Some(hash) = hash {
            self.additions.insert_unique(hash, Hashed { hash, node }, |edge| edge.hash);
            self.nodes[parent].branches = true;
        } else {
            self.nodes[parent].child = node;
        }
        Ok(node)
    }

    fn insert_below(&mut self, parent: NodeKey, node: Node) -> NodeKey {
        let child = NodeKey::default();
        self.insert_node(Node {
            parent,
            child,
            branches: false,
            marked: false,
            made_by_delete: false,
            ..node
        })
    }

    fn check_budget(&mut self) -> Result<(), Error> {
        if self.shared_bytes() < self.limits.shared_bytes {
            Ok(())
        } else {
            Err(self.needs_dictionary(DictionaryReason::Budget))
        }
    }

    fn edited(&mut self, shape: ShapeId, edit: Edit<A>) -> Result<ShapeId, Error> {
        let target = self.edit(self.node_key(shape)?, edit)?;
        Ok(self.nodes[target].id)
    }

    fn edit(&mut self, source: NodeKey, edit: Edit<A>) -> Result<NodeKey, Error> {
        if let Some(&target) = self.edits.get(&(source, edit)) {
            return Ok(target);
        }
        let node = self.nodes[source];
        if edit == Edit::PreventExtensions && !node.extensible {
            return Ok(source);
        }
        self.check_budget()?;
        let target = match edit {
            Edit::PreventExtensions => self.insert_below(source, Node { extensible: false, ..node }),
            Edit::Reconfigure(slot, attributes) => {
                let (ancestor, mut rest) = self.split(source, slot)?;
                rest[0].1 = attributes;
                self.replay(ancestor, &rest, node.extensible)?
            }
            Edit::Remove(slot) => self.replay_without(source, slot)?,
        };
        self.edits.insert((source, edit), target);
        Ok(target)
    }

    fn replay_without(&mut self, source: NodeKey, slot: Slot) -> Result<NodeKey, Error> {
        let node = self.nodes[source];
        let (ancestor, rest) = self.split(source, slot)?;
        let (most_properties, most_shapes) =
            (self.limits.properties_on_delete, self.limits.delete_shapes_per_root);
        if node.len > most_properties {
            return Err(self.needs_dictionary(DictionaryReason::DeleteFromLarge(most_properties)));
        }
        let tree = &self.trees[node.tree];
        if tree.delete_shapes + tree.wasted_shapes >= most_shapes {
            return Err(self.needs_dictionary(DictionaryReason::Deletes(most_shapes)));
        }
        let before = self.nodes.len();
        let target = self.replay(ancestor, &rest[1..], node.extensible)?;
        // The shapes that a replay makes are the last ones on its path.
        let mut made = target;
        for _ in before..self.nodes.len() {
            let made_node = &mut self.nodes[made];
            made_node.made_by_delete = true;
            made_node.backoff = node.backoff;
            made = made_node.parent;
            self.trees[node.tree].delete_shapes += 1;
        }
        let result = self.nodes[target].id;
        self.note(|history| history.removed(node.id, result));
        Ok(target)
    }

    /// The ancestor that has the properties before `slot`, and the properties from `slot` on.
    fn split(&self, mut node: NodeKey, slot: Slot) -> Result<(NodeKey, Vec<(K, A)>), Error> {
        let rest = self.properties_of(&self.nodes[node]).get(slot.index()..);
        let rest = rest.filter(|rest| !rest.is_empty()).ok_or(Error::NoSuchSlot)?;
        while u32::from(self.nodes[node].len) > slot.0 {
            node = self.nodes[node].parent;
        }
        Ok((node, rest.to_vec()))
    }

    pub(crate) fn replay(
        &mut self,
        mut node: NodeKey,
        properties: &[(K, A)],
        extensible: bool,
    ) -> Result<NodeKey, Error> {
        for (key, attributes) in properties {
            node = self.child(node, key, *attributes)?;
        }
        if extensible { Ok(node) } else { self.edit(node, Edit::PreventExtensions) }
    }
}
