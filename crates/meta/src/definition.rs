//! Definitions: classes as a program describes them, and the making of classes from them.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::fmt;

use crate::body::Body;
use crate::class::Kind;
use crate::id::Ids;
use crate::order::needs_first;
use crate::supertypes::Supertypes;
use crate::types::Link;
use crate::{Class, Error, Member, Reason, Type};

/// The description of a class, for [`Registry::define`](crate::Registry::define), which checks it.
#[must_use]
pub struct Definition {
    name: Arc<str>,
    /// Open, value or interface.
    kind: Kind,
    is_abstract: bool,
    is_final: bool,
    parents: Vec<Type>,
    interfaces: Vec<Type>,
    pub(crate) body: Body,
}

impl Definition {
    fn new(name: Arc<str>, kind: Kind) -> Self {
        let (is_abstract, is_final) = (kind == Kind::Interface, kind == Kind::Value);
        let (parents, interfaces, body) = Default::default();
        Self { name, kind, is_abstract, is_final, parents, interfaces, body }
    }

    /// A class that extends the root.
    pub fn class(name: impl Into<Arc<str>>) -> Self {
        Self::new(name.into(), Kind::Open)
    }

    /// An interface.
    pub fn interface(name: impl Into<Arc<str>>) -> Self {
        Self::new(name.into(), Kind::Interface)
    }

    /// A value class: its instances have no identity, so a VM may keep just the field. It needs exactly
    /// one field, which is immutable. It is final and has no parent, but may have methods and interfaces.
    pub fn value(name: impl Into<Arc<str>>) -> Self {
        Self::new(name.into(), Kind::Value)
    }

    /// Gives a class its parent, or an interface one more interface to extend.
    pub fn extends(mut self, parent: impl Into<Type>) -> Self {
        if self.kind == Kind::Interface {
            return self.implements(parent);
        }
        self.parents.push(parent.into());
        self
    }

    /// Adds an interface.
    pub fn implements(mut self, interface: impl Into<Type>) -> Self {
        self.interfaces.push(interface.into());
        self
    }

    /// Says that the class has no instances of its own.
    pub fn abstract_(mut self) -> Self {
        self.is_abstract = true;
        self
    }

    /// Forbids subclasses.
    pub fn final_(mut self) -> Self {
        self.is_final = true;
        self
    }

    /// Adds a type parameter, which members can name. See [`instantiate`](crate::Registry::instantiate).
    pub fn type_parameter(mut self, name: impl Into<Arc<str>>) -> Self {
        self.body.type_parameters.push(name.into());
        self
    }

    /// Adds a member.
    pub fn member(mut self, member: Member) -> Self {
        self.body.members.push(member);
        self
    }

    /// Attaches the host's own metadata, for [`Class::extension`]. It replaces any of the same type.
    pub fn with(mut self, extension: impl Any + Send + Sync) -> Self {
        self.body.extensions.insert(extension);
        self
    }

    #[doc(hidden)]
    pub fn __type_argument(mut self, class: &Class) -> Self {
        self.body.type_arguments.push(class.clone());
        self
    }

    fn supertypes(&self) -> impl Iterator<Item = &Type> {
        self.parents.iter().chain(&self.interfaces)
    }

    /// Every class that it refers to, other than by name.
    pub(crate) fn classes(&self) -> impl Iterator<Item = Class> {
        self.supertypes().chain(self.body.members.iter().flat_map(Member::types)).filter_map(Type::class)
    }

    /// The class, without its body.
    fn outline<'a>(
        &self,
        ids: &mut Ids,
        find: impl Fn(&str) -> Result<&'a Class, Reason>,
    ) -> Result<Class, Reason> {
        let kind = match (self.kind, self.is_abstract, self.is_final) {
            (_, true, true) => return Err(Reason::AbstractAndFinal),
            (Kind::Open, true, _) => Kind::Abstract,
            (Kind::Open, _, true) => Kind::Final,
            (kind, ..) => kind,
        };
        let resolve = |ty: &Type| match &ty.0 {
            Link::Name(name) => find(name).cloned(),
            _ => ty.class().ok_or_else(|| Reason::UnknownName(ty.name().into())),
        };
        if self.parents.len() > 1 {
            return Err(Reason::SeveralParents);
        }
        let parent = self.parents.first().map(resolve).transpose()?;
        let interfaces = self.interfaces.iter().map(resolve).collect::<Result<_, _>>()?;
        let supertypes = Supertypes::checked(kind, parent.as_ref(), interfaces)?;
        Ok(Class::new(ids.issue(), self.name.clone(), kind, supertypes, None))
    }
}

/// Makes the classes of definitions that may name one another.
pub(crate) fn build(definitions: Vec<Definition>, ids: &mut Ids) -> Result<Vec<Class>, Error> {
    let mut indices = BTreeMap::new();
    for (index, definition) in definitions.iter().enumerate() {
        indices.entry(definition.name.clone()).and_modify(|index| *index = None).or_insert(Some(index));
    }
    let index_of = |name: &str| match indices.get(name) {
        Some(index) => index.ok_or_else(|| Reason::AmbiguousName(name.into())),
        None => Err(Reason::UnknownName(name.into())),
    };
    let needs = |index: usize| {
        let definition = &definitions[index];
        let peer = |ty: &Type| index_of(ty.key().err()?).ok();
        // A value class is laid out as its field, so it also needs a value class that is the field's type.
        let contained = definition.body.fields().map(Member::result);
        let contained =
            contained.filter(|ty| !definition.body.type_parameters.iter().any(|p| **p == *ty.name()));
        let is_value = |index: usize| definitions[index].kind == Kind::Value;
        let contained = contained.filter_map(peer).filter(|&other| is_value(index) && is_value(other));
        definition.supertypes().filter_map(peer).chain(contained).collect()
    };
    let order = needs_first(0..definitions.len(), |index| index, needs)
        .map_err(|index| Reason::Cycle.about(&definitions[index].name))?;

    let mut made = BTreeMap::new();
    for index in order {
        let class = definitions[index].outline(ids, |name| Ok(&made[&index_of(name)?]));
        made.insert(index, class.map_err(|reason| reason.about(&definitions[index].name))?);
    }
    let classes: Vec<Class> = made.into_values().collect();
    for (definition, class) in definitions.into_iter().zip(&classes) {
        let body = definition.body.checked(class, |name| Ok(&classes[index_of(name)?]));
        let body = body.map_err(|reason| reason.about(class.name()))?;
        class.0.body.get_or_init(|| Ok(body));
    }
    Ok(classes)
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Definition")
            .field("name", &self.name)
            .field("supertypes", &Vec::from_iter(self.supertypes()))
            .field("members", &self.body.members)
            .finish_non_exhaustive()
    }
}
