//! Why a site is slow: its counters, the shapes that it meets, and where those part.
//!
//! After [`Model::explain`], the model keeps each site's answers for it, and leaves in the site only a ticket
//! that matches no shape. So every access takes the host's path for a miss, and is counted there as the hit or
//! miss that it would have been. A model that does not explain has nothing more to do on a hit.
//!
//! ```
//! use hidden_class_ic::explain::{KeyNames, Position};
//! use hidden_class_ic::{Host, LoadSite, Model};
//! use hidden_class_shapes::{Flags, Record};
//!
//! struct Vm;
//! impl Host for Vm {
//!     type Key = &'static str;
//!     type Attributes = Flags;
//!     type Class = ();
//!     type Object = usize;
//! }
//!
//! let mut model = Model::<Vm>::new();
//! model.explain(KeyNames(|key: &&str| key.to_string()));
//! let mut size = LoadSite::new("size");
//! for (line, keys) in [(3, ["colour", "size"]), (5, ["size", "colour"])] {
//!     model.set_position(Position(line));
//!     let mut object = Record::new(model.root(None, ()));
//!     for key in keys {
//!         model.add(&mut object, key, Flags::PLAIN, 0)?;
//!     }
//!     model.set_position(Position(9));
//!     model.lookup(&mut size, object.shape)?;
//! }
//! assert_eq!(model.counters(&size).shapes, 2);
//!
//! let report = model.report(|Position(line)| format!("line {line}"));
//! assert_eq!(report.sites[0].causes[0].text, "`size` is added after `colour` at line 3, and before it at line 5");
//! # Ok::<(), hidden_class_shapes::Error>(())
//! ```

mod cause;
mod compare;
mod diagnose;
mod dot;
mod names;
mod record;
mod report;
mod text;
mod tree;

use alloc::boxed::Box;
use alloc::string::String;

use hidden_class_shapes::ShapeId;
pub use hidden_class_shapes::{Conversions, DictionaryReason, Position};

pub use self::cause::{Cause, CauseKind};
pub use self::names::{KeyNames, Names};
pub(crate) use self::record::{Change, Recorder, note_change};
pub use self::report::{Access, Counters, Report, ShapeNode, SiteReport, Step};
pub use self::text::{Count, Printable, is_obeyed};
use crate::recent::Recent;
use crate::{Host, Model, SiteCache};

/// The records that [`Model::explain`] has room for.
pub const DEFAULT_CAPACITY: usize = 1 << 20;

impl<H: Host> Model<H> {
    /// Starts to record what sites meet, afresh. Call it before they run: one that is warm goes on hitting
    /// unseen. A recorded site looks [empty](crate::State::Empty), and each of its accesses is slow.
    ///
    /// The records hold names and no key or handle, so they keep nothing alive and need no tracing.
    pub fn explain(&mut self, names: impl Names<H> + 'static) {
        self.explain_within(DEFAULT_CAPACITY, names);
    }

    /// Like [`explain`](Self::explain), with room for `capacity` records. A site, a shape, a name, and a
    /// site's meeting with a shape each take one, of a few hundred bytes at most. What does not fit runs
    /// unrecorded, and the report [says so](Report::complete).
    pub fn explain_within(&mut self, capacity: usize, names: impl Names<H> + 'static) {
        self.shapes.keep_history();
        self.caches.recent = Recent::new();
        self.recorder = Some(Box::new(Recorder::new(capacity, Box::new(names))));
    }

    /// Whether [`explain`](Self::explain) has been called.
    #[inline]
    pub fn is_explaining(&self) -> bool {
        self.recorder.is_some()
    }

    /// Says where the program is, before it makes, changes or reads an object. A site has the position at
    /// which it first ran. It does nothing unless the model is explaining.
    #[inline]
    pub fn set_position(&mut self, position: impl Into<Option<Position>>) {
        self.shapes.set_position(position.into());
    }

    /// Names the prototype with this id, and so the objects that inherit from it, in place of [`Names::kind`].
    pub fn name_prototype(&mut self, prototype: ShapeId, name: &str) {
        if let Some(recorder) = &mut self.recorder {
            recorder.tree.name(prototype, name);
        }
    }

    /// Runs look-ups that are the host's own and no part of the program. Their sites are filled as usual.
    #[inline]
    pub fn unrecorded<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        let was_paused =
            self.recorder.as_mut().map(|recorder| core::mem::replace(&mut recorder.paused, true));
        let result = action(self);
        if let Some((recorder, was_paused)) = self.recorder.as_mut().zip(was_paused) {
            recorder.paused = was_paused;
        }
        result
    }

    /// What has been counted for a site: all zeros if it has not run while the model was explaining.
    pub fn counters<Op>(&self, site: &SiteCache<H, Op>) -> Counters {
        self.recorder.as_ref().and_then(|recorder| recorder.counters(site.ticket()?)).unwrap_or_default()
    }

    /// Analyses what has been recorded so far. `place` puts a position in words, such as `main.toy:3`.
    pub fn report(&mut self, place: impl FnMut(Position) -> String) -> Report {
        match &mut self.recorder {
            Some(recorder) => recorder.report(&self.shapes, place),
            None => Report::default(),
        }
    }
}
