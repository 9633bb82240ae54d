//! From an operation and the classes of its operands to a target, without any cache.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::conversion::Route;
use super::members::Candidate;
use super::overload::best;
use super::{BindError, ClassBinder, Mismatch, Reflective, Target, type_key};
use crate::ic::call::{Request, StaticType, Verb};
use crate::meta::{Class, Member, MemberKind, Parameter, Type};

const CALL: &str = "()";
const CONSTRUCT: &str = "new";
const GET_INDEX: &str = "[]";
const SET_INDEX: &str = "[]=";
const DELETE_INDEX: &str = "delete[]";
/// The members that operations without a name bind to.
pub(super) const IMPLIED_NAMES: [&str; 5] = [CALL, CONSTRUCT, GET_INDEX, SET_INDEX, DELETE_INDEX];

type Resolved<L> = Result<Target<<L as Reflective>::Code>, BindError>;

/// The kind and name of the member that an operation needs. A conversion needs none.
fn member_for<N: AsRef<str>>(verb: &Verb<N>) -> Result<(MemberKind, &str), &StaticType> {
    Ok(match verb {
        Verb::Get(name) | Verb::Set(name) | Verb::Delete(name) => (MemberKind::Field, name.as_ref()),
        Verb::Invoke(name) | Verb::Unary(name) | Verb::Binary(name) => (MemberKind::Method, name.as_ref()),
        Verb::Call => (MemberKind::Method, CALL),
        Verb::Construct => (MemberKind::Constructor, CONSTRUCT),
        Verb::GetIndex => (MemberKind::Method, GET_INDEX),
        Verb::SetIndex => (MemberKind::Method, SET_INDEX),
        Verb::DeleteIndex => (MemberKind::Method, DELETE_INDEX),
        Verb::Convert(ty) => return Err(ty),
    })
}

/// The operation as a message shows it.
fn subject<N: AsRef<str>>(verb: &Verb<N>, classes: &[Class]) -> String {
    let arguments = classes[1..].iter().map(Class::name).collect::<Vec<_>>().join(", ");
    match member_for(verb) {
        Ok((MemberKind::Field, name)) if arguments.is_empty() => format!("{}.{name}", classes[0]),
        Ok((MemberKind::Field, name)) => format!("{}.{name} = {arguments}", classes[0]),
        Ok((_, name)) => format!("{}.{name}({arguments})", classes[0]),
        Err(ty) => format!("{} as {}", classes[0], ty.name),
    }
}

fn supertype<'a>(class: &'a Class, ty: &StaticType) -> Option<&'a Class> {
    class.lineage().rfind(|supertype| type_key(supertype) == ty.key)
}

/// The one conversion to use, of some that would do.
fn choose<C>(routes: Vec<Route<C>>, fail: impl Fn(Mismatch) -> BindError) -> Result<Option<C>, BindError> {
    let route = best(routes, Route::beats).map_err(|ties| {
        let reason = if ties.is_empty() { Mismatch::NoConversion } else { Mismatch::Ambiguous };
        fail(reason).among(ties.iter().map(|route| format!("{} as {}", route.from, route.to)).collect())
    })?;
    Ok(route.conversion.into_code())
}

impl<L: Reflective> ClassBinder<L> {
    pub(super) fn resolve(&self, context: &L::Context, request: &Request<'_, L>) -> Resolved<L> {
        let verb = request.operation.verb();
        let classes = self.classes(context, request)?;
        let fail = |reason| BindError::new(subject(verb, &classes), reason);
        let (kind, name) = match member_for(verb) {
            Ok(member) => member,
            Err(ty) => {
                let mut routes = self.conversions.of(&classes[0]);
                routes.retain(|route| supertype(&route.to, ty).is_some());
                let code = if supertype(&classes[0], ty).is_some() { None } else { choose(routes, fail)? };
                return Ok(Target::new(subject(verb, &classes), code.unwrap_or_else(L::identity)));
            }
        };
        let named = self.members.named(&classes[0], name, |owner| L::load(context, owner, name));
        let listed = |reason| fail(reason).among(named.iter().map(Candidate::describe).collect());
        let candidates: Vec<_> = named.iter().filter(|candidate| candidate.member.kind() == kind).collect();
        let assigns = matches!(verb, Verb::Set(_));
        match candidates.first() {
            _ if matches!(verb, Verb::Delete(_)) && !named.is_empty() => {
                return Err(fail(Mismatch::Permanent));
            }
            None => return Err(listed(Mismatch::NoMember)),
            Some(field) if assigns && !field.member.is_mutable() => return Err(fail(Mismatch::ReadOnly)),
            Some(_) => {}
        }

        let arguments = &classes[1..];
        let applicable = candidates.into_iter().filter_map(|candidate| {
            Some((candidate, self.conversions.fit(&parameters(&candidate.member, assigns), arguments)?))
        });
        let chosen = best(applicable.collect(), |(_, a), (_, b)| self.conversions.beats(a, b, arguments));
        let (winner, fits) = chosen.map_err(|ties| match ties.is_empty() {
            true => listed(Mismatch::NoOverload),
            false => fail(Mismatch::Ambiguous).among(ties.iter().map(|(tie, _)| tie.describe()).collect()),
        })?;

        let mut conversions = Vec::new();
        for (index, fit) in fits.into_iter().enumerate().filter(|(_, fit)| !fit.routes.is_empty()) {
            conversions.extend(choose(fit.routes, fail)?.map(|code| (index, code)));
        }
        let code = winner.code.clone().or_else(|| L::link(context, &winner.member));
        let code = code.ok_or_else(|| fail(Mismatch::NoCode).among([winner.describe()].into()))?;
        Ok(Target::new(winner.describe(), code).converting(conversions))
    }

    /// The class as which each operand binds. For `new`, the receiver's is the class that it stands for.
    fn classes(&self, context: &L::Context, request: &Request<'_, L>) -> Result<Vec<Class>, BindError> {
        let verb = request.operation.verb();
        let mut classes: Vec<_> = request.operands().map(|value| L::class_of(context, value)).collect();
        let denoted = L::as_class(context, request.receiver);
        self.note(L::type_of(request.receiver), denoted.as_ref().unwrap_or(&classes[0]));
        request.arguments.iter().zip(&classes[1..]).for_each(|(value, class)| {
            self.note(L::type_of(value), L::as_class(context, value).as_ref().unwrap_or(class));
        });
        if let Verb::Construct = verb {
            let constructible = denoted.as_ref().is_some_and(|class| !class.is_abstract());
            classes[0] = denoted.unwrap_or_else(|| classes[0].clone());
            if !constructible {
                return Err(BindError::new(subject(verb, &classes), Mismatch::NotConstructible));
            }
        }
        let as_declared = |(operand, class): (usize, &Class)| match request.operation.declared(operand) {
            None => Ok(class.clone()),
            Some(ty) => supertype(class, ty).cloned().ok_or_else(|| {
                let reason = Mismatch::NotAsDeclared { operand, declared: (*ty.name).into() };
                BindError::new(subject(verb, &classes), reason)
            }),
        };
        classes.iter().enumerate().map(as_declared).collect()
    }
}

/// The types that the arguments must have. Assigning a field is a call with its new value.
fn parameters(member: &Member, assigns: bool) -> Vec<&Type> {
    member.parameters().iter().map(Parameter::ty).chain(assigns.then(|| member.result())).collect()
}
