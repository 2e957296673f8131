//! Every kind of file that an earlier release stored still opens, and passes.
//!
//! The files in `released/` were written by the release with version 1 of every format, and must
//! not be written again. In that folder, it ran:
//!
//! ```sh
//! lean-oracle export . --out export.json
//! lean-oracle check export.json --save json=report.json
//! lean-oracle check export.json --shard I/2 --save json=shardI.json
//! lean-oracle emit . --only oddSum_eq --templates mine --out witness
//! lean-oracle gate --update
//! tar -czf witness.tar.gz witness
//! ```

use serde_json::Value;

use crate::common::{Folder, Run};

fn project() -> Folder {
    let folder = Folder::copy_of("tests/cli/released");
    Run::of(folder.program("tar").args(["-xzf", "witness.tar.gz"])).exits(0);
    folder
}

/// Each member of the stored report is there still, with the same value unless it is prose.
#[track_caller]
fn assert_agrees(new: &Value, old: &Value, key: &str) {
    match old {
        Value::Object(members) => {
            for (key, old) in members {
                let new = new
                    .get(key)
                    .unwrap_or_else(|| panic!("no `{key}` in {new}"));
                assert_agrees(new, old, key);
            }
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{key}");
            for (index, old) in items.iter().enumerate() {
                assert_agrees(&new[index], old, key);
            }
        }
        Value::String(_) if key == "range_text" => assert!(new.is_string()),
        _ => assert_eq!(new, old, "{key}"),
    }
}

#[test]
fn the_export_and_the_shards_give_the_stored_report() {
    let folder = project();
    let stored = serde_json::from_str(&folder.read("report.json")).unwrap();
    for command in ["check export.json", "merge shard1.json shard2.json"] {
        let run = folder.oracle(&format!("{command} --format json")).exits(0);
        assert_agrees(&run.json(), &stored, command);
    }
}

#[test]
fn the_lock_is_replayed_and_the_lemma_folder_is_current() {
    let folder = project();
    // The lock follows a statement that was renamed after it was written.
    folder.edit("Kept/Facts.lean", "flip_twice", "flip_back");
    let run = folder.oracle("gate --locked --format json").exits(0);
    assert_eq!(run.statements().len(), 6);
    assert!(
        run.statements()
            .iter()
            .all(|statement| statement["unchanged"] == false)
    );

    // Its ranges still count as evidence.
    folder.edit("lean-oracle.toml", "bound = 20", "bound = 19");
    folder
        .oracle("gate")
        .exits(1)
        .says("stamps has lost evidence");
    folder.edit("lean-oracle.toml", "bound = 19", "bound = 20");

    folder.oracle("gate --update").exits(0).never_says("lost");
    assert!(folder.read("lean-oracle.lock").contains("version = 2"));
    folder.oracle("gate --locked").exits(0).says("6 unchanged");
}

#[test]
fn the_export_and_the_templates_fill_the_lemma_folder_again() {
    let folder = project();
    let table = folder.read("witness/tables/oddSum_eq.csv");
    let emit = "emit export.json --only oddSum_eq --templates mine --out witness --verify";
    folder.oracle(emit).exits(0).says("1 verified");
    assert_eq!(folder.read("witness/tables/oddSum_eq.csv"), table);
    assert!(
        folder
            .read("witness/Witness/OddSumEq.lean")
            .contains("Evidence for the Kept project.")
    );
}
