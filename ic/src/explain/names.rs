//! What the host calls its keys, attributes and kinds of object.

use alloc::string::String;
use alloc::vec::Vec;

use hidden_class_shapes::{Attributes, Shapes};

use crate::{Host, Tag};

/// The words for a report. They are asked for during look-ups and reports, only about live shapes, and never
/// during a sweep. Each is cut to 80 characters.
pub trait Names<H: Host> {
    /// A key as the program spells it.
    fn key(&self, key: &H::Key) -> String;

    /// What objects with this prototype and class are called, if anything.
    fn kind(&self, tag: &Tag<H>, shapes: &Shapes<H::Key, H::Attributes, Tag<H>>) -> Option<String> {
        let _ = (tag, shapes);
        None
    }

    /// How attributes differ from plain ones, in words that can follow "is"; empty if they do not.
    fn attributes(&self, attributes: H::Attributes) -> String {
        let words = [
            (attributes.is_accessor(), "an accessor"),
            (!attributes.is_accessor() && !attributes.is_writable(), "read-only"),
            (!attributes.is_configurable(), "permanent"),
        ];
        let words: Vec<_> = words.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
        if words.is_empty() && attributes != H::Attributes::PLAIN {
            "not plain".into()
        } else {
            words.join(" and ")
        }
    }
}

/// [`Names`] from a function that names keys.
#[derive(Clone, Copy, Debug)]
pub struct KeyNames<F>(pub F);

impl<H: Host, F: Fn(&H::Key) -> String> Names<H> for KeyNames<F> {
    fn key(&self, key: &H::Key) -> String {
        self.0(key)
    }
}

pub(super) fn abridged(name: &str) -> String {
    const MAX_CHARACTERS: usize = 80;
    match name.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => String::from(&name[..end]) + "…",
        None => name.into(),
    }
}
