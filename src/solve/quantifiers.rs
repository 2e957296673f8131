//! What the solver makes of a quantifier inside the proposition.

use super::agenda::{Finding, Goal};
use super::bounds::Bounds;
use super::solver::{Mode, Solver};
use super::store::{Form, Place};
use super::sym::{Frame, Sym};
use crate::eval::{Code, Quantify, Source};
use crate::value::{Domain, Eval, Interval, Value};

/// The most values at which an inner `∃` is tried to bound an image.
const MOST_WITNESSES: usize = 1 << 14;
/// The most elements of a collection from which an inner `∀` narrows, outside a search.
const MOST_INSTANCES: usize = 64;
/// The most values of a quantifier that a search tries one by one.
const MOST_UNROLLED: usize = 256;

impl<'s> Solver<'s, '_> {
    fn reads_only_known(&mut self, code: &Code, frame: &Frame) -> bool {
        let (reads, mut inputs) = (self.reads.len(), Self::inputs(code, frame).into_iter());
        let is_known = inputs.all(|place| self.resolve(frame.get(place)).known().is_some());
        self.reads.truncate(reads);
        is_known
    }

    pub fn eval_quantifier(
        &mut self,
        code: &'s Code,
        quantify: &'s Quantify,
        frame: &mut Frame,
    ) -> Eval<Sym> {
        if self.reads_only_known(code, frame) {
            return self.run_on_machine(code, frame);
        }
        let Some(values) = self.few_values(&quantify.source, frame)? else {
            return self.run_on_machine(code, frame);
        };
        let predicate = self.eval(&quantify.predicate, frame)?;
        let mut truth = Sym::Known((!quantify.decisive).into());
        for value in values {
            match self.apply(&predicate, value)?.truth() {
                Some(own) if own == quantify.decisive => return Ok(Sym::Known(own.into())),
                Some(_) => {}
                None => truth = Sym::Any,
            }
        }
        Ok(truth)
    }

    pub fn look_at_quantifier(
        &mut self,
        code: &'s Code,
        quantify: &'s Quantify,
        frame: &mut Frame,
        want: bool,
    ) -> Eval<Finding> {
        let is_witnessed = quantify.decisive == want;
        // A rule's own witnesses come from its premises.
        let follows_rule = is_witnessed && self.is_in_rule && self.mode == Mode::Commit;
        if !follows_rule
            && self.reads_only_known(code, frame)
            && let Some(truth) = self.run_on_machine(code, frame)?.truth()
        {
            return Ok(Finding::done_if(truth == want));
        }
        let predicate = self.eval(&quantify.predicate, frame)?;
        // A hunt chooses a witness as it does any other unknown. A listing cannot, as it would then
        // find one value once for each witness.
        let chooses =
            follows_rule || (is_witnessed && self.dice.is_some() && self.mode == Mode::Commit);
        let is_collection = matches!(quantify.source, Source::Elements(..));
        if (!chooses || is_collection)
            && let Some(values) = self.few_values(&quantify.source, frame)?
        {
            let mode = self.mode.guessing();
            return match is_witnessed {
                true => self.either(mode, values, |s, x| s.assume_at(&predicate, x, want)),
                false => Ok(Finding::done_if(
                    self.assume_each(&predicate, values, want)?,
                )),
            };
        }
        if is_witnessed {
            return self.look_for_witness(code, quantify, &predicate, frame, chooses);
        }
        if let Source::Elements(collection, domain) = &quantify.source
            && self.admits_all(domain.as_ref(), frame)?
        {
            let collection = self.eval(collection, frame)?;
            if !collection.is_estimate() && self.mode == Mode::Commit {
                return Ok(Finding::done_if(self.assume_all(
                    &predicate,
                    &collection,
                    want,
                )?));
            }
            let mut items = self.elements(&collection).items;
            items.truncate(if self.mode.searches() {
                usize::MAX
            } else {
                MOST_INSTANCES
            });
            let assume = |solver: &mut Self| solver.assume_each(&predicate, items, want);
            return Ok(Finding::open_if(
                self.in_mode(self.mode.guessing(), assume)?,
            ));
        }
        self.look_on_machine(code, &predicate, quantify, frame, want)
    }

    /// For a `∀` with too many values to try. If the evaluator cannot decide it, and it reaches up to an
    /// unknown limit, it is assumed at the first numbers and at the last that it surely reaches.
    fn look_on_machine(
        &mut self,
        code: &'s Code,
        predicate: &Sym,
        quantify: &'s Quantify,
        frame: &mut Frame,
        want: bool,
    ) -> Eval<Finding> {
        if self.mode.searches()
            && !self.reads_only_known(code, frame)
            && let Some(truth) = self.run_on_machine(code, frame)?.truth()
        {
            return Ok(Finding::done_if(truth == want));
        }
        let Source::Below(limit) = &quantify.source else {
            return Ok(Finding::Open);
        };
        let limit = self.eval(limit, frame)?;
        let Some(least) = self
            .store
            .interval(&limit)
            .low
            .filter(|least| *least > 0.into())
        else {
            return Ok(Finding::Open);
        };
        let first = (0..usize::try_from(&least)
            .unwrap_or(usize::MAX)
            .min(MOST_INSTANCES))
            .map(Value::from);
        let values = first.chain([(least - 1u8).into()]).map(Sym::Known);
        let assume = |solver: &mut Self| solver.assume_each(predicate, values, want);
        Ok(Finding::open_if(
            self.in_mode(self.mode.guessing(), assume)?,
        ))
    }

    fn look_for_witness(
        &mut self,
        code: &'s Code,
        quantify: &'s Quantify,
        predicate: &Sym,
        frame: &mut Frame,
        chooses: bool,
    ) -> Eval<Finding> {
        let want = quantify.decisive;
        let commits = self.mode == Mode::Commit;
        if commits
            && !chooses
            && let Some(truth) = self.run_on_machine(code, frame)?.truth()
        {
            return Ok(Finding::done_if(truth == want));
        }
        let (outer, reads) = (self.store.len(), self.reads.len());
        self.is_sure = false;
        // The bounds of a witness are copied from what is known now, unless it has a type of its own.
        let mut stays_open = !commits;
        let mut plain = |solver: &mut Self, form, bounds| {
            stays_open = true;
            Sym::Unknown(solver.store.add(form, bounds, Place::default()))
        };
        let witness = match &quantify.source {
            Source::Elements(collection, _) => {
                let collection = self.eval(collection, frame)?;
                let items = self.whole(&collection)?;
                let items = items.as_ref().and_then(|known| known.items().ok());
                let mut bounds = Bounds::default();
                if items
                    .is_some_and(|own| own.iter().all(Value::is_ground) && !bounds.restrict(own))
                {
                    return Ok(Finding::Impossible);
                }
                plain(self, Form::Plain, bounds)
            }
            Source::Below(limit) => {
                let limit = self.eval(limit, frame)?;
                let high = self.store.interval(&limit).high.map(|n| n - 1);
                let interval = Interval {
                    high,
                    ..Interval::naturals()
                };
                if interval.is_empty() {
                    return Ok(Finding::Impossible);
                }
                match limit.known() {
                    Some(_) => Sym::Unknown(self.store.add(
                        Form::Integer,
                        Bounds::integers(interval),
                        Place::default(),
                    )),
                    None => plain(self, Form::Integer, Bounds::integers(interval)),
                }
            }
            Source::Domain(domain) => match self.domain(domain, frame)? {
                Some(domain) => match self.fresh(&domain, Place::default())? {
                    Some(witness) => witness,
                    None => return Ok(Finding::Impossible),
                },
                None => plain(self, Form::Plain, Bounds::default()),
            },
        };
        let mut assume = |solver: &mut Self| solver.assume_at(predicate, witness.clone(), want);
        if !stays_open {
            self.reads.truncate(reads);
            return Ok(Finding::done_if(assume(self)?));
        }
        let mode = match self.mode {
            Mode::Expand => Mode::Narrow,
            own => own.guessing(),
        };
        if !self.in_mode(mode, |solver| solver.settle(&mut assume))? {
            return Ok(Finding::Impossible);
        }
        if let (Mode::Expand, &Sym::Unknown(own)) = (self.mode, self.store.follow(&witness))
            && !(0..outer).all(|id| self.is_finite(id))
        {
            self.tighten(own, &mut assume)?;
            if let Some(values) = self.store.bounds(own).values(MOST_WITNESSES) {
                return self.either(self.mode, values, |solver, value| {
                    solver.assume_at(predicate, Sym::Known(value), want)
                });
            }
        }
        Ok(Finding::Open)
    }

    fn domain(&mut self, code: &'s Code, frame: &mut Frame) -> Eval<Option<Domain>> {
        Ok(match self.eval(code, frame)? {
            Sym::Known(Value::Domain(domain)) => Some(domain),
            _ => None,
        })
    }

    /// Whether every element of a quantifier's collection is one of its values.
    fn admits_all(&mut self, domain: Option<&'s Code>, frame: &mut Frame) -> Eval<bool> {
        Ok(match domain {
            Some(domain) => self
                .domain(domain, frame)?
                .is_some_and(|own| own.admits_all()),
            None => true,
        })
    }

    /// All values of a quantifier, if a search is to try each.
    fn few_values(&mut self, source: &'s Source, frame: &mut Frame) -> Eval<Option<Vec<Sym>>> {
        let values = match source {
            _ if !self.mode.searches() => None,
            Source::Domain(domain) => match self.domain(domain, frame)? {
                Some(domain) => self
                    .attempt(|cx| cx.few_elements(&domain, MOST_UNROLLED))?
                    .flatten(),
                None => None,
            },
            Source::Below(limit) => {
                let count = self
                    .eval(limit, frame)?
                    .known()
                    .and_then(|own| own.count().ok());
                let count = count.filter(|count| *count <= MOST_UNROLLED);
                count.map(|count| (0..count).map(Value::from).collect())
            }
            Source::Elements(collection, domain) => {
                let collection = self.eval(collection, frame)?;
                let (mut items, None) = self.spine(&collection) else {
                    return Ok(None);
                };
                if items.len() > MOST_UNROLLED || collection.is_estimate() {
                    return Ok(None);
                }
                if !self.admits_all(domain.as_ref(), frame)? {
                    let own = domain
                        .as_ref()
                        .map(|own| self.domain(own, frame))
                        .transpose()?;
                    let (Some(Some(own)), Some(values)) = (own, self.all_whole(&items)?) else {
                        return Ok(None);
                    };
                    let Some(admitted) = self.attempt(|cx| cx.admitted(&own, values))? else {
                        return Ok(None);
                    };
                    items = admitted.into_iter().map(Sym::Known).collect();
                }
                return Ok(Some(items));
            }
        };
        Ok(values.map(|own| own.into_iter().map(Sym::Known).collect()))
    }

    pub fn assume_each(
        &mut self,
        predicate: &Sym,
        values: impl IntoIterator<Item = Sym>,
        want: bool,
    ) -> Eval<bool> {
        for value in values {
            if !self.assume_at(predicate, value, want)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Assumes the predicate at the elements so far, and leaves a goal for those to come.
    pub fn assume_all(&mut self, predicate: &Sym, collection: &Sym, want: bool) -> Eval<bool> {
        let (items, rest) = self.spine(collection);
        if !self.assume_each(predicate, items, want)? {
            return Ok(false);
        }
        let Some(rest) = rest else { return Ok(true) };
        let reads = self.reads.len();
        // What was just assumed may have given the rest a shape.
        if !matches!(self.resolve(&rest), Sym::Unknown(_) | Sym::Any) {
            return self
                .deeper(|s| s.assume_all(predicate, &rest, want))
                .map(|own| own != Some(false));
        }
        self.conclude(Finding::Open, reads, || {
            Goal::Each(predicate.clone(), rest, want)
        })
    }
}
