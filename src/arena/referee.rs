//! Plays one game between two engines, and checks all that they say against the rules.

use std::time::Duration;

use super::adjudication::Adjudication;
use super::clock::GameClock;
use super::error::{Forfeit, ForfeitReason};
use super::match_game::SearchSummary;
use super::player::{Action, MoveRequest, Player, Thinking};
use super::spec::{EngineSpec, Protocol};
use crate::base::Colour;
use crate::game::{Move, Notation, Strictness};
use crate::variant::Board;

const DECLARATION: &str = "declaration";

/// How a game ended.
pub struct GameEnd {
    pub winner: Option<Colour>,
    pub reason: String,
    /// What the loser did wrong, if the game was forfeited.
    pub forfeit: Option<String>,
}

impl GameEnd {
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
    /// One for each of those moves.
    pub searches: Vec<SearchSummary>,
    specs: [&'a EngineSpec; 2],
    adjudication: Adjudication,
    clocks: [Option<GameClock>; 2],
    /// The moves so far, in each engine's notation.
    texts: [Vec<String>; 2],
}

impl<'a> Referee<'a> {
    pub fn new(opening: Board, specs: [&'a EngineSpec; 2], adjudication: Adjudication) -> Self {
        let clock = |side: Colour| {
            let moved_last = usize::from(side != opening.side());
            GameClock::new(specs[side], (opening.plies_played() + moved_last) / 2)
        };
        Self {
            clocks: Colour::BOTH.map(clock),
            texts: specs.map(|spec| opening.history_text(spec.protocol.notation())),
            board: opening,
            spent: [Duration::ZERO; 2],
            searches: Vec::new(),
            specs,
            adjudication,
        }
    }

    pub fn play(&mut self, mut players: [&mut dyn Player; 2]) -> GameEnd {
        let notations = self.specs.map(|spec| spec.protocol.notation());
        for side in Colour::BOTH {
            let setup = self.board.setup_text(notations[side]);
            let opponent = players[!side].info().name.clone();
            if let Err(forfeit) = players[side].new_game(setup.as_deref(), opponent.as_deref()) {
                return GameEnd::against(side, forfeit);
            }
        }
        let mut scores = vec![None; self.board.plies_played()];
        loop {
            let side = self.board.side();
            // UCI has no word for a declaration.
            if self.specs[side].protocol == Protocol::Uci && self.board.may_declare() {
                return GameEnd::new(Some(side), DECLARATION);
            }
            let reply = match players[side].think(&self.request(side)) {
                Ok(reply) => reply,
                Err(forfeit) => return GameEnd::against(side, forfeit),
            };
            let mv = match self.accept(reply.action, notations[side]) {
                Ok(mv) => mv,
                Err(result) => return result,
            };
            self.spent[side] += reply.spent;
            if let Some(clock) = &mut self.clocks[side] {
                clock.charge(reply.spent);
            }
            for listener in Colour::BOTH {
                self.texts[listener].push(self.board.move_text(mv, notations[listener]));
            }
            self.board.play_move(mv).expect("the move was just checked");
            let Thinking { score, depth } = reply.thinking;
            self.searches.push(SearchSummary { score, depth, ms: reply.spent.as_millis() as u64 });
            scores.push(score);
            if let Some(outcome) = self.board.outcome() {
                return GameEnd::new(outcome.winner, outcome.reason);
            }
            if let Some((winner, reason)) = self.adjudication.adjudicate(&scores, side) {
                return GameEnd::new(winner, reason);
            }
            if self.specs[side].ponder
                && let Err(forfeit) = self.ponder(players[side], reply.expected.as_deref())
            {
                return GameEnd::against(side, forfeit);
            }
        }
    }

    fn request(&self, side: Colour) -> MoveRequest<'_> {
        let (clock, opponent_clock) = (self.clocks[side], self.clocks[!side]);
        MoveRequest { moves: &self.texts[side], side, clock, opponent_clock }
    }

    /// Sets the engine that has just moved pondering.
    fn ponder(&mut self, player: &mut dyn Player, expected: Option<&str>) -> Result<(), Forfeit> {
        let side = !self.board.side();
        let notation = self.specs[side].protocol.notation();
        let Some(text) = expected.and_then(|text| self.ponderable(text, notation)) else {
            return player.ponder(None);
        };
        self.texts[side].push(text);
        let result = player.ponder(Some(&self.request(side)));
        self.texts[side].pop();
        result
    }

    /// The referee's spelling of an expected move, if it is legal and play would go on.
    fn ponderable(&mut self, text: &str, notation: Notation) -> Option<String> {
        let mv = self.board.parse_move(text, notation, Strictness::Referee).ok()?;
        self.board.play_move(mv).ok()?;
        let goes_on = self.board.outcome().is_none();
        self.board.undo_move();
        goes_on.then(|| self.board.move_text(mv, notation))
    }

    /// Reads a legal move. Anything else ends the game.
    fn accept(&self, action: Action, notation: Notation) -> Result<Move, GameEnd> {
        let side = self.board.side();
        let forfeit = match action {
            Action::Move(text) => match self.board.parse_move(&text, notation, Strictness::Referee)
            {
                Ok(mv) => return Ok(mv),
                Err(error) => ForfeitReason::IllegalMove.because(error),
            },
            Action::Resign => return Err(GameEnd::new(Some(!side), "resignation")),
            Action::ClaimWin if self.board.may_declare() => {
                return Err(GameEnd::new(Some(side), DECLARATION));
            }
            Action::ClaimWin => {
                ForfeitReason::FalseClaim.because("claimed a win that the rules do not give")
            }
            Action::ClaimDraw => {
                ForfeitReason::FalseClaim.because("claimed a draw that the rules do not give")
            }
        };
        Err(GameEnd::against(side, forfeit))
    }
}
