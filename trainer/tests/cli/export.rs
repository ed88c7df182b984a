//! `export`, to a file and to a site.

use serde_json::{Value, json};

use crate::common::{Scratch, tiny_model};

fn site_with(models: Value) -> Scratch {
    let scratch = Scratch::with_model();
    std::fs::create_dir_all(scratch.path("site/models")).unwrap();
    let manifest = json!({ "models": models, "note": "kept" });
    scratch.write("site/models/manifest.json", manifest.to_string());
    scratch
}

fn manifest(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.read("site/models/manifest.json")).unwrap()
}

#[test]
fn export_writes_a_smaller_model_and_measures_it() {
    let scratch = Scratch::with_model();
    let report = scratch
        .copy_fixture("farm.conllu")
        .run("export -m m --out web --dev farm.conllu")
        .success()
        .stdout;
    let scores = scratch.run("evaluate farm.conllu -m web --json").json();
    let after = report
        .lines()
        .find(|line| line.starts_with("after"))
        .unwrap();
    assert!(
        after.contains(&format!("{:.2}", scores["lemma"].as_f64().unwrap())),
        "{report}"
    );
    assert!(scratch.path("web").metadata().unwrap().len() < tiny_model().len() as u64);

    scratch
        .run("export -m m --out ./m")
        .failure("would be lost");
    assert_eq!(std::fs::read(scratch.path("m")).unwrap(), tiny_model());
}

#[test]
fn a_model_is_made_as_small_as_asked_or_not_at_all() {
    let scratch = Scratch::with_model();
    let size = |name| scratch.path(name).metadata().unwrap().len();
    scratch.run("export m --out usual").success();
    let limit = size("usual") - 100;
    scratch
        .run(&format!("export m --out small --max-size {limit}"))
        .success();
    assert!(size("small") <= limit);
    scratch.pipe("lemmatize -m small", "geese").success();
    scratch
        .run("export m --out none --max-size 1KB")
        .failure("the smallest file");
    assert!(!scratch.path("none").exists());
}

#[test]
fn a_site_lists_a_new_model_first_and_once() {
    let other = json!({ "file": "hr.safetensors", "name": "Croatian", "language": "hr" });
    let scratch = site_with(json!([other]));
    scratch.write("My_Farm.safetensors", tiny_model());
    let export = "export My_Farm.safetensors --site site";
    scratch
        .run(&format!("{export} --name Farm --example geese"))
        .success();
    scratch.run(export).success();

    let manifest = manifest(&scratch);
    let [first, second] = &manifest["models"].as_array().unwrap()[..] else {
        panic!("{manifest}");
    };
    assert_eq!((second, &manifest["note"]), (&other, &json!("kept")));
    assert_eq!(
        [
            &first["file"],
            &first["name"],
            &first["examples"][0]["text"]
        ],
        ["my-farm.safetensors", "Farm", "geese"]
    );
    let info = scratch.run("info site/models/my-farm.safetensors --json");
    assert_eq!(info.json()["bytes"], first["bytes"]);
}

#[test]
fn a_site_that_would_lose_something_is_left_alone() {
    let scratch = site_with(json!([{ "file": "m.safetensors", "language": "hr" }]));
    let before = manifest(&scratch);
    scratch
        .run("export m --site site")
        .failure("another language");
    assert_eq!(manifest(&scratch), before);
    let shipped = json!({ "models": [{ "file": "m.safetensors", "treebank": "EWT" }] });
    scratch.write("site/models/manifest.json", shipped.to_string());
    scratch
        .run("export m --site site")
        .failure("the site's own");
    scratch.write("site/models/manifest.json", "{\n[");
    scratch.run("export m --site site").failure("line 2");
    assert_eq!(scratch.list("site/models"), ["manifest.json"]);
    scratch.run("export m --site .").failure("not a built site");
}
