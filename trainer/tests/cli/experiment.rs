//! `trainer experiment`, with networks that train in a moment.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::common::{Scratch, fixture, gzip};
use crate::report::Tables;

/// A folder with the treebank `xx`, and a grid of these lists for a tiny network.
fn study(lists: &str, recipe: &str) -> Scratch {
    let scratch = Scratch::new();
    treebank(&scratch, "xx/", "");
    write_grid(&scratch, lists, recipe);
    scratch
}

fn write_grid(scratch: &Scratch, lists: &str, recipe: &str) {
    let tiny = fs::read_to_string(fixture("tiny.toml")).unwrap();
    let tiny = tiny.replace("[model]", "[recipe.model]");
    scratch.write("grid.toml", format!("{lists}\n[recipe]\n{recipe}\n{tiny}"));
}

/// Writes the three splits, with `start` before each one's name.
fn treebank(scratch: &Scratch, start: &str, extension: &str) {
    let farm = fs::read(fixture("farm.conllu")).unwrap();
    let bytes = if extension == ".gz" { gzip(farm) } else { farm };
    for split in ["train", "dev", "test"] {
        let path = scratch.path(format!("{start}{split}.conllu{extension}"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &bytes).unwrap();
    }
}

/// The names of the runs, without their checksums.
fn planned(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let outcome = scratch.run(&format!("experiment --dry-run {arguments}"));
    let name = |line: &str| line.rsplit_once('_').unwrap().0.to_owned();
    outcome.success().stdout.lines().map(name).collect()
}

fn only_run(scratch: &Scratch, out: &str) -> String {
    let names = scratch.list(&format!("{out}/runs"));
    assert_eq!(names.len(), 1, "{names:?}");
    format!("{out}/runs/{}", names[0])
}

#[test]
fn redundant_cells_collapse() {
    let scratch = study(
        r#"languages = ["xx"]
        presets = ["default", "thesis"]
        tasks = ["lemma", "pos,lemma", "lemma,pos"]
        schedules = ["alternate:10:1", "alternate:10:1:1"]
        contexts = ["chars:0", "chars:5"]"#,
        "",
    );
    assert_eq!(
        planned(&scratch, "grid.toml"),
        [
            "xx_all_default_lemma_seed1",
            "xx_all_default_lemma+pos_alternate-10-1-1_seed1",
            "xx_all_thesis_lemma_chars-0_seed1",
            "xx_all_thesis_lemma_chars-5_seed1",
            "xx_all_thesis_lemma+pos_alternate-10-1-1_chars-0_seed1",
            "xx_all_thesis_lemma+pos_alternate-10-1-1_chars-5_seed1",
        ]
    );
    assert!(!scratch.path("results").exists());
}

#[test]
fn a_run_is_the_model_that_train_makes() {
    let scratch = study(
        "languages = ['xx']\nsizes = [30]\nevaluation = '80%'\nseeds = [7]\nprotocol = 'thesis'",
        "epochs = 2",
    );
    scratch.copy_fixture("tiny.toml");
    scratch.run("experiment grid.toml").success();
    scratch
        .run("train xx/train.conllu --dev xx/dev.conllu --limit 30 --protocol thesis --seed 7 --epochs 2 --config tiny.toml --lang xx --out m")
        .success();
    let run = only_run(&scratch, "results");
    let bytes = |name: &str| fs::read(scratch.path(name)).unwrap();
    assert!(bytes(&format!("{run}/model.safetensors")) == bytes("m"));
    let summary: Value = serde_json::from_str(&scratch.read(&format!("{run}/run.json"))).unwrap();
    assert_eq!(summary["data"]["words"], serde_json::json!([30, 24, 24]));
    let curve: Value = serde_json::from_str(&scratch.read(&format!("{run}/curve.json"))).unwrap();
    assert!(curve[1]["dev_lemma"].is_number());

    let scores = scratch.run("evaluate xx/test.conllu -m m --protocol thesis --limit 24 --json");
    let tables = Tables::read(&scratch, "results/report");
    let lemma = tables.value("view=best split=test system=Lemmascope_+_both* measure=all");
    assert!((lemma - scores.json()["lemma"].as_f64().unwrap()).abs() < 1e-3);
}

#[test]
fn a_finished_run_is_skipped_until_its_settings_or_data_change() {
    let scratch = study("languages = ['xx']", "epochs = 1");
    let trains = || {
        let outcome = scratch.run("experiment grid.toml").success();
        outcome.stderr.contains("Kept epoch")
    };
    assert!(trains());

    // To a later release, a run looks like this: its recipe lacks a setting.
    let path = format!("{}/run.json", only_run(&scratch, "results"));
    let mut summary: Value = serde_json::from_str(&scratch.read(&path)).unwrap();
    summary["recipe"].as_object_mut().unwrap().remove("clip");
    scratch.write(&path, summary.to_string());
    assert!(!trains());

    write_grid(&scratch, "languages = ['xx']", "epochs = 2");
    assert!(trains());
    let test = scratch.read("xx/test.conllu") + "\n1\tcows\tcow\tNOUN\t_\t_\t_\t_\t_\t_\n";
    scratch.write("xx/test.conllu", test);
    assert!(trains());
    assert_eq!(scratch.list("results/runs").len(), 3);
}

#[test]
fn a_killed_run_resumes_to_the_same_model_and_curve() {
    let scratch = study("languages = ['xx']\ntasks = ['lemma']", "epochs = 60");
    scratch.run("experiment grid.toml --out whole").success();
    let whole = only_run(&scratch, "whole");
    let run = whole.replace("whole", "results");

    let mut command = scratch.command("experiment grid.toml --checkpoint-every 0");
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    while !scratch.path(format!("{run}/checkpoint")).exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    let outcome = scratch.run("experiment grid.toml").success();
    assert!(outcome.stderr.contains("Resuming at"), "{}", outcome.stderr);
    let model = |run: &str| fs::read(scratch.path(format!("{run}/model.safetensors"))).unwrap();
    assert!(model(&run) == model(&whole));
    let losses = |run: &str| -> Vec<Value> {
        let curve: Vec<Value> =
            serde_json::from_str(&scratch.read(&format!("{run}/curve.json"))).unwrap();
        curve.iter().map(|epoch| epoch["loss"].clone()).collect()
    };
    assert_eq!(losses(&run).len(), 60);
    assert_eq!(losses(&run), losses(&whole));
    assert!(!scratch.path(format!("{run}/checkpoint")).exists());
}

#[test]
fn a_run_that_another_process_holds_is_left_to_it() {
    let scratch = study("languages = ['xx']\nseeds = [1, 2]", "epochs = 1");
    let listing = scratch.run("experiment grid.toml --dry-run").success();
    let first = listing.stdout.split_whitespace().next().unwrap();
    let folder = scratch.path("results/runs").join(first);
    fs::create_dir_all(&folder).unwrap();
    let lock = fs::File::create(folder.join("lock")).unwrap();
    lock.lock().unwrap();

    let outcome = scratch.run("experiment grid.toml").success();
    assert!(outcome.stderr.contains("taken by another process"));
    assert_eq!(outcome.stderr.matches("Kept epoch").count(), 1);
    assert!(!folder.join("run.json").exists());
    lock.unlock().unwrap();
    scratch.run("experiment grid.toml").success();
    assert!(folder.join("run.json").exists());
}

#[test]
fn shards_merge_by_copying_folders() {
    let scratch = study("languages = ['xx']\nseeds = [1, 2, 3]", "epochs = 1");
    for arguments in ["--shard 1/2 --out a", "--shard 2/2 --out b"] {
        let outcome = scratch.run(&format!("experiment grid.toml {arguments}"));
        outcome.success();
    }
    assert_eq!(scratch.list("a/runs").len(), 2);
    let other = only_run(&scratch, "b");
    fs::rename(
        scratch.path(&other),
        scratch.path(other.replacen('b', "a", 1)),
    )
    .unwrap();
    let merged = scratch.run("experiment grid.toml --out a").success();
    assert!(merged.stderr.contains("3 runs, with none left to do"));
    assert!(scratch.read("a/report.html").contains("3 runs."));
    for shard in ["0/2", "3/2", "1"] {
        let outcome = scratch.run(&format!("experiment grid.toml --shard {shard}"));
        outcome.failure("from 1 to N");
    }
}

#[test]
fn treebanks_are_found_as_ud_lays_them_out() {
    let scratch = study("languages = ['xx']", "");
    treebank(&scratch, "ud/UD_English-EWT/en_ewt-ud-", "");
    treebank(&scratch, "ud/UD_English-GUM/en_gum-ud-", "");
    treebank(&scratch, "ud/UD_Hungarian-Szeged/hu_szeged-ud-", "");
    treebank(&scratch, "ud/UD_Finnish/fi-ud-", "");
    treebank(&scratch, "ud/UD_Finnish-FTB/fi_ftb-ud-", "");
    treebank(&scratch, "ud/lv/", ".gz");
    let arguments = "grid.toml --data ud --languages";
    let runs = planned(
        &scratch,
        &format!("{arguments} hu,fi,en_gum,UD_English-EWT,lv"),
    );
    assert_eq!(runs.len(), 5);

    let run = |languages: &str| scratch.run(&format!("experiment {arguments} {languages}"));
    run("en").failure("en could be any of");
    run("hu,de").failure("found no treebank for de in ud");
    fs::remove_file(scratch.path("ud/lv/dev.conllu.gz")).unwrap();
    run("lv").failure("has no dev.conllu");
    assert!(!scratch.path("results").exists());
}

#[test]
fn a_bad_grid_is_refused_with_its_file_key_and_cause() {
    let scratch = study("", "");
    for (lines, key, cause) in [
        ("seed = [1]", "seed", "unknown field"),
        ("sizes = [0]", "sizes", "not an amount"),
        ("sizes = ['80%']", "sizes", "not a percentage"),
        ("seeds = []", "seeds", "is empty"),
        ("seeds = 3", "seeds", "expected a sequence"),
        ("presets = ['large']", "presets", "possible values"),
        ("tasks = ['pos']", "tasks", "needs lemma"),
        ("schedules = ['joint:2']", "schedules", "not a schedule"),
        ("contexts = ['20']", "contexts", "chars:"),
        ("protocol = 'conll'", "protocol", "unknown variant"),
        ("recipe = { rate = 1 }", "recipe", "unknown field `rate`"),
        ("recipe = { dropout = 2 }", "dropout", "below 1"),
        ("recipe = { seed = 2 }", "recipe.seed", "`seeds`"),
        ("[[block]]\n[[block]]\nseeds = []", "block 2", "`seeds`"),
        (
            "[[block]]\nlanguages = ['../xx']",
            "languages",
            "only letters",
        ),
    ] {
        scratch.write("bad.toml", format!("languages = ['xx']\n{lines}"));
        let outcome = scratch.run("experiment bad.toml");
        outcome.failure("bad.toml").failure(key).failure(cause);
    }
    scratch.run("experiment grid.toml").failure("`languages`");
}

#[test]
fn the_tables_beside_a_report_replace_only_their_own_kind() {
    let scratch = study("languages = ['xx']", "epochs = 1");
    scratch.run("experiment grid.toml").success();
    let systems = scratch.read("results/report.systems.csv");
    assert!(systems.contains("Lemmascope + both*,default,\"lemma,autoencode,pos\",,epochs = 1;"));
    for name in ["results/report.errors.csv", "results/report.tables.json"] {
        let own = scratch.read(name);
        let annotated = format!("verdict,{own}");
        scratch.write(name, &annotated);
        for option in ["", "--no-text"] {
            scratch
                .run(&format!("experiment grid.toml {option}"))
                .failure(name);
            assert_eq!(scratch.read(name), annotated);
        }
        scratch.write(name, own);
        scratch.run("experiment grid.toml").success();
    }
    scratch
        .run("experiment grid.toml --report new/")
        .failure("not a file");
}

#[test]
fn the_report_counts_a_seed_once_and_says_what_is_uneven() {
    let lists =
        "languages = ['xx']\nsizes = [30]\nseeds = [1, 2]\nschedules = ['joint:0.5', 'joint:0.8']";
    let scratch = study(&format!("{lists}\nevaluation = '80%'"), "epochs = 1");
    let page = |arguments: &str| {
        scratch.run(&format!("experiment {arguments}")).success();
        scratch.read("results/report.html")
    };
    assert!(!page("grid.toml").contains("unequal"));

    let runs = scratch.list("results/runs");
    fs::remove_file(scratch.path(format!("results/runs/{}/test.jsonl.gz", runs[0]))).unwrap();
    let summary = format!("results/runs/{}/run.json", runs[3]);
    scratch.write(
        &summary,
        scratch
            .read(&summary)
            .replace("\"clip\": 1.0", "\"clip\": 2.0"),
    );
    let partial = page("--report-only");
    for caveat in [
        "out 1 unfinished run.",
        "compared in 1 row.",
        "averaged in 1 row.",
    ] {
        assert!(partial.contains(caveat), "{caveat}");
    }

    write_grid(&scratch, &format!("{lists}\nevaluation = 24"), "epochs = 1");
    assert!(page("grid.toml").contains("4 runs."));
    assert_eq!(scratch.list("results/runs").len(), 8);
}

#[test]
fn a_task_that_the_corpus_cannot_teach_is_refused() {
    let scratch = study("languages = ['xx']\ntasks = ['lemma', 'lemma,pos']", "");
    scratch.write("xx/train.conllu", "1\tcows\tcow\t_\t_\t_\t_\t_\t_\t_\n");
    scratch
        .run("experiment grid.toml")
        .failure("xx has no tags");
}

#[test]
fn the_lematus_preset_brings_its_protocol() {
    let names = |protocol: &str| {
        let scratch = study(
            &format!("languages = ['xx']\npresets = ['lematus']\n{protocol}"),
            "",
        );
        scratch
            .run("experiment grid.toml --dry-run")
            .success()
            .stdout
    };
    assert_eq!(names(""), names("protocol = 'lematus'"));
    assert_ne!(names(""), names("protocol = 'ud'"));
}

#[test]
fn a_failed_run_stops_no_other() {
    let scratch = study(
        "languages = ['xx']\n[[block]]\nrecipe = { learning_rate = 1e30 }\n[[block]]",
        "epochs = 3",
    );
    let outcome = scratch.run("experiment grid.toml").failure("1 run failed");
    assert_eq!(outcome.stderr.matches("Kept epoch").count(), 1);
}

#[test]
fn the_shipped_grids_ask_for_the_papers_runs() {
    let scratch = study("", "");
    // For one language. The thesis: 2 sizes, 3 seeds, and Lematus or 3 task sets by 6 schedules.
    for (name, runs) in [
        ("thesis", 2 * 3 * (1 + 3 * 6)),
        ("thesis-selection", 9),
        ("lematus", 2 + 8),
        ("lematus-selection", 2),
        ("classroom", 2 * 4),
    ] {
        let path = format!("{}/../grids/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        scratch.write("grid.toml", fs::read(path).unwrap());
        let planned = planned(&scratch, "grid.toml --languages xx");
        assert_eq!(planned.len(), runs, "{name}");
    }
}
