//! Refuses code that nests too deeply to recurse on.

use oxc_span::Span;

use super::resolver::Resolver;
use crate::parse::{MAX_LINKS, MAX_NESTING, TOO_DEEP};

/// How far down the tree the walk is.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    nesting: u32,
    links: u32,
    /// Where the parent node and its `else` branch start. A child that starts there is a link.
    link_starts: [Option<u32>; 2],
}

impl Resolver<'_> {
    /// Runs `walk` on a statement, expression or pattern, unless that lies too deep.
    #[inline]
    pub fn descend(&mut self, span: Span, alternate: Option<Span>, walk: impl FnOnce(&mut Self)) {
        let outer = self.depth;
        let is_link = outer.link_starts.contains(&Some(span.start));
        let (nesting, links) = (outer.nesting + u32::from(!is_link), outer.links + u32::from(is_link));
        if nesting > MAX_NESTING {
            return self.refuse(span.start, TOO_DEEP);
        } else if links > MAX_LINKS {
            return self.refuse(span.start, "the chain is too long");
        }
        self.depth = Depth { nesting, links, link_starts: [Some(span.start), alternate.map(|it| it.start)] };
        walk(self);
        self.depth = outer;
    }
}
