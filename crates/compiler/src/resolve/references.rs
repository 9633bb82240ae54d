//! What each identifier means, by its offset in the source.
//!
//! Identifiers are resolved and looked up almost in source order. A sorted list keeps that order in memory,
//! where a hash map would miss the processor's cache once for each.

use super::Reference;

/// So many bytes of source share one starting point for the search.
const STRIDE: u32 = 32;

#[derive(Default)]
pub struct References {
    list: Vec<(u32, Reference)>,
    /// For each stride, the first entry that does not lie before it.
    starts: Vec<u32>,
}

impl References {
    /// Of two for one position, the later counts.
    pub fn insert(&mut self, position: u32, reference: Reference) {
        self.list.push((position, reference));
    }

    /// Ends the insertions.
    pub fn sort(&mut self) {
        self.list.sort_by_key(|&(position, _)| position);
        for (&(position, _), index) in self.list.iter().zip(0..) {
            self.starts.resize((position / STRIDE) as usize + 1, index);
        }
    }

    pub fn get(&self, position: u32) -> Option<Reference> {
        let rest = &self.list[*self.starts.get((position / STRIDE) as usize)? as usize..];
        let &(found, reference) = rest.iter().take_while(|&&(at, _)| at <= position).last()?;
        (found == position).then_some(reference)
    }
}
