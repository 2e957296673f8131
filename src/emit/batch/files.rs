//! Gathers the lemma files with all that they import.

use std::path::Path;

use anyhow::{Result, bail};
use itertools::Itertools;
use serde_json::json;

use super::{Batch, LemmaFile, path_of};
use crate::emit::folder::{self, File};
use crate::emit::shared::Scope;
use crate::emit::templates;
use crate::emit::verify::Source;
use crate::lean::{Workspace, embedded};

impl Batch<'_> {
    /// The lemma file, and the generated files that it imports.
    pub(super) fn sources<'s>(&'s self, lemma: &'s LemmaFile) -> Vec<Source<'s>> {
        let copies = &lemma.scope.origin.copies;
        let imports = |scope: &Scope| {
            let shared = scope.shared.iter().map(|id| &self.shared[*id].module);
            shared
                .chain(copies.last().map(|(module, _)| module))
                .collect()
        };
        let copied = copies
            .iter()
            .enumerate()
            .map(|(at, (module, text))| Source {
                module,
                text,
                imports: copies[..at].iter().map(|(module, _)| module).collect(),
            });
        let shared = self
            .shared
            .reached_from(&lemma.scope)
            .into_iter()
            .map(|id| Source {
                module: &self.shared[id].module,
                text: &self.shared[id].text,
                imports: imports(&self.shared[id].scope),
            });
        copied
            .chain(shared)
            .chain([Source {
                module: &lemma.module,
                text: &lemma.text,
                imports: imports(&lemma.scope),
            }])
            .collect()
    }

    pub(super) fn root_text(&self) -> Result<String> {
        let sources = self.lemmas().flat_map(|lemma| {
            let copied = lemma.scope.origin.copies.len();
            self.sources(lemma).into_iter().skip(copied)
        });
        let modules = sources
            .map(|source| source.module.to_string())
            .sorted()
            .dedup()
            .collect_vec();
        let context = json!({ "is_module": !modules.is_empty() && self.lemmas().all(|lemma| lemma.scope.is_module), "modules": modules });
        self.settings.templates.render_lean("root.lean", context)
    }

    /// The sources that are copied into the output folder.
    pub fn copied_modules(&self) -> Vec<String> {
        let copies = self.lemmas().flat_map(|lemma| &lemma.scope.origin.copies);
        copies
            .map(|(module, _)| module.to_string())
            .unique()
            .collect()
    }

    /// All that is to be written to `out`.
    pub fn files(&mut self, out: &Path) -> Result<Vec<File>> {
        let plain = |path: String, text: String| File {
            path,
            text,
            subject: None,
        };
        let mut files = vec![plain(path_of(&self.settings.root), self.root_text()?)];
        for lemma in self.lemmas() {
            for source in self.sources(lemma) {
                let is_copy = lemma
                    .scope
                    .origin
                    .copies
                    .iter()
                    .any(|(module, _)| module == source.module);
                let home = lemma.scope.origin.file.as_deref().and_then(|file| {
                    file.ancestors()
                        .nth(lemma.scope.origin.module.components().len())
                });
                if is_copy
                    && home
                        .is_some_and(|home| folder::is_same_file(&Path::new(".").join(home), out))
                {
                    continue;
                }
                let subject = (*source.module == lemma.module).then(|| lemma.subject.clone());
                files.push(File {
                    path: path_of(source.module),
                    text: templates::marked(source.text),
                    subject,
                });
            }
        }
        // A project that requires the package has the support library, and Lean would find only one.
        let has_package = |lemma: &LemmaFile| {
            (lemma.scope.origin.workspace.as_ref()).is_some_and(Workspace::has_package)
        };
        if !self.lemmas().all(has_package) {
            let imported = files
                .iter()
                .flat_map(|file| embedded::imported_by(&file.text));
            let support = embedded::closure(&imported.map(|own| own.module).collect_vec());
            files.extend(
                support
                    .iter()
                    .map(|source| plain(source.path.into(), templates::marked(source.text))),
            );
        }
        files.extend(
            self.evidence
                .iter_mut()
                .flat_map(|own| own.tables.drain(..)),
        );
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path && a.text == b.text);
        if let Some([twice, _]) = files.windows(2).find(|pair| pair[0].path == pair[1].path) {
            bail!(
                "two different files would be written to {}; emit their sources into separate folders, or choose another --root",
                twice.path
            );
        }
        Ok(files)
    }
}
