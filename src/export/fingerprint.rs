//! Hashes of what statements and definitions mean, whatever their numbering and place.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::walk::{Visitor, Walk};
use super::{DefId, Definition, Export, Inductive, Statement, Ty, VarId};
use crate::digest::Digest;
use crate::ops::Op;

pub struct Fingerprints {
    definitions: Vec<Outline>,
}

impl Fingerprints {
    pub fn new(export: &Export) -> Self {
        Self {
            definitions: export
                .definitions
                .iter()
                // Stored hashes do not have the flag, and the body already says what it says.
                .map(|own| {
                    Outline::of(Definition {
                        is_relation: false,
                        ..own.clone()
                    })
                })
                .collect(),
        }
    }

    /// Covers the statement's claims, its bridges and every definition that it reaches, but not its
    /// name, its position or how it is printed.
    pub fn of(&self, statement: &Statement) -> Digest {
        let reached = self.with_callees(&Outline::of(statement.claims.clone()));
        Digest::of(&(reached, &statement.bridges))
    }

    pub(super) fn of_definition(&self, definition: DefId) -> Digest {
        // As a call to it, so that it is hashed once even if it is recursive.
        self.with_callees(&Outline {
            hash: Digest::of(&()),
            callees: vec![definition],
        })
    }

    /// Numbers the definitions in the order in which they are reached, and hashes that listing.
    fn with_callees(&self, start: &Outline) -> Digest {
        let mut outlines = vec![start];
        let mut numbers = FxHashMap::default();
        let mut listing = Vec::new();
        while let Some(&outline) = outlines.get(listing.len()) {
            let number = |&callee: &DefId| {
                *numbers.entry(callee).or_insert_with(|| {
                    outlines.push(&self.definitions[callee.index()]);
                    outlines.len()
                })
            };
            listing.push((
                outline.hash,
                outline.callees.iter().map(number).collect::<Vec<_>>(),
            ));
        }
        Digest::of(&listing)
    }
}

/// A hash of something with its calls left blank, and the callees that fill the blanks.
struct Outline {
    hash: Digest,
    callees: Vec<DefId>,
}

impl Outline {
    fn of(mut item: impl Walk + Serialize) -> Self {
        let mut eraser = Eraser::default();
        item.walk(&mut eraser);
        Self {
            hash: Digest::of(&item),
            callees: eraser.callees,
        }
    }
}

#[derive(Default)]
struct Eraser {
    callees: Vec<DefId>,
    variables: FxHashMap<VarId, VarId>,
}

impl Visitor for Eraser {
    fn call(&mut self, callee: &mut DefId) {
        self.callees.push(std::mem::replace(callee, DefId(0)));
    }

    fn variable(&mut self, variable: &mut VarId) {
        let next = VarId(self.variables.len() as u32);
        *variable = *self.variables.entry(*variable).or_insert(next);
    }

    /// How a type is represented or printed has no bearing on its meaning.
    fn inductive(&mut self, inductive: &mut Inductive) {
        inductive.sole_field = None;
        inductive.is_positional = false;
        let fields = inductive
            .constructors
            .iter_mut()
            .flat_map(|own| &mut own.fields);
        fields.for_each(|own| own.is_implicit = false);
    }

    fn operation(&mut self, op: &mut &'static Op) {
        *op = op.formerly.unwrap_or(op);
    }

    /// Stored hashes do not tell `ℝ` from `ℚ` here. The domains and the casts do.
    fn ty(&mut self, ty: &mut Ty) {
        match ty {
            Ty::Real => *ty = Ty::Rat,
            Ty::Tuple(parts) => parts.iter_mut().for_each(|part| self.ty(part)),
            Ty::List(part) | Ty::Multiset(part) | Ty::Finset(part) | Ty::Vector(part) => {
                self.ty(part)
            }
            Ty::Function(from, to) => [from, to].into_iter().for_each(|part| self.ty(part)),
            Ty::Nat | Ty::Int | Ty::Rat | Ty::Bool | Ty::Unit | Ty::Domain | Ty::Any => {}
        }
    }

    fn text(&mut self, text: &mut String) {
        text.clear();
    }
}
