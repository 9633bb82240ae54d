//! The objects that the runtime needs by identity. They start bare; `builtins` fills them in.

use hidden_class_heap::{Attributes, Class, Header, Heap, Kind, Object, Tracer, Value, Values};
use hidden_class_shapes::ShapeId;

use crate::exception::ErrorKind;
use crate::function;
use crate::names::Names;
use crate::object::{LENGTH, OWN_SHAPE, root};

pub(crate) struct Realm {
    /// The global `let`, `const` and `class` bindings. It inherits from the global object, so one
    /// cached look-up resolves any global variable.
    pub(crate) lexical: Object,
    pub(crate) global: Object,
    pub(crate) object_prototype: Object,
    pub(crate) function_prototype: Object,
    pub(crate) array_prototype: Object,
    pub(crate) boolean_prototype: Object,
    pub(crate) number_prototype: Object,
    pub(crate) string_prototype: Object,
    pub(crate) symbol_prototype: Object,
    pub(crate) iterator_prototype: Object,
    pub(crate) array_iterator_prototype: Object,
    pub(crate) date_prototype: Object,
    /// By [`ErrorKind`].
    pub(crate) error_prototypes: [Object; ErrorKind::ALL.len()],
    /// The accessor pair that refuses `callee` and `caller` in strict mode.
    pub(crate) forbidden: Values,
    /// The shape of `{}`.
    pub(crate) empty_object: ShapeId,
    /// The shape of `{ value, done }`.
    pub(crate) iterator_result: ShapeId,
    /// The original `values` of arrays, and the original `next` of their iterators.
    pub(crate) array_iteration: [Value; 2],
    pub(crate) array_iterator: Header,
    /// The original `eval` and `Array`.
    pub(crate) eval: Value,
    pub(crate) array_constructor: Value,
    pub(crate) array: Header,
    pub(crate) arguments: Header,
    pub(crate) closure: Header,
    pub(crate) native: Header,
    pub(crate) no_elements: Values,
    /// The strings of one Latin-1 unit, each `EMPTY` until it is needed.
    pub(crate) characters: [Value; 256],
}

fn header(heap: &mut Heap, prototype: Object, kind: Kind, lazy: bool) -> Header {
    let class = Class { kind, lazy };
    Header::object(root(heap, Some(prototype), class), class)
}

fn plain(heap: &mut Heap, prototype: Option<Object>) -> Object {
    let shape = root(heap, prototype, Kind::Plain.into());
    heap.plain(shape, 1)
}

impl Realm {
    pub(crate) fn new(heap: &mut Heap, names: &Names) -> Self {
        let (none, empty) = (Value::UNDEFINED, names.empty.stored());
        let no_elements = heap.values_from(&[]);
        let object_prototype = plain(heap, None);
        let [array, wrapper, native] = [Kind::Array, Kind::Wrapper, Kind::Native]
            .map(|kind| header(heap, object_prototype, kind, false));
        let function_prototype =
            heap.object(native, none, function::fields(function::NOTHING, empty, 0.0, none));
        let array_prototype = heap.object(array, none, [no_elements.into(), Value::int(0)]);
        let [boolean_prototype, number_prototype, string_prototype] =
            [Value::FALSE, Value::int(0), empty].map(|primitive| heap.object(wrapper, none, [primitive]));
        for (object, key, attributes, value) in [
            (function_prototype, names.length, Attributes::CONFIGURABLE, Value::int(0)),
            (function_prototype, names.name, Attributes::CONFIGURABLE, empty),
            (array_prototype, names.length, LENGTH, none),
            (string_prototype, names.length, Attributes::NONE, Value::int(0)),
        ] {
            heap.edit(object, |model, slots| model.add(slots, key, attributes, value)).expect(OWN_SHAPE);
        }

        let error_prototype = plain(heap, Some(object_prototype));
        let global = plain(heap, Some(object_prototype));
        let array = root(heap, Some(array_prototype), Kind::Array.into());
        let array = heap.model.with_added(array, [(&names.length, LENGTH)]).expect(OWN_SHAPE);
        let native = header(heap, function_prototype, Kind::Native, true);
        let thrower = heap.object(native, none, function::fields(function::FORBIDDEN, empty, 0.0, none));
        let iterator_prototype = plain(heap, Some(object_prototype));
        let array_iterator_prototype = plain(heap, Some(iterator_prototype));
        let empty_object = root(heap, Some(object_prototype), Kind::Plain.into());
        let result = [&names.value, &names.done].map(|key| (key, Attributes::PLAIN));
        let realm = Self {
            lexical: plain(heap, Some(global)),
            global,
            object_prototype,
            function_prototype,
            array_prototype,
            boolean_prototype,
            number_prototype,
            string_prototype,
            symbol_prototype: plain(heap, Some(object_prototype)),
            iterator_prototype,
            array_iterator_prototype,
            date_prototype: plain(heap, Some(object_prototype)),
            error_prototypes: ErrorKind::ALL.map(|kind| match kind {
                ErrorKind::Error => error_prototype,
                _ => plain(heap, Some(error_prototype)),
            }),
            forbidden: heap.values_from(&[thrower.into(); 2]),
            empty_object,
            iterator_result: heap.model.with_added(empty_object, result).expect(OWN_SHAPE),
            array_iteration: [none; 2],
            eval: none,
            array_constructor: none,
            array_iterator: header(heap, array_iterator_prototype, Kind::ArrayIterator, false),
            array: Header::object(array, Kind::Array.into()),
            arguments: header(heap, object_prototype, Kind::Arguments, true),
            closure: header(heap, function_prototype, Kind::Closure, true),
            native,
            no_elements,
            characters: [Value::EMPTY; 256],
        };
        for object in realm.objects() {
            root(heap, Some(object), Kind::Plain.into());
        }
        [realm.forbidden, no_elements].into_iter().for_each(|list| heap.tenure(list.into()));
        realm
    }

    /// All are pinned and old.
    fn objects(&self) -> impl Iterator<Item = Object> {
        let primitives = [self.boolean_prototype, self.number_prototype, self.string_prototype];
        [self.lexical, self.global, self.object_prototype, self.function_prototype, self.array_prototype]
            .into_iter()
            .chain([self.symbol_prototype, self.iterator_prototype, self.array_iterator_prototype])
            .chain([self.date_prototype])
            .chain(primitives)
            .chain(self.error_prototypes)
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>) {
        self.objects().for_each(|object| tracer.value(object));
        [self.forbidden, self.no_elements].into_iter().for_each(|list| tracer.value(list));
        self.characters.iter().for_each(|&string| tracer.value(string));
        self.array_iteration
            .into_iter()
            .chain([self.eval, self.array_constructor])
            .for_each(|function| tracer.value(function));
        let headers = [self.array, self.array_iterator, self.arguments, self.closure, self.native];
        headers
            .map(Header::shape)
            .into_iter()
            .chain([self.empty_object, self.iterator_result])
            .for_each(|shape| tracer.shape(shape));
    }
}
