//! The reasons for which a site is slow, and their remedies.

use alloc::string::String;
use alloc::vec::Vec;

use hidden_class_shapes::Position;

/// One reason for which a site is slow. `Display` gives its text, with its share if that is several shapes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// Which sort of reason.
    pub kind: CauseKind,
    /// Its commonest example, in plain words.
    pub text: String,
    /// The places that the text names.
    pub positions: Vec<Position>,
    /// How many of the site's shapes it sets apart, among the 256 commonest.
    pub shapes: usize,
    /// How many of the site's accesses it bears on.
    pub accesses: u64,
    /// Whether the site has more shapes than were compared.
    pub(super) is_sample: bool,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident, $name:literal, $remedy:literal;)*) => {
        /// A sort of [`Cause`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum CauseKind {
            $($(#[$doc])* $kind,)*
        }

        impl CauseKind {
            /// A word for it that stays the same from one version to the next.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            /// What the program's author can do about it.
            pub fn remedy(self) -> &'static str {
                match self {
                    $(Self::$kind => $remedy,)*
                }
            }
        }
    };
}

kinds! {
    /// The same properties were added in different orders.
    Order, "order", "Add the properties in the same order everywhere, best in one constructor or literal.";
    /// Some objects lack properties that others have.
    Optional, "optional", "Give every object the property before it is first used, with an empty value if need be.";
    /// Some objects have lost a property that others still have.
    Deleted, "deleted", "Assign an empty value instead of deleting the property.";
    /// Objects have much in common, and each has properties that another lacks.
    Variants, "variants",
        "Give all variants the same properties, or move those that differ into an object of their own.";
    /// Objects have little in common.
    Unrelated, "unrelated", "Give each kind of object its own copy of this code, or pass it the value instead.";
    /// Objects get computed keys.
    Growth, "growth", "Use a map for keys that vary, and a literal or a constructor for those that do not.";
    /// A property has different attributes, or only some objects are extensible.
    Attributes, "attributes", "Define the property, and freeze or seal the object, in the same way every time.";
    /// Objects have different prototypes or classes.
    Prototypes, "prototypes",
        "If the site is hot, make these objects with one constructor, or give each kind its own copy of this code.";
    /// One place makes prototype after prototype.
    FreshPrototypes, "fresh-prototypes", "Make the class or prototype once, outside the code that runs repeatedly.";
    /// Objects are dictionaries.
    Dictionary, "dictionary", "Keep keys that come and go in a map, and fixed properties in an object of their own.";
    /// Changes to prototypes withdrew the site's answers.
    Invalidation, "invalidation",
        "Finish setting up prototypes before the hot code runs. Overwriting a value there is free.";
    /// Look-ups reached an object that [intercepts](crate::Host::intercepts) them.
    Intercepted, "intercepted", "Read what the hot code needs from the proxy once, into an ordinary object.";
    /// The site kept missing on shapes that it knew.
    Uncached, "uncached", "Use a map for keys that seldom repeat, and do not add to prototypes in hot code.";
}
