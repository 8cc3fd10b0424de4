//! When files must have arrived, and dates as people type them.

use std::collections::HashMap;

use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, Zoned};

use crate::text::quoted;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Abbreviations that mean one thing the world over, with their hours from UTC.
const ZONES: [(&str, i8); 14] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("wet", 0),
    ("west", 1),
    ("cet", 1),
    ("cest", 2),
    ("mez", 1),
    ("mesz", 2),
    ("eet", 2),
    ("eest", 3),
    ("jst", 9),
    ("edt", -4),
    ("pdt", -7),
];
const UNCLEAR: &str = "is no date and time";

/// The last second in which a file is on time.
#[derive(Clone, Debug, PartialEq)]
pub struct Deadline(Zoned);

/// The class's deadline, and the later ones of some students.
#[derive(Clone, Debug, Default)]
pub struct Deadlines {
    /// Without it, nobody is late.
    pub class: Option<Deadline>,
    /// By login, in lower case.
    pub later: HashMap<String, Deadline>,
}

impl Deadlines {
    /// The deadline that a file of this student's has missed, if it has.
    pub fn missed(&self, login: &str, arrived: Timestamp) -> Option<&Deadline> {
        let (class, own) = (self.class.as_ref()?, self.later.get(&login.to_lowercase()));
        Some(own.filter(|own| own.0 > class.0).unwrap_or(class))
            .filter(|deadline| deadline.is_before(arrived))
    }
}

impl Deadline {
    /// Reads it in `local` unless it names a zone. It includes all of the day or minute that it names.
    pub fn parse(text: &str, local: &TimeZone) -> Result<Self, String> {
        let typed = if text.len() > 100 { Err(UNCLEAR.into()) } else { Typed::split(text) };
        typed.and_then(|typed| typed.resolve(local)).map(Self).map_err(|problem| {
            format!(
                "{} {problem}; write it as 2027-03-01 17:00, with a zone such as +01:00 if you like",
                quoted(text)
            )
        })
    }

    /// Whether `time` is too late.
    pub fn is_before(&self, time: Timestamp) -> bool {
        time.as_second() > self.0.timestamp().as_second()
    }

    /// In a form that means the same in every zone.
    pub fn with_offset(&self) -> String {
        self.0.strftime("%F %T %:z").to_string()
    }

    /// Any time, in this deadline's zone.
    pub fn spell(&self, time: Timestamp) -> String {
        time.to_zoned(self.0.time_zone().clone()).strftime("%F %T %Z").to_string()
    }
}

impl std::fmt::Display for Deadline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.spell(self.0.timestamp()))
    }
}

/// The parts of a date and time, in whatever order they came.
#[derive(Default)]
struct Typed {
    /// The date's numbers, with whether each has four digits.
    numbers: Vec<(i16, bool)>,
    /// Points between the numbers put the day first, everywhere.
    is_dotted: bool,
    month: Option<usize>,
    weekday: Option<usize>,
    clock: Vec<i8>,
    is_afternoon: Option<bool>,
    zone: Option<TimeZone>,
}

impl Typed {
    fn split(text: &str) -> Result<Self, String> {
        let mut typed = Self::default();
        let mut words: Vec<&str> =
            text.split(|c: char| c.is_whitespace() || ",[]()".contains(c)).rev().collect();
        while let Some(word) = words.pop() {
            let is_offset = word.starts_with(['+', '-']);
            // What is glued to a number comes apart: the T of 01T17, the pm of 5pm, an offset after a time.
            let glued = word.char_indices().skip(1).find(|&(at, c)| {
                let (before, after_digit) = (&word[..at], word[..at].ends_with(|c: char| c.is_ascii_digit()));
                (after_digit && (c.is_alphabetic() || c == '+' || (c == '-' && before.contains(':'))))
                    || (before.eq_ignore_ascii_case("t") && c.is_ascii_digit())
            });
            match glued.filter(|_| !is_offset && !word.contains("/GMT")) {
                Some((at, _)) => words.extend([&word[at..], &word[..at]]),
                None => typed.take(word, words.last().copied().unwrap_or_default())?,
            }
        }
        Ok(typed)
    }

    fn take(&mut self, word: &str, next: &str) -> Result<(), String> {
        let lower = word.to_lowercase();
        let (bare, next) = (lower.replace('.', ""), next.to_lowercase().replace('.', ""));
        let named = |names: &[&str]| {
            names.iter().position(|name| bare.len() >= 3 && name.starts_with(bare.trim_matches('-')))
        };
        let offset = lower.trim_start_matches("utc").trim_start_matches("gmt");
        match bare.as_str() {
            "" | "t" | "at" | "on" | "of" | "st" | "nd" | "rd" | "th" | "uhr" | "h" => {}
            "am" | "pm" => self.is_afternoon = Some(bare == "pm"),
            "noon" if self.clock.is_empty() => self.clock = vec![12, 0],
            "midnight" => return Err("could mean the start or the end of that day".into()),
            _ if named(&MONTHS).is_some() && self.month.is_none() => self.month = named(&MONTHS),
            _ if named(&WEEKDAYS).is_some() => self.weekday = named(&WEEKDAYS),
            _ if offset.starts_with(['+', '-']) => self.zone = Some(fixed_zone(offset).ok_or(UNCLEAR)?),
            _ if word.starts_with(char::is_alphabetic) => self.zone = Some(named_zone(word)?),
            _ if word.contains(':') || ["am", "pm", "uhr", "h"].contains(&&*next) => {
                let whole = if word.matches(':').count() == 2 {
                    word.split('.').next().unwrap_or(word)
                } else {
                    word
                };
                let parts: Result<Vec<i8>, _> = whole.split([':', '.']).map(str::parse).collect();
                self.clock =
                    parts.ok().filter(|parts| parts.len() <= 3 && self.clock.is_empty()).ok_or(UNCLEAR)?;
            }
            _ => {
                self.is_dotted |= word.contains('.');
                for part in word.split(['-', '/', '.']).filter(|part| !part.is_empty()) {
                    self.numbers.push((part.parse().map_err(|_| UNCLEAR)?, part.len() == 4));
                }
            }
        }
        Ok(())
    }

    fn date(&self) -> Result<Date, String> {
        let (year, month, day) = match (self.month.map(|month| month as i16 + 1), &self.numbers[..]) {
            (Some(month), &[(day, false), (year, true)] | &[(year, true), (day, false)]) => {
                (year, month, day)
            }
            (None, &[(year, true), (month, false), (day, false)]) => (year, month, day),
            (None, &[(day, false), (month, false), (year, true)])
                if self.is_dotted || day > 12 || day == month =>
            {
                (year, month, day)
            }
            (None, &[(month, false), (day @ 13.., false), (year, true)]) => (year, month, day),
            (None, &[(_, false), (_, false), (_, true)]) => {
                return Err("is ambiguous, since either number could be the month".into());
            }
            (_, [_, ..]) if self.numbers.iter().all(|&(_, is_year)| !is_year) => {
                return Err("has no year of four digits".into());
            }
            _ => return Err(UNCLEAR.into()),
        };
        let narrow = |number: i16| i8::try_from(number).unwrap_or(0);
        let date = Date::new(year, narrow(month), narrow(day)).map_err(|_| "is no day of the calendar")?;
        let weekday = date.weekday().to_monday_zero_offset() as usize;
        match self.weekday {
            Some(typed) if typed != weekday => {
                Err(format!("names the wrong weekday, since that is a {}", WEEKDAYS[weekday]))
            }
            _ => Ok(date),
        }
    }

    fn resolve(self, local: &TimeZone) -> Result<Zoned, String> {
        let part = |index: usize, default| self.clock.get(index).copied().unwrap_or(default);
        let (hour, minute) = if self.clock.is_empty() { (23, 59) } else { (part(0, 0), part(1, 0)) };
        let hour = match (self.is_afternoon, hour) {
            (Some(false), 12) => return Err("could mean the start or the end of that day".into()),
            (Some(is_afternoon), 1..=12) => hour % 12 + 12 * i8::from(is_afternoon),
            (Some(_), _) => return Err("is no time of day".into()),
            (None, _) => hour,
        };
        let is_end_of_day = (hour, minute, part(2, 0)) == (24, 0, 0);
        let time =
            if is_end_of_day { Time::new(23, 59, 59, 0) } else { Time::new(hour, minute, part(2, 59), 0) };
        let civil = self.date()?.to_datetime(time.map_err(|_| "is no time of day")?);
        let zone = self.zone.clone().unwrap_or_else(|| local.clone());
        zone.to_ambiguous_zoned(civil)
            .unambiguous()
            .map_err(|_| "is ambiguous, since the clocks change then".into())
    }
}

/// As in `+1`, `-0500` or `+05:30`.
fn fixed_zone(text: &str) -> Option<TimeZone> {
    let digits = text[1..].replace(':', "");
    let (hours, minutes) =
        digits.split_at_checked(if digits.len() > 2 { digits.len() - 2 } else { digits.len() })?;
    let minutes: u8 =
        if minutes.is_empty() { 0 } else { minutes.parse().ok().filter(|&minutes| minutes < 60)? };
    let size = SignedDuration::from_mins(60 * i64::from(hours.parse::<u8>().ok()?) + i64::from(minutes));
    Some(TimeZone::fixed(Offset::try_from(if text.starts_with('-') { -size } else { size }).ok()?))
}

fn named_zone(word: &str) -> Result<TimeZone, String> {
    match ZONES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
        Some(&(_, hours)) => Ok(TimeZone::fixed(jiff::tz::offset(hours))),
        None => TimeZone::get(word)
            .ok()
            .filter(|_| word.contains('/'))
            .ok_or_else(|| format!("has {}, which is no month and no zone with one meaning", quoted(word))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn utc(text: &str) -> Result<String, String> {
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        Deadline::parse(text, &berlin).map(|deadline| deadline.0.timestamp().to_string())
    }

    #[test]
    fn a_deadline_is_read_as_people_type_it() {
        for text in [
            "2027-03-15 17:00",
            "2027-03-15T17:00:59",
            "2027/3/15 5pm",
            "15.3.2027, 17 Uhr",
            "15. 03. 2027 17.00 h",
            "15/03/2027 17:00",
            "3/15/2027 5:00 PM",
            "Mon, March 15th, 2027 at 5 p.m.",
            "17:00 15 mar 2027",
            "2027-03-15t16:00z",
            "2027-03-15 11:00-05:00",
            "2027-03-15T21:30:59.5+0530",
            "2027-03-15 18:00 UTC+2",
            "2027-03-15 17:00 CET",
        ] {
            assert_eq!(utc(text).as_deref(), Ok("2027-03-15T16:00:59Z"), "{text}");
        }
        assert_eq!(
            [utc("2027-07-01"), utc("1.7.2027 24:00")],
            [(); 2].map(|()| Ok("2027-07-01T21:59:59Z".into()))
        );
    }

    #[test]
    fn what_is_unclear_is_never_guessed() {
        for (text, cause) in [
            ("03/04/2027", "either number"),
            ("15.3.27", "no year"),
            ("March 15", "no year"),
            ("2027-02-30", "no day"),
            ("2027-10-31 02:30", "clocks change"),
            ("2027-03-28 02:30", "clocks change"),
            ("2027-03-15 midnight", "start or the end"),
            ("2027-03-15 12am", "start or the end"),
            ("Friday 2027-03-15", "a monday"),
            ("2027-03-15 17:00 CST", "one meaning"),
            ("2027-03-15 25:00", "no time"),
            ("2027-03-15 17", "no date"),
            ("", "no date"),
        ] {
            assert!(utc(text).is_err_and(|error| error.contains(cause)), "{text}: {:?}", utc(text));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_text_gives_a_deadline_or_one_line(text in "(2027|9999|[-+0-9:./ Tté\n]|pm|mar|utc){0,14}") {
            prop_assert!(!utc(&text).err().unwrap_or_default().contains('\n'));
        }
    }
}
