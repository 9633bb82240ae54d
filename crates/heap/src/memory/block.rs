//! Blocks: 64 KiB, aligned, with cells of one size.
//!
//! The first 4 KiB are the state bytes, one for each 16 bytes of the block, so the write barrier finds
//! a cell's from its address alone. Those that would describe the table itself hold the block's `Info`.
//! A large cell has a block of its own, as long as it needs.

use std::ops::Range;
use std::ptr::NonNull;

use crate::cell::{Cell, Kind};

pub(crate) const BLOCK_BYTES: usize = 1 << 16;
pub(crate) const GRANULE: usize = 16;
pub(super) const TABLE_BYTES: usize = BLOCK_BYTES / GRANULE;
const INFO_BYTES: usize = TABLE_BYTES / GRANULE;

/// Never marked: young if its memory has been handed out since the last collection, and otherwise free.
pub(super) const YOUNG: u8 = 0;
/// An old cell has one of these two bits, and each major collection marks with the other than the last.
pub(super) const COLOURS: u8 = 0b110;
/// An old cell has this bit too, unless it is remembered.
pub(crate) const ARMED: u8 = 1;

/// The words of a large cell that the write barrier remembers together.
pub(super) const CARD_WORDS: usize = 32;

#[derive(Default)]
pub(super) struct Info {
    /// Zero in a block that is not in use.
    pub(super) cell_bytes: usize,
    pub(super) class: usize,
    /// The offset up to which free cells have been zeroed and handed out since the last collection.
    pub(super) swept: usize,
    /// The bytes of old cells, at the last count.
    pub(super) old_bytes: usize,
    /// For a large cell, which of its cards are remembered; empty for a block of small cells.
    pub(super) cards: Vec<bool>,
}

const _: () = assert!(size_of::<Info>() <= INFO_BYTES);

/// A block that is allocated, and whose `Info` is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Block(NonNull<u8>);

impl Block {
    /// # Safety
    /// `start` is aligned to a block, and has a table and then room for the cells that `info` implies.
    pub(super) unsafe fn initialise(start: NonNull<u8>, info: Info) -> Self {
        // SAFETY: by the contract.
        unsafe {
            start.write_bytes(YOUNG, TABLE_BYTES);
            start.cast().write(info);
        }
        Self(start)
    }

    /// # Safety
    /// `address` is within the first 64 KiB of a block.
    #[inline]
    pub(super) unsafe fn containing(address: usize) -> Self {
        // SAFETY: by the contract.
        Self(unsafe { NonNull::new_unchecked((address & !(BLOCK_BYTES - 1)) as *mut u8) })
    }

    pub(super) fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    /// Passes `action` the block's `Info`. It must not ask for the same one again.
    #[inline]
    pub(super) fn info<R>(self, action: impl FnOnce(&mut Info) -> R) -> R {
        // SAFETY: the `Info` is set, and no other reference to it is live.
        action(unsafe { self.0.cast().as_mut() })
    }

    pub(super) fn is_empty(self) -> bool {
        self.info(|info| info.cell_bytes == 0)
    }

    /// The state of the cell at an offset within the first 64 KiB.
    #[inline]
    fn state(self, offset: usize) -> NonNull<u8> {
        // SAFETY: the index is within the table.
        unsafe { self.0.add(offset % BLOCK_BYTES / GRANULE) }
    }

    fn is_old(self, offset: usize) -> bool {
        // SAFETY: the table is initialised.
        unsafe { self.state(offset).read() != YOUNG }
    }

    /// The states of the cells.
    fn states<R>(self, action: impl FnOnce(&mut [u8]) -> R) -> R {
        // SAFETY: these are the table's bytes after the `Info`, and `action` is code of this module that
        // reaches them in no other way.
        action(unsafe {
            std::slice::from_raw_parts_mut(self.0.add(INFO_BYTES).as_ptr(), TABLE_BYTES - INFO_BYTES)
        })
    }

    /// The offset of the first old cell's granule after the one that has `offset`, which is a cell's.
    fn next_old(self, offset: usize) -> Option<usize> {
        let first = offset / GRANULE + 1;
        let ahead = self.states(|states| {
            let states = &states[first - INFO_BYTES..];
            let (words, rest) = states.as_chunks::<16>();
            match words.iter().position(|&word| word != [YOUNG; 16]) {
                Some(at) => Some(at * 16 + u128::from_le_bytes(words[at]).trailing_zeros() as usize / 8),
                None => rest.iter().position(|&state| state != YOUNG).map(|at| words.len() * 16 + at),
            }
        })?;
        Some((first + ahead) * GRANULE)
    }

    /// The old cells of a block of small ones.
    pub(super) fn old_cells(self) -> impl Iterator<Item = Cell> {
        let (size, mut start) = (self.info(|info| info.cell_bytes), TABLE_BYTES);
        std::iter::from_fn(move || {
            let fits = size > 0 && start + size <= BLOCK_BYTES;
            let granule =
                fits.then(|| if self.is_old(start) { Some(start) } else { self.next_old(start) })??;
            start += (granule - start).next_multiple_of(size) + size;
            self.cell_at(start - size)
        })
    }

    /// Frees the cells that are not of this colour, and counts the rest. Returns the old bytes before and after.
    pub(super) fn sweep(self, colour: u8) -> (usize, usize) {
        const ONES: u64 = u64::MAX / 0xff;
        let sweep_part = |words: &mut [[u8; 8]]| {
            // Eight counts of a byte each, which a part is too short to overflow.
            let mut counts = 0;
            for word in words {
                let states = u64::from_ne_bytes(*word);
                let live = states >> colour.trailing_zeros() & ONES;
                *word = (states & (live * 0xff)).to_ne_bytes();
                counts += live;
            }
            counts.to_ne_bytes().into_iter().map(usize::from).sum::<usize>()
        };
        let cells: usize =
            self.states(|states| states.as_chunks_mut().0.chunks_mut(240).map(sweep_part).sum());
        self.info(|info| {
            info.swept = TABLE_BYTES;
            (std::mem::replace(&mut info.old_bytes, cells * info.cell_bytes), info.old_bytes)
        })
    }

    /// Zeroes the next run of at most `most` free cells, and returns its addresses.
    pub(super) fn next_run(self, most: usize) -> Option<Range<usize>> {
        let (size, mut start, empty) = self.info(|info| (info.cell_bytes, info.swept, info.old_bytes == 0));
        while start + size <= BLOCK_BYTES && self.is_old(start) {
            start += size;
        }
        let limit = start + ((BLOCK_BYTES - start) / size).min(most) * size;
        // A cell that starts in the marked granule is the marked one: each covers a granule or more.
        let marked = if empty || start >= limit { None } else { self.next_old(start) };
        let end = marked.map_or(limit, |granule| limit.min(start + (granule - start).next_multiple_of(size)));
        self.info(|info| info.swept = end);
        // SAFETY: the run is within the block, and holds no live cell.
        unsafe { self.0.add(start).write_bytes(0, end - start) };
        (start < end).then(|| self.address() + start..self.address() + end)
    }

    /// The live cell that covers the byte at `offset`, if any.
    pub(super) fn cell_at(self, offset: usize) -> Option<Cell> {
        let (size, swept) = self.info(|info| (info.cell_bytes, info.swept));
        let start = offset - offset.checked_sub(TABLE_BYTES)?.checked_rem(size)?;
        if start >= BLOCK_BYTES || (start >= swept && !self.is_old(start)) {
            return None;
        }
        // SAFETY: the memory is an old cell, a young one, or zeroed and so of kind `Free`.
        let cell = unsafe { Cell::at(self.address() + start) };
        (cell.header().kind() != Kind::Free).then_some(cell)
    }
}

impl Cell {
    #[inline]
    pub(super) fn block(self) -> Block {
        // SAFETY: a cell starts within the first 64 KiB of its block.
        unsafe { Block::containing(self.address()) }
    }

    #[inline]
    pub(super) fn state(self) -> u8 {
        // SAFETY: the table is initialised.
        unsafe { self.block().state(self.address()).read() }
    }

    #[inline]
    pub(super) fn set_state(self, state: u8) {
        // SAFETY: as above.
        unsafe { self.block().state(self.address()).write(state) }
    }

    /// Whether it has one of these colours.
    #[inline]
    pub(super) fn has_mark(self, colours: u8) -> bool {
        self.state() & colours != 0
    }

    /// Starts to bring the cell's first words, which may lie in two lines, and its state into the processor's cache.
    #[inline]
    pub(super) fn prefetch(self) {
        for address in [self.address(), self.address() + 32, self.block().state(self.address()).addr().get()]
        {
            // SAFETY: a prefetch has no effect that a program can see.
            unsafe {
                #[cfg(target_arch = "x86_64")]
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address as *const i8);
                #[cfg(target_arch = "aarch64")]
                std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
            }
        }
    }

    /// Whether the collector must be told before this cell is given another, or a shape.
    #[inline]
    pub(crate) fn needs_barrier(self) -> bool {
        self.state() & ARMED != 0
    }
}
