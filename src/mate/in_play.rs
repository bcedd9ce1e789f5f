//! The solver as a search uses it: in short bursts, and under all the rules of the game.

use super::dfpn::{Dfpn, RootResult};
use super::problem::{Interpositions, Problem};
use super::pv::{self, TABLE_ONLY};
use super::result::Plies;
use super::solution::Verdict;
use super::tt::{ProofTable, SearchId};
use crate::game::{GameLine, Mating, PackedHand};

/// For each side's mates.
const TABLE_BYTES: usize = 2 << 20;
/// The nodes that extracting a line may add to a burst.
const EXTRACTION_NODES: u64 = 2048;

/// Keeps its proofs from move to move, so that a mate once found is played out.
pub struct MateFinder {
    /// By the attacker's colour.
    tables: [ProofTable; 2],
    piece_set: PackedHand,
    /// The index and the key of a position of the game that the tables are for.
    landmark: Option<(usize, u64)>,
}

/// One call's bounds.
#[derive(Clone, Copy)]
pub struct Burst<'a> {
    /// The longest mate of interest, which is odd.
    pub plies: Plies,
    pub nodes: u64,
    pub should_stop: &'a dyn Fn() -> bool,
}

impl MateFinder {
    /// `None` if out of memory.
    pub fn new() -> Option<Self> {
        let tables = [ProofTable::new(TABLE_BYTES)?, ProofTable::new(TABLE_BYTES)?];
        Some(Self { tables, piece_set: PackedHand::NONE, landmark: None })
    }

    pub fn clear(&mut self) {
        self.tables.iter_mut().for_each(ProofTable::clear);
    }

    /// Forgets what was learnt in a game that has not led to this one. The last move may differ,
    /// as after pondering.
    fn follow<G: Mating>(&mut self, game: &GameLine<G>) {
        let key_at = |index| game.positions().get(index).map(|at: &G| (index, at.key()));
        let has_left = self.landmark.is_some_and(|mark| key_at(mark.0) != Some(mark));
        let piece_set = game.position().piece_set();
        if std::mem::replace(&mut self.piece_set, piece_set) != piece_set || has_left {
            self.clear();
        }
        self.landmark = game.moves().len().checked_sub(1).and_then(key_at);
    }

    /// Looks for a mate by the side to move in `position`, which is the game's last or one move
    /// on. Returns the nodes spent too. After a timeout, another call resumes the work.
    pub fn find<G: Mating>(
        &mut self,
        game: &GameLine<G>,
        position: &G,
        burst: Burst,
    ) -> (Verdict<G::Move>, u64) {
        self.follow(game);
        let attacker = position.side();
        // A problem knows neither the game's history nor its other ways to end.
        let must_avoid = |next: &G| {
            game.occurrences(next) > 0
                || next.decided().is_some_and(|outcome| outcome.winner != Some(attacker))
        };
        let spent =
            |nodes| f64::from(nodes > burst.nodes + EXTRACTION_NODES || (burst.should_stop)());
        let mut dfpn = Dfpn::new(&mut self.tables[attacker], attacker, &spent);
        dfpn.must_avoid = Some(&must_avoid);
        let problem =
            Problem { position: *position, attacker, interpositions: Interpositions::All };
        let limit = burst.plies;
        let mut is_stale = false;
        let verdict = match dfpn.attempt(position, limit, SearchId::MAIN, burst.nodes) {
            RootResult::Proven { proof, .. } => {
                let pv = pv::extract(&mut dfpn, &problem, proof.plies, TABLE_ONLY);
                let line = pv.map(|pv| playable(position, pv.moves, &must_avoid));
                is_stale = line == Some(None);
                line.flatten().map_or(Verdict::Timeout, Verdict::Mate)
            }
            RootResult::Disproven { .. } => Verdict::NoMate,
            RootResult::Unknown => Verdict::Timeout,
        };
        let nodes = dfpn.nodes();
        if is_stale {
            self.clear();
        }
        (verdict, nodes)
    }
}

/// The line, up to where the game would end. A proof from an earlier move may have gone stale.
fn playable<G: Mating>(
    root: &G,
    mut line: Vec<G::Move>,
    must_avoid: &dyn Fn(&G) -> bool,
) -> Option<Vec<G::Move>> {
    let mut position = *root;
    for (index, &mv) in line.iter().enumerate() {
        position = position.after(mv);
        if must_avoid(&position) {
            return None;
        } else if position.decided().is_some() {
            // The line is to end with a move of the winner's.
            line.truncate(index + 1);
            return (index % 2 == 0).then_some(line);
        }
    }
    Some(line)
}
