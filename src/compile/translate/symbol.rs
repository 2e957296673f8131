//! What the translator knows of a value: its outline, with words where it varies.

use std::sync::Arc;

use super::{Halt, Translated, Translator};
use crate::compile::ir::{Label, Register, Word};
use crate::compile::memory::SCRATCH_WORDS;
use crate::compile::shape::Shape;
use crate::export::{Lambda, VarId};
use crate::value::Value;

#[derive(Clone)]
pub enum Symbol {
    Constant(Value),
    Integer(Word),
    Flag(Word),
    /// The tag, and the fields of each constructor that it may be.
    Data(Word, Vec<(u32, Vec<Symbol>)>),
    Vector(Vec<Symbol>),
    /// A list of known length, which takes no memory.
    Items(Vec<Symbol>),
    Stored(Stored),
    Closure(Arc<Lambda>, Scope),
}

/// A list in the arena. It never changes.
#[derive(Clone)]
pub struct Stored {
    pub address: Word,
    pub length: Word,
    pub element: Shape,
}

#[derive(Clone, Default)]
pub struct Scope(pub Vec<(VarId, Symbol)>);

impl Scope {
    /// A variable that no term mentions.
    pub fn unused_id(&self) -> VarId {
        VarId(u32::MAX - self.0.len() as u32)
    }

    pub fn get(&self, id: VarId) -> Translated<&Symbol> {
        let found = self.0.iter().rfind(|(own, _)| *own == id);
        found.map(|(_, symbol)| symbol).ok_or(Halt::Unsupported)
    }

    pub fn with(&self, id: VarId, symbol: Symbol) -> Scope {
        let mut inner = self.clone();
        inner.0.push((id, symbol));
        inner
    }
}

impl From<Word> for Symbol {
    fn from(word: Word) -> Self {
        (word.constant()).map_or(Symbol::Integer(word), |n| Symbol::Constant(Value::Int(n)))
    }
}

pub fn constants(symbols: &[Symbol]) -> Option<Vec<Value>> {
    let constant = |symbol: &Symbol| match symbol {
        Symbol::Constant(value) => Some(value.clone()),
        _ => None,
    };
    symbols.iter().map(constant).collect()
}

pub fn shapes(symbols: &[Symbol]) -> Translated<Vec<Shape>> {
    symbols.iter().map(Symbol::shape).collect()
}

impl Symbol {
    pub fn data(tag: u32, fields: Vec<Symbol>) -> Symbol {
        match constants(&fields) {
            Some(values) => Symbol::Constant(Value::Data(tag, values.into())),
            None => Symbol::Data(i64::from(tag).into(), vec![(tag, fields)]),
        }
    }

    pub fn word(&self) -> Translated<Word> {
        match self {
            Symbol::Constant(Value::Int(n)) => Ok((*n).into()),
            Symbol::Constant(Value::Bool(flag)) => Ok(i64::from(*flag).into()),
            Symbol::Integer(word) | Symbol::Flag(word) => Ok(*word),
            _ => Err(Halt::Unsupported),
        }
    }

    /// With the outermost layer of a compound constant spelled out.
    pub fn opened(&self) -> Symbol {
        let parts = |items: &[Value]| items.iter().cloned().map(Symbol::Constant).collect();
        match self {
            Symbol::Constant(Value::Data(tag, fields)) => {
                Symbol::Data(i64::from(*tag).into(), vec![(*tag, parts(fields))])
            }
            Symbol::Constant(Value::Vector(items)) => Symbol::Vector(parts(items)),
            Symbol::Constant(Value::List(start, items)) => {
                Symbol::Items(parts(&items[*start as usize..]))
            }
            other => other.clone(),
        }
    }

    pub fn shape(&self) -> Translated<Shape> {
        Ok(match self {
            Symbol::Constant(value) => Shape::Constant(value.clone()),
            Symbol::Integer(_) => Shape::Integer,
            Symbol::Flag(_) => Shape::Flag,
            Symbol::Data(_, variants) => {
                let variants = variants
                    .iter()
                    .map(|(tag, fields)| Ok((*tag, shapes(fields)?)));
                Shape::Data(variants.collect::<Translated<_>>()?)
            }
            Symbol::Vector(items) => Shape::Vector(shapes(items)?),
            Symbol::Items(items) => {
                Shape::list(Shape::common(shapes(items)?).ok_or(Halt::Unsupported)?)
            }
            Symbol::Stored(list) => Shape::list(list.element.clone()),
            Symbol::Closure(lambda, captured) => {
                let captured = captured.0.iter().map(|(id, own)| Ok((*id, own.shape()?)));
                Shape::Closure(lambda.clone(), captured.collect::<Translated<_>>()?)
            }
        })
    }

    /// The value that these words stand for. It takes as many as the shape is wide.
    pub fn assemble(shape: &Shape, words: &mut dyn Iterator<Item = Word>) -> Translated<Symbol> {
        let mut next = || words.next().ok_or(Halt::Unsupported);
        Ok(match shape {
            Shape::Never => return Err(Halt::Unreachable),
            Shape::Constant(value) => Symbol::Constant(value.clone()),
            Shape::Integer => Symbol::Integer(next()?),
            Shape::Flag => Symbol::Flag(next()?),
            Shape::List(element) => Symbol::Stored(Stored {
                address: next()?,
                length: next()?.natural(),
                element: (**element).clone(),
            }),
            Shape::Data(variants) => {
                let tag = match variants.as_slice() {
                    [only] => i64::from(only.0).into(),
                    _ => next()?,
                };
                let variants = (variants.iter())
                    .map(|(tag, fields)| Ok((*tag, Symbol::assemble_all(fields, words)?)));
                Symbol::Data(tag, variants.collect::<Translated<_>>()?)
            }
            Shape::Vector(items) => Symbol::Vector(Symbol::assemble_all(items, words)?),
            Shape::Closure(lambda, captured) => {
                let captured =
                    (captured.iter()).map(|(id, own)| Ok((*id, Symbol::assemble(own, words)?)));
                Symbol::Closure(lambda.clone(), Scope(captured.collect::<Translated<_>>()?))
            }
        })
    }

    pub fn assemble_all(
        shapes: &[Shape],
        words: &mut dyn Iterator<Item = Word>,
    ) -> Translated<Vec<Symbol>> {
        (shapes.iter().map(|shape| Symbol::assemble(shape, words))).collect()
    }

    pub fn in_registers(shape: &Shape, registers: &[Register]) -> Translated<Symbol> {
        Symbol::assemble(shape, &mut registers.iter().map(|own| Word::from(*own)))
    }
}

impl Translator<'_> {
    /// The words of a value in a shape that is at least as wide as its own.
    pub(super) fn flatten(&mut self, symbol: &Symbol, shape: &Shape) -> Translated<Vec<Word>> {
        if shape.width() > SCRATCH_WORDS / 2 {
            return Err(Halt::Unsupported);
        }
        Ok(match shape {
            Shape::Constant(_) => Vec::new(),
            Shape::Integer | Shape::Flag => vec![symbol.word()?],
            Shape::List(element) => {
                let list = self.stored_as(symbol, element)?;
                vec![list.address, list.length]
            }
            _ => match (symbol.opened(), shape) {
                (Symbol::Data(tag, own), Shape::Data(variants)) => {
                    let mut words = Vec::from_iter((variants.len() > 1).then_some(tag));
                    for (index, shapes) in variants {
                        words.extend(match own.iter().find(|variant| variant.0 == *index) {
                            Some((_, fields)) if own.len() == 1 => {
                                self.flatten_all(fields, shapes)?
                            }
                            Some((_, fields)) => {
                                self.flatten_variant(tag, *index, fields, shapes)?
                            }
                            None => vec![0.into(); Shape::total_width(shapes)],
                        });
                    }
                    words
                }
                (Symbol::Vector(items), Shape::Vector(shapes)) => {
                    self.flatten_all(&items, shapes)?
                }
                (Symbol::Closure(_, captured), Shape::Closure(_, shapes)) => {
                    let pairs = captured.0.iter().zip(shapes);
                    let words = pairs.map(|(own, shape)| self.flatten(&own.1, &shape.1));
                    words.collect::<Translated<Vec<_>>>()?.concat()
                }
                _ => return Err(Halt::Unsupported),
            },
        })
    }

    /// Constants among the fields must become 0 when the value has another constructor.
    fn flatten_variant(
        &mut self,
        tag: Word,
        index: u32,
        fields: &[Symbol],
        shapes: &[Shape],
    ) -> Translated<Vec<Word>> {
        use crate::compile::ir::Test::Equal;
        let (index, words) = (i64::from(index).into(), self.flatten_all(fields, shapes)?);
        let or_zero = |word| self.code.select(Equal, tag, index, word, 0.into());
        Ok(words.into_iter().map(or_zero).collect())
    }

    pub(super) fn flatten_all(
        &mut self,
        symbols: &[Symbol],
        shapes: &[Shape],
    ) -> Translated<Vec<Word>> {
        if symbols.len() != shapes.len() {
            return Err(Halt::Unsupported);
        }
        let words = symbols
            .iter()
            .zip(shapes)
            .map(|(own, shape)| self.flatten(own, shape));
        Ok(words.collect::<Translated<Vec<_>>>()?.concat())
    }

    /// Leaves with a value, for [`Translator::merge`] to pick up.
    pub(super) fn depart(&mut self, symbol: Symbol, arrivals: &mut Vec<(Label, Symbol)>) {
        if self.code.is_live {
            let label = self.code.label();
            self.code.jump(label);
            arrivals.push((label, symbol));
        }
    }

    /// Brings paths together, each with its own value.
    pub(super) fn merge(&mut self, mut arrivals: Vec<(Label, Symbol)>) -> Translated<Symbol> {
        if arrivals.len() <= 1 {
            let (label, only) = arrivals.pop().ok_or(Halt::Unreachable)?;
            self.code.place(label);
            return Ok(only);
        }
        let (mut shape, mut settled) = (Shape::Never, Vec::new());
        for (label, symbol) in arrivals {
            self.arm(label, |this| {
                let symbol = this.tabulated(symbol)?;
                shape = shape.join(&symbol.shape()?).ok_or(Halt::Unsupported)?;
                this.depart(symbol, &mut settled);
                Ok(())
            })?;
        }
        let registers: Vec<_> = (0..shape.width()).map(|_| self.code.register()).collect();
        let end = self.code.label();
        for (label, symbol) in settled {
            self.arm(label, |this| {
                let words = this.flatten(&symbol, &shape)?;
                this.code.set_all(&registers, &words);
                this.code.jump(end);
                Ok(())
            })?;
        }
        self.code.place(end);
        Symbol::in_registers(&shape, &registers)
    }
}
