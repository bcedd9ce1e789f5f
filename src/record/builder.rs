//! Builds a record as a reader meets its parts, and checks each move.

use std::time::Duration;

use super::ending::{Ending, GameResult, Termination};
use super::error::{Cause, MoveFault, RecordError};
use super::game_record::{GameRecord, Line, RecordedMove, append_line};
use crate::game::{Move, MoveError, Strictness};
use crate::variant::Board;

pub const MAX_DEPTH: usize = 1000;
/// A board keeps every position of its line, so this bounds its memory.
const MAX_PLIES: usize = 100_000;
/// Bounds the work of moving between variations, for each move read. The usual orders need 1.
const MAX_REPLAYS_PER_MOVE: usize = 100;

pub struct Builder {
    pub record: GameRecord,
    /// The line of the file that errors name.
    pub line_number: usize,
    /// At the end of the current line.
    board: Board,
    /// The indices of the current line and its ancestors, the main line first.
    path: Vec<usize>,
    /// An illegal move as written, with the error that it is unless the game ends on it as a foul.
    foul: Option<(String, RecordError)>,
    moves_read: usize,
    moves_replayed: usize,
}

impl Builder {
    pub fn new(start: Board, line_number: usize) -> Self {
        Self {
            record: GameRecord::without_moves(start.clone()),
            line_number,
            board: start,
            path: vec![0],
            foul: None,
            moves_read: 0,
            moves_replayed: 0,
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The moves that the record has given up to here, an illegal one included.
    pub fn ply(&self) -> usize {
        self.board.plies_played() + usize::from(self.foul.is_some())
    }

    pub fn line(&mut self) -> &mut Line {
        &mut self.record.lines[self.path[self.path.len() - 1]]
    }

    /// An earlier illegal move comes first, since it may be what caused this.
    pub fn error(&mut self, cause: Cause) -> RecordError {
        self.foul.take().map_or_else(|| RecordError::at(self.line_number, cause), |foul| foul.1)
    }

    pub fn move_error(&mut self, error: MoveFault) -> RecordError {
        self.error(Cause::Move { error, number: self.ply() + 1, read: self.moves_read })
    }

    /// Adds the move that `read` finds in the text `written`.
    pub fn play(
        &mut self,
        written: &str,
        read: impl FnOnce(&Board) -> Result<Move, MoveFault>,
    ) -> Result<(), RecordError> {
        self.refuse_foul()?;
        if self.line().ending.is_some() {
            return Err(self.move_error(MoveFault::AfterEnding(written.to_owned())));
        }
        if self.ply() == MAX_PLIES {
            return Err(self.error(Cause::TooLong(MAX_PLIES)));
        }
        let played = read(&self.board).and_then(|mv| {
            self.board.play_as(mv, Strictness::Client).map_err(|error| error.quoting(written))?;
            Ok(mv)
        });
        match played {
            Ok(mv) => self.line().moves.push(RecordedMove::new(mv)),
            Err(fault @ MoveFault::Refused(MoveError::Illegal(_) | MoveError::Repeats(_))) => {
                self.foul = Some((written.to_owned(), self.move_error(fault)));
            }
            Err(fault) => return Err(self.move_error(fault)),
        }
        self.moves_read += 1;
        Ok(())
    }

    /// Ends the current line, unless it has ended.
    pub fn end(&mut self, mut ending: Ending) -> Result<(), RecordError> {
        if ending.termination == Termination::IllegalMove
            && let Some((written, _)) = self.foul.take()
        {
            ending.result = GameResult::Win(!self.board.side());
            ending.comment = format!("Illegal move: {written}");
        }
        self.refuse_foul()?;
        self.line().ending.get_or_insert(ending);
        Ok(())
    }

    /// Gives the time of the last move or ending.
    pub fn time(&mut self, time: Option<Duration>) {
        let is_foul = self.foul.is_some();
        match self.line() {
            Line { ending: Some(ending), .. } => ending.time = time,
            Line { moves, .. } if !is_foul && !moves.is_empty() => {
                moves.last_mut().expect("there is a move").time = time;
            }
            Line { .. } => {}
        }
    }

    /// Adds to the comment on the last move or ending, or on the position that the line leaves.
    pub fn comment(&mut self, text: &str) {
        let GameRecord { lines, comment, .. } = &mut self.record;
        let (index, ply) = (self.path[self.path.len() - 1], self.board.plies_played());
        if let Some(ending) = &mut lines[index].ending {
            return append_line(&mut ending.comment, text);
        }
        match self.path.iter().rev().find(|&&index| lines[index].first_ply < ply) {
            Some(&index) => {
                let line = &mut lines[index];
                line.moves[ply - 1 - line.first_ply].add_comment(text);
            }
            None => append_line(comment, text),
        }
    }

    /// Starts an alternative to the move after the first `ply`, in the latest line that has one.
    pub fn branch(&mut self, ply: usize) -> Result<(), RecordError> {
        let line = |depth: usize| &self.record.lines[self.path[depth]];
        let starts_before = |&depth: &usize| depth == 0 || line(depth).first_ply < ply;
        let mut depths = (0..self.path.len()).rev().filter(starts_before);
        let goes_on = |&depth: &usize| {
            ply < line(depth).end_ply() + usize::from(line(depth).ending.is_some())
        };
        let found = depths.clone().find(goes_on);
        let Some(depth) = found.or_else(|| depths.find(|&depth| line(depth).end_ply() == ply))
        else {
            let cause = format!("a variation replaces move {}, which no line has", ply + 1);
            return Err(self.error(Cause::Syntax(cause)));
        };
        if depth == MAX_DEPTH {
            return Err(self.error(Cause::TooDeep(MAX_DEPTH)));
        }
        self.go_to(depth, ply)?;
        let parent = Some(self.path[depth]);
        self.path.push(self.record.lines.len());
        self.record.lines.push(Line { parent, first_ply: ply, ..Line::default() });
        Ok(())
    }

    /// Names the current line, for [`resume`](Self::resume).
    pub fn bookmark(&self) -> usize {
        self.path[self.path.len() - 1]
    }

    /// Returns to the end of the line from which the current one was opened.
    pub fn resume(&mut self, bookmark: usize) -> Result<(), RecordError> {
        // An alternative to a variation's first move is that variation's sibling, not its child.
        let is_on_path = self.path.iter().rposition(|&index| index == bookmark);
        let line = &self.record.lines[bookmark];
        let (first_ply, end_ply) = (line.first_ply, line.end_ply());
        let depth = match is_on_path {
            Some(depth) => depth,
            None => {
                self.go_to(self.path.len() - 2, first_ply)?;
                self.path.push(bookmark);
                self.path.len() - 1
            }
        };
        self.go_to(depth, end_ply)
    }

    pub fn finish(mut self) -> Result<GameRecord, RecordError> {
        self.refuse_foul()?;
        if self.record.ending().is_none() {
            let end_ply = self.record.moves().len();
            self.go_to(0, end_ply)?;
            self.record.set_ending(self.board.outcome().map(Ending::from));
        }
        Ok(self.record)
    }

    /// Puts the board at `ply` of the line at `depth` of the path, and makes that line current.
    fn go_to(&mut self, depth: usize, ply: usize) -> Result<(), RecordError> {
        self.refuse_foul()?;
        let lines = &self.record.lines;
        let fork = self.path.get(depth + 1).map_or(ply, |&child| lines[child].first_ply);
        self.board.rewind(fork.min(ply));
        self.path.truncate(depth + 1);
        let line = &lines[self.path[depth]];
        for recorded in
            &line.moves[self.board.plies_played() - line.first_ply..ply - line.first_ply]
        {
            recorded.play_on(&mut self.board);
            self.moves_replayed += 1;
        }
        if self.moves_replayed > MAX_REPLAYS_PER_MOVE * self.moves_read {
            let cause = "the variations jump about too much: put them in order of their moves";
            return Err(self.error(Cause::Syntax(cause.to_owned())));
        }
        Ok(())
    }

    fn refuse_foul(&mut self) -> Result<(), RecordError> {
        self.foul.take().map_or(Ok(()), |(_, error)| Err(error))
    }
}
