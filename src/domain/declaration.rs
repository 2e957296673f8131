//! What is known of an inductive type whatever its parameters.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FieldRole {
    Data,
    /// Data whose type mentions the type being defined.
    Recursive,
    Proof,
    /// An instance that is unique if it exists, such as `Decidable p`; its proposition says
    /// whether it does.
    Instance,
    /// No field, but the condition on which a constructor of an indexed family gives these indices.
    /// It comes last, and values have no place for it.
    Index,
}

impl FieldRole {
    pub fn is_data(self) -> bool {
        matches!(self, Self::Data | Self::Recursive)
    }
}

/// It is shared, and compared by its address.
#[derive(Debug)]
pub struct Declaration {
    pub name: String,
    /// Its fields cannot be given by name.
    pub is_positional: bool,
    pub constructors: Vec<Constructor>,
}

#[derive(Debug)]
pub struct Constructor {
    pub name: String,
    pub fields: Vec<Field>,
    /// Further fields to print, as `name := text`. The texts mention the others by their names.
    pub computed: Vec<String>,
    /// Where its fields start among those of all constructors.
    first: usize,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub role: FieldRole,
    pub is_implicit: bool,
}

impl Declaration {
    pub fn new(
        name: String,
        is_positional: bool,
        constructors: Vec<(String, Vec<Field>, Vec<String>)>,
    ) -> Self {
        let mut end = 0;
        let constructors = constructors.into_iter().map(|(name, fields, computed)| {
            let first = end;
            end += fields.len();
            Constructor {
                name,
                fields,
                computed,
                first,
            }
        });
        let constructors = constructors.collect();
        Self {
            name,
            is_positional,
            constructors,
        }
    }
}

impl Constructor {
    pub fn is_recursive(&self) -> bool {
        self.fields
            .iter()
            .any(|own| own.role == FieldRole::Recursive)
    }

    /// The role and description of each of its fields, given the descriptions of its type.
    pub fn own<'a>(&'a self, all: &'a [Value]) -> impl Iterator<Item = (FieldRole, &'a Value)> {
        self.fields
            .iter()
            .map(|own| own.role)
            .zip(&all[self.first..])
    }
}

impl Ord for Declaration {
    fn cmp(&self, other: &Self) -> Ordering {
        std::ptr::from_ref(self).cmp(&std::ptr::from_ref(other))
    }
}

impl PartialOrd for Declaration {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Declaration {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Declaration {}

impl Hash for Declaration {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}
