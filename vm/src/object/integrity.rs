//! Preventing extensions, sealing and freezing. Private names are untouched by the last two.

use hidden_class_heap::{Attributes, Key, Kind, Object};
use hidden_class_ic::Caching;

use super::{Descriptor, OWN_SHAPE, Property, Proxy};
use crate::exception::JsResult;
use crate::vm::Vm;

/// How far an object is locked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Integrity {
    NotExtensible,
    Sealed,
    Frozen,
}

impl Integrity {
    /// What is left of a property's attributes.
    fn apply(self, attributes: Attributes) -> Attributes {
        match self {
            Self::NotExtensible => attributes,
            Self::Sealed => attributes.set(Attributes::CONFIGURABLE, false),
            Self::Frozen => attributes.set(Attributes::CONFIGURABLE | Attributes::WRITABLE, false),
        }
    }
}

impl Vm {
    /// What the shape says. See [`can_extend`](Self::can_extend).
    #[inline]
    pub(crate) fn is_extensible(&self, object: Object) -> bool {
        self.shape_of(object).is_extensible()
    }

    /// `Reflect.isExtensible(object)`
    pub(crate) fn can_extend(&mut self, object: Object) -> JsResult<bool> {
        Proxy::of(object).map_or(Ok(self.is_extensible(object)), |proxy| proxy.is_extensible(self))
    }

    /// `Reflect.preventExtensions(object)`
    pub(crate) fn prevent_extensions(&mut self, object: Object) -> JsResult<bool> {
        if let Some(proxy) = Proxy::of(object) {
            return proxy.prevent_extensions(self);
        }
        self.lock(object, Integrity::NotExtensible);
        Ok(true)
    }

    /// `Object.preventExtensions`, `seal` or `freeze`.
    pub(crate) fn set_integrity(&mut self, object: Object, level: Integrity) -> JsResult<()> {
        if !object.is_proxy() {
            self.lock(object, level);
            return Ok(());
        }
        if !self.prevent_extensions(object)? {
            return Err(self.type_error("Cannot prevent extensions: a proxy refused"));
        }
        if level == Integrity::NotExtensible {
            return Ok(());
        }
        for key in self.all_keys(object)?.iter().map(Key::from_stored) {
            let mut change = Descriptor { configurable: Some(false), ..Descriptor::default() };
            if level == Integrity::Frozen {
                let Some(property) = self.get_own_property(object, key)? else { continue };
                change.writable = (!property.has(Attributes::ACCESSOR)).then_some(false);
            }
            self.define_property(object, key, &change)?;
        }
        Ok(())
    }

    /// Like `set_integrity`, for an object that is no proxy.
    pub(crate) fn lock(&mut self, object: Object, level: Integrity) {
        self.wake(object);
        self.sparsify(object);
        let pair = (object.shape(), level);
        let is_planned = object.kind() != Kind::Arguments && self.heap.model.caching() == Caching::On;
        if let Some(&locked) = self.plans.locks.get(&pair).filter(|_| is_planned) {
            return object.set_shape(&mut self.heap, locked);
        }
        if level == Integrity::Frozen && object.kind() == Kind::Arguments {
            // Arguments that are aliases keep the values that they have now.
            for key in self.own_keys(object).iter().map(Key::from_stored) {
                if let Some(Property { value, attributes }) = self.own_property(object, key) {
                    self.replace_property(
                        object,
                        key,
                        Property { value, attributes: level.apply(attributes) },
                    );
                }
            }
        }
        let change =
            |key: &Key, attributes| if key.is_private() { attributes } else { level.apply(attributes) };
        let locked = self.heap.edit(object, |model, slots| {
            model.map_attributes(slots, change)?;
            model.prevent_extensions(slots)
        });
        locked.expect(OWN_SHAPE);
        if is_planned && !pair.0.is_dictionary() && !object.shape().is_dictionary() {
            self.plans.locks.insert(pair, object.shape());
        }
    }

    /// Whether an object is locked at least this far.
    pub(crate) fn has_integrity(&mut self, object: Object, level: Integrity) -> JsResult<bool> {
        let (extensible, holds) =
            (self.can_extend(object)?, |attributes| level.apply(attributes) == attributes);
        if extensible || level == Integrity::NotExtensible {
            return Ok(!extensible);
        }
        if !object.is_proxy() {
            // An object that is not extensible is awake, and has no elements.
            return Ok(self.shape_of(object).iter().all(|(key, p)| key.is_private() || holds(p.attributes)));
        }
        for key in self.all_keys(object)?.iter().map(Key::from_stored) {
            if self.get_own_property(object, key)?.is_some_and(|property| !holds(property.attributes)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
