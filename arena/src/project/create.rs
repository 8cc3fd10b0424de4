//! Makes a new project: it checks the name and the author, and writes the language's starter files to the disk.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::error::ProjectError;
use super::folder::{PROJECT_FILE, ProjectSettings};
use crate::entries::HUMAN;
use crate::games::Info;
use crate::runtimes::{Language, tools};
use crate::text::{is_control_or_bidi, quoted};

const MAX_NAME: usize = 40;
const SETTINGS_COMMENT: &str = "# arena test and arena submit use the folder given as class = \"/its/path\".";

pub(crate) struct NewProject<'a> {
    pub name: &'a str,
    pub author: &'a str,
    pub game: &'a Info,
    pub language: &'static Language,
    /// The class folder, as an absolute path.
    pub class: Option<PathBuf>,
    /// The file of a teacher's own game, as an absolute path, unless the class names it.
    pub rules: Option<PathBuf>,
}

impl NewProject<'_> {
    /// Refuses a name or an author that can't be used.
    pub fn check(&self) -> Result<(), String> {
        let Self { name, author, game, .. } = *self;
        check_name(name)?;
        let normalised = name.to_lowercase().replace('-', "_");
        let is_builtin =
            normalised == HUMAN || game.every_builtin().any(|builtin| builtin.name == normalised);
        if let Some(holder) = is_builtin.then_some("a built-in").or((self.language.name_taken_by)(name)) {
            return Err(format!(
                "{} is taken by {holder}; choose another name, such as my-{name}",
                quoted(name)
            ));
        }
        if author.trim().is_empty() || author.len() > 255 || author.contains(is_control_or_bidi) {
            return Err(format!(
                "{} won't do as an author; give --author a name of up to 255 bytes",
                quoted(author)
            ));
        }
        Ok(())
    }

    /// Makes the project in the current folder: all of it, or nothing.
    pub fn create(&self) -> Result<(), ProjectError> {
        make_folder(self.name, &self.files().map_err(ProjectError)?)
    }

    fn files(&self) -> Result<Vec<(String, String)>, String> {
        let settings =
            toml::to_string(&ProjectSettings { class: self.class.clone(), game: self.rules.clone() })
                .map_err(|_| {
                    tools::not_utf8(&self.class.clone().or(self.rules.clone()).unwrap_or_default())
                })?;
        let mut files = (self.language.starter_files)(self.name, self.author.trim(), self.game)?;
        let Language { name: language, main_file, .. } = self.language;
        if self.game.starter.is_missing()
            || files.iter().any(|(path, text)| path == main_file && text.is_empty())
        {
            let problem = format!("the game {} has no starter for --lang {language}", self.game.name);
            return Err(format!("{problem}; ask the game's author to add one"));
        }
        files.push((PROJECT_FILE.to_owned(), format!("{SETTINGS_COMMENT}\n{settings}")));
        Ok(files)
    }
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
    if !is_plain || name.len() > MAX_NAME {
        let fix = format!("start with a letter, and use up to {MAX_NAME} of a-z, 0-9, - and _");
        return Err(format!("{} won't do as a name; {fix}", quoted(name)));
    }
    Ok(())
}

/// Makes a folder with these files in the current one: all of it, or nothing.
pub(super) fn make_folder(name: &str, files: &[(String, String)]) -> Result<(), ProjectError> {
    let folder = Path::new(name);
    fs::create_dir(folder).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            ProjectError(format!("{name} already exists, and was left as it is; choose another name"))
        }
        _ => ProjectError::io("make", folder, &error),
    })?;
    write_files(folder, files).map_err(|error| {
        let _ = fs::remove_dir_all(folder);
        ProjectError::io("write", folder, &error)
    })
}

fn write_files(folder: &Path, files: &[(String, String)]) -> io::Result<()> {
    // The umask may have let everyone write to the folder, and then it would never be built.
    let mode = fs::metadata(folder)?.permissions().mode();
    if mode & 0o002 != 0 {
        fs::set_permissions(folder, Permissions::from_mode(mode & !0o002))?;
    }
    files.iter().try_for_each(|(path, text)| {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(path, text))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{self, Keyboard, Starter};

    #[test]
    fn a_project_needs_a_starter_in_its_language() {
        let language = crate::runtimes::language("c").unwrap();
        for rust in ["", "// Only Rust has a starter."] {
            let truel = games::default_game();
            let starter = Starter { rust, c: "", c_test: "" };
            let game = &Info { starter, keyboard: Keyboard { ..truel.keyboard }, ..*truel };
            let error =
                NewProject { name: "mine", author: "ann", game, language, class: None, rules: None }.files();
            assert!(error.unwrap_err().starts_with("the game truel has no starter for --lang c; ask"));
        }
    }
}
