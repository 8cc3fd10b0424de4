//! Reads as much of a class file as the arena needs, by chapter 4 of the JVM's specification. It touches nothing.
//!
//! The crates that read class files hide where each constant and instruction stands, and `redirect` needs just that.

use std::borrow::Cow;
use std::ops::Range;

pub(super) const MAGIC: [u8; 4] = [0xca, 0xfe, 0xba, 0xbe];
/// The tags of the constants that the arena looks into.
pub(super) const TEXT: u8 = 1;
pub(super) const CLASS: u8 = 7;
const STRING: u8 = 8;
pub(super) const METHOD: u8 = 10;
/// Where the count of constants stands. They follow it.
pub(super) const POOL_COUNT: usize = 8;

const PUBLIC: u16 = 0x0001;
const PRIVATE: u16 = 0x0002;
const STATIC_OR_SYNTHETIC: u16 = 0x1008;
const INTERFACE_OR_ABSTRACT: u16 = 0x0600;

pub(super) struct ClassFile {
    pub bytes: Vec<u8>,
    /// By a constant's index: where its tag stands, or 0 for an index that has no constant.
    pub constants: Vec<usize>,
    /// Where the constants end. The class's flags, its name and its superclass follow.
    pub pool_end: usize,
    /// With slashes between its packages.
    pub name: String,
    /// Its superclass and its interfaces.
    pub parents: Vec<String>,
    /// Its constants `AUTHOR` and `GAME`, which may be empty.
    pub author: String,
    pub game: String,
    /// The name and the descriptor of each field that isn't static, if the class is called `View`.
    pub view_fields: Option<Vec<(String, String)>>,
    /// Whether another class of its package can say `new It()`.
    pub has_plain_constructor: bool,
    /// Where each method's instructions stand.
    pub code: Vec<Range<usize>>,
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    fn skip(&mut self, len: usize) -> Option<Range<usize>> {
        let range = self.at..self.at.checked_add(len).filter(|&end| end <= self.bytes.len())?;
        self.at = range.end;
        Some(range)
    }

    fn number(&mut self, len: usize) -> Option<usize> {
        Some(self.bytes[self.skip(len)?].iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    fn short(&mut self) -> Option<u16> {
        Some(self.number(2)? as u16)
    }
}

/// A field or a method.
struct Member {
    flags: u16,
    name: u16,
    descriptor: u16,
    /// Each one's name, and where its bytes stand.
    attributes: Vec<(u16, Range<usize>)>,
}

impl ClassFile {
    /// `None` if it is cut short or damaged.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut cursor = Cursor { bytes, at: POOL_COUNT };
        let constants = read_constants(&mut cursor).filter(|_| bytes.starts_with(&MAGIC))?;
        let mut class = Self {
            bytes: bytes.to_vec(),
            constants,
            pool_end: cursor.skip(2)?.start,
            name: String::new(),
            parents: Vec::new(),
            author: String::new(),
            game: String::new(),
            view_fields: None,
            has_plain_constructor: false,
            code: Vec::new(),
        };
        class.name = lossy(class.class_name(cursor.short()?)?).into();
        let mut parents = vec![cursor.short()?];
        for _ in 0..cursor.short()? {
            parents.push(cursor.short()?);
        }
        // Without a limit, a small file could name one long text thousands of times.
        class.parents = parents
            .iter()
            .take(64)
            .filter_map(|&index| Some(lossy(class.class_name(index)?).into()))
            .collect();
        let (fields, methods) = (read_members(&mut cursor)?, read_members(&mut cursor)?);
        read_attributes(&mut cursor)?;

        let is = |index: u16, text: &str| class.text(index) == Some(text.as_bytes());
        let attribute = |member: &Member, name: &str| {
            member.attributes.iter().find(|(own, _)| is(*own, name)).map(|(_, place)| place.clone())
        };
        let [author, game] = ["AUTHOR", "GAME"].map(|name| {
            let field = fields.iter().find(|field| is(field.name, name))?;
            let string = class.constant(class.short_at(attribute(field, "ConstantValue")?.start)?, STRING)?;
            Some(lossy(class.text(class.short_at(string)?)?).into_owned())
        });
        // No view has as many fields as are taken here, or names as long.
        let own_fields = fields.iter().filter(|field| field.flags & STATIC_OR_SYNTHETIC == 0).take(100);
        let start = |index| Some(lossy(class.text(index)?.chunks(100).next()?).into_owned());
        let view_fields = own_fields.filter_map(|field| start(field.name).zip(start(field.descriptor)));
        let view_fields =
            (class.name.rsplit(['/', '$']).next() == Some("View")).then(|| view_fields.collect());
        let is_plain = |method: &Member| {
            is(method.name, "<init>") && is(method.descriptor, "()V") && method.flags & PRIVATE == 0
        };
        let has_plain_constructor = methods.iter().any(is_plain);
        let code = methods.iter().filter_map(|method| {
            // The sizes of the stack and of the locals come first.
            let place = attribute(method, "Code")?;
            let mut cursor = Cursor { bytes: &bytes[..place.end], at: place.start + 4 };
            let len = cursor.number(4)?;
            cursor.skip(len)
        });
        let code = code.collect();
        let [author, game] = [author, game].map(Option::unwrap_or_default);
        Some(Self { author, game, view_fields, has_plain_constructor, code, ..class })
    }

    /// The oldest Java that can run it.
    pub fn java_version(&self) -> u16 {
        self.short_at(6).unwrap_or_default().saturating_sub(44)
    }

    pub fn uses_preview_features(&self) -> bool {
        self.short_at(4) == Some(u16::MAX)
    }

    pub fn is_public(&self) -> bool {
        self.flags() & PUBLIC != 0
    }

    pub fn is_concrete(&self) -> bool {
        self.flags() & INTERFACE_OR_ABSTRACT == 0
    }

    fn flags(&self) -> u16 {
        self.short_at(self.pool_end).unwrap_or_default()
    }

    pub fn short_at(&self, at: usize) -> Option<u16> {
        Cursor { bytes: &self.bytes, at }.short()
    }

    /// Where a constant's bytes begin, if it has this tag.
    pub fn constant(&self, index: u16, tag: u8) -> Option<usize> {
        self.constants
            .get(usize::from(index))
            .filter(|&&at| at != 0 && self.bytes[at] == tag)
            .map(|at| at + 1)
    }

    pub fn indices(&self) -> Range<u16> {
        1..self.constants.len() as u16
    }

    pub fn text(&self, index: u16) -> Option<&[u8]> {
        let at = self.constant(index, TEXT)?;
        Some(&self.bytes[at + 2..][..self.short_at(at)?.into()])
    }

    pub fn class_name(&self, index: u16) -> Option<&[u8]> {
        self.text(self.short_at(self.constant(index, CLASS)?)?)
    }

    /// The names of the classes that it uses, in its code or in a type. Other texts that look like a type are among them.
    pub fn used_names(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let mut is_name = vec![false; self.constants.len()];
        let named = self.indices().filter_map(|index| self.short_at(self.constant(index, CLASS)?));
        named
            .filter(|&index| self.text(index).is_some())
            .for_each(|index| is_name[usize::from(index)] = true);
        self.indices().filter_map(|index| Some((index, self.text(index)?))).flat_map(move |(index, text)| {
            let types = text.split_inclusive(|&byte| byte == b';').filter_map(|part| {
                part[part.iter().position(|&byte| byte == b'L')? + 1..].strip_suffix(b";")
            });
            is_name[usize::from(index)].then_some(text).into_iter().chain(types).map(lossy)
        })
    }
}

fn lossy(text: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(text)
}

fn read_constants(cursor: &mut Cursor<'_>) -> Option<Vec<usize>> {
    let count = cursor.number(2)?;
    let mut constants = vec![0];
    while constants.len() < count {
        constants.push(cursor.at);
        let len = match cursor.number(1)? as u8 {
            TEXT => cursor.number(2)?,
            CLASS | STRING | 16 | 19 | 20 => 2,
            15 => 3,
            3 | 4 | 9..=12 | 17 | 18 => 4,
            // A long or a double takes two indices.
            5 | 6 => {
                constants.push(0);
                8
            }
            _ => return None,
        };
        cursor.skip(len)?;
    }
    (constants.len() == count).then_some(constants)
}

fn read_members(cursor: &mut Cursor<'_>) -> Option<Vec<Member>> {
    let count = cursor.short()?;
    let mut read = || {
        let (flags, name, descriptor) = (cursor.short()?, cursor.short()?, cursor.short()?);
        Some(Member { flags, name, descriptor, attributes: read_attributes(cursor)? })
    };
    (0..count).map(|_| read()).collect()
}

fn read_attributes(cursor: &mut Cursor<'_>) -> Option<Vec<(u16, Range<usize>)>> {
    let count = cursor.short()?;
    let mut read = || {
        let (name, len) = (cursor.short()?, cursor.number(4)?);
        Some((name, cursor.skip(len)?))
    };
    (0..count).map(|_| read()).collect()
}
