//! Medians, means and ratios.

/// Which way a figure improves.
#[derive(Clone, Copy)]
pub enum Better {
    Lower,
    Higher,
}

impl Better {
    /// How many times better `ours` is than `theirs`.
    pub fn ratio(self, ours: f64, theirs: f64) -> f64 {
        match self {
            Self::Lower => theirs / ours,
            Self::Higher => ours / theirs,
        }
    }
}

/// The middle value, or the mean of the middle two.
pub fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[values.len() / 2]))
}

pub fn best(values: Vec<f64>, better: Better) -> Option<f64> {
    values.into_iter().reduce(|best, value| if better.ratio(value, best) > 1.0 { value } else { best })
}

/// The geometric mean of positive values.
pub fn geometric_mean(values: &[f64]) -> Option<f64> {
    let logs: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logs / values.len() as f64).exp())
}

/// Whether `figure` can be a term of a ratio.
pub fn is_positive(figure: f64) -> bool {
    figure.is_finite() && figure > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn median_of_odd_even_and_no_values() {
        assert_eq!(median(vec![9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(vec![9.0, 1.0, 4.0, 2.0]), Some(3.0));
        assert_eq!(median(vec![]), None);
    }

    #[test]
    fn geometric_mean_multiplies() {
        assert!((geometric_mean(&[0.5, 2.0, 8.0]).unwrap() - 2.0).abs() < 1e-12);
        assert_eq!(geometric_mean(&[]), None);
    }

    #[test]
    fn a_ratio_above_one_is_a_win_in_both_directions() {
        assert_eq!(Better::Lower.ratio(5.0, 10.0), 2.0);
        assert_eq!(Better::Higher.ratio(10.0, 5.0), 2.0);
    }
}
