//! Listing keys: indices in ascending order, and then strings and then symbols, each in the order they
//! were added. Private names are never listed.

use hidden_class_heap::{Attributes, Key, Kind, Object, Value, Values};
use hidden_class_ic::Caching;
use hidden_class_shapes::ShapeId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::vm::Vm;

/// What `for`-`in` visits in objects of one shape.
#[derive(Clone, Copy)]
pub(crate) struct KeyList {
    /// As [stored](Key::stored) keys.
    pub(crate) keys: Values,
    /// Whether all are strings that the shape itself has, and so exist while the object keeps that shape.
    pub(crate) fixed_by_shape: bool,
}

/// The lists, each with the prototype epoch that it was made in. They are old and not roots, so every
/// major collection empties this.
#[derive(Default)]
pub(crate) struct KeyLists(FxHashMap<ShapeId, (u64, KeyList)>);

impl KeyLists {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Vm {
    /// The object's own keys, or only the enumerable ones that are no symbols, as [stored](Key::stored) keys.
    pub(crate) fn own_keys(&mut self, object: Object, enumerable_only: bool) -> Values {
        let keys =
            self.list_own(object).into_iter().filter(|&(_, enumerable)| enumerable || !enumerable_only);
        self.heap.values_from(&keys.map(|(key, _)| key.stored()).collect::<Vec<_>>())
    }

    /// Each key, with whether `for`-`in` visits it.
    fn list_own(&mut self, object: Object) -> Vec<(Key, bool)> {
        self.wake(object);
        let text = (object.kind() == Kind::Wrapper).then(|| object.field(0)).and_then(Value::as_string);
        let elements = object.elements().into_iter().flat_map(Values::iter).take(object.length() as usize);
        let dense = elements.zip(0..).filter_map(|(value, index)| value.present().map(|_| index));
        let indices =
            dense.chain(0..text.map_or(0, |text| text.len() as u32)).map(|index| (Key::index(index), true));
        let named = self.shape_of(object).iter().filter(|(key, _)| !key.is_private()).map(|(&key, p)| {
            (key, p.attributes.contains(Attributes::ENUMERABLE) && key.as_symbol().is_none())
        });
        let mut keys: Vec<_> = indices.chain(named).collect();
        if object.is_irregular() || keys.iter().any(|(key, _)| key.as_symbol().is_some()) {
            keys.sort_by_key(|(key, _)| (key.as_index().unwrap_or(u32::MAX), key.as_symbol().is_some()));
        }
        keys
    }

    /// The enumerable keys of an object and its prototypes, except those that a nearer one hides.
    pub(crate) fn enumerable_keys(&mut self, object: Object) -> KeyList {
        self.wake(object);
        let (shape, epoch, caching) =
            (object.shape(), self.heap.model.prototype_epoch(), self.heap.model.caching());
        let only_named = !(object.is_irregular() || object.length() > 0 || self.indexed_prototypes);
        let cacheable = only_named && !shape.is_dictionary() && caching != Caching::Off;
        let cached =
            self.key_lists.0.get(&shape).filter(|known| cacheable && known.0 == epoch).map(|known| known.1);
        if let Some(list) = cached.filter(|_| caching == Caching::On) {
            return list;
        }
        let (keys, own) = self.list_enumerable(object);
        assert!(
            cached.is_none_or(|list| list.keys.iter().eq(keys.iter().copied())),
            "stale cache: the keys of {shape:?}"
        );
        let list = cached.unwrap_or_else(|| KeyList {
            keys: self.heap.values_from(&keys),
            fixed_by_shape: cacheable && own == keys.len(),
        });
        if cacheable {
            self.heap.tenure(list.keys.into());
            self.key_lists.0.insert(shape, (epoch, list));
        }
        list
    }

    /// The keys, and how many of them are the object's own.
    fn list_enumerable(&mut self, object: Object) -> (Vec<Value>, usize) {
        let own = self.list_own(object);
        let mut keys: Vec<_> =
            own.iter().filter(|(_, enumerable)| *enumerable).map(|(key, _)| key.stored()).collect();
        let own_count = keys.len();
        // The hiding keys are gathered only once some prototype has an enumerable one.
        let (mut nearer, mut hidden) = (own, FxHashSet::default());
        let mut next = self.prototype_of(object);
        while let Some(prototype) = next {
            let inherited = self.list_own(prototype);
            for &(key, _) in inherited.iter().filter(|(_, enumerable)| *enumerable) {
                hidden.extend(nearer.drain(..).map(|(key, _)| key));
                keys.extend((!hidden.contains(&key)).then_some(key.stored()));
            }
            nearer.extend(inherited);
            next = self.prototype_of(prototype);
        }
        (keys, own_count)
    }
}
