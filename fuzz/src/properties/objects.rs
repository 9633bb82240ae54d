//! The ready-made `Object`, by key and through sites.

use hidden_class::shapes::Attributes;
use hidden_class::{DefineSite, DeleteSite, Error, Flags, Keys, LoadSite, Object, Options, Realm, StoreSite};

use super::{Kind, options};
use crate::{Dice, Driver};

const OBJECTS: usize = 5;
const KEYS: u8 = 6;

/// An object, a key, what to do, and whether to do it through a site.
#[derive(Clone, Debug)]
pub struct Step(pub usize, pub u8, pub Action, pub bool);

/// What to do to an object.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub enum Action {
    Store,
    Insert,
    InsertWithFlags(Kind),
    Remove,
    Freeze,
    Reparent(Option<usize>),
    /// Lets go of the object, which lives on only if it is a prototype, and takes a new one.
    Replace,
    Collect,
    /// Takes one more key from an enumeration that goes on between the other steps.
    Enumerate,
}

impl Driver for Step {
    const MAX_STEPS: usize = 200;

    fn draw(dice: &mut Dice<'_>) -> Self {
        let action = match dice.below(60) {
            0..12 => Action::Store,
            12..20 => Action::Insert,
            20..26 => Action::InsertWithFlags(dice.pick(&Kind::ALL)),
            26..38 => Action::Remove,
            38..44 => Action::Reparent(dice.below(OBJECTS + 1).checked_sub(1)),
            44..48 => Action::Replace,
            48..57 => Action::Enumerate,
            57..59 => Action::Collect,
            _ => Action::Freeze,
        };
        Self(dice.below(OBJECTS), dice.below(KEYS.into()) as u8, action, dice.flip())
    }

    fn run(setting: u8, steps: &[Self]) {
        run(options(setting), steps);
    }
}

/// An enumeration, the object that it is of, and the keys that this had at the start and are still to come.
struct Enumeration(Keys<String, u8>, usize, std::vec::IntoIter<u8>);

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

fn run(options: Options, steps: &[Step]) {
    let realm = Realm::with_options(options);
    let mut plain = vec![Plain::default(); OBJECTS];
    let mut objects: Vec<_> = (0..OBJECTS).map(|n| (Object::new(&realm), n)).collect();
    let sites = |key| (LoadSite::new(key), StoreSite::new(key), DefineSite::new(key), DeleteSite::new(key));
    let sites: Vec<_> = (0..KEYS).map(sites).collect();
    let mut enumeration = None;

    for (count, &Step(at, key, action, cached)) in steps.iter().enumerate() {
        let ((object, n), value) = (objects[at].clone(), || count.to_string());
        let (_, store, define, delete) = &sites[usize::from(key)];
        match action {
            Action::Store => {
                let allowed = find(&plain, n, key).map_or(Ok(()), |p| writable(p.1));
                let result = if cached { object.store(store, value()) } else { object.assign(key, value()) };
                assert_eq!(result, allowed.and_then(|()| plain[n].insert(key, value(), None).map(drop)));
            }
            Action::Insert => {
                let result =
                    if cached { object.define(define, value()) } else { object.insert(key, value()) };
                assert_eq!(result, plain[n].insert(key, value(), None));
            }
            Action::InsertWithFlags(kind) => {
                let flags = kind.flags();
                let expected = plain[n].insert(key, value(), Some(flags));
                assert_eq!(object.insert_with_flags(key, value(), flags), expected);
            }
            Action::Remove => {
                let result = if cached { object.delete(delete) } else { object.remove(&key) };
                assert_eq!(result, plain[n].remove(key));
            }
            Action::Freeze => {
                object.freeze();
                plain[n].frozen = true;
                plain[n].properties.iter_mut().for_each(|p| p.1 = p.1.frozen());
            }
            Action::Reparent(parent) => {
                let (prototype, parent) = parent.map(|at| (&objects[at].0, objects[at].1)).unzip();
                let cycle = chain(&plain, parent).any(|ancestor| ancestor == n).then_some(Error::Cycle);
                let refusal = plain[n].frozen.then_some(Error::NotExtensible).or(cycle);
                assert_eq!(object.set_prototype(prototype).err(), refusal);
                if refusal.is_none() {
                    plain[n].parent = parent;
                }
            }
            Action::Replace => {
                objects[at] = (Object::with_capacity(&realm, key.into()), plain.len());
                plain.push(Plain::default());
            }
            Action::Collect => realm.collect(),
            Action::Enumerate => {
                let Enumeration(keys, n, expected) = enumeration.get_or_insert_with(|| {
                    Enumeration(
                        object.keys(),
                        n,
                        Vec::from_iter(plain[n].properties.iter().map(|p| p.0)).into_iter(),
                    )
                });
                let next = keys.next();
                assert_eq!(next, expected.find(|&key| plain[*n].position(key).is_some()));
                enumeration = enumeration.filter(|_| next.is_some());
            }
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
    drop((objects, enumeration));
    realm.collect();
    assert_eq!(realm.shape_count(), 1);
}
