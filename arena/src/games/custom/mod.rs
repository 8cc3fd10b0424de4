//! What the arena knows of a teacher's own game: its facts, its view, its options and its story. The rules themselves run in
//! a worker, which `engine::custom` asks.

mod claim;
mod facts;
mod info;
mod keyboard;
mod options;
mod story;
mod view;

pub(crate) use claim::{Claim, RULES, STRATEGY};
pub(crate) use facts::Facts;
pub(crate) use info::{ANY_RULES, ANY_STRATEGY, CHOOSE, Ending, RULES_STARTER, add, for_worker};
pub(crate) use keyboard::{prompt, reply};
pub(crate) use options::{RULES_HASH, same_option};
pub(crate) use story::{Event, PlayedMove, introduce, scene, tell};
pub(crate) use view::{Field, Sight, View};
