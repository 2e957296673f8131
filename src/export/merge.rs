//! Takes exports apart and puts them together.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::walk::{Visitor, Walk};
use super::{DefId, Export, FORMAT, Fingerprints, Statement};

impl Export {
    /// The statements that `keep` accepts, with only the definitions that they reach.
    pub fn part(&self, keep: impl Fn(&Statement) -> bool) -> Self {
        let mut part = empty(self.lean.clone());
        let statements = self.statements.iter().filter(|statement| keep(statement));
        copy(
            self,
            statements,
            &mut part,
            &mut FxHashMap::default(),
            |definition| definition,
        );
        part
    }
}

/// One export with the statements of all. Equal definitions become one, so that statements from
/// different modules share memo tables.
pub fn merge(exports: Vec<Export>) -> Export {
    let mut versions: Vec<_> = exports.iter().map(|export| &export.lean[..]).collect();
    versions.sort_unstable();
    versions.dedup();
    let mut merged = empty(versions.join(", "));
    let mut numbers = FxHashMap::default();
    for export in &exports {
        let fingerprints = Fingerprints::new(export);
        let definitions = 0..export.definitions.len() as u32;
        let keys: Vec<_> = definitions
            .map(|index| fingerprints.of_definition(DefId(index)))
            .collect();
        copy(
            export,
            &export.statements,
            &mut merged,
            &mut numbers,
            |definition| keys[definition.index()],
        );
    }
    merged
}

fn empty(lean: String) -> Export {
    Export {
        format: FORMAT,
        lean,
        definitions: Vec::new(),
        statements: Vec::new(),
    }
}

/// Appends statements, and the definitions that they reach unless `numbers` has their key already.
fn copy<'a, Key: Hash + Eq>(
    from: &Export,
    statements: impl IntoIterator<Item = &'a Statement>,
    into: &mut Export,
    numbers: &mut FxHashMap<Key, DefId>,
    key: impl Fn(DefId) -> Key,
) {
    let mut renumber = Renumber {
        numbers,
        key,
        reached: Vec::new(),
    };
    for statement in statements {
        let mut statement = statement.clone();
        statement.walk(&mut renumber);
        into.statements.push(statement);
    }
    let first = into.definitions.len();
    while let Some(next) = renumber.reached.get(into.definitions.len() - first) {
        let mut definition = from.definitions[next.index()].clone();
        definition.walk(&mut renumber);
        into.definitions.push(definition);
    }
}

struct Renumber<'a, Key, F> {
    numbers: &'a mut FxHashMap<Key, DefId>,
    key: F,
    /// The old numbers of the definitions to copy, in the order of their new ones.
    reached: Vec<DefId>,
}

impl<Key: Hash + Eq, F: Fn(DefId) -> Key> Visitor for Renumber<'_, Key, F> {
    fn call(&mut self, callee: &mut DefId) {
        let next = DefId(self.numbers.len() as u32);
        *callee = *self.numbers.entry((self.key)(*callee)).or_insert_with(|| {
            self.reached.push(*callee);
            next
        });
    }
}
