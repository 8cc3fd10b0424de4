//! `arena evolve`: prints the evolution that `actions::field` plays.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::flags::{FieldFlags, PrecisionFlag, SettingFlags};
use super::{Console, Result, Terminal};
use crate::actions::field::Field;
use crate::report::command::CommandLine;
use crate::report::evolution;
use crate::store::folder::EVOLUTION_FILE;
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  arena evolve plugins/
  arena evolve plugins/ --out lab && arena --tournament plugins/ --out lab";

const PRECISION_HELP: &str =
    "How closely to measure the scores [default: twice the game's; 0.2 in the truel]";

/// Show which of the best 12 entries would take over a population
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("precision", |flag| flag.help(PRECISION_HELP)))]
pub(super) struct Evolve {
    /// Folders of plugins, plugins, projects or built-ins
    #[arg(required = true, value_name = "DIR|ENTRY", value_hint = ValueHint::AnyPath)]
    entries: Vec<OsString>,
    /// Keep the data in this folder, for its report's chart
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    precision: PrecisionFlag,
    #[command(flatten)]
    flags: FieldFlags,
}

impl Evolve {
    pub fn run(self, console: &mut Console) -> Result {
        let mut field = Field::gather(self.entries, self.precision.add_to(self.flags.settings()), &Terminal)?;
        let format = field.settings.format()?;
        let (evolved, written) = field.evolve(self.out.as_deref(), &Terminal)?;
        let table = || evolution::table(field.game, &evolved);
        let printed = console.result(format, &evolved, table, || evolution::sheet(&evolved));
        written?;
        printed?;
        let Some(out) = self.out else { return Ok(()) };
        let note = format!(
            "The data is in {}. Once a tournament of these entries and rules has that --out too, \
             its report has the chart: {}",
            shown(out.join(EVOLUTION_FILE)),
            CommandLine::default().with(["report"]).with([&out])
        );
        console.notes(format, [note])
    }
}
