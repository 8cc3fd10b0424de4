//! Compiles Java against the arena's own API, into a jar: a stranger's source confined, and the user's own project not.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::classes::is_the_arenas;
use super::inspect::Program;
use super::jar::Jar;
use super::jdk::{self, GET_JDK, Jdk};
use super::outline::{MainType, is_java, is_main};
use super::sources::{API, MAIN_FILE};
use crate::runtimes::compiler::{self, Compiler, SourceFile, Sources};
use crate::runtimes::runtime::{BuildJob, Built};
use crate::runtimes::tools::io_message;

/// No package can have these names.
const API_FOLDER: &str = "arena-api";
const OUTPUT: &str = "arena-classes";

pub(super) const COMPILER: Compiler = Compiler {
    extension: "jar",
    takes: is_java,
    reads: is_java,
    is_main,
    gather: |main, all| Ok(gather(main, all)),
    version: |_| {
        let Jdk { home, version } = find_jdk()?;
        Ok(format!("{home:?} {version} {API:?}"))
    },
    compile: |sources, folder| {
        let jdk = find_jdk()?;
        compiler::run(javac(jdk, sources, folder)?, folder, &[], &jdk.readable())?;
        pack(sources, folder)
    },
    example: |_| SourceFile {
        path: MAIN_FILE.into(),
        text: include_str!("starters/truel/Strategy.java").into(),
    },
};

fn find_jdk() -> Result<&'static Jdk, String> {
    jdk::find().map_err(|found| format!("{found}; {GET_JDK}"))
}

/// A platform may have renamed the files, and `javac` finds a class by its file's name. So each gets its type's.
fn gather(main: &SourceFile, all: &[SourceFile]) -> Vec<SourceFile> {
    let mut files: Vec<&SourceFile> = all.iter().filter(|file| is_java(file.name())).collect();
    files.sort_by_key(|file| file.folder() != main.folder());
    let mut taken = HashSet::new();
    let placed = [main].into_iter().chain(files).enumerate().filter_map(|(index, file)| {
        let name = MainType::of(file).map(|own| own.name).or((index == 0).then(|| "Strategy".to_owned()))?;
        let is_wanted = (index == 0 || !is_the_arenas(&name)) && taken.insert(name.clone());
        is_wanted.then(|| SourceFile { path: format!("{name}.java").into(), text: file.text.clone() })
    });
    placed.collect()
}

/// Only the main file is named, so `javac` compiles just what that needs, and no unit test.
fn javac(jdk: &Jdk, sources: &Sources, folder: &Path) -> Result<Command, String> {
    compiler::write_files(&folder.join(API_FOLDER), API.iter().copied())?;
    let mut javac = jdk.javac();
    javac.args([
        "-Xmaxerrs",
        "5",
        "-d",
        OUTPUT,
        "-cp",
        API_FOLDER,
        "-sourcepath",
        &format!("{API_FOLDER}:."),
    ]);
    javac.arg(&sources.files[0].path);
    Ok(javac)
}

fn pack(sources: &Sources, folder: &Path) -> Result<Vec<u8>, String> {
    let main_class = sources.files[0].path.with_extension("").to_str().map(String::from);
    let classes = jdk::classes_in(&folder.join(OUTPUT));
    Ok(Program::of(Jar { classes, main_class, is_for_debugger: sources.debug })?.packed())
}

pub(super) fn build_project(job: &BuildJob<'_>) -> Result<Built, String> {
    let all: Vec<SourceFile> = job.sources.iter().map(|(path, bytes)| SourceFile::new(path, bytes)).collect();
    let main = all.iter().find(|file| file.path == Path::new(MAIN_FILE));
    let main = main.or(all.iter().find(|file| is_java(file.name()) && is_main(file, &all)));
    let main =
        main.ok_or_else(|| format!("{} has no {MAIN_FILE}, and no other strategy; put it back", job.name))?;
    let sources = Sources { files: gather(main, &all), debug: job.debug };
    let unwritable = |error| io_message("build in", job.cache, &error);
    let folder = tempfile::tempdir_in(job.cache).map_err(unwritable)?;
    compiler::write_files(folder.path(), sources.files.iter().map(|file| (&file.path, &*file.text)))?;
    let mut javac = javac(find_jdk()?, &sources, folder.path())?;
    if !javac
        .current_dir(&folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
    {
        return Err(format!("{} doesn't build; fix the first error above, or try arena doctor", job.name));
    }
    let plugin: PathBuf = folder.path().join("strategy.jar");
    let jar = pack(&sources, folder.path()).map_err(|reason| format!("{} {reason}", job.name))?;
    fs::write(&plugin, jar).map_err(unwritable)?;
    Ok(Built { plugin, _guard: Box::new(folder) })
}
