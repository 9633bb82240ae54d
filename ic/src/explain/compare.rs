//! How two shapes with the same root differ.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::iter::successors;

use hidden_class_shapes::Position;

use super::text::quoted_list;
use super::{CauseKind, Report, ShapeNode, Step};

/// A cause's kind, text and places.
pub(super) type Finding = (CauseKind, String, Vec<Option<Position>>);

#[derive(Clone, Copy)]
struct Property<'a> {
    key: &'a str,
    attributes: &'a str,
    position: Option<Position>,
    computed_at: Option<Position>,
    node: &'a ShapeNode,
}

/// A shared shape, written out.
pub(super) struct Listing<'a> {
    shape: usize,
    properties: Vec<Property<'a>>,
    sorted_keys: Vec<&'a str>,
    /// Where it was made to refuse new properties, if it does.
    closed: Option<Option<Position>>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(report: &'a Report, shape: usize) -> Self {
        let (mut properties, mut closed, mut literal) = (Vec::new(), None, None);
        for node in report.ancestry(shape).map(|node| &report.shapes[node]) {
            match &node.step {
                Step::Property { key, attributes } => {
                    // A literal adds all its keys, whoever was first to add the early ones.
                    literal = literal.or(node.position.filter(|_| node.listed));
                    let (position, computed_at) = (literal.or(node.position), node.usually_added(true));
                    properties.push(Property { key, attributes, position, computed_at, node });
                }
                Step::Closed => closed = Some(node.position),
                _ => {}
            }
        }
        properties.reverse();
        let mut sorted_keys: Vec<_> = properties.iter().map(|property| property.key).collect();
        sorted_keys.sort_unstable();
        Self { shape, properties, sorted_keys, closed }
    }

    fn has(&self, key: &str) -> bool {
        self.sorted_keys.binary_search(&key).is_ok()
    }

    /// Orders shapes by how like this one they are: by whether they have just its keys, and how many of them.
    pub(super) fn likeness(&self, other: &Self) -> (bool, usize) {
        let shared = self.sorted_keys.iter().filter(|key| other.has(key)).count();
        (self.sorted_keys == other.sorted_keys, shared)
    }

    /// Its properties that `other` has too, and the rest.
    fn split(&self, other: &Self) -> (Vec<Property<'a>>, Vec<Property<'a>>) {
        self.properties.iter().partition(|property| other.has(property.key))
    }
}

fn keys(properties: &[Property<'_>]) -> String {
    quoted_list(properties.iter().map(|property| property.key))
}

fn find<'a>(properties: &[Property<'a>], key: &str) -> Option<Property<'a>> {
    properties.iter().find(|property| property.key == key).copied()
}

impl Report {
    /// What sets `b` apart from the commoner `a`.
    pub(super) fn compare(&self, a: &Listing<'_>, b: &Listing<'_>) -> Vec<Finding> {
        let ((shared_a, only_a), (shared_b, only_b)) = (a.split(b), b.split(a));
        let keys_differ = match (&only_a[..], &only_b[..]) {
            ([], []) => None,
            (extra, []) => Some(self.missing(extra, a, b)),
            ([], extra) => Some(self.missing(extra, b, a)),
            (_, [first, ..]) if first.computed_at.is_some() => Some(self.growth(*first)),
            _ if shared_a.len() * 2 < a.properties.len().min(b.properties.len()) || shared_a.is_empty() => {
                return vec![self.unrelated(&a.properties, &b.properties)];
            }
            _ => Some(self.variants(&shared_a, &only_a, &only_b)),
        };
        let findings = [
            self.order(&shared_a, &shared_b),
            self.attributes(&shared_a, &shared_b).or_else(|| self.closure(a, b)),
            keys_differ,
        ];
        let findings: Vec<_> = findings.into_iter().flatten().collect();
        if findings.is_empty() { vec![self.namesakes(b)] } else { findings }
    }

    fn order(&self, a: &[Property<'_>], b: &[Property<'_>]) -> Option<Finding> {
        let (first, early) = a.iter().zip(b).find(|(a, b)| a.key != b.key)?;
        let (late, follower) = (find(a, early.key)?, find(b, first.key)?);
        let before = early.position.or(follower.position);
        let (key, other, after) = (early.key, first.key, self.place(late.position));
        let mut text =
            format!("`{key}` is added after `{other}` at {after}, and before it at {}", self.place(before));
        if follower.position != before {
            text += &format!(" (`{other}` follows at {})", self.place(follower.position));
        }
        Some((CauseKind::Order, text, vec![late.position, before, follower.position]))
    }

    fn attributes(&self, a: &[Property<'_>], b: &[Property<'_>]) -> Option<Finding> {
        let mut pairs = a.iter().filter_map(|a| Some((*a, find(b, a.key)?)));
        let (a, b) = pairs.find(|(a, b)| a.attributes != b.attributes)?;
        let [here, there] = [a, b].map(|property| {
            let words = if property.attributes.is_empty() { "plain" } else { property.attributes };
            format!("{words} at {}", self.place(property.position))
        });
        Some((
            CauseKind::Attributes,
            format!("`{}` is {here}, but {there}", a.key),
            vec![a.position, b.position],
        ))
    }

    fn closure(&self, a: &Listing<'_>, b: &Listing<'_>) -> Option<Finding> {
        let position = a.closed.xor(b.closed)?;
        let text = format!("Only some objects are closed to new properties, at {}", self.place(position));
        Some((CauseKind::Attributes, text, vec![position]))
    }

    fn missing(&self, extra: &[Property<'_>], larger: &Listing<'_>, smaller: &Listing<'_>) -> Finding {
        let (gained, lacking, keys) = (extra[0].node, &self.shapes[smaller.shape], keys(extra));
        let added = gained.usually_added(false).filter(|_| gained.additions > 1).or(extra[0].position);
        // A rare delete says little where objects are also made without the key, and often given it.
        let is_made_so = lacking.listed || lacking.additions > gained.additions;
        let is_aside = is_made_so && gained.additions > lacking.removals;
        // A delete's source has one more key, so no longer chain leads to `larger`.
        let removals =
            successors(self.shapes[smaller.shape].removal, |&(source, _)| self.shapes[source].removal);
        let (kind, text, position) = match removals
            .take(extra.len())
            .find(|&(source, _)| source == larger.shape && !is_aside)
        {
            Some((_, at)) => {
                let keys = if extra.len() == 1 { keys + " is" } else { keys + " are" };
                (CauseKind::Deleted, format!("{keys} deleted from some objects at {}", self.place(at)), at)
            }
            _ if extra[0].computed_at.is_some() => return self.growth(extra[0]),
            _ => (
                CauseKind::Optional,
                format!("Only some objects have {keys}, added at {}", self.place(added)),
                added,
            ),
        };
        (kind, text, vec![position])
    }

    fn growth(&self, Property { key, computed_at: position, .. }: Property<'_>) -> Finding {
        let place = self.place(position);
        let text =
            format!("Each computed key that is added at {place}, such as `{key}`, makes another shape");
        (CauseKind::Growth, text, vec![position])
    }

    fn variants(&self, shared: &[Property<'_>], a: &[Property<'_>], b: &[Property<'_>]) -> Finding {
        let [some, others] =
            [a, b].map(|extra| format!("{} at {}", keys(extra), self.place(extra[0].position)));
        let text = format!("Besides {}, some objects get {some}, and others {others}", keys(shared));
        (CauseKind::Variants, text, vec![a[0].position, b[0].position])
    }

    fn unrelated(&self, a: &[Property<'_>], b: &[Property<'_>]) -> Finding {
        let last = |properties: &[Property<'_>]| properties.last().and_then(|property| property.position);
        let [some, others] = [a, b].map(|all| format!("{} from {}", keys(all), self.place(last(all))));
        let text = format!("The objects have little in common: some have {some}, and others {others}");
        (CauseKind::Unrelated, text, vec![last(a), last(b)])
    }

    fn namesakes(&self, b: &Listing<'_>) -> Finding {
        let position = self.shapes[b.shape].position;
        let text =
            format!("Keys that read alike are different keys, as in the shape from {}", self.place(position));
        (CauseKind::Unrelated, text, vec![position])
    }
}
