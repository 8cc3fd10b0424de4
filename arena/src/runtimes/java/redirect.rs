//! Changes a class, as it is loaded, so that Java's unseeded generators draw from the seat's. It touches nothing.
//!
//! This guards nothing. A class that gets round it only varies from run to run, and is flagged for that.

use super::class_file::{CLASS, ClassFile, METHOD, POOL_COUNT, TEXT};

const RANDOM: &str = "java/util/Random";
const SEAT_RANDOM: &str = "arena/host/SeatRandom";
const LUCK: &str = "arena/host/Luck";
/// No method of the JDK's that a strategy would use takes or gives these, so every mention can change.
const RENAMED: [(&str, &str); 2] = [
    ("java/util/concurrent/ThreadLocalRandom", "arena/host/SharedRandom"),
    ("java/security/SecureRandom", "arena/host/SharedRandom"),
];
/// A method's class, name and type, and the class that has it in its place.
const METHODS: [[&str; 4]; 5] = [
    ["java/lang/Math", "random", "()D", LUCK],
    ["java/lang/StrictMath", "random", "()D", LUCK],
    ["java/util/Collections", "shuffle", "(Ljava/util/List;)V", LUCK],
    [RANDOM, "<init>", "()V", SEAT_RANDOM],
    [RANDOM, "<init>", "(J)V", SEAT_RANDOM],
];
const NEW: u8 = 0xbb;
const NAME_AND_TYPE: u8 = 12;

/// The class's bytes, with its luck redirected. One that makes no sense stays as it is, for the JVM to refuse.
pub(super) fn to_seat(class: &ClassFile) -> Vec<u8> {
    let changed = with_seats_methods(class).and_then(|bytes| renamed(&ClassFile::parse(&bytes)?, &RENAMED));
    changed.unwrap_or_else(|| class.bytes.clone())
}

fn with_seats_methods(class: &ClassFile) -> Option<Vec<u8>> {
    let mut bytes = class.bytes.clone();
    let mut put = |at: usize, index: u16| bytes[at..at + 2].copy_from_slice(&index.to_be_bytes());
    // Each of the two classes gets a text and then a class constant, after those that are there.
    let first = class.indices().end;
    put(POOL_COUNT, first.checked_add(4)?);
    let index_of = |name| if name == LUCK { first + 1 } else { first + 3 };

    for at in class.indices().filter_map(|index| class.constant(index, METHOD)) {
        let rest = class.constant(class.short_at(at + 2)?, NAME_AND_TYPE)?;
        let [name, descriptor] = [rest, rest + 2].map(|at| class.text(class.short_at(at)?));
        let method = [class.class_name(class.short_at(at)?)?, name?, descriptor?];
        if let Some(found) =
            METHODS.iter().find(|known| known[..3].iter().map(|text| text.as_bytes()).eq(method))
        {
            put(at, index_of(found[3]));
        }
    }
    // What says `new Random` or `extends Random` changes, and what only holds a `Random` stays.
    let mut places = vec![class.pool_end + 4];
    for code in &class.code {
        let mut at = 0;
        while at < code.len() {
            places.extend((class.bytes[code.start + at] == NEW).then_some(code.start + at + 1));
            at += instruction_len(&class.bytes[code.clone()], at)?;
        }
    }
    for at in places {
        if class.class_name(class.short_at(at)?) == Some(RANDOM.as_bytes()) {
            put(at, index_of(SEAT_RANDOM));
        }
    }

    let mut added = Vec::new();
    for name in [LUCK, SEAT_RANDOM] {
        added.extend(text_constant(name.as_bytes())?);
        added.push(CLASS);
        added.extend((index_of(name) - 1).to_be_bytes());
    }
    bytes.splice(class.pool_end..class.pool_end, added);
    Some(bytes)
}

/// The class's bytes, with each old name replaced by the new one in all of its texts.
pub(super) fn renamed(class: &ClassFile, names: &[(&str, &str)]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut copied = 0;
    for index in class.indices() {
        let Some(Ok(text)) = class.text(index).map(std::str::from_utf8) else { continue };
        let at = class.constants[usize::from(index)];
        bytes.extend(&class.bytes[copied..at]);
        bytes.extend(text_constant(
            names.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new)).as_bytes(),
        )?);
        copied = at + 3 + text.len();
    }
    bytes.extend(&class.bytes[copied..]);
    Some(bytes)
}

fn text_constant(text: &[u8]) -> Option<Vec<u8>> {
    Some([&[TEXT][..], &u16::try_from(text.len()).ok()?.to_be_bytes(), text].concat())
}

/// By chapter 6 of the JVM's specification.
fn instruction_len(code: &[u8], at: usize) -> Option<usize> {
    // A switch's numbers begin at a multiple of four.
    let table = (at + 4) / 4 * 4;
    let number =
        |index: usize| Some(i64::from(i32::from_be_bytes(*code.get(table + 4 * index..)?.first_chunk()?)));
    let switch = |numbers: i64| Some(table - at + 4 * usize::try_from(numbers).ok()?);
    match code[at] {
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc => Some(2),
        0x11 | 0x13 | 0x14 | 0x84 | 0x99..=0xa8 | 0xb2..=0xb8 | NEW | 0xbd | 0xc0 | 0xc1 | 0xc6 | 0xc7 => {
            Some(3)
        }
        0xc5 => Some(4),
        0xb9 | 0xba | 0xc8 | 0xc9 => Some(5),
        0xc4 => Some(if *code.get(at + 1)? == 0x84 { 6 } else { 4 }),
        0xaa => switch(3 + number(2)? - number(1)? + 1),
        0xab => switch(2 + 2 * number(1)?),
        _ => Some(1),
    }
}
