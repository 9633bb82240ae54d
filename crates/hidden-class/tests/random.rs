//! Random operations, by key and through warm sites, checked against ordered lists with parent links.

use hidden_class::shapes::Attributes;
use hidden_class::{
    DefineSite, DeleteSite, Error, Flags, Limits, LoadSite, Object, Options, Realm, StoreSite,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const OBJECTS: usize = 5;
const KEYS: u8 = 6;

#[derive(Clone, Debug)]
enum Step {
    Store,
    Insert,
    InsertWithFlags(Flags),
    Remove,
    Freeze,
    Reparent(Option<usize>),
    /// Lets go of the object, which lives on only if it is a prototype, and takes a new one.
    Replace,
    Collect,
}

fn step() -> impl Strategy<Value = Step> {
    let flags =
        vec![Flags::PLAIN, Flags::CONFIGURABLE, Flags::WRITABLE, Flags::ACCESSOR | Flags::CONFIGURABLE];
    prop_oneof![
        12 => Just(Step::Store),
        8 => Just(Step::Insert),
        6 => prop::sample::select(flags).prop_map(Step::InsertWithFlags),
        12 => Just(Step::Remove),
        1 => Just(Step::Freeze),
        6 => prop::option::weighted(0.8, 0..OBJECTS).prop_map(Step::Reparent),
        4 => Just(Step::Replace),
        2 => Just(Step::Collect),
    ]
}

#[derive(Clone, Default)]
struct Plain {
    properties: Vec<(u8, Flags, String)>,
    parent: Option<usize>,
    frozen: bool,
}

impl Plain {
    fn position(&self, key: u8) -> Option<usize> {
        self.properties.iter().position(|p| p.0 == key)
    }

    /// With `flags` it redefines the property, and without it assigns.
    fn insert(&mut self, key: u8, value: String, flags: Option<Flags>) -> Result<Option<String>, Error> {
        let Some(at) = self.position(key) else {
            if self.frozen {
                return Err(Error::NotExtensible);
            }
            self.properties.push((key, flags.unwrap_or(Flags::PLAIN), value));
            return Ok(None);
        };
        let property = &mut self.properties[at];
        match flags {
            Some(_) if !property.1.is_configurable() => return Err(Error::Permanent),
            Some(flags) => property.1 = flags,
            None => writable(property.1)?,
        }
        Ok(Some(std::mem::replace(&mut property.2, value)))
    }

    fn remove(&mut self, key: u8) -> Result<Option<String>, Error> {
        match self.position(key) {
            Some(at) if !self.properties[at].1.is_configurable() => Err(Error::Permanent),
            at => Ok(at.map(|at| self.properties.remove(at).2)),
        }
    }
}

fn writable(flags: Flags) -> Result<(), Error> {
    match flags {
        _ if flags.is_accessor() => Err(Error::Accessor),
        _ if !flags.is_writable() => Err(Error::ReadOnly),
        _ => Ok(()),
    }
}

fn chain(plain: &[Plain], first: Option<usize>) -> impl Iterator<Item = usize> {
    std::iter::successors(first, |&n| plain[n].parent)
}

fn find(plain: &[Plain], n: usize, key: u8) -> Option<&(u8, Flags, String)> {
    chain(plain, Some(n)).find_map(|n| plain[n].properties.iter().find(|p| p.0 == key))
}

fn run(options: Options, steps: &[(usize, u8, Step, bool)]) {
    let realm = Realm::with_options(options);
    let mut plain = vec![Plain::default(); OBJECTS];
    let mut objects: Vec<_> = (0..OBJECTS).map(|n| (Object::new(&realm), n)).collect();
    let sites = |key| (LoadSite::new(key), StoreSite::new(key), DefineSite::new(key), DeleteSite::new(key));
    let sites: Vec<_> = (0..KEYS).map(sites).collect();

    for (count, &(at, key, ref step, cached)) in steps.iter().enumerate() {
        let ((object, n), value) = (objects[at].clone(), || count.to_string());
        let (_, store, define, delete) = &sites[usize::from(key)];
        match *step {
            Step::Store => {
                let allowed = find(&plain, n, key).map_or(Ok(()), |p| writable(p.1));
                let result = if cached { object.store(store, value()) } else { object.assign(key, value()) };
                assert_eq!(result, allowed.and_then(|()| plain[n].insert(key, value(), None).map(drop)));
            }
            Step::Insert => {
                let result =
                    if cached { object.define(define, value()) } else { object.insert(key, value()) };
                assert_eq!(result, plain[n].insert(key, value(), None));
            }
            Step::InsertWithFlags(flags) => {
                let expected = plain[n].insert(key, value(), Some(flags));
                assert_eq!(object.insert_with_flags(key, value(), flags), expected);
            }
            Step::Remove => {
                let result = if cached { object.delete(delete) } else { object.remove(&key) };
                assert_eq!(result, plain[n].remove(key));
            }
            Step::Freeze => {
                object.freeze();
                plain[n].frozen = true;
                plain[n].properties.iter_mut().for_each(|p| p.1 = p.1.frozen());
            }
            Step::Reparent(parent) => {
                let (prototype, parent) = parent.map(|at| (&objects[at].0, objects[at].1)).unzip();
                let cycle = chain(&plain, parent).any(|ancestor| ancestor == n).then_some(Error::Cycle);
                let refusal = plain[n].frozen.then_some(Error::NotExtensible).or(cycle);
                assert_eq!(object.set_prototype(prototype).err(), refusal);
                if refusal.is_none() {
                    plain[n].parent = parent;
                }
            }
            Step::Replace => {
                objects[at] = (Object::with_capacity(&realm, key.into()), plain.len());
                plain.push(Plain::default());
            }
            Step::Collect => realm.collect(),
        }
        drop(object);

        for (object, n) in &objects {
            let listed = object.iter().map(|(key, value)| (key, object.flags(&key).unwrap(), value));
            assert_eq!(listed.collect::<Vec<_>>(), plain[*n].properties);
            for (key, (load, ..)) in (0..).zip(&sites) {
                let found = find(&plain, *n, key);
                let expected =
                    found.map(|p| if p.1.is_accessor() { Err(p.2.clone()) } else { Ok(p.2.clone()) });
                assert_eq!(object.load_with(load, Err).transpose(), expected);
                assert_eq!(object.lookup_with(&key, Err).transpose(), expected);
                assert_eq!(object.has(load), found.is_some());
            }
            let inherits = chain(&plain, plain[*n].parent).any(|ancestor| ancestor == objects[at].1);
            assert_eq!(object.inherits_from(&objects[at].0), inherits);
        }
    }
    drop(objects);
    realm.collect();
    assert_eq!(realm.shape_count(), 1);
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn agrees_with_ordered_lists(steps in prop::collection::vec((0..OBJECTS, 0..KEYS, step(), any::<bool>()), 1..120)) {
        let limits = Limits { properties: 3, properties_on_delete: 2, delete_shapes_per_root: 2, shared_bytes: 4000 };
        run(Options::default(), &steps);
        run(Options { limits, cached_answers: 40, ..Options::default() }, &steps);
    }
}
