//! Properties made on demand. Most functions and `arguments` objects are never asked for theirs.
//!
//! A lazy object has a shape that lists nothing, and that only lazy objects have. Looking up any other
//! key in it is right, and may be cached; everything else wakes the object first.

use hidden_class_bytecode::FunctionKind;
use hidden_class_heap::{Attributes, Key, Kind, Object, Value};
use hidden_class_shapes::Slot;

use crate::function;
use crate::interpreter::Code;
use crate::vm::Vm;

impl Vm {
    /// Readies an object for a look-up of `key`.
    #[inline]
    pub(crate) fn wake_for(&mut self, object: Object, key: Key) {
        let names = &self.names;
        let is_made = || match object.kind() {
            Kind::Arguments => [names.length, names.callee, self.symbols.iterator].contains(&key),
            _ => [names.length, names.name, names.prototype].contains(&key),
        };
        if object.is_lazy() && is_made() {
            self.wake(object);
        }
    }

    /// Readies an object for anything.
    #[inline]
    pub(crate) fn wake(&mut self, object: Object) {
        if object.is_lazy() {
            self.make_properties(object);
        }
    }

    fn make_properties(&mut self, object: Object) {
        // A lazy `arguments` object keeps its function, or in strict mode nothing, in its unused slot.
        let callee = object.slot(Slot(0));
        object.end_laziness();
        let shape = self.root(self.prototype_of(object), object.kind());
        object.set_shape(&mut self.heap, shape);
        if object.kind() == Kind::Arguments {
            self.add_property(object, self.names.length, object.length().into(), Attributes::HIDDEN);
            self.add_property(
                object,
                self.symbols.iterator,
                self.realm.array_iteration[0],
                Attributes::HIDDEN,
            );
            return match callee.as_object() {
                Some(_) => self.add_property(object, self.names.callee, callee, Attributes::HIDDEN),
                None => self.add_property(
                    object,
                    self.names.callee,
                    self.realm.forbidden.into(),
                    Attributes::ACCESSOR,
                ),
            };
        }
        let code = Code::of(object);
        let (length, name) = match code {
            Some(code) => {
                let name = code.unit.string(&mut self.heap, code.function().name);
                (Value::int(code.function().length.into()), name.into())
            }
            None => (object.field(function::LENGTH), object.field(function::NAME)),
        };
        self.add_property(object, self.names.length, length, Attributes::CONFIGURABLE);
        self.add_property(object, self.names.name, name, Attributes::CONFIGURABLE);
        if code.is_some_and(|code| code.function().kind == FunctionKind::Ordinary) {
            let prototype = self.new_object(1);
            self.link_constructor(object, prototype, Attributes::WRITABLE);
        } else if code.is_some_and(|code| code.function().kind == FunctionKind::Generator) {
            let prototype = self.new_object_from(Some(self.coroutines.prototype));
            self.add_property(object, self.names.prototype, prototype.into(), Attributes::WRITABLE);
        }
    }

    /// Gives a constructor its `prototype`, and that its `constructor`.
    pub(crate) fn link_constructor(
        &mut self,
        constructor: Object,
        prototype: Object,
        attributes: Attributes,
    ) {
        self.add_property(prototype, self.names.constructor, constructor.into(), Attributes::HIDDEN);
        self.add_property(
            constructor,
            self.names.prototype,
            prototype.into(),
            attributes | Attributes::WATCHED,
        );
    }
}
