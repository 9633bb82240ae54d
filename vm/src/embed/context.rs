//! What a host can do with an engine.
//!
//! The host's code can swap one context for another. So a bare value never outlasts a call of that code:
//! whatever crosses one is a [`Value`], whose engine is checked again.

use std::fmt;
use std::sync::Arc;

use hidden_class_assembly::{Module, Resolver};
use hidden_class_heap::{Attributes, Collection, Key};

use super::{Arguments, Exception, FromJs, HostFunction, IntoJs, Raw, Result, Value};
use crate::Error;
use crate::engine::{compile, run_unit};
use crate::exception::JsResult;
use crate::function::as_constructor;
use crate::message::is_not;
use crate::object::Descriptor;
use crate::uncaught::outcome;
use crate::vm::Vm;

/// An engine, lent to the host: by [`Engine::context`](crate::Engine::context), or to a host function.
///
/// Its methods fail with what a script throws, with a `TypeError` or `RangeError` for a value that does not
/// convert, and with a `TypeError` for a [`Value`] of another engine.
pub struct Context<'a> {
    pub(super) vm: &'a mut Vm,
    /// Whether no script is waiting for the host to return.
    outermost: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn outermost(vm: &'a mut Vm) -> Self {
        Self { vm, outermost: true }
    }

    #[inline]
    pub(super) fn nested(vm: &'a mut Vm) -> Self {
        Self { vm, outermost: false }
    }

    fn enter(&mut self, action: impl FnOnce(&mut Vm) -> Result<Raw, Error>) -> Result<Value> {
        let held =
            |vm: &mut Vm| action(vm).map(|raw| vm.hold(raw)).map_err(|error| Exception::pending(vm, error));
        // A conversion of the host's may recurse on a script's data, with no script running.
        let checked = |vm: &mut Vm| match vm.can_reenter() {
            true => held(vm),
            false => {
                Err(Exception::range_error("Maximum call stack size exceeded, or the stack was switched"))
            }
        };
        if self.outermost { self.vm.enter(checked) } else { checked(self.vm) }
    }

    /// Runs `action`, which may collect and run scripts. It must get its values from handles.
    pub(super) fn run(&mut self, action: impl FnOnce(&mut Vm) -> JsResult) -> Result<Value> {
        let outermost = self.outermost;
        self.enter(|vm| {
            let result = vm.check_running().and_then(|()| action(vm));
            let result = result.and_then(|raw| vm.safepoint().map(|()| raw));
            outcome(vm, result, outermost)
        })
    }

    /// Converts the result of a script, after running the jobs that promises have queued if that is due.
    pub(super) fn conclude<T: FromJs>(&mut self, result: &Value) -> Result<T> {
        if self.outermost {
            self.run(|vm| vm.run_jobs().map(|()| Raw::UNDEFINED))?;
        }
        T::from_js(result, self)
    }

    /// Runs a script in the global scope, and gives the value of its last statement. `name` is what error
    /// reports call it. Outside a host function, the jobs that promises have queued run afterwards.
    pub fn eval<T: FromJs>(&mut self, name: &str, source: &str) -> Result<T> {
        let (unit, outermost) = (compile(name, source).map_err(Exception::syntax)?, self.outermost);
        let result = self.enter(|vm| run_unit(vm, unit, outermost))?;
        self.conclude(&result)
    }

    /// Like [`eval`](Self::eval), for a script that has been compiled, and that may `require` what `resolver`
    /// has. See [`Engine::run_with`](crate::Engine::run_with).
    pub fn eval_with<T: FromJs>(&mut self, script: &Module, resolver: Arc<dyn Resolver>) -> Result<T> {
        let outermost = self.outermost;
        let result = self.enter(|vm| {
            let unit = vm.script_unit(script, resolver)?;
            run_unit(vm, unit, outermost)
        })?;
        self.conclude(&result)
    }

    /// `function.call(this, …arguments)`. Jobs run afterwards, as for [`eval`](Self::eval).
    pub fn call<T: FromJs>(
        &mut self,
        function: &Value,
        this: impl IntoJs,
        arguments: impl Arguments,
    ) -> Result<T> {
        let (this, arguments) = (this.into_js(self)?, arguments.into_values(self)?);
        let result = self.run(|vm| {
            let (function, this, arguments) = (vm.open(function)?, vm.open(&this)?, vm.open_all(&arguments)?);
            vm.call(function, this, &arguments)
        })?;
        self.conclude(&result)
    }

    /// `new constructor(…arguments)`. Jobs run afterwards, as for [`eval`](Self::eval).
    pub fn construct<T: FromJs>(&mut self, constructor: &Value, arguments: impl Arguments) -> Result<T> {
        let arguments = arguments.into_values(self)?;
        let result = self.run(|vm| {
            let (callee, arguments) = (vm.open(constructor)?, vm.open_all(&arguments)?);
            let target = as_constructor(callee).ok_or_else(|| is_not(vm, callee, "a constructor"))?;
            vm.construct(callee, &arguments, target)
        })?;
        self.conclude(&result)
    }

    /// `object[name]`. For a name that is used often, a [`Property`](super::Property) is faster.
    pub fn get<T: FromJs>(&mut self, object: &Value, name: &str) -> Result<T> {
        let result = self.run(|vm| {
            let (object, key) = (vm.open(object)?, vm.key(name));
            vm.get_value(object, key)
        })?;
        T::from_js(&result, self)
    }

    /// `object[name] = value`, as in strict mode.
    pub fn set(&mut self, object: &Value, name: &str, value: impl IntoJs) -> Result<()> {
        let value = value.into_js(self)?;
        let assign = |vm: &mut Vm| {
            let (object, key, value) = (vm.open(object)?, vm.key(name), vm.open(&value)?);
            vm.set_value(object, key, value, true).map(|()| Raw::UNDEFINED)
        };
        self.run(assign).map(drop)
    }

    /// The global variable `name`, whether `var`, `let`, `const` or `class`. It fails if there is none.
    pub fn global<T: FromJs>(&mut self, name: &str) -> Result<T> {
        let result = self.run(|vm| {
            let key = vm.key(name);
            vm.read_global(None, key)?.ok_or_else(|| vm.not_defined(key))
        })?;
        T::from_js(&result, self)
    }

    /// Defines a property of the global object, which is not enumerable, in place of any other.
    pub fn set_global(&mut self, name: &str, value: impl IntoJs) -> Result<()> {
        let value = value.into_js(self)?;
        let define = |vm: &mut Vm| {
            let (key, value) = (vm.key(name), vm.open(&value)?);
            vm.define_global(key, value).map(|()| Raw::UNDEFINED)
        };
        self.run(define).map(drop)
    }

    /// A function that runs a Rust closure, which is dropped when the function is collected. Missing
    /// arguments are `undefined`, and extra ones are ignored.
    pub fn function<M>(&mut self, name: &str, function: impl HostFunction<M>) -> Result<Value> {
        let function = function.__erase();
        self.run(|vm| Ok(vm.new_host_function(name, function).into()))
    }

    /// Like [`function`](Self::function), and makes it a global.
    pub fn define_function<M>(&mut self, name: &str, function: impl HostFunction<M>) -> Result<()> {
        let function = self.function(name, function)?;
        self.set_global(name, function)
    }

    /// `{}`
    pub fn object(&mut self) -> Result<Value> {
        self.run(|vm| Ok(vm.new_object(4).into()))
    }

    /// A Rust value as a script's.
    pub fn value(&mut self, value: impl IntoJs) -> Result<Value> {
        let value = value.into_js(self)?;
        self.run(|vm| vm.open(&value))
    }

    /// A script's value as a Rust one.
    pub fn convert<T: FromJs>(&mut self, value: &Value) -> Result<T> {
        T::from_js(value, self)
    }

    /// `Object.is(a, b)`
    pub fn same(&mut self, a: &Value, b: &Value) -> Result<bool> {
        let (a, b) = (self.vm.raw(a)?, self.vm.raw(b)?);
        Ok(self.vm.same_value(a, b))
    }

    /// Collects all the garbage now, and drops the host's data in it. It fails only with a
    /// [stop](crate::Stop).
    pub fn collect_garbage(&mut self) -> Result<()> {
        let collect = |vm: &mut Vm| {
            // The last exception is a root.
            vm.throw(Raw::UNDEFINED);
            while vm.collect_once(Collection::Full)? {}
            vm.check_heap().map(|()| Raw::UNDEFINED)
        };
        self.run(collect).map(drop)
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

impl Vm {
    /// Like `raw`, and throws.
    pub(super) fn open(&mut self, value: &Value) -> JsResult {
        self.raw(value).map_err(|unusable| self.raise(unusable))
    }

    /// The list is no root, but the handles are.
    pub(super) fn open_all(&mut self, values: &[Value]) -> JsResult<Vec<Raw>> {
        values.iter().map(|value| self.open(value)).collect()
    }

    pub(super) fn check_not_lexical(&mut self, key: Key) -> JsResult<()> {
        if self.is_lexical(key) {
            let name = self.show_key(key);
            return Err(self.type_error(format_args!("Identifier '{name}' has already been declared")));
        }
        Ok(())
    }

    /// It may run a script's setter.
    pub(super) fn define_global(&mut self, key: Key, value: Raw) -> JsResult<()> {
        self.check_not_lexical(key)?;
        let global = self.realm.global;
        // A script's `var` cannot be redefined, but can be assigned.
        match self.own_property(global, key).filter(|old| !old.has(Attributes::CONFIGURABLE)) {
            Some(_) => self.set(global, key, value, true),
            None => self.define_property(global, key, &Descriptor::data(value, Attributes::HIDDEN)),
        }
    }
}
