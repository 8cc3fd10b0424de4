//! `arena doctor`: prints what `actions::prepare` finds out about this machine.

use std::path::PathBuf;

use anstyle::AnsiColor;
use clap::Args;

use super::{Console, Failure, Result, Terminal};
use crate::actions::prepare::examine_machine;
use crate::project::doctor::{Health, Probe};
use crate::report::table::styled;

const EXAMPLES: &str = "\
Examples:
  arena doctor
  arena doctor /srv/class

The exit status is 1 if something must be fixed.";

/// Is this machine ready to build and play strategies?
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Doctor {
    /// The class folder [default: the one that the project remembers]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    // The other commands take the class folder in this way.
    #[arg(long, alias = "class", hide = true)]
    field: Option<PathBuf>,
}

impl Doctor {
    pub fn run(self, console: &mut Console) -> Result {
        let probes = examine_machine(self.folder.or(self.field), &Terminal)?;
        for Probe { topic, health, found, cure: fix } in &probes {
            let (colour, word) = match health {
                Health::Fine => (AnsiColor::Green, "ok     "),
                Health::Lacking => (AnsiColor::Yellow, "warning"),
                Health::Broken => (AnsiColor::Red, "problem"),
            };
            console.lines([format!("{}  {topic:<13} {found}", styled(colour.on_default().bold(), word))])?;
            console.lines((!fix.is_empty()).then(|| format!("{:23}to fix it: {fix}", "")))?;
        }
        if probes.iter().any(|probe| probe.health == Health::Broken) {
            Err(Failure::Status(1))
        } else {
            Ok(())
        }
    }
}
