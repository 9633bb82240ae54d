//! A site for a host that has its own layouts, and no [`Model`](crate::Model).
//!
//! A guard has 64 bits and the index takes 48, so the index only says where to look, and a hit is the
//! comparison of the whole guard there.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::{fmt, mem};

use hidden_class_shapes::ShapeId;

use crate::State;
use crate::cache::POLYMORPHIC_LIMIT;
use crate::index::Index;

/// The cache of one place in a program, from the host's own *guard* to an answer `A`.
///
/// A guard is any word that decides the answer: a layout id, a type tag, the address of a class, or two
/// 32-bit ids side by side. A hit costs one comparison with one guard, and one probe with any greater
/// number of them, in any order. A new site allocates nothing.
///
/// The host keeps the answers true. When one changes, or a guard is to be reused, it calls
/// [`remove`](Self::remove) or [`clear`](Self::clear), or gives the layout a guard that is new.
///
/// ```
/// use hidden_class_ic::{GuardSite, State};
///
/// let layouts = [["x", "y"], ["y", "z"]];
/// let mut y = GuardSite::new();
/// for (layout, expected) in [(0, 1), (1, 0), (0, 1)] {
///     let search = || layouts[layout].iter().position(|&name| name == "y");
///     assert_eq!(y.get_or_insert_with(layout as u64, search), Some(expected));
/// }
/// assert_eq!(y.state(), State::Polymorphic);
/// ```
pub struct GuardSite<A>(Answers<A>);

enum Answers<A> {
    None,
    One(u64, A),
    Many(Many<A>),
}

struct Many<A> {
    /// Positions in `answers`. An answer that it has lost is never found again.
    index: Box<Index>,
    answers: Vec<(u64, A)>,
}

impl<A> GuardSite<A> {
    /// The most answers that a site holds. One more makes it start afresh.
    pub const CAPACITY: usize = Index::CAPACITY;

    /// An empty site.
    pub const fn new() -> Self {
        Self(Answers::None)
    }

    /// The answer for `guard`, if the site has one.
    #[inline]
    pub fn get(&self, guard: u64) -> Option<&A> {
        match &self.0 {
            Answers::One(only, answer) => (*only == guard).then_some(answer),
            Answers::Many(many) => {
                let (found, answer) = many.answers.get(many.position(guard))?;
                (*found == guard).then_some(answer)
            }
            Answers::None => None,
        }
    }

    /// The answer for `guard`, which on a miss comes from `resolve` and is kept.
    #[inline]
    pub fn get_or_insert_with(&mut self, guard: u64, resolve: impl FnOnce() -> A) -> A
    where
        A: Clone,
    {
        self.get(guard).cloned().unwrap_or_else(|| {
            let answer = resolve();
            self.insert(guard, answer.clone());
            answer
        })
    }

    /// Keeps `answer` for `guard`, in place of any other.
    #[cold]
    pub fn insert(&mut self, guard: u64, answer: A) {
        self.0 = match mem::replace(&mut self.0, Answers::None) {
            Answers::One(first, its_answer) if first != guard => {
                let many = Many { index: Box::new(Index::new()), answers: Vec::new() };
                Answers::Many(many.with(first, its_answer).with(guard, answer))
            }
            Answers::Many(many) if many.has_room_for(guard) => Answers::Many(many.with(guard, answer)),
            _ => Answers::One(guard, answer),
        };
    }

    /// Withdraws the answer for `guard`, and returns it.
    pub fn remove(&mut self, guard: u64) -> Option<A> {
        self.get(guard)?;
        if let Answers::Many(many) = &mut self.0 {
            return Some(many.remove(guard));
        }
        let Answers::One(_, answer) = mem::replace(&mut self.0, Answers::None) else { return None };
        Some(answer)
    }

    /// Withdraws every answer, and frees the site's memory.
    pub fn clear(&mut self) {
        self.0 = Answers::None;
    }

    /// The number of answers.
    pub fn len(&self) -> usize {
        match &self.0 {
            Answers::None => 0,
            Answers::One(..) => 1,
            Answers::Many(many) => many.index.len(),
        }
    }

    /// Whether there are no answers.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many guards the site has answers for. It shares nothing, even when megamorphic.
    pub fn state(&self) -> State {
        match self.len() {
            0 => State::Empty,
            1 => State::Monomorphic,
            len if len <= POLYMORPHIC_LIMIT => State::Polymorphic,
            _ => State::Megamorphic,
        }
    }

    /// The guards and their answers, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (u64, &A)> {
        let (one, many) = match &self.0 {
            Answers::None => (None, None),
            Answers::One(guard, answer) => (Some((*guard, answer)), None),
            Answers::Many(many) => (None, Some(many)),
        };
        one.into_iter().chain(many.into_iter().flat_map(Many::iter))
    }
}

impl<A> Many<A> {
    /// Where the answer for `guard` would be, or past the end.
    #[inline]
    fn position(&self, guard: u64) -> usize {
        usize::try_from(self.index.probe(spread(guard))).unwrap_or(usize::MAX)
    }

    fn has_room_for(&self, guard: u64) -> bool {
        self.answers.len() < Index::CAPACITY || self.position(guard) < self.answers.len()
    }

    fn with(mut self, guard: u64, answer: A) -> Self {
        let position = self.position(guard);
        if let Some(old) = self.answers.get_mut(position) {
            *old = (guard, answer);
        } else {
            self.index.insert(spread(guard), self.answers.len() as u16);
            self.answers.push((guard, answer));
        }
        self
    }

    /// Takes out an answer that is there.
    fn remove(&mut self, guard: u64) -> A {
        let position = self.position(guard);
        self.index.remove(spread(guard));
        let (_, answer) = self.answers.swap_remove(position);
        let moved = self.answers.get(position).map(|&(moved, _)| moved);
        if let Some(moved) = moved.filter(|&moved| self.position(moved) == self.answers.len()) {
            self.index.insert(spread(moved), position as u16);
        }
        answer
    }

    fn iter(&self) -> impl Iterator<Item = (u64, &A)> {
        let indexed = self.answers.iter().enumerate().filter(|&(at, (guard, _))| self.position(*guard) == at);
        indexed.map(|(_, (guard, answer))| (*guard, answer))
    }
}

/// The index wants evenly spread bits, and guards come in strides: small numbers, aligned addresses, pairs.
#[inline]
fn spread(guard: u64) -> ShapeId {
    let mixed = guard.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ShapeId::from_bits((mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93))
}

impl<A> Default for GuardSite<A> {
    fn default() -> Self {
        Self::new()
    }
}

impl<A: fmt::Debug> fmt::Debug for GuardSite<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The inverse of an odd number, by Newton's method.
    fn inverse(odd: u64) -> u64 {
        (0..5).fold(odd, |x, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x))))
    }

    #[test]
    fn guards_that_the_index_cannot_tell_apart_never_get_each_other_s_answer() {
        let [a, b] = [1_u64, 2].map(|low_bits| {
            let mixed = (0x5bd1_e995_27d4_0000 | low_bits).wrapping_mul(inverse(0xd6e8_feb8_6659_fd93));
            (mixed ^ (mixed >> 32)).wrapping_mul(inverse(0x9e37_79b9_7f4a_7c15))
        });
        assert_eq!(spread(a), spread(b));
        let mut site = GuardSite::new();
        site.insert(0, 'z');
        site.insert(a, 'a');
        assert_eq!((site.get(b).copied(), site.remove(b)), (None, None));
        site.insert(b, 'b');
        assert_eq!((site.get(a), site.get(b), site.get(0)), (None, Some(&'b'), Some(&'z')));
    }
}
