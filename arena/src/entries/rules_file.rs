//! The file of a teacher's own rules, read once into memory that nobody can change. It opens that file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::PluginFile;
use super::reader::{PluginReader, unreadable};
use crate::games::custom::{Claim, RULES};
use crate::linux::memory;
use crate::runtimes::{self, NO_STRATEGY};
use crate::text::{io_reason, shown};

const HOW_TO_START: &str = "arena new NAME --rules writes an example";

pub(crate) struct RulesFile {
    /// As the user gave it, so that commands can name it.
    pub path: PathBuf,
    /// Its SHA-256, in hexadecimal.
    pub hash: String,
    pub snapshot: Arc<File>,
}

impl RulesFile {
    /// An error is the whole message.
    pub fn read(path: &Path) -> Result<Self, String> {
        let name = shown(path);
        let found = path.metadata().map_err(|error| {
            format!("can't read the rules {name} ({}); check the path", io_reason(&error))
        })?;
        if !found.is_file() {
            return Err(format!("{name} is no file of rules; name a rules.py or a rules.so"));
        }
        let file_name = shown(path.file_name().unwrap_or_default());
        let opened = File::open(path).map_err(unreadable);
        let plugin =
            opened.and_then(|mut file| PluginReader::default().read(&mut file, found.len(), &file_name));
        let plugin = plugin.map_err(|reason| match reason.contains(NO_STRATEGY) || reason.contains("no strategy") {
            true => format!("{name} has no rules, which are a class Mine(Game) from the package arena, or export_game! in Rust; {HOW_TO_START}"),
            false => format!("the rules {name} can't be used: {reason}"),
        })?;
        Self { path: path.to_owned(), hash: plugin.sha256, snapshot: plugin.snapshot }
            .if_rules(&plugin.declared.game)
    }

    /// For a file that has been read or built as if it were an entry.
    pub fn of(file: &PluginFile) -> Result<Self, String> {
        Self { path: file.path.clone(), hash: file.hash.clone(), snapshot: file.snapshot.clone() }
            .if_rules(&file.game)
    }

    fn if_rules(self, declared: &str) -> Result<Self, String> {
        // Rules in Python may have a strategy beside them, and then only loading them can tell.
        let may_be_both =
            Claim::parse(declared).is_some() && runtimes::of_snapshot(&self.snapshot).extension == "py";
        match declared == RULES || may_be_both {
            true => Ok(self),
            false => Err(format!(
                "{} is a strategy, and not the rules of a game; {HOW_TO_START}",
                shown(&self.path)
            )),
        }
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        memory::contents(&self.snapshot)
    }

    /// The name of a copy: `stem`, and the extension that its bytes call for.
    pub fn copy_name(&self, stem: &str) -> String {
        runtimes::file_name(stem, &self.snapshot)
    }
}
