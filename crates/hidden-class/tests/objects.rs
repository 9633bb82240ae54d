//! The API, by example.

use std::rc::Rc;

use hidden_class::{
    DefineSite, DeleteSite, Error, Flags, Limits, LoadSite, Object, Options, Realm, State, StoreSite,
    Template,
};

fn numbers(realm: &Realm<u32, u32>, len: u32) -> Object<u32, u32> {
    Object::from_entries(realm, (0..len).map(|n| (n, n)))
}

#[test]
fn hot_types_are_small() {
    assert_eq!(size_of::<Option<Object<u64>>>(), size_of::<usize>());
    assert!(size_of::<LoadSite<u32>>() <= 40);
    let object = Template::new(&Realm::new(), ["a", "b", "c", "d"]).build([[0_u64; 2]; 4]);
    assert!(object.memory_usage() <= 56 + 4 * 16);
}

#[test]
fn collecting_starts_a_realm() {
    let first: Object<i32> = [("x", 1), ("y", 2), ("x", 3)].into_iter().collect();
    assert!(first.iter().eq([("x", 3), ("y", 2)]));
    assert_eq!(Object::from_entries(&first.realm(), [("x", 0), ("y", 0)]).shape(), first.shape());
}

#[test]
fn keys_may_be_owned_or_borrowed() {
    let owned = Object::<_, Rc<str>>::from_entries(&Realm::new(), [("x".into(), 1)]);
    assert_eq!((Object::with_prototype(&owned).lookup("x"), owned.remove("x")), (Some(1), Ok(Some(1))));

    let text = String::from("x");
    let borrowed = Object::from_entries(&Realm::new(), [(text.as_str(), &text)]);
    assert_eq!(borrowed.load(&LoadSite::new(&text[..])), Some(&text));
}

#[test]
fn values_may_be_empty_large_aligned_or_not_clone() {
    #[derive(Clone, Debug, PartialEq)]
    #[repr(align(128))]
    struct Large([u32; 300]);
    #[derive(Debug, PartialEq)]
    struct Unique(u32);

    fn exercise<V: PartialEq + std::fmt::Debug>(value: fn(u32) -> V) {
        let object = Object::new(&Realm::new());
        (0..600).for_each(|n| assert_eq!(object.insert(n, value(n)), Ok(None)));
        assert!((0..600).all(|n| object.with(&n, |found| *found == value(n)) == Some(true)));
        (0..599).for_each(|n| assert_eq!(object.remove(&n), Ok(Some(value(n)))));
        assert_eq!(object.keys().collect::<Vec<_>>(), [599]);
    }
    exercise(|_| ());
    exercise(|n| Large([n; 300]));
    exercise(Unique);
}

#[test]
fn sites_reach_every_slot_of_a_large_object() {
    for len in [255, 256, 300, 600] {
        let object = numbers(&Realm::new(), len);
        let child = Object::with_prototype(&object.duplicate());
        for key in 0..len {
            let (load, store) = (LoadSite::new(key), StoreSite::new(key));
            for round in 0..2 {
                object.store(&store, round).unwrap();
                assert_eq!((object.load(&load), child.load(&load)), (Some(round), Some(key)));
            }
        }
    }
}

#[test]
fn a_site_stays_right_from_one_shape_to_a_thousand() {
    let (realm, site) = (Realm::new(), LoadSite::new(0));
    let objects: Vec<_> = (1..=1000).map(|n| Object::from_entries(&realm, [(n, 0), (0, n)])).collect();
    for (count, state) in [(1, State::Monomorphic), (4, State::Polymorphic), (1000, State::Megamorphic)] {
        for _ in 0..2 {
            assert!(objects[..count].iter().zip(1..).all(|(object, n)| object.load(&site) == Some(n)));
        }
        assert_eq!(site.state(), state);
    }
}

#[test]
fn two_realms_share_sites_and_not_prototypes() {
    let parents = [1, 2].map(|n| Object::from_entries(&Realm::new(), [("m", n)]));
    let children = parents.each_ref().map(Object::with_prototype);
    let (load, store) = (LoadSite::new("m"), StoreSite::new("x"));
    for (child, n) in children.iter().zip(1..).cycle().take(6) {
        child.store(&store, n).unwrap();
        assert_eq!((child.load(&load), child.get("x")), (Some(n), Some(n)));
    }
    assert_eq!(children[0].set_prototype(Some(&parents[1])), Err(Error::ForeignRealm));
    assert!(children[0].inherits_from(&parents[0]) && !children[0].inherits_from(&parents[1]));
    assert!(!children[0].realm().ptr_eq(&children[1].realm()));
}

#[test]
fn a_dictionary_that_is_only_read_returns_to_a_shared_shape() {
    let (object, site) = (numbers(&Realm::new(), 100), LoadSite::new(99));
    object.remove(&0).unwrap();
    assert!(object.shape().is_dictionary());
    assert!((0..2000).all(|_| object.load(&site) == Some(99)));
    assert!(!object.shape().is_dictionary());
    assert!(object.values().eq(1..100));
}

#[test]
fn templates_work_at_any_size_and_past_any_limit() {
    let tight = Options { limits: Limits { properties: 2, ..Limits::default() }, ..Options::default() };
    for (options, len) in [(Options::default(), 0), (Options::default(), 3), (tight, 3), (tight, 2000)] {
        let realm = Realm::with_options(options);
        let parent = Object::new(&realm);
        let template = Template::with_prototype(&parent, 0..len).reserve(2);
        realm.collect();
        let object = template.build(0..len);
        assert!(object.iter().eq((0..len).zip(0..len)));
        assert_eq!(object.prototype(), Some(parent));
    }
}

#[test]
fn a_repeated_key_in_a_template_gets_its_last_value() {
    let object = Template::new(&Realm::new(), ["a", "b", "a"]).build([1, 2, 3]);
    assert_eq!(format!("{object:?}"), r#"{"a": 3, "b": 2}"#);
}

#[test]
#[should_panic(expected = "one value for each key")]
fn a_template_refuses_too_few_values() {
    Template::new(&Realm::new(), ["a", "b"]).build([1]);
}

#[test]
#[should_panic(expected = "one value for each key")]
fn a_template_refuses_too_many_values() {
    Template::new(&Realm::new(), ["a"]).build(0..);
}

#[test]
fn sealing_keeps_values_writable() {
    let object = numbers(&Realm::new(), 2);
    object.seal();
    assert!(object.is_sealed() && !object.is_frozen() && !object.is_extensible());
    assert_eq!(object.define(&DefineSite::new(0), 5), Ok(Some(0)));
    assert_eq!(object.delete(&DeleteSite::new(0)), Err(Error::Permanent));
    assert_eq!(object.set_flags(&0, Flags::PLAIN), Err(Error::Permanent));
    object.freeze();
    assert!(object.is_frozen() && object.duplicate().is_extensible());
}

#[test]
fn enumeration_can_skip_hidden_properties_and_clear_keeps_permanent_ones() {
    let object = numbers(&Realm::new(), 4);
    assert_eq!(object.set_flags(&1, Flags::NONE), Ok(Some(Flags::PLAIN)));
    assert_eq!(object.keys().enumerable().collect::<Vec<_>>(), [0, 2, 3]);
    assert_eq!(object.values().rev().collect::<Vec<_>>(), [3, 2, 1, 0]);
    object.clear();
    assert_eq!((&object).into_iter().collect::<Vec<_>>(), [(1, 1)]);
}

#[test]
fn enumeration_of_a_dictionary_follows_values_that_move() {
    let object = numbers(&Realm::new(), 600);
    let visited = object.iter().inspect(|(key, _)| assert!(object.remove(&(key + 1)).is_ok()));
    assert!(visited.eq((0..600).step_by(2).map(|n| (n, n))));
}

#[test]
fn debug_stops_at_a_cycle() {
    #[derive(Debug)]
    struct Link(Object<Link>);
    let object = Object::new(&Realm::new());
    object.insert("self", Link(object.clone())).unwrap();
    assert_eq!(format!("{object:?}"), r#"{"self": Link({..})}"#);
    assert_eq!(object.remove("self").unwrap().unwrap().0, object);
}
