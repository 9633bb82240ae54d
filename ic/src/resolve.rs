//! Look-ups without caches: the one statement of how inheritance works.

use core::hash::Hash;

use hidden_class_shapes::{Attributes, Equivalent, Error, Property, Shape, ShapeId, Slot};

use crate::entry::{Entry, kind};
use crate::{Host, Model, Prototype, Tag};

pub(crate) type View<'a, H> = Shape<'a, <H as Host>::Key, <H as Host>::Attributes, Tag<H>>;
type Attributed<H> = Property<<H as Host>::Attributes>;
type Seen<'a, H> = Option<(Option<&'a Prototype<<H as Host>::Object>>, Attributed<H>)>;
/// A property, with the prototype that has it unless it is the object's own.
pub(crate) type Found<H> = Option<(Option<Prototype<<H as Host>::Object>>, Attributed<H>)>;
type Resolved<H> = Result<Entry<<H as Host>::Object>, Error>;

impl<H: Host> Model<H> {
    /// Finds `key` on an object or else on its prototypes, nearest first, without any cache. The
    /// result has the prototype that holds the property, or `None` if it is the object's own.
    ///
    /// # Errors
    /// [`Error::UnknownShape`] and [`Error::Intercepted`].
    #[inline]
    pub fn find<Q>(&self, key: &Q, shape: ShapeId) -> Result<Seen<'_, H>, Error>
    where
        Q: Hash + Equivalent<H::Key> + ?Sized,
    {
        self.find_until(self.shapes.get(shape)?, key, |_| false)
    }

    /// It gives up, with nothing, after a prototype that lacks the key and for which `stops` says so.
    #[inline(always)]
    pub(crate) fn find_until<'a, Q>(
        &'a self,
        mut view: View<'a, H>,
        key: &Q,
        mut stops: impl FnMut(&Prototype<H::Object>) -> bool,
    ) -> Result<Seen<'a, H>, Error>
    where
        Q: Hash + Equivalent<H::Key> + ?Sized,
    {
        let mut holder = None;
        loop {
            if let Some(property) = view.find(key) {
                return Ok(Some((holder, property)));
            } else if holder.is_some_and(&mut stops) {
                return Ok(None);
            }
            holder = view.tag().pass()?.prototype();
            let Some(prototype) = holder else { return Ok(None) };
            view = self.walk(prototype.id)?;
        }
    }

    /// The pinned shape `id`, noted as one that an answer may rest on.
    #[inline(always)]
    pub(crate) fn walk(&self, id: ShapeId) -> Result<View<'_, H>, Error> {
        let view = self.shapes.get(id)?;
        view.tag().walked.set(true);
        Ok(view)
    }

    /// What [`find`](Self::find) gives, with a holder of its own.
    #[inline]
    pub(crate) fn find_exactly<Q>(&self, key: &Q, shape: ShapeId) -> Result<Found<H>, Error>
    where
        Q: Hash + Equivalent<H::Key> + ?Sized,
    {
        Ok(self.find(key, shape)?.map(|(holder, property)| (holder.cloned(), property)))
    }

    #[inline(always)]
    pub(crate) fn store_entry(&mut self, shape: ShapeId, key: &H::Key, found: Found<H>) -> Resolved<H> {
        match found {
            Some((holder, p)) if p.attributes.is_accessor() => {
                Ok(place(shape, kind::ACCESSOR, holder, p.slot))
            }
            Some((_, p)) if !p.attributes.is_writable() => Ok(Entry::bare(shape, kind::REFUSED)),
            Some((None, p)) => Ok(place(shape, kind::OWN, None, p.slot)),
            _ => {
                let view = self.shapes.get(shape)?;
                self.resolve_add(shape, view.len(), view.is_extensible(), key)
            }
        }
    }

    pub(crate) fn resolve_define(&mut self, shape: ShapeId, key: &H::Key) -> Resolved<H> {
        let view = self.shapes.get(shape)?;
        match view.find(key) {
            Some(p) if p.attributes == H::Attributes::PLAIN => Ok(place(shape, kind::OWN, None, p.slot)),
            Some(p) => Ok(place(shape, kind::REFUSED, None, p.slot)),
            None => {
                view.tag().pass()?;
                self.resolve_add(shape, view.len(), view.is_extensible(), key)
            }
        }
    }

    #[inline]
    fn resolve_add(&mut self, shape: ShapeId, len: usize, extensible: bool, key: &H::Key) -> Resolved<H> {
        if !extensible {
            return Ok(Entry::bare(shape, kind::NOT_EXTENSIBLE));
        }
        if shape.is_dictionary() {
            return Ok(Entry::bare(shape, kind::EDIT));
        }
        transition(shape, Slot(len as u32), self.shapes.with_added(shape, key, H::Attributes::PLAIN))
    }

    #[inline]
    pub(crate) fn resolve_delete(&mut self, shape: ShapeId, key: &H::Key) -> Resolved<H> {
        let view = self.shapes.get(shape)?;
        match view.find(key) {
            None => view.tag().pass().map(|_| Entry::bare(shape, kind::ABSENT)),
            Some(p) if !p.attributes.is_configurable() => Ok(Entry::bare(shape, kind::REFUSED)),
            Some(_) if shape.is_dictionary() => Ok(Entry::bare(shape, kind::EDIT)),
            Some(p) => {
                let last = Slot(view.len() as u32 - 1);
                let mut entry = transition(shape, p.slot, self.shapes.with_removed(shape, p.slot))?;
                entry.last = last;
                Ok(entry)
            }
        }
    }
}

#[inline]
pub(crate) fn load_entry<H: Host>(shape: ShapeId, found: Found<H>) -> Entry<H::Object> {
    let Some((holder, property)) = found else { return Entry::bare(shape, kind::ABSENT) };
    let kind = match holder {
        _ if property.attributes.is_accessor() => kind::ACCESSOR,
        Some(_) => kind::INHERITED,
        None => kind::OWN,
    };
    place(shape, kind, holder, property.slot)
}

#[inline]
fn place<O>(shape: ShapeId, kind: u64, holder: Option<Prototype<O>>, slot: Slot) -> Entry<O> {
    Entry::new(shape, kind, slot, holder.as_ref().map_or(shape, Prototype::id), holder.map(|h| h.object))
}

fn transition<O>(shape: ShapeId, slot: Slot, target: Result<ShapeId, Error>) -> Result<Entry<O>, Error> {
    match target {
        Ok(target) => Ok(Entry::new(shape, kind::TRANSITION, slot, target, None)),
        Err(Error::NeedsDictionary) => Ok(Entry::bare(shape, kind::EDIT)),
        Err(error) => Err(error),
    }
}
