//! The members of a class as a binder sees them: those that it declares, and those given to it since.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use crate::meta::{Class, ClassId, Member, MemberKind, Parameter, WeakClass};

/// A member that a class has or inherits.
pub(super) struct Candidate<C> {
    owner: Class,
    pub(super) member: Member,
    /// `None` if it is declared, and so has yet to be linked.
    pub(super) code: Option<C>,
}

impl<C> Candidate<C> {
    pub(super) fn describe(&self) -> String {
        let mutable = if self.member.is_mutable() { "mut " } else { "" };
        let declaration = format!("{}", self.member);
        format!("{mutable}{}.{}", self.owner, &declaration[mutable.len()..])
    }
}

/// The members of one class and name that it does not declare.
struct Extra<C> {
    members: Vec<(Member, C)>,
    loaded: bool,
}

/// Names may come from scripts, so they are not hashed.
type ByName<C> = BTreeMap<Box<str>, Extra<C>>;

/// The host's code, its `Drop` included, runs only while nothing is borrowed.
pub(super) struct Members<C>(RefCell<BTreeMap<ClassId, (WeakClass, ByName<C>)>>);

fn same_parameters(a: &Member, b: &Member) -> bool {
    a.parameters().iter().map(Parameter::ty).eq(b.parameters().iter().map(Parameter::ty))
}

impl<C: Clone> Members<C> {
    pub(super) fn new() -> Self {
        Self(RefCell::default())
    }

    fn edit<R>(&self, class: &Class, name: &str, edit: impl FnOnce(&mut Extra<C>) -> R) -> R {
        let mut classes = self.0.borrow_mut();
        let (_, names) = classes.entry(class.id()).or_insert_with(|| (class.downgrade(), ByName::new()));
        edit(names.entry(name.into()).or_insert(Extra { members: Vec::new(), loaded: false }))
    }

    fn read<R>(&self, class: &Class, name: &str, read: impl FnOnce(&Extra<C>) -> R) -> Option<R> {
        self.0.borrow().get(&class.id())?.1.get(name).map(read)
    }

    pub(super) fn add(&self, class: &Class, member: Member, code: C) {
        let name = String::from(member.name());
        let _replaced = self.edit(class, &name, |Extra { members, .. }| {
            let old = members.iter().position(|(old, _)| same_parameters(old, &member));
            let old = old.map(|index| members.remove(index));
            members.push((member, code));
            old
        });
    }

    pub(super) fn remove(&self, class: &Class, name: &str) -> bool {
        let removed = self.0.borrow_mut().get_mut(&class.id()).and_then(|(_, names)| names.remove(name));
        removed.is_some()
    }

    pub(super) fn sweep(&self) {
        let (live, _dead): (_, BTreeMap<_, _>) =
            self.0.take().into_iter().partition(|(_, (class, _))| class.upgrade().is_some());
        self.0.replace(live);
    }

    /// The members with this name, nearest first, without those that a nearer one overrides.
    pub(super) fn named(
        &self,
        class: &Class,
        name: &str,
        load: impl Fn(&Class) -> Vec<(Member, C)>,
    ) -> Vec<Candidate<C>> {
        let (declared, mut found) = (class.members_named(name), Vec::<Candidate<C>>::new());
        for owner in class.lineage().rev() {
            if self.read(owner, name, |extra| extra.loaded) != Some(true) {
                let loaded = load(owner);
                if !loaded.is_empty() {
                    self.edit(owner, name, |extra| {
                        extra.members.extend(loaded);
                        extra.loaded = true;
                    });
                }
            }
            let extra = self.read(owner, name, |extra| extra.members.clone()).into_iter().flatten();
            let own = declared.iter().filter(|&&(declarer, _)| declarer == owner);
            let own = own.map(|&(_, member)| (member.clone(), None));
            for (member, code) in extra.map(|(member, code)| (member, Some(code))).chain(own) {
                let applies = owner == class || member.kind() != MemberKind::Constructor;
                if applies && !found.iter().any(|nearer| same_parameters(&nearer.member, &member)) {
                    found.push(Candidate { owner: owner.clone(), member, code });
                }
            }
        }
        found
    }
}
