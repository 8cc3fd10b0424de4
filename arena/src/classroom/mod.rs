//! Who handed in what and when: the class's settings, its roster, deadlines, submissions and marks.
//! Nothing here plays a game.

pub(crate) mod admission;
pub(crate) mod bans;
mod candidates;
pub(crate) mod class_record;
pub(crate) mod collect;
pub(crate) mod deadline;
pub(crate) mod flags;
pub(crate) mod late_record;
pub(crate) mod lateness;
pub(crate) mod layout;
pub(crate) mod login;
pub(crate) mod lookup;
pub(crate) mod mark;
pub(crate) mod owners;
pub(crate) mod pool;
pub(crate) mod recorded;
pub(crate) mod roster;
pub(crate) mod rubric;
pub(crate) mod server;
pub(crate) mod settings;
pub(crate) mod submission;
pub(crate) mod targets;
mod typed_toml;
pub(crate) mod work;
