//! Plays one game between two engines, and checks all that they say against the rules.

use std::time::Duration;

use super::adjudication::Adjudication;
use super::clock::GameClock;
use super::error::{Forfeit, ForfeitReason};
use super::player::{Action, MoveRequest, Player};
use super::spec::EngineSpec;
use crate::base::Colour;
use crate::game::{Move, Notation, Strictness};
use crate::variant::Board;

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
pub struct Referee<'a> {
    pub board: Board,
    /// The time of all the moves that each engine made.
    pub spent: [Duration; 2],
    specs: [&'a EngineSpec; 2],
    adjudication: Adjudication,
}

impl<'a> Referee<'a> {
    pub fn new(opening: Board, specs: [&'a EngineSpec; 2], adjudication: Adjudication) -> Self {
        Self { board: opening, spent: [Duration::ZERO; 2], specs, adjudication }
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
            let setup = self.board.setup_text(notations[side]);
            if let Err(forfeit) = players[side].new_game(setup.as_deref()) {
                return GameResult::against(side, forfeit);
            }
        }
        let mut texts = notations.map(|notation| self.board.history_text(notation));
        let mut clocks = self.specs.map(GameClock::new);
        let mut scores = vec![None; self.board.plies_played()];
        loop {
            let side = self.board.side();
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
                texts[listener].push(self.board.move_text(mv, notations[listener]));
            }
            self.board.play_move(mv).expect("the move was just checked");
            scores.push(reply.score);
            if let Some(outcome) = self.board.outcome() {
                return GameResult::new(outcome.winner, outcome.reason);
            }
            if let Some((winner, reason)) = self.adjudication.adjudicate(&scores, side) {
                return GameResult::new(winner, reason);
            }
        }
    }

    /// Reads a legal move. Anything else ends the game.
    fn accept(&self, action: Action, notation: Notation) -> Result<Move, GameResult> {
        let side = self.board.side();
        let forfeit = match action {
            Action::Move(text) => match self.board.parse_move(&text, notation, Strictness::Referee)
            {
                Ok(mv) => return Ok(mv),
                Err(error) => ForfeitReason::IllegalMove.because(error),
            },
            Action::Resign => return Err(GameResult::new(Some(!side), "resignation")),
            Action::ClaimWin if self.board.may_declare() => {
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
