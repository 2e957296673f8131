//! Narrows the unknowns by assuming that a proposition has a given value.
//!
//! Every function here says whether the assumption is still possible.

use super::symbolic::{Frame, Solver, Sym};
use super::unknown::Unknown;

use crate::domain::Integers;
use crate::eval::{Code, Quantify, Source};
use crate::ops::Transfer;
use crate::value::{Domain, Eval, Interval, Value};

/// The most values at which an inner `∃` is tried, and an inner `∀`.
const MOST_WITNESSES: usize = 1 << 14;
const MOST_INSTANCES: usize = 64;
/// The most values of a quantifier that is unrolled.
const MOST_UNROLLED: usize = 16;

impl Solver<'_, '_> {
    pub fn assume(&mut self, code: &Code, frame: &mut Frame, want: bool) -> Eval<bool> {
        if !self.burn()? {
            return Ok(true);
        }
        let assume =
            |solver: &mut Self, code: &Code, frame: &mut Frame| solver.assume(code, frame, want);
        match code {
            Code::Junction(decisive, sides) if *decisive == want => {
                self.either(sides.iter(), |solver, side| assume(solver, side, frame))
            }
            Code::Junction(_, sides) => {
                Ok(assume(self, &sides[0], frame)? && assume(self, &sides[1], frame)?)
            }
            Code::Not(inner) => self.assume(inner, frame, !want),
            Code::Let(parts) => self.in_let(parts, frame, assume),
            Code::If(parts) => self.either(
                [(true, &parts[1]), (false, &parts[2])],
                |solver, (test, arm)| {
                    Ok(solver.assume(&parts[0], frame, test)? && assume(solver, arm, frame)?)
                },
            ),
            Code::Match(value, arms) => {
                match self.eval(value, frame)?.tag().and_then(|tag| arms.get(tag)) {
                    Some(arm) => assume(self, arm, frame),
                    None => Ok(true),
                }
            }
            Code::Call(callee, args) => {
                let args = self.eval_all(args, frame)?;
                match Sym::all_known(&args) {
                    Some(values) => {
                        Ok(self.concretely(|m| m.call(*callee, values))?.truth() != Some(!want))
                    }
                    None => Ok(self.in_call(*callee, args, assume)?.unwrap_or(true)),
                }
            }
            Code::Apply(parts) => {
                let (predicate, argument) =
                    (self.eval(&parts[0], frame)?, self.eval(&parts[1], frame)?);
                self.assume_at(&predicate, argument, want)
            }
            Code::Quantify(quantify) => match self.eval_if_known(code, frame)?.truth() {
                Some(truth) => Ok(truth == want),
                None => self.assume_quantifier(quantify, frame, want),
            },
            Code::Op(op, sides) if op.transfer == Transfer::Iff => {
                self.either([true, false], |solver, left| {
                    Ok(solver.assume(&sides[0], frame, left)?
                        && solver.assume(&sides[1], frame, left == want)?)
                })
            }
            Code::Op(op, args) => {
                let args = self.eval_all(args, frame)?;
                match Sym::all_known(&args) {
                    Some(mut values) => {
                        Ok(self.concretely(|m| op.run(m, &mut values))?.truth() != Some(!want))
                    }
                    None => self.relate(op, &args, want),
                }
            }
            _ => Ok(self.eval(code, frame)?.truth() != Some(!want)),
        }
    }

    pub fn assume_at(&mut self, predicate: &Sym, argument: Sym, want: bool) -> Eval<bool> {
        let argument = self.resolve(argument);
        if predicate.known().is_some() && argument.known().is_some() {
            return Ok(self.apply(predicate, argument)?.truth() != Some(!want));
        }
        let assume =
            |solver: &mut Self, code: &Code, frame: &mut Frame| solver.assume(code, frame, want);
        Ok(self
            .in_function(predicate, argument, assume)?
            .unwrap_or(true))
    }

    /// Assumes that one of the alternatives holds.
    fn either<T>(
        &mut self,
        alternatives: impl IntoIterator<Item = T>,
        mut assume: impl FnMut(&mut Self, T) -> Eval<bool>,
    ) -> Eval<bool> {
        let before = self.unknowns.clone();
        let mut outcomes = Vec::new();
        for alternative in alternatives {
            let possible = assume(self, alternative)?;
            let mut after = std::mem::replace(&mut self.unknowns, before.clone());
            after.truncate(before.len());
            if possible && after == before {
                return Ok(true);
            }
            outcomes.extend(possible.then_some(after));
        }
        let Some((first, others)) = outcomes.split_first() else {
            return Ok(false);
        };
        for (at, unknown) in self.unknowns.iter_mut().enumerate() {
            *unknown = Unknown::union(&first[at], others.iter().map(|outcome| &outcome[at]));
        }
        Ok(true)
    }

    /// Repeats an assumption, so that what a later part found reaches the earlier ones.
    pub fn settle(&mut self, assume: &mut impl FnMut(&mut Self) -> Eval<bool>) -> Eval<bool> {
        for _ in 0..self.unknowns.len().clamp(1, 4) {
            let before = self.unknowns.clone();
            if !assume(self)? {
                return Ok(false);
            }
            self.unknowns.truncate(before.len());
            if self.unknowns == before {
                break;
            }
        }
        Ok(true)
    }

    fn assume_quantifier(
        &mut self,
        quantify: &Quantify,
        frame: &mut Frame,
        want: bool,
    ) -> Eval<bool> {
        let predicate = self.eval(&quantify.predicate, frame)?;
        let outer = self.unknowns.len();
        let is_witnessed = quantify.decisive == want;
        if let Some(values) = self.few_values(&quantify.source, frame)? {
            return match is_witnessed {
                true => self.either(values, |solver, x| solver.assume_at(&predicate, x, want)),
                false => self.assume_each(&predicate, values, want),
            };
        }
        let variable = match &quantify.source {
            Source::Elements(collection, domain) => {
                let collection = self.eval(collection, frame)?;
                if !is_witnessed {
                    let admits_all = match domain {
                        Some(domain) => self.domain(domain, frame)?.is_some_and(|d| d.admits_all()),
                        None => true,
                    };
                    let items = collection.items().filter(|_| admits_all);
                    return self.assume_each(&predicate, items, want);
                }
                let items = collection.known().and_then(|known| known.items().ok());
                let mut unknown = Unknown::default();
                if items.is_some_and(|items| {
                    items.iter().all(Value::is_ground) && !unknown.restrict(items)
                }) {
                    return Ok(false);
                }
                self.unknown(unknown)
            }
            _ if !is_witnessed => return Ok(true),
            Source::Below(limit) => {
                let limit = self.eval(limit, frame)?;
                let interval = Interval {
                    high: self.interval(&limit).high.map(|n| n - 1),
                    ..Interval::naturals()
                };
                if interval.is_empty() {
                    return Ok(false);
                }
                self.unknown(Unknown::integers(interval))
            }
            Source::Domain(domain) => match self.domain(domain, frame)? {
                Some(domain) => match self.unknown_in(&domain, false)? {
                    Some(pattern) => pattern.sym(),
                    None => return Ok(false),
                },
                None => self.unknown(Unknown::default()),
            },
        };
        let mut assume = |solver: &mut Self| solver.assume_at(&predicate, variable.clone(), want);
        let expands = std::mem::replace(&mut self.expands, false);
        let possible = self.settle(&mut assume);
        self.expands = expands;
        if !possible? {
            return Ok(false);
        }
        if let (true, Sym::Unknown(own)) = (expands, &variable)
            && !self.unknowns[..outer].iter().all(Unknown::is_finite)
        {
            self.tighten(*own, &mut assume)?;
            if let Some(values) = self.unknowns[*own].values(MOST_WITNESSES) {
                self.unknowns.truncate(outer);
                return self.either(values, |solver, value| {
                    solver.assume_at(&predicate, Sym::Known(value), want)
                });
            }
        }
        self.unknowns.truncate(outer);
        Ok(true)
    }

    fn domain(&mut self, code: &Code, frame: &mut Frame) -> Eval<Option<Domain>> {
        Ok(match self.eval(code, frame)? {
            Sym::Known(Value::Domain(domain)) => Some(domain),
            _ => None,
        })
    }

    /// All values of a quantifier, if it is to be unrolled.
    fn few_values(&mut self, source: &Source, frame: &mut Frame) -> Eval<Option<Vec<Sym>>> {
        let domain = match source {
            Source::Domain(domain) if self.unrolls => self.domain(domain, frame)?,
            _ => None,
        };
        Ok(match domain.as_ref().and_then(Domain::of_kind) {
            Some(Integers(interval)) if interval.count().is_some_and(|n| n <= MOST_UNROLLED) => {
                Some(interval.values().map(|n| Sym::Known(n.into())).collect())
            }
            _ => None,
        })
    }

    pub fn assume_each(
        &mut self,
        predicate: &Sym,
        values: impl IntoIterator<Item = Sym>,
        want: bool,
    ) -> Eval<bool> {
        for value in values.into_iter().take(MOST_INSTANCES) {
            if !self.assume_at(predicate, value, want)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
