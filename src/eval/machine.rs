//! The state of one thread's evaluation, and the ways into it.

use std::ops::{Deref, DerefMut};

use super::relations::Derivations;
use super::step::Frame;
use super::{Code, Cutoff, Runtime};
use crate::domain::Division;
use crate::limits::{Budget, Meter};
use crate::ops;
use crate::value::{
    Answer, Caches, Cause, Cell, Context, Coverage, DefId, Domain, Eval, Goal, Host, Listing, Stop,
    Value, Visitor, nested,
};

pub struct Machine<'a> {
    pub runtime: &'a Runtime,
    /// Where unbounded searches are cut off.
    pub cutoff: Cutoff,
    /// The values that inner quantifiers have tried so far.
    pub visits: u64,
    /// How many scans of a domain are going on within one another.
    pub scans: usize,
    /// How many unknowns with a sample there are around this place.
    pub inquiries: u8,
    /// Some unknown around this place has its questions answered by a script.
    pub is_scripted: bool,
    pub(super) derivations: Derivations,
    pub(super) meter: Meter<'a>,
    pub(super) stack: Vec<Value>,
    /// Some call has been inexact, so remembered inexact results are worth a look.
    pub(super) has_cut_off: bool,
    /// The innermost group of recursive definitions that is being evaluated.
    group: Option<u32>,
    /// A group that must not be entered, because the tests that make it end have not been passed.
    forbidden: Option<u32>,
}

impl<'a> Machine<'a> {
    pub fn new(runtime: &'a Runtime, budget: &'a Budget, cutoff: Cutoff) -> Self {
        Self {
            runtime,
            cutoff,
            visits: 0,
            scans: 0,
            inquiries: 0,
            is_scripted: false,
            derivations: Derivations::default(),
            meter: Meter::new(budget),
            stack: Vec::new(),
            has_cut_off: false,
            group: None,
            forbidden: None,
        }
    }

    /// Evaluates code that was lowered with these parameters.
    pub fn run(&mut self, code: &Code, arguments: &[Value]) -> Eval<Answer> {
        self.run_closed_over(code, &[], arguments)
    }

    pub fn run_closed_over(
        &mut self,
        code: &Code,
        captured: &[Value],
        arguments: &[Value],
    ) -> Eval<Answer> {
        let (base, captured) = (self.stack.len(), Some(captured));
        self.stack.extend_from_slice(arguments);
        let result = self.eval(code, Frame { base, captured });
        self.stack.truncate(base);
        result
    }

    /// Does some work with domains or values, which may call back.
    #[inline]
    pub fn compute<T>(
        &mut self,
        work: impl FnOnce(&mut Context<'_, 'a>) -> Eval<T>,
    ) -> Eval<Answer<T>> {
        Context::run(self, work)
    }

    /// Calls a definition of the program.
    pub fn call(&mut self, callee: DefId, arguments: Vec<Value>) -> Eval<Answer> {
        let base = self.stack.len();
        self.stack.extend(arguments);
        let result = self.call_from(callee, base);
        self.stack.truncate(base);
        result
    }

    /// The arguments lie on the stack from `base`, and the caller clears them away.
    #[inline]
    pub(super) fn call_from(&mut self, callee: DefId, base: usize) -> Eval<Answer> {
        self.spend(1)?;
        let recursion = self.runtime.program.recursion[callee.index()];
        if recursion.group.is_some() && recursion.group == self.forbidden {
            return Err(Stop::undefined());
        }
        match recursion.memoised {
            _ if recursion.is_relation => self.call_relation(callee, base),
            true => self.call_memoised(callee, base),
            false => self.enter(callee, base),
        }
    }

    /// It is inlined to spare a deep recursion one frame at each level.
    #[inline(always)]
    pub(super) fn enter(&mut self, callee: DefId, base: usize) -> Eval<Answer> {
        let recursion = self.runtime.program.recursion[callee.index()];
        let (group, tail_calls) = (self.group, self.tail_calls);
        self.group = recursion.group.or(group);
        let (body, captured) = (self.runtime.body(callee), None);
        let looping = (!recursion.memoised && !recursion.is_relation).then_some(callee);
        let result = nested(self, |m| m.follow(body, Frame { base, captured }, looping));
        (self.group, self.tail_calls) = (group, tail_calls);
        result.map_err(|stop| stop.within(callee))
    }

    /// Whether the result in hand may rest on an assumption, and so must not be remembered.
    pub(super) fn is_assuming(&self) -> bool {
        self.derivations.rests_on.is_some()
    }

    /// Evaluates something ahead of the tests that guard it. Gives nothing unless it is exact.
    pub fn speculate<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Eval<Answer<T>>,
    ) -> Eval<Option<T>> {
        let outer = std::mem::replace(&mut self.forbidden, self.group);
        let result = work(self);
        self.forbidden = outer;
        match result {
            Ok(answer) => Ok(answer.if_exact()),
            Err(stop) if stop.is_recoverable() => Ok(None),
            Err(stop) => Err(stop),
        }
    }

    /// Runs a closure's body. The stack is cleared down to `floor` afterwards.
    #[inline]
    fn run_body(
        &mut self,
        body: &Code,
        frame: Frame,
        argument: Value,
        floor: usize,
    ) -> Eval<Answer> {
        self.stack.push(argument);
        let result = nested(self, |machine| {
            machine.spend(1)?;
            machine.eval(body, frame)
        });
        self.stack.truncate(floor);
        result
    }

    #[inline(never)]
    fn look_up(&mut self, function: &Value, argument: Value) -> Eval<Answer> {
        self.compute(|cx| match function {
            Value::Vector(items) => items
                .get(argument.count()?)
                .cloned()
                .ok_or_else(Stop::undefined),
            Value::Quasi(pieces) => {
                let residue = match pieces.len() {
                    1 => Value::Int(0),
                    period => ops::INT_EMOD.apply(cx, [argument.clone(), period.into()])?,
                };
                let mut polynomial = |coefficients: &Value| {
                    let mut coefficients = coefficients.items()?.iter().rev().cloned();
                    let highest = coefficients.next().ok_or_else(Stop::undefined)?;
                    coefficients.try_fold(highest, |sum, next| {
                        let product = ops::INT_MUL.apply(cx, [sum, argument.clone()])?;
                        ops::INT_ADD.apply(cx, [product, next])
                    })
                };
                match &pieces[residue.count()?] {
                    Value::Data(tag, parts) => {
                        let operands = [polynomial(&parts[0])?, polynomial(&parts[1])?];
                        let is_rounded = *tag == Division::Rounded as u32;
                        (if is_rounded {
                            &ops::INT_EDIV
                        } else {
                            &ops::RAT_DIV
                        })
                        .apply(cx, operands)
                    }
                    piece => polynomial(piece),
                }
            }
            Value::Series(_) => cx
                .degree(&argument)
                .and_then(|own| cx.coefficient(function, own)),
            Value::Table(items) => {
                let (arguments, values) = items.split_at(items.len() / 2);
                if argument.is_beyond_fractions() {
                    for (own, value) in arguments.iter().zip(values) {
                        if cx.equal(own, &argument)? {
                            return Ok(value.clone());
                        }
                    }
                    return values
                        .get(arguments.len())
                        .cloned()
                        .ok_or_else(Stop::undefined);
                }
                let argument = cx.ground(argument)?;
                let position = arguments
                    .binary_search(&argument)
                    .unwrap_or(arguments.len());
                let missing = || Cause::Missing(items.clone(), argument).into();
                values.get(position).cloned().ok_or_else(missing)
            }
            _ => Err(Stop::undefined()),
        })
    }
}

impl<'a> Host<'a> for Machine<'a> {
    #[inline]
    fn apply(&mut self, function: &Value, argument: Value) -> Eval<Answer> {
        let Value::Closure(id, captured) = function else {
            return self.look_up(function, argument);
        };
        let (base, captured) = (self.stack.len(), Some(&**captured));
        let body = &self.runtime.function(*id).body;
        self.run_body(body, Frame { base, captured }, argument, base)
    }

    fn apply_once(&mut self, mut function: Value, argument: Value) -> Eval<Answer> {
        let floor = self.stack.len();
        let unpack =
            |own: &mut [Value]| self.stack.extend(own.iter_mut().rev().map(std::mem::take));
        if let Value::Closure(id, captured) = &mut function
            && captured.edit(unpack).is_some()
        {
            let (base, captured) = (self.stack.len(), None);
            let body = &self.runtime.function(*id).body;
            return self.run_body(body, Frame { base, captured }, argument, floor);
        }
        self.apply(&function, argument)
    }

    fn argument_type(&mut self, closure: &Value) -> Eval<Option<Answer>> {
        let Value::Closure(id, captured) = closure else {
            return Ok(None);
        };
        let domain = self.runtime.function(*id).domain.as_ref();
        domain
            .map(|code| self.run_closed_over(code, captured, &[]))
            .transpose()
    }

    fn scan(
        &mut self,
        domain: &Domain,
        goal: Goal,
        visitor: &mut Visitor<dyn Host<'a>>,
    ) -> Eval<Answer<Coverage>> {
        crate::solve::scan(self, domain, goal, &mut |m, value, tried| {
            visitor(m, value, tried)
        })
    }

    fn generate(&mut self, domain: &Domain, cap: Option<u64>) -> Eval<Answer<Option<Listing>>> {
        crate::solve::values(self, domain, cap)
    }

    fn cells(&mut self, domain: &Domain, set: Option<&Value>) -> Eval<Option<Vec<Cell>>> {
        crate::solve::cells(self, domain, set)
    }

    fn try_count(&mut self, domain: &Domain) -> Eval<Option<usize>> {
        let all = self.speculate(|machine| machine.compute(|cx| cx.list(domain, None)))?;
        Ok(all.filter(|all| all.complete).map(|all| all.values.len()))
    }

    fn cutoff(&self) -> usize {
        self.cutoff.tries()
    }

    /// A traced run measures what the kernel will do, which remembers no such thing.
    fn may_remember(&self) -> bool {
        !self.is_assuming() && self.runtime.trace.is_none()
    }

    fn caches(&self) -> &'a Caches {
        &self.runtime.caches
    }
}

impl<'a> Deref for Machine<'a> {
    type Target = Meter<'a>;

    fn deref(&self) -> &Meter<'a> {
        &self.meter
    }
}

impl<'a> DerefMut for Machine<'a> {
    fn deref_mut(&mut self) -> &mut Meter<'a> {
        &mut self.meter
    }
}
