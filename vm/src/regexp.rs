//! Regular expression objects: compiling each pattern once, and searching strings.
//!
//! The one field of such an object is its [`Pattern`]. Its `lastIndex` is its first property and cannot be
//! deleted, so that is always in the first slot.

use std::ops::Range;

use hidden_class_heap::{
    Attributes, Boxed, Collection, Flat, Header, Heap, Key, Kind, Object, Str, Trace, Tracer, Units, Value,
};
use hidden_class_regexp::{Captures, Flags, Regex, Search, Text, Wanted};
use hidden_class_shapes::{ShapeId, Slot};
use rustc_hash::FxHashMap;

use crate::exception::{ErrorKind, JsResult};
use crate::names::Names;
use crate::object::{OWN_SHAPE, root};
use crate::realm::Realm;
use crate::vm::Vm;

pub(crate) const LAST_INDEX: Slot = Slot(0);
/// The most patterns to remember.
const MAX_PATTERNS: usize = 2048;

/// A compiled pattern with its flags. Many objects may share one.
pub(crate) struct Pattern {
    pub(crate) regex: Regex,
    pub(crate) source: Str,
    /// The key and number of each named group.
    pub(crate) names: Vec<(Key, usize)>,
}

impl Pattern {
    #[inline]
    pub(crate) fn of(value: Value) -> Option<Boxed<Self>> {
        Boxed::from_value(value.as_object().filter(|object| object.kind() == Kind::RegExp)?.field(0))
    }
}

impl Trace for Pattern {
    fn trace(&self, tracer: &mut Tracer<'_>) {
        tracer.value(self.source);
        self.names.iter().for_each(|(key, _)| tracer.value(key.stored()));
    }
}

/// Enough to run a search again.
#[derive(Clone, Copy)]
pub(crate) struct LastSearch {
    pub(crate) source: Str,
    pub(crate) flags: Flags,
    pub(crate) text: Flat,
    pub(crate) from: (usize, bool),
}

pub(crate) struct RegExps {
    pub(crate) prototype: Object,
    /// The original `RegExp` and `exec`, and the original getters of `flags` and of each flag.
    pub(crate) constructor: Value,
    pub(crate) exec: Value,
    pub(crate) getters: [Value; 9],
    pub(crate) iterator_prototype: Object,
    /// The header of a new regular expression.
    pub(crate) header: Header,
    /// The shape of an array with `index`, `input` and `groups`.
    pub(crate) result: ShapeId,
    /// What the last search found.
    pub(crate) captures: Captures,
    /// The last search that found something.
    pub(crate) last: Option<LastSearch>,
    /// Each with whether it has been asked for since the last major collection.
    patterns: FxHashMap<(Key, Flags), (Boxed<Pattern>, bool)>,
}

impl RegExps {
    pub(crate) fn new(heap: &mut Heap, names: &Names, realm: &Realm) -> Self {
        let prototype = heap.plain(realm.empty_object, 1);
        let shape = root(heap, Some(prototype), Kind::RegExp.into());
        let shape =
            heap.model.with_added(shape, [(&names.last_index, Attributes::WRITABLE)]).expect(OWN_SHAPE);
        let added = [&names.index, &names.input, &names.groups].map(|key| (key, Attributes::PLAIN));
        let iterators = root(heap, Some(realm.iterator_prototype), Kind::Plain.into());
        Self {
            prototype,
            constructor: Value::UNDEFINED,
            exec: Value::UNDEFINED,
            getters: [Value::UNDEFINED; 9],
            iterator_prototype: heap.plain(iterators, 2),
            header: Header::object(shape, Kind::RegExp.into()),
            result: heap.model.with_added(realm.array.shape(), added).expect(OWN_SHAPE),
            captures: Captures::default(),
            last: None,
            patterns: FxHashMap::default(),
        }
    }

    /// Drops the patterns that have not been asked for since this was last called.
    pub(crate) fn forget_unused(&mut self) {
        self.patterns.retain(|_, (_, used)| std::mem::take(used));
    }

    pub(crate) fn trace(&self, tracer: &mut Tracer<'_>, collection: Collection) {
        if collection.is_major() {
            for ((key, _), (pattern, _)) in &self.patterns {
                [key.stored(), (*pattern).into()].into_iter().for_each(|value| tracer.value(value));
            }
            [self.header.shape(), self.result].into_iter().for_each(|shape| tracer.shape(shape));
        }
        self.last
            .iter()
            .flat_map(|last| [last.source, last.text.into()])
            .for_each(|string| tracer.value(string));
        let originals = [self.prototype.into(), self.iterator_prototype.into(), self.constructor, self.exec];
        originals.iter().chain(&self.getters).for_each(|&value| tracer.value(value));
    }
}

#[inline]
pub(crate) fn as_text(units: Units<'_>) -> Text<'_> {
    match units {
        Units::Latin1(units) => Text::Latin1(units),
        Units::Utf16(units) => Text::Utf16(units),
    }
}

impl Vm {
    /// Finds the first match from `start` on or, if `sticky`, at `start`. Its span means something only
    /// if that was wanted.
    #[inline]
    pub(crate) fn find_match(
        &mut self,
        pattern: &Pattern,
        text: Flat,
        (start, sticky): (usize, bool),
        wanted: Wanted,
    ) -> JsResult<Option<Range<usize>>> {
        let search =
            Search { text: as_text(text.units()), start, sticky, wanted, stop: self.limits.switch() };
        let found = pattern
            .regex
            .find(search, &mut self.regexps.captures)
            .map_err(|error| self.poll().err().unwrap_or_else(|| self.range_error(error)))?;
        if found {
            // Callers collect matches in a loop.
            self.admit(0)?;
            let (source, flags) = (pattern.source, pattern.regex.flags());
            self.regexps.last = Some(LastSearch { source, flags, text, from: (start, sticky) });
        }
        Ok(found.then(|| self.regexps.captures.span()))
    }

    /// A pattern, which is old, or a `SyntaxError`. One that is in use is not compiled again.
    pub(crate) fn compile_regexp(&mut self, source: Str, flags: Str) -> JsResult<Boxed<Pattern>> {
        let parsed = Flags::parse(self.heap.flatten(flags).units().iter());
        let flags = parsed.map_err(|error| self.invalid_regexp(error, flags))?;
        self.compile_pattern(source, flags)
    }

    /// Like `compile_regexp`, with flags that have been parsed.
    pub(crate) fn compile_pattern(&mut self, source: Str, flags: Flags) -> JsResult<Boxed<Pattern>> {
        let key = (self.heap.intern(source), flags);
        if let Some((pattern, used)) = self.regexps.patterns.get_mut(&key) {
            *used = true;
            return Ok(*pattern);
        }
        let source = self.heap.flatten(source);
        let regex = Regex::new(source.units().iter(), flags)
            .map_err(|error| self.invalid_regexp(error, source.into()))?;
        let names = regex.names().iter().map(|(name, group)| (self.key(name), *group)).collect();
        self.heap.tenure(source.into());
        let pattern = self.heap.boxed(Pattern { regex, source: source.into(), names });
        if self.regexps.patterns.len() == MAX_PATTERNS {
            self.regexps.patterns.clear();
        }
        self.regexps.patterns.insert(key, (pattern, true));
        Ok(pattern)
    }

    #[cold]
    fn invalid_regexp(&mut self, error: hidden_class_regexp::Error, text: Str) -> crate::exception::Thrown {
        let shown = self.show(text.into());
        self.error(ErrorKind::Syntax, format_args!("{error}: {shown}"))
    }

    #[inline]
    pub(crate) fn new_regexp(&mut self, pattern: Boxed<Pattern>) -> Object {
        self.heap.object(self.regexps.header, Value::int(0), [pattern.into()])
    }
}
