//! The arena: it finds compiled strategies, plays them in confined processes, and ranks them.
//!
//! Data goes one way, and a module knows only those to its left:
//!
//! ```text
//! games  <-  worker  <-  engine  <-  tournament  <-  report  <-  web  <-  cli
//!            entries <-'             analysis   <-'
//! ```
//!
//! [`linux`] and [`text`] serve them all. `docs/architecture.md` gives the reasons.

pub mod analysis;
pub mod cli;
pub mod engine;
pub mod entries;
pub mod games;
pub mod linux;
pub mod maze;
pub mod project;
pub mod report;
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
