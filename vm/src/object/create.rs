//! Making objects, and linking them to their prototypes.

use hidden_class_heap::{Attributes, Class, Header, Heap, Js, Key, Kind, Object, Value};
use hidden_class_ic::{Prototype, Tag};
use hidden_class_shapes::{Error, Shape, ShapeId};

use super::OWN_SHAPE;
use crate::exception::JsResult;
use crate::vm::Vm;

/// The inline slots of an object that no allocation site has measured.
const DEFAULT_CAPACITY: u8 = 4;

/// The shapes hold the prototype from now on, and only a major collection looks there.
fn pin(heap: &mut Heap, object: Object) -> Prototype<Object> {
    heap.tenure(object.into());
    object.set_irregular(object.is_irregular() || object.elements().is_some());
    heap.edit(object, |model, slots| model.make_prototype(slots, object)).expect(OWN_SHAPE)
}

/// The shape without properties, for a prototype that is not lazy and has no index as a key.
pub(crate) fn root(heap: &mut Heap, prototype: Option<Object>, class: Class) -> ShapeId {
    let prototype = prototype.map(|object| pin(heap, object));
    heap.model.root(prototype, class)
}

impl Vm {
    #[inline]
    pub(crate) fn shape_of(&self, object: Object) -> Shape<'_, Key, Attributes, Tag<Js>> {
        self.heap.model.shapes().get(object.shape()).expect(OWN_SHAPE)
    }

    /// Readies an object to be inherited from.
    pub(crate) fn make_prototype(&mut self, object: Object) -> Prototype<Object> {
        if !object.shape().is_pinned() {
            self.wake(object);
            self.indexed_prototypes |= object.is_irregular() || object.length() > 0;
        }
        pin(&mut self.heap, object)
    }

    /// The shape without properties.
    pub(crate) fn root(&mut self, prototype: Option<Object>, kind: Kind) -> ShapeId {
        let prototype = prototype.map(|object| self.make_prototype(object));
        self.heap.model.root(prototype, kind.into())
    }

    /// `{}`, with room for about this many properties.
    pub(crate) fn new_object(&mut self, capacity: usize) -> Object {
        self.heap.plain(self.realm.empty_object, capacity.min(super::sizing::MAX_CAPACITY) as u8)
    }

    /// `Object.create(prototype)`
    pub(crate) fn new_object_from(&mut self, prototype: Option<Object>) -> Object {
        let shape = self.root(prototype, Kind::Plain);
        self.heap.plain(shape, DEFAULT_CAPACITY)
    }

    /// An object of another kind than `Plain`, with the fields of that kind.
    pub(crate) fn new_with_fields<const N: usize>(
        &mut self,
        prototype: Object,
        kind: Kind,
        fields: [Value; N],
    ) -> Object {
        let header = Header::object(self.root(Some(prototype), kind), kind.into());
        self.heap.object(header, Value::UNDEFINED, fields)
    }

    #[inline]
    pub(crate) fn prototype_of(&self, object: Object) -> Option<Object> {
        self.shape_of(object).tag().prototype().map(|prototype| *prototype.object())
    }

    /// Changes an object's prototype, or throws a `TypeError` that says why not.
    pub(crate) fn set_prototype(&mut self, object: Object, prototype: Option<Object>) -> JsResult<()> {
        if self.prototype_of(object) == prototype {
            return Ok(());
        }
        if !self.is_extensible(object) || object == self.realm.object_prototype {
            return Err(self.type_error("Cannot change the prototype of this object"));
        }
        self.wake(object);
        let prototype = prototype.map(|prototype| self.make_prototype(prototype));
        match self.heap.edit(object, |model, slots| model.set_prototype(slots, prototype)) {
            Err(Error::Cycle) => Err(self.type_error("Cyclic prototype chain")),
            result => {
                result.expect(OWN_SHAPE);
                Ok(())
            }
        }
    }

    #[inline]
    pub(crate) fn is_extensible(&self, object: Object) -> bool {
        self.shape_of(object).is_extensible()
    }
}
