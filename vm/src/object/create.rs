//! Making objects, and linking them to their prototypes.

use hidden_class_heap::{Attributes, Class, Header, Heap, Js, Key, Kind, Object, Value};
use hidden_class_ic::{Prototype, Tag};
use hidden_class_shapes::{Error, Shape, ShapeId};

use super::proxy::REFUSED;
use super::{OWN_SHAPE, Proxy, SizedBy, Verdict};
use crate::exception::JsResult;
use crate::vm::Vm;

/// The inline slots of an object that no allocation site has measured.
pub(crate) const DEFAULT_CAPACITY: u8 = 4;
/// The most proxies that a walk up a chain asks for their prototype. They can make a chain endless.
const MAX_PROXIES: u32 = 100_000;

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
            self.indexed_prototypes |= object.is_irregular() || object.length() > 0 || object.is_proxy();
        }
        pin(&mut self.heap, object)
    }

    /// The shape without properties.
    #[inline]
    pub(crate) fn root(&mut self, prototype: Option<Object>, kind: Kind) -> ShapeId {
        let known = prototype.and_then(|prototype| self.plans.roots.get(prototype.shape(), kind as u64, 0));
        known.unwrap_or_else(|| self.root_anew(prototype, kind))
    }

    fn root_anew(&mut self, prototype: Option<Object>, kind: Kind) -> ShapeId {
        let prototype = prototype.map(|object| self.make_prototype(object));
        let root = self.heap.model.root(prototype, kind.into());
        if let Some(prototype) = prototype.filter(|_| kind != Kind::Plain && self.may_remember()) {
            self.plans.roots.insert(prototype.id(), kind as u64, 0, root);
        }
        root
    }

    /// `{}`, with room for about this many properties.
    pub(crate) fn new_object(&mut self, capacity: usize) -> Object {
        self.heap.plain(self.realm.empty_object, capacity.min(super::sizing::MAX_CAPACITY) as u8)
    }

    /// The shape and the word under which the header of a prototype's heirs is kept.
    #[inline]
    fn name_of_heirs(&self, prototype: Value) -> (ShapeId, u64) {
        (prototype.as_object().map_or(self.realm.empty_object, Object::shape), prototype.to_bits())
    }

    /// `Object.create(prototype)`, if it has been done often and there is room at hand.
    #[inline]
    pub(crate) fn quick_heir(&mut self, prototype: Value) -> Option<Object> {
        let (shape, word) = self.name_of_heirs(prototype);
        self.heap.try_plain(self.plans.heirs.get(shape, word, 0)?, 0, |_| Value::UNDEFINED)
    }

    /// `Object.create(prototype)`. A prototype with many heirs is their allocation site.
    pub(crate) fn new_heir(&mut self, prototype: Option<Object>) -> Object {
        let value = prototype.map_or(Value::NULL, Value::from);
        if let Some(heir) = self.quick_heir(value) {
            return heir;
        }
        let (shape, word) = self.name_of_heirs(value);
        let mut header = self.plans.heirs.get(shape, word, 0).unwrap_or(Header::NONE);
        let heir = match prototype.map(|object| (object, self.make_prototype(object))) {
            Some((object, prototype)) if self.heap.model.has_many_heirs(&prototype) => {
                let root = self.heap.model.heir(prototype, Kind::Plain.into());
                self.new_sized(SizedBy::Prototype(object), &mut header, root, 0)
            }
            Some((_, prototype)) => {
                let shape = self.heap.model.heir(prototype, Kind::Plain.into());
                self.heap.plain(shape, DEFAULT_CAPACITY)
            }
            None => {
                let heir = self.new_object_from(None);
                header = heir.header();
                heir
            }
        };
        if header != Header::NONE && self.may_remember() {
            self.plans.heirs.insert(shape, word, 0, header);
        }
        heir
    }

    /// A plain object with a shared shape and no properties.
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

    /// An object and then its prototypes. No proxy is asked.
    pub(crate) fn chain(&self, object: Object) -> impl Iterator<Item = Object> {
        std::iter::successors(Some(object), |&link| self.prototype_of(link))
    }

    /// `Reflect.getPrototypeOf(object)`
    #[inline]
    pub(crate) fn get_prototype(&mut self, object: Object) -> JsResult<Option<Object>> {
        match Proxy::of(object) {
            Some(proxy) => proxy.get_prototype(self),
            None => Ok(self.prototype_of(object)),
        }
    }

    /// What `test` first gives for an object or one of its prototypes.
    pub(crate) fn find_in_chain<T>(
        &mut self,
        object: Object,
        mut test: impl FnMut(&mut Self, Object) -> JsResult<Option<T>>,
    ) -> JsResult<Option<T>> {
        let (mut holder, mut proxies) = (Some(object), 0..MAX_PROXIES);
        while let Some(next) = holder {
            if let Some(found) = test(self, next)? {
                return Ok(Some(found));
            }
            if next.is_proxy() && proxies.next().is_none() {
                return Err(
                    self.range_error(format_args!("Too many proxies in a chain: the limit is {MAX_PROXIES}"))
                );
            }
            holder = self.get_prototype(next)?;
        }
        Ok(None)
    }

    /// Changes an object's prototype, or throws a `TypeError` that says why not.
    pub(crate) fn set_prototype(&mut self, object: Object, prototype: Option<Object>) -> JsResult<()> {
        let verdict = self.try_set_prototype(object, prototype)?;
        verdict.map_err(|reason| self.type_error(format_args!("Cannot change the prototype: {reason}")))
    }

    pub(crate) fn try_set_prototype(
        &mut self,
        object: Object,
        prototype: Option<Object>,
    ) -> JsResult<Verdict> {
        if let Some(proxy) = Proxy::of(object) {
            return Ok(proxy.set_prototype(self, prototype)?.then_some(()).ok_or(REFUSED));
        }
        if self.prototype_of(object) == prototype {
            return Ok(Ok(()));
        }
        if !self.is_extensible(object) {
            return Ok(Err("the object is not extensible"));
        }
        if object == self.realm.object_prototype {
            return Ok(Err("Object.prototype cannot have one"));
        }
        self.wake(object);
        self.indexed_array_prototypes |= object == self.realm.array_prototype;
        let prototype = prototype.map(|prototype| self.make_prototype(prototype));
        Ok(match self.heap.edit(object, |model, slots| model.set_prototype(slots, prototype)) {
            Err(Error::Cycle) => Err("the chain would be cyclic"),
            result => {
                result.expect(OWN_SHAPE);
                Ok(())
            }
        })
    }
}
