//! Drafts the files of each statement, with one lemma file for each of its proof plans.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde_json::json;

use super::{Batch, Evidence, LemmaFile, Settings, path_of, tables};
use crate::emit::cases::Rerun;
use crate::emit::draft::{Definition, Drafter, Finding, Held, Theorem};
use crate::emit::folder::Subject;
use crate::emit::names::{self, Names};
use crate::emit::shared::{Scope, SharedFiles};
use crate::emit::sources::Origin;
use crate::emit::{LemmaReport, LemmaStatus, Origins, clauses, pretty, range};
use crate::export::lemma::{Lemma, Recipe};
use crate::export::proof::ProofPlan;
use crate::export::{Export, Fingerprints, Statement};
use crate::lean::ModuleName;
use crate::plan::Range;
use crate::search::{Case, Engine, Outcome, Verdict};

pub struct Drafts<'a> {
    batch: Batch<'a>,
    export: &'a Export,
    engine: &'a Engine,
    origins: Origins,
    fingerprints: Fingerprints,
    modules: Names,
    table_names: Names,
    declared: HashSet<String>,
}

/// The lemmas of a statement under one plan.
struct Proved {
    scope: Scope,
    definitions: Vec<Definition>,
    theorems: Vec<Theorem>,
    /// Why there are only single cases, if that is so.
    remark: Option<String>,
    is_tentative: bool,
}

fn doubt<'p>(plan: &'p ProofPlan, finding: &Finding) -> Option<&'p String> {
    match finding {
        Finding::Refuted(_) => plan.doubt_if_refuted.as_ref(),
        Finding::Held(_) | Finding::Model(_) => plan.doubt_if_holds.as_ref(),
    }
}

/// A faulty template ends the run, as all statements share it. Any other error is a reason why one
/// statement has no lemma.
fn reason(error: anyhow::Error) -> Result<String> {
    match error.is::<tera::Error>() {
        true => Err(error),
        false => Ok(format!("{error:#}")),
    }
}

impl<'a> Drafts<'a> {
    pub fn new(
        export: &'a Export,
        engine: &'a Engine,
        settings: &'a Settings,
        origins: Origins,
    ) -> Self {
        Self {
            batch: Batch {
                settings,
                shared: SharedFiles::default(),
                evidence: Vec::new(),
            },
            export,
            engine,
            origins,
            fingerprints: Fingerprints::new(export),
            modules: Names::default(),
            table_names: Names::default(),
            declared: HashSet::new(),
        }
    }

    /// Drafts the files for a statement of the export.
    pub fn add(&mut self, statement: &Statement, asked: &Range, outcome: &Outcome) -> Result<()> {
        let mut evidence = Evidence::default();
        let is_suspected = outcome.suspicion.is_some() && self.batch.settings.will_verify;
        if is_suspected || matches!(outcome.verdict, Verdict::Holds | Verdict::Refuted) {
            let origin = self.origins.of(statement)?;
            if let Err(error) = self.draft(&mut evidence, statement, &origin, asked, outcome) {
                evidence.fail(LemmaStatus::NotMade, reason(error)?);
            }
        }
        self.batch.evidence.push(evidence);
        Ok(())
    }

    /// Fills the shared files, now that all statements that need them are known.
    pub fn finish(self) -> Result<Batch<'a>> {
        let mut batch = self.batch;
        let templates = &batch.settings.templates;
        for (failed, error) in batch.shared.render(templates, &self.engine.limits) {
            let reason = reason(error)?;
            for evidence in &mut batch.evidence {
                let before = evidence.candidates.len();
                (evidence.candidates)
                    .retain(|lemma| !batch.shared.reached_from(&lemma.scope).contains(&failed));
                if evidence.candidates.len() < before {
                    evidence.fail(LemmaStatus::NotMade, reason.clone());
                }
            }
        }
        Ok(batch)
    }

    fn draft(
        &mut self,
        evidence: &mut Evidence,
        statement: &Statement,
        origin: &Arc<Origin>,
        asked: &Range,
        outcome: &Outcome,
    ) -> Result<()> {
        let settings = self.batch.settings;
        let alone = Arc::new(self.export.part(|other| std::ptr::eq(other, statement)));
        let rerun = Rerun::new(&alone, &self.engine.limits)?;
        let subject = Subject {
            name: statement.name.clone(),
            fingerprint: self.fingerprints.of(statement),
        };
        let suspect = outcome.suspicion.and(outcome.example.as_ref());
        let finding = match outcome.counterexample.as_ref().or(suspect) {
            Some(case) => {
                rerun.replay(case);
                Finding::Refuted(case)
            }
            None if let Some(case) = rerun.model(outcome.range.as_ref()) => Finding::Model(case),
            None => {
                let held = self.hold(statement, &rerun, asked, outcome)?;
                let stem = self.table_names.fresh(&names::file_stem(&statement.name));
                evidence.tables =
                    tables::files(statement, &held, &stem, &subject, &settings.templates)?;
                if let Some(obstacle) = &held.obstacle {
                    evidence.fail(LemmaStatus::NotMade, obstacle.clone());
                }
                ensure!(
                    held.cases.count > 0,
                    "all its cases are finite models, and none is small"
                );
                Finding::Held(held.into())
            }
        };
        // Its tables must refer to definitions by their numbers in `alone`.
        let recipe = match &rerun.statement().lemma {
            Some(Lemma::Recipe(recipe)) if !recipe.plans.is_empty() => recipe,
            Some(Lemma::Recipe(_)) => bail!("the export has no way to prove it"),
            Some(Lemma::Obstacle(reason)) => bail!("{reason}"),
            None => bail!("the export was made with --no-lemmas"),
        };
        ensure!(
            self.declared.insert(statement.name.clone()),
            "another statement has the same name"
        );
        let mut drafted = Vec::new();
        let is_model = |case: &Case| case.claim >= statement.claims.len();
        let needs_terms = match &finding {
            Finding::Refuted(case) => suspect.is_some() || is_model(case),
            Finding::Held(held) => held.obstacle.is_some(),
            Finding::Model(_) => true,
        };
        if let (Some(obstacle), false) = (&recipe.obstacle, needs_terms) {
            evidence.fail(
                LemmaStatus::NotMade,
                match settings.will_verify {
                    true => format!("{obstacle}, and Lean's tactics found no proof"),
                    false => format!("{obstacle}; with `--verify`, Lean's tactics are tried"),
                },
            );
        }
        for plan in recipe
            .plans
            .iter()
            .filter(|own| own.takes_terms || !needs_terms)
        {
            if let (Some(doubt), false) = (doubt(plan, &finding), settings.will_verify) {
                evidence.fail(
                    LemmaStatus::NotMade,
                    format!("{doubt}, so only `--verify` writes it"),
                );
                continue;
            }
            let privates = recipe.privates.iter().chain(&plan.privates);
            let scope = Scope {
                origin: origin.clone(),
                plan: plan.clone().into(),
                is_module: recipe.is_module,
                is_public: recipe.is_public,
                classical: recipe.classical,
                privates: privates.unique().cloned().collect(),
                shared: Vec::new(),
            };
            match self.prove(scope, recipe, &rerun, &finding) {
                Ok(proved) => drafted.extend(proved),
                Err(error) => evidence.fail(LemmaStatus::NotMade, reason(error)?),
            }
        }
        // A lemma about the range is worth more than single cases. At a counterexample the tactics
        // go before an evaluation that is in doubt, as they give up a search without end far sooner.
        let is_refuted = matches!(finding, Finding::Refuted(_));
        drafted.sort_by_key(|proved| {
            let may_stall = proved.is_tentative && !proved.scope.plan.takes_terms;
            (proved.remark.is_some(), is_refuted && may_stall)
        });
        if !drafted.is_empty() {
            let parts = names::components(&statement.name);
            let module = self.modules.module(&settings.root, &parts)?;
            for proved in drafted {
                let file = self.file(proved, &module, &subject, recipe, &rerun, &finding)?;
                evidence.candidates.push_back(file);
            }
        }
        Ok(())
    }

    fn hold(
        &self,
        statement: &Statement,
        rerun: &Rerun,
        asked: &Range,
        searched: &Outcome,
    ) -> Result<Held> {
        let finished = searched.range.as_ref().context("no range was finished")?;
        let (range, obstacle) = range::choose(&rerun.export, asked, finished, &self.engine.limits)?;
        let outcome = match asked.bound {
            Some(_) => searched.clone(),
            None => self.engine.check(statement, &range, &|_| {}),
        };
        ensure!(
            outcome.verdict == Verdict::Holds,
            "on the range of a lemma its verdict is {}",
            outcome.verdict
        );
        let mut cases = rerun.cases(&range, self.batch.settings.rows)?;
        if asked.bound.is_none() {
            clauses::reach_beyond(rerun, &mut cases, finished)?;
        }
        Ok(Held {
            cases,
            origins: rerun.engine.origins(rerun.statement()),
            is_complete: searched.complete,
            obstacle,
            outcome,
            range,
        })
    }

    /// The files to try under one plan, best first.
    fn prove(
        &mut self,
        mut scope: Scope,
        recipe: &Recipe,
        rerun: &Rerun,
        finding: &Finding,
    ) -> Result<Vec<Proved>> {
        let (shared, settings) = (&mut self.batch.shared, self.batch.settings);
        shared.add(&mut scope, rerun, &settings.root, &mut self.modules)?;
        let (plan, hints) = (&*scope.plan, rerun.hints.borrow());
        let drafter = Drafter {
            statement: rerun.statement(),
            recipe,
            plan,
            using: [shared.theorems(&scope), hints.numerals()].concat(),
            witnesses: hints.terms.clone(),
        };
        let file = |theorems: Vec<Theorem>, remark: Option<String>| Proved {
            scope: scope.clone(),
            definitions: drafter.definitions(&theorems),
            theorems,
            remark,
            is_tentative: doubt(plan, finding).is_some(),
        };
        let usual = drafter.theorems(finding);
        let mut files = Vec::new();
        if let Finding::Held(held) = finding
            && held.is_complete
            && settings.will_verify
            && !recipe.is_closed()
            && let Some(prover) = recipe.plans.iter().find(|own| own.takes_terms)
        {
            // The other lemmas stay beside it, unless they could be what fails.
            let sure = usual
                .as_ref()
                .ok()
                .filter(|_| doubt(plan, finding).is_none());
            let mut theorems = sure.map_or(Vec::new(), |own| own.0.clone());
            theorems.push(drafter.proved(prover)?);
            let mut whole = Proved {
                is_tentative: true,
                ..file(theorems, None)
            };
            Arc::make_mut(&mut whole.scope.plan)
                .imports
                .extend(prover.imports.clone());
            files.push(whole);
        }
        match usual {
            Ok((theorems, remark)) => {
                let first =
                    (plan.takes_terms && theorems.len() > 1).then(|| theorems[..1].to_vec());
                files.extend(
                    [theorems]
                        .into_iter()
                        .chain(first)
                        .map(|own| file(own, remark.clone())),
                );
            }
            Err(error) if files.is_empty() => return Err(error),
            Err(_) => {}
        }
        Ok(files)
    }

    fn file(
        &self,
        proved: Proved,
        module: &ModuleName,
        subject: &Subject,
        recipe: &Recipe,
        rerun: &Rerun,
        finding: &Finding,
    ) -> Result<LemmaFile> {
        let (scope, theorems, name) = (proved.scope, proved.theorems, &subject.name);
        let has = |kind: &str| theorems.iter().any(|own| own.kind == kind);
        let (verdict, covered) = match finding {
            Finding::Refuted(_) => (Verdict::Refuted, None),
            Finding::Model(_) => (Verdict::Holds, None),
            Finding::Held(held) => (Verdict::Holds, has("finite").then_some(held)),
        };
        let mut context = self.batch.shared.preamble(&scope);
        context["name"] = json!(name);
        context["title"] = json!(pretty::comment(&format!("`{name}`"), 20).trim_end());
        context["verdict"] = json!(verdict);
        context["namespace"] = json!(recipe.namespace);
        context["vectors"] = json!(rerun.hints.borrow().has_vectors && !recipe.has_vectors);
        context["definitions"] = json!(proved.definitions);
        context["theorems"] = json!(theorems);

        let full_name = |own: &Theorem| recipe.namespace.iter().chain([&own.name]).join(".");
        let item = |own: &Theorem| {
            json!({
                "statement": name, "lemma": full_name(own), "expected": own.expected,
                "classical": scope.classical, "privates": scope.privates,
                "theorems": self.batch.shared.theorems(&scope),
            })
        };
        Ok(LemmaFile {
            module: module.clone(),
            text: (self.batch.settings.templates).render_lean("lemma.lean", context)?,
            subject: subject.clone(),
            items: theorems.iter().map(item).collect(),
            report: LemmaReport {
                status: LemmaStatus::Unchecked,
                names: theorems.iter().map(full_name).collect(),
                file: Some(path_of(module)),
                range_text: covered.map(|held| held.outcome.range_text.clone()),
                cases: covered.map(|held| held.cases.count),
                reason: (proved.remark).or(covered.and_then(|held| held.cases.clauses.remark())),
                proved: has("proved")
                    || covered.is_some_and(|held| held.is_complete && recipe.is_closed()),
            },
            is_tentative: proved.is_tentative,
            scope,
        })
    }
}
