//! The methods that hand over to a regular expression, or to any object with the right symbol.

use hidden_class_heap::Value;

use super::receiver;
use crate::builtins::regexp;
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::vm::Vm;

/// The result of the first argument's own method, if it has one. That gets the receiver and `more`.
#[inline]
pub(super) fn hand_over(
    vm: &mut Vm,
    args: &Args<'_>,
    symbol: Known,
    more: Option<Value>,
) -> JsResult<Option<Value>> {
    let this = receiver(vm, args)?;
    let Some(pattern) = args.get(0).as_object() else { return Ok(None) };
    let method = vm.get_known(pattern, symbol)?;
    if method.is_nullish() {
        return Ok(None);
    }
    let arguments = [this, more.unwrap_or(this)];
    vm.call(method, pattern.into(), &arguments[..1 + usize::from(more.is_some())]).map(Some)
}

/// Refuses a regular expression that would not find all matches.
pub(super) fn require_global(vm: &mut Vm, args: &Args<'_>) -> JsResult<()> {
    receiver(vm, args)?;
    match args.get(0).as_object() {
        Some(pattern) if regexp::is_regexp(vm, pattern.into())? && !regexp::is_global(vm, pattern)? => {
            Err(vm.type_error("To find all matches, a regular expression must have the flag 'g'"))
        }
        _ => Ok(()),
    }
}

/// A method that makes a regular expression, with these flags, of an argument that is none.
pub(super) fn by_regexp(vm: &mut Vm, args: &Args<'_>, symbol: Known, flags: &str) -> JsResult {
    if let Some(result) = hand_over(vm, args, symbol, None)? {
        return Ok(result);
    }
    let (text, flags) = (vm.to_string(args.this)?, vm.text(flags));
    let regexp = regexp::create(vm, args.get(0), flags.into())?;
    let method = vm.get_known(regexp, symbol)?;
    vm.call(method, regexp.into(), &[text.into()])
}

pub(super) fn match_all(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    require_global(vm, args)?;
    by_regexp(vm, args, Known::MatchAll, "g")
}
