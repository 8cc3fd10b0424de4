//! Starts the class server: it sets up the folder, reads what an earlier server left there, and starts the threads.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};

use super::final_record::FINAL_FILE;
use super::helper::{self, HELPER_ARGUMENT, Order};
use super::judge::JudgeOrder;
use super::marking::MarkOrder;
use super::preparing::PrepareOrder;
use super::queue::Activity;
use super::standings::BoardOrder;
use super::state::{ClassServer, State};
use super::terms::{Terms, read_game};
use super::upkeep::{LINKS_COLUMNS, LINKS_FILE};
use crate::actions::enrol::read_roster;
use crate::actions::prepare::{copy_rules, with_game_and_deadline};
use crate::actions::{Error, Frontend, Result};
use crate::classroom::layout::SETTINGS_FILE;
use crate::classroom::server::{ClassFiles, Links, ServerFolder, VersionFiles, read_json, save, save_json};
use crate::classroom::settings::values::Languages;
use crate::classroom::settings::{Settings, value};
use crate::linux::confine::Layers;
use crate::linux::process;
use crate::linux::staged::{Staged, folder_of};
use crate::runtimes::tools::io_message;
use crate::store::checkpoint::RosterFile;
use crate::text::{decoded, listed, shown};

const SETTINGS_TEMPLATE: &str = include_str!("../../project/templates/server.toml");

pub(crate) struct Request {
    pub folder: PathBuf,
    /// With a whole path.
    pub roster: RosterFile,
    pub links: Option<PathBuf>,
    /// It has no slash at its end.
    pub url: String,
    /// What goes into the folder's `arena.toml`, if it has none.
    pub settings: Settings,
}

pub(crate) fn start(request: Request, frontend: &'static dyn Frontend) -> Result<Arc<ClassServer>> {
    if let Some(gap) = Layers::available().gap() {
        return Err(Error::Failed(format!(
            "a server runs strangers' code, and {gap}; arena doctor says what it needs"
        )));
    }
    // All that can be wrong with the flags shows before anything is written.
    let Request { folder, roster, links, url, settings } = request;
    read_roster(&roster, &helper::Unwatched)?;
    let links_file = links.map(|path| check_links_file(&path)).transpose()?;
    let text = settings_text(&settings)?;

    process::keep_new_files_private();
    process::keep_heaps_short();
    process::raise_file_limit();
    let expected: Vec<&Path> = [&roster.path].into_iter().chain(&links_file).map(PathBuf::as_path).collect();
    let folder = ServerFolder::open(&folder, &expected).map_err(Error::Failed)?;
    if folder.was_shared {
        frontend
            .warn(&format!("{} was open to other accounts, and is now yours alone", shown(&folder.class)));
    }
    let settings_file = folder.class.join(SETTINGS_FILE);
    if settings_file.exists() {
        warn_of_unused_flags(
            &settings,
            &read_game(&folder.class, &helper::Unwatched)?.0,
            &settings_file,
            frontend,
        )?;
    } else {
        copy_rules(&settings, &folder.class)?;
        save(&settings_file, text.as_bytes())
            .map_err(|error| Error::Failed(io_message("write", &settings_file, &error)))?;
    }
    let terms = Arc::new(Terms::read(&folder.class, &roster, frontend)?);
    let server = Arc::new(ClassServer {
        files: Mutex::new(ClassFiles::new(folder.class.clone())),
        state: Mutex::new(read_state(&folder, terms.clone()).map_err(Error::Failed)?),
        has_work: Condvar::new(),
        folder,
        roster_file: roster,
        links_file,
        url,
        frontend,
    });
    server.take_terms(terms).map_err(Error::Failed)?;
    let threads: [fn(&Arc<ClassServer>); 5] = [
        |own| own.keep_up(),
        |own| own.start_jobs(),
        |own| own.keep_board(),
        |own| own.do_final_runs(),
        |own| own.prepare_compilers(),
    ];
    for work in threads {
        let server = server.clone();
        std::thread::Builder::new().spawn(move || work(&server))?;
    }
    Ok(server)
}

/// `name` is the argument that follows [`HELPER_ARGUMENT`].
pub(crate) fn run_helper(name: &str, output: &mut (dyn Write + Send)) -> io::Result<()> {
    match name {
        JudgeOrder::NAME => helper::carry_out::<JudgeOrder>(output),
        BoardOrder::NAME => helper::carry_out::<BoardOrder>(output),
        PrepareOrder::NAME => helper::carry_out::<PrepareOrder>(output),
        MarkOrder::NAME => helper::carry_out::<MarkOrder>(output),
        _ => Err(io::Error::other(format!("{HELPER_ARGUMENT} is only for arena serve's own use"))),
    }
}

fn read_state(folder: &ServerFolder, terms: Arc<Terms>) -> Result<State, String> {
    let path = folder.path(LINKS_FILE);
    let links = match read_json(&path)? {
        Some(links) => links,
        // New links could give a student the folder of another whose login is much the same.
        None if folder.has_uploads() => {
            return Err(format!(
                "{} is missing, and it says whose the uploads are; put it back from a backup",
                shown(&path)
            ));
        }
        None => {
            let links = Links::new();
            save_json(&path, &links).map_err(|error| io_message("write", &path, &error))?;
            links
        }
    };
    let students = links.students.iter().map(|(login, person)| {
        Ok((login.clone(), Activity::new(VersionFiles::read_all(&folder.student(&person.name_on_disk))?)))
    });
    Ok(State {
        terms,
        students: students.collect::<Result<_, String>>()?,
        links: Arc::new(links),
        in_folder: Arc::default(),
        fingerprint: String::new(),
        board: Arc::default(),
        final_run: read_json(&folder.path(FINAL_FILE))?.unwrap_or_default(),
        problems: BTreeMap::new(),
    })
}

/// Returns its whole path. The file is replaced whenever a link changes, so it mustn't be any other.
fn check_links_file(path: &Path) -> Result<PathBuf> {
    let folder =
        folder_of(path).canonicalize().map_err(|error| Error::Failed(io_message("write", path, &error)))?;
    let whole = folder.join(path.file_name().unwrap_or_default());
    ServerFolder::check_is_hidden_from_entries(&whole).map_err(Error::Failed)?;
    let is_ours = |bytes: Vec<u8>| {
        decoded(&bytes).lines().next().is_none_or(|header| header == LINKS_COLUMNS.join(","))
    };
    if whole.symlink_metadata().is_ok() && !(whole.is_file() && std::fs::read(&whole).is_ok_and(is_ours)) {
        return Err(Error::Failed(format!(
            "{} is no list of links, and was left as it is; give --links a new name",
            shown(path)
        )));
    }
    Staged::new(&whole, b"").map_err(|error| Error::Failed(io_message("write", path, &error)))?;
    Ok(whole)
}

fn settings_text(settings: &Settings) -> Result<String> {
    let line = |key: &str, given: Option<String>, example: &str| {
        given.map_or(format!("# {key} = {example}"), |given| format!("{key} = {given}"))
    };
    let languages = value(&settings.languages)?
        .map(|Languages(all)| format!("{:?}", Vec::from_iter(all.iter().map(|own| own.name))));
    let leaderboard = value(&settings.leaderboard)?.unwrap_or_default().word();
    let template = SETTINGS_TEMPLATE
        .replace(
            "__LATE_WORK__",
            &line("late-work", value(&settings.late_work)?.map(|given| given.to_string()), "true"),
        )
        .replace("__LEADERBOARD__", &format!("leaderboard = \"{leaderboard}\""))
        .replace("__LANGUAGES__", &line("languages", languages, "[\"python\", \"java\"]"));
    with_game_and_deadline(&template, settings)
}

/// The file is what tournaments read too, so it holds. A flag that says otherwise mustn't be passed over in silence.
fn warn_of_unused_flags(flags: &Settings, file: &Settings, path: &Path, frontend: &dyn Frontend) -> Result {
    let lines = |settings: &Settings| {
        settings_text(settings).map(|text| Vec::from_iter(text.lines().map(str::to_owned)))
    };
    let (given, usual, held) = (lines(flags)?, lines(&Settings::default())?, lines(file)?);
    let unused = given.iter().filter(|line| !line.starts_with('#') && !held.contains(line));
    let is_given = |line: &&String| {
        !usual.contains(line)
            || (line.starts_with("game ") && flags.game.is_some())
            || (line.starts_with("leaderboard ") && flags.leaderboard.is_some())
    };
    let unused: Vec<&String> = unused.filter(is_given).collect();
    if !unused.is_empty() {
        frontend.warn(&format!(
            "{} was there already, and holds; to have {}, write that into it",
            shown(path),
            listed(&unused, "and")
        ));
    }
    Ok(())
}
