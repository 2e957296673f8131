//! Brings an export of format 1 to the current format.

use super::walk::{Visitor, Walk};
use super::{Export, FORMAT, FieldRole, Inductive};

pub(super) fn from_format_1(export: &mut Export) {
    export.format = FORMAT;
    export.definitions.walk(&mut SoleFields);
    for statement in &mut export.statements {
        statement.walk(&mut SoleFields);
    }
}

/// Format 1 does not say which structures are their only field, so the fields have to tell.
struct SoleFields;

impl Visitor for SoleFields {
    fn inductive(&mut self, inductive: &mut Inductive) {
        inductive.sole_field = inductive.only_data_field();
    }
}

impl Inductive {
    /// The field that could stand for the whole value, if there is one.
    pub(super) fn only_data_field(&self) -> Option<usize> {
        let [only] = self.constructors.as_slice() else {
            return None;
        };
        let roles = only.fields.iter().map(|field| field.role).enumerate();
        let data: Vec<_> = roles.filter(|(_, role)| role.is_data()).collect();
        match data[..] {
            [(position, FieldRole::Data)] => Some(position),
            _ => None,
        }
    }
}
