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
    let (mut openers, mut operators, mut dots) = (0, 0, 0);
    for byte in source.bytes() {
        match byte {
            b'(' | b'[' | b'{' | b'@' => openers += 1,
            b'!' | b'~' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' => operators += 1,
            b'<' | b'>' | b'=' | b'?' | b':' | b'#' => operators += 1,
            b'.' | b'`' => dots += 1,
            // A keyword may hide behind an escape.
            b'\\' => openers += 1,
            _ => {}
        }
    }
    for word in source.as_bytes().split(|byte| !byte.is_ascii_lowercase()) {
        match word {
            b"new" | b"do" | b"class" | b"yield" | b"await" | b"export" => openers += 1,
            b"typeof" | b"void" | b"delete" | b"in" | b"instanceof" => operators += 1,
            _ => {}
        }
    }
    let parse = openers * PARSE_OPENER + operators * PARSE_OPERATOR;
    let nodes = openers + operators + dots;
    let walk = nodes.min(MAX_NESTING) * WALK_NESTING + nodes.min(MAX_LINKS) * WALK_LINK;
    BASE + parse.max(walk)
}
