//! The names under which platforms and people head a roster's columns. It touches nothing.

use crate::text::{listed, quoted};

/// Names as [`simplified`] gives them, with spaces between them.
type Names = &'static str;

const EMAIL: Names = "email emailaddress emailadresse mail";
const GITHUB: Names = "githubusername github";
const ID: Names = "id";
const IDENTIFIER: Names = "identifier";
const STUDENT_NUMBER: Names = "sid studentid studentnumber idnumber sisuserid orgdefinedid matrikelnummer";
const ACCOUNT: Names = "loginid loginname sisloginid username user userid uid account netid unixlogin \
                        benutzername anmeldename kennung";
/// Where a login is looked for, from the best place to the last resort.
const LOGIN: [Names; 7] = ["login", ACCOUNT, EMAIL, IDENTIFIER, GITHUB, STUDENT_NUMBER, ID];
const DEADLINE: [Names; 2] = ["deadline", "extension laterdeadline extendeddeadline due duedate frist"];

/// Where a roster has what.
pub(super) struct Columns {
    pub login: usize,
    pub deadline: Option<usize>,
    /// Other things that a student is known by, the best stand-in for a login first.
    pub aliases: Vec<usize>,
    /// The whole name, or else its parts.
    pub name: Vec<usize>,
    /// Canvas also puts the titles of its own rows there.
    pub canvas_name: Option<usize>,
    /// The number in the names of a platform's download.
    pub platform_id: Option<usize>,
    pub github: Option<usize>,
    pub role: Option<usize>,
    section: Option<usize>,
    pub days_late: Option<usize>,
    /// Moodle's words on the submission, and the time at which it last changed.
    pub status: Option<usize>,
    pub modified: Option<usize>,
}

impl Columns {
    /// `login` and `deadline` are the names that the user gave. The header must have a [`login_column`].
    pub fn find(header: &[String], login: Option<&str>, deadline: Option<&str>) -> Result<Self, String> {
        let first = |names| called(header, names).first().copied();
        let parts = ["firstname givenname vorname", "lastname surname familyname nachname"].map(first);
        let whole = first("name fullname student studentname vollständigername");
        Ok(Self {
            login: only(header, login, &LOGIN, "login")?.expect("the header was found by it"),
            deadline: match deadline {
                Some("none") => None,
                given => only(header, given, &DEADLINE, "deadline")?,
            },
            aliases: LOGIN.iter().flat_map(|names| called(header, names)).collect(),
            // Beside a first name, the column `name` has only the last name.
            name: match parts {
                [None, _] => whole.into_iter().collect(),
                [given, family] => given.into_iter().chain(family.or(whole)).collect(),
            },
            canvas_name: first("student").filter(|_| first(ID).is_some()),
            platform_id: first(ID).or(first(IDENTIFIER)).filter(|_| first("githubid").is_none()),
            github: first(GITHUB),
            role: first("role"),
            section: first("section"),
            days_late: first("dayslate latedays tagezuspät").or(first("late")),
            status: first("status").filter(|_| first(IDENTIFIER).or(first(ID)).is_some()),
            modified: first("lastmodifiedsubmission zuletztgeändertabgabe"),
        })
    }

    /// The columns that say who a student is, and so must never be filled with marks.
    pub fn of_identity(&self) -> Vec<usize> {
        self.aliases.iter().chain(&self.name).copied().chain([self.login]).chain(self.section).collect()
    }

    /// The columns that a teacher has added to Canvas's sheet for the arena. Canvas would take each for a new assignment.
    pub fn not_to_import(&self) -> Vec<usize> {
        self.days_late.into_iter().chain(self.deadline).filter(|_| self.canvas_name.is_some()).collect()
    }
}

pub(super) fn login_column(header: &[String], given: Option<&str>) -> Option<usize> {
    best(header, given, &LOGIN).first().copied()
}

/// A name without its case, spaces or punctuation.
pub(super) fn simplified(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn called(header: &[String], names: &str) -> Vec<usize> {
    let is_called = |column: &usize| {
        let own = simplified(&header[*column]);
        names.split(' ').any(|name| name == own)
    };
    (0..header.len()).filter(is_called).collect()
}

/// The columns with the given name, or else those of the first set of usual names that has any.
fn best(header: &[String], given: Option<&str>, usual: &[Names]) -> Vec<usize> {
    match given {
        Some(name) => called(header, &simplified(name)),
        None => usual
            .iter()
            .map(|names| called(header, names))
            .find(|found| !found.is_empty())
            .unwrap_or_default(),
    }
}

fn only(
    header: &[String],
    given: Option<&str>,
    usual: &[Names],
    what: &str,
) -> Result<Option<usize>, String> {
    match (&best(header, given, usual)[..], given) {
        ([], Some(name)) => Err(format!("has no column called {}; check --{what}-column", quoted(name))),
        ([], None) => Ok(None),
        (&[column], _) => Ok(Some(column)),
        (several, _) => {
            let names: Vec<String> = several.iter().map(|&column| quoted(&header[column])).collect();
            Err(format!("could have the {what} in {}; name one with --{what}-column", listed(&names, "or")))
        }
    }
}
