//! The memory of one compilation. Each thread keeps the last, which for a short `eval` costs more to get
//! than to fill.

use std::cell::Cell;

use bumpalo::Bump;
use oxc_allocator::Allocator;

/// More than this is given back to the system.
const MAX_KEPT_BYTES: usize = 256 << 10;

thread_local! {
    static SPARE: Cell<Option<(Allocator, Bump)>> = const { Cell::new(None) };
}

/// Lends `compile` an empty arena for the tree, and one for the resolver.
pub fn with_arenas<T>(compile: impl FnOnce(&Allocator, &Bump) -> T) -> T {
    let (mut tree, mut scratch) = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let result = compile(&tree, &scratch);
    if tree.capacity() + scratch.allocated_bytes() <= MAX_KEPT_BYTES {
        tree.reset();
        scratch.reset();
        let _ = SPARE.try_with(|spare| spare.set(Some((tree, scratch))));
    }
    result
}
