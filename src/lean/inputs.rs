//! Keeps compiled modules up to date, and gives each a digest of all that it depends on.
//!
//! The cache holds an import graph, with each module's digest from when it was last known to be
//! up to date. While the files still give that digest, neither Lake nor Lean has to be asked.

use std::collections::HashMap;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::stamp::Stamp;
use super::{ModuleName, Problem, Workspace, lake, mathlib};
use crate::digest::Digest;

pub(super) struct Refreshed {
    /// For the modules that can be imported, and no others.
    pub digests: HashMap<ModuleName, Digest>,
    /// Why modules failed to build. One that does not exist has neither a digest nor a problem.
    pub problems: Vec<Problem>,
    pub failed: Vec<ModuleName>,
}

pub(super) fn refresh(workspace: &Workspace, modules: &[ModuleName]) -> Result<Refreshed> {
    let started = SystemTime::now();
    let key = Digest::of(&("imports", workspace.identity, workspace.search_path()));
    let recalled: Vec<(ModuleName, Node)> = workspace.cache.recall(key).unwrap_or_default();
    let nodes = recalled.into_iter().collect();
    let mut graph = Graph {
        workspace,
        started,
        nodes,
        digests: HashMap::new(),
    };

    let mut stale = modules.to_vec();
    stale.retain(|module| graph.digest(module).is_none());
    mathlib::ensure_built(workspace, &stale, |module| graph.digest(module).is_some())?;
    let build = lake::build(workspace, &stale)?;
    stale.retain(|module| {
        !build.failed.contains(module) && workspace.compiled_file(module).is_some()
    });
    if !stale.is_empty() {
        graph.learn(&stale)?;
        workspace
            .cache
            .remember(key, &graph.nodes.iter().collect::<Vec<_>>());
    }
    let digests = (modules.iter())
        .filter(|module| !build.failed.contains(module))
        .filter_map(|module| {
            // One with a missing import has no digest, and it is for Lean to say so.
            let unsure = || stale.contains(module).then(Digest::unique);
            Some((module.clone(), graph.digest(module).or_else(unsure)?))
        })
        .collect();
    Ok(Refreshed {
        digests,
        problems: build.problems,
        failed: build.failed,
    })
}

#[derive(Serialize, Deserialize)]
struct Node {
    imports: Vec<ModuleName>,
    /// `None` from the build of the module until its digest is computed.
    digest: Option<Digest>,
}

struct Graph<'a> {
    workspace: &'a Workspace,
    started: SystemTime,
    nodes: HashMap<ModuleName, Node>,
    digests: HashMap<ModuleName, Option<Digest>>,
}

impl Graph<'_> {
    /// `None` unless the module is known to be up to date.
    fn digest(&mut self, module: &ModuleName) -> Option<Digest> {
        if let Some(&known) = self.digests.get(module) {
            return known;
        }
        // Stale files could import each other in a circle.
        self.digests.insert(module.clone(), None);
        let digest = self.compute(module);
        self.digests.insert(module.clone(), digest);
        digest
    }

    fn compute(&mut self, module: &ModuleName) -> Option<Digest> {
        let workspace = self.workspace;
        let compiled = workspace.compiled_file(module)?;
        if workspace.is_core(module) {
            return Some(Digest::of(&(workspace.identity, module)));
        }
        // All of them are visited, so that `learn` can leave out those that are up to date.
        let imports = self.nodes.get(module)?.imports.clone();
        let imports: Vec<_> = imports.iter().map(|import| self.digest(import)).collect();
        let imports: Vec<_> = imports.into_iter().collect::<Option<_>>()?;
        let parts =
            ["olean", "olean.private"].map(|part| Stamp::of(&compiled.with_extension(part)));
        // If several folders have a source of this name, Lake may have built any of them.
        let sources: Vec<_> = workspace.source_files(module).collect();
        let stamps: Vec<_> = sources.iter().filter_map(|file| Stamp::of(file)).collect();
        let digest = Digest::of(&(workspace.identity, module, parts, &stamps, imports));

        let node = self.nodes.get_mut(module)?;
        if node.digest.is_none() {
            // A source that changed during the build may be newer than what was built from it.
            let is_sure = stamps.iter().all(|stamp| stamp.is_settled(self.started))
                && !sources.iter().any(|file| is_own_and_includes_files(file));
            node.digest = Some(if is_sure { digest } else { Digest::unique() });
            return Some(digest);
        }
        node.digest.filter(|&known| known == digest)
    }

    /// Records modules that have just been built, with all that they import.
    fn learn(&mut self, modules: &[ModuleName]) -> Result<()> {
        self.digests.retain(|_, digest| digest.is_some());
        let request = serde_json::to_string(&(modules, self.digests.keys().collect::<Vec<_>>()))?;
        let finished = self
            .workspace
            .run_embedded("LeanOracle.Imports", &[], &[], request)?;
        let output = finished
            .output()
            .context("cannot read the compiled modules")?;
        let learnt: Vec<(ModuleName, Vec<ModuleName>)> = serde_json::from_str(&output)?;
        for (module, imports) in learnt {
            self.nodes.insert(
                module,
                Node {
                    imports,
                    digest: None,
                },
            );
        }
        for module in modules {
            self.digest(module);
        }
        self.nodes.retain(|_, node| node.digest.is_some());
        Ok(())
    }
}

/// Whether elaborating the text may read other files, which no digest would cover.
pub(super) fn includes_files(text: &str) -> bool {
    text.contains("include_str")
}

/// Dependencies that Lake has fetched are left out: nobody edits them, and there are thousands.
fn is_own_and_includes_files(source: &Path) -> bool {
    source.components().all(|part| part.as_os_str() != ".lake")
        && std::fs::read_to_string(source).is_ok_and(|text| includes_files(&text))
}
