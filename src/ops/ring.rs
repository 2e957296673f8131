//! The rings over which polynomials, power series and matrices are native.

use dashu_base::{BitTest, ExtendedGcd};
use dashu_int::IBig;

use super::int::{add, euclidean_mod, mul, neg};
use super::rat::inverse;
use crate::domain::{Finsupps, Functions, Inductive, Integers, Rationals, Reals, unwrapped};
use crate::value::{Context, Domain, Eval, Stop, Value};

/// The exporter knows these by `Export/Native.lean`'s list too.
pub(super) const RINGS: &[&str] = &["Nat", "Int", "Rat", "Real", "Complex", "ZMod"];

#[derive(Clone, PartialEq)]
pub(super) enum Ring {
    /// `ℕ` too, which is never asked to subtract.
    Integers,
    Rationals,
    Reals,
    /// A value is its real and its imaginary part.
    Complex,
    /// With a positive modulus.
    Residues(Value),
}

impl Ring {
    /// The ring itself, or that of the coefficients or entries of a type's values.
    pub fn of(cx: &mut Context, domain: &Value) -> Eval<Self> {
        let domain: Domain = unwrapped(cx, domain.as_domain()?)?;
        let functions = domain
            .of_kind::<Functions>()
            .or(domain.of_kind().map(|own: &Finsupps| &own.functions));
        Ok(match domain.of_kind() {
            Some(Integers(own)) => own.high.as_ref().map_or(Self::Integers, |last| {
                Self::Residues((last + IBig::ONE).into())
            }),
            _ if let Some(functions) = functions => Self::of(cx, &functions.results)?,
            _ if let Some(Rationals) = domain.of_kind() => Self::Rationals,
            _ if let Some(Reals) = domain.of_kind() => Self::Reals,
            _ if domain.of_kind::<Inductive>().is_some() => Self::Complex,
            _ => return Err(Stop::undefined()),
        })
    }

    /// The image of a real number that the ring has.
    pub fn cast(&self, cx: &mut Context, number: Value) -> Eval {
        match self {
            Self::Complex => Ok(Value::tuple(vec![number, Value::Int(0)])),
            Self::Residues(modulus) => euclidean_mod(cx, &[number, modulus.clone()]),
            _ => Ok(number),
        }
    }

    pub fn zero(&self) -> Value {
        match self {
            Self::Complex => Value::tuple(vec![Value::Int(0); 2]),
            _ => Value::Int(0),
        }
    }

    pub fn one(&self, cx: &mut Context) -> Eval {
        self.cast(cx, Value::Int(1))
    }

    pub fn is_zero(&self, cx: &mut Context, x: &Value) -> Eval<bool> {
        cx.equal(x, &self.zero())
    }

    /// The operation on the real parts and on the imaginary parts, or on the numbers themselves.
    fn by_parts(&self, cx: &mut Context, operation: super::Reader, args: &[Value]) -> Eval {
        if *self != Self::Complex {
            return operation(cx, args).and_then(|own| self.cast(cx, own));
        }
        let parts = cx.map(0..2, |cx, at| {
            let parts: Vec<_> = args
                .iter()
                .map(|own| own.field(at).cloned())
                .collect::<Eval<_>>()?;
            operation(cx, &parts)
        });
        Ok(Value::tuple(parts?))
    }

    pub fn add(&self, cx: &mut Context, a: &Value, b: &Value) -> Eval {
        self.by_parts(cx, add, &[a.clone(), b.clone()])
    }

    pub fn neg(&self, cx: &mut Context, x: &Value) -> Eval {
        self.by_parts(cx, neg, std::slice::from_ref(x))
    }

    pub fn mul(&self, cx: &mut Context, a: &Value, b: &Value) -> Eval {
        cx.spend(2)?;
        if *self != Self::Complex {
            return self.by_parts(cx, mul, &[a.clone(), b.clone()]);
        }
        let turned = Value::tuple(vec![neg(cx, &[b.field(1)?.clone()])?, b.field(0)?.clone()]);
        let [first, second] = [(0, b), (1, &turned)].map(|(at, own)| {
            self.by_parts(
                cx,
                mul,
                &[Value::tuple(vec![a.field(at)?.clone(); 2]), own.clone()],
            )
        });
        self.add(cx, &first?, &second?)
    }

    /// `sum + a * b`
    pub fn add_product(&self, cx: &mut Context, sum: &Value, a: &Value, b: &Value) -> Eval {
        let product = self.mul(cx, a, b)?;
        self.add(cx, sum, &product)
    }

    /// That of what is no unit is 0.
    pub fn unit_inverse(&self, cx: &mut Context, x: &Value) -> Eval {
        let is_unit = match self {
            Self::Integers => matches!(x, Value::Int(1 | -1)),
            Self::Residues(modulus) => {
                super::NAT_GCD.apply(cx, [x.clone(), modulus.clone()])? == Value::Int(1)
            }
            _ => true,
        };
        if is_unit {
            self.inverse(cx, x)
        } else {
            Ok(self.zero())
        }
    }

    /// That of 0 is 0, and that of an integer is a fraction. A residue must be 0 or a unit.
    pub fn inverse(&self, cx: &mut Context, x: &Value) -> Eval {
        match self {
            Self::Residues(_) if *x == Value::Int(0) => Ok(Value::Int(0)),
            Self::Residues(modulus) => {
                cx.charge_gcd(modulus.bits());
                match x.integer()?.gcd_ext(modulus.integer()?) {
                    (common, factor, _) if common.is_one() => self.cast(cx, factor.into()),
                    _ => Err(Stop::unsupported("a division by a residue that is no unit")),
                }
            }
            Self::Complex => {
                let conjugate =
                    Value::tuple(vec![x.field(0)?.clone(), neg(cx, &[x.field(1)?.clone()])?]);
                let norm = self.mul(cx, x, &conjugate)?;
                let scale = inverse(cx, &[norm.field(0)?.clone()])?;
                self.by_parts(cx, mul, &[conjugate, Value::tuple(vec![scale; 2])])
            }
            _ => inverse(cx, std::slice::from_ref(x)),
        }
    }
}

/// A power by repeated squaring.
pub(super) fn power<T: Clone>(
    cx: &mut Context,
    one: T,
    base: &T,
    exponent: &Value,
    mul: impl Fn(&mut Context, &T, &T) -> Eval<T>,
) -> Eval<T> {
    let exponent = exponent.natural()?;
    let Some(highest) = exponent.bit_len().checked_sub(1) else {
        return Ok(one);
    };
    (0..highest).rev().try_fold(base.clone(), |result, bit| {
        let square = mul(cx, &result, &result)?;
        if exponent.bit(bit) {
            mul(cx, &square, base)
        } else {
            Ok(square)
        }
    })
}
