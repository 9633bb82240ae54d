//! A compiled script in a VM, with its source and its interned strings.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use hidden_class_assembly::Module;
use hidden_class_bytecode::{Body, Function, Name, Program, Script, TemplateIndex};
use hidden_class_heap::{Attributes, Heap, Key, Object, Str, Trace, Tracer, Units, Value};

use crate::object::Integrity;
use crate::source::Source;
use crate::vm::Vm;

pub(crate) struct Unit {
    pub(crate) source: Source,
    /// It is the compiler's, or gives out only bodies that have passed the verifier.
    pub(crate) program: Arc<Program>,
    /// Whether what it tells a direct `eval` of its scopes comes from a file, and so may be false.
    pub(crate) foreign: bool,
    /// Whether it is the engine's own, so that stack traces leave it out.
    pub(crate) hidden: bool,
    /// The number of the loader that its `require` uses, if it has one.
    pub(crate) loader: Option<usize>,
    /// Its number among the [`Sources`](crate::explain::Sources), once that has been asked for.
    pub(crate) number: OnceCell<Option<u32>>,
    /// By [`Name`]; each is made when first needed.
    strings: Box<[Cell<Option<Str>>]>,
    /// Likewise, by [`TemplateIndex`].
    templates: Box<[Cell<Option<Object>>]>,
}

impl Unit {
    pub(crate) fn new(source: Source, program: Arc<Program>, loader: Option<usize>) -> Self {
        let templates = vec![Cell::new(None); program.script().templates.len()].into();
        let strings = vec![Cell::new(None); program.script().strings.len()].into();
        Self {
            source,
            foreign: program.is_decoded(),
            program,
            hidden: false,
            loader,
            number: OnceCell::new(),
            strings,
            templates,
        }
    }

    /// `None` for JSON.
    pub(crate) fn of(module: &Module, loader: Option<usize>) -> Option<Self> {
        let source = Source::new(module.name().clone(), module.text().clone());
        Some(Self::new(source, module.program()?.clone(), loader))
    }

    #[inline]
    pub(crate) fn script(&self) -> &Script {
        self.program.script()
    }

    pub(crate) fn units(&self, name: Name) -> Units<'_> {
        Units::Utf16(&self.script().strings[name.0 as usize])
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

    /// The frozen array of a tagged template's strings, which is old and lives as long as the unit.
    pub(crate) fn template(&self, vm: &mut Vm, index: TemplateIndex) -> Object {
        let (known, parts) = (&self.templates[index.0 as usize], &self.script().templates[index.0 as usize]);
        if let Some(template) = known.get() {
            return template;
        }
        let [cooked, raw] = [false, true].map(|raw| {
            let names = parts.iter().map(|part| if raw { Some(part.raw) } else { part.cooked });
            let mut text = |name| Value::from(self.string(&mut vm.heap, name));
            let strings: Vec<_> = names.map(|name| name.map_or(Value::UNDEFINED, &mut text)).collect();
            vm.new_array(&strings)
        });
        vm.add_property(cooked, vm.names.raw, raw.into(), Attributes::NONE);
        vm.lock(raw, Integrity::Frozen);
        vm.lock(cooked, Integrity::Frozen);
        vm.heap.tenure(cooked.into());
        known.set(Some(cooked));
        cooked
    }

    pub(crate) fn key(&self, heap: &mut Heap, name: Name) -> Key {
        let string = self.string(heap, name);
        heap.intern(string)
    }
}

impl Trace for Unit {
    /// As it will be once linked.
    fn outside_bytes(&self) -> usize {
        const PER_INSTRUCTION: usize = 64;
        let bytes = |body: Option<&Body>| {
            size_of::<Function>() + body.map_or(0, |body| body.code.len() * PER_INSTRUCTION)
        };
        size_of::<Script>() + self.source.text.len() + self.program.loaded().map(bytes).sum::<usize>()
    }

    fn trace(&self, tracer: &mut Tracer<'_>) {
        self.strings.iter().filter_map(Cell::get).for_each(|string| tracer.value(string));
        self.templates.iter().filter_map(Cell::get).for_each(|template| tracer.value(template));
    }
}
