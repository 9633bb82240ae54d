//! The standard library.
//!
//! Each module has tables of its functions and an `install` that puts them in place. A function's own
//! `name` and `length` are made on demand, so installing one costs a key, a cell and a property.

mod argument;
mod array;
mod boolean;
mod buffer;
mod collection;
mod console;
mod coroutine;
mod date;
mod define;
mod error;
mod eval;
mod function;
mod global;
mod inspect;
mod iterator;
mod json;
mod math;
mod meta;
mod number;
mod object;
mod promise;
mod proxy;
mod quick;
mod reflect;
mod regexp;
mod string;
mod symbol;
mod uri;

#[cfg(feature = "jit")]
pub(crate) use self::array::loops;
pub(crate) use self::inspect::{Style, describe_shape, inspect};
pub(crate) use self::json::{Transitions, parse_json};
pub(crate) use self::meta::{brand, build_value_class};
use crate::vm::Vm;

pub(crate) fn install(vm: &mut Vm) {
    object::install(vm);
    function::install(vm);
    coroutine::install(vm);
    eval::install(vm);
    global::install(vm);
    iterator::install(vm);
    array::install(vm);
    string::install(vm);
    number::install(vm);
    boolean::install(vm);
    symbol::install(vm);
    collection::install(vm);
    proxy::install(vm);
    reflect::install(vm);
    meta::install(vm);
    error::install(vm);
    let math = math::install(vm);
    #[cfg(feature = "jit")]
    vm.find_intrinsics(math);
    for (object, name) in [(math, "Math"), (json::install(vm), "JSON")] {
        define::tag(vm, object, name);
    }
    date::install(vm);
    regexp::install(vm);
    promise::install(vm);
    uri::install(vm);
    console::install(vm);
}
