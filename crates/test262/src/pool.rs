//! Sharing the tests out among workers, and showing progress.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::Outcome;
use crate::worker::Worker;

const REDRAW: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

/// The outcome of each test, in their order.
pub fn run(tests: &[String], jobs: NonZeroUsize) -> io::Result<Vec<Outcome>> {
    let next = &AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, jobs.get().min(tests.len())) {
            scope.spawn(move || {
                let mut worker = Worker::default();
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .take_while(|&index| index < tests.len())
                    .try_for_each(|index| sender.send((index, worker.run(&tests[index]))))
            });
        }
        let mut outcomes = vec![Outcome::OutOfScope; tests.len()];
        let (on_terminal, mut drawn, mut failed) = (io::stderr().is_terminal(), Instant::now(), 0);
        for (done, (index, outcome)) in receiver.into_iter().enumerate() {
            outcomes[index] = outcome?;
            failed += usize::from(matches!(outcomes[index], Outcome::Failed(_)));
            if on_terminal && drawn.elapsed() > REDRAW {
                eprint!("{CLEAR_LINE}{done} of {} files, {failed} failed", tests.len());
                drawn = Instant::now();
            }
        }
        if on_terminal {
            eprint!("{CLEAR_LINE}");
        }
        Ok(outcomes)
    })
}
