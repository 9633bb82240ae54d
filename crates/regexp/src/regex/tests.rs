//! Random patterns must give what regress alone gives, whatever stands in front of it.

use fastrand::Rng;

use super::*;
use crate::backtracker;

const ATOMS: &[&str] = &[
    "a", "a", "b", "b", "c", "ab", "A", "é", "ÿ", "µ", "Ā", "k", "😀", " ", "\\n", ".", "\\w", "\\W", "\\s",
    "\\d", "[ab]", "[^a]", "[a-cé]", "[^]", "[]", "[\\S\\n]", "\\p{Ll}", "\\1", "\\2", "\\8",
];
const ASSERTIONS: &[&str] = &["^", "^", "$", "\\b", "\\B"];
const OPENERS: &[&str] = &["(", "(", "(", "(?:", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!"];
const REPEATS: &[&str] = &["*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{0}"];
const UNITS: &str = "aaaabbbcAB1 8\n\r\x01éÉÿµĀŸ\u{212a}\u{2028}😀";

fn pattern(rng: &mut Rng, depth: u32) -> String {
    let pick = |rng: &mut Rng, from: &[&'static str]| from[rng.usize(..from.len())];
    let term = |rng: &mut Rng| {
        let atom = match rng.u32(..10) {
            0 => return pick(rng, ASSERTIONS).into(),
            1..4 if depth > 0 => format!("{}{})", pick(rng, OPENERS), pattern(rng, depth - 1)),
            _ => pick(rng, ATOMS).into(),
        };
        if rng.u32(..3) == 0 { atom + pick(rng, REPEATS) } else { atom }
    };
    let shared = if rng.u32(..4) == 0 { term(rng) } else { String::new() };
    let sequence = |rng: &mut Rng| (0..rng.u32(..4)).fold(shared.clone(), |so_far, _| so_far + &term(rng));
    (0..rng.u32(..4).max(1)).map(|_| sequence(rng)).collect::<Vec<_>>().join("|")
}

fn check(regex: &Regex, reference: &regress::Regex, rng: &mut Rng) {
    let alphabet: Vec<char> = UNITS.chars().take([7, 19, usize::MAX][rng.usize(..3)]).collect();
    let subject: String = (0..rng.u32(..10)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
    let wide: Vec<u16> = subject.encode_utf16().collect();
    let narrow: Option<Vec<u8>> = wide.iter().map(|&unit| unit.try_into().ok()).collect();
    let text = narrow.as_deref().map_or(Text::Utf16(&wide), Text::Latin1);
    let (skipped, sticky) = (if rng.bool() { 0 } else { rng.usize(..4) }, rng.u32(..4) == 0);
    let start = subject.chars().take(skipped).map(char::len_utf16).sum();
    let expected = match regex.flags().by_code_point() {
        true => reference.find_from_utf16(&wide, start).next(),
        false => reference.find_from_ucs2(&wide, start).next(),
    };
    let expected = expected.filter(|found| !sticky || found.start() == start);
    for (wanted, groups) in [(Wanted::Presence, 0), (Wanted::Span, 1), (Wanted::Groups, regex.groups())] {
        let (search, mut captures) = (Search { text, start, sticky, wanted }, Captures::default());
        let found = regex.find(search, || &wide, &mut captures);
        assert_eq!(
            found.then(|| (0..groups).map(|group| captures.get(group)).collect::<Vec<_>>()),
            expected.as_ref().map(|found| found.groups().take(groups).collect()),
            "/{}/{} on {subject:?} from {start}, sticky: {sticky}",
            regex.source.text,
            regex.flags(),
        );
    }
}

#[test]
fn every_tier_agrees_with_regress() {
    let (mut rng, mut automata, mut filters) = (Rng::with_seed(1), 0, 0);
    for _ in 0..3000 {
        let flags = Flags::parse("imsu".encode_utf16().filter(|_| rng.u32(..4) == 0)).unwrap();
        let Ok(regex) = Regex::new(pattern(&mut rng, 2).encode_utf16(), flags) else { continue };
        let reference = backtracker::compile(&regex.source.plain(0..regex.source.text.len()), flags).unwrap();
        for work in [0, usize::MAX] {
            regex.work.set(work);
            (0..12).for_each(|_| check(&regex, &reference, &mut rng));
        }
        automata += usize::from(regex.automaton.get().is_some_and(Option::is_some));
        filters += usize::from(regex.start().is_some());
    }
    assert!(automata > 500 && filters > 500, "{automata} automata and {filters} filters were tested");
}

#[test]
fn a_pattern_may_be_long_but_not_deep() {
    let compile =
        |pattern: String| Regex::new(pattern.encode_utf16(), Flags::default()).map(|regex| regex.groups());
    assert_eq!(compile("(a)|".repeat(20_000)), Ok(20_001));
    assert_eq!(compile("(".repeat(100) + &")*".repeat(100)), Ok(101));
    assert_eq!(compile("(".repeat(101)), Err(Error::Pattern("Nested too deeply: the limit is 100".into())));
}

#[test]
fn escapes_mean_code_units_without_the_unicode_flag() {
    for (pattern, units) in [
        (r"^\ud83d\ude00$", &[0xd83d, 0xde00][..]),
        (r"^[\ud800-\udbff\udc00-\udfff]$", &[0xdc01]),
        (r"^\ud800\u0041$", &[0xd800, 0x41]),
        (r"^\u{2}$", &[0x75, 0x75]),
    ] {
        let regex = Regex::new(pattern.encode_utf16(), Flags::default()).unwrap();
        let search = Search { text: Text::Utf16(units), start: 0, sticky: false, wanted: Wanted::Span };
        assert!(regex.find(search, || units, &mut Captures::default()), "{pattern}");
    }
}
