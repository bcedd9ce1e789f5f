//! What a position is trained toward, and how much it counts.

use super::games::SelfPlayGame;
use super::trainable::Trainable;

/// The sigmoid that turns a score into an expected result.
pub fn expected_result<G: Trainable>(score: f32) -> f32 {
    1.0 / (1.0 + (-score / G::EVAL_SCALE).exp())
}

/// For each ply, the mover's expected result: a mean of this score and the later ones, whose
/// weights fall away over `horizon` plies, with the result standing for all plies past the end.
pub fn labels<G: Trainable>(game: &SelfPlayGame, first_mover: usize, horizon: f32) -> Vec<f32> {
    let mut for_sente = game.winner.map_or(0.5, |winner| [1.0, 0.0][winner]);
    let mut labels = vec![0.0; game.plies.len()];
    for (index, ply) in game.plies.iter().enumerate().rev() {
        let for_mover = |share: f32| [share, 1.0 - share][(first_mover + index) % 2];
        for_sente += (for_mover(expected_result::<G>(ply.score.into())) - for_sente) / horizon;
        labels[index] = for_mover(for_sente);
    }
    labels
}

/// For each ply, its weight in the loss: less after the scores have swung, since its label is then
/// noisier. Later swings are ignored, or the positions before a collapse would count for least.
pub fn weights<G: Trainable>(game: &SelfPlayGame) -> Vec<f32> {
    const MEMORY_PLIES: f32 = 8.0;
    let expected = |index: usize| expected_result::<G>(game.plies[index].score.into());
    let mut volatility = 0.0;
    let weight = |index| {
        if index >= game.random_plies + 2 {
            volatility +=
                ((expected(index) - expected(index - 2)).powi(2) - volatility) / MEMORY_PLIES;
        }
        1.0 / (1.0 + volatility / G::HALF_WEIGHT_VOLATILITY)
    };
    (0..game.plies.len()).map(weight).collect()
}
