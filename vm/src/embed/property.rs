//! The host's own inline caches.

use std::cell::RefCell;
use std::fmt;

use hidden_class_heap::{Js, Key, Object};
use hidden_class_ic::{LoadSite, StoreSite};

use super::{Arguments, Context, FromJs, IntoJs, Raw, Result, Value};
use crate::object::{answered, data};
use crate::vm::Vm;

/// A name, with the caches that a script has for each place where it uses one. Make it once, with
/// [`Context::property`], and use it on any values of that engine.
pub struct Property {
    /// It keeps the sites' key alive, and says whose they are.
    name: Value,
    load: RefCell<LoadSite<Js>>,
    store: RefCell<StoreSite<Js>>,
}

impl Context<'_> {
    /// The property with this name.
    pub fn property(&mut self, name: &str) -> Property {
        let key = self.vm.key(name);
        let name = self.vm.key_to_value(key);
        Property {
            name: self.vm.hold(name),
            load: LoadSite::new(key).into(),
            store: StoreSite::new(key).into(),
        }
    }
}

/// The object, if the model has the whole truth about this key in it.
fn cacheable(target: Raw, key: Key) -> Option<Object> {
    target.as_object().filter(|_| key.as_index().is_none())
}

impl Property {
    /// `object[name]`
    #[inline]
    pub fn get<T: FromJs>(&self, cx: &mut Context<'_>, object: &Value) -> Result<T> {
        match self.cached(cx.vm, object) {
            Some(raw) => T::from_js(&cx.vm.hold(raw), cx),
            None => T::from_js(&self.get_in_full(cx, object)?, cx),
        }
    }

    /// Only the object's engine is checked: no shape of it matches anything in another engine's site.
    #[inline(always)]
    fn cached(&self, vm: &Vm, object: &Value) -> Option<Raw> {
        let object = vm.embedding.roots.get(object.root()?)?.as_object()?;
        data(self.load.try_borrow().ok()?.get(object.shape())?, object)
    }

    #[inline(never)]
    fn get_in_full(&self, cx: &mut Context<'_>, object: &Value) -> Result<Value> {
        cx.run(|vm| {
            let (_, target, key) = (vm.open(&self.name)?, vm.open(object)?, *self.load.borrow().key());
            let Some(object) = cacheable(target, key) else { return vm.get_value(target, key) };
            vm.wake_for(object, key);
            let answer = answered(vm.heap.model.lookup(&mut self.load.borrow_mut(), object.shape()));
            vm.finish_load(answer, object, key, target)
        })
    }

    /// `object[name] = value`, as in strict mode.
    pub fn set(&self, cx: &mut Context<'_>, object: &Value, value: impl IntoJs) -> Result<()> {
        let value = value.into_js(cx)?;
        let assign = |vm: &mut Vm| {
            let (_, target, value) = (vm.open(&self.name)?, vm.open(object)?, vm.open(&value)?);
            let key = *self.store.borrow().key();
            let Some(object) = cacheable(target, key) else { return vm.set_value(target, key, value, true) };
            vm.wake(object);
            let answer = answered(vm.heap.model.lookup(&mut self.store.borrow_mut(), object.shape()));
            vm.finish_store(answer, object, key, value, true)
        };
        cx.run(|vm| assign(vm).map(|()| Raw::UNDEFINED)).map(drop)
    }

    /// `object[name](…arguments)`
    pub fn invoke<T: FromJs>(
        &self,
        cx: &mut Context<'_>,
        object: &Value,
        arguments: impl Arguments,
    ) -> Result<T> {
        let method = self.get(cx, object)?;
        cx.call(&method, object, arguments)
    }
}

impl fmt::Debug for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Property").field("state", &self.load.borrow().state()).finish_non_exhaustive()
    }
}
