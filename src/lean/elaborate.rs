//! Elaborates a source and exports it in one Lean process. Only this sees the goals, and what is
//! left of a file with errors.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::compile::{self, Unit};
use super::exported::Exported;
use super::exporter::{Exporter, PLAIN, library};
use super::setup::defined_options;
use crate::digest::Digest;
use crate::files;
use crate::ui::Activity;

impl Exporter<'_> {
    /// The outer error is one that would befall any file.
    pub fn elaborate(&self, unit: &Unit) -> Result<Result<Exported>> {
        let key = Digest::of(&("elaborated", self.identity, unit.key, &unit.path));
        if let Some(exported) = self.recall(key) {
            return Ok(Ok(exported));
        }
        let library = library(self.workspace, PLAIN)?;
        let exported = self.elaborate_with(&library, unit);
        Ok(exported.map(|exported| self.remember(key, exported)))
    }

    fn elaborate_with(&self, library: &Path, unit: &Unit) -> Result<Exported> {
        let workspace = self.workspace;
        let neighbours = compile::together(workspace, &unit.imports)?;
        let _activity = Activity::start(format!("Elaborating {}", unit.file));
        let out = workspace.cache.scratch()?;
        let setup = workspace.setup_of(unit)?;
        let mut request = self.request_json(Some(&neighbours), &[&unit.module], out.path());
        request["text"] = json!(unit.text);
        request["file"] = json!(unit.path.to_string_lossy());
        request["options"] = json!(defined_options(workspace.lean_arguments(&unit.module)));
        request["setup"] = json!(setup);
        let file = out.path().join("request.json");
        files::write_disposable(&file, request.to_string())?;

        let native = workspace.native_exporter();
        let loaded = setup
            .as_ref()
            .map(|own| [own.get("plugins"), own.get("dynlibs")]);
        let key = Digest::of(&(unit.imports_key, workspace.search_path(), loaded, native));
        let start = || workspace.embedded(PLAIN[0], &[library, &neighbours]);
        let options = &workspace.options;
        options.residents.ask(key, &file, options, start)?;
        Exported::read(out.path(), 0)
    }
}

/// Whether a compiled module may have goals, which would take a second elaboration to see. It has
/// none if each `sorry` in its text is all of some declaration's value. `bare_sorries` counts such
/// declarations, and is `None` if the module has a `sorry` elsewhere.
pub(super) fn may_have_goals(text: &str, bare_sorries: Option<usize>) -> bool {
    let places = ["sorry", "admit"].map(|word| text.match_indices(word));
    let places: Vec<_> = places.into_iter().flatten().map(|(at, _)| at).collect();
    let is_value = |&at: &usize| {
        let before = text[..at].trim_end();
        let before = before.strip_suffix("by").unwrap_or(before);
        before.trim_end().ends_with(":=")
    };
    // An `example` leaves no declaration, and a macro may have put a `sorry` in it.
    bare_sorries != Some(places.len()) || !places.iter().all(is_value) || text.contains("example")
}
