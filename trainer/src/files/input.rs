//! A file or standard input as a stream of UTF-8 that can tell when its writer has paused.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use lemmascope::corpus::Kind;

const CHUNK: usize = 16 << 10;

/// An open input. A thread of its own reads, unzips and decodes it.
pub struct Input {
    /// What to call it in messages.
    pub name: String,
    /// The lowercased extension under any `.gz`.
    extension: String,
    chunks: Receiver<io::Result<Vec<u8>>>,
    buffer: Vec<u8>,
    position: usize,
    failure: Option<io::Error>,
    /// Whether someone may be writing it as we read, unlike a file on disk.
    is_live: bool,
    bytes_read: Arc<AtomicUsize>,
}

impl Input {
    /// How long a pipe or terminal must be silent before we take it to be waiting for an answer.
    pub const PAUSE: Duration = Duration::from_millis(200);

    /// Opens a file, or standard input for `-`. A byte order mark overrules `encoding`.
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let extension = |path: &Path| {
            path.extension()
                .map(OsStr::to_string_lossy)
                .unwrap_or_default()
                .to_lowercase()
        };
        let is_gzip = extension(path) == "gz";
        let (name, is_live, raw): (_, _, Box<dyn Read + Send>) = if path == Path::new("-") {
            let is_file = Path::new("/dev/stdin").is_file();
            ("standard input".to_owned(), !is_file, Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            ensure!(!path.is_dir(), "{name} is a folder; name the files in it");
            let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
            (name, !path.is_file(), Box::new(file))
        };
        let extension = extension(&if is_gzip {
            path.with_extension("")
        } else {
            path.to_owned()
        });
        ensure!(
            !["xlsx", "xls", "ods", "docx", "odt", "pdf"].contains(&extension.as_str()),
            "{name} is not a text file; save it as UTF-8 text, or as CSV UTF-8 from a spreadsheet"
        );
        let bytes_read = Arc::default();
        let raw = Counted {
            inner: raw,
            count: Arc::clone(&bytes_read),
        };
        let (sender, chunks) = sync_channel(4);
        std::thread::spawn(move || {
            let outcome = match is_gzip {
                true => forward(MultiGzDecoder::new(raw), encoding, &sender),
                false => forward(raw, encoding, &sender),
            };
            if let Err(error) = outcome {
                let _ = sender.send(Err(error));
            }
        });
        Ok(Self {
            name,
            extension,
            chunks,
            buffer: Vec::new(),
            position: 0,
            failure: None,
            is_live,
            bytes_read,
        })
    }

    /// What it holds, going by its first lines and its name.
    pub fn kind(&mut self) -> Kind {
        while self.buffer.len() < CHUNK {
            let patience = (self.is_live && !self.buffer.is_empty()).then_some(Self::PAUSE);
            if self.receive(patience).is_err() {
                break;
            }
        }
        Kind::of(&self.extension, &String::from_utf8_lossy(&self.buffer))
    }

    /// Whether everything so far has been consumed, and nothing more comes within `patience`.
    /// A file on disk never pauses, so its result never depends on timing.
    pub fn pauses_for(&mut self, patience: Duration) -> bool {
        self.is_live
            && self.position == self.buffer.len()
            && self.receive(Some(patience)) == Err(RecvTimeoutError::Timeout)
    }

    /// How many bytes of the file, as it is on disk, were read since the last call.
    pub fn take_bytes_read(&self) -> usize {
        self.bytes_read.swap(0, Ordering::Relaxed)
    }

    fn receive(&mut self, patience: Option<Duration>) -> Result<(), RecvTimeoutError> {
        let chunk = match patience {
            Some(patience) => self.chunks.recv_timeout(patience)?,
            None => self.chunks.recv()?,
        };
        self.buffer.drain(..std::mem::take(&mut self.position));
        match chunk {
            Ok(chunk) => self.buffer.extend(chunk),
            Err(error) => self.failure = Some(error),
        }
        Ok(())
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.buffer.len() && self.receive(None).is_ok() {}
        match self.failure.take_if(|_| self.position == self.buffer.len()) {
            Some(error) => Err(error),
            None => Ok(&self.buffer[self.position..]),
        }
    }

    fn consume(&mut self, amount: usize) {
        self.position += amount;
    }
}

impl Read for Input {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(target)?;
        self.consume(length);
        Ok(length)
    }
}

/// Sends the input on as UTF-8, until it ends or nobody listens.
fn forward(
    raw: impl Read,
    encoding: Option<&'static Encoding>,
    sender: &SyncSender<io::Result<Vec<u8>>>,
) -> io::Result<()> {
    let mut raw = BufReader::with_capacity(CHUNK, raw);
    // The decoder waits for three bytes, which someone who typed a shorter line will not send.
    while let line @ ([b'\n'] | [0..0x80, b'\n']) = raw.fill_buf()? {
        let line = line.to_vec();
        raw.consume(line.len());
        let _ = sender.send(Ok(line));
    }
    let mut decoded = DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(raw);
    let mut chunk = vec![0; CHUNK];
    loop {
        let length = decoded.read(&mut chunk)?;
        if length == 0 || sender.send(Ok(chunk[..length].to_vec())).is_err() {
            return Ok(());
        }
    }
}

struct Counted<R> {
    inner: R,
    count: Arc<AtomicUsize>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(target)?;
        self.count.fetch_add(length, Ordering::Relaxed);
        Ok(length)
    }
}
