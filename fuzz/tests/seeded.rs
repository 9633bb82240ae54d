//! Each target, on a few cases that are the same on every run.

use hidden_class_fuzz::{classes, properties, seeded};

#[test]
fn properties_agree_with_ordered_lists() {
    seeded(200).for_each(|bytes| properties::check(&bytes));
}

#[test]
fn classes_agree_with_a_search_and_call_sites_with_binding_afresh() {
    seeded(200).for_each(|bytes| classes::check(&bytes));
}

#[cfg(feature = "engine")]
#[test]
fn scripts_log_the_same_in_every_mode() {
    seeded(100).for_each(|bytes| hidden_class_fuzz::scripts::check(&bytes));
}

#[cfg(feature = "engine")]
#[test]
fn parsers_agree_with_their_oracles() {
    // Random ASCII would make nearly every text invalid, so here they are all pieces.
    for bytes in seeded(600) {
        hidden_class_fuzz::parsers::check(&Vec::from_iter(bytes.iter().map(|byte| byte | 128)));
    }
}

#[cfg(feature = "engine")]
#[test]
fn damaged_assemblies_are_refused_or_safe() {
    seeded(1000).for_each(|bytes| hidden_class_fuzz::assemblies::check(&bytes[..4 + bytes.len() % 12]));
}
