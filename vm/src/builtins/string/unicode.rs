//! Normal forms, lone surrogates, and the order of a dictionary.

use hidden_class_heap::{Flat, Units, Value};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::this_text;
use crate::builtins::argument::given;
use crate::builtins::buffer::Buffer;
use crate::exception::JsResult;
use crate::function::Args;
use crate::vm::Vm;

/// The ASCII characters other than letters and digits, in Unicode's default order.
const PUNCTUATION: &str = "\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

fn is_ascii(text: Flat) -> bool {
    matches!(text.units(), Units::Latin1(bytes) if bytes.is_ascii())
}

fn has_lone_surrogate(text: Flat) -> bool {
    matches!(text.units(), Units::Utf16(units) if char::decode_utf16(units.iter().copied()).any(|unit| unit.is_err()))
}

/// Converts each run between lone surrogates as a whole, since characters depend on their neighbours.
pub(super) fn convert_runs(vm: &mut Vm, text: Flat, convert: impl Fn(&str) -> String) -> JsResult {
    let (mut buffer, mut run) = (Buffer::default(), String::new());
    let flush = |buffer: &mut Buffer, run: String| {
        buffer.push(Units::Utf16(&convert(&run).encode_utf16().collect::<Vec<_>>()));
    };
    for decoded in char::decode_utf16(text.units().iter()) {
        match decoded {
            Ok(character) => run.push(character),
            Err(lone) => {
                flush(&mut buffer, std::mem::take(&mut run));
                buffer.push_unit(lone.unpaired_surrogate());
            }
        }
    }
    flush(&mut buffer, run);
    buffer.finish(vm)
}

pub(super) fn normalize(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = this_text(vm, args)?;
    let form = given(args.get(0)).map(|form| vm.to_flat(form)).transpose()?;
    // With each goes the unit below which nothing changes.
    let (convert, stable): (fn(&str) -> String, u16) =
        match form.map(|form| form.units().to_string()).as_deref() {
            None | Some("NFC") => (|run| run.nfc().collect(), 0x300),
            Some("NFD") => (|run| run.nfd().collect(), 0xc0),
            Some("NFKC") => (|run| run.nfkc().collect(), 0xa0),
            Some("NFKD") => (|run| run.nfkd().collect(), 0xa0),
            _ => return Err(vm.range_error("The normal form must be NFC, NFD, NFKC or NFKD")),
        };
    if text.units().iter().all(|unit| unit < stable) {
        Ok(text.into())
    } else {
        convert_runs(vm, text, convert)
    }
}

pub(super) fn is_well_formed(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    Ok((!has_lone_surrogate(this_text(vm, args)?)).into())
}

pub(super) fn to_well_formed(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    let text = this_text(vm, args)?;
    Ok(if has_lone_surrogate(text) { vm.text(&text.units().to_string()).into() } else { text.into() })
}

/// Where a character stands, whatever its case: punctuation, digits, and then the rest by code point.
#[inline]
fn rank(character: char) -> u32 {
    let punctuation = (!character.is_ascii_alphanumeric()).then(|| PUNCTUATION.find(character)).flatten();
    let letter = || character.to_lowercase().next().unwrap_or(character);
    punctuation.map_or_else(|| PUNCTUATION.len() as u32 + u32::from(letter()), |rank| rank as u32)
}

/// There are no locales. Texts are ordered by their letters, then by accents, and then with lower case first.
pub(super) fn locale_compare(vm: &mut Vm, args: &Args<'_>) -> JsResult {
    fn compare<I: Iterator<Item = char> + Clone>([a, b]: [I; 2]) -> std::cmp::Ordering {
        let is_accent = |character: char| !character.is_ascii() && is_combining_mark(character);
        let letters = |text: &I| text.clone().filter(move |&character| !is_accent(character)).map(rank);
        let accents = |text: &I| text.clone().map(move |character| is_accent(character).then_some(character));
        let cases = |text: I| text.map(|character| (character.is_uppercase(), character));
        letters(&a)
            .cmp(letters(&b))
            .then_with(|| accents(&a).cmp(accents(&b)))
            .then_with(|| cases(a).cmp(cases(b)))
    }
    let texts = [this_text(vm, args)?, vm.to_flat(args.get(0))?];
    let order = if texts.into_iter().all(is_ascii) {
        let [a, b] = texts.each_ref().map(Flat::units);
        let same = a.iter().zip(b.iter()).take_while(|(a, b)| a == b).count();
        compare([a, b].map(|text| text.slice(same..text.len()).iter().map(|unit| char::from(unit as u8))))
    } else {
        let characters = texts.each_ref().map(|text| char::decode_utf16(text.units().iter()));
        compare(
            characters.map(|text| text.map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).nfd()),
        )
    };
    Ok(Value::int(order as i32))
}
