//! A class's place in the hierarchy, and the checks on it.
//!
//! The id of a class at depth *d* is at index *d* of its own array and of each descendant's. That of an
//! interface is in one of two places of a cuckoo table. Indices are masked and not tested, so neither check
//! has a branch that mixed classes would mispredict.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::{iter, mem};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::class::Kind;
use crate::{Class, ClassId, Reason};

/// An insertion that has displaced this many ids starts again with a table twice the size.
const MAX_DISPLACED: usize = 32;

#[derive(Default)]
#[repr(C)]
pub(crate) struct Supertypes {
    /// The ids of `ancestors` and of the class itself, and zeros. Its length is a power of two.
    by_depth: Box<[u64]>,
    /// Root first.
    pub(crate) ancestors: Box<[Class]>,
    /// The ids of `interfaces` and of an interface itself, and zeros. Its length is a power of two.
    table: Arc<[u64]>,
    /// Each after those that it extends. A class that adds none shares its parent's.
    pub(crate) interfaces: Arc<[Class]>,
    /// The interfaces that the class itself names.
    pub(crate) direct: Box<[Class]>,
}

impl Supertypes {
    pub(crate) fn of_root() -> Self {
        Self { table: table(&[], None), ..Self::default() }
    }

    /// Applies the rules of inheritance to a class that names these supertypes.
    pub(crate) fn checked(kind: Kind, parent: Option<&Class>, direct: Vec<Class>) -> Result<Self, Reason> {
        if let Some(class) = direct.iter().find(|class| !class.is_interface()) {
            return Err(Reason::NotAnInterface(class.name().into()));
        }
        match parent.filter(|&parent| parent != Class::root()) {
            Some(parent) if kind == Kind::Value => Err(Reason::ValueParent(parent.name().into())),
            Some(parent) if parent.is_interface() => Err(Reason::NotAClass(parent.name().into())),
            Some(parent) if parent.is_final() => Err(Reason::FinalParent(parent.name().into())),
            parent => Self::new(parent.unwrap_or(Class::root()), direct),
        }
    }

    pub(crate) fn new(parent: &Class, direct: Vec<Class>) -> Result<Self, Reason> {
        let inherited = &parent.0.supertypes;
        let (mut interfaces, mut ids) = (inherited.interfaces.clone(), inherited.table.clone());
        if direct.iter().any(|interface| !parent.is_subclass_of(interface)) {
            let added = direct.iter().flat_map(|interface| interface.interfaces().iter().chain([interface]));
            let all: IndexSet<_, FxBuildHasher> = parent.interfaces().iter().chain(added).collect();
            interfaces = all.into_iter().cloned().collect();
            ids = table(&interfaces, None);
        }
        if parent.depth() + 1 + interfaces.len() > Class::MAX_SUPERTYPES {
            return Err(Reason::TooManySupertypes);
        }
        let ancestors = parent.ancestors().iter().chain([parent]).cloned().collect();
        Ok(Self { by_depth: Box::default(), ancestors, table: ids, interfaces, direct: direct.into() })
    }

    /// Makes these the supertypes of the class with this id.
    pub(crate) fn of(mut self, id: ClassId, kind: Kind) -> Self {
        if kind == Kind::Interface {
            self.table = table(&self.interfaces, Some(id));
        }
        let inherited = self.ancestors.last().map_or(&[][..], |parent| &parent.0.supertypes.by_depth);
        let mut ids = inherited.to_vec();
        ids.resize((self.ancestors.len() + 1).next_power_of_two(), 0);
        ids[self.ancestors.len()] = id.to_bits();
        self.by_depth = ids.into();
        self
    }

    /// Gives up the handles that may be the last to their classes.
    pub(crate) fn release(&mut self, into: &mut Vec<Class>) {
        // The parent and the direct interfaces hold all the others.
        into.extend(self.ancestors.last().cloned());
        into.extend(mem::take(self).direct);
    }
}

/// Makes the compiler put a branch aside, so that the other runs straight through.
#[cold]
#[inline(always)]
fn out_of_line() {}

#[inline]
fn places(id: u64, len: usize) -> [usize; 2] {
    [id as usize, (id >> 32) as usize].map(|hash| hash & len.wrapping_sub(1))
}

fn table(interfaces: &[Class], own: Option<ClassId>) -> Arc<[u64]> {
    let ids = interfaces.iter().map(Class::id).chain(own);
    let mut len = (ids.clone().count() * 5 / 2).next_power_of_two();
    loop {
        let mut table: Vec<u64> = iter::repeat_n(0, len).collect();
        if ids.clone().all(|id| insert(&mut table, id.to_bits())) {
            return table.into();
        }
        len *= 2;
    }
}

fn insert(table: &mut [u64], mut id: u64) -> bool {
    let mut place = usize::MAX;
    (0..MAX_DISPLACED).any(|_| {
        let [first, second] = places(id, table.len());
        place = if place == first { second } else { first };
        id = mem::replace(&mut table[place], id);
        id == 0
    })
}

impl Class {
    /// Whether this class is `other`, extends it or implements it, at any distance. It takes O(1).
    #[inline]
    pub fn is_subclass_of(&self, other: &Self) -> bool {
        let (id, Supertypes { by_depth, table, .. }) = (other.id().to_bits(), &self.0.supertypes);
        if other.is_interface() {
            out_of_line();
            let [first, second] = places(id, table.len());
            (table[first] == id) | (table[second] == id)
        } else {
            by_depth[other.depth() & by_depth.len().wrapping_sub(1)] == id
        }
    }

    /// [`is_subclass_of`](Self::is_subclass_of), the other way round.
    #[inline]
    pub fn is_superclass_of(&self, other: &Self) -> bool {
        other.is_subclass_of(self)
    }

    /// The class that this one extends. Only the root has none; an interface's is the root.
    #[inline]
    pub fn parent(&self) -> Option<&Self> {
        self.ancestors().last()
    }

    /// The classes that this one extends, from the root to its parent.
    #[inline]
    pub fn ancestors(&self) -> &[Self] {
        &self.0.supertypes.ancestors
    }

    /// The number of ancestors.
    #[inline]
    pub fn depth(&self) -> usize {
        self.ancestors().len()
    }

    /// All the interfaces that this class implements or extends, each after those that it extends.
    pub fn interfaces(&self) -> &[Self] {
        &self.0.supertypes.interfaces
    }

    /// All the supertypes and then the class, each after its own supertypes: the root, the interfaces, and the
    /// other ancestors. Reversed, it is the order in which members are looked for.
    pub fn lineage(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let (root, ancestors) = self.ancestors().split_at(self.depth().min(1));
        root.iter().chain(self.interfaces()).chain(ancestors).chain([self])
    }

    /// The parent, and the interfaces that the class itself names.
    pub(crate) fn direct_supertypes(&self) -> impl Iterator<Item = &Self> {
        self.parent().into_iter().chain(&self.0.supertypes.direct)
    }
}
