//! Copying many properties at once, as object spread does.

use alloc::boxed::Box;
use alloc::vec::Vec;

use hidden_class_shapes::{ShapeId, Slot};

use crate::{Define, Host, Model, Store};

/// How the target of a copy gets each property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Manner {
    /// As by a [`Define`]. The plan is true while the target's shape lives.
    Define,
    /// As by a [`Store`]. The plan is true for one [epoch](Model::prototype_epoch).
    Assign,
}

/// A copy that needs no look-up: write the slots, and then set the shape.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    /// From the source's slot to the target's.
    pub slots: Box<[(Slot, Slot)]>,
    /// The target's shape afterwards. The plan does not keep it alive.
    pub shape: ShapeId,
}

impl<H: Host> Model<H> {
    /// Plans the copying of `properties`, each a key with its slot in the source, to an object with a shared shape.
    ///
    /// It is `None` if any needs more than a slot: a setter, a refusal, a dictionary, or the host's say.
    pub fn plan_copy(
        &mut self,
        properties: impl IntoIterator<Item = (H::Key, Slot)>,
        mut shape: ShapeId,
        manner: Manner,
    ) -> Option<Moves> {
        let mut slots = Vec::new();
        for (key, from) in properties {
            let (to, next) = match manner {
                _ if shape.is_dictionary() => return None,
                Manner::Define => match self.lookup_uncached(&key, shape).ok()? {
                    Define::Own(slot) => (slot, shape),
                    Define::Add(slot, next) => (slot, next),
                    _ => return None,
                },
                Manner::Assign => match self.lookup_uncached(&key, shape).ok()? {
                    Store::Own(slot) => (slot, shape),
                    Store::Add(slot, next) => (slot, next),
                    _ => return None,
                },
            };
            slots.push((from, to));
            shape = next;
        }
        Some(Moves { slots: slots.into(), shape })
    }
}
