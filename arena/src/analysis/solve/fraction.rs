//! Fractions of any size, with which the truel's solver calculates exact chances. It touches nothing.

use std::ops::{Add, Div, Mul, Sub};

use dashu_ratio::RBig;
use strategies::experts::equilibrium::Number;

use crate::games::truel::Chance;

/// A [`Number`] that may know its exact value.
pub(super) trait Exact: Number {
    fn of(chance: Chance) -> Self;
    /// As in `25/63`.
    fn spelled(&self) -> Option<String>;
}

impl Exact for f64 {
    fn of(chance: Chance) -> Self {
        chance.value()
    }

    fn spelled(&self) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug)]
pub(super) struct Fraction(RBig);

impl Exact for Fraction {
    fn of(chance: Chance) -> Self {
        let (numerator, denominator) = chance.parts();
        Self(RBig::from_parts(numerator.into(), denominator.into()))
    }

    fn spelled(&self) -> Option<String> {
        Some(self.0.to_string())
    }
}

impl Number for Fraction {
    fn from_float(value: f64) -> Self {
        Self(RBig::try_from(value).expect("every chance is finite"))
    }

    fn to_float(&self) -> f64 {
        self.0.to_f64().value()
    }

    fn exceeds(&self, other: &Self) -> bool {
        self.0 > other.0
    }

    fn is_possible(&self) -> bool {
        self.0 > RBig::ZERO
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident)*) => {$(
        impl $operator for Fraction {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(Add add Sub sub Mul mul Div div);
