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
    add = "add",
    apply = "apply",
    boolean = "boolean",
    bound = "bound ",
    callee = "callee",
    cause = "cause",
    configurable = "configurable",
    construct = "construct",
    constructor = "constructor",
    default = "default",
    define_property = "defineProperty",
    delete_property = "deleteProperty",
    done = "done",
    dot_all = "dotAll",
    empty = "",
    enumerable = "enumerable",
    errors = "errors",
    exec = "exec",
    false_ = "false",
    flags = "flags",
    fulfilled = "fulfilled",
    function = "function",
    get = "get",
    get_own_property_descriptor = "getOwnPropertyDescriptor",
    get_prototype_of = "getPrototypeOf",
    global = "global",
    groups = "groups",
    has = "has",
    has_indices = "hasIndices",
    ignore_case = "ignoreCase",
    index = "index",
    indices = "indices",
    input = "input",
    is_extensible = "isExtensible",
    join = "join",
    last_index = "lastIndex",
    length = "length",
    message = "message",
    mode = "mode",
    minus_one = "-1",
    multiline = "multiline",
    name = "name",
    next = "next",
    null = "null",
    number = "number",
    object = "object",
    own_keys = "ownKeys",
    padding = "padding",
    prevent_extensions = "preventExtensions",
    promise = "promise",
    prototype = "prototype",
    proxy = "proxy",
    raw = "raw",
    reason = "reason",
    reject = "reject",
    rejected = "rejected",
    resolve = "resolve",
    return_ = "return",
    revoke = "revoke",
    set = "set",
    set_prototype_of = "setPrototypeOf",
    source = "source",
    stack = "stack",
    status = "status",
    sticky = "sticky",
    string = "string",
    symbol = "symbol",
    then = "then",
    to_iso_string = "toISOString",
    to_json = "toJSON",
    to_locale_string = "toLocaleString",
    to_string = "toString",
    true_ = "true",
    undefined = "undefined",
    unicode = "unicode",
    unicode_sets = "unicodeSets",
    value = "value",
    value_of = "valueOf",
    writable = "writable",
}
