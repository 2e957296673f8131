//! The sources under `lean-export/`, which the binary carries. `build.rs` joins some of them.

/// One module.
#[derive(Debug)]
pub struct Source {
    /// Such as `LeanOracle.Support.Grundy`.
    pub module: &'static str,
    /// Such as `LeanOracle/Support/Grundy.lean`.
    pub path: &'static str,
    pub text: &'static str,
}

static SOURCES: &[Source] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

pub fn source(module: &str) -> Option<&'static Source> {
    SOURCES.iter().find(|source| source.module == module)
}

impl Source {
    pub fn imports(&self) -> impl Iterator<Item = &'static Source> {
        imported_by(self.text)
    }
}

/// The embedded modules that a text of ours imports directly. Those have one import a line.
pub fn imported_by(text: &str) -> impl Iterator<Item = &'static Source> {
    text.lines().filter_map(|line| {
        let mut words = line
            .split(' ')
            .filter(|word| !matches!(*word, "public" | "meta" | "all"));
        words.next().filter(|&word| word == "import")?;
        source(words.next()?)
    })
}

/// The modules with all the embedded ones that they import, each after its imports.
pub fn closure(modules: &[&str]) -> Vec<&'static Source> {
    fn visit(source: &'static Source, order: &mut Vec<&'static Source>) {
        if order.iter().all(|seen| seen.module != source.module) {
            source.imports().for_each(|import| visit(import, order));
            order.push(source);
        }
    }
    let mut order = Vec::new();
    for source in modules.iter().filter_map(|module| source(module)) {
        visit(source, &mut order);
    }
    order
}
