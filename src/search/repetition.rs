//! Notices when the line being searched comes back to an earlier board.

use crate::game::{GameLine, Repetition, Searchable};

const FILTER_SIZE: usize = 1 << 14;

/// The boards from the start of the game down to the current node.
pub struct RepetitionTracker<G> {
    /// The game up to the root.
    line: Vec<G>,
    board_keys: Vec<u64>,
    /// How many of the keys fall in each bucket, so that most boards are known to be new at once.
    filter: Box<[u16; FILTER_SIZE]>,
}

impl<G: Searchable> RepetitionTracker<G> {
    pub fn new(game: &GameLine<G>) -> Self {
        let (line, filter) = (game.positions().to_vec(), Box::new([0; FILTER_SIZE]));
        let mut repetitions = Self { line, board_keys: Vec::new(), filter };
        game.positions().iter().for_each(|position| repetitions.push(position));
        repetitions
    }

    #[inline(always)]
    pub fn push(&mut self, position: &G) {
        let count = &mut self.filter[position.board_key() as usize % FILTER_SIZE];
        *count = count.wrapping_add(1);
        self.board_keys.push(position.board_key());
    }

    #[inline(always)]
    pub fn pop(&mut self, position: &G) {
        let count = &mut self.filter[position.board_key() as usize % FILTER_SIZE];
        *count = count.wrapping_sub(1);
        self.board_keys.pop();
    }

    #[inline(always)]
    pub fn may_hold(&self, position: &G) -> bool {
        self.filter[position.board_key() as usize % FILTER_SIZE] != 0
    }

    /// Judges `position`, which `moves` reach from the root. `None` among them is a null move.
    pub fn judge(
        &mut self,
        position: &G,
        moves: impl Iterator<Item = Option<G::Move>>,
    ) -> Option<Repetition> {
        let key = position.board_key();
        if !self.board_keys.contains(&key) {
            return None;
        }
        // This is rare, so the positions are played again here instead of being kept at each node.
        let root = self.line.len() - 1;
        for mv in moves {
            let mut next = self.line[self.line.len() - 1];
            match mv {
                Some(mv) => next = next.after(mv),
                None => next.apply_null(crate::base::isa::Plain),
            }
            self.line.push(next);
        }
        let verdict = match G::repetition(&self.line) {
            // A board from before the root is no alternative now, so being better proves nothing.
            Some(Repetition::Better | Repetition::Worse) => G::repetition(&self.line[root..]),
            verdict => verdict,
        };
        self.line.truncate(root + 1);
        verdict
    }
}
