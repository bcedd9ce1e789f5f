//! The search's margins and reductions, of which each game has a set of its own.

/// A parameter that is a fraction counts this many to one: a ply, a move or a factor.
pub const UNIT: i32 = 1024;

/// Declares each parameter once, as `name = value in range`. The range is for `shishi tune`.
macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $range:expr,)*) => {
        /// Scores are on the evaluation's scale. A `growth` is added for each ply of depth, and a
        /// `curve` for its square.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Parameters {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Parameters {
            /// What a game starts from.
            pub const COMMON: Self = Self { $($name: $value,)* };

            /// Each parameter's name, its range and its place.
            #[cfg(any(test, feature = "tune"))]
            pub fn fields(
                &mut self,
            ) -> Vec<(&'static str, std::ops::RangeInclusive<i32>, &mut i32)> {
                vec![$((stringify!($name), $range, &mut self.$name),)*]
            }
        }
    };
}

parameters! {
    aspiration_window = 50 in 10..=150,

    /// How far a reduced move must have lowered the evaluation to be reduced a ply more.
    hindsight_margin = 260 in 0..=600,
    reverse_futility = 20 in 0..=200,
    reverse_futility_growth = 70 in 30..=200,
    reverse_futility_curve = 4 in 0..=20,
    /// Added to the growth where the node was expected to fail low.
    reverse_futility_at_all_node = 0 in 0..=150,
    reverse_futility_improving = 70 in 0..=300,
    /// A fraction of the evaluation's uncertainty.
    reverse_futility_uncertainty = 512 in 0..=2048,
    razoring = 400 in 100..=900,
    razoring_curve = 330 in 100..=600,
    /// How far above beta the evaluation must be for a null move, and what each ply takes off that.
    null_move_margin = 500 in 0..=900,
    null_move_margin_fall = 24 in 0..=60,
    null_move_improving = 80 in 0..=200,
    /// Fractions of a ply.
    null_move_reduction = 6656 in 3072..=9216,
    null_move_reduction_growth = 341 in 100..=600,
    probcut_margin = 400 in 200..=800,
    probcut_improving = 90 in 0..=200,
    /// How far above beta a shallower TT entry must be to end the node.
    tt_probcut_margin = 620 in 300..=1200,

    /// The least depths at which a node with no TT move loses a ply: where it should have a good
    /// move, and where it should not.
    internal_reduction = 6 in 2..=10,
    internal_reduction_at_all_node = 128 in 2..=128,

    /// The least depth at which the TT move is tested for being singular.
    singular_depth = 6 in 4..=10,
    /// Fractions of a point for each ply. The second is added at a node that has left the PV.
    singular_growth = 1700 in 512..=4096,
    singular_growth_after_pv = 1800 in 0..=4096,
    /// How far below the singular bound the other moves must fall for a second ply, and a third.
    double_extension = 80 in 0..=300,
    triple_extension = 700 in 100..=1500,
    /// Added to both of those.
    extension_at_pv = 400 in 0..=1000,
    extension_for_noisy = 100 in 0..=500,
    /// Whole plies that the other moves gain where the TT move is singular.
    plies_beside_singular = 1 in 0..=1,
    /// Whole plies that a TT move loses if it is not singular, at a cut node or where it beat beta.
    negative_extension = 1 in 0..=3,

    /// A fraction: how many quiet moves an improving node tries at depth 1.
    late_moves = 5120 in 2048..=8192,
    /// How far a quiet move's score in the order may trail the first one's.
    order_pruning = 11000 in 2000..=20000,
    order_pruning_growth = 4000 in 1000..=8000,
    /// Continuation history for each ply, below which a quiet move is left out.
    history_pruning = 4500 in 1000..=9000,
    /// How far below zero a noisy move's history, with the signs added to it, may be. The greatest
    /// value prunes nothing.
    noisy_pruning = 40000 in 0..=40000,
    noisy_pruning_growth = 2200 in 1000..=6000,
    /// How much a noisy move's promise falls with the place, in its order, of the quiet move before.
    noisy_pruning_after_late = 0 in 0..=200,
    futility = 120 in 0..=400,
    futility_growth = 120 in 60..=300,
    capture_futility = 750 in 200..=1400,
    capture_futility_growth = 335 in 100..=600,
    quiet_see = 27 in 0..=100,
    quiet_see_curve = 45 in 10..=100,
    /// For captures and checks. It is wide, since many a sacrifice is sound.
    noisy_see = 200 in 0..=600,
    noisy_see_growth = 400 in 100..=700,
    /// The fraction of a ply that a full history adds to the depth by which a move is pruned.
    pruning_history = 2200 in 0..=5000,

    /// From here to `spare_history`, fractions of a ply. Pruning counts only the first two.
    reduce_base = 150 in -512..=1536,
    /// For a logarithm of the depth times one of the move's place.
    reduce_late = 880 in 500..=1300,
    /// A fraction of that.
    reduce_not_improving = 380 in 0..=800,
    reduce_searched = 1250 in 0..=2560,
    reduce_at_cut_node = 3300 in 512..=5120,
    reduce_without_tt_move = 1000 in 0..=2048,
    reduce_after_noisy_tt_move = 1000 in 0..=2048,
    reduce_after_many_cutoffs = 1200 in 0..=2048,
    /// For a quiet way out of check, after the first move.
    reduce_evasion = 0 in 0..=2048,
    /// For each earlier move, which flattens the logarithm.
    spare_per_move = 60 in 0..=120,
    spare_tt_pv = 1800 in 0..=3072,
    spare_pv = 1400 in 0..=3072,
    spare_high_tt_score = 900 in 0..=2048,
    spare_deep_tt_entry = 950 in 0..=2048,
    spare_tt_move = 2240 in 0..=4096,
    spare_check = 900 in 0..=2048,
    spare_noisy = 900 in 0..=2048,
    /// For a full history.
    spare_history = 1600 in 512..=3072,
    /// Whole plies that a later move at a PV node gets back, however little it was reduced.
    plies_back_at_pv = 1 in 0..=1,
    /// The least depth that a reduction leaves, off the PV and out of check. 0 is quiescence search.
    least_reduced_depth = 1 in 0..=1,
    /// The reductions from which even a first move loses a ply, and two.
    first_move_one_ply = 4600 in 2048..=8192,
    first_move_two_plies = 5800 in 3072..=9216,
    /// By how much a reduced search must beat the best score for the next to be a ply deeper, or
    /// not to be a ply shallower.
    deeper_margin = 72 in 20..=200,
    shallower_margin = 13 in 0..=40,

    /// A fraction: how many moves quiescence search tries at most.
    quiescence_moves = 4096 in 2048..=8192,
    /// How many times a stand pat that fails high counts, in its mean with beta.
    stand_pat_weight = 1 in 1..=31,
    /// How far below zero a noisy move's history may be. The greatest value prunes nothing.
    quiescence_pruning = 40000 in 0..=40000,
    /// What a capture might win beyond its victim.
    delta_margin = 1300 in 300..=2000,
    quiescence_see = -50 in -200..=100,

    /// A fraction: how much a capture's history counts in the order of moves.
    capture_history_in_order = 64 in 0..=512,
    /// Added to a quiet check's history in the order of moves. The sum must fit an `i16`.
    check_bonus = 4000 in 0..=8000,
    /// Fractions: how much continuation history and the policy count beside the main history in
    /// that order.
    continuation_in_order = 640 in 0..=2048,
    policy_in_order = 1024 in 0..=2048,
    /// Fractions: how much a quiet move's features count beside its history, in the order of moves
    /// and in reductions.
    move_features_in_order = 640 in 0..=2048,
    move_features_in_reduction = 512 in 0..=1536,
    /// A quiet move may lower the evaluation this much without blame, since it gives up the turn.
    tempo = 40 in 0..=120,
    history_bonus = 150 in 50..=400,
    history_bonus_growth = 235 in 80..=400,
    /// For a reduced move that had to be searched again.
    history_after_reduction = 400 in 0..=1000,
    /// Fractions of the bonus: for a move tried in vain, a quiet one that was best at the first
    /// try, and one that cut off from the table.
    history_penalty = 1400 in 512..=2560,
    history_first_try = 1024 in 512..=2048,
    history_tt_cutoff = 512 in 0..=1024,
    /// A fraction, added to the penalty's divisor for each earlier move tried in vain.
    history_penalty_fall = 0 in 0..=512,
    /// Fractions of the bonus for a move that no reply could answer: for each ply above the
    /// fourth, and for each sign that this came as a surprise.
    history_unanswered_growth = 90 in 0..=200,
    history_unanswered_surprise = 240 in 0..=600,
    /// A fraction: how fast continuation history is learnt beside the main history.
    continuation_rate = 1024 in 512..=4096,
    /// The fraction of the main history that a search keeps from the last one.
    history_kept = 1024 in 0..=1024,
    /// Fractions: how fast corrections are learnt, and how much of each counts.
    correction_rate = 1024 in 256..=4096,
    correction_weight = 1024 in 256..=2048,
    /// Fractions: how fast corrections are learnt at any depth for the last move, for that move in
    /// its surroundings, and for the move before.
    last_move_correction_rate = 4200 in 0..=12288,
    surroundings_correction_rate = 5000 in 0..=12288,
    earlier_move_correction_rate = 2500 in 0..=12288,
}
