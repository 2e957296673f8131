//! Loops, and lists in the arena.

use super::streams::Consumer;
use super::symbol::{Stored, Symbol};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Binary, MEMORY, Register, Test, Word};
use crate::compile::layout::Layout;
use crate::compile::memory::{CONSTANTS, END, MOST_CONSTANTS, TOP};
use crate::compile::services::Service;

/// A loop of known length is unrolled up to these lengths, over numbers and over other values.
const LONGEST_UNROLLED_RANGE: i64 = 8;
const LONGEST_UNROLLED_LIST: usize = 32;
/// A loop pays for all its turns at the start, so it must be short enough not to outlast a limit.
const LONGEST_LOOP: i64 = 1 << 24;
const FIRST_CAPACITY: i64 = 16;

pub type Body<'b, 'a> = dyn FnMut(&mut Translator<'a>, Word) -> Translated<()> + 'b;

/// A list that is being built. All but the length are addresses.
pub struct Buffer {
    pub start: Register,
    cursor: Register,
    end: Register,
    pub length: Register,
}

impl<'a> Translator<'a> {
    /// Runs the body for each integer from `low` up to `end`, without that.
    pub(super) fn count(
        &mut self,
        low: Word,
        end: Word,
        body: &mut Body<'_, 'a>,
    ) -> Translated<()> {
        let count = self.checked(Binary::Sub, end, low);
        if let (Some(low), Some(count @ ..=LONGEST_UNROLLED_RANGE)) =
            (low.constant(), count.constant())
        {
            return (low..low + count).try_for_each(|value| {
                let here = self.code.label();
                self.block(here, |this| body(this, value.into()))
            });
        }
        let (head, done) = (self.code.label(), self.code.label());
        self.code.unless(Test::Less, 0, count, done);
        self.code.guard(Test::AtMost, count, LONGEST_LOOP);
        self.spend(count)?;
        let counter = self.code.variable(low);
        let value = Word::from(counter).within(low.low, end.high.saturating_sub(1));
        let start = self.code.insts.len();
        self.block(head, |this| body(this, value))?;
        self.code.count_since(start);
        self.code.increase(counter, 1);
        self.code
            .branch(Test::Less, counter.into(), end, head, done);
        self.code.place(done);
        Ok(())
    }

    pub(super) fn iterate(
        &mut self,
        list: &Symbol,
        consumer: &mut Consumer<'_, 'a>,
    ) -> Translated<()> {
        match list.opened() {
            Symbol::Items(items) if items.len() <= LONGEST_UNROLLED_LIST => {
                items.into_iter().try_for_each(|item| {
                    let here = self.code.label();
                    self.block(here, |this| consumer(this, item))
                })
            }
            _ => {
                let list = self.stored(list)?;
                self.count(0.into(), list.length, &mut |this, position| {
                    let item = this.element(&list, position)?;
                    consumer(this, item)
                })
            }
        }
    }

    pub(super) fn length(&mut self, list: &Symbol) -> Translated<Word> {
        match list.opened() {
            Symbol::Items(items) => Ok((items.len() as i64).into()),
            Symbol::Stored(list) => Ok(list.length),
            _ => Err(Halt::Unsupported),
        }
    }

    fn address(&mut self, list: &Stored, position: Word) -> Word {
        let offset = self
            .code
            .binary(Binary::Mul, position, list.element.width() as i64 * 8);
        self.code.binary(Binary::Add, list.address, offset)
    }

    /// The position must be in the list.
    pub(super) fn element(&mut self, list: &Stored, position: Word) -> Translated<Symbol> {
        let address = self.address(list, position);
        self.load(&list.element, address, 0)
    }

    pub(super) fn get(&mut self, list: &Symbol, position: Word) -> Translated<Symbol> {
        if let (Symbol::Items(items), Some(_)) = (list.opened(), position.constant()) {
            return self.choose(&items, position);
        }
        let list = self.stored(list)?;
        self.code.guard(Test::Below, position, list.length);
        self.element(&list, position)
    }

    /// The first `count` elements, and the rest.
    pub(super) fn split(&mut self, list: &Symbol, count: Word) -> Translated<[Symbol; 2]> {
        let list = self.stored(list)?;
        let count = self
            .code
            .select(Test::Below, count, list.length, count, list.length);
        let rest = Stored {
            address: self.address(&list, count),
            length: self.code.binary(Binary::Sub, list.length, count).natural(),
            element: list.element.clone(),
        };
        Ok([
            Stored {
                length: count,
                ..list
            },
            rest,
        ]
        .map(Symbol::Stored))
    }

    pub(super) fn stored(&mut self, list: &Symbol) -> Translated<Stored> {
        match list.layout()?.general() {
            Layout::List(element) => self.stored_as(list, &element),
            _ => Err(Halt::Unsupported),
        }
    }

    /// The elements' layout must be at least as wide as their own.
    pub(super) fn stored_as(&mut self, list: &Symbol, element: &Layout) -> Translated<Stored> {
        let (address, length) = match list {
            Symbol::Stored(own) if own.element == *element || own.element == Layout::Never => {
                (own.address, own.length)
            }
            Symbol::Constant(value) => {
                let constant = (value.clone(), Layout::list(element.clone()));
                let known = &mut self.links.constants;
                let index = known
                    .iter()
                    .position(|own| *own == constant)
                    .unwrap_or(known.len());
                if index == MOST_CONSTANTS || element.has_closure() {
                    return Err(Halt::Unsupported);
                } else if index == known.len() {
                    known.push(constant);
                }
                (
                    self.code.load(MEMORY, CONSTANTS + index),
                    self.length(list)?,
                )
            }
            _ => {
                let buffer = self.buffer(FIRST_CAPACITY);
                let push = &mut |this: &mut Self, item| this.push(&buffer, &item, element);
                match list {
                    Symbol::Items(items) => {
                        items.iter().try_for_each(|item| push(self, item.clone()))?
                    }
                    Symbol::Stored(_) => self.iterate(list, push)?,
                    _ => return Err(Halt::Unsupported),
                }
                (buffer.start.into(), Word::from(buffer.length).natural())
            }
        };
        Ok(Stored {
            address,
            length,
            element: element.clone(),
        })
    }

    /// With room for this many words. One with no room costs nothing until it is used.
    pub(super) fn buffer(&mut self, capacity: i64) -> Buffer {
        self.allocations += 1;
        let (mut start, mut end) = (Word::from(0), Word::from(0));
        if capacity > 0 {
            start = self.code.load(MEMORY, TOP);
            end = self.code.binary(Binary::Add, start, capacity * 8);
            let limit = self.code.load(MEMORY, END);
            self.code.guard(Test::Below, end, limit);
            self.code.store(MEMORY, TOP, end);
        }
        Buffer {
            start: self.code.variable(start),
            cursor: self.code.variable(start),
            end: self.code.variable(end),
            length: self.code.variable(0),
        }
    }

    pub(super) fn push(
        &mut self,
        buffer: &Buffer,
        item: &Symbol,
        layout: &Layout,
    ) -> Translated<()> {
        let words = self.flatten(item, layout)?;
        let bytes = words.len() as i64 * 8;
        let (full, roomy) = (self.code.cold_label(), self.code.label());
        let after = self.code.binary(Binary::Add, buffer.cursor, bytes);
        self.code
            .branch(Test::Below, buffer.end.into(), after, full, roomy);
        self.block(full, |this| {
            let registers = [buffer.start, buffer.cursor, buffer.end];
            this.ask(Service::Grow, &registers.map(Word::from))?;
            let moved = [0, 1, 2].map(|index| this.scratch(index));
            this.code.set_all(&registers, &moved);
            Ok(())
        })?;
        self.code.place(roomy);
        for (index, word) in words.into_iter().enumerate() {
            self.code.store(buffer.cursor, index, word);
        }
        self.code.increase(buffer.cursor, bytes);
        self.code.increase(buffer.length, 1);
        Ok(())
    }

    /// Builds the list of what `produce` gives its consumer.
    pub(super) fn collect(
        &mut self,
        produce: impl FnOnce(&mut Self, &mut Consumer<'_, 'a>) -> Translated<()>,
    ) -> Translated<Stored> {
        let buffer = self.buffer(FIRST_CAPACITY);
        // The elements' layout is known only at the end, so the code that stores them comes last.
        let mut sites = Vec::new();
        let written = produce(self, &mut |this, item| {
            let item = this.tabulated(item)?;
            sites.push((this.code.defer_block(), item));
            Ok(())
        });
        self.close_unreachable(written)?;
        let layouts: Vec<_> = sites
            .iter()
            .map(|site| site.1.layout())
            .collect::<Translated<_>>()?;
        let element = Layout::common(layouts).ok_or(Halt::Unsupported)?;
        let end = self.code.label();
        self.code.jump(end);
        for ((away, back), item) in sites {
            self.block(away, |this| this.push(&buffer, &item, &element))?;
            self.code.jump(back);
        }
        self.code.place(end);
        Ok(Stored {
            address: buffer.start.into(),
            length: Word::from(buffer.length).natural(),
            element,
        })
    }
}
