//! `RegExp`.
//!
//! The methods that strings call work on any object, through its `exec` and `flags`. Where those are
//! [untouched], they search directly and make no result arrays.

mod exec;
mod iterator;
mod last_match;
mod matching;
mod replace;
mod source;
mod split;

use hidden_class_heap::{Attributes, Boxed, Flat, Kind, Object, Value};
use hidden_class_regexp::Flags;

use self::exec::has_ready_last_index;
pub(super) use self::source::literal_text;
use super::argument::{given, new_prototype, this_object, wrong_receiver};
use super::define::{self, Method};
use crate::exception::JsResult;
use crate::function::Args;
use crate::object::Known;
use crate::regexp::Pattern;
use crate::vm::Vm;

const METHODS: &[Method] = &[
    ("exec", 1, exec::exec),
    ("get dotAll", 0, |vm, args| flag(vm, args, Flags::DOT_ALL)),
    ("get flags", 0, flags),
    ("get global", 0, |vm, args| flag(vm, args, Flags::GLOBAL)),
    ("get hasIndices", 0, |vm, args| flag(vm, args, Flags::INDICES)),
    ("get ignoreCase", 0, |vm, args| flag(vm, args, Flags::IGNORE_CASE)),
    ("get multiline", 0, |vm, args| flag(vm, args, Flags::MULTILINE)),
    ("get source", 0, source::source),
    ("get sticky", 0, |vm, args| flag(vm, args, Flags::STICKY)),
    ("get unicode", 0, |vm, args| flag(vm, args, Flags::UNICODE)),
    ("get unicodeSets", 0, |vm, args| flag(vm, args, Flags::UNICODE_SETS)),
    ("test", 1, exec::test),
    ("toString", 0, source::to_string),
    ("[Symbol.match]", 1, matching::match_),
    ("[Symbol.matchAll]", 1, iterator::match_all),
    ("[Symbol.replace]", 2, replace::replace),
    ("[Symbol.search]", 1, matching::search),
    ("[Symbol.split]", 2, split::split),
];

/// `flags`, and then what it reads, for the letters of `LETTERS`.
const GETTERS: [Known; 9] = [
    Known::Flags,
    Known::HasIndices,
    Known::Global,
    Known::IgnoreCase,
    Known::Multiline,
    Known::DotAll,
    Known::Unicode,
    Known::UnicodeSets,
    Known::Sticky,
];
const LETTERS: &str = "dgimsuvy";

pub(super) fn install(vm: &mut Vm) {
    let prototype = vm.regexps.prototype;
    let constructor = define::constructor(vm, ("RegExp", 2, construct), prototype);
    define::species(vm, constructor);
    define::methods(vm, prototype, METHODS);
    iterator::install(vm);
    last_match::install(vm, constructor);
    let mut original = |known| vm.own_property(prototype, vm.known_key(known)).expect("it is installed");
    let (exec, getters) = (original(Known::Exec), GETTERS.map(original));
    vm.regexps.getters =
        getters.map(|getter| getter.accessor(crate::object::GETTER).expect("it is a getter"));
    (vm.regexps.constructor, vm.regexps.exec) = (constructor.into(), exec.value);
}

/// The pattern of a regular expression whose `exec` and flags are the original ones, and whose
/// `lastIndex` can be read and written without effect.
#[inline]
fn untouched(vm: &mut Vm, regexp: Object) -> Option<Boxed<Pattern>> {
    let pattern = Pattern::of(regexp.into())?;
    let is_untouched = has_ready_last_index(vm, regexp)
        && vm.peek(regexp, Known::Exec)? == vm.regexps.exec
        && (0..GETTERS.len()).all(|at| vm.peek_getter(regexp, GETTERS[at]) == Some(vm.regexps.getters[at]));
    is_untouched.then_some(pattern)
}

/// Whether a value is to be taken for a regular expression.
pub(super) fn is_regexp(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    Ok(given(vm.get_known(object, Known::Match)?).map_or(object.kind() == Kind::RegExp, Value::is_truthy))
}

/// `new RegExp(source, flags)`, where the source is not looked into.
pub(super) fn create(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Object> {
    let [source, flags] = [source, flags].map(|part| given(part).unwrap_or(vm.names.empty.stored()));
    let (source, flags) = (vm.to_string(source)?, vm.to_string(flags)?);
    let pattern = vm.compile_regexp(source, flags)?;
    Ok(vm.new_regexp(pattern))
}

fn construct(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (mut source, mut flags) = (args.get(0), args.get(1));
    let is_like = is_regexp(vm, source)?;
    if args.new_target.is_none()
        && is_like
        && flags.is_undefined()
        && vm.get_known_of(source, Known::Constructor)? == args.callee.into()
    {
        return Ok(source);
    }
    if let Some(pattern) = Pattern::of(source) {
        source = pattern.source.into();
        flags = given(flags).unwrap_or_else(|| vm.text(&pattern.regex.flags().to_string()).into());
    } else if is_like {
        source = vm.get_value(args.get(0), vm.names.source)?;
        flags = given(flags).map_or_else(|| vm.get_known_of(args.get(0), Known::Flags), Ok)?;
    }
    let prototype = new_prototype(vm, args)?;
    let plain = create(vm, source, flags)?;
    if prototype == vm.regexps.prototype {
        return Ok(plain.into());
    }
    let derived = vm.new_with_fields(prototype, Kind::RegExp, [plain.field(0)]);
    vm.add_property(derived, vm.names.last_index, Value::int(0), Attributes::WRITABLE);
    Ok(derived.into())
}

/// The receiver, and the first argument as text.
#[inline]
fn operands(vm: &mut Vm, args: &Args<'_>) -> JsResult<(Object, Flat)> {
    Ok((this_object(vm, args)?, vm.to_flat(args.get(0))?))
}

/// The receiver's pattern; `None` for `RegExp.prototype`.
fn this_pattern(vm: &mut Vm, args: &Args<'_>) -> JsResult<Option<Boxed<Pattern>>> {
    match Pattern::of(args.this) {
        None if args.this != vm.regexps.prototype.into() => {
            Err(wrong_receiver(vm, args, "a regular expression"))
        }
        pattern => Ok(pattern),
    }
}

fn flag(vm: &mut Vm, args: &Args<'_>, flag: Flags) -> JsResult {
    Ok(this_pattern(vm, args)?.map_or(Value::UNDEFINED, |pattern| pattern.regex.flags().has(flag).into()))
}

fn flags(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let (regexp, mut letters) = (this_object(vm, args)?, String::new());
    for (&getter, letter) in GETTERS[1..].iter().zip(LETTERS.chars()) {
        letters.extend(vm.get_known(regexp, getter)?.is_truthy().then_some(letter));
    }
    Ok(vm.text(&letters).into())
}

/// What an object's `flags` says, which need not be valid.
#[derive(Clone, Copy)]
pub(super) struct Letters(Flat);

impl Letters {
    pub(super) fn of(vm: &mut Vm, regexp: Object) -> JsResult<Self> {
        let flags = vm.get_known(regexp, Known::Flags)?;
        vm.to_flat(flags).map(Self)
    }

    pub(super) fn has(self, letter: u8) -> bool {
        self.0.units().iter().any(|unit| unit == letter.into())
    }

    fn by_code_point(self) -> bool {
        self.has(b'u') || self.has(b'v')
    }
}

/// Whether an object's `flags` has a `g`.
pub(super) fn is_global(vm: &mut Vm, regexp: Object) -> JsResult<bool> {
    match untouched(vm, regexp) {
        Some(pattern) => Ok(pattern.regex.flags().has(Flags::GLOBAL)),
        None => Ok(Letters::of(vm, regexp)?.has(b'g')),
    }
}

/// A copy of a regular expression, from its species, with these letters added to its flags.
fn derive(vm: &mut Vm, regexp: Object, added: Option<u8>) -> JsResult<(Object, Letters)> {
    let species = vm.species_constructor(regexp)?.map_or(vm.regexps.constructor, Value::from);
    let letters = Letters::of(vm, regexp)?;
    let mut flags = letters.0.into();
    if let Some(letter) = added.filter(|&letter| !letters.has(letter)) {
        let letter = vm.character(letter.into());
        flags = vm.concat(flags, letter)?;
    }
    let new_target = vm.to_object(species)?;
    let copy = vm.construct(species, &[regexp.into(), flags.into()], new_target)?;
    Ok((vm.to_object(copy)?, letters))
}
