//! Upper and lower case, by Unicode's rules for no language in particular.

use hidden_class_heap::{Units, Value};

use super::this_text;
use crate::builtins::buffer::Buffer;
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
        return vm.new_string(Units::Latin1(&ascii(bytes))).map(Value::from);
    }
    // A sigma's case depends on its neighbours, so each run between lone surrogates goes as a whole.
    let (mut buffer, mut run) = (Buffer::default(), String::new());
    let flush = |buffer: &mut Buffer, run: String| {
        unicode(&run).encode_utf16().for_each(|unit| buffer.push_unit(unit))
    };
    for decoded in char::decode_utf16(text.units().iter()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                flush(&mut buffer, std::mem::take(&mut run));
                buffer.push_unit(lone.unpaired_surrogate());
            }
        }
    }
    flush(&mut buffer, run);
    buffer.finish(vm)
}
