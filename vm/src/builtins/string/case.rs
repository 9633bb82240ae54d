//! Upper and lower case, by Unicode's rules for no language in particular.

use hidden_class_heap::{Units, Value};

use super::this_text;
use super::unicode::convert_runs;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn lower(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    // A sigma's lower case depends on its neighbours.
    let each = |character: char| single(character.to_lowercase()).filter(|_| character != 'Σ');
    convert(vm, args, <[u8]>::to_ascii_lowercase, each, str::to_lowercase)
}

pub(super) fn upper(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    convert(
        vm,
        args,
        <[u8]>::to_ascii_uppercase,
        |character| single(character.to_uppercase()),
        str::to_uppercase,
    )
}

#[inline]
fn single(mut converted: impl ExactSizeIterator<Item = char>) -> Option<u16> {
    if converted.len() == 1 { converted.next()?.try_into().ok() } else { None }
}

/// Uses the quickest of three ways that applies: for ASCII, for one unit to one, and for anything.
#[inline]
fn convert(
    vm: &mut Vm,
    args: &Args<'_>,
    ascii: impl Fn(&[u8]) -> Vec<u8>,
    each: impl Fn(char) -> Option<u16>,
    unicode: fn(&str) -> String,
) -> JsResult {
    let text = this_text(vm, args)?;
    if let Units::Latin1(bytes) = text.units()
        && bytes.is_ascii()
    {
        let converted = ascii(bytes);
        return Ok(if converted == bytes {
            text.into()
        } else {
            vm.new_string(Units::Latin1(&converted))?.into()
        });
    }
    let mut units: Vec<u16> = text.units().iter().collect();
    match units.iter_mut().try_for_each(|unit| each(char::from_u32((*unit).into())?).map(|new| *unit = new)) {
        Some(()) => vm.new_string(Units::Utf16(&units)).map(Value::from),
        None => convert_runs(vm, text, unicode),
    }
}
