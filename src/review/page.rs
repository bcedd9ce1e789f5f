//! Puts the page in `web/src/` and the games into one HTML file.

use serde_json::{Map, Value, json};

use super::game_review::Review;
use super::page_data;
use crate::record::Style;

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../web/src/", $name)))),*]
    };
}

const TEMPLATE: &str = include_str!("../../web/src/review.html");
const SLOT: &str = "<!-- The style, the modules and the games -->";
const STYLES: [(&str, &str); 2] = sources!("page.css", "board.css");
const MODULES: [(&str, &str); 11] = sources!(
    "arrow.js",
    "board.js",
    "cursor.js",
    "dom.js",
    "graph.js",
    "labels.js",
    "move-list.js",
    "piece.js",
    "review.js",
    "summary.js",
    "verdict.js"
);

/// One self-contained HTML file that shows these reviews, of which there must be at least one.
pub fn page(reviews: &[Review], style: Style) -> String {
    let styles = STYLES.map(|(_, source)| source).concat();
    let imports: Map<_, _> = MODULES
        .into_iter()
        .map(|(name, source)| (format!("shishi/{name}"), data_url(source).into()))
        .collect();
    let games = reviews.iter().map(|review| script_text(&page_data::game(review, style)));
    let head = format!(
        "<style>\n{styles}</style>\n\
         <script type=\"importmap\">{}</script>\n\
         <script type=\"application/json\" id=\"games\">[{}]</script>\n\
         <script type=\"module\">import \"shishi/review.js\";</script>",
        script_text(&json!({ "imports": imports })),
        games.collect::<Vec<_>>().join(","),
    );
    TEMPLATE.replacen(SLOT, &head, 1)
}

/// A module in a `data:` URL has no folder, so it finds the others by name, in the import map.
fn data_url(module: &str) -> String {
    let module = module.replace("from \"./", "from \"shishi/");
    let escaped =
        module.replace('%', "%25").replace('#', "%23").replace('?', "%3F").replace('\n', "%0A");
    format!("data:text/javascript;charset=utf-8,{escaped}")
}

/// JSON that cannot end the `<script>` element that holds it.
fn script_text(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
