//! Asks who plays, and under which rules, when `arena play` is given no entries. It reads the class folder.

use std::ffi::OsString;
use std::path::Path;

use super::{Result, console, prompt};
use crate::actions::lookup::{DEFAULT_FOLDER, class_folder, take_surrounding_rules};
use crate::actions::setup::configure;
use crate::classroom::admission::Admission;
use crate::classroom::pool::Pool;
use crate::classroom::settings::{Settings, values};
use crate::engine;
use crate::entries::{Entry, HUMAN};
use crate::games::{self, Info, Options, Purpose};
use crate::project::Project;
use crate::report::table::{aligned, clipped};
use crate::text::whole_number;

struct Choice {
    name: String,
    about: String,
    /// What names it on a command line.
    word: OsString,
}

/// Returns the entries' words, and puts the rules in `settings`.
pub(super) fn ask(settings: &mut Settings) -> Result<Vec<OsString>> {
    let project = Project::here()?;
    let mut pool = Pool::default();
    // Without a class there are still the built-ins.
    let _ = pool.add_folder(class_folder(None, &[])?.as_deref().unwrap_or(Path::new(DEFAULT_FOLDER)), true);
    take_surrounding_rules(&[], settings);
    let game = settings.game_or(pool.commonest_game())?;
    let seats = configure(game, settings, Purpose::Play)?.format().seats;

    let choices = choices(game, project, &pool);
    let rows = choices.iter().enumerate().map(|(index, choice)| {
        vec![(index + 1).to_string(), clipped(&choice.name, 36), choice.about.clone()]
    });
    console::note(["Who plays? Type a number or a name.".to_owned()].into_iter().chain(aligned("><", rows)));
    let by_name: Vec<(&str, &Choice)> = choices.iter().map(|choice| (choice.name.as_str(), choice)).collect();
    let choose = |typed: &str| match typed.parse::<u64>() {
        Ok(_) => whole_number(typed, 1..=choices.len() as u64).map(|number| &choices[number as usize - 1]),
        Err(_) => values::one_of(typed, &by_name),
    };
    let mut words = Vec::new();
    for (seat, usual) in choices[..choices.len() - 1].iter().cycle().take(seats).enumerate() {
        words.push(prompt::ask(&format!("Seat {seat}"), Some(&usual.name), choose)?.word.clone());
    }

    for option in game.options {
        if let Some((question, usual)) = option.question.filter(|_| !settings.has_option(option.name)) {
            let value = prompt::ask(question, Some(usual), |typed| {
                let options = Options::from([(option.name.to_owned(), typed.to_owned())]);
                engine::configure(game, &options, Purpose::Play)
                    .map(|_| typed.to_owned())
                    .map_err(|bad| bad.problem)
            })?;
            settings.set_option(option.name, &value);
        }
    }
    if game.name != games::default_game().name {
        settings.set_game(game);
    }
    console::note([""]);
    Ok(words)
}

/// The student's project, the built-ins, the class, and last the person.
fn choices(game: &'static Info, project: Option<Project>, pool: &Pool) -> Vec<Choice> {
    let own = project.map(|project| Choice {
        name: project.name,
        about: "your project".into(),
        word: project.folder.into(),
    });
    let class = pool.entrants(game, 0, &Admission::default()).entries;
    let class = class.into_iter().filter(|entry| entry.file().is_some_and(|file| file.shipped.is_none()));
    let class: Vec<Choice> = class
        .map(|entry| Choice {
            about: format!("by {}", clipped(&entry.author, 40)),
            word: entry.argument(),
            name: entry.name,
        })
        .collect();
    let builtins = game.builtins.iter().map(|builtin| {
        let is_shadowed = own.iter().chain(&class).any(|choice| choice.name == builtin.name);
        let word = if is_shadowed { Entry::builtin(builtin).argument() } else { builtin.name.into() };
        Choice { name: builtin.name.into(), about: builtin.about.into(), word }
    });
    let builtins: Vec<Choice> = builtins.collect();
    let person = Choice { name: HUMAN.into(), about: "you, at the keyboard".into(), word: HUMAN.into() };
    own.into_iter().chain(builtins).chain(class).chain([person]).collect()
}
