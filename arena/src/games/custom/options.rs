//! The options of a teacher's rules, and how each value is read as people type it. It is pure.

use crate::text::{decimal, is_control_or_bidi, printable, quoted, truth};

/// The key among a run's options under which the hash of its rules is recorded. No option of the rules can have a hyphen.
pub(crate) const RULES_HASH: &str = "rules-sha256";
const MOST_TEXT_BYTES: usize = 200;

#[derive(Debug)]
pub(crate) struct RulesOption {
    pub name: String,
    /// The type's name in Python.
    pub kind: &'static str,
    /// As [`RulesOption::read`] spells it.
    pub default: String,
}

/// Whether two names are one option's, in any letter case and with hyphens or underscores.
pub(crate) fn same_option(first: &str, second: &str) -> bool {
    first.replace('-', "_").eq_ignore_ascii_case(&second.replace('-', "_"))
}

impl RulesOption {
    /// From its kind, its name and its default, with a space after each. An error begins with the option's name.
    pub(super) fn parse(line: &str) -> Result<Self, String> {
        let mut words = line.splitn(3, ' ');
        let [kind, name, default] = [(); 3].map(|()| words.next().unwrap_or_default());
        let is_plain = name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        let kind = ["int", "float", "bool", "str"].into_iter().find(|&own| own == kind);
        let Some(kind) = kind.filter(|_| is_plain && (1..=40).contains(&name.len())) else {
            return Err(format!(
                "{} won't do as an option's name; use up to 40 of a-z, 0-9 and _",
                printable(name, 80)
            ));
        };
        let option = Self { name: name.to_owned(), kind, default: String::new() };
        let default =
            option.read(default).map_err(|problem| format!("{name} has a bad default: {problem}"))?;
        Ok(Self { default, ..option })
    }

    /// The value in the one spelling that the rules get, and that results record.
    pub fn read(&self, typed: &str) -> Result<String, String> {
        let text = typed.trim();
        let (value, wanted) = match self.kind {
            "int" => {
                (text.parse::<i32>().ok().map(|number| number.to_string()), "a whole number, such as 15")
            }
            "float" => (
                decimal(text).filter(|number| number.is_finite()).map(|number| number.to_string()),
                "a number, such as 0.05",
            ),
            "bool" => (truth(text).map(|truth| truth.to_string()), "true or false"),
            _ => (
                (text.len() <= MOST_TEXT_BYTES && !text.contains(is_control_or_bidi))
                    .then(|| text.to_owned()),
                "one line of up to 200 bytes",
            ),
        };
        value.ok_or_else(|| format!("{} won't do; the rules take {wanted}", quoted(typed)))
    }
}
