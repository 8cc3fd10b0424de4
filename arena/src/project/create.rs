//! A new project, which needs nothing of the arena's to build.

use std::fs;
use std::path::{Path, PathBuf};

use super::tools::build_cache;
use super::{API_FOLDER, Memory, PROJECT_FILE, ProjectError};
use crate::entries::{HUMAN, shown};
use crate::games::Info;
use crate::text::{quoted, steers};

const MAX_NAME: usize = 40;
const LOCK: &str = include_str!("templates/lock.toml");
/// Names that cargo or rustc keep for themselves.
const RESERVED: &[&str] = &[
    "alloc",
    "build",
    "core",
    "crate",
    "deps",
    "examples",
    "incremental",
    "plugin_api",
    "proc_macro",
    "self",
    "std",
    "super",
    "test",
];

/// What a strategy is written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    /// With cargo.
    Rust,
    /// With `cc`.
    C,
}

/// What to make.
pub struct Blueprint<'a> {
    /// The new folder's name.
    pub name: &'a str,
    /// Whom the strategy declares as its author.
    pub author: &'a str,
    /// The game that it plays.
    pub game: &'a Info,
    /// What it is written in.
    pub language: Language,
    /// The class folder, as an absolute path.
    pub class: Option<PathBuf>,
}

impl Blueprint<'_> {
    /// The file that the author edits.
    pub fn main_file(&self) -> &'static str {
        if self.language == Language::Rust { "src/lib.rs" } else { "strategy.c" }
    }

    /// Why its name or its author won't do, if one won't.
    pub fn check(&self) -> Result<(), String> {
        let (name, crate_name) = (quoted(self.name), self.crate_name());
        let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
        let is_dependency = LOCK.replace('-', "_").contains(&format!("name = \"{crate_name}\"\n"));
        if !self.name.starts_with(|first: char| first.is_ascii_alphabetic())
            || !self.name.chars().all(is_plain)
            || self.name.len() > MAX_NAME
        {
            Err(format!(
                "{name} won't do as a name; start with a letter, and use up to {MAX_NAME} of a-z, 0-9, - and _"
            ))
        } else if crate_name == HUMAN || self.game.every_builtin().any(|builtin| builtin.name == crate_name) {
            Err(format!("{name} is taken by a built-in; choose another name, such as my-{}", self.name))
        } else if is_dependency || RESERVED.contains(&&*crate_name) {
            Err(format!(
                "{name} is taken by Rust or one of its libraries; choose another name, such as my-{}",
                self.name
            ))
        } else if self.author.trim().is_empty() || self.author.len() > 255 || self.author.contains(steers) {
            Err(format!(
                "{} won't do as an author; give --author a name of up to 255 bytes",
                quoted(self.author)
            ))
        } else {
            Ok(())
        }
    }

    /// Makes the project in the current folder: all of it, or nothing.
    pub fn create(&self) -> Result<(), ProjectError> {
        let (folder, files) = (Path::new(self.name), self.files()?);
        fs::create_dir(folder).map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => ProjectError(format!(
                "{} already exists, and was left as it is; choose another name",
                self.name
            )),
            _ => ProjectError::io("make", folder, &error),
        })?;
        // Whatever the umask, a folder that all can write to would never be built.
        let written = without_others_writing(folder).and_then(|()| {
            files.iter().try_for_each(|(path, text)| {
                let path = folder.join(path);
                fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(path, text))
            })
        });
        written.map_err(|error| {
            let _ = fs::remove_dir_all(folder);
            ProjectError::io("write", folder, &error)
        })
    }

    fn crate_name(&self) -> String {
        self.name.to_lowercase().replace('-', "_")
    }

    fn files(&self) -> Result<Vec<(String, String)>, ProjectError> {
        let not_text = |path: &Path| ProjectError(format!("the path {} isn't UTF-8; rename it", shown(path)));
        let memory = toml::to_string(&Memory { class: self.class.clone() })
            .map_err(|_| not_text(self.class.as_deref().unwrap_or(Path::new(""))))?;
        // This much escaping is right in both languages.
        let author = format!("\"{}\"", self.author.trim().replace('\\', "\\\\").replace('"', "\\\""));
        let (starter, signed) = (&self.game.starter, |source: &str| source.replace("__AUTHOR__", &author));
        let mut files = vec![
            (
                PROJECT_FILE,
                format!(
                    "# arena test and arena submit use the folder given as class = \"/its/path\".\n{memory}"
                ),
            ),
            (".gitignore", "/.cargo/\n/target/\n*.so\n".to_owned()),
        ];
        match self.language {
            Language::Rust => {
                let cache = build_cache()?;
                let cache = toml::Value::from(cache.to_str().ok_or_else(|| not_text(&cache))?);
                let manifest = include_str!("templates/manifest.toml").replace("__NAME__", self.name);
                files.extend([
                    (self.main_file(), signed(starter.rust)),
                    ("Cargo.toml", manifest.replace("__CRATE__", &self.crate_name())),
                    ("Cargo.lock", self.lock()),
                    (
                        ".cargo/config.toml",
                        format!("# All your strategies share one build cache.\nbuild.target-dir = {cache}\n"),
                    ),
                ]);
            }
            Language::C => files.extend([
                (self.main_file(), signed(starter.c)),
                ("tests/test.c", starter.c_test.to_owned()),
                ("Makefile", include_str!("templates/c.mk").to_owned()),
            ]),
        }
        let api = plugin_api::sources::FILES
            .iter()
            .filter(|(path, _)| self.language == Language::Rust || path.ends_with(".h"));
        let api = api.map(|(path, text)| (format!("{API_FOLDER}/{path}"), text.to_string()));
        Ok(files.into_iter().map(|(path, text)| (path.to_owned(), text)).chain(api).collect())
    }

    /// The template's versions build quickly, and on [`OLDEST_RUST`](super::tools::OLDEST_RUST).
    fn lock(&self) -> String {
        let own = format!(
            "name = \"{}\"\nversion = \"0.1.0\"\ndependencies = [\n \"arena-plugin-api\",\n]\n",
            self.name
        );
        let mut parts: Vec<&str> = LOCK.split("\n[[package]]\n").chain([&*own]).collect();
        parts[1..].sort_unstable();
        parts.join("\n[[package]]\n")
    }
}

fn without_others_writing(folder: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = fs::metadata(folder)?.permissions().mode();
    if mode & 0o002 == 0 {
        Ok(())
    } else {
        fs::set_permissions(folder, fs::Permissions::from_mode(mode & !0o002))
    }
}
