//! Builds a stranger's C or C++ against the arena's own header. It runs the compiler, confined.

use std::path::Path;
use std::process::Command;

use super::build::cpp_compiler;
use super::starter::API_FOLDER;
use super::toolchain::GET_CC;
use crate::games;
use crate::runtimes::compiler::{self, Compiler, SourceFile, Sources};
use crate::runtimes::tools::{first_line, has_extension, tool};

const CPP: [&str; 3] = ["cc", "cpp", "cxx"];
const EXPORT_MACROS: [&str; 5] =
    ["ARENA_STRATEGY", "ARENA_TRUELLER", "ARENA_DUELLIST", "ARENA_MAZE_PLAYER", "ARENA_PETER_PLAYER"];
const OUTPUT: &str = ".plugin.so";

pub(super) const COMPILER: Compiler = Compiler {
    extension: "so",
    takes: is_compiled,
    reads: |name| is_compiled(name) || is_header(name) || name == PROJECT_MARK,
    find_mains: |all| all.iter().map(|file| file.has_word(&EXPORT_MACROS)).collect(),
    gather,
    version: |sources| {
        let version = first_line(compiler_for(sources).arg("--version"));
        version.map(|version| version + header()).map_err(|found| format!("{found}; {GET_CC}"))
    },
    compile,
    example: |main| {
        let path = if has_extension(main.name(), &CPP) { "starter.cpp" } else { "starter.c" };
        SourceFile { path: path.into(), text: games::default_game().starter.c.replace("__AUTHOR__", "\"A\"") }
    },
};

/// A folder with this file is one strategy's, so all of its C files are compiled.
const PROJECT_MARK: &str = "arena-project.toml";

fn is_compiled(name: &str) -> bool {
    has_extension(name, &["c"]) || has_extension(name, &CPP)
}

fn is_header(name: &str) -> bool {
    has_extension(name, &["h", "hh", "hpp", "inc"])
}

fn header() -> &'static str {
    plugin_api::sources::FILES.iter().find(|(path, _)| path.ends_with("/arena.h")).expect("the API has it").1
}

/// Outside a project, another C file is compiled only if the main file includes its header.
fn gather(main: &SourceFile, all: &[SourceFile]) -> Result<Vec<SourceFile>, String> {
    let is_project = all.iter().any(|file| file.path == main.folder().join(PROJECT_MARK));
    let is_included = |file: &SourceFile| {
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        main.text.contains(&format!("\"{stem}.h"))
    };
    let is_part = |file: &SourceFile| {
        is_compiled(file.name())
            && file.folder() == main.folder()
            && !file.has_word(&EXPORT_MACROS)
            && (is_project || is_included(file))
    };
    let is_own_header = |file: &SourceFile| is_header(file.name()) && file.name() != "arena.h";
    Ok(compiler::files_under(main.folder(), main, all, |file| is_own_header(file) || is_part(file)))
}

fn compiler_for(sources: &Sources) -> Command {
    let has_cpp = sources.files.iter().any(|file| has_extension(file.name(), &CPP));
    if has_cpp { cpp_compiler() } else { tool("CC", "cc") }
}

fn compile(sources: &Sources, folder: &Path) -> Result<Vec<u8>, String> {
    let include = format!("{API_FOLDER}/include");
    compiler::write_files(&folder.join(&include), [("arena.h", header())])?;
    let mut cc = compiler_for(sources);
    cc.args(["-shared", "-fPIC", "-w", "-fmax-errors=5", "-Wl,--no-undefined", "-I", &include]);
    cc.arg(if sources.debug { "-g" } else { "-O2" });
    for file in sources.files.iter().filter(|file| is_compiled(file.name())) {
        // The compiler would go by the extension's letter case, and take a name with a dash or an @ for a flag.
        cc.args(["-x", if has_extension(file.name(), &CPP) { "c++" } else { "c" }])
            .arg(Path::new(".").join(&file.path));
    }
    cc.args(["-lm", "-o", OUTPUT]);
    let prefixes = compiler::prefixes_of(&cc);
    compiler::run(cc, folder, &prefixes, &[])?;
    compiler::read_output(folder, OUTPUT)
}
