//! A line of play in one game, and the checked way to add to it.

use std::collections::HashMap;

use super::{Game, Move, MoveError, Notation, Outcome, Reason};

/// Which moves from outside are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Legal moves, while the game goes on.
    Referee,
    /// What a client says was played. Clients differ on when a game ends, and a server may
    /// [let an illegal move through](Game::pack_played_move).
    Client,
}

/// A starting position and the legal moves played from it.
#[derive(Clone)]
pub struct GameLine<G: Game> {
    /// One more than `moves`.
    positions: Vec<G>,
    moves: Vec<G::Move>,
    /// How often each [`Game::repetition_key`] occurs in `positions`, so that a move costs the
    /// same however long the game is.
    occurrences: HashMap<u64, u32>,
}

impl<G: Game> GameLine<G> {
    pub fn new(start: G) -> Self {
        let occurrences = HashMap::from([(start.repetition_key(), 1)]);
        Self { positions: vec![start], moves: Vec::new(), occurrences }
    }

    pub fn position(&self) -> &G {
        &self.positions[self.moves.len()]
    }

    /// Every position so far, oldest first.
    pub fn positions(&self) -> &[G] {
        &self.positions
    }

    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        let is_fourfold = self.occurrences(position) >= 4;
        let line = if is_fourfold { self.positions() } else { std::slice::from_ref(position) };
        G::outcome(line).or_else(|| {
            let is_stuck =
                position.bans_repeats() && position.moves().iter().all(|&mv| self.is_banned(mv));
            is_stuck.then_some(Outcome::win(!position.side(), Reason::NoMove))
        })
    }

    /// The moves that may be played now: none once the game is over.
    pub fn legal_moves(&self) -> Vec<G::Move> {
        if self.outcome().is_some() { Vec::new() } else { self.continuations() }
    }

    /// The moves that could be played if the game went on. Clients differ on when a game ends,
    /// so an engine that is asked for a move chooses among these.
    pub fn continuations(&self) -> Vec<G::Move> {
        let mut moves = self.position().moves();
        moves.retain(|&mv| !self.is_banned(mv));
        moves
    }

    /// Packs a move from outside, if it may be played now.
    pub fn check(&self, mv: Move, strictness: Strictness) -> Result<G::Move, MoveError> {
        let packed = match strictness {
            Strictness::Referee => self.position().pack_move(mv),
            Strictness::Client => self.position().pack_played_move(mv),
        };
        let error = match packed {
            None => MoveError::Illegal,
            Some(packed) if self.is_banned(packed) => MoveError::Repeats,
            Some(_) if strictness == Strictness::Referee && self.outcome().is_some() => {
                MoveError::GameOver
            }
            Some(packed) => return Ok(packed),
        };
        Err(error(mv.to_string()))
    }

    /// Reads and [checks](Self::check) a move. An error quotes it as it was written.
    pub fn parse_move(
        &self,
        text: &str,
        notation: Notation,
        strictness: Strictness,
    ) -> Result<G::Move, MoveError> {
        let mv = self.position().read_move(text, notation)?;
        self.check(mv, strictness).map_err(|error| error.quoting(text))
    }

    /// Plays a legal move, trusting the caller.
    pub fn play(&mut self, mv: G::Move) {
        let next = self.position().after(mv);
        *self.occurrences.entry(next.repetition_key()).or_default() += 1;
        self.positions.push(next);
        self.moves.push(mv);
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<G::Move> {
        let mv = self.moves.pop()?;
        let key = self.positions.pop()?.repetition_key();
        self.occurrences.entry(key).and_modify(|count| *count -= 1);
        Some(mv)
    }

    /// Whether the move would repeat a position, under rules that forbid that.
    pub fn is_banned(&self, mv: G::Move) -> bool {
        self.position().bans_repeats() && self.occurrences(&self.position().after(mv)) > 0
    }

    /// Whether an earlier position could make the next move illegal, or end the game with it.
    pub fn is_repetition_at_stake(&self) -> bool {
        let position = self.position();
        let is_fourth = |&mv: &G::Move| self.occurrences(&position.after(mv)) >= 3;
        position.bans_repeats() || position.moves().iter().any(is_fourth)
    }

    /// How often the line has been in this position.
    pub fn occurrences(&self, position: &G) -> u32 {
        self.occurrences.get(&position.repetition_key()).copied().unwrap_or(0)
    }
}
