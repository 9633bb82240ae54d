//! The well-known symbols, and symbols as text.

use hidden_class_heap::{Heap, Key, Origin, Str, Symbol, Tracer, Units};

use crate::exception::JsResult;
use crate::vm::Vm;

macro_rules! symbols {
    ($($field:ident = $name:literal,)*) => {
        /// Each as a key. [`Key::stored`] gives the value.
        pub(crate) struct Symbols {
            $(pub(crate) $field: Key,)*
        }

        impl Symbols {
            pub(crate) fn new(heap: &mut Heap) -> Self {
                Self { $($field: well_known(heap, concat!("Symbol.", $name)),)* }
            }

            /// Each with its name as a property of `Symbol`.
            pub(crate) fn all(&self) -> impl Iterator<Item = (&'static str, Key)> + use<> {
                [$(($name, self.$field),)*].into_iter()
            }
        }
    };
}

symbols! {
    async_iterator = "asyncIterator",
    has_instance = "hasInstance",
    is_concat_spreadable = "isConcatSpreadable",
    iterator = "iterator",
    match_ = "match",
    match_all = "matchAll",
    replace = "replace",
    search = "search",
    species = "species",
    split = "split",
    to_primitive = "toPrimitive",
    to_string_tag = "toStringTag",
    unscopables = "unscopables",
}

fn well_known(heap: &mut Heap, description: &str) -> Key {
    let description = heap.string(Units::Latin1(description.as_bytes()));
    heap.symbol(Some(description), Origin::Unique).into()
}

impl Symbols {
    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        self.all().for_each(|(_, key)| tracer.value(key.stored()));
    }
}

impl Vm {
    /// `String(symbol)`
    pub(crate) fn symbol_to_string(&mut self, symbol: Symbol) -> JsResult<Str> {
        self.enclose("Symbol(", symbol.description(), ")")
    }

    /// The `name` of a function that is defined under this key.
    pub(crate) fn function_name(&mut self, key: Key) -> JsResult<Str> {
        match key.as_symbol().filter(|_| !key.is_private()).and_then(Symbol::description) {
            Some(description) => self.enclose("[", Some(description), "]"),
            None => Ok(self.key_to_string(key)),
        }
    }

    pub(crate) fn enclose(&mut self, before: &str, text: Option<Str>, after: &str) -> JsResult<Str> {
        let (before, after) = (self.text(before), self.text(after));
        let start = text.map_or(Ok(before), |text| self.concat(before, text))?;
        self.concat(start, after)
    }
}
