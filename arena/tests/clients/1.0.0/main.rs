//! A program written against 1.0's public Rust API. It must build and print the same with every later version,
//! so never edit it. `expected.txt` is what it printed with 1.0, where it was given the argument `print`.

#![allow(deprecated)]

mod lottery;

use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;

use arena::analysis::{audit, check, compare, details};
use arena::engine::{Client, Conditions, Fault, GameId, GameRef, Job, Referee, Seed, Stage};
use arena::entries::{Admission, Deadline, Entry, LeftOutKind, Pool, Roster, Source, digest, shown};
use arena::games::truel::Truel;
use arena::games::{self, Game, Options, Outcome, Purpose, Visitor};
use arena::linux::confine::Layers;
use arena::report::folder::{OutFolder, RESULTS_FILE, RUN_FILE, RunRecord};
use arena::report::saved::Saved;
use arena::report::{csv, json, standings, table};
use arena::text;
use arena::tournament::{
    self, Checkpoint, Ending, Goal, Keeper, Merger, Plan, Progress, Results, Run, RunError, Screening,
    Seated, Shard, Trial,
};
use arena::worker::{Code, Isolation, LANES, Layout, Limits, Reply, Worker};
use lottery::{Drawn, Lottery};
use plugin_api::abi::Ticket;

type Lines = Vec<String>;

fn main() {
    arena::worker::serve_if_worker();
    // A test runner asks for the names of the tests first.
    if std::env::args().any(|word| word == "--list") {
        if std::env::args().all(|word| word != "--ignored") {
            println!("client: test");
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut lines = Lines::new();
    own_game(&mut lines);
    own_referee(&mut lines);
    one_worker(&mut lines);
    class_of_plugins(folder.path(), &mut lines);
    lines.extend(games::ALL.iter().map(|info| games::visit(info, Describe)));
    words(&mut lines);

    if std::env::args().any(|word| word == "print") {
        lines.iter().for_each(|line| println!("{line}"));
        return;
    }
    let expected: Vec<&str> = include_str!("expected.txt").lines().collect();
    lines.iter().zip(&expected).for_each(|(line, expected)| assert_eq!(line, expected));
    assert_eq!(lines.len(), expected.len());
    println!("the client of 1.0 printed its {} lines", lines.len());
}

fn conditions<G: Game>(isolation: Isolation) -> Conditions {
    Conditions { seed: "7".parse::<Seed>().unwrap(), isolation, limits: Limits::of(G::INFO) }
}

fn plan<'a, G>(game: &'a G, conditions: &'a Conditions, admission: &'a Admission) -> Plan<'a, G> {
    let goal = Goal { games: Some(600), precision: None, patience: None };
    Plan { game, conditions, admission, separate_authors: false, goal, jobs: 2, shard: None }
}

fn lottery() -> Lottery {
    Lottery::configure(&Options::from([("prizes".into(), "50".into())]), Purpose::Tournament).unwrap()
}

fn built_ins() -> Vec<Entry> {
    Lottery::INFO.every_builtin().map(Entry::builtin).collect()
}

fn pool_of(entries: &[Entry]) -> Pool {
    let mut pool = Pool::default();
    entries.iter().for_each(|entry| pool.add_once(entry.clone()));
    pool
}

fn scores(results: &Results) -> String {
    let rows = results.standings.iter().map(|row| (row.rank, &row.name, row.games, row.estimate.score));
    format!("{} {} {:?} {:?}", results.game, results.games, results.endings, rows.collect::<Vec<_>>())
}

struct LastCheckpoint(Option<bool>);

impl Keeper for LastCheckpoint {
    fn keep(&mut self, checkpoint: &Checkpoint, _: &[Entry], _: bool) -> Result<(), String> {
        self.0 = Some(checkpoint.is_complete);
        Ok(())
    }
}

/// A tournament of a game that the arena doesn't know, and all that can be done with one.
fn own_game(lines: &mut Lines) {
    let game = lottery();
    let conditions = conditions::<Lottery>(Isolation::InProcess);
    let admission = Admission::default();
    let entries = built_ins();
    let whole = || plan(&game, &conditions, &admission);
    let mut goes_on = |progress| matches!(progress, Progress::Screening(..) | Progress::Playing(..));

    let mut keeper = LastCheckpoint(None);
    let run: Run = tournament::run(&whole(), &mut pool_of(&entries), &mut goes_on, &mut keeper).unwrap();
    assert!(run.ending == Ending::Complete && run.culprits.is_empty() && keeper.0 == Some(true));
    lines.push(scores(&run.results));
    lines.extend(
        String::from_utf8(csv::standings(Lottery::INFO, &run.results)).unwrap().lines().map(Into::into),
    );
    let printed = standings::table(Lottery::INFO, &run.results, run.time).concat();
    assert!(entries.iter().all(|entry| printed.contains(&entry.name)));

    let shard = |number| {
        let plan = Plan { shard: Some(Shard { number, of: 2 }), ..whole() };
        tournament::run(&plan, &mut pool_of(&entries), &mut goes_on.clone(), &mut ()).unwrap().results
    };
    let mut merger = Merger::new(game.format(), "first".into(), shard(1)).ok().unwrap();
    assert!(merger.add("second".into(), &shard(2)).is_ok());
    assert_eq!(json::compact(&merger.finish(Lottery::INFO).ok().unwrap()), json::compact(&run.results));
    let snapshot = tournament::snapshot(&whole(), &mut pool_of(&entries), &mut goes_on).unwrap();
    lines.push(format!("snapshot {} {}", snapshot.entries.len(), snapshot.results.games));
    let nobody = tournament::run(&whole(), &mut Pool::default(), &mut goes_on, &mut ());
    assert!(matches!(nobody, Err(RunError::NoEntries(left_out)) if left_out.is_empty()));

    let details = details::gather(&game, &conditions, 1, &run.results, &run.entries, &mut goes_on);
    lines.extend(
        details.entries.iter().map(|(name, entry)| format!("{name} {:?} {:?}", entry.habits, entry.lost)),
    );

    let pair = [entries[0].clone(), entries[1].clone()];
    let compared =
        compare::compare(&whole(), &pair, &mut pool_of(&entries), &mut goes_on).unwrap().ok().unwrap();
    let is_better = matches!(compared.verdict, compare::Verdict::Better);
    lines.push(format!("compare {} {:?} {is_better}", compared.games, compared.scores));

    for entry in &entries {
        let checked = check::check(&game, entry, &conditions).unwrap();
        let cures: Vec<_> = checked.findings.iter().filter(|it| !it.is_fault).map(|it| it.cure).collect();
        lines.push(format!("check {} {} {}", entry.name, checked.passes(), cures.contains(&"look first")));
    }

    let played = Seated::new(&game, &conditions, &pair).play(100, 1, &mut goes_on).unwrap().ok().unwrap();
    lines.extend(
        played.seats.iter().map(|seat| format!("{} {} {}", seat.name, seat.estimate.score, seat.faults)),
    );
    let guest = Entry::guest(
        "guest",
        Box::new(|question, answer| {
            answer[0] = question.call as u8;
            Ok(())
        }),
    );
    let seated = Seated::new(&game, &conditions, &[guest, entries[0].clone()]);
    let told = seated.narrate(0, &mut |line| lines.push(format!("told: {}", line.trim()).trim().into()));
    assert_eq!(told.unwrap().ok().unwrap().games, 1);
}

struct Spectator {
    job: Option<Job>,
    lines: Lines,
}

impl Client<Lottery> for Spectator {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, job: &Job, outcomes: &[Outcome], faults: &[Fault]) {
        let winners: Vec<_> = outcomes.iter().map(|outcome| outcome.winners.0).collect();
        let faults: Vec<_> = faults.iter().map(|fault| (fault.game, fault.seat)).collect();
        self.lines.push(format!("job of {}: {winners:?} {faults:?}", job.games()));
    }

    fn event(&mut self, game: GameRef, Drawn { seat, prize }: Drawn) {
        self.lines.push(format!("event {} {} {seat} {prize}", game.repetition, game.seating));
    }
}

fn own_referee(lines: &mut Lines) {
    let game = lottery();
    let conditions = conditions::<Lottery>(Isolation::InProcess);
    let entries = built_ins();
    let cancel = AtomicBool::new(false);
    let stage = Stage::new(&game, &entries, &conditions, &cancel);
    let job = Job::matches(game.format(), [0, 2, 0, 0, 0, 0], 0..2);
    let id: GameId = job.game(1).id(game.format());
    lines.push(format!("{id} {}", id.to_string().parse::<GameId>().unwrap().fits(game.format(), 3)));

    let mut spectator = Spectator { job: Some(job), lines: Lines::new() };
    let mut referee = Referee::new(&stage, 4);
    assert!(referee.play(&mut spectator).is_ok() && referee.is_idle());
    spectator.lines.sort();
    lines.append(&mut spectator.lines);
}

fn one_worker(lines: &mut Lines) {
    let game = lottery();
    let question_size = size_of::<Ticket>() + game.view_size();
    let layout = Layout { capacity: 8, question_size, answer_size: game.answer_size() };
    let limits = Limits::of(Lottery::INFO);
    let cancel = AtomicBool::new(false);
    let code = Code::Builtin(&Lottery::INFO.builtins[0]);
    let mut worker =
        Worker::start(code, Lottery::INFO, layout, &Isolation::InProcess, limits, &cancel).unwrap();
    let state = game.start(&game.deal(0, plugin_api::Rng::new(1)), plugin_api::Rng::new(2));
    let mut reply = Reply::default();
    for call in 0..2 {
        let (ticket, view) = worker.questions_mut()[..question_size].split_at_mut(size_of::<Ticket>());
        ticket.fill(0);
        game.view(&state, call, 0, view);
        let mut counts = [0; LANES];
        counts[call] = 1;
        worker.exchange(counts, &mut reply, &cancel).unwrap();
    }
    lines.push(format!("worker {} {:?} {:?}", worker.slots(), reply.answers, reply.panics));
}

/// A folder of compiled plugins, played in confined copies of this program, and then kept and read again.
fn class_of_plugins(folder: &Path, lines: &mut Lines) {
    let class = folder.join("class");
    std::fs::create_dir(&class).unwrap();
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-O2", "-I"]).arg(tests.join("frozen/1.0.0/include"));
    compiler.arg(tests.join("plugins/avenger.c")).arg("-o").arg(class.join("avenger.so"));
    assert!(compiler.status().unwrap().success());
    std::fs::write(class.join("notes.so"), "no plugin").unwrap();

    let mut pool = Pool::default();
    pool.add_folder(&class, false).unwrap();
    pool.add_once(Pool::find_builtin("gardner".as_ref(), Truel::INFO, &[]).unwrap());
    assert!(matches!(&pool.left_out()[0], out if out.file == "notes.so" && out.kind == LeftOutKind::Refused));
    let Source::File(file) = &pool.entries()[0].source else { panic!("the first entry is the plugin") };
    assert_eq!(file.hash, digest(&file.bytes().unwrap()));
    lines.push(format!("{} {} {} {}", file.label, file.natural_name, file.game, file.debug));
    lines.push(format!("{:?}", pool.commonest_game().map(|info| info.name)));

    let game =
        Truel::configure(&Options::from([("rule".into(), "random".into())]), Purpose::Tournament).unwrap();
    let program = std::env::current_exe().unwrap();
    let conditions = conditions::<Truel>(Isolation::Workers { program, layers: Layers::available() });
    let admission = Admission { max_per_author: Some(9), ..Admission::default() };
    let mut screening = Screening::new(&game, &conditions, Trial::Probe);
    let Roster { entries, groups, fillers, left_out } =
        screening.roster(&mut pool, &admission, &mut |_| true).unwrap();
    let names: Vec<_> = entries.iter().map(|entry| (entry.label(), screening.is_impure(entry))).collect();
    lines.push(format!("{names:?} {groups:?} {fillers:?} {} {}", left_out.len(), screening.culprits.len()));

    let plan = plan(&game, &conditions, &admission);
    let run = tournament::run(&plan, &mut pool, &mut |_| true, &mut ()).unwrap();
    lines.push(scores(&run.results));
    let record = RunRecord::new(&run, "client".into(), pool.origins(), 2, &conditions.isolation);
    let out = OutFolder::prepare(&folder.join("out")).unwrap();
    out.keep(&run.entries).unwrap();
    out.replace(&[(RESULTS_FILE, json::document(&run.results)), (RUN_FILE, json::document(&record))])
        .unwrap();

    let saved = Saved::open(out.path()).unwrap().ranked().unwrap();
    let kept: Truel = saved.configure().unwrap();
    lines.push(format!("{} {} {:?}", saved.game.title, saved.run.command, kept.format().options));
    let plan = Plan { game: &kept, ..plan };
    let again = tournament::run(&plan, &mut saved.pool(&[]).unwrap(), &mut |_| true, &mut ()).unwrap();
    assert_eq!(audit::discrepancy(&saved.results, &saved.run.impure, &again), None);
}

struct Describe;

impl Visitor for Describe {
    type Output = String;

    fn visit<G: Game>(self) -> String {
        let game = G::configure(&Options::new(), Purpose::Play).unwrap();
        let sizes = [game.seats(), game.view_size(), game.answer_size(), game.format().match_size()];
        format!("{} {sizes:?} {:?}", games::by_name(G::INFO.name).unwrap().name, G::INFO.endings)
    }
}

fn words(lines: &mut Lines) {
    lines.push(format!("{:?} {}", text::whole("1,000", 1..=2000), text::grouped(1_234_567)));
    lines.push(format!("{} {}", text::counted(2, "entry", "entries"), text::ordinal(23)));
    lines.push(format!("{} {}", text::listed(&["a", "b", "c"], "or"), text::shell_word("it's")));
    lines.push(format!("{:?} {}", text::nearest("buly", ["hero", "bully"]), text::steers('\u{202e}')));
    lines.push(format!("{} {}", text::printable("a\u{1b}b", 20), text::quoted("word")));
    lines.push(format!("{} {}", text::decoded(b"caf\xe9 cr\xe8me"), shown(Path::new("a/b"))));
    lines.extend(table::aligned("lr", [vec!["a".into(), "1".into()], vec!["long".into(), "22".into()]]));
    let deadline = Deadline::parse("2027-03-01 17:00", &jiff::tz::TimeZone::UTC).unwrap();
    lines.push(format!("{deadline} {}", deadline.is_before(jiff::Timestamp::MAX)));
}
