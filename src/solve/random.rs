//! The choices of a hunt. They are random, but lean towards the values at which programs go wrong.

use std::ops::ControlFlow::{Break, Continue};

use dashu_base::RemEuclid;
use dashu_int::IBig;
use fastrand::Rng;

use super::bounds::Bounds;
use super::search::{Flow, Path, Search};
use super::solver::Solver;
use super::store::Form;
use super::sym::Sym;
use crate::domain::{Arrangement, Integers, Letters, special_floats, unwrapped};
use crate::program::Literals;
use crate::value::{Domain, Eval, Interval, Value};

/// Where fixed-width integers wrap, most telling first.
const WORD_BITS: [usize; 9] = [64, 32, 63, 31, 16, 8, 15, 7, 128];
/// A number that leads nowhere is drawn again so often, unless all its values can be tried.
const DRAWS: usize = 3;
const MOST_TRIED: usize = 12;

/// The source of one hunt's choices. The same round gives the same choices.
pub struct Dice<'l> {
    rng: Rng,
    literals: &'l Literals,
    round: u64,
    /// Ordinary numbers lie up to this far from their least value.
    scale: u64,
    /// In so many of 8 draws, a number is an unusual one.
    wildness: u8,
    /// The numbers so far. Equal and neighbouring ones matter more often than chance has them.
    drawn: Vec<IBig>,
}

impl<'l> Dice<'l> {
    /// All values up to the size `searched` are known to be of no use.
    pub fn new(round: u64, searched: u64, literals: &'l Literals) -> Self {
        let mut rng = Rng::with_seed(round ^ 0x6c65_616e);
        let near = searched.saturating_mul(4).saturating_add(16);
        let scales = [3, 8, near, near, near.saturating_mul(64)];
        Self {
            scale: scales[rng.usize(..scales.len())],
            wildness: [8, 0, 3, 1][round as usize % 4],
            drawn: Vec::new(),
            rng,
            literals,
            round,
        }
    }

    pub fn up_to(&mut self, most: u32) -> u32 {
        self.rng.u32(..=most)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.rng.shuffle(items);
    }

    /// Takes the share of one of `count` fields out of the room that is `left`.
    pub fn share(&mut self, left: &mut u32, count: &mut u32) -> u32 {
        let fair = *left / *count;
        let share = match *count {
            1 => *left,
            _ => (self.up_to(fair) + self.up_to(fair + 1)).min(*left),
        };
        (*left, *count) = (*left - share, *count - 1);
        share
    }

    /// A number near one that the statement mentions, one drawn before, or the end of a word.
    fn unusual(&mut self, interval: &Interval) -> IBig {
        let rng = &mut self.rng;
        let boundary = IBig::ONE << WORD_BITS[self.round as usize / 4 % WORD_BITS.len()];
        let floats = special_floats(interval);
        let ends = [&interval.low, &interval.high].into_iter().flatten();
        let centre = match rng.u8(..8) {
            _ if self.round < 4 * WORD_BITS.len() as u64 && self.wildness == 8 => {
                return boundary + IBig::ONE;
            }
            0..=2 if let Some(bits) = rng.choice(floats) => return (*bits).into(),
            0..=2 if let Some(literal) = rng.choice(&self.literals.numbers) => literal.clone(),
            3 if let Some(earlier) = rng.choice(&self.drawn) => earlier.clone(),
            4 if let Some(end) = rng.choice(ends.collect::<Vec<_>>()) => end.clone(),
            5 if interval.is_bounded() => rng.u128(..).into(),
            6 if let Some(high) = &interval.high => (high + IBig::ONE) >> 1,
            _ => boundary,
        };
        centre + [0, 0, 0, 1, -1, -1][rng.usize(..6)]
    }

    fn integer(&mut self, interval: &Interval) -> IBig {
        let is_unusual = self.rng.u8(..8) < self.wildness;
        let mut number = match is_unusual {
            true => self.unusual(interval),
            false
                if self.rng.u8(..8) == 0
                    && let Some(own) = self.rng.choice(&self.drawn) =>
            {
                own.clone()
            }
            false => self.rng.u64(..=self.scale).into(),
        };
        if interval.low.as_ref().is_none_or(|low| *low < IBig::ZERO) && self.rng.bool() {
            number = -number;
        }
        let distance = IBig::from(number.clone().into_parts().1);
        let number = match (&interval.low, &interval.high) {
            _ if interval.contains(&number) => number,
            (Some(_), Some(high)) if is_unusual && self.rng.bool() => high.clone(),
            (Some(low), Some(high)) => low + distance.rem_euclid(high - low + IBig::ONE),
            (Some(low), None) => low + distance,
            (None, high) => high.clone().unwrap_or_default() - distance,
        };
        self.drawn.push(number.clone());
        number
    }

    fn integers(&mut self, bounds: &Bounds) -> Vec<Value> {
        match bounds.values(MOST_TRIED) {
            Some(mut all) => {
                self.shuffle(&mut all);
                all
            }
            None => (0..DRAWS)
                .map(|_| self.integer(&bounds.interval).into())
                .collect(),
        }
    }

    /// Now and then, one of the statement's own strings.
    fn word(&mut self) -> Option<&'l [Value]> {
        let word = self.rng.choice(&self.literals.words)?;
        (self.rng.u8(..4) == 0).then_some(word)
    }
}

impl<'s, 'a> Search<'_, 's, 'a> {
    pub fn choose_at_random(&mut self, solver: &mut Solver<'s, 'a>, path: Path, id: usize) -> Flow {
        let Some(mut dice) = solver.dice.take() else {
            return Ok(Continue(()));
        };
        let plan = solver.draw(&mut dice, id);
        solver.dice = Some(dice);
        match plan? {
            Draw::Values(values) => {
                self.choose_each(solver, path, values, |s, own| s.assign(id, &own))
            }
            Draw::Constructors(word, tags) => {
                if let Break(end) =
                    self.choose_each(solver, path, word, |s, own| s.start_with(id, own))?
                {
                    return Ok(Break(end));
                }
                self.choose_each(solver, path, tags, |solver, (tag, _)| {
                    solver.refine(id, tag)
                })
            }
        }
    }
}

/// The choices for one unknown, in the order in which they are tried.
enum Draw<'l> {
    Values(Vec<Value>),
    /// The elements to start a list with, and then constructors as [`Solver::constructors`] has them.
    Constructors(Option<&'l [Value]>, Vec<(usize, bool)>),
}

impl<'s> Solver<'s, '_> {
    fn draw(&mut self, dice: &mut Dice<'s>, id: usize) -> Eval<Draw<'s>> {
        let (bounds, room) = (self.store.bounds(id).clone(), self.store[id].place.room);
        let form = self.store[id].form.clone();
        if bounds.among.is_some() || matches!(form, Form::Integer) {
            return Ok(Draw::Values(dice.integers(&bounds)));
        }
        if let Form::Listed(domain) = &form {
            let draws = (0..DRAWS).map(|_| self.sample(dice, domain, room).transpose());
            return Ok(Draw::Values(draws.flatten().collect::<Eval<_>>()?));
        }
        let word = match form {
            Form::Sequence(Arrangement::List, element, _) => {
                let element = self.compute(|cx| unwrapped(cx, &element))?;
                let is_text = element.of_kind::<Letters>().is_some()
                    || element.of_kind::<Integers>().is_some();
                dice.word().filter(|_| is_text && room > 0)
            }
            _ => None,
        };
        let mut tags = self.constructors(id);
        dice.shuffle(&mut tags);
        tags.sort_by_key(|(_, is_recursive)| *is_recursive != (room > 0));
        Ok(Draw::Constructors(word, tags))
    }

    fn sample(&mut self, dice: &mut Dice, domain: &Domain, room: u32) -> Eval<Option<Value>> {
        if dice.rng.bool()
            && let Some(literal) = dice.rng.choice(&dice.literals.numbers)
        {
            let (literal, is_number) = (Value::from(literal.clone()), domain.takes_numerals());
            if is_number && self.compute(|cx| domain.admits(cx, &literal))? {
                return Ok(Some(literal));
            }
        }
        self.compute(|cx| domain.sample(cx, u64::from(room).clamp(2, 12), &mut dice.rng))
    }

    /// Makes these the first elements of an unknown list.
    fn start_with(&mut self, mut id: usize, word: &[Value]) -> Eval<bool> {
        for letter in word {
            if !self.refine(id, 1)? {
                return Ok(false);
            }
            let Some(Sym::Cons(parts)) = self.store[id].state.shape.clone() else {
                break;
            };
            let [Sym::Unknown(head), Sym::Unknown(rest)] = *parts else {
                break;
            };
            if !self.assign(head, letter)? {
                return Ok(false);
            }
            id = rest;
        }
        Ok(true)
    }
}
