//! `arena list`.

use clap::{ArgMatches, Command};

use super::field::{self, Field};
use super::settings::{Group, OutputFormat, Settings, flags};
use super::{Console, Result, console};
use crate::games::{self, Game, Purpose, Visitor};
use crate::report::json;
use crate::report::listing::Listing;
use crate::tournament::{self, Trial};

pub(super) fn command() -> Command {
    Command::new("list")
        .about("Show who is in a folder, and why a file is left out")
        .arg(field::entries_argument("DIR", "Folders of plugins").required(true))
        .args(flags(&[Group::Game, Group::Field, Group::Format, Group::Limits, Group::Isolation]))
        .after_help("Examples:\n  arena list plugins/\n  arena list plugins/ --sparring --format csv")
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let field = Field::gather(field::words(matches), Settings::from_flags(matches))?;
    games::visit(field.game, List { field, console })
}

struct List<'a> {
    field: Field,
    console: &'a mut Console,
}

impl Visitor for List<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Field { mut pool, settings, .. } = self.field;
        let (game, format) = (settings.configure::<G>(Purpose::Tournament)?, settings.format()?);
        let (admission, conditions) = (settings.admission()?, settings.conditions(G::INFO)?);
        console::aside(settings.origin_note());
        let mut screening = tournament::Screening::new(&game, &conditions, Trial::Load);
        let roster = screening.roster(&mut pool, &admission, &mut console::progress())?;
        let listing = Listing::new(G::INFO, roster);
        match format {
            OutputFormat::Table => self.console.lines(listing.table(G::INFO)),
            OutputFormat::Json => self.console.bytes(&json::document(&listing)),
            OutputFormat::Csv => self.console.bytes(&listing.sheet()),
        }
    }
}
