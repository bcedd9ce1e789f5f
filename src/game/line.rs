//! A line of play in one game, and the checked way to add to it.

use std::collections::HashMap;

use super::{Game, MoveError, Notation, Outcome, Reason};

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

    /// Reads a move that may be played now.
    pub fn parse_move(&self, text: &str, notation: Notation) -> Result<G::Move, MoveError> {
        let mv = self.parse_continuation(text, notation)?;
        match self.outcome() {
            Some(_) => Err(MoveError::GameOver(text.to_owned())),
            None => Ok(mv),
        }
    }

    /// Reads any spelling of one of the [`continuations`](Self::continuations).
    pub fn parse_continuation(&self, text: &str, notation: Notation) -> Result<G::Move, MoveError> {
        self.unless_banned(self.position().parse_move(text, notation)?, text)
    }

    /// Reads a move that a client says was played: a continuation, or one that only
    /// [a server allows](Game::parse_played_move).
    pub fn parse_played_move(&self, text: &str, notation: Notation) -> Result<G::Move, MoveError> {
        self.unless_banned(self.position().parse_played_move(text, notation)?, text)
    }

    /// Plays a move from outside, if it may be played now.
    pub fn play_text(&mut self, text: &str, notation: Notation) -> Result<G::Move, MoveError> {
        let mv = self.parse_move(text, notation)?;
        self.play(mv);
        Ok(mv)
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

    fn unless_banned(&self, mv: G::Move, text: &str) -> Result<G::Move, MoveError> {
        if self.is_banned(mv) { Err(MoveError::Repeats(text.to_owned())) } else { Ok(mv) }
    }

    fn occurrences(&self, position: &G) -> u32 {
        self.occurrences.get(&position.repetition_key()).copied().unwrap_or(0)
    }
}
