//! `trainer fetch`: downloads a Universal Dependencies treebank.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;

use crate::progress::Progress;
use crate::terminal::{self, note, printable};

/// The most that an archive, or what is taken from it, may hold. It is far above any treebank.
const MAX_BYTES: u64 = 8 << 30;
const LICENCE_LINES: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Its repository, such as UD_Croatian-SET, as listed at https://universaldependencies.org
    #[arg(value_parser = parse_name)]
    treebank: String,
    /// A release, such as r2.16 [default: the latest]
    #[arg(long, value_parser = parse_name)]
    release: Option<String>,
    /// The folder to create [default: the treebank's name]
    #[arg(long, short, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Where the repositories are, for a mirror that serves TREEBANK/archive/RELEASE.tar.gz
    #[arg(
        long,
        value_name = "URL",
        default_value = "https://github.com/UniversalDependencies"
    )]
    base_url: String,
}

/// A name goes into an address and a path, so it may hold nothing that has a meaning there.
fn parse_name(name: &str) -> Result<String> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    ensure!(
        is_plain,
        "expected only letters, digits, and _ - . between them"
    );
    Ok(name.to_owned())
}

pub fn run(args: &Args) -> Result<()> {
    let name = if args.treebank.starts_with("UD_") {
        args.treebank.clone()
    } else {
        format!("UD_{}", args.treebank)
    };
    let release = match &args.release {
        Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => format!("r{number}"),
        Some(release) => release.clone(),
        // UD works on `dev`, and moves `master` only at a release.
        None => "master".to_owned(),
    };
    let out = args.out.clone().unwrap_or_else(|| PathBuf::from(&name));
    let is_free = !out.exists()
        || out
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        is_free,
        "{} already exists; remove it, or choose another folder with --out",
        out.display()
    );

    let url = format!(
        "{}/{name}/archive/{release}.tar.gz",
        args.base_url.trim_end_matches('/')
    );
    let archive = download(&url, &name).with_context(|| format!("cannot download {url}"))?;
    let files = unpack(archive, &out)
        .with_context(|| format!("cannot unpack {url} into {}", out.display()))?;
    note(&licence(&out, &files));
    let paths = files
        .iter()
        .map(|file| format!("{}\n", out.join(file).display()));
    terminal::print(&paths.collect::<String>())
}

/// Downloads into a file that has no name, and so leaves nothing behind however we are stopped.
fn download(url: &str, label: &str) -> Result<File> {
    let request = ureq::get(url)
        .config()
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(120)))
        .build();
    let body = match request.call() {
        Err(ureq::Error::StatusCode(404)) => bail!(
            "there is no such treebank or release (404); https://universaldependencies.org lists them"
        ),
        response => response?.into_body(),
    };
    let progress = Progress::new(label, body.content_length().unwrap_or(0) as usize);
    let mut reader = body.into_with_config().limit(MAX_BYTES).reader();
    let mut file = tempfile::tempfile()?;
    let mut chunk = vec![0; 64 << 10];
    while let length @ 1.. = reader.read(&mut chunk)? {
        file.write_all(&chunk[..length])?;
        progress.advance(length);
    }
    progress.finish();
    file.rewind()?;
    Ok(file)
}

/// Puts the archive's top-level corpus, licence and read-me files into `out`, once all are whole.
fn unpack(archive: File, out: &Path) -> Result<Vec<String>> {
    let out = std::path::absolute(out)?;
    // An empty folder is filled and not replaced, since a shell may be standing in it.
    let is_new = !out.exists();
    let parent = out.parent().filter(|_| is_new).unwrap_or(&out);
    fs::create_dir_all(parent)?;
    let staging = tempfile::tempdir_in(parent)?;
    let folder = staging.path().join("treebank");
    fs::create_dir(&folder)?;

    let mut files = Vec::new();
    let mut archive = tar::Archive::new(GzDecoder::new(archive).take(MAX_BYTES));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let Some(Ok(name)) = path.split_once('/').map(|(_, name)| parse_name(name)) else {
            continue;
        };
        let is_wanted =
            name.ends_with(".conllu") || name.starts_with("LICENSE") || name.starts_with("README");
        if is_wanted && entry.header().entry_type().is_file() {
            io::copy(&mut entry, &mut File::create(folder.join(&name))?)?;
            files.push(name);
        }
    }
    // gzip's checksum comes last, after the end of the archive proper.
    let mut rest = archive.into_inner();
    io::copy(&mut rest, &mut io::sink())?;
    ensure!(rest.limit() > 0, "it holds more than {MAX_BYTES} bytes");
    ensure!(
        files.iter().any(|name| name.ends_with(".conllu")),
        "it holds no CoNLL-U files"
    );
    files.sort();
    files.dedup();
    if is_new {
        fs::rename(folder, out)?;
    } else {
        for name in &files {
            fs::rename(folder.join(name), out.join(name))?;
        }
    }
    Ok(files)
}

/// The licence's name from the read-me's metadata, and the start of its text.
fn licence(folder: &Path, files: &[String]) -> String {
    let read = |prefix| {
        let path = folder.join(files.iter().find(|name| name.starts_with(prefix))?);
        Some((
            String::from_utf8_lossy(&fs::read(&path).ok()?).into_owned(),
            path,
        ))
    };
    let readme = read("README").unwrap_or_default().0;
    let name = readme
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix("License:"));
    let mut text = format!("Licence:{}", name.unwrap_or_default());
    match read("LICENSE") {
        Some((licence, path)) => {
            for line in licence
                .lines()
                .filter(|line| !line.trim().is_empty())
                .take(LICENCE_LINES)
            {
                text.extend(["\n  ", &printable(line)]);
            }
            text + &format!("\nThe whole licence is in {}.", path.display())
        }
        None if name.is_some() => text,
        None => text + " none is stated, so ask the treebank's authors before you use it.",
    }
}
