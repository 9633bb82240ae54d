//! Literals: objects that are made complete, in a shape that is worked out once.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use crate::object::inline;
use crate::raw::Handle;
use crate::{Flags, Key, Object, Realm};

const MISCOUNT: &str = "a template needs one value for each key";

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
        let shape = pattern.model_to_edit().with_added(pattern.shape(), properties).ok();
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
        if !self.complete {
            return self.build_by_key(values.into_iter().collect());
        }
        let object = self.start();
        for value in values {
            assert!(object.len() < self.keys.len(), "{MISCOUNT}");
            object.0.slots.push(value);
        }
        assert!(object.len() == self.keys.len(), "{MISCOUNT}");
        object
    }

    #[inline(always)]
    fn start(&self) -> Object<V, K> {
        let (pattern, prototype) = (&self.pattern.0, self.pattern.prototype().map(|prototype| prototype.0));
        Object(Handle::new(&pattern.realm, prototype, pattern.shape.get(), self.capacity))
    }

    #[cold]
    fn build_by_key(&self, values: Vec<V>) -> Object<V, K> {
        assert!(values.len() == self.keys.len(), "{MISCOUNT}");
        let mut object = self.start();
        object.extend(self.keys.iter().cloned().zip(values));
        object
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
