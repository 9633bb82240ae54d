//! A key's table, laid out for a JIT to probe inline.

use alloc::rc::Rc;
use core::cell::Cell;

use hidden_class_shapes::ShapeId;

use crate::caches::Shared;
use crate::{Host, Model, Operation, Site};

/// Where the parts of a table are. It is rewritten whenever they move, so code reads it at each probe.
///
/// A probe for a shape, whose [bits](ShapeId::to_bits) are `id`, takes one of three forms. Products and
/// differences wrap, and shifts are unsigned.
///
/// | Form | Suits | Result |
/// |---|---|---|
/// | Small | a table with a `factor` | `words[(id * factor & factor) >> 48] - id` |
/// | General | any table | The same. Where `factor` is zero, it uses `multipliers[bucket] * SCATTER % 2^48 + (mask << 48)`, with `bucket = (p >> 18 ^ p >> 49) & mask` and `p = id * SCATTER`. |
/// | Span | a table with a `span_len` | `span[at]` if `at < span_len`, with `at = (id - span_base).rotate_right(SPAN_SHIFT)`. 255 is a miss. |
///
/// A result below [`SLOTS`](Self::SLOTS) is the slot of an own data property; for a store, of a writable one.
/// Anything else is a miss, after which [`Model::lookup`] answers and fills the table. In a table that it does
/// not suit, a form may miss, but is never wrong and stays in bounds.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ProbeLayout {
    /// The multiplier of a small table, with its mask in the top 16 bits; or zero.
    pub factor: u64,
    /// One less than the length of `words` and of `multipliers`.
    pub mask: u64,
    /// By place, an id plus a slot.
    pub words: *const u64,
    /// By bucket.
    pub multipliers: *const u16,
    /// The first id of the span.
    pub span_base: u64,
    /// The length of `span`.
    pub span_len: u64,
    /// By id, a slot.
    pub span: *const u8,
}

impl ProbeLayout {
    /// The multiplier that spreads ids over buckets.
    pub const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
    /// The distance between two ids in a row is two to this power.
    pub const SPAN_SHIFT: u32 = 64 - ShapeId::from_bits(1 << 63).since(ShapeId::NONE).ilog2() - 1;
    /// A result below this is a slot.
    pub const SLOTS: u64 = crate::entry::WORD_SLOTS;
}

/// Keeps a [`ProbeLayout`] in place and up to date. See [`Model::publish`].
pub struct InlineTable<H: Host> {
    layout: Rc<Cell<ProbeLayout>>,
    _table: Shared<H>,
}

impl<H: Host> InlineTable<H> {
    /// The layout, whose address stays the same while this handle lives.
    pub fn layout(&self) -> &Cell<ProbeLayout> {
        &self.layout
    }
}

impl<H: Host> Model<H> {
    /// Makes the site megamorphic, and gives the table that it then shares with the others of its key. The
    /// table may be emptied, but remains the key's while the handle and the key live.
    pub fn publish<Op: Operation<H>>(&mut self, site: &mut Site<H, Op>) -> InlineTable<H> {
        let table = self.caches.table_of(&site.key, Op::TABLE).clone();
        let known = site.answers();
        site.cache.use_table(table.clone());
        for (shape, _) in known {
            // A shape that has died needs no answer.
            let _ = self.lookup(site, shape);
        }
        InlineTable { layout: table.index.publish(), _table: table }
    }

    /// The table that [`inherits`](Self::inherits) fills for a prototype. A probe gives one for yes, and zero
    /// for no.
    pub fn publish_ancestry(&mut self, prototype: ShapeId) -> InlineTable<H> {
        let table = self.caches.ancestry_of(prototype).clone();
        InlineTable { layout: table.index.publish(), _table: table }
    }
}
