//! Gives every stage a native stack that it cannot overflow.
//!
//! The parser recurses without a limit, so it gets a stack that would hold it even if every token
//! that can nest did. That is address space: only the pages that it reaches cost memory. Its tree is
//! then refused if it is too deep, which bounds the recursion of the later stages.

use std::{panic, thread};

use super::depth::{MAX_LINKS, MAX_NESTING};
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
    let too_large = || CompileError::new("the source is too large to compile", 0);
    let size = Some(stack_bound(source)).filter(|&size| size <= MAX_STACK);
    let size = size.and_then(|size| usize::try_from(size).ok()).ok_or_else(too_large)?;
    if stacker::remaining_stack().is_some_and(|remaining| remaining >= size) {
        return compile();
    }
    // Unlike a stack switch, a thread reports a stack that cannot be mapped.
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(size).spawn_scoped(scope, compile);
        thread.map_err(|_| too_large())?.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Counts inside strings and comments too: only the parser can tell where those end.
fn stack_bound(source: &str) -> u64 {
    // A keyword may hide behind an escape.
    let openers = count(source, b"([{@\\", &[*b"ne", *b"do", *b"cl", *b"yi", *b"aw", *b"ex"]);
    let operators = count(source, b"!~+-*/%&|^<>=?:#", &[*b"ty", *b"vo", *b"de", *b"in"]);
    let dots = count(source, b".`", &[]);
    let parse = openers * PARSE_OPENER + operators * PARSE_OPERATOR;
    let nodes = openers + operators + dots;
    let walk = nodes.min(MAX_NESTING) * WALK_NESTING + nodes.min(MAX_LINKS) * WALK_LINK;
    BASE + parse.max(walk)
}

/// How many bytes are `marks`, or begin a word with one of the `starts`, which are those of keywords such as
/// `new` and `typeof`. It has no branch on the text, so that it compiles to vector instructions.
fn count(source: &str, marks: &[u8], starts: &[[u8; 2]]) -> u64 {
    const LANES: usize = 64;
    let mut total = 0;
    for start in (0..source.len()).step_by(LANES) {
        // With the byte before and the byte after, or zeros.
        let (mut block, first) = ([0; LANES + 2], start.saturating_sub(1));
        let bytes = &source.as_bytes()[first..source.len().min(start + LANES + 1)];
        block[first + 1 - start..][..bytes.len()].copy_from_slice(bytes);
        let mut hits = [0_u8; LANES];
        for &[one, two] in starts {
            for at in 0..LANES {
                hits[at] |= u8::from(block[at + 1] == one) & u8::from(block[at + 2] == two);
            }
        }
        for at in 0..LANES {
            hits[at] &= u8::from(!block[at].is_ascii_lowercase());
        }
        for &mark in marks {
            for at in 0..LANES {
                hits[at] |= u8::from(block[at + 1] == mark);
            }
        }
        total += u64::from(hits.into_iter().fold(0, u8::wrapping_add));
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
            assert_eq!(count(&source, b"()", &[*b"ne"]), 4);
        }
    }
}
