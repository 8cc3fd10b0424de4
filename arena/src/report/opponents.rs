//! The words for an entry's best and worst opponents, and for the reference opponents. It touches nothing.

use serde::Serialize;

use crate::analysis::opponents::{Meeting, Named, Opponents};
use crate::analysis::reference::reference_builtins;
use crate::games::{Info, Scale};
use crate::text::{counted, listed};
use crate::tournament::Standing;

const WORST: &str = "does worst against";
const BEST: &str = "does best against";

/// What `opponents.html` shows of one end.
#[derive(Serialize)]
pub(crate) struct End {
    heading: &'static str,
    /// What each opponent is called, and how the entry did against it.
    opponents: Vec<(String, String)>,
    note: String,
}

/// The worst opponents, and then the best. `name_of` says what an opponent may be called.
pub(crate) fn ends(
    opponents: &Opponents<'_>,
    scale: Scale,
    name_of: impl Fn(&Standing) -> String,
) -> [End; 2] {
    let end = |heading, Named { meetings, alike }: &Named<'_>, word: &str| End {
        heading,
        opponents: meetings.iter().map(|own| (name_of(own.opponent), on_meeting(own, scale))).collect(),
        note: match (meetings.len(), *alike as u64) {
            (0, _) => "No opponent stands out by more than luck could explain.".to_owned(),
            (_, 0) => String::new(),
            (_, alike) => format!("{} about as {word}.", counted(alike, "other is", "others are")),
        },
    };
    [end(WORST, &opponents.worst, "hard"), end(BEST, &opponents.best, "easy")]
}

/// The very worst opponent and the very best, where they stand out, each with its heading and how the entry did.
pub(crate) fn extremes<'a>(
    opponents: &Opponents<'a>,
    scale: Scale,
) -> impl Iterator<Item = (&'static str, &'a Standing, String)> {
    [(WORST, &opponents.worst), (BEST, &opponents.best)].into_iter().filter_map(move |(heading, end)| {
        end.meetings.first().map(|meeting| (heading, meeting.opponent, on_meeting(meeting, scale)))
    })
}

/// As in `behind by 10.8 ±1.4 points, with 41.2% against 52.0%`.
fn on_meeting(meeting: &Meeting<'_>, scale: Scale) -> String {
    let [own, theirs] = meeting.scores.map(|score| scale.text(score, 1));
    let [gap, margin] = [meeting.lead().abs(), meeting.margin].map(|points| scale.number(points, 1));
    match meeting.lead() {
        _ if meeting.has_points => format!("it scores {own} ±{margin}, and the opponent {theirs}"),
        lead if lead.abs() <= meeting.margin => format!("too close to call, with {own} against {theirs}"),
        lead if lead < 0.0 => format!("behind by {gap} ±{margin} points, with {own} against {theirs}"),
        _ => format!("ahead by {gap} ±{margin} points, with {own} against {theirs}"),
    }
}

pub(crate) fn on_reference_opponents(game: &Info) -> String {
    let names: Vec<&str> = reference_builtins(game).iter().map(|builtin| builtin.name).collect();
    format!(
        "The reference opponents are the built-in {}. Every entry meets them on the same dice, so a score against \
         them doesn't depend on classmates.",
        listed(&names, "and")
    )
}
