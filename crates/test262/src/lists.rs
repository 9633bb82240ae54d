//! The two committed lists: which tests are in scope, and which of those are known to fail.

use std::collections::{BTreeMap, BTreeSet};

use toml::de::DeTable;

use crate::front_matter::FrontMatter;

/// Reads a TOML table whose values are all lists of strings.
fn lists(text: &str) -> BTreeMap<String, Vec<String>> {
    let table = DeTable::parse(text).expect("a committed list is valid TOML").into_inner();
    let read = |(name, list): (toml::Spanned<_>, toml::Spanned<toml::de::DeValue<'_>>)| {
        let items = list.get_ref().as_array()?.iter().map(|item| item.get_ref().as_str().map(String::from));
        Some((String::from(name.into_inner()), items.collect::<Option<_>>()?))
    };
    table.into_iter().map(read).collect::<Option<_>>().expect("a committed list holds only lists of strings")
}

pub fn known_failures() -> BTreeSet<String> {
    lists(include_str!("../known_failures.toml")).into_values().flatten().collect()
}

pub struct Scope(BTreeMap<String, Vec<String>>);

impl Scope {
    pub fn new() -> Self {
        Self(lists(include_str!("../conformance.toml")))
    }

    pub fn contains(&self, test: &FrontMatter<'_>) -> bool {
        [("skip_flags", &test.flags), ("skip_includes", &test.includes), ("skip_features", &test.features)]
            .iter()
            .all(|(list, words)| !self.0[*list].iter().any(|skipped| words.contains(&skipped.as_str())))
    }

    pub fn is_object_model(&self, test: &str) -> bool {
        let is_under = |folder: &String| test.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        self.0["object_model"].iter().any(is_under)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_matched_by_its_whole_name() {
        assert!(Scope::new().is_object_model("built-ins/Array/length.js"));
        assert!(!Scope::new().is_object_model("built-ins/ArrayBuffer/length.js"));
    }

    #[test]
    fn one_skipped_feature_puts_a_test_out_of_scope() {
        let with = |features| Scope::new().contains(&FrontMatter { features, ..FrontMatter::default() });
        assert!(with(vec!["Proxy"]));
        assert!(!with(vec!["Proxy", "BigInt"]));
    }

    #[test]
    fn each_known_failure_has_one_cause() {
        let listed = lists(include_str!("../known_failures.toml")).into_values().flatten().count();
        assert_eq!(known_failures().len(), listed);
    }
}
