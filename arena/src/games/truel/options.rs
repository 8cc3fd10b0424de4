//! Reads the truel's options from text, and spells them in the one way that results record. It touches nothing.

use std::fmt;

use super::marksmanship::Marksmanship;
use super::rules::{Bullets, FiringRule, MAX_SHOTS};
use crate::games::seats::every_seating;
use crate::games::{BadOption, Format, GameOption, Options, Purpose, Variant};
use crate::text::{grouped, nearest, quoted};

const MAX_BULLETS: u32 = 1_000_000;
const MAX_BULLET_COUNTS: usize = 16;

pub(super) const OPTIONS: &[GameOption] = &[
    GameOption {
        name: "rule",
        value: "RULE",
        help: "Firing rule: fixed, random or simultaneous. A tournament takes a comma list \
               [default: all three; fixed in play]",
        question: Some(("Firing rule: fixed, random or simultaneous", "fixed")),
    },
    GameOption {
        name: "bullets",
        value: "N",
        help: "Bullets for each player, or unlimited. A tournament takes a comma list \
               [default: 3,unlimited; unlimited in play]",
        question: Some(("Bullets for each player: a number, or unlimited", "unlimited")),
    },
    GameOption {
        name: "marksmanship",
        value: "KIND",
        help: "uniform, normal, or three values such as 1/3,0.5,100% [default: uniform]",
        question: Some(("Marksmanship: uniform, normal, or three values such as 1/3,2/3,1", "uniform")),
    },
    GameOption {
        name: "stand-off",
        value: "N",
        help: "With unlimited bullets, a game ends once all the living have fired N harmless shots \
               in a row [default: 10]",
        question: None,
    },
];

/// The truel under chosen options.
pub struct Truel {
    pub(super) variants: Vec<(FiringRule, Bullets)>,
    pub(super) marksmanship: Marksmanship,
    pub(super) stand_off: u16,
    pub(super) format: Format,
}

impl Truel {
    pub fn variants(&self) -> &[(FiringRule, Bullets)] {
        &self.variants
    }

    pub fn marksmanship(&self) -> Marksmanship {
        self.marksmanship
    }

    /// How many harmless shots in a row, from each of the living, end a game with unlimited bullets.
    pub fn stand_off(&self) -> u16 {
        self.stand_off
    }
}

pub(super) fn configure(options: &Options, purpose: Purpose) -> Result<Truel, BadOption> {
    let text = |name: &str, default| options.get(name).map_or(default, String::as_str);
    let bad = |name| move |problem| BadOption { name, problem };
    let (default_rules, default_bullets) = match purpose {
        Purpose::Play => ("fixed", "unlimited"),
        Purpose::Tournament => ("fixed,random,simultaneous", "3,unlimited"),
    };
    let rules = list(text("rule", default_rules), purpose, rule).map_err(bad("rule"))?;
    let bullets = list(text("bullets", default_bullets), purpose, bullets).map_err(bad("bullets"))?;
    let marksmanship: Marksmanship = text("marksmanship", "uniform").parse().map_err(bad("marksmanship"))?;
    let stand_off = stand_off(text("stand-off", "10")).map_err(bad("stand-off"))?;

    let variants: Vec<_> =
        rules.iter().flat_map(|&rule| bullets.iter().map(move |&count| (rule, count))).collect();
    let spelled = [
        ("rule", joined(&rules)),
        ("bullets", joined(&bullets)),
        ("marksmanship", marksmanship.to_string()),
        ("stand-off", stand_off.to_string()),
    ];
    let named = |(rule, count): &(FiringRule, Bullets)| Variant(vec![rule.to_string(), count.to_string()]);
    let format = Format {
        variants: variants.iter().map(named).collect(),
        ..Format::of_one_variant(3, every_seating(3), &spelled, 4096)
    };
    Ok(Truel { variants, marksmanship, stand_off, format })
}

/// Reads a list, sorted and without repeats, so that the order of typing changes no result.
fn list<T: Ord>(
    text: &str,
    purpose: Purpose,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let text = text.to_lowercase();
    let words = text.split([',', ';', ' ', '\t']).filter(|word| !word.is_empty());
    let mut values = words.map(parse).collect::<Result<Vec<_>, _>>()?;
    values.sort();
    values.dedup();
    match values.len() {
        0 => parse("").map(|value| vec![value]),
        1 => Ok(values),
        _ if purpose == Purpose::Play => Err("only a tournament takes a list; give one value".into()),
        count if count > MAX_BULLET_COUNTS => {
            Err(format!("the list is too long; give at most {MAX_BULLET_COUNTS}"))
        }
        _ => Ok(values),
    }
}

fn joined(values: &[impl ToString]) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

fn rule(word: &str) -> Result<FiringRule, String> {
    match word {
        "fixed" => Ok(FiringRule::Fixed),
        "random" => Ok(FiringRule::Random),
        "simultaneous" => Ok(FiringRule::Simultaneous),
        _ => Err(match nearest(word, ["fixed", "random", "simultaneous"]) {
            Some(meant) => format!("{} is no firing rule; did you mean {meant}?", quoted(word)),
            None => format!("{} is no firing rule; use fixed, random or simultaneous", quoted(word)),
        }),
    }
}

fn bullets(word: &str) -> Result<Bullets, String> {
    match word.parse() {
        Ok(count @ 1..=MAX_BULLETS) => Ok(Bullets::Finite(count)),
        _ if word == "unlimited" => Ok(Bullets::Unlimited),
        _ => Err(format!(
            "{} is no number of bullets; use 1 to {}, written without separators, or unlimited",
            quoted(word),
            grouped(MAX_BULLETS.into())
        )),
    }
}

fn stand_off(text: &str) -> Result<u16, String> {
    match text.trim().parse() {
        Ok(count @ 1..=MAX_SHOTS) => Ok(count),
        _ => Err(format!("{} is no number of shots; use 1 to {MAX_SHOTS}", quoted(text))),
    }
}

impl fmt::Display for FiringRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fixed => "fixed",
            Self::Random => "random",
            Self::Simultaneous => "simultaneous",
        })
    }
}

impl fmt::Display for Bullets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(count) => write!(f, "{count}"),
            Self::Unlimited => f.write_str("unlimited"),
        }
    }
}
