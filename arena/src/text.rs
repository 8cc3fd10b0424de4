//! Helpers that word numbers and lists, read typed text, and make untrusted text safe to show.
//! They touch nothing outside their arguments.

use std::ffi::OsStr;
use std::fmt::Write;
use std::ops::RangeInclusive;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use crate::compat::text::*;

/// The first `limit` characters, with `…` for any others, as one line that can't control a terminal. Control
/// characters and direction overrides are spelled out, as in `\u{1b}`, so the line may be longer than `limit`.
pub fn printable(text: &str, limit: usize) -> String {
    let mut safe = String::new();
    for (count, character) in text.chars().enumerate() {
        if count == limit {
            safe.push('…');
            break;
        }
        match character {
            '\n' | '\t' => safe.push(' '),
            '\r' => {}
            _ if is_control_or_bidi(character) => drop(write!(safe, "{}", character.escape_unicode())),
            _ => safe.push(character),
        }
    }
    safe
}

/// A file's name or path, safe to show. Bytes that aren't UTF-8 appear as `\xe9`.
pub fn shown(name: impl AsRef<OsStr>) -> String {
    let chunks = name.as_ref().as_encoded_bytes().utf8_chunks();
    let text: String =
        chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect();
    printable(&text, 4096)
}

/// One word, safe both to show and to paste.
pub fn shell_word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_./,:=%@+".contains(character);
    match word.to_str().filter(|text| !text.contains(is_control_or_bidi)) {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) => shlex::try_quote(text).unwrap_or_default().into_owned(),
        None => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}

/// Whether a character acts on the text around it instead of being shown.
pub(crate) fn is_control_or_bidi(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// What someone typed, ready to stand in a message.
pub fn quoted(text: &str) -> String {
    format!("'{}'", printable(text, 60))
}

/// The candidate that `typed` is most likely a typo of, if any is close. It is never `typed` itself.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let candidates = candidates.into_iter().filter(|name| name.trim() != typed.trim());
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&typed, &name);
        if typed.len() > 2 && name.contains(&typed) { edits.max(0.7) } else { edits }
    };
    let scored = candidates.map(|name| (likeness(name), name));
    scored.filter(|&(score, _)| score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A whole number, perhaps as `1,000,000`, `1_000_000` or `1e6`. A point without an exponent is refused, since
/// `1.000` is ambiguous.
pub(crate) fn whole_number(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let groups: Vec<&str> = text.trim().split([',', '_', ' ', '\'']).collect();
    let digits =
        if groups[1..].iter().all(|group| group.len() == 3) { groups.concat() } else { String::new() };
    let number = match digits.split_once(['e', 'E']) {
        Some(_) => digits
            .parse::<f64>()
            .ok()
            .filter(|number| number.fract() == 0.0 && *number >= 0.0)
            .map(|number| number as u64),
        None => digits.parse().ok(),
    };
    number.filter(|number| range.contains(number)).ok_or_else(|| {
        format!(
            "{} won't do; give a whole number from {} to {}",
            quoted(text),
            grouped(*range.start()),
            grouped(*range.end())
        )
    })
}

/// `1 entry`, or `2 entries`.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// `40 ns`, `2.5 µs` or `1.2 s`.
pub fn duration(seconds: f64) -> String {
    let (unit, size) = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
        .into_iter()
        .find(|&(_, size)| seconds >= size)
        .unwrap_or(("ns", 1e-9));
    format!("{:.*} {unit}", usize::from(seconds / size < 10.0), seconds / size)
}

/// `1st`, `12th` or `23rd`.
pub fn ordinal(number: usize) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// As [`listed`] with `and`, but past `most` items it only counts the others.
pub(crate) fn listed_up_to(items: &[impl AsRef<str>], most: usize) -> String {
    let mut named: Vec<String> = items.iter().take(most).map(|item| item.as_ref().to_owned()).collect();
    named.extend((items.len() > most).then(|| format!("{} more", grouped((items.len() - most) as u64))));
    listed(&named, "and")
}

/// Reads a number with a decimal point or a decimal comma, but not `1,000`, which could mean two things.
pub(crate) fn decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_ambiguous =
        text.split_once(',').is_some_and(|(whole, places)| places.len() == 3 && !matches!(whole, "" | "0"));
    text.replace(',', ".").parse().ok().filter(|_| !is_ambiguous)
}

/// Reads any usual word for true or false.
pub(crate) fn truth(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// Ends a message with the candidate that was probably meant, or else with `otherwise`.
pub(crate) fn suggestion<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    otherwise: &str,
) -> String {
    nearest(typed, candidates).map_or(otherwise.to_owned(), |meant| format!("did you mean {meant}?"))
}

/// A message that would follow `error:` in a terminal, as a sentence for a page.
pub(crate) fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    let first: String = letters.next().into_iter().flat_map(char::to_uppercase).collect();
    let end = if message.ends_with(['.', '?']) { "" } else { "." };
    format!("{first}{}{end}", letters.as_str())
}

/// An I/O error in plain words, without its `(os error 2)`.
pub(crate) fn io_reason(error: &std::io::Error) -> String {
    let text = error.to_string();
    let limit = match error.raw_os_error() {
        Some(libc::EFBIG) => " for ulimit -f",
        Some(libc::EMFILE) => " for ulimit -n",
        _ => "",
    };
    text.split(" (os error").next().unwrap_or_default().to_lowercase() + limit
}

/// A text file as editors and spreadsheets save it, with its line ends as `\n`. UTF-16 needs its byte order mark.
pub fn decoded(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The hint of a Western domain favours Windows-1252, since a few names are too little text to go by.
    let guess = detector.guess(Some(b"edu"), Utf8Detection::Allow);
    // A byte order mark overrules the guess.
    guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn escapes_and_overrides_are_spelled_out() {
        assert_eq!(printable("a\u{1b}[2J\r\nb\u{9b}\u{202e}é", 99), r"a\u{1b}[2J b\u{9b}\u{202e}é");
        assert_eq!(printable("abcdef", 3), "abc…");
    }

    #[test]
    fn every_usual_encoding_reads_the_same() {
        let files: [&[u8]; 5] = [
            b"a\xc3\xa9\n",
            b"\xef\xbb\xbfa\xc3\xa9\r\n",
            b"a\xe9\r",
            b"\xff\xfea\0\xe9\0\n\0",
            b"\xfe\xff\0a\0\xe9\0\n",
        ];
        assert_eq!(files.map(decoded), ["aé\n"; 5]);
    }

    #[test]
    fn one_accent_is_enough_for_windows_1252() {
        for word in "Zoë Müller José Søren François Ibáñez Ünal Šimon Þórður O’Brien “3” ± €".split(' ')
        {
            for text in [word.to_owned(), format!("name,login\n{word},s01\n")] {
                assert_eq!(decoded(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
            }
        }
    }

    #[test]
    fn a_typo_finds_its_word() {
        let names = ["hero", "bully", "s07-patient"];
        assert_eq!(nearest("Heor", names), Some("hero"));
        assert_eq!(nearest("s07", names), Some("s07-patient"));
        assert_eq!(nearest("zzzz", names), None);
        assert_eq!(nearest("hero", names), None);
    }

    #[test]
    fn numbers_and_lists_read_well() {
        assert_eq!([grouped(0), grouped(999), grouped(22_216_320)], ["0", "999", "22,216,320"]);
        assert_eq!(listed(&["a", "b", "c"], "or"), "a, b or c");
        assert_eq!(listed(&["a"], "or"), "a");
        assert_eq!(
            [1, 2, 3, 4, 11, 21, 112].map(ordinal),
            ["1st", "2nd", "3rd", "4th", "11th", "21st", "112th"]
        );
    }

    #[test]
    fn a_shell_reads_each_word_back() {
        let words: [&[u8]; 7] =
            [b"a/b.so", b"", b"a b", b"it's $HOME `x` !1", b"\xe9\x1b[2J'\\", b"*", "é\n".as_bytes()];
        for word in words {
            let quoted = shell_word(OsStr::from_bytes(word));
            assert!(!quoted.contains(char::is_control));
            let echoed =
                std::process::Command::new("bash").args(["-c", &format!("printf %s {quoted}")]).output();
            assert_eq!(echoed.unwrap().stdout, word);
        }
    }
}
