//! Before: each object is a hash map of fields, and each class a hash map of methods.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::objects::{Objects, Symbol, Value};

#[derive(Clone, Default)]
pub struct HashMaps;

pub struct Class {
    superclass: Option<Rc<Class>>,
    fields: Box<[Symbol]>,
    methods: FxHashMap<Symbol, Value<HashMaps>>,
}

pub struct Instance {
    class: Rc<Class>,
    fields: RefCell<FxHashMap<Symbol, Value<HashMaps>>>,
}

impl Objects for HashMaps {
    type Object = Rc<Instance>;
    type Class = Rc<Class>;
    type Load = Symbol;
    type Store = Symbol;

    fn class(
        &self,
        superclass: Option<&Rc<Class>>,
        fields: &[Symbol],
        methods: Vec<(Symbol, Value<Self>)>,
    ) -> Rc<Class> {
        let methods = methods.into_iter().collect();
        Rc::new(Class { superclass: superclass.cloned(), fields: fields.into(), methods })
    }

    #[inline(always)]
    fn instance(class: &Rc<Class>, values: impl Iterator<Item = Value<Self>>) -> Rc<Instance> {
        let mut fields = FxHashMap::with_capacity_and_hasher(class.fields.len(), FxBuildHasher);
        for (&name, value) in class.fields.iter().zip(values) {
            fields.insert(name, value);
        }
        Rc::new(Instance { class: class.clone(), fields: RefCell::new(fields) })
    }

    #[inline(always)]
    fn load(object: &Rc<Instance>, name: &Symbol) -> Option<Value<Self>> {
        if let Some(value) = object.fields.borrow().get(name) {
            return Some(value.clone());
        }
        let mut class = &object.class;
        loop {
            match class.methods.get(name) {
                Some(method) => return Some(method.clone()),
                None => class = class.superclass.as_ref()?,
            }
        }
    }

    #[inline(always)]
    fn store(object: &Rc<Instance>, name: &Symbol, value: Value<Self>) {
        let mut fields = object.fields.borrow_mut();
        match fields.get_mut(name) {
            Some(field) => *field = value,
            None => drop(fields.insert(*name, value)),
        }
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Frees in a loop, since recursion down a long list would overflow the stack.
impl Drop for Instance {
    fn drop(&mut self) {
        let mut orphans = Vec::new();
        self.let_go(&mut orphans);
        while let Some(mut orphan) = orphans.pop() {
            orphan.let_go(&mut orphans);
        }
    }
}

impl Instance {
    fn let_go(&mut self, orphans: &mut Vec<Self>) {
        for value in self.fields.take().into_values() {
            if let Value::Object(object) = value {
                orphans.extend(Rc::into_inner(object));
            }
        }
    }
}
