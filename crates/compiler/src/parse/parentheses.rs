//! Refuses, before parsing, parentheses that both nest too deeply and open like arrow parameters.
//!
//! The parser reads each of those twice and keeps both trees, which takes quadratic time and memory.
//! Only it can recognise a regular expression, so this scan is an estimate.

use super::{MAX_NESTING, TOO_DEEP};
use crate::CompileError;

/// By byte, whether the scan stops at it.
const MATTERS: [bool; 256] = {
    let (mut table, mut rest) = ([false; 256], b"()\"'`/".as_slice());
    while let [byte, after @ ..] = rest {
        (table[*byte as usize], rest) = (true, after);
    }
    table
};

pub fn check(source: &str) -> Result<(), CompileError> {
    if source.len() <= MAX_NESTING as usize {
        return Ok(());
    }
    let (mut open, mut ambiguous) = (Vec::new(), 0);
    let mut rest = source;
    while let Some(at) = rest.bytes().position(|byte| MATTERS[usize::from(byte)]) {
        let (token, after) = rest[at..].split_at(1);
        rest = match token {
            "(" => {
                let like_parameters = opens_like_parameters(after);
                open.push(like_parameters);
                ambiguous += u32::from(like_parameters);
                if ambiguous > MAX_NESTING {
                    return Err(CompileError::new(TOO_DEEP, (source.len() - after.len() - 1) as u32));
                }
                after
            }
            ")" => {
                ambiguous -= u32::from(open.pop() == Some(true));
                after
            }
            "/" if after.starts_with('/') => after.split_once('\n').map_or("", |(_, rest)| rest),
            "/" if after.starts_with('*') => after.split_once("*/").map_or("", |(_, rest)| rest),
            "/" => after,
            quote => past_string(after, quote.as_bytes()[0]),
        };
    }
    Ok(())
}

fn opens_like_parameters(inside: &str) -> bool {
    let in_name =
        |it: &u8| it.is_ascii_alphanumeric() || matches!(it, b'\t'..=b'\r' | b' ' | b'_' | b'$' | 0x80..);
    matches!(inside.bytes().find(|it| !in_name(it)), Some(b'=' | b',' | b'[' | b'{'))
}

/// What follows the string whose contents begin `text`. Only a template runs past a line's end.
fn past_string(text: &str, quote: u8) -> &str {
    let mut escaped = false;
    let end = text.bytes().position(|it| {
        let ends = !escaped && (it == quote || (it == b'\n' && quote != b'`'));
        escaped = !escaped && it == b'\\';
        ends
    });
    end.map_or("", |end| &text[end + 1..])
}
