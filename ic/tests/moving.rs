//! A host with a copying collector: every object, prototype and key has a new address after each pause.
//!
//! Addresses are never reused, so one that was not updated is noticed as soon as it is followed.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use hidden_class_ic::{Caching, Held, Host, KeyedSite, Load, LoadSite, Model, Options, Store, StoreSite};
use hidden_class_shapes::{Flags, Record, Reference, ShapeId};

type Address = usize;

/// An interned name. It is compared by address, and its hash does not depend on where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Name {
    address: Address,
    hash: usize,
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

enum Cell {
    Text(String),
    Object(Record<usize>),
}

struct Vm {
    model: Model<Vm>,
    heap: HashMap<Address, Cell>,
    next: Address,
    roots: Vec<Address>,
    loads: Vec<LoadSite<Vm>>,
    stores: Vec<StoreSite<Vm>>,
    keyed: KeyedSite<Vm, Load<Address>>,
}

impl Host for Vm {
    type Key = Name;
    type Attributes = Flags;
    type Class = Name;
    type Object = Address;
}

fn record(heap: &mut HashMap<Address, Cell>, address: Address) -> &mut Record<usize> {
    let Some(Cell::Object(record)) = heap.get_mut(&address) else { panic!("no object at {address}") };
    record
}

impl Vm {
    fn new() -> Self {
        let model = Model::with_options(Options { caching: Caching::Verify, ..Options::default() });
        let (heap, next, roots, loads, stores, keyed) = Default::default();
        Self { model, heap, next, roots, loads, stores, keyed }
    }

    fn allocate(&mut self, cell: Cell) -> Address {
        self.next += 1;
        self.heap.insert(self.next, cell);
        self.next
    }

    fn name(&mut self, text: &str) -> Name {
        let found = self.heap.iter().find(|(_, cell)| matches!(cell, Cell::Text(found) if found == text));
        let address = found.map(|(&address, _)| address);
        let address = address.unwrap_or_else(|| self.allocate(Cell::Text(text.into())));
        Name { address, hash: text.bytes().map(usize::from).sum() }
    }

    fn object(&mut self, parent: Option<Address>, fields: &[(&str, usize)]) -> Address {
        let prototype = parent.map(|at| self.model.make_prototype(record(&mut self.heap, at), at).unwrap());
        let class = self.name("Object");
        let mut object = Record::new(self.model.root(prototype, class));
        for &(text, value) in fields {
            let key = self.name(text);
            self.model.add(&mut object, key, Flags::PLAIN, value).unwrap();
        }
        self.allocate(Cell::Object(object))
    }

    fn shape(&mut self, root: usize) -> ShapeId {
        record(&mut self.heap, self.roots[root]).shape
    }

    fn read(&mut self, root: usize, answer: Load<Address>) -> Option<usize> {
        match answer {
            Load::Own(slot) => Some(record(&mut self.heap, self.roots[root]).values[slot.index()]),
            Load::Inherited(holder, slot) => Some(record(&mut self.heap, holder).values[slot.index()]),
            Load::Accessor(..) | Load::Absent => None,
        }
    }

    fn load(&mut self, site: usize, root: usize) -> Option<usize> {
        let shape = self.shape(root);
        let answer = self.model.lookup(&mut self.loads[site], shape).unwrap();
        self.read(root, answer)
    }

    fn load_uncached(&mut self, text: &str, root: usize) -> Option<usize> {
        let (key, shape) = (self.name(text), self.shape(root));
        let answer = self.model.locate(&key, shape).unwrap();
        self.read(root, answer)
    }

    fn collect(&mut self) {
        let keys = self.loads.iter().map(LoadSite::key).chain(self.stores.iter().map(StoreSite::key));
        let mut grey: Vec<_> = keys.chain(self.keyed.key()).map(|key| key.address).collect();
        grey.extend(&self.roots);

        let (mut from_space, mut forwarded) = (std::mem::take(&mut self.heap), HashMap::new());
        while let Some(old) = grey.pop() {
            if forwarded.contains_key(&old) {
                continue;
            }
            let cell = from_space.remove(&old).expect("a reference leads to a cell");
            if let Cell::Object(object) = &cell {
                self.model.mark(object.shape, |reference| match reference {
                    Reference::Key(key) => grey.push(key.address),
                    Reference::Tag(tag) => {
                        grey.push(tag.class().address);
                        grey.extend(tag.prototype().map(|prototype| prototype.object()));
                    }
                });
            }
            forwarded.insert(old, self.allocate(cell));
        }
        self.model.sweep(|key| forwarded.contains_key(&key.address));

        // This panics on a reference that is dead, or that has been updated already.
        let forward = |address: &mut Address| *address = forwarded[address];
        self.model.update_references(|held| match held {
            Held::Key(name) | Held::Class(name) => forward(&mut name.address),
            Held::Object(address) => forward(address),
        });
        self.roots.iter_mut().for_each(forward);
        self.loads.iter_mut().for_each(|site| site.update_key(|key| forward(&mut key.address)));
        self.stores.iter_mut().for_each(|site| site.update_key(|key| forward(&mut key.address)));
        self.keyed.update_key(|key| forward(&mut key.address));
    }
}

#[test]
fn sites_in_every_tier_stay_warm_and_follow_their_holders() {
    for shapes in [1, 4, 40] {
        let mut vm = Vm::new();
        let top = vm.object(None, &[("method", 7)]);
        let middle = vm.object(Some(top), &[]);
        let fields = (0..shapes).map(|n| vm.object(Some(middle), &[(&format!("f{n}"), 0), ("own", n)]));
        vm.roots = fields.collect();
        vm.loads = ["own", "method", "missing"].map(|text| LoadSite::new(vm.name(text))).into();
        let expected = |root| [Some(root), Some(7), None];
        for root in (0..shapes).chain(0..shapes) {
            assert_eq!([0, 1, 2].map(|site| vm.load(site, root)), expected(root));
        }
        for _ in 0..3 {
            let last_address = vm.next;
            vm.collect();
            assert!(vm.heap.keys().all(|&address| address > last_address));
            for root in 0..shapes {
                let shape = vm.shape(root);
                assert!(vm.loads.iter().all(|site| site.get(shape).is_some()));
                assert_eq!([0, 1, 2].map(|site| vm.load(site, root)), expected(root));
                let uncached = ["own", "method", "missing"].map(|text| vm.load_uncached(text, root));
                assert_eq!(uncached, expected(root));
            }
        }
    }
}

#[test]
fn moved_keys_find_their_transitions_and_their_places_in_large_objects() {
    let mut vm = Vm::new();
    let texts: Vec<_> = (0..600).map(|n| format!("key{n}")).collect();
    let fields: Vec<_> = texts.iter().map(String::as_str).zip(0..).collect();
    vm.roots = [20, 600].map(|len| vm.object(None, &fields[..len])).into();
    assert!(vm.shape(1).is_dictionary());
    vm.collect();
    let twin = vm.object(None, &fields[..20]);
    vm.roots.push(twin);
    assert_eq!(vm.shape(2), vm.shape(0));
    for (root, len) in [(0, 20), (1, 600)] {
        assert!(fields[..len].iter().all(|&(text, value)| vm.load_uncached(text, root) == Some(value)));
    }
}

#[test]
fn a_change_under_a_moved_key_withdraws_answers_from_before_the_move() {
    let mut vm = Vm::new();
    let parent = vm.object(None, &[]);
    vm.roots = vec![parent, vm.object(Some(parent), &[]), vm.object(Some(parent), &[("m", 1)])];
    let (key, shape) = (vm.name("m"), vm.shape(1));
    (vm.loads, vm.stores) = (vec![LoadSite::new(key)], vec![StoreSite::new(key)]);
    assert_eq!(vm.model.lookup_keyed(&mut vm.keyed, &key, shape), Ok(Load::Absent));
    assert!(matches!(vm.model.lookup(&mut vm.stores[0], shape), Ok(Store::Add(..))));
    assert_eq!(vm.load(0, 1), None);

    vm.collect();
    let key = vm.name("m");
    assert_eq!(vm.keyed.key(), Some(&key));
    assert!(vm.stores[0].get(shape).is_some());
    vm.model.add(record(&mut vm.heap, vm.roots[0]), key, Flags::NONE, 2).unwrap();
    assert_eq!((vm.load(0, 1), vm.model.lookup(&mut vm.stores[0], shape)), (Some(2), Ok(Store::ReadOnly)));
}

#[test]
fn neither_shapes_nor_caches_keep_a_dead_prototype_or_key() {
    let mut vm = Vm::new();
    let parent = vm.object(None, &[("m", 1), ("unused", 2)]);
    vm.roots = vec![vm.object(Some(parent), &[("x", 3)])];
    vm.loads = vec![LoadSite::new(vm.name("m")), LoadSite::new(vm.name("unused"))];
    assert_eq!((vm.load(0, 0), vm.load(1, 0)), (Some(1), Some(2)));
    vm.roots.clear();
    vm.loads.truncate(1);
    vm.collect();
    assert_eq!((vm.heap.len(), vm.model.memory_usage()), (1, 0), "only the key of the site is left");
}
