//! Terms as S-expressions, for reading what the exporter and the simplifier produce.

use super::{Definition, FIRST_RESERVED_ID, Term, VarId};

impl Term {
    /// `(Nat.add n (f v0))`. A variable that has no name is shown by its number.
    pub fn show(&self, definitions: &[Definition], names: &[(VarId, &str)]) -> String {
        let variable = |id: VarId| match names.iter().find(|(own, _)| *own == id) {
            Some((_, name)) => name.to_string(),
            None => format!("v{}", id.0 % FIRST_RESERVED_ID),
        };
        let head = match self {
            Term::Var(id) => variable(*id),
            Term::Nat(digits) => digits.clone(),
            Term::Bool(value) => value.to_string(),
            Term::Unit => "()".into(),
            Term::Op(op, _) => op.name.into(),
            Term::Call(id, _) => definitions[id.index()].name.clone(),
            Term::Apply(..) => "apply".into(),
            Term::Lambda(_) => "fun".into(),
            Term::Let(..) => "let".into(),
            Term::If(..) => "if".into(),
            Term::And(..) => "and".into(),
            Term::Or(..) => "or".into(),
            Term::Not(_) => "not".into(),
            Term::Forall(_) => "forall".into(),
            Term::Exists(_) => "exists".into(),
            Term::Make(tag, _) => format!("make{tag}"),
            Term::Field(index, _) => format!("field{index}"),
            Term::Match(..) => "match".into(),
            Term::Inductive(inductive) => format!("inductive {}", inductive.name),
            Term::Unsupported(reason) => format!("(unsupported {reason:?})"),
            Term::Bug(message) => format!("(bug {message:?})"),
        };
        let mut parts = String::new();
        self.each_child(|binder, child| {
            parts.extend(binder.map(|binder| format!(" {} =>", variable(binder.id))));
            parts += &format!(" {}", child.show(definitions, names));
        });
        if parts.is_empty() {
            head
        } else {
            format!("({head}{parts})")
        }
    }
}
