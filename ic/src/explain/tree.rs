//! The recorder's copy of the shape tree, in words.
//!
//! It outlives the shapes. One that is reclaimed and made again has a new id but the same node, so a site's
//! number of shapes does not depend on when the host collects. Dictionaries that have the same tag and origin
//! share a node.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use hidden_class_shapes::{DictionaryReason, Origin, Position, ShapeId, Slot};
use rustc_hash::FxBuildHasher;

use super::names::abridged;
use super::report::Addition;
use super::{Access, Names, ShapeNode, Step};
use crate::host::ShapeTable;
use crate::{Host, Tag};

pub(crate) struct Tree<H: Host> {
    pub(super) names: Box<dyn Names<H>>,
    pub(super) hasher: RandomState,
    /// Each comes after its parent.
    nodes: Vec<ShapeNode>,
    /// By node: the last id that it had; for a root, its prototype's.
    ids: Vec<ShapeId>,
    by_id: HashMap<ShapeId, usize, FxBuildHasher>,
    /// By prototype, and the hash of the class.
    roots: HashMap<(ShapeId, u64), usize, FxBuildHasher>,
    children: HashMap<(usize, Step), usize, RandomState>,
    dictionaries: HashMap<(usize, Option<Position>, Option<DictionaryReason>), usize, FxBuildHasher>,
    prototype_names: HashMap<ShapeId, String, FxBuildHasher>,
    /// The records that the whole recorder may still make.
    room: usize,
    pub(super) complete: bool,
}

impl<H: Host> Tree<H> {
    pub(super) fn new(room: usize, names: Box<dyn Names<H>>) -> Self {
        let (hasher, nodes, ids, by_id, roots, children, dictionaries, prototype_names) = Default::default();
        Self {
            names,
            hasher,
            nodes,
            ids,
            by_id,
            roots,
            children,
            dictionaries,
            prototype_names,
            room,
            complete: true,
        }
    }

    /// Takes the room for one record, if there is any.
    pub(super) fn reserve(&mut self) -> Option<()> {
        self.complete &= self.room > 0;
        self.room = self.room.checked_sub(1)?;
        Some(())
    }

    pub(super) fn name(&mut self, prototype: ShapeId, name: &str) {
        if self.prototype_names.contains_key(&prototype) || self.reserve().is_some() {
            self.prototype_names.insert(prototype, abridged(name));
        }
    }

    /// The node of a live shape, unless there is no room for it.
    pub(super) fn node(&mut self, shapes: &ShapeTable<H>, shape: ShapeId) -> Option<usize> {
        if let Some(&node) = self.by_id.get(&shape) {
            return Some(node);
        }
        if shape.is_dictionary() {
            return self.dictionary(shapes, shape);
        }
        let (mut unknown, mut next) = (Vec::new(), Some(shape));
        while let Some(id) = next.filter(|id| !self.by_id.contains_key(id)) {
            unknown.push(id);
            next = shapes.get(id).ok()?.parent();
        }
        let mut node = next.map(|known| self.by_id[&known]);
        for id in unknown.into_iter().rev() {
            let made = match node {
                Some(parent) => self.child(shapes, parent, id)?,
                None => self.root(shapes, shapes.get(id).ok()?.tag(), shapes.origin(id))?,
            };
            self.by_id.insert(id, made);
            node = Some(made);
        }
        node
    }

    fn root(&mut self, shapes: &ShapeTable<H>, tag: &Tag<H>, origin: Origin) -> Option<usize> {
        let key = (tag.prototype_id(), self.hasher.hash_one(tag.class()));
        if let Some(&root) = self.roots.get(&key) {
            return Some(root);
        }
        let name = self.names.kind(tag, shapes).map(|name| abridged(&name));
        let root = self.push(None, Step::Root(name), key.0, origin)?;
        self.roots.insert(key, root);
        Some(root)
    }

    fn child(&mut self, shapes: &ShapeTable<H>, parent: usize, shape: ShapeId) -> Option<usize> {
        let view = shapes.get(shape).ok()?;
        let step = if view.is_extensible() {
            let (key, attributes) = view.at(Slot(view.len() as u32 - 1))?;
            Step::Property {
                key: abridged(&self.names.key(key)),
                attributes: abridged(&self.names.attributes(attributes)),
            }
        } else {
            Step::Closed
        };
        let edge = (parent, step);
        // If the node's shape still lives, this is another, whose key only has the same name.
        if let Some(&node) = self.children.get(&edge).filter(|&&node| !shapes.contains(self.ids[node])) {
            self.ids[node] = shape;
            return Some(node);
        }
        let node = self.push(Some(parent), edge.1.clone(), shape, shapes.origin(shape))?;
        self.children.insert(edge, node);
        Some(node)
    }

    fn dictionary(&mut self, shapes: &ShapeTable<H>, shape: ShapeId) -> Option<usize> {
        let origin = shapes.origin(shape);
        let root = self.root(shapes, shapes.get(shape).ok()?.tag(), origin)?;
        if shape.is_pinned() {
            let node = self.push(Some(root), Step::Prototype(None), shape, origin)?;
            self.by_id.insert(shape, node);
            return Some(node);
        }
        let group = (root, origin.position, origin.dictionary);
        if let Some(&node) = self.dictionaries.get(&group) {
            return Some(node);
        }
        let node = self.push(Some(root), Step::Dictionary(origin.dictionary), shape, origin)?;
        self.dictionaries.insert(group, node);
        Some(node)
    }

    fn push(&mut self, parent: Option<usize>, step: Step, id: ShapeId, origin: Origin) -> Option<usize> {
        self.reserve()?;
        let Origin { position, listed, .. } = origin;
        self.nodes.push(ShapeNode {
            parent,
            step,
            position,
            accesses: 0,
            kin: self.nodes.len(),
            listed,
            additions: 0,
            removals: 0,
            usual: None,
            removal: None,
        });
        self.ids.push(id);
        Some(self.nodes.len() - 1)
    }

    /// Notes that a site has led an object to this shape, here. Whoever made the shape may have been another.
    pub(super) fn reached(&mut self, shapes: &ShapeTable<H>, shape: ShapeId, access: Access, computed: bool) {
        let Some(node) = self.node(shapes, shape) else { return };
        let (node, way) = (&mut self.nodes[node], Addition { position: shapes.position(), computed });
        if access == Access::Delete {
            node.removals += 1;
            return;
        }
        node.additions += 1;
        node.usual = Some(match node.usual {
            Some((leader, lead)) if leader == way => (leader, lead + 1),
            Some((leader, lead @ 1..)) => (leader, lead - 1),
            _ => (way, 1),
        });
    }

    /// Copies what the table has learnt about shapes since their nodes were made.
    fn refresh(&mut self, shapes: &ShapeTable<H>) {
        for (&shape, &node) in &self.by_id {
            let (origin, node) = (shapes.origin(shape), &mut self.nodes[node]);
            if origin.listed && !node.listed {
                (node.listed, node.position) = (true, origin.position);
            }
            let removal = origin.removal.and_then(|(source, at)| Some((*self.by_id.get(&source)?, at)));
            node.removal = node.removal.or(removal);
        }
    }

    /// Calls no code of the host's.
    pub(crate) fn before_sweep(&mut self, shapes: &ShapeTable<H>) {
        self.refresh(shapes);
        self.by_id.retain(|&shape, _| shapes.is_marked(shape));
    }

    /// The nodes, with those of the live shapes that the program has made and no site has met.
    pub(super) fn nodes(&mut self, shapes: &ShapeTable<H>) -> Vec<ShapeNode> {
        let made = shapes.origins().filter(|(shape, origin)| origin.position.is_some() && !shape.is_pinned());
        let mut made: Vec<_> = made.map(|(shape, _)| shape).collect();
        made.sort_unstable();
        made.into_iter().for_each(|shape| _ = self.node(shapes, shape));
        self.refresh(shapes);

        let mut nodes = self.nodes.clone();
        let mut kinds = HashMap::<_, _, FxBuildHasher>::default();
        let mut first_roots = HashMap::<_, _, FxBuildHasher>::default();
        for (node, id) in nodes.iter_mut().zip(&self.ids) {
            if let Step::Root(name) = &mut node.step {
                node.kin = *first_roots.entry(id).or_insert(node.kin);
                *name = self.prototype_names.get(id).cloned().or(name.take());
                kinds.insert(id, name.clone());
            }
        }
        for (node, id) in nodes.iter_mut().zip(&self.ids) {
            if let Step::Prototype(name) = &mut node.step {
                *name = self.prototype_names.get(id).cloned().or_else(|| kinds.remove(id)?);
            }
        }
        nodes
    }
}
