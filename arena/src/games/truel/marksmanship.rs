//! How well a truel's three players shoot, which is given as text or drawn for each deal. It touches nothing.

use std::fmt;
use std::str::FromStr;

use plugin_api::Rng;

use crate::text::quoted;

/// Where the three chances of a hit come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marksmanship {
    /// Each is uniform on [0, 1].
    Uniform,
    /// Each is normal, with mean 0.5 and deviation 0.15, cut to [0, 1].
    Normal,
    /// The three chances, in seat order.
    Given([Chance; 3]),
}

impl Marksmanship {
    #[inline(always)]
    pub(super) fn draw(&self, rng: &mut Rng) -> [f64; 3] {
        match self {
            Self::Uniform => [rng.unit(), rng.unit(), rng.unit()],
            Self::Normal => [truncated_normal(rng), truncated_normal(rng), truncated_normal(rng)],
            Self::Given(chances) => chances.map(Chance::value),
        }
    }
}

/// Draws by rejection sampling. The `libm` crate gives the same bits on every processor; the system's may not.
fn truncated_normal(rng: &mut Rng) -> f64 {
    loop {
        let candidate = rng.unit();
        let deviations = (candidate - 0.5) / 0.15;
        if rng.chance(libm::exp(-0.5 * deviations * deviations)) {
            return candidate;
        }
    }
}

impl FromStr for Marksmanship {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase().replace(" %", "%").replace(" /", "/").replace("/ ", "/");
        match text.as_str() {
            "uniform" => return Ok(Self::Uniform),
            "normal" => return Ok(Self::Normal),
            _ => {}
        }
        let split = |is_separator: fn(char) -> bool| -> Vec<&str> {
            let parts = text.split(is_separator).map(|part| part.trim_matches(','));
            parts.filter(|part| !part.is_empty()).collect()
        };
        // Where spaces or semicolons already make three values, a comma is a decimal comma.
        let mut values = split(|c| c == ';' || c.is_whitespace());
        if values.len() != 3 {
            values = split(|c| c == ',' || c == ';' || c.is_whitespace());
        }
        match values[..] {
            [a, b, c] => Ok(Self::Given([a.parse()?, b.parse()?, c.parse()?])),
            _ => Err(format!(
                "{} is not uniform, normal or three values; write values with decimal points, as in 1/3,0.5,100%",
                quoted(&text)
            )),
        }
    }
}

impl fmt::Display for Marksmanship {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uniform => f.write_str("uniform"),
            Self::Normal => f.write_str("normal"),
            Self::Given([a, b, c]) => write!(f, "{a},{b},{c}"),
        }
    }
}

/// A probability, as an exact fraction in its lowest terms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chance {
    numerator: u128,
    denominator: u128,
}

impl Chance {
    /// Its numerator and its denominator.
    pub fn parts(self) -> (u128, u128) {
        (self.numerator, self.denominator)
    }

    /// The nearest floating-point number.
    pub fn value(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }
}

impl FromStr for Chance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unsigned = text.trim_start_matches(['-', '+']);
        let fraction = match (unsigned.split_once('/'), unsigned.strip_suffix('%')) {
            (Some((numerator, denominator)), _) => numerator.parse().ok().zip(denominator.parse().ok()),
            (None, Some(percent)) => decimal(percent).map(|(digits, scale)| (digits, scale * 100)),
            (None, None) => decimal(unsigned),
        };
        match fraction {
            None | Some((_, 0)) => {
                Err(format!("{} is not a chance; write it as 0.5, 1/2 or 50%", quoted(text)))
            }
            Some((numerator, denominator))
                if numerator > denominator || (text.starts_with('-') && numerator > 0) =>
            {
                Err(format!("{} is outside 0 to 1; write a chance as 0.5, 1/2 or 50%", quoted(text)))
            }
            Some((numerator, denominator)) => {
                let common = gcd(numerator, denominator);
                Ok(Self { numerator: numerator / common, denominator: denominator / common })
            }
        }
    }
}

impl fmt::Display for Chance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.denominator {
            1 => write!(f, "{}", self.numerator),
            denominator => write!(f, "{}/{denominator}", self.numerator),
        }
    }
}

/// `0.25` or `0,25` as (25, 100).
fn decimal(text: &str) -> Option<(u128, u128)> {
    let (whole, places) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let digits = format!("{whole}{places}");
    (places.len() <= 30).then(|| Some((digits.parse().ok()?, 10u128.pow(places.len() as u32))))?
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
