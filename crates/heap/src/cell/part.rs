//! Parts of lists, with which an array loses or gains its first elements without moving the others.
//!
//! A part is the end of a list, behind a header that is written over the value before it. So it is read as any
//! list is. Only the whole is a cell: that is what the collector marks, and the write barrier remembers. To the
//! whole, the header is a double, and the values before that are empty.

use super::header::MAX_OFFSET;
use super::{Header, Object, Value, Values};
use crate::Heap;

impl Values {
    /// The list that this is the end of, which is mostly itself.
    #[inline]
    pub fn whole(self) -> Self {
        // SAFETY: a header has the distance to the start of its cell.
        Self(super::Cell(unsafe { self.0.0.sub(self.0.header().offset()) }))
    }
}

impl Object {
    /// Removes the first `count` elements in O(`count`), and leaves the length alone. It refuses, and returns
    /// `false`, once 2^24 have gone from one list.
    ///
    /// Any handle to the elements must be got anew afterwards.
    #[inline]
    pub fn drop_first(self, heap: &mut Heap, count: usize) -> bool {
        self.move_start(heap, |offset| offset.checked_add(count))
    }

    /// The reverse: puts `count` holes in front of the elements, if as many have been dropped from their list.
    #[inline]
    pub fn restore_first(self, heap: &mut Heap, count: usize) -> bool {
        self.move_start(heap, |offset| offset.checked_sub(count))
    }

    #[inline]
    fn move_start(self, heap: &mut Heap, moved: impl FnOnce(usize) -> Option<usize>) -> bool {
        let Some(elements) = self.elements() else { return false };
        let (whole, old) = (elements.whole(), elements.0.header().offset());
        let Some(new) = moved(old).filter(|&new| new <= whole.len().min(MAX_OFFSET)) else { return false };
        // SAFETY: the words are the whole's values, and get no cells. By the contract of `Heap::new`, nothing
        // reads the old header again.
        let part = unsafe {
            (old.max(1)..=old.max(new)).for_each(|word| whole.0.put(word, Value::EMPTY));
            super::Cell(whole.0.0.add(new))
        };
        if new > 0 {
            part.set_header(Header::part(new, (whole.len() - new) as u32));
        }
        self.set_elements(heap, Values(part));
        true
    }
}
