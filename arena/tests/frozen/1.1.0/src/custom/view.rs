//! What a seat may see: a record of numbers and bounded lists, laid out as C would.

use std::fmt;
use std::mem::{align_of, size_of};
use std::ops::Deref;

use crate::abi::custom::DECLARATION_BYTES;

/// Up to `MOST` items. Read it as a slice: `view.taken.len()`, `view.taken[0]`, `view.taken.iter()`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct List<T, const MOST: usize> {
    len: u32,
    items: [T; MOST],
}

impl<T: Item, const MOST: usize> List<T, MOST> {
    /// A list of these items.
    ///
    /// # Panics
    /// If they are more than `MOST`.
    #[track_caller]
    pub fn of(items: &[T]) -> Self {
        assert!(items.len() <= MOST, "a list of at most {MOST} items got {}; declare it longer", items.len());
        let mut list = Self { len: items.len() as u32, ..Self::default() };
        list.items[..items.len()].copy_from_slice(items);
        list
    }
}

impl<T: Item, const MOST: usize> Default for List<T, MOST> {
    fn default() -> Self {
        Self { len: 0, items: [T::default(); MOST] }
    }
}

impl<T, const MOST: usize> Deref for List<T, MOST> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..MOST.min(self.len as usize)]
    }
}

impl<'a, T, const MOST: usize> IntoIterator for &'a List<T, MOST> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: fmt::Debug, const MOST: usize> fmt::Debug for List<T, MOST> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<T: PartialEq, const MOST: usize> PartialEq for List<T, MOST> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

/// Keeps other crates from adding types that the arena doesn't know.
pub trait Sealed {}

/// The type of a view's field: `i32`, `f64`, `bool`, or a [`List`] of one of those.
pub trait Field: Sealed + Copy + Default {
    #[doc(hidden)]
    const KIND: &'static str;
    #[doc(hidden)]
    const MOST: Option<usize> = None;

    #[doc(hidden)]
    fn write(&self, writer: &mut Writer<'_>);
}

/// What a [`List`] can hold: `i32`, `f64` or `bool`.
pub trait Item: Field {}

macro_rules! items {
    ($($item:ty, $kind:literal, $bytes:expr;)*) => {$(
        impl Sealed for $item {}
        impl Item for $item {}
        impl Field for $item {
            const KIND: &'static str = $kind;

            #[inline]
            fn write(&self, writer: &mut Writer<'_>) {
                writer.align(size_of::<Self>());
                writer.put(&$bytes(*self));
            }
        }
    )*};
}

items! {
    i32, "int", i32::to_ne_bytes;
    f64, "double", f64::to_ne_bytes;
    bool, "bool", |truth| [u8::from(truth)];
}

impl<T, const MOST: usize> Sealed for List<T, MOST> {}

impl<T: Item, const MOST: usize> Field for List<T, MOST> {
    const KIND: &'static str = T::KIND;
    const MOST: Option<usize> = Some(MOST);

    #[inline]
    fn write(&self, writer: &mut Writer<'_>) {
        writer.align(align_of::<Self>());
        let end = writer.at + size_of::<Self>();
        writer.put(&self.len.to_ne_bytes());
        self.iter().for_each(|item| item.write(writer));
        writer.zero_up_to(end);
    }
}

/// Writes values one after another, with zeros between them. A plain copy of a view would take its padding along, which
/// may hold the game's secrets.
pub struct Writer<'a> {
    pub(crate) bytes: &'a mut [u8],
    pub(crate) at: usize,
}

impl Writer<'_> {
    #[inline]
    pub(crate) fn put(&mut self, bytes: &[u8]) {
        self.bytes[self.at..][..bytes.len()].copy_from_slice(bytes);
        self.at += bytes.len();
    }

    #[inline]
    pub(crate) fn align(&mut self, size: usize) {
        self.zero_up_to((self.at + size - 1) / size * size);
    }

    #[inline]
    fn zero_up_to(&mut self, end: usize) {
        if end > self.at {
            self.bytes[self.at..end].fill(0);
            self.at = end;
        }
    }
}

/// A field's name, its kind, and its greatest length if it is a list.
pub type FieldInfo = (&'static str, &'static str, Option<usize>);

/// A view, as [`view!`](crate::view) declares it.
pub trait Fields: crate::abi::custom::Plain {
    #[doc(hidden)]
    const FIELDS: &'static [FieldInfo];

    #[doc(hidden)]
    fn write(&self, writer: &mut Writer<'_>);
}

/// Declares what a seat may see. Each field is an `i32`, an `f64`, a `bool`, or a [`List`] of one of those.
///
/// ```
/// use plugin_api::custom::List;
///
/// plugin_api::view! {
///     pub struct View {
///         pile: i32,
///         taken: List<i32, 21>,
///     }
/// }
///
/// let view = View { pile: 17, taken: List::of(&[3, 1]) };
/// assert_eq!(view.taken.last(), Some(&1));
/// ```
#[macro_export]
macro_rules! view {
    ($(#[$about:meta])* $visible:vis struct $view:ident {
        $($(#[$about_field:meta])* $_visible_field:vis $field:ident: $kind:ty),* $(,)?
    }) => {
        $(#[$about])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[allow(non_snake_case)]
        $visible struct $view {
            $($(#[$about_field])* pub $field: $kind),*
        }

        // SAFETY: it is `repr(C)`, and the constant below holds each of its fields to `Field`.
        unsafe impl $crate::abi::custom::Plain for $view {}

        impl $crate::custom::Fields for $view {
            const FIELDS: &'static [$crate::custom::FieldInfo] = &[$((
                ::core::stringify!($field),
                <$kind as $crate::custom::Field>::KIND,
                <$kind as $crate::custom::Field>::MOST,
            )),*];

            #[inline]
            fn write(&self, _writer: &mut $crate::custom::Writer<'_>) {
                $($crate::custom::Field::write(&self.$field, _writer);)*
            }
        }
    };
}

struct Text([u8; DECLARATION_BYTES], usize);

impl Text {
    const fn byte(mut self, byte: u8) -> Self {
        assert!(self.1 + 1 < DECLARATION_BYTES, "the view has too many fields; put some in a list");
        self.0[self.1] = byte;
        self.1 += 1;
        self
    }

    const fn word(mut self, word: &str) -> Self {
        let mut index = 0;
        while index < word.len() {
            self = self.byte(word.as_bytes()[index]);
            index += 1;
        }
        self
    }

    const fn number(mut self, number: usize) -> Self {
        if number >= 10 {
            self = self.number(number / 10);
        }
        self.byte(b'0' + (number % 10) as u8)
    }
}

/// A game and its view as the arena reads them, as in `nim:int pile;int[21] taken;`, padded with zeros.
pub const fn declaration(game: &str, fields: &[FieldInfo]) -> [u8; DECLARATION_BYTES] {
    let mut text = Text([0; DECLARATION_BYTES], 0).word(game).byte(b':');
    let mut index = 0;
    while index < fields.len() {
        let (name, kind, most) = fields[index];
        text = text.word(kind);
        if let Some(most) = most {
            text = text.byte(b'[').number(most).byte(b']');
        }
        text = text.byte(b' ').word(name).byte(b';');
        index += 1;
    }
    text.0
}
