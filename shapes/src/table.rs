//! The table that owns every shape.
//!
//! Shared shapes are nodes of a forest, one tree per tag. A node's parent has the same properties
//! but the last, or the same properties and is extensible. So each list of properties has exactly
//! one node, and every other change is made by walking down from an ancestor.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{BuildHasher, Hash};

use hashbrown::{HashMap, HashTable};
use rustc_hash::FxBuildHasher;
use slotmap::{Key, SlotMap, new_key_type};

use crate::dictionaries::Dictionaries;
use crate::dictionary::{Dictionary, Entry};
use crate::history::History;
use crate::id::{IdHasher, Ids};
use crate::layout::Layout;
use crate::transition::Edit;
use crate::{Error, Flags, Limits, ShapeId};

/// Keys may be text from scripts, so their hash is seeded. Ids use faster ones.
pub(crate) type KeyHasher = foldhash::fast::RandomState;

new_key_type! {
    pub(crate) struct NodeKey;
    pub(crate) struct TreeKey;
    pub(crate) struct LayoutKey;
}

/// A shared shape.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) id: ShapeId,
    /// Null for a root.
    pub(crate) parent: NodeKey,
    /// A child that adds a property, unless that has died. Most nodes have no other, and so need no hashing.
    pub(crate) child: NodeKey,
    /// Whether it has ever had children in `additions`.
    pub(crate) branches: bool,
    pub(crate) tree: TreeKey,
    /// Null when `len` is zero.
    pub(crate) layout: LayoutKey,
    pub(crate) len: u16,
    pub(crate) extensible: bool,
    pub(crate) marked: bool,
    /// Counts towards [`Limits::delete_shapes_per_root`].
    pub(crate) made_by_delete: bool,
    /// Carries a dictionary's back-off through its time as a shared shape.
    pub(crate) backoff: u8,
}

pub(crate) struct Tree<T> {
    pub(crate) tag: T,
    /// The live shapes that deletes have made, and what is remembered of the reclaimed ones.
    pub(crate) delete_shapes: u32,
    pub(crate) wasted_shapes: u32,
}

/// An entry of an index of nodes. It keeps its hash, so that growing calls no host code.
pub(crate) struct Hashed {
    pub(crate) hash: u64,
    pub(crate) node: NodeKey,
}

/// A table of shapes with keys `K`, attributes `A` and tags `T`.
///
/// A *tag* is whatever else objects must agree on to share a shape, such as their class or
/// prototype. The table only compares tags.
///
/// The methods come in three groups: transitions between bare ids
/// ([`with_added`](Self::with_added), …), operations on objects ([`add`](Self::add), …), and
/// reclamation ([`mark`](Self::mark), [`sweep`](Self::sweep)).
pub struct Shapes<K, A = Flags, T = ()> {
    pub(crate) nodes: SlotMap<NodeKey, Node>,
    pub(crate) trees: SlotMap<TreeKey, Tree<T>>,
    pub(crate) layouts: SlotMap<LayoutKey, Layout<K, A>>,
    pub(crate) by_id: HashMap<ShapeId, NodeKey, IdHasher>,
    /// Roots, by tag.
    pub(crate) roots: HashTable<Hashed>,
    /// The other children that add a property, by parent, key and attributes.
    pub(crate) additions: HashTable<Hashed>,
    /// The results of all other transitions.
    pub(crate) edits: HashMap<(NodeKey, Edit<A>), NodeKey, FxBuildHasher>,
    pub(crate) dictionaries: Dictionaries<Dictionary<K, A, T>>,
    /// Keys that were added to dictionaries after those had been marked.
    pub(crate) late_keys: Vec<K>,
    /// The room of small dictionaries that the last sweep freed, for those that come next.
    pub(crate) spare_entries: Vec<Vec<Entry<K, A>>>,
    pub(crate) layout_entries: usize,
    pub(crate) dictionary_entries: usize,
    pub(crate) hasher: KeyHasher,
    pub(crate) ids: Ids,
    pub(crate) limits: Limits,
    pub(crate) history: Option<Box<History>>,
}

impl<K, A, T> Shapes<K, A, T> {
    /// An empty table with the default limits.
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// An empty table with the given limits.
    pub fn with_limits(limits: Limits) -> Self {
        Self {
            nodes: SlotMap::with_key(),
            trees: SlotMap::with_key(),
            layouts: SlotMap::with_key(),
            by_id: HashMap::default(),
            roots: HashTable::new(),
            additions: HashTable::new(),
            edits: HashMap::default(),
            dictionaries: Dictionaries::new(),
            late_keys: Vec::new(),
            spare_entries: Vec::new(),
            layout_entries: 0,
            dictionary_entries: 0,
            hasher: KeyHasher::default(),
            ids: Ids::default(),
            limits,
            history: None,
        }
    }

    /// The table's limits.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The number of shapes, dictionaries included.
    pub fn len(&self) -> usize {
        self.nodes.len() + self.dictionaries.len()
    }

    /// Whether the table has no shapes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `shape` is a live shape of this table.
    pub fn contains(&self, shape: ShapeId) -> bool {
        if shape.is_dictionary() {
            self.dictionaries.get(shape).is_some()
        } else {
            self.by_id.contains_key(&shape)
        }
    }

    /// An id that no shape of any table has, or will have.
    pub fn unused_id(&mut self) -> ShapeId {
        self.ids.shared()
    }

    /// An estimate, in O(1), of the bytes that the shapes take. What keys and tags own is left out.
    #[inline]
    pub fn memory_usage(&self) -> usize {
        self.shared_bytes()
            + self.dictionaries.len() * (size_of::<Dictionary<K, A, T>>() + 64)
            + self.dictionary_entries * Dictionary::<K, A, T>::ENTRY_BYTES
    }

    #[inline]
    pub(crate) fn shared_bytes(&self) -> usize {
        // Up to two index entries per node, in tables that are about half full.
        self.nodes.len() * (size_of::<Node>() + 64)
            + self.trees.len() * size_of::<Tree<T>>()
            + self.edits.len() * 2 * size_of::<(NodeKey, Edit<A>, NodeKey)>()
            + self.layouts.len() * size_of::<Layout<K, A>>()
            + self.layout_entries * Layout::<K, A>::ENTRY_BYTES
    }

    /// The node of a shared shape.
    #[inline]
    pub(crate) fn node_key(&self, shape: ShapeId) -> Result<NodeKey, Error> {
        match self.by_id.get(&shape) {
            Some(&node) => Ok(node),
            None if self.contains(shape) => Err(Error::NeedsDictionary),
            None => Err(Error::UnknownShape),
        }
    }

    #[inline]
    pub(crate) fn properties_of(&self, node: &Node) -> &[(K, A)] {
        let layout = self.layouts.get(node.layout);
        layout.map_or(&[], |layout| &layout.entries()[..node.len.into()])
    }

    /// Enters `node` in the table under a new id.
    pub(crate) fn insert_node(&mut self, node: Node) -> NodeKey {
        let id = self.ids.shared();
        let key = self.nodes.insert(Node { id, ..node });
        self.by_id.insert(id, key);
        self.note(|history| history.made(id));
        key
    }
}

impl<K, A, T: Eq + Hash> Shapes<K, A, T> {
    /// The shape of objects that have this tag and no properties.
    pub fn root(&mut self, tag: T) -> ShapeId {
        let root = self.root_node(tag);
        self.nodes[root].id
    }

    pub(crate) fn root_node(&mut self, tag: T) -> NodeKey {
        let hash = self.hasher.hash_one(&tag);
        let same_tag = |root: &Hashed| self.trees[self.nodes[root.node].tree].tag == tag;
        if let Some(root) = self.roots.find(hash, same_tag) {
            return root.node;
        }
        let tree = self.trees.insert(Tree { tag, delete_shapes: 0, wasted_shapes: 0 });
        let node = self.insert_node(Node {
            id: ShapeId::NONE,
            parent: NodeKey::null(),
            child: NodeKey::null(),
            branches: false,
            tree,
            layout: LayoutKey::null(),
            len: 0,
            extensible: true,
            marked: false,
            made_by_delete: false,
            backoff: 0,
        });
        self.roots.insert_unique(hash, Hashed { hash, node }, |root| root.hash);
        node
    }
}

impl<K, A, T> Default for Shapes<K, A, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, A, T> fmt::Debug for Shapes<K, A, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shapes")
            .field("shared", &self.nodes.len())
            .field("dictionaries", &self.dictionaries.len())
            .finish_non_exhaustive()
    }
}
