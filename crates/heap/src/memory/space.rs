//! The allocator: a bump pointer for each size of cell, over blocks from larger chunks.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Collection;
use super::block::{BLOCK_BYTES, Block, CARD_WORDS, COLOURS, Info, TABLE_BYTES};
use super::system::{CHUNK_BYTES, NextChunk, release, reserve};
use crate::cell::{Cell, Kind};

const CELL_AREA: usize = BLOCK_BYTES - TABLE_BYTES;

/// From this many chunks on, the heap has huge pages.
const MANY_CHUNKS: usize = 2;

const FIRST_RUN_WORDS: usize = 256;
/// A collection shortens runs by this factor. A run counts as allocated at once, so a whole block for each size
/// that is seldom used would fill the nursery.
const RUN_DECAY: usize = 8;
/// Between more old cells than this, a block's runs are so short that finding them costs more than using them.
const FEW_CELLS: usize = 48;
/// The most free bytes to leave unused for that reason, until the next major collection.
const MAX_IDLE: usize = 8 << 20;

/// The blocks to sweep, if that is under way, before the heap is made to grow.
const SWEPT_ON_DEMAND: usize = 64;

/// Up to here every number of words is a size class, with that number.
pub(crate) const EXACT_WORDS: usize = 65;
/// The words of the larger classes, each of which divides a block with little waste.
const LARGER: [usize; 18] =
    [80, 96, 112, 128, 160, 192, 256, 320, 384, 480, 640, 768, 960, 1280, 1536, 1920, 2560, 3840];
const CLASSES: usize = EXACT_WORDS + 1 + LARGER.len();

#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Run {
    next: usize,
    end: usize,
}

#[derive(Default)]
struct Class {
    current: Option<Block>,
    /// The cells in the longest run so far. Runs start short, so a small program touches few pages.
    longest: usize,
    /// Blocks with enough free cells to be worth going through.
    open: Vec<Block>,
}

pub(crate) struct Space {
    runs: [Run; CLASSES],
    /// The bytes handed out since the last collection.
    pub(crate) young_bytes: usize,
    /// What was allocated before the last sweep.
    earlier_bytes: u64,
    pub(crate) old_bytes: usize,
    /// The free bytes in blocks that have been put aside.
    pub(super) idle_bytes: usize,
    /// Of the blocks that the last sweep found with only young cells, all the bytes and those that survived.
    pub(super) fresh_bytes: (usize, usize),
    classes: [Class; CLASSES],
    empty: Vec<Block>,
    /// The blocks, large ones too, that have young cells.
    used: Vec<Block>,
    /// The blocks that the last collection has yet to sweep, and whether that was a major one.
    unswept: (Vec<Block>, bool),
    /// The one of the `COLOURS` that a cell gets when it is marked.
    pub(super) colour: u8,
    /// How many chunks are still to be given back.
    surplus: usize,
    /// Sorted addresses.
    chunks: Vec<usize>,
    next_chunk: NextChunk,
    /// By address.
    large: BTreeMap<usize, Block>,
    pub(super) remembered: Vec<Cell>,
    /// The remembered parts of large cells.
    pub(super) cards: Vec<(Cell, usize)>,
    /// The cells that own a Rust value.
    pub(crate) boxed: Vec<Cell>,
    /// The most cells in a run. With one, every allocation leaves the fast path.
    run_cells: usize,
}

/// The class for a number of words, and the words of its cells.
#[inline]
fn class_of(words: usize) -> Option<(usize, usize)> {
    if words <= EXACT_WORDS {
        // A cell covers a whole state byte's worth of memory.
        return Some((words.max(2), words.max(2)));
    }
    let index = LARGER.partition_point(|&size| size < words);
    LARGER.get(index).map(|&size| (EXACT_WORDS + 1 + index, size))
}

impl Space {
    pub(crate) fn new(stress: bool) -> Self {
        Self {
            runs: [Run::default(); CLASSES],
            young_bytes: 0,
            earlier_bytes: 0,
            old_bytes: 0,
            idle_bytes: 0,
            fresh_bytes: (0, 0),
            classes: std::array::from_fn(|_| Class::default()),
            empty: Vec::new(),
            used: Vec::new(),
            unswept: (Vec::new(), false),
            colour: COLOURS & COLOURS << 1,
            surplus: 0,
            chunks: Vec::new(),
            next_chunk: NextChunk::default(),
            large: BTreeMap::new(),
            remembered: Vec::new(),
            cards: Vec::new(),
            boxed: Vec::new(),
            run_cells: if stress { 1 } else { BLOCK_BYTES },
        }
    }

    /// A zeroed cell of at least `words`, if that is few and the current run has one.
    #[inline]
    pub(crate) fn try_allocate(&mut self, words: usize) -> Option<Cell> {
        if words <= EXACT_WORDS { self.bump(class_of(words)?) } else { None }
    }

    #[inline]
    fn bump(&mut self, (class, words): (usize, usize)) -> Option<Cell> {
        let run = &mut self.runs[class];
        let address = run.next;
        (address < run.end).then(|| {
            run.next += words * 8;
            // SAFETY: the run is zeroed memory of a block of this class.
            unsafe { Cell::at(address) }
        })
    }

    /// A zeroed cell of at least `words`.
    #[inline]
    pub(crate) fn allocate(&mut self, words: usize) -> Cell {
        self.try_allocate(words).unwrap_or_else(|| self.allocate_slowly(words))
    }

    #[inline(never)]
    fn allocate_slowly(&mut self, words: usize) -> Cell {
        let Some(class) = class_of(words) else { return self.allocate_large(words * 8) };
        loop {
            match self.bump(class) {
                Some(cell) => return cell,
                None => self.refill_for(words),
            }
        }
    }

    /// Finds a new run for cells of `words`, unless those are large.
    pub(crate) fn refill_for(&mut self, words: usize) {
        let Some((class, words)) = class_of(words) else { return };
        let most = (2 * self.classes[class].longest).max(FIRST_RUN_WORDS.div_ceil(words)).min(self.run_cells);
        self.classes[class].longest = most.min(CELL_AREA / (words * 8));
        let run = loop {
            if let Some(run) = self.classes[class].current.and_then(|block| block.next_run(most)) {
                break run;
            }
            if self.classes[class].open.is_empty() && self.empty.is_empty() {
                self.sweep(SWEPT_ON_DEMAND);
            }
            let block = self.classes[class].open.pop().unwrap_or_else(|| {
                let block = self.empty.pop().unwrap_or_else(|| self.grow());
                block.info(|info| {
                    *info = Info { cell_bytes: words * 8, class, swept: TABLE_BYTES, ..Info::default() }
                });
                block
            });
            self.classes[class].current = Some(block);
            self.used.push(block);
        };
        self.young_bytes += run.len();
        self.runs[class] = Run { next: run.start, end: run.end };
    }

    pub(crate) fn allocated_bytes(&self) -> u64 {
        let unused: usize = self.runs.iter().map(|run| run.end - run.next).sum();
        self.earlier_bytes + (self.young_bytes - unused) as u64
    }

    /// Adds a chunk of empty blocks, and returns one of them.
    fn grow(&mut self) -> Block {
        let start = if self.chunks.len() < MANY_CHUNKS {
            reserve(CHUNK_BYTES, false)
        } else {
            self.next_chunk.take()
        };
        if self.chunks.len() >= MANY_CHUNKS {
            self.next_chunk.prepare();
        }
        let address = start.as_ptr() as usize;
        self.chunks.insert(self.chunks.partition_point(|&other| other < address), address);
        // SAFETY: the chunk is aligned, and a whole number of blocks.
        let block = |offset| unsafe { Block::initialise(start.add(offset), Info::default()) };
        self.empty.extend((BLOCK_BYTES..CHUNK_BYTES).step_by(BLOCK_BYTES).rev().map(block));
        block(0)
    }

    fn allocate_large(&mut self, cell_bytes: usize) -> Cell {
        let cards = vec![false; cell_bytes.div_ceil(CARD_WORDS * 8)];
        let info = Info { cell_bytes, swept: TABLE_BYTES + 1, cards, ..Info::default() };
        let start = reserve(TABLE_BYTES + cell_bytes, true);
        // SAFETY: the memory is aligned, and has room for the table and the cell.
        let (block, cell) = unsafe {
            start.add(TABLE_BYTES).write_bytes(0, cell_bytes);
            (Block::initialise(start, info), Cell::at(start.as_ptr() as usize + TABLE_BYTES))
        };
        self.large.insert(block.address(), block);
        self.used.push(block);
        self.young_bytes += cell_bytes;
        cell
    }

    /// The write barrier's slow path: these words of an old cell may come to hold unmarked cells.
    #[inline(never)]
    pub(crate) fn remember(&mut self, cell: Cell, words: Range<usize>) {
        if !cell.has_mark(self.colour) {
            // A major collection has yet to reach it, and will then see all its words.
            return cell.set_state(cell.state() & COLOURS);
        }
        cell.block().info(|info| {
            if info.cards.is_empty() {
                cell.set_state(self.colour);
                return self.remembered.push(cell);
            }
            for card in words.start / CARD_WORDS..words.end.div_ceil(CARD_WORDS) {
                if !std::mem::replace(&mut info.cards[card], true) {
                    self.cards.push((cell, card));
                }
            }
        });
    }

    /// Marks a cell, and remembers it so that what it holds is marked too.
    #[inline]
    pub(crate) fn tenure(&mut self, cell: Cell) {
        if !cell.has_mark(self.colour) {
            cell.set_state(self.colour);
            self.remembered.push(cell);
        }
    }

    /// The live cell that `address` may point into. It may be any number. No sweep is under way.
    pub(super) fn cell_at(&self, address: usize) -> Option<Cell> {
        if address < BLOCK_BYTES || address >> 48 != 0 {
            return None;
        }
        let chunk = self.chunks[..self.chunks.partition_point(|&chunk| chunk <= address)].last();
        let block = if chunk.is_some_and(|chunk| address - chunk < CHUNK_BYTES) {
            // SAFETY: a chunk is all blocks.
            unsafe { Block::containing(address) }
        } else {
            let block = *self.large.range(..=address).next_back()?.1;
            (address - block.address() < TABLE_BYTES + block.info(|info| info.cell_bytes)).then_some(block)?
        };
        // A flag in the low byte of a register that once had an address would otherwise keep a large list alive.
        let is_between_values = |cell: &Cell| {
            cell.header().kind() == Kind::Values && address > cell.address() + 8 && !address.is_multiple_of(8)
        };
        block.cell_at(address - block.address()).filter(|cell| !is_between_values(cell))
    }

    fn blocks_of(chunk: usize) -> impl DoubleEndedIterator<Item = Block> {
        // SAFETY: a chunk is all blocks.
        (0..CHUNK_BYTES / BLOCK_BYTES)
            .map(move |index| unsafe { Block::containing(chunk + index * BLOCK_BYTES) })
    }

    /// The small cells that are old.
    pub(super) fn old_cells(&self) -> impl Iterator<Item = Cell> {
        self.chunks.iter().flat_map(|&chunk| Self::blocks_of(chunk)).flat_map(Block::old_cells)
    }

    /// Leaves no cell marked or remembered, for a major collection. No sweep is under way.
    pub(super) fn clear_marks(&mut self) {
        self.colour ^= COLOURS;
        self.remembered.clear();
        for (cell, card) in self.cards.drain(..) {
            cell.block().info(|info| info.cards[card] = false);
        }
    }

    /// Puts aside the blocks that may have dead cells. The allocator gets each back once it is swept.
    pub(super) fn start_sweep(&mut self, collection: Collection) {
        self.earlier_bytes = self.allocated_bytes();
        self.runs = [Run::default(); CLASSES];
        for class in &mut self.classes {
            (class.current, class.longest) = (None, class.longest / RUN_DECAY);
        }
        (self.young_bytes, self.fresh_bytes) = (0, (0, 0));
        if collection.is_major() {
            let small = self.chunks.iter().flat_map(|&chunk| Self::blocks_of(chunk)).rev();
            self.used = small.filter(|block| !block.is_empty()).collect();
            self.used.extend(self.large.values());
            self.classes.iter_mut().for_each(|class| class.open.clear());
            self.idle_bytes = 0;
        }
        std::mem::swap(&mut self.used, &mut self.unswept.0);
        self.unswept.1 = collection.is_major();
    }

    /// Frees the unmarked cells of at most this many blocks. Returns whether none is left to sweep.
    pub(super) fn sweep(&mut self, blocks: usize) -> bool {
        let (unswept, major) = &mut self.unswept;
        // Backwards, so that the blocks are used in the same order next time.
        for block in std::iter::from_fn(|| unswept.pop()).take(blocks) {
            let (before, after) = block.sweep(self.colour);
            self.old_bytes = self.old_bytes - before + after;
            let (class, size, is_large) =
                block.info(|info| (info.class, info.cell_bytes, !info.cards.is_empty()));
            if before == 0 {
                self.fresh_bytes = (self.fresh_bytes.0 + CELL_AREA.max(size), self.fresh_bytes.1 + after);
            }
            if after == 0 && is_large {
                self.large.remove(&block.address());
                // SAFETY: its cell is dead, and no list has the block any more.
                unsafe { release_large(block) };
            } else if after == 0 {
                block.info(|info| info.cell_bytes = 0);
                self.empty.push(block);
            } else if !is_large && after <= CELL_AREA * 3 / 4 {
                if !*major && after > FEW_CELLS * size && self.idle_bytes < MAX_IDLE {
                    self.idle_bytes += CELL_AREA - after;
                } else {
                    self.classes[class].open.push(block);
                }
            }
        }
        unswept.is_empty()
    }

    /// Notes that no more than these bytes of empty blocks will be needed.
    pub(super) fn keep_spare(&mut self, spare: usize) {
        self.surplus = (self.empty.len() * BLOCK_BYTES).saturating_sub(spare) / CHUNK_BYTES;
        // The lowest are used first, so the highest chunks stay empty.
        self.empty.sort_unstable_by_key(|block| std::cmp::Reverse(block.address()));
    }

    /// Gives back at most this many chunks that are wholly empty, and not needed.
    pub(super) fn release_chunks(&mut self, most: usize) {
        let is_empty = |chunk: &usize| Self::blocks_of(*chunk).all(Block::is_empty);
        let wanted = most.min(self.surplus);
        let released: Vec<_> = self.chunks.iter().copied().rev().filter(is_empty).take(wanted).collect();
        self.surplus = if released.len() < wanted { 0 } else { self.surplus - wanted };
        if !released.is_empty() {
            let is_kept = |address: usize| !released.contains(&(address & !(CHUNK_BYTES - 1)));
            self.chunks.retain(|&chunk| is_kept(chunk));
            self.empty.retain(|block| is_kept(block.address()));
            // SAFETY: the chunks have no cells, and no list has their blocks any more.
            released.iter().for_each(|&chunk| unsafe { release(chunk, CHUNK_BYTES) });
        }
    }
}

/// For machine code that allocates and writes cells itself.
impl crate::Heap {
    /// Two addresses for each number of words from two to [`RUN_WORDS`](crate::layout::RUN_WORDS), at twice
    /// that number. If the first is below the second, it is a zeroed cell, and moving it past that takes it.
    pub fn runs(&mut self) -> *mut usize {
        self.space.runs.as_mut_ptr().cast()
    }

    /// Replaces a [run](Self::runs) that is used up.
    pub fn refill(&mut self, words: usize) {
        self.space.refill_for(words);
    }

    /// The write barrier, for the word at `address`.
    ///
    /// # Safety
    /// That lies in a cell that starts at `cell`, and whose state has the bit [`ARMED`](crate::layout::ARMED).
    pub unsafe fn remember(&mut self, cell: usize, address: usize) {
        let word = (address - cell) / 8;
        // SAFETY: by the contract.
        self.space.remember(unsafe { Cell::at(cell) }, word..word + 1);
    }
}

/// # Safety
/// The block is a large one, and is not used again.
unsafe fn release_large(block: Block) {
    let cell_bytes = block.info(std::mem::take).cell_bytes;
    // SAFETY: this is the size that it was reserved with.
    unsafe { release(block.address(), TABLE_BYTES + cell_bytes) }
}

impl Drop for Space {
    fn drop(&mut self) {
        // SAFETY: by the contract of `Heap::new`, no handle is used after this.
        unsafe {
            self.boxed.iter().for_each(|cell| cell.drop_payload());
            self.large.values().for_each(|&block| release_large(block));
            self.chunks.iter().for_each(|&chunk| release(chunk, CHUNK_BYTES));
        }
    }
}
