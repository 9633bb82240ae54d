//! Which units are the same but for case, without the flag `u`. regress folds these as if it were set.

use std::sync::LazyLock;

/// The units that are not the lower case of their upper case, such as the final sigma.
static IRREGULAR: LazyLock<Vec<u32>> = LazyLock::new(|| {
    (0..=u16::MAX.into()).filter(|&unit| upper(unit) != unit && lower(upper(unit)) != unit).collect()
});

fn single(mut converted: impl ExactSizeIterator<Item = char>) -> Option<u32> {
    (converted.len() == 1).then(|| converted.next().map(u32::from))?
}

/// What a unit is compared as. Nothing else turns into ASCII.
fn upper(unit: u32) -> u32 {
    let upper = char::from_u32(unit).and_then(|character| single(character.to_uppercase()));
    upper.filter(|&upper| (upper < 0x80) == (unit < 0x80)).unwrap_or(unit)
}

fn lower(unit: u32) -> u32 {
    char::from_u32(unit).and_then(|character| single(character.to_lowercase())).unwrap_or(unit)
}

/// A unit and all that equal it, some more than once.
pub(crate) fn variants(unit: u32) -> impl Iterator<Item = u32> {
    let (common, irregular) = (upper(unit), if unit < 256 { &[][..] } else { &IRREGULAR });
    [unit, common, lower(common)]
        .into_iter()
        .chain(irregular.iter().copied())
        .filter(move |&other| upper(other) == common)
}
