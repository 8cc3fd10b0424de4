//! Fills the templates in `assets/`, with all text escaped. They are compiled in, so it reads no file.

use std::sync::LazyLock;

use minijinja::{AutoEscape, Environment, Value};

macro_rules! assets {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../assets/", $name)))),*] };
}

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_auto_escape_callback(|_| AutoEscape::Html);
    templates.set_trim_blocks(true);
    templates.set_lstrip_blocks(true);
    for (name, text) in assets!("base.html" "chart.html" "report.html" "live.html" "board.html" "table.html" "map.svg" "feedback.html" "progress.html")
    {
        templates.add_template(name, text).expect("a test renders each template");
    }
    let code = assets!(
        "page.css" "report.css" "room.css" "marks.css"
        "dom.js" "scenes.js" "replay.js" "heat.js" "reveal.js" "report.js" "live.js" "feedback.js"
    );
    templates.add_global(
        "code",
        Value::from_iter(code.map(|(name, text)| (name, Value::from_safe_string(text.to_owned())))),
    );
    templates.add_filter("percent", |share: f64, places: usize| format!("{:.places$}", 100.0 * share));
    templates.add_filter("grouped", crate::text::grouped);
    templates
});

pub fn render(name: &str, context: impl serde::Serialize) -> String {
    TEMPLATES
        .get_template(name)
        .and_then(|template| template.render(context))
        .expect("a test renders each template")
}
