//! What a collection keeps and frees. The native stack may keep a few cells, so counts have some slack.

#![allow(unsafe_code)]

use std::rc::Rc;

use hidden_class_heap::{Attributes, Collection, Heap, Key, Kind, Trace, Tracer, Units, Value, Values};

fn heap() -> Heap {
    // SAFETY: each test has one heap, which it drops last.
    unsafe { Heap::new(Default::default(), false) }
}

/// Returns whether the collection has ended.
fn collect(heap: &mut Heap, collection: Collection, root: Value) -> bool {
    let base = 0_u8;
    // SAFETY: afterwards the tests use only what `root` leads to.
    unsafe { heap.collect(collection, (&raw const base).addr(), &[], |tracer| tracer.value(root)) }
}

fn pair(heap: &mut Heap, number: i32, rest: Value) -> Values {
    heap.values_from(&[Value::int(number), rest])
}

/// Overwrites whatever the last collection has freed.
fn litter(heap: &mut Heap) {
    for _ in 0..100_000 {
        pair(heap, -1, Value::NULL);
    }
}

#[test]
fn values_and_keys_are_one_word() {
    assert_eq!([size_of::<Value>(), size_of::<Key>(), size_of::<Option<Values>>()], [8; 3]);
}

#[test]
fn a_collection_stays_due_until_it_has_run() {
    let mut heap = heap();
    litter(&mut heap);
    assert_eq!([heap.collection_due(), heap.collection_due()], [Some(Collection::Minor); 2]);
    collect(&mut heap, Collection::Minor, Value::NULL);
    assert_eq!(heap.collection_due(), None);
}

#[test]
fn a_very_long_list_survives_and_is_then_freed() {
    let mut heap = heap();
    let head = (0..500_000).fold(Value::NULL, |rest, number| pair(&mut heap, number, rest).into());
    collect(&mut heap, Collection::Full, head);
    litter(&mut heap);
    let links = std::iter::successors(head.as_values(), |link| link.get(1)?.as_values());
    assert!(links.map(|link| link.get(0).unwrap().as_int().unwrap()).eq((0..500_000).rev()));

    // A stray word could keep the whole list, unless it is cut.
    let mut link = head.as_values();
    while let Some(list) = link {
        link = list.get(1).unwrap().as_values();
        list.set(&mut heap, 1, Value::NULL);
    }
    collect(&mut heap, Collection::Full, Value::NULL);
    assert!(heap.memory_usage() < 100_000, "{}", heap.memory_usage());
}

#[test]
fn an_address_within_a_list_keeps_it_only_if_it_is_that_of_a_value() {
    for (offset, is_kept) in [(4000, true), (4001, false)] {
        let mut heap = heap();
        // One in each of many lists, so that a stray word or two cannot decide.
        let within = |_| (Value::from(heap.values(10_000, |_| Value::NULL)).to_bits() >> 16) + offset;
        let (words, base): (Vec<_>, _) = ((0..100).map(within).collect(), 0_u8);
        // SAFETY: no handle is used afterwards.
        unsafe { heap.collect(Collection::Full, (&raw const base).addr(), &words, |_| {}) };
        assert_eq!(heap.memory_usage() > 50 * 80_000, is_kept, "{}", heap.memory_usage());
    }
}

#[test]
fn a_minor_collection_keeps_what_an_old_list_was_given() {
    for len in [2, 100_000] {
        let mut heap = heap();
        let old = heap.values(len, |_| Value::NULL);
        collect(&mut heap, Collection::Full, old.into());
        let places = || (0..len as usize).step_by(997);
        for place in places() {
            let young = pair(&mut heap, place as i32, Value::NULL);
            old.set(&mut heap, place, young.into());
        }
        collect(&mut heap, Collection::Minor, old.into());
        litter(&mut heap);
        for place in places() {
            assert_eq!(
                old.get(place).unwrap().as_values().unwrap().get(0).unwrap().as_int(),
                Some(place as i32)
            );
        }
    }
}

/// The only way to a cell moves about a long list, and so often into a part that has been marked.
#[test]
fn marking_in_slices_keeps_what_moves_meanwhile() {
    const LEN: usize = 200_000;
    for kind in [Collection::Minor, Collection::Major] {
        let mut heap = heap();
        let boxes = heap.values(LEN as u32, |_| Value::NULL);
        for number in 0..LEN {
            let item = pair(&mut heap, number as i32, Value::NULL);
            let holder = pair(&mut heap, 0, item.into());
            boxes.set(&mut heap, number, holder.into());
        }
        let holder = |at: usize| boxes.get(at).unwrap().as_values().unwrap();
        let (mut expected, mut slices) = (Vec::from_iter(0..LEN as i32), 0);
        while !collect(&mut heap, kind, boxes.into()) {
            slices += 1;
            for step in slices * 500..(slices + 1) * 500 {
                let (a, b) = (step * 7919 % LEN, step * 104_729 % LEN);
                let (first, second) = (holder(a).get(1).unwrap(), holder(b).get(1).unwrap());
                holder(a).set(&mut heap, 1, second);
                // One goes to an old holder, and the other to a new one.
                let new = pair(&mut heap, 0, first);
                boxes.set(&mut heap, b, new.into());
                expected.swap(a, b);
            }
        }
        assert!(slices > 10, "{slices}");
        (0..4).for_each(|_| litter(&mut heap));
        let found = (0..LEN).map(|at| holder(at).get(1)?.as_values()?.get(0)?.as_int());
        assert!(found.eq(expected.into_iter().map(Some)));
    }
}

#[test]
fn a_marked_object_keeps_the_shapes_and_keys_that_it_gets() {
    let mut heap = heap();
    let root = heap.model.root(None, Kind::Plain.into());
    let (shared, map) = (heap.plain(root, 2), heap.plain(root, 2));
    heap.edit(map, |model, slots| model.make_dictionary(slots)).unwrap();
    let chain = (0..100_000).fold(Value::NULL, |rest, number| pair(&mut heap, number, rest).into());
    let all = heap.values_from(&[shared.into(), map.into(), chain]);
    // No root holds these keys, so each lives only if an object has got it by the end.
    let key = |name: String| (heap.key(Units::Latin1(name.as_bytes())), name);
    let mut unused = Vec::from_iter((0..100).map(|number| format!("key{number}")).map(key));
    let mut names = Vec::new();
    while !collect(&mut heap, Collection::Major, all.into()) {
        for object in [shared, map] {
            let (key, name) = unused.pop().unwrap();
            heap.edit(object, |model, slots| model.add(slots, key, Attributes::NONE, Value::NULL)).unwrap();
            names.push((object, name));
        }
    }
    assert!(names.len() > 4);
    for (object, name) in names {
        let key = heap.key(Units::Latin1(name.as_bytes()));
        assert!(heap.model.shapes().get(object.shape()).unwrap().find(&key).is_some(), "{name}");
    }
}

#[test]
fn dead_shapes_go_with_their_objects() {
    let mut heap = heap();
    let root = heap.model.root(None, Kind::Plain.into());
    for number in 0..10_000 {
        let key = heap.key(Units::Latin1(format!("key{number}").as_bytes()));
        let object = heap.plain(root, 2);
        heap.edit(object, |model, slots| model.add(slots, key, Attributes::NONE, Value::NULL)).unwrap();
    }
    assert!(heap.model.shapes().len() > 10_000);
    collect(&mut heap, Collection::Full, Value::NULL);
    assert!(heap.model.shapes().len() < 100);
    assert!(heap.memory_usage() < 100_000, "{}", heap.memory_usage());
}

#[test]
fn rust_values_are_dropped_when_dead_and_with_the_heap() {
    struct Counted {
        _share: Rc<()>,
    }
    impl Trace for Counted {
        fn trace(&self, _: &mut Tracer<'_>) {}
    }

    let (mut heap, count) = (heap(), Rc::new(()));
    let boxes: Vec<Value> = (0..1000).map(|_| heap.boxed(Counted { _share: count.clone() }).into()).collect();
    let kept = heap.values_from(&boxes[..100]);
    collect(&mut heap, Collection::Full, kept.into());
    assert!((101..120).contains(&Rc::strong_count(&count)));
    drop(heap);
    assert_eq!(Rc::strong_count(&count), 1);
}

#[test]
fn a_weak_pair_keeps_its_value_only_while_its_key_lives() {
    const PAIRS: usize = 1000;
    let mut heap = heap();
    let (chained, lost) = (heap.weak_pairs(PAIRS as u32 * 2), heap.weak_pairs(PAIRS as u32 * 2));
    let mut key = Value::NULL;
    for number in 0..PAIRS {
        // Each value is the key of the pair before it, so the chain runs against the order of reading.
        let value = std::mem::replace(&mut key, pair(&mut heap, number as i32, Value::NULL).into());
        chained.set(&mut heap, number * 2, key);
        chained.set(&mut heap, number * 2 + 1, value);
        // A value that holds its own key must not keep it.
        let key = pair(&mut heap, 0, Value::NULL).into();
        let value = pair(&mut heap, 0, key).into();
        lost.set(&mut heap, number * 2, key);
        lost.set(&mut heap, number * 2 + 1, value);
    }
    let root = heap.values_from(&[chained.into(), lost.into(), key]);
    collect(&mut heap, Collection::Full, root.into());
    litter(&mut heap);
    let numbers = chained.iter().step_by(2).map(|key| key.as_values()?.get(0)?.as_int());
    assert!(numbers.eq((0..PAIRS as i32).map(Some)));
    assert!(lost.iter().filter(|&value| value != Value::EMPTY).count() < 20);
}
