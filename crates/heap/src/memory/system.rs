//! Memory from the system.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::thread::{self, JoinHandle};

use super::block::BLOCK_BYTES;

/// The size of a huge page.
pub(super) const CHUNK_BYTES: usize = 1 << 21;

fn layout(bytes: usize) -> Layout {
    let alignment = if bytes >= CHUNK_BYTES { CHUNK_BYTES } else { BLOCK_BYTES };
    Layout::from_size_align(bytes, alignment).expect("a cell has fewer than 2^33 words")
}

/// With `huge`, it asks for pages of a chunk's size: marking a large heap mostly waits for addresses to be
/// translated. A small one is better off touching only the pages that it uses.
pub(super) fn reserve(bytes: usize, huge: bool) -> NonNull<u8> {
    // SAFETY: the size is not zero.
    let start = NonNull::new(unsafe { alloc::alloc(layout(bytes)) });
    let start = start.unwrap_or_else(|| alloc::handle_alloc_error(layout(bytes)));
    assert!((start.as_ptr() as usize + bytes) >> 48 == 0, "values have room for 48 bits of address");
    if huge && bytes >= CHUNK_BYTES {
        // SAFETY: the range is ours, and advice changes none of its contents. It does no harm if refused.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(start.as_ptr().cast(), bytes - bytes % CHUNK_BYTES, libc::MADV_HUGEPAGE)
        };
    }
    start
}

/// The chunk that a growing heap will want next. A short-lived thread reserves it and waits for its huge page,
/// which can take milliseconds on a virtual machine.
#[derive(Default)]
pub(super) struct NextChunk(Option<JoinHandle<usize>>);

impl NextChunk {
    /// A chunk: the one that is ready, if there is one.
    pub(super) fn take(&mut self) -> NonNull<u8> {
        let ready = self.0.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok());
        ready
            .and_then(|address| NonNull::new(address as *mut u8))
            .unwrap_or_else(|| reserve(CHUNK_BYTES, true))
    }

    /// Gets one ready, unless the system refuses a thread.
    pub(super) fn prepare(&mut self) {
        let touch = || {
            let start = reserve(CHUNK_BYTES, true);
            // SAFETY: the memory is this thread's until it ends.
            unsafe { start.write_volatile(0) };
            start.as_ptr() as usize
        };
        self.0 = self.0.take().or_else(|| thread::Builder::new().stack_size(BLOCK_BYTES).spawn(touch).ok());
    }
}

impl Drop for NextChunk {
    fn drop(&mut self) {
        if let Some(Ok(address)) = self.0.take().map(JoinHandle::join) {
            // SAFETY: nothing else has the chunk.
            unsafe { release(address, CHUNK_BYTES) };
        }
    }
}

/// # Safety
/// The memory was reserved with this size, and is not used again.
pub(super) unsafe fn release(start: usize, bytes: usize) {
    // SAFETY: by the contract.
    unsafe { alloc::dealloc(start as *mut u8, layout(bytes)) }
}
