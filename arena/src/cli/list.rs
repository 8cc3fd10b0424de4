//! `arena list`: prints the listing that `actions::field` makes.

use std::ffi::OsString;

use clap::{Args, ValueHint};

use super::flags::{
    AdmissionFlags, FormatFlag, GameFlag, GameOptionFlags, IsolationFlags, LimitFlags, settings,
};
use super::{Console, Result, Terminal};
use crate::actions::field::Field;

/// Show who is in a folder, and why a file is left out
#[derive(Args)]
#[command(after_help = "Examples:\n  arena list plugins/\n  arena list plugins/ --sparring --format csv")]
pub(super) struct List {
    /// Folders of plugins
    #[arg(required = true, value_name = "DIR", value_hint = ValueHint::AnyPath)]
    folders: Vec<OsString>,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    admission: AdmissionFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    options: GameOptionFlags,
}

impl List {
    pub fn run(self, console: &mut Console) -> Result {
        let Self { folders, game, format, admission, limits, isolation, options } = self;
        let settings = settings(&[&game, &format, &admission, &limits, &isolation, &options]);
        let mut field = Field::gather(folders, settings, &Terminal)?;
        let format = field.settings.format()?;
        let listing = field.list(&Terminal)?;
        console.result(format, &listing, || listing.table(field.game), || listing.sheet())
    }
}
