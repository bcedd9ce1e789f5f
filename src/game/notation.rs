//! The two ways to write moves and positions.

/// A way to write moves and positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `7g7f`, `P*5e`, `7g7f6e`, and SFEN.
    Usi,
    /// `c3c4`, `P@e5`, `f6f7,f7g8`, `@@@@`, and FEN. UCI uses it too.
    XBoard,
}
