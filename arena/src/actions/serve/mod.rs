//! The class server, without its HTTP: it takes uploads, has them judged, and keeps the class folder and the leaderboard
//! up to date.
//!
//! This process only keeps the records. All that builds or plays runs in a `helper` process, so that its memory is given
//! back, it can be ended at any moment, and it gives way to the pages.

mod board;
mod final_record;
mod final_run;
mod helper;
mod judge;
mod judging;
mod limits;
mod live_board;
mod marking;
mod preparing;
mod queue;
mod receive;
mod refusal;
mod scoring;
mod standings;
mod start;
mod state;
mod teacher;
mod terms;
mod upkeep;
mod views;

pub(crate) use final_run::FinalRequest;
pub(crate) use helper::HELPER_ARGUMENT;
pub(crate) use limits::{MAX_DRAFT_BYTES, MAX_UPLOAD_BYTES, TRANSFER_TIME};
pub(crate) use receive::{Receipt, Transfer};
pub(crate) use refusal::{Answer, Refusal, RefusalKind};
pub(crate) use start::{Request, run_helper, start};
pub(crate) use state::ClassServer;
