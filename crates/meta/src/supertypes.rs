//! A class's place in the hierarchy, and the checks on it.
//!
//! An ancestor at depth *d* is at index *d* of each descendant's array. An interface is in one of two
//! places of a cuckoo table. Neither check branches on its answer, which mixed classes would mispredict.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::{iter, mem};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::class::Kind;
use crate::{Class, Reason};

/// An insertion that has displaced this many ids starts again with a table twice the size.
const MAX_DISPLACED: usize = 32;

#[derive(Default)]
pub(crate) struct Supertypes {
    /// Root first.
    pub(crate) ancestors: Box<[Class]>,
    /// The ids of `interfaces`, and zeros. Its length is a power of two.
    table: Arc<[u64]>,
    /// Each after those that it extends. A class that adds none shares its parent's.
    pub(crate) interfaces: Arc<[Class]>,
    /// The interfaces that the class itself names.
    pub(crate) direct: Box<[Class]>,
}

impl Supertypes {
    pub(crate) fn of_root() -> Self {
        Self { table: table(&[]), ..Self::default() }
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
            ids = table(&interfaces);
        }
        if parent.depth() + 1 + interfaces.len() > Class::MAX_SUPERTYPES {
            return Err(Reason::TooManySupertypes);
        }
        let ancestors = parent.ancestors().iter().chain([parent]).cloned().collect();
        Ok(Self { ancestors, table: ids, interfaces, direct: direct.into() })
    }

    /// Gives up the handles that may be the last to their classes.
    pub(crate) fn release(&mut self, into: &mut Vec<Class>) {
        // The parent and the direct interfaces hold all the others.
        into.extend(self.ancestors.last().cloned());
        into.extend(mem::take(self).direct);
    }
}

#[inline]
fn places(id: u64, len: usize) -> [usize; 2] {
    [id as usize, (id >> 32) as usize].map(|hash| hash & len.wrapping_sub(1))
}

fn table(interfaces: &[Class]) -> Arc<[u64]> {
    let mut len = (interfaces.len() * 5 / 2).next_power_of_two();
    loop {
        let mut table: Vec<u64> = iter::repeat_n(0, len).collect();
        if interfaces.iter().all(|interface| insert(&mut table, interface.id().to_bits())) {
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
        if other.is_interface() {
            let (id, table) = (other.id().to_bits(), &*self.0.supertypes.table);
            let [first, second] = places(id, table.len());
            (table[first] == id) | (table[second] == id) | (self == other)
        } else {
            self.ancestors().get(other.depth()).unwrap_or(self) == other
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

    /// All the supertypes and then the class, each after its own supertypes.
    pub(crate) fn lineage(&self) -> impl DoubleEndedIterator<Item = &Self> {
        let (root, ancestors) = self.ancestors().split_at(self.depth().min(1));
        root.iter().chain(self.interfaces()).chain(ancestors).chain([self])
    }

    /// The parent, and the interfaces that the class itself names.
    pub(crate) fn direct_supertypes(&self) -> impl Iterator<Item = &Self> {
        self.parent().into_iter().chain(&self.0.supertypes.direct)
    }
}
