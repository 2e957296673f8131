//! `lean-oracle guess`

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::Exit;
use super::term::TermOptions;
use crate::config::Seconds;
use crate::export::{Export, Reading};
use crate::guess::{self, Guess, Phrase, Sample, Sampler};
use crate::plan::Range;
use crate::query::Function;
use crate::report;
use crate::search::{Engine, Verdict};
use crate::ui::{self, Activity, counted};

const EXAMPLES: &str = "\
Examples:
  lean-oracle guess Games.lean 'octal [7, 7]'
  lean-oracle guess Princess.lean 'fun a b => princessRoses [a, b]'

Exit status: 0 with a guess, 1 if nothing fits, 2 if the term cannot be evaluated.";

/// The module that has `theorem_wanted`.
const WANTED: &str = "Batteries.Util.ProofWanted";
/// Each costs a run of Lean.
const MOST_GUESSES_CHECKED: usize = 4;
const HEAPS_TESTED: u64 = 12;

/// Propose a statement that fits a function's values
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct GuessFormula {
    /// Test on every argument up to this size [default: grow until something fits]
    #[arg(long, value_name = "N", value_parser = crate::plan::parse_bound)]
    bound: Option<u64>,
    /// How long the range may grow
    #[arg(
        long,
        value_name = "SECONDS",
        default_value = "15",
        conflicts_with = "bound"
    )]
    budget: Seconds,
    /// The statement's name
    #[arg(long, default_value = "guess")]
    name: String,
    /// Print a theorem with `sorry`, even where theorem_wanted is available
    #[arg(long)]
    sorry: bool,
    #[command(flatten)]
    term: TermOptions,
}

/// The first of the project's families of games whose values are those of Nim's heaps.
fn nim_heap<'a>(engine: &Engine, export: &'a Export) -> Option<&'a str> {
    let range = Range {
        bound: Some(HEAPS_TESTED),
        ..Range::default()
    };
    let heap = export.statements[1..].iter().find(|family| {
        let budget = engine.budget();
        budget.set(std::time::Duration::from_secs(1));
        let rows = Function::new(engine, family)
            .ok()
            .and_then(|family| family.value_only().rows(&budget, &range).ok());
        rows.is_some_and(|rows| {
            rows.iter()
                .all(|row| row.arguments[0].value == row.outputs[0].value)
        })
    });
    heap.map(|family| &family.name[..])
}

impl GuessFormula {
    pub(super) fn run(self) -> Result<Exit> {
        let (export, engine) = self.term.load(Reading::Formula)?;
        let function = Function::new(&engine, &export.statements[0])?;
        let phrase = Phrase {
            names: function.variable_names(),
            wording: function
                .statement
                .wording
                .as_ref()
                .context("the export has no wording")?,
            heap: nim_heap(&engine, &export),
        };
        ensure!(
            !phrase.names.is_empty() && phrase.has_integer_variables(),
            "the term must be a function of natural numbers or integers, such as `fun n => f [3, 4] n`"
        );
        let mut sampler = Sampler::new(function, self.bound, self.budget.0);
        let (mut tried, mut extent) = (Vec::new(), None);
        let next = |sampler: &mut Sampler| {
            let _activity = Activity::start("Evaluating");
            sampler.next()
        };
        while let Some(sample) = next(&mut sampler) {
            for guess in guess::guesses(&sample, &phrase) {
                let statement = format!("∀ {}, {}", phrase.binders(&guess), guess.conclusion);
                if tried.contains(&statement) || tried.len() == MOST_GUESSES_CHECKED {
                    continue;
                }
                if self.survives(&statement)? {
                    ui::print(&self.declaration(&phrase, &guess, &sample))?;
                    return Ok(Exit::Passed);
                }
                tried.push(statement);
            }
            extent = Some(self::extent(&phrase, &sample));
        }
        let Some(extent) = extent else {
            return Err(sampler.cut_short.context("there are no values to fit")?);
        };
        ui::print(&format!(
            "Nothing fits the {extent}.\nTried: {}.\n",
            guess::FAMILIES
        ))?;
        if let Some(reason) = sampler.cut_short {
            ui::note(format!("the range grew no further, because {reason}"));
        }
        Ok(Exit::Failed)
    }

    /// Has Lean read the very text that will be printed, and searches it as `check` would.
    fn survives(&self, statement: &str) -> Result<bool> {
        let (export, engine) = (self.term.ask(statement, Reading::Statement))
            .context("a formula fits the values, but Lean does not accept its wording")?;
        let outcome = engine.check(&export.statements[0], &Range::default(), &|_| {});
        if let Some(case) = &outcome.counterexample {
            ui::note(format!(
                "`{statement}` fits the first values, but fails at {}",
                report::assignment(case)
            ));
        }
        if !matches!(outcome.verdict, Verdict::Refuted | Verdict::Holds) {
            ui::note(format!(
                "`check` gives this guess the verdict `{}`",
                outcome.verdict
            ));
        }
        Ok(outcome.verdict != Verdict::Refuted)
    }

    fn declaration(&self, phrase: &Phrase, guess: &Guess, sample: &Sample) -> String {
        let mut text = String::new();
        // It must compile where it is pasted, so it relies on no import that the file lacks.
        let is_wanted = phrase.wording.has_wanted && !self.sorry;
        if !is_wanted && !self.sorry {
            text += &format!("-- With `import {WANTED}`, this could be a theorem_wanted.\n");
        }
        if guess.conclusion.contains("LeanOracle.grundy") {
            text += "-- The project has no words for a Grundy value, so this needs `import LeanOracle.Support.Grundy`.\n";
        }
        let about = format!(
            "A guess, not a proof: {}.\nFitted up to {}, and tested on the {}.",
            guess.summary,
            sample.fitted_bound,
            extent(phrase, sample)
        );
        let about = about.replace("-/", "- /").replace("/-", "/ -");
        let (keyword, proof) = if is_wanted {
            ("theorem_wanted", "")
        } else {
            ("theorem", " := sorry")
        };
        let (name, binders) = (&self.name, phrase.binders(guess));
        text + &format!(
            "/-- {about} -/\n{keyword} {name} {binders} :\n    {}{proof}\n",
            guess.conclusion
        )
    }
}

fn extent(phrase: &Phrase, sample: &Sample) -> String {
    format!(
        "{} with {} up to {}",
        counted(sample.points.len(), "value"),
        phrase.names.join(", "),
        sample.bound
    )
}
