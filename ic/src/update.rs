//! Following keys, prototypes and classes that a collector has moved.

use hidden_class_shapes::ReferenceMut;

use crate::{Host, Model};

/// Something of the host's that a model holds, from [`Model::update_references`].
pub enum Held<'a, H: Host> {
    /// A property key.
    Key(&'a mut H::Key),
    /// The handle of a prototype.
    Object(&'a mut H::Object),
    /// A class.
    Class(&'a mut H::Class),
}

impl<H: Host> Model<H> {
    /// Passes `update` every copy of a key, handle or class that the shapes and the cached answers
    /// hold, once each, so that a moving collector can write its new address. Call it in the pause,
    /// after [`sweep`](Self::sweep), when they are all live. Every site stays warm.
    ///
    /// Nothing is hashed or compared. So each key and class must keep its hash, which therefore cannot
    /// be its address, and those that were equal must stay equal. A site's own key is the host's to
    /// move, with [`Site::update_key`](crate::Site::update_key); a [`Prototype`](crate::Prototype) that
    /// the host has kept is out of date.
    pub fn update_references(&mut self, mut update: impl FnMut(Held<'_, H>)) {
        #[cfg(feature = "sync")]
        self.link.announce_move();
        self.shapes.update_references(|reference| match reference {
            ReferenceMut::Key(key) => update(Held::Key(key)),
            ReferenceMut::Tag(tag) => {
                let (prototype, class) = tag.parts_mut();
                update(Held::Class(class));
                if let Some(prototype) = prototype {
                    update(Held::Object(prototype));
                }
            }
        });
        for (key, tables) in self.caches.iter_mut() {
            update(Held::Key(key));
            for table in tables.iter().flatten() {
                table.update_holders(|holder| update(Held::Object(holder)));
            }
        }
    }
}
