//! Objects that are the only ones to inherit from their prototype.
//!
//! A tree of shapes, and cached answers about it, pay only if more objects come. Where a program makes a
//! prototype for each object, as for nested scopes, a dictionary costs less; and is needed anyway once the
//! object is inherited from in turn.

use hidden_class_shapes::ShapeId;

use crate::{Host, Model, Prototype, Tag};

/// After this many more first heirs than second ones, the next is expected to stay alone. Programs that only
/// set up their classes in this way seldom get here.
const MANY: u16 = 256;
/// A second heir counts for this many first ones, since it has the most to lose.
const SECOND_WEIGHT: u16 = 2;

impl<H: Host> Model<H> {
    /// The shape for one new object that has this prototype and class. That is the [`root`](Self::root); or a
    /// dictionary for a prototype's first heir, while hundreds of others have had no second.
    pub fn heir(&mut self, prototype: Prototype<H::Object>, class: H::Class) -> ShapeId {
        let earlier = self.shapes.get(prototype.id).map(|view| {
            let heirs = &view.tag().heirs;
            heirs.replace(2.min(heirs.get() + 1))
        });
        match earlier {
            Ok(0) => self.lone_heirs = (2 * MANY).min(self.lone_heirs + 1),
            Ok(1) => self.lone_heirs = self.lone_heirs.saturating_sub(SECOND_WEIGHT),
            _ => {}
        }
        let tag = Tag::new(Some(prototype), class);
        if earlier == Ok(0) && self.lone_heirs > MANY {
            self.shapes.empty_dictionary(tag, "hundreds of prototypes have had only one object each")
        } else {
            self.shapes.root(tag)
        }
    }
}
