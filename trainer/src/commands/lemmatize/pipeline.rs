//! Analyzes batches on all threads while the next are read and the last are written.

use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::Result;
use lemmascope::predict::{Analysis, Lemmatizer, Options};

use super::batches::Batch;

/// A batch, with one analysis for each word of each record.
type Analyzed = (Batch, Vec<Vec<Analysis>>);

/// Hands each batch and its analyses to `consume`, in order, up to the first error.
pub fn annotate(
    lemmatizer: &Lemmatizer,
    options: &Options,
    batches: impl Iterator<Item = Result<Batch>>,
    mut consume: impl FnMut(Batch, Vec<Vec<Analysis>>) -> Result<()> + Send,
) -> Result<()> {
    // The queue holds a promise of each batch under way. It keeps their order and bounds memory.
    let (queue, promises) =
        sync_channel::<Receiver<Result<Analyzed>>>(rayon::current_num_threads());
    std::thread::scope(|threads| {
        let consumer = threads.spawn(move || {
            promises.into_iter().try_for_each(|promise| {
                let (batch, analyses) = promise.recv()??;
                consume(batch, analyses)
            })
        });
        let reading = rayon::in_place_scope(move |pool| {
            for batch in batches {
                let batch = batch?;
                let (result, promise) = sync_channel(1);
                if queue.send(promise).is_err() {
                    break;
                }
                // If the consumer has stopped, its own error says why.
                pool.spawn(move |_| drop(result.send(analyze(lemmatizer, options, batch))));
            }
            Ok(())
        });
        consumer
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .and(reading)
    })
}

fn analyze(lemmatizer: &Lemmatizer, options: &Options, batch: Batch) -> Result<Analyzed> {
    let sentences: Vec<_> = batch
        .records
        .iter()
        .map(|record| record.sentence.forms())
        .collect();
    let analyses = pollster::block_on(lemmatizer.analyze(&sentences, options))?;
    Ok((batch, analyses))
}
