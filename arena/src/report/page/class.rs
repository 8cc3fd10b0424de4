//! The class server's page, its scripts, and the parts of it that are drawn here. It touches nothing.

use std::collections::BTreeMap;

use minijinja::{Value, context};

use super::chart::Chart;
use super::templates::{CLASS_SCRIPTS, render, scale};
use crate::games::custom::{Facts, RULES_HASH};
use crate::games::{Info, Options, SCORE_RANGE, Scale};
use crate::report::slow::Flags;
use crate::tournament::Results;

/// CodeMirror, as `make editor` bundles it.
pub(crate) const EDITOR: &str = include_str!("../../../editor/bundle.js");

/// The page of the students and of the teacher. It holds nothing of the class, which its script asks for with a token.
pub(crate) fn page() -> String {
    render("class/page.html", ())
}

pub(crate) fn script() -> String {
    CLASS_SCRIPTS.iter().map(|&(_, text)| text).collect()
}

/// A page that fetches the final run's report with the teacher's token, which a plain link couldn't send.
pub(crate) fn report_viewer() -> String {
    render("class/viewer.html", ())
}

/// The rules in short, as HTML. `options` are spelled as in [`Format::options`](crate::games::Format::options).
pub(crate) fn rules(game: &Info, options: &Options) -> String {
    let shown = options.iter().filter(|(name, _)| ![RULES_HASH, SCORE_RANGE].contains(&name.as_str()));
    render(
        "class/rules.html",
        context! {
            kind => game.kind(),
            options => shown.collect::<BTreeMap<_, _>>(),
            scale => scale(Scale::of(options)),
            own => game.custom().map(own_game),
        },
    )
}

fn own_game(facts: &Facts) -> Value {
    let fields = facts.view.fields.iter().map(|field| {
        context! {
            name => field.name,
            kind => field.kind.name(),
            is_list => field.most.is_some(),
            note => facts.notes.get(&field.name),
        }
    });
    context! {
        about => facts.about.join("\n"),
        fields => fields.collect::<Vec<_>>(),
        moves => facts.move_names.iter().filter(|(_, name)| !name.is_empty()).collect::<Vec<_>>(),
    }
}

/// The leaderboard, as HTML.
pub(crate) fn board(game: &Info, results: &Results, flags: &Flags, is_settled: bool) -> String {
    render(
        "class/board.html",
        context! {
            title => game.title,
            wins => game.wins,
            count => results.standings.len(),
            games => results.games,
            chart => (!results.standings.is_empty()).then(|| Chart::flagged(results, flags, |_| true)),
            is_settled,
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::by_name;

    fn rules_of(game: &str, options: &[(&str, &str)]) -> String {
        let options = options.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
        rules(by_name(game).unwrap(), &options.collect())
    }

    #[test]
    fn the_rules_have_the_options_in_force() {
        let truel = rules_of("truel", &[("rule", "fixed,random"), ("bullets", "2")]);
        assert!(truel.contains("for each player is 2.") && truel.contains("Random:"));
        assert!(!truel.contains("Simultaneous:") && !truel.contains("unlimited"));
        assert!(rules_of("duel", &[("range", "5 9")]).contains("from 5 to 9"));
        assert!(rules_of("maze", &[("board", "5x9")]).contains("5 by 9 tiles"));
        assert!(rules_of("peter", &[("players", "4")]).contains("4 players draw"));
    }
}
