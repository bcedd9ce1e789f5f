//! A game so far, and the checked way to add to it.

use super::{Game, MoveError, Notation, Outcome};

/// A starting position and the legal moves played from it.
#[derive(Clone)]
pub struct Record<G: Game> {
    /// One more than `moves`.
    positions: Vec<G>,
    moves: Vec<G::Move>,
}

impl<G: Game> Record<G> {
    pub fn new(start: G) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }

    pub fn position(&self) -> &G {
        &self.positions[self.moves.len()]
    }

    /// Every position so far, oldest first.
    pub fn line(&self) -> &[G] {
        &self.positions
    }

    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        G::outcome(&self.positions)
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
        let mv = self.position().parse_move(text, notation)?;
        if self.is_banned(mv) { Err(MoveError::Repeats(text.to_owned())) } else { Ok(mv) }
    }

    /// Plays a move from outside, if it may be played now.
    pub fn play_text(&mut self, text: &str, notation: Notation) -> Result<G::Move, MoveError> {
        let mv = self.parse_move(text, notation)?;
        self.play(mv);
        Ok(mv)
    }

    /// Plays a legal move, trusting the caller.
    pub fn play(&mut self, mv: G::Move) {
        self.positions.push(self.position().after(mv));
        self.moves.push(mv);
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<G::Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    fn is_banned(&self, mv: G::Move) -> bool {
        G::is_banned(&self.positions, &self.position().after(mv))
    }
}
