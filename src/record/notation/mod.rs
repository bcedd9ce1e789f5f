//! Moves and boards as people write them.

pub mod japanese;
pub mod kanji;
mod movers;
mod western;

pub(super) use self::movers::{moving_piece, origins, pass, squares_of};
use crate::game::{Move, Strictness};
use crate::variant::Board;

/// A way to show moves and boards to people.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// SFEN's letters and USI's squares: `P-7f`, `Bx2b+`, `S*5e`, `G6i-5h`, `Nx7f-7e`.
    #[default]
    Western,
    /// `▲７六歩`, `△同　銀`, `▲５八金左`, `▲7六・7五獅子`.
    Japanese,
}

impl Style {
    /// Writes a move that could be played on `board`.
    pub fn move_text(self, board: &Board, mv: Move) -> String {
        match (moving_piece(board, mv), self) {
            (None, _) => mv.to_string(),
            (Some(piece), Self::Western) => western::move_text(board, mv, piece),
            (Some(piece), Self::Japanese) => japanese::move_text(board, mv, piece),
        }
    }

    /// Writes a line of play from `board`, as far as it is legal.
    pub fn line_text(self, board: &Board, moves: &[Move]) -> Vec<String> {
        let mut board = board.clone();
        let write_and_play = |&mv| {
            let text = self.move_text(&board, mv);
            board.play_as(mv, Strictness::Client).ok().map(|()| text)
        };
        moves.iter().map_while(write_and_play).collect()
    }

    /// The label of a rank, counted from 1.
    pub(crate) fn rank_text(self, rank: usize) -> String {
        match self {
            Self::Western => char::from(b'a' + rank as u8 - 1).to_string(),
            Self::Japanese => kanji::number(rank),
        }
    }

    /// Draws the position, in letters with a legend or in kanji. Each line ends in a newline.
    pub fn diagram(self, board: &Board) -> String {
        match self {
            Self::Western => format!("{board}{}", western::legend(board)),
            Self::Japanese => japanese::diagram(board, japanese::SIDES),
        }
    }
}
