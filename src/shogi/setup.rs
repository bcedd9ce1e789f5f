//! Turns a position from outside into one that is known to be playable.

use super::ending::points;
use super::legality::dead_squares;
use super::{Hand, Kind, Piece, Rules, Shogi, Square};
use crate::base::Colour;
use crate::game::PositionError;

/// The pieces that gote gives up in each standard handicap.
const HANDICAPS: [&str; 12] = [
    "L",
    "B",
    "R",
    "RL",
    "RB",
    "RBL",
    "RBLL",
    "RBLLN",
    "RBLLNN",
    "RBLLNNS",
    "RBLLNNSS",
    "RBLLNNSSGG",
];

/// A position that has been read but not checked.
pub struct Setup {
    /// The 81 squares in reading order.
    pub board: Vec<Option<Piece>>,
    /// For each side, how many it holds of each of [`Kind::IN_HAND`].
    pub held: [[usize; 7]; 2],
    pub side: Colour,
    pub ply: u32,
}

impl Setup {
    pub fn build(&self, rules: Rules) -> Result<Shogi, PositionError> {
        self.check_counts()
            .and_then(|()| self.check_squares())
            .map_err(PositionError::Impossible)?;
        let mut position = Shogi::assemble(&self.board, self.held.map(hand), self.side);
        if let Some(king) = position.king(!self.side)
            && position.attackers(self.side, king, position.occupied()).any()
        {
            let cause = format!("{} is in check, but {} is to move", !self.side, self.side);
            return Err(PositionError::Impossible(cause));
        }
        position.ply = self.ply;
        position.impasse = rules.impasse;
        position.handicap = self.handicap_points();
        Ok(position)
    }

    fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        Square::all().zip(&self.board).filter_map(|(square, piece)| Some((square, (*piece)?)))
    }

    /// How many of one of [`Kind::IN_HAND`] there are anywhere, promoted or not.
    fn in_play(&self, kind: Kind) -> usize {
        let on_board = self.pieces().filter(|(_, piece)| piece.kind().unpromoted() == kind).count();
        on_board + self.held[0][kind.index()] + self.held[1][kind.index()]
    }

    fn check_counts(&self) -> Result<(), String> {
        for kind in Kind::IN_HAND {
            let name = kind.name();
            let (found, most) = (self.in_play(kind), kind.in_set());
            if found > most {
                return Err(format!("there are {found} {name}s, but a set has {most}"));
            }
        }
        for colour in Colour::BOTH {
            let king = Piece::new(colour, Kind::King);
            if self.pieces().filter(|&(_, piece)| piece == king).count() > 1 {
                return Err(format!("{colour} has more than one king"));
            }
        }
        Ok(())
    }

    fn check_squares(&self) -> Result<(), String> {
        let mut has_pawn = [[false; 9]; 2];
        for (square, piece) in self.pieces() {
            let (colour, kind, file) = (piece.colour(), piece.kind(), 9 - square.column());
            if dead_squares(colour, kind).contains(square) {
                let name = kind.name();
                return Err(format!("{colour}'s {name} on file {file} could never move"));
            }
            if kind == Kind::Pawn && std::mem::replace(&mut has_pawn[colour][file - 1], true) {
                return Err(format!("{colour} has two pawns on file {file}"));
            }
        }
        Ok(())
    }

    /// The points of the missing pieces if they are exactly a standard handicap, or else 0.
    fn handicap_points(&self) -> u8 {
        let missing = |kind: Kind| kind.in_set() - self.in_play(kind);
        let is_standard = HANDICAPS.iter().any(|given| {
            Kind::IN_HAND.iter().all(|&kind| given.matches(kind.letter()).count() == missing(kind))
        });
        let total: usize = Kind::IN_HAND.iter().map(|&kind| missing(kind) * points(kind)).sum();
        if is_standard { total as u8 } else { 0 }
    }
}

fn hand(counts: [usize; 7]) -> Hand {
    let mut hand = Hand::EMPTY;
    for (kind, count) in Kind::IN_HAND.into_iter().zip(counts) {
        (0..count).for_each(|_| hand.add(kind));
    }
    hand
}
