//! The kinds of cell, and the built-in classes.
//!
//! One line declares a kind of object. From it come the [`Kind`], its class in the library's hierarchy,
//! and that class's [`Metadata`], which is what the collector and brand checks go by. The metadata is
//! also a constant, so that a check against a known kind compiles to one comparison.

use hidden_class_meta::{Class, Declared, declare};

/// What the engine attaches to each built-in class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Metadata {
    /// The values that an instance has after its one inline slot. The collector traces them.
    fields: usize,
    /// One bit for the class's own kind, and one for that of each subclass.
    subclasses: u64,
}

macro_rules! kinds {
    (
        $($(#[$cell_doc:meta])* $cell:ident,)*
        @objects {
            $($(#[$doc:meta])* $kind:ident $(as $class:ident)? $(: $parent:ident)? [$fields:literal] $($modifier:ident)?,)*
        }
    ) => {
        /// What a cell is. The kinds from `Plain` on are objects, and those from `Function` on can be called.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Kind {
            $($(#[$cell_doc])* $cell,)*
            $($(#[$doc])* $kind,)*
        }

        /// By kind: the number of fields, and the parent if there is one.
        const DECLARED: &[(usize, &[Kind])] =
            &[$({ let _ = Kind::$cell; (0, &[]) },)* $(($fields, &[$(Kind::$parent)?]),)*];

        /// Types that only stand for the classes.
        mod brands {
            use super::{Kind, declare};
            $(brand!($kind $(as $class)? $(: $parent)? [$($modifier)?]);)*
        }

        impl Kind {
            /// The built-in class of an object of this kind. Other cells have the root's.
            pub fn class(self) -> &'static Class {
                match self {
                    $(Self::$kind => brands::$kind::class(),)*
                    _ => Class::root(),
                }
            }

            #[cfg(test)]
            const OBJECTS: &[Self] = &[$(Self::$kind),*];
        }
    };
}

macro_rules! brand {
    ($kind:ident as $class:ident []) => {
        pub(super) struct $class;
        pub(super) type $kind = $class;
        declare!(class $class {} with Kind::$kind.metadata());
    };
    ($kind:ident: $parent:ident [$($modifier:ident)?]) => {
        pub(super) struct $kind($parent);
        declare!($($modifier)? class $kind extends $parent as 0 {} with Kind::$kind.metadata());
    };
}

kinds! {
    /// Zeroed memory that has not been handed out.
    Free,
    /// A fixed number of values.
    Values,
    /// A fixed number of plain words.
    Words,
    /// A string of one-byte units.
    Latin1,
    /// A string of two-byte units.
    Utf16,
    /// Two strings joined.
    Rope,
    /// A symbol, or a private name.
    Symbol,
    /// An instance of a value class that does not fit in the value word.
    Instance,
    /// A Rust value.
    Boxed,

    // Kind: parent [number of fields]
    @objects {
        /// An ordinary object.
        Plain as Object [0],
        /// An error object.
        Error: Plain [0],
        /// A primitive as an object. Field: the primitive.
        Wrapper: Plain [1],
        /// An interface that value classes can implement. Field: its class.
        Interface: Plain [1],
        /// An object that holds the host's data. Fields: its owner, the number of its class, and its proxy.
        Host: Plain [3],
        /// A date. Field: the time.
        Date: Plain [1],
        /// An iterator over an array. Fields: the array, the next index, and what it gives.
        ArrayIterator: Plain [3],
        /// A generator, or the hidden state of an async function. Four fields, for the VM to use.
        Coroutine: Plain [4],
        /// An iterator that is made of others. Its fields are for the VM to use.
        IteratorHelper: Plain [6],
        /// An iterator over a string. Fields: the string, and the next position.
        StringIterator: Plain [2],
        /// A regular expression. Field: its compiled pattern.
        RegExp: Plain [1],
        /// An iterator over matches. Fields: the regular expression, the string, and how it steps.
        RegExpIterator: Plain [3],
        /// A promise. Fields: its state, and its result or reactions.
        Promise: Plain [2],
        /// A map. It and the next three have the four fields of a hash table.
        Map: Plain [4],
        /// A set.
        Set: Plain [4],
        /// A map that does not keep its keys alive.
        WeakMap: Plain [4],
        /// A set that does not keep its keys alive.
        WeakSet: Plain [4],
        /// An iterator over a map. Fields: the map, two for its place, and what it gives.
        MapIterator: Plain [4],
        /// An iterator over a set, with the same fields.
        SetIterator: Plain [4],
        /// An array. Fields: the elements, and the length.
        Array: Plain [2],
        /// An `arguments` object, with the fields of an array.
        Arguments: Plain [2],
        /// A proxy for an object that is no function, with the fields of a `CallableProxy`.
        Proxy: Plain [4],
        /// Anything that can be called. No cell has this very kind.
        Function: Plain [0] abstract,
        /// A function of a script. Fields: its code and scope. It also remembers what it constructs.
        Closure: Function [2],
        /// A function written in Rust. Four fields, for the VM to use.
        Native: Function [4],
        /// The constructor of a value class. One more field: the number of the class.
        ValueClass: Native [5],
        /// The constructor of one of the host's classes.
        HostClass: Native [4],
        /// A proxy for a function. It is called as a `Native` is, and has as many fields.
        CallableProxy: Native [4],
    }
}

/// A header has room for this many kinds.
pub(super) const MAX_KINDS: usize = 64;

const METADATA: [Metadata; MAX_KINDS] = {
    let mut table = [Metadata { fields: 0, subclasses: 0 }; MAX_KINDS];
    // Backwards, so that a class has all its subclasses before it passes them to its parent.
    let mut kind = DECLARED.len();
    while kind > 0 {
        kind -= 1;
        let (fields, parent) = DECLARED[kind];
        table[kind] = Metadata { fields, subclasses: table[kind].subclasses | 1 << kind };
        if let [parent] = *parent {
            assert!((parent as usize) < kind, "a kind comes after its parent");
            assert!(DECLARED[parent as usize].0 <= fields, "a kind has its parent's fields");
            table[parent as usize].subclasses |= table[kind].subclasses;
        }
    }
    let functions = table[Kind::Function as usize].subclasses;
    assert!(
        functions.count_ones() as usize == DECLARED.len() - Kind::Function as usize,
        "functions come last"
    );
    table
};

impl Kind {
    /// The metadata of the kind's [class](Self::class).
    #[inline]
    const fn metadata(self) -> Metadata {
        METADATA[self as usize]
    }

    /// Whether the kind's class is that of `other`, or a subclass: the brand check.
    #[inline]
    pub const fn is_a(self, other: Self) -> bool {
        other.metadata().subclasses >> self as u8 & 1 != 0
    }

    #[inline]
    pub(crate) const fn fields(self) -> usize {
        self.metadata().fields
    }

    #[inline]
    pub(crate) const fn is_proxy(self) -> bool {
        matches!(self, Self::Proxy | Self::CallableProxy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_constants_agree_with_the_classes() {
        for &kind in Kind::OBJECTS {
            assert_eq!(kind.class().extension(), Some(&kind.metadata()));
            for &other in Kind::OBJECTS {
                assert_eq!(
                    kind.is_a(other),
                    kind.class().is_subclass_of(other.class()),
                    "{kind:?}, {other:?}"
                );
            }
        }
    }
}
