//! Has Lean's kernel confirm counterexamples, for `check --confirm` and `serve`.

use anyhow::Result;

use crate::emit::{Drafts, LemmaReport, Origins, Settings, Templates};
use crate::export::Statement;
use crate::lean::Loaded;
use crate::limits::Limits;
use crate::plan::Range;
use crate::report::Finding;
use crate::search::{Engine, Verdict};

/// Gives each refuted finding the report of its lemma, and writes nothing. `load` exports the
/// statements with the given names, with what lemma files need.
pub(super) fn confirm(
    mut findings: Vec<Finding>,
    load: impl FnOnce(Vec<String>) -> Result<Loaded>,
    origins: Origins,
    limits: &Limits,
) -> Result<Vec<Finding>> {
    let refuted = findings.iter_mut();
    let refuted = refuted.filter(|finding| finding.outcome.verdict == Verdict::Refuted);
    let (goals, refuted): (Vec<_>, Vec<_>) = refuted.partition(|finding| finding.subject.goal);
    for finding in goals {
        let reason = "a goal gets none; state it as a theorem, or take the editor's suggestion";
        finding.lemma = Some(LemmaReport::not_made(reason));
    }
    if refuted.is_empty() {
        return Ok(findings);
    }
    let names = refuted.iter().map(|finding| finding.subject.name.clone());
    let export = load(names.collect())?.export;
    let engine = Engine::new(&export, limits.clone())?;
    let settings = Settings {
        root: "LeanOracleWitness".parse().map_err(anyhow::Error::msg)?,
        templates: Templates::load(None)?,
        rows: 0,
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
    Ok(findings)
}
