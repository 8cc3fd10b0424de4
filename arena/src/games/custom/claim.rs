//! What a file says of itself if it is the rules of a teacher's own game, or a strategy for one. It is pure.

use std::fmt;

use super::View;
use super::facts::{Facts, game_name};
use crate::text::{printable, quoted};

/// The game that such a strategy's record names, and that its worker is told.
pub(crate) const STRATEGY: &str = "custom";
/// The same for rules. It is also the whole of the game that their file declares.
pub(crate) const RULES: &str = "custom-rules";

/// The game and the view that a strategy was written for. It displays as the game that its file declares. A strategy in
/// Python or Java may leave either out, and then fits any.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Claim {
    pub game: Option<String>,
    pub view: Option<View>,
}

impl Claim {
    pub fn new(game: &str, view: Option<View>) -> Self {
        Self { game: Some(game_name(&printable(game, 100))).filter(|game| !game.is_empty()), view }
    }

    /// `None` for a file that declares any other game.
    pub fn parse(declared: &str) -> Option<Self> {
        let mut parts = declared.strip_prefix(STRATEGY)?.strip_prefix(':')?.splitn(2, ':');
        Some(Self::new(parts.next()?, parts.next().and_then(|view| View::parse(view).ok())))
    }

    /// Why the strategy can't play under these rules, or in a built-in game if there are none.
    pub fn obstacle(&self, rules: Option<&Facts>) -> Option<String> {
        let Some(rules) = rules else {
            let game = self.game.as_ref().map_or(String::new(), |game| format!(", {}", quoted(game)));
            return Some(format!(
                "a strategy for a teacher's own game{game}; name its rules with --game FILE, or check the class's arena.toml"
            ));
        };
        let name = &rules.name;
        if let Some(theirs) = self.game.as_ref().filter(|&theirs| theirs != name) {
            let fix = "start one for this game with arena new NAME --class DIR";
            return Some(format!("a strategy for another game, {}, and not {name}; {fix}", quoted(theirs)));
        }
        let difference = rules.view.difference_from(self.view.as_ref()?)?;
        let fix = "copy the View from a new project, which arena new NAME --class DIR makes";
        Some(format!("written for an older or a changed view of {name}: {difference}; {fix}"))
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{STRATEGY}:{}", self.game.as_deref().unwrap_or_default())?;
        self.view.iter().try_for_each(|view| write!(f, ":{view}"))
    }
}
