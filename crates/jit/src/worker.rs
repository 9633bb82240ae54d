//! The thread that compiles for all the VMs of a process. It starts with the first job.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock, Weak};
use std::thread;

use crate::backend::{Backend, Executable};
use crate::{Compiled, Error, Snapshot, build};

type Outcome = Result<Compiled, Error>;

/// Code that is on its way. Dropping it withdraws the request.
pub struct Job {
    result: Receiver<Outcome>,
    _wanted: Arc<()>,
}

struct Request {
    snapshot: Snapshot,
    result: Sender<Outcome>,
    wanted: Weak<()>,
}

fn no_thread() -> Outcome {
    Err(Error::Unavailable("its thread is not running".into()))
}

impl Job {
    /// The outcome, once. It is `None` until then, unless this is to `wait`.
    pub fn finish(&self, wait: bool) -> Option<Outcome> {
        match self.result.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(std::sync::mpsc::TryRecvError::Empty) if !wait => None,
            Err(_) => Some(self.result.recv().unwrap_or_else(|_| no_thread())),
        }
    }
}

/// Starts to compile.
pub fn submit(snapshot: Snapshot) -> Job {
    static QUEUE: OnceLock<Sender<Request>> = OnceLock::new();
    let queue = QUEUE.get_or_init(|| {
        let (queue, requests) = channel();
        // Without the thread, each request is dropped, and its job says so.
        let _ = thread::Builder::new().name("hcjs-jit".into()).spawn(|| serve(requests));
        queue
    });
    let ((sender, result), wanted) = (channel(), Arc::new(()));
    let _ = queue.send(Request { snapshot, result: sender, wanted: Arc::downgrade(&wanted) });
    Job { result, _wanted: wanted }
}

/// It never returns, so the trampoline outlives all the code that calls it.
fn serve(requests: Receiver<Request>) {
    let mut tools = Backend::new().and_then(|mut backend| Ok((backend.trampoline()?, backend)));
    for request in requests.iter().filter(|request| request.wanted.strong_count() > 0) {
        let outcome = match &mut tools {
            Ok((trampoline, backend)) => {
                catch_unwind(AssertUnwindSafe(|| compile(&request.snapshot, trampoline, backend)))
                    .unwrap_or_else(|_| Err(Error::Internal("it has panicked".into())))
            }
            Err(error) => Err(error.clone()),
        };
        let _ = request.result.send(outcome);
    }
}

fn compile(snapshot: &Snapshot, trampoline: &Executable, backend: &mut Backend) -> Outcome {
    let (function, guards, exits) = build::function(snapshot, trampoline.address() as u64)?;
    Ok(Compiled { code: backend.emit(function)?, guards, exits })
}
