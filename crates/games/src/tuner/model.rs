//! Bayesian linear regression, updated one observation at a time (a Kalman filter).

use serde::{Deserialize, Serialize};

use crate::engine::Chance;

/// A normal distribution over the weights of a linear model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct LinearModel {
    mean: Vec<f64>,
    covariance: Vec<Vec<f64>>,
}

impl LinearModel {
    /// Independent weights, each given as its mean and standard deviation.
    pub(super) fn new(priors: &[(f64, f64)]) -> Self {
        let mut covariance = vec![vec![0.0; priors.len()]; priors.len()];
        for (index, (_, deviation)) in priors.iter().enumerate() {
            covariance[index][index] = deviation * deviation;
        }
        Self { mean: priors.iter().map(|(mean, _)| *mean).collect(), covariance }
    }

    pub(super) fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// Plausible weights, each drawn from its own marginal distribution.
    pub(super) fn sample(&self, chance: &mut dyn Chance) -> Vec<f64> {
        let draw = |(index, mean): (usize, &f64)| {
            mean + self.covariance[index][index].max(0.0).sqrt() * normal(chance)
        };
        self.mean.iter().enumerate().map(draw).collect()
    }

    /// Learns that the sum of each input times its weight was `observed`, give or take noise of this variance.
    pub(super) fn observe(&mut self, inputs: &[(usize, f64)], observed: f64, noise: f64) {
        let weighted =
            |weights: &[f64]| inputs.iter().map(|(index, input)| weights[*index] * input).sum::<f64>();
        let shared: Vec<_> = self.covariance.iter().map(|row| weighted(row)).collect();
        let variance = weighted(&shared) + noise;
        let error = observed - weighted(&self.mean);
        for ((mean, row), own) in self.mean.iter_mut().zip(&mut self.covariance).zip(&shared) {
            *mean += own * error / variance;
            for (cell, other) in row.iter_mut().zip(&shared) {
                *cell -= own * other / variance;
            }
        }
    }
}

/// Close to a standard normal draw. A sum of uniform draws needs no logarithm, whose last bit differs between
/// platforms.
fn normal(chance: &mut dyn Chance) -> f64 {
    const STEPS: u32 = 1 << 24;
    (0..12).map(|_| f64::from(chance.below(STEPS)) / f64::from(STEPS)).sum::<f64>() - 6.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_are_only_seen_in_sums_are_recovered() {
        let mut model = LinearModel::new(&[(0.0, 10.0); 2]);
        model.observe(&[(0, 1.0), (1, 1.0)], 5.0, 1e-6);
        model.observe(&[(0, 1.0), (1, -1.0)], 1.0, 1e-6);
        assert!((model.mean[0] - 3.0).abs() < 1e-4 && (model.mean[1] - 2.0).abs() < 1e-4, "{model:?}");
    }
}
