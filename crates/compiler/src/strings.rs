//! The pool of strings that a script's names and literals share.

use foldhash::fast::RandomState;
use hidden_class_bytecode::{Member, Name, Text};
use indexmap::IndexSet;
use oxc_ast::ast::{StringLiteral, TemplateElement};

/// Room for this many strings, and for as many units, saves a short text from growing them.
const USUAL_LEN: usize = 14;

pub struct Strings {
    /// By name. The hash is seeded, which matters for keys that a script chooses.
    texts: IndexSet<Text, RandomState>,
    /// Reused, so that a string seen before costs no allocation.
    buffer: Vec<u16>,
}

impl Strings {
    pub fn new() -> Self {
        let texts = IndexSet::with_capacity_and_hasher(USUAL_LEN, RandomState::default());
        Self { texts, buffer: Vec::with_capacity(USUAL_LEN) }
    }

    pub fn intern(&mut self, text: &str) -> Name {
        if text.is_ascii() {
            self.buffer.extend(text.bytes().map(u16::from));
        } else {
            self.buffer.extend(text.encode_utf16());
        }
        self.intern_buffer()
    }

    pub fn literal(&mut self, literal: &StringLiteral) -> Name {
        self.escaped(literal.value.as_str(), literal.lone_surrogates)
    }

    /// The value of a part of a template, unless it has a malformed escape.
    pub fn cooked(&mut self, part: &TemplateElement) -> Option<Name> {
        Some(self.escaped(part.value.cooked?.as_str(), part.lone_surrogates))
    }

    fn escaped(&mut self, mut rest: &str, lone_surrogates: bool) -> Name {
        // In such a literal, oxc writes a lone surrogate, or U+FFFD, as U+FFFD and four hex digits.
        while lone_surrogates
            && let Some((plain, escape)) = rest.split_once(char::REPLACEMENT_CHARACTER)
            && let Some((digits, after)) = escape.split_at_checked(4)
            && let Ok(unit) = u16::from_str_radix(digits, 16)
        {
            self.buffer.extend(plain.encode_utf16().chain([unit]));
            rest = after;
        }
        self.intern(rest)
    }

    /// The name of the function that is this member under a key with this name.
    pub fn for_member(&mut self, member: Member, name: Name) -> Name {
        let prefix = match member {
            Member::Getter => "get ",
            Member::Setter => "set ",
            Member::Value | Member::Method => return name,
        };
        self.buffer.extend(prefix.encode_utf16().chain(self.texts[name.0 as usize].iter().copied()));
        self.intern_buffer()
    }

    pub fn get(&self, name: Name) -> &[u16] {
        &self.texts[name.0 as usize]
    }

    pub fn into_texts(self) -> Vec<Text> {
        self.texts.into_iter().collect()
    }

    fn intern_buffer(&mut self) -> Name {
        let known = self.texts.get_index_of(&self.buffer[..]);
        let index = known.unwrap_or_else(|| self.texts.insert_full(self.buffer[..].into()).0);
        self.buffer.clear();
        Name(index as u32)
    }
}
