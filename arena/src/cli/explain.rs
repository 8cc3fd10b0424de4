//! `arena explain`.

use clap::{Arg, ArgMatches, Command};

use super::settings::{Group, Settings, flags};
use super::{Console, Failure, Result, console, replay};
use crate::analysis::details::{self, Details};
use crate::games::{self, Game, Visitor};
use crate::report::class_list::login_key;
use crate::report::command::CommandLine;
use crate::report::evidence::Evidence;
use crate::report::folder::DETAILS_FILE;
use crate::report::marks;
use crate::report::saved::Saved;
use crate::text::{nearest, quoted};

pub(super) fn command() -> Command {
    Command::new("explain")
        .about("Show the evidence behind one author's mark")
        .arg(replay::results_argument())
        .arg(
            Arg::new("author")
                .value_name("AUTHOR")
                .required(true)
                .help("A login, or else a declared author or an entry's name"),
        )
        .arg(replay::files_argument())
        .args(flags(&[Group::Isolation]))
        .after_help("Examples:\n  arena explain lab s07")
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let saved = replay::open(matches)?.ranked()?;
    games::visit(saved.game, Explain { saved, matches, console })
}

/// The details that the run kept. Without them, it looks again if the entries' files can be found.
pub(super) fn details_of<G: Game>(saved: &Saved, game: &G, matches: &ArgMatches) -> Result<Details> {
    if let Some(details) = saved.beside(DETAILS_FILE) {
        return Ok(details);
    }
    let is_whole = saved.results.standings.len() == saved.results.entries.len()
        && saved.results.standings.iter().all(|standing| saved.results.index_of(&standing.name).is_some());
    match saved.pool(&replay::folders(matches)?) {
        Ok(pool) if is_whole && pool.entries().len() >= game.format().seats => {
            let settings = Settings::from_flags(matches);
            Ok(details::gather(
                game,
                &replay::conditions(saved, &settings)?,
                settings.jobs()?,
                &saved.results,
                pool.entries(),
                &mut console::progress(),
            ))
        }
        found => {
            console::warn(&format!(
                "no sample games are shown, since {}",
                found.err().unwrap_or_else(|| saved.lacks("their entries"))
            ));
            Ok(Details::default())
        }
    }
}

struct Explain<'a> {
    saved: Saved,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Explain<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { saved, matches, console } = self;
        let (game, typed) =
            (saved.configure::<G>()?, matches.get_one::<String>("author").expect("clap requires it"));
        let (authors, wanted) = (marks::by_author(&saved.results, &saved.run), login_key(typed));
        let is_named = |name: &str| login_key(name) == wanted;
        let entries: Vec<_> = saved
            .results
            .standings
            .iter()
            .filter(|standing| is_named(&standing.author) || is_named(&standing.name))
            .collect();
        if !authors.contains_key(&wanted) && entries.is_empty() {
            if saved.run.enrolled.contains(&wanted) {
                return console.lines([
                    format!("{wanted}: missing"),
                    "No file of this run counts for that login.".to_owned(),
                ]);
            }
            let known = authors.keys().chain(saved.results.standings.iter().map(|standing| &standing.name));
            let cure = nearest(typed, known.map(String::as_str))
                .map_or("check the login in authors.csv".to_owned(), |meant| {
                    format!("did you mean {meant}?")
                });
            return Err(Failure::Failed(format!("this run had no file from {}; {cure}", quoted(typed))));
        }
        let place = matches.get_one::<std::path::PathBuf>("results").expect("clap requires it");
        let field = matches
            .get_one::<std::path::PathBuf>("field")
            .into_iter()
            .flat_map(|field| ["--field".as_ref(), field.as_os_str()]);
        let replay = CommandLine::default().with(["replay"]).with(field).with([place]);
        let evidence = Evidence {
            saved: &saved,
            format: game.format(),
            details: &details_of(&saved, &game, matches)?,
            replay,
        };
        if let Some(work) = authors.get(&wanted) {
            return console.lines(evidence.of_author(&wanted, work));
        }
        console.lines([format!(
            "No file counts for the login {}. These go by that name, or are signed with it:",
            quoted(typed)
        )])?;
        console.lines(entries.into_iter().flat_map(|standing| {
            let entry = saved.results.index_of(&standing.name).map(|index| &saved.results.entries[index]);
            evidence.of_entry(
                standing,
                entry.and_then(|entry| saved.run.origin(entry.file.as_deref(), entry.sha256.as_deref())),
            )
        }))
    }
}
