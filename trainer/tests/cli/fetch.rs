//! `trainer fetch`, against a server of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::common::{Outcome, Scratch, gzip};

const TREEBANK: &[(&str, &str)] = &[
    (
        "UD_Elvish-Toy-r9/qe_toy-ud-train.conllu",
        "1\tmae\tmae\tADV\t_\t_\t_\t_\t_\t_\n",
    ),
    ("UD_Elvish-Toy-r9/LICENSE.txt", "Share it alike.\n"),
    (
        "UD_Elvish-Toy-r9/README.md",
        "Genre: fiction\nLicense: CC BY-SA 4.0\n",
    ),
    ("UD_Elvish-Toy-r9/stats.xml", ""),
    ("UD_Elvish-Toy-r9/not-to-release/draft.conllu", ""),
    ("UD_Elvish-Toy-r9/../../outside.conllu", ""),
];

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, text) in files {
        let mut header = tar::Header::new_old();
        // `set_path` would refuse the path that climbs out.
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_size(text.len() as u64);
        header.set_cksum();
        builder.append(&header, text.as_bytes()).unwrap();
    }
    gzip(builder.into_inner().unwrap())
}

/// Fetches from a server that answers once. Gives the outcome and the request's first line.
fn fetch(scratch: &Scratch, arguments: &str, head: String, body: Vec<u8>) -> (Outcome, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (sender, request) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        sender.send(lines[0].clone()).unwrap();
        stream.write_all(&[format!("HTTP/1.1 {head}\r\n\r\n").into_bytes(), body].concat())
    });
    let outcome = scratch.run(&format!("fetch {arguments} --base-url http://{address}"));
    (outcome, request.try_recv().unwrap_or_default())
}

fn ok(length: usize) -> String {
    format!("200 OK\r\nContent-Length: {length}")
}

#[test]
fn a_treebank_arrives_with_its_licence_and_nothing_else() {
    let scratch = Scratch::new();
    let body = archive(TREEBANK);
    let (outcome, request) = fetch(&scratch, "UD_Elvish-Toy --release r9", ok(body.len()), body);
    let outcome = outcome.success();
    assert_eq!(request, "GET /UD_Elvish-Toy/archive/r9.tar.gz HTTP/1.1");
    assert!(
        outcome
            .stderr
            .contains("Licence: CC BY-SA 4.0\n  Share it alike.")
    );
    assert_eq!(scratch.list("."), ["UD_Elvish-Toy"]);
    assert_eq!(
        scratch.list("UD_Elvish-Toy"),
        ["LICENSE.txt", "README.md", "qe_toy-ud-train.conllu"]
    );
    assert_eq!(
        scratch.read("UD_Elvish-Toy/qe_toy-ud-train.conllu"),
        TREEBANK[0].1
    );
}

#[test]
fn the_latest_release_fills_an_empty_folder() {
    let scratch = Scratch::new();
    let body = archive(&TREEBANK[..1]);
    let (outcome, request) = fetch(&scratch, "Elvish-Toy --out .", ok(body.len()), body);
    assert!(outcome.success().stderr.contains("none is stated"));
    assert_eq!(request, "GET /UD_Elvish-Toy/archive/master.tar.gz HTTP/1.1");
    assert_eq!(scratch.list("."), ["qe_toy-ud-train.conllu"]);
}

#[test]
fn a_failed_download_leaves_nothing() {
    let whole = archive(TREEBANK);
    let (half, no_checksum) = (
        whole[..whole.len() / 2].to_vec(),
        whole[..whole.len() - 8].to_vec(),
    );
    let no_corpus = archive(&TREEBANK[1..]);
    for (head, body, cause) in [
        (
            "404 Not Found\r\nContent-Length: 0".to_owned(),
            Vec::new(),
            "no such treebank or release",
        ),
        (ok(whole.len()), half, "cannot download"),
        (ok(no_checksum.len()), no_checksum, "cannot unpack"),
        (ok(15), b"<html>Hi</html>".to_vec(), "cannot unpack"),
        (ok(no_corpus.len()), no_corpus, "no CoNLL-U files"),
    ] {
        let scratch = Scratch::new();
        fetch(&scratch, "UD_Elvish-Toy", head, body)
            .0
            .failure(cause);
        assert_eq!(scratch.list("."), [""; 0]);
    }
}

#[test]
fn a_bad_name_or_a_folder_in_use_is_refused_before_any_request() {
    let scratch = Scratch::new();
    scratch.write("notes.txt", "mine");
    for (arguments, cause) in [
        ("../UD_Elvish-Toy", "only letters"),
        ("UD_Elvish-Toy --out .", "already exists"),
    ] {
        let (outcome, request) = fetch(&scratch, arguments, ok(0), Vec::new());
        outcome.failure(cause);
        assert_eq!(request, "");
    }
    assert_eq!(scratch.read("notes.txt"), "mine");
}
