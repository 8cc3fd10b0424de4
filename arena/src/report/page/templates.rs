//! Fills the templates in `assets/`, with all text escaped. They are compiled in, so it reads no file.

use std::sync::LazyLock;

use minijinja::{AutoEscape, Environment, Value};

use crate::games::Scale;

macro_rules! assets {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../assets/", $name)))),*] };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    for (name, text) in assets!(
        "base.html" "chart.html" "map.svg"
        // The pages that are written to files.
        "report.html" "feedback.html" "progress.html" "opponents.html"
        // The live leaderboard.
        "watch.html" "board.html"
        // The card table.
        "room.html" "table.html" "cards.html"
        // The class server.
        "class/page.html" "class/viewer.html" "class/rules.html" "class/board.html"
    ) {
        templates.add_template(name, text).expect("a test renders each template");
    }
    let code = assets!(
        "page.css" "dom.js" "storage.js" "live.js"
        // The pages that are written to files.
        "report.css" "marks.css" "scenes.js" "custom.js" "replay.js" "heat.js" "reveal.js" "report.js" "feedback.js"
        // The replays, the search and the reveal.
        "replay.css" "truel.js" "maze.js" "search.js" "reveal.css"
        // The live leaderboard.
        "screen.css" "screen.js" "find-row.js" "watch.js"
        // The card table.
        "room.css" "presses.js" "links.js" "seat.js" "redraw.js" "room.js"
        // The class server.
        "class/class.css" "class/token.js" "class/viewer.js"
    );
    templates.add_global(
        "code",
        Value::from_iter(code.map(|(name, text)| (name, Value::from_safe_string(text.to_owned())))),
    );
    templates.add_filter("percent", |share: f64, places: usize| format!("{:.places$}", 100.0 * share));
    // These two take a score or a difference, the page's scale, and the places that a percentage would get.
    templates.add_filter("points", |score: f64, scale: &Value, places| scale_in(scale).number(score, places));
    templates.add_filter("score", |score: f64, scale: &Value, places| scale_in(scale).text(score, places));
    templates.add_filter("grouped", crate::text::grouped);
    templates
});

/// The class page's scripts, in the order in which they run.
pub(super) const CLASS_SCRIPTS: &[(&str, &str)] = &assets!(
    "dom.js" "scenes.js" "truel.js" "maze.js" "custom.js" "replay.js"
    "storage.js" "presses.js" "links.js"
    "class/token.js" "class/api.js" "class/time.js" "class/update.js" "class/widgets.js" "class/outcome.js"
    "find-row.js" "screen.js" "class/board.js"
    "class/versions.js" "class/draft.js" "class/workbench.js" "class/student.js"
    "class/roster.js" "class/one-student.js" "class/final.js" "class/teacher.js" "class/start.js"
);

/// A scale as a template takes it: its range, or none if the scores are shares of games won.
pub(crate) fn scale(scale: Scale) -> Value {
    Value::from_serialize((scale != Scale::Wins).then(|| scale.range()))
}

fn scale_in(range: &Value) -> Scale {
    let end = |index| f64::try_from(range.get_item_by_index(index).ok()?).ok();
    end(0).zip(end(1)).and_then(|(least, most)| Scale::points(least, most)).unwrap_or_default()
}

pub fn render(name: &str, context: impl serde::Serialize) -> String {
    TEMPLATES
        .get_template(name)
        .and_then(|template| template.render(context))
        .expect("a test renders each template")
}
