//! Evaluates code in which some values are unknown.

use std::rc::Rc;

use super::candidates::FUEL;
use super::collections::Collection;
use super::unknown::{Unknown, interval_around};
use crate::eval::{Code, Machine, Place};
use crate::value::{Answer, Context, DefId, Eval, FunctionId, Host, Interval, Value};

/// The work of evaluating one node of code on intervals.
const NODE_COST: u64 = 150;

/// Calls and applications that the solver follows into one another.
const DEEPEST: u32 = 48;

#[derive(Clone, Debug)]
pub enum Sym {
    Known(Value),
    Unknown(usize),
    /// Some number in this interval.
    Within(Interval),
    Data(u32, Rc<[Sym]>),
    /// A function on `Fin n`.
    Vector(Rc<[Sym]>),
    Cons(Rc<[Sym; 2]>),
    Collection(Rc<Collection>),
    Closure(FunctionId, Rc<[Sym]>),
    /// Nothing is known of it.
    Any,
}

impl Sym {
    pub fn known(&self) -> Option<&Value> {
        match self {
            Sym::Known(value) => Some(value),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        self.known()?.as_bool().ok()
    }

    pub fn all_known(syms: &[Sym]) -> Option<Vec<Value>> {
        syms.iter().map(|sym| sym.known().cloned()).collect()
    }

    pub fn data(tag: u32, fields: Vec<Sym>) -> Sym {
        match Sym::all_known(&fields) {
            Some(values) => Sym::Known(Value::Data(tag, values.into())),
            None => Sym::Data(tag, fields.into()),
        }
    }

    pub fn tag(&self) -> Option<usize> {
        match self {
            Sym::Known(Value::Data(tag, _)) | Sym::Data(tag, _) => Some(*tag as usize),
            _ => None,
        }
    }

    pub fn field(&self, index: usize) -> Sym {
        let field = match self {
            Sym::Known(value) => value.field(index).ok().cloned().map(Sym::Known),
            Sym::Data(_, fields) => fields.get(index).cloned(),
            _ => None,
        };
        field.unwrap_or(Sym::Any)
    }
}

pub struct Frame {
    pub slots: Vec<Sym>,
    pub captured: Rc<[Sym]>,
}

impl Frame {
    fn get(&self, place: Place) -> &Sym {
        match place {
            Place::Slot(at) => &self.slots[at],
            Place::Captured(at) => &self.captured[at],
        }
    }
}

pub struct Solver<'s, 'a> {
    pub machine: &'s mut Machine<'a>,
    pub unknowns: Vec<Unknown>,
    /// When it runs out, everything is unknown.
    pub fuel: u32,
    /// Whether an inner `∃` may be tried at each of its values, which is slow but bounds an image.
    pub expands: bool,
    /// Whether an inner quantifier with few values is tried at each, as the indices of a vector need.
    pub unrolls: bool,
    depth: u32,
    exact: bool,
}

impl<'s, 'a> Solver<'s, 'a> {
    /// The only way to have a solver, so that the result says whether it is exact.
    pub fn run<T>(
        machine: &'s mut Machine<'a>,
        work: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Eval<Answer<T>> {
        let mut solver = Self {
            machine,
            unknowns: Vec::new(),
            fuel: FUEL,
            expands: false,
            unrolls: false,
            depth: 0,
            exact: true,
        };
        let value = work(&mut solver)?;
        Ok(Answer::exactly(value).given(solver.exact))
    }

    /// Work that the result rests on.
    pub fn compute<T>(&mut self, work: impl FnOnce(&mut Context) -> Eval<T>) -> Eval<T> {
        Ok(self
            .machine
            .compute(|cx| work(cx))?
            .into_part(&mut self.exact))
    }

    /// Work that the solver can do without, if it fails or is inexact.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Context) -> Eval<T>) -> Eval<Option<T>> {
        self.machine
            .speculate(|machine| machine.compute(|cx| work(cx)))
    }

    pub fn unknown(&mut self, unknown: Unknown) -> Sym {
        self.unknowns.push(unknown);
        Sym::Unknown(self.unknowns.len() - 1)
    }

    pub fn interval(&self, sym: &Sym) -> Interval {
        match sym {
            Sym::Known(value) => interval_around(value),
            Sym::Unknown(unknown) => self.unknowns[*unknown].interval.clone(),
            Sym::Within(interval) => interval.clone(),
            _ => Interval::default(),
        }
    }

    /// An unknown with one value left is that value.
    pub fn resolve(&self, sym: Sym) -> Sym {
        match sym {
            Sym::Unknown(unknown) => self.unknowns[unknown].only().map_or(sym, Sym::Known),
            _ => sym,
        }
    }

    pub fn burn(&mut self) -> Eval<bool> {
        self.machine.charge(NODE_COST);
        self.machine.spend(2)?;
        self.fuel = self.fuel.saturating_sub(1);
        Ok(self.fuel > 0)
    }

    pub fn concretely(&mut self, work: impl FnOnce(&mut Machine) -> Eval<Answer>) -> Eval<Sym> {
        Ok(self.machine.speculate(work)?.map_or(Sym::Any, Sym::Known))
    }

    pub fn eval_all(&mut self, codes: &[Code], frame: &mut Frame) -> Eval<Vec<Sym>> {
        codes.iter().map(|code| self.eval(code, frame)).collect()
    }

    pub fn eval(&mut self, code: &Code, frame: &mut Frame) -> Eval<Sym> {
        if !self.burn()? {
            return Ok(Sym::Any);
        }
        let sym = match code {
            Code::Const(value) => Sym::Known(value.clone()),
            Code::Read(place) => frame.get(*place).clone(),
            Code::Take(place, path) => path
                .iter()
                .fold(frame.get(*place).clone(), |own, at| own.field(*at)),
            Code::Op(op, args) => {
                let args = self.eval_all(args, frame)?;
                match Sym::all_known(&args) {
                    Some(mut values) => self.concretely(|machine| op.run(machine, &mut values))?,
                    None => self.estimate(op, &args)?,
                }
            }
            Code::Call(callee, args) => {
                let args = self.eval_all(args, frame)?;
                match Sym::all_known(&args) {
                    Some(values) => self.concretely(|machine| machine.call(*callee, values))?,
                    None => self.in_call(*callee, args, Self::eval)?.unwrap_or(Sym::Any),
                }
            }
            Code::Apply(parts) => {
                let (function, argument) =
                    (self.eval(&parts[0], frame)?, self.eval(&parts[1], frame)?);
                self.apply(&function, argument)?
            }
            Code::Closure(id, captures) => {
                let captures = self.eval_all(captures, frame)?;
                match Sym::all_known(&captures) {
                    Some(values) => Sym::Known(Value::Closure(*id, values.into())),
                    None => Sym::Closure(*id, captures.into()),
                }
            }
            Code::Let(parts) => self.in_let(parts, frame, Self::eval)?,
            Code::If(parts) => match self.eval(&parts[0], frame)?.truth() {
                Some(test) => self.eval(&parts[if test { 1 } else { 2 }], frame)?,
                None => {
                    let (yes, no) = (self.eval(&parts[1], frame)?, self.eval(&parts[2], frame)?);
                    Sym::Within(self.interval(&yes).hull(&self.interval(&no)))
                }
            },
            Code::Junction(decisive, sides) => match self.eval(&sides[0], frame)?.truth() {
                Some(left) if left == *decisive => Sym::Known(left.into()),
                Some(_) => self.eval(&sides[1], frame)?,
                None => Sym::Any,
            },
            Code::Not(inner) => self
                .eval(inner, frame)?
                .truth()
                .map_or(Sym::Any, |truth| Sym::Known((!truth).into())),
            Code::Quantify(_) | Code::Inductive(..) => self.eval_if_known(code, frame)?,
            Code::Make(tag, fields) => Sym::data(*tag, self.eval_all(fields, frame)?),
            Code::Field(index, value) => self.eval(value, frame)?.field(*index),
            Code::Match(value, arms) => {
                match self.eval(value, frame)?.tag().and_then(|tag| arms.get(tag)) {
                    Some(arm) => self.eval(arm, frame)?,
                    None => Sym::Any,
                }
            }
            Code::Once(_) => self.run_with_known(code, frame)?,
            Code::Stop(_) => Sym::Any,
        };
        Ok(self.resolve(sym))
    }

    /// Runs a quantifier or a type on the machine, unless it mentions an unknown.
    pub fn eval_if_known(&mut self, code: &Code, frame: &mut Frame) -> Eval<Sym> {
        let own = frame.slots.len();
        let is_known = |place| self.resolve(frame.get(place).clone()).known().is_some();
        if code.reads_only(own, &is_known) {
            self.run_with_known(code, frame)
        } else {
            Ok(Sym::Any)
        }
    }

    fn run_with_known(&mut self, code: &Code, frame: &Frame) -> Eval<Sym> {
        if let Code::Once(once) = code
            && let Some(value) = once.0.get()
        {
            return Ok(Sym::Known(value.clone()));
        }
        let values = |syms: &[Sym]| -> Vec<Value> {
            syms.iter()
                .map(|sym| {
                    self.resolve(sym.clone())
                        .known()
                        .cloned()
                        .unwrap_or_default()
                })
                .collect()
        };
        let (captured, slots) = (values(&frame.captured), values(&frame.slots));
        self.concretely(|machine| machine.run_closed_over(code, &captured, &slots))
    }

    pub fn apply(&mut self, function: &Sym, argument: Sym) -> Eval<Sym> {
        match (function, self.resolve(argument)) {
            (Sym::Known(function), Sym::Known(argument)) => {
                self.concretely(|m| m.apply(function, argument))
            }
            (Sym::Vector(items), Sym::Known(index)) => {
                let item = index.count().ok().and_then(|at| items.get(at));
                Ok(item.map_or(Sym::Any, |item| self.resolve(item.clone())))
            }
            (_, argument) => Ok(self
                .in_function(function, argument, Self::eval)?
                .unwrap_or(Sym::Any)),
        }
    }

    pub fn in_let<T>(
        &mut self,
        parts: &[Code; 2],
        frame: &mut Frame,
        work: impl FnOnce(&mut Self, &Code, &mut Frame) -> Eval<T>,
    ) -> Eval<T> {
        let value = self.eval(&parts[0], frame)?;
        frame.slots.push(value);
        let result = work(self, &parts[1], frame);
        frame.slots.pop();
        result
    }

    /// Does `work` on the body of a definition, unless it is recursive.
    pub fn in_call<T>(
        &mut self,
        callee: DefId,
        slots: Vec<Sym>,
        work: impl FnOnce(&mut Self, &Code, &mut Frame) -> Eval<T>,
    ) -> Eval<Option<T>> {
        let runtime = self.machine.runtime;
        if runtime.program.recursion[callee.index()].group.is_some() {
            return Ok(None);
        }
        self.descend(
            runtime.body(callee),
            Frame {
                slots,
                captured: Rc::new([]),
            },
            work,
        )
    }

    /// Does `work` on the body of a function, if its code is known.
    pub fn in_function<T>(
        &mut self,
        function: &Sym,
        argument: Sym,
        work: impl FnOnce(&mut Self, &Code, &mut Frame) -> Eval<T>,
    ) -> Eval<Option<T>> {
        let (id, captured) = match function {
            Sym::Closure(id, captured) => (*id, captured.clone()),
            Sym::Known(Value::Closure(id, captured)) => {
                (*id, captured.iter().cloned().map(Sym::Known).collect())
            }
            _ => return Ok(None),
        };
        self.descend(
            &self.machine.runtime.function(id).body,
            Frame {
                slots: vec![argument],
                captured,
            },
            work,
        )
    }

    fn descend<T>(
        &mut self,
        body: &Code,
        mut frame: Frame,
        work: impl FnOnce(&mut Self, &Code, &mut Frame) -> Eval<T>,
    ) -> Eval<Option<T>> {
        if self.depth == DEEPEST {
            return Ok(None);
        }
        self.depth += 1;
        let result = stacker::maybe_grow(1 << 20, 8 << 20, || work(self, body, &mut frame));
        self.depth -= 1;
        result.map(Some)
    }
}
