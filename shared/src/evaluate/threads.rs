//! Analyses a corpus on all of the caller's threads.

use rayon::prelude::*;

use crate::corpus::Sentence;
use crate::predict::{Analysis, Lemmatizer, Options, PredictError};

/// A thread takes about this many words at a time.
const SHARE: usize = 1000;

/// The analysis of each word, in order, with the markup that gold lemmas have.
pub async fn analyze(
    lemmatizer: &Lemmatizer,
    sentences: &[Sentence],
    options: &Options,
) -> Result<Vec<Analysis>, PredictError> {
    let options = &Options {
        markup: true,
        ..*options
    };
    let mut words = 0;
    let is_full = |sentence: &Sentence| {
        words += sentence.words.len();
        let is_full = words >= SHARE;
        words = if is_full { 0 } else { words };
        is_full
    };
    let shares: Vec<Vec<_>> = (sentences.split_inclusive(is_full))
        .map(|share| share.iter().map(Sentence::forms).collect())
        .collect();
    let mut analyses = Vec::new();
    // A browser has one thread, and must not be blocked.
    if rayon::current_num_threads() == 1 {
        for share in &shares {
            analyses.push(lemmatizer.analyze(share, options).await?);
        }
    } else {
        analyses = (shares.par_iter().with_max_len(1))
            .map(|share| pollster::block_on(lemmatizer.analyze(share, options)))
            .collect::<Result<_, _>>()?;
    }
    Ok(analyses.into_iter().flatten().flatten().collect())
}
