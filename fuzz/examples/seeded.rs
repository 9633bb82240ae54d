//! Runs generated scripts from seeds, with no sanitizer and no guidance: `seeded [SECONDS [FIRST SEED]]`.
//!
//! A sanitizer does not see into compiled code, and this tries many times as many scripts.

use std::time::{Duration, Instant};

fn main() {
    let argument =
        |at, default| std::env::args().nth(at).map_or(default, |text| text.parse().expect("a number"));
    let (end, first) = (Instant::now() + Duration::from_secs(argument(1, 1800)), argument(2, 0));
    let seeds = (first..).take_while(|_| Instant::now() < end);
    let check = |seed| {
        let (mut random, mut bytes) = (fastrand::Rng::with_seed(seed), [0; 1024]);
        random.fill(&mut bytes);
        hidden_class_fuzz::scripts::check(&bytes[..random.usize(..bytes.len())]);
    };
    println!("{} scripts gave the same in every mode", seeds.map(check).count());
}
