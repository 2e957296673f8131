//! Statements over generated inductive types, against Lean's `decide`.
//!
//! Lean cannot decide a quantifier over such a type, but it decides each instance: at values that
//! are generated with the statement, and at the counterexample as it is printed.

mod family;

use std::fmt;

use serde_json::Value;

use crate::property::{Choices, Judgement, Property};
use crate::{Exported, answer, evaluate, summary};
use family::{Family, Sample};

const BOUND: usize = 4;
const SAMPLES: usize = 4;
const STATEMENTS_PER_FAMILY: usize = 5;

/// What is said of `a`. `$C` is the function that encodes it, and `$V` one of the samples.
const ATOMS: &[&str] = &[
    "a = $V",
    "a ≠ $V",
    "$V ≠ a",
    "a ∈ [$V, $V]",
    "$C a = $C $V",
    "($C a).sum ≤ ($C $V).sum",
    "($C a).length < ($C $V).length + 2",
    "(some a, 1) ≠ (some $V, 1)",
    "∃ b ∈ [$V, a], b ≠ $V",
];

#[derive(Clone, Copy)]
enum Form {
    /// `∀ a, hypothesis → conclusion`.
    Universal,
    /// `∃ a, hypothesis ∧ conclusion`, where only samples meet the hypothesis.
    Existential,
}

struct Statement {
    form: Form,
    ty: usize,
    samples: Vec<Sample>,
    hypothesis: String,
    conclusion: String,
}

impl Statement {
    fn generate(family: &Family, choices: &mut Choices) -> Self {
        let ty = choices.below(family.type_count());
        let samples: Vec<_> = (0..SAMPLES)
            .map(|at| family.sample(ty, at.min(2), choices))
            .collect();
        let form = choices.pick(&[Form::Universal, Form::Universal, Form::Existential]);
        let mut atom = |options: &[&str]| {
            let mut text = choices.pick(options).replace("$C", &format!("code{ty}"));
            while text.contains("$V") {
                text = text.replacen("$V", &choices.pick(&samples).text, 1);
            }
            text
        };
        let hypothesis = match form {
            Form::Universal => atom(&[&["True", "True", "True"], ATOMS].concat()),
            Form::Existential => atom(&["a = $V", "a ∈ [$V, $V]", "$C a = $C $V"]),
        };
        let conclusion = atom(ATOMS);
        Self {
            form,
            ty,
            samples,
            hypothesis,
            conclusion,
        }
    }

    /// The command that has Lean decide the hypothesis and the conclusion at each of `values`.
    fn decide_at(&self, label: &str, values: &[&str]) -> String {
        let Self {
            ty,
            hypothesis,
            conclusion,
            ..
        } = self;
        // An instance that is sought before the values' proofs are elaborated is not found.
        let decide = |claim| format!("@decide ({claim}) (by infer_instance)");
        let both = format!(
            "fun (a : T{ty}) => [{}, {}]",
            decide(hypothesis),
            decide(conclusion)
        );
        answer(
            label,
            &format!(
                "List.flatMap ({both}) ([{}] : List T{ty})",
                values.join(", ")
            ),
        )
    }

    /// `at_samples` and `at_counterexample` are what [`Statement::decide_at`] gave.
    fn judge(
        &self,
        report: &Value,
        at_samples: &[String],
        at_counterexample: Option<&Vec<String>>,
    ) -> Judgement {
        let is_complete = report["complete"] == true;
        let truths = at_samples
            .chunks(2)
            .map(|pair| (pair[0] == "true", pair[1] == "true"));
        let has_witness = truths.clone().any(|truths| truths == (true, true));
        let mut in_range = (self.samples.iter().zip(truths))
            .filter(|(sample, _)| is_complete || sample.weight <= BOUND);
        let mut find = |is_odd: fn((bool, bool)) -> bool| {
            let (sample, _) = in_range.find(|(_, truths)| is_odd(*truths))?;
            Some(sample.text.clone())
        };
        let fault =
            match (self.form, report["verdict"].as_str().unwrap()) {
                (Form::Existential, "holds") => (!has_witness).then(|| "it has no witness".into()),
                (Form::Existential, "refuted") => has_witness.then(|| "it has a witness".into()),
                (Form::Universal, "holds") => find(|truths| truths == (true, false))
                    .map(|sample| format!("it fails at {sample}")),
                (Form::Universal, "vacuous") => find(|(is_met, _)| is_met)
                    .map(|sample| format!("{sample} meets its hypothesis")),
                (Form::Universal, "refuted") => match at_counterexample {
                    None => Some("Lean cannot read its counterexample".into()),
                    Some(truths) => {
                        (truths != &["true", "false"]).then(|| "that is no counterexample".into())
                    }
                },
                _ => return Judgement::Open,
            };
        fault.map_or(Judgement::Confirmed, |fault| {
            Judgement::Wrong(format!("{self}\n{}\nbut {fault}", summary(report)))
        })
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            ty,
            hypothesis,
            conclusion,
            ..
        } = self;
        match self.form {
            Form::Universal => write!(f, "∀ a : T{ty}, ({hypothesis}) → {conclusion}"),
            Form::Existential => write!(f, "∃ a : T{ty}, ({hypothesis}) ∧ {conclusion}"),
        }
    }
}

struct Case {
    family: Family,
    statements: Vec<Statement>,
}

impl Case {
    /// With no choices left it has one statement, so that shrinking can drop the others.
    fn generate(choices: &mut Choices) -> Self {
        let family = Family::generate(choices);
        let mut statements = vec![Statement::generate(&family, choices)];
        for _ in 1..STATEMENTS_PER_FAMILY {
            if choices.below(16) > 0 {
                statements.push(Statement::generate(&family, choices));
            }
        }
        Self { family, statements }
    }

    /// Lean derives no `DecidableEq` for nested types, so equality is decided by codes.
    fn questions(&self, case: usize, reports: &[Value]) -> String {
        let mut text = self.family.to_string();
        for ty in 0..self.family.type_count() {
            text += &format!(
                "axiom injective{ty} {{a b}} : code{ty} a = code{ty} b ↔ a = b
instance : DecidableEq T{ty} := fun _ _ => decidable_of_iff _ injective{ty}\n"
            );
        }
        for (at, (statement, report)) in self.statements.iter().zip(reports).enumerate() {
            let samples: Vec<_> = statement.samples.iter().map(|own| &own.text[..]).collect();
            text += &statement.decide_at(&format!("samples{case}.{at}"), &samples);
            if let Some(value) = report["counterexample"]["a"].as_str() {
                text += &statement.decide_at(&format!("counterexample{case}.{at}"), &[value]);
            }
        }
        text
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.family)?;
        let mut numbered = self.statements.iter().enumerate();
        numbered.try_for_each(|(at, own)| writeln!(f, "theorem s{at} : {own} := sorry"))
    }
}

/// One file, with a namespace for the text of each case.
fn in_namespaces(texts: impl Iterator<Item = String>) -> String {
    let enclose = |(at, text)| format!("namespace Case{at}\n{text}end Case{at}\n");
    texts.enumerate().map(enclose).collect()
}

fn judge(cases: &[Case]) -> Vec<Judgement> {
    let exported = Exported::new(&in_namespaces(cases.iter().map(Case::to_string)));
    let mut all = exported
        .check(&format!("--bound {BOUND} --timeout 2"))
        .into_iter();
    let reports: Vec<Vec<_>> = cases
        .iter()
        .map(|case| all.by_ref().take(case.statements.len()).collect())
        .collect();
    let numbered = || cases.iter().zip(&reports).enumerate();
    let questions = numbered().map(|(at, (case, reports))| case.questions(at, reports));
    let (answers, output) = evaluate(&in_namespaces(questions));
    let judge_case = |(index, (case, reports)): (usize, (&Case, &Vec<Value>))| {
        assert_eq!(reports.len(), case.statements.len());
        let pairs = case.statements.iter().zip(reports).enumerate();
        Judgement::of_all(pairs.map(|(at, (statement, report))| {
            let at_samples = answers.get(&format!("samples{index}.{at}"));
            let at_samples = at_samples.unwrap_or_else(|| panic!("{case}\n{output}"));
            statement.judge(
                report,
                at_samples,
                answers.get(&format!("counterexample{index}.{at}")),
            )
        }))
    };
    numbered().map(judge_case).collect()
}

#[test]
fn verdicts_on_generated_types_agree_with_decide() {
    Property {
        cases: 24,
        generate: &|_, choices| Case::generate(choices),
        judge: &judge,
        least_share_confirmed: 0.9,
    }
    .check();
}
