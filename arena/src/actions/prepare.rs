//! What comes before any game: a class folder, a student's project, and a check of the machine.
//! It writes those folders, and runs the compilers to learn their versions.

use std::path::{Path, PathBuf};

use super::lookup::{class_folder, open_class, surrounding_class};
use super::setup::read_settings;
use super::{Error, Frontend, Result};
use crate::classroom::pool::Pool;
use crate::classroom::settings::values::Openness;
use crate::classroom::settings::{Settings, value};
use crate::engine::{self, custom::Rules};
use crate::games::{GameOption, Purpose};
use crate::linux::staged::Staged;
use crate::project::doctor::{self, Health, Probe};
use crate::project::{ClassFolder, NewProject, NewRules, Project};
use crate::runtimes::{self, Language};
use crate::text::{io_reason, shown};

/// What a class folder's copy of a teacher's rules is called.
pub(super) const RULES_STEM: &str = "rules";
const SETTINGS_TEMPLATE: &str = include_str!("../project/templates/class.toml");

/// The game, the deadline and the openness of `settings` go into its `arena.toml`, unless it has one.
pub(crate) fn set_up_class(folder: &Path, group: Option<&str>, settings: &Settings) -> Result<ClassFolder> {
    let entries = match value(&settings.entries)? {
        Some(Openness::Open) => "entries = \"open\"",
        Some(Openness::Closed) => "entries = \"closed\"",
        None => "# entries = \"open\"",
    };
    let text = with_game_and_deadline(&SETTINGS_TEMPLATE.replace("__ENTRIES__", entries), settings)?;
    let class = ClassFolder::set_up(folder, group, &text)?;
    if !class.kept_settings {
        copy_rules(settings, &class.path)?;
    }
    Ok(class)
}

/// Fills those parts of a template for `arena.toml`.
pub(super) fn with_game_and_deadline(template: &str, settings: &Settings) -> Result<String> {
    let deadline = match value(&settings.deadline)?.flatten() {
        Some(deadline) => format!("deadline = \"{}\"", deadline.with_offset()),
        None => "# deadline = \"2027-03-01 17:00\"".to_owned(),
    };
    let game = settings.game_or(None)?;
    let copy = Rules::of(game).map(|rules| rules.file().copy_name(RULES_STEM));
    let prefix = if copy.is_some() { "set." } else { "" };
    let given = settings.configure(game, |given| {
        engine::configure(game, given, Purpose::Tournament).map(|_| given.clone())
    })?;
    let options: String =
        game.options.iter().map(|option| option_lines(option, prefix, given.get(option.name))).collect();
    Ok(template
        .replace("__GAME__", copy.as_deref().unwrap_or(game.name))
        .replace("__DEADLINE__", &deadline)
        .replace("__OPTIONS__", &options))
}

/// Puts a teacher's own rules where that `arena.toml` names them, so that all who can read the class can read those.
pub(super) fn copy_rules(settings: &Settings, class: &Path) -> Result {
    let Some(rules) = Rules::of(settings.game_or(None)?).map(Rules::file) else { return Ok(()) };
    let (path, bytes) = (class.join(rules.copy_name(RULES_STEM)), rules.bytes()?);
    let is_there = std::fs::read(&path).is_ok_and(|there| there == bytes);
    let staged = Staged::new(&path, &bytes).and_then(|staged| staged.with_mode(0o644));
    staged.and_then(|staged| if is_there { staged.commit() } else { staged.commit_new() }).map_err(|error| {
        Error::Failed(format!(
            "can't copy the rules to {} ({}); put them there yourself",
            shown(&path),
            io_reason(&error)
        ))
    })
}

/// What a class folder's `arena.toml` says of who can read its entries.
pub(crate) fn openness_of(class: &Path) -> Option<Openness> {
    value(&surrounding_class(&[class.into()]).entries).ok().flatten()
}

/// An option's help, and a line that sets it. Without a `value`, that line is a comment.
fn option_lines(option: &GameOption, prefix: &str, value: Option<&String>) -> String {
    if let Some(value) = value {
        return format!("\n# {}\n{prefix}{} = {}\n", option.help, option.name, toml::Value::from(&**value));
    }
    let default = option.help.split_once("[default: ").and_then(|(_, rest)| rest.split_once(']'));
    let example = option.question.map(|(_, offered)| offered).or(default.map(|(value, _)| value));
    let example = example.unwrap_or(option.value);
    format!("\n# {}\n# {prefix}{} = \"{example}\"\n", option.help, option.name)
}

/// Makes a project in the current folder. Unless `settings` name a game, it is for the class's.
pub(crate) fn create_project<'a>(
    name: &'a str,
    author: &'a str,
    language: &'static Language,
    class: Option<PathBuf>,
    mut settings: Settings,
    frontend: &dyn Frontend,
) -> Result<NewProject<'a>> {
    let given_rules = settings.rules_path();
    let mut pool = Pool::default();
    if let Some(class) = &class {
        open_class(Some(class.clone()), &[], &mut settings, frontend)?;
        pool.add_folder(class, true)?;
    }
    let game = settings.game_or(pool.commonest_game())?;
    let class = class.map(|class| class.canonicalize()).transpose()?;
    let rules = given_rules.map(std::path::absolute).transpose()?;
    let project = NewProject { name, author, game, language, class, rules };
    project.check().map_err(Error::Usage)?;
    project.create()?;
    Ok(project)
}

/// Makes the folder of a teacher's own game in the current one.
pub(crate) fn create_rules<'a>(name: &'a str, language: &Language) -> Result<NewRules<'a>> {
    let rules = NewRules::new(name, language).map_err(Error::Usage)?;
    rules.create()?;
    Ok(rules)
}

/// Finds out whether this machine, and the class's folder and settings, are ready.
pub(crate) fn examine_machine(class: Option<PathBuf>, frontend: &dyn Frontend) -> Result<Vec<Probe>> {
    let class = class_folder(class, &[])?;
    let language =
        Project::here().ok().flatten().map(|project| runtimes::language_of_project(&project.folder));
    let mut probes = doctor::examine_for(language, class.as_deref());
    if let Some(Err(error)) = class.map(|class| read_settings(&class, &mut Settings::default(), frontend)) {
        let fix = "ask your teacher to fix it".into();
        probes.push(Probe { topic: "settings", health: Health::Broken, found: error.message(), cure: fix });
    }
    Ok(probes)
}
