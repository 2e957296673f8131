use std::fs::File;

use serde_json::{Value, json};

use crate::common::{Folder, Run};

const FALSE: &str = "theorem small (n : Nat) : n < 3 := sorry";

fn serve(options: &[&str], lines: &[String]) -> Vec<Value> {
    let folder = Folder::with(&[("requests", &lines.join("\r\n"))]);
    let mut command = folder.command(&[&["serve"], options].concat());
    command.stdin(File::open(folder.path("requests")).unwrap());
    let replies = Run::of(&mut command).exits(0).stdout;
    replies
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn each_request_gets_a_report_with_its_id() {
    let requests = [
        json!({ "id": "first", "code": FALSE, "confirm": true }),
        json!({ "id": [2], "code": "example (n : Nat) : n ≤ n := sorry", "budget": 0.01 }),
        json!({ "code": format!("{FALSE}\n#check nothing"), "bound": 2 }),
        json!({ "id": 4, "code": "#eval IO.println \"done\"\ndef small := 1" }),
        json!({ "id": 5, "code": "import Nowhere" }),
    ];
    let mut lines = requests.map(|request| request.to_string()).to_vec();
    lines[0].insert(0, '\u{feff}');
    lines.insert(1, " ".into());
    let [first, goal, broken, empty, unknown] = &serve(&[], &lines)[..] else {
        panic!("a request was not answered");
    };
    assert_eq!(first["id"], "first");
    assert_eq!(first["statements"][0]["counterexample"]["n"], "3");
    assert_eq!(first["statements"][0]["lemma"]["status"], "verified");
    assert_eq!(
        (&goal["id"], &goal["goals"][0]["verdict"]),
        (&json!([2]), &json!("holds"))
    );
    assert_eq!(broken["statements"][0]["cases"], 3);
    assert_eq!(broken["problems"][0]["line"], 2);
    assert_eq!(
        (&empty["statements"], &empty["problems"]),
        (&json!([]), &json!([]))
    );
    assert!(
        unknown["problems"][0].to_string().contains("Nowhere"),
        "{unknown}"
    );
}

#[test]
fn a_bad_request_gets_an_error_and_the_next_is_served() {
    let code = |code: &str| json!({ "id": 7, "code": code }).to_string();
    let bad = [
        ("{\"id\": 7".into(), "not a JSON object"),
        (json!({ "id": 7 }).to_string(), "missing field `code`"),
        (
            json!({ "id": 7, "code": "", "budjet": 1 }).to_string(),
            "unknown field `budjet`",
        ),
        (
            json!({ "id": 7, "code": "", "budget": -1 }).to_string(),
            "seconds",
        ),
        (code(&" ".repeat(17 << 20)), "limit of 16 MB"),
        (
            code("#eval (IO.Process.exit 9 : IO Unit)"),
            "Lean ended with",
        ),
        (code("#eval IO.sleep 1000000"), "time limit"),
        (
            code(
                "#eval do let a := Array.replicate 60000000 (← IO.monoMsNow); IO.sleep 9000; pure a[7]!",
            ),
            "memory limit of 300 MB",
        ),
    ];
    let lines = bad.iter().flat_map(|(line, _)| [line.clone(), code(FALSE)]);
    // The time limit below would not do for compiling the exporter.
    Folder::with(&[]).oracle("doctor").exits(0);
    let replies = serve(
        &["--lean-timeout", "20", "--memory", "300"],
        &lines.collect::<Vec<_>>(),
    );
    assert_eq!(replies.len(), 2 * bad.len());
    for ((_, cause), pair) in bad.iter().zip(replies.chunks(2)) {
        assert!(pair[0]["error"].to_string().contains(cause), "{}", pair[0]);
        assert_eq!(
            pair[1]["statements"][0]["verdict"], "refuted",
            "{}",
            pair[1]
        );
    }
    assert_eq!(replies[2]["id"], 7);
}

#[test]
fn one_request_leaves_nothing_for_the_next() {
    let request = |value| {
        let code = format!("def f := {value}\nnotation \"⊛\" => f\ntheorem t : ⊛ = 1 := sorry");
        json!({ "code": code }).to_string()
    };
    let replies = serve(&[], &[1, 2, 1].map(request));
    let verdicts: Vec<_> = replies
        .iter()
        .map(|own| &own["statements"][0]["verdict"])
        .collect();
    assert_eq!(verdicts, ["holds", "refuted", "holds"]);
}
