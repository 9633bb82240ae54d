//! A compiled script in a VM, with its source and its interned strings.

use std::cell::Cell;
use std::rc::Rc;

use hidden_class_bytecode::{Name, Script};
use hidden_class_heap::{Heap, Key, Str, Trace, Tracer, Units};

use crate::report::Source;

pub(crate) struct Unit {
    pub(crate) source: Source,
    /// It has passed the verifier.
    pub(crate) script: Rc<Script>,
    /// By [`Name`]; each is made when first needed.
    strings: Box<[Cell<Option<Str>>]>,
}

impl Unit {
    pub(crate) fn new(source: Source, script: Script) -> Self {
        script.verify().expect("the compiler emits valid bytecode");
        Self { source, strings: vec![Cell::new(None); script.strings.len()].into(), script: script.into() }
    }

    pub(crate) fn units(&self, name: Name) -> Units<'_> {
        Units::Utf16(&self.script.strings[name.0 as usize])
    }

    /// An old string, which lives as long as the unit.
    pub(crate) fn string(&self, heap: &mut Heap, name: Name) -> Str {
        let known = &self.strings[name.0 as usize];
        known.get().unwrap_or_else(|| {
            let string = heap.string(self.units(name));
            let string = heap.intern(string).as_string().unwrap_or(string);
            heap.tenure(string.into());
            known.set(Some(string));
            string
        })
    }

    pub(crate) fn key(&self, heap: &mut Heap, name: Name) -> Key {
        let string = self.string(heap, name);
        heap.intern(string)
    }
}

impl Trace for Unit {
    fn trace(&self, tracer: &mut Tracer<'_>) {
        self.strings.iter().filter_map(Cell::get).for_each(|string| tracer.value(string));
    }
}
