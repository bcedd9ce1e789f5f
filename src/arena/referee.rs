//! Plays one game between two engines, and checks all that they say against the rules.

use std::time::Duration;

use super::adjudication::Adjudication;
use super::clock::Clock;
use super::error::{Fault, Offence};
use super::openings::is_usual_start;
use super::player::{Action, Player, Turn};
use super::spec::EngineSpec;
use crate::base::Colour;
use crate::game::{Game, GameLine, Notation};

/// How a game ended.
pub struct Verdict {
    pub winner: Option<Colour>,
    pub reason: String,
    /// What the loser did wrong, if the game was forfeited.
    pub forfeit: Option<String>,
}

impl Verdict {
    fn new(winner: Option<Colour>, reason: impl ToString) -> Self {
        Self { winner, reason: reason.to_string(), forfeit: None }
    }

    fn against(offender: Colour, fault: Fault) -> Self {
        Self { forfeit: Some(fault.detail), ..Self::new(Some(!offender), fault.offence.reason()) }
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

    pub fn play(&mut self, mut players: [&mut dyn Player; 2]) -> Verdict {
        let verdict = self.play_out(&mut players);
        for side in Colour::BOTH {
            players[side].game_over(side, verdict.winner, &verdict.reason);
        }
        verdict
    }

    fn play_out(&mut self, players: &mut [&mut dyn Player; 2]) -> Verdict {
        let notations = self.specs.map(|spec| spec.protocol.notation());
        for side in Colour::BOTH {
            let setup = setup_text(&self.record.positions()[0], notations[side]);
            if let Err(fault) = players[side].new_game(setup.as_deref()) {
                return Verdict::against(side, fault);
            }
        }
        let mut texts = notations.map(|notation| move_texts(&self.record, notation));
        let mut clocks = self.specs.map(Clock::new);
        let mut scores = vec![None; self.record.moves().len()];
        loop {
            let position = *self.record.position();
            let side = position.side();
            let turn =
                Turn { moves: &texts[side], side, clock: clocks[side], rival_clock: clocks[!side] };
            let reply = match players[side].think(&turn) {
                Ok(reply) => reply,
                Err(fault) => return Verdict::against(side, fault),
            };
            let mv = match self.accept(reply.action, notations[side]) {
                Ok(mv) => mv,
                Err(verdict) => return verdict,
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
                return Verdict::new(outcome.winner, outcome.reason);
            }
            if let Some((winner, reason)) = self.adjudication.judge(&scores, side) {
                return Verdict::new(winner, reason);
            }
        }
    }

    /// Plays a legal move. Anything else ends the game.
    fn accept(&mut self, action: Action, notation: Notation) -> Result<G::Move, Verdict> {
        let side = self.record.position().side();
        let fault = match action {
            Action::Move(text) => match self.record.play_text(&text, notation) {
                Ok(mv) => return Ok(mv),
                Err(error) => Offence::IllegalMove.because(error),
            },
            Action::Resign => return Err(Verdict::new(Some(!side), "resignation")),
            Action::ClaimWin if self.record.position().may_declare() => {
                return Err(Verdict::new(Some(side), "declaration"));
            }
            Action::ClaimWin => {
                Offence::FalseClaim.because("claimed a win that the rules do not give")
            }
            Action::ClaimDraw => {
                Offence::FalseClaim.because("claimed a draw that the rules do not give")
            }
        };
        Err(Verdict::against(side, fault))
    }
}

/// A first position as text, unless it is the usual one.
pub fn setup_text<G: Game>(start: &G, notation: Notation) -> Option<String> {
    (!is_usual_start(start)).then(|| start.to_text(notation))
}

pub fn move_texts<G: Game>(record: &GameLine<G>, notation: Notation) -> Vec<String> {
    let plies = record.positions().iter().zip(record.moves());
    plies.map(|(position, &mv)| position.move_text(mv, notation)).collect()
}
