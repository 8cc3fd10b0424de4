//! A rubric says what each part of a mark is worth. This reads its file, as people really type and save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use toml::de::DeValue;

use super::typed_toml::{LineError, normal_key, pairs, repaired, scalar};
use crate::games::{self, Info};
use crate::text::{decimal, decoded, io_reason, listed, quoted, shown, suggestion};

const MAX_BYTES: u64 = 64 << 10;
const MAX_POINTS: f64 = 10_000.0;
const MAX_RIVALS: usize = 20;
const KEYS: [&str; 5] = ["plays", "no-faults", "beats", "rank", "late"];

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Rubric {
    pub plays: Option<f64>,
    pub no_faults: Option<f64>,
    /// Each rival's name as the run spells it, in the order of the names.
    pub beats: Vec<(String, f64)>,
    pub rank: Option<f64>,
    /// For spending little of what the game counts, such as the duel's leaves. That word is its key.
    pub effort: Option<(&'static str, f64)>,
    /// Without it, late work gets no mark.
    pub late: Option<Penalty>,
}

/// What each day that has begun costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Penalty {
    Percent(f64),
    Points(f64),
}

impl Rubric {
    /// `rivals` are the names that `beats` may have. An error has the file's name, the cause and the fix.
    pub fn read(path: &Path, game: &Info, rivals: &[&str]) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let rubric = match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        {
            Err(error) => Err(format!("can't be read ({}); check the path", io_reason(&error))),
            Ok(_) => Self::of_bytes(&bytes, game, rivals),
        };
        rubric.map_err(|problem| format!("the rubric {} {problem}", shown(path)))
    }

    /// An error is a clause that follows the rubric's name.
    pub fn of_bytes(bytes: &[u8], game: &Info, rivals: &[&str]) -> Result<Self, String> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(format!(
                "is over {} KiB; give a text file with lines such as plays = 4",
                MAX_BYTES >> 10
            ));
        }
        match Self::parse(&decoded(bytes), game, rivals) {
            Ok(rubric) if rubric.total() == 0.0 => {
                Err("gives no points; add a line such as plays = 4".into())
            }
            parsed => parsed.map_err(|(line, problem)| format!("line {line}: {problem}")),
        }
    }

    /// The most that a student can get.
    pub fn total(&self) -> f64 {
        let single = [self.plays, self.no_faults, self.rank, self.effort.map(|(_, points)| points)];
        rounded(single.into_iter().flatten().chain(self.beats.iter().map(|&(_, points)| points)).sum())
    }

    fn parse(text: &str, game: &Info, rivals: &[&str]) -> Result<Self, LineError> {
        let text = repaired(&with_tables_on_one_line(text));
        let mut rubric = Self::default();
        let mut seen: Vec<(String, usize)> = Vec::new();
        for (line, typed, value) in pairs(&text)? {
            let key = normal_key(&typed);
            if let Some((_, earlier)) = seen.iter().find(|(known, _)| *known == key) {
                return Err((line, format!("{key} is already set in line {earlier}; keep one")));
            }
            rubric.set(&key, &value, game, rivals).map_err(|problem| (line, problem))?;
            seen.push((key, line));
        }
        rubric.beats.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(rubric)
    }

    fn set(&mut self, key: &str, value: &DeValue<'_>, game: &Info, rivals: &[&str]) -> Result<(), String> {
        let text = || scalar(value).map_err(|_| format!("{key} takes one value; write it as {key} = 2"));
        match (key, game.effort, key.strip_prefix("beats-")) {
            ("plays", ..) => self.plays = Some(points(&text()?)?),
            ("no-faults" | "nofaults", ..) => self.no_faults = Some(points(&text()?)?),
            ("rank", ..) => self.rank = Some(points(&text()?)?),
            ("late", ..) => self.late = Some(penalty(&text()?)?),
            ("beats", ..) => {
                for (name, worth) in rivals_in(value)? {
                    self.add_rival(&name, &worth, rivals)?;
                }
            }
            (_, Some(effort), _) if key == effort => self.effort = Some((effort, points(&text()?)?)),
            (.., Some(name)) => self.add_rival(name, &text()?, rivals)?,
            _ if games::all().iter().any(|other| other.effort == Some(key)) => {
                return Err(format!("{} counts no {key}; remove this line", game.name));
            }
            _ => {
                let keys: Vec<&str> = KEYS.into_iter().chain(game.effort).collect();
                let fix = suggestion(key, keys.clone(), &format!("the keys are {}", listed(&keys, "and")));
                return Err(format!("unknown key {}; {fix}", quoted(key)));
            }
        }
        Ok(())
    }

    fn add_rival(&mut self, typed: &str, worth: &str, rivals: &[&str]) -> Result<(), String> {
        let exact = rivals.iter().find(|&&name| name == typed);
        let Some(&name) = exact.or(rivals.iter().find(|name| normal_key(name) == normal_key(typed))) else {
            let fix = match KEYS.contains(&&*normal_key(typed)) {
                true => "move its line above [beats]".to_owned(),
                false => suggestion(
                    typed,
                    rivals.iter().copied(),
                    &format!("name a built-in, such as {}, or an entry of the run", rivals[0]),
                ),
            };
            return Err(format!("there is no entry {} to beat; {fix}", quoted(typed)));
        };
        if self.beats.iter().any(|(known, _)| known == name) {
            return Err(format!("{name} is to be beaten twice; keep one"));
        }
        if self.beats.len() == MAX_RIVALS {
            return Err(format!("there are over {MAX_RIVALS} entries to beat; name fewer"));
        }
        self.beats.push((name.to_owned(), points(worth)?));
        Ok(())
    }
}

/// Marks are given to a hundredth of a point.
pub(crate) fn rounded(points: f64) -> f64 {
    // The nudge makes 0.285, which a float holds as a little less, round up as it does on paper. Adding 0 drops a minus.
    (points * 100.0 + 1e-7_f64.copysign(points)).round() / 100.0 + 0.0
}

/// Moves the lines of a `{ … }` up to its first, and leaves them empty, so that the others keep their numbers.
fn with_tables_on_one_line(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut open: Option<usize> = None;
    for line in text.lines() {
        let code = line.split('#').next().unwrap_or_default().trim();
        let is_in_table = open.is_some();
        match open {
            Some(first) if code.is_empty() || lines[first].ends_with(['{', ',']) => lines[first] += code,
            Some(first) => lines[first] += &format!("{}{code}", if code.starts_with('}') { "" } else { "," }),
            None => open = code.contains('{').then_some(lines.len()),
        }
        // A pasted example may have brought its fence along.
        let is_dropped = is_in_table || code.starts_with("```");
        lines.push(
            if is_dropped {
                ""
            } else if open.is_some() {
                code
            } else {
                line
            }
            .to_owned(),
        );
        open = open.filter(|_| !code.contains('}'));
    }
    lines.join("\n")
}

/// Each name, and its points as they were typed.
fn rivals_in(value: &DeValue<'_>) -> Result<Vec<(String, String)>, String> {
    let unclear =
        || "beats takes names and their points; write it as beats = { crazy = 1, hero = 2 }".to_owned();
    let text = match value {
        DeValue::Table(table) => {
            let pairs =
                table.iter().map(|(name, worth)| Ok((name.get_ref().to_string(), scalar(worth.get_ref())?)));
            return pairs.collect::<Result<_, String>>().map_err(|_| unclear());
        }
        DeValue::String(text) => text.trim_matches(['{', '}', ' ', ',', ';']),
        _ => return Err(unclear()),
    };
    // It isn't TOML, as with a decimal comma. Between two equals signs stand a number and the next name.
    let pieces: Vec<&str> = text.split(['=', ':']).map(str::trim).collect();
    let (last, earlier) =
        pieces.split_last().filter(|(_, earlier)| !earlier.is_empty()).ok_or_else(unclear)?;
    let mut name = earlier[0];
    let mut rivals = Vec::new();
    for piece in &earlier[1..] {
        let (worth, next) = piece.rsplit_once([',', ';', ' ']).ok_or_else(unclear)?;
        rivals.push((name.to_owned(), worth.trim_end_matches([',', ';', ' ']).to_owned()));
        name = next;
    }
    rivals.push((name.to_owned(), last.to_string()));
    Ok(rivals)
}

fn without_unit(text: &str) -> Option<&str> {
    ["points", "point", "pts", "pt", "marks", "mark"].iter().find_map(|unit| text.strip_suffix(unit))
}

fn points(text: &str) -> Result<f64, String> {
    let lower = text.trim().to_lowercase();
    let number =
        decimal(without_unit(&lower).unwrap_or(&lower)).filter(|points| (0.0..=MAX_POINTS).contains(points));
    number
        .map(rounded)
        .ok_or_else(|| format!("{} won't do; give from 0 to 10000 points, as in 2 or 1.5", quoted(text)))
}

/// As in `10% a day`, `10 %/day` or `1 point per day`.
fn penalty(text: &str) -> Result<Penalty, String> {
    let lower = text.to_lowercase().replace("percent", "%").replace('/', " per ");
    let words: Vec<&str> = lower.split_whitespace().collect();
    let amount = match words[..] {
        [ref amount @ .., "a" | "per" | "each" | "every", "day"] | [ref amount @ .., "daily"] => {
            amount.concat()
        }
        _ => String::new(),
    };
    let amount = amount.trim_start_matches(['-', '−']);
    let number =
        |text: Option<&str>, most: f64| decimal(text?).filter(|number| (0.0..=most).contains(number));
    let percent = number(amount.strip_suffix('%'), 100.0).map(Penalty::Percent);
    percent.or(number(without_unit(amount), MAX_POINTS).map(Penalty::Points)).ok_or_else(|| {
        format!(
            "{} doesn't say what a day costs; write late = \"10% a day\", or \"1 point a day\"",
            quoted(text)
        )
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Result<Rubric, LineError> {
        Rubric::parse(text, games::default_game(), &["hero", "crazy"])
    }

    #[test]
    fn typing_habits_give_the_same_rubric() {
        let expected = Rubric {
            plays: Some(4.0),
            no_faults: Some(0.5),
            beats: vec![("crazy".into(), 1.5), ("hero".into(), 2.0)],
            late: Some(Penalty::Percent(10.0)),
            ..Rubric::default()
        };
        for text in [
            "plays = 4 # why\nno-faults = 0.5\nbeats = { crazy = 1.5, hero = 2 }\nlate = \"10% a day\"",
            "  PLAYS=\"4\"\n\nNo Faults = 0,5\nBeats = {Hero = 2, Crazy = 1,5}\nlate = 10 % per day",
            "plays = 4 points\nno_faults = .5\nlate = “10%/day”\n[beats]\ncrazy = 1,5\nhero = 2",
            "```toml\nplays = 4\nno-faults = 0.5\nbeats = {\n crazy = 1.5 # easy\n\n hero = 2,\n}\nlate = -10% a day\n```",
            "plays = 4\nno-faults = 0.5\nbeats crazy = 1.5\nbeats.hero = 2\nlate = '10 percent a day'",
            "plays = 4\nno-faults = 0,5\nbeats = { crazy: 1,5; hero: 2 }\nlate = 10,0% each day",
        ] {
            assert_eq!(parse(text).as_ref(), Ok(&expected), "{text}");
        }
        assert_eq!(parse("late = 0,5 points a day").unwrap().late, Some(Penalty::Points(0.5)));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, expected) in [
            ("no-fault = 1", "did you mean no-faults?"),
            ("style = 1", "the keys are plays"),
            ("leaves = 1", "truel counts no leaves"),
            ("beats = { heor = 1 }", "did you mean hero?"),
            ("beats = 2", "write it as beats = {"),
            ("[beats]\nhero = 1\nrank = 2", "above [beats]"),
            ("rank = -1", "from 0 to"),
            ("rank = 1,000", "won't do"),
            ("rank = nan", "won't do"),
            ("late = 10", "what a day costs"),
            ("late = \"10% an hour\"", "what a day costs"),
            ("Plays = 2", "already set in line 1"),
        ] {
            let (line, problem) = parse(&format!("plays = 1\n\n{text}\n")).unwrap_err();
            assert!(line == 3 && problem.contains(expected), "{text}: line {line}: {problem}");
        }
    }

    #[test]
    fn points_are_rounded_as_on_paper() {
        assert_eq!(
            [0.285, 1.0 / 3.0, -0.125, -0.001].map(|points| rounded(points).to_string()),
            ["0.29", "0.33", "-0.13", "0"]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_text_gives_a_rubric_or_one_line(text in "(beats|late|hero| a day|[ =%\"#,.\\[\\]{}\n1é“\u{1b}]){0,20}") {
            match parse(&text) {
                Ok(rubric) => prop_assert!(rubric.total() >= 0.0),
                Err((_, problem)) => prop_assert!(!problem.contains(char::is_control)),
            }
        }
    }
}
