//! A close look at the lemma decoder's work on one word.

use super::batch::WIDE_MARGIN;
use super::beam::{Output, Search, SearchTree};
use super::query::Query;
use super::{Lemmatizer, PredictError, Task};
use crate::model::dropout::Dropout;

/// As many hypotheses as a person can follow.
const WIDTH: usize = 4;

impl Lemmatizer {
    /// Spells the lemma of `forms[word]` with the decoder alone, and keeps every step. Neither the
    /// lexicon nor the editor has a say, so the result can differ from [`analyze`](Self::analyze).
    ///
    /// The output starts with the `forced` symbols, each as a [`Node`](super::Node) names it, up to
    /// the first that cannot be written there. Without such a word or such a decoder, it is `None`.
    pub async fn decode(
        &self,
        forms: &[&str],
        word: usize,
        forced: &[String],
    ) -> Result<Option<SearchTree>, PredictError> {
        let Self {
            network,
            vocabulary,
            lexicon,
            ..
        } = self;
        let forms = self.normalize(forms);
        let mut place = word;
        let input = self.inputs(&forms).find(|input| {
            let later = place.checked_sub(input.words.len());
            place = later.unwrap_or(place);
            later.is_none()
        });
        let (Some(input), Some(decoder)) = (input, network.decoder(Task::Lemma)) else {
            return Ok(None);
        };
        let (dropout, cache) = (&mut Dropout::default(), self.cache.as_ref());
        let (encoded, _) = network.encode(&[input], vocabulary, lexicon, dropout, cache);
        let search = Search {
            decoder,
            alphabet: &vocabulary.alphabet,
            frame: network.frame(Task::Lemma),
            width: WIDTH,
            margin: WIDE_MARGIN,
            trace: false,
        };
        let goal = Query::new(&forms[word], &[], lexicon, vocabulary).unguided_goal();
        let score = |output: &Output| match network.reads_windows() {
            true => output.per_symbol(),
            false => output.log_probability,
        };
        let tree = search.explore(encoded.memory(&[place]), &goal, forced, score);
        tree.await.map(Some)
    }
}
