use super::TruelStatus;
use crate::abi::truel::{TruelFields, FIXED, RANDOM, SIMULTANEOUS, UNLIMITED};

/// Makes a [`TruelStatus`] for a unit test.
///
/// It starts with fixed order, unlimited bullets, and three living players of marksmanship 0.5.
/// A seat outside 0 to 2, or a marksmanship outside 0 to 1, is a mistake in the test, and panics.
///
/// ```
/// use plugin_api::truel::TruelStatus;
///
/// let game = TruelStatus::builder()
///     .marksmanship([0.3, 1.0, 0.5])
///     .bullets(3)
///     .shot_at(1, 2)
///     .dead(2)
///     .build();
/// assert!(game.has_shot_at(1, 2));
/// assert_eq!(game.opponents(0).collect::<Vec<_>>(), [1]);
/// ```
#[derive(Clone, Debug)]
#[must_use = "call .build() to get the status"]
pub struct TruelStatusBuilder {
    status: TruelStatus,
}

impl TruelStatusBuilder {
    pub(super) fn new() -> Self {
        let fields = TruelFields {
            marksmanship: [0.5; 3],
            bullets: [UNLIMITED; 3],
            alive: 0b111,
            rule: FIXED,
            shot_at: 0,
            reserved: 0,
        };
        Self { status: fields.into() }
    }

    /// Sets each seat's marksmanship.
    #[track_caller]
    pub fn marksmanship(mut self, chances: [f64; 3]) -> Self {
        let valid = chances.iter().all(|chance| (0.0..=1.0).contains(chance));
        assert!(valid, "marksmanship goes from 0 to 1, but this is {chances:?}");
        self.status.fields.marksmanship = chances;
        self
    }

    /// The living fire in seat order.
    pub fn fixed_sequential(mut self) -> Self {
        self.status.fields.rule = FIXED;
        self
    }

    /// Each shooter is drawn by lot.
    pub fn random_sequential(mut self) -> Self {
        self.status.fields.rule = RANDOM;
        self
    }

    /// All the living fire at once.
    pub fn simultaneous(mut self) -> Self {
        self.status.fields.rule = SIMULTANEOUS;
        self
    }

    /// Gives everyone this many bullets.
    pub fn bullets(mut self, bullets: u32) -> Self {
        self.status.fields.bullets = [bullets; 3];
        self
    }

    /// Gives one seat this many bullets.
    #[track_caller]
    pub fn bullets_left(mut self, seat: usize, bullets: u32) -> Self {
        self.status.fields.bullets[existing(seat)] = bullets;
        self
    }

    /// Takes a seat out of the game.
    #[track_caller]
    pub fn dead(mut self, seat: usize) -> Self {
        self.status.fields.alive &= !(1 << existing(seat));
        self
    }

    /// Records that `shooter` has aimed at `target`.
    #[track_caller]
    pub fn shot_at(mut self, shooter: usize, target: usize) -> Self {
        self.status.fields.shot_at |= 1 << (4 * existing(shooter) + existing(target));
        self
    }

    /// The finished status.
    pub fn build(self) -> TruelStatus {
        self.status
    }
}

#[track_caller]
fn existing(seat: usize) -> usize {
    assert!(seat < 3, "the seats are 0, 1 and 2, but this is {seat}");
    seat
}
