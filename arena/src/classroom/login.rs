//! A student's login, in the one form in which logins are compared, and the same for people's names.
//! It touches nothing.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// A login without its letter case, its domain, or the `#` that Brightspace puts before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Login(String);

impl Login {
    /// `s01`, `S01@campus.example`, `CAMPUS\s01` and `#s01` all give the same.
    pub fn new(text: &str) -> Self {
        let user = text.split('@').next().unwrap_or_default();
        // A name that is safe to show has escapes such as `\u{1b}`, and those start no login.
        let user =
            user.split_once('\\').filter(|(_, rest)| !rest.contains('{')).map_or(user, |(_, rest)| rest);
        Self(user.trim().trim_start_matches('#').to_lowercase().nfc().collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The login as a part of a file's name, which can't lead out of a folder.
    pub fn for_file_name(&self) -> String {
        for_file_name(&self.0)
    }
}

impl From<String> for Login {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// About 100 bytes of `text`, with only letters, digits, `_`, `.` and `-`. It starts with a letter or a digit.
pub(crate) fn for_file_name(text: &str) -> String {
    let text: String = text.nfc().collect();
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let name = joined.trim_start_matches(|c: char| !c.is_alphanumeric());
    let name: String = name.char_indices().take_while(|&(at, _)| at < 100).map(|(_, c)| c).collect();
    if name.is_empty() { "x".to_owned() } else { name }
}

/// The words of a text in lower case and without accents, however those were encoded.
pub(super) fn plain_words(text: &str) -> Vec<String> {
    let bare: String = text.nfkd().filter(|&c| !unicode_normalization::char::is_combining_mark(c)).collect();
    let bare = bare.to_lowercase().replace(['\'', '’'], "");
    bare.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The same for `Zoë Müller` as for `muller, zoe`.
pub(super) fn name_key(name: &str) -> String {
    let mut words = plain_words(name);
    words.sort();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_spelling_of_an_account_is_one_login() {
        for text in ["s01", " S01 ", "s01@campus.example", r"CAMPUS\s01", r"CAMPUS\S01@example", "#s01"] {
            assert_eq!(Login::new(text).as_str(), "s01", "{text}");
        }
        assert_eq!(Login::new("zoe\u{308}"), Login::new("ZOË"));
        assert_eq!(name_key("Zoe\u{308} O’Müller"), name_key("omuller, ZOE"));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_file_name_is_never_a_path_or_hidden(text in "[./\\\\a é\u{0}~-]{0,200}") {
            let name = for_file_name(&text);
            prop_assert!(name.starts_with(char::is_alphanumeric) && !name.contains(['/', '\\', '\0']) && name.len() < 110);
        }
    }
}
