//! The setting `game`, which is a built-in game's name or a file of rules, and the options that go with it. It loads such
//! rules, in a worker.

use std::path::{Path, PathBuf};

use super::merged::{SET, Settings, option_names};
use super::setting::{BadSetting, Setting, Written, value};
use super::values::GameChoice;
use crate::classroom::pool::Pool;
use crate::classroom::typed_toml::normal_key;
use crate::engine::custom::Rules;
use crate::entries::RulesFile;
use crate::games::custom::same_option;
use crate::games::{self, BadOption, Info, Options};
use crate::text::{listed, nearest};

/// Source in Rust is built first, confined.
fn read_rules(path: &Path) -> Result<RulesFile, String> {
    match Pool::default().build_source(path, false) {
        Some(Ok(built)) => RulesFile::of(built.file().expect("it was built from one")),
        Some(Err(out)) => Err(format!("the rules {} can't be used: {}", out.file, out.reason)),
        None => RulesFile::read(path),
    }
}

/// The message is whole, and the flag that led to it is no mistake of usage.
fn failure(message: String) -> BadSetting {
    BadSetting { message, is_from_file: true }
}

fn option_name(key: &str) -> &str {
    key.strip_prefix(SET).unwrap_or(key)
}

impl Settings {
    /// The game that is set, or else `otherwise`, or else the default one.
    pub fn game_or(&self, otherwise: Option<&'static Info>) -> Result<&'static Info, BadSetting> {
        match value(&self.game)? {
            Some(GameChoice::Builtin(game)) => Ok(game),
            Some(GameChoice::Rules(path)) => {
                let rules = Rules::load(read_rules(&path).map_err(failure)?, self.confines()?);
                rules.map(|rules| rules.info).map_err(|trouble| failure(trouble.message()))
            }
            None => Ok(otherwise.unwrap_or_else(games::default_game)),
        }
    }

    /// Whether plugins are to be confined.
    pub fn confines(&self) -> Result<bool, BadSetting> {
        Ok(![value(&self.in_process)?, value(&self.debug)?, value(&self.no_confinement)?]
            .contains(&Some(true)))
    }

    /// The file of rules that is set, which this doesn't load.
    pub fn rules_path(&self) -> Option<PathBuf> {
        if let Ok(Some(GameChoice::Rules(path))) = value(&self.game) { Some(path) } else { None }
    }

    /// Sets the game as if a flag had.
    pub fn set_game(&mut self, game: &'static Info) {
        self.set_game_at(&Rules::argument(game));
    }

    /// The same for what `--game` takes.
    pub fn set_game_at(&mut self, argument: &Path) {
        self.game = Some(Setting::from_flag("game", vec![argument.to_string_lossy().into()]));
    }

    /// Takes a class's own rules and its options for them, as if flags had given those.
    pub fn take_rules_of(&mut self, class: &Self) {
        let Some(path) = class.rules_path() else { return };
        self.set_game_at(&path);
        for (key, written) in &class.options {
            if !self.has_option(option_name(key)) {
                let words = vec![written.words.join(",")];
                let as_flag = Written { place: written.place.clone(), words, ..Written::default() };
                self.options.insert(format!("{SET}{}", option_name(key)), as_flag);
            }
        }
    }

    /// Sets one of a game's options as if its own flag had, or else `--set`.
    pub fn set_option(&mut self, name: &str, text: &str) {
        match option_names().any(|own| own == name) {
            true => _ = self.options.insert(name.into(), Written::flag(name, vec![text.into()])),
            false => self.assign(name, text),
        }
    }

    /// Sets one of a game's options as `--set` does.
    pub fn assign(&mut self, name: &str, text: &str) {
        let key = format!("{SET}{}", normal_key(name));
        self.options.insert(key.clone(), Written::flag(&key, vec![text.into()]));
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.written_option(name).is_some()
    }

    /// An option may be there under its own flag and under `--set`. A flag counts before the file.
    fn written_option(&self, name: &str) -> Option<&Written> {
        let own = self.options.iter().filter(|(key, _)| same_option(option_name(key), name));
        own.map(|(_, written)| written).min_by_key(|written| written.is_from_file)
    }

    /// Gives `game`'s options to `configure`, and adds to its complaint where the option was written.
    pub fn configure<T>(
        &self,
        game: &Info,
        configure: impl FnOnce(&Options) -> Result<T, BadOption>,
    ) -> Result<T, BadSetting> {
        configure(&self.options_of(game)?).map_err(|bad| match bad.name {
            "" => failure(bad.problem),
            name => self.written_option(name).unwrap_or(&Written::flag(name, Vec::new())).error(&bad.problem),
        })
    }

    /// The file may hold other built-in games' options too, but a flag may not.
    fn options_of(&self, game: &Info) -> Result<Options, BadSetting> {
        let names: Vec<&str> = game.options.iter().map(|option| option.name).collect();
        for (key, written) in &self.options {
            let is_for_it = !written.is_from_file || (key.starts_with(SET) && game.custom().is_some());
            if is_for_it && !names.iter().any(|name| same_option(name, option_name(key))) {
                let fix = match nearest(option_name(key), names.iter().copied()) {
                    _ if !key.starts_with(SET) => "leave it out, or give --game".to_owned(),
                    Some(meant) => format!("did you mean {meant}?"),
                    None if names.is_empty() => "it has none, so leave this out".to_owned(),
                    None => format!("it has {}", listed(&names, "and")),
                };
                return Err(written.error(&format!("{} has no such option; {fix}", game.name)));
            }
        }
        let given = game.options.iter().filter_map(|option| {
            let separator = if option.value.contains(' ') { " " } else { "," };
            Some((option.name.to_owned(), self.written_option(option.name)?.words.join(separator)))
        });
        Ok(given.collect())
    }
}
