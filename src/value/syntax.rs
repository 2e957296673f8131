//! Prints values as Lean syntax. Each kind gives one layer, and a loop fills in the parts.

use super::{Context, Domain, Eval, Value};

/// How tightly a piece of syntax holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    /// A `fun`, which takes in all that follows it.
    Binder,
    /// An application, or a term with an operator.
    Term,
    /// It can stand as an argument.
    Atom,
}

enum Piece {
    Text(String),
    /// It goes in parentheses if it holds together less tightly than this.
    Part(Domain, Value, Precedence),
}

/// `some (-1)` is the text `some ` and then `-1`, as a part that must be an atom.
pub struct Syntax {
    precedence: Precedence,
    pieces: Vec<Piece>,
}

impl Syntax {
    pub fn new(precedence: Precedence, text: impl Into<String>) -> Self {
        let pieces = vec![Piece::Text(text.into())];
        Self { precedence, pieces }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Precedence::Atom, text)
    }

    pub fn term(text: impl Into<String>) -> Self {
        Self::new(Precedence::Term, text)
    }

    pub fn number(value: &Value) -> Eval<Self> {
        let number = value.rational()?;
        Ok(match value.natural() {
            Ok(_) => Self::atom(number.to_string()),
            Err(_) => Self::term(number.to_string()),
        })
    }

    pub fn with_precedence(self, precedence: Precedence) -> Self {
        Self { precedence, ..self }
    }

    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.pieces.push(Piece::Text(text.into()));
        self
    }

    pub fn part(mut self, domain: &Domain, value: &Value, least: Precedence) -> Self {
        let part = Piece::Part(domain.clone(), value.clone(), least);
        self.pieces.push(part);
        self
    }

    pub fn argument(self, domain: &Domain, value: &Value) -> Self {
        self.text(" ").part(domain, value, Precedence::Atom)
    }

    /// The items, with commas, between brackets.
    pub fn bracketed<'v>(
        open: &str,
        items: impl IntoIterator<Item = (Domain, &'v Value)>,
        close: &str,
    ) -> Self {
        let mut syntax = Self::atom(open);
        for (position, (domain, item)) in items.into_iter().enumerate() {
            let comma = if position == 0 { "" } else { ", " };
            syntax = syntax.text(comma).part(&domain, item, Precedence::Binder);
        }
        syntax.text(close)
    }
}

impl Context<'_, '_> {
    pub fn print(&mut self, domain: &Domain, value: &Value) -> Eval<String> {
        self.traverse(value.weight())?;
        let whole = Piece::Part(domain.clone(), value.clone(), Precedence::Binder);
        let (mut text, mut pending) = (String::new(), vec![whole]);
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Text(own) => text += &own,
                Piece::Part(domain, value, least) => {
                    self.spend(4)?;
                    let syntax = domain.print(self, &value)?;
                    if syntax.precedence < least {
                        text.push('(');
                        pending.push(Piece::Text(")".into()));
                    }
                    pending.extend(syntax.pieces.into_iter().rev());
                }
            }
        }
        Ok(text)
    }
}
