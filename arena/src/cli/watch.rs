//! `arena watch`. One thread looks at the folder, and another plays whatever is there.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use clap::{ArgMatches, Command};

use super::field::{self, Field};
use super::settings::{Group, Settings, flags};
use super::{Console, Result, console, serving};
use crate::entries::{Entry, Glance, LeftOut};
use crate::games::{self, Game, Visitor};
use crate::linux::process;
use crate::tournament::{self, Checkpoint, Keeper, Progress, RunError, Struck};
use crate::web::{self, Board};

const LOOK_EVERY: Duration = Duration::from_millis(400);
/// For this long after its last change, half of a file is taken to be on its way.
const COPY_TIME: jiff::SignedDuration = jiff::SignedDuration::from_secs(10);
const REDRAW_EVERY: Duration = Duration::from_millis(300);

pub(super) fn command() -> Command {
    Command::new("watch")
        .about("Serve a live leaderboard of a folder")
        .arg(field::path_argument("folder", "DIR", "The class folder").required(true))
        .args(serving::flags())
        .args(flags(&[Group::Game, Group::Field, Group::Length, Group::Seed, Group::Limits]))
        .after_help("Examples:\n  arena watch /srv/class\n  arena watch /srv/class --bind 0.0.0.0 --sparring")
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    // It may idle for a day, and shouldn't hold on to the memory of past games.
    process::keep_heaps_short();
    let folder = matches.get_one::<PathBuf>("folder").expect("clap requires it").clone();
    let (flags, board) = (Settings::from_flags(matches), Arc::new(Board::default()));
    let (changes, fields) = mpsc::channel();
    let mut lookout = Lookout { folder, flags, board: board.clone(), changes, playing: None };
    // A slip in the flags or the path is an error now. Later, the page shows it.
    lookout.read()?;
    let (address, lines) = serving::open(matches, "The leaderboard", "")?;
    web::serve(address, board.clone())?;
    console.lines(lines)?;
    std::thread::Builder::new().spawn(move || lookout.keep_watch())?;

    let mut player =
        Player { board: &board, fields, next: None, struck: Vec::new(), settings: String::new() };
    while let Some(field) = player.next.take().or_else(|| player.fields.recv().ok()) {
        games::visit(field.game, (&mut player, field));
        process::return_free_memory();
    }
    Ok(())
}

struct Lookout {
    folder: PathBuf,
    flags: Settings,
    board: Arc<Board>,
    changes: Sender<Field>,
    /// What the last field that was sent depends on. Other changes don't start the games again.
    playing: Option<String>,
}

impl Lookout {
    fn keep_watch(&mut self) {
        let mut last = None;
        loop {
            std::thread::sleep(LOOK_EVERY);
            let glance = Glance::at(&self.folder);
            if last.as_ref() == Some(&glance) {
                continue;
            }
            last = match self.read() {
                Ok(is_waiting) => (!is_waiting).then_some(glance),
                Err(failure) => {
                    self.playing = None;
                    self.board.update(|notice| notice.problem = Some(failure.message()));
                    Some(glance)
                }
            };
        }
    }

    /// Whether a file is still on its way.
    fn read(&mut self) -> Result<bool> {
        let field = Field::of_folder(&self.folder, self.flags.clone())?;
        let roster = field.pool.roster(
            field.game,
            games::visit(field.game, Seats(&field.settings))?,
            &field.settings.admission()?,
        );
        let own = roster.entries.iter().filter(|entry| !roster.fillers.contains(&entry.name));
        let present: Vec<_> = own
            .map(|entry| {
                (entry.name.clone(), entry.label().to_owned(), entry.file().map(|file| file.hash.clone()))
            })
            .collect();
        let (origins, now) = (field.pool.origins(), jiff::Timestamp::now());
        let is_arriving = |out: &LeftOut| {
            out.is_unfinished()
                && origins.iter().any(|origin| {
                    origin.file == out.file && now.duration_since(origin.arrived).abs() < COPY_TIME
                })
        };
        let (arriving, refused): (Vec<_>, Vec<_>) = roster.left_out.into_iter().partition(is_arriving);
        let playing = Some(format!("{present:?} {:?} {:?}", roster.groups, field.settings.origin_note()));
        let (is_new, is_waiting) = (playing != self.playing, !arriving.is_empty());
        self.board.update(|notice| {
            (notice.game, notice.present, notice.refused) = (Some(field.game), present, refused);
            notice.arriving = arriving.into_iter().map(|out| out.file).collect();
            if is_new {
                (notice.problem, notice.is_settled) = (None, false);
            }
        });
        if is_new {
            self.playing = playing;
            // The player stops only with the program.
            let _ = self.changes.send(field);
        }
        Ok(is_waiting)
    }
}

/// Checks the settings, and gives the number of seats.
struct Seats<'a>(&'a Settings);

impl Visitor for Seats<'_> {
    type Output = Result<usize>;

    fn visit<G: Game>(self) -> Result<usize> {
        Ok(self.0.setup::<G>()?.game.format().seats)
    }
}

struct Player<'a> {
    board: &'a Board,
    fields: Receiver<Field>,
    next: Option<Field>,
    /// So that an entry that hangs isn't waited for again after each change.
    struck: Vec<Struck>,
    /// Those that they were struck under.
    settings: String,
}

impl Visitor for (&mut Player<'_>, Field) {
    type Output = ();

    fn visit<G: Game>(self) {
        let (Player { board, fields, next, struck, settings }, mut field) = self;
        let Ok(mut setup) = field.settings.setup::<G>() else { return };
        setup.goal.patience = None;
        let rules = field.settings.origin_note().unwrap_or_default();
        struck.retain(|struck| rules == *settings && struck.strike(&mut field.pool));
        *settings = rules;
        let mut scribe = Scribe { board, game: &setup.game, struck, drawn: None };
        scribe.note(&[]);
        // Trials are never cut off, or an entry that hangs would start its own anew after every change.
        let mut is_current = |progress| {
            *next = fields.try_iter().last().or(next.take());
            next.is_none() || matches!(progress, Progress::Screening(..))
        };
        match tournament::run(&setup.plan(), &mut field.pool, &mut is_current, &mut scribe) {
            Ok(_) | Err(RunError::Interrupted) => {}
            Err(RunError::NoEntries(left_out)) => board.update(|notice| notice.struck = left_out),
            Err(error) => {
                console::warn(&error.to_string());
                board.update(|notice| notice.problem = Some(error.to_string()));
            }
        }
    }
}

/// Puts a run's standings on the board as they grow.
struct Scribe<'a, G> {
    board: &'a Board,
    game: &'a G,
    struck: &'a mut Vec<Struck>,
    drawn: Option<(Instant, u64)>,
}

impl<G> Scribe<'_, G> {
    fn note(&mut self, struck: &[Struck]) {
        let new: Vec<Struck> =
            struck.iter().filter(|struck| !self.struck.contains(struck)).cloned().collect();
        self.struck.extend(new);
        self.board
            .update(|notice| notice.struck = self.struck.iter().map(|struck| struck.out.clone()).collect());
    }
}

impl<G: Game> Keeper for Scribe<'_, G> {
    fn keep(
        &mut self,
        checkpoint: &Checkpoint,
        _entries: &[Entry],
        is_milestone: bool,
    ) -> Result<(), String> {
        let matches = checkpoint.results.tallies.matches;
        if matches == 0 && is_milestone {
            self.note(&checkpoint.struck);
        }
        let is_due = self.drawn.is_none_or(|(then, drawn)| drawn != matches && then.elapsed() > REDRAW_EVERY);
        if matches > 0 && (is_due || is_milestone) {
            let results = checkpoint.results.clone().scored(G::INFO, self.game.format());
            self.board
                .update(|notice| (notice.results, notice.is_settled) = (results, checkpoint.is_complete));
            self.drawn = Some((Instant::now(), matches));
        }
        Ok(())
    }
}
