//! The negation of a proved theorem is false, so it may not be settled in its favour for all values.
//! That no proved theorem is refuted is tested in `tests/engine/proved.rs`.

use std::fmt;

use serde_json::Value;

use crate::property::{Choices, Judgement, Property};
use crate::{Exported, summary};

const CORE_MODULES: &[&str] = &[
    "Init.Data.Nat.Lemmas",
    "Init.Data.Nat.Gcd",
    "Init.Data.Int.Order",
    "Init.Data.Int.DivMod.Lemmas",
    "Init.Data.Fin.Lemmas",
    "Init.Data.Bool",
    "Init.Data.Option.Lemmas",
    "Init.Data.List.Lemmas",
    "Init.Data.List.Sublist",
    "Init.PropLemmas",
];

const MATHLIB_MODULES: &[&str] = &[
    "Mathlib.Data.Nat.Choose.Basic",
    "Mathlib.Data.Nat.Prime.Basic",
    "Mathlib.Data.Finset.Card",
    "Mathlib.NumberTheory.Divisors",
];

/// A type, a value of it, a fact about that value `@`, and its proof. `#` is a number. Many of these
/// values lie outside any range that is searched.
const WITNESSES: &[[&str; 4]] = &[
    ["Nat", "#", "@ = #", "rfl"],
    ["Nat", "#", "# ≤ @ ∧ @ < # + 2", "by decide"],
    ["Nat", "#", "@ * @ = # * #", "rfl"],
    ["Nat", "# + 1", "@ ∣ 2 * # + 2 ∧ # < @", "by decide"],
    ["Int", "-#", "@ + # = 0", "by decide"],
    ["Int", "-# - 1", "@ < -#", "by decide"],
    ["Fin (# + 1)", "Fin.last #", "# ≤ @.1", "by decide"],
    ["Type", "Nat", "Nonempty @", "⟨0⟩"],
    [
        "Type",
        "Bool",
        "∃ x y : @, x ≠ y",
        "⟨true, false, by decide⟩",
    ],
    [
        "Type",
        "Nat",
        "∃ f : Nat → @, ∀ m n, f m = f n → m = n",
        "⟨id, fun _ _ h => h⟩",
    ],
    ["Setting", "⟨#⟩", "@.value = #", "rfl"],
    ["Inhabited Nat", "⟨#⟩", "@.default = #", "rfl"],
    ["Label", ".mk #", "@ = .mk #", "rfl"],
    [
        "Labels",
        ".cons (.mk #) .nil",
        "@ ∈ [.cons (.mk #) .nil]",
        ".head _",
    ],
    ["Option Nat", "some #", "@.getD 0 = #", "rfl"],
    ["Nat × Int", "(#, -1)", "@.1 = # ∧ @.2 < 0", "by decide"],
    [
        "{n : Nat // # ≤ n}",
        "⟨#, by decide⟩",
        "@.1 ≤ #",
        "by decide",
    ],
    [
        "List Nat",
        "[#, 0]",
        "@.sum = # ∧ @.length = 2",
        "by decide",
    ],
    [
        "List Bool",
        "List.replicate # true",
        "@.length = #",
        "List.length_replicate",
    ],
    ["Array Nat", "List.toArray [#]", "@.toList = [#]", "rfl"],
    ["String", "\"É\"", "@ = \"É\"", "rfl"],
    ["Char", "'É'", "200 < @.toNat", "by decide"],
    ["UInt8", "255", "@ + 1 = 0", "by decide"],
    ["Int8", "-128", "@ < 0 ∧ -@ < 0", "by decide"],
    ["Nat → Nat", "(· + #)", "∀ n, @ n = n + #", "fun _ => rfl"],
    [
        "Nat → Nat",
        "id",
        "∀ n, @ n < @ (n + 1)",
        "Nat.lt_succ_self",
    ],
    [
        "Nat → Nat",
        "fun _ => #",
        "@ 0 = # ∧ ∀ n, @ (n + 1) = @ n",
        "⟨rfl, fun _ => rfl⟩",
    ],
    [
        "Nat → Prop",
        "(# < ·)",
        "∀ n, @ n → @ (n + 1)",
        "fun _ => Nat.lt_succ_of_lt",
    ],
    [
        "Fin 2 → Nat",
        "fun _ => #",
        "@ 0 + @ 1 = 2 * #",
        "by decide",
    ],
];

enum Proved {
    Library { module: &'static str, place: usize },
    Generated { statement: String, proof: String },
}

impl fmt::Display for Proved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Library { module, place } => write!(f, "library% {module} {place}"),
            Self::Generated { statement, proof } => write!(f, "{statement} :=\n  {proof}"),
        }
    }
}

/// That there are values with some facts, of which the last is of the given kind.
fn existential(last: usize, choices: &mut Choices) -> Proved {
    let mut rows: Vec<_> = (0..choices.below(3))
        .map(|_| choices.pick(WITNESSES))
        .collect();
    rows.push(WITNESSES[last % WITNESSES.len()]);
    let (mut binders, mut values, mut facts, mut proofs) = (vec![], vec![], vec![], vec![]);
    for (index, row) in rows.iter().enumerate() {
        let (name, number) = (
            format!("v{index}"),
            choices.pick(&["0", "1", "2", "5", "70"]),
        );
        let [ty, value, fact, proof] =
            row.map(|text| text.replace('@', &name).replace('#', number));
        binders.push(format!("({name} : {ty})"));
        values.push(value);
        facts.push(format!("({fact})"));
        proofs.push(proof);
    }
    Proved::Generated {
        statement: format!("∃ {}, {}", binders.join(" "), facts.join(" ∧ ")),
        proof: format!("⟨{}⟩", [values, proofs].concat().join(", ")),
    }
}

/// Each theorem is negated twice: as a whole, for the solver, and with its variables and facts as
/// those of the statement, for the search.
fn judge(imports: &str, theorems: &[Proved]) -> Vec<Judgement> {
    let mut source = format!("{imports}{}", include_str!("Negate.lean"));
    for (index, theorem) in theorems.iter().enumerate() {
        let claim = match theorem {
            Proved::Library { .. } => theorem.to_string(),
            Proved::Generated { .. } => {
                source += &format!("theorem proved{index} : {theorem}\n");
                format!("own% proved{index}")
            }
        };
        source += &format!("theorem negation{index} : ¬({claim}) := sorry\n");
        source += &format!("theorem denial{index} : denial% {claim} := sorry\n");
    }
    let judge = |report: &Value| match report["verdict"].as_str() {
        Some("holds" | "vacuous") if report["complete"] == true => {
            Judgement::Wrong(format!("{} is false: {}", report["text"], summary(report)))
        }
        Some("refuted") => Judgement::Confirmed,
        _ => Judgement::Open,
    };
    let reports = Exported::new(&source).check("--bound 2 --cutoff 8 --timeout 0.2");
    let pairs = reports.chunks(2);
    pairs
        .map(|pair| Judgement::of_all(pair.iter().map(judge)))
        .collect()
}

fn check_library(modules: &[&'static str]) {
    let imports: Vec<_> = modules
        .iter()
        .map(|name| format!("import {name}\n"))
        .collect();
    Property {
        cases: 100,
        generate: &|position, choices| Proved::Library {
            module: modules[position % modules.len()],
            place: choices.below(1000),
        },
        judge: &|theorems| judge(&imports.concat(), theorems),
        least_share_confirmed: 0.5,
    }
    .check();
}

#[test]
fn negated_existence_theorems_never_hold_completely() {
    Property {
        cases: 3 * WITNESSES.len(),
        generate: &existential,
        judge: &|theorems| judge("", theorems),
        least_share_confirmed: 0.25,
    }
    .check();
}

#[test]
fn negated_core_theorems_never_hold_completely() {
    check_library(CORE_MODULES);
}

#[test]
#[ignore = "needs Mathlib"]
fn negated_mathlib_theorems_never_hold_completely() {
    check_library(MATHLIB_MODULES);
}
