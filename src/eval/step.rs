//! Evaluates one node of [`Code`].
//!
//! A recursion can be a million calls deep, so each kind of node has a function of its own, with a
//! small frame on the machine's stack.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::{Code, Machine, Place};
use crate::domain::{Inductive, Wrapper};
use crate::ops::Op;
use crate::value::{Answer, DefId, Eval, Host, Items, Stop, Value};

/// The work of evaluating one node of code.
const NODE_COST: u64 = 18;

#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    /// Where its slots start on the stack.
    pub base: usize,
    /// Without these, the frame owns what was captured. That lies just below `base`, in reverse.
    pub captured: Option<&'a [Value]>,
}

impl Frame<'_> {
    /// The place on the stack, or the shared value.
    #[inline(always)]
    fn locate(&self, place: Place) -> Result<usize, &Value> {
        match (place, self.captured) {
            (Place::Slot(at), _) => Ok(self.base + at),
            (Place::Captured(at), None) => Ok(self.base - 1 - at),
            (Place::Captured(at), Some(shared)) => Err(&shared[at]),
        }
    }
}

impl Machine<'_> {
    /// Leaves are read in place, which spares most calls.
    #[inline(always)]
    pub(super) fn eval(&mut self, code: &Code, frame: Frame) -> Eval<Answer> {
        Ok(Answer::exactly(match code {
            Code::Const(value) => value.clone(),
            Code::Read(place) => self.peek(*place, &frame).clone(),
            Code::Take(place, path) if path.is_empty() => match frame.locate(*place) {
                Ok(at) => std::mem::take(&mut self.stack[at]),
                Err(shared) => shared.clone(),
            },
            _ => return self.eval_compound(code, frame),
        }))
    }

    #[inline(always)]
    fn peek<'v>(&'v self, place: Place, frame: &'v Frame) -> &'v Value {
        frame
            .locate(place)
            .map_or_else(|shared| shared, |at| &self.stack[at])
    }

    fn eval_compound(&mut self, code: &Code, frame: Frame) -> Eval<Answer> {
        self.charge(NODE_COST);
        match code {
            Code::Op(op, args) => self.operate(op, args, frame),
            Code::Call(callee, args) => {
                let base = self.stack.len();
                let exact = self.push_all(args, frame)?;
                let result = self.call_from(*callee, base);
                self.stack.truncate(base);
                Ok(result?.given(exact))
            }
            Code::Apply(parts) => self.application(parts, frame),
            Code::Let(_) | Code::If(_) | Code::Match(..) | Code::Junction(..) => {
                let height = self.stack.len();
                let result = self.follow(code, frame, None);
                self.stack.truncate(height);
                result
            }
            Code::Not(inner) => self.negation(inner, frame),
            Code::Quantify(quantify) => self.quantifier(quantify, frame),
            Code::Once(once) => match once.0.get() {
                Some(known) => Ok(Answer::exactly(known.clone())),
                None => self.eval_once(once, frame),
            },
            _ => self.data(code, frame),
        }
    }

    /// Goes down the `let`s and branches in a loop, and leaves their slots on the stack. A last call
    /// to the definition `looping`, whose body `start` is, becomes a jump.
    pub(super) fn follow(
        &mut self,
        start: &Code,
        frame: Frame,
        looping: Option<DefId>,
    ) -> Eval<Answer> {
        let (mut code, mut exact) = (start, true);
        loop {
            code = match code {
                Code::Let(parts) => {
                    let value = self.eval(&parts[0], frame)?.into_part(&mut exact);
                    self.stack.push(value);
                    &parts[1]
                }
                Code::If(parts) => {
                    let test = self.eval(&parts[0], frame)?.into_part(&mut exact);
                    &parts[if test.as_bool()? { 1 } else { 2 }]
                }
                Code::Match(value, arms) => match self.eval(value, frame)?.into_part(&mut exact) {
                    Value::Data(tag, _) => arms.get(tag as usize).ok_or_else(Stop::undefined)?,
                    _ => return Err(Stop::undefined()),
                },
                Code::Junction(decisive, sides) => match self.junction(*decisive, sides, frame)? {
                    Some(answer) => return Ok(answer.given(exact)),
                    None => &sides[1],
                },
                Code::Call(callee, args) if Some(*callee) == looping => {
                    exact &= self.jump(args, frame)?;
                    start
                }
                _ => return Ok(self.eval(code, frame)?.given(exact)),
            };
            self.charge(NODE_COST);
        }
    }

    /// The answer of an `∧` or `∨`, unless that is the answer of its right side. This and `jump` stand
    /// apart to keep the frame of `follow` small, which a recursion holds at every level.
    #[inline(never)]
    fn junction(
        &mut self,
        decisive: bool,
        sides: &[Code; 2],
        frame: Frame,
    ) -> Eval<Option<Answer>> {
        match self.eval(&sides[0], frame).and_then(Answer::truth) {
            Ok(left) if left.exact => Ok((left.value == decisive).then(|| left.map(Value::Bool))),
            left => self
                .undecided_junction(decisive, left, &sides[1], frame)
                .map(Some),
        }
    }

    /// Puts the arguments in place of the frame's slots, and says whether they are exact.
    #[inline(never)]
    fn jump(&mut self, args: &[Code], frame: Frame) -> Eval<bool> {
        let height = self.stack.len();
        let exact = self.push_all(args, frame)?;
        self.stack.drain(frame.base..height);
        self.tail_calls += 1;
        self.check_depth()?;
        self.spend(1)?;
        Ok(exact)
    }

    /// Evaluates them all, puts them on the stack, and says whether they are exact.
    #[inline(never)]
    fn push_all(&mut self, codes: &[Code], frame: Frame) -> Eval<bool> {
        // Not one by one, as a `let` in a later one has its slot at the top of the stack.
        let Answer { value, exact } = self.eval_all(codes, frame)?;
        self.stack.extend(value);
        Ok(exact)
    }

    #[inline(always)]
    fn eval_all(&mut self, codes: &[Code], frame: Frame) -> Eval<Answer<SmallVec<[Value; 4]>>> {
        let (mut value, mut exact) = (SmallVec::with_capacity(codes.len()), true);
        for code in codes {
            value.push(self.eval(code, frame)?.into_part(&mut exact));
        }
        Ok(Answer { value, exact })
    }

    #[inline(never)]
    fn operate(&mut self, op: &Op, args: &[Code], frame: Frame) -> Eval<Answer> {
        let (mut values, mut exact) = ([Value::Unit, Value::Unit], true);
        if args.len() > values.len() {
            return self.operate_on_many(op, args, frame);
        }
        for (value, code) in values.iter_mut().zip(args) {
            *value = self.eval(code, frame)?.into_part(&mut exact);
        }
        Ok(op.run(self, &mut values[..args.len()])?.given(exact))
    }

    #[inline(never)]
    fn operate_on_many(&mut self, op: &Op, args: &[Code], frame: Frame) -> Eval<Answer> {
        let mut args = self.eval_all(args, frame)?;
        Ok(op.run(self, &mut args.value)?.given(args.exact))
    }

    #[inline(never)]
    fn application(&mut self, parts: &[Code; 2], frame: Frame) -> Eval<Answer> {
        let (function, argument) = (self.eval(&parts[0], frame)?, self.eval(&parts[1], frame)?);
        let exact = function.exact && argument.exact;
        Ok(self
            .apply_once(function.value, argument.value)?
            .given(exact))
    }

    /// The nodes that only put values together or take them apart.
    #[inline(never)]
    fn data(&mut self, code: &Code, frame: Frame) -> Eval<Answer> {
        Ok(match code {
            Code::Closure(id, parts) => self
                .eval_all(parts, frame)?
                .map(|own| Value::Closure(*id, Items::new(own))),
            Code::Make(tag, parts) => self
                .eval_all(parts, frame)?
                .map(|own| Value::Data(*tag, Items::new(own))),
            Code::Inductive(declaration, sole_field, parts) => {
                self.eval_all(parts, frame)?.map(|own| {
                    let (declaration, descriptions) = (declaration.clone(), own.into_vec());
                    let structure = Inductive {
                        declaration,
                        descriptions,
                    };
                    Value::Domain(match *sole_field {
                        Some(field) => Wrapper { structure, field }.into(),
                        None => structure.into(),
                    })
                })
            }
            Code::Take(place, path) => Answer::exactly(match frame.locate(*place) {
                Ok(at) => self.stack[at].take_field(path)?,
                Err(shared) => path
                    .iter()
                    .try_fold(shared, |own, at| own.field(*at))?
                    .clone(),
            }),
            Code::Field(index, value) if let Code::Read(place) = **value => {
                Answer::exactly(self.peek(place, &frame).field(*index)?.clone())
            }
            Code::Field(index, value) => {
                let Answer { value, exact } = self.eval(value, frame)?;
                Answer::exactly(value.field(*index)?.clone()).given(exact)
            }
            Code::Stop(cause) => return Err(cause.clone().into()),
            _ => return self.eval(code, frame),
        })
    }

    #[cold]
    fn eval_once(&mut self, once: &(OnceLock<Value>, Code), frame: Frame) -> Eval<Answer> {
        let answer = self.eval(&once.1, frame)?;
        if answer.exact && !self.is_assuming() {
            once.0.get_or_init(|| answer.value.clone());
        }
        Ok(answer)
    }
}
