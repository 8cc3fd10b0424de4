//! The fields of a view, where each lies in a question, and one seat's question as bytes. It is pure.
//!
//! A view is laid out as C would, with a list as its length and then its items. `plugin-api/src/abi/custom.rs` has the rest
//! of a question.

use std::fmt;

use serde_json::Value;

use crate::text::{grouped, printable, quoted};

const MOST_FIELDS: usize = 64;
const MOST_NAME_BYTES: usize = 40;
const MOST_BYTES: usize = 64 << 10;
/// The count of the legal moves, and where they start.
const HEAD_BYTES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Int,
    Double,
    Bool,
}

impl Kind {
    /// Its name in C, and in a declaration.
    pub fn name(self) -> &'static str {
        ["int", "double", "bool"][self as usize]
    }

    fn size(self) -> usize {
        [4, 8, 1][self as usize]
    }

    fn read(self, bytes: &[u8]) -> Value {
        match self {
            Self::Int => bytemuck::pod_read_unaligned::<i32>(&bytes[..4]).into(),
            Self::Double => bytemuck::pod_read_unaligned::<f64>(&bytes[..8]).into(),
            Self::Bool => (bytes[0] != 0).into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    pub kind: Kind,
    /// A list's greatest length. It is 0 in a strategy whose language doesn't declare one.
    pub most: Option<usize>,
    /// From the start of the view.
    offset: usize,
}

impl Field {
    /// Where its value or its first item lies.
    fn start(&self) -> usize {
        self.offset + self.most.map_or(0, |_| self.kind.size().max(4))
    }

    fn type_in_words(&self) -> String {
        match self.most {
            None => format!("one {}", self.kind.name()),
            Some(0) => format!("a list of {}", self.kind.name()),
            Some(most) => format!("a list of up to {most} {}", self.kind.name()),
        }
    }

    /// A name that is a keyword of a strategy's language has an underscore after it there.
    fn is_called(&self, name: &str) -> bool {
        self.name.trim_end_matches('_') == name.trim_end_matches('_')
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct View {
    pub fields: Vec<Field>,
    /// A multiple of 8.
    size: usize,
}

impl View {
    /// Reads a declaration such as `int pile; int[21] taken;`, or the same in the words of `arena.h`. An error begins with
    /// the name of what is wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut view = Self::default();
        for declaration in text.split(';').filter(|part| !part.trim().is_empty()) {
            let words =
                declaration.split(|character: char| character.is_whitespace() || "[](),".contains(character));
            let words: Vec<&str> = words.filter(|word| !["", "ARENA_LIST"].contains(word)).collect();
            let unreadable =
                || format!("View has {}, which is no field of a known type", quoted(declaration.trim()));
            let (kind, most, name) = match words[..] {
                [kind, name] => (kind, None, name),
                [kind, most, name] => (kind, Some(most.parse().map_err(|_| unreadable())?), name),
                _ => return Err(unreadable()),
            };
            let kind = [Kind::Int, Kind::Double, Kind::Bool].into_iter().find(|own| own.name() == kind);
            view.add(name.trim_start_matches("r#"), kind.ok_or_else(unreadable)?, most)?;
        }
        view.size = view.size.next_multiple_of(8);
        Ok(view)
    }

    fn add(&mut self, name: &str, kind: Kind, most: Option<usize>) -> Result<(), String> {
        let is_plain = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        if !is_plain || name.len() > MOST_NAME_BYTES {
            return Err(format!(
                "{} won't do as a field's name in every language; start with a letter, and use up to {MOST_NAME_BYTES} of a-z, 0-9 and _",
                printable(name, 2 * MOST_NAME_BYTES)
            ));
        }
        if self.fields.iter().any(|field| field.is_called(name)) {
            return Err(format!("{name} is too like another field's name; rename it"));
        }
        let alignment = if most.is_some() { kind.size().max(4) } else { kind.size() };
        let field =
            Field { name: name.to_owned(), kind, most, offset: self.size.next_multiple_of(alignment) };
        self.size =
            (field.start() + most.unwrap_or(1).min(MOST_BYTES) * kind.size()).next_multiple_of(alignment);
        self.fields.push(field);
        if self.size > MOST_BYTES || self.fields.len() > MOST_FIELDS {
            return Err(format!(
                "{name} takes the view past its limit of {MOST_FIELDS} fields and {} bytes, where an int has 4; show less",
                grouped(MOST_BYTES as u64)
            ));
        }
        Ok(())
    }

    /// The bytes of a question with so many legal moves, without its ticket.
    #[inline]
    pub fn question_size(&self, moves: usize) -> usize {
        HEAD_BYTES + self.size + (4 * moves).next_multiple_of(8)
    }

    /// What a language's host needs to read it: its size, and each field's name, kind, offset and greatest length.
    pub fn layout(&self) -> String {
        let field = |Field { name, kind, most, offset }: &Field| {
            format!(" {name}:{}:{offset}:{}", kind.name(), most.unwrap_or(0))
        };
        self.size.to_string() + &self.fields.iter().map(field).collect::<String>()
    }

    /// The first way in which a strategy's view isn't this one.
    pub fn difference_from(&self, theirs: &Self) -> Option<String> {
        let among =
            |view: &Self, field: &Field| view.fields.iter().position(|own| own.is_called(&field.name));
        if let Some(gone) = theirs.fields.iter().find(|field| among(self, field).is_none()) {
            return Some(format!("the view has no {} now", gone.name));
        }
        self.fields.iter().enumerate().find_map(|(place, own)| {
            let (name, now) = (&own.name, own.type_in_words());
            let Some(their_place) = among(theirs, own) else {
                return Some(format!("the view now has {name}, {now}"));
            };
            let field = &theirs.fields[their_place];
            let is_as_long = field.most == own.most || (field.most == Some(0) && own.most.is_some());
            if field.kind != own.kind || !is_as_long {
                return Some(format!("{name} is now {now}, and not {}", field.type_in_words()));
            }
            (their_place != place).then(|| format!("{name} is now field {} of the view", place + 1))
        })
    }
}

/// It displays as a declaration.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fields.iter().try_for_each(|Field { name, kind, most, .. }| {
            write!(f, "{}{} {name};", kind.name(), most.map_or(String::new(), |most| format!("[{most}]")))
        })
    }
}

/// What one seat is shown: a question without its ticket. The bytes reach at least to the end of the view.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub view: &'a View,
    pub bytes: &'a [u8],
}

impl<'a> Sight<'a> {
    #[inline]
    fn number_at(self, at: usize) -> usize {
        bytemuck::pod_read_unaligned::<u32>(&self.bytes[at..at + 4]) as usize
    }

    #[inline]
    pub fn legal_count(self) -> usize {
        self.number_at(0)
    }

    #[inline]
    pub fn legal(self) -> impl ExactSizeIterator<Item = i32> + use<'a> {
        let moves = self.bytes[HEAD_BYTES + self.view.size..].chunks_exact(4);
        moves.take(self.legal_count()).map(bytemuck::pod_read_unaligned)
    }

    /// This and the next run for each move, so they use no iterators; see `games/inlined.rs`.
    #[inline]
    pub fn allows(self, chosen: i32) -> bool {
        let start = HEAD_BYTES + self.view.size;
        let mut is_legal = false;
        for place in 0..self.legal_count() {
            is_legal |= self.number_at(start + 4 * place) as i32 == chosen;
        }
        is_legal
    }

    /// The first list that is past its greatest length, and the length that it has.
    #[inline]
    pub fn overlong_list(self) -> Option<(&'a Field, usize)> {
        for field in &self.view.fields {
            let Some(most) = field.most else { continue };
            let len = self.number_at(HEAD_BYTES + field.offset);
            if len > most {
                return Some((field, len));
            }
        }
        None
    }

    /// Each field's name and value.
    pub fn values(self) -> Vec<(&'a str, Value)> {
        let value = |field: &Field| {
            let items = self.bytes[HEAD_BYTES + field.start()..].chunks_exact(field.kind.size());
            let mut items = items.map(|bytes| field.kind.read(bytes));
            match field.most {
                Some(most) => items.take(self.number_at(HEAD_BYTES + field.offset).min(most)).collect(),
                None => items.next().unwrap_or_default(),
            }
        };
        self.view.fields.iter().map(|field| (&*field.name, value(field))).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::mem::offset_of;

    use plugin_api::custom::{Fields, List, declaration};
    use proptest::prelude::*;

    use super::*;

    plugin_api::view! {
        struct Mixed {
            flag: bool,
            odds: List<f64, 2>,
            seen: List<bool, 5>,
            last: bool,
            pot: f64,
            turn: i32,
        }
    }

    #[test]
    fn the_layout_is_the_compilers() {
        let declared = declaration("", Mixed::FIELDS);
        let view = View::parse(String::from_utf8_lossy(&declared[1..]).trim_end_matches('\0')).unwrap();
        let offsets: Vec<usize> = view.fields.iter().map(|field| field.offset).collect();
        let expected = [
            offset_of!(Mixed, flag),
            offset_of!(Mixed, odds),
            offset_of!(Mixed, seen),
            offset_of!(Mixed, last),
            offset_of!(Mixed, pot),
            offset_of!(Mixed, turn),
        ];
        assert_eq!((offsets, view.size), (expected.to_vec(), size_of::<Mixed>()));
    }

    #[test]
    fn an_older_view_is_told_what_has_changed() {
        let now = View::parse("int move; int[21] taken;").unwrap();
        for (theirs, difference) in [
            ("int move_; ARENA_LIST(int, 21) taken;", None),
            ("int move; int[0] taken;", None),
            ("int move;", Some("the view now has taken, a list of up to 21 int")),
            ("int move; int[21] taken; bool mine;", Some("the view has no mine now")),
            ("double move; int[21] taken;", Some("move is now one int, and not one double")),
            (
                "int move; int[9] taken;",
                Some("taken is now a list of up to 21 int, and not a list of up to 9 int"),
            ),
            ("int[21] taken; int move;", Some("move is now field 1 of the view")),
        ] {
            assert_eq!(now.difference_from(&View::parse(theirs).unwrap()).as_deref(), difference, "{theirs}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn fuzz_any_declaration_is_refused_or_reads_back(
            text in "(int|double|bool|ARENA_LIST|[ ;\\[\\](,)]{1,2}|[ab_é\u{1b}]{1,2}|[0-9]{1,20}){0,16}"
        ) {
            match View::parse(&text) {
                Ok(view) => prop_assert_eq!(View::parse(&view.to_string()), Ok(view)),
                Err(problem) => prop_assert!(!problem.contains(char::is_control)),
            }
        }
    }
}
