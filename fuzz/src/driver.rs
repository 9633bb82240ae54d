//! What every target shares: drawing steps from bytes, and cutting a failure down to a few of them.

use std::fmt::{Debug, Write};
use std::panic::{self, AssertUnwindSafe};

use arbitrary::Unstructured;

/// One step of a case. Its `Debug` is Rust, so that a failure can be pasted into a test.
pub trait Driver: Clone + Debug {
    /// The most steps in a case.
    const MAX_STEPS: usize;

    /// Makes a step of some bytes.
    fn draw(dice: &mut Dice<'_>) -> Self;

    /// Runs a case, and panics if anything is wrong. `setting` picks the budgets or modes.
    fn run(setting: u8, steps: &[Self]);

    /// The setting and the steps that these bytes stand for.
    fn case(bytes: &[u8]) -> (u8, Vec<Self>) {
        let mut dice = Dice(Unstructured::new(bytes));
        let setting = dice.byte();
        let steps = std::iter::from_fn(|| (!dice.0.is_empty()).then(|| Self::draw(&mut dice)));
        (setting, steps.take(Self::MAX_STEPS).collect())
    }

    /// Runs the case of these bytes.
    ///
    /// # Panics
    /// If it fails, with a call of `run` from which no step can be left out.
    fn check(bytes: &[u8]) {
        let (setting, mut steps) = Self::case(bytes);
        let fails =
            |steps: &[Self]| panic::catch_unwind(AssertUnwindSafe(|| Self::run(setting, steps))).is_err();
        // libFuzzer's hook would abort at once.
        let hook = cfg!(feature = "libfuzzer").then(panic::take_hook);
        let failed = fails(&steps);
        if failed {
            shorten(&mut steps, fails);
        }
        hook.into_iter().for_each(panic::set_hook);
        if failed {
            let mut call = format!("{}::run({setting}, &[\n", std::any::type_name::<Self>());
            steps.iter().for_each(|step| _ = writeln!(call, "    {step:?},"));
            panic!("this fails:\n{call}]);");
        }
    }
}

/// Leaves out runs of steps, from long to short, for as long as the rest fails.
fn shorten<S: Clone>(steps: &mut Vec<S>, fails: impl Fn(&[S]) -> bool) {
    let mut len = steps.len().div_ceil(2);
    while len > 0 {
        let before = steps.len();
        for start in (0..before).step_by(len).rev() {
            let rest = [&steps[..start], &steps[steps.len().min(start + len)..]].concat();
            if fails(&rest) {
                *steps = rest;
            }
        }
        len = if steps.len() < before { len.min(steps.len()) } else { len / 2 };
    }
}

/// Choices. When its bytes run out, it always makes the first.
pub struct Dice<'a>(Unstructured<'a>);

impl Dice<'_> {
    pub(crate) fn byte(&mut self) -> u8 {
        self.0.arbitrary().unwrap_or_default()
    }

    pub(crate) fn flip(&mut self) -> bool {
        self.byte() & 1 == 1
    }

    pub(crate) fn below(&mut self, end: usize) -> usize {
        self.0.choose_index(end).unwrap_or_default()
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// The bytes of `count` cases, the same on every run.
pub fn seeded(count: u64) -> impl Iterator<Item = Vec<u8>> {
    (0..count).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..random.u32(16..800)).map(|_| random.u8(..)).collect()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failure_is_cut_down_to_what_it_needs() {
        let mut steps = Vec::from_iter(0..100);
        super::shorten(&mut steps, |steps| [3, 50, 51, 99].iter().all(|needed| steps.contains(needed)));
        assert_eq!(steps, [3, 50, 51, 99]);
    }
}
