use super::{ask, subjects};

#[test]
fn eval_reads_a_term_in_the_scope_of_the_file() {
    let term = "(fib 100, secret, sign (∃ n < 9, n * n = 49), [IsPrime 9])";
    let run = ask(&subjects(), "eval", term, &[]).exits(0);
    assert_eq!(run.stdout, "(354224848179261915075, 42, 1, [False])\n");
}

#[test]
fn eval_compiles_a_long_computation() {
    let term = "spin 50000001 0";
    assert_eq!(ask(&subjects(), "eval", term, &[]).exits(0).stdout, "3\n");
}

#[test]
fn compiled_code_gives_the_same_tables() {
    let folder = subjects();
    for term in [
        "fib",
        "fun n : Nat => ((List.range n).map fib, n % 2 == 0, (3 - n : Int))",
        "fun (l : List Nat) (n : Nat) => (l.filter (· < n), l[n]?)",
    ] {
        let bound = if term == "fib" { "120" } else { "4" };
        let table = |engine| {
            ask(
                &folder,
                "table",
                term,
                &["--bound", bound, "--engine", engine],
            )
        };
        assert_eq!(table("compiled").exits(0).stdout, table("reference").stdout);
    }
}

#[test]
fn eval_gives_no_value_that_is_not_certain() {
    let folder = subjects();
    let cut_off = ask(&folder, "eval", "∀ n, fib n % 8 ≠ 4", &[]).exits(2);
    assert_eq!(cut_off.says("cut off").stdout, "");
    ask(&folder, "eval", "fibb 3", &[]).exits(2).says("fibb");
}

#[test]
fn a_function_of_moves_gives_values_and_winning_moves() {
    let options = ["--moves", "nim", "--bound", "1", "--format", "csv"];
    let run = ask(&subjects(), "table", "fun a b => (a, b)", &options).exits(0);
    let expected =
        "a,b,grundy,winning moves\n0,0,0,[]\n0,1,1,\"[(0, 0)]\"\n1,0,1,\"[(0, 0)]\"\n1,1,0,[]\n";
    assert_eq!(run.stdout, expected);
}

#[test]
fn a_table_agrees_with_itself_and_a_slip_is_found() {
    let folder = subjects();
    let table = |options: &str| {
        ask(
            &folder,
            "table",
            "fib",
            &options.split(' ').collect::<Vec<_>>(),
        )
    };
    let b_file = table("--range n=5..7 --format bfile").exits(0).stdout;
    assert_eq!(b_file, "# fib\n5 5\n6 8\n7 13\n");
    assert_eq!(
        table("--bound 6 --format json").json()["rows"][6]["value"],
        8
    );
    for format in ["bfile", "csv", "text"] {
        folder.write(
            "saved",
            table(&format!("--bound 120 --format {format}")).stdout,
        );
        table("--against saved").exits(0).says("121 the same");
    }
    folder.write("saved", b_file.replace("6 8", "6 9"));
    table("--against saved")
        .exits(1)
        .says("saved:3: at n = 6 the file has 9, and the definition gives 8");
    folder.write("saved", "1, 1, 2, 3, 5, 8");
    table("--against saved --offset 0")
        .exits(1)
        .says("at n + 1");
    table("--range m=0..3").exits(2).says("the variables are n");
}
