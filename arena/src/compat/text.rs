//! What 1.0 had in `arena::text`.

use std::ops::RangeInclusive;

use crate::text;

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub fn steers(character: char) -> bool {
    text::is_control_or_bidi(character)
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub fn whole(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    text::whole_number(text, range)
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub fn plain(error: &std::io::Error) -> String {
    text::io_reason(error)
}
