//! Passing over holes, in time that depends on what a list holds and not on its length.
//!
//! Only a proxy can tell whether an absent index was asked for. So with a proxy in the chain every index
//! counts as present here, and otherwise no absent one is asked for.

use std::ops::Range;

use hidden_class_heap::{Key, Object, Value};

use super::list::List;
use crate::builtins::argument::unwrapped;
use crate::vm::Vm;

/// The fewest holes to try one by one, before going through all the keys instead.
const MIN_PROBES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
}

impl Direction {
    /// Takes the first index out of a range.
    #[inline]
    pub(super) fn take(self, range: &mut Range<u64>) -> Option<u64> {
        if self == Self::Up { range.next() } else { range.next_back() }
    }

    /// The part of a range that comes after `index`.
    #[inline]
    pub(super) fn after(self, range: &Range<u64>, index: u64) -> Range<u64> {
        if self == Self::Up { index + 1..range.end } else { range.start..index }
    }

    fn first(self, indices: impl Iterator<Item = u64>) -> Option<u64> {
        if self == Self::Up { indices.min() } else { indices.max() }
    }

    #[inline]
    pub(super) fn find(self, mut range: Range<u64>, mut test: impl FnMut(u64) -> bool) -> Option<u64> {
        if self == Self::Up { range.find(|&index| test(index)) } else { range.rfind(|&index| test(index)) }
    }
}

/// The first index in `range` that the object has or inherits.
pub(super) fn seek(vm: &mut Vm, object: Object, mut range: Range<u64>, direction: Direction) -> Option<u64> {
    if vm.regular_elements(object).is_some() && range.end <= u32::MAX.into() {
        return first_element(object, &range, direction);
    }
    let list = List { object, length: range.end };
    // As many probes as keys, so that neither way costs much more than the other would have.
    for _ in 0..MIN_PROBES.max(vm.shape_of(object).len()) {
        let index = direction.take(&mut range)?;
        if list.may_have(vm, index) {
            return Some(index);
        }
    }
    direction.first(vm.chain(object).filter_map(|holder| first_own(vm, holder, &range, direction)))
}

fn below(range: &Range<u64>, end: usize) -> Range<u64> {
    range.start..range.end.min(end as u64)
}

fn first_element(object: Object, range: &Range<u64>, direction: Direction) -> Option<u64> {
    let elements = object.elements()?;
    direction.find(below(range, elements.len()), |index| elements.get(index as usize) != Some(Value::EMPTY))
}

fn first_own(vm: &Vm, object: Object, range: &Range<u64>, direction: Direction) -> Option<u64> {
    let characters = unwrapped(object.into()).as_string().map_or(0, |string| string.len());
    let shape = vm.shape_of(object);
    let keys = shape.iter().filter_map(|(&key, _)| position(key)).filter(|index| range.contains(index));
    let character = direction.take(&mut below(range, characters));
    direction.first(keys.chain(first_element(object, range, direction)).chain(character))
}

/// The position in a list that a key names, if any.
fn position(key: Key) -> Option<u64> {
    let Some(name) = key.as_string() else { return key.as_index().map(u64::from) };
    let name = name.as_flat()?;
    name.units().get(0).filter(|&first| (b'1'.into()..=b'9'.into()).contains(&first))?;
    name.units().to_string().parse().ok()
}

/// The first index in `range` such that the list has it or its `partner`, of which `inverse` is the
/// inverse. Partners are consecutive, in either order.
pub(super) fn seek_pair(
    vm: &mut Vm,
    list: List,
    range: Range<u64>,
    direction: Direction,
    partner: impl Fn(u64) -> u64,
    inverse: impl Fn(u64) -> u64,
) -> Option<u64> {
    let first = direction.take(&mut range.clone())?;
    if list.may_have(vm, first) || list.may_have(vm, partner(first)) {
        return Some(first);
    }
    let own = seek(vm, list.object, range.clone(), direction);
    let last = own.unwrap_or(if direction == Direction::Up { range.end - 1 } else { range.start });
    let (near, far) = (partner(first), partner(last));
    let towards = if near <= far { Direction::Up } else { Direction::Down };
    seek(vm, list.object, near.min(far)..near.max(far) + 1, towards).map(inverse).or(own)
}
