//! Property descriptors, and the objects that scripts use for them.

use hidden_class_heap::{Attributes, Key, Object, Value};
use hidden_class_ic::Load;

use super::{GETTER, Known, Property, SETTER};
use crate::exception::JsResult;
use crate::vm::Vm;

/// What to change about a property. It has no `get` or `set` together with a `value` or `writable`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Descriptor {
    pub(crate) value: Option<Value>,
    pub(crate) get: Option<Value>,
    pub(crate) set: Option<Value>,
    pub(crate) writable: Option<bool>,
    pub(crate) enumerable: Option<bool>,
    pub(crate) configurable: Option<bool>,
}

impl Descriptor {
    /// The whole of a data property.
    pub(crate) fn data(value: Value, attributes: Attributes) -> Self {
        let [writable, enumerable, configurable] =
            [Attributes::WRITABLE, Attributes::ENUMERABLE, Attributes::CONFIGURABLE]
                .map(|flag| Some(attributes.contains(flag)));
        Self { value: Some(value), writable, enumerable, configurable, ..Self::default() }
    }

    pub(crate) fn is_accessor(&self) -> bool {
        self.get.or(self.set).is_some()
    }

    pub(crate) fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }
}

impl From<Property> for Descriptor {
    fn from(property: Property) -> Self {
        let (data, [get, set]) = (
            Self::data(property.value, property.attributes),
            [GETTER, SETTER].map(|half| property.accessor(half)),
        );
        if get.is_some() { Self { get, set, value: None, writable: None, ..data } } else { data }
    }
}

impl Vm {
    /// The descriptor that a script's object stands for.
    pub(crate) fn read_descriptor(&mut self, value: Value) -> JsResult<Descriptor> {
        let Some(object) = value.as_object() else {
            let shown = self.show(value);
            return Err(self.type_error(format_args!("A property descriptor must be an object, not {shown}")));
        };
        let descriptor = Descriptor {
            enumerable: self.field(object, Known::Enumerable)?.map(Value::is_truthy),
            configurable: self.field(object, Known::Configurable)?.map(Value::is_truthy),
            value: self.field(object, Known::Value)?,
            writable: self.field(object, Known::Writable)?.map(Value::is_truthy),
            get: self.half(object, Known::Get)?,
            set: self.half(object, Known::Set)?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(self.type_error("A property cannot have both accessors and a value or 'writable'"));
        }
        Ok(descriptor)
    }

    #[inline]
    fn field(&mut self, object: Object, name: Known) -> JsResult<Option<Value>> {
        match self.locate(object, name) {
            Some(Load::Own(slot)) => Ok(Some(object.slot(slot))),
            Some(Load::Absent) => Ok(None),
            _ => self.has(object, self.known_key(name))?.then(|| self.get_known(object, name)).transpose(),
        }
    }

    fn half(&mut self, object: Object, name: Known) -> JsResult<Option<Value>> {
        match self.field(object, name)? {
            Some(value) if !value.is_undefined() && !value.as_object().is_some_and(Object::is_callable) => {
                let shown = self.show(value);
                Err(self.type_error(format_args!("A getter or setter must be a function, not {shown}")))
            }
            half => Ok(half),
        }
    }

    /// An object with the fields that the descriptor has.
    pub(crate) fn descriptor_object(&mut self, descriptor: &Descriptor) -> JsResult<Object> {
        let (names, flag) = (&self.names, |flag: Option<bool>| flag.map(Value::from));
        let fields = [
            (names.value, descriptor.value),
            (names.writable, flag(descriptor.writable)),
            (names.get, descriptor.get),
            (names.set, descriptor.set),
            (names.enumerable, flag(descriptor.enumerable)),
            (names.configurable, flag(descriptor.configurable)),
        ];
        let object = self.new_object(4);
        for (key, value) in fields {
            value.map_or(Ok(()), |value| self.create_property(object, key, value))?;
        }
        Ok(object)
    }

    /// `Object.getOwnPropertyDescriptor(object, key)`
    pub(crate) fn describe(&mut self, object: Object, key: Key) -> JsResult {
        let Some(property) = self.get_own_property(object, key)? else { return Ok(Value::UNDEFINED) };
        self.descriptor_object(&property.into()).map(Value::from)
    }
}
