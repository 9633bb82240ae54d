//! Upper and lower case, by Unicode's rules for no language in particular.

use hidden_class_heap::{Units, Value};

use super::this_text;
use super::unicode::convert_runs;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

pub(super) fn lower(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    convert(vm, args, <[u8]>::to_ascii_lowercase, str::to_lowercase)
}

pub(super) fn upper(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    convert(vm, args, <[u8]>::to_ascii_uppercase, str::to_uppercase)
}

fn convert(
    vm: &mut Vm,
    args: &Args<'_>,
    ascii: fn(&[u8]) -> Vec<u8>,
    unicode: fn(&str) -> String,
) -> JsResult {
    let text = this_text(vm, args)?;
    if let Units::Latin1(bytes) = text.units()
        && bytes.is_ascii()
    {
        let converted = ascii(bytes);
        return if converted == bytes {
            Ok(text.into())
        } else {
            vm.new_string(Units::Latin1(&converted)).map(Value::from)
        };
    }
    convert_runs(vm, text, unicode)
}
