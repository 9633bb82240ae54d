//! Call sites: when they ask the binder, and when they must not.

mod vm;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hidden_class_ic::call::{
    Binder, Binding, CallSite, Guard, Language, Operation, Request, Rules, SelfBinding, StaticType, TypeKey,
    Verb,
};
use hidden_class_ic::{Load, Options, State};
use hidden_class_shapes::{Flags, ShapeId};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use vm::Vm;

#[derive(Clone, Debug)]
enum Value {
    /// A type, and a number.
    Tagged(u64, i64),
    Row(Row),
}

/// Its schema is the number of its columns, which are named by their numbers.
#[derive(Clone, Debug)]
struct Row(u32);

struct Toy;

impl Language for Toy {
    type Value = Value;
    type Name = u32;
    type Action = Rc<str>;
    type Failure = &'static str;

    fn type_of(value: &Value) -> TypeKey {
        TypeKey::new(if let Value::Tagged(ty, _) = value { *ty } else { u64::MAX })
    }

    fn self_binding(value: &Value) -> Option<&dyn SelfBinding<Self>> {
        if let Value::Row(row) = value { Some(row) } else { None }
    }
}

impl SelfBinding<Toy> for Row {
    fn layout(&self) -> u64 {
        self.0.into()
    }

    fn bind(&self, request: &Request<'_, Toy>, language: &dyn Binder<Toy>) -> Binding<Toy> {
        match request.operation.verb() {
            Verb::Get(column) if *column < self.0 => action(format!("column {column} of {}", self.0)),
            _ => language.bind(request),
        }
    }
}

fn action(text: impl Into<Rc<str>>) -> Binding<Toy> {
    Binding::action(text.into())
}

fn of(ty: u64) -> Value {
    Value::Tagged(ty, 0)
}

fn is_negative(value: &Value) -> bool {
    matches!(value, Value::Tagged(_, ..0))
}

/// Fails on a receiver of type 0. On one of type 1, it also looks at the sign.
#[derive(Default)]
struct Counting {
    calls: Cell<usize>,
    versions: RefCell<[u32; 3]>,
}

impl Binder<Toy> for Counting {
    fn bind(&self, request: &Request<'_, Toy>) -> Binding<Toy> {
        self.calls.set(self.calls.get() + 1);
        let types: Vec<_> = request.operands().map(Toy::type_of).collect();
        let version = request.operation.verb().name().map(|&name| self.versions.borrow()[name as usize]);
        let text = format!("{} {types:?} {version:?}", request.operation);
        match request.receiver {
            Value::Tagged(0, _) => Binding::failure("nil"),
            Value::Tagged(1, ..0) => action(text + " below").guard(Guard::test(0, "< 0", is_negative)),
            Value::Tagged(1, _) => action(text).guard(Guard::test(0, ">= 0", |value| !is_negative(value))),
            _ => action(text),
        }
    }
}

#[test]
fn binds_once_for_each_combination_and_shares_between_sites() {
    let (rules, binder) = (Rules::new(), Counting::default());
    let sites = [(); 2].map(|()| CallSite::new(&rules, Verb::Invoke(0)));
    for (combinations, state) in
        [(1, State::Monomorphic), (8, State::Polymorphic), (1000, State::Megamorphic)]
    {
        for site in sites.iter().cycle().take(4) {
            for n in 0..combinations {
                let types = [2 + n % 10, n / 10 % 10, n / 100];
                let rule = site.bind(&of(types[0]), &[of(types[1]), of(types[2])], &binder);
                assert_eq!(rule.types(), types.map(TypeKey::new));
            }
            assert_eq!((site.state(), site.rules().len()), (state, combinations as usize));
        }
        assert_eq!(binder.calls.get(), combinations as usize);
    }
}

#[test]
fn every_argument_and_their_number_are_guarded() {
    let (rules, binder) = (Rules::new(), Counting::default());
    let site = CallSite::new(&rules, Verb::Call);
    for _ in 0..2 {
        for count in 0..8 {
            for odd in 0..=count {
                let arguments: Vec<_> = (0..count).map(|index| of(u64::from(index == odd))).collect();
                let rule = site.bind(&of(2), &arguments, &binder);
                assert!(rule.types()[1..].iter().copied().eq(arguments.iter().map(Toy::type_of)));
            }
        }
        assert_eq!(binder.calls.get(), 36);
    }
}

#[test]
fn operations_that_differ_share_nothing() {
    let (rules, binder) = (Rules::new(), Counting::default());
    let ty = StaticType { key: TypeKey::new(9), name: "Nine".into() };
    let named = [Verb::Get, Verb::Set, Verb::Delete, Verb::Invoke, Verb::Unary, Verb::Binary];
    let named = named.into_iter().flat_map(|verb| [verb(0), verb(1)]);
    let bare = [Verb::Call, Verb::Construct, Verb::GetIndex, Verb::SetIndex, Verb::DeleteIndex];
    let operations = named.chain(bare).chain([Verb::Convert(ty.clone())]).map(Operation::new);
    for operation in operations.chain([Operation::new(Verb::Call).declare(0, ty)]) {
        let rule = CallSite::new(&rules, operation.clone()).bind(&of(2), &[], &binder);
        assert_eq!(rule.operation(), &operation);
    }
    assert_eq!((binder.calls.get(), rules.len()), (19, 19));
}

#[test]
fn failures_are_cached_and_rules_print() {
    let (rules, binder) = (Rules::new(), Counting::default());
    let site = CallSite::new(&rules, Verb::Binary(2));
    let print = |receiver| site.bind(&receiver, &[of(3)], &binder).to_string();
    for _ in 0..2 {
        assert_eq!(print(of(0)), "binary 2 when $0 is 0x0, $1 is 0x3 => fail: nil");
        assert!(print(Value::Tagged(1, -1)).starts_with("binary 2 when $0 is 0x1, $1 is 0x3, $0 < 0 => "));
        assert!(print(Value::Tagged(1, 1)).contains(", $0 >= 0 => "));
    }
    assert_eq!(binder.calls.get(), 3);
}

#[test]
fn invalidation_is_by_name_and_frees_the_action() {
    let (rules, binder) = (Rules::new(), Counting::default());
    let [changed, other] = [0, 1].map(|name| CallSite::new(&rules, Verb::Invoke(name)));
    let running = changed.bind(&of(2), &[], &binder);
    let action = Rc::downgrade(running.outcome().unwrap());
    other.bind(&of(2), &[], &binder);

    rules.invalidate(Some(&0));
    assert!(!running.is_in_force() && changed.state() == State::Empty);
    other.bind(&of(2), &[], &binder);
    assert_eq!(binder.calls.get(), 2);
    assert!(!Rc::ptr_eq(&changed.bind(&of(2), &[], &binder), &running));
    drop(running);
    assert!(action.upgrade().is_none());
}

#[test]
fn a_binder_may_use_its_site_and_an_overtaken_binding_is_dropped() {
    let (rules, inner) = (Rules::new(), Counting::default());
    let site = CallSite::new(&rules, Verb::Get(0));
    let meddler = |_: &Request<'_, Toy>| {
        rules.invalidate(Some(&0));
        site.bind(&of(3), &[], &inner);
        action("stale")
    };
    assert_eq!(site.bind(&of(2), &[], &meddler).outcome(), Ok(&"stale".into()));
    assert_ne!(site.bind(&of(2), &[], &inner).outcome(), Ok(&"stale".into()));
    assert_eq!((inner.calls.get(), site.state()), (2, State::Polymorphic));
}

#[test]
fn nothing_is_kept_of_a_single_use_binding_or_without_a_store() {
    let (rules, binder) = (Rules::new(), Counting::default());
    let site = CallSite::new(&rules, Verb::Call);
    site.bind(&of(2), &[], &|request: &Request<'_, Toy>| binder.bind(request).once());
    assert!(rules.is_empty());
    let _running = site.bind(&of(2), &[], &binder);
    drop(rules);
    (0..2).for_each(|_| drop(site.bind(&of(2), &[], &binder)));
    assert_eq!(binder.calls.get(), 4);
}

#[test]
fn the_oldest_rules_are_evicted() {
    for (capacity, most) in [(1, 1), (100, 100), (usize::MAX, 8192)] {
        let (rules, binder) = (Rules::with_capacity(capacity), Counting::default());
        let site = CallSite::new(&rules, Verb::Call);
        for ty in 2..20_002 {
            (0..2).for_each(|_| drop(site.bind(&of(ty), &[], &binder)));
            assert!(rules.len() <= most);
        }
        assert_eq!(binder.calls.get(), 20_000);
        assert!(rules.len() >= most / 2 && rules.len() == rules.to_vec().len());
    }
    let (rules, site_of) = (Rules::new(), |rules| CallSite::new(rules, Verb::Call));
    let exact = |request: &Request<'_, Toy>| {
        let wanted = format!("{:?}", request.receiver);
        action(&*wanted).guard(Guard::test(0, "is the same", move |value| format!("{value:?}") == wanted))
    };
    (0..100).for_each(|n| drop(site_of(&rules).bind(&Value::Tagged(2, n), &[], &exact)));
    assert_eq!(rules.len(), 8);
}

#[test]
fn self_binding_objects_are_asked_first_and_cached_by_layout() {
    let (rules, binder) = (Rules::new(), Counting::default());
    let site = CallSite::new(&rules, Verb::Get(1));
    let first: Vec<_> = (0..100).map(|columns| site.bind(&Value::Row(Row(columns)), &[], &binder)).collect();
    for (columns, first) in (0..).zip(&first) {
        assert!(Rc::ptr_eq(&site.bind(&Value::Row(Row(columns)), &[], &binder), first));
        assert_eq!(first.outcome() == Ok(&format!("column 1 of {columns}").into()), columns > 1);
        assert!(matches!(first.guards(), [Guard::Layout(layout)] if *layout == u64::from(columns)));
    }
    assert_eq!(binder.calls.get(), 2);
}

#[test]
fn rules_follow_the_properties_and_shapes_that_they_rest_on() {
    let (rules, calls) = (Rules::new(), Cell::new(0));
    let mut vm = Vm::new(Options::default());
    let top = vm.object(None, &[5, 7]);
    let middle = vm.object(Some(top), &[]);
    let object = vm.object(Some(middle), &[1]);
    let vm = RefCell::new(vm);
    let binder = |request: &Request<'_, Toy>| {
        calls.set(calls.get() + 1);
        let shape = ShapeId::from_bits(Toy::type_of(request.receiver).to_bits());
        let (place, watch) = vm.borrow_mut().model.watch(&7, shape).unwrap();
        let Load::Inherited(holder, slot) = place else {
            return Binding::failure("absent").resting_on(watch);
        };
        action(format!("{holder}:{}", slot.0)).resting_on(watch)
    };
    let site = CallSite::new(&rules, Verb::Invoke(7));
    let after = |change: &dyn Fn(&mut Vm)| {
        change(&mut vm.borrow_mut());
        let receiver = of(vm.borrow().heap[object].shape.to_bits());
        (site.bind(&receiver, &[], &binder).outcome().unwrap().to_string(), calls.get())
    };
    let add = |vm: &mut Vm, key| vm.model.add(&mut vm.heap[middle], key, Flags::PLAIN, 0).map(drop).unwrap();
    assert_eq!(after(&|_| {}), ("0:1".into(), 1));
    assert_eq!(after(&|vm| add(vm, 8)), ("0:1".into(), 1));
    assert_eq!(after(&|vm| vm.model.remove(&mut vm.heap[top], &5).map(drop).unwrap()), ("0:0".into(), 2));
    assert_eq!(after(&|vm| add(vm, 7)), ("1:1".into(), 3));
    assert_eq!(after(&Vm::collect), ("1:1".into(), 3));
    assert_eq!(after(&|vm| vm.model.make_dictionary(&mut vm.heap[object]).unwrap()), ("1:1".into(), 4));
    assert_eq!(after(&|_| {}), ("1:1".into(), 5));

    let mut vm = vm.borrow_mut();
    let [dead, live] = [[2], [3]].map(|keys| vm.object(None, &keys));
    for object in [dead, live] {
        site.bind(&of(vm.heap[object].shape.to_bits()), &[], &|_: &Request<'_, Toy>| action("plain"));
    }
    vm.heap.remove(dead);
    vm.collect();
    rules.sweep(|ty| vm.model.shapes().contains(ShapeId::from_bits(ty.to_bits())));
    assert_eq!((rules.len(), site.rules()[0].types()), (1, &[vm.heap[dead].shape.into()][..]));
}

fn value() -> impl Strategy<Value = Value> {
    prop_oneof![
        4 => (0..4_u64, -1..1_i64).prop_map(|(ty, number)| Value::Tagged(ty, number)),
        1 => (0..4_u32).prop_map(|columns| Value::Row(Row(columns))),
    ]
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn cached_binding_agrees_with_uncached(
        capacity in prop::sample::select(&[1, 7, 1000]),
        steps in prop::collection::vec((0..6_usize, prop::collection::vec(value(), 1..4), 0..60), 1..400),
    ) {
        let (rules, uncached, binder) = (Rules::with_capacity(capacity), Rules::with_capacity(0), Counting::default());
        let sites: Vec<_> = (0..6).map(|n| CallSite::new(&rules, Verb::Get(n % 3))).collect();
        let mut running = Vec::new();
        for (n, operands, event) in steps {
            let (receiver, arguments) = operands.split_first().unwrap();
            let rule = sites[n].bind(receiver, arguments, &binder);
            let fresh = CallSite::new(&uncached, sites[n].operation().clone()).bind(receiver, arguments, &binder);
            prop_assert_eq!(rule.to_string(), fresh.to_string());
            prop_assert!(rules.len() <= capacity && rules.len() == rules.to_vec().len());
            match event {
                0 => {
                    binder.versions.borrow_mut()[n % 3] += 1;
                    rules.invalidate(Some(&(n as u32 % 3)));
                }
                1 => rules.sweep(|ty| ty != Toy::type_of(receiver)),
                2..30 => running.push(rule),
                _ => {}
            }
        }
    }
}
