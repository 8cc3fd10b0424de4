//! Makes up the names under which students appear on a leaderboard. It draws from the system's randomness.

use rand::seq::IndexedRandom;

const COLOURS: &str = "Amber Azure Bronze Cedar Cobalt Copper Coral Crimson Emerald Frosty Golden Granite Hazel Indigo Ivory \
    Jade Lemon Lilac Maple Misty Olive Onyx Pearl Plum Ruby Saffron Scarlet Silver Slate Teal Velvet Violet";
const ANIMALS: &str = "Badger Beaver Bison Condor Crane Dolphin Eagle Falcon Finch Fox Gecko Heron Ibex Jaguar Kestrel \
    Koala Lynx Marten Moose Newt Orca Osprey Otter Owl Panda Puffin Raven Robin Seal Swift Tiger Wren";
/// After so many draws that were all taken, the names get a number too.
const PLAIN_DRAWS: usize = 20;

/// It owes nothing to the login, so nobody can work out whose it is.
pub(super) fn new_alias(is_taken: impl Fn(&str) -> bool) -> String {
    let pick = |words: &'static str| {
        let words: Vec<&str> = words.split_whitespace().collect();
        *words.choose(&mut rand::rng()).expect("there are words")
    };
    let draw = |draws: usize| {
        let number =
            if draws < PLAIN_DRAWS { String::new() } else { format!(" {}", rand::random_range(2..100)) };
        format!("{} {}{number}", pick(COLOURS), pick(ANIMALS))
    };
    (0..).map(draw).find(|alias| !is_taken(alias)).expect("there are more names than students")
}
