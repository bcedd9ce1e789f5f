//! The answer to a mating problem.

use super::alternatives::Alternatives;
use crate::game::{Move, PieceKind};

/// Whether the attacker mates by checks alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<M = Move> {
    /// Checks and defences, up to mate. Their number is even if the defender is to move.
    Mate(Vec<M>),
    /// It is proved that there is none.
    NoMate,
    /// The search ended without an answer.
    Timeout,
}

/// The answer to a mating problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution<M = Move> {
    /// The mate, if one was found.
    pub verdict: Verdict<M>,
    /// It is proved that no mate is shorter, and that no defence in the line could be better.
    pub is_shortest: bool,
    /// The defender could draw the line out by [futile drops](crate::Interpositions::Useful).
    pub omits_futile_drops: bool,
    /// What the attacker of a composed problem still holds at the mate, each with its count.
    pub leftovers: Vec<(PieceKind, usize)>,
    /// For each of the attacker's turns that was asked about.
    pub alternatives: Vec<Alternatives<M>>,
    /// The positions expanded.
    pub nodes: u64,
}

impl<M> Solution<M> {
    pub(crate) fn without_mate(verdict: Verdict<M>, nodes: u64) -> Self {
        let (leftovers, alternatives) = (Vec::new(), Vec::new());
        Self {
            verdict,
            is_shortest: false,
            omits_futile_drops: false,
            leftovers,
            alternatives,
            nodes,
        }
    }

    /// What a reader of the line should know, a sentence for each thing.
    pub fn notes(&self) -> Vec<String> {
        let piece = |&(kind, count): &(PieceKind, usize)| match count {
            1 => format!(" {kind}"),
            _ => format!(" {count}{kind}"),
        };
        let pieces: String = self.leftovers.iter().map(piece).collect();
        let futile =
            self.omits_futile_drops.then(|| "futile interpositions are left out".to_owned());
        let leftovers = (!pieces.is_empty()).then(|| format!("left over in hand:{pieces}"));
        futile.into_iter().chain(leftovers).collect()
    }

    pub(crate) fn map<N>(self, convert: fn(M) -> N) -> Solution<N> {
        let line = |line: Vec<M>| line.into_iter().map(convert).collect();
        let verdict = match self.verdict {
            Verdict::Mate(moves) => Verdict::Mate(line(moves)),
            Verdict::NoMate => Verdict::NoMate,
            Verdict::Timeout => Verdict::Timeout,
        };
        let turn = |Alternatives { ply, lines, is_complete }| Alternatives {
            ply,
            lines: lines.into_iter().map(line).collect(),
            is_complete,
        };
        let alternatives = self.alternatives.into_iter().map(turn).collect();
        let Self { is_shortest, omits_futile_drops, leftovers, nodes, .. } = self;
        Solution { verdict, is_shortest, omits_futile_drops, leftovers, alternatives, nodes }
    }
}
