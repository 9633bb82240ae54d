//! The join of rules and properties: a rule that rests on a look-up shares that look-up's cache entry, and
//! so ends with it.

use alloc::rc::Rc;
use core::fmt;

use hidden_class_shapes::{Error, ShapeId, Slot};

use crate::entry::{Cached, Entry};
use crate::{Host, Load, Model, SiteCache};

/// Tells whether a look-up still has the answer that it had. See [`Model::watch`].
#[derive(Clone)]
pub struct Watch {
    shape: ShapeId,
    /// An own slot of a shared shape has no entry, and is true for ever.
    entry: Option<(Rc<dyn Placed>, Slot)>,
}

/// An entry, whatever its host.
trait Placed {
    fn slot(&self) -> Option<Slot>;
}

impl<O> Placed for Entry<O> {
    fn slot(&self) -> Option<Slot> {
        self.is_alive().then(|| self.slot.get())
    }
}

impl Watch {
    /// The shape in which the look-up started.
    pub fn shape(&self) -> ShapeId {
        self.shape
    }

    /// Whether the answer is certain to be the same.
    #[inline]
    pub fn holds(&self) -> bool {
        self.entry.as_ref().is_none_or(|(entry, slot)| entry.slot() == Some(*slot))
    }
}

impl fmt::Debug for Watch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("shape", &self.shape).field("holds", &self.holds()).finish()
    }
}

impl<H: Host<Object: 'static>> Model<H> {
    /// Where to read `key`, and a watch on that answer for [`Binding::resting_on`](super::Binding::resting_on).
    /// There is none if the answer cannot be cached, as for a dictionary.
    ///
    /// # Errors
    /// As for [`lookup`](Self::lookup).
    pub fn watch(&mut self, key: &H::Key, shape: ShapeId) -> Result<(Load<H::Object>, Option<Watch>), Error> {
        let mut cache = SiteCache::new();
        let answer = self.lookup_in(&mut cache, key, shape)?;
        let watch = cache.cached(shape).map(|cached| match cached {
            Cached::Word(_) => Watch { shape, entry: None },
            Cached::Entry(entry) => {
                let slot = entry.slot.get();
                Watch { shape, entry: Some((entry, slot)) }
            }
        });
        Ok((answer, watch))
    }
}
