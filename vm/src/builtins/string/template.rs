//! What a match is replaced with.

use hidden_class_heap::{Flat, Units, Value};

use crate::builtins::argument::as_function;
use crate::exception::JsResult;
use crate::vm::Vm;

const DOLLAR: u16 = b'$' as u16;

#[derive(Clone, Copy)]
pub(in crate::builtins) enum Replacement {
    /// Without any `$`.
    Text(Flat),
    Template(Flat),
    Function(Value),
}

impl Replacement {
    #[inline]
    pub(in crate::builtins) fn of(vm: &mut Vm, value: Value) -> JsResult<Self> {
        if as_function(value).is_some() {
            return Ok(Self::Function(value));
        }
        let text = vm.to_flat(value)?;
        Ok(if text.units().iter().any(|unit| unit == DOLLAR) {
            Self::Template(text)
        } else {
            Self::Text(text)
        })
    }
}

/// A part of a template.
pub(in crate::builtins) enum Piece<'a> {
    Text(Units<'a>),
    /// `` $` `` and `$'`: the text on each side of the match.
    Before,
    After,
    /// `$1`; or `$&`, which is group 0.
    Group(usize),
    /// `$<name>`
    Named(Units<'a>),
}

/// The pieces of a template, for a match with this many groups, counting itself.
pub(in crate::builtins) fn pieces(
    mut rest: Units<'_>,
    groups: usize,
    mut has_names: bool,
) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, len) = match rest.get(0)? {
            DOLLAR => escape(rest, groups, &mut has_names),
            _ => None,
        }
        .unwrap_or_else(|| {
            let len = 1 + rest.slice(1..rest.len()).iter().take_while(|&unit| unit != DOLLAR).count();
            (Piece::Text(rest.slice(0..len)), len)
        });
        rest = rest.slice(len..rest.len());
        Some(piece)
    })
}

/// What the `$` at the start means, if anything, and how many units say so.
fn escape<'a>(text: Units<'a>, groups: usize, has_names: &mut bool) -> Option<(Piece<'a>, usize)> {
    let character = |at| char::from_u32(text.get(at)?.into());
    let digit = |at| Some(character(at)?.to_digit(10)? as usize);
    Some(match character(1)? {
        '$' => (Piece::Text(text.slice(0..1)), 2),
        '&' => (Piece::Group(0), 2),
        '`' => (Piece::Before, 2),
        '\'' => (Piece::After, 2),
        '<' if *has_names => {
            let end = text.iter().position(|unit| unit == b'>'.into());
            // If there is none, looking again would be quadratic.
            *has_names = end.is_some();
            (Piece::Named(text.slice(2..end?)), end? + 1)
        }
        _ => {
            let first = digit(1)?;
            let both = digit(2).map(|second| (first * 10 + second, 3)).filter(|&(group, _)| group < groups);
            let (group, len) = both.unwrap_or((first, 2));
            ((1..groups).contains(&group).then_some(Piece::Group(group))?, len)
        }
    })
}
