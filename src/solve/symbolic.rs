//! Evaluates code in which some values are unknown.

use std::rc::Rc;

use super::solver::{Mode, Solver};
use super::sym::{Frame, Sym};
use crate::eval::Code;
use crate::export::Ty;
use crate::value::{DefId, Eval, Host, Interval, Value};

/// Calls and applications that the solver follows into one another: to narrow, and in a search.
const DEEPEST: [u32; 2] = [48, 512];

impl<'s> Solver<'s, '_> {
    pub fn eval_all(&mut self, codes: &'s [Code], frame: &mut Frame) -> Eval<Vec<Sym>> {
        codes.iter().map(|code| self.eval(code, frame)).collect()
    }

    pub fn eval(&mut self, code: &'s Code, frame: &mut Frame) -> Eval<Sym> {
        let sym = match code {
            Code::Const(value) => return Ok(Sym::Known(value.clone())),
            Code::Read(place) => return Ok(self.resolve(frame.get(*place))),
            Code::Take(place, path) => {
                let whole = self.resolve(frame.get(*place));
                return Ok(path
                    .iter()
                    .fold(whole, |own, at| self.resolve(&own.field(*at))));
            }
            _ if !self.burn()? => return Ok(Sym::Any),
            Code::Op(op, args) => {
                let args = self.eval_all(args, frame)?;
                return self.operate(op, &args);
            }
            Code::Call(callee, args) => {
                let args = self.eval_all(args, frame)?;
                return self.call(*callee, args);
            }
            Code::Apply(parts) => {
                let function = self.eval(&parts[0], frame)?;
                let argument = self.eval(&parts[1], frame)?;
                return self.apply(&function, argument);
            }
            Code::Closure(id, captures) => {
                // A closure only passes them on, so it need not wait for them.
                let reads = self.reads.len();
                let captures = self.eval_all(captures, frame)?;
                self.reads.truncate(reads);
                match Sym::all_known(&captures) {
                    Some(values) => Sym::Known(Value::Closure(*id, values.into())),
                    None => Sym::Closure(*id, captures.into()),
                }
            }
            Code::Let(parts) => {
                let value = self.eval(&parts[0], frame)?;
                frame.slots.push(value);
                let result = self.eval(&parts[1], frame);
                frame.slots.pop();
                result?
            }
            Code::If(parts) => match self.eval(&parts[0], frame)?.truth() {
                Some(test) => self.eval(&parts[if test { 1 } else { 2 }], frame)?,
                None => self.in_mode(self.mode.blind(), |solver| {
                    let [yes, no] = [1, 2].map(|arm| solver.eval(&parts[arm], frame));
                    let [yes, no] = [yes?, no?].map(|own| solver.store.interval(&own));
                    Eval::Ok(Sym::Within(yes.hull(&no)))
                })?,
            },
            Code::Junction(decisive, sides) => match self.eval(&sides[0], frame)?.truth() {
                Some(left) if left == *decisive => Sym::Known(left.into()),
                Some(_) => self.eval(&sides[1], frame)?,
                None if !self.mode.searches() => Sym::Any,
                None => match self.in_mode(self.mode.guessing(), |s| s.eval(&sides[1], frame))? {
                    right if right.truth() == Some(*decisive) => right,
                    _ => Sym::Any,
                },
            },
            Code::Not(inner) => {
                let truth = self.eval(inner, frame)?.truth();
                truth.map_or(Sym::Any, |truth| Sym::Known((!truth).into()))
            }
            Code::Quantify(quantify) => self.eval_quantifier(code, quantify, frame)?,
            Code::Make(tag, fields) => Sym::data(*tag, self.eval_all(fields, frame)?),
            Code::Field(index, value) => {
                let field = self.eval(value, frame)?.field(*index);
                self.resolve(&field)
            }
            Code::Match(value, arms) => {
                let value = self.eval(value, frame)?;
                match value.tag().and_then(|tag| arms.get(tag)) {
                    Some(arm) => self.eval(arm, frame)?,
                    None => Sym::Any,
                }
            }
            Code::Once(once) if let Some(value) = once.0.get() => Sym::Known(value.clone()),
            Code::Once(_) | Code::Inductive(..) => self.run_on_machine(code, frame)?,
            Code::Stop(_) => Sym::Any,
        };
        Ok(sym)
    }

    /// Whether the evaluator has a better chance with a call than the solver has with its body.
    pub fn prefers_machine(&self, callee: DefId, args: &[Sym]) -> bool {
        let recursion = self.machine.runtime.program.recursion[callee.index()];
        recursion.group.is_some() || args.iter().all(|arg| arg.known().is_some())
    }

    fn call(&mut self, callee: DefId, args: Vec<Sym>) -> Eval<Sym> {
        if self.prefers_machine(callee, &args)
            && let Some(values) = self.all_whole(&args)?
        {
            return self.concretely(|machine| machine.call(callee, values));
        }
        let program = &self.machine.runtime.program;
        let result = match self.unfolds(callee) && !program.recursion[callee.index()].is_relation {
            true => self.in_call(callee, args, Self::eval)?.unwrap_or(Sym::Any),
            false => self.on_machine(&args, |machine, values| machine.call(callee, values))?,
        };
        Ok(
            match (&result, &program.definitions[callee.index()].result) {
                (Sym::Any, Ty::Nat) => Sym::Within(Interval::naturals()),
                _ => result,
            },
        )
    }

    pub fn unfolds(&self, callee: DefId) -> bool {
        let recursion = self.machine.runtime.program.recursion[callee.index()];
        recursion.group.is_none() || self.mode.follows_recursion()
    }

    pub fn apply(&mut self, function: &Sym, argument: Sym) -> Eval<Sym> {
        let argument = self.resolve(&argument);
        Ok(match (function, argument) {
            (Sym::Known(function), Sym::Known(argument)) => {
                self.concretely(|machine| machine.apply(function, argument))?
            }
            (Sym::Closure(..) | Sym::Known(Value::Closure(..)), argument) => {
                let result = self.in_function(function, argument, Self::eval)?;
                result.unwrap_or(Sym::Any)
            }
            (_, argument) => self.look_up(function, &argument)?,
        })
    }

    /// Does `work` on the body of a definition.
    pub fn in_call<T>(
        &mut self,
        callee: DefId,
        slots: Vec<Sym>,
        work: impl FnOnce(&mut Self, &'s Code, &mut Frame) -> Eval<T>,
    ) -> Eval<Option<T>> {
        self.descend(self.machine.runtime.body(callee), Frame::new(slots), work)
    }

    /// Does `work` on the body of a function, if its code is known.
    pub fn in_function<T>(
        &mut self,
        function: &Sym,
        argument: Sym,
        work: impl FnOnce(&mut Self, &'s Code, &mut Frame) -> Eval<T>,
    ) -> Eval<Option<T>> {
        let (id, captured): (_, Rc<[Sym]>) = match function {
            Sym::Closure(id, captured) => (*id, captured.clone()),
            Sym::Known(Value::Closure(id, captured)) => {
                (*id, captured.iter().cloned().map(Sym::Known).collect())
            }
            _ => return Ok(None),
        };
        let slots = vec![argument];
        let body = &self.machine.runtime.function(id).body;
        self.descend(body, Frame { slots, captured }, work)
    }

    fn descend<T>(
        &mut self,
        body: &'s Code,
        mut frame: Frame,
        work: impl FnOnce(&mut Self, &'s Code, &mut Frame) -> Eval<T>,
    ) -> Eval<Option<T>> {
        self.deeper(|solver| work(solver, body, &mut frame))
    }

    /// Does `work` one level deeper, unless that is too deep.
    pub fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<Option<T>> {
        if self.depth >= DEEPEST[usize::from(self.mode.searches())] {
            self.is_sure = false;
            return Ok(None);
        }
        self.depth += 1;
        let result = stacker::maybe_grow(1 << 20, 8 << 20, || work(self));
        self.depth -= 1;
        result.map(Some)
    }

    /// The mode in which to go on with these values.
    pub fn mode_for(&self, values: &[Sym]) -> Mode {
        match values.iter().any(Sym::is_estimate) {
            true => self.mode.guessing(),
            false => self.mode,
        }
    }
}
