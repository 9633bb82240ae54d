//! Where shapes came from, for a host that explains them.
//!
//! Only the paths that make a shape write here. An origin goes when its shape does, so the history is no
//! larger than the table.

use alloc::boxed::Box;
use core::fmt;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use crate::{Error, ShapeId, Shapes};

/// The most places at which new dictionaries are counted. Any others count as having no position.
const MAX_CONVERSIONS: usize = 1 << 16;

/// A place in a program, in whatever encoding the host likes: a line, or a file's number and an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub u64);

/// Why an object became a dictionary. `Display` gives a clause that can follow "because".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DictionaryReason {
    /// It passed [`Limits::properties`](crate::Limits::properties), which is this.
    Properties(u16),
    /// It had a delete while past [`Limits::properties_on_delete`](crate::Limits::properties_on_delete).
    DeleteFromLarge(u16),
    /// Its tree had reached [`Limits::delete_shapes_per_root`](crate::Limits::delete_shapes_per_root).
    Deletes(u32),
    /// The table had reached [`Limits::shared_bytes`](crate::Limits::shared_bytes).
    Budget,
    /// It was [pinned](Shapes::pin).
    Pinned,
    /// The host asked for it, with these words.
    Requested(&'static str),
}

impl fmt::Display for DictionaryReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Properties(limit) => write!(f, "the object got more than {limit} properties"),
            Self::DeleteFromLarge(limit) => {
                write!(f, "a property was deleted from an object with more than {limit}")
            }
            Self::Deletes(limit) => write!(f, "deletes had made {limit} shapes for objects of this kind"),
            Self::Budget => f.write_str("the memory for shared shapes was used up"),
            Self::Pinned => f.write_str("the object is a prototype"),
            Self::Requested(words) => f.write_str(words),
        }
    }
}

/// Where a shape came from. See [`Shapes::keep_history`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// Where the program was when the shape was made: for a shared one, where its last property was added.
    pub position: Option<Position>,
    /// Whether all its properties were listed there at once, as by a literal.
    pub listed: bool,
    /// The first shape from which a delete led to this one, and where.
    pub removal: Option<(ShapeId, Option<Position>)>,
    /// Why it is a dictionary, if it is one.
    pub dictionary: Option<DictionaryReason>,
}

/// The objects that became dictionaries in one place for one reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversions {
    /// Where.
    pub position: Option<Position>,
    /// Why.
    pub reason: DictionaryReason,
    /// How many times.
    pub count: u64,
}

#[derive(Default)]
pub(crate) struct History {
    position: Option<Position>,
    /// Why the next dictionary is made.
    reason: Option<DictionaryReason>,
    origins: HashMap<ShapeId, Origin, FxBuildHasher>,
    conversions: HashMap<(Option<Position>, DictionaryReason), u64, FxBuildHasher>,
}

impl History {
    pub(crate) fn made(&mut self, shape: ShapeId) {
        let dictionary = if shape.is_pinned() { Some(DictionaryReason::Pinned) } else { self.reason };
        let (position, dictionary) = (self.position, dictionary.filter(|_| shape.is_dictionary()));
        self.origins.insert(shape, Origin { position, dictionary, ..Origin::default() });
        if let Some(reason) = dictionary.filter(|_| shape.is_volatile()) {
            let fits = self.conversions.len() < MAX_CONVERSIONS
                || self.conversions.contains_key(&(position, reason));
            *self.conversions.entry((position.filter(|_| fits), reason)).or_default() += 1;
        }
    }

    /// The first list that ends at a shape describes it better than whatever passed through it earlier.
    pub(crate) fn listed(&mut self, shape: ShapeId) {
        let origin = self.origins.entry(shape).or_default();
        if !origin.listed && self.position.is_some() {
            (origin.listed, origin.position) = (true, self.position);
        }
    }

    pub(crate) fn removed(&mut self, source: ShapeId, target: ShapeId) {
        self.origins.entry(target).or_default().removal.get_or_insert((source, self.position));
    }

    pub(crate) fn forget(&mut self, shape: ShapeId) {
        self.origins.remove(&shape);
    }
}

impl<K, A, T> Shapes<K, A, T> {
    /// From now on, notes the [`Origin`] of each new shape.
    pub fn keep_history(&mut self) {
        self.history.get_or_insert_with(Box::default);
    }

    /// Says where the program is. It does nothing unless the table [keeps a history](Self::keep_history).
    #[inline]
    pub fn set_position(&mut self, position: Option<Position>) {
        if let Some(history) = &mut self.history {
            history.position = position;
        }
    }

    /// The position that was last set.
    pub fn position(&self) -> Option<Position> {
        self.history.as_ref()?.position
    }

    /// What is known of where a live shape came from.
    pub fn origin(&self, shape: ShapeId) -> Origin {
        self.history.as_ref().and_then(|history| history.origins.get(&shape)).copied().unwrap_or_default()
    }

    /// The live shapes that have an origin, in no particular order.
    pub fn origins(&self) -> impl Iterator<Item = (ShapeId, Origin)> {
        self.history.iter().flat_map(|history| &history.origins).map(|(&shape, &origin)| (shape, origin))
    }

    /// Where and why objects have become dictionaries, dead ones included and pinned ones left out, in no
    /// particular order.
    pub fn conversions(&self) -> impl Iterator<Item = Conversions> {
        let counts = self.history.iter().flat_map(|history| &history.conversions);
        counts.map(|(&(position, reason), &count)| Conversions { position, reason, count })
    }

    #[inline]
    pub(crate) fn note(&mut self, write: impl FnOnce(&mut History)) {
        if let Some(history) = &mut self.history {
            write(history);
        }
    }

    /// The error for a limit. The dictionary that follows it gets this reason.
    #[inline]
    pub(crate) fn needs_dictionary(&mut self, reason: DictionaryReason) -> Error {
        self.note(|history| history.reason = Some(reason));
        Error::NeedsDictionary
    }

    pub(crate) fn sweep_history(&mut self) {
        if let Some(mut history) = self.history.take() {
            history.origins.retain(|&shape, _| self.contains(shape));
            self.history = Some(history);
        }
    }
}
