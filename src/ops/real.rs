//! Real numbers, as far as they stay rational. Format 1 exported these as operations on `ℚ`.

use super::int::{add, mul, neg};
use super::logic::{at_most, less};
use super::rat::*;
use super::{Junk, Transfer, identity, op};
use crate::value::Value;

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
    REAL_INV = op("Real.inv", sig!(Real -> Real), |_, a| inverse(&a[0]))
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
];
