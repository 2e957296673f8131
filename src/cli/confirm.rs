//! Has Lean's kernel confirm counterexamples, for `check --confirm` and `serve`.

use anyhow::Result;

use crate::emit::{Drafts, LemmaReport, Origins, Settings, Templates};
use crate::export::Statement;
use crate::lean::Loaded;
use crate::limits::Limits;
use crate::plan::Range;
use crate::report::Finding;
use crate::search::{Engine, Suspicion, Verdict};

/// Whether a proof could make the finding a refutation, or a surer one.
pub(super) fn is_due(finding: &Finding) -> bool {
    let outcome = &finding.outcome;
    outcome.verdict == Verdict::Refuted || (outcome.suspicion.is_some() && !finding.subject.goal)
}

/// Whether all that a refutation lacks is a proof of the hypotheses. Lean is asked for that unbidden.
pub(super) fn is_nearly_refuted(finding: &Finding) -> bool {
    finding.outcome.suspicion == Some(Suspicion::Hypotheses) && !finding.subject.goal
}

/// Gives each finding that passes `test` the report of its lemma, and writes nothing. `load` exports
/// the statements with the given names, with what lemma files need.
pub(super) fn confirm(
    findings: &mut [Finding],
    test: fn(&Finding) -> bool,
    load: impl FnOnce(Vec<String>) -> Result<Loaded>,
    origins: Origins,
    limits: &Limits,
) -> Result<()> {
    let refuted = findings.iter_mut().filter(|own| test(own));
    let (goals, refuted): (Vec<_>, Vec<_>) = refuted.partition(|finding| finding.subject.goal);
    for finding in goals {
        let reason = "a goal gets none; state it as a theorem, or take the editor's suggestion";
        finding.lemma = Some(LemmaReport::not_made(reason));
    }
    if refuted.is_empty() {
        return Ok(());
    }
    let names = refuted.iter().map(|finding| finding.subject.name.clone());
    let export = load(names.collect())?.export;
    let engine = Engine::new(&export, limits.clone())?;
    let settings = Settings {
        root: "LeanOracleWitness".parse().map_err(anyhow::Error::msg)?,
        templates: Templates::load(None)?,
        rows: 0,
        will_verify: true,
    };
    let mut drafts = Drafts::new(&export, &engine, &settings, origins);
    let mut drafted = Vec::new();
    for finding in refuted {
        let is_own = |statement: &&Statement| {
            statement.name == finding.subject.name && statement.module == finding.subject.module
        };
        match export.statements.iter().find(is_own) {
            Some(statement) => {
                drafts.add(statement, &Range::default(), &finding.outcome)?;
                drafted.push(finding);
            }
            None => finding.lemma = Some(LemmaReport::not_made("its file does not compile")),
        }
    }
    let mut batch = drafts.finish()?;
    batch.verify(limits.jobs, limits.memory_mb, false)?;
    for (finding, report) in drafted.into_iter().zip(batch.reports()) {
        finding.set_lemma(report.map(|report| LemmaReport {
            file: None,
            ..report.clone()
        }));
    }
    Ok(())
}
