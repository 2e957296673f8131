//! Each output format, also with names that try to break out of it.

use std::process::Stdio;

use serde_json::json;

use crate::common::{Folder, Run};
use crate::sample;

const HOSTILE: &str = "«x\n::add-mask::y\r%0A,##[group]\u{1b}[31m</testcase>|<b>&\"]]>»";

fn check(folder: &Folder, format: &str) -> Run {
    folder
        .oracle(&format!("check sample.json --bound 8 --format {format}"))
        .exits(1)
}

/// The sample, with a hostile name and file for the statement that is refuted.
fn hostile() -> Folder {
    let folder = sample();
    let mut export = folder.oracle("export sample.json").json();
    export["statements"][1]["name"] = HOSTILE.into();
    export["statements"][1]["file"] = format!("a,b:\n{HOSTILE}.lean").into();
    folder.write("sample.json", export.to_string());
    folder
}

#[test]
fn text_gives_a_refutation_in_leans_format() {
    (check(&sample(), "text"))
        .says("holds       Sample.gauss  n ≤ 8; 9 cases\n")
        .says("\nSample.lean:7:8: error: Sample.cancel is refuted\n  smallest counterexample: a = 3, b = 4\n")
        .says("a - b + b  is  4")
        .says("6 statements: 1 refuted, 3 holds, 1 vacuous, 1 unsupported; 1 failure\n");
}

#[test]
fn json_gives_the_counterexample_by_variable() {
    let statement = check(&sample(), "json").statement("cancel");
    assert_eq!(statement["counterexample"], json!({ "a": "3", "b": "4" }));
    assert_eq!(statement["failure"], "is refuted");
}

#[test]
fn github_gets_annotations_from_the_repositorys_root_and_a_job_summary() {
    let folder = sample();
    folder.write("summary.md", "earlier step\n");
    let mut command = folder.command(&[
        "check",
        "../sample.json",
        "--bound",
        "8",
        "--format",
        "github",
    ]);
    folder.write("project/.keep", "");
    command.current_dir(folder.path("project"));
    command
        .env("GITHUB_WORKSPACE", folder.path(""))
        .env("GITHUB_STEP_SUMMARY", folder.path("summary.md"));
    (Run::of(&mut command).exits(1))
        .says("\n::error file=project/Sample.lean,line=7,col=9,title=lean-oracle::Sample.cancel is refuted%0Asmallest")
        .says("\n::warning file=project/Sample.lean,line=8,");
    assert!(
        folder
            .read("summary.md")
            .starts_with("earlier step\n## lean-oracle failed\n")
    );
}

#[test]
fn a_name_is_no_command_in_a_log() {
    let folder = hostile();
    for (format, commands) in [("text", 0), ("github", 2)] {
        let run = check(&folder, format).never_says("\u{1b}").never_says("\r");
        let (own, other): (Vec<_>, Vec<_>) = run
            .stdout
            .lines()
            .partition(|line| line.trim_start().starts_with("::"));
        assert_eq!(own.len(), commands, "{}", run.stdout);
        assert!(own.iter().all(|line| {
            line.split("::")
                .nth(1)
                .unwrap()
                .ends_with(",title=lean-oracle")
        }));
        assert!(other.iter().all(|line| !line.contains("##[")));
    }
}

#[test]
fn junit_is_well_formed_and_counts_failures() {
    let xml = check(&hostile(), "junit").stdout;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let totals =
        ["tests", "failures", "skipped"].map(|name| document.root_element().attribute(name));
    assert_eq!(totals, [Some("6"), Some("1"), Some("2")]);
    let failure = document
        .descendants()
        .find(|node| node.has_tag_name("failure"))
        .unwrap();
    assert!(
        failure
            .parent()
            .unwrap()
            .attribute("name")
            .unwrap()
            .contains("</testcase>|<b>&\"")
    );
    assert!(failure.text().unwrap().contains("a = 3, b = 4"));
}

#[test]
fn markdown_keeps_a_name_in_its_cell() {
    let page = check(&hostile(), "markdown").never_says("<b>").stdout;
    let row = page
        .lines()
        .find(|line| line.contains("is refuted"))
        .unwrap();
    assert_eq!(row.replace("\\|", "").matches('|').count(), 3, "{row}");
}

#[test]
fn sarif_places_each_result_and_can_be_saved_beside_another_format() {
    let folder = sample();
    check(&folder, "text --save sarif=out/report.sarif").says("Sample.cancel is refuted");
    let sarif: serde_json::Value = serde_json::from_str(&folder.read("out/report.sarif")).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(
        (&result["ruleId"], &result["level"]),
        (&json!("refuted"), &json!("error"))
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "Sample.lean" }, "region": { "startLine": 7, "startColumn": 9 } })
    );
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let folder = sample();
    let forced = || {
        let mut command = folder.command(&["check", "sample.json", "--bound", "8"]);
        command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        command
    };
    check(&folder, "text").never_says("\u{1b}");
    Run::of(&mut forced()).says("\u{1b}[");
    Run::of(forced().env("NO_COLOR", "1")).never_says("\u{1b}");
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_messages() {
    let folder = sample();
    for (only, code) in [("*gauss", 0), ("*", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(&["check", "sample.json", "--bound", "8", "--only", only]);
        assert_eq!(
            Run::of(command.stdout(Stdio::from(writer)))
                .exits(code)
                .stderr,
            ""
        );
    }
}

#[test]
fn sarif_has_only_results_that_github_can_place_and_close() {
    let folder = sample();
    let mut export = folder.oracle("export sample.json").json();
    export["statements"][2]["file"].take();
    export["statements"][2]["name"] = "«{0}»".into();
    folder.write("sample.json", export.to_string());
    folder.write(
        "lean-oracle.toml",
        "known-refutations.\"Sample.cancel\" = \"as printed\"",
    );
    let sarif = check(&folder, "sarif --deny vacuous").json();
    let run = &sarif["runs"][0];
    let [result] = &run["results"].as_array().unwrap()[..] else {
        panic!("{sarif:#}");
    };
    let file = &result["locations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(file["uri"], "Sample.lean");
    let text = |item: &serde_json::Value| item["message"]["text"].as_str().unwrap().to_owned();
    assert!(text(result).starts_with("«{{0}}» has the denied verdict"));
    let known = &run["invocations"][0]["toolExecutionNotifications"][0];
    assert!(text(known).contains("known: as printed"));
}

#[test]
fn no_command_overwrites_a_file_that_it_reads() {
    let folder = sample();
    folder.write("lean-oracle.toml", "search.bound = 2\n");
    let shard = folder.oracle("check sample.json --shard 1/1 --format json");
    folder.write("shard.json", shard.stdout);
    let mut commands = vec![
        "check sample.json --save json=sample.json",
        "check sample.json --save text=./lean-oracle.toml",
        "report sample.json --out sample.json",
        "export sample.json --only *gauss --out sample.json",
        "merge shard.json --save json=shard.json",
    ];
    commands.extend(cfg!(unix).then_some("check sample.json --save json=link"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("sample.json", folder.path("link")).unwrap();
    let inputs = || ["sample.json", "lean-oracle.toml", "shard.json"].map(|file| folder.read(file));
    let before = inputs();
    for command in commands {
        folder
            .oracle(command)
            .exits(2)
            .says("is an input of this command");
        assert!(inputs() == before, "{command}");
    }
    // An earlier output is replaced.
    folder
        .oracle("check sample.json --save json=shard.json")
        .exits(0);
    assert!(inputs() != before);
}
