//! One setting: its value, and how and where it was written, which messages and repeated commands need.
//! It touches nothing.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::values::{FlagStyle, FromText};

/// A value that can't be used. The message says where it was written, and how to fix it.
#[derive(Clone, Debug)]
pub(crate) struct BadSetting {
    pub message: String,
    pub is_from_file: bool,
}

/// A setting as it was typed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Written {
    pub(super) words: Vec<String>,
    /// How a message about it begins, as in `--games` or `class/arena.toml line 2: games`.
    pub(super) place: String,
    pub(super) is_from_file: bool,
    pub(super) style: FlagStyle,
}

impl Written {
    pub fn flag(name: &str, words: Vec<String>) -> Self {
        Self { words, place: format!("--{name}"), ..Self::default() }
    }

    pub(super) fn error(&self, problem: &str) -> BadSetting {
        BadSetting { message: format!("{}: {problem}", self.place), is_from_file: self.is_from_file }
    }
}

/// A bad value in the file is an error only for a command that uses it. So a mistake in the class's `precision`
/// doesn't stop students from submitting, and a flag can override it.
#[derive(Clone)]
pub(crate) struct Setting<T> {
    value: Result<T, String>,
    written: Written,
}

impl<T: FromText> Setting<T> {
    pub fn from_flag(name: &str, words: Vec<String>) -> Self {
        Self::read(Written::flag(name, words))
    }

    fn read(written: Written) -> Self {
        let read = if written.is_from_file { T::from_class_file } else { T::from_words };
        Self { value: read(&written.words), written: Written { style: T::STYLE, ..written } }
    }
}

impl<T: Clone> Setting<T> {
    pub fn get(&self) -> Result<T, BadSetting> {
        self.value.clone().map_err(|problem| self.written.error(&problem))
    }
}

impl<T> Setting<T> {
    /// A complaint about it, which says where it was written.
    pub fn error(&self, problem: &str) -> BadSetting {
        self.written.error(problem)
    }

    /// Makes it an error for each command that uses it.
    pub(super) fn refuse(&mut self, problem: String) {
        self.value = Err(problem);
    }
}

impl<T> Serialize for Setting<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

impl<'de, T: FromText> Deserialize<'de> for Setting<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer).map(Self::read)
    }
}

/// The value of a setting, if one was given.
pub(crate) fn value<T: Clone>(setting: &Option<Setting<T>>) -> Result<Option<T>, BadSetting> {
    setting.as_ref().map(Setting::get).transpose()
}

pub(crate) fn drop_if_from_file<T>(setting: &mut Option<Setting<T>>) {
    setting.take_if(|setting| setting.written.is_from_file);
}
