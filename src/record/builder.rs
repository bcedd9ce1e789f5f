//! Builds a record as a reader meets its parts, and checks each move.

use std::time::Duration;

use super::ending::{Ending, GameResult, Termination};
use super::error::{Cause, MoveFault, RecordError};
use super::game_record::{GameRecord, Line, RecordedMove, append_line};
use crate::base::Colour;
use crate::game::{Move, MoveError, Strictness};
use crate::variant::Board;

pub const MAX_DEPTH: usize = 1000;
/// A board keeps every position of its line, so this bounds its memory.
const MAX_PLIES: usize = 100_000;
/// Bounds the work of moving between variations, for each move or variation read. The usual orders need 1.
const MAX_REPLAYS_PER_MOVE: usize = 100;

pub struct Builder {
    pub record: GameRecord,
    /// The line of the file that errors name.
    pub line_number: usize,
    /// At the end of the current line.
    board: Board,
    /// The indices of the current line and its ancestors, the main line first.
    path: Vec<usize>,
    /// The lines that the open brackets interrupt, outermost first.
    interrupted: Vec<usize>,
    /// The last move as written, if it was illegal, with the error that it is if play goes on.
    foul: Option<(String, RecordError)>,
    /// The first illegal move that ended a line whose ending does not call it a foul.
    unexplained_foul: Option<RecordError>,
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
            interrupted: Vec::new(),
            foul: None,
            unexplained_foul: None,
            moves_read: 0,
            moves_replayed: 0,
        }
    }

    /// Whose turn it is by the record, which counts an illegal move too.
    pub fn side(&self) -> Colour {
        if self.foul.is_some() { !self.board.side() } else { self.board.side() }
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
        let foul = self.unexplained_foul.take().or(self.foul.take().map(|(_, error)| error));
        foul.unwrap_or_else(|| self.located(cause))
    }

    pub fn move_error(&mut self, error: MoveFault) -> RecordError {
        self.error(Cause::Move { error, number: self.ply() + 1 })
    }

    fn located(&self, cause: Cause) -> RecordError {
        RecordError { progress: self.moves_read, ..RecordError::at(self.line_number, cause) }
    }

    /// Adds the move that `read` finds in the text `written`.
    pub fn play(
        &mut self,
        written: &str,
        read: impl FnOnce(&Board) -> Result<Move, MoveFault>,
    ) -> Result<(), RecordError> {
        if self.foul.is_some() || self.line().ending.is_some() {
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
            Err(error @ MoveFault::Refused(MoveError::Illegal(_) | MoveError::Repeats(_))) => {
                let error = self.located(Cause::Move { error, number: self.ply() + 1 });
                self.foul = Some((written.to_owned(), error));
            }
            Err(fault) => return Err(self.move_error(fault)),
        }
        self.moves_read += 1;
        Ok(())
    }

    /// Ends the current line, unless it has ended.
    pub fn end(&mut self, ending: Ending) {
        let is_foul = ending.termination == Termination::IllegalMove;
        self.end_line(ending, is_foul);
    }

    /// Ends the current line if it stops at an illegal move, which loses.
    fn end_at_foul(&mut self) {
        if self.foul.is_some() {
            self.end_line(Ending::new(GameResult::Unfinished, Termination::IllegalMove), false);
        }
    }

    fn end_line(&mut self, mut ending: Ending, explains_foul: bool) {
        if let Some((written, error)) = self.foul.take() {
            if ending.termination == Termination::IllegalMove {
                ending.result = GameResult::Win(!self.board.side());
            }
            if !explains_foul {
                self.unexplained_foul.get_or_insert(error);
            }
            append_line(&mut ending.comment, &format!("Illegal move: {written}"));
        }
        self.line().ending.get_or_insert(ending);
    }

    /// Gives the time of the last move or ending, if there is one.
    pub fn time(&mut self, time: Option<Duration>) {
        let is_foul = self.foul.is_some();
        match self.line() {
            _ if time.is_none() || is_foul => {}
            Line { ending: Some(ending), .. } => ending.time = time,
            Line { moves, .. } => moves.last_mut().into_iter().for_each(|last| last.time = time),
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
        self.end_at_foul();
        let line = |depth: usize| &self.record.lines[self.path[depth]];
        let starts_before = |&depth: &usize| depth == 0 || line(depth).first_ply < ply;
        let mut depths = (0..self.path.len()).rev().filter(starts_before);
        let goes_on = |&depth: &usize| {
            ply < line(depth).end_ply() + usize::from(line(depth).ending.is_some())
        };
        let found = depths.clone().find(goes_on);
        let Some(depth) = found.or_else(|| depths.find(|&depth| line(depth).end_ply() == ply))
        else {
            let cause =
                format!("a variation replaces move {}, which no line has", ply.saturating_add(1));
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

    /// Starts an alternative to the last move or ending, in a format that brackets variations.
    pub fn open_variation(&mut self) -> Result<(), RecordError> {
        if self.interrupted.len() == MAX_DEPTH {
            return Err(self.error(Cause::TooDeep(MAX_DEPTH)));
        }
        self.end_at_foul();
        self.interrupted.push(self.path[self.path.len() - 1]);
        let line = self.line();
        let ply = line.end_ply() - usize::from(line.ending.is_none() && !line.moves.is_empty());
        self.branch(ply)
    }

    /// Returns to the end of the line from which the current one was opened.
    pub fn close_variation(&mut self) -> Result<(), RecordError> {
        self.end_at_foul();
        let Some(resumed) = self.interrupted.pop() else {
            return Err(self.error(Cause::Syntax("a ')' closes no variation".to_owned())));
        };
        // An alternative to a variation's first move is that variation's sibling, not its child.
        let depth_on_path = self.path.iter().rposition(|&index| index == resumed);
        let line = &self.record.lines[resumed];
        let (first_ply, end_ply) = (line.first_ply, line.end_ply());
        let depth = match depth_on_path {
            Some(depth) => depth,
            None => {
                self.go_to(self.path.len() - 2, first_ply)?;
                self.path.push(resumed);
                self.path.len() - 1
            }
        };
        self.go_to(depth, end_ply)
    }

    pub fn finish(mut self) -> Result<GameRecord, RecordError> {
        if !self.interrupted.is_empty() {
            return Err(self.error(Cause::Syntax("a variation is not closed".to_owned())));
        }
        self.end_at_foul();
        if self.record.ending().is_none_or(|ending| ending.termination.is_unstated()) {
            self.go_to(0, self.record.moves().len())?;
            match (self.board.outcome().map(Ending::from), &mut self.record.lines[0].ending) {
                (by_rule, stated @ None) => *stated = by_rule,
                (Some(by_rule), Some(stated)) if by_rule.result == stated.result => {
                    stated.termination = by_rule.termination;
                }
                _ => {}
            }
        }
        match self.unexplained_foul {
            Some(error) => Err(RecordError { legal_part: Some(Box::new(self.record)), ..error }),
            None => Ok(self.record),
        }
    }

    /// Puts the board at `ply` of the line at `depth` of the path, and makes that line current.
    fn go_to(&mut self, depth: usize, ply: usize) -> Result<(), RecordError> {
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
        if self.moves_replayed > MAX_REPLAYS_PER_MOVE * (self.moves_read + self.record.lines.len())
        {
            let cause = "the variations jump about too much: put them in order of their moves";
            return Err(self.error(Cause::Syntax(cause.to_owned())));
        }
        Ok(())
    }
}
