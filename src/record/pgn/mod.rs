//! PGN, as XBoard uses it for both games. White is sente.

mod moves;
mod read;
mod tokens;
mod write;

pub use read::SYNTAX;
pub use write::write;

/// The tag that holds a header whose key cannot be a tag's name, as `key:value`.
const OTHER_HEADER: &str = "Header";
/// The tags that say how to read the moves, and how they end. They are not headers.
const STRUCTURAL_TAGS: [&str; 4] = ["Result", "Variant", "FEN", "SetUp"];
/// What stands before a result when the record gives no reason for it.
const BARE_REASONS: [&str; 3] = ["White wins", "Black wins", "Draw"];

/// Changes the separators of a date such as `2024/01/31`. `None` for any other text.
fn respell_date(date: &str, old: char, new: &str) -> Option<String> {
    let is_number = |part: &str| part.chars().all(|it| it.is_ascii_digit() || it == '?');
    let parts: Vec<_> = date.split(old).collect();
    let fits = parts.iter().map(|part| part.len()).eq([4, 2, 2]);
    (fits && parts.iter().all(|part| is_number(part))).then(|| parts.join(new))
}
