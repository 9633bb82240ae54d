//! A `Model` with records of its own, as a tracing host has.

#[path = "../../../ic/tests/vm/mod.rs"]
mod vm;

use hidden_class_ic::{AncestorSite, Define, Delete, KeyedSite, Load, Operation, Options, Site, Store};
use hidden_class_shapes::{Attributes, Error, Flags, Record, ShapeId, Slot, Storage};

use self::vm::Vm;
use super::{Kind, options};
use crate::{Dice, Driver};

const OBJECTS: usize = 10;
const KEYS: u32 = 10;

/// An object, a key, what to do, and a bit for each object to check then. The others' answers grow old.
#[derive(Clone, Debug)]
pub struct Step(pub usize, pub u32, pub Action, pub u16);

/// What to do to an object.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Action {
    Add(Kind),
    Store,
    Define,
    Delete,
    Reconfigure(Kind),
    Freeze,
    PreventExtensions,
    MakeDictionary,
    Share,
    Reparent(Option<usize>),
    /// Frees it, unless it is a prototype, and makes a new one.
    Replace,
    Sweep,
}

impl Driver for Step {
    const MAX_STEPS: usize = 200;

    fn draw(dice: &mut Dice<'_>) -> Self {
        let action = match dice.below(72) {
            0..16 => Action::Store,
            16..24 => Action::Define,
            24..30 => Action::Add(dice.pick(&Kind::ALL)),
            30..46 => Action::Delete,
            46..52 => Action::Reconfigure(dice.pick(&Kind::ALL)),
            52..60 => Action::Reparent(dice.below(OBJECTS / 2 + 1).checked_sub(1)),
            60..64 => Action::Replace,
            64..66 => Action::Sweep,
            66..68 => Action::Share,
            68..70 => Action::MakeDictionary,
            70 => Action::Freeze,
            _ => Action::PreventExtensions,
        };
        // Half the steps stay among a few objects and keys, so that they meet again.
        let spread = 1 + usize::from(dice.flip());
        let (n, key) = (dice.below(OBJECTS / spread), dice.below(KEYS as usize / spread / spread));
        Self(n, key as u32, action, u16::from(dice.byte()) << dice.below(3))
    }

    fn run(setting: u8, steps: &[Self]) {
        let mut world = World::new(options(setting));
        for (value, &Self(n, key, action, checked)) in (0..).zip(steps) {
            world.apply(n, key, action, value).unwrap();
            world.vm.model.shapes().check_invariants();
            (0..OBJECTS).filter(|n| checked >> n & 1 == 1).for_each(|n| world.check(n).unwrap());
        }
    }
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

    fn apply(&mut self, n: usize, key: u32, action: Action, value: u32) -> Result<(), Error> {
        let position = self.position(n, key);
        let (model, object, expected) = (&mut self.vm.model, &mut self.vm.heap[n], &mut self.expected[n]);
        match action {
            Action::Add(kind) => {
                let flags = kind.flags();
                let allowed = position.is_none() && !expected.closed;
                assert_eq!(model.add(object, key, flags, value).is_ok(), allowed);
                expected.properties.extend(allowed.then_some((key, flags, value)));
            }
            Action::Store => match self.stores.ask(&mut self.vm, n, key) {
                Store::Own(slot) => self.overwrite(n, key, slot, value),
                Store::Add(slot, shape) => self.append(n, key, Some((slot, shape)), value),
                Store::Insert => self.append(n, key, None, value),
                Store::Accessor(..) | Store::ReadOnly | Store::NotExtensible => {}
            },
            Action::Define => match self.defines.ask(&mut self.vm, n, key) {
                Define::Own(slot) => self.overwrite(n, key, slot, value),
                Define::Add(slot, shape) => self.append(n, key, Some((slot, shape)), value),
                Define::Insert => self.append(n, key, None, value),
                Define::Conflict(_) | Define::NotExtensible => {}
            },
            Action::Delete => {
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
            Action::Reconfigure(kind) => {
                let flags = kind.flags();
                if let Some(at) = position {
                    let slot = model.shapes().get(object.shape)?.find(&key).unwrap().slot;
                    model.set_attributes(object, slot, flags)?;
                    expected.properties[at].1 = flags;
                }
            }
            Action::Freeze => {
                model.map_attributes(object, |_, flags| flags.frozen())?;
                expected.properties.iter_mut().for_each(|p| p.1 = p.1.frozen());
                self.apply(n, key, Action::PreventExtensions, value)?;
            }
            Action::PreventExtensions => {
                model.prevent_extensions(object)?;
                expected.closed = true;
            }
            Action::MakeDictionary => model.make_dictionary(object)?,
            Action::Share => assert_eq!(model.share(object).is_err(), object.shape.is_dictionary()),
            Action::Reparent(parent) => {
                let cycle = self.chain(parent).any(|ancestor| ancestor == n);
                let prototype = self.vm.prototype(parent);
                let result = self.vm.model.set_prototype(&mut self.vm.heap[n], prototype);
                assert_eq!(result.err(), cycle.then_some(Error::Cycle));
                if !cycle {
                    self.expected[n].parent = parent;
                }
            }
            Action::Replace => {
                if self.expected.iter().all(|other| other.parent != Some(n)) {
                    self.vm.model.release(self.vm.heap[n].shape);
                    self.vm.heap[n] = Record::new(self.vm.model.root(None, ()));
                    self.expected[n] = Expected::default();
                }
            }
            Action::Sweep => self.vm.collect(),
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
