//! The lemma of each word in a batch: from the user's overrides, the lexicon, a copy, the editor
//! or the decoder.

use unicode_normalization::UnicodeNormalization;

use super::batch::{Batch, Verdict, WIDE_MARGIN};
use super::beam::{Goal, Output};
use super::edits::Opinion;
use super::guards::is_own_lemma;
use super::query::Query;
use super::ranker::{Ballot, Cue, Ranker};
use super::{Alternative, Analysis, Origin, PredictError, Task};
use crate::model::vocabulary::likeliest;
use crate::text::without_markup;

/// The widest beam that a search for alternatives uses.
const MAX_WIDTH: usize = 32;

/// The confidence from which the editor's lemma stands without the decoder's opinion. On dev,
/// asking the decoder about more words costs time and changes accuracy by about 0.01 points.
const SURE: f32 = 0.6;

impl Verdict {
    fn declare(&mut self, ballot: Ballot, (winner, confidence): (usize, f32), origin: Origin) {
        let analysis = &mut self.analysis;
        analysis.lemma = Some(ballot.candidates[winner].0.clone());
        (analysis.confidence, analysis.origin, self.ballot) = (confidence, origin, ballot);
    }
}

/// Lemmas that differed in their markup alone become one.
fn remove_markup(analysis: &mut Analysis, form: &str) {
    let Some(lemma) = &mut analysis.lemma else {
        return;
    };
    *lemma = without_markup(lemma, form);
    for mut other in std::mem::take(&mut analysis.alternatives) {
        other.lemma = without_markup(&other.lemma, form);
        let is_new = |own: &Alternative| own.lemma != other.lemma;
        if other.lemma != *lemma && analysis.alternatives.iter().all(is_new) {
            analysis.alternatives.push(other);
        }
    }
}

impl Batch<'_> {
    pub async fn lemmatize(&self, verdicts: &mut [Verdict]) -> Result<(), PredictError> {
        let is_guided = !self.lemmatizer.network.reads_windows();
        for (verdict, query) in verdicts.iter_mut().zip(&self.queries) {
            if let Some(ballot) = is_guided.then(|| query.settled()).flatten() {
                self.elect(verdict, ballot, Origin::Lexicon);
            } else if is_own_lemma(query.form) {
                self.copy(verdict, query);
            }
        }

        let is_open = |verdict: &Verdict| verdict.analysis.lemma.is_none();
        let edited: Vec<usize> = (0..verdicts.len())
            .filter(|&word| is_open(&verdicts[word]))
            .collect();
        let opinions = self.edit(&edited).await?;
        let opinion = |word: usize| {
            let place = edited.binary_search(&word).ok()?;
            Some(
                opinions
                    .as_ref()?
                    .of(place, self.queries[word].form, &self.lemmatizer.vocabulary),
            )
        };
        for &word in &edited {
            if let Some(opinion) = opinion(word) {
                self.try_editor(&self.queries[word], opinion, &mut verdicts[word]);
            }
        }

        let wants_decoder = |word: &usize| is_open(&verdicts[*word]) || self.options.attention;
        let words: Vec<usize> = (0..verdicts.len()).filter(wants_decoder).collect();
        let goal = |&word: &usize| match is_guided {
            true => self.queries[word].goal(),
            false => self.queries[word].unguided_goal(),
        };
        let goals: Vec<Goal> = words.iter().map(goal).collect();
        let width = self.lemmatizer.config.beam;
        let searches = self.search(Task::Lemma, &words, &goals, width, self.margin());
        for (&word, outputs) in words.iter().zip(searches.await?) {
            self.choose(word, outputs, opinion(word), &mut verdicts[word]);
        }

        if self.options.alternatives > 0 {
            // A search of its own, so that asking for alternatives cannot change the lemma.
            let words: Vec<usize> = (0..verdicts.len())
                .filter(|&word| !is_own_lemma(self.queries[word].form))
                .collect();
            let goals: Vec<Goal> = words.iter().map(goal).collect();
            let width = self
                .lemmatizer
                .config
                .beam
                .max(self.options.alternatives.saturating_add(1).min(MAX_WIDTH));
            for (&word, outputs) in words.iter().zip(
                self.search(Task::Lemma, &words, &goals, width, WIDE_MARGIN)
                    .await?,
            ) {
                self.offer_alternatives(word, outputs, opinion(word), &mut verdicts[word].analysis);
            }
        }

        for (verdict, query) in verdicts.iter_mut().zip(&self.queries) {
            if !self.options.markup {
                remove_markup(&mut verdict.analysis, query.form);
            }
            self.lemmatizer
                .overrides
                .apply(query.form, &query.folded, &mut verdict.analysis);
        }
        Ok(())
    }

    /// A ballot's likeliest candidate, and the probability that it is right.
    fn count(&self, ballot: &Ballot, ranker: &Ranker) -> (usize, f32) {
        let probabilities = ranker.probabilities(ballot);
        // The papers' model has made its choice, and the ranker only adds the confidence.
        let winner = if self.lemmatizer.network.reads_windows() {
            0
        } else {
            likeliest(&probabilities[..ballot.candidates.len()])
        };
        // A model trained under a protocol that ignores case is right in any capitalisation.
        let fold = |index: usize| {
            self.lemmatizer
                .info
                .protocol
                .fold(&ballot.candidates[index].0)
        };
        let agreeing = (0..ballot.candidates.len())
            .filter(|&index| index == winner || fold(index) == fold(winner));
        let confidence: f32 = agreeing.map(|index| probabilities[index]).sum();
        (winner, confidence.min(1.0))
    }

    /// Gives the word the ballot's likeliest candidate, and returns which that is.
    fn elect(&self, verdict: &mut Verdict, ballot: Ballot, origin: Origin) -> usize {
        let result @ (winner, _) = self.count(&ballot, &self.lemmatizer.ranker);
        verdict.declare(ballot, result, origin);
        winner
    }

    /// Settles a word with one of the editor's lemmas, if that is all but certain.
    fn try_editor(&self, query: &Query, opinion: Opinion, verdict: &mut Verdict) {
        let mut outputs = opinion.outputs(query.lemmas().map(|(_, lemma)| lemma));
        outputs.retain(|output| query.is_plausible(&output.text));
        if outputs.is_empty() {
            return;
        }
        let ballot = query.ballot(&outputs, None);
        match self.count(&ballot, &self.lemmatizer.edit_ranker) {
            result @ (_, confidence) if confidence >= SURE => {
                verdict.declare(ballot, result, Origin::Editor)
            }
            _ => verdict.draft = Some(ballot),
        }
    }

    fn copy(&self, verdict: &mut Verdict, query: &Query) {
        self.elect(
            verdict,
            Ballot::single(
                query.form,
                [(Cue::Copy, f32::from(is_own_lemma(query.form)))],
            ),
            Origin::Copy,
        );
    }

    /// Settles a word that has no lemma yet from the decoder's outputs, and records the trace.
    fn choose(
        &self,
        word: usize,
        mut outputs: Vec<Output>,
        editor: Option<Opinion>,
        verdict: &mut Verdict,
    ) {
        let query = &self.queries[word];
        let mut trace = self.trace(Task::Lemma, word, &outputs[0]);
        if verdict.analysis.lemma.is_none() {
            outputs.retain(|output| query.is_plausible(&output.text));
            if outputs.is_empty() {
                self.copy(verdict, query);
            } else {
                let winner = self.elect(verdict, query.ballot(&outputs, editor), Origin::Decoder);
                trace = self.trace(Task::Lemma, word, &outputs[winner]);
            }
        }
        verdict.analysis.traces.extend(trace);
    }

    /// Shares the probability that the lemma is wrong among the other outputs and "none of these".
    fn offer_alternatives(
        &self,
        word: usize,
        mut outputs: Vec<Output>,
        editor: Option<Opinion>,
        analysis: &mut Analysis,
    ) {
        let query = &self.queries[word];
        outputs.retain(|output| {
            query.is_plausible(&output.text) && query.is_worth_offering(output, analysis.origin)
        });
        let mut ballot = query.ballot(&outputs, editor);
        ballot.candidates.retain(|(lemma, _)| {
            analysis
                .lemma
                .as_ref()
                .is_none_or(|chosen| !chosen.nfc().eq(lemma.chars()))
        });
        let shares = self.lemmatizer.ranker.probabilities(&ballot);
        let alternatives = ballot.candidates.into_iter().zip(shares);
        analysis.alternatives = alternatives
            .map(|((lemma, _), share)| Alternative {
                lemma,
                confidence: share * (1.0 - analysis.confidence),
            })
            .collect();
        analysis
            .alternatives
            .sort_by(|left, right| right.confidence.total_cmp(&left.confidence));
        analysis.alternatives.truncate(self.options.alternatives);
    }
}
