//! Keys that the runtime uses by name.

use hidden_class_heap::{Heap, Key, Tracer, Units};

macro_rules! names {
    ($($field:ident = $text:literal,)*) => {
        pub(crate) struct Names {
            $(pub(crate) $field: Key,)*
        }

        impl Names {
            pub(crate) fn new(heap: &mut Heap) -> Self {
                Self { $($field: heap.key(Units::Latin1($text.as_bytes())),)* }
            }

            pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
                $(tracer.value(self.$field.stored());)*
            }
        }
    };
}

names! {
    apply = "apply",
    boolean = "boolean",
    callee = "callee",
    cause = "cause",
    configurable = "configurable",
    construct = "construct",
    constructor = "constructor",
    default = "default",
    define_property = "defineProperty",
    delete_property = "deleteProperty",
    done = "done",
    empty = "",
    enumerable = "enumerable",
    errors = "errors",
    false_ = "false",
    function = "function",
    get = "get",
    get_own_property_descriptor = "getOwnPropertyDescriptor",
    get_prototype_of = "getPrototypeOf",
    has = "has",
    is_extensible = "isExtensible",
    join = "join",
    length = "length",
    message = "message",
    name = "name",
    next = "next",
    null = "null",
    number = "number",
    object = "object",
    own_keys = "ownKeys",
    prevent_extensions = "preventExtensions",
    prototype = "prototype",
    proxy = "proxy",
    return_ = "return",
    revoke = "revoke",
    set = "set",
    set_prototype_of = "setPrototypeOf",
    stack = "stack",
    string = "string",
    symbol = "symbol",
    to_iso_string = "toISOString",
    to_json = "toJSON",
    to_locale_string = "toLocaleString",
    to_string = "toString",
    true_ = "true",
    undefined = "undefined",
    value = "value",
    value_of = "valueOf",
    writable = "writable",
}
