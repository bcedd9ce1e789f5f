//! Plays one game between two engines, and checks all that they say against the rules.

use std::time::Duration;

use super::adjudication::Adjudication;
use super::clock::GameClock;
use super::error::{Forfeit, ForfeitReason};
use super::openings::is_usual_start;
use super::player::{Action, MoveRequest, Player};
use super::spec::EngineSpec;
use crate::base::Colour;
use crate::game::{Game, GameLine, Notation};

/// How a game ended.
pub struct GameResult {
    pub winner: Option<Colour>,
    pub reason: String,
    /// What the loser did wrong, if the game was forfeited.
    pub forfeit: Option<String>,
}

impl GameResult {
    fn new(winner: Option<Colour>, reason: impl ToString) -> Self {
        Self { winner, reason: reason.to_string(), forfeit: None }
    }

    fn against(offender: Colour, forfeit: Forfeit) -> Self {
        Self { forfeit: Some(forfeit.detail), ..Self::new(Some(!offender), forfeit.reason.name()) }
    }
}

/// A game in play. Its arrays are indexed by colour.
pub struct Referee<'a, G: Game> {
    pub record: GameLine<G>,
    /// The time of all the moves that each engine made.
    pub spent: [Duration; 2],
    specs: [&'a EngineSpec; 2],
    adjudication: Adjudication,
}

impl<'a, G: Game> Referee<'a, G> {
    pub fn new(
        opening: GameLine<G>,
        specs: [&'a EngineSpec; 2],
        adjudication: Adjudication,
    ) -> Self {
        Self { record: opening, spent: [Duration::ZERO; 2], specs, adjudication }
    }

    pub fn play(&mut self, mut players: [&mut dyn Player; 2]) -> GameResult {
        let result = self.play_out(&mut players);
        for side in Colour::BOTH {
            players[side].game_over(side, result.winner, &result.reason);
        }
        result
    }

    fn play_out(&mut self, players: &mut [&mut dyn Player; 2]) -> GameResult {
        let notations = self.specs.map(|spec| spec.protocol.notation());
        for side in Colour::BOTH {
            let setup = setup_text(&self.record.positions()[0], notations[side]);
            if let Err(forfeit) = players[side].new_game(setup.as_deref()) {
                return GameResult::against(side, forfeit);
            }
        }
        let mut texts = notations.map(|notation| move_texts(&self.record, notation));
        let mut clocks = self.specs.map(GameClock::new);
        let mut scores = vec![None; self.record.moves().len()];
        loop {
            let position = *self.record.position();
            let side = position.side();
            let request = MoveRequest {
                moves: &texts[side],
                side,
                clock: clocks[side],
                opponent_clock: clocks[!side],
            };
            let reply = match players[side].think(&request) {
                Ok(reply) => reply,
                Err(forfeit) => return GameResult::against(side, forfeit),
            };
            let mv = match self.accept(reply.action, notations[side]) {
                Ok(mv) => mv,
                Err(result) => return result,
            };
            self.spent[side] += reply.spent;
            if let Some(clock) = &mut clocks[side] {
                clock.charge(reply.spent);
            }
            for listener in Colour::BOTH {
                texts[listener].push(position.move_text(mv, notations[listener]));
            }
            scores.push(reply.score);
            if let Some(outcome) = self.record.outcome() {
                return GameResult::new(outcome.winner, outcome.reason);
            }
            if let Some((winner, reason)) = self.adjudication.adjudicate(&scores, side) {
                return GameResult::new(winner, reason);
            }
        }
    }

    /// Plays a legal move. Anything else ends the game.
    fn accept(&mut self, action: Action, notation: Notation) -> Result<G::Move, GameResult> {
        let side = self.record.position().side();
        let forfeit = match action {
            Action::Move(text) => match self.record.play_text(&text, notation) {
                Ok(mv) => return Ok(mv),
                Err(error) => ForfeitReason::IllegalMove.because(error),
            },
            Action::Resign => return Err(GameResult::new(Some(!side), "resignation")),
            Action::ClaimWin if self.record.position().may_declare() => {
                return Err(GameResult::new(Some(side), "declaration"));
            }
            Action::ClaimWin => {
                ForfeitReason::FalseClaim.because("claimed a win that the rules do not give")
            }
            Action::ClaimDraw => {
                ForfeitReason::FalseClaim.because("claimed a draw that the rules do not give")
            }
        };
        Err(GameResult::against(side, forfeit))
    }
}

/// The start position as text, or `None` for the game's standard one.
pub fn setup_text<G: Game>(start: &G, notation: Notation) -> Option<String> {
    (!is_usual_start(start)).then(|| start.to_text(notation))
}

pub fn move_texts<G: Game>(record: &GameLine<G>, notation: Notation) -> Vec<String> {
    let plies = record.positions().iter().zip(record.moves());
    plies.map(|(position, &mv)| position.move_text(mv, notation)).collect()
}
