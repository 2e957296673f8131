//! Tests a property on generated cases, many at a time, and shrinks the first that fails.
//!
//! proptest's own runner tries one case at a time, and starting Lean takes longer than judging
//! dozens of statements. So this drives proptest's value trees itself.

use std::collections::HashMap;
use std::fmt::Display;

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// No case needs many more choices than this.
const MOST_CHOICES: usize = 400;
const CANDIDATES_PER_RUN: usize = 24;

/// The random numbers that a case is made from. proptest shrinks them by dropping some and lowering
/// others, and 0 follows the last one, so a generator lists its simplest option first.
pub struct Choices(std::vec::IntoIter<u16>);

impl Choices {
    pub fn below(&mut self, count: usize) -> usize {
        (usize::from(self.0.next().unwrap_or(0)) * count) >> u16::BITS
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

#[derive(Clone)]
pub enum Judgement {
    /// The verdict was exact, and the independent answer bears it out.
    Confirmed,
    /// The verdict claims nothing that could be tested.
    Open,
    Wrong(String),
}

impl Judgement {
    /// The first that is wrong, or else whether any is confirmed.
    pub fn of_all(judgements: impl IntoIterator<Item = Self>) -> Self {
        let combine = |first, second| match (first, second) {
            (wrong @ Self::Wrong(_), _) | (_, wrong @ Self::Wrong(_)) => wrong,
            (Self::Open, other) => other,
            (confirmed, _) => confirmed,
        };
        judgements.into_iter().fold(Self::Open, combine)
    }
}

pub struct Property<'a, Case> {
    /// How many cases a round has.
    pub cases: usize,
    /// Makes the case with this position in its round.
    pub generate: &'a dyn Fn(usize, &mut Choices) -> Case,
    pub judge: &'a dyn Fn(&[Case]) -> Vec<Judgement>,
    /// So that an engine that decides nothing does not pass.
    pub least_share_confirmed: f64,
}

fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| (text.parse()).unwrap_or_else(|_| panic!("{name} is not a number"));
    std::env::var(name).map_or(default, parse)
}

fn value_tree(seed: u64, position: usize) -> impl ValueTree<Value = Vec<u16>> {
    let key = [seed, position as u64, 0, 0].map(u64::to_le_bytes);
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, key.as_flattened());
    let mut runner = TestRunner::new_with_rng(Config::default(), random);
    let choices = vec(any::<u16>(), 0..=MOST_CHOICES);
    choices.new_tree(&mut runner).unwrap()
}

impl<Case: Display> Property<'_, Case> {
    pub fn check(&self) {
        let first = setting("DIFFERENTIAL_SEED", 1);
        for seed in (first..).take(setting("DIFFERENTIAL_ROUNDS", 1) as usize) {
            self.round(seed);
        }
    }

    fn case(&self, position: usize, tree: &impl ValueTree<Value = Vec<u16>>) -> Case {
        (self.generate)(position, &mut Choices(tree.current().into_iter()))
    }

    fn judged(&self, cases: &[Case]) -> Vec<Judgement> {
        let judgements = (self.judge)(cases);
        assert_eq!(judgements.len(), cases.len(), "a statement has no report");
        judgements
    }

    fn round(&self, seed: u64) {
        let case = |position| self.case(position, &value_tree(seed, position));
        let cases: Vec<_> = (0..self.cases).map(case).collect();
        let (mut confirmed, mut wrong) = (0, Vec::new());
        for (position, judgement) in self.judged(&cases).into_iter().enumerate() {
            match judgement {
                Judgement::Confirmed => confirmed += 1,
                Judgement::Open => {}
                Judgement::Wrong(why) => {
                    println!("case {position} is wrong:\n{}\n{why}\n", cases[position]);
                    wrong.push((position, why));
                }
            }
        }
        let (all, failed) = (self.cases, wrong.len());
        println!("seed {seed}: of {all} cases, {confirmed} confirmed and {failed} wrong");
        if let Some((position, why)) = wrong.into_iter().next() {
            let (case, why) = self.shrink(seed, position, why);
            panic!("with DIFFERENTIAL_SEED={seed}, case {position} shrinks to:\n{case}\n{why}");
        }
        assert!(f64::from(confirmed) >= self.least_share_confirmed * all as f64);
    }

    /// proptest's search asks whether one candidate fails before it proposes the next. Most pass, so
    /// each run follows the search as if the next few will, judges those together, and starts over
    /// with what it has learnt. Many candidates have the same text, which is judged once.
    fn shrink(&self, seed: u64, position: usize, why: String) -> (String, String) {
        let original = self.case(position, &value_tree(seed, position));
        let mut known = HashMap::from([(original.to_string(), Judgement::Wrong(why.clone()))]);
        let mut runs_left = setting("DIFFERENTIAL_SHRINKS", 40);
        loop {
            let mut tree = value_tree(seed, position);
            let mut smallest = (original.to_string(), why.clone());
            let mut pending: Vec<Case> = Vec::new();
            let mut goes_on = tree.simplify();
            while goes_on && pending.len() < CANDIDATES_PER_RUN {
                let case = self.case(position, &tree);
                let text = case.to_string();
                goes_on = match known.get(&text) {
                    Some(Judgement::Wrong(why)) => {
                        smallest = (text, why.clone());
                        tree.simplify()
                    }
                    Some(_) => tree.complicate(),
                    None => {
                        if pending.iter().all(|other| other.to_string() != text) {
                            pending.push(case);
                        }
                        tree.complicate()
                    }
                };
            }
            if pending.is_empty() || runs_left == 0 {
                return smallest;
            }
            runs_left -= 1;
            let texts = pending.iter().map(Case::to_string);
            known.extend(texts.zip(self.judged(&pending)));
        }
    }
}

#[test]
#[should_panic(expected = "shrinks to:\n100\n")]
fn a_failure_shrinks_to_the_least_case() {
    let judge = |number: &usize| match number {
        ..100 => Judgement::Confirmed,
        _ => Judgement::Wrong("too large".into()),
    };
    Property {
        cases: 5,
        generate: &|_, choices| choices.below(1000),
        judge: &|numbers| numbers.iter().map(judge).collect(),
        least_share_confirmed: 0.0,
    }
    .check();
}
