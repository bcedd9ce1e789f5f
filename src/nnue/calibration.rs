//! What a network's scores say about the odds of winning.

/// The search score that multiplies the odds of winning by e, at each end of the range of phases.
/// `shishi calibrate` fits it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    pub lowest_phase: f64,
    pub highest_phase: f64,
}

impl Calibration {
    /// The scale at a [`calibration_phase`](super::calibration_phase). It goes from one end to the
    /// other by equal factors.
    pub fn at(self, phase: f64) -> f64 {
        self.lowest_phase * (self.highest_phase / self.lowest_phase).powf(phase)
    }
}
