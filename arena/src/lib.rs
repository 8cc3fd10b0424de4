//! The arena: it finds compiled strategies, plays them in confined processes, and ranks them.
//!
//! A module uses only those that come before it here. `docs/architecture.md` says what each is for.
//!
//! ```text
//! text, linux, games, runtimes, worker, entries, engine, tournament, analysis,
//! store, classroom, project, maze, report, actions, web, cli
//! ```
//!
//! `compat` stands apart. Any module may re-export its old names from there, and none calls them.

// A field whose name says it all has no comment.
#![allow(missing_docs)]

mod actions;
pub mod analysis;
mod classroom;
pub mod cli;
mod compat;
pub mod engine;
pub mod entries;
pub mod games;
pub mod linux;
pub mod maze;
pub mod project;
pub mod report;
mod runtimes;
mod store;
pub mod text;
pub mod tournament;
pub mod web;
pub mod worker;

/// Property tests run the same cases every time. `make fuzz` asks for more, and for other seeds.
#[cfg(test)]
fn seeded_cases() -> proptest::test_runner::Config {
    let mut config = proptest::test_runner::Config { failure_persistence: None, ..Default::default() };
    if std::env::var_os("PROPTEST_RNG_SEED").is_none() {
        config.rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    }
    config
}
