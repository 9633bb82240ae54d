//! Objects as serde maps.

use std::fmt;
use std::marker::PhantomData;

use hidden_class::{Flags, Object, ObjectSeed, Realm};
use serde_core::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde_core::{Serialize, Serializer};

#[derive(Clone)]
enum Value {
    Number(u64),
    Object(Object<Value, String>),
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(n) => n.serialize(serializer),
            Self::Object(object) => object.serialize(serializer),
        }
    }
}

#[derive(Clone, Copy)]
struct ValueSeed<'a>(&'a Realm<Value, String>);

impl<'de> DeserializeSeed<'de> for ValueSeed<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueSeed<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number or a map")
    }

    fn visit_u64<E>(self, n: u64) -> Result<Value, E> {
        Ok(Value::Number(n))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Value, A::Error> {
        ObjectSeed::with_seeds(self.0, PhantomData, self).visit_map(map).map(Value::Object)
    }
}

#[test]
fn nested_objects_round_trip_in_order() {
    let (realm, text) = (Realm::new(), r#"{"z":1,"a":{"y":2,"b":{}}}"#);
    let value = ValueSeed(&realm).deserialize(&mut serde_json::Deserializer::from_str(text)).unwrap();
    assert_eq!(serde_json::to_string(&value).unwrap(), text);
}

#[test]
fn hidden_properties_and_accessors_are_left_out() {
    let object = Object::from_entries(&Realm::new(), [("shown", 1)]);
    object.insert_with_flags("hidden", 2, Flags::WRITABLE).unwrap();
    object.insert_with_flags("accessor", 3, Flags::ACCESSOR | Flags::ENUMERABLE).unwrap();
    assert_eq!(serde_json::to_string(&object).unwrap(), r#"{"shown":1}"#);
}

#[test]
fn a_cycle_is_an_error() {
    let object = Object::new(&Realm::new());
    object.insert(String::from("self"), Value::Object(object.clone())).unwrap();
    assert!(serde_json::to_string(&object).unwrap_err().to_string().contains("cycle"));
    object.clear();
}
