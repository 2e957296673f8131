//! What a project's lakefile says that Lake has no command to tell.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use toml::{Table, Value};

use super::cache::Cache;
use super::process::{self, TimeLimit};
use super::{ModuleName, Options, lake};
use crate::digest::Digest;
use crate::files;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Lakefile {
    #[serde(default)]
    default_targets: Vec<String>,
    #[serde(default)]
    more_lean_args: Vec<String>,
    #[serde(default, rename = "lean_lib")]
    libraries: Vec<Library>,
    #[serde(default, rename = "lean_exe")]
    executables: Vec<Executable>,
    #[serde(skip)]
    whole: Table,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Library {
    name: String,
    #[serde(default)]
    more_lean_args: Vec<String>,
    roots: Option<Vec<String>>,
    /// One glob, or a list of them.
    globs: Option<Value>,
}

#[derive(Deserialize)]
struct Executable {
    name: String,
    root: Option<String>,
}

impl Lakefile {
    /// `None` for one that we cannot follow, which leaves every choice to Lake. `identity` must
    /// change when the lakefile does.
    pub fn read(
        root: &Path,
        identity: Digest,
        cache: &Cache,
        options: &Options,
    ) -> Result<Option<Self>> {
        let key = Digest::of(&("lakefile", identity));
        let text = if !root.join("lakefile.lean").is_file() {
            files::read_text(&root.join("lakefile.toml"))?
        } else if let Some(text) = cache.recall(key) {
            text
        } else {
            let text = translated(root, cache, options)?;
            cache.remember(key, &text);
            text
        };
        Ok(Self::parse(&text))
    }

    fn parse(text: &str) -> Option<Self> {
        let whole: Table = text.parse().ok()?;
        // A translation that failed is empty.
        whole.get("name")?;
        let parts: Self = whole.clone().try_into().ok()?;
        Some(Self { whole, ..parts })
    }

    /// Whether a library or an executable of this package has the module.
    pub fn has(&self, module: &ModuleName) -> bool {
        let is_root = |executable: &Executable| {
            let root = executable.root.as_ref().unwrap_or(&executable.name);
            root.parse().as_ref() == Ok(module)
        };
        let mut buildable = self.libraries.iter().flat_map(Library::buildable);
        buildable.any(|glob| glob.matches(module.components()))
            || self.executables.iter().any(is_root)
    }

    /// The package's `moreLeanArgs`, and those of the library that has the module: a default one
    /// if there is any.
    pub fn lean_arguments(&self, module: &ModuleName) -> Vec<&str> {
        let has_it = |library: &&Library| {
            (library.buildable().into_iter()).any(|glob| glob.matches(module.components()))
        };
        let libraries = self.libraries.iter().filter(has_it);
        let library = libraries.max_by_key(|library| self.default_targets.contains(&library.name));
        let own = library
            .into_iter()
            .flat_map(|library| &library.more_lean_args);
        self.more_lean_args
            .iter()
            .chain(own)
            .map(String::as_str)
            .collect()
    }

    /// A lakefile under which `lake build +Module` builds what `lake build` does, if the project's
    /// own does not.
    ///
    /// Asked for one module, Lake takes the last library that could build it, with that library's
    /// options. So if a later library shares the modules of a default one, the default libraries
    /// are repeated at the end.
    pub fn with_defaults_last(&self) -> Option<String> {
        let position = |target: &String| {
            self.libraries
                .iter()
                .position(|library| library.name == *target)
        };
        let defaults: Vec<usize> = self.default_targets.iter().filter_map(position).collect();
        let is_shadowed = |&position: &usize| {
            let globs = self.libraries[position].globs();
            let mut later = self.libraries[position + 1..]
                .iter()
                .flat_map(Library::buildable);
            later.any(|other| globs.iter().any(|glob| glob.overlaps(&other)))
        };
        if !defaults.iter().any(is_shadowed) {
            return None;
        }
        let mut whole = self.whole.clone();
        let tables = whole.get_mut("lean_lib")?.as_array_mut()?;
        // Of two default libraries, `lake build` gives a module to the first.
        for &position in defaults.iter().rev() {
            let mut copy = tables[position].as_table()?.clone();
            copy.insert("name".into(), format!("Default{position}").into());
            // Without roots it has only the modules that `lake build` lists for it.
            copy.insert("roots".into(), Value::Array(Vec::new()));
            copy.insert("globs".into(), self.libraries[position].glob_texts().into());
            tables.push(copy.into());
        }
        Some(whole.to_string())
    }
}

/// A `lakefile.lean` as TOML, or nothing if Lake cannot translate it.
fn translated(root: &Path, cache: &Cache, options: &Options) -> Result<String> {
    let scratch = cache.scratch()?;
    let file = scratch.path().join("lakefile.toml");
    let mut command = lake::command(root)?;
    command.args(["translate-config", "toml"]).arg(&file);
    let _turn = lake::take_turn(root)?;
    process::run(command, String::new(), TimeLimit::Total(options.timeout))?;
    Ok(files::read_text(&file).unwrap_or_default())
}

impl Library {
    fn roots(&self) -> &[String] {
        let own = std::slice::from_ref(&self.name);
        self.roots.as_deref().unwrap_or(own)
    }

    fn glob_texts(&self) -> Vec<&str> {
        match &self.globs {
            Some(Value::Array(globs)) => globs.iter().filter_map(Value::as_str).collect(),
            Some(glob) => glob.as_str().into_iter().collect(),
            None => self.roots().iter().map(String::as_str).collect(),
        }
    }

    /// The modules that `lake build` lists for it.
    fn globs(&self) -> Vec<Glob> {
        self.glob_texts()
            .into_iter()
            .filter_map(Glob::parse)
            .collect()
    }

    /// Those, and all under a root that is among them, as in Lake's `isBuildableModule`.
    fn buildable(&self) -> Vec<Glob> {
        let globs = self.globs();
        let trees = self
            .roots()
            .iter()
            .filter_map(|root| Glob::parse(&format!("{root}.*")));
        let trees: Vec<_> = trees
            .filter(|tree| {
                globs
                    .iter()
                    .any(|glob| glob.matches(tree.base.components()))
            })
            .collect();
        globs.into_iter().chain(trees).collect()
    }
}

/// `A` is that module, `A.+` those under it, and `A.*` both.
struct Glob {
    base: ModuleName,
    has_base: bool,
    has_submodules: bool,
}

impl Glob {
    fn parse(text: &str) -> Option<Self> {
        let parent = text.strip_suffix(".+").or(text.strip_suffix(".*"));
        Some(Self {
            base: parent.unwrap_or(text).parse().ok()?,
            has_base: !text.ends_with(".+"),
            has_submodules: parent.is_some(),
        })
    }

    fn matches(&self, module: &[String]) -> bool {
        match module.strip_prefix(self.base.components()) {
            Some([]) => self.has_base,
            Some(_) => self.has_submodules,
            None => false,
        }
    }

    /// Whether some module matches both. If one does, so does a base or a child of a base.
    fn overlaps(&self, other: &Self) -> bool {
        [self, other].into_iter().any(|glob| {
            let base = glob.base.components().to_vec();
            let child = [&base[..], &[String::new()]].concat();
            [base, child]
                .iter()
                .any(|module| self.matches(module) && other.matches(module))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lakefile(first: &str, second: &str) -> Lakefile {
        let text = format!(
            "name = 'p'\ndefaultTargets = ['A']\nlean_exe = [{{ name = 'run', root = 'Main' }}]\n\
             [[lean_lib]]\nname = 'A'\n{first}\n[[lean_lib]]\nname = 'B'\n{second}"
        );
        Lakefile::parse(&text).unwrap()
    }

    #[test]
    fn a_lakefile_is_replaced_only_if_a_later_library_shares_a_default_module() {
        for (first, second, is_shared) in [
            ("", "", false),
            ("", "roots = ['A.Test']", false),
            ("", "globs = 'A.+'", false),
            ("globs = ['A.+']", "globs = ['A', 'AB.+']", false),
            ("globs = ['A.+']", "globs = ['A.+']", true),
            ("globs = ['A.*']", "globs = ['A.Test.One']", true),
            ("globs = ['A.Deep.+']", "roots = ['A']", true),
        ] {
            let replacement = lakefile(first, second).with_defaults_last();
            assert_eq!(replacement.is_some(), is_shared, "{first}; {second}");
        }
    }

    #[test]
    fn a_package_has_the_modules_of_its_libraries_and_executables() {
        let lakefile = lakefile("", "globs = ['C.+']");
        let has = |name: &&str| lakefile.has(&name.parse().unwrap());
        assert!(["A", "A.«1».X", "C.X", "Main"].iter().all(has));
        assert!(!["B", "B.X", "C", "Main.X", "scripts.X"].iter().any(has));
    }
}
