//! Who handed in what and when: the class's settings, its roster, deadlines, submissions and marks.
//! Nothing here plays a game.

pub(crate) mod admission;
mod candidates;
pub(crate) mod deadline;
pub(crate) mod layout;
pub(crate) mod lookup;
pub(crate) mod marks;
pub(crate) mod pool;
pub(crate) mod recorded;
pub(crate) mod roster;
pub(crate) mod settings;
pub(crate) mod submission;
