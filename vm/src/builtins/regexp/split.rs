//! What `split` calls.

use hidden_class_heap::{Flat, Key, Object, Value};
use hidden_class_regexp::Wanted;

use super::exec::{group, invoke_exec, last_index, next_start, set_last_index};
use super::{derive, operands, untouched};
use crate::builtins::string::split_limit;
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::regexp::{Pattern, as_text};
use crate::vm::Vm;

/// The array being made, and the most that it may have.
struct Parts(Object, u32);

impl Parts {
    fn is_full(&self) -> bool {
        self.0.length() == self.1
    }

    fn push(&self, vm: &mut Vm, part: impl FnOnce(&mut Vm) -> JsResult) -> JsResult<()> {
        if !self.is_full() {
            let part = part(vm)?;
            vm.checked_push(self.0, part)?;
        }
        Ok(())
    }

    fn push_text(&self, vm: &mut Vm, text: Flat, range: std::ops::Range<usize>) -> JsResult<()> {
        self.push(vm, |vm| Ok(vm.substring(text, range).into()))
    }
}

pub(super) fn split(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, text) = operands(vm, args)?;
    // The copy that the language asks for would be like the original, and no script would see it.
    let direct = untouched(vm, regexp).filter(|_| {
        args.get(1).as_object().is_none()
            && regexp.shape() == vm.regexps.header.shape()
            && vm.peek(regexp, Known::Match).is_some()
            && vm.has_species(regexp, vm.regexps.constructor)
    });
    if let Some(pattern) = direct {
        let parts = Parts(vm.new_array(&[]), split_limit(vm, args.get(1))?);
        return split_directly(vm, &pattern, text, &parts).map(|()| parts.0.into());
    }
    let (splitter, letters) = derive(vm, regexp, Some(b'y'))?;
    let parts = Parts(vm.new_array(&[]), split_limit(vm, args.get(1))?);
    split_by_exec(vm, (splitter, letters.by_code_point()), text, &parts).map(|()| parts.0.into())
}

fn split_directly(vm: &mut Vm, pattern: &Pattern, text: Flat, parts: &Parts) -> JsResult<()> {
    let (len, mut done, mut start) = (text.units().len(), 0, 0);
    while !parts.is_full()
        && let Some(found) = vm.find_match(pattern, text, (start, false), Wanted::Groups)?
    {
        match found.start {
            _ if len == 0 => return Ok(()),
            end if end == len => break,
            _ if found.end == done => {}
            end => {
                parts.push_text(vm, text, done..end)?;
                (1..pattern.regex.groups())
                    .try_for_each(|number| parts.push(vm, |vm| Ok(group(vm, text, number))))?;
                done = found.end;
            }
        }
        start = next_start(pattern, text, &found);
    }
    parts.push_text(vm, text, done..len)
}

fn split_by_exec(
    vm: &mut Vm,
    (splitter, by_code_point): (Object, bool),
    text: Flat,
    parts: &Parts,
) -> JsResult<()> {
    let (len, mut done, mut at) = (text.units().len(), 0, 0);
    if parts.is_full() || (len == 0 && invoke_exec(vm, splitter, text)?.is_some()) {
        return Ok(());
    }
    while at < len && !parts.is_full() {
        set_last_index(vm, splitter, Value::int(at as i32))?;
        let result = invoke_exec(vm, splitter, text)?;
        let end = if result.is_some() { len.min(last_index(vm, splitter)? as usize) } else { done };
        let Some(result) = result.filter(|_| end != done) else {
            at = as_text(text.units()).after(at, by_code_point);
            continue;
        };
        parts.push_text(vm, text, done..at)?;
        (done, at) = (end, end);
        if !parts.is_full() {
            let groups = vm.length_of(result)?.min(u64::from(parts.1 - parts.0.length()) + 1);
            (1..groups)
                .try_for_each(|group| parts.push(vm, |vm| vm.get(result, Key::index(group as u32))))?;
        }
    }
    parts.push_text(vm, text, done..len)
}
