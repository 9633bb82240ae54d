//! What the objects of one VM share, and when its shapes are reclaimed.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, Ref, RefCell, RefMut};
use core::fmt;

use crate::ic::Model;
use crate::raw::{Registry, fail};
use crate::shapes::ShapeId;
use crate::site::Types;
use crate::{Key, Options};

/// Shapes and caches may always grow by this many bytes between collections.
const MIN_GROWTH: usize = 256 << 10;
/// And by this many for each object, which pays for visiting it.
const GROWTH_PER_OBJECT: usize = 8;
const REENTERED: &str = "a realm was used from the `Hash`, `Eq`, `Clone` or `Drop` of one of its keys";

/// The shapes and caches that the objects of one VM share.
///
/// Cloning it makes another handle. It lives as long as any of its objects, and reclaims what they no
/// longer use whenever its shapes and caches have doubled.
pub struct Realm<V, K: Key = &'static str>(pub(crate) Rc<Shared<V, K>>);

pub(crate) struct Shared<V, K: Key> {
    pub(crate) registry: Registry<V, K>,
    /// Borrowed whenever the model may call a key's code, and never while a value's runs. No object
    /// changes shape behind a borrow.
    model: RefCell<Model<Types<K>>>,
    /// The shape of an object with no prototype and no properties.
    pub(crate) empty: ShapeId,
    /// The memory use at which the next collection is due.
    threshold: Cell<usize>,
    /// The objects that are being printed or serialised, outermost first.
    pub(crate) nesting: RefCell<Vec<u32>>,
}

impl<V, K: Key> Realm<V, K> {
    /// A realm with the default budgets.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// A realm with these budgets. Passing one is never an error: objects become dictionaries, and
    /// cache entries are evicted. Hits bypass the model, so [`Caching::Verify`](crate::Caching::Verify)
    /// does not check them.
    ///
    /// ```
    /// use hidden_class::{Limits, Object, Options, Realm};
    ///
    /// let limits = Limits { properties: 2, ..Limits::default() };
    /// let realm = Realm::with_options(Options { limits, cached_answers: 1000, ..Options::default() });
    /// assert!(Object::from_entries(&realm, [("x", 1), ("y", 2), ("z", 3)]).shape().is_dictionary());
    /// ```
    pub fn with_options(options: Options) -> Self {
        let mut model = Model::with_options(options);
        let (empty, threshold) = (model.root(None, ()), Cell::new(next_threshold(&model, 0)));
        let (registry, nesting) = (Registry::new(), RefCell::default());
        Self(Rc::new(Shared { registry, model: RefCell::new(model), empty, threshold, nesting }))
    }

    /// Whether the two are handles to the same realm.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// The number of shapes, including those that wait to be reclaimed.
    pub fn shape_count(&self) -> usize {
        self.0.model().shapes().len()
    }

    /// An estimate of the bytes that the objects, shapes and shared caches take, leaving out what keys
    /// and values own. It visits every object.
    pub fn memory_usage(&self) -> usize {
        self.0.model().memory_usage() + self.0.registry.bytes()
    }

    /// Reclaims unused shapes, keys and cache entries now. It frees no cycle of objects.
    pub fn collect(&self) {
        self.0.collect();
    }
}

impl<V, K: Key> Shared<V, K> {
    #[inline]
    pub(crate) fn model(&self) -> Ref<'_, Model<Types<K>>> {
        self.model.try_borrow().unwrap_or_else(|_| fail(REENTERED))
    }

    #[inline]
    pub(crate) fn model_mut(&self) -> RefMut<'_, Model<Types<K>>> {
        self.model.try_borrow_mut().unwrap_or_else(|_| fail(REENTERED))
    }

    /// The model, for work that may make shapes. A collection that is due runs first, when every
    /// shape in use belongs to an object.
    #[inline]
    pub(crate) fn model_to_grow(&self) -> RefMut<'_, Model<Types<K>>> {
        if self.model().memory_usage() >= self.threshold.get() {
            self.collect();
        }
        self.model_mut()
    }

    /// Guards a cached change of shape, which does not need the model.
    #[inline]
    pub(crate) fn assert_idle(&self) {
        drop(self.model_mut());
    }

    /// Frees a dead object's dictionary. If the model is busy, the next collection does.
    #[inline(never)]
    pub(crate) fn release(&self, shape: ShapeId) {
        if let Ok(mut model) = self.model.try_borrow_mut() {
            model.release(shape);
        }
    }

    #[cold]
    fn collect(&self) {
        self.registry.tidy();
        let mut model = self.model_mut();
        self.registry.shapes().chain([self.empty]).for_each(|shape| model.mark(shape, |_| {}));
        model.sweep(|_| true);
        self.threshold.set(next_threshold(&model, self.registry.span()));
    }
}

/// A small budget is collected more often, so that garbage does not fill it.
fn next_threshold<K: Key>(model: &Model<Types<K>>, objects: usize) -> usize {
    let (live, budget) = (model.memory_usage(), model.shapes().limits().shared_bytes);
    let headroom = budget.saturating_sub(live) / 2;
    let wanted = live.max(MIN_GROWTH).min(headroom.max(live / 4));
    live + wanted.max(objects * GROWTH_PER_OBJECT)
}

impl<V, K: Key> Clone for Realm<V, K> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<V, K: Key> Default for Realm<V, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V, K: Key> fmt::Debug for Realm<V, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Realm").field(&self.0.model).finish()
    }
}
