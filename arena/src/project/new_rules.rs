//! Makes the folder of a teacher's own game, with rules that run. It writes the language's starter files to the disk.

use heck::ToUpperCamelCase;

use super::create::{check_name, make_folder};
use super::error::ProjectError;
use crate::runtimes::{self, Language, RulesStarter};
use crate::text::{listed, quoted};

/// The names that the starters use for something else, as a type's name would be spelt.
const TAKEN: [&str; 10] =
    ["Annotated", "Game", "List", "Moves", "Options", "Rng", "String", "Value", "Vec", "View"];

pub(crate) struct NewRules<'a> {
    pub name: &'a str,
    pub starter: RulesStarter,
}

impl<'a> NewRules<'a> {
    /// Refuses a name or a language that can't be used.
    pub fn new(name: &'a str, language: &Language) -> Result<Self, String> {
        let starter = language.rules.ok_or_else(|| {
            let able = runtimes::languages().filter(|language| language.rules.is_some());
            let able = Vec::from_iter(able.map(|language| language.name));
            format!("rules can't be written in {}; give --lang {}", language.name, listed(&able, "or"))
        })?;
        check_name(name)?;
        let is_taken = TAKEN.contains(&&*name.to_upper_camel_case()).then_some("the arena's API");
        match is_taken.or((language.name_taken_by)(name)) {
            Some(holder) => {
                Err(format!("{} is taken by {holder}; choose another name, such as my-{name}", quoted(name)))
            }
            None => Ok(Self { name, starter }),
        }
    }

    /// Makes it in the current folder: all of it, or nothing.
    pub fn create(&self) -> Result<(), ProjectError> {
        let mut files = (self.starter.files)(self.name).map_err(ProjectError)?;
        for (_, text) in files.iter_mut().filter(|(path, _)| path == self.starter.main_file) {
            *text = text.replace("MyGame", &self.name.to_upper_camel_case());
        }
        make_folder(self.name, &files)
    }
}
