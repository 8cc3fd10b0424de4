//! The files of a new project in Rust or C, which builds without the arena. It writes nothing itself.

use crate::games::Info;
use crate::runtimes::runtime::{Language, RulesStarter, StarterFiles};
use crate::runtimes::starter::Style;
use crate::runtimes::tools::{build_cache, not_utf8, string_literal};

/// The subfolder with a project's copy of the plugin API.
pub(crate) const API_FOLDER: &str = "arena-api";
const RUST_MAIN: &str = "src/lib.rs";
const C_MAIN: &str = "strategy.c";
/// These versions build quickly, and with the oldest Rust that a student may have.
const LOCK: &str = include_str!("templates/lock.toml");
/// The names that cargo or rustc keep for themselves.
const RESERVED: &str =
    "alloc build core crate deps examples incremental plugin_api proc_macro self std super test";

pub(super) const LANGUAGES: &[Language] = &[
    Language {
        name: "rust",
        main_file: RUST_MAIN,
        extensions: &["rs"],
        name_taken_by,
        starter_files: rust_files,
        rules: Some(RulesStarter {
            main_file: RUST_MAIN,
            plugin: "rules.so",
            build: Some("make"),
            files: rules_files,
        }),
    },
    Language {
        name: "c",
        main_file: C_MAIN,
        extensions: &["c", "cc", "cpp", "cxx"],
        name_taken_by,
        starter_files: c_files,
        rules: None,
    },
];

const RUST_STYLE: Style = Style {
    keywords: "Self abstract as async await become box break const continue crate do dyn else enum extern false final fn for \
               gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait \
               true try type typeof unsafe unsized use virtual where while yield",
    field: |name, field| {
        let kind = ["i32", "f64", "bool"][field.kind as usize];
        field.most.map_or(format!("{name}: {kind},"), |most| format!("{name}: List<{kind}, {most}>,"))
    },
    comment: " // ",
    shows_length: true,
};

/// A project in C may be compiled as C++, and some of these are macros.
const C_STYLE: Style = Style {
    keywords: "EOF NULL View and asm auto bool break case catch char class concept const continue default delete do double else \
               enum errno explicit export extern false float for friend goto if inline int linux long mutable namespace new \
               not operator or private protected public register requires restrict return short signed sizeof static struct \
               switch template this throw true try typedef typename typeof union unix unsigned using virtual void volatile \
               while xor",
    field: |name, field| {
        let kind = field.kind.name();
        field.most.map_or(format!("{kind} {name};"), |most| format!("ARENA_LIST({kind}, {most}) {name};"))
    },
    comment: " // ",
    shows_length: true,
};

fn crate_name(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

fn name_taken_by(name: &str) -> Option<&'static str> {
    let name = crate_name(name);
    let is_dependency = LOCK.replace('-', "_").contains(&format!("name = \"{name}\"\n"));
    (is_dependency || RESERVED.split(' ').any(|word| word == name)).then_some("Rust or one of its libraries")
}

pub(super) fn rust_files(name: &str, author: &str, game: &Info) -> Result<StarterFiles, String> {
    rust_project(name, filled(game.starter.rust, author, game, &RUST_STYLE))
}

fn rules_files(name: &str) -> Result<StarterFiles, String> {
    let mut files = rust_project(name, crate::games::custom::RULES_STARTER.to_owned())?;
    files.push((
        "Makefile".into(),
        include_str!("templates/rules.mk").replace("__CRATE__", &crate_name(name)),
    ));
    Ok(files)
}

fn rust_project(name: &str, main: String) -> Result<StarterFiles, String> {
    let cache = build_cache()?;
    let cache = toml::Value::from(cache.to_str().ok_or_else(|| not_utf8(&cache))?);
    let config = format!("# All your strategies share one build cache.\nbuild.target-dir = {cache}\n");
    let manifest = include_str!("templates/manifest.toml").replace("__NAME__", name);
    let own = [
        (RUST_MAIN, main),
        ("Cargo.toml", manifest.replace("__CRATE__", &crate_name(name))),
        ("Cargo.lock", lock_file(name)),
        (".cargo/config.toml", config),
    ];
    Ok(with_common_files(&own, |_| true))
}

fn c_files(_name: &str, author: &str, game: &Info) -> Result<StarterFiles, String> {
    let own = [
        (C_MAIN, filled(game.starter.c, author, game, &C_STYLE)),
        ("tests/test.c", game.starter.c_test.to_owned()),
        ("Makefile", include_str!("templates/c.mk").to_owned()),
    ];
    Ok(with_common_files(&own, |path| path.ends_with(".h")))
}

fn filled(source: &str, author: &str, game: &Info, style: &Style) -> String {
    let source = game.custom().map_or(source.to_owned(), |facts| style.fill(source, facts));
    source.replace("__AUTHOR__", &string_literal(author))
}

/// Adds a `.gitignore`, and the files of the plugin API that the language needs.
fn with_common_files(own: &[(&str, String)], is_needed: fn(&str) -> bool) -> StarterFiles {
    let mut files = vec![(".gitignore".to_owned(), "/.cargo/\n/target/\n*.so\n".to_owned())];
    files.extend(own.iter().map(|(path, text)| (path.to_string(), text.clone())));
    let api = plugin_api::sources::FILES.iter().filter(|(path, _)| is_needed(path));
    files.extend(api.map(|(path, text)| (format!("{API_FOLDER}/{path}"), text.to_string())));
    files
}

/// The template, with the project's own package in the sorted place where cargo would put it.
fn lock_file(name: &str) -> String {
    let own =
        format!("name = \"{name}\"\nversion = \"0.1.0\"\ndependencies = [\n \"arena-plugin-api\",\n]\n");
    let mut parts: Vec<&str> = LOCK.split("\n[[package]]\n").chain([&*own]).collect();
    parts[1..].sort_unstable();
    parts.join("\n[[package]]\n")
}
