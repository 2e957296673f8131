//! Evaluates [`Code`] on one thread.

use smallvec::SmallVec;

use super::meter::Meter;
use super::{Allowance, Cause, Code, Eval, Runtime, Stop};
use crate::domain::{Domain, Restrictions};
use crate::export::DefId;
use crate::search::Limit;
use crate::solve::Horizon;
use crate::value::{Items, Value};

/// The stack that one call may use before the next can ask for more.
const STACK_RESERVE: usize = 1 << 20;
const STACK_SEGMENT: usize = 32 << 20;
/// The work of evaluating one node of code.
const NODE_COST: u64 = 18;

pub struct Machine<'a> {
    pub runtime: &'a Runtime,
    pub allowance: &'a Allowance,
    /// Where unbounded searches are cut off.
    pub horizon: Horizon,
    /// The values that inner quantifiers have tried so far.
    pub visits: u64,
    /// What the listing that is being made leaves out.
    pub restrictions: Restrictions,
    pub(super) meter: Meter<'a>,
    pub(super) stack: Vec<Value>,
    /// The proposition being evaluated depends on a search that was cut off.
    pub(super) guessed: bool,
    /// Some search has been cut off, so remembered guesses are worth a look.
    pub(super) has_cut_off: bool,
    depth: u32,
    /// The innermost group of recursive definitions that is being evaluated.
    group: Option<u32>,
    /// A group that must not be entered, because the tests that make it end have not been passed.
    forbidden: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    base: usize,
    captured: &'a [Value],
}

impl<'a> Machine<'a> {
    pub fn new(runtime: &'a Runtime, allowance: &'a Allowance, horizon: Horizon) -> Self {
        Self {
            runtime,
            allowance,
            horizon,
            visits: 0,
            restrictions: Restrictions::default(),
            meter: Meter::new(allowance),
            stack: Vec::new(),
            guessed: false,
            has_cut_off: false,
            depth: 0,
            group: None,
            forbidden: None,
        }
    }

    /// Evaluates code that was lowered with these parameters.
    pub fn run(&mut self, code: &Code, arguments: &[Value]) -> Eval {
        self.run_closed_over(code, &[], arguments)
    }

    pub fn run_closed_over(
        &mut self,
        code: &Code,
        captured: &[Value],
        arguments: &[Value],
    ) -> Eval {
        let base = self.stack.len();
        self.stack.extend_from_slice(arguments);
        let result = self.eval(code, Frame { base, captured });
        self.stack.truncate(base);
        result
    }

    #[inline]
    pub fn apply(&mut self, function: &Value, argument: Value) -> Eval {
        match function {
            Value::Closure(id, captured) => {
                self.spend(1)?;
                let base = self.stack.len();
                self.stack.push(argument);
                let body = &self.runtime.function(*id).body;
                let result = self.nested(|machine| machine.eval(body, Frame { base, captured }));
                self.stack.truncate(base);
                result
            }
            Value::Vector(items) => items
                .get(argument.count()?)
                .cloned()
                .ok_or_else(Stop::undefined),
            Value::Table(items) => {
                let (arguments, values) = items.split_at(items.len() / 2);
                let argument = self.ground(argument)?;
                let position = arguments.binary_search(&argument);
                values
                    .get(position.unwrap_or(arguments.len()))
                    .cloned()
                    .ok_or_else(|| Cause::Missing(items.clone(), argument).into())
            }
            _ => Err(Stop::undefined()),
        }
    }

    pub fn apply2(&mut self, function: &Value, first: Value, second: Value) -> Eval {
        let partial = self.apply(function, first)?;
        self.apply(&partial, second)
    }

    /// Applies a predicate. A guess that it makes is a guess of the caller's.
    #[inline]
    pub fn test(&mut self, predicate: &Value, argument: &Value) -> Eval<bool> {
        self.apply(predicate, argument.clone())?.as_bool()
    }

    /// Calls a definition of the program.
    pub fn call(&mut self, callee: DefId, arguments: impl IntoIterator<Item = Value>) -> Eval {
        self.spend(1)?;
        let recursion = self.runtime.program.recursion[callee.index()];
        if recursion.group.is_some() && recursion.group == self.forbidden {
            return Err(Stop::undefined());
        }
        let base = self.stack.len();
        self.stack.extend(arguments);
        let result = if recursion.memoised {
            self.call_memoised(callee, base)
        } else {
            self.enter(callee, base)
        };
        self.stack.truncate(base);
        result
    }

    pub(super) fn enter(&mut self, callee: DefId, base: usize) -> Eval {
        let outer = self.group;
        self.group = self.runtime.program.recursion[callee.index()]
            .group
            .or(outer);
        let body = self.runtime.body(callee);
        let result = self.nested(|machine| {
            machine.eval(
                body,
                Frame {
                    base,
                    captured: &[],
                },
            )
        });
        self.group = outer;
        result.map_err(|stop| stop.within(callee))
    }

    /// Runs `work` one call deeper, on more stack if need be.
    #[inline]
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<T> {
        if self.depth >= self.allowance.depth {
            return Err(Limit::RecursionDepth.into());
        }
        self.depth += 1;
        let result = if self.depth.is_multiple_of(8) {
            stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, || work(self))
        } else {
            work(self)
        };
        self.depth -= 1;
        result
    }

    /// Evaluates something ahead of the tests that guard it. Gives nothing unless it is exact.
    pub fn speculate<T>(&mut self, work: impl FnOnce(&mut Self) -> Eval<T>) -> Eval<Option<T>> {
        let outer = self.forbidden;
        self.forbidden = self.group;
        let result = self.exactly(work);
        self.forbidden = outer;
        match result {
            Ok((value, exact)) => Ok(exact.then_some(value)),
            Err(stop) if stop.is_recoverable() => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Leaves are read in place, which spares most calls.
    #[inline(always)]
    pub(super) fn eval(&mut self, code: &Code, frame: Frame) -> Eval {
        match code {
            Code::Const(value) => Ok(value.clone()),
            Code::Slot(slot) => Ok(self.stack[frame.base + slot].clone()),
            Code::Captured(index) => Ok(frame.captured[*index].clone()),
            _ => self.eval_compound(code, frame),
        }
    }

    fn eval_compound(&mut self, code: &Code, frame: Frame) -> Eval {
        self.charge(NODE_COST);
        match code {
            Code::Const(_) | Code::Slot(_) | Code::Captured(_) => self.eval(code, frame),
            Code::Op(op, args) => match &**args {
                [only] => {
                    let args = [self.eval(only, frame)?];
                    (op.run)(self, &args)
                }
                [first, second] => {
                    let args = [self.eval(first, frame)?, self.eval(second, frame)?];
                    (op.run)(self, &args)
                }
                _ => self.with_all(args, frame, |machine, args| (op.run)(machine, &args)),
            },
            Code::Call(callee, args) => self.with_all(args, frame, |m, args| m.call(*callee, args)),
            Code::Apply(parts) => {
                let function = self.eval(&parts[0], frame)?;
                let argument = self.eval(&parts[1], frame)?;
                self.apply(&function, argument)
            }
            Code::Closure(id, captures) => Ok(Value::Closure(*id, self.items(captures, frame)?)),
            Code::Let(parts) => {
                let value = self.eval(&parts[0], frame)?;
                self.stack.push(value);
                let result = self.eval(&parts[1], frame);
                self.stack.pop();
                result
            }
            Code::If(parts) => {
                let taken = if self.eval(&parts[0], frame)?.as_bool()? {
                    1
                } else {
                    2
                };
                self.eval(&parts[taken], frame)
            }
            Code::Junction(decisive, sides) => self.junction(*decisive, sides, frame),
            Code::Not(inner) => self.negation(inner, frame),
            Code::Quantify(quantify) => self.quantifier(quantify, frame),
            Code::Make(tag, fields) => Ok(Value::Data(*tag, self.items(fields, frame)?)),
            Code::Field(index, value) => match **value {
                Code::Slot(slot) => self.stack[frame.base + slot].field(*index).cloned(),
                Code::Captured(captured) => frame.captured[captured].field(*index).cloned(),
                _ => self.eval(value, frame)?.field(*index).cloned(),
            },
            Code::Match(value, arms) => match self.eval(value, frame)? {
                Value::Data(tag, _) if (tag as usize) < arms.len() => {
                    self.eval(&arms[tag as usize], frame)
                }
                _ => Err(Stop::undefined()),
            },
            Code::Inductive(shape, descriptions) => {
                self.with_all(descriptions, frame, |m, parts| {
                    Ok(Domain::inductive(m.runtime, *shape, parts.into_vec()).into())
                })
            }
            Code::Once(once) => match once.0.get() {
                Some(known) => Ok(known.clone()),
                None => self.eval_once(once, frame),
            },
            Code::Unsupported(reason) => Err(Stop::unsupported(&**reason)),
        }
    }

    #[inline(never)]
    fn with_all<T>(
        &mut self,
        codes: &[Code],
        frame: Frame,
        then: impl FnOnce(&mut Self, SmallVec<[Value; 4]>) -> Eval<T>,
    ) -> Eval<T> {
        let mut values = SmallVec::with_capacity(codes.len());
        for code in codes {
            values.push(self.eval(code, frame)?);
        }
        then(self, values)
    }

    fn items(&mut self, codes: &[Code], frame: Frame) -> Eval<Items> {
        self.with_all(codes, frame, |_, values| Ok(Items::new(values)))
    }

    #[cold]
    fn eval_once(&mut self, once: &(std::sync::OnceLock<Value>, Code), frame: Frame) -> Eval {
        let (value, exact) = self.exactly(|machine| machine.eval(&once.1, frame))?;
        if exact {
            return Ok(once.0.get_or_init(|| value).clone());
        }
        self.guess();
        Ok(value)
    }
}
