//! The words that one thread's compiled code shares with Rust: a header, and then an arena for lists.

use smallvec::SmallVec;

use super::layout::Layout;
use crate::value::Value;

/// The address of the Rust state that services need.
pub const HOST: usize = 0;
/// The addresses of the arena's first free word, and of its end.
pub const TOP: usize = 1;
pub const END: usize = 2;
/// The calls and turns of loops that are left before the next look at the limits.
pub const FUEL: usize = 3;
pub const STACK_LIMIT: usize = 4;
/// The instructions that have been run, and not yet accounted for.
pub const COUNT: usize = 5;
/// The arguments and results of services, and the results of functions.
pub const SCRATCH: usize = 8;
pub const SCRATCH_WORDS: usize = 64;
/// For each variable of the claim, the words of its [`super::LoopLimits`] and then its truncation mark.
pub const LOOPS: usize = SCRATCH + SCRATCH_WORDS;
pub const LOOP_WORDS: usize = 5;
pub const MOST_VARIABLES: usize = 32;
/// The address of each constant list.
pub const CONSTANTS: usize = LOOPS + LOOP_WORDS * MOST_VARIABLES;
pub const MOST_CONSTANTS: usize = 128;
/// The record of each running sum or product.
pub const TOTALS: usize = CONSTANTS + MOST_CONSTANTS;
pub const TOTAL_WORDS: usize = 8;
pub const MOST_TOTALS: usize = 16;
pub const HEADER: usize = TOTALS + TOTAL_WORDS * MOST_TOTALS;

/// Values as words, with each list's length and elements in place of its address.
pub type Key = SmallVec<[i64; 6]>;

pub struct Memory<'m> {
    pub words: &'m mut [i64],
}

impl<'m> Memory<'m> {
    /// With an empty arena.
    pub fn new(words: &'m mut [i64]) -> Self {
        let memory = Self { words };
        memory.words[TOP] = memory.address(HEADER);
        memory.words[END] = memory.address(memory.words.len());
        memory
    }

    pub fn address(&self, index: usize) -> i64 {
        self.words.as_ptr().addr() as i64 + index as i64 * 8
    }

    /// An empty list may have any address, whose index is then never used.
    pub fn index(&self, address: i64) -> usize {
        address.wrapping_sub(self.address(0)) as usize / 8
    }

    pub fn allocate(&mut self, count: usize) -> Option<usize> {
        let start = self.index(self.words[TOP]);
        let end = (start.checked_add(count)).filter(|end| *end <= self.words.len())?;
        self.words[TOP] = self.address(end);
        Some(start)
    }

    pub fn slice(&mut self, address: i64, count: usize) -> &mut [i64] {
        let start = if count == 0 { 0 } else { self.index(address) };
        &mut self.words[start..start + count]
    }

    pub fn read(&self, layout: &Layout, at: usize) -> Option<Value> {
        Some(match layout {
            Layout::Never | Layout::Closure(..) => return None,
            Layout::Constant(value) => value.clone(),
            Layout::Integer => Value::Int(self.words[at]),
            Layout::Flag => Value::Bool(self.words[at] != 0),
            Layout::Data(variants) => {
                let tag = match variants.as_slice() {
                    [only] => only.0,
                    _ => self.words[at] as u32,
                };
                let (fields, offset) = variant(variants, tag)?;
                Value::Data(tag, self.read_all(fields, at + offset)?.into())
            }
            Layout::Vector(items) => Value::Vector(self.read_all(items, at)?.into()),
            Layout::List(element) => {
                let items = self.elements(element, at).map(|at| self.read(element, at));
                Value::list(items.collect::<Option<_>>()?)
            }
        })
    }

    pub fn read_all(&self, layouts: &[Layout], at: usize) -> Option<Vec<Value>> {
        (placed(layouts, at).map(|(layout, at)| self.read(layout, at))).collect()
    }

    /// Where each element of the list at `at` starts.
    fn elements(&self, element: &Layout, at: usize) -> impl Iterator<Item = usize> {
        let (start, width) = (self.index(self.words[at]), element.width());
        (0..self.words[at + 1] as usize).map(move |position| start + position * width)
    }

    /// Gives nothing if the value does not have the layout, or the arena is full.
    pub fn write(&mut self, layout: &Layout, value: &Value, at: usize) -> Option<()> {
        match (layout, value) {
            (Layout::Constant(constant), _) if constant == value => {}
            (Layout::Integer, Value::Int(n)) => self.words[at] = *n,
            (Layout::Flag, Value::Bool(flag)) => self.words[at] = (*flag).into(),
            (Layout::Data(variants), Value::Data(tag, values)) => {
                if variants.len() > 1 {
                    self.words[at..at + layout.width()].fill(0);
                    self.words[at] = (*tag).into();
                }
                let (fields, offset) = variant(variants, *tag)?;
                self.write_all(fields, values, at + offset)?;
            }
            (Layout::Vector(items), Value::Vector(values)) => self.write_all(items, values, at)?,
            (Layout::List(element), Value::List(..)) => {
                let (items, width) = (value.items().ok()?, element.width());
                let start = self.allocate(items.len() * width)?;
                (self.words[at], self.words[at + 1]) = (self.address(start), items.len() as i64);
                for (position, item) in items.iter().enumerate() {
                    self.write(element, item, start + position * width)?;
                }
            }
            _ => return None,
        }
        Some(())
    }

    pub fn write_all(&mut self, layouts: &[Layout], values: &[Value], at: usize) -> Option<()> {
        let mut pairs = (layouts.len() == values.len()).then(|| placed(layouts, at).zip(values))?;
        pairs.try_for_each(|((layout, at), value)| self.write(layout, value, at))
    }

    pub fn key(&self, layouts: &[Layout], at: usize) -> Key {
        let mut key = Key::new();
        placed(layouts, at).for_each(|(layout, at)| self.extend_key(&mut key, layout, at));
        key
    }

    fn extend_key(&self, key: &mut Key, layout: &Layout, mut at: usize) {
        match layout {
            Layout::Integer | Layout::Flag => key.push(self.words[at]),
            Layout::List(element) => {
                key.push(self.words[at + 1]);
                (self.elements(element, at)).for_each(|at| self.extend_key(key, element, at));
            }
            _ => {
                if matches!(layout, Layout::Data(variants) if variants.len() > 1) {
                    key.push(self.words[at]);
                    at += 1;
                }
                placed(layout.parts(), at).for_each(|(part, at)| self.extend_key(key, part, at));
            }
        }
    }
}

/// Each layout with the index of its first word, when they lie one after another from `at`.
fn placed<'s>(
    layouts: impl IntoIterator<Item = &'s Layout>,
    at: usize,
) -> impl Iterator<Item = (&'s Layout, usize)> {
    layouts.into_iter().scan(at, |next, layout| {
        Some((layout, std::mem::replace(next, *next + layout.width())))
    })
}

/// A constructor's fields, and the offset of the first.
fn variant(variants: &[(u32, Vec<Layout>)], tag: u32) -> Option<(&[Layout], usize)> {
    let position = variants.iter().position(|variant| variant.0 == tag)?;
    let earlier = variants[..position]
        .iter()
        .map(|v| Layout::total_width(&v.1));
    let offset = usize::from(variants.len() > 1) + earlier.sum::<usize>();
    Some((&variants[position].1, offset))
}
