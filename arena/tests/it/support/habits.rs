//! Puts heroes with habits into a lab, in Java and in Python. `Untidy.java` and `untidy.py` are their templates.

use std::fs;
use std::process::Command;

use super::compile::source;
use super::{Lab, Ran, repository};

/// The interfaces as the assignment gives them, which a course compiles against in place of the arena's.
const COURSES_OWN: [(&str, &str); 3] = [
    ("Trueller", "public interface Trueller { void enterGame(int number, TruelStatus game); int shoot(); }"),
    ("Trueler", "public interface Trueler { void enterGame(int number, TruelStatus game); int shoot(); }"),
    (
        "TruelStatus",
        "public interface TruelStatus { boolean isAlive(int n); double marksmanship(int n); boolean isFixedSequential(); \
         boolean isRandomSequential(); boolean isSimultaneous(); boolean hasShotAt(int a, int b); }",
    ),
];

/// Each habit is `DECLARE=code`, `ENTER=code` or `SHOOT=code`. They stay on their placeholders' lines.
pub fn java_source(name: &str, habits: &[impl AsRef<str>]) -> String {
    let template = fs::read_to_string(source("java/Untidy.java")).unwrap().replace("Untidy", name);
    habits.iter().fold(template, |text, habit| {
        let (place, code) = habit.as_ref().split_once('=').unwrap();
        // Without the `if`, javac would refuse what follows a `return`.
        let code = if place == "DECLARE" { code.to_owned() } else { format!("if (true) {{ {code} }}") };
        text.replace(&format!("/* {place} */"), &code)
    })
}

/// The same in Python, where a habit may have several lines.
pub fn python_source(habits: &[impl AsRef<str>]) -> String {
    habits.iter().fold(fs::read_to_string(source("python/untidy.py")).unwrap(), |text, habit| {
        let (place, code) = habit.as_ref().split_once('=').unwrap();
        let new_line = if place == "DECLARE" { "\n" } else { "\n        " };
        text.replace(&format!("# {place}"), &code.replace('\n', new_line))
    })
}

/// The number of the line that has `text`.
pub fn line_of(source: &str, text: &str) -> usize {
    1 + source.lines().position(|line| line.contains(text)).unwrap()
}

/// A Python that can import this module. Debian installs its packages for its own Python alone.
pub fn python_with(module: &str) -> String {
    let choices = std::env::var("PYTHON").into_iter().chain(["python3".into(), "/usr/bin/python3".into()]);
    let has_it = |python: &String| {
        Ran::of(Command::new(python).args(["-c", &format!("import {module}")])).status == Some(0)
    };
    choices
        .into_iter()
        .find(has_it)
        .unwrap_or_else(|| panic!("no Python has {module}; make test installs it"))
}

impl Lab {
    /// Compiles sources, each given with its class's name, into a folder, as Java 8 against a course's own interfaces.
    pub fn compile_java(&self, folder: &str, sources: &[(impl AsRef<str>, String)]) {
        let work = tempfile::tempdir().unwrap();
        COURSES_OWN
            .iter()
            .for_each(|(name, text)| fs::write(work.path().join(format!("{name}.java")), text).unwrap());
        let mut javac = self.program("javac");
        let api = repository().join("arena/src/runtimes/java/api");
        javac.args([
            "-J-XX:TieredStopAtLevel=1",
            "-nowarn",
            "-encoding",
            "UTF-8",
            "-implicit:none",
            "-d",
            folder,
            "-sourcepath",
        ]);
        javac.arg(format!("{}:{}", work.path().display(), api.display()));
        let needs_more = |text: &String| text.contains("import arena.") || text.contains(".of(");
        javac.args(["--release", if sources.iter().any(|(_, text)| needs_more(text)) { "11" } else { "8" }]);
        for (name, text) in sources {
            let path = work.path().join(format!("{}.java", name.as_ref()));
            fs::write(&path, text).unwrap();
            javac.arg(path);
        }
        Ran::of(&mut javac).succeeds();
    }

    /// Adds `NAME.class` to the class for each name and its habits.
    pub fn add_java(&self, entries: &[(&str, &[&str])]) {
        self.compile_java(
            "class",
            &Vec::from_iter(entries.iter().map(|(name, habits)| (name, java_source(name, habits)))),
        );
    }

    /// Adds `NAME.py` in the same way.
    pub fn add_python(&self, entries: &[(&str, &[&str])]) {
        entries
            .iter()
            .for_each(|(name, habits)| self.write(format!("class/{name}.py"), python_source(habits)));
    }
}
