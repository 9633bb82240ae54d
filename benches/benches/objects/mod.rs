//! The object representations that are compared, behind one interface.
//!
//! Each is a counted, mutable object with interned `u32` keys, 16-byte values and an optional prototype.

use std::cell::RefCell;
use std::rc::Rc;

use hidden_class::{LoadSite, Object, Realm, StoreSite, Template};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A value as an interpreter would have it: cloning and dropping one must look at its variant.
#[derive(Clone)]
pub enum Value<O> {
    Integer(i64),
    Object(O),
}

pub type ValueOf<M> = Value<<M as Objects>::Object>;

/// What an interpreter needs of its objects. `Load`, `Store` and `Literal` are what it keeps in its
/// syntax tree for `object.key`, `object.key = value` and `{a: …, b: …}`.
pub trait Objects: Default {
    const NAME: &str;
    type Object: Clone;
    type Load: From<u32>;
    type Store: From<u32>;
    type Literal;

    fn literal(&self, prototype: Option<&Self::Object>, keys: &[u32]) -> Self::Literal;
    fn build<const N: usize>(literal: &Self::Literal, values: [ValueOf<Self>; N]) -> Self::Object;
    fn load(object: &Self::Object, site: &Self::Load) -> Option<ValueOf<Self>>;
    fn store(object: &Self::Object, site: &Self::Store, value: ValueOf<Self>);
    fn insert(object: &Self::Object, key: u32, value: ValueOf<Self>);
    fn get(object: &Self::Object, key: u32) -> Option<ValueOf<Self>>;
    fn remove(object: &Self::Object, key: u32) -> Option<ValueOf<Self>>;
}

#[derive(Default)]
pub struct Sites(Realm<Value<Shaped>, u32>);

#[derive(Clone)]
pub struct Shaped(Object<Value<Shaped>, u32>);

impl Objects for Sites {
    const NAME: &str = "site";
    type Object = Shaped;
    type Load = LoadSite<u32>;
    type Store = StoreSite<u32>;
    type Literal = Template<Value<Shaped>, u32>;

    fn literal(&self, prototype: Option<&Shaped>, keys: &[u32]) -> Self::Literal {
        match prototype {
            Some(prototype) => Template::with_prototype(&prototype.0, keys.iter().copied()),
            None => Template::new(&self.0, keys.iter().copied()),
        }
    }

    #[inline(always)]
    fn build<const N: usize>(literal: &Self::Literal, values: [ValueOf<Self>; N]) -> Shaped {
        Shaped(literal.build(values))
    }

    #[inline(always)]
    fn load(object: &Shaped, site: &Self::Load) -> Option<ValueOf<Self>> {
        object.0.load(site)
    }

    #[inline(always)]
    fn store(object: &Shaped, site: &Self::Store, value: ValueOf<Self>) {
        object.0.store(site, value).expect("writable");
    }

    #[inline(always)]
    fn insert(object: &Shaped, key: u32, value: ValueOf<Self>) {
        object.0.insert(key, value).expect("writable");
    }

    #[inline(always)]
    fn get(object: &Shaped, key: u32) -> Option<ValueOf<Self>> {
        object.0.get(&key)
    }

    #[inline(always)]
    fn remove(object: &Shaped, key: u32) -> Option<ValueOf<Self>> {
        object.0.remove(&key).expect("configurable")
    }
}

type FxIndexMap<K, V> = indexmap::IndexMap<K, V, FxBuildHasher>;

/// Objects that are each a map. They are made at their final size, and walk prototypes without
/// touching a count.
macro_rules! map_objects {
    ($objects:ident, $name:literal, $object:ident, $fields:ident, $map:ident, $remove:ident) => {
        #[derive(Default)]
        pub struct $objects;

        #[derive(Clone)]
        pub struct $object(Rc<RefCell<$fields>>);

        struct $fields {
            own: $map<u32, Value<$object>>,
            prototype: Option<$object>,
        }

        impl $object {
            fn inherited(&self, key: u32) -> Option<Value<Self>> {
                $objects::load(self, &key)
            }
        }

        impl Objects for $objects {
            const NAME: &str = $name;
            type Object = $object;
            type Load = u32;
            type Store = u32;
            type Literal = (Option<$object>, Vec<u32>);

            fn literal(&self, prototype: Option<&$object>, keys: &[u32]) -> Self::Literal {
                (prototype.cloned(), keys.to_vec())
            }

            #[inline(always)]
            fn build<const N: usize>(literal: &Self::Literal, values: [ValueOf<Self>; N]) -> $object {
                let mut own = $map::with_capacity_and_hasher(N, FxBuildHasher);
                for (&key, value) in literal.1.iter().zip(values) {
                    own.insert(key, value);
                }
                $object(Rc::new(RefCell::new($fields { own, prototype: literal.0.clone() })))
            }

            #[inline(always)]
            fn load(object: &$object, key: &u32) -> Option<ValueOf<Self>> {
                let fields = object.0.borrow();
                match fields.own.get(key) {
                    Some(value) => Some(value.clone()),
                    None => fields.prototype.as_ref()?.inherited(*key),
                }
            }

            #[inline(always)]
            fn store(object: &$object, key: &u32, value: ValueOf<Self>) {
                let own = &mut object.0.borrow_mut().own;
                match own.get_mut(key) {
                    Some(place) => *place = value,
                    None => drop(own.insert(*key, value)),
                }
            }

            #[inline(always)]
            fn insert(object: &$object, key: u32, value: ValueOf<Self>) {
                object.0.borrow_mut().own.insert(key, value);
            }

            #[inline(always)]
            fn get(object: &$object, key: u32) -> Option<ValueOf<Self>> {
                object.0.borrow().own.get(&key).cloned()
            }

            #[inline(always)]
            fn remove(object: &$object, key: u32) -> Option<ValueOf<Self>> {
                object.0.borrow_mut().own.$remove(&key)
            }
        }
    };
}

map_objects!(HashMaps, "fxhashmap", Hashed, HashedFields, FxHashMap, remove);
map_objects!(IndexMaps, "indexmap", Indexed, IndexedFields, FxIndexMap, swap_remove);
