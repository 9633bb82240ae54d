//! The objects that `new` makes, and the prototype that a constructor gives them.

use hidden_class_heap::{Attributes, Kind, Object};
use hidden_class_ic::Caching;
use hidden_class_shapes::ShapeId;

use super::SizedBy;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

impl Vm {
    /// A function's `prototype`, if that is an object, readied to be inherited from. A closure remembers
    /// its id until the property is next written.
    pub(crate) fn instance_prototype(&mut self, function: Object) -> JsResult<Option<Object>> {
        let prototype = self.get(function, self.names.prototype)?.as_object();
        if prototype.is_none() {
            self.innermost_target(function)?;
        }
        let id = prototype.map_or(ShapeId::NONE, |prototype| self.make_prototype(prototype).id());
        let (header, known) = function.instances();
        assert!(known == ShapeId::NONE || known == id, "stale cache: the prototype of a constructor");
        if known != id
            && self.heap.model.caching() != Caching::Off
            && self
                .own_property(function, self.names.prototype)
                .is_some_and(|p| p.attributes.contains(Attributes::WATCHED))
        {
            function.set_instances(&mut self.heap, header, id);
        }
        Ok(prototype)
    }

    /// The prototype for an object that a native constructor makes: `default`, unless it is subclassed.
    pub(crate) fn prototype_for(&mut self, args: &Args<'_>, default: Object) -> JsResult<Object> {
        match args.new_target.filter(|&target| target != args.callee) {
            Some(target) => Ok(self.instance_prototype(target)?.unwrap_or(default)),
            None => Ok(default),
        }
    }

    /// The `this` of a constructor that assigns about `fields` properties.
    pub(crate) fn new_instance(&mut self, new_target: Object, fields: u16) -> JsResult<Object> {
        let prototype = self.instance_prototype(new_target)?.unwrap_or(self.realm.object_prototype);
        let shape = self.root(Some(prototype), Kind::Plain);
        let (mut header, id) = new_target.instances();
        let instance = self.new_sized(SizedBy::Constructor(new_target), &mut header, shape, fields.into());
        if id != ShapeId::NONE {
            new_target.set_instances(&mut self.heap, header, id);
        }
        Ok(instance)
    }
}
