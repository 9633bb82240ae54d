//! Template literals and regular expression literals.

use hidden_class_heap::{Str, Units};

use crate::exception::JsResult;
use crate::interpreter::dispatch::{Flow, Step};
use crate::interpreter::frame::Frame;
use crate::interpreter::op;
use crate::vm::Vm;

/// Short Latin-1 parts are copied into one string of at most this length. Others are joined as a rope.
const FLAT_BYTES: usize = 128;

impl Step for op::ToText {
    #[inline(always)]
    fn fast(&self, frame: Frame, _: &mut Vm) -> Flow {
        let value = frame.get(self.src);
        frame.give(self.dst, (value.as_string().is_some() || value.as_number().is_some()).then_some(value))
    }

    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        frame.finish(self.dst, vm.to_string(frame.get(self.src))?)
    }
}

/// Appends `part` to the first `len` of `bytes`, if it is flat Latin-1 and fits, and returns the new length.
#[inline]
fn append(bytes: &mut [u8], len: usize, part: Str) -> Option<usize> {
    let flat = part.as_flat()?;
    let Units::Latin1(units) = flat.units() else { return None };
    bytes.get_mut(len..len + units.len())?.copy_from_slice(units);
    Some(len + units.len())
}

impl Step for op::Concat {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let (parts, count) = (frame.up(self.first.0.into()), usize::from(self.count));
        let (mut bytes, mut len, mut copied) = ([0; FLAT_BYTES], 0, 0);
        while copied < count
            && let Some(longer) = append(&mut bytes, len, vm.to_string(parts.at(copied))?)
        {
            (len, copied) = (longer, copied + 1);
        }
        let mut text = vm.new_string(Units::Latin1(&bytes[..len]))?;
        for index in copied..count {
            let part = vm.to_string(parts.at(index))?;
            text = vm.concat(text, part)?;
        }
        frame.finish(self.dst, text)
    }
}

impl Step for op::GetTemplate {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        frame.finish(self.dst, frame.code().unit.template(vm, self.template))
    }
}

impl Step for op::NewRegExp {
    fn slow(&self, frame: Frame, vm: &mut Vm) -> JsResult<Flow> {
        let pattern = match self.site.pattern.get() {
            Some(pattern) => pattern,
            None => {
                let (code, text) = (frame.code(), self.site.text);
                let [source, flags] =
                    [text.pattern, text.flags].map(|name| code.unit.string(&mut vm.heap, name));
                let pattern = vm.compile_regexp(source, flags)?;
                code.keep(pattern);
                self.site.pattern.set(Some(pattern));
                pattern
            }
        };
        frame.finish(self.dst, vm.new_regexp(pattern))
    }
}
