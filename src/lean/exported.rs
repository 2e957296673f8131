//! What the exporter says of one module.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{ModuleName, Problem};
use crate::export::{self, Export};
use crate::files;

pub(super) struct Exported {
    pub export: Export,
    pub notes: Notes,
}

/// `Notes` in `Request.lean`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Notes {
    pub warnings: Vec<String>,
    pub errors: Vec<Problem>,
    pub bare_sorries: Option<usize>,
    lacks_definitions: bool,
}

impl Exported {
    /// The answer for the module at `position` of a request.
    pub fn read(out: &Path, position: usize) -> Result<Self> {
        let file = |ending| out.join(format!("{position}.{ending}"));
        Ok(Self {
            export: export::read(&file("json"))?,
            notes: serde_json::from_str(&files::read_text(&file("notes"))?)?,
        })
    }

    /// Whether compiling the source would show no more than elaborating it has.
    pub fn is_final(&self) -> bool {
        !self.notes.lacks_definitions || !self.notes.errors.is_empty()
    }

    pub fn with_goals_of(self, elaborated: Self) -> Self {
        let goals = elaborated.export.part(|statement| statement.goal);
        Self {
            export: export::merge(vec![self.export, goals]),
            notes: Notes {
                errors: elaborated.notes.errors,
                warnings: [self.notes.warnings, elaborated.notes.warnings].concat(),
                ..self.notes
            },
        }
    }

    pub fn without_errors(mut self) -> Self {
        self.notes.errors.clear();
        self
    }

    pub fn in_module(mut self, module: &ModuleName) -> Self {
        for statement in &mut self.export.statements {
            statement.module = module.to_string();
        }
        self
    }
}
