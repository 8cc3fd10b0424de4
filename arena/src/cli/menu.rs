//! `arena play` with no entries asks who plays, and under which rules.

use std::ffi::OsString;
use std::path::Path;

use super::settings::{Settings, values};
use super::{Result, console, field, prompt};
use crate::entries::{Admission, Entry, HUMAN, Pool};
use crate::games::{self, Game, Info, Options, Purpose, Visitor};
use crate::project::Project;
use crate::report::table::{aligned, clipped};
use crate::text::whole;

struct Choice {
    name: String,
    about: String,
    word: OsString,
}

/// Returns the entries' words, and puts the rules in `settings`.
pub(super) fn ask(settings: &mut Settings) -> Result<Vec<OsString>> {
    let (project, class) = (Project::here()?, field::class_folder(None, &[])?);
    let mut pool = Pool::default();
    // Without a class there are still the built-ins.
    let _ = pool.add_folder(class.as_deref().unwrap_or(Path::new(field::DEFAULT_FOLDER)), true);
    let game = settings.game()?.or(pool.commonest_game()).unwrap_or(games::ALL[0]);
    let seats = games::visit(game, Seats(&settings.options(game)?))
        .map_err(|bad| settings.blame(bad.name, &bad.problem))?;

    let choices = choices(game, project, &pool);
    let rows = choices.iter().enumerate().map(|(index, choice)| {
        vec![(index + 1).to_string(), clipped(&choice.name, 36), choice.about.clone()]
    });
    console::aside(["Who plays? Type a number or a name.".to_owned()].into_iter().chain(aligned("><", rows)));
    let by_name: Vec<(&str, &Choice)> = choices.iter().map(|choice| (choice.name.as_str(), choice)).collect();
    let choose = |typed: &str| match typed.parse::<u64>() {
        Ok(_) => whole(typed, 1..=choices.len() as u64).map(|number| &choices[number as usize - 1]),
        Err(_) => values::one_of(typed, &by_name),
    };
    let mut words = Vec::new();
    for (seat, usual) in choices[..choices.len() - 1].iter().cycle().take(seats).enumerate() {
        words.push(prompt::ask(&format!("Seat {seat}"), Some(&usual.name), choose)?.word.clone());
    }

    for (option, (question, usual)) in
        game.options.iter().filter_map(|option| Some((option, option.question?)))
    {
        if !settings.has(option.name) {
            let value = prompt::ask(question, Some(usual), |typed| {
                let options = Options::from([(option.name.to_owned(), typed.to_owned())]);
                games::visit(game, Seats(&options)).map(|_| typed.to_owned()).map_err(|bad| bad.problem)
            })?;
            settings.set(option.name, &value);
        }
    }
    if game.name != games::ALL[0].name {
        settings.set("game", game.name);
    }
    console::aside([""]);
    Ok(words)
}

/// The student's project, the built-ins, the class, and last the person.
fn choices(game: &'static Info, project: Option<Project>, pool: &Pool) -> Vec<Choice> {
    let own = project.map(|project| Choice {
        name: project.name,
        about: "your project".into(),
        word: project.folder.into(),
    });
    let class = pool.roster(game, 0, &Admission::default()).entries;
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

/// How many seats a game has under these options, if they are valid.
struct Seats<'a>(&'a Options);

impl Visitor for Seats<'_> {
    type Output = Result<usize, games::BadOption>;

    fn visit<G: Game>(self) -> Self::Output {
        G::configure(self.0, Purpose::Play).map(|game| game.format().seats)
    }
}
