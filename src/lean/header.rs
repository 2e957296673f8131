//! Asks Lean what source files import.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{ModuleName, Workspace};
use crate::digest::Digest;
use crate::files;

#[derive(Deserialize)]
struct Answer {
    imports: Vec<Entry>,
}

/// Newer versions of Lean put the list inside `result`.
#[derive(Deserialize)]
struct Entry {
    result: Option<Box<Entry>>,
    imports: Option<Vec<Import>>,
    #[serde(default)]
    errors: Vec<String>,
}

#[derive(Deserialize)]
struct Import {
    module: String,
}

/// The imports of each text. A header that does not parse has none; compiling it says why.
pub(super) fn imports(workspace: &Workspace, texts: &[&str]) -> Result<Vec<Vec<ModuleName>>> {
    let cache = &workspace.cache;
    let key = |text: &&str| {
        Digest::of(&(
            "header",
            &workspace.toolchain.description,
            through_imports(text),
        ))
    };
    let mut known: Vec<Option<Vec<ModuleName>>> =
        texts.iter().map(|text| cache.recall(key(text))).collect();
    let missing: Vec<usize> = (0..texts.len())
        .filter(|&index| known[index].is_none())
        .collect();
    if !missing.is_empty() {
        let answers = ask(workspace, missing.iter().map(|&index| texts[index]))?;
        ensure!(
            answers.len() == missing.len(),
            "Lean did not list the imports of every file"
        );
        for (index, answer) in missing.into_iter().zip(answers) {
            if let Some(imports) = &answer {
                cache.remember(key(&texts[index]), imports);
            }
            known[index] = Some(answer.unwrap_or_default());
        }
    }
    Ok(known.into_iter().flatten().collect())
}

/// A start of the text that holds its whole header, so that an edit further down need not ask Lean.
fn through_imports(text: &str) -> &str {
    let Some(keyword) = text.rfind("import") else {
        return "";
    };
    let line = text[keyword..].lines().next().unwrap_or_default();
    // After a comment or a quotation mark, or with no name, the import may go on in the next line.
    let is_whole =
        matches!(line.split_whitespace().collect::<Vec<_>>()[..], [_, name] if name != "all");
    match is_whole && !line.contains(['-', '«']) {
        true => &text[..keyword + line.len()],
        false => text,
    }
}

/// For each module that these import, however indirectly, the modules that import it directly.
/// It follows the imports of the sources that `enters` accepts.
pub(super) fn importers(
    workspace: &Workspace,
    modules: &[ModuleName],
    enters: impl Fn(&ModuleName, &Path) -> bool,
) -> Result<HashMap<ModuleName, Vec<ModuleName>>> {
    let mut importers: HashMap<_, _> = modules
        .iter()
        .map(|module| (module.clone(), Vec::new()))
        .collect();
    let mut layer = modules.to_vec();
    while !layer.is_empty() {
        let read = |module| {
            let file = workspace
                .source_file(module)
                .filter(|file| enters(module, file))?;
            files::read_text(&file).ok()
        };
        let texts: Vec<String> = layer
            .iter()
            .map(|module| read(module).unwrap_or_default())
            .collect();
        let imports = self::imports(
            workspace,
            &texts.iter().map(String::as_str).collect::<Vec<_>>(),
        )?;
        let mut next = Vec::new();
        for (module, imports) in layer.iter().zip(imports) {
            for import in imports {
                if !importers.contains_key(&import) {
                    next.push(import.clone());
                }
                importers.entry(import).or_default().push(module.clone());
            }
        }
        layer = next;
    }
    Ok(importers)
}

/// `None` for a header that does not parse.
fn ask<'a>(
    workspace: &Workspace,
    texts: impl Iterator<Item = &'a str>,
) -> Result<Vec<Option<Vec<ModuleName>>>> {
    let copies = workspace.cache.scratch()?;
    let mut list = String::new();
    for (index, text) in texts.enumerate() {
        let name = format!("{index}.lean");
        files::write_disposable(&copies.path().join(&name), text)?;
        list += &format!("{name}\n");
    }
    let mut command = workspace.lean(&[]);
    command
        .args(["--deps-json", "--stdin"])
        .current_dir(copies.path());
    let output = workspace.run_with_input(command, list)?.output()?;
    let answer: Answer = serde_json::from_str(&output).with_context(|| workspace.mismatch())?;
    let names = |entry: Entry| {
        let imports = entry.result.map_or(entry.imports, |result| result.imports);
        let names = imports
            .iter()
            .flatten()
            .filter_map(|import| import.module.parse().ok());
        entry.errors.is_empty().then(|| names.collect())
    };
    Ok(answer.imports.into_iter().map(names).collect())
}
