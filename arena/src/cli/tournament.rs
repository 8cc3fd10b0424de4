//! The two commands that end in standings, `arena tournament` and `arena merge`. They print the run that
//! `actions::tournament` or `actions::merge` gives, and have it published.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::flags::{
    FieldFlags, FormatFlag, IsolationFlags, PrecisionFlag, ReasonFlag, RosterFlags, SettingFlags, settings,
};
use super::{Console, Result, Terminal, console};
use crate::actions::merge::merge;
use crate::actions::publish::Ranked;
use crate::actions::tournament::{self, Outcome, Request};
use crate::classroom::settings::{OutputFormat, Setting, value};
use crate::report::{csv, json, notes, slow, standings};
use crate::store::folder::OutFolder;
use crate::text::{counted, shown};
use crate::tournament::{Run, Shard, Sharing};

const OUT_HELP: &str = "Keep the results, the report and the entries' files in this folder";

const EXAMPLES: &str = "\
Examples:
  arena --tournament plugins/                            a quick look, of at most 10 seconds
  arena --tournament plugins/ --precision 0.1 --out lab  the real one, with its marks and its report
  arena tournament --out lab --resume                    finish it, after it was cut off
  arena tournament mine.so hero gardner --rule random    single entries, under one firing rule

A folder's arena.toml sets defaults for these flags.";

/// Rank all the entries in a folder (the same as --tournament)
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Tournament {
    /// Folders of plugins, plugins, projects or built-ins
    #[arg(value_name = "DIR|ENTRY", value_hint = ValueHint::AnyPath, required_unless_present_any = ["resume", "like"])]
    entries: Vec<OsString>,
    #[arg(long, value_name = "DIR", help = OUT_HELP)]
    out: Option<PathBuf>,
    #[command(flatten)]
    precision: PrecisionFlag,
    #[command(flatten)]
    flags: FieldFlags,
    #[command(flatten)]
    roster: RosterFlags,
    #[command(flatten)]
    reasons: ReasonFlag,
    #[command(flatten)]
    long_run: LongRunFlags,
    #[command(flatten)]
    sharing: SharingFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
struct LongRunFlags {
    /// Finish the run that --out holds
    #[arg(long, requires = "out")]
    resume: bool,
    /// Play only this part of the run, for arena merge; it needs --seed and --games
    #[arg(long, value_name = "I/N", requires = "out")]
    shard: Option<Setting<Shard>>,
    /// Keep the entries, the settings and a seed in --out, and play nothing
    #[arg(long, requires = "out", conflicts_with_all = ["resume", "shard"])]
    snapshot: bool,
    /// Take the entries, the settings and the seed from a snapshot or from results
    #[arg(long, value_name = "RESULTS", conflicts_with = "entries")]
    like: Option<PathBuf>,
}

/// A look with a slow entry prints these in its "Same again" command.
#[derive(Args)]
#[command(next_help_heading = "Repeating a quick look")]
struct SharingFlags {
    /// An entry that played fewer games; repeatable
    #[arg(long, value_name = "NAME", requires_all = ["games", "slow_games"])]
    #[arg(conflicts_with_all = ["precision", "resume", "shard", "snapshot"])]
    slow: Vec<String>,
    /// How many of the games had a slow entry
    #[arg(long, value_name = "N", requires = "slow")]
    slow_games: Option<u64>,
    /// An entry that was too slow to be measured; repeatable
    #[arg(long, value_name = "NAME", conflicts_with_all = ["resume", "snapshot"])]
    unmeasured: Vec<String>,
}

impl Tournament {
    pub fn run(self, console: &mut Console) -> Result {
        let LongRunFlags { resume, shard, snapshot, like } = self.long_run;
        let SharingFlags { slow, slow_games, unmeasured } = self.sharing;
        let request = Request {
            places: self.entries,
            like,
            settings: self.precision.add_to(self.flags.settings()),
            roster: self.roster.file()?,
            reasons: self.reasons.reason,
            out: self.out,
            resume,
            snapshot,
            shard: value(&shard)?,
            sharing: Sharing { slow, slow_games: slow_games.unwrap_or(0) },
            unmeasured,
            on_failed_save: console::warn,
        };
        match tournament::run(&request, &Terminal)? {
            Outcome::Ranked(ranked) => show_and_publish(*ranked, console),
            Outcome::Unranked(run, out, format) => show_unranked(&run, &out, format, console),
        }
    }
}

const MERGE_EXAMPLES: &str = "\
Examples:
  arena --tournament plugins/ --seed S --games 1e8 --shard 1/2 --out part1
  arena --tournament plugins/ --seed S --games 1e8 --shard 2/2 --out part2
  arena merge part1 part2 --out lab";

/// Join the shards of a run into its results
#[derive(Args)]
#[command(after_help = MERGE_EXAMPLES)]
pub(super) struct Merge {
    /// The folder that each shard's --out wrote
    #[arg(required = true)]
    results: Vec<PathBuf>,
    #[arg(long, value_name = "DIR", help = OUT_HELP)]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    roster: RosterFlags,
}

impl Merge {
    pub fn run(self, console: &mut Console) -> Result {
        let settings = settings(&[&self.format, &self.isolation]);
        let ranked = merge(&self.results, self.out.as_deref(), self.roster.file()?, settings, &Terminal)?;
        show_and_publish(ranked, console)
    }
}

/// Each is tried whatever becomes of the other, so a closed pipe loses no file, and a full disk no standings.
fn show_and_publish(ranked: Ranked, console: &mut Console) -> Result {
    let Ranked { ref setup, ref run, ref sharing, ref record, format, .. } = ranked;
    let game = setup.game.info();
    let culprits = run.culprits.iter().map(|culprit| &culprit.entry);
    console::note(notes::on_prints(run.entries.iter().chain(culprits), notes::PRINTED_LINES));
    let flags = slow::Flags::new(&run.impure, sharing.as_ref());
    let table = || standings::flagged_table(game, &run.results, run.time, &flags);
    let notes = match sharing {
        Some(sharing) => {
            let slowness = slow::on_sharing(&run.results, sharing, setup.game.format().seats);
            notes::with_slowness(run, slowness, &setup.replays())
        }
        None => notes::on_run(run, record.jobs, &setup.replays()),
    };
    let printed = console
        .result(format, &ranked.results_file(), table, || csv::standings(game, &run.results))
        .and_then(|()| console.notes(format, notes));
    let (lines, written) = ranked.publish(&Terminal);
    let printed = printed.and_then(|()| console.notes(format, [String::new()].into_iter().chain(lines)));
    written?;
    printed
}

fn show_unranked(run: &Run, out: &OutFolder, format: OutputFormat, console: &mut Console) -> Result {
    if format == OutputFormat::Json {
        console.bytes(&json::document(&run.results))?;
    }
    let folder = shown(out.path());
    let done = match run.results.shard {
        Some(shard) => format!(
            "Shard {shard} is in {folder}, with {}. Join all the shards with arena merge.",
            counted(run.results.games, "game", "games")
        ),
        None => format!(
            "A snapshot of {} is in {folder}. Play it with --like.",
            counted(run.entries.len() as u64, "entry", "entries")
        ),
    };
    console.notes(format, notes::on_left_out(&run.results.left_out, usize::MAX).into_iter().chain([done]))
}
