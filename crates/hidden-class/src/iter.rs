//! Enumeration. An iterator copies the keys when it is made, and borrows nothing between steps.

use alloc::vec::{self, Vec};
use core::fmt;
use core::iter::FusedIterator;

use crate::error::known;
use crate::shapes::{Property, ShapeId, Slot};
use crate::{Flags, Key, Object};

impl<V, K: Key> Object<V, K> {
    /// The own keys and clones of their values, in insertion order.
    ///
    /// The object may change meanwhile. Of the keys that it had at the start, each is visited if the
    /// object has it when its turn comes, with the value that it has then. No other key is.
    ///
    /// ```
    /// # use hidden_class::{Object, Realm};
    /// let object = Object::from_entries(&Realm::new(), [("a", 1), ("b", 2), ("c", 3)]);
    /// let mut entries = object.iter();
    /// assert_eq!(entries.next(), Some(("a", 1)));
    /// object.remove("b")?;
    /// object.insert("c", 30)?;
    /// object.insert("d", 4)?;
    /// assert_eq!(entries.collect::<Vec<_>>(), [("c", 30)]);
    /// # Ok::<(), hidden_class::Error>(())
    /// ```
    pub fn iter(&self) -> Iter<V, K> {
        Iter(self.cursor())
    }

    /// The own keys, by the rules of [`iter`](Self::iter).
    pub fn keys(&self) -> Keys<V, K> {
        Keys(self.cursor())
    }

    /// Clones of the own values, by the rules of [`iter`](Self::iter).
    pub fn values(&self) -> Values<V, K> {
        Values(self.cursor())
    }

    pub(crate) fn cursor(&self) -> Cursor<V, K> {
        let (model, shape) = (self.0.realm.model(), self.shape());
        let properties = known(model.shapes().get(shape)).iter().map(|(key, found)| (key.clone(), found));
        let remaining = properties.collect::<Vec<_>>().into_iter();
        Cursor { object: self.clone(), shape, remaining, required: Flags::NONE }
    }
}

/// The keys that are still to come, and still there, with their slots.
pub(crate) struct Cursor<V, K: Key> {
    object: Object<V, K>,
    /// The shape that `remaining` describes.
    shape: ShapeId,
    remaining: vec::IntoIter<(K, Property<Flags>)>,
    required: Flags,
}

impl<V, K: Key> Cursor<V, K> {
    fn step(
        &mut self,
        take: impl Fn(&mut vec::IntoIter<(K, Property<Flags>)>) -> Option<(K, Property<Flags>)>,
    ) -> Option<(K, Slot)> {
        loop {
            let (key, then) = take(&mut self.remaining)?;
            let unchanged = self.object.shape() == self.shape && !self.shape.is_dictionary();
            let now = if unchanged { Some(then) } else { self.object.find(&key) };
            if let Some(now) = now.filter(|now| now.attributes.contains(self.required)) {
                return Some((key, now.slot));
            }
        }
    }

    pub(crate) fn advance(&mut self) -> Option<(K, Slot)> {
        self.step(Iterator::next)
    }
}

/// Declares an iterator over a [`Cursor`].
macro_rules! iterator {
    ($(#[$doc:meta])* $name:ident<V $(: $bound:ident)?> -> $item:ty, |$key:pat_param, $value:pat_param| $make:expr) => {
        $(#[$doc])*
        pub struct $name<V, K: Key>(Cursor<V, K>);

        impl<V, K: Key> $name<V, K> {
            /// Skips the properties that are not [`Flags::ENUMERABLE`].
            #[must_use]
            pub fn enumerable(mut self) -> Self {
                self.0.required = Flags::ENUMERABLE;
                self
            }
        }

        impl<V $(: $bound)?, K: Key> $name<V, K> {
            fn item(&self, ($key, slot): (K, Slot)) -> $item {
                let $value = |read: fn(&V) -> V| self.0.object.0.slots.read(slot, read);
                $make
            }
        }

        impl<V $(: $bound)?, K: Key> Iterator for $name<V, K> {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                self.0.advance().map(|found| self.item(found))
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (0, Some(self.0.remaining.len()))
            }
        }

        impl<V $(: $bound)?, K: Key> DoubleEndedIterator for $name<V, K> {
            fn next_back(&mut self) -> Option<$item> {
                self.0.step(DoubleEndedIterator::next_back).map(|found| self.item(found))
            }
        }

        impl<V $(: $bound)?, K: Key> FusedIterator for $name<V, K> {}

        impl<V, K: Key> fmt::Debug for $name<V, K> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

iterator! {
    /// An object's keys and values, from [`Object::iter`].
    Iter<V: Clone> -> (K, V), |key, value| (key, value(V::clone))
}

iterator! {
    /// An object's keys, from [`Object::keys`].
    Keys<V> -> K, |key, _| key
}

iterator! {
    /// An object's values, from [`Object::values`].
    Values<V: Clone> -> V, |_key, value| value(V::clone)
}

/// The values are cloned, since other handles may lead to the object.
impl<V: Clone, K: Key> IntoIterator for Object<V, K> {
    type Item = (K, V);
    type IntoIter = Iter<V, K>;

    fn into_iter(self) -> Iter<V, K> {
        self.iter()
    }
}

impl<V: Clone, K: Key> IntoIterator for &Object<V, K> {
    type Item = (K, V);
    type IntoIter = Iter<V, K>;

    fn into_iter(self) -> Iter<V, K> {
        self.iter()
    }
}
