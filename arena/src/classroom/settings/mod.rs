//! The settings of a run: the user's flags, over the defaults in the class's `arena.toml`.

mod file;
mod game;
mod merged;
mod setting;
pub(crate) mod values;

pub(crate) use merged::Settings;
pub(crate) use setting::{BadSetting, Setting, Written, drop_if_from_file, value};
pub(crate) use values::OutputFormat;
