//! Finds the machine's JDK, and compiles the arena's API and host with it. It runs `java` and `javac`, and writes to the
//! build cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use walkdir::WalkDir;

use super::class_file::ClassFile;
use super::inspect::Program;
use super::jar;
use super::sources::{API, HOST};
use crate::linux::memory;
use crate::runtimes::loader::{Installation, Installed};
use crate::runtimes::tools::private_folder_in;
use crate::runtimes::{CheckResult, cache, compiler};
use crate::text::{io_reason, printable, shown};

const OLDEST: u16 = 11;
pub(super) const GET_JDK: &str = "install a JDK, version 11 or later (on Debian or Ubuntu, the package default-jdk-headless), or set JAVA_HOME to one";

pub(super) struct Jdk {
    pub home: PathBuf,
    pub version: u16,
}

/// An error says what was found instead.
pub(super) fn find() -> Result<&'static Jdk, String> {
    static FOUND: LazyLock<Result<Jdk, String>> = LazyLock::new(look);
    FOUND.as_ref().map_err(String::clone)
}

fn look() -> Result<Jdk, String> {
    let chosen = std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    let java = chosen.as_ref().map_or("java".into(), |home| Path::new(home).join("bin/java"));
    // The `java` on the path may be a link or a script, so only it can say where it lives.
    let mut command = Command::new(&java);
    command.args([
        "-Xmx16m",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-XshowSettings:properties",
        "-version",
    ]);
    let output = command.current_dir("/").stdin(Stdio::null()).output().map_err(|_| match &chosen {
        Some(home) => format!("JAVA_HOME is {}, which has no bin/java", shown(home)),
        None => "java isn't installed".to_owned(),
    })?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let property =
        |name: &str| said.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
    let (Some(home), Some(version)) = (property("java.home"), property("java.specification.version")) else {
        let limit =
            crate::linux::ulimit::on_memory().map_or(String::new(), |limit| format!(" under {limit}"));
        let cause =
            if said.trim().is_empty() { output.status.to_string() } else { printable(said.trim(), 200) };
        return Err(format!("{} doesn't start{limit} ({cause})", shown(java)));
    };
    // Up to Java 8, a version begins with "1.".
    let version: u16 = version.trim_start_matches("1.").parse().unwrap_or_default();
    if version < OLDEST {
        return Err(format!("the Java in {} is version {version}", shown(home)));
    }
    if !Path::new(home).join("bin/javac").exists() {
        return Err(format!("the Java in {} has no compiler", shown(home)));
    }
    Ok(Jdk { home: home.into(), version })
}

impl Jdk {
    /// Its own folder, and the places outside that which it needs.
    pub fn readable(&self) -> Vec<PathBuf> {
        // Conda keeps a JDK in `lib/jvm`, and its libraries in `lib`.
        let above = self.home.parent().filter(|above| above.ends_with("lib"));
        // Debian's has links to settings under `/etc`.
        let inside =
            ["conf", "lib"].iter().flat_map(|part| WalkDir::new(self.home.join(part)).max_depth(4)).flatten();
        let linked =
            inside.filter(|found| found.path_is_symlink()).filter_map(|link| link.path().canonicalize().ok());
        [above.unwrap_or(&self.home).to_owned()]
            .into_iter()
            .chain(linked.filter(|target| target.is_file()))
            .collect()
    }

    pub fn javac(&self) -> Command {
        let mut javac = Command::new(self.home.join("bin/javac"));
        javac.args(["-J-Xmx512m", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"]);
        // The usual way of joining strings costs each worker tens of milliseconds at its first use.
        javac.args(["-encoding", "UTF-8", "-proc:none", "-g", "-XDstringConcat=inline"]);
        javac
    }

    fn compile_library(&self) -> Result<Vec<u8>, String> {
        let folder = private_folder_in(&std::env::temp_dir())?;
        let files = API.iter().chain(HOST);
        compiler::write_files(folder.path(), files.clone().copied())?;
        let mut javac = self.javac();
        javac
            .args(["-source", "11", "-target", "11", "-nowarn", "-cp", "."])
            .args(files.map(|(path, _)| path));
        let output =
            javac.current_dir(&folder).stdin(Stdio::null()).output().map_err(|error| io_reason(&error))?;
        if !output.status.success() {
            return Err(format!(
                "javac fails ({})",
                printable(&String::from_utf8_lossy(&output.stderr), 300)
            ));
        }
        Ok(jar::write(classes_in(folder.path()).iter().collect(), "ArenaHost", false))
    }
}

/// The classes that `javac` has written to a folder.
pub(super) fn classes_in(folder: &Path) -> Vec<ClassFile> {
    let files = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|found| found.file_type().is_file());
    files.filter_map(|found| ClassFile::parse(&fs::read(found.path()).ok()?)).collect()
}

fn installation() -> Result<&'static Installation, String> {
    static READY: LazyLock<Result<Installation, String>> = LazyLock::new(|| {
        let jdk = find()?;
        let texts = API.iter().chain(HOST).map(|(_, text)| text.as_bytes());
        let version = jdk.version.to_be_bytes();
        let library = cache::kept_or(texts.chain([&version[..]]), || jdk.compile_library())?;
        let program = jdk.home.join("lib/server/libjvm.so");
        Ok(Installation {
            installed: Installed { program, search_path: Vec::new(), readable: jdk.readable() },
            library: memory::sealed_copy(&library).map_err(|error| io_reason(&error))?,
        })
    });
    READY.as_ref().map_err(String::clone)
}

pub(super) fn find_for(snapshot: &File) -> Result<&'static Installation, String> {
    let lacking = |found: String| format!("needs Java, but {found}; {GET_JDK}");
    let installed = find().map_err(lacking)?.version;
    let needed = Program::in_snapshot(snapshot).map_or(0, |program| program.java_version());
    if needed > installed {
        return Err(format!(
            "needs Java {needed}, and this machine has {installed}; install a JDK of version {needed} or later and set \
             JAVA_HOME to it, or have it compiled again with javac --release {installed}"
        ));
    }
    installation().map_err(lacking)
}

/// For `arena doctor`. It also prepares the library, which the first run would otherwise wait for.
pub(super) fn check() -> CheckResult {
    let jdk = installation().and_then(|_| find()).map_err(|found| (found, GET_JDK.to_owned()))?;
    Ok(format!("JDK {} in {}", jdk.version, shown(&jdk.home)))
}
