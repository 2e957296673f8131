//! Real numbers. Format 1 exported their field operations as those of `ℚ`.

use dashu_ratio::RBig;

use super::int::{add, mul, neg, pow};
use super::logic::{at_most, less};
use super::rat::*;
use super::{Junk, Transfer, identity, op};
use crate::limits::Limit;
use crate::real::Real;
use crate::value::{Context, Eval, Value};

operations![
    REAL_ZERO = op("Real.zero", sig!(Real), |_, _| Ok(Value::Int(0))),
    REAL_ONE = op("Real.one", sig!(Real), |_, _| Ok(Value::Int(1))),
    REAL_ADD = op("Real.add", sig!(Real -> Real -> Real), add)
        .formerly(&RAT_ADD)
        .transfer(Transfer::Add)
        .cheap(),
    REAL_MUL = op("Real.mul", sig!(Real -> Real -> Real), mul)
        .formerly(&RAT_MUL)
        .transfer(Transfer::Mul)
        .cheap(),
    REAL_NEG = op("Real.neg", sig!(Real -> Real), neg)
        .formerly(&RAT_NEG)
        .transfer(Transfer::Neg),
    REAL_INV = op("Real.inv", sig!(Real -> Real), inverse)
        .internal()
        .also(&["Real.inv'"])
        .formerly(&RAT_INV)
        .junk(&[Junk::DivisionByZero]),
    REAL_LE = op("Real.le", sig!(Real -> Real -> Prop), at_most)
        .formerly(&RAT_LE)
        .transfer(Transfer::Le)
        .cheap(),
    REAL_LT = op("Real.lt", sig!(Real -> Real -> Prop), less)
        .formerly(&RAT_LT)
        .transfer(Transfer::Lt),
    REAL_CAST = op("Real.cast", sig!(Rat -> A), identity)
        .instance_of(
            &[
                "NatCast.natCast",
                "IntCast.intCast",
                "RatCast.ratCast",
                "NNRatCast.nnratCast"
            ],
            &["Real"]
        )
        .transfer(Transfer::Cast),
    REAL_PI = op("Real.pi", sig!(Real), |_, _| Ok(Real::pi().into())),
    REAL_SQRT = op("Real.sqrt", sig!(Real -> Real), |cx, a| cx.on_reals(
        a,
        |own, [x]| own.sqrt(x),
        |[x]| x.max(0.0).sqrt()
    ))
    .transfer(Transfer::Increasing { unbounded: false }),
    REAL_EXP = op("Real.exp", sig!(Real -> Real), exp),
    REAL_LOG = op("Real.log", sig!(Real -> Real), |cx, a| {
        cx.on_reals(
            a,
            |own, [x]| own.log(x),
            |[x]| if x == 0.0 { x } else { x.abs().ln() },
        )
    }),
    REAL_RPOW = op("Real.rpow", sig!(Real -> Real -> Real), |cx, a| {
        match a[1].natural() {
            Ok(_) => pow(cx, a),
            Err(_) => cx.on_reals(a, |own, [x, y]| own.rpow(x, y), float_power),
        }
    }),
    REAL_SIN = op("Real.sin", sig!(Real -> Real), sin),
    REAL_COS = op("Real.cos", sig!(Real -> Real), cos),
    REAL_TAN = op("Real.tan", sig!(Real -> Real), |cx, a| {
        let (sine, cosine) = (sin(cx, a)?, cos(cx, a)?);
        RAT_DIV.apply(cx, [sine, cosine])
    }),
    REAL_ARCSIN = op("Real.arcsin", sig!(Real -> Real), |cx, a| cx.on_reals(
        a,
        |own, [x]| own.arcsin(x),
        |[x]| x.clamp(-1.0, 1.0).asin()
    )),
    REAL_ARCTAN = op("Real.arctan", sig!(Real -> Real), |cx, a| cx.on_reals(
        a,
        |own, [x]| own.arctan(x),
        |[x]| x.atan()
    )),
    REAL_GAMMA = op("Real.Gamma", sig!(Real -> Real), |cx, a| match a[0] {
        Value::Approximate(x) => {
            let near = RBig::try_from(x).map_err(|_| Limit::NumberSize)?.into();
            let value = cx.calculate(|own| own.gamma(&near))?;
            Ok(Value::Approximate(cx.approximate(&value.into())?))
        }
        _ => cx.on_reals(a, |own, [x]| own.gamma(x), |_| f64::NAN),
    }),
    ENNREAL_INV = op("ENNReal.inv", sig!(A -> A), |cx, a| {
        // As an `Option`, in which `none` is infinity.
        let finite = |number| Value::Data(1, vec![number].into());
        Ok(match a[0].parts().next() {
            None => finite(Value::Int(0)),
            Some(own) if cx.equal(own, &Value::Int(0))? => Value::Data(0, Vec::new().into()),
            Some(own) => finite(inverse(cx, std::slice::from_ref(own))?),
        })
    })
    .instance_of(&["Inv.inv"], &["ENNReal"]),
    COMPLEX_EXP = op("Complex.exp", sig!(Complex -> Complex), |cx, a| {
        let (size, angle) = (
            exp(cx, &[a[0].field(0)?.clone()])?,
            [a[0].field(1)?.clone()],
        );
        let parts = [cos(cx, &angle)?, sin(cx, &angle)?];
        Ok(Value::tuple(
            cx.map(parts, |cx, own| mul(cx, &[size.clone(), own]))?,
        ))
    }),
];

fn exp(cx: &mut Context, args: &[Value]) -> Eval {
    cx.on_reals(args, |own, [x]| own.exp(x), |[x]| x.exp())
}

fn sin(cx: &mut Context, args: &[Value]) -> Eval {
    cx.on_reals(
        args,
        |own, [x]| own.sin_cos(x).map(|[sine, _]| sine),
        |[x]| x.sin(),
    )
}

fn cos(cx: &mut Context, args: &[Value]) -> Eval {
    cx.on_reals(
        args,
        |own, [x]| own.sin_cos(x).map(|[_, cosine]| cosine),
        |[x]| x.cos(),
    )
}

fn float_power([x, y]: [f64; 2]) -> f64 {
    match x {
        0.0 => f64::from(y == 0.0),
        ..0.0 => (-x).powf(y) * (std::f64::consts::PI * y).cos(),
        _ => x.powf(y),
    }
}
