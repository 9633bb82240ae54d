//! A map from shape ids to 16 bits whose look-up is one probe, without a branch.
//!
//! A second probe would be mispredicted whenever shapes come in no particular order, and cost more
//! than the rest of the access. So the hash is perfect: an id's bits choose a *bucket*, and each bucket
//! has a multiplier that sends all its ids to places of their own. A collision picks a new one.
//! A small index is all one bucket, and so saves the load that waits for the id. A large one saves
//! it by keeping a copy of its small payloads in a [`Span`], if its ids lie close together.

#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, OnceCell, UnsafeCell};

use hidden_class_shapes::ShapeId;

use crate::ProbeLayout;
use crate::entry::EMPTY;
use crate::span::Span;

const MIN_PLACES: usize = 4;
/// Places are numbered in 15 bits.
const MAX_PLACES: usize = 1 << 15;
/// Up to this size an index is one bucket. It holds 36 ids by then.
const MAX_UNDIVIDED: usize = 256;
/// With at least three places in eight free, a few tries settle almost every bucket.
const TRIES: usize = 256;
const SCATTER: u64 = ProbeLayout::SCATTER;
const END: u16 = u16::MAX;

/// Shared between sites, so it changes through `&self`. No method runs its caller's code.
pub(crate) struct Index {
    places: UnsafeCell<Places>,
    /// Where the places are, once a JIT has asked.
    published: OnceCell<Rc<Cell<ProbeLayout>>>,
}

/// The slices all have `mask + 1` elements.
struct Places {
    mask: usize,
    /// The [`factor`] of the only bucket, or zero if there are as many buckets as places.
    sole: u64,
    /// `id | payload`, by place.
    words: Box<[u64]>,
    /// By bucket.
    multipliers: Box<[u16]>,
    /// Lists the places of each bucket. Look-ups never read it.
    links: Box<[Link]>,
    len: usize,
    span: Span,
}

#[derive(Clone, Copy)]
struct Link {
    /// The first place of the bucket with this number.
    first: u16,
    /// The place after the one with this number, in its bucket.
    next: u16,
}

/// Makes the compiler put a branch aside, so that the other runs straight through.
#[cold]
#[inline(always)]
fn out_of_line() {}

/// What an id is multiplied by. Its top 16 bits cannot reach the product, so they carry the mask, which
/// saves a hit one load.
#[inline(always)]
fn factor(multiplier: u16, mask: usize) -> u64 {
    (SCATTER.wrapping_mul(multiplier.into()) & u64::MAX >> 16) | (mask as u64) << 48
}

#[inline(always)]
fn place(id: u64, factor: u64) -> usize {
    ((id.wrapping_mul(factor) & factor) >> 48) as usize
}

impl Index {
    /// Callers keep an index smaller than this.
    pub(crate) const CAPACITY: usize = MAX_PLACES / 2;

    pub(crate) fn new() -> Self {
        Self { places: UnsafeCell::new(Places::new(MIN_PLACES)), published: OnceCell::new() }
    }

    #[inline]
    fn with<R>(&self, action: impl FnOnce(&mut Places) -> R) -> R {
        // SAFETY: the type is not `Sync`, and every action is code of this module that neither
        // reaches an `Index` nor lets the reference escape. So this is the only reference.
        action(unsafe { &mut *self.places.get() })
    }

    /// Like `with`, for an action that may move the places.
    fn change(&self, action: impl FnOnce(&mut Places)) {
        self.with(action);
        self.published.get().inspect(|layout| layout.set(self.with(|places| places.layout())));
    }

    pub(crate) fn publish(&self) -> Rc<Cell<ProbeLayout>> {
        self.published.get_or_init(|| Rc::new(self.with(|places| places.layout()).into())).clone()
    }

    /// Whether anything still holds the layout.
    pub(crate) fn is_published(&self) -> bool {
        self.published.get().is_some_and(|layout| Rc::strong_count(layout) > 1)
    }

    /// The payload of `shape`, or `EMPTY` or more if there is none.
    #[inline]
    pub(crate) fn probe(&self, shape: ShapeId) -> u64 {
        self.with(|places| places.probe(shape.to_bits()))
    }

    pub(crate) fn is_small(&self) -> bool {
        self.with(|places| places.sole != 0)
    }

    /// Like `probe`, for an index that is small. In any other it finds next to nothing.
    #[inline(always)]
    pub(crate) fn probe_small(&self, shape: ShapeId) -> u64 {
        // SAFETY: `sole` has the mask, or is zero.
        self.with(|places| unsafe { places.payload(shape.to_bits(), places.sole) })
    }

    /// Like `probe`, and faster for a large index; but [`Span::UNSURE`] may stand for any result.
    #[inline(always)]
    pub(crate) fn glance(&self, shape: ShapeId) -> u64 {
        self.with(
            #[inline(always)]
            |places| match places.span.get(shape) {
                Some(payload) => payload.into(),
                None => {
                    out_of_line();
                    places.probe(shape.to_bits())
                }
            },
        )
    }

    pub(crate) fn len(&self) -> usize {
        self.with(|places| places.len)
    }

    /// Sets the payload of `shape`. If the ids cannot be told apart at any size, some are dropped.
    pub(crate) fn insert(&self, shape: ShapeId, payload: u16) {
        self.change(|places| {
            let word = shape.to_bits() | u64::from(payload);
            places.remove(shape.to_bits());
            let mut homeless = if places.has_room() { places.insert(word) } else { vec![word] };
            while !homeless.is_empty() && places.words.len() < MAX_PLACES {
                homeless.extend(places.words.iter().filter(|&&word| word != EMPTY));
                *places = Places::new(places.words.len() * 2);
                homeless = homeless.into_iter().flat_map(|word| places.insert(word)).collect();
            }
            if places.sole == 0 {
                let words = places.words.iter().filter(|&&word| word != EMPTY);
                places.span.note(word, places.len, words.copied());
            }
        });
    }

    pub(crate) fn remove(&self, shape: ShapeId) {
        self.change(|places| places.remove(shape.to_bits()));
    }

    pub(crate) fn clear(&self) {
        self.change(|places| *places = Places::new(MIN_PLACES));
    }

    pub(crate) fn to_vec(&self) -> Vec<(ShapeId, u16)> {
        self.with(|places| {
            let words = places.words.iter().filter(|&&word| word != EMPTY);
            words.map(|&word| (ShapeId::from_bits(word), word as u16)).collect()
        })
    }
}

impl Places {
    fn new(size: usize) -> Self {
        Self {
            mask: size - 1,
            sole: if size <= MAX_UNDIVIDED { factor(1, size - 1) } else { 0 },
            words: vec![EMPTY; size].into(),
            multipliers: vec![1; size].into(),
            links: vec![Link { first: END, next: END }; size].into(),
            len: 0,
            span: Span::default(),
        }
    }

    fn layout(&self) -> ProbeLayout {
        ProbeLayout {
            factor: self.sole,
            mask: self.mask as u64,
            words: self.words.as_ptr(),
            multipliers: self.multipliers.as_ptr(),
            span_base: self.span.base.to_bits(),
            span_len: self.span.bytes.len() as u64,
            span: self.span.bytes.as_ptr(),
        }
    }

    #[inline(always)]
    fn probe(&self, id: u64) -> u64 {
        let mut chosen = self.sole;
        if chosen == 0 {
            // SAFETY: buckets are masked, and the slice has `mask + 1` elements.
            chosen = factor(*unsafe { self.multipliers.get_unchecked(self.bucket(id)) }, self.mask);
        }
        // SAFETY: either way it has this index's mask.
        unsafe { self.payload(id, chosen) }
    }

    /// Subtracting, where a site's word uses xor, keeps the compiler from merging the two loads.
    ///
    /// # Safety
    /// `factor` carries this index's mask, or is zero.
    #[inline(always)]
    unsafe fn payload(&self, id: u64, factor: u64) -> u64 {
        // SAFETY: so the place is at most `mask`, and the slice has `mask + 1` elements.
        unsafe { self.words.get_unchecked(place(id, factor)) }.wrapping_sub(id)
    }

    /// One multiplier in twelve parts `n` ids among `n * n / 5` places, and soon almost none does.
    fn has_room(&self) -> bool {
        let size = self.words.len();
        self.len * 8 < size * 5 && (self.sole == 0 || self.len * self.len < size * 5)
    }

    /// Programs make shapes in strides, which no single product would spread.
    #[inline]
    fn bucket(&self, word: u64) -> usize {
        let product = (word & !EMPTY).wrapping_mul(SCATTER);
        if self.sole == 0 { (product >> 18 ^ product >> 49) as usize & self.mask } else { 0 }
    }

    /// Returns the words of the bucket if they could not be placed, and otherwise nothing.
    fn insert(&mut self, word: u64) -> Vec<u64> {
        if self.put(word) {
            return Vec::new();
        }
        let bucket = self.bucket(word);
        let mut members = vec![word];
        members.extend(core::iter::from_fn(|| self.pop(bucket)));
        for _ in 0..TRIES {
            // An even step keeps the multiplier odd.
            self.multipliers[bucket] = self.multipliers[bucket].wrapping_add(0x9e36);
            if self.sole != 0 {
                self.sole = factor(self.multipliers[bucket], self.mask);
            }
            if members.iter().all(|&word| self.put(word)) {
                return Vec::new();
            }
            while self.pop(bucket).is_some() {}
        }
        members
    }

    fn put(&mut self, word: u64) -> bool {
        let bucket = self.bucket(word);
        let place = place(word & !EMPTY, factor(self.multipliers[bucket], self.mask));
        let free = self.words[place] == EMPTY;
        if free {
            self.words[place] = word;
            self.links[place].next = core::mem::replace(&mut self.links[bucket].first, place as u16);
            self.len += 1;
        }
        free
    }

    fn pop(&mut self, bucket: usize) -> Option<u64> {
        let place = usize::from(self.links[bucket].first);
        self.links[bucket].first = self.links.get(place)?.next;
        self.len -= 1;
        Some(core::mem::replace(&mut self.words[place], EMPTY))
    }

    fn remove(&mut self, id: u64) {
        let bucket = self.bucket(id);
        let place = place(id, factor(self.multipliers[bucket], self.mask));
        if self.words[place] ^ id >= EMPTY {
            return;
        }
        self.span.set(id | EMPTY);
        let first = usize::from(self.links[bucket].first);
        let mut before = first;
        while before != place && usize::from(self.links[before].next) != place {
            before = self.links[before].next.into();
        }
        let after = self.links[place].next;
        if first == place {
            self.links[bucket].first = after;
        } else {
            self.links[before].next = after;
        }
        self.words[place] = EMPTY;
        self.len -= 1;
    }
}

#[cfg(test)]
mod tests {
    use hidden_class_shapes::Shapes;

    use super::*;

    #[test]
    fn holds_a_full_load_through_removals() {
        let mut shapes = Shapes::<(), (), usize>::new();
        let ids: Vec<_> = (0..Index::CAPACITY).map(|tag| shapes.root(tag)).collect();
        let index = Index::new();
        ids.iter().zip(0..).for_each(|(&id, n)| index.insert(id, n));
        ids.iter().step_by(3).for_each(|&id| index.remove(id));
        ids.iter().step_by(6).for_each(|&id| index.insert(id, 7));
        for (n, &id) in ids.iter().enumerate() {
            let expected = if n % 6 == 0 { Some(7) } else { (n % 3 != 0).then_some(n as u64) };
            assert_eq!(Some(index.probe(id)).filter(|&payload| payload < EMPTY), expected);
        }
        assert_eq!(index.len(), index.to_vec().len());
        assert!(index.probe(ShapeId::NONE) >= EMPTY);
    }

    #[test]
    fn holds_ids_at_any_stride_and_a_glance_agrees() {
        for stride in (1..70).chain([128, 1000, 1 << 14, 1 << 20, 832_040]) {
            let id = |n: u64| ShapeId::from_bits((n * stride + 5) << 18);
            let index = Index::new();
            (0..600).for_each(|n| index.insert(id(n * 7 % 600), (n * 7 % 600) as u16 % 300));
            (0..600).step_by(5).for_each(|n| index.remove(id(n)));
            assert_eq!(index.len(), 480);
            for n in 0..700 {
                let expected = (n < 600 && n % 5 != 0).then_some(n % 300);
                let found = |payload: u64| Some(payload).filter(|&payload| payload < EMPTY);
                assert_eq!(found(index.probe(id(n))), expected, "stride {stride}");
                let glance = index.glance(id(n));
                assert!(
                    found(glance) == expected || (glance == Span::UNSURE && expected.is_none_or(|n| n > 254))
                );
            }
        }
    }
}
