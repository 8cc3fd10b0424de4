//! Compiles Java against the arena's own API, into a jar: a stranger's source confined, and the user's own project not.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::classes::is_the_arenas;
use super::inspect::Program;
use super::jar::Jar;
use super::jdk::{self, GET_JDK, Jdk};
use super::outline::{Outline, find_mains, is_java, to_be_named};
use super::sources::{API, MAIN_FILE};
use crate::runtimes::compiler::{self, Compiler, SourceFile, Sources};
use crate::runtimes::runtime::{BuildJob, Built};
use crate::runtimes::tools::{io_message, private_folder_in};
use crate::text::printable;

/// No package can have these names.
const API_FOLDER: &str = "arena-api";
const OUTPUT: &str = "arena-classes";

pub(super) const COMPILER: Compiler = Compiler {
    extension: "jar",
    takes: is_java,
    reads: is_java,
    find_mains,
    gather,
    version: |_| {
        let Jdk { home, version } = find_jdk()?;
        Ok(format!("{home:?} {version} {API:?}"))
    },
    compile: |sources, folder| {
        let jdk = find_jdk()?;
        compiler::run(javac(jdk, sources, folder)?, folder, &[], &jdk.readable())
            .map_err(|reason| format!("{reason} (this is Java {})", jdk.version))?;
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
fn gather(main: &SourceFile, all: &[SourceFile]) -> Result<Vec<SourceFile>, String> {
    if let Some(package) = Outline::of(main).wrong_package() {
        return Err(format!(
            "is in the package {}, from where Java can't see Trueller; remove the package line from your files",
            printable(&package, 100)
        ));
    }
    let mut files: Vec<&SourceFile> = all.iter().collect();
    files.sort_by_key(|file| file.folder() != main.folder());
    let mut taken = HashSet::new();
    let placed = [main].into_iter().chain(files).enumerate().filter_map(|(index, file)| {
        let name = Outline::of(file).main_type().or((index == 0).then(|| "Strategy".to_owned()))?;
        let is_wanted = (index == 0 || !is_the_arenas(&name)) && taken.insert(name.clone());
        is_wanted.then(|| SourceFile { path: format!("{name}.java").into(), text: file.text.clone() })
    });
    Ok(placed.collect())
}

/// `javac` compiles just what the main file needs, and no unit test.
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
    javac.args(to_be_named(&sources.files).into_iter().map(|file| &file.path));
    Ok(javac)
}

fn pack(sources: &Sources, folder: &Path) -> Result<Vec<u8>, String> {
    let main_class = sources.files[0].path.with_extension("").to_str().map(String::from);
    let classes = jdk::classes_in(&folder.join(OUTPUT));
    Ok(Program::of(Jar { classes, main_class, is_for_debugger: sources.debug })?.packed())
}

pub(super) fn build_project(job: &BuildJob<'_>) -> Result<Built, String> {
    let in_java = job.sources.iter().filter(|(path, _)| is_java(&path.to_string_lossy()));
    let all: Vec<SourceFile> = in_java.map(|(path, bytes)| SourceFile::new(path, bytes)).collect();
    let main = all.iter().find(|file| file.path == Path::new(MAIN_FILE));
    let main = main.or_else(|| Some(all.iter().zip(find_mains(&all)).find(|&(_, is_main)| is_main)?.0));
    let main =
        main.ok_or_else(|| format!("{} has no {MAIN_FILE}, and no other strategy; put it back", job.name))?;
    let about_project = |reason| format!("{} {reason}", job.name);
    let sources = Sources { files: gather(main, &all).map_err(about_project)?, debug: job.debug };
    let folder = private_folder_in(job.cache)?;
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
    let jar = pack(&sources, folder.path()).map_err(about_project)?;
    fs::write(&plugin, jar).map_err(|error| io_message("build in", job.cache, &error))?;
    Ok(Built { plugin, _guard: Box::new(folder) })
}
