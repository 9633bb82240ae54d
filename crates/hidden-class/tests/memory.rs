//! What is reclaimed, and that nothing recurses on the length of a chain.

use std::rc::Rc;

use hidden_class::{Limits, LoadSite, Object, Options, Realm, StoreSite};

const LONG: usize = 100_000;

#[derive(Clone, Debug)]
enum Value {
    Link(Object<Value>),
    Token(Rc<()>),
}

#[test]
fn a_long_chain_of_values_is_printed_and_dropped_in_a_loop() {
    let (realm, token) = (Realm::new(), Rc::new(()));
    let link = |next, _| Value::Link(Object::from_entries(&realm, [("next", next)]));
    let Value::Link(head) = (0..LONG).fold(Value::Token(token.clone()), link) else { unreachable!() };
    assert!(format!("{head:?}").contains("{..}"));
    drop((realm, head));
    assert_eq!(Rc::strong_count(&token), 1);
}

#[test]
fn a_long_chain_of_prototypes_is_searched_and_dropped_in_a_loop() {
    let (realm, token) = (Realm::new(), Rc::new(()));
    let top = Object::from_entries(&realm, [("m", Value::Token(token.clone()))]);
    let (bottom, site) =
        ((0..LONG).fold(top, |parent, _| Object::with_prototype(&parent)), LoadSite::new("m"));
    assert!(matches!(bottom.load(&site), Some(Value::Token(found)) if Rc::ptr_eq(&found, &token)));
    drop(bottom);
    assert_eq!(Rc::strong_count(&token), 1, "neither the realm nor a warm site keeps a prototype alive");
    realm.collect();
    assert!(realm.memory_usage() < 1000);
}

#[test]
fn short_lived_objects_with_unique_keys_leave_memory_flat() {
    let realm = Realm::new();
    let kept = Object::from_entries(&realm, [(0, 7)]);
    for key in 1..50_000 {
        let object =
            if key % 3 == 0 { Object::with_prototype(&Object::new(&realm)) } else { Object::new(&realm) };
        object.store(&StoreSite::new(key), key).unwrap();
        assert!(realm.memory_usage() < 300_000 && !object.shape().is_dictionary());
    }
    assert_eq!(kept.get(&0), Some(7));
}

#[test]
fn garbage_does_not_fill_a_small_budget() {
    let limits = Limits { shared_bytes: 10_000, ..Limits::default() };
    let realm = Realm::with_options(Options { limits, ..Options::default() });
    assert!((0..5000).all(|key| !Object::from_entries(&realm, [(key, ())]).shape().is_dictionary()));
}

#[test]
fn keys_go_with_their_last_object() {
    let (realm, key) = (Realm::new(), Rc::new(5));
    let object = Object::new(&realm);
    object.store(&StoreSite::new(key.clone()), ()).unwrap();
    realm.collect();
    assert!(object.contains_key(&5));
    drop(object);
    realm.collect();
    assert_eq!(Rc::strong_count(&key), 1);
}

#[test]
fn a_map_gives_memory_back_as_it_empties_and_when_it_dies() {
    let realm = Realm::new();
    let map = Object::from_entries(&realm, (0..20_000_u64).map(|n| (n, n)));
    let (full, shapes) = (map.memory_usage(), realm.shape_count());
    (10..20_000).for_each(|n| assert_eq!(map.remove(&n), Ok(Some(n))));
    assert!(map.memory_usage() < full / 20);
    drop(map);
    assert_eq!(realm.shape_count(), shapes - 1);
}
