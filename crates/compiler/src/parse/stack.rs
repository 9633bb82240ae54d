//! Gives every stage a native stack that it cannot overflow.
//!
//! The parser recurses without a limit, so it gets a stack that would hold it even if every token
//! that can nest did. That is address space: only the pages that it reaches cost memory. The resolver
//! refuses a tree that is too deep, which bounds its own recursion and the generator's. Only its searches for
//! declarations look further down, in smaller frames than the parser's.

use std::{panic, thread};

use super::{MAX_LINKS, MAX_NESTING};
use crate::CompileError;

// Bytes of stack. In an unoptimised build, each is at least twice what the deepest forms take.
const BASE: u64 = 256 << 10;
const PARSE_OPERATOR: u64 = if cfg!(debug_assertions) { 4 << 10 } else { 1 << 10 };
/// The parser descends through the whole expression grammar at a bracket or keyword.
const PARSE_OPENER: u64 = 3 * PARSE_OPERATOR;
const WALK_NESTING: u64 = 16 << 10;
const WALK_LINK: u64 = 6 << 10;
/// Bounds the memory that a source of nothing but brackets can make the parser touch.
const MAX_STACK: u64 = 8 << 30;

/// Runs `compile` on a stack that is large enough for `source`.
pub fn with_stack_for<T: Send>(
    source: &str,
    compile: impl FnOnce() -> Result<T, CompileError> + Send,
) -> Result<T, CompileError> {
    let remaining = stacker::remaining_stack().unwrap_or(0) as u64;
    let len = source.len() as u64;
    if remaining >= bound(len, 0, 0) {
        return compile();
    }
    let size = bound_for(source);
    if remaining >= size {
        return compile();
    }
    let too_large = || CompileError::new("the source is too large to compile", 0);
    let size = usize::try_from(size).ok().filter(|_| size <= MAX_STACK).ok_or_else(too_large)?;
    // Unlike a stack switch, a thread reports a stack that cannot be mapped.
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, compile);
        thread.map_err(|_| too_large())?.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Counts inside strings and comments too: only the parser can tell where those end.
fn bound_for(source: &str) -> u64 {
    // A keyword may hide behind an escape.
    let openers = count(source, b"([{@\\", [*b"ne", *b"do", *b"cl", *b"yi", *b"aw", *b"ex"]);
    let operators = count(source, b"!~+-*/%&|^<>=?:#", [*b"ty", *b"vo", *b"de", *b"in"]);
    bound(openers, operators, count(source, b".`", []))
}

fn bound(openers: u64, operators: u64, dots: u64) -> u64 {
    let parse = openers * PARSE_OPENER + operators * PARSE_OPERATOR;
    let nodes = openers + operators + dots;
    let walk = nodes.min(MAX_NESTING.into()) * WALK_NESTING + nodes.min(MAX_LINKS.into()) * WALK_LINK;
    BASE + parse + walk
}

/// How many bytes are `marks`, or begin a word with one of the `starts`, which are those of keywords such as
/// `new` and `typeof`. It has no branch on the text, so that it compiles to vector instructions.
#[inline(always)]
fn count<const M: usize, const S: usize>(source: &str, marks: &[u8; M], starts: [[u8; 2]; S]) -> u64 {
    const LANES: usize = 128;
    let mut total = 0;
    for start in (0..source.len()).step_by(LANES) {
        // With the byte before and the byte after, or zeros.
        let (mut block, first) = ([0; LANES + 2], start.saturating_sub(1));
        let bytes = &source.as_bytes()[first..source.len().min(start + LANES + 1)];
        block[first + 1 - start..][..bytes.len()].copy_from_slice(bytes);
        let mut hits = 0_u8;
        for at in 0..LANES {
            let (before, byte, after) = (block[at], block[at + 1], block[at + 2]);
            let starts = starts.iter().fold(false, |any, &[one, two]| any | ((byte == one) & (after == two)));
            let hit =
                marks.iter().fold(starts & !before.is_ascii_lowercase(), |any, &mark| any | (byte == mark));
            hits += u8::from(hit);
        }
        total += u64::from(hits);
    }
    total
}

#[cfg(test)]
mod tests {
    use super::count;

    #[test]
    fn counts_marks_and_starts_of_words_at_any_offset() {
        for offset in 0..140 {
            let source = format!("{}new (renew) ne", " ".repeat(offset));
            assert_eq!(count(&source, b"()", [*b"ne"]), 4);
        }
    }
}
