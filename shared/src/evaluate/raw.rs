//! Scoring from raw text, so that the tokenizer's mistakes count too.

use serde::Serialize;

use super::alignment::{Division, align, shared_spans};
use super::threads;
use crate::corpus::{Sentence, Word};
use crate::predict::{Analysis, Lemmatizer, Options, PredictError};
use crate::tokenize::Written;

/// F1 scores in percent, as the CoNLL 2018 shared task defines them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RawScores {
    /// The number of gold words.
    pub words: usize,
    /// Of sentences.
    pub sentence: f64,
    /// Of written tokens.
    pub token: f64,
    /// Of words, with those of multiword tokens.
    pub word: f64,
    /// Of words with their lemmas, if the model and the gold data both have lemmas. Where a gold
    /// word has none, any lemma is right.
    pub lemma: Option<f64>,
    /// Of words with their tags, in the same way.
    pub upos: Option<f64>,
}

/// Scores the model's analysis of the gold sentences' text. That text has a space between
/// sentences, and a blank line only where the corpus marks a new paragraph or document.
pub async fn evaluate_raw(
    lemmatizer: &Lemmatizer,
    gold: &[Sentence],
) -> Result<RawScores, PredictError> {
    let written = Written::new(gold);
    let found = lemmatizer.tokenizer().split(&written.text);
    let analyses = threads::analyze(lemmatizer, &found, &Options::default()).await?;
    Ok(score(
        &Division::new(gold, &written.spans),
        &Division::found(&found),
        &analyses,
    ))
}

fn score(gold: &Division, found: &Division, analyses: &[Analysis]) -> RawScores {
    type Field<T> = fn(&T) -> &Option<String>;
    let f1 = |right: usize, both: usize| 200.0 * right as f64 / both.max(1) as f64;
    let spans_f1 = |gold, found| f1(shared_spans(gold, found), gold.len() + found.len());
    let pairs = align(&gold.words, &found.words);
    let words = gold.words.len() + found.words.len();
    let field_f1 = |of_word: Field<Word>, of_analysis: Field<Analysis>| {
        let is_scored = gold.words.iter().any(|it| of_word(it.word).is_some())
            && analyses.iter().any(|it| of_analysis(it).is_some());
        let right = pairs.iter().filter(|&&[in_gold, in_found]| {
            let expected = of_word(gold.words[in_gold].word);
            expected.is_none() || expected == of_analysis(&analyses[in_found])
        });
        is_scored.then(|| f1(right.count(), words))
    };
    RawScores {
        words: gold.words.len(),
        sentence: spans_f1(&gold.sentences, &found.sentences),
        token: spans_f1(&gold.tokens, &found.tokens),
        word: f1(pairs.len(), words),
        lemma: field_f1(|word| &word.lemma, |analysis| &analysis.lemma),
        upos: field_f1(|word| &word.upos, |analysis| &analysis.upos),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::read_conllu;

    /// Rows of ID, form and lemma, with `;` for a line end.
    fn corpus(rows: &str) -> Vec<Sentence> {
        let line = |row: &str| match row {
            _ if row.is_empty() || row.starts_with('#') => format!("{row}\n"),
            _ => row.replace(' ', "\t") + &"\t_".repeat(7) + "\n",
        };
        read_conllu(&String::from_iter(rows.split(';').map(line))).unwrap()
    }

    /// Scores one corpus against another of the same text.
    fn compare(gold: &str, found: &str) -> RawScores {
        let (gold, found) = (corpus(gold), corpus(found));
        let analyses = found.iter().flat_map(|it| &it.words).map(|word| Analysis {
            lemma: word.lemma.clone(),
            ..Analysis::default()
        });
        score(
            &Division::new(&gold, &Written::new(&gold).spans),
            &Division::new(&found, &Written::new(&found).spans),
            &Vec::from_iter(analyses),
        )
    }

    #[test]
    fn scores_match_a_count_by_hand() {
        let scores = compare(
            "# text = a b.;1 a x;2 b y;3 . .;;1 c _;2 d z;;1 e e",
            "1 a x;2 b. y;3 c q;4 d q;;1 e e",
        );
        // Of 3 and 2 sentences 1 is shared, and of 6 and 5 words 4. Of those, d has a wrong lemma.
        let expected = RawScores {
            words: 6,
            sentence: 200.0 / 5.0,
            token: 800.0 / 11.0,
            word: 800.0 / 11.0,
            lemma: Some(600.0 / 11.0),
            upos: None,
        };
        assert_eq!(scores, expected);
    }

    #[test]
    fn words_of_multiword_tokens_match_by_their_forms() {
        let gold = "1-3 abc _;1 a a;2 b b;3 c c;4 d d";
        let words = |found| compare(gold, found).word;
        assert_eq!(words("# text = abc d;1 a a;2 b b;3 c c;4 d d"), 100.0);
        assert_eq!(words("1-2 abc _;1 A a;2 C c;3 d d"), 600.0 / 7.0);
        assert_eq!(words("1 abc a;2 d d"), 200.0 / 6.0);
        assert_eq!(compare(gold, "1 abc a;2 d d").token, 100.0);
    }

    #[test]
    fn the_text_shows_paragraphs_but_not_sentence_ends() {
        let gold = corpus("# newdoc;1 a a;;1 b b;;# newpar;# text = c  d;1 c c;2 d d");
        assert_eq!(Written::new(&gold).text, "a b\n\nc  d");
    }
}
