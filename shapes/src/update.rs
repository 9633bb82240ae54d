//! Following keys and tags that a collector has moved.

use crate::Shapes;

/// Something of the host's that a table holds, from [`Shapes::update_references`].
#[derive(Debug)]
pub enum ReferenceMut<'a, K, T> {
    /// A property key.
    Key(&'a mut K),
    /// A tag.
    Tag(&'a mut T),
}

impl<K, A, T> Shapes<K, A, T> {
    /// Passes `update` every copy of a key or tag that the table holds, once each, so that a moving
    /// collector can write its new address. After a [`sweep`](Self::sweep) they are all live.
    ///
    /// Ids and slots stay as they are, and nothing is hashed or compared. So each key and tag must keep
    /// its hash, which therefore cannot be its address, and those that were equal must stay equal.
    pub fn update_references(&mut self, mut update: impl FnMut(ReferenceMut<'_, K, T>)) {
        self.trees.values_mut().for_each(|tree| update(ReferenceMut::Tag(&mut tree.tag)));
        self.late_keys.iter_mut().for_each(|key| update(ReferenceMut::Key(key)));
        for layout in self.layouts.values_mut() {
            layout.keys_mut().for_each(|key| update(ReferenceMut::Key(key)));
        }
        for dictionary in self.dictionaries.values_mut() {
            update(ReferenceMut::Tag(&mut dictionary.tag));
            dictionary.entries.iter_mut().for_each(|entry| update(ReferenceMut::Key(&mut entry.key)));
        }
    }
}
