//! The part of a class that checks do not need: its members and metadata, and reflection on them.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;

use crate::extensions::Extensions;
use crate::types::Link;
use crate::{Class, Error, Member, MemberKind, Reason, Type};

#[derive(Default)]
pub(crate) struct Body {
    pub(crate) members: Vec<Member>,
    /// Indices into `members`, sorted by name. Names may come from scripts, so they are not hashed.
    by_name: Box<[usize]>,
    pub(crate) extensions: Extensions,
    pub(crate) type_parameters: Vec<Arc<str>>,
    pub(crate) type_arguments: Vec<Class>,
    pub(crate) generic: Option<Class>,
}

impl Body {
    /// Makes this the body of `class`. `find` gives the class that a name means.
    pub(crate) fn checked<'a>(
        mut self,
        class: &Class,
        find: impl Fn(&str) -> Result<&'a Class, Reason>,
    ) -> Result<Self, Reason> {
        for ty in self.members.iter_mut().flat_map(Member::types_mut) {
            match &ty.0 {
                Link::Name(name) if !self.type_parameters.contains(name) => *ty = Type::weak(find(name)?),
                _ => {}
            }
        }
        let mut seen = BTreeSet::new();
        if let Some(twice) = self.members.iter().find(|m| !seen.insert((m.name(), m.signature()))) {
            return Err(Reason::DuplicateMember(twice.name().into()));
        }
        if class.is_value() {
            match self.fields().collect::<Vec<_>>()[..] {
                [field] if field.is_mutable() => return Err(Reason::ValueFieldMutable(field.name().into())),
                [field] if field.result().key() == Ok(class.id()) => return Err(Reason::Cycle),
                [_] => {}
                ref fields => return Err(Reason::ValueFieldCount(fields.len())),
            }
        }
        Ok(self.finished(class))
    }

    pub(crate) fn finished(mut self, class: &Class) -> Self {
        let adopt = |member: Member| match member.kind() {
            MemberKind::Constructor => member.returns(Type::weak(class)),
            _ => member,
        };
        self.members = self.members.into_iter().map(adopt).collect();
        self.by_name = (0..self.members.len()).collect();
        self.by_name.sort_by_key(|&index| self.members[index].name());
        self
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.kind() == MemberKind::Field)
    }

    fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Member> {
        let first = self.by_name.partition_point(|&index| self.members[index].name() < name);
        let rest = self.by_name[first..].iter().map(|&index| &self.members[index]);
        rest.take_while(move |member| member.name() == name)
    }

    /// Gives up the handles that may be the last to their classes.
    pub(crate) fn release(self, into: &mut Vec<Class>) {
        into.extend(self.members.iter().flat_map(Member::types).filter_map(Type::class));
        into.extend(self.type_arguments.into_iter().chain(self.generic));
    }
}

/// A declared type's members are evaluated when one of these methods first needs them. They panic if the
/// members break a rule; [`Declared::validate`](crate::Declared::validate) returns the error instead.
impl Class {
    /// The members that this class itself declares, in order.
    pub fn members(&self) -> &[Member] {
        &self.body().members
    }

    /// The members with this name, own or inherited, each with the class that declares it. The nearest
    /// come first, and interfaces last. One that is overridden, by another with the same parameter types,
    /// is left out.
    pub fn members_named(&self, name: &str) -> Vec<(&Self, &Member)> {
        let (mut found, mut signatures, mut generics) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for owner in self.lineage().rev() {
            // An instance of a generic has its own copies of the members.
            generics.extend(owner.generic().map(Self::id));
            for member in owner.body().named(name).filter(|_| !generics.contains(&owner.id())) {
                let applies = owner == self || member.kind() != MemberKind::Constructor;
                if applies && signatures.insert(member.signature()) {
                    found.push((owner, member));
                }
            }
        }
        found
    }

    /// The one field of a value class.
    pub fn value_field(&self) -> Option<&Member> {
        self.is_value().then(|| self.body().fields().next())?
    }

    /// The host's metadata of this type. See [`Definition::with`](crate::Definition::with).
    pub fn extension<T: Any>(&self) -> Option<&T> {
        self.body().extensions.get()
    }

    pub(crate) fn body(&self) -> &Body {
        self.try_body().unwrap_or_else(|error| panic!("{error}"))
    }

    pub(crate) fn try_body(&self) -> Result<&Body, &Error> {
        let body = self.0.body.get().unwrap_or_else(|| {
            for class in self.lineage() {
                class.declared_body();
            }
            self.declared_body()
        });
        body.as_ref()
    }

    fn declared_body(&self) -> &Result<Body, Error> {
        self.0
            .body
            .get_or_init(|| self.0.declaration.expect("a registry gives its classes their bodies").body(self))
    }
}
