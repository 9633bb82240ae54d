//! Splits a program into words, numbers, texts and signs.

use crate::code::{Result, fail};

const KEYWORDS: [&str; 13] =
    ["class", "def", "do", "else", "end", "false", "if", "let", "nil", "print", "return", "true", "while"];
/// Longest first.
const SIGNS: [&str; 16] =
    ["==", "!=", "<=", ">=", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")", ",", "."];

/// The tokens of a program, each a slice of its source, with their lines. The last is empty.
pub struct Tokens<'a> {
    tokens: Vec<(&'a str, u32)>,
    next: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Result<Self> {
        let mut tokens = Vec::new();
        for (text, line) in source.lines().zip(1..) {
            let mut rest = text.trim_start();
            while !rest.is_empty() && !rest.starts_with('#') {
                let (token, after) = rest.split_at(token_length(rest, line)?);
                tokens.push((token, line));
                rest = after.trim_start();
            }
        }
        tokens.push(("", tokens.last().map_or(1, |&(_, line)| line)));
        Ok(Self { tokens, next: 0 })
    }

    pub fn peek(&self) -> &'a str {
        self.tokens[self.next].0
    }

    /// The line of the token that was last taken.
    pub fn line(&self) -> u32 {
        self.tokens[self.next.saturating_sub(1)].1
    }

    /// Takes the next token if `wanted` accepts it.
    pub fn take_if(&mut self, wanted: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        let token = Some(self.peek()).filter(|token| !token.is_empty() && wanted(token))?;
        self.next += 1;
        Some(token)
    }

    pub fn take(&mut self, token: &str) -> bool {
        self.take_if(|next| next == token).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { self.expected(&format!("`{token}`")) }
    }

    pub fn name(&mut self) -> Result<&'a str> {
        self.take_if(is_name).map_or_else(|| self.expected("a name"), Ok)
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        match self.tokens[self.next] {
            ("", line) => fail(line, format!("expected {what}, but the program ends")),
            (found, line) => fail(line, format!("expected {what}, found `{found}`")),
        }
    }
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_') && !KEYWORDS.contains(&token)
}

fn token_length(text: &str, line: u32) -> Result<usize> {
    if let Some(inside) = text.strip_prefix('"') {
        return inside.find('"').map_or_else(|| fail(line, "a text has no closing quote"), |end| Ok(end + 2));
    }
    if let Some(sign) = SIGNS.iter().find(|&sign| text.starts_with(sign)) {
        return Ok(sign.len());
    }
    match text.char_indices().find(|&(_, c)| !c.is_alphanumeric() && c != '_') {
        Some((0, c)) => fail(line, format!("unexpected character {c:?}")),
        Some((end, _)) => Ok(end),
        None => Ok(text.len()),
    }
}
