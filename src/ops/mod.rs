//! The library operations that are evaluated natively.
//!
//! Anything else is unfolded, so an operation is here only for speed, because it is noncomputable,
//! or because the solver should know it. Each has one home: an entry in one of the tables of this
//! folder, which gives its Lean name, its type and its meaning. The exporter is told the tables.

mod finset;
mod int;
mod list;
mod logic;
mod multiset;
mod nat;
mod number_theory;
mod rat;
mod set;
mod sieve;
mod types;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use finset::subsets;
pub use number_theory::divisors;
pub use sieve::{is_word_prime, word_factors};

use crate::eval::{Eval, Machine};
use crate::solve::Law;
use crate::value::Value;

/// It gets exactly the arguments of its signature.
type Meaning = fn(&mut Machine, &[Value]) -> Eval;

#[derive(Clone, Copy)]
pub struct Op {
    /// The name in exports, and by default the Lean constant.
    pub id: &'static str,
    /// Its arguments and result. Proofs and instances are left out; `Type` is passed as a domain.
    /// The exporter uses it only for a constant whose type fits this.
    pub signature: &'static str,
    pub run: Meaning,
    pub law: Law,
    is_constant: bool,
    aliases: &'static [&'static str],
    carriers: &'static [&'static str],
}

const fn op(id: &'static str, signature: &'static str, run: Meaning) -> Op {
    Op {
        id,
        signature,
        run,
        law: Law::None,
        is_constant: true,
        aliases: &[],
        carriers: &[],
    }
}

/// The number types, whose values share one representation.
const NUMBERS: &[&str] = &["Nat", "Int", "Rat", "Real"];

impl Op {
    const fn law(self, law: Law) -> Self {
        Self { law, ..self }
    }

    /// Other constants with the same meaning and arguments.
    const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Its name is not that of a Lean constant.
    const fn internal(self) -> Self {
        Self {
            is_constant: false,
            ..self
        }
    }

    /// It is a general constant, but only with the library's own instances for these types.
    const fn at(self, carriers: &'static [&'static str]) -> Self {
        Self { carriers, ..self }
    }

    /// It is one of these general constants, as for [`Op::at`].
    const fn instance_of(
        self,
        constants: &'static [&'static str],
        carriers: &'static [&'static str],
    ) -> Self {
        self.internal().also(constants).at(carriers)
    }

    /// The types of the arguments, and then that of the result.
    pub fn types(&self) -> impl Iterator<Item = &'static str> {
        let mut depth = 0;
        let is_separator = move |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == '→' && depth == 0
        };
        self.signature.split(is_separator).map(str::trim)
    }

    /// Nothing if it takes any number of arguments.
    pub fn argument_count(&self) -> Option<usize> {
        (!self.signature.contains('…')).then(|| self.types().count() - 1)
    }

    pub fn takes_natural(&self, position: usize) -> bool {
        self.types().nth(position) == Some("ℕ")
    }

    /// The Lean constants that it stands for.
    pub fn constants(&self) -> Vec<&'static str> {
        self.is_constant
            .then_some(self.id)
            .into_iter()
            .chain(self.aliases.iter().copied())
            .collect()
    }
}

pub fn all() -> impl Iterator<Item = &'static Op> {
    [
        logic::OPS,
        types::OPS,
        nat::OPS,
        int::OPS,
        rat::OPS,
        number_theory::OPS,
        list::OPS,
        multiset::OPS,
        finset::OPS,
        set::OPS,
    ]
    .into_iter()
    .flatten()
}

pub fn find(id: &str) -> Option<&'static Op> {
    static BY_ID: LazyLock<FxHashMap<&str, &Op>> =
        LazyLock::new(|| all().map(|op| (op.id, op)).collect());
    BY_ID.get(id).copied()
}

/// What the exporter needs to recognise an operation: `Operation` in `Context.lean`.
#[derive(Serialize, Hash)]
pub struct Entry {
    id: &'static str,
    constants: Vec<&'static str>,
    signature: &'static str,
    carriers: &'static [&'static str],
}

pub fn catalogue() -> Vec<Entry> {
    let entry = |op: &Op| Entry {
        id: op.id,
        constants: op.constants(),
        signature: op.signature,
        carriers: op.carriers,
    };
    all().map(entry).collect()
}

fn identity(_: &mut Machine, args: &[Value]) -> Eval {
    Ok(args[0].clone())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn names_are_distinct() {
        assert!(all().map(|op| op.id).all_unique());
    }

    /// Run with `UPDATE=1` to rewrite the page.
    #[test]
    fn the_reference_page_is_current() {
        let mut page = String::from(
            "# Native operations\n\n\
             Generated from `src/ops/` by `UPDATE=1 cargo test reference_page`. Every other constant is\n\
             unfolded: see [what is supported](supported.md). An operation with types under *Only at* is\n\
             used when its instances are the library's own for one of them. Proofs and instances are left\n\
             out of the signatures. A constant whose type does not fit the signature is unfolded.\n\n\
             | Name in exports | Lean constants | Only at | Signature |\n|---|---|---|---|\n",
        );
        let code = |names: &[&str]| names.iter().map(|name| format!("`{name}`")).join(", ");
        for op in all() {
            let (constants, carriers) = (code(&op.constants()), code(op.carriers));
            page += &format!(
                "| `{}` | {constants} | {carriers} | `{}` |\n",
                op.id, op.signature
            );
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/operations.md");
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap(), page);
    }
}
