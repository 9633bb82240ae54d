//! Reading a shape: one interface over shared shapes and dictionaries.

use alloc::vec::Vec;
use core::hash::Hash;
use core::ops::Range;

use hashbrown::Equivalent;

use crate::dictionary::Dictionary;
use crate::table::Node;
use crate::{Error, ShapeId, Shapes, Slot};

/// Where a property is, and what it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Property<A> {
    /// Where its value is.
    pub slot: Slot,
    /// Its attributes.
    pub attributes: A,
}

/// A shape, borrowed from its table.
pub struct Shape<'a, K, A, T> {
    table: &'a Shapes<K, A, T>,
    form: Form<'a, K, A, T>,
}

enum Form<'a, K, A, T> {
    Shared(&'a Node),
    Dictionary(&'a Dictionary<K, A, T>),
}

impl<K, A, T> Shapes<K, A, T> {
    /// The shape with this id.
    ///
    /// # Errors
    /// [`Error::UnknownShape`].
    #[inline(always)]
    pub fn get(&self, shape: ShapeId) -> Result<Shape<'_, K, A, T>, Error> {
        let form = if shape.is_dictionary() {
            self.dictionaries.get(shape).map(Form::Dictionary)
        } else {
            self.by_id.get(&shape).map(|&n| Form::Shared(&self.nodes[n]))
        };
        let form = form.ok_or(Error::UnknownShape)?;
        Ok(Shape { table: self, form })
    }
}

impl<'a, K, A: Copy, T> Shape<'a, K, A, T> {
    /// The number of properties.
    #[inline]
    pub fn len(&self) -> usize {
        match self.form {
            Form::Shared(node) => node.len.into(),
            Form::Dictionary(dictionary) => dictionary.entries.len(),
        }
    }

    /// Whether there are no properties.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The host's tag.
    #[inline]
    pub fn tag(&self) -> &'a T {
        match self.form {
            Form::Shared(node) => &self.table.trees[node.tree].tag,
            Form::Dictionary(dictionary) => &dictionary.tag,
        }
    }

    /// Whether properties may be added.
    #[inline]
    pub fn is_extensible(&self) -> bool {
        match self.form {
            Form::Shared(node) => node.extensible,
            Form::Dictionary(dictionary) => dictionary.extensible,
        }
    }

    /// The shape one step nearer the root. Roots and dictionaries have none.
    pub fn parent(&self) -> Option<ShapeId> {
        match self.form {
            Form::Shared(node) => Some(self.table.nodes.get(node.parent)?.id),
            Form::Dictionary(_) => None,
        }
    }

    /// The key and attributes of the property in `slot`.
    #[inline]
    pub fn at(&self, slot: Slot) -> Option<(&'a K, A)> {
        match self.form {
            Form::Shared(node) => {
                let (key, attributes) = self.table.properties_of(node).get(slot.index())?;
                Some((key, *attributes))
            }
            Form::Dictionary(dictionary) => {
                let entry = dictionary.entries.get(slot.index())?;
                Some((&entry.key, entry.attributes))
            }
        }
    }

    /// The properties in insertion order. A dictionary that has had removals is sorted first.
    pub fn iter(&self) -> Properties<'a, K, A, T> {
        let order = match self.form {
            Form::Shared(_) => None,
            Form::Dictionary(dictionary) => dictionary.order(),
        };
        Properties { shape: *self, positions: 0..self.len(), order }
    }
}

impl<K: Eq + Hash + Clone, A: Copy, T> Shape<'_, K, A, T> {
    /// Looks up an own property, by the key or by any borrowed form of it.
    #[inline(always)]
    pub fn find<Q>(&self, key: &Q) -> Option<Property<A>>
    where
        Q: Hash + Equivalent<K> + ?Sized,
    {
        match self.form {
            Form::Shared(node) => {
                let layout = self.table.layouts.get(node.layout)?;
                let index = layout.position(&self.table.hasher, node.len.into(), key)?;
                Some(Property { slot: Slot(index as u32), attributes: layout.entries()[index].1 })
            }
            Form::Dictionary(dictionary) => dictionary.find(key),
        }
    }
}

impl<K, A, T> Clone for Shape<'_, K, A, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, A, T> Copy for Shape<'_, K, A, T> {}

impl<K, A, T> Clone for Form<'_, K, A, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, A, T> Copy for Form<'_, K, A, T> {}

impl<'a, K, A: Copy, T> IntoIterator for Shape<'a, K, A, T> {
    type Item = (&'a K, Property<A>);
    type IntoIter = Properties<'a, K, A, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// The properties of a shape in insertion order, from [`Shape::iter`].
pub struct Properties<'a, K, A, T> {
    shape: Shape<'a, K, A, T>,
    positions: Range<usize>,
    order: Option<Vec<u32>>,
}

impl<'a, K, A: Copy, T> Iterator for Properties<'a, K, A, T> {
    type Item = (&'a K, Property<A>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let position = self.positions.next()?;
        let slot = Slot(self.order.as_ref().map_or(position as u32, |o| o[position]));
        let (key, attributes) = self.shape.at(slot)?;
        Some((key, Property { slot, attributes }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl<K, A: Copy, T> ExactSizeIterator for Properties<'_, K, A, T> {}
