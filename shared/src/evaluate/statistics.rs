//! The statistics of the two papers.

use rand::RngExt;

use crate::random::generator;

/// As many as Bergmanis & Goldwater (2018) draw.
const SAMPLES: usize = 10_000;

/// The mean, if there are values.
pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The sample standard deviation, which divides by n − 1 and so needs two values.
pub fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values).filter(|_| values.len() > 1)?;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    Some((squares / (values.len() - 1) as f64).sqrt())
}

/// Spearman's rank correlation, with tied values sharing their mean rank. It needs three points,
/// since two always give ±1, and some variation on both axes.
pub fn spearman(points: &[(f64, f64)]) -> Option<f64> {
    let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().copied().unzip();
    let (xs, ys) = (centred_ranks(&xs), centred_ranks(&ys));
    let dot = |left: &[f64], right: &[f64]| left.iter().zip(right).map(|(x, y)| x * y).sum::<f64>();
    let scale = (dot(&xs, &xs) * dot(&ys, &ys)).sqrt();
    (points.len() > 2 && scale > 0.0).then(|| dot(&xs, &ys) / scale)
}

/// Each value's rank, less the mean rank.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = |value: &f64| {
        let below = sorted.partition_point(|other| other < value);
        let above = sorted.len() - sorted.partition_point(|other| other <= value);
        (below as f64 - above as f64) / 2.0
    };
    values.iter().map(rank).collect()
}

/// The chance that a majority vote gives `gold`, when ties are broken at random. Watson (2018)
/// estimates this from 100 draws.
pub fn majority_vote<T: PartialEq>(votes: &[T], gold: &T) -> f64 {
    let count = |answer: &T| votes.iter().filter(|&vote| vote == answer).count();
    match votes.iter().map(count).max() {
        Some(most) if count(gold) == most => {
            let for_leaders = votes.iter().filter(|&vote| count(vote) == most).count();
            most as f64 / for_leaders as f64
        }
        _ => 0.0,
    }
}

/// The p-value of the Monte Carlo test of Bergmanis & Goldwater (2018), given the difference
/// between two systems on each language. A sample swaps the systems on each language with
/// probability 0.5, and p is the share of samples whose mean difference is as large, in either
/// direction. The observed one counts as a sample, so p is never 0.
pub fn monte_carlo(differences: &[f64]) -> f64 {
    let differences = Vec::from_iter(differences.iter().filter(|&&own| own != 0.0));
    // The same sum in another order must not count as smaller.
    let observed = differences.iter().copied().sum::<f64>().abs() - 1e-9;
    let mut random = generator(&[]);
    let mut sample = || -> f64 {
        let swapped = |&&own: &&f64| if random.random() { -own } else { own };
        differences.iter().map(swapped).sum()
    };
    let as_large = (0..SAMPLES).filter(|_| sample().abs() >= observed).count();
    (as_large + 1) as f64 / (SAMPLES + 1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deviation_is_that_of_a_sample() {
        // The squares are 4 + 0 + 4, over 2.
        assert_eq!(mean(&[1.0, 3.0, 5.0]), Some(3.0));
        assert_eq!(deviation(&[1.0, 3.0, 5.0]), Some(2.0));
        assert_eq!((mean(&[]), deviation(&[7.0])), (None, None));
    }

    #[test]
    fn tied_values_share_their_rank() {
        // Ranks 1, 2.5, 2.5, 4 against 1, 3, 2, 4: a covariance of 4.5 over the root of 4.5 × 5.
        let rho = spearman(&[(10.0, 1.0), (20.0, 30.0), (20.0, 2.0), (90.0, 31.0)]);
        assert_eq!(rho, Some(4.5 / 22.5_f64.sqrt()));
        assert_eq!(spearman(&[(1.0, 9.0), (2.0, 4.0), (30.0, 3.0)]), Some(-1.0));
        assert_eq!(spearman(&[(1.0, 5.0), (2.0, 5.0), (3.0, 5.0)]), None);
        assert_eq!(spearman(&[(1.0, 1.0), (2.0, 2.0)]), None);
    }

    #[test]
    fn a_tied_vote_is_drawn_among_the_leaders() {
        let chance = |votes: &str| majority_vote(votes.as_bytes(), &b'a');
        assert_eq!(["aab", "abb", "bcd", ""].map(chance), [1.0, 0.0, 0.0, 0.0]);
        assert_eq!(["abc", "aabbc", "abbcc"].map(chance), [1.0 / 3.0, 0.5, 0.0]);
    }

    #[test]
    fn the_monte_carlo_test_nears_the_exact_one() {
        // Of the 8 ways to sign 1, 2 and 3, two reach ±6, and two more ±4.
        for (differences, exact) in [([1.0, 2.0, 3.0], 0.25), ([-1.0, 2.0, 3.0], 0.5)] {
            assert!((monte_carlo(&differences) - exact).abs() < 0.015);
        }
        assert_eq!(monte_carlo(&[0.0, 0.3]), 1.0);
        assert_eq!(monte_carlo(&[0.1; 40]), 1.0 / 10_001.0);
    }
}
