//! Literals: objects that are made complete, in a shape that is worked out once.

use alloc::boxed::Box;
use core::fmt;

use crate::handle::Handle;
use crate::object::inline;
use crate::{Flags, Key, Object, Realm};

/// A list of keys and a prototype, from which objects are built without any look-up.
///
/// Keep one for each object literal or constructor in a program.
///
/// ```
/// use hidden_class::{Realm, Template};
///
/// let point = Template::new(&Realm::new(), ["x", "y"]);
/// let (a, b) = (point.build([1, 2]), point.build([3, 4]));
/// assert_eq!((a.get("y"), a.shape()), (Some(2), b.shape()));
/// ```
pub struct Template<V, K: Key = &'static str> {
    /// Has the shape and prototype that objects start with, and so keeps them alive. It has no values,
    /// and is never read.
    pattern: Object<V, K>,
    keys: Box<[K]>,
    /// Whether the pattern's shape has the keys. If not, it is empty and they are inserted one by one.
    complete: bool,
    capacity: u16,
}

impl<V, K: Key> Template<V, K> {
    /// A template for objects with these keys and no prototype. A key that is repeated keeps its first
    /// place and gets its last value.
    pub fn new(realm: &Realm<V, K>, keys: impl IntoIterator<Item = K>) -> Self {
        Self::from_pattern(Object::with_capacity(realm, 0), keys.into_iter().collect())
    }

    /// A template for objects with these keys that inherit from `prototype`.
    pub fn with_prototype(prototype: &Object<V, K>, keys: impl IntoIterator<Item = K>) -> Self {
        Self::from_pattern(prototype.child(0), keys.into_iter().collect())
    }

    fn from_pattern(pattern: Object<V, K>, keys: Box<[K]>) -> Self {
        let capacity = inline(keys.len());
        let properties = keys.iter().map(|key| (key, Flags::PLAIN));
        let shape = pattern.model_to_edit().with_added(pattern.shape(), properties);
        let shape = shape.ok().filter(|_| usize::from(capacity) == keys.len());
        pattern.0.shape.set(shape.unwrap_or(pattern.shape()));
        Self { pattern, keys, complete: shape.is_some(), capacity }
    }

    /// Gives each object room for `additional` properties that will be added later.
    #[must_use]
    pub fn reserve(mut self, additional: usize) -> Self {
        self.capacity = self.capacity.max(inline(self.keys.len().saturating_add(additional)));
        self
    }

    /// The keys, in order.
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// A new object with these values, in the order of the keys.
    ///
    /// # Panics
    /// If there is not exactly one value for each key.
    #[inline]
    pub fn build(&self, values: impl IntoIterator<Item = V>) -> Object<V, K> {
        let mut values = values.into_iter();
        let (object, taken) = if self.complete {
            let object = self.start(&mut values);
            let taken = object.len();
            (object, taken)
        } else {
            self.build_by_key(&mut values)
        };
        assert!(taken == self.keys.len() && values.next().is_none(), "a template needs one value per key");
        object
    }

    #[inline]
    fn start(&self, values: &mut impl Iterator<Item = V>) -> Object<V, K> {
        let (pattern, prototype) = (&self.pattern.0, self.pattern.prototype().map(|prototype| prototype.0));
        Object(Handle::new(&pattern.realm, prototype, pattern.shape.get(), self.capacity, values))
    }

    #[cold]
    fn build_by_key(&self, values: impl Iterator<Item = V>) -> (Object<V, K>, usize) {
        let (mut object, mut taken) = (self.start(&mut core::iter::empty()), 0);
        object.extend(self.keys.iter().cloned().zip(values).inspect(|_| taken += 1));
        (object, taken)
    }
}

impl<V, K: Key> Clone for Template<V, K> {
    fn clone(&self) -> Self {
        Self { pattern: self.pattern.clone(), keys: self.keys.clone(), ..*self }
    }
}

impl<V, K: Key + fmt::Debug> fmt::Debug for Template<V, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Template").field(&self.keys).finish()
    }
}
