use crate::common::Folder;

const STEPS: &str = include_str!("Steps.lean");

const PROOF: &str = "theorem even (n : Nat) : (n + n) % 2 = 0 := by\n  \
    have : n + n = n := sorry\n  omega\n\nexample (n : Nat) : n ≤ 2 * n :=\n  sorry\n";

#[test]
fn each_sorry_has_its_goal() {
    let run = Folder::with(&[("Steps.lean", STEPS)])
        .oracle("check Steps.lean --bound 6 --format json")
        .exits(1);
    let mut expected = Vec::new();
    for (line, text) in (1..).zip(STEPS.lines()).skip(1) {
        let words = text.split_once("-- goal: ").map_or("", |(_, words)| words);
        for word in words.split_whitespace() {
            let Some((name, value)) = word.split_once('=') else {
                expected.push(format!("{line} {word}"));
                continue;
            };
            let goal = &run.json()["goals"][expected.len() - 1];
            assert_eq!(goal["counterexample"][name], value, "{goal}");
        }
    }
    assert_eq!(run.goals(), expected);

    let first = &run.json()["goals"][0];
    assert_eq!(
        (&first["name"], &first["column"]),
        (&"step".into(), &34.into())
    );
    assert_eq!(run.statement("leans")["verdict"], "holds");
    assert_eq!(run.statement("leans")["leans_on"][0], "below");
    assert_eq!(run.statement("lacks_data")["verdict"], "unsupported");
    assert_eq!(run.stderr.matches("a tactic hides a `sorry`").count(), 1);
}

#[test]
fn a_false_goal_is_a_warning_in_every_format_unless_it_is_denied() {
    let folder = Folder::with(&[("Proof.lean", PROOF)]);
    let check = |options| folder.oracle(&format!("check Proof.lean --bound 5 {options}"));
    check("--deny vacuous")
        .exits(0)
        .says("Proof.lean:2:22: warning: even (goal at line 2) is refuted")
        .says("smallest counterexample: n = 1")
        .says("1 statement: 1 holds; 2 goals: 1 refuted, 1 holds");
    for (format, mark) in [
        ("github", "::warning file=Proof.lean,line=2,col=23"),
        (
            "markdown",
            "| Proof.lean:2:22 | even (goal at line 2) is refuted",
        ),
        ("junit", "<testcase name=\"even (goal at line 2)\""),
        ("sarif", "\"ruleId\": \"false-goal\""),
    ] {
        folder
            .oracle(&format!("check Proof.lean --bound 5 --format {format}"))
            .exits(0)
            .says(mark);
    }
    check("--deny false-goal")
        .exits(1)
        .says("error: even (goal");
    check("--confirm").exits(0).says("no lemma");
    folder
        .oracle("report Proof.lean --bound 5 --out page.html")
        .exits(0);
    assert!(
        folder
            .read("page.html")
            .contains("example (goal at line 6)")
    );
}

#[test]
fn exports_and_shards_keep_the_goals() {
    let folder = Folder::with(&[("Proof.lean", PROOF)]);
    folder
        .oracle("export Proof.lean --out stored.json")
        .exits(0);
    let check = "check stored.json --bound 5 --deny false-goal --format json";
    let whole = folder.oracle(check).exits(1);
    assert_eq!(whole.goals(), ["2 refuted", "6 holds"]);
    for index in 1..=2 {
        let shard = folder.oracle(&format!("{check} --shard {index}/2"));
        folder.write(format!("{index}.json"), shard.stdout);
    }
    let merged = folder.oracle("merge 1.json 2.json --format json").exits(1);
    assert_eq!(merged.goals(), whole.goals());
    folder
        .oracle("emit stored.json --bound 5 --out witness")
        .exits(0)
        .never_says("goal");
}

#[test]
fn a_line_selects_what_stands_there() {
    let folder = Folder::with(&[("Proof.lean", PROOF)]);
    let at = |line| {
        let run = folder.oracle(&format!("check Proof.lean:{line} --bound 5 --format json"));
        [run.verdicts(), run.goals()].concat()
    };
    assert_eq!(at("1"), ["even holds"]);
    assert_eq!(at("2:22:"), ["2 refuted"]);
    assert_eq!(at("3"), ["even holds"]);
    assert_eq!(at("5"), ["6 holds"]);
    folder
        .oracle("check Proof.lean:4")
        .exits(2)
        .says("Proof.lean:4 has no unproved statement and no goal");
}

#[test]
fn the_gate_searches_goals_and_does_not_lock_them() {
    let plain = "theorem plain (n : Nat) : n ≤ n := sorry\n";
    let project = Folder::lake_project(&[("P/Proof.lean", PROOF), ("P/Plain.lean", plain)]);
    project.write("lean-oracle.toml", "version = 1\n[search]\nbound = 5\n");
    let run = project.oracle("gate --update --format json").exits(0);
    assert_eq!(run.goals(), ["2 refuted", "6 holds"]);
    assert!(!project.read("lean-oracle.lock").contains("example"));
    project
        .oracle("gate --locked")
        .exits(0)
        .says("warning: even (goal at line 2)");

    std::fs::remove_file(project.path("lean-oracle.toml")).unwrap();
    project.oracle("init --no-workflow").exits(0);
    project
        .oracle("gate --locked")
        .exits(1)
        .says("error: even (goal at line 2)");
    project.edit("P/Proof.lean", "n + n = n :=", "n + n = 2 * n :=");
    project.oracle("gate --locked").exits(0);
}

#[test]
fn a_macro_does_not_hide_a_goal_from_the_gate() {
    let project = Folder::lake_project(&[
        (
            "P/Macro.lean",
            "macro \"todo\" : tactic => `(tactic| sorry)\n",
        ),
        (
            "P/Use.lean",
            "import P.Macro\nexample (n : Nat) : n < 2 := by todo\n",
        ),
    ]);
    let run = project.oracle("gate --deny false-goal --format json");
    assert_eq!(run.exits(1).goals(), ["2 refuted"]);
}

#[test]
fn a_module_sees_the_definitions_that_its_imports_hide() {
    let hidden = "module\npublic def secret (n : Nat) : Nat := n + 1\n";
    let user = "module\nimport P.Hidden\ntheorem fixed (n : Nat) : secret n = n := sorry\n\
        example (n : Nat) : secret n = n := sorry\nexample (n : Nat) : n + 1 = n := sorry\n";
    let project = Folder::lake_project(&[("P/Hidden.lean", hidden), ("P/User.lean", user)]);
    let run = project.oracle("check P/User.lean --format json").exits(1);
    assert_eq!(run.verdicts(), ["fixed refuted"]);
    assert_eq!(run.goals(), ["4 unsupported", "5 refuted"]);
    run.says("import all");
}
