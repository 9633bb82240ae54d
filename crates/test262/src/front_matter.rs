//! What a test says about itself, in the YAML between `/*---` and `---*/`.
//!
//! The keys that matter hold only plain words, so it is enough to split their text into words.

#[derive(Debug, Default, PartialEq, Eq)]
pub struct FrontMatter<'a> {
    pub flags: Vec<&'a str>,
    pub includes: Vec<&'a str>,
    pub features: Vec<&'a str>,
    /// The type of the error that the test must end with.
    pub negative: Option<&'a str>,
}

impl<'a> FrontMatter<'a> {
    pub fn of(source: &'a str) -> Option<Self> {
        let yaml = source.split_once("/*---")?.1.split_once("---*/")?.0;
        let (mut matter, mut key) = (Self::default(), "");
        for mut line in yaml.split(['\n', '\r']) {
            if line.starts_with(char::is_alphabetic) {
                (key, line) = line.split_once(':').unwrap_or_default();
            }
            let content = line.split('#').next().unwrap_or_default();
            let mut words =
                content.split([' ', '\t', ',', '[', ']']).filter(|word| !["", "-"].contains(word));
            match key {
                "flags" => matter.flags.extend(words),
                "includes" => matter.includes.extend(words),
                "features" => matter.features.extend(words),
                "negative" if words.any(|word| word == "type:") => matter.negative = words.next(),
                _ => {}
            }
        }
        Some(matter)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_kinds_of_list_and_skips_prose() {
        let source = "/*---\ninfo: |\n  flags: [raw]\nflags: [async, noStrict] # why\nincludes:\n  - a.js\n  - b.js\n\
                      negative:\r  phase: parse\r  type: SyntaxError\nfeatures: [\n  x-y,\n  Z.z]\n---*/";
        let expected = FrontMatter {
            flags: vec!["async", "noStrict"],
            includes: vec!["a.js", "b.js"],
            features: vec!["x-y", "Z.z"],
            negative: Some("SyntaxError"),
        };
        assert_eq!(FrontMatter::of(source), Some(expected));
        assert_eq!(FrontMatter::of("1 + 1"), None);
    }
}
