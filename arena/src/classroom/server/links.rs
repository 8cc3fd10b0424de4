//! `server/links.json`: each person's token, and what else the server has given them. It is plain data.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::aliases::new_alias;
use crate::classroom::login::Login;
use crate::classroom::roster::Roster;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Links {
    /// The teacher's token.
    pub teacher: String,
    /// One who leaves the roster stays here, and has their link and their work again if they come back.
    pub students: BTreeMap<Login, Person>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Person {
    pub token: String,
    pub alias: String,
    /// What their files and their folder are called. It is their login, as far as a file's name can be.
    pub name_on_disk: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extension: Option<Timestamp>,
}

/// Whose a link is.
#[derive(Clone, PartialEq)]
pub(crate) enum Holder {
    Teacher,
    Student(Login),
}

impl Links {
    pub fn new() -> Self {
        Self { teacher: Self::new_token(), students: BTreeMap::new() }
    }

    /// It has 160 bits from a generator that is fit for secrets.
    pub fn new_token() -> String {
        rand::random::<[u8; 20]>().iter().fold(String::new(), |token, byte| format!("{token}{byte:02x}"))
    }

    /// Gives a link to each student who has none. `taken` are the names, without their extensions, of other files.
    pub fn enrol(&mut self, roster: &Roster, mut taken: HashSet<String>) {
        taken.extend(self.students.values().map(|person| person.name_on_disk.clone()));
        let mut aliases: HashSet<String> =
            self.students.values().map(|person| person.alias.clone()).collect();
        for student in &roster.students {
            self.students.entry(student.login.clone()).or_insert_with(|| {
                // What follows a dot could be taken for an extension.
                let plain = student.login.for_file_name().replace('.', "-");
                let mut names =
                    [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}-{number}")));
                let name_on_disk =
                    names.find(|name| taken.insert(name.clone())).expect("there is no end to the numbers");
                let alias = new_alias(|alias| aliases.contains(alias));
                aliases.insert(alias.clone());
                Person { token: Self::new_token(), alias, name_on_disk, extension: None }
            });
        }
    }

    /// Every token is compared, each in constant time, so the time that this takes says nothing of any of them.
    pub fn holder(&self, token: &str) -> Option<Holder> {
        let is_it = |own: &str| !own.is_empty() && bool::from(own.as_bytes().ct_eq(token.as_bytes()));
        let students: Vec<_> = self.students.iter().filter(|(_, person)| is_it(&person.token)).collect();
        let student = students.first().map(|&(login, _)| Holder::Student(login.clone()));
        is_it(&self.teacher).then_some(Holder::Teacher).or(student)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_students_share_a_token_an_alias_or_a_name_on_disk() {
        let logins = ["a.b", "a b", "a-b", "rules", "../x"].map(String::from);
        let rows: Vec<_> = logins
            .into_iter()
            .chain((0..2000).map(|n| format!("s{n}")))
            .map(|login| (login, vec![]))
            .collect();
        let mut links = Links::new();
        links.enrol(&Roster::of_rows(&[], &rows), ["rules".to_owned()].into());
        let distinct =
            |field: fn(&Person) -> &String| links.students.values().map(field).collect::<HashSet<_>>().len();
        assert_eq!(
            [distinct(|own| &own.token), distinct(|own| &own.alias), distinct(|own| &own.name_on_disk)],
            [2005; 3]
        );
        let name = |login: &str| &*links.students[&Login::new(login)].name_on_disk;
        assert_eq!(
            ["a.b", "a b", "a-b", "rules", "../x"].map(name),
            ["a-b", "a-b-2", "a-b-3", "rules-2", "x"]
        );

        let token = &links.students[&Login::new("s7")].token;
        assert!(links.holder(token) == Some(Holder::Student(Login::new("s7"))));
        assert!(links.holder(&links.teacher) == Some(Holder::Teacher));
        assert!(["", &token[1..], &format!("{token}0")].iter().all(|wrong| links.holder(wrong).is_none()));
    }
}
