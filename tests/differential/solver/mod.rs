//! The solver and the search, against plain enumeration by Lean.
//!
//! Lean evaluates the hypothesis and the conclusion at every point of a box that is larger than the
//! range, with each inner quantifier as a loop over a list. A verdict is judged by its range as it is
//! printed, since that is what a user relies on.

mod forms;

use std::fmt;
use std::ops::RangeInclusive;

use serde_json::Value;

use crate::grammar::Grammar;
use crate::property::{Choices, Judgement, Property};
use crate::{Exported, answer, evaluate, summary};
use forms::reading;

const OPTIONS: &str = "--bound 3 --range ranged=2..6 --timeout 5";
/// The box: the first variable is `a`, and the second is `b` or `ranged`.
const FIRST: i128 = 5;
const SECOND: i128 = 9;

/// What a hypothesis may say of the second variable `#`. Some of these let it be computed.
const TIES: &[&str] = &[
    "True",
    "True",
    "# = 2 * a",
    "# ∈ [a, a + 4]",
    "a ≤ # ∧ # < 3",
    "a + # = 4",
];

struct Case {
    second: &'static str,
    tie: String,
    hypothesis: String,
    conclusion: String,
}

impl Case {
    /// The subject is the hypothesis or part of the conclusion.
    fn generate(subject: &str, propositions: &[&str], choices: &mut Choices) -> Self {
        let second = choices.pick(&["b", "ranged"]);
        let tie = choices.pick(TIES).replace('#', second);
        let is_hypothesis = choices.below(3) < 2;
        let kinds = forms::kinds(propositions);
        let mut grammar = Grammar::new(&kinds, &["a", second], choices);
        let subject = grammar.expand(subject, 1);
        let (hypothesis, conclusion) = match is_hypothesis {
            true => (subject, "a < a + 1".into()),
            // A leading `∀` would be a variable of the statement, with a range of its own.
            false => (grammar.expand("$P", 0), format!("a + 1 = 0 ∨ ({subject})")),
        };
        Self {
            second,
            tie,
            hypothesis,
            conclusion,
        }
    }

    /// Prints a [`Point`] for each place in the box, row by row.
    fn enumerate(&self, label: &str) -> String {
        let Self { second, tie, .. } = self;
        let [hypothesis, conclusion] =
            [&self.hypothesis, &self.conclusion].map(|text| reading(text, 1));
        let point = format!(
            "if ({tie}) ∧ ({hypothesis}) then (if ({conclusion}) then \"holds\" else \"fails\") else \"unmet\""
        );
        answer(
            label,
            &format!(
                "(List.range {FIRST}).flatMap fun (a : Nat) => (List.range {SECOND}).map fun ({second} : Nat) => {point}"
            ),
        )
    }

    fn judge(&self, report: &Value, answers: &[String]) -> Judgement {
        let points: Vec<_> = (0..)
            .zip(answers)
            .filter(|(_, answer)| *answer != "unmet")
            .map(|(at, answer)| Point {
                values: vec![at / SECOND, at % SECOND],
                holds: answer == "holds",
            })
            .collect();
        judge_on_box(
            report,
            &[("a", 0..=FIRST - 1), (self.second, 0..=SECOND - 1)],
            &points,
        )
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { second, tie, .. } = self;
        let [hypothesis, conclusion] =
            [&self.hypothesis, &self.conclusion].map(|text| reading(text, 0));
        write!(
            f,
            "(a {second} : Nat) (_ : {tie}) (_ : {hypothesis}) :\n    {conclusion}"
        )
    }
}

/// An assignment that meets the hypotheses.
#[derive(Debug)]
struct Point {
    values: Vec<i128>,
    holds: bool,
}

/// The values that a text such as `a, b ≤ 3; c in 2..6` allows a variable, if it restricts it.
fn printed_interval(range: &str, variable: &str) -> Option<RangeInclusive<i128>> {
    let clauses = range.split("; ").filter(|clause| !clause.is_empty());
    let mut intervals = clauses.map(|clause| {
        let bounded = clause
            .split_once(" ≤ ")
            .map(|(names, high)| (names, ("0", high)));
        let between = || {
            let (names, ends) = clause.split_once(" in ")?;
            Some((names, ends.split_once("..")?))
        };
        let (names, (low, high)) = bounded
            .or_else(between)
            .unwrap_or_else(|| panic!("cannot read `{range}`"));
        (names, low.parse().unwrap()..=high.parse().unwrap())
    });
    let own = intervals.find(|(names, _)| names.split(", ").any(|name| name == variable));
    own.map(|(_, interval)| interval)
}

/// `points` are all those within the variables' intervals that meet the hypotheses.
fn judge_on_box(
    report: &Value,
    variables: &[(&str, RangeInclusive<i128>)],
    points: &[Point],
) -> Judgement {
    let fault = match report["verdict"].as_str().unwrap() {
        "refuted" => {
            let value = |name| {
                report["counterexample"][name]
                    .as_str()
                    .unwrap()
                    .parse()
                    .unwrap()
            };
            let values: Vec<i128> = variables.iter().map(|(name, _)| value(name)).collect();
            if !(variables.iter().zip(&values)).all(|((_, own), value)| own.contains(value)) {
                return Judgement::Open;
            }
            let fails = points
                .iter()
                .any(|point| point.values == values && !point.holds);
            (!fails).then(|| "that is no counterexample".into())
        }
        "holds" | "vacuous" => range_fault(report, variables, points),
        _ => return Judgement::Open,
    };
    fault.map_or(Judgement::Confirmed, |fault| {
        Judgement::Wrong(format!("{}\nbut {fault}", summary(report)))
    })
}

/// What is untrue in a report that there is no counterexample in its range.
fn range_fault(
    report: &Value,
    variables: &[(&str, RangeInclusive<i128>)],
    points: &[Point],
) -> Option<String> {
    let text = report["range_text"].as_str().unwrap();
    let printed: Vec<_> = variables
        .iter()
        .map(|(name, _)| printed_interval(text, name))
        .collect();
    let (inside, outside): (Vec<_>, Vec<_>) = points.iter().partition(|point| {
        let mut pairs = printed.iter().zip(&point.values);
        pairs.all(|(interval, value)| interval.as_ref().is_none_or(|own| own.contains(value)))
    });
    if let Some(point) = inside.iter().find(|point| !point.holds) {
        return Some(format!("it fails at {:?}", point.values));
    }
    if let Some(point) = outside.first().filter(|_| report["complete"] == true) {
        return Some(format!("{:?} meets its hypotheses too", point.values));
    }
    // A variable that is computed has no range, and may take values outside the box.
    let is_within_box = printed.iter().all(Option::is_some);
    let (cases, count) = (report["cases"].as_u64().unwrap(), inside.len() as u64);
    (cases < count || is_within_box && cases > count)
        .then(|| format!("that range has {count} cases"))
}

fn judge(imports: &str, cases: &[Case]) -> Vec<Judgement> {
    let prelude = format!("{imports}{}", include_str!("Boxes.lean"));
    let (mut statements, mut loops) = (prelude.clone() + "open scoped Classical\n", prelude);
    for (index, case) in cases.iter().enumerate() {
        statements += &format!("theorem s{index} {case} := sorry\n");
        loops += &case.enumerate(&format!("s{index}"));
    }
    let reports = Exported::new(&statements).check(OPTIONS);
    let (answers, output) = evaluate(&loops);
    let judge = |(index, (case, report)): (usize, (&Case, &Value))| {
        let answers = answers.get(&format!("s{index}"));
        case.judge(
            report,
            answers.unwrap_or_else(|| panic!("{case}\n{output}")),
        )
    };
    cases.iter().zip(&reports).enumerate().map(judge).collect()
}

/// Each subject gets a case, and any of them may be nested inside another.
fn check(imports: &str, subjects: &[String]) {
    let mut propositions = forms::CONNECTIVES.repeat(4);
    propositions.extend(subjects.iter().map(String::as_str));
    Property {
        cases: subjects.len(),
        generate: &|position, choices| Case::generate(&subjects[position], &propositions, choices),
        judge: &|cases| judge(imports, cases),
        least_share_confirmed: 0.6,
    }
    .check();
}

#[test]
fn inner_quantifiers_agree_with_enumeration() {
    let subjects: Vec<_> = forms::CORE.iter().flat_map(forms::quantified).collect();
    check("", &subjects);
}

#[test]
#[ignore = "needs Mathlib"]
fn sets_and_finsets_agree_with_enumeration() {
    let quantified = forms::MATHLIB.iter().flat_map(forms::quantified);
    let counted = forms::CORE.iter().filter_map(forms::counted);
    check(
        forms::MATHLIB_IMPORTS,
        &quantified.chain(counted).collect::<Vec<_>>(),
    );
}

/// A short range near the edge of a machine word, around the one counterexample of `n ≠ edge`.
struct Window {
    edge: i128,
    interval: RangeInclusive<i128>,
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "(n : Int) : n ≠ {} with --range n={:?}",
            self.edge, self.interval
        )
    }
}

#[test]
fn a_range_at_the_edge_of_a_word_is_searched_whole_or_refused() {
    let powers = [16, 30, 31, 32, 53, 61, 62, 63].map(|exponent| 1_i128 << exponent);
    let edges: Vec<_> = powers
        .iter()
        .flat_map(|power| [power + 1, -power - 1])
        .collect();
    let name = |edge: i128| format!("s{edge}").replace('-', "_");
    let statement =
        |edge: &i128| format!("theorem {} (n : Int) : n ≠ {edge} := sorry\n", name(*edge));
    let exported = Exported::new(&edges.iter().map(statement).collect::<String>());
    let judge = |Window { edge, interval }: &Window| {
        let (low, high) = (interval.start(), interval.end());
        let run = exported.run(&format!("--only {} --range n={low}..{high}", name(*edge)));
        if run.code == Some(2) {
            return Judgement::Open;
        }
        let points = interval.clone().map(|n| Point {
            values: vec![n],
            holds: n != *edge,
        });
        judge_on_box(
            &run.statements()[0],
            &[("n", interval.clone())],
            &points.collect::<Vec<_>>(),
        )
    };
    let generate = |position: usize, choices: &mut Choices| {
        let edge = edges[position % edges.len()];
        let low = edge + 2 - choices.below(8) as i128;
        Window {
            edge,
            interval: low..=low + choices.below(8) as i128,
        }
    };
    Property {
        cases: 4 * edges.len(),
        generate: &generate,
        judge: &|windows| windows.iter().map(judge).collect(),
        least_share_confirmed: 0.7,
    }
    .check();
}
