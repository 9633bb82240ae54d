//! Gives values to targets, taking them apart where the target is a pattern.

use hidden_class_bytecode::Instruction::*;
use hidden_class_bytecode::{Constant, Register};
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::Generator;
use super::assignment::Place;
use super::frame::{Output, Role, above};
use super::property::Key;

/// The left side of a declaration or an assignment, in one form for both.
pub enum Target<'a> {
    /// A name that gets its first value.
    Declared(&'a BindingIdentifier<'a>),
    Var(&'a BindingIdentifier<'a>),
    Shorthand(&'a IdentifierReference<'a>),
    Simple(&'a SimpleAssignmentTarget<'a>),
    Array(Span, Vec<Option<Element<'a>>>, Option<Box<Element<'a>>>),
    Object(Span, Vec<(Selector<'a>, Element<'a>)>, Option<Box<Element<'a>>>),
}

/// Which property a part of an object pattern reads.
pub enum Selector<'a> {
    Name(&'a str),
    Key(&'a PropertyKey<'a>),
}

/// A target with its default, if any.
pub struct Element<'a> {
    pub target: Target<'a>,
    pub default: Option<&'a Expression<'a>>,
    pub span: Span,
}

impl<'a> Element<'a> {
    pub fn declared(pattern: &'a BindingPattern<'a>, var: bool) -> Self {
        let (span, nested) = (pattern.span(), |pattern| Self::declared(pattern, var));
        let rest = |rest: &'a BindingRestElement<'a>| Box::new(nested(&rest.argument));
        let target = match pattern {
            BindingPattern::AssignmentPattern(it) => {
                return Self { default: Some(&it.right), span, ..nested(&it.left) };
            }
            BindingPattern::BindingIdentifier(id) if var => Target::Var(id),
            BindingPattern::BindingIdentifier(id) => Target::Declared(id),
            BindingPattern::ArrayPattern(it) => {
                let elements = it.elements.iter().map(|element| element.as_ref().map(nested));
                Target::Array(span, elements.collect(), it.rest.as_deref().map(rest))
            }
            BindingPattern::ObjectPattern(it) => {
                let properties = it.properties.iter().map(|it| (Selector::Key(&it.key), nested(&it.value)));
                Target::Object(span, properties.collect(), it.rest.as_deref().map(rest))
            }
        };
        Self { target, default: None, span }
    }

    pub fn assigned(target: &'a AssignmentTarget<'a>) -> Self {
        Self { target: target.into(), default: None, span: target.span() }
    }

    fn assigned_or_default(target: &'a AssignmentTargetMaybeDefault<'a>) -> Self {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                Self { target: (&it.binding).into(), default: Some(&it.init), span: it.span }
            }
            _ => Self::assigned(target.to_assignment_target()),
        }
    }

    /// Whether giving it a value can neither throw nor suspend.
    fn is_inert(&self) -> bool {
        self.default.is_none() && matches!(self.target, Target::Declared(_))
    }
}

impl<'a> From<&'a AssignmentTarget<'a>> for Target<'a> {
    fn from(target: &'a AssignmentTarget<'a>) -> Self {
        let rest = |rest: &'a AssignmentTargetRest<'a>| Box::new(Element::assigned(&rest.target));
        let property = |property: &'a AssignmentTargetProperty<'a>| match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => (
                Selector::Name(it.binding.name.as_str()),
                Element { target: Self::Shorthand(&it.binding), default: it.init.as_ref(), span: it.span },
            ),
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                (Selector::Key(&it.name), Element::assigned_or_default(&it.binding))
            }
        };
        match target {
            AssignmentTarget::ArrayAssignmentTarget(it) => {
                let elements =
                    it.elements.iter().map(|element| element.as_ref().map(Element::assigned_or_default));
                Self::Array(it.span, elements.collect(), it.rest.as_deref().map(rest))
            }
            AssignmentTarget::ObjectAssignmentTarget(it) => Self::Object(
                it.span,
                it.properties.iter().map(property).collect(),
                it.rest.as_deref().map(rest),
            ),
            _ => Self::Simple(target.to_simple_assignment_target()),
        }
    }
}

impl<'a> Generator<'_, 'a> {
    /// Evaluates a target that is no pattern, to stay valid while the code up to the offset `until` runs.
    pub(super) fn target_place(&mut self, target: &Target<'a>, until: u32) -> Option<Place<'a>> {
        Some(match *target {
            Target::Declared(id) => Place::Declared(self.declared(id)),
            Target::Var(id) => Place::Identifier(self.find_binding(self.declared(id), None)),
            Target::Shorthand(id) => Place::Identifier(self.find_binding(self.referenced(id), None)),
            Target::Simple(target) => self.place(target, until),
            Target::Array(..) | Target::Object(..) => return None,
        })
    }

    /// Evaluates the target, then the value with `fetch`, which is told where that is wanted, and then
    /// the default if need be.
    pub(super) fn bind(&mut self, element: &Element<'a>, fetch: impl FnOnce(&mut Self, Output) -> Register) {
        let mark = self.frame.mark();
        let place = self.target_place(&element.target, element.span.end);
        let output = match (element.default, place) {
            (Some(_), _) => Output::Into(self.temporary()),
            (None, Some(place)) => self.value_output(place, Output::Anywhere),
            (None, None) => Output::Anywhere,
        };
        let mut value = fetch(self, output);
        if let (Some(default), Output::Into(dst)) = (element.default, output) {
            self.copy(dst, value);
            value = dst;
            let identifier = match place {
                Some(Place::Declared(it)) => Some(it),
                Some(Place::Identifier(it)) => {
                    Some(it.identifier).filter(|it| it.position == element.span.start)
                }
                _ => None,
            };
            let (name, given) = (identifier.and_then(|it| self.inferred_name(it, default)), self.asm.label());
            self.emit(JumpUnlessSame { src: dst, target: given, value: Constant::Undefined });
            self.conditionally(|this| _ = this.named_expression(default, name, output));
            self.asm.bind(given);
        }
        match place {
            Some(place) => self.store(place, value),
            None => {
                let value = self.preserve(value, element.span);
                self.destructure(&element.target, value);
            }
        }
        self.frame.release(mark);
    }

    /// Takes `src` apart by a pattern, which does not assign it.
    pub(super) fn destructure(&mut self, pattern: &Target<'a>, src: Register) {
        let mark = self.frame.mark();
        match pattern {
            Target::Array(span, elements, rest) => {
                self.array_pattern(span.start, elements, rest.as_deref(), src)
            }
            Target::Object(span, properties, rest) => {
                self.object_pattern(*span, properties, rest.as_deref(), src)
            }
            _ => unreachable!("other targets have a place"),
        }
        self.frame.release(mark);
    }

    fn array_pattern(
        &mut self,
        position: u32,
        elements: &[Option<Element<'a>>],
        rest: Option<&Element<'a>>,
        src: Register,
    ) {
        let state = self.start_iteration(position, src, true);
        let take = |this: &mut Self| {
            for element in elements {
                match element {
                    Some(element) => this.bind(element, |this, output| this.next_or_undefined(state, output)),
                    None => this.skip_next(state),
                }
            }
            if let Some(rest) = rest {
                this.bind(rest, |this, _| {
                    let array = this.temporary();
                    this.emit(NewArray { dst: array, first: array, count: 0 });
                    this.append_remaining(array, state);
                    array
                });
            }
        };
        if elements.iter().flatten().chain(rest).all(Element::is_inert) {
            take(self);
        } else {
            let (guard, end) = (self.guard_iteration(state, take), self.asm.label());
            self.emit(Jump { target: end });
            self.close_on_exits(guard);
            self.asm.bind(end);
        }
        self.emit_at(position, IterateClose { state });
    }

    fn object_pattern(
        &mut self,
        span: Span,
        properties: &[(Selector<'a>, Element<'a>)],
        rest: Option<&Element<'a>>,
        object: Register,
    ) {
        let count = if rest.is_some() { properties.len() } else { 0 };
        let first = self.allocate_row(count, Role::Reserved);
        if properties.is_empty() {
            self.emit_at(span.start, CheckCoercible { src: object });
        }
        for (index, (selector, element)) in properties.iter().enumerate() {
            let mark = self.frame.mark();
            let key = match *selector {
                Selector::Name(name) => Key::Name(self.name(name)),
                Selector::Key(key) => self.property_key(key),
            };
            // Reading the first property is the check, unless code runs before that.
            if index == 0 && (matches!(key, Key::Computed(_)) || matches!(element.target, Target::Simple(_)))
            {
                self.emit_at(span.start, CheckCoercible { src: object });
            }
            let mut property = self.property_of(object, key, element.span.start, span);
            self.settle_key(&mut property);
            if rest.is_some() {
                self.copy_key(property, above(first, index as u16));
            }
            self.bind(element, |this, output| {
                let dst = this.destination(output);
                this.get(property, dst);
                dst
            });
            self.frame.release(mark);
        }
        if let Some(rest) = rest {
            self.bind(rest, |this, output| {
                let dst = this.destination(output);
                this.emit_at(rest.span.start, NewRestObject { dst, src: object, first, count: count as u16 });
                dst
            });
        }
    }
}
