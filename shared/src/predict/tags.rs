//! The part of speech of each word in a batch.

use super::batch::{Batch, Verdict};
use super::beam::{Goal, read};
use super::{PredictError, Step, Task, Trace};
use crate::model::input::Input;
use crate::model::tagger::{Tagging, neighbours};
use crate::model::tensors::Table;
use crate::model::vocabulary::likeliest;

impl Batch<'_> {
    /// The default model's tags and features.
    pub async fn name_tags(
        &self,
        tagging: Tagging,
        beliefs: &Table,
        inputs: &[Input<'_>],
        verdicts: &mut [Verdict],
    ) -> Result<(), PredictError> {
        let vocabulary = &self.lemmatizer.vocabulary;
        let groups = vocabulary.feature_groups();
        let attention = if self.options.attention {
            Some(read(tagging.attention).await?)
        } else {
            None
        };
        let places = inputs
            .iter()
            .flat_map(|input| input.words.clone().map(move |place| (input, place)));
        for (word, (Verdict { analysis, .. }, (input, place))) in
            verdicts.iter_mut().zip(places).enumerate()
        {
            let (tags, features) = beliefs.row(word).split_at(vocabulary.tags.len());
            let tag = likeliest(tags);
            let name = &vocabulary.tags[tag];
            analysis.upos = Some(name.clone());
            analysis.feats =
                (!features.is_empty()).then(|| vocabulary.spell_features(&groups, features));
            analysis.traces.extend(attention.as_ref().map(|attention| {
                let [before, after] =
                    neighbours(place, &input.words).map(|side| input.forms[side].iter().cloned());
                let source: Vec<String> = before.chain(self.labels(word)).chain(after).collect();
                let step = Step {
                    symbol: name.clone(),
                    probability: tags[tag],
                    attention: attention.row(word)[..source.len()].to_vec(),
                };
                Trace {
                    task: Task::Pos,
                    output: name.clone(),
                    source,
                    steps: vec![step],
                }
            }));
        }
        Ok(())
    }

    /// The papers' tags. Only real tags are followed, so the decoder cannot misspell one.
    pub async fn spell_tags(&self, verdicts: &mut [Verdict]) -> Result<(), PredictError> {
        let words: Vec<usize> = (0..verdicts.len()).collect();
        let goals: Vec<Goal> = words
            .iter()
            .map(|_| Goal {
                max_length: 0,
                guides: self.lemmatizer.vocabulary.tags.clone(),
            })
            .collect();
        for (word, outputs) in self
            .search(Task::Pos, &words, &goals, 0, self.margin())
            .await?
            .into_iter()
            .enumerate()
        {
            verdicts[word].analysis.upos = Some(outputs[0].text.clone());
            verdicts[word]
                .analysis
                .traces
                .extend(self.trace(Task::Pos, word, &outputs[0]));
        }
        Ok(())
    }
}
