//! Cuts PGN into tags, comments, brackets and words.

/// Where this follows an open comment, the comment was never closed and a new game starts.
const NEXT_GAME: &str = "\n[Event \"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// The name, and the value with its escapes.
    Tag(&'a str, &'a str),
    /// In braces.
    Comment(&'a str),
    /// After a semicolon.
    LineComment(&'a str),
    Open,
    Close,
    Word(&'a str),
    /// A tag or a comment that does not end: which, and its first line.
    Unclosed(&'static str, &'a str),
}

/// Each token, after its offset.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        // A line that starts with `%` is for some other program.
        while rest.starts_with('%') {
            rest = rest[first_line(rest).len()..].trim_start();
        }
        let (offset, (token, length)) = (text.len() - rest.len(), first_token(rest)?);
        rest = &rest[length..];
        Some((offset, token))
    })
}

fn first_line(text: &str) -> &str {
    text.split('\n').next().unwrap_or_default()
}

/// With its length.
fn first_token(text: &str) -> Option<(Token<'_>, usize)> {
    Some(match text.bytes().next()? {
        b'(' => (Token::Open, 1),
        b')' => (Token::Close, 1),
        b';' => (Token::LineComment(&first_line(text)[1..]), first_line(text).len()),
        b'[' => tag(text)
            .unwrap_or_else(|| (Token::Unclosed("tag", first_line(text)), first_line(text).len())),
        b'{' => {
            let mut ends = text.match_indices(['}', '\n']);
            match ends.find(|&(index, mark)| mark == "}" || text[index..].starts_with(NEXT_GAME)) {
                Some((end, "}")) => (Token::Comment(&text[1..end]), end + 1),
                other => (
                    Token::Unclosed("comment", first_line(text)),
                    other.map_or(text.len(), |it| it.0),
                ),
            }
        }
        _ => {
            let end = text.find(|it: char| it.is_whitespace() || "(){;[".contains(it));
            let word = &text[..end.unwrap_or(text.len())];
            // With its legality test off, XBoard ends a double move with a semicolon.
            let is_marked = matches!(text.as_bytes()[word.len()..], [b';', b' ' | b'\n', ..])
                && word.matches(['x', '-']).count() > 1;
            (Token::Word(word), word.len() + usize::from(is_marked))
        }
    })
}

/// XBoard escapes nothing in a value, so only a quote before the bracket ends one.
fn tag(text: &str) -> Option<(Token<'_>, usize)> {
    let start = text.find(['"', '\n']).filter(|&start| text[start..].starts_with('"'))? + 1;
    let (name, mut escaped_end, mut is_escaped) = (text[1..start - 1].trim(), None, false);
    for (index, byte) in (start..).zip(text[start..].bytes().take_while(|&it| it != b'\n')) {
        if byte == b'"'
            && let Some(after) = text[index + 1..].trim_start_matches(' ').strip_prefix(']')
        {
            escaped_end = Some((Token::Tag(name, &text[start..index]), text.len() - after.len()));
            if !is_escaped {
                break;
            }
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    escaped_end
}

/// A tag's value without its escapes.
pub fn unescape(value: &str) -> String {
    let parts: Vec<_> = value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join("\\")
}
