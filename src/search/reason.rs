//! Says why a verdict is no stronger, and what the user can do about it.

use itertools::Itertools;

use super::Engine;
use super::inspect::Notes;
use crate::limits::Limit;
use crate::plan::Range;
use crate::value::{Cause, Stop};

const SEARCH_FURTHER: &str = "raise `--cutoff`, or give the quantifier a bound";

pub const BY_PROOF: &str = "the search was cut off in this case, and a proof in Lean settled it";
pub const UNCHECKED: &str = "it rests on values from compiled code, which were too costly to compute \
    again; `--engine reference` or `--confirm` gives a second opinion";
pub const CONTRADICTED: &str = "BUG in lean-oracle: compiled code and the reference evaluator disagree \
    on this case; please report it, and run again with `--engine reference`";

/// The search was ended before it had anything to say.
pub fn cut_short(limit: Limit, range: &Range) -> String {
    format!(
        "{limit} ended the search before the range was finished; {}",
        remedy(limit, range)
    )
}

/// The search was ended before it got to sizes at which the hypotheses had a fair chance.
pub fn barely_begun(limit: Limit, range: &Range) -> String {
    format!(
        "{limit} ended the search before any case met the hypotheses; {}",
        remedy(limit, range)
    )
}

/// No case of the range met the hypotheses, but larger ones did.
pub fn only_sampled(count: u64) -> String {
    format!(
        "no case of that range met the hypotheses, but it held in each sampled one that did ({count})"
    )
}

fn remedy(limit: Limit, range: &Range) -> &'static str {
    match limit {
        Limit::Budget if range.bound.is_some() => {
            "give a smaller bound, or a `--timeout` to search for longer"
        }
        Limit::Budget => "raise `--budget`, or give a `--bound`, which is searched without one",
        Limit::Time => "raise `--timeout`, or give a smaller range",
        Limit::Memory => "raise `--memory`, or give a smaller range",
        Limit::RecursionDepth | Limit::NumberSize | Limit::CollectionSize => {
            "give a `--range` that leaves out such cases, or state it for smaller values"
        }
        Limit::Interrupt => "run it again",
    }
}

fn search_in(proposition: Option<&String>) -> String {
    proposition.map_or("a search".into(), |text| format!("the search in `{text}`"))
}

/// Every case went the statement's way, as far as it was searched.
pub fn supported(notes: &Notes) -> String {
    if let (Some(proposition), true, None) = (&notes.cut_off, notes.is_numerical, &notes.hypothesis)
    {
        return format!("the evidence for `{proposition}` is numerical only");
    }
    let proposition = notes.hypothesis.as_ref().or(notes.cut_off.as_ref());
    format!("{} has no bound, and was cut off", search_in(proposition))
}

/// `cut_off` is the reason that a search with cases would have given.
pub fn no_case(cut_off: &str) -> String {
    format!("no case was seen to meet the hypotheses, but {cut_off}; {SEARCH_FURTHER}")
}

/// A case went against the statement, as far as it was searched. That means something only if the
/// conclusion is exactly false: a witness that was not found may always lie further out.
pub fn suspect(notes: &Notes) -> String {
    match (&notes.cut_off, &notes.hypothesis) {
        (None, Some(hypothesis)) => format!(
            "the conclusion is false in a case where `{hypothesis}` held until its search was cut off, \
             which speaks against the statement unless that fails further out; check that case by hand, \
             {SEARCH_FURTHER}"
        ),
        (Some(proposition), _) if notes.is_numerical => format!(
            "the digits of `{proposition}` speak against the statement, but cannot refute it; \
             compare the values by hand"
        ),
        (proposition, _) => format!(
            "{} was cut off before it found what the statement needs, which may lie further out; \
             {SEARCH_FURTHER}",
            search_in(proposition.as_ref())
        ),
    }
}

impl Engine {
    /// Why an evaluation ended, in words.
    pub fn reason(&self, stop: &Stop) -> String {
        match stop.cause() {
            Cause::Limit(limit) => format!("it reached {limit}"),
            Cause::Bug(message) => format!("BUG in lean-oracle: the exporter failed at {message}"),
            Cause::Inconclusive => "a search was cut off before it could say anything".into(),
            Cause::Undefined | Cause::Missing(..) => {
                "a value that it needs could not be found".into()
            }
            Cause::Unsupported(what, path) => {
                let definitions = &self.runtime.program.definitions;
                let names = path
                    .iter()
                    .rev()
                    .map(|id| format!("`{}`", definitions[id.index()].name));
                let through = names.dedup().join(" → ");
                if through.is_empty() {
                    format!("cannot evaluate {what}")
                } else {
                    format!("cannot evaluate {what}; reached through {through}")
                }
            }
        }
    }

    /// As [`Engine::reason`], with what to do next.
    pub(super) fn advice(&self, stop: &Stop, range: &Range) -> String {
        let remedy = match stop.cause() {
            Cause::Limit(limit) => remedy(*limit, range),
            Cause::Inconclusive | Cause::Undefined | Cause::Missing(..) => SEARCH_FURTHER,
            Cause::Bug(_) => "please report it",
            Cause::Unsupported(..) => {
                "restate that part in terms that can be evaluated, or list a theorem \
                that does so under `bridges` in lean-oracle.toml"
            }
        };
        format!("{}; {remedy}", self.reason(stop))
    }
}
