//! The code that `eval` and `Function` have compiled lately, since scripts often pass them the same text again.
//!
//! Only bytecode is shared. Each run gets a unit of its own, and so its own functions, sites and templates.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hidden_class_bytecode::{EvalSite, Program};

const PLACES: usize = 64;
/// With [`PLACES`], this bounds what is kept outside the heap's accounts.
const MAX_TEXT_BYTES: usize = 8 << 10;

/// All that compiling a text depends on, but for the text.
pub(crate) enum Origin {
    IndirectEval,
    /// At a site of a program. If its code is to be verified, that is in scopes of these sizes, the outermost first.
    DirectEval(Arc<Program>, EvalSite, Option<Vec<u16>>),
    /// With the offset of the brace that opens the function's body.
    Function(usize),
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::IndirectEval, Self::IndirectEval) => true,
            (Self::DirectEval(program, site, sizes), Self::DirectEval(other, other_site, other_sizes)) => {
                Arc::ptr_eq(program, other) && site == other_site && sizes == other_sizes
            }
            (Self::Function(body), Self::Function(other)) => body == other,
            _ => false,
        }
    }
}

/// A text, and what it has compiled to.
pub(crate) type Compiled = (Arc<str>, Arc<Program>);

/// Texts that share a place evict each other.
#[derive(Default)]
pub(crate) struct Recent {
    places: Vec<Option<(Origin, Compiled)>>,
    hasher: RandomState,
    name: OnceCell<Arc<str>>,
}

impl Recent {
    /// What error reports call all such code.
    pub(crate) fn name(&self) -> Arc<str> {
        self.name.get_or_init(|| "<eval>".into()).clone()
    }

    fn place(&self, text: &str) -> Option<usize> {
        (text.len() <= MAX_TEXT_BYTES).then(|| self.hasher.hash_one(text) as usize % PLACES)
    }

    pub(crate) fn get(&self, text: &str, origin: &Origin) -> Option<Compiled> {
        let (known, compiled) = self.places.get(self.place(text)?)?.as_ref()?;
        (known == origin && *compiled.0 == *text).then(|| compiled.clone())
    }

    pub(crate) fn insert(&mut self, origin: Origin, compiled: Compiled) {
        if let Some(place) = self.place(&compiled.0) {
            self.places.resize_with(PLACES, || None);
            self.places[place] = Some((origin, compiled));
        }
    }

    /// Lets go of the programs in which `eval` was called, which may be large.
    pub(crate) fn clear(&mut self) {
        self.places.clear();
    }
}
