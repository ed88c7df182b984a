//! Times one job through the Rust API, once and on one thread, and prints the result as JSON.
//! `scripts/benchmark` runs it in a fresh process each time, so that no cache is warm.

use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use cpu_time::ProcessTime;
use lemmascope::Device;
use lemmascope::bundle::{BUILT_IN_ENGLISH, Info};
use lemmascope::corpus::{
    ConlluReader, Format, Protocol, ReadError, Record, Sentence, TableOptions, TableReader,
    WriteOptions, Writer, read_conllu,
};
use lemmascope::model::Preset;
use lemmascope::predict::{Analysis, Lemmatizer, Options, Task};
use lemmascope::train::{Corpus, Recipe, Trainer};
use pollster::block_on;
use serde_json::json;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Args {
    job: Job,
    /// CoNLL-U, or raw text for `tokenize`
    file: PathBuf,
    /// A model file [default: the built-in English model]
    #[arg(long)]
    model: Option<PathBuf>,
    /// Where `train-thesis` computes
    #[arg(long, value_enum, default_value_t = Backend::Cpu)]
    device: Backend,
    /// The words in one of its steps
    #[arg(long, default_value_t = 60)]
    batch: usize,
    /// The steps that are timed
    #[arg(long, default_value_t = 50)]
    steps: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Backend {
    Cpu,
    #[cfg(feature = "wgpu")]
    Wgpu,
    #[cfg(feature = "cuda")]
    Cuda,
}

#[derive(Clone, Copy, ValueEnum)]
enum Job {
    /// Analyse all the sentences in one call
    Analyze,
    /// Analyse each sentence in a call of its own
    AnalyzeEach,
    Tokenize,
    ReadConllu,
    ReadTable,
    /// Write the lines that were read, with new annotation
    RewriteConllu,
    WriteConllu,
    WriteTable,
    WriteJsonl,
    /// Read a corpus, and do all that comes before the first step of training
    SetUp,
    /// Train the thesis preset for an epoch, on lemmas alone
    TrainThesis,
}

fn main() -> Result<()> {
    let args = Args::parse();
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()?;
    let text = fs::read_to_string(&args.file)?;
    let model = || -> Result<Lemmatizer> {
        let file = args.model.as_ref().map(fs::read).transpose()?;
        let bytes = file.as_deref().unwrap_or(BUILT_IN_ENGLISH);
        Ok(Lemmatizer::from_bytes(bytes, &Device::flex())?)
    };
    match args.job {
        Job::Analyze => analyze(&model()?, &text, usize::MAX),
        Job::AnalyzeEach => analyze(&model()?, &text, 1),
        Job::Tokenize => {
            let model = model()?;
            time(|| Ok(words(&model.tokenizer().split(&text))))
        }
        Job::ReadConllu => time(|| read(ConlluReader::new(text.as_bytes()))),
        Job::ReadTable => {
            let table = Annotated::new(&text)?.write(Format::Tsv);
            time(|| read(TableReader::new(table.as_bytes(), &TableOptions::default())))
        }
        Job::RewriteConllu => Annotated::new(&text)?.time(Format::Conllu),
        Job::WriteConllu => Annotated::new(&text)?.without_lines().time(Format::Conllu),
        Job::WriteTable => Annotated::new(&text)?.without_lines().time(Format::Tsv),
        Job::WriteJsonl => Annotated::new(&text)?.without_lines().time(Format::Jsonl),
        Job::SetUp => time(|| set_up(&text)),
        Job::TrainThesis => train_thesis(&text, &args),
    }
}

/// Prints how many words the work says it did, and the time that it took.
fn time(work: impl FnOnce() -> Result<usize>) -> Result<()> {
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    let words = work()?;
    let [cpu, wall] = [cpu.elapsed(), wall.elapsed()].map(|time| time.as_secs_f64());
    println!("{}", json!({ "words": words, "cpu": cpu, "wall": wall }));
    Ok(())
}

fn words(sentences: &[Sentence]) -> usize {
    sentences.iter().map(|sentence| sentence.words.len()).sum()
}

fn analyze(model: &Lemmatizer, conllu: &str, sentences_per_call: usize) -> Result<()> {
    let sentences = read_conllu(conllu)?;
    let forms: Vec<_> = sentences.iter().map(Sentence::forms).collect();
    time(|| {
        for call in forms.chunks(sentences_per_call) {
            black_box(block_on(model.analyze(call, &Options::default()))?);
        }
        Ok(words(&sentences))
    })
}

fn read(records: impl Iterator<Item = Result<Record, ReadError>>) -> Result<usize> {
    records.map(|record| Ok(record?.sentence.words.len())).sum()
}

/// Records with their gold annotation in the place of a model's.
struct Annotated(Vec<(Record, Vec<Analysis>)>);

impl Annotated {
    fn new(conllu: &str) -> Result<Self> {
        let annotate = |record: Record| {
            let analyses = record.sentence.words.iter().map(|word| Analysis {
                lemma: word.lemma.clone().or(Some(word.form.clone())),
                upos: word.upos.clone(),
                feats: word.feats.clone().or(Some("_".into())),
                confidence: 0.987,
                ..Analysis::default()
            });
            let analyses = analyses.collect();
            (record, analyses)
        };
        let records = ConlluReader::new(conllu.as_bytes()).map(|record| record.map(annotate));
        Ok(Self(records.collect::<Result<_, _>>()?))
    }

    /// The same sentences, as if they came from raw text.
    fn without_lines(self) -> Self {
        let strip = |(record, analyses): (Record, _)| (record.sentence.into(), analyses);
        Self(self.0.into_iter().map(strip).collect())
    }

    fn write(&self, format: Format) -> String {
        let options = WriteOptions {
            format,
            ..WriteOptions::default()
        };
        let (mut writer, mut out) = (Writer::new(options, &self.0[0].1[0]), String::new());
        for (record, analyses) in &self.0 {
            writer.write(record, analyses, &mut out);
        }
        out
    }

    fn time(&self, format: Format) -> Result<()> {
        time(|| {
            black_box(self.write(format));
            Ok(self.0.iter().map(|(_, analyses)| analyses.len()).sum())
        })
    }
}

fn set_up(conllu: &str) -> Result<usize> {
    let corpus = Corpus {
        train: read_conllu(conllu)?,
        ..Corpus::default()
    };
    let size = corpus.size();
    let recipe = Recipe::preset(Preset::Default, size);
    // Training would go on from here, so taking it all apart is not part of the job.
    std::mem::forget(Trainer::new(
        recipe,
        Info::default(),
        corpus,
        &Device::flex(),
    )?);
    Ok(size)
}

fn train_thesis(conllu: &str, args: &Args) -> Result<()> {
    let device = match args.device {
        Backend::Cpu => Device::flex(),
        #[cfg(feature = "wgpu")]
        Backend::Wgpu => Device::wgpu_options().init()?,
        #[cfg(feature = "cuda")]
        Backend::Cuda => Device::cuda(0),
    };
    let size = args.steps * args.batch;
    let corpus = Corpus {
        train: Protocol::Thesis.head(read_conllu(conllu)?, size),
        dev: Some(Vec::new()),
        ..Corpus::default()
    };
    let mut recipe = Recipe::preset(Preset::Thesis, size);
    (recipe.batch, recipe.model.tasks) = (args.batch, vec![Task::Lemma]);
    let info = Info {
        preset: Preset::Thesis,
        protocol: Protocol::Thesis,
        ..Info::default()
    };
    let mut trainer = Trainer::new(recipe, info, corpus, &device)?;
    let words = trainer.model().info().training_words;
    // An epoch ends by reading its loss, and so waits for the device.
    let mut epoch = || {
        while block_on(trainer.step())?.is_none() {}
        Ok(words)
    };
    // A GPU compiles its kernels in the first.
    if args.device != Backend::Cpu {
        epoch()?;
    }
    time(epoch)
}
