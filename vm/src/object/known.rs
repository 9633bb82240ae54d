//! The sites of the runtime itself, for the properties that it reads over and over.
//!
//! They are also how a fast path notices that a script has replaced what it skips: it [peeks](Vm::peek)
//! at the property, and compares the value with the original.

use hidden_class_heap::{Js, Key, Object, Value};
use hidden_class_ic::{Caching, Load, LoadSite};
use hidden_class_shapes::{ShapeId, Slot};

use super::{GETTER, accessor, answered, data};
use crate::exception::JsResult;
use crate::function::{Native, SPECIES, is_constructor};
use crate::names::Names;
use crate::symbols::Symbols;
use crate::vm::Vm;

/// The slots of `Array.prototype.constructor` and of `Array[Symbol.species]`, in one epoch and while `Array` has one shape.
#[derive(Clone, Copy)]
struct ArraySpecies {
    epoch: u64,
    shape: ShapeId,
    constructor: Slot,
    getter: Slot,
}

macro_rules! known {
    (|$names:ident, $symbols:ident| $($variant:ident = $key:expr,)*) => {
        /// A property that has a site.
        #[derive(Clone, Copy)]
        pub(crate) enum Known {
            $($variant,)*
        }

        /// By [`Known`]. Their keys are roots anyway.
        pub(crate) struct Sites([LoadSite<Js>; [$(Known::$variant,)*].len()], Option<ArraySpecies>);

        impl Sites {
            pub(crate) fn new($names: &Names, $symbols: &Symbols) -> Self {
                Self([$(LoadSite::new($key),)*], None)
            }
        }
    };
}

known! {
    |names, symbols|
    Add = names.add,
    Apply = names.apply,
    Configurable = names.configurable,
    Construct = names.construct,
    Constructor = names.constructor,
    DefineProperty = names.define_property,
    DeleteProperty = names.delete_property,
    Done = names.done,
    DotAll = names.dot_all,
    Enumerable = names.enumerable,
    Exec = names.exec,
    Flags = names.flags,
    Get = names.get,
    GetOwnPropertyDescriptor = names.get_own_property_descriptor,
    GetPrototypeOf = names.get_prototype_of,
    Global = names.global,
    Has = names.has,
    HasIndices = names.has_indices,
    HasInstance = symbols.has_instance,
    IgnoreCase = names.ignore_case,
    IsConcatSpreadable = symbols.is_concat_spreadable,
    IsExtensible = names.is_extensible,
    Iterator = symbols.iterator,
    Length = names.length,
    Match = symbols.match_,
    MatchAll = symbols.match_all,
    Multiline = names.multiline,
    Next = names.next,
    OwnKeys = names.own_keys,
    PreventExtensions = names.prevent_extensions,
    Prototype = names.prototype,
    Replace = symbols.replace,
    Return = names.return_,
    Search = symbols.search,
    Set = names.set,
    SetPrototypeOf = names.set_prototype_of,
    Species = symbols.species,
    Split = symbols.split,
    Sticky = names.sticky,
    Then = names.then,
    ToJson = names.to_json,
    ToPrimitive = symbols.to_primitive,
    ToString = names.to_string,
    ToStringTag = symbols.to_string_tag,
    Unicode = names.unicode,
    UnicodeSets = names.unicode_sets,
    Value = names.value,
    ValueOf = names.value_of,
    Writable = names.writable,
}

impl Vm {
    #[inline]
    pub(crate) fn known_key(&self, known: Known) -> Key {
        *self.sites.0[known as usize].key()
    }

    /// `object[known]`
    #[inline]
    pub(crate) fn get_known(&mut self, object: Object, known: Known) -> JsResult {
        self.peek(object, known).map_or_else(|| self.get(object, self.known_key(known)), Ok)
    }

    /// `value[known]`, for any value.
    #[inline]
    pub(crate) fn get_known_of(&mut self, value: Value, known: Known) -> JsResult {
        match value.as_object() {
            Some(object) => self.get_known(object, known),
            None => self.get_value(value, self.known_key(known)),
        }
    }

    /// `object[known]`, unless reading it would run a getter or a trap.
    #[inline]
    pub(crate) fn peek(&mut self, object: Object, known: Known) -> Option<Value> {
        data(self.locate(object, known)?, object)
    }

    /// `constructor[Symbol.species]`. The usual getter is not run.
    #[inline]
    pub(crate) fn species_of(&mut self, constructor: Object) -> JsResult {
        if self.is_own_species(constructor) {
            Ok(constructor.into())
        } else {
            self.get(constructor, self.symbols.species)
        }
    }

    #[inline]
    fn is_own_species(&mut self, constructor: Object) -> bool {
        self.peek_getter(constructor, Known::Species).and_then(Value::as_object).and_then(Native::of)
            == Some(SPECIES)
    }

    /// Whether the object's species is certain to be this constructor. No script runs.
    #[inline]
    pub(crate) fn has_species(&mut self, object: Object, constructor: Value) -> bool {
        self.peek(object, Known::Constructor) == Some(constructor)
            && constructor.as_object().is_some_and(|constructor| self.is_own_species(constructor))
    }

    /// Whether it is an array whose species is certain to be `Array`, going by what has last been learnt.
    #[inline(always)]
    pub(crate) fn is_known_as_plain(&self, object: Object) -> bool {
        object.shape() == self.realm.array.shape() && self.array_species_getter() == Some(SPECIES)
    }

    /// The getter of `Array[Symbol.species]`, if plain arrays are known to have that constructor.
    #[inline(always)]
    fn array_species_getter(&self) -> Option<Native> {
        let (realm, known) = (&self.realm, self.sites.1.as_ref()?);
        let array = realm.array_constructor.as_object()?;
        let holds = (known.epoch, known.shape) == (self.heap.model.prototype_epoch(), array.shape())
            && realm.array_prototype.try_slot(known.constructor)? == realm.array_constructor;
        Native::of(accessor(array.try_slot(known.getter).filter(|_| holds)?, GETTER)?.as_object()?)
    }

    /// See [`is_known_as_plain`](Self::is_known_as_plain).
    pub(crate) fn learn_array_species(&mut self) {
        let Some(array) = self.realm.array_constructor.as_object().filter(|_| self.may_remember()) else {
            return;
        };
        let (shape, epoch) = (array.shape(), self.heap.model.prototype_epoch());
        let answers =
            (self.locate(self.realm.array_prototype, Known::Constructor), self.locate(array, Known::Species));
        if let (Some(Load::Own(constructor)), Some(Load::Accessor(None, getter))) = answers
            && !shape.is_volatile()
        {
            self.sites.1 = Some(ArraySpecies { epoch, shape, constructor, getter });
        }
    }

    /// The getter that reading `object[known]` would run, if any.
    #[inline]
    pub(crate) fn peek_getter(&mut self, object: Object, known: Known) -> Option<Value> {
        let Load::Accessor(holder, slot) = self.locate(object, known)? else { return None };
        accessor(holder.unwrap_or(object).slot(slot), GETTER)
    }

    /// The constructor for objects derived from this one, unless it leaves that to the default.
    pub(crate) fn species_constructor(&mut self, object: Object) -> JsResult<Option<Object>> {
        let constructor = self.get_known(object, Known::Constructor)?;
        let species = match constructor.as_object() {
            Some(constructor) => self.species_of(constructor)?,
            None if constructor.is_undefined() => return Ok(None),
            None => return Err(self.type_error("The 'constructor' property is not an object")),
        };
        match species.as_object().filter(|&species| is_constructor(species)) {
            None if !species.is_nullish() => Err(self.type_error("Symbol.species is not a constructor")),
            species => Ok(species),
        }
    }

    /// Where the property is, unless that takes asking a proxy.
    #[inline]
    pub(crate) fn locate(&mut self, object: Object, known: Known) -> Option<Load<Object>> {
        let cached = self.sites.0[known as usize].get(object.shape());
        cached
            .filter(|_| self.heap.model.caching() == Caching::On)
            .or_else(|| self.locate_anew(object, known))
    }

    #[inline(never)]
    fn locate_anew(&mut self, object: Object, known: Known) -> Option<Load<Object>> {
        self.wake_for(object, self.known_key(known));
        let site = &mut self.sites.0[known as usize];
        answered(self.heap.model.unrecorded(|model| model.lookup(site, object.shape())))
    }
}
