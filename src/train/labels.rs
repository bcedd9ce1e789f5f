//! What a position is trained toward, and how much it counts.

use super::games::SelfPlayGame;
use super::trainable::Trainable;

/// The sigmoid that turns a score into an expected result. A score of `scale` multiplies the odds
/// of winning by e.
pub fn expected_result(score: f32, scale: f32) -> f32 {
    1.0 / (1.0 + (-score / scale).exp())
}

/// How a game's scores become labels.
#[derive(Clone, Copy, Debug)]
pub struct Labelling {
    /// The plies over which the weights of later scores fall away.
    pub horizon: f32,
    /// That of [`expected_result`].
    pub scale: f32,
}

impl Labelling {
    /// For each ply, the mover's expected result: a mean of that of its score and the later ones,
    /// each counting for less than the one before. The game's result is the last of them.
    pub fn labels(self, game: &SelfPlayGame, first_mover: usize) -> Vec<f32> {
        let mut mean = game.winner.map_or(0.5, |winner| [1.0, 0.0][winner]);
        let mut labels = vec![0.0; game.plies.len()];
        for index in (0..labels.len()).rev() {
            let for_mover = |share: f32| [share, 1.0 - share][(first_mover + index) % 2];
            mean += (for_mover(self.expected_at(game, index)) - mean) / self.horizon;
            labels[index] = for_mover(mean);
        }
        labels
    }

    /// For each ply, its weight in the loss: less after the scores have swung, since its label is
    /// then noisier. Later swings are ignored, or the positions before a collapse would count for
    /// least.
    pub fn weights<G: Trainable>(self, game: &SelfPlayGame) -> Vec<f32> {
        const MEMORY_PLIES: f32 = 8.0;
        let mut volatility = 0.0;
        let weight = |index| {
            if index >= game.random_plies + 2 {
                let swing = self.expected_at(game, index) - self.expected_at(game, index - 2);
                volatility += (swing.powi(2) - volatility) / MEMORY_PLIES;
            }
            1.0 / (1.0 + volatility / G::HALF_WEIGHT_VOLATILITY)
        };
        (0..game.plies.len()).map(weight).collect()
    }

    fn expected_at(self, game: &SelfPlayGame, ply: usize) -> f32 {
        expected_result(game.plies[ply].score.into(), self.scale)
    }
}
