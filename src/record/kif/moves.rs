//! Reads a move in Japanese, with its origin or without.

use super::entry::{MARKS, SAME_SQUARE, mark};
use crate::game::{Move, PieceKind, Square, Strictness};
use crate::record::error::MoveFault;
use crate::record::notation::japanese::{kinds_named, narrow};
use crate::record::notation::{kanji, origins, pass};
use crate::variant::{Board, Variant};

/// The words that say which of several pieces moves.
const DIRECTIONS: [char; 9] = ['上', '行', '入', '引', '下', '寄', '直', '左', '右'];

/// A move, or one step of a double move, taken apart.
struct Written {
    from: Option<Square>,
    to: Square,
    /// The piece, with any words for its direction.
    name: String,
    promotes: bool,
    is_drop: bool,
    /// Marked as igui or as a pass.
    returns: bool,
}

/// Reads `text`, and the `second` step if the move has one.
pub fn read(board: &Board, text: &str, second: Option<&str>) -> Result<Move, MoveFault> {
    if mark(text).is_some_and(|colour| colour != board.side()) {
        return Err(MoveFault::Misnumbered(text.to_owned()));
    }
    let parse = |text| Written::parse(board, text).ok_or_else(|| MoveFault::malformed(text));
    let written = parse(text)?;
    let Written { to, promotes, .. } = written;
    let Some(from) = written.from else {
        return if second.is_some() {
            Err(MoveFault::malformed(text))
        } else {
            written.find(board, text)
        };
    };
    if let Some(text) = second {
        let second = parse(text)?;
        return match second.from.is_none_or(|via| via == to) {
            true => Ok(Move::Double { from, via: to, to: second.to }),
            false => Err(MoveFault::malformed(text)),
        };
    }
    // Chu's writers disagree about names. In shogi, a name that does not fit shows a damaged line.
    if board.variant() == Variant::Shogi {
        let (kinds, _) = written.piece(Variant::Shogi).ok_or_else(|| MoveFault::malformed(text))?;
        if board.piece_at(from).is_none_or(|piece| !kinds.contains(&piece.kind)) {
            return Err(MoveFault::illegal(text));
        }
    }
    match (from == to, written.returns) {
        (true, _) => pass(board, text),
        (false, true) => Ok(Move::Double { from, via: to, to: from }),
        (false, false) => Ok(Move::Normal { from, to, promotes }),
    }
}

impl Written {
    fn parse(board: &Board, text: &str) -> Option<Self> {
        let variant = board.variant();
        let letters = text.trim_start_matches(MARKS.as_flattened()).chars();
        let text: String =
            letters.filter(|it| !it.is_whitespace()).map(kanji::half_width).collect();
        let (to, rest) = match text.strip_prefix(SAME_SQUARE) {
            Some(rest) => (board.last_move()?.to(), rest),
            None => kanji::split_square(&text, variant)?,
        };
        let mut parts = rest.trim_start_matches('同').split('(');
        let name = parts.next()?.trim_end_matches("まで");
        let (mut from, mut returns) = (None, false);
        for part in parts {
            match part.trim_end_matches("まで").strip_suffix(')')?.trim_start_matches('←') {
                "居食い" | "居喰い" | "じっと" => returns = true,
                "00" => {}
                square => {
                    from =
                        Some(kanji::split_square(square, variant).filter(|it| it.1.is_empty())?.0);
                }
            }
        }
        let declined = name.strip_suffix("不成").or_else(|| name.strip_suffix('生'));
        let promoted = name.strip_suffix('成').filter(|_| declined.is_none());
        let dropped = name.strip_suffix(['打', '合']);
        let name = declined.or(promoted).or(dropped).unwrap_or(name).to_owned();
        let (promotes, is_drop) = (promoted.is_some(), dropped.is_some());
        let is_name = !name.is_empty() && name.chars().all(char::is_alphabetic);
        is_name.then_some(Self { from, to, name, promotes, is_drop, returns })
    }

    /// The kinds that the name may stand for, and the words after it. `角行` ends in one of those.
    fn piece(&self, variant: Variant) -> Option<(Vec<PieceKind>, &str)> {
        let shortest = self.name.trim_end_matches(DIRECTIONS).len();
        let ends = [shortest + '行'.len_utf8(), shortest];
        ends.into_iter().filter_map(|end| self.name.split_at_checked(end)).find_map(
            |(name, words)| {
                Some((kinds_named(variant, name), words)).filter(|(kinds, _)| !kinds.is_empty())
            },
        )
    }

    /// Finds the origin among the legal moves. Where no piece could go there, the move is a drop.
    fn find(&self, board: &Board, text: &str) -> Result<Move, MoveFault> {
        let Self { to, promotes, .. } = *self;
        let piece = self.piece(board.variant()).filter(|_| !self.returns);
        let (kinds, words) = piece.ok_or_else(|| MoveFault::malformed(text))?;
        let all: Vec<_> = kinds.iter().flat_map(|&kind| origins(board, kind, None, to)).collect();
        if self.is_drop || all.is_empty() && words.is_empty() && !promotes {
            return Ok(Move::Drop { kind: kinds[0], to });
        }
        let described = narrow(&all, to, board.side(), words).into_iter();
        let moves = described.map(|from| Move::Normal { from, to, promotes });
        MoveFault::unless_one(moves.filter(|&mv| board.allows(mv, Strictness::Client)), text)
    }
}
