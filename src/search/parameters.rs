//! The search's margins and limits. Scores are on the evaluation's scale, and depths in plies.

use crate::base::Score;

pub const ASPIRATION_MIN_DEPTH: i32 = 4;
pub const REVERSE_FUTILITY_MAX_DEPTH: i32 = 10;
pub const RAZORING_MAX_DEPTH: i32 = 3;
pub const NULL_MOVE_MIN_DEPTH: i32 = 3;
pub const PROBCUT_MIN_DEPTH: i32 = 5;
/// ProbCut's search is this much shallower than the one that it spares.
pub const PROBCUT_REDUCTION: i32 = 4;
pub const INTERNAL_REDUCTION_MIN_DEPTH: i32 = 4;
pub const FUTILITY_MAX_DEPTH: i32 = 8;
pub const SINGULAR_MIN_DEPTH: i32 = 6;

pub const HISTORY_LIMIT: i32 = 8192;
/// Move features learn nothing from a move that they already rank this far below the best.
pub const MOVE_FEATURE_MARGIN: i32 = 4000;
/// A correction is kept in this many parts to a point.
pub const CORRECTION_GRAIN: i32 = 64;

/// Fields marked as fractions count this many to one: a ply, a move or a factor.
pub const UNIT: i32 = 1024;

/// The values that a tuner would vary. A `growth` is added for each ply of depth, or for its square.
#[derive(Clone, Copy)]
pub struct Parameters {
    pub aspiration_window: Score,
    reverse_futility: Score,
    reverse_futility_growth: Score,
    reverse_futility_improving: Score,
    razoring: Score,
    razoring_growth: Score,
    /// A fraction.
    null_move_reduction: i32,
    /// How far above beta the evaluation must be for a null move to be tried.
    pub null_move_margin: Score,
    pub probcut_margin: Score,
    futility: Score,
    futility_growth: Score,
    quiet_exchange: Score,
    quiet_exchange_growth: Score,
    /// For captures and checks. It is wide, since many a sacrifice is sound.
    noisy_exchange: Score,
    noisy_exchange_growth: Score,
    /// A fraction.
    singular_growth: i32,
    /// How far below the singular bound all other moves must fall for a second ply of extension.
    pub double_extension: Score,

    /// Quiescence search tries at most this many moves, as a fraction.
    pub quiescence_moves: i32,
    /// What a capture might win beyond its victim.
    pub delta_margin: Score,
    pub quiescence_exchange: Score,

    /// From here to `spare_history`, fractions of a ply.
    reduce_always: i32,
    reduce_late: i32,
    pub reduce_at_cut_node: i32,
    pub reduce_not_improving: i32,
    pub reduce_after_noisy_table_move: i32,
    pub reduce_after_many_cutoffs: i32,
    pub spare_pv: i32,
    pub spare_check: i32,
    pub spare_noisy: i32,
    /// For a history score of [`HISTORY_LIMIT`].
    pub spare_history: i32,

    /// Added to a quiet check's history in the order of moves. The sum must fit an `i16`.
    pub check_bonus: i32,
    /// A fraction: how much a quiet move's features count beside its history.
    pub move_feature_weight: i32,
    /// A quiet move may lower the evaluation this much without blame, since it gives up the turn.
    tempo: Score,
    history_bonus: i32,
    history_bonus_growth: i32,
    /// Fractions of the bonus: for a move tried in vain, and for one that no reply could answer.
    pub history_penalty: i32,
    pub history_unanswered: i32,
    /// Fractions: how fast corrections are learnt, and how much of each counts.
    correction_rate: i32,
    pub correction_weight: i32,
}

pub const PARAMETERS: Parameters = Parameters {
    aspiration_window: 80,
    reverse_futility: 28,
    reverse_futility_growth: 70,
    reverse_futility_improving: 56,
    razoring: 275,
    razoring_growth: 275,
    null_move_reduction: 4096,
    null_move_margin: 0,
    probcut_margin: 460,
    futility: 130,
    futility_growth: 120,
    quiet_exchange: 27,
    quiet_exchange_growth: 54,
    noisy_exchange: 200,
    noisy_exchange_growth: 460,
    singular_growth: 2048,
    double_extension: 40,
    quiescence_moves: 4096,
    delta_margin: 900,
    quiescence_exchange: 30,
    reduce_always: 150,
    reduce_late: 850,
    reduce_at_cut_node: 1160,
    reduce_not_improving: 600,
    reduce_after_noisy_table_move: 700,
    reduce_after_many_cutoffs: 700,
    spare_pv: 1024,
    spare_check: 1024,
    spare_noisy: 1620,
    spare_history: 1600,
    check_bonus: 4000,
    move_feature_weight: 1360,
    tempo: 40,
    history_bonus: 150,
    history_bonus_growth: 235,
    history_penalty: 1024,
    history_unanswered: 600,
    correction_rate: 1024,
    correction_weight: 1024,
};

impl Parameters {
    #[inline(always)]
    pub fn reverse_futility_margin(&self, depth: i32, improving: bool) -> Score {
        self.reverse_futility + self.reverse_futility_growth * depth
            - self.reverse_futility_improving * i32::from(improving)
    }

    #[inline(always)]
    pub fn razoring_margin(&self, depth: i32) -> Score {
        self.razoring + self.razoring_growth * depth * depth
    }

    #[inline(always)]
    pub fn null_move_reduction(&self, depth: i32, surplus: Score) -> i32 {
        (self.null_move_reduction + depth * UNIT / 4 + surplus.min(768) * UNIT / 256) / UNIT
    }

    /// How many quiet moves a node tries. `breadth` is that number for an improving node at depth 1.
    #[inline(always)]
    pub fn late_move_limit(&self, breadth: usize, depth: i32, improving: bool) -> usize {
        (breadth * (3 + depth * depth) as usize / 4) >> u8::from(!improving)
    }

    #[inline(always)]
    pub fn futility_margin(&self, depth: i32) -> Score {
        self.futility + self.futility_growth * depth
    }

    #[inline(always)]
    pub fn quiet_exchange_floor(&self, depth: i32) -> Score {
        -self.quiet_exchange - self.quiet_exchange_growth * depth * depth
    }

    #[inline(always)]
    pub fn noisy_exchange_floor(&self, depth: i32) -> Score {
        -self.noisy_exchange - self.noisy_exchange_growth * depth
    }

    #[inline(always)]
    pub fn singular_margin(&self, depth: i32) -> Score {
        self.singular_growth * depth / UNIT
    }

    #[inline(always)]
    pub fn history_bonus(&self, depth: i32) -> i32 {
        (self.history_bonus + self.history_bonus_growth * (depth - 1)).min(HISTORY_LIMIT / 4)
    }

    /// For a quiet move that raised the evaluation by `gain`.
    #[inline(always)]
    pub fn evaluation_bonus(&self, gain: Score) -> i32 {
        (4 * (gain + self.tempo)).clamp(-600, 600)
    }

    #[inline(always)]
    pub fn correction_bonus(&self, surprise: Score, depth: i32) -> i32 {
        (surprise.clamp(-2048, 2048) * depth * self.correction_rate / UNIT)
            .clamp(-HISTORY_LIMIT / 4, HISTORY_LIMIT / 4)
    }

    /// The base reduction of the `move_count`th move, in fractions of a ply.
    #[inline(always)]
    pub fn reduction(&self, depth: i32, move_count: usize) -> i32 {
        /// Sixteen times the base-2 logarithm. Integers keep the search the same on every CPU.
        static LOGARITHMS: [u8; 256] = {
            let (mut logarithms, mut n) = ([0; 256], 1);
            while n < 256 {
                logarithms[n] = (n as u128).pow(16).ilog2() as u8;
                n += 1;
            }
            logarithms
        };
        let logarithm = |n: usize| i32::from(LOGARITHMS[n.min(255)]);
        self.reduce_always
            + logarithm(depth as usize) * logarithm(move_count) * self.reduce_late / UNIT
    }
}
