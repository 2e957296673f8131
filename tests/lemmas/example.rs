//! The two examples, from their sources and from the stored export.

use super::*;

const HELPER: &str = "*princessRosesHelper_equiv_nimHeap*";

#[test]
fn the_stored_export_is_current() {
    let project = Folder::copy_of("examples/princess");
    let fresh = project.oracle("export .").exits(0).stdout;
    assert!(
        fresh == project.read("export.json"),
        "run scripts/refresh-example"
    );
}

#[test]
fn the_stored_export_gives_the_same_files_every_time_without_lean() {
    let folder = stored_export();
    for (out, jobs) in [("one", 1), ("two", 2)] {
        without_lean(
            &folder,
            &format!("emit export.json --bound 2 --out {out} --jobs {jobs}"),
        )
        .exits(0)
        .says("18 not checked")
        .never_says("verified");
    }
    let files = contents(&folder, "one");
    assert!(files == contents(&folder, "two"));
    assert_fits_in_100_columns(&files);
    for path in files
        .keys()
        .filter_map(|path| path.strip_prefix("Witness/"))
    {
        let module = path.trim_end_matches(".lean").replace('/', ".");
        assert!(files["Witness.lean"].contains(&format!("import Witness.{module}\n")));
    }
}

#[test]
fn a_row_has_the_grundy_value_and_both_sides() {
    let folder = stored_export();
    without_lean(
        &folder,
        "emit export.json --only *zero_iff --bound 8 --out out",
    )
    .exits(0);
    let table = |ending| {
        folder.read(format!(
            "out/tables/Princess.princessRosesHelper_equiv_nimHeap_zero_iff.{ending}"
        ))
    };
    assert_eq!(table("csv").lines().count(), 1 + 165);
    assert!(table("csv").contains("\n0,1,1,False,False,2,0\n"));
    assert!(table("md").contains("| `0` | `1` | `1` | `False` | `False` | `2` | `0` |"));
    let json: serde_json::Value = serde_json::from_str(&table("json")).unwrap();
    assert_eq!(json["columns"][5], "grundy (princessRosesHelper x y z)");
    assert_eq!(json["rows"].as_array().unwrap().len(), 165);
}

#[test]
fn the_default_lemma_for_five_piles_reaches_six() {
    without_lean(
        &stored_export(),
        "emit export.json --only *five_piles* --out out",
    )
    .exits(0)
    .says("PrincessRosesFivePilesIsPIff.lean; a, b, c, d, e ≤ 6");
}

#[test]
fn a_short_table_still_shows_every_clause() {
    let folder = stored_export();
    without_lean(
        &folder,
        "emit export.json --only *mem_R --bound 12 --rows 1 --out out",
    )
    .exits(0);
    let table =
        folder.read("out/tables/Princess.princessRosesHelper_equiv_nimHeap_iff_of_mem_R.csv");
    let clauses = table
        .lines()
        .skip(1)
        .filter_map(|row| row.rsplit(',').next()?.parse().ok());
    assert_eq!(
        clauses.collect::<std::collections::BTreeSet<u32>>(),
        (1..=6).collect()
    );
}

#[test]
fn the_helper_theorems_are_verified() {
    let project = Folder::copy_of("examples/princess");
    let run = project.oracle(&format!(
        "emit . --only {HELPER} --bound 8 --out out --verify --format json"
    ));
    assert_all_verified(&run.exits(0), 10);
    assert_eq!(contents(&project, "out/Witness/Tables").len(), 1);
}

#[test]
fn lake_rechecks_the_lemmas_and_notices_a_corrupt_or_stale_table() {
    let project = Folder::copy_of("examples/princess");
    let run = project
        .oracle("emit export.json --only *zero_iff --bound 4 --out witness")
        .exits(0);
    let stanza = &run.stderr[run.stderr.find("[[lean_lib]]").unwrap()..];
    project.write(
        "lakefile.toml",
        project.read("lakefile.toml") + "\n" + stanza,
    );
    let build = || Run::of(project.program("lake").args(["build", "Witness"]));
    let built = build().exits(0);
    let is_ours = |line: &&str| line.starts_with("warning") && line.contains("witness");
    assert_eq!(built.stdout.lines().find(is_ours), None);

    // The second entry says that (0, 0, 1) has the value 1.
    let table = "witness/Witness/Tables/PrincessRosesHelper.lean";
    project.edit(table, "0x00000011", "0x00000012");
    build().exits(1).says("does not follow from the definition");
    project.edit(table, "0x00000012", "0x00000011");

    project.edit(
        "Princess/Rules.lean",
        "[(0, 0, 1), (0, 1, 0)",
        "[(0, 0, 2), (0, 1, 0)",
    );
    build().exits(1).says("does not follow from the definition");
    let check =
        project.oracle("check Princess/Helper.lean --only *zero_iff --bound 4 --format json");
    assert_eq!(
        check
            .exits(1)
            .statement("princessRosesHelper_equiv_nimHeap_zero_iff")["verdict"],
        "refuted"
    );
}

#[test]
fn the_exact_theorems_of_divisor_nim_are_verified() {
    let project = Folder::copy_of("examples/divisor-nim");
    let run = project.oracle(
        "emit . --only *.mem_* --only *smallest_spec --bound 3 --out out --verify --format json",
    );
    assert_all_verified(&run.exits(0), 3);
    assert!(
        project
            .read("out/tables/DivisorNim.mem_values_of_options.csv")
            .contains("∃ amount")
    );
}
