//! What a JIT may rely on: assumptions, and the published layout of a table.

use hidden_class_ic::{
    Column, Host, Load, LoadSite, Manner, Model, Options, Pairs, PassingPairs, ProbeLayout, Rows, row,
};
use hidden_class_shapes::{Flags, Record, ShapeId, Slot};

struct Vm;

impl Host for Vm {
    type Key = u32;
    type Attributes = Flags;
    type Class = u32;
    type Object = usize;
}

#[test]
fn the_version_moves_whenever_an_assumed_answer_does() {
    let mut model = Model::<Vm>::new();
    let [mut parent, mut other] = [(); 2].map(|()| Record::<u32>::new(model.root(None, 0)));
    let prototype = model.make_prototype(&mut parent, 0).unwrap();
    let above = model.make_prototype(&mut other, 1).unwrap();
    model.add(&mut parent, 1, Flags::PLAIN, 0).unwrap();
    model.add(&mut other, 2, Flags::PLAIN, 0).unwrap();
    let child = model.root(Some(prototype), 0);

    let mut version = None;
    let mut expect = |model: &mut Model<Vm>, answer| {
        let now = model.assumptions_version().get();
        assert_ne!(version.replace(now), Some(now), "{answer:?}");
        assert_eq!(model.assume(&2, child), Ok(Some(answer)));
    };
    expect(&mut model, Load::Absent);
    model.add(&mut parent, 2, Flags::PLAIN, 0).unwrap();
    expect(&mut model, Load::Inherited(0, Slot(1)));
    model.remove(&mut parent, &1).unwrap();
    expect(&mut model, Load::Inherited(0, Slot(0)));
    model.remove(&mut parent, &2).unwrap();
    expect(&mut model, Load::Absent);
    model.set_prototype(&mut parent, Some(above)).unwrap();
    expect(&mut model, Load::Inherited(1, Slot(0)));

    // Other keys seldom disturb it.
    let before = model.assumptions_version().get();
    (3..103).for_each(|key| assert!(model.add(&mut parent, key, Flags::PLAIN, 0).is_ok()));
    assert!(model.assumptions_version().get() - before < 5);

    let mut map = Record::<u32>::new(child);
    model.make_dictionary(&mut map).unwrap();
    assert_eq!(model.assume::<Load<usize>>(&2, map.shape), Ok(None));
}

/// The general form and the span, as the documentation has them.
#[allow(unsafe_code)]
fn probe(layout: ProbeLayout, shape: ShapeId) -> (Option<u64>, Option<u64>) {
    let (id, scatter) = (shape.to_bits(), ProbeLayout::SCATTER);
    let (product, at) =
        (id.wrapping_mul(scatter), id.wrapping_sub(layout.span_base).rotate_right(ProbeLayout::SPAN_SHIFT));
    // SAFETY: the layout is current, and each index is masked or checked.
    unsafe {
        let multiplier = *layout.multipliers.add(((product >> 18 ^ product >> 49) & layout.mask) as usize);
        let divided = u64::from(multiplier).wrapping_mul(scatter) % (1 << 48) + (layout.mask << 48);
        let factor = if layout.factor == 0 { divided } else { layout.factor };
        let slot = (*layout.words.add(((id.wrapping_mul(factor) & factor) >> 48) as usize)).wrapping_sub(id);
        let byte = (at < layout.span_len).then(|| u64::from(*layout.span.add(at as usize)));
        (Some(slot).filter(|&slot| slot < ProbeLayout::SLOTS), byte.filter(|&byte| byte < 255))
    }
}

#[test]
fn a_published_table_is_probed_as_documented_through_growth_and_eviction() {
    let mut model = Model::<Vm>::with_options(Options { cached_answers: 300, ..Options::default() });
    let mut site = LoadSite::new(9);
    let table = model.publish(&mut site);
    let mut spans = 0;
    for class in 0..1000 {
        let (root, keys) = (model.root(None, class), Vec::from_iter((0..class % 3).chain([9])));
        let shape = model.with_added(root, keys.iter().map(|key| (key, Flags::PLAIN))).unwrap();
        assert_eq!(probe(table.layout().get(), shape), (None, None));
        model.lookup(&mut site, shape).unwrap();
        let (slot, byte) = probe(table.layout().get(), shape);
        assert_eq!(slot, Some(u64::from(class % 3)));
        assert!(byte.is_none() || byte == slot);
        spans += usize::from(byte.is_some());
    }
    assert!(spans > 500, "{spans}");
}

#[test]
fn a_row_has_each_column_and_forgets_what_was_absent() {
    let mut model = Model::<Vm>::new();
    let mut parent = Record::<u32>::new(model.root(None, 0));
    let prototype = model.make_prototype(&mut parent, 0).unwrap();
    let root = model.root(Some(prototype), 0);
    let rows = Rows::new(vec![Column::Load(1), Column::LoadOrAbsent(2), Column::Store(1), Column::Load(2)]);
    let shapes: Vec<_> = (0..300)
        .map(|n| {
            let keys = [100 + n, 1, 2];
            model.with_added(root, keys[..2 + n as usize % 2].iter().map(|key| (key, Flags::PLAIN))).unwrap()
        })
        .collect();
    let check = |model: &mut Model<Vm>, lacking: u8| {
        for (n, &shape) in shapes.iter().enumerate() {
            let found = model.row(&rows, shape);
            assert_eq!(found.to_le_bytes()[..4], [[1, lacking, 1, row::OTHER], [1, 2, 1, 2]][n % 2]);
            let number = probe(rows.layout().get(), shape).0.unwrap();
            assert!(number < rows.count() as u64);
            // SAFETY: that many rows follow the start.
            #[allow(unsafe_code)]
            let published = unsafe { *rows.start().get().add(number as usize) };
            assert_eq!(published, found);
        }
    };
    check(&mut model, row::ABSENT);
    assert_eq!(rows.count(), 2);
    let version = model.assumptions_version().get();
    model.add(&mut parent, 2, Flags::PLAIN, 0).unwrap();
    assert_ne!(model.assumptions_version().get(), version);
    rows.reconsider();
    check(&mut model, row::OTHER);
}

#[test]
fn pairs_keep_own_slots_for_ever_and_other_answers_for_an_epoch() {
    let mut model = Model::<Vm>::new();
    let shapes: Vec<_> = (0..32).map(|class| model.root(None, class)).collect();
    let (mut pairs, mut passing) = (Pairs::default(), PassingPairs::default());
    let all = || (0..32).flat_map(|at| (1..9).map(move |key| (at, key << 21, Slot(at as u32 + key as u32))));
    all().for_each(|(at, key, slot)| assert!(pairs.insert(shapes[at], key, slot)));
    let kept = all()
        .filter(|&(at, key, slot)| pairs.get(shapes[at], key).inspect(|&it| assert_eq!(it, slot)).is_some());
    assert!(kept.count() > 32 * 8 * 9 / 10);
    assert_eq!(pairs.get(shapes[0], 0), None);

    passing.insert(shapes[0], 1, 7, "answer");
    assert_eq!([7, 8].map(|epoch| passing.get(shapes[0], 1, epoch)), [Some("answer"), None]);
    passing.clear();
    assert_eq!(passing.get(shapes[0], 1, 7), None);

    let mut map = Record::<u32>::new(shapes[0]);
    model.make_dictionary(&mut map).unwrap();
    passing.insert(map.shape, 1, 7, "answer");
    assert!(!pairs.insert(map.shape, 1, Slot(0)) && passing.get(map.shape, 1, 7).is_none());
}

#[test]
fn passing_pairs_grow_with_the_answers_of_one_epoch_only() {
    let mut model = Model::<Vm>::new();
    let shapes: Vec<_> = (0..1000).map(|class| model.root(None, class)).collect();
    let (mut passing, answer) = (PassingPairs::default(), std::num::NonZeroU64::MIN);
    let places = |passing: &PassingPairs<_>| 1_u64 << (64 - passing.publish().shift);
    shapes.iter().zip(1..).for_each(|(&shape, epoch)| passing.insert(shape, 1, epoch, answer));
    assert_eq!(places(&passing), 256);

    let mut round = || {
        let missing = Vec::from_iter(shapes.iter().filter(|&&shape| passing.get(shape, 1, 2000).is_none()));
        missing.iter().for_each(|&&shape| passing.insert(shape, 1, 2000, answer));
        missing.len()
    };
    assert!((0..5).any(|_| round() < 20));
    passing.clear();
    assert_eq!(places(&passing), 2);
}

#[test]
fn pairs_grow_and_keep_absent_keys_for_an_epoch() {
    let mut model = Model::<Vm>::new();
    let shapes: Vec<_> = (0..4000).map(|class| model.root(None, class)).collect();
    let (mut pairs, own, absent) = (Pairs::default(), 1 << 21, 2 << 21);
    for &shape in &shapes {
        pairs.insert(shape, own, Slot(3));
        pairs.insert_absent(shape, absent, 5);
    }
    let count = |pairs: &Pairs, key, epoch, answer: Load<()>| {
        let found = shapes.iter().filter_map(|&shape| pairs.load(shape, key, epoch));
        found.inspect(|&found| assert_eq!(found, answer)).count()
    };
    assert!(count(&pairs, absent, 5, Load::Absent) > 3400);
    assert_eq!(count(&pairs, absent, 6, Load::Absent), 0);
    assert!(shapes.iter().all(|&shape| pairs.get(shape, absent).is_none()));

    // The marks are used again, and none may then revive an old entry.
    for epoch in 6..70_000 {
        pairs.insert_absent(shapes[0], own + absent, epoch);
        assert_eq!(pairs.load::<()>(shapes[3999], absent, epoch), None);
    }
    pairs.forget_absent();
    assert_eq!(pairs.load::<()>(shapes[0], own + absent, 69_999), None);
    assert!(count(&pairs, own, 0, Load::Own(Slot(3))) > 3400);
}

#[test]
fn a_copy_is_planned_unless_a_key_needs_more_than_a_slot() {
    let mut model = Model::<Vm>::new();
    let mut target = Record::<u32>::new(model.root(None, 0));
    model.add(&mut target, 1, Flags::PLAIN, 0).unwrap();
    let appended = model.plan_copy([(2, Slot(0)), (3, Slot(1))], target.shape, Manner::Define).unwrap();
    assert_eq!(*appended.slots, [(Slot(0), Slot(1)), (Slot(1), Slot(2))]);
    assert_eq!(model.lookup_uncached(&3, appended.shape), Ok(Load::Own(Slot(2))));

    let merged = model.plan_copy([(2, Slot(0)), (1, Slot(1))], target.shape, Manner::Assign).unwrap();
    assert_eq!(*merged.slots, [(Slot(0), Slot(1)), (Slot(1), Slot(0))]);

    model.make_dictionary(&mut target).unwrap();
    assert_eq!(model.plan_copy([(1, Slot(0))], target.shape, Manner::Assign), None);
}

#[test]
fn a_crowded_table_takes_few_newcomers_but_all_that_keep_coming() {
    let mut model = Model::<Vm>::new();
    let shapes: Vec<_> = (0..2400).map(|class| model.root(None, class)).collect();
    let mut site = LoadSite::new(1);
    let mut round = || {
        shapes.iter().for_each(|&shape| assert_eq!(model.lookup(&mut site, shape), Ok(Load::Absent)));
        shapes.iter().filter(|&&shape| site.get(shape).is_some()).count()
    };
    assert!((2048..2070).contains(&round()));
    assert!((0..1000).any(|_| round() == shapes.len()));
}
