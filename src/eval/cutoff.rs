//! Where unbounded searches are cut off.

use crate::value::{Value, WINDOW_FACTOR};

/// No window grows past this for the sake of a candidate.
const WIDEST_WINDOW: u64 = 1 << 20;
const NARROWEST_WINDOW: u64 = 4;

/// The arrays have an entry for the enclosing `∀` and one for the enclosing `∃`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cutoff {
    cutoff: u32,
    /// The largest value that those quantifiers stand at.
    scale: [u32; 2],
    /// How many of them are themselves cut off.
    nesting: [u8; 2],
    /// Under a negation each kind of quantifier acts as the other.
    negated: bool,
}

impl Default for Cutoff {
    fn default() -> Self {
        Self::new(Self::DEFAULT)
    }
}

impl Cutoff {
    pub const DEFAULT: u64 = 64;

    pub fn new(cutoff: u64) -> Self {
        let cutoff = cutoff.try_into().unwrap_or(u32::MAX);
        Self {
            cutoff,
            scale: [0; 2],
            nesting: [0; 2],
            negated: false,
        }
    }

    pub fn tries(&self) -> usize {
        self.cutoff as usize
    }

    /// How many searches for a witness around this place are cut off.
    pub fn guesses(&self) -> u8 {
        self.nesting[self.side(true)]
    }

    fn side(&self, existential: bool) -> usize {
        (existential != self.negated).into()
    }

    #[inline]
    pub fn negate(&mut self) {
        self.negated = !self.negated;
    }

    /// Goes under a quantifier that stands at `value`.
    #[inline]
    pub fn pass(&mut self, value: &Value, existential: bool) {
        let size = match value {
            Value::Int(value) => value.unsigned_abs(),
            Value::Big(_) => u64::MAX,
            _ => 0,
        };
        self.raise(size, existential);
    }

    /// The cut-off inside a quantifier, for a second look at the value that decided it.
    pub fn at_witness(mut self, value: &Value, existential: bool) -> Self {
        self.pass(value, existential);
        self
    }

    fn raise(&mut self, size: u64, existential: bool) {
        let scale = &mut self.scale[self.side(existential)];
        *scale = (*scale).max(size.try_into().unwrap_or(u32::MAX));
    }

    /// Goes under a cut-off quantifier that has already tried this many values.
    pub fn within_open(mut self, tried: u64, existential: bool) -> Self {
        self.raise(tried, existential);
        let nesting = &mut self.nesting[self.side(existential)];
        *nesting = nesting.saturating_add(1);
        self
    }

    /// How many values a quantifier here tries, and whether that is enough to lean on. A run of
    /// like quantifiers shares the cut-off; an unlike one must look well past those around it.
    pub fn window(&self, existential: bool) -> (u64, bool) {
        let side = self.side(existential);
        let share = u64::from(self.cutoff) / (u64::from(self.nesting[side]) + 1).pow(2);
        let beyond = WINDOW_FACTOR * u64::from(self.scale[1 - side]);
        (
            share.max(NARROWEST_WINDOW) + beyond.min(WIDEST_WINDOW),
            beyond <= WIDEST_WINDOW,
        )
    }
}
