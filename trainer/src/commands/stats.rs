//! `trainer stats`: describes a corpus.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;
use lemmascope::corpus::{Protocol, Sentence, Word};
use serde::Serialize;

use crate::files::ReadArgs;
use crate::protocol::SelectionArgs;
use crate::terminal::{self, percent};

#[derive(clap::Args)]
pub struct Args {
    /// The corpus: CoNLL-U or tables, taken together
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// A training corpus, against which to count unseen and ambiguous words
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadArgs,
}

/// Counts, and rates as percentages.
#[derive(Serialize)]
struct Stats<'a> {
    sentences: usize,
    words: usize,
    types: usize,
    lemmas: usize,
    missing_lemmas: usize,
    missing_tags: usize,
    copy: Option<f64>,
    unseen: Option<f64>,
    ambiguous: Option<f64>,
    tags: BTreeMap<&'a str, usize>,
}

pub fn run(args: &Args) -> Result<()> {
    let paths: Vec<_> = args.files.iter().chain(&args.against).collect();
    let mut corpora = args.reading.read_corpora(&paths)?;
    let against = corpora.pop_if(|_| args.against.is_some());
    let corpus = args.selection.head(corpora.into_iter().flatten().collect());
    let stats = Stats::of(&corpus, against.as_deref(), args.selection);
    if args.json {
        terminal::print_json(&stats)
    } else {
        terminal::print(&stats.table())
    }
}

fn kept_words(corpus: &[Sentence], protocol: Protocol) -> impl Iterator<Item = &Word> {
    corpus
        .iter()
        .flat_map(|sentence| &sentence.words)
        .filter(move |word| protocol.keeps(word))
}

/// The lemmas of each form, both as the protocol compares them.
fn lemmas_by_form<'a>(
    words: impl Iterator<Item = &'a Word>,
    protocol: Protocol,
) -> HashMap<Cow<'a, str>, HashSet<Cow<'a, str>>> {
    let mut forms = HashMap::<_, HashSet<_>>::new();
    for word in words {
        let lemma = word.lemma.as_deref().map(|lemma| protocol.fold(lemma));
        forms
            .entry(protocol.fold(&word.form))
            .or_default()
            .extend(lemma);
    }
    forms
}

fn rate(outcomes: impl Iterator<Item = bool>) -> Option<f64> {
    let (hits, total) = outcomes.fold((0, 0), |(hits, total), hit| {
        (hits + u32::from(hit), total + 1)
    });
    (total > 0).then(|| 100.0 * f64::from(hits) / f64::from(total))
}

impl<'a> Stats<'a> {
    fn of(corpus: &'a [Sentence], against: Option<&[Sentence]>, selection: SelectionArgs) -> Self {
        let protocol = selection.protocol.into();
        let limit = selection.limit.map_or(usize::MAX, NonZeroUsize::get);
        let words: Vec<&Word> = kept_words(corpus, protocol).take(limit).collect();
        let forms = lemmas_by_form(words.iter().copied(), protocol);
        let other = against.map(|other| lemmas_by_form(kept_words(other, protocol), protocol));
        let known = other.as_ref().unwrap_or(&forms);
        let lemma_counts = || {
            words
                .iter()
                .map(|word| known.get(&protocol.fold(&word.form)).map(HashSet::len))
        };
        let is_copy =
            |word: &&Word| Some(protocol.fold(word.lemma.as_ref()?) == protocol.fold(&word.form));
        let mut tags = BTreeMap::new();
        for tag in words.iter().filter_map(|word| word.upos.as_deref()) {
            *tags.entry(tag).or_default() += 1;
        }
        Self {
            sentences: corpus.len(),
            words: words.len(),
            types: forms.len(),
            lemmas: forms.values().flatten().collect::<HashSet<_>>().len(),
            missing_lemmas: words.iter().filter(|word| word.lemma.is_none()).count(),
            missing_tags: words.iter().filter(|word| word.upos.is_none()).count(),
            copy: rate(words.iter().filter_map(is_copy)),
            unseen: against.and_then(|_| rate(lemma_counts().map(|count| count.is_none()))),
            ambiguous: rate(lemma_counts().map(|count| count > Some(1))),
            tags,
        }
    }

    fn table(&self) -> String {
        let number = |count: usize| HumanCount(count as u64).to_string();
        let share = |rate: f64| percent(Some(rate)) + "%";
        let counts = [
            ("Sentences", self.sentences),
            ("Words", self.words),
            ("Types (distinct forms)", self.types),
            ("Distinct lemmas", self.lemmas),
            ("Words without a lemma", self.missing_lemmas),
            ("Words without a tag", self.missing_tags),
        ];
        let rates = [
            ("Copy (the lemma is the form)", self.copy),
            ("Unseen (the form is new)", self.unseen),
            ("Ambiguous (the form has several lemmas)", self.ambiguous),
        ];
        let counts = counts
            .into_iter()
            .map(|(name, count)| vec![name.to_owned(), number(count)]);
        let rates = rates
            .into_iter()
            .filter_map(|(name, rate)| Some(vec![name.to_owned(), share(rate?)]));
        let mut tags = Vec::from_iter(&self.tags);
        tags.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
        let tags = tags.into_iter().map(|(&tag, &count)| {
            vec![
                tag.to_owned(),
                number(count),
                share(100.0 * count as f64 / self.words as f64),
            ]
        });
        let parts = [Vec::from_iter(counts.chain(rates)), tags.collect()]
            .map(|rows| terminal::table(&rows, 1));
        parts.join("\n").trim_end().to_owned() + "\n"
    }
}
