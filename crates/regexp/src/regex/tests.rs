//! Random patterns must give what regress gives, and the automaton what the backtracker gives.

use fastrand::Rng;

use super::*;
use crate::set;

const ATOMS: &[&str] = &[
    "a", "a", "b", "b", "c", "ab", "A", "é", "ÿ", "µ", "Ā", "k", "😀", " ", "\\n", ".", "\\w", "\\W", "\\s",
    "\\d", "[ab]", "[^a]", "[a-cé]", "[^]", "[]", "[\\S\\n]", "\\p{Ll}", "\\1", "\\2", "\\8",
];
const ASSERTIONS: &[&str] = &["^", "^", "$", "\\b", "\\B"];
const OPENERS: &[&str] = &["(", "(", "(", "(?:", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!"];
const REPEATS: &[&str] = &["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{0}"];
const UNITS: &str = "aaaabbbcAB1 8\n\r\x01éÉÿµĀŸ\u{2028}😀";

/// `loops` is how deeply repeated groups may nest.
fn pattern(rng: &mut Rng, depth: u32, loops: u32) -> String {
    let pick = |rng: &mut Rng, from: &[&'static str]| from[rng.usize(..from.len())];
    let term = |rng: &mut Rng| {
        let is_repeated = rng.u32(..3) == 0;
        let atom = match rng.u32(..10) {
            0 => return pick(rng, ASSERTIONS).into(),
            1..4 if depth > 0 && loops >= is_repeated.into() => {
                format!("{}{})", pick(rng, OPENERS), pattern(rng, depth - 1, loops - u32::from(is_repeated)))
            }
            _ => pick(rng, ATOMS).into(),
        };
        if is_repeated { atom + pick(rng, REPEATS) } else { atom }
    };
    let shared = if rng.u32(..4) == 0 { term(rng) } else { String::new() };
    let sequence = |rng: &mut Rng| (0..rng.u32(..4)).fold(shared.clone(), |so_far, _| so_far + &term(rng));
    (0..rng.u32(..4).max(1)).map(|_| sequence(rng)).collect::<Vec<_>>().join("|")
}

type Groups = Option<Vec<Option<std::ops::Range<usize>>>>;

fn regexes(rng: &mut Rng, loops: u32) -> impl Iterator<Item = Regex> {
    (0..3000).filter_map(move |_| {
        let flags = Flags::parse("imsu".encode_utf16().filter(|_| rng.u32(..4) == 0)).unwrap();
        Regex::new(pattern(rng, 2, loops).encode_utf16(), flags).ok()
    })
}

/// A text from this many of the first `UNITS`.
fn subject(rng: &mut Rng, letters: usize) -> String {
    let alphabet: Vec<char> = UNITS.chars().take(letters).collect();
    (0..rng.u32(..10)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect()
}

fn groups(regex: &Regex, text: Text<'_>, start: usize, sticky: bool) -> Groups {
    let mut captures = Captures::default();
    let found = regex
        .find(
            Search { text, start, sticky, wanted: Wanted::Groups, stop: &Default::default() },
            &mut captures,
        )
        .unwrap();
    found.then(|| (0..regex.groups()).map(|group| captures.get(group)).collect())
}

fn find(pattern: &str, units: &[u16]) -> Groups {
    groups(&Regex::new(pattern.encode_utf16(), Flags::default()).unwrap(), Text::Utf16(units), 0, false)
}

#[test]
fn the_backtracker_agrees_with_regress_where_loops_do_not_nest() {
    let mut rng = Rng::with_seed(1);
    for regex in regexes(&mut rng.fork(), 1) {
        let (source, flags) = (&regex.source, regex.flags());
        let reference = set::compile(&source.plain(0..source.text.len()), flags).unwrap();
        for letters in [7, 19, usize::MAX].repeat(4) {
            let (subject, sticky) = (subject(&mut rng, letters), rng.u32(..4) == 0);
            let wide: Vec<u16> = subject.encode_utf16().collect();
            let narrow: Option<Vec<u8>> = wide.iter().map(|&unit| unit.try_into().ok()).collect();
            let start = subject.chars().take(rng.usize(..6).saturating_sub(2)).map(char::len_utf16).sum();
            let expected = match flags.by_code_point() {
                true => reference.find_from_utf16(&wide, start).next(),
                false => reference.find_from_ucs2(&wide, start).next(),
            };
            assert_eq!(
                groups(&regex, narrow.as_deref().map_or(Text::Utf16(&wide), Text::Latin1), start, sticky),
                expected
                    .filter(|found| !sticky || found.start() == start)
                    .map(|found| found.groups().collect()),
                "/{}/{flags} on {subject:?} from {start}, sticky: {sticky}",
                source.text,
            );
        }
    }
}

#[test]
fn the_automaton_agrees_with_the_backtracker() {
    let (mut rng, mut automata) = (Rng::with_seed(2), 0);
    for regex in regexes(&mut rng.fork(), 2) {
        let Some(automaton) = regex.automaton(usize::MAX) else { continue };
        automata += 1;
        for letters in [7, 19].repeat(6) {
            let units: Vec<u8> = subject(&mut rng, letters).chars().map(|letter| letter as u8).collect();
            let (start, mut captures) = (rng.usize(..=units.len().min(1)), Captures::default());
            let expected = groups(&regex, Text::Latin1(&units), start, false);
            for count in [0, 1, regex.groups()] {
                let found = automaton.find(&units, start, count, &mut captures);
                assert_eq!(
                    found.then(|| (0..count).map(|group| captures.get(group)).collect::<Vec<_>>()).as_deref(),
                    expected.as_ref().map(|groups| &groups[..count]),
                    "/{}/{} on {units:?} from {start}",
                    regex.source.text,
                    regex.flags(),
                );
            }
        }
    }
    assert!(automata > 500, "only {automata} patterns were tested");
}

#[test]
fn nested_loops_keep_their_counts() {
    let find = |pattern, text: &str| find(pattern, &text.encode_utf16().collect::<Vec<_>>());
    assert_eq!(find("^(?:(a|ab)+c?)+d", "abd"), Some(vec![Some(0..3), Some(0..2)]));
    assert_eq!(find("^(?:(?:a|ab){2}c?)+$", "aab"), Some(vec![Some(0..3)]));
    assert_eq!(find("((a*|b)*)*c", "ab"), None);
}

#[test]
fn a_pattern_may_be_long_but_not_deep() {
    let compile =
        |pattern: String| Regex::new(pattern.encode_utf16(), Flags::default()).map(|regex| regex.groups());
    assert_eq!(compile("(a)|".repeat(20_000)), Ok(20_001));
    assert_eq!(compile("(".repeat(250) + &")*".repeat(250)), Ok(251));
    assert_eq!(compile("(".repeat(251)), Err(Error::Pattern("Nested too deeply: the limit is 250".into())));
}

#[test]
fn escapes_mean_code_units_without_the_unicode_flag() {
    for (pattern, units) in [
        (r"^\ud83d\ude00$", &[0xd83d, 0xde00][..]),
        (r"^[\ud800-\udbff\udc00-\udfff]$", &[0xdc01]),
        (r"^\ud800\u0041$", &[0xd800, 0x41]),
        (r"^\u{2}$", &[0x75, 0x75]),
    ] {
        assert!(find(pattern, units).is_some(), "{pattern}");
    }
}
