//! The propositions that the solver is tested on.
//!
//! `⟪this¦that⟫` is `this` in the statement that is checked, and `that` for plain enumeration. Each
//! guard keeps its variable within a list of `Boxes.lean`, so the two mean the same.

use crate::grammar::{Kind, SMALL};

/// A variable `@`, a guard that leaves it finitely many values, and what may be said of it.
pub type Quantifier = (&'static str, &'static str, &'static str);

const NAT: &str = "⟪: Nat¦∈ naturals⟫";
const INT: &str = "⟪: Int¦∈ integers⟫";
const PAIR: &str = "⟪: Nat × Nat¦∈ pairs⟫";
const VECTOR: &str = "⟪: Fin 2 → Nat¦∈ vectors⟫";
const LIST: &str = "⟪: List Nat¦∈ lists⟫";
const LABEL: &str = "⟪: Label¦∈ naturals.map Label.mk⟫";

const ABOUT_NAT: &str = "($n ≤ $n + @ ∧ $p)";
const ABOUT_INT: &str = "(@ * $Z + $Z ≤ $Z / @ ∨ @ % 3 = $Z)";
const ABOUT_PAIR: &str = "(@.1 * $S + $N < @.2 * $N ∨ @.1 - @.2 = $N)";
const ABOUT_VECTOR: &str = "(@ 0 * $N < @ 1 + $N)";
const ABOUT_LIST: &str = "($N ∈ @ ∨ List.sum @ + List.length @ = $N)";

pub const CORE: &[Quantifier] = &[
    (NAT, "@ < $S + $S", "$p"),
    (NAT, "@ * @ ≤ $S * $S", "$p"),
    (NAT, "3 * @ + $S ≤ 5 * $S", ABOUT_NAT),
    (NAT, "@ + $S = $S + $S", "$p"),
    (NAT, "@ - $S < $S", "$p"),
    (NAT, "@ / 2 ≤ $S", ABOUT_NAT),
    (NAT, "2 ^ @ ≤ $S * $S", "$p"),
    (NAT, "@ ∣ $S + $S + 1", "$p"),
    (NAT, "max @ $S ≤ $S", "$p"),
    (NAT, "min @ 9 < $S", "$p"),
    (NAT, "¬($S < @)", ABOUT_NAT),
    (NAT, "(@ ≤ $S ∨ @ = $S + 7)", "$p"),
    (NAT, "(if $p then @ < $S else @ = 11)", "$p"),
    (NAT, "($S ≤ @ → @ = 9)", "$p"),
    (NAT, "@ ∈ [$S, $S + 3]", "$p"),
    (
        NAT,
        "(∃ k ⟪: Nat¦∈ naturals⟫, 2 * @ + 3 * k = $S * 4)",
        "$p",
    ),
    (INT, "@ * @ ≤ Int.ofNat ($S * $S)", ABOUT_INT),
    (INT, "Int.natAbs (@ + 1) ≤ $S", ABOUT_INT),
    (INT, "(-Int.ofNat $S ≤ @ ∧ 2 * @ < Int.ofNat $S)", ABOUT_INT),
    (INT, "@ ∣ Int.ofNat $S + 1", ABOUT_INT),
    (INT, "@ / -2 = Int.ofNat $S - 3", ABOUT_INT),
    (INT, "@ ^ 3 = Int.ofNat $S - Int.ofNat $S", ABOUT_INT),
    (PAIR, "@.1 + @.2 ≤ $S", ABOUT_PAIR),
    (PAIR, "@.1 * @.2 = $S % 6 + 1", ABOUT_PAIR),
    (PAIR, "(@.1 ≤ @.2 ∧ @.2 < $S)", ABOUT_PAIR),
    (PAIR, "@ ∈ [($S, 1), (2, $S)]", ABOUT_PAIR),
    (VECTOR, "@ 0 + 2 * @ 1 = $S", ABOUT_VECTOR),
    (VECTOR, "(∀ i, @ i ≤ $S)", ABOUT_VECTOR),
    (LIST, "(List.length @ ≤ 2 ∧ List.sum @ ≤ $S)", ABOUT_LIST),
    (LIST, "(List.length @ = 2 ∧ ∀ y ∈ @, y < $S)", ABOUT_LIST),
    (LIST, "(List.sum @ = $S % 3 ∧ ∀ y ∈ @, 0 < y)", ABOUT_LIST),
    (LIST, "List.Sublist @ [$S, $S]", ABOUT_LIST),
    (LIST, "List.Perm @ [$S, $S]", ABOUT_LIST),
    (LIST, "@ <+: [$S, $S]", ABOUT_LIST),
    (
        "⟪: Fin 3 → Bool¦∈ subsets⟫",
        "(∀ i, @ i = true → i.1 < $S)",
        "(@ 1 = @ 2 ↔ $P)",
    ),
    ("⟪: Span¦∈ spans⟫", "@.high ≤ $S", "@.low + $N = @.high"),
    (
        "⟪: Option Nat¦∈ none :: naturals.map some⟫",
        "Option.getD @ 0 < $S",
        "@ = some $S",
    ),
    (LABEL, "Label.number @ < $S", "@ = Label.mk $S"),
    (LABEL, "@ = Label.mk $S", "Label.number @ < $N"),
    (": Fin ($S + 1)", "@.1 ≠ $S", "@.1 * $N < $N"),
];

const FINSET: &str = "⟪: Finset Nat¦∈ lists.map List.toFinset⟫";
const MULTISET: &str = "⟪: Multiset Nat¦∈ lists.map Multiset.ofList⟫";

pub const MATHLIB: &[Quantifier] = &[
    (FINSET, "@ ⊆ {$S, $S}", "($N ∈ @ ∨ Finset.card @ = $S)"),
    (
        FINSET,
        "(Finset.card @ ≤ 2 ∧ @ ⊆ Finset.range $S)",
        "Finset.sum @ id = $N",
    ),
    (MULTISET, "@ ≤ {$S, $S}", "Multiset.sum @ = $N"),
    (
        MULTISET,
        "(Multiset.card @ = 2 ∧ Multiset.sum @ = $S)",
        "$N ∈ @",
    ),
    (NAT, "@ ∈ Finset.Icc $S ($S + 4)", "$p"),
    (INT, "|@ - 1| ≤ Int.ofNat $S", ABOUT_INT),
];

pub const MATHLIB_IMPORTS: &str = "\
import Mathlib.Algebra.Order.BigOperators.Group.Finset
import Mathlib.Data.Set.Card
import Mathlib.Order.Interval.Finset.Nat
";

/// The propositions that use a quantifier.
pub fn quantified((binder, guard, body): &Quantifier) -> [String; 2] {
    [
        format!("∃ @ {binder}, {guard} ∧ {body}"),
        format!("∀ @ {binder}, {guard} → {body}"),
    ]
}

/// The proposition that counts the set of a quantifier's values, if its list has none twice.
pub fn counted((binder, guard, body): &Quantifier) -> Option<String> {
    let is_counted = [NAT, INT, PAIR, LIST].contains(binder);
    let (ty, list) = binder
        .strip_prefix("⟪: ")?
        .strip_suffix('⟫')?
        .split_once("¦∈ ")?;
    let start = format!("⟪Set.ncard {{@ : {ty} |¦{list}.countP (fun @ => decide (⟫");
    is_counted.then(|| format!("{start} {guard} ∧ {body} ⟪}}¦))⟫ % 2 = 1"))
}

const NATURALS: Kind = Kind {
    letter: 'N',
    ty: "Nat",
    leaves: &["?", "?", "? + 1", "2", "0"],
    forms: &[
        "$N + $N",
        "$N - $N",
        "$N * $N",
        "$N / $N",
        "$N % $N",
        "$N ^ 2",
        "min $N $N",
        "max $N $N",
        "Nat.gcd $N $N",
        "Int.toNat $Z",
        "Int.natAbs $Z",
    ],
};

const INTEGERS: Kind = Kind {
    letter: 'Z',
    ty: "Int",
    leaves: &["Int.ofNat ? - 2", "-Int.ofNat ?", "-1", "2"],
    forms: &["$Z + $Z", "$Z - $Z", "$Z * $Z", "$Z / $Z", "$Z % $Z"],
};

const ATOMS: &[&str] = &[
    "$N ≤ $N",
    "$N = $N",
    "$N < $N",
    "$N ∣ $N",
    "$Z < $Z",
    "$N % 2 = 0",
];

pub const CONNECTIVES: &[&str] = &["$P ∧ $P", "$P ∨ $P", "¬$P", "$P → $P", "$P ↔ $P"];

/// `propositions` are the forms that a proposition is nested from.
pub fn kinds<'a>(propositions: &'a [&'a str]) -> [Kind<'a>; 4] {
    let propositions = Kind {
        letter: 'P',
        ty: "Prop",
        leaves: ATOMS,
        forms: propositions,
    };
    [SMALL, NATURALS, INTEGERS, propositions]
}

/// The text with one side of each `⟪this¦that⟫`: the first for 0, and the second for 1.
pub fn reading(text: &str, side: usize) -> String {
    let pieces = text.split(['⟪', '¦', '⟫']).enumerate();
    let kept = pieces.filter(|(at, _)| [0, 1 + side].contains(&(at % 3)));
    kept.map(|(_, piece)| piece).collect()
}
