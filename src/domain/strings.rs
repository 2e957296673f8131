//! Strings, as the lists of their characters' codes. Only those over [`ALPHABET`] are ever made.

use fastrand::Rng;
use itertools::Itertools;

use super::{Arrangement, Collections, Integers};
use crate::value::{Cardinality, Context, Eval, Kind, Listing, Restriction, Stop, Syntax, Value};

/// The characters by size. One of each class that programs tell apart comes early.
const ALPHABET: &str = "ab A0é\nc-😀\"\\z9Z\t_.,/∀d\0\u{10FFFF}ef";

static OVER_ALPHABET: Restriction = Restriction(|size| {
    let letters = ALPHABET.chars().take((size as usize).saturating_add(1));
    format!("strings over {}", literal('"', letters))
});

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strings;

impl Kind for Strings {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Infinite
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        cx.restrictions.add(&OVER_ALPHABET);
        let codes: Vec<_> = ALPHABET.chars().map(u64::from).collect();
        let words = Collections(Arrangement::List, Integers::fin(codes.len().into()).into());
        let mut values = Vec::new();
        for (size, word) in &cx.list(&words.into(), bound)?.values {
            let letters = cx.map(word.items()?, |_, n| Ok(codes[n.count()?].into()))?;
            values.push((*size, Value::list(letters)));
        }
        Ok(Listing::new(values, false))
    }

    fn sample(&self, cx: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        cx.pick(Self, size, rng)
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        let characters: Vec<_> = value.items()?.iter().map(character).try_collect()?;
        Ok(Syntax::atom(literal('"', characters)))
    }
}

pub(super) fn character(code: &Value) -> Eval<char> {
    let code = u32::try_from(code.count()?).ok();
    code.and_then(char::from_u32).ok_or_else(Stop::undefined)
}

/// The characters between quotes, with Lean's escapes.
pub(super) fn literal(quote: char, characters: impl IntoIterator<Item = char>) -> String {
    let escape = |character: char| match character {
        '\\' | '"' | '\'' => format!("\\{character}"),
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if character.is_control() => format!("\\x{:02x}", u32::from(character)),
        _ => character.into(),
    };
    format!(
        "{quote}{}{quote}",
        characters.into_iter().map(escape).join("")
    )
}
