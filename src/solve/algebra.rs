//! Shows that a quantifier over infinitely many integers has no witness, by algebra.
//!
//! The proposition is evaluated with a polynomial for each number. Where a comparison or a remainder
//! is not plain from the coefficients, it is evaluated again for each of a few substitutions that
//! together cover all values. For `∀ a b, a ≤ b → 2 * a ≤ 2 * b`, these are `b = a + d` and
//! `a = b + 1 + d`. That settles `Monotone`, `Injective` and the like on the functions that are tried,
//! and conditions that are periodic.

use std::rc::Rc;

use dashu_int::IBig;

use super::polynomial::{Polynomial, Variable};
use crate::domain::{Division, Integers};
use crate::eval::{Code, Machine, Place, Quantify, Source};
use crate::ops::{Inline, Op, Transfer};
use crate::value::{Answer, Eval, FunctionId, Host, Interval, Stop, Value};

const NODE_COST: u64 = 200;
/// The nodes that one proof may evaluate, and the cases that it may open within one another.
const FUEL: u32 = 20_000;
const DEEPEST: u32 = 48;
const LARGEST_MODULUS: u8 = 64;
const LARGEST_EXPONENT: usize = 8;
const MOST_TERMS: usize = 64;

#[derive(Clone)]
enum Form {
    Known(Value),
    Number(Polynomial),
    Closure(FunctionId, Rc<[Form]>),
}

/// Why an evaluation has no value.
enum Block {
    /// It would get further under each of these substitutions, which cover all cases.
    Cases(Vec<(Variable, Polynomial)>),
    Stuck,
    Stop(Stop),
}

impl From<Stop> for Block {
    fn from(stop: Stop) -> Self {
        if stop.is_recoverable() {
            Self::Stuck
        } else {
            Self::Stop(stop)
        }
    }
}

type Step<T = Form> = Result<T, Block>;

impl From<Polynomial> for Form {
    fn from(own: Polynomial) -> Self {
        own.as_constant()
            .map_or(Form::Number(own), |number| Form::Known(number.into()))
    }
}

impl Form {
    fn truth(&self) -> Step<bool> {
        match self {
            Form::Known(value) => Ok(value.as_bool()?),
            _ => Err(Block::Stuck),
        }
    }

    fn number(&self) -> Step<Polynomial> {
        match self {
            Form::Known(value) => Ok(Polynomial::constant(value.integer()?)),
            Form::Number(own) if own.terms().count() <= MOST_TERMS => Ok(own.clone()),
            _ => Err(Block::Stuck),
        }
    }

    fn replace(&self, variable: Variable, by: &Polynomial) -> Self {
        match self {
            Form::Known(_) => self.clone(),
            Form::Number(own) => own.replace(variable, by).into(),
            Form::Closure(id, parts) => Form::Closure(
                *id,
                parts.iter().map(|own| own.replace(variable, by)).collect(),
            ),
        }
    }
}

fn all_known(forms: &[Form]) -> Option<Vec<Value>> {
    let known = |form: &Form| match form {
        Form::Known(value) => Some(value.clone()),
        _ => None,
    };
    forms.iter().map(known).collect()
}

/// Whether `a ≤ b`.
fn is_at_most(a: &Polynomial, b: &Polynomial) -> Step<bool> {
    let (gap, one) = (b.minus(a), Polynomial::constant(1));
    if gap.is_natural() || a.minus(b).minus(&one).is_natural() {
        return Ok(gap.is_natural());
    }
    // A variable that stands alone in its term has the most say in the sign.
    let variable = |is_positive: bool| {
        let terms = gap
            .terms()
            .filter(|(own, factor)| !own.is_empty() && (**factor > IBig::ZERO) == is_positive);
        terms
            .min_by_key(|(own, _)| own.first() != own.last())
            .map(|(own, _)| own[0])
    };
    let of = Polynomial::variable;
    Err(Block::Cases(match (variable(true), variable(false)) {
        (Some(x), Some(y)) if x != y => {
            vec![(x, of(x).plus(&of(y))), (y, of(x).plus(&of(y)).plus(&one))]
        }
        (Some(x), _) | (_, Some(x)) => vec![(x, Polynomial::default()), (x, of(x).plus(&one))],
        (None, None) => return Err(Block::Stuck),
    }))
}

fn are_equal(a: &Polynomial, b: &Polynomial) -> Step<bool> {
    Ok(is_at_most(a, b)? && is_at_most(b, a)?)
}

fn divide(dividend: &Polynomial, divisor: &Polynomial) -> Step<(Polynomial, Polynomial)> {
    let modulus = divisor
        .as_constant()
        .filter(|own| *own > IBig::ZERO)
        .ok_or(Block::Stuck)?;
    dividend
        .divide(&modulus)
        .map_err(|x| match u8::try_from(&modulus) {
            Ok(count @ ..=LARGEST_MODULUS) => {
                let multiple = Polynomial::variable(x).times(divisor);
                Block::Cases(
                    (0..count)
                        .map(|rest| (x, multiple.plus(&Polynomial::constant(rest))))
                        .collect(),
                )
            }
            _ => Block::Stuck,
        })
}

fn operate(op: &Op, args: &[Form]) -> Step {
    let [a, b] = [0, 1].map(|at| args.get(at).map_or(Ok(Polynomial::default()), Form::number));
    let (a, b, zero) = (a?, b?, Polynomial::default());
    let truth = |own: bool| Ok(Form::Known(own.into()));
    let larger = |a: Polynomial, b: Polynomial| Step::Ok(if is_at_most(&a, &b)? { b } else { a });
    Ok(Form::from(match op.transfer {
        Transfer::Cast => a,
        Transfer::Add => a.plus(&b),
        Transfer::Sub => a.minus(&b),
        Transfer::Monus => larger(zero, a.minus(&b))?,
        Transfer::Mul => a.times(&b),
        Transfer::Neg => zero.minus(&a),
        Transfer::Abs => larger(zero.minus(&a), a)?,
        Transfer::Max => larger(a, b)?,
        Transfer::Min => a.plus(&b).minus(&larger(a, b)?),
        Transfer::Div => divide(&a, &b)?.0,
        Transfer::Mod => divide(&a, &b)?.1,
        Transfer::Pow
            if let Some(Ok(count @ ..=LARGEST_EXPONENT)) = b.as_constant().map(usize::try_from) =>
        {
            (0..count).try_fold(Polynomial::constant(1), |power, _| {
                Form::from(power.times(&a)).number()
            })?
        }
        Transfer::Eq => return truth(are_equal(&a, &b)?),
        Transfer::Le => return truth(is_at_most(&a, &b)?),
        Transfer::Lt => return truth(!is_at_most(&b, &a)?),
        Transfer::Dvd => return truth(divide(&b, &a)?.1 == zero),
        _ => match op.inline {
            Inline::ToNat => larger(zero, a)?,
            parity @ (Inline::Even | Inline::Odd) => {
                return truth(
                    (divide(&a, &Polynomial::constant(2))?.1 == zero) == (parity == Inline::Even),
                );
            }
            _ => return Err(Block::Stuck),
        },
    }))
}

struct Prover<'p, 'a> {
    machine: &'p mut Machine<'a>,
    variables: Variable,
    fuel: u32,
}

/// Whether the predicate is surely `!want` on the whole interval.
pub fn has_no_witness(
    machine: &mut Machine,
    predicate: &Value,
    want: bool,
    interval: &Interval,
) -> Eval<bool> {
    let mut prover = Prover {
        machine,
        variables: 0,
        fuel: FUEL,
    };
    match prover.rule_out_all(&Form::Known(predicate.clone()), want, interval, None) {
        Ok(()) => Ok(true),
        Err(Block::Cases(_) | Block::Stuck) => Ok(false),
        Err(Block::Stop(stop)) => Err(stop),
    }
}

impl Prover<'_, '_> {
    /// With a limit, only the numbers below it count.
    fn rule_out_all(
        &mut self,
        predicate: &Form,
        want: bool,
        interval: &Interval,
        limit: Option<Form>,
    ) -> Step<()> {
        self.variables += 1;
        let x = Polynomial::variable(self.variables);
        let upwards = |low: &IBig| Polynomial::constant(low.clone()).plus(&x);
        let downwards = |high: &IBig| Polynomial::constant(high.clone()).minus(&x);
        let rays = match (&interval.low, &interval.high) {
            (Some(low), _) => vec![upwards(low)],
            (None, Some(high)) => vec![downwards(high)],
            (None, None) => vec![upwards(&IBig::ZERO), downwards(&IBig::NEG_ONE)],
        };
        let last = interval.high.as_ref().filter(|_| interval.low.is_some());
        let limit = limit.or(last.map(|high| Form::Known((high + IBig::ONE).into())));
        rays.into_iter()
            .try_for_each(|ray| self.rule_out(predicate, want, ray.into(), limit.clone(), 0))
    }

    /// The substitutions may be for variables further out, as it is ruled out under each.
    fn rule_out(
        &mut self,
        predicate: &Form,
        want: bool,
        x: Form,
        limit: Option<Form>,
        depth: u32,
    ) -> Step<()> {
        let is_beyond = limit
            .as_ref()
            .map_or(Ok(false), |own| is_at_most(&own.number()?, &x.number()?));
        match is_beyond
            .and_then(|own| Ok(own || self.apply(predicate, x.clone())?.truth()? != want))
        {
            Ok(true) => Ok(()),
            Err(Block::Cases(cases)) if depth < DEEPEST => {
                cases.iter().try_for_each(|(variable, by)| {
                    let [predicate, x] = [predicate, &x].map(|own| own.replace(*variable, by));
                    let limit = limit.as_ref().map(|own| own.replace(*variable, by));
                    self.burn()?;
                    self.rule_out(&predicate, want, x, limit, depth + 1)
                })
            }
            Err(stop @ Block::Stop(_)) => Err(stop),
            _ => Err(Block::Stuck),
        }
    }

    fn burn(&mut self) -> Step<()> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Block::Stuck)?;
        self.machine.charge(NODE_COST);
        Ok(self.machine.spend(2).map_err(Stop::from)?)
    }

    fn concretely(&mut self, work: impl FnOnce(&mut Machine) -> Eval<Answer>) -> Step {
        self.machine
            .speculate(work)?
            .map(Form::Known)
            .ok_or(Block::Stuck)
    }

    fn apply(&mut self, function: &Form, argument: Form) -> Step {
        let (id, captured) = match (function, &argument) {
            (Form::Closure(id, captured), _) => (*id, captured.to_vec()),
            (Form::Known(function), Form::Known(argument)) => {
                return self.concretely(|machine| machine.apply(function, argument.clone()));
            }
            (Form::Known(Value::Closure(id, captured)), _) => {
                (*id, captured.iter().cloned().map(Form::Known).collect())
            }
            (Form::Known(function), _) => return look_up(function, &argument.number()?),
            (Form::Number(_), _) => return Err(Block::Stuck),
        };
        self.eval(
            &self.machine.runtime.function(id).body,
            &mut vec![argument],
            &captured,
        )
    }

    fn eval_all(
        &mut self,
        codes: &[Code],
        slots: &mut Vec<Form>,
        captured: &[Form],
    ) -> Step<Vec<Form>> {
        codes
            .iter()
            .map(|code| self.eval(code, slots, captured))
            .collect()
    }

    fn eval(&mut self, code: &Code, slots: &mut Vec<Form>, captured: &[Form]) -> Step {
        self.burn()?;
        stacker::maybe_grow(1 << 20, 8 << 20, || self.eval_node(code, slots, captured))
    }

    fn eval_node(&mut self, code: &Code, slots: &mut Vec<Form>, captured: &[Form]) -> Step {
        let read = |place: &Place| match *place {
            Place::Slot(at) => slots[at].clone(),
            Place::Captured(at) => captured[at].clone(),
        };
        let field = |form: Form, at: &usize| match form {
            Form::Known(value) => Ok(Form::Known(value.field(*at)?.clone())),
            _ => Err(Block::Stuck),
        };
        Ok(match code {
            Code::Const(value) => Form::Known(value.clone()),
            Code::Read(place) => read(place),
            Code::Take(place, path) => path.iter().try_fold(read(place), field)?,
            Code::Field(at, value) => field(self.eval(value, slots, captured)?, at)?,
            // Its own `let`s have their slots after those of the frame.
            Code::Once(_) => {
                self.concretely(|machine| machine.run(code, &vec![Value::Unit; slots.len()]))?
            }
            Code::Op(op, args) => {
                let args = self.eval_all(args, slots, captured)?;
                match all_known(&args) {
                    Some(mut values) => self.concretely(|machine| op.run(machine, &mut values))?,
                    None => operate(op, &args)?,
                }
            }
            Code::Call(callee, args) => {
                let (mut args, runtime) =
                    (self.eval_all(args, slots, captured)?, self.machine.runtime);
                match (
                    all_known(&args),
                    runtime.program.recursion[callee.index()].group,
                ) {
                    (Some(values), _) => {
                        self.concretely(|machine| machine.call(*callee, values))?
                    }
                    (None, None) => self.eval(runtime.body(*callee), &mut args, &[])?,
                    (None, Some(_)) => return Err(Block::Stuck),
                }
            }
            Code::Apply(parts) => {
                let function = self.eval(&parts[0], slots, captured)?;
                let argument = self.eval(&parts[1], slots, captured)?;
                self.apply(&function, argument)?
            }
            Code::Closure(id, parts) => {
                let parts = self.eval_all(parts, slots, captured)?;
                match all_known(&parts) {
                    Some(values) => Form::Known(Value::Closure(*id, values.into())),
                    None => Form::Closure(*id, parts.into()),
                }
            }
            Code::Let(parts) => {
                let value = self.eval(&parts[0], slots, captured)?;
                slots.push(value);
                let result = self.eval(&parts[1], slots, captured);
                slots.pop();
                result?
            }
            Code::If(parts) => {
                let test = self.eval(&parts[0], slots, captured)?.truth()?;
                self.eval(&parts[if test { 1 } else { 2 }], slots, captured)?
            }
            Code::Junction(decisive, sides) => match self.eval(&sides[0], slots, captured)? {
                left if left.truth()? == *decisive => left,
                _ => self.eval(&sides[1], slots, captured)?,
            },
            Code::Not(inner) => Form::Known((!self.eval(inner, slots, captured)?.truth()?).into()),
            Code::Quantify(quantify) => self.quantifier(quantify, slots, captured)?,
            Code::Make(..) | Code::Match(..) | Code::Inductive(..) | Code::Stop(_) => {
                return Err(Block::Stuck);
            }
        })
    }

    fn quantifier(
        &mut self,
        quantify: &Quantify,
        slots: &mut Vec<Form>,
        captured: &[Form],
    ) -> Step {
        let (interval, limit) = match &quantify.source {
            Source::Below(limit) => (
                Interval::naturals(),
                Some(self.eval(limit, slots, captured)?),
            ),
            Source::Domain(domain) => match &self.eval(domain, slots, captured)? {
                Form::Known(Value::Domain(own)) if let Some(Integers(interval)) = own.of_kind() => {
                    (interval.clone(), None)
                }
                _ => return Err(Block::Stuck),
            },
            Source::Elements(..) => return Err(Block::Stuck),
        };
        let predicate = self.eval(&quantify.predicate, slots, captured)?;
        self.rule_out_all(&predicate, quantify.decisive, &interval, limit)?;
        Ok(Form::Known((!quantify.decisive).into()))
    }
}

/// Applies a function that is almost constant, or is a quasi-polynomial.
fn look_up(function: &Value, x: &Polynomial) -> Step {
    if let Value::Quasi(pieces) = function {
        let residue = divide(x, &Polynomial::constant(pieces.len()))?
            .1
            .as_constant()
            .ok_or(Block::Stuck)?;
        let polynomial = |coefficients: &Value| {
            coefficients
                .items()?
                .iter()
                .try_rfold(Polynomial::default(), |sum, own| {
                    Step::Ok(sum.times(x).plus(&Polynomial::constant(own.integer()?)))
                })
        };
        return match &pieces[Value::from(residue).count()?] {
            Value::Data(tag, parts) if *tag == Division::Rounded as u32 => {
                Ok(divide(&polynomial(&parts[0])?, &polynomial(&parts[1])?)?
                    .0
                    .into())
            }
            Value::Data(..) => Err(Block::Stuck),
            piece if let [constant] = piece.items()? => Ok(Form::Known(constant.clone())),
            piece => Ok(polynomial(piece)?.into()),
        };
    }
    let Some((entries, Some(otherwise))) = function.entries() else {
        return Err(Block::Stuck);
    };
    for (argument, result) in entries {
        if are_equal(x, &Polynomial::constant(argument.integer()?))? {
            return Ok(Form::Known(result));
        }
    }
    Ok(Form::Known(otherwise))
}
