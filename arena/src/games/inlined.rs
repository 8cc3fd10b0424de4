//! Two helpers for the loops that run once for each question. It touches nothing.
//!
//! A release build doesn't inline across its units, for the reason in `Cargo.toml`. There `copy_from_slice` and
//! `zip` are function calls, which would cost a truel a third of its speed.

use bytemuck::{Pod, Zeroable};

/// Copies `value` to the start of `place`, and returns the bytes after it.
#[inline(always)]
pub(crate) fn write_value<'a, T: Pod>(place: &'a mut [u8], value: &T) -> &'a mut [u8] {
    #[repr(C, packed)]
    #[derive(Clone, Copy, Pod, Zeroable)]
    struct Unaligned<T>(T);

    let (start, rest) = place.split_at_mut(size_of::<T>());
    *bytemuck::from_bytes_mut(start) = Unaligned(*value);
    rest
}

/// The same as `first.zip(second)`.
#[inline(always)]
pub(crate) fn side_by_side<A, B>(
    mut first: impl Iterator<Item = A>,
    mut second: impl Iterator<Item = B>,
) -> impl Iterator<Item = (A, B)> {
    std::iter::from_fn(
        #[inline(always)]
        move || Some((first.next()?, second.next()?)),
    )
}
