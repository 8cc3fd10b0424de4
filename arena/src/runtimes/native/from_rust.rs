//! Builds a stranger's Rust against the arena's own API. It runs `rustc`, confined, and never cargo.

use std::path::Path;
use std::process::Command;

use super::rust_api::{self, LIBRARY};
use super::toolchain::GET_RUST;
use crate::games;
use crate::runtimes::compiler::{self, Compiler, SourceFile, Sources};
use crate::runtimes::tools::has_extension;
use crate::text::{listed_up_to, printable};

const MANIFEST: &str = "Cargo.toml";
const EXPORT_MACROS: [&str; 6] = [
    "export_game",
    "export_strategy",
    "export_trueller",
    "export_duellist",
    "export_maze_player",
    "export_peter_player",
];
const OUTPUT: &str = ".plugin.so";

pub(super) const COMPILER: Compiler = Compiler {
    extension: "so",
    takes: is_rust,
    reads: |name| is_rust(name) || name == MANIFEST,
    find_mains: |all| all.iter().map(|file| is_main(file, all)).collect(),
    gather,
    version: |_| {
        let api = rust_api::find().map_err(|found| format!("{found}; {GET_RUST}"))?;
        Ok(api.folder.display().to_string())
    },
    compile,
    example: |_| {
        let text = games::default_game().starter.rust.replace("__AUTHOR__", "\"A\"");
        SourceFile { path: "starter.rs".into(), text }
    },
};

fn is_rust(name: &str) -> bool {
    has_extension(name, &["rs"])
}

/// Under a `lib.rs`, any other file is one of its modules, and may be the one that exports the strategy.
fn is_main(file: &SourceFile, all: &[SourceFile]) -> bool {
    let is_under = |file: &SourceFile, root: &SourceFile| {
        root.name() == "lib.rs" && root.folder().ends_with("src") && file.path.starts_with(root.folder())
    };
    let exports = |other: &SourceFile| {
        (other.path == file.path || is_under(other, file)) && other.has_word(&EXPORT_MACROS)
    };
    all.iter().any(exports) && !all.iter().any(|root| root.path != file.path && is_under(file, root))
}

fn gather(main: &SourceFile, all: &[SourceFile]) -> Result<Vec<SourceFile>, String> {
    let project = main.folder().parent().filter(|_| main.folder().ends_with("src")).unwrap_or(main.folder());
    let is_wanted = |file: &SourceFile| {
        file.path == project.join(MANIFEST) || (is_rust(file.name()) && file.path.starts_with(main.folder()))
    };
    let files = compiler::files_under(project, main, all, is_wanted);
    let manifest = manifest_among(&files)?;
    let dependencies = manifest.get("dependencies").and_then(toml::Value::as_table).into_iter().flatten();
    let others = dependencies.map(|(name, _)| printable(name, 64)).filter(|name| name != "arena-plugin-api");
    match &others.collect::<Vec<_>>()[..] {
        [] => Ok(files),
        others => Err(format!(
            "depends on {}, but source is built with the arena's API alone; do without that, or hand in the .so",
            listed_up_to(others, 5)
        )),
    }
}

fn manifest_among(files: &[SourceFile]) -> Result<toml::Table, String> {
    let text = files.iter().find(|file| file.path == Path::new(MANIFEST)).map_or("", |file| &file.text);
    let unreadable = |error: toml::de::Error| {
        format!("has a {MANIFEST} that can't be read ({}); fix it", printable(error.message(), 100))
    };
    text.parse().map_err(unreadable)
}

fn compile(sources: &Sources, folder: &Path) -> Result<Vec<u8>, String> {
    let api = rust_api::find()?;
    let manifest = manifest_among(&sources.files)?;
    let edition = manifest.get("package").and_then(|package| package.get("edition")?.as_str());
    let mut rustc = Command::new(api.sysroot.join("bin/rustc"));
    rustc.args(["--crate-type=cdylib", "--crate-name=strategy", "--error-format=short", "--cap-lints=allow"]);
    rustc.arg(format!(
        "--edition={}",
        edition.filter(|&own| own == "2018" || own == "2024").unwrap_or("2021")
    ));
    rustc.args(if sources.debug {
        &["-g"][..]
    } else {
        &["-Copt-level=3", "-Coverflow-checks", "-Cstrip=symbols"]
    });
    rustc
        .arg("-L")
        .arg(&api.folder)
        .arg("--extern")
        .arg(format!("plugin_api={}", api.folder.join(LIBRARY).display()));
    // The export macro records the crate's name, which tells Rust from C.
    rustc
        .env("CARGO_CRATE_NAME", "strategy")
        .args(["-o", OUTPUT, "--"])
        .arg(Path::new(".").join(&sources.files[0].path));
    let prefixes = [compiler::prefixes_of(&Command::new("cc")), vec![api.sysroot.clone()]].concat();
    compiler::run(rustc, folder, &prefixes, std::slice::from_ref(&api.folder))?;
    compiler::read_output(folder, OUTPUT)
}
