//! The values of a case, as a lemma writes them.

use itertools::Itertools;

use crate::export::proof::{ProofPlan, Solution};

/// One case of a claim, under a plan.
pub struct Valuation<'a> {
    pub plan: &'a ProofPlan,
    pub claim: usize,
    /// For each variable, its value if that can be printed.
    pub printed: Vec<Option<String>>,
}

impl Valuation<'_> {
    pub fn solution(&self, position: usize) -> Option<&Solution> {
        let mut all = self.plan.solutions.iter();
        all.find(|own| (own.claim, own.position) == (self.claim, position))
    }

    /// The printed value, or else the plan's definition at the values that it rests on.
    pub fn text(&self, position: usize) -> Option<String> {
        self.text_within(position, self.printed.len())
    }

    /// In a damaged export, definitions could rest on each other.
    fn text_within(&self, position: usize, depth: usize) -> Option<String> {
        let Some(Solution {
            name, arguments, ..
        }) = self.solution(position)
        else {
            let text = self.printed.get(position)?.clone()?;
            // The prover shows more than `decide` does. A string may hold any words.
            return Some(match self.plan.takes_terms && !text.contains('"') {
                true => (text.replace("by decide +kernel", "by decide"))
                    .replace("by decide", &format!("by {}", self.plan.proves)),
                false => text,
            });
        };
        let argument = |at: &usize| {
            let text = self.text_within(*at, depth.checked_sub(1)?)?;
            Some(match text.chars().all(char::is_alphanumeric) {
                true => text,
                false => format!("({text})"),
            })
        };
        let arguments: Vec<_> = arguments.iter().map(argument).collect::<Option<_>>()?;
        Some([name].into_iter().chain(&arguments).join(" "))
    }
}
