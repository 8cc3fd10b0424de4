use abi_stable::StableAbi;

/// A strategy's own source of luck, seeded by the arena so that a game can be replayed.
///
/// It tells you nothing about the game's dice or another seat's generator. With the feature
/// `rand` (or `rand09`, `rand08`) it also works wherever the `rand` crate wants a generator.
///
/// ```
/// let mut rng = plugin_api::Rng::new(7);
/// let die = rng.below(6) + 1;
/// assert!((1..=6).contains(&die));
/// ```
// SplitMix64. `arena.h` has the same generator.
#[repr(C)]
#[derive(Clone, Debug, PartialEq, Eq, StableAbi)]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// What one draw adds to the state.
    #[doc(hidden)]
    pub const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;

    /// A generator for your own tests. One seed always gives the same numbers.
    #[inline]
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// The seed of a generator that goes on from here.
    #[cfg(feature = "host")]
    #[doc(hidden)]
    #[inline]
    pub fn state(&self) -> u64 {
        self.state
    }

    /// Passes over so many draws.
    #[cfg(feature = "host")]
    #[doc(hidden)]
    #[inline]
    pub fn skip(&mut self, draws: u64) {
        self.state = self.state.wrapping_add(Self::STRIDE.wrapping_mul(draws));
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(Self::STRIDE);
        let mut bits = self.state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A whole number from 0 up to, but not including, `bound`. It is 0 if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// One of the items, each as likely as the next, or `None` if there are none.
    ///
    /// ```
    /// # let mut rng = plugin_api::Rng::new(7);
    /// assert_eq!(rng.choose(["only"]), Some("only"));
    /// ```
    #[inline]
    pub fn choose<I>(&mut self, items: I) -> Option<I::Item>
    where
        I: IntoIterator,
        I::IntoIter: Clone,
    {
        let mut items = items.into_iter();
        let index = self.below(items.clone().count());
        items.nth(index)
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    #[cfg(any(feature = "rand", feature = "rand09", feature = "rand08"))]
    fn fill(&mut self, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(8) {
            chunk.copy_from_slice(&self.next_u64().to_le_bytes()[..chunk.len()]);
        }
    }
}

#[cfg(feature = "rand")]
impl rand_core::TryRng for Rng {
    type Error = core::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok((Rng::next_u64(self) >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(Rng::next_u64(self))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Self::Error> {
        self.fill(bytes);
        Ok(())
    }
}

#[cfg(feature = "rand09")]
impl rand_core_09::RngCore for Rng {
    fn next_u32(&mut self) -> u32 {
        (Rng::next_u64(self) >> 32) as u32
    }

    fn next_u64(&mut self) -> u64 {
        Rng::next_u64(self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.fill(bytes);
    }
}

#[cfg(feature = "rand08")]
impl rand_core_06::RngCore for Rng {
    fn next_u32(&mut self) -> u32 {
        (Rng::next_u64(self) >> 32) as u32
    }

    fn next_u64(&mut self) -> u64 {
        Rng::next_u64(self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.fill(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core_06::Error> {
        self.fill(bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_splitmix64() {
        // The reference implementation's first outputs for this seed.
        let mut rng = Rng::new(1_234_567);
        assert_eq!(rng.next_u64(), 6_457_827_717_110_365_317);
        assert_eq!(rng.next_u64(), 3_203_168_211_198_807_973);
    }

    #[test]
    fn every_order_is_as_likely_as_the_next() {
        let mut rng = Rng::new(1);
        let mut counts = std::collections::BTreeMap::new();
        for _ in 0..60_000 {
            let mut items = [0, 1, 2];
            rng.shuffle(&mut items);
            *counts.entry(items).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 6);
        assert!(counts.values().all(|count| (9_600..10_400).contains(count)));
    }

    #[test]
    fn nothing_to_choose_from_is_no_panic() {
        assert_eq!(Rng::new(1).choose(0..0), None);
    }
}
