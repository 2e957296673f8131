//! One operation, and the words in which a table states it.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Inline, Junk, Need, Stream, Transfer, Type, WordFunction};
use crate::value::{Answer, Context, Eval, Host, Value};

pub(super) type Reader = fn(&mut Context, &[Value]) -> Eval;
type Updater = fn(&mut Context, &mut [Value]) -> Eval;

/// It gets exactly the arguments of its signature.
#[derive(Clone, Copy)]
enum Meaning {
    Reads(Reader),
    /// It may use its arguments up, to change one in place.
    Updates(Updater),
}

#[derive(Clone, Copy)]
pub struct Op {
    /// The name in exports, and by default the Lean constant.
    pub name: &'static str,
    /// Its arguments and then its result, without proofs and instances. The exporter uses it only for
    /// a constant whose type fits this.
    pub signature: &'static [Type],
    meaning: Meaning,
    pub transfer: Transfer,
    pub inline: Inline,
    pub on_words: Option<WordFunction>,
    pub junk: &'static [Junk],
    /// Lean's kernel does it in a few steps, whatever the arguments.
    pub is_cheap: bool,
    /// It gives a domain to which every value with the right representation belongs.
    pub admits_all: bool,
    /// What stood for it in format 1, and still does in fingerprints.
    pub formerly: Option<&'static Op>,
    is_constant: bool,
    aliases: &'static [&'static str],
    pub(super) carriers: &'static [&'static str],
}

pub(super) const fn op(name: &'static str, signature: &'static [Type], meaning: Reader) -> Op {
    Op::new(name, signature, Meaning::Reads(meaning))
}

pub(super) const fn update(name: &'static str, signature: &'static [Type], meaning: Updater) -> Op {
    Op::new(name, signature, Meaning::Updates(meaning))
}

impl Op {
    const fn new(name: &'static str, signature: &'static [Type], meaning: Meaning) -> Self {
        Self {
            name,
            signature,
            meaning,
            transfer: Transfer::None,
            inline: Inline::None,
            on_words: None,
            junk: &[],
            is_cheap: false,
            admits_all: false,
            formerly: None,
            is_constant: true,
            aliases: &[],
            carriers: &[],
        }
    }

    pub(super) const fn transfer(self, transfer: Transfer) -> Self {
        Self { transfer, ..self }
    }

    pub(super) const fn inline(self, inline: Inline) -> Self {
        Self { inline, ..self }
    }

    pub(super) const fn stream(self, stream: Stream, met: Need) -> Self {
        self.inline(Inline::Stream(stream, met))
    }

    pub(super) const fn on_words(mut self, function: WordFunction) -> Self {
        self.on_words = Some(function);
        self
    }

    pub(super) const fn junk(self, junk: &'static [Junk]) -> Self {
        Self { junk, ..self }
    }

    pub(super) const fn cheap(mut self) -> Self {
        self.is_cheap = true;
        self
    }

    pub(super) const fn admitting_all(mut self) -> Self {
        self.admits_all = true;
        self
    }

    pub(super) const fn formerly(mut self, former: &'static Op) -> Self {
        self.formerly = Some(former);
        self
    }

    /// Other constants with the same meaning and arguments.
    pub(super) const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Its name is not that of a Lean constant.
    pub(super) const fn internal(mut self) -> Self {
        self.is_constant = false;
        self
    }

    /// It is a general constant, but only with the library's own instances for these types.
    pub(super) const fn at(self, carriers: &'static [&'static str]) -> Self {
        Self { carriers, ..self }
    }

    /// It is one of these general constants, as for [`Op::at`].
    pub(super) const fn instance_of(
        self,
        constants: &'static [&'static str],
        carriers: &'static [&'static str],
    ) -> Self {
        self.internal().also(constants).at(carriers)
    }

    /// The arguments are of no use afterwards.
    #[inline]
    pub fn run<'a>(&self, host: &mut impl Host<'a>, args: &mut [Value]) -> Eval<Answer> {
        Context::run(host, |cx| self.apply(cx, args))
    }

    #[inline]
    pub fn apply(&self, cx: &mut Context, mut args: impl AsMut<[Value]>) -> Eval {
        match self.meaning {
            Meaning::Reads(meaning) => meaning(cx, args.as_mut()),
            Meaning::Updates(meaning) => meaning(cx, args.as_mut()),
        }
    }

    pub fn result(&self) -> Type {
        self.signature[self.signature.len() - 1]
    }

    /// Nothing if it takes any number of arguments.
    pub fn argument_count(&self) -> Option<usize> {
        (!matches!(self.signature[0], Type::Many(_))).then(|| self.signature.len() - 1)
    }

    pub fn takes_natural(&self, position: usize) -> bool {
        self.signature.get(position) == Some(&Type::Nat)
    }

    /// The Lean constants that it stands for.
    pub(super) fn constants(&self) -> Vec<&'static str> {
        let own = self.is_constant.then_some(self.name);
        own.into_iter()
            .chain(self.aliases.iter().copied())
            .collect()
    }

    pub(super) fn description(&self) -> serde_json::Value {
        serde_json::json!({
            "id": self.name,
            "constants": self.constants(),
            "signature": self.signature,
            "carriers": self.carriers,
        })
    }
}

impl PartialEq for Op {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Op {}

impl Hash for Op {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Serialize for Op {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(output)
    }
}

impl<'de> Deserialize<'de> for &'static Op {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let name = String::deserialize(input)?;
        let unknown = || format!("the operation {name:?} is unknown; a newer release may have it");
        super::find(&name).ok_or_else(|| D::Error::custom(unknown()))
    }
}
