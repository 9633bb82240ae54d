//! Whether one object inherits from another, in O(1) at any depth.

use hidden_class_shapes::{Error, ShapeId};

use crate::caches::Shared;
use crate::{Caching, Host, Model};

/// The cache of one place in a program that asks [`Model::inherits`].
pub struct AncestorSite<H: Host> {
    prototype: ShapeId,
    table: Option<Shared<H>>,
}

impl<H: Host> AncestorSite<H> {
    /// An empty site.
    pub const fn new() -> Self {
        Self { prototype: ShapeId::NONE, table: None }
    }

    /// The cached answer to [`Model::inherits`], if any.
    #[inline]
    pub fn get(&self, shape: ShapeId, prototype: ShapeId) -> Option<bool> {
        let answer = self.table.as_ref()?.index.probe(shape);
        (self.prototype == prototype && answer < 2).then_some(answer == 1)
    }
}

impl<H: Host> Default for AncestorSite<H> {
    fn default() -> Self {
        Self::new()
    }
}

impl<H: Host> Model<H> {
    /// Whether an object with `shape` has, anywhere in its chain, the object whose shape is `prototype`.
    ///
    /// # Errors
    /// [`Error::UnknownShape`]; and [`Error::Intercepted`] if the host [intercepts](Host::intercepts) at the
    /// object or at a nearer prototype. Such a host first makes the ancestor a prototype.
    ///
    /// # Panics
    /// With [`Caching::Verify`], if a cached answer is wrong.
    pub fn inherits(
        &mut self,
        site: &mut AncestorSite<H>,
        mut shape: ShapeId,
        prototype: ShapeId,
    ) -> Result<bool, Error> {
        if !prototype.is_pinned() {
            return Ok(false);
        }
        if shape.is_volatile() {
            shape = self.shapes.get(shape)?.tag().pass()?.prototype_id();
            if shape == ShapeId::NONE || shape == prototype {
                return Ok(shape == prototype);
            }
        }
        let mut cached = site.get(shape, prototype);
        if cached.is_none() {
            *site = AncestorSite { prototype, table: self.caches.ancestor_table(prototype).cloned() };
            cached = site.get(shape, prototype);
        }
        if let Some(answer) = cached {
            let wrong = self.caching == Caching::Verify && answer != self.has_ancestor(shape, prototype)?;
            assert!(!wrong, "stale cache: whether {shape:?} inherits from {prototype:?}");
            return Ok(answer);
        }
        let answer = self.has_ancestor(shape, prototype)?;
        if self.caching != Caching::Off {
            site.table = Some(self.caches.insert_ancestry(prototype, shape, answer).clone());
        }
        Ok(answer)
    }

    pub(crate) fn has_ancestor(&self, shape: ShapeId, prototype: ShapeId) -> Result<bool, Error> {
        let first = if shape.is_pinned() { self.walk(shape) } else { self.shapes.get(shape) };
        let mut next = first?.tag().pass()?.prototype_id();
        while next != ShapeId::NONE && next != prototype {
            next = self.walk(next)?.tag().pass()?.prototype_id();
        }
        Ok(next == prototype)
    }
}
