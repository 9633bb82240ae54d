//! Moving an object between a shared shape and a dictionary.

use alloc::vec::Vec;
use core::hash::Hash;

use crate::dictionary::Dictionary;
use crate::{Attributes, DictionaryReason, Error, ShapeId, Shapes, Slot, Storage};

/// Sharing costs about as much per property as this many cached reads save.
const READS_PER_PROPERTY: u64 = 16;
/// Keeps the wait within the read counter.
const MAX_BACKOFF: u8 = 16;

impl<K: Eq + Hash + Clone, A: Attributes, T: Eq + Hash + Clone> Shapes<K, A, T> {
    /// Gives the object a dictionary, unless it has one. Its properties keep their slots.
    ///
    /// The table does this by itself at its limits. Do it earlier for an object known to be a map.
    pub fn make_dictionary(&mut self, object: &mut impl Storage) -> Result<(), Error> {
        self.make_dictionary_because(object, "the VM asked for that")
    }

    /// Like [`make_dictionary`](Self::make_dictionary), with the words for its [`DictionaryReason`].
    pub fn make_dictionary_because(
        &mut self,
        object: &mut impl Storage,
        reason: &'static str,
    ) -> Result<(), Error> {
        self.needs_dictionary(DictionaryReason::Requested(reason));
        self.dictionary_of(object).map(drop)
    }

    /// Gives the object a dictionary whose id it keeps for life, and returns that id.
    ///
    /// The id then names the object itself, and no transition cached for other objects applies to
    /// it. That is what a prototype needs.
    pub fn pin(&mut self, object: &mut impl Storage) -> Result<ShapeId, Error> {
        let shape = object.shape();
        if shape.is_pinned() {
            return self.get(shape).map(|_| shape);
        }
        let pinned = if shape.is_dictionary() {
            let pinned = self.dictionaries.pin(shape).ok_or(Error::UnknownShape)?;
            self.note(|history| history.forget(shape));
            self.note(|history| history.made(pinned));
            pinned
        } else {
            self.dictionary_from(shape, true)?
        };
        object.set_shape(pinned);
        Ok(pinned)
    }

    /// A new dictionary with this tag and no properties, for one object. `reason` is as for
    /// [`make_dictionary_because`](Self::make_dictionary_because).
    pub fn empty_dictionary(&mut self, tag: T, reason: &'static str) -> ShapeId {
        self.needs_dictionary(DictionaryReason::Requested(reason));
        let room = self.spare_entries.pop().unwrap_or_default();
        self.install(Dictionary::new(room, &[], self.hasher.clone(), tag, true, 0), false)
    }

    /// Returns a dictionary object to a shared shape, with its values put in insertion order.
    ///
    /// # Errors
    /// [`Error::NeedsDictionary`] if it is pinned or would pass a limit.
    pub fn share(&mut self, object: &mut impl Storage) -> Result<(), Error> {
        let shape = object.shape();
        let view = self.get(shape)?;
        if !shape.is_dictionary() {
            return Ok(());
        }
        if shape.is_pinned() || view.len() > self.limits.properties.into() {
            return Err(Error::NeedsDictionary);
        }
        let (properties, slots): (Vec<_>, Vec<_>) =
            view.iter().map(|(key, p)| ((key.clone(), p.attributes), p.slot)).unzip();
        let (tag, extensible) = (view.tag().clone(), view.is_extensible());
        let root = self.root_node(tag);
        let target = self.replay(root, &properties, extensible)?;

        let node = &mut self.nodes[target];
        node.backoff =
            node.backoff.max(self.dictionaries.get(shape).map_or(0, |dictionary| dictionary.backoff));
        gather(object, slots);
        object.set_shape(node.id);
        self.release(shape);
        Ok(())
    }

    /// Counts a read that a shared shape would have made faster, and [shares](Self::share) a
    /// dictionary that has had many since its last add or remove. Returns whether it did, in which
    /// case slots have moved. Each attempt doubles the wait for the next.
    #[inline]
    pub fn share_if_settled(&mut self, object: &mut impl Storage) -> bool {
        let Some(dictionary) = self.dictionaries.get_mut(object.shape()) else {
            return false;
        };
        dictionary.quiet_reads = dictionary.quiet_reads.saturating_add(1);
        let wait = ((dictionary.entries.len() as u64 + 4) * READS_PER_PROPERTY) << dictionary.backoff;
        if u64::from(dictionary.quiet_reads) < wait {
            return false;
        }
        dictionary.quiet_reads = 0;
        dictionary.backoff = MAX_BACKOFF.min(dictionary.backoff + 1);
        self.share(object).is_ok()
    }

    #[inline]
    pub(crate) fn dictionary_of(
        &mut self,
        object: &mut impl Storage,
    ) -> Result<&mut Dictionary<K, A, T>, Error> {
        let mut shape = object.shape();
        if !shape.is_dictionary() {
            shape = self.dictionary_from(shape, false)?;
            object.set_shape(shape);
        }
        self.dictionaries.get_mut(shape).ok_or(Error::UnknownShape)
    }

    /// A new dictionary with the properties of a shared shape.
    #[cold]
    fn dictionary_from(&mut self, shared: ShapeId, pinned: bool) -> Result<ShapeId, Error> {
        let node = self.nodes[self.node_key(shared)?];
        let tag = self.trees[node.tree].tag.clone();
        let dictionary = Dictionary::new(
            self.spare_entries.pop().unwrap_or_default(),
            self.properties_of(&node),
            self.hasher.clone(),
            tag,
            node.extensible,
            node.backoff,
        );
        self.dictionary_entries += dictionary.entries.len();
        Ok(self.install(dictionary, pinned))
    }

    #[inline(always)]
    fn install(&mut self, dictionary: Dictionary<K, A, T>, pinned: bool) -> ShapeId {
        let shape = self.ids.dictionary(pinned);
        self.dictionaries.insert(shape, dictionary);
        self.note(|history| history.made(shape));
        shape
    }
}

/// Moves the value in `sources[n]` to slot `n`, one cycle of the permutation at a time.
fn gather(object: &mut impl Storage, mut sources: Vec<Slot>) {
    for start in (0..sources.len()).map(Slot::at) {
        let mut at = start;
        loop {
            let source = core::mem::replace(&mut sources[at.index()], at);
            if source == start {
                break;
            }
            object.swap(at, source);
            at = source;
        }
    }
}
