//! The words that one thread's compiled code shares with Rust: a header, and then an arena for lists.

use smallvec::SmallVec;

use super::shape::Shape;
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
/// For each variable of the claim, the words of its [`super::LoopLimits`] and then its clip mark.
pub const LOOPS: usize = SCRATCH + SCRATCH_WORDS;
pub const LOOP_WORDS: usize = 5;
pub const MOST_VARIABLES: usize = 32;
/// The address of each constant list.
pub const CONSTANTS: usize = LOOPS + LOOP_WORDS * MOST_VARIABLES;
pub const MOST_CONSTANTS: usize = 128;
pub const HEADER: usize = CONSTANTS + MOST_CONSTANTS;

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

    pub fn read(&self, shape: &Shape, at: usize) -> Option<Value> {
        Some(match shape {
            Shape::Never | Shape::Closure(..) => return None,
            Shape::Constant(value) => value.clone(),
            Shape::Integer => Value::Int(self.words[at]),
            Shape::Flag => Value::Bool(self.words[at] != 0),
            Shape::Data(variants) => {
                let tag = match variants.as_slice() {
                    [only] => only.0,
                    _ => self.words[at] as u32,
                };
                let (fields, offset) = variant(variants, tag)?;
                Value::Data(tag, self.read_all(fields, at + offset)?.into())
            }
            Shape::Vector(items) => Value::Vector(self.read_all(items, at)?.into()),
            Shape::List(element) => {
                let items = self.elements(element, at).map(|at| self.read(element, at));
                Value::list(items.collect::<Option<_>>()?)
            }
        })
    }

    pub fn read_all(&self, shapes: &[Shape], at: usize) -> Option<Vec<Value>> {
        (placed(shapes, at).map(|(shape, at)| self.read(shape, at))).collect()
    }

    /// Where each element of the list at `at` starts.
    fn elements(&self, element: &Shape, at: usize) -> impl Iterator<Item = usize> {
        let (start, width) = (self.index(self.words[at]), element.width());
        (0..self.words[at + 1] as usize).map(move |position| start + position * width)
    }

    /// Gives nothing if the value does not have the shape, or the arena is full.
    pub fn write(&mut self, shape: &Shape, value: &Value, at: usize) -> Option<()> {
        match (shape, value) {
            (Shape::Constant(constant), _) if constant == value => {}
            (Shape::Integer, Value::Int(n)) => self.words[at] = *n,
            (Shape::Flag, Value::Bool(flag)) => self.words[at] = (*flag).into(),
            (Shape::Data(variants), Value::Data(tag, values)) => {
                if variants.len() > 1 {
                    self.words[at..at + shape.width()].fill(0);
                    self.words[at] = (*tag).into();
                }
                let (fields, offset) = variant(variants, *tag)?;
                self.write_all(fields, values, at + offset)?;
            }
            (Shape::Vector(items), Value::Vector(values)) => self.write_all(items, values, at)?,
            (Shape::List(element), Value::List(..)) => {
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

    pub fn write_all(&mut self, shapes: &[Shape], values: &[Value], at: usize) -> Option<()> {
        let mut pairs = (shapes.len() == values.len()).then(|| placed(shapes, at).zip(values))?;
        pairs.try_for_each(|((shape, at), value)| self.write(shape, value, at))
    }

    pub fn key(&self, shapes: &[Shape], at: usize) -> Key {
        let mut key = Key::new();
        placed(shapes, at).for_each(|(shape, at)| self.extend_key(&mut key, shape, at));
        key
    }

    fn extend_key(&self, key: &mut Key, shape: &Shape, mut at: usize) {
        match shape {
            Shape::Integer | Shape::Flag => key.push(self.words[at]),
            Shape::List(element) => {
                key.push(self.words[at + 1]);
                (self.elements(element, at)).for_each(|at| self.extend_key(key, element, at));
            }
            _ => {
                if matches!(shape, Shape::Data(variants) if variants.len() > 1) {
                    key.push(self.words[at]);
                    at += 1;
                }
                placed(shape.parts(), at).for_each(|(part, at)| self.extend_key(key, part, at));
            }
        }
    }
}

/// Each shape with the index of its first word, when they lie one after another from `at`.
fn placed<'s>(
    shapes: impl IntoIterator<Item = &'s Shape>,
    at: usize,
) -> impl Iterator<Item = (&'s Shape, usize)> {
    shapes.into_iter().scan(at, |next, shape| {
        Some((shape, std::mem::replace(next, *next + shape.width())))
    })
}

/// A constructor's fields, and the offset of the first.
fn variant(variants: &[(u32, Vec<Shape>)], tag: u32) -> Option<(&[Shape], usize)> {
    let position = variants.iter().position(|variant| variant.0 == tag)?;
    let earlier = variants[..position]
        .iter()
        .map(|v| Shape::total_width(&v.1));
    let offset = usize::from(variants.len() > 1) + earlier.sum::<usize>();
    Some((&variants[position].1, offset))
}
