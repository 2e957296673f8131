//! Strings, as the lists of their characters' codes. Only those over [`ALPHABET`] are ever made.

use fastrand::Rng;
use itertools::Itertools;

use super::{Arrangement, Collections};
use crate::value::{
    Cardinality, Context, Domain, Eval, Kind, Listing, Restriction, Stop, Syntax, Value,
};

/// The characters by size. One of each class that programs tell apart comes early.
const ALPHABET: &str = "ab A0é\nc-😀\"\\z9Z\t_.,/∀d\0\u{10FFFF}ef";

static OVER_ALPHABET: Restriction = Restriction(|size| {
    let letters = ALPHABET.chars().take((size as usize).saturating_add(1));
    format!("strings over {}", literal('"', letters))
});

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strings;

/// The characters of a string, as their codes.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letters;

impl Strings {
    pub fn letters() -> Domain {
        Letters.into()
    }

    fn words() -> Collections {
        Collections(Arrangement::List, Self::letters())
    }
}

impl Kind for Letters {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Unclear
    }

    fn admits(&self, _: &mut Context, value: &Value) -> Eval<bool> {
        Ok(character(value).is_ok())
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        cx.restrictions.add(&OVER_ALPHABET);
        let letters =
            (0..=bound.unwrap_or(0)).zip(ALPHABET.chars().map(|own| u64::from(own).into()));
        Ok(Listing::new(letters.collect(), false))
    }

    fn sample(&self, _: &mut Context, _: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        let letters: Vec<_> = ALPHABET.chars().map(u64::from).collect();
        let common = rng.usize(1..=letters.len());
        Ok(rng.choice(&letters[..common]).map(|own| (*own).into()))
    }

    fn takes_numerals(&self) -> bool {
        true
    }

    fn simpler(&self, _: &mut Context, value: &Value) -> Eval<Vec<Value>> {
        let letters = ALPHABET.chars().map(|own| u64::from(own).into());
        Ok(letters.take_while(|own| own != value).collect())
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        Ok(Syntax::atom(literal('\'', [character(value)?])))
    }
}

impl Kind for Strings {
    fn cardinality(&self) -> Cardinality {
        Cardinality::Infinite
    }

    fn admits(&self, _: &mut Context, _: &Value) -> Eval<bool> {
        Ok(true)
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        Ok(Listing {
            complete: false,
            ..Self::words().list(cx, bound)?
        })
    }

    fn simpler(&self, cx: &mut Context, value: &Value) -> Eval<Vec<Value>> {
        Self::words().simpler(cx, value)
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
