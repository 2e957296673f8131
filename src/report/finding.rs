//! What a run found, before it is given a format.

use serde::{Deserialize, Serialize};

use crate::config::Denial;
use crate::emit::{LemmaReport, LemmaStatus};
use crate::export::{Statement, Status};
use crate::insight::Insight;
use crate::lean::Problem;
use crate::search::{Case, Outcome, Verdict};
use crate::ui::{abridged, counted, on_one_line, spelled};

#[derive(Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Failures of the gate that belong to no statement of today.
    pub failures: Vec<Problem>,
    /// Why part of the selection could not be checked.
    pub problems: Vec<Problem>,
    /// What `merge` needs, if this is a shard.
    pub shard: Option<serde_json::Value>,
}

/// What a report says of a statement apart from its verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    pub module: String,
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
    pub status: Status,
    /// What its proof takes on trust, if it has a proof with no `sorry` of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rests_on: Option<String>,
    /// It asks for an answer and asserts nothing, so no verdict on it is a failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub question: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub goal: bool,
    /// The declarations that it uses although a proof inside them is `sorry`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leans_on: Vec<String>,
    pub text: String,
    pub bridges: Vec<String>,
    /// Why it is known to be false, if the configuration says so.
    pub known_refutation: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub subject: Subject,
    pub outcome: Outcome,
    /// Why it fails the run, as words that follow its name.
    pub failure: Option<String>,
    /// What deserves a look although it fails nothing, as words that follow its name.
    pub warning: Option<String>,
    /// The outcome is the lock's, and nothing was searched.
    pub unchanged: bool,
    /// What became of its lemmas, if any were asked for.
    pub lemma: Option<LemmaReport>,
    /// More about the verdict, if that was asked for.
    pub insight: Option<Insight>,
}

impl Subject {
    pub fn new(statement: &Statement, known_refutation: Option<&str>) -> Self {
        Self {
            name: statement.name.clone(),
            module: statement.module.clone(),
            file: statement.file.clone(),
            line: statement.line,
            column: statement.column,
            status: statement.status,
            rests_on: statement.rests_on.clone(),
            question: statement.question,
            goal: statement.goal,
            leans_on: statement.leans_on.clone(),
            text: statement.text.clone(),
            bridges: statement.bridges.clone(),
            known_refutation: known_refutation.map(String::from),
        }
    }

    /// Its name, which a goal shares with others, and what tells it from them.
    pub fn title(&self) -> String {
        match self.goal {
            true => format!("{} (goal at line {})", self.name, self.line),
            false => self.name.clone(),
        }
    }

    /// `file:line:column`, with the module where there is no file.
    pub fn place(&self) -> String {
        format!(
            "{}:{}:{}",
            self.file.as_ref().unwrap_or(&self.module),
            self.line,
            self.column
        )
    }
}

impl Finding {
    /// A refuted statement fails unless that is known, and one with another verdict if that is denied.
    /// A refuted goal is a warning unless it is denied, and any other goal passes.
    pub fn new(subject: Subject, outcome: Outcome, denied: &[Denial]) -> Self {
        let is_false = subject
            .known_refutation
            .is_none()
            .then(|| "is refuted".into());
        let (failure, warning) = match outcome.verdict {
            _ if subject.question => (None, None),
            Verdict::Refuted if subject.goal && !denied.contains(&Denial::FalseGoal) => {
                (None, is_false)
            }
            Verdict::Refuted => (is_false, None),
            verdict if !subject.goal && denied.contains(&Denial::Verdict(verdict)) => {
                (Some(format!("has the denied verdict `{verdict}`")), None)
            }
            _ => (None, None),
        };
        Self {
            subject,
            outcome,
            failure,
            warning,
            unchanged: false,
            lemma: None,
            insight: None,
        }
    }

    /// A lemma that Lean rejects is a failure. One that it accepts for a suspicion is a refutation.
    pub fn set_lemma(&mut self, lemma: Option<LemmaReport>) {
        let is_verified = lemma
            .as_ref()
            .is_some_and(|own| own.status == LemmaStatus::Verified);
        if self.outcome.suspicion.is_some() && is_verified {
            *self = Self::new(self.subject.clone(), self.outcome.clone().confirmed(), &[]);
        }
        if !self.subject.question && lemma.as_ref().is_some_and(|own| own.status.is_failure()) {
            self.failure
                .get_or_insert("has a lemma that Lean rejects".into());
        }
        self.lemma = lemma;
    }

    /// Whether it is refuted, and that is news.
    pub fn is_alarming(&self) -> bool {
        self.outcome.counterexample.is_some() && (self.failure.is_some() || self.warning.is_some())
    }

    /// The range, the cases and the reason, on one line.
    pub fn evidence(&self) -> String {
        let outcome = &self.outcome;
        let mut parts = Vec::new();
        if self.subject.question {
            parts.push(match outcome.verdict {
                Verdict::Refuted => "a question, and yes is not its answer".into(),
                Verdict::Unsupported => "a question".into(),
                _ => "a question, tested with the answer yes".into(),
            });
        }
        if let Some(case) = &outcome.counterexample {
            parts.push(assignment(case));
            parts.extend((!outcome.smallest).then(|| "perhaps not the smallest".into()));
        } else if outcome.range.is_some() {
            parts.push(outcome.range_text.clone());
            let complete = if outcome.complete { ", complete" } else { "" };
            parts.push(format!("{}{complete}", counted(outcome.cases, "case")));
        }
        let limit = outcome
            .limit
            .filter(|_| outcome.verdict == Verdict::Unknown);
        parts.extend(
            outcome
                .reason
                .clone()
                .or(limit.map(|limit| format!("ended by {limit}"))),
        );
        let known = self
            .subject
            .known_refutation
            .as_ref()
            .filter(|_| outcome.verdict == Verdict::Refuted);
        parts.extend(known.map(|reason| format!("known: {reason}")));
        if !self.subject.bridges.is_empty() && outcome.verdict != Verdict::Unsupported {
            parts.push(format!("by {}", self.subject.bridges.join(", ")));
        }
        let rests_on = self.subject.rests_on.as_ref();
        parts.extend(rests_on.map(|gap| format!("its proof rests on {gap}")));
        if !self.subject.leans_on.is_empty() {
            let names = self.subject.leans_on.iter().map(|name| format!("`{name}`"));
            parts.push(format!(
                "it leans on a goal left open in {}",
                abridged(&names.collect::<Vec<_>>())
            ));
        }
        parts.retain(|part| !part.is_empty());
        on_one_line(&parts.join("; "))
    }

    /// The case that explains the verdict, with the values in it, a line each.
    pub fn details(&self) -> Vec<String> {
        let outcome = &self.outcome;
        let Some(case) = outcome.counterexample.as_ref().or(outcome.example.as_ref()) else {
            return Vec::new();
        };
        let label = match (outcome.verdict, outcome.smallest) {
            (Verdict::Refuted, true) => "smallest counterexample",
            (Verdict::Refuted, false) => "counterexample, perhaps not the smallest",
            _ => "for example",
        };
        // A known refutation is shown under `evidence`, which has the assignment already.
        let is_shown = outcome.counterexample.is_some() && !self.is_alarming();
        let heading = (!case.assignment.is_empty() && !is_shown)
            .then(|| format!("{label}: {}", assignment(case)));
        let heading = heading.as_deref().map(on_one_line);
        heading.into_iter().chain(self.values()).collect()
    }

    /// The values of the terms that decided that case, a line each.
    pub fn values(&self) -> impl Iterator<Item = String> {
        let case = (self.outcome.counterexample.as_ref()).or(self.outcome.example.as_ref());
        let values = case.into_iter().flat_map(|case| &case.values);
        values.map(|(term, value)| on_one_line(&format!("{term}  is  {value}")))
    }

    /// Whether it passes with a warning, or without being evidence for the statement.
    pub fn is_doubtful(&self) -> bool {
        let is_no_evidence = matches!(self.outcome.verdict, Verdict::Vacuous | Verdict::Unknown);
        self.failure.is_none()
            && !self.subject.question
            && (self.warning.is_some() || (is_no_evidence && !self.subject.goal))
    }

    /// A heading, and lines that explain it, for the statement's line in an editor.
    pub fn message(&self) -> String {
        let name = self.subject.title();
        let verdict = self.outcome.verdict;
        let complaint = self.failure.as_ref().or(self.warning.as_ref());
        let mut lines = vec![on_one_line(&match complaint {
            Some(complaint) => format!("{name} {complaint}"),
            None => format!("{name} has the verdict `{verdict}`"),
        })];
        if !self.is_alarming() {
            lines.push(format!("{verdict}: {}", self.evidence()));
        }
        lines.extend(self.details());
        lines.join("\n")
    }
}

/// Such as `a = 3, b = 4`.
pub fn assignment(case: &Case) -> String {
    spelled(&case.assignment)
}

impl Report {
    pub fn failed(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.failure.is_some())
    }

    pub fn failure_count(&self) -> usize {
        self.failed().count() + self.failures.len()
    }

    pub fn statements(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().filter(|finding| !finding.subject.goal)
    }

    pub fn goals(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().filter(|finding| finding.subject.goal)
    }

    /// Such as `19 statements: 1 refuted, 18 holds; 2 goals: 2 holds; 1 failure`.
    pub fn summary(&self) -> String {
        let mut summary = census(self.statements(), "statement");
        if self.goals().next().is_some() {
            summary += &format!("; {}", census(self.goals(), "goal"));
        }
        let unchanged = self
            .findings
            .iter()
            .filter(|finding| finding.unchanged)
            .count();
        if unchanged > 0 {
            summary += &format!("; {unchanged} unchanged");
        }
        let questions = self.statements().filter(|found| found.subject.question);
        for (count, noun) in [
            (questions.count(), "question"),
            (self.failure_count(), "failure"),
            (self.problems.len(), "error"),
        ] {
            if count > 0 {
                summary += &format!("; {}", counted(count, noun));
            }
        }
        summary
    }
}

/// How many of the findings have each verdict.
pub(super) fn tally<'a>(
    findings: impl Iterator<Item = &'a Finding> + Clone,
) -> [(Verdict, usize); 6] {
    use Verdict::{Holds, Refuted, Supported, Unknown, Unsupported, Vacuous};
    [Refuted, Holds, Supported, Vacuous, Unknown, Unsupported].map(|verdict| {
        let has_it = |finding: &&Finding| finding.outcome.verdict == verdict;
        (verdict, findings.clone().filter(has_it).count())
    })
}

fn census<'a>(findings: impl Iterator<Item = &'a Finding> + Clone, noun: &str) -> String {
    let all = counted(findings.clone().count(), noun);
    let verdicts = tally(findings).into_iter().filter(|(_, count)| *count > 0);
    let verdicts: Vec<_> = verdicts
        .map(|(verdict, count)| format!("{count} {verdict}"))
        .collect();
    match verdicts.is_empty() {
        true => all,
        false => format!("{all}: {}", verdicts.join(", ")),
    }
}
