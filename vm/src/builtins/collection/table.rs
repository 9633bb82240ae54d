//! The hash table in a `Map`, `Set`, `WeakMap` or `WeakSet`.
//!
//! Entries lie in a list in the order of insertion, and a deleted one leaves a [gap](Value::gap) as its key,
//! whose number says how many more are known to follow.
//! An index with twice as many places, probed linearly, holds each entry's hash and number. When the list
//! is full or mostly empty it is replaced. The last value of the old list then names the new one, so that
//! a [`Cursor`] can find its place again.

use hidden_class_heap::{Heap, Kind, Object, Value, Values, Words};

use crate::exception::JsResult;
use crate::vm::Vm;

/// The fields. The first two are `undefined` while there are no entries.
const ENTRIES: usize = 0;
const INDEX: usize = 1;
/// The number of entries, with the deleted ones.
const USED: usize = 2;
/// The number without them. In a weak table it is only an upper bound.
const SIZE: usize = 3;

const MIN_CAPACITY: usize = 4;
/// The most room to make for values that may all turn out to be the same.
const MAX_RESERVED: usize = 256;
const MAX_SIZE: usize = 1 << 26;

#[derive(Clone, Copy)]
pub(in crate::builtins) struct Table(Object);

/// Where a key is, or else the place in the index for it.
enum Probe {
    Found(usize),
    Vacant(usize),
}

/// A place in the order of insertion, which stays right while the table changes.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub(super) list: Option<Values>,
    pub(super) entry: usize,
}

fn at(list: Values, index: usize) -> Value {
    list.get(index).expect("an entry lies within its list")
}

/// The key at an index, unless its entry has been deleted.
#[inline]
fn live(list: Values, index: usize) -> Option<Value> {
    Some(at(list, index)).filter(|key| key.as_gap().is_none())
}

fn link(hash: u32, entry: usize) -> u64 {
    u64::from(hash) << 32 | (entry as u64 + 1)
}

fn unlink(word: u64) -> (u32, usize) {
    ((word >> 32) as u32, word as u32 as usize - 1)
}

fn vacancy(index: Words, hash: u32) -> usize {
    let mask = index.len() - 1;
    (hash as usize..).map(|place| place & mask).find(|&place| index.get(place) == 0).expect("half is empty")
}

impl Table {
    const EMPTY: [Value; 4] = [Value::UNDEFINED, Value::UNDEFINED, Value::int(0), Value::int(0)];

    pub(super) fn new(vm: &mut Vm, prototype: Object, kind: Kind) -> Self {
        Self(vm.new_with_fields(prototype, kind, Self::EMPTY))
    }

    #[inline]
    pub(in crate::builtins) fn of(value: Value, kind: Kind) -> Option<Self> {
        crate::builtins::argument::as_kind(value, kind).map(Self)
    }

    pub(super) fn object(self) -> Object {
        self.0
    }

    #[inline]
    pub(in crate::builtins) fn size(self) -> usize {
        self.count(SIZE)
    }

    #[inline]
    pub(super) fn is_weak(self) -> bool {
        matches!(self.0.kind(), Kind::WeakMap | Kind::WeakSet)
    }

    /// The values in an entry. The collector takes weak entries as pairs.
    #[inline]
    fn stride(self) -> usize {
        if self.0.kind() == Kind::Set { 1 } else { 2 }
    }

    #[inline]
    fn count(self, field: usize) -> usize {
        self.0.field(field).as_int().unwrap_or_default() as usize
    }

    #[inline]
    fn set_count(self, heap: &mut Heap, field: usize, count: usize) {
        self.0.set_field(heap, field, Value::int(count as i32));
    }

    #[inline]
    fn parts(self) -> Option<(Values, Words)> {
        self.0.field(ENTRIES).as_values().zip(self.0.field(INDEX).as_words())
    }

    #[inline]
    fn probe(self, vm: &mut Vm, (list, index): (Values, Words), key: Value, hash: u32) -> Probe {
        let (mask, stride) = (index.len() - 1, self.stride());
        let (mut place, mut deleted) = (hash as usize & mask, None);
        loop {
            let word = index.get(place);
            if word == 0 {
                return Probe::Vacant(deleted.unwrap_or(place));
            }
            let (other, entry) = unlink(word);
            if other == hash {
                match live(list, entry * stride) {
                    Some(held) if vm.same_value_zero(held, key) => return Probe::Found(entry),
                    Some(_) => {}
                    // Taking its place keeps the probes short when one key comes and goes.
                    None => deleted = Some(place),
                }
            }
            place = (place + 1) & mask;
        }
    }

    #[inline]
    fn find(self, vm: &mut Vm, key: Value) -> Option<(Values, usize)> {
        let (parts, hash) = (self.parts()?, vm.heap.hash(key) as u32);
        match self.probe(vm, parts, key, hash) {
            Probe::Found(entry) => Some((parts.0, entry)),
            Probe::Vacant(_) => None,
        }
    }

    /// The value under a key. In a `Set`, that is the key.
    #[inline]
    pub(super) fn get(self, vm: &mut Vm, key: Value) -> Option<Value> {
        self.find(vm, key).map(|(list, entry)| at(list, (entry + 1) * self.stride() - 1))
    }

    /// A `Set` ignores the value.
    #[inline]
    pub(super) fn set(self, vm: &mut Vm, key: Value, value: Value) -> JsResult<()> {
        let key = if key.as_double() == Some(0.0) { Value::int(0) } else { key };
        let (hash, stride) = (vm.heap.hash(key) as u32, self.stride());
        let found = self.parts().map(|parts| (parts, self.probe(vm, parts, key, hash)));
        let (list, entry) = match found {
            Some(((list, _), Probe::Found(entry))) => (list, entry),
            Some((parts, Probe::Vacant(place))) if self.count(USED) < parts.1.len() / 2 => {
                self.append(&mut vm.heap, parts, place, key, hash)
            }
            _ => {
                let parts = self.rebuild(&mut vm.heap);
                if self.size() >= MAX_SIZE {
                    return Err(vm.range_error(format_args!("A collection has at most {MAX_SIZE} entries")));
                }
                self.append(&mut vm.heap, parts, vacancy(parts.1, hash), key, hash)
            }
        };
        if stride == 2 {
            list.set(&mut vm.heap, entry * 2 + 1, value);
        }
        Ok(())
    }

    #[inline]
    fn append(
        self,
        heap: &mut Heap,
        (list, index): (Values, Words),
        place: usize,
        key: Value,
        hash: u32,
    ) -> (Values, usize) {
        let entry = self.count(USED);
        list.set(heap, entry * self.stride(), key);
        index.set(place, link(hash, entry));
        self.set_count(heap, USED, entry + 1);
        self.set_count(heap, SIZE, self.size() + 1);
        (list, entry)
    }

    pub(super) fn delete(self, vm: &mut Vm, key: Value) -> bool {
        let Some((list, entry)) = self.find(vm, key) else { return false };
        let (heap, stride, used) = (&mut vm.heap, self.stride(), self.count(USED));
        (entry * stride..(entry + 1) * stride).for_each(|index| list.set(heap, index, Value::EMPTY));
        self.set_count(heap, SIZE, self.size() - 1);
        if self.size() * 8 + 8 * MIN_CAPACITY < used {
            self.rebuild(heap);
        }
        true
    }

    pub(super) fn clear(self, heap: &mut Heap) {
        if let Some((list, _)) = self.parts() {
            (0..self.count(USED) * self.stride()).for_each(|index| list.set(heap, index, Value::EMPTY));
            self.rebuild(heap);
        }
    }

    /// Moves the live entries to a list with room for about as many more.
    fn rebuild(self, heap: &mut Heap) -> (Values, Words) {
        self.rebuild_for(heap, 0)
    }

    /// Makes room for about this many entries.
    pub(super) fn reserve(self, heap: &mut Heap, expected: usize) {
        if expected > MIN_CAPACITY {
            self.rebuild_for(heap, expected.min(MAX_RESERVED));
        }
    }

    #[cold]
    fn rebuild_for(self, heap: &mut Heap, expected: usize) -> (Values, Words) {
        let (old, stride, used) = (self.parts(), self.stride(), self.count(USED));
        let is_live = |entry: usize| old.is_some_and(|(list, _)| live(list, entry * stride).is_some());
        let size = (0..used).filter(|&entry| is_live(entry)).count();
        let capacity = (size + size / 2 + 1).max(expected).next_power_of_two().clamp(MIN_CAPACITY, MAX_SIZE);
        let len = (capacity * stride + 1) as u32;
        let list = if self.is_weak() { heap.weak_pairs(len) } else { heap.values(len, |_| Value::EMPTY) };
        let index = heap.words(capacity as u32 * 2);
        if let Some((old_list, old_index)) = old {
            let (mut moved_to, mut next) = (vec![None; if size < used { used } else { 0 }], 0);
            if size == used {
                list.copy_from(heap, 0, old_list, 0..used * stride);
            }
            for (entry, moved) in moved_to.iter_mut().enumerate().filter(|&(entry, _)| is_live(entry)) {
                list.copy_from(heap, next as usize * stride, old_list, entry * stride..(entry + 1) * stride);
                *moved = Some(next);
                next += 1_u32;
            }
            let words = (0..old_index.len()).map(|place| old_index.get(place));
            for (hash, entry) in words.filter(|&word| word != 0).map(unlink) {
                if let Some(entry) = moved_to.get(entry).copied().unwrap_or(Some(entry as u32)) {
                    index.set(vacancy(index, hash), link(hash, entry as usize));
                }
            }
            if !self.is_weak() {
                old_list.set(heap, old_list.len() - 1, list.into());
            }
        }
        self.0.set_field(heap, ENTRIES, list.into());
        self.0.set_field(heap, INDEX, index.into());
        for (field, count) in [(USED, size), (SIZE, size)] {
            self.set_count(heap, field, count);
        }
        (list, index)
    }

    /// The next key and value. In a `Set`, both are the key.
    #[inline]
    pub(super) fn next(self, cursor: &mut Cursor) -> Option<[Value; 2]> {
        let (list, stride) = (self.0.field(ENTRIES).as_values()?, self.stride());
        while let Some(old) = cursor.list.filter(|&old| old != list) {
            cursor.entry = (0..cursor.entry).filter(|entry| live(old, entry * stride).is_some()).count();
            cursor.list = at(old, old.len() - 1).as_values();
        }
        let (mut entry, used) = (cursor.entry, self.count(USED));
        while entry < used
            && let Some(more) = at(list, entry * stride).as_gap()
        {
            entry += 1 + more as usize;
        }
        // The next cursor to come this way passes over them all at once.
        if entry > cursor.entry + 1 && !self.is_weak() {
            list.try_set(cursor.entry * stride, Value::gap((entry - cursor.entry - 1) as u32));
        }
        (entry < used).then_some(())?;
        *cursor = Cursor { list: Some(list), entry: entry + 1 };
        Some([at(list, entry * stride), at(list, (entry + 1) * stride - 1)])
    }

    /// The keys and values in order.
    pub(in crate::builtins) fn entries(self) -> impl Iterator<Item = [Value; 2]> {
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || self.next(&mut cursor))
    }
}
