//! A figure for each round, summed up by its median and its spread.

use std::fmt;

#[derive(Clone, Default)]
pub struct Sample(pub Vec<f64>);

impl Sample {
    fn quantile(&self, part: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        let rank = part * (sorted.len() - 1) as f64;
        let (low, high) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
        low + (high - low) * rank.fract()
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The ratio in each round.
    pub fn over(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, b)| a / b).collect())
    }
}

/// The median, and half the interquartile range as a percentage of it.
impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spread = (self.quantile(0.75) - self.quantile(0.25)) / 2.0 / self.median();
        write!(f, "{} ±{:.0}%", digits(self.median()), spread * 100.0)
    }
}

/// About three significant digits.
pub fn digits(number: f64) -> String {
    let decimals = match number {
        100.0.. => 0,
        10.0.. => 1,
        0.1.. => 2,
        _ => 3,
    };
    format!("{number:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_round_that_hits_both_sides_leaves_the_ratio_alone() {
        let (peer, own) = (Sample(vec![2.0, 20.0, 4.0]), Sample(vec![1.0, 10.0, 2.0]));
        assert_eq!(peer.over(&own).to_string(), "2.00 ±0%");
    }

    #[test]
    fn the_spread_ignores_an_outlier() {
        assert_eq!(
            Sample(vec![900.0, 9.0, 10.0, 11.0, 8.0]).to_string(),
            "10.0 ±10%"
        );
    }
}
