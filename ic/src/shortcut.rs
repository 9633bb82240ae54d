//! Long chains of prototypes. A miss walks one only as far as a prototype for which the key's table has an answer.
//!
//! A long walk leaves such answers behind, at distances that double. They are entries like any other, and are
//! withdrawn in the same way. So reading through each link of a chain of *n* takes O(*n*) while it grows, and
//! O(*n* log *n*) in any order.

use alloc::vec::Vec;

use hidden_class_shapes::{Error, ShapeId};

use crate::answer::Sealed;
use crate::entry::{Cached, kind};
use crate::resolve::{Found, View, load_entry};
use crate::{Caching, Host, Load, Model, Prototype};

/// Walking this many prototypes is about as quick as asking a table.
const NEAR: usize = 8;

impl<H: Host> Model<H> {
    const LOADS: usize = <Load<H::Object> as Sealed<H>>::TABLE;

    /// What [`find`](Self::find) gives.
    #[inline(always)]
    pub(crate) fn find_quickly(&mut self, key: &H::Key, shape: ShapeId) -> Result<Found<H>, Error> {
        let (mut steps, mut far) = (0, None);
        let found = self.find_until(self.shapes.get(shape)?, key, |prototype| {
            steps += 1;
            far = (steps == NEAR && self.caching != Caching::Off).then_some(prototype.id);
            far.is_some()
        })?;
        let found = found.map(|(holder, property)| (holder.cloned(), property));
        far.map_or(Ok(found), |far| self.find_far(key, far))
    }

    /// Goes on from a prototype, which has been searched.
    #[cold]
    fn find_far(&mut self, key: &H::Key, start: ShapeId) -> Result<Found<H>, Error> {
        let (mut steps, mut passed, mut known) = (0_usize, Vec::new(), self.known(key, start));
        let view: View<'_, H> = self.walk(start)?;
        if let Some(known) = known {
            return Ok(known);
        }
        let found = self.find_until(view, key, |prototype| {
            steps += 1;
            passed.extend((steps >= NEAR && steps.is_power_of_two()).then_some(prototype.id));
            known = self.known(key, prototype.id);
            known.is_some()
        })?;
        let found = known.unwrap_or_else(|| found.map(|(holder, property)| (holder.cloned(), property)));
        // Each answer saves at least half of the walk that led past it.
        if passed.pop().is_some() {
            for shape in passed.into_iter().chain([start]) {
                self.caches.insert(key, Self::LOADS, load_entry::<H>(shape, found.clone()));
            }
        }
        Ok(found)
    }

    /// What the key's table says of a prototype that does not have the key itself.
    fn known(&self, key: &H::Key, prototype: ShapeId) -> Option<Found<H>> {
        let Cached::Entry(entry) = self.caches.get(key, Self::LOADS)?.get(prototype)? else { return None };
        if entry.kind() == kind::ABSENT {
            return Some(None);
        }
        let (holder, slot) = (Prototype { id: entry.other, object: entry.holder()? }, entry.slot.get());
        let (_, attributes) = self.shapes.get(holder.id).ok()?.at(slot)?;
        Some(Some((Some(holder), hidden_class_shapes::Property { slot, attributes })))
    }
}
