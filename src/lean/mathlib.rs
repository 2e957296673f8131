//! Keeps Lake from compiling Mathlib, which takes hours where a download takes minutes.

use anyhow::{Result, ensure};

use super::{ModuleName, Workspace, header, lake, lake_root};
use crate::ui::Activity;

const ROOT: &str = "Mathlib";
/// The program behind `lake exe cache`, by which Mathlib's own repository is known.
const DOWNLOADER: &str = "Cache.Main";
const ADVICE: &str = "compiling it takes hours. Run `lake exe cache get` to download it, or `lake build` to compile it";

/// Fails if building the modules would compile part of Mathlib. Lake is not asked about a module
/// that `is_current` vouches for.
pub(super) fn ensure_built(
    workspace: &Workspace,
    modules: &[ModuleName],
    mut is_current: impl FnMut(&ModuleName) -> bool,
) -> Result<()> {
    let source = |name: &str| workspace.source_file(&name.parse().ok()?);
    let (Some(root), Some(mathlib)) = (workspace.root(), source(ROOT)) else {
        return Ok(());
    };
    let is_mathlib = |module: &ModuleName| module.root() == ROOT;
    let reached = header::importers(workspace, modules, |module, _| !is_mathlib(module))?;
    let mut needed: Vec<_> = (reached.into_keys())
        .filter(|module| is_mathlib(module) && workspace.lake_may_build(module))
        .collect();
    needed.retain(|module| !is_current(module));
    let Some(first) = needed.first() else {
        return Ok(());
    };
    if lake_root(&mathlib) == Some(root) {
        // Whoever edits Mathlib expects the edits to be compiled, but not a fresh clone.
        let is_fresh = workspace.owner(first).is_none() && source(DOWNLOADER).is_some();
        ensure!(
            !is_fresh,
            "Mathlib has not been built in {}, and {ADVICE}",
            root.display()
        );
        return Ok(());
    }
    let _activity = Activity::start("Asking Lake whether Mathlib is built");
    let answer = lake::run(workspace, root, &needed, true)?;
    ensure!(
        answer.status.code() != Some(lake::OUT_OF_DATE),
        "Mathlib is missing or out of date in {}, and {ADVICE}",
        root.display()
    );
    Ok(())
}
