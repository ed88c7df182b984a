//! `trainer lemmatize` on input that is large, or that is still being typed.

use std::io::{BufRead, BufReader, Write};

use crate::common::Scratch;

#[test]
fn order_and_results_do_not_depend_on_the_threads() {
    let scratch = Scratch::with_model();
    scratch.write(
        "in.txt",
        (0..6000)
            .map(|number| format!("hens saw {number}\n"))
            .collect::<String>(),
    );
    let run = |threads: u8| {
        scratch.run(&format!(
            "lemmatize -m m in.txt --input lines --format text --threads {threads}"
        ))
    };
    let output = run(3).success().stdout;
    let numbers = output
        .lines()
        .map(|line| line.rsplit(' ').next().unwrap().parse::<usize>().unwrap());
    assert!(numbers.eq(0..6000));
    assert_eq!(run(1).success().stdout, output);
}

#[test]
fn no_word_of_a_huge_line_or_a_huge_word_is_lost() {
    let scratch = Scratch::with_model();
    let long_word = "x".repeat(100_000);
    let text = format!(
        "We saw. {} {long_word} Hens swim.",
        "the cats ran ".repeat(5000)
    );
    let output = scratch
        .write("in.txt", &text)
        .run("lemmatize -m m in.txt --format tsv")
        .success()
        .stdout;
    let forms: String = output
        .lines()
        .skip(1)
        .map(|line| line.split('\t').next().unwrap())
        .collect();
    assert!(forms == text.replace(' ', ""));
    assert!(output.contains(&format!("\n{long_word}\t{long_word}\t")));
}

/// If an answer never comes, this test hangs: no time limit would be right on every machine.
#[test]
fn each_line_is_answered_before_the_next_is_written() {
    let scratch = Scratch::with_model();
    let conllu = |form: &str| format!("1\t{form}\t_\t_\t_\t_\t_\t_\t_\t_\n\n");
    for (option, inputs) in [
        ("", ["7\n", "40\n"].map(str::to_owned)),
        ("--input lines", ["7\r\n", "40\r\n"].map(str::to_owned)),
        ("", ["7", "40"].map(conllu)),
    ] {
        let mut child = scratch
            .command(&format!("lemmatize -m m --format text {option}"))
            .spawn()
            .unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (input, lemma) in inputs.iter().zip(["7", "40"]) {
            child
                .stdin
                .as_ref()
                .unwrap()
                .write_all(input.as_bytes())
                .unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), lemma);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let scratch = Scratch::with_model();
    scratch.write("in.txt", "Hens swim. ".repeat(20_000));
    let mut child = scratch.command("lemmatize -m m in.txt").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(!String::from_utf8_lossy(&output.stderr).contains("error"));
}
