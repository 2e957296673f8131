//! Narrows the unknowns by assuming that a proposition has a given value.
//!
//! A function here that gives a `bool` says whether the assumption is still possible.

use super::agenda::{Finding, Goal};
use super::bounds::Bounds;
use super::solver::{Mode, Solver};
use super::sym::{Frame, Sym};
use crate::eval::Code;
use crate::ops::Transfer;
use crate::value::{DefId, Eval, Value};

impl<'s> Solver<'s, '_> {
    pub fn assume(&mut self, code: &'s Code, frame: &mut Frame, want: bool) -> Eval<bool> {
        if !self.burn()? {
            return Ok(true);
        }
        let reads = self.reads.len();
        let finding = self.look_at(code, frame, want)?;
        self.conclude(finding, reads, || Goal::Code(code, frame.clone(), want))
    }

    pub fn look_at(&mut self, code: &'s Code, frame: &mut Frame, want: bool) -> Eval<Finding> {
        Ok(match code {
            Code::Junction(decisive, sides) if *decisive == want => {
                let mode = self.mode.guessing();
                self.either(mode, sides.iter(), |s, side| s.assume(side, frame, want))?
            }
            Code::Junction(_, sides) => Finding::done_if(
                self.assume(&sides[0], frame, want)? && self.assume(&sides[1], frame, want)?,
            ),
            Code::Not(inner) => Finding::done_if(self.assume(inner, frame, !want)?),
            Code::Let(parts) => {
                let value = [self.eval(&parts[0], frame)?];
                let mode = self.mode_for(&value);
                frame.slots.extend(value);
                let finding = self.within(mode, |solver| solver.assume(&parts[1], frame, want));
                frame.slots.pop();
                finding?
            }
            Code::If(parts) => match self.eval(&parts[0], frame)?.truth() {
                Some(test) => {
                    Finding::done_if(self.assume(&parts[if test { 1 } else { 2 }], frame, want)?)
                }
                None => {
                    let arms = [(true, &parts[1]), (false, &parts[2])];
                    self.either(self.mode.blind(), arms, |s, (test, arm)| {
                        Ok(s.assume(&parts[0], frame, test)? && s.assume(arm, frame, want)?)
                    })?
                }
            },
            Code::Match(value, arms) => self.look_at_match(value, arms, frame, want)?,
            Code::Call(callee, args) => {
                let args = self.eval_all(args, frame)?;
                self.look_at_call(*callee, args, want)?
            }
            Code::Apply(parts) => {
                let predicate = self.eval(&parts[0], frame)?;
                let argument = self.eval(&parts[1], frame)?;
                self.look_at_application(&predicate, argument, want)?
            }
            Code::Quantify(quantify) => self.look_at_quantifier(code, quantify, frame, want)?,
            Code::Op(op, sides) if op.transfer == Transfer::Iff => {
                self.either(self.mode.guessing(), [true, false], |s, left| {
                    Ok(s.assume(&sides[0], frame, left)?
                        && s.assume(&sides[1], frame, left == want)?)
                })?
            }
            Code::Op(op, args) => {
                let args = self.eval_all(args, frame)?;
                self.relate(op, &args, want)?
            }
            _ => {
                let truth = self.eval(code, frame)?;
                self.look_at_truth(&truth, want)
            }
        })
    }

    pub fn look_at_truth(&mut self, truth: &Sym, want: bool) -> Finding {
        match (truth, truth.truth()) {
            (_, Some(truth)) => Finding::done_if(truth == want),
            (Sym::Unknown(id), _) => {
                self.is_sure = false;
                Finding::done_if(self.store.narrow(*id, |own| own.restrict(&[want.into()])))
            }
            _ => Finding::Open,
        }
    }

    /// Assumes the parts of a goal. Unless that is in the goal's own mode, the goal stays open.
    fn within(
        &mut self,
        mode: Mode,
        assume: impl FnOnce(&mut Self) -> Eval<bool>,
    ) -> Eval<Finding> {
        let is_possible = self.in_mode(mode, assume)?;
        Ok(match mode == self.mode {
            true => Finding::done_if(is_possible),
            false => Finding::open_if(is_possible),
        })
    }

    fn look_at_match(
        &mut self,
        value: &'s Code,
        arms: &'s [Code],
        frame: &mut Frame,
        want: bool,
    ) -> Eval<Finding> {
        let value = self.eval(value, frame)?;
        if let Some(arm) = value.tag().and_then(|tag| arms.get(tag)) {
            return Ok(Finding::done_if(self.assume(arm, frame, want)?));
        }
        let Sym::Unknown(id) = value else {
            return Ok(Finding::Open);
        };
        self.matched.get_or_insert(id);
        let may_do =
            |tag: &usize| !matches!(arms[*tag], Code::Const(Value::Bool(own)) if own != want);
        let mut tags = (0..arms.len()).filter(may_do);
        Ok(match (tags.next(), tags.next()) {
            (None, _) => Finding::Impossible,
            (Some(only), None) if self.mode == Mode::Commit && self.has_constructors(id) => {
                Finding::done_if(self.refine(id, only)? && self.assume(&arms[only], frame, want)?)
            }
            _ => Finding::Open,
        })
    }

    fn look_at_call(&mut self, callee: DefId, args: Vec<Sym>, want: bool) -> Eval<Finding> {
        let is_relation = self.machine.runtime.program.recursion[callee.index()].is_relation;
        self.has_met_relation |= is_relation;
        if self.prefers_machine(callee, &args)
            && let Some(values) = self.all_whole(&args)?
        {
            match self
                .concretely(|machine| machine.call(callee, values))?
                .truth()
            {
                Some(truth) => return Ok(Finding::done_if(truth == want)),
                None if !is_relation => return Ok(Finding::Open),
                None => {}
            }
        }
        match is_relation {
            true if self.mode_for(&args) == Mode::Commit => self.derive(callee, args, want),
            false if self.unfolds(callee) => self.assume_body(callee, args, want, false),
            _ => Ok(Finding::Open),
        }
    }

    pub fn assume_body(
        &mut self,
        callee: DefId,
        args: Vec<Sym>,
        want: bool,
        is_rule: bool,
    ) -> Eval<Finding> {
        let (mode, outer) = (self.mode_for(&args), self.is_in_rule);
        self.is_in_rule = is_rule;
        let finding = self.in_call(callee, args, |solver, body, frame| {
            solver.within(mode, |solver| solver.assume(body, frame, want))
        });
        self.is_in_rule = outer;
        Ok(finding?.unwrap_or(Finding::Open))
    }

    pub fn assume_at(&mut self, predicate: &Sym, argument: Sym, want: bool) -> Eval<bool> {
        self.assume_goal(&Goal::At(predicate.clone(), argument, want))
    }

    pub fn look_at_application(
        &mut self,
        predicate: &Sym,
        argument: Sym,
        want: bool,
    ) -> Eval<Finding> {
        let given = [predicate.clone(), self.resolve(&argument)];
        let has_code = matches!(predicate, Sym::Closure(..) | Sym::Known(Value::Closure(..)));
        if !has_code || given.iter().all(|own| own.known().is_some()) {
            let truth = self.apply(predicate, given[1].clone())?;
            // Within the evaluation of an inductive predicate, its rules are the solver's to follow.
            if !has_code || truth.known().is_some() || !self.is_in_rule {
                return Ok(self.look_at_truth(&truth, want));
            }
        }
        let mode = self.mode_for(&given);
        let [_, argument] = given;
        let finding = self.in_function(predicate, argument, |solver, body, frame| {
            solver.within(mode, |solver| solver.assume(body, frame, want))
        });
        Ok(finding?.unwrap_or(Finding::Open))
    }

    /// Assumes that one of the alternatives holds. Each is tried in `mode`, and the unknowns keep the
    /// values that any of them leaves. If only one is possible, it becomes the goal.
    pub fn either<T: Clone>(
        &mut self,
        mode: Mode,
        alternatives: impl IntoIterator<Item = T>,
        mut assume: impl FnMut(&mut Self, T) -> Eval<bool>,
    ) -> Eval<Finding> {
        let (commits, was_sure) = (self.mode == Mode::Commit, self.is_sure);
        let (mut possible, mut common) = (Vec::new(), Vec::new());
        let mut alternatives = alternatives.into_iter().peekable();
        while let Some(alternative) = alternatives.next() {
            if possible.is_empty() && alternatives.peek().is_none() {
                self.is_sure = was_sure;
                return Ok(Finding::done_if(assume(self, alternative)?));
            }
            let (mark, reads) = (self.store.mark(), self.reads.len());
            self.is_sure = true;
            let is_possible = self.in_mode(mode, |solver| assume(solver, alternative.clone()))?;
            let mut changed: Vec<_> = self.store.changed_since(mark).collect();
            if !is_possible {
                self.reads.truncate(reads);
            } else if self.is_sure && changed.is_empty() {
                self.store.undo(mark);
                self.is_sure = was_sure;
                return Ok(Finding::Done);
            } else {
                changed.sort_unstable();
                changed.dedup();
                self.widen(&mut common, &changed, possible.is_empty())?;
                possible.push(alternative);
            }
            self.store.undo(mark);
            let tells_nothing = common.is_empty() && possible.len() > usize::from(commits);
            if tells_nothing && (!self.mode.searches() || alternatives.peek().is_some()) {
                return Ok(Finding::Open);
            }
        }
        if let (true, [only]) = (commits, &possible[..]) {
            return Ok(Finding::done_if(assume(self, only.clone())?));
        }
        let mut narrow =
            |(id, bounds): &(usize, Bounds)| self.store.narrow(*id, |own| own.meet(bounds));
        Ok(Finding::open_if(
            !possible.is_empty() && common.iter().all(&mut narrow),
        ))
    }

    /// Lets `common`, the bounds that all alternatives so far agree on, take in one more.
    fn widen(
        &mut self,
        common: &mut Vec<(usize, Bounds)>,
        changed: &[usize],
        is_first: bool,
    ) -> Eval<()> {
        for (id, earlier) in match is_first {
            true => changed.iter().map(|id| (*id, None)).collect::<Vec<_>>(),
            false => common.drain(..).map(|(id, own)| (id, Some(own))).collect(),
        } {
            if changed.binary_search(&id).is_ok() {
                let sym = Sym::Unknown(id);
                let mut value = self.whole(&sym)?.filter(Value::is_ground);
                if value.is_some() && self.store[id].state.shape.is_some() {
                    // Its parts are about to be forgotten, and with them the conditions of their types.
                    value = self.if_exact(|solver| solver.fill(&sym))?.flatten();
                }
                let bounds = match (value, self.store.follow(&sym)) {
                    (Some(value), _) => Bounds::exactly(&value),
                    (_, Sym::Unknown(same)) => self.store.bounds(*same).clone(),
                    _ => continue,
                };
                common.push((id, earlier.map_or(bounds.clone(), |own| own.union(&bounds))));
            }
        }
        Ok(())
    }

    /// Repeats an assumption, so that what a later part found reaches the earlier ones.
    pub fn settle(&mut self, assume: &mut impl FnMut(&mut Self) -> Eval<bool>) -> Eval<bool> {
        for _ in 0..self.store.len().clamp(1, 4) {
            let mark = self.store.mark();
            if !assume(self)? {
                return Ok(false);
            }
            if self.store.changed_since(mark).next().is_none() {
                break;
            }
        }
        Ok(true)
    }
}
