//! The files that the lemmas of several statements import, such as tables.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::cases::Rerun;
use super::lookup::{self, Key};
use super::names::Names;
use super::sources::Origin;
use super::{Templates, pretty};
use crate::export::Export;
use crate::export::proof::{ProofPlan, SharedFile};
use crate::lean::{ModuleName, embedded};
use crate::limits::Limits;
use crate::ui::counted;

/// What generated files import of the support library: lemmas, and the files that they share.
const FOR_LEMMAS: &str = "LeanOracle.Support.Decide";
const FOR_SHARED: &str = "LeanOracle.Support.Tactic";

/// A position in [`SharedFiles`]. A file imports only earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedId(usize);

/// What a generated file imports and opens.
#[derive(Clone)]
pub struct Scope {
    pub origin: Arc<Origin>,
    pub plan: Arc<ProofPlan>,
    pub is_module: bool,
    pub is_public: bool,
    pub classical: bool,
    pub privates: Vec<String>,
    pub shared: Vec<SharedId>,
}

pub struct Shared {
    pub module: ModuleName,
    pub scope: Scope,
    /// Empty until [`SharedFiles::render`], as each statement may add entries to a table.
    pub text: String,
    file: SharedFile,
    theorem: Option<String>,
    /// It has the definitions that the table's function refers to.
    export: Arc<Export>,
    keys: Vec<Key>,
}

#[derive(Default)]
pub struct SharedFiles(Vec<Shared>);

impl std::ops::Index<SharedId> for SharedFiles {
    type Output = Shared;

    fn index(&self, id: SharedId) -> &Shared {
        &self.0[id.0]
    }
}

impl SharedFiles {
    /// Adds the files of the scope's plan, unless its source has them already, and puts them in the
    /// scope. A table that the cases of `rerun` did not read is left out.
    pub fn add(
        &mut self,
        scope: &mut Scope,
        rerun: &Rerun,
        root: &ModuleName,
        names: &mut Names,
    ) -> Result<()> {
        let mut ids: Vec<Option<SharedId>> = Vec::new();
        for file in &scope.plan.shared {
            let keys = file.table.as_ref().map(|table| rerun.keys(table));
            if keys.as_ref().is_some_and(Vec::is_empty) {
                ids.push(None);
                continue;
            }
            let keys = keys.unwrap_or_default();
            ensure!(
                keys.len() <= lookup::MOST_ENTRIES,
                lookup::too_large(&file.subject, keys.len())
            );
            let known = self.0.iter().position(|own| {
                let is_for_it = match file.subject.is_empty() {
                    true => own.file.template == file.template,
                    false => Arc::ptr_eq(&own.scope.origin, &scope.origin),
                };
                is_for_it && (&own.file.folder, &own.file.subject) == (&file.folder, &file.subject)
            });
            let index = known.unwrap_or(self.0.len());
            if known.is_none() {
                let module = names.module(root, &[&file.folder, &file.label])?;
                let last = module.components().last().map_or("", String::as_str);
                let stem = format!("{root}.{}{}", last[..1].to_lowercase(), &last[1..]);
                let mut own = scope.clone();
                own.is_public = false;
                own.shared = ids.iter().take(file.needs).flatten().copied().collect();
                if let Some(table) = &file.table {
                    (own.classical, own.privates) = (table.classical, table.privates.clone());
                }
                self.0.push(Shared {
                    module,
                    scope: own,
                    text: String::new(),
                    file: file.clone(),
                    theorem: file.suffix.as_ref().map(|suffix| stem + suffix),
                    export: rerun.export.clone(),
                    keys: Vec::new(),
                });
            }
            let all = &mut self.0[index].keys;
            *all = all.drain(..).chain(keys).unique().collect();
            ids.push(Some(SharedId(index)));
        }
        scope.shared = ids.into_iter().flatten().collect();
        Ok(())
    }

    /// The files that a scope imports, directly or not, each after its own imports.
    pub fn reached_from(&self, scope: &Scope) -> BTreeSet<SharedId> {
        let mut reached: BTreeSet<_> = scope.shared.iter().copied().collect();
        for id in (0..self.0.len()).rev().map(SharedId) {
            if reached.contains(&id) {
                reached.extend(&self[id].scope.shared);
            }
        }
        reached
    }

    /// What a proof in this scope lists after `using`.
    pub fn theorems(&self, scope: &Scope) -> Vec<String> {
        let shared = scope.shared.iter().flat_map(|id| &self[*id].theorem);
        scope.plan.rules.iter().chain(shared).cloned().collect()
    }

    /// The part of a template's context that every Lean file has.
    pub fn preamble(&self, scope: &Scope) -> Json {
        self.preamble_with(scope, FOR_LEMMAS)
    }

    fn preamble_with(&self, scope: &Scope, support: &str) -> Json {
        let (source, plan) = (scope.origin.module.to_string(), &scope.plan);
        let shared = scope.shared.iter().map(|id| self[*id].module.to_string());
        let mut modules: BTreeSet<_> = shared.chain(plan.imports.clone()).collect();
        let mut imports = Vec::new();
        if scope.is_module {
            let own = modules
                .extract_if(.., |own| embedded::source(own).is_some())
                .collect_vec();
            modules.extend(plan.import_all.iter().chain([&source]).cloned());
            imports.extend(scope.is_public.then(|| format!("public import {source}")));
            imports.extend(modules.iter().map(|module| format!("import all {module}")));
            imports.extend(
                own.iter()
                    .map(String::as_str)
                    .chain([support])
                    .map(|module| format!("import {module}")),
            );
        } else {
            // A shared file with a subject brings these with it.
            if scope
                .shared
                .iter()
                .all(|id| self[*id].file.subject.is_empty())
            {
                modules.extend([source.clone(), support.into()]);
            }
            imports.extend(modules.iter().map(|module| format!("import {module}")));
        }
        json!({
            "is_module": scope.is_module, "imports": imports, "source": source,
            "privates": pretty::wrap_value(&scope.privates.join(", "), 15, 2),
            "classical": scope.classical,
        })
    }

    /// Gives each file its text, and returns those for which that fails.
    pub fn render(
        &mut self,
        templates: &Templates,
        limits: &Limits,
    ) -> Vec<(SharedId, anyhow::Error)> {
        let mut failures = Vec::new();
        for index in 0..self.0.len() {
            match self.text_of(&self.0[index], templates, limits) {
                Ok(text) => self.0[index].text = text,
                Err(error) => failures.push((SharedId(index), error)),
            }
        }
        failures
    }

    fn text_of(&self, shared: &Shared, templates: &Templates, limits: &Limits) -> Result<String> {
        let (file, subject) = (&shared.file, &shared.file.subject);
        let mut context = self.preamble_with(&shared.scope, FOR_SHARED);
        context["subject"] = json!(subject);
        context["subject_comment"] = json!(pretty::comment(subject, 20).trim_end());
        context["module"] = json!(shared.module.to_string());
        context["theorem"] = json!(shared.theorem);
        if let Some(table) = &file.table {
            let definitions = &shared.export.definitions;
            let filled = lookup::fill(definitions, subject, table, &shared.keys, limits)?;
            context["term"] = json!(match subject.contains(char::is_whitespace) {
                true => format!("({})", pretty::hang(subject, 5)),
                false => subject.clone(),
            });
            context["entries"] = json!(counted(filled.entries, "value"));
            context["rows"] = json!(filled.rows);
            let theorems = self.theorems(&shared.scope).join(", ");
            context["aids"] = json!(pretty::wrap_value(&theorems, 12, 6));
        }
        for (name, value) in &file.values {
            context[name] = value.clone();
        }
        templates.render_lean(&format!("{}.lean", file.template), context)
    }
}
