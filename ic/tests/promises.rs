//! Site states, invalidation, stale ids, budgets and reclamation.

mod vm;

use hidden_class_ic::{
    AncestorSite, Caching, KeyedSite, Load, LoadSite, Model, Options, State, Store, StoreSite, Tier,
};
use hidden_class_shapes::{Error, Flags, Record, Slot};
use vm::Vm;

type Answer = Load<usize>;

impl Vm {
    fn verified() -> Self {
        Self::new(Options { caching: Caching::Verify, ..Options::default() })
    }

    fn load(&mut self, site: &mut LoadSite<Vm>, object: usize) -> Answer {
        self.model.lookup(site, self.heap[object].shape).unwrap()
    }

    fn warm(&mut self, key: u32, object: usize) -> LoadSite<Vm> {
        let mut site = LoadSite::new(key);
        self.load(&mut site, object);
        site
    }

    fn hit(&self, site: &LoadSite<Vm>, object: usize) -> Option<Answer> {
        site.get(self.heap[object].shape)
    }
}

#[test]
fn hot_types_are_small() {
    assert!(size_of::<LoadSite<Vm>>() <= 32 && size_of::<StoreSite<Vm>>() <= 32);
    assert!(size_of::<AncestorSite<Vm>>() <= 16);
    assert!(size_of::<Answer>() <= 24);
}

#[test]
fn a_site_keeps_every_shape_through_its_states() {
    let mut vm = Vm::verified();
    let mut site = LoadSite::new(0);
    assert_eq!((site.state(), site.tier()), (State::Empty, Tier::Word));
    for count in 1..=1000 {
        let object = vm.object(None, &[count, 0]);
        vm.load(&mut site, object);
        let expected = match count {
            1 => (State::Monomorphic, Tier::Word),
            2..=8 => (State::Polymorphic, Tier::Table),
            _ => (State::Megamorphic, Tier::Table),
        };
        assert_eq!((site.state(), site.tier()), expected);
    }
    (0..8).for_each(|object| assert_eq!(vm.load(&mut site, object), Load::Own(Slot(1))));
    assert!((0..1000).all(|object| vm.hit(&site, object) == Some(Load::Own(Slot(1)))));
    assert_eq!(site.answers().len(), 1000);
}

#[test]
fn a_site_recovers_from_any_number_of_invalidations() {
    let mut vm = Vm::verified();
    let parent = vm.object(None, &[]);
    let child = vm.object(Some(parent), &[]);
    let (mut site, absent) = (vm.warm(1, child), vm.warm(2, child));
    for round in 0..1000 {
        vm.model.add(&mut vm.heap[parent], 1, Flags::PLAIN, round).unwrap();
        vm.load(&mut site, child);
        assert_eq!(vm.hit(&site, child), Some(Load::Inherited(parent, Slot(0))));
        vm.model.remove(&mut vm.heap[parent], &1).unwrap();
        assert_eq!(vm.hit(&site, child), None);
        assert_eq!(vm.load(&mut site, child), Load::Absent);
    }
    assert_eq!((site.state(), vm.hit(&absent, child)), (State::Monomorphic, Some(Load::Absent)));
}

#[test]
fn removing_a_key_from_a_prototype_leaves_the_others_cached() {
    let mut vm = Vm::verified();
    let top = vm.object(None, &[1, 2, 3]);
    let middle = vm.object(Some(top), &[]);
    let child = vm.object(Some(middle), &[]);
    let [removed, still, mut moved] = [1, 2, 3].map(|key| vm.warm(key, child));
    let mut adding = StoreSite::new(4);
    let add = vm.model.lookup(&mut adding, vm.heap[child].shape).unwrap();

    vm.model.remove(&mut vm.heap[top], &1).unwrap();
    assert_eq!(vm.hit(&removed, child), None);
    assert_eq!(vm.hit(&still, child), Some(Load::Inherited(top, Slot(1))));
    assert_eq!(vm.hit(&moved, child), Some(Load::Inherited(top, Slot(0))));
    assert_eq!(vm.load(&mut moved, child), Load::Inherited(top, Slot(0)));
    assert_eq!(adding.get(vm.heap[child].shape), Some(add));
}

#[test]
fn an_inherited_accessor_overtakes_a_cached_add() {
    let mut vm = Vm::verified();
    let parent = vm.object(None, &[]);
    let child = vm.object(Some(parent), &[]);
    let (mut site, shape) = (StoreSite::new(1), vm.heap[child].shape);
    assert!(matches!(vm.model.lookup(&mut site, shape), Ok(Store::Add(Slot(0), _))));
    vm.model.add(&mut vm.heap[parent], 1, Flags::ACCESSOR, 0).unwrap();
    vm.model.lookup(&mut site, shape).unwrap();
    assert_eq!(site.get(shape), Some(Store::Accessor(Some(parent), Slot(0))));
}

#[test]
fn a_deep_chain_is_cached_until_it_is_cut() {
    let mut vm = Vm::verified();
    let top = vm.object(None, &[1]);
    let child = (0..50_000).fold(top, |parent, _| vm.object(Some(parent), &[]));
    let (mut site, mut ancestor) = (vm.warm(1, child), AncestorSite::new());
    let (shape, prototype) = (vm.heap[child].shape, vm.heap[top].shape);
    assert_eq!(vm.model.inherits(&mut ancestor, shape, prototype), Ok(true));
    assert_eq!(ancestor.get(shape, prototype), Some(true));
    assert_eq!(vm.hit(&site, child), Some(Load::Inherited(top, Slot(0))));

    vm.model.set_prototype(&mut vm.heap[child / 2], None).unwrap();
    assert_eq!(vm.model.inherits(&mut ancestor, shape, prototype), Ok(false));
    assert_eq!(vm.load(&mut site, child), Load::Absent);
}

#[test]
fn computed_keys_that_take_turns_all_come_to_be_cached() {
    let mut vm = Vm::verified();
    let object = vm.object(None, &[]);
    let (mut site, shape) = (KeyedSite::new(), vm.heap[object].shape);
    for key in (0..60).flat_map(|_| 0..500) {
        assert_eq!(vm.model.lookup_keyed(&mut site, &key, shape), Ok(Answer::Absent));
    }
    assert_eq!(site.state(), State::Megamorphic);
    assert!((0..500).all(|key| vm.model.cached(&key, shape) == Some(Answer::Absent)));
}

#[test]
fn one_site_serves_two_models() {
    let (mut here, mut there) = (Vm::verified(), Vm::verified());
    let (near, far) = (here.object(None, &[1, 2]), there.object(None, &[2, 1]));
    let mut site = here.warm(1, near);
    assert_eq!(there.hit(&site, far), None);
    assert_eq!(here.model.lookup(&mut site, there.heap[far].shape), Err(Error::UnknownShape));
    for _ in 0..3 {
        assert_eq!(there.load(&mut site, far), Load::Own(Slot(1)));
        assert_eq!(here.load(&mut site, near), Load::Own(Slot(0)));
    }
}

#[test]
fn a_sweep_withdraws_answers_that_name_reclaimed_shapes() {
    let mut vm = Vm::verified();
    let object = vm.object(None, &[]);
    let (mut site, shape) = (StoreSite::new(1), vm.heap[object].shape);
    let Ok(Store::Add(_, target)) = vm.model.lookup(&mut site, shape) else { panic!("not an add") };
    vm.collect();
    assert_eq!(site.get(shape), None);
    assert_eq!(vm.model.lookup(&mut site, target), Err(Error::UnknownShape));
}

#[test]
fn the_cache_budget_holds_and_sites_refill() {
    let mut vm = Vm::new(Options { cached_answers: 100, ..Options::default() });
    let object = vm.object(None, &[]);
    let (mut first, before) = (vm.warm(0, object), vm.model.memory_usage());
    for key in 1..5000 {
        vm.warm(key, object);
        assert!(vm.model.memory_usage() < before + 100 * 100);
    }
    assert_eq!(vm.hit(&first, object), None);
    vm.load(&mut first, object);
    assert_eq!(vm.hit(&first, object), Some(Load::Absent));
}

#[test]
fn sweeping_keeps_memory_flat_and_sites_monomorphic() {
    let mut vm = Vm::verified();
    let mut site = LoadSite::new(0);
    for key in 1..500 {
        let parent = vm.object(None, &[0]);
        let child = vm.object(Some(parent), &[key]);
        vm.load(&mut site, child);
        assert_eq!(site.state(), State::Monomorphic);
        vm.heap.clear();
        vm.collect();
        assert_eq!(vm.model.memory_usage(), 0);
    }
}

#[test]
fn a_first_run_recalls_only_what_is_still_true() {
    let mut model = Vm::new(Options::default()).model;
    let root = model.root(None, ());
    let shape = model.with_added(root, [(&1, Flags::PLAIN), (&2, Flags::PLAIN.frozen())]).unwrap();
    for _ in 0..1000 {
        assert_eq!(model.lookup(&mut LoadSite::new(2), shape), Ok(Load::Own(Slot(1))));
    }
    assert_eq!(model.recall::<Answer>(&2, shape).map(|recalled| recalled.0), Some(Slot(1)));
    assert_eq!(model.lookup(&mut LoadSite::new(1), shape), Ok(Load::Own(Slot(0))));
    assert_eq!(model.lookup(&mut LoadSite::new(2), root), Ok(Load::Absent));
    assert_eq!(model.lookup(&mut StoreSite::new(2), shape), Ok(Store::ReadOnly));
    model.sweep(|_| true);
    assert_eq!(model.lookup(&mut LoadSite::new(2), shape), Err(Error::UnknownShape));
}

/// A verified model compares each short cut with a whole walk.
#[test]
fn a_long_chain_gives_fresh_answers_after_each_change() {
    const LINKS: usize = 300;
    let mut vm = Vm::verified();
    for link in 0..LINKS {
        vm.object(link.checked_sub(1), &[]);
    }
    let other = vm.object(None, &[1]);
    let (mut load, mut store) = (LoadSite::new(1), StoreSite::new(1));
    let mut expect = |vm: &mut Vm, from: usize, expected: Answer, refused: bool| {
        for link in (from..LINKS).rev().step_by(7) {
            assert_eq!(vm.load(&mut load, link), expected, "{link}");
            let answer = vm.model.lookup(&mut store, vm.heap[link].shape).unwrap();
            assert_eq!(answer == Store::ReadOnly, refused, "{link}");
        }
    };
    expect(&mut vm, 0, Load::Absent, false);
    for key in [2, 1] {
        vm.model.add(&mut vm.heap[0], key, Flags::PLAIN, 0).unwrap();
    }
    expect(&mut vm, 1, Load::Inherited(0, Slot(1)), false);
    vm.model.remove(&mut vm.heap[0], &2).unwrap();
    expect(&mut vm, 1, Load::Inherited(0, Slot(0)), false);
    vm.model.add(&mut vm.heap[100], 1, Flags::PLAIN.frozen(), 0).unwrap();
    expect(&mut vm, 101, Load::Inherited(100, Slot(0)), true);
    let other_prototype = vm.prototype(Some(other));
    vm.model.set_prototype(&mut vm.heap[150], other_prototype).unwrap();
    expect(&mut vm, 150, Load::Inherited(other, Slot(0)), false);
}

#[test]
fn reading_through_each_link_of_a_growing_chain_is_linear() {
    thread_local!(static COMPARED: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    #[derive(Clone, Eq)]
    struct Key(u32);
    impl PartialEq for Key {
        fn eq(&self, other: &Self) -> bool {
            COMPARED.set(COMPARED.get() + 1);
            self.0 == other.0
        }
    }
    impl std::hash::Hash for Key {
        fn hash<S: std::hash::Hasher>(&self, state: &mut S) {
            self.0.hash(state);
        }
    }
    struct Counting;
    impl hidden_class_ic::Host for Counting {
        type Key = Key;
        type Attributes = Flags;
        type Class = ();
        type Object = u32;
    }

    const LINKS: u32 = 5000;
    let (mut model, mut site) = (Model::<Counting>::new(), LoadSite::new(Key(0)));
    let mut parent = None;
    for link in 0..LINKS {
        let mut object = Record::new(model.root(parent, ()));
        model.add(&mut object, Key(link.min(1)), Flags::PLAIN, ()).unwrap();
        let expected = if link == 0 { Load::Own(Slot(0)) } else { Load::Inherited(0, Slot(0)) };
        assert_eq!(model.lookup(&mut site, object.shape), Ok(expected));
        parent = Some(model.make_prototype(&mut object, link).unwrap());
    }
    assert!(COMPARED.get() < 50 * LINKS as usize, "{}", COMPARED.get());
}

#[test]
fn first_heirs_get_dictionaries_only_while_they_stay_few() {
    let mut vm = Vm::verified();
    let mut heirs = |count: usize| {
        let parent = vm.object(None, &[]);
        let prototype = vm.prototype(Some(parent)).unwrap();
        let dictionaries = (0..count).filter(|_| vm.model.heir(prototype, ()).is_dictionary()).count();
        assert_eq!(vm.model.has_many_heirs(&prototype), count >= 8);
        dictionaries
    };
    assert!((0..1000).all(|_| heirs(8) == 0));
    assert!((0..200).all(|_| heirs(3) == 0));
    (0..1000).for_each(|_| _ = heirs(3));
    assert_eq!(heirs(20), 8);
    (0..300).for_each(|_| _ = heirs(8));
    assert_eq!(heirs(1), 0);
}
