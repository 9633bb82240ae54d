//! Random operations through warm sites, checked against ordered lists with parent links.

mod vm;

use hidden_class_ic::{
    AncestorSite, Caching, Define, Delete, KeyedSite, Load, Operation, Options, Site, Store,
};
use hidden_class_shapes::{Attributes, Error, Flags, Limits, Record, ShapeId, Slot, Storage};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use vm::Vm;

const OBJECTS: usize = 6;
const KEYS: u32 = 5;

#[derive(Clone, Debug)]
enum Step {
    Add(Flags),
    Store,
    Define,
    Delete,
    Reconfigure(Flags),
    Freeze,
    PreventExtensions,
    MakeDictionary,
    Share,
    Reparent(Option<usize>),
    Replace,
    Sweep,
}

fn step() -> impl Strategy<Value = Step> {
    let flags = || {
        let accessor = Flags::ACCESSOR | Flags::CONFIGURABLE;
        prop::sample::select(vec![Flags::PLAIN, Flags::CONFIGURABLE, Flags::WRITABLE, accessor])
    };
    prop_oneof![
        6 => flags().prop_map(Step::Add),
        16 => Just(Step::Store),
        8 => Just(Step::Define),
        16 => Just(Step::Delete),
        6 => flags().prop_map(Step::Reconfigure),
        1 => Just(Step::Freeze),
        1 => Just(Step::PreventExtensions),
        2 => Just(Step::MakeDictionary),
        3 => Just(Step::Share),
        8 => prop::option::weighted(0.8, 0..OBJECTS / 2).prop_map(Step::Reparent),
        4 => Just(Step::Replace),
        3 => Just(Step::Sweep),
    ]
}

#[derive(Clone, Default)]
struct Expected {
    properties: Vec<(u32, Flags, u32)>,
    parent: Option<usize>,
    closed: bool,
}

/// Every kind of site for one operation.
struct Sites<Op> {
    /// By key: these meet every object.
    busy: Vec<Site<Vm, Op>>,
    /// By object and key: these meet few shapes.
    quiet: Vec<Site<Vm, Op>>,
    computed: KeyedSite<Vm, Op>,
}

impl<Op: Operation<Vm> + PartialEq + std::fmt::Debug> Sites<Op> {
    fn new() -> Self {
        let sites = |objects| (0..objects).flat_map(|_| 0..KEYS).map(Site::new).collect();
        Self { busy: sites(1), quiet: sites(OBJECTS), computed: KeyedSite::new() }
    }

    /// The answer on which they all agree.
    fn ask(&mut self, vm: &mut Vm, n: usize, key: u32) -> Op {
        let (model, shape) = (&mut vm.model, vm.heap[n].shape);
        let answer = model.lookup(&mut self.busy[key as usize], shape);
        assert_eq!(answer, model.lookup(&mut self.quiet[n * KEYS as usize + key as usize], shape));
        assert_eq!(answer, model.lookup_keyed(&mut self.computed, &key, shape));
        answer.unwrap()
    }
}

struct World {
    vm: Vm,
    expected: Vec<Expected>,
    loads: Sites<Load<usize>>,
    stores: Sites<Store<usize>>,
    defines: Sites<Define>,
    deletes: Sites<Delete>,
    ancestors: [AncestorSite<Vm>; OBJECTS],
}

impl World {
    fn new(options: Options) -> Self {
        let mut vm = Vm::new(options);
        (0..OBJECTS).for_each(|n| assert_eq!(vm.object(None, &[]), n));
        let (loads, stores, defines, deletes) = (Sites::new(), Sites::new(), Sites::new(), Sites::new());
        let expected = vec![Expected::default(); OBJECTS];
        Self { vm, expected, loads, stores, defines, deletes, ancestors: Default::default() }
    }

    fn chain(&self, n: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(n, |&n| self.expected[n].parent)
    }

    fn position(&self, n: usize, key: u32) -> Option<usize> {
        self.expected[n].properties.iter().position(|p| p.0 == key)
    }

    /// The holder, attributes and value that a look-up should find.
    fn find(&self, n: usize, key: u32) -> Option<(usize, Flags, u32)> {
        self.chain(Some(n)).find_map(|holder| {
            let (_, flags, value) = self.expected[holder].properties[self.position(holder, key)?];
            Some((holder, flags, value))
        })
    }

    fn overwrite(&mut self, n: usize, key: u32, slot: Slot, value: u32) {
        self.vm.heap[n].values[slot.index()] = value;
        let at = self.position(n, key).unwrap();
        self.expected[n].properties[at].2 = value;
    }

    fn append(&mut self, n: usize, key: u32, transition: Option<(Slot, ShapeId)>, value: u32) {
        let object = &mut self.vm.heap[n];
        if let Some((slot, shape)) = transition {
            assert_eq!(slot.index(), object.values.len());
            object.push(slot, value);
            object.set_shape(shape);
        } else {
            self.vm.model.add(object, key, Flags::PLAIN, value).unwrap();
        }
        self.expected[n].properties.push((key, Flags::PLAIN, value));
    }

    fn apply(&mut self, n: usize, key: u32, step: Step, value: u32) -> Result<(), Error> {
        let position = self.position(n, key);
        let (model, object, expected) = (&mut self.vm.model, &mut self.vm.heap[n], &mut self.expected[n]);
        match step {
            Step::Add(flags) => {
                let allowed = position.is_none() && !expected.closed;
                assert_eq!(model.add(object, key, flags, value).is_ok(), allowed);
                expected.properties.extend(allowed.then_some((key, flags, value)));
            }
            Step::Store => match self.stores.ask(&mut self.vm, n, key) {
                Store::Own(slot) => self.overwrite(n, key, slot, value),
                Store::Add(slot, shape) => self.append(n, key, Some((slot, shape)), value),
                Store::Insert => self.append(n, key, None, value),
                Store::Accessor(..) | Store::ReadOnly | Store::NotExtensible => {}
            },
            Step::Define => match self.defines.ask(&mut self.vm, n, key) {
                Define::Own(slot) => self.overwrite(n, key, slot, value),
                Define::Add(slot, shape) => self.append(n, key, Some((slot, shape)), value),
                Define::Insert => self.append(n, key, None, value),
                Define::Conflict(_) | Define::NotExtensible => {}
            },
            Step::Delete => {
                let answer = self.deletes.ask(&mut self.vm, n, key);
                let object = &mut self.vm.heap[n];
                let removed = match answer {
                    Delete::Shift { slot, last, shape } => {
                        object.shape = shape;
                        object.remove(slot, last)
                    }
                    Delete::Remove => self.vm.model.remove(object, &key)?.unwrap().value,
                    Delete::Absent | Delete::Permanent => return Ok(()),
                };
                assert_eq!(removed, self.expected[n].properties.remove(position.unwrap()).2);
            }
            Step::Reconfigure(flags) => {
                if let Some(at) = position {
                    let slot = model.shapes().get(object.shape)?.find(&key).unwrap().slot;
                    model.set_attributes(object, slot, flags)?;
                    expected.properties[at].1 = flags;
                }
            }
            Step::Freeze => {
                model.map_attributes(object, |_, flags| flags.frozen())?;
                expected.properties.iter_mut().for_each(|p| p.1 = p.1.frozen());
                self.apply(n, key, Step::PreventExtensions, value)?;
            }
            Step::PreventExtensions => {
                model.prevent_extensions(object)?;
                expected.closed = true;
            }
            Step::MakeDictionary => model.make_dictionary(object)?,
            Step::Share => assert_eq!(model.share(object).is_err(), object.shape.is_dictionary()),
            Step::Reparent(parent) => {
                let cycle = self.chain(parent).any(|ancestor| ancestor == n);
                let prototype = self.vm.prototype(parent);
                let result = self.vm.model.set_prototype(&mut self.vm.heap[n], prototype);
                assert_eq!(result.err(), cycle.then_some(Error::Cycle));
                if !cycle {
                    self.expected[n].parent = parent;
                }
            }
            Step::Replace => {
                if self.expected.iter().all(|other| other.parent != Some(n)) {
                    self.vm.model.release(self.vm.heap[n].shape);
                    self.vm.heap[n] = Record::new(self.vm.model.root(None, ()));
                    self.expected[n] = Expected::default();
                }
            }
            Step::Sweep => self.vm.collect(),
        }
        Ok(())
    }

    fn check_key(&mut self, n: usize, key: u32) {
        let found = self.find(n, key);
        let own = found.filter(|found| found.0 == n).map(|(_, flags, value)| (flags, value));
        let open = !self.expected[n].closed;
        let load = self.loads.ask(&mut self.vm, n, key);
        let store = self.stores.ask(&mut self.vm, n, key);
        let define = self.defines.ask(&mut self.vm, n, key);
        let delete = self.deletes.ask(&mut self.vm, n, key);
        let at = |holder: usize, slot: Slot| self.vm.heap[holder].values[slot.index()];

        let place = match load {
            Load::Own(slot) => Some((n, false, at(n, slot))),
            Load::Inherited(holder, slot) => Some((holder, false, at(holder, slot))),
            Load::Accessor(holder, slot) => Some((holder.unwrap_or(n), true, at(holder.unwrap_or(n), slot))),
            Load::Absent => None,
        };
        assert_eq!(place, found.map(|(holder, flags, value)| (holder, flags.is_accessor(), value)));

        match (found, store) {
            (Some((_, flags, _)), Store::Accessor(holder, slot)) if flags.is_accessor() => {
                assert_eq!(load, Load::Accessor(holder, slot));
            }
            (Some((_, flags, _)), _) if !flags.is_writable() => {
                assert!(store == Store::ReadOnly && !flags.is_accessor());
            }
            (_, Store::Own(slot)) => assert_eq!(load, Load::Own(slot)),
            (_, Store::Add(..) | Store::Insert) => assert!(own.is_none() && open),
            _ => assert!(store == Store::NotExtensible && own.is_none() && !open),
        }
        match define {
            Define::Own(slot) => assert_eq!(own, Some((Flags::PLAIN, at(n, slot)))),
            Define::Conflict(slot) => assert!(own.is_some_and(|p| p.0 != Flags::PLAIN && p.1 == at(n, slot))),
            Define::Add(..) | Define::Insert => assert!(own.is_none() && open),
            Define::NotExtensible => assert!(own.is_none() && !open),
        }
        let deletable = (delete != Delete::Absent).then_some(delete != Delete::Permanent);
        assert_eq!(deletable, own.map(|(flags, _)| flags.is_configurable()));
    }

    fn check(&mut self, n: usize) -> Result<(), Error> {
        (0..KEYS).for_each(|key| self.check_key(n, key));
        let object = &self.vm.heap[n];
        let view = self.vm.model.shapes().get(object.shape)?;
        let listed = view.iter().map(|(&key, p)| (key, p.attributes, object.values[p.slot.index()]));
        assert_eq!(listed.collect::<Vec<_>>(), self.expected[n].properties);
        for other in 0..OBJECTS {
            let expected = self.chain(Some(n)).skip(1).any(|ancestor| ancestor == other);
            let (shape, prototype) = (self.vm.heap[n].shape, self.vm.heap[other].shape);
            assert_eq!(self.vm.model.inherits(&mut self.ancestors[other], shape, prototype)?, expected);
        }
        Ok(())
    }
}

fn settings() -> impl Strategy<Value = Options> {
    let default = Limits::default();
    let few = Limits { properties: 3, properties_on_delete: 2, delete_shapes_per_root: 2, ..default };
    let limits = prop::sample::select(vec![default, default, few, Limits { shared_bytes: 4000, ..default }]);
    let caching = prop_oneof![4 => Just(Caching::On), 4 => Just(Caching::Verify), 1 => Just(Caching::Off)];
    let budget = prop_oneof![4 => Just(Options::default().cached_answers), 1 => 0..20usize, 1 => Just(400)];
    (caching, limits, budget).prop_map(|(caching, limits, cached_answers)| Options {
        caching,
        limits,
        cached_answers,
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    /// Only some objects are checked after each step, so that some answers grow old before they are used.
    #[test]
    fn warm_sites_agree_with_ordered_lists(
        options in settings(),
        steps in prop::collection::vec((0..OBJECTS, 0..KEYS, step(), any::<u8>()), 1..120),
    ) {
        let mut world = World::new(options);
        for (value, (n, key, step, checked)) in (0..).zip(steps) {
            world.apply(n, key, step, value)?;
            (0..OBJECTS).filter(|n| checked >> n & 1 == 1).try_for_each(|n| world.check(n))?;
        }
    }
}
