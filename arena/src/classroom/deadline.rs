//! Deadlines, and reading a date and time as people type them. A zone's name is looked up in the system's database.

use std::collections::HashMap;

use jiff::civil::{Date, Time, Weekday};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, Zoned};

use crate::text::quoted;

/// A date's parts are joined by hyphens before they are read, with a month's name first.
const DATE_FORMATS: [&str; 5] = ["%Y-%m-%d", "%d-%m-%Y", "%b-%d-%Y", "%b-%Y-%d", MONTH_FIRST];
/// Nobody writes this order with dots between the numbers.
const MONTH_FIRST: &str = "%m-%d-%Y";
/// A year of two digits. With a month's name, or with dots, nobody writes the year first.
const SHORT_DATE_FORMATS: [&str; 4] = ["%d-%m-%y", "%b-%d-%y", "%m-%d-%y", "%y-%m-%d"];
/// A reading of two digits as a year before this one is no deadline, which settles dates such as `14/03/26`.
const FIRST_SHORT_YEAR: i16 = 2020;
const TIME_FORMATS: [&str; 6] = ["%H:%M:%S", "%H:%M", "%H", "%I:%M:%S%p", "%I:%M%p", "%I%p"];
const OFFSET_FORMATS: [&str; 2] = ["%z", "%:::z"];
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
/// A German Moodle writes these. The other months are the same as in English.
const GERMAN: [(&str, &str); 15] = [
    ("januar", "jan"),
    ("februar", "feb"),
    ("märz", "mar"),
    ("mai", "may"),
    ("juni", "jun"),
    ("juli", "jul"),
    ("oktober", "oct"),
    ("dezember", "dec"),
    ("montag", "mon"),
    ("dienstag", "tue"),
    ("mittwoch", "wed"),
    ("donnerstag", "thu"),
    ("freitag", "fri"),
    ("samstag", "sat"),
    ("sonntag", "sun"),
];
const UNCLEAR: &str = "is no date and time";
const MIDNIGHT: &str = "could mean the start or the end of that day";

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
        let class = self.class.as_ref()?;
        let own = self.later.get(&login.to_lowercase());
        Some(own.filter(|own| own.0 > class.0).unwrap_or(class))
            .filter(|deadline| deadline.is_before(arrived))
    }
}

impl Deadline {
    /// Reads it in `local` unless it names a zone. It includes all of the day or minute that it names.
    pub fn parse(text: &str, local: &TimeZone) -> Result<Self, String> {
        let parts = if text.len() > 100 { Err(UNCLEAR.into()) } else { Parts::of(text) };
        parts.and_then(|parts| parts.resolve(local)).map(Self).map_err(|problem| {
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

    /// How many days late `time` is. A day that has begun counts.
    pub(crate) fn days_before(&self, time: Timestamp) -> u32 {
        let seconds = (time.as_second() - self.0.timestamp().as_second()).max(0) as u64;
        seconds.div_ceil(24 * 60 * 60) as u32
    }

    /// The first second that it names, for a text that gives a moment and not a limit.
    pub(crate) fn start(&self) -> Timestamp {
        self.0.with().second(0).build().map_or(self.0.timestamp(), |start| start.timestamp())
    }

    /// The last second that is on time.
    pub(crate) fn end(&self) -> Timestamp {
        self.0.timestamp()
    }

    pub(crate) fn at(time: Timestamp) -> Self {
        Self(time.to_zoned(TimeZone::system()))
    }

    /// In a form that means the same in every zone.
    pub fn with_offset(&self) -> String {
        self.0.strftime("%F %T %:z").to_string()
    }

    /// Writes any time in this deadline's zone.
    pub fn spell(&self, time: Timestamp) -> String {
        time.to_zoned(self.0.time_zone().clone()).strftime("%F %T %Z").to_string()
    }
}

impl std::fmt::Display for Deadline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.spell(self.0.timestamp()))
    }
}

/// The words of a date and time, sorted by what they are. They may come in any order.
#[derive(Default)]
struct Parts {
    date: Vec<String>,
    has_dots: bool,
    weekday: Option<Weekday>,
    clock: String,
    am_or_pm: String,
    /// Programs write a zone twice, as in `+01:00[Europe/Berlin]`.
    zones: Vec<TimeZone>,
}

impl Parts {
    fn of(text: &str) -> Result<Self, String> {
        let mut parts = Self::default();
        let pieces = text.split(|c: char| c.is_whitespace() || ",[]()".contains(c));
        let mut words: Vec<&str> = pieces.filter(|word| !word.is_empty()).rev().collect();
        while let Some(word) = words.pop() {
            match end_of_first_word(word) {
                Some(at) if could_be_span(text, &word[..at], &word[at..]) => {
                    return Err("could be a span of hours or a time with its zone".into());
                }
                Some(at) => words.extend([&word[at..], &word[..at]]),
                None => parts.add(word, words.last().copied().unwrap_or_default())?,
            }
        }
        Ok(parts)
    }

    fn add(&mut self, word: &str, next: &str) -> Result<(), String> {
        let lower = word.to_lowercase();
        let bare = lower.replace('.', "");
        let bare = GERMAN
            .iter()
            .find(|(german, _)| *german == bare)
            .map_or(bare, |(_, english)| english.to_string());
        let offset = lower.trim_start_matches("utc").trim_start_matches("gmt");
        let is_before_unit = ["am", "pm", "uhr", "h"].contains(&&*next.to_lowercase().replace('.', ""));
        let weekday = named(&bare, "%a", "%A").and_then(|parsed| parsed.weekday());
        match bare.as_str() {
            "" | "t" | "at" | "on" | "of" | "st" | "nd" | "rd" | "th" | "uhr" | "h" => {}
            "am" | "pm" if !self.am_or_pm.is_empty() => return Err(UNCLEAR.into()),
            "am" | "pm" => self.am_or_pm = bare,
            "noon" if ["", "12", "12:00"].contains(&&*self.clock) => self.clock = "12".into(),
            "noon" => return Err(UNCLEAR.into()),
            // In `March 12 noon` the number is the day, so it is the hour only after a whole date.
            "12" if self.date.len() == 3 && next.eq_ignore_ascii_case("noon") => {}
            // In `UTC +2` the first word is part of the offset.
            "utc" | "gmt" if next.starts_with(['+', '-']) => {}
            "midnight" => return Err(MIDNIGHT.into()),
            _ if named(&bare, "%b", "%B").is_some() => self.date.insert(0, bare[..3].to_owned()),
            _ if weekday.is_some() && self.weekday.is_some() => return Err(UNCLEAR.into()),
            _ if weekday.is_some() => self.weekday = weekday,
            _ if offset.starts_with(['+', '-']) => self.zones.push(fixed_zone(offset).ok_or(UNCLEAR)?),
            _ if word.starts_with(char::is_alphabetic) => self.zones.push(named_zone(word)?),
            _ if !word.contains(':') && !is_before_unit => {
                self.has_dots |= word.contains('.');
                for number in word.split(['-', '/', '.']).filter(|part| !part.is_empty()) {
                    if named(&number.to_lowercase(), "%b", "%B").is_some() {
                        self.date.insert(0, number[..3].to_owned());
                    } else {
                        number.parse::<i16>().map_err(|_| UNCLEAR)?;
                        self.date.push(number.to_owned());
                    }
                }
            }
            _ if !self.clock.is_empty() => return Err(UNCLEAR.into()),
            // After the seconds, a dot starts their fraction. Elsewhere it stands for a colon, as in `17.00 h`.
            _ if word.matches(':').count() == 2 => self.clock = word.split('.').take(1).collect(),
            _ => self.clock = word.replace('.', ":"),
        }
        Ok(())
    }

    fn date(&self) -> Result<Date, String> {
        let text = self.date.join("-");
        let formats = DATE_FORMATS.iter().filter(|&&format| format != MONTH_FIRST || !self.has_dots);
        // `%Y` takes a year of one or two digits too, which could as well be the day.
        let mut dates: Vec<Date> = formats
            .flat_map(|format| Date::strptime(format, &text))
            .filter(|date| date.year() >= 1000)
            .collect();
        let has_year = self.date.iter().any(|part| part.len() == 4);
        if !has_year && self.date.last().is_some_and(|last| last.len() == 2) {
            let formats = &SHORT_DATE_FORMATS[..if self.has_dots { 2 } else { 4 }];
            let short = formats.iter().flat_map(|format| Date::strptime(format, &text));
            dates.extend(short.filter(|date| date.year() >= FIRST_SHORT_YEAR));
        }
        dates.sort();
        dates.dedup();
        match dates[..] {
            [date] if self.weekday.is_none_or(|weekday| weekday == date.weekday()) => Ok(date),
            [date] => {
                Err(format!("names the wrong weekday, since that is a {}", date.strftime("%A"))
                    .to_lowercase())
            }
            [_, ..] if !has_year => Err("is ambiguous, since its numbers can be read in two orders".into()),
            [_, ..] => Err("is ambiguous, since either number could be the month".into()),
            [] if !has_year && !text.is_empty() => Err("has no year of four digits".into()),
            [] if self.date.len() == 3 => Err("is no day of the calendar".into()),
            [] => Err(UNCLEAR.into()),
        }
    }

    /// The last second of the day, the minute or the second that was typed.
    fn time(&self) -> Result<Time, String> {
        let text = format!("{}{}", self.clock, self.am_or_pm);
        if ["", "24", "24:00", "24:00:00"].contains(&&*text) {
            return Ok(jiff::civil::time(23, 59, 59, 0));
        }
        let parsed = first_match(&TIME_FORMATS, &text).ok_or("is no time of day")?;
        // People who type `12am` may mean either end of the day. Moodle, which adds the weekday, means its start.
        let is_unclear = self.am_or_pm == "am" && parsed.minute().unwrap_or(0) == 0 && self.weekday.is_none();
        match parsed.hour().unwrap_or(0) {
            0 if is_unclear => Err(MIDNIGHT.into()),
            hour => {
                Ok(jiff::civil::time(hour, parsed.minute().unwrap_or(0), parsed.second().unwrap_or(59), 0))
            }
        }
    }

    fn resolve(&self, local: &TimeZone) -> Result<Zoned, String> {
        let time = self.time()?;
        let zoned = self.zones.last().unwrap_or(local).to_ambiguous_zoned(self.date()?.to_datetime(time));
        let zoned = zoned.unambiguous().map_err(|_| "is ambiguous, since the clocks change then")?;
        if self.zones.iter().any(|zone| zone.to_offset(zoned.timestamp()) != zoned.offset()) {
            return Err("is ambiguous, since it names two zones that differ".into());
        }
        Ok(zoned)
    }
}

/// Where two words were typed as one: at the T of `01T17`, the pm of `5pm`, or an offset after a time.
fn end_of_first_word(word: &str) -> Option<usize> {
    let starts_word = |&(at, c): &(usize, char)| {
        let before = &word[..at];
        let can_follow_number = c.is_alphabetic() || c == '+' || (c == '-' && before.contains(':'));
        (can_follow_number && before.ends_with(|c: char| c.is_ascii_digit()))
            || (before.eq_ignore_ascii_case("t") && c.is_ascii_digit())
    };
    let is_zone = word.starts_with(['+', '-']) || word.contains("/GMT");
    word.char_indices().find(starts_word).filter(|_| !is_zone).map(|(at, _)| at)
}

/// Whether a time and what follows it could be from and until, as in `9:00-11:00`. ISO's form with a `T` is never that.
fn could_be_span(text: &str, time: &str, rest: &str) -> bool {
    let read = |text: &str| Time::strptime("%H:%M", text).ok();
    let is_iso = text.to_lowercase().contains(&format!("t{time}"));
    !is_iso && read(time).zip(rest.strip_prefix('-').and_then(read)).is_some_and(|(from, until)| from < until)
}

/// The zone that the machine is set to. Unlike the user's, a student can't change it with `TZ`.
pub(crate) fn machine_zone() -> TimeZone {
    let rules = std::fs::read("/etc/localtime").unwrap_or_default();
    TimeZone::tzif("Local", &rules).unwrap_or(TimeZone::UTC)
}

fn first_match(formats: &[&str], text: &str) -> Option<BrokenDownTime> {
    formats.iter().find_map(|format| strtime::parse(format, text).ok())
}

/// Reads a month's or a weekday's name that may be cut short anywhere after three letters, as in `sept`.
fn named(word: &str, short_format: &str, long_format: &str) -> Option<BrokenDownTime> {
    let parsed = strtime::parse(short_format, word.get(..3)?).ok()?;
    parsed.to_string(long_format).ok()?.to_lowercase().starts_with(word).then_some(parsed)
}

/// As in `+1`, `-0500` or `+05:30`. An offset that no place has, as in `9:00-17:00`, is refused.
fn fixed_zone(text: &str) -> Option<TimeZone> {
    let (sign, digits) = text.split_at(1);
    // jiff wants two digits for the hours.
    let zero = "0".repeat(digits.find(':').unwrap_or(digits.len()) % 2);
    let offset = first_match(&OFFSET_FORMATS, &format!("{sign}{zero}{digits}"))?.offset()?;
    (jiff::tz::offset(-12)..=jiff::tz::offset(14)).contains(&offset).then(|| TimeZone::fixed(offset))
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
            "2027-03-15 18:00 UTC  +2",
            "Mon Mar 15 2027 17:00 GMT+0100 (CET)",
            "2027-03-15 noon EDT",
            "2027-03-15 12 noon EDT",
            "2027-03-15 12:00 noon -4",
            "2027-03-15 4am -12:00",
            "2027-03-16 6am +14:00",
            "2027-03-15 17:00 CET",
            "Mon Mar 15 17:00:59 CET 2027",
            "Montag, 15. März 2027, 17:00",
            "3/15/27 17:00",
            "15/03/27 17:00",
            "15.3.27 17:00",
            "15-Mar-27 17:00",
            "15-Mar-2027 17:00",
            "Monday, 15 March 2027, 5:00 PM",
            "2027-03-15T06:00-10:00",
        ] {
            assert_eq!(utc(text).as_deref(), Ok("2027-03-15T16:00:59Z"), "{text}");
        }
        assert_eq!(utc("3/14/26 17:00").as_deref(), Ok("2026-03-14T16:00:59Z"));
        assert_eq!(utc("Monday, 15 March 2027, 12:00 AM").as_deref(), Ok("2027-03-14T23:00:59Z"));
        assert_eq!(utc("2027-03-15 12:30am").as_deref(), Ok("2027-03-14T23:30:59Z"));
        assert_eq!(utc("2027 March 12 noon").as_deref(), Ok("2027-03-12T11:00:59Z"));
        assert_eq!(
            [utc("2027-07-01"), utc("1.7.2027 24:00")],
            [(); 2].map(|()| Ok("2027-07-01T21:59:59Z".into()))
        );
    }

    #[test]
    fn what_is_unclear_is_never_guessed() {
        for (text, cause) in [
            ("03/04/2027", "either number"),
            ("3/4/27", "two orders"),
            ("27/03/26", "two orders"),
            ("5 --- 2027", "no date"),
            ("2027-03-15 9:00-11:00", "span of hours"),
            ("March 15", "no year"),
            ("2027-02-30", "no day"),
            ("2027-10-31 02:30", "clocks change"),
            ("2027-03-28 02:30", "clocks change"),
            ("2027-03-15 midnight", "start or the end"),
            ("2027-03-15 12am", "start or the end"),
            ("Friday 2027-03-15", "a monday"),
            ("2027-03-15 17:00 CST", "one meaning"),
            ("2027-03-15 17:00 +02:00 UTC", "two zones"),
            ("2027-03-15 17:00 CET EDT", "two zones"),
            ("2027-03-15 9:00-17:00", "span of hours"),
            ("2027-03-15 5 am pm", "no date"),
            ("2027-03-15 5 noon", "no date"),
            ("Friday Monday 2027-03-15", "no date"),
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
