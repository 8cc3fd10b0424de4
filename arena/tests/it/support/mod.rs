//! What the tests share: a temporary folder in which they run the real programs, checks of what those print,
//! and ways to watch and signal their processes.

pub mod browser;
pub mod class_server;
pub mod compile;
pub mod habits;
pub mod server;
pub mod terminal;
pub mod transcript;

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const ARENA: &str = env!("CARGO_BIN_EXE_arena");
pub const SHIPPED: [&str; 6] = ["hero", "bully", "crazy", "pacifist", "gardner", "retaliator"];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A temporary folder for one test, which any account can use. It has a `class/` folder, and the commands
/// that run in it find the arena's programs on their `PATH`.
pub struct Lab(TempDir);

impl Lab {
    pub fn new() -> Self {
        let lab = Self(TempDir::new().unwrap());
        for folder in ["", "class", "bin", "tmp"] {
            fs::create_dir_all(lab.path(folder)).unwrap();
            lab.chmod(folder, 0o1777);
        }
        for program in ["arena", "xserver", "xclients"] {
            std::os::unix::fs::symlink(
                Path::new(ARENA).with_file_name(program),
                lab.path("bin").join(program),
            )
            .unwrap();
        }
        lab
    }

    /// A lab with these shipped plugins in `class/`. Those of other games than the truel are named like `maze_euclid`.
    pub fn with(names: &[&str]) -> Self {
        let lab = Self::new();
        names.iter().for_each(|name| {
            lab.add(&compile::shipped(name), format!("{}.so", name.rsplit('_').next().unwrap()))
        });
        lab
    }

    /// For a test that acts as other accounts. It must be marked `#[ignore = "needs root"]`, which `.ci/test` reads.
    pub fn with_accounts(names: &[&str]) -> Self {
        assert!(rustix::process::geteuid().is_root(), "this test needs root, to act as other accounts");
        // Other accounts may not be able to reach the build folder.
        Self::with(names).installed()
    }

    /// Installs the programs in the lab, as `make install` does it.
    pub fn installed(self) -> Self {
        let built = Path::new(ARENA).parent().unwrap();
        let prefix = self.path("");
        self.shell(&format!(
            "rm bin/*; make -C {:?} install-built TARGET={built:?} PREFIX={prefix:?}",
            repository()
        ))
        .succeeds();
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies a file into `class/`.
    pub fn add(&self, file: &Path, name: impl AsRef<Path>) {
        self.write(Path::new("class").join(name), fs::read(file).unwrap());
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Writes a zip that has each file's bytes under the name beside it.
    pub fn zip(&self, name: &str, files: &[(impl AsRef<str>, impl AsRef<Path>)]) -> PathBuf {
        let files: Vec<_> = files.iter().map(|(name, file)| (name.as_ref(), self.path(file))).collect();
        let script = format!("python3 {:?} {name:?}", repository().join("arena/tests/peers/make_zip.py"));
        self.feed(&script, &serde_json::to_string(&files).unwrap()).succeeds();
        self.path(name)
    }

    /// The cells of some columns of a sheet: a text for each row, with spaces between its cells.
    pub fn columns(&self, name: &str, columns: &[&str]) -> Vec<String> {
        let cells = |row: &Value| {
            Vec::from_iter(columns.iter().map(|&column| row[column].as_str().unwrap())).join(" ")
        };
        self.sheet(name).iter().map(|row| cells(row).trim_end().to_owned()).collect()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    pub fn chown(&self, name: &str, uid: u32) {
        std::os::unix::fs::lchown(self.path(name), Some(uid), Some(uid)).unwrap();
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        command
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env("PATH", path)
            .env("TMPDIR", self.path("tmp"));
        command.env("XDG_STATE_HOME", self.path("state")).env("TZ", "UTC");
        command.env("XDG_CACHE_HOME", compile::scratch().join("cache")).env_remove("CARGO_TARGET_DIR");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("RUST_BACKTRACE");
        command
    }

    /// A command for `arena`, whose arguments are split as a shell would. If it plays games and has no seed, it gets
    /// one, so that no test depends on luck.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(self.path("bin/arena"));
        let words = shlex::split(arguments).unwrap();
        let has =
            |choices: &[&str]| words.iter().any(|word| choices.iter().any(|choice| word.starts_with(choice)));
        // A tournament without a length gets none, because a seed would turn its time limit off.
        let plays = has(&["--games", "--precision"])
            || words.first().is_some_and(|word| ["play", "compare", "coach"].contains(&&**word));
        let needs_seed = plays && !has(&["--seed", "--resume", "--like"]);
        command.args(words).args(needs_seed.then_some("--seed=1"));
        command
    }

    pub fn arena(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn arena_as(&self, uid: u32, arguments: &str) -> Ran {
        self.shell_as(uid, &format!("arena {arguments}"))
    }

    /// Starts a script with this standard input.
    pub fn start(&self, script: &str, input: &str) -> std::process::Child {
        let mut file = tempfile::tempfile().unwrap();
        std::io::Write::write_all(&mut file, input.as_bytes())
            .and_then(|()| std::io::Seek::rewind(&mut file))
            .unwrap();
        self.program("bash")
            .args(["-c", script])
            .stdin(file)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Runs a script with this standard input.
    pub fn feed(&self, script: &str, input: &str) -> Ran {
        self.start(script, input).into()
    }

    pub fn shell(&self, script: &str) -> Ran {
        Ran::of(self.program("bash").args(["-c", script]))
    }

    /// Runs a script as another account, which gets a home folder of its own.
    pub fn shell_as(&self, uid: u32, script: &str) -> Ran {
        let mut bash = self.program("bash");
        bash.uid(uid)
            .gid(uid)
            .env("HOME", self.path(format!("tmp/{uid}")))
            .env_remove("XDG_CACHE_HOME")
            .env_remove("XDG_STATE_HOME");
        Ran::of(bash.args(["-c", script]))
    }

    /// The code blocks of a page of the manual that are in this language.
    pub fn blocks_of(page: &str, language: &str) -> Vec<String> {
        let text = fs::read_to_string(repository().join("docs").join(page)).unwrap();
        text.split(&format!("```{language}\n"))
            .skip(1)
            .map(|rest| rest.split_once("```").unwrap().0.to_owned())
            .collect()
    }

    /// The `sh` blocks of a page of the manual, as one script.
    pub fn commands_of(page: &str) -> String {
        Self::blocks_of(page, "sh").concat()
    }

    /// Runs a page's commands, with `class/` as the class folder.
    pub fn follow(&self, page: &str) -> Ran {
        let script = Self::commands_of(page).replace("/srv/class", self.path("class").to_str().unwrap());
        self.shell(&format!("set -e\n{script}")).succeeds()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A sheet's rows, as objects by the names of its columns.
    pub fn sheet(&self, name: &str) -> Vec<Value> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let header = reader.headers().unwrap().clone();
        reader.records().map(|row| header.iter().zip(&row.unwrap()).collect()).collect()
    }

    /// The JSON of a command that succeeds.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.arena(&format!("{arguments} --format json")).json()
    }
}

/// The exit status and the output of a program that has ended.
#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.succeeds().out).unwrap()
    }

    /// Asserts that it ended with this status, and printed nothing but one line of error, which has this text.
    #[track_caller]
    pub fn fails(self, status: i32, text: &str) {
        assert!(
            self.status == Some(status) && self.out.is_empty(),
            "expected status {status} and {text}: {self:?}"
        );
        assert!(self.err.lines().count() == 1 && self.err.contains(text), "expected {text}: {self:?}");
    }

    /// The rest of the first line of either stream that has `marker`.
    #[track_caller]
    pub fn after(&self, marker: &str) -> &str {
        let found = self.out.lines().chain(self.err.lines()).find_map(|line| line.split_once(marker));
        found.unwrap_or_else(|| panic!("no {marker:?} in\n{}\n{}", self.out, self.err)).1
    }
}

impl From<std::process::Child> for Ran {
    fn from(child: std::process::Child) -> Self {
        child.wait_with_output().unwrap().into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("all output is UTF-8");
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in\n{text}");
}

/// The commands that `arena --help` lists under its headings, other than `help`.
pub fn commands_in(help: &str) -> Vec<String> {
    let groups = help
        .split("\n\n")
        .filter(|group| group.lines().next().is_some_and(|title| title.contains("ommands")));
    let lines = groups.flat_map(|group| group.lines().skip(1)).filter(|line| !line.starts_with("   "));
    lines
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .map(String::from)
        .collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The items of a list that a test loops over. A loop over none would pass without checking anything.
#[track_caller]
pub fn some_items(list: &Value) -> &[Value] {
    assert!(!items(list).is_empty(), "the list is empty");
    items(list)
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// The ranked entries' names, sorted.
pub fn names(results: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        items(&results["standings"]).iter().map(|line| line["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[track_caller]
pub fn standing<'a>(results: &'a Value, name: &str) -> &'a Value {
    let found = items(&results["standings"]).iter().find(|line| line["name"] == name);
    found.unwrap_or_else(|| panic!("{name} isn't ranked: {}", results["left_out"]))
}

#[track_caller]
pub fn reason<'a>(results: &'a Value, file: &str) -> &'a str {
    let found = items(&results["left_out"]).iter().find(|out| out["file"] == file);
    found.unwrap_or_else(|| panic!("{file} isn't left out: {}", results["left_out"]))["reason"]
        .as_str()
        .unwrap()
}

/// Whether an estimate's interval holds the true value.
pub fn covers(estimate: &Value, truth: f64) -> bool {
    (number(&estimate["interval"][0])..=number(&estimate["interval"][1])).contains(&truth)
}

/// Waits for something that must happen. The deadline only keeps a failing test from hanging.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match attempt() {
            Some(value) => return value,
            None => assert!(began.elapsed() < Duration::from_secs(180), "it never happened"),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// For a test that must wait out one of the arena's limits on the wall clock, while other things finish within it.
/// `attempt` takes the limit in seconds. A short one keeps the test quick, and a slow machine gets longer ones.
pub fn with_longer_limits(shortest: u64, attempt: impl Fn(u64)) {
    let passes = |seconds| catch_unwind(AssertUnwindSafe(|| attempt(seconds))).is_ok();
    if !passes(shortest) && !passes(4 * shortest) {
        attempt(16 * shortest);
    }
}

/// A loopback port below the range from which the kernel hands out ports, so that nothing takes it meanwhile.
pub fn free_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let first = 10_000 + (std::process::id() % 100 * 200) as u16;
    let next = || first + NEXT.fetch_add(1, Ordering::Relaxed) % 200;
    std::iter::repeat_with(next).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

/// The fields of `/proc/PID/stat` after the name: the state, the parent, and so on.
pub fn process_status(pid: u32) -> Option<Vec<String>> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    Some(stat.rsplit_once(')')?.1.split_whitespace().map(String::from).collect())
}

pub fn children(parent: u32) -> Vec<u32> {
    let pids =
        fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|&pid| process_status(pid).is_some_and(|fields| fields[1] == parent.to_string())).collect()
}

/// Waits until a run's workers have used half a second of CPU time, and returns them.
pub fn busy_workers(host: u32) -> Vec<u32> {
    eventually(|| {
        let workers = children(host);
        let ticks = workers.iter().filter_map(|&pid| process_status(pid)?[11].parse::<u64>().ok());
        (ticks.sum::<u64>() >= 50).then_some(workers)
    })
}

pub fn signal(pid: u32, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// Kills a run once its workers are busy, and waits for those to end too.
pub fn assert_workers_die_with_host(mut run: Command) {
    let mut host = run.stdout(Stdio::null()).spawn().unwrap();
    let workers = busy_workers(host.id());
    signal(host.id(), rustix::process::Signal::KILL);
    host.wait().unwrap();
    eventually(|| {
        workers.iter().all(|&pid| process_status(pid).is_none_or(|fields| fields[0] == "Z")).then_some(())
    });
}
