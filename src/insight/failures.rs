//! What the failing cases share, and a hypothesis that would exclude them.

use itertools::Itertools;
use serde::Serialize;

use super::scan::Row;
use crate::export::{Statement, Ty, Variable};
use crate::ops;
use crate::value::Value;

const LARGEST_MODULUS: i64 = 6;
/// So many values of a variable are each tried as the culprit.
const MOST_CULPRITS: usize = 3;
/// A pair of conditions is preferred only if it spares this many times more good cases.
const WORTH_A_SECOND_CONDITION: usize = 2;
/// Pairs are made of the best few conditions only.
const MOST_PAIRED: usize = 40;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Failures {
    pub count: usize,
    /// A condition that every failing case meets.
    pub shared: Option<String>,
    /// No other case meets it.
    pub exactly: bool,
    /// With this hypothesis no case of the range fails.
    pub repair: Option<String>,
    /// The cases that the repair leaves.
    pub kept: usize,
}

impl Failures {
    pub fn sentences(&self) -> Vec<String> {
        let how = if self.exactly { "exactly" } else { "only" };
        let shared = self
            .shared
            .iter()
            .map(|shared| format!("it fails {how} where {shared}"));
        let kept = crate::ui::counted(self.kept, "case");
        let repair = self.repair.iter().map(|repair| {
            format!("the hypothesis `{repair}` would repair it on this range, and keep {kept}")
        });
        shared.chain(repair).collect()
    }
}

struct Condition {
    text: String,
    negation: String,
    /// For each row.
    is_met: Vec<bool>,
}

impl Condition {
    fn join(&self, other: &Self, is_conjunction: bool) -> Self {
        let [own, dual] = if is_conjunction {
            ["∧", "∨"]
        } else {
            ["∨", "∧"]
        };
        let both = self.is_met.iter().zip(&other.is_met);
        Self {
            text: format!("{} {own} {}", self.text, other.text),
            negation: format!("{} {dual} {}", self.negation, other.negation),
            is_met: both
                .map(|(a, b)| if is_conjunction { a & b } else { a | b })
                .collect(),
        }
    }
}

struct Cases<'a> {
    rows: Vec<&'a Row>,
    conditions: Vec<Condition>,
}

impl Cases<'_> {
    fn add(&mut self, text: String, negation: String, test: impl Fn(&[Value]) -> bool) {
        let is_met = self.rows.iter().map(|row| test(&row.values)).collect();
        self.conditions.push(Condition {
            text,
            negation,
            is_met,
        });
    }

    /// How many failing cases, or how many good ones, meet the condition.
    fn meeting(&self, condition: &Condition, fails: bool) -> usize {
        self.rows
            .iter()
            .zip(&condition.is_met)
            .filter(|(row, is_met)| **is_met && row.fails == fails)
            .count()
    }

    fn add_for_number(&mut self, at: usize, Variable { name, binder, .. }: &Variable) {
        let failing = self
            .rows
            .iter()
            .filter(|row| row.fails)
            .filter_map(|row| row.values[at].as_small());
        let failing = failing.sorted().dedup().collect_vec();
        for &n in failing
            .iter()
            .sorted_by_key(|n| n.unsigned_abs())
            .take(MOST_CULPRITS)
        {
            self.add(
                format!("{name} = {n}"),
                format!("{name} ≠ {n}"),
                |values| values[at] == Value::Int(n),
            );
        }
        if let (Some(&least), Some(&most)) = (failing.first(), failing.last()) {
            self.add(
                format!("{name} ≤ {most}"),
                format!("{most} < {name}"),
                |values| values[at] <= Value::Int(most),
            );
            self.add(
                format!("{least} ≤ {name}"),
                format!("{name} < {least}"),
                |values| values[at] >= Value::Int(least),
            );
        }
        // Among a few values, any residue is a coincidence.
        for modulus in (2..=LARGEST_MODULUS)
            .filter(|_| binder.ty.is_integer() && failing.len() >= MOST_CULPRITS)
        {
            for (residue, [own, opposite]) in
                (0..modulus).cartesian_product([["=", "≠"], ["≠", "="]])
            {
                let test = |values: &[Value]| {
                    values[at]
                        .as_small()
                        .is_some_and(|n| (n.rem_euclid(modulus) == residue) == (own == "="))
                };
                let text = |relation| format!("{name} % {modulus} {relation} {residue}");
                self.add(text(own), text(opposite), test);
            }
        }
    }

    fn add_for_pair(&mut self, (i, left): (usize, &Variable), (j, right): (usize, &Variable)) {
        let (a, b) = (&left.name, &right.name);
        self.add(format!("{a} < {b}"), format!("{b} ≤ {a}"), |values| {
            values[i] < values[j]
        });
        self.add(format!("{a} ≤ {b}"), format!("{b} < {a}"), |values| {
            values[i] <= values[j]
        });
        if i < j {
            self.add(format!("{a} = {b}"), format!("{a} ≠ {b}"), |values| {
                values[i] == values[j]
            });
            self.add(format!("{a} ≠ {b}"), format!("{a} = {b}"), |values| {
                values[i] != values[j]
            });
        }
        if left.domain.as_op(&ops::NAT).is_some() {
            let gcd = |values: &[Value]| {
                let [mut x, mut y] = [i, j].map(|at| values[at].as_small().unwrap_or(1));
                while y != 0 {
                    (x, y) = (y, x % y);
                }
                Value::Int(x)
            };
            self.add(format!("¬{a} ∣ {b}"), format!("{a} ∣ {b}"), |values| {
                gcd(values) != values[i]
            });
            let text = |relation| format!("Nat.gcd {a} {b} {relation} 1");
            self.add(text("≠"), text("="), |values| {
                gcd(values) != Value::Int(1)
            });
        }
    }

    fn add_all(&mut self, variables: &[Variable]) {
        let is_number = |(_, variable): &(usize, &Variable)| {
            [&ops::NAT, &ops::INT, &ops::RAT, &ops::REAL, &ops::FIN]
                .iter()
                .any(|ty| variable.domain.as_op(ty).is_some())
                && variable.formula.is_none()
        };
        let numbers = variables.iter().enumerate().filter(is_number).collect_vec();
        for &(at, variable) in &numbers {
            self.add_for_number(at, variable);
        }
        for (&left, &right) in numbers.iter().cartesian_product(&numbers) {
            if left.0 != right.0 && left.1.domain == right.1.domain {
                self.add_for_pair(left, right);
            }
        }
        for (at, Variable { name, binder, .. }) in variables.iter().enumerate() {
            let empty = match binder.ty {
                Ty::List(_) => "[]",
                Ty::Multiset(_) => "0",
                Ty::Finset(_) => "∅",
                _ => continue,
            };
            self.add(
                format!("{name} = {empty}"),
                format!("{name} ≠ {empty}"),
                |values| values[at].items().is_ok_and(<[_]>::is_empty),
            );
        }
    }
}

/// Describes the failures of the first claim that has any. The count is of all claims.
pub(super) fn describe(statement: &Statement, rows: &[Row]) -> Option<Failures> {
    let claim = rows.iter().find(|row| row.fails)?.claim;
    let count = rows.iter().filter(|row| row.fails).count();
    let plain = Failures {
        count,
        ..Failures::default()
    };
    if rows.iter().any(|row| row.fails && row.claim != claim) {
        return Some(plain);
    }
    let mut cases = Cases {
        rows: rows.iter().filter(|row| row.claim == claim).collect(),
        conditions: Vec::new(),
    };
    cases.add_all(&statement.claims[claim].variables);

    let lost = |condition: &Condition| cases.meeting(condition, false);
    let covers = |condition: &Condition| cases.meeting(condition, true) == count;
    let (covering, partial): (Vec<_>, Vec<_>) = cases
        .conditions
        .iter()
        .partition(|condition| covers(condition));
    let covering = covering
        .into_iter()
        .sorted_by_cached_key(|condition| lost(condition))
        .take(MOST_PAIRED)
        .collect_vec();
    let partial = partial
        .into_iter()
        .filter(|condition| cases.meeting(condition, true) > 0);
    let partial = partial
        .sorted_by_cached_key(|condition| lost(condition))
        .take(MOST_PAIRED)
        .collect_vec();
    let pairs = [(&covering, true), (&partial, false)].into_iter().flat_map(
        |(conditions, is_conjunction)| {
            let later = move |at: usize| {
                conditions[at + 1..]
                    .iter()
                    .map(move |other| conditions[at].join(other, is_conjunction))
            };
            (0..conditions.len()).flat_map(later)
        },
    );
    let pair = pairs.filter(covers).min_by_key(lost);
    let best = match (covering.first(), &pair) {
        (Some(single), Some(pair)) if lost(single) <= WORTH_A_SECOND_CONDITION * lost(pair) => {
            Some(*single)
        }
        (single, pair) => pair.as_ref().or(single.copied()),
    };
    let good = cases.rows.len() - count;
    // A condition that most good cases meet as well says nothing.
    let Some(best) = best.filter(|best| good > 0 && 2 * lost(best) <= good) else {
        return Some(plain);
    };
    Some(Failures {
        count,
        shared: Some(best.text.clone()),
        exactly: lost(best) == 0,
        repair: Some(best.negation.clone()),
        kept: good - lost(best),
    })
}
