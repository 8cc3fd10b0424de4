//! `arena submit`.

use std::ffi::OsStr;
use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::field::{self, Finder, path_argument};
use super::settings::Settings;
use super::{Console, Failure, Result, check, console};
use crate::entries::shown;
use crate::entries::timestamp;
use crate::project::{Project, Shelf, submitted_name};
use crate::report::listing::local_time;
use crate::report::table::{STRONG, aligned, styled};

const EXAMPLES: &str = "\
Examples:
  arena submit                        this project, to its class
  arena submit --sparring             for classmates to practise against; it isn't ranked
  arena submit --withdraw             take it back
  arena submit mine.so /srv/class";

pub(super) fn command() -> Command {
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
    };
    Command::new("submit")
        .about("Check an entry, and put it in the class folder")
        .arg(field::entries_argument("ENTRY", "A project or a plugin [default: this project]").num_args(1))
        .arg(path_argument("class", "DIR", "The class folder [default: the one that the project remembers]"))
        .arg(switch("sparring", "Offer it for practice only"))
        .arg(switch("withdraw", "Take it back; with --sparring, only from there"))
        .arg(
            Arg::new("name")
                .long("name")
                .value_name("NAME")
                .help("Its name after the author's [default: the project's]"),
        )
        .arg(switch("late", "Submit after the deadline, if you were given longer; it replaces nothing"))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let (words, mut settings) = (field::or_this_project(field::words(matches))?, Settings::default());
    let class = field::enter_class(matches.get_one("class"), &words, &mut settings)?;
    let class = class.ok_or_else(|| {
        Failure::Usage("there is no class folder to submit to; name it: arena submit ENTRY DIR".into())
    })?;
    let (shelf, name) =
        (Shelf { class: &class, sparring: matches.get_flag("sparring") }, matches.get_one::<String>("name"));
    let mut finder = Finder::new([class.clone()], &settings)?;
    let deadline = settings.deadline()?.filter(|_| !shelf.sparring);
    let refuse_if_late = || {
        let Some(deadline) = deadline.as_ref().filter(|deadline| deadline.is_before(jiff::Timestamp::now()))
        else {
            return Ok(false);
        };
        if matches.get_flag("late") && !matches.get_flag("withdraw") {
            return Ok(true);
        }
        Err(Failure::Failed(format!(
            "the deadline was {deadline}, so your files stay as they are; if you were given longer, submit with --late"
        )))
    };
    refuse_if_late()?;
    if matches.get_flag("withdraw") {
        return withdraw(&words[0], name, shelf, &mut finder, console);
    }

    console::aside(settings.origin_note());
    let report = check::examine(&words[0], &mut finder, &settings)?;
    console.lines(report.lines.iter().map(String::as_str).chain([""]))?;
    let entry =
        report.passed.ok_or_else(|| Failure::Failed("nothing was submitted; mend the fault above".into()))?;
    let file = entry
        .file()
        .ok_or_else(|| Failure::Usage(format!("{} is a built-in; submit a project or a .so", entry.name)))?;
    let name = name.unwrap_or(&entry.name);
    // The build and the check may have run past the deadline.
    if refuse_if_late()? && !shelf.find(Some(&entry.author), name).is_empty() {
        return Err(Failure::Failed(
            "a late file mustn't replace your earlier one; give it another name with --name".into(),
        ));
    }
    let project = Project::open(&file.path)?.filter(|_| !shelf.sparring);
    let receipt = shelf.submit(file, &entry.author, name)?;
    // Only a file that got in has its source kept. If that fails, the receipt still holds.
    let has_source = project.map_or(Ok(false), |project| {
        project.hand_in_source(&class, &submitted_name(&entry.author, name), &file.hash)
    });

    let purpose = if shelf.sparring { " for practice only" } else { "" };
    let earlier = if receipt.replaced { ", in place of your earlier version" } else { "" };
    console.lines([styled(STRONG, &format!("Submitted{purpose}{earlier}. Keep this receipt:"))])?;
    let rows = [
        ("file", shown(&receipt.path)),
        ("author", entry.author.clone()),
        ("sha256", file.hash.clone()),
        ("time", local_time(timestamp(receipt.arrived))),
    ];
    let rows = rows.into_iter().chain(
        matches!(has_source, Ok(true))
            .then(|| ("source", "in the drop box, which only your teacher can read".to_owned())),
    );
    console.lines(aligned("<", rows.map(|(label, value)| vec![label.to_owned(), value])))?;
    Ok(has_source.map(drop)?)
}

fn withdraw(
    word: &OsStr,
    name: Option<&String>,
    shelf: Shelf<'_>,
    finder: &mut Finder,
    console: &mut Console,
) -> Result {
    // A project that no longer builds can still be withdrawn, by its name and its owner.
    let entry = finder.plugin(word).ok().flatten().and_then(Result::ok);
    let project = Project::open(Path::new(word))?.map(|project| project.name);
    let name = name
        .cloned()
        .or(entry.as_ref().map(|entry| entry.name.clone()))
        .or(project)
        .unwrap_or_else(|| shown(word));
    let author = entry.as_ref().map(|entry| entry.author.as_str());
    let mut removed = Shelf { sparring: true, ..shelf }.withdraw(author, &name)?;
    if !shelf.sparring {
        removed.extend(shelf.withdraw(author, &name)?);
    }
    if removed.is_empty() {
        return Err(Failure::Failed(format!(
            "you have no {name} in {}; arena list shows what is there",
            shown(shelf.folder())
        )));
    }
    console.lines(removed.iter().map(|path| format!("Withdrew {}.", shown(path))))
}
