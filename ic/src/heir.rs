//! Objects that are among only a few to inherit from their prototype.
//!
//! A tree of shapes, and cached answers about it, pay only if many objects come. Where a program makes a
//! prototype for every few objects, as for nested scopes, a dictionary costs less; and is needed anyway once the
//! object is inherited from in turn.

use hidden_class_shapes::ShapeId;

use crate::{Host, Model, Prototype, Tag};

/// The heirs from which on shared shapes pay.
const MANY_HEIRS: u8 = 8;
/// After this many prototypes that have not had so many, the next is expected not to. Programs that only set up
/// their classes in this way seldom get here.
const MANY_PROTOTYPES: u16 = 256;
/// One that has had so many counts for this many that have not, since it has the most to lose.
const WEIGHT: u16 = 2;

impl<H: Host> Model<H> {
    /// The shape for one new object that has this prototype and class. That is the [`root`](Self::root); or a
    /// dictionary for a prototype's first eight heirs, while hundreds of others have had fewer.
    pub fn heir(&mut self, prototype: Prototype<H::Object>, class: H::Class) -> ShapeId {
        let earlier = self.shapes.get(prototype.id).map_or(MANY_HEIRS, |view| {
            let heirs = &view.tag().heirs;
            heirs.replace(MANY_HEIRS.min(heirs.get() + 1))
        });
        if earlier == 0 {
            self.barren = (2 * MANY_PROTOTYPES).min(self.barren + 1);
        } else if earlier == MANY_HEIRS - 1 {
            self.barren = self.barren.saturating_sub(WEIGHT);
        }
        let tag = Tag::new(Some(prototype), class);
        if earlier < MANY_HEIRS && self.barren > MANY_PROTOTYPES {
            self.shapes.empty_dictionary(tag, "hundreds of prototypes have had only a few objects each")
        } else {
            self.shapes.root(tag)
        }
    }

    /// Whether [`heir`](Self::heir) gives the root for this prototype from now on, so that a host may keep that.
    pub fn has_many_heirs(&self, prototype: &Prototype<H::Object>) -> bool {
        self.shapes.get(prototype.id).is_ok_and(|view| view.tag().heirs.get() == MANY_HEIRS)
    }
}
