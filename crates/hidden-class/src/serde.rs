//! Objects as serde maps.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde_core::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde_core::ser::{self, Serialize, SerializeMap, Serializer};

use crate::shapes::Attributes;
use crate::{Key, Object, Realm};

const SERIALIZE_DEPTH: usize = 128;

/// The own, enumerable properties that are not accessors, in order. An object inside itself, or more
/// than 128 deep, is an error.
impl<V: Serialize + Clone, K: Key + Serialize> Serialize for Object<V, K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let too_deep = || ser::Error::custom("objects are nested in a cycle, or too deeply");
        let _nested = self.enter(SERIALIZE_DEPTH).ok_or_else(too_deep)?;
        let is_data = |(key, _): &(K, V)| self.flags(key).is_some_and(|flags| !flags.is_accessor());
        let entries: Vec<_> = self.iter().enumerable().filter(is_data).collect();
        let mut map = serializer.serialize_map(Some(entries.len()))?;
        entries.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        map.end()
    }
}

/// Reads a map as an object of a realm. It stands in for `Deserialize`, which cannot be given one.
///
/// ```
/// use hidden_class::{ObjectSeed, Realm};
/// # use serde_core as serde;
/// use serde::de::DeserializeSeed;
///
/// let realm = Realm::<f64, String>::new();
/// let point = ObjectSeed::new(&realm).deserialize(&mut serde_json::Deserializer::from_str(r#"{"x":1}"#))?;
/// assert_eq!(serde_json::to_string(&point)?, r#"{"x":1.0}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Debug)]
pub struct ObjectSeed<'a, V, K: Key, KeySeed = PhantomData<K>, ValueSeed = PhantomData<V>> {
    realm: &'a Realm<V, K>,
    keys: KeySeed,
    values: ValueSeed,
}

impl<'a, 'de, V: Deserialize<'de>, K: Key + Deserialize<'de>> ObjectSeed<'a, V, K> {
    /// A seed for keys and values that implement `Deserialize`.
    pub fn new(realm: &'a Realm<V, K>) -> Self {
        Self::with_seeds(realm, PhantomData, PhantomData)
    }
}

impl<'a, V, K: Key, KeySeed, ValueSeed> ObjectSeed<'a, V, K, KeySeed, ValueSeed> {
    /// A seed for keys and values that need seeds of their own: keys that are interned, or values that
    /// may be objects. It is also a `Visitor`, so such a seed can pass it a map.
    pub fn with_seeds(realm: &'a Realm<V, K>, keys: KeySeed, values: ValueSeed) -> Self {
        Self { realm, keys, values }
    }
}

impl<'de, V, K: Key, KeySeed, ValueSeed> DeserializeSeed<'de> for ObjectSeed<'_, V, K, KeySeed, ValueSeed>
where
    Self: Visitor<'de, Value = Object<V, K>>,
{
    type Value = Object<V, K>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Object<V, K>, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, V, K: Key, KeySeed, ValueSeed> Visitor<'de> for ObjectSeed<'_, V, K, KeySeed, ValueSeed>
where
    KeySeed: DeserializeSeed<'de, Value = K> + Clone,
    ValueSeed: DeserializeSeed<'de, Value = V> + Clone,
{
    type Value = Object<V, K>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<V, K>, A::Error> {
        let object = Object::new(self.realm);
        while let Some((key, value)) = map.next_entry_seed(self.keys.clone(), self.values.clone())? {
            object.insert(key, value).map_err(de::Error::custom)?;
        }
        Ok(object)
    }
}
