//! One game, with all that a record says about it.

use std::time::Duration;

use super::ending::{Ending, GameResult};
use super::headers::Headers;
use crate::game::{Move, MoveError, Strictness};
use crate::variant::Board;

/// A game or a problem: its start, its main line and its variations. Every move in it is legal,
/// though a line may go on where the rules would have ended the game.
#[derive(Clone, Debug)]
pub struct GameRecord {
    /// The players, the event and the like.
    pub headers: Headers,
    /// On the starting position.
    pub comment: String,
    start: Board,
    /// A flat list, so that no depth of variations takes any stack.
    pub(super) lines: Vec<Line>,
    pub(super) warning: Option<String>,
}

/// The main line, or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// How the line ends, if the record says.
    pub ending: Option<Ending>,
    pub(super) moves: Vec<RecordedMove>,
    pub(super) parent: Option<usize>,
    pub(super) first_ply: usize,
}

/// A move of a [`Line`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedMove {
    /// What the player spent on it.
    pub time: Option<Duration>,
    /// It may have several lines.
    pub comment: String,
    mv: Move,
}

impl GameRecord {
    /// The game that was played on `board`, with its ending if it is over.
    pub fn new(board: &Board) -> Self {
        let mut record = Self::without_moves(board.start());
        record.lines[0].moves = board.history().into_iter().map(RecordedMove::new).collect();
        record.set_ending(board.outcome().map(Ending::from));
        record
    }

    pub(super) fn without_moves(start: Board) -> Self {
        let lines = vec![Line::default()];
        Self { headers: Headers::default(), comment: String::new(), start, lines, warning: None }
    }

    /// Moves a [`Headers::LION_CAPTURE`] into the start, unless the record does not bear it out.
    pub(super) fn apply_lion_capture(&mut self) -> Option<()> {
        let square = self.headers.get(Headers::LION_CAPTURE)?;
        let sfen = self.start.sfen();
        let mut fields: Vec<_> = sfen.split(' ').collect();
        fields[2] = square;
        let start = Board::from_sfen(self.start.rules(), &fields.join(" ")).ok()?;
        let firsts = self
            .lines
            .iter()
            .filter(|line| line.first_ply == 0)
            .flat_map(|line| line.moves.first());
        let is_borne_out =
            firsts.into_iter().all(|first| start.allows(first.mv, Strictness::Client));
        (is_borne_out && !start.variant().has_hands()).then(|| {
            self.start = start;
            self.headers.set(Headers::LION_CAPTURE, "");
        })
    }

    /// The position before any move, with the rules.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// Names an illegal last move that was left out, where the record does not call it a foul.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The moves of the main line.
    pub fn moves(&self) -> &[RecordedMove] {
        self.lines[0].moves()
    }

    /// The same, to change their times and comments. Their order must stay.
    pub fn moves_mut(&mut self) -> &mut [RecordedMove] {
        self.lines[0].moves_mut()
    }

    /// The game after the first `plies` moves of the main line, or after all if there are fewer.
    pub fn board_at(&self, plies: usize) -> Board {
        let mut board = self.start.clone();
        self.moves().iter().take(plies).for_each(|recorded| recorded.play_on(&mut board));
        board
    }

    /// The game at the end of the main line.
    pub fn board(&self) -> Board {
        self.board_at(usize::MAX)
    }

    /// How the main line ends.
    pub fn ending(&self) -> Option<&Ending> {
        self.lines[0].ending.as_ref()
    }

    /// Changes how the main line ends.
    pub fn set_ending(&mut self, ending: Option<Ending>) {
        self.lines[0].ending = ending;
    }

    /// Who won the main line.
    pub fn result(&self) -> GameResult {
        self.ending().map_or(GameResult::Unfinished, |ending| ending.result)
    }

    /// The main line, and then the variations, each somewhere after its parent.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Adds a line that leaves the main line after its first `ply` moves.
    pub fn add_variation(&mut self, ply: usize, moves: &[Move]) -> Result<&mut Line, MoveError> {
        let mut board = self.board_at(ply);
        let first_ply = board.plies_played();
        moves.iter().try_for_each(|&mv| board.play_as(mv, Strictness::Client))?;
        let moves = moves.iter().copied().map(RecordedMove::new).collect();
        Ok(self.lines.push_mut(Line { ending: None, moves, parent: Some(0), first_ply }))
    }

    /// For each line, the indices of its variations that are not empty, by their first ply.
    pub(super) fn variations(&self) -> Vec<Vec<usize>> {
        let mut variations = vec![Vec::new(); self.lines.len()];
        for (index, line) in self.lines.iter().enumerate() {
            if let Some(parent) = line.parent.filter(|_| !line.is_empty()) {
                variations[parent].push(index);
            }
        }
        for siblings in &mut variations {
            siblings.sort_by_key(|&index| self.lines[index].first_ply);
        }
        variations
    }
}

impl Line {
    /// Its own moves, without those that lead to it.
    pub fn moves(&self) -> &[RecordedMove] {
        &self.moves
    }

    /// The same, to change their times and comments. Their order must stay.
    pub fn moves_mut(&mut self) -> &mut [RecordedMove] {
        &mut self.moves
    }

    /// Where the line that this one leaves is in [`GameRecord::lines`]. `None` for the main line.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }

    /// How many moves lead from the start of the game to this line.
    pub fn first_ply(&self) -> usize {
        self.first_ply
    }

    pub(super) fn end_ply(&self) -> usize {
        self.first_ply + self.moves.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.ending.is_none()
    }
}

impl RecordedMove {
    pub(super) fn new(mv: Move) -> Self {
        Self { time: None, comment: String::new(), mv }
    }

    /// The move itself.
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// Adds to the comment, on a new line.
    pub fn add_comment(&mut self, text: &str) {
        append_line(&mut self.comment, text);
    }

    pub(super) fn play_on(&self, board: &mut Board) {
        board.play_as(self.mv, Strictness::Client).expect("it was checked when it was recorded");
    }
}

pub(super) fn append_line(comment: &mut String, text: &str) {
    if !comment.is_empty() {
        comment.push('\n');
    }
    comment.push_str(text);
}

/// The lines of a comment, whatever ends them.
pub(super) fn comment_lines(comment: &str) -> impl Iterator<Item = &str> {
    comment.lines().flat_map(|line| line.split('\r'))
}
