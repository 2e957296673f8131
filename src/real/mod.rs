//! Exact real numbers.
//!
//! A [`Real`] is a sum of products of powers of *atoms*, such as `2`, `π`, `log 3`, the root of a
//! polynomial or another sum. Arithmetic brings it to a normal form, in which most identities are
//! plain: `√2 * √2` is `2`, and `log 32 / log 4` is `5 / 2`. Its sign comes from enclosures at rising
//! precision. Those never show that it is 0: that takes the normal form, or for an algebraic number a
//! bound on how near to 0 it could otherwise be.
//!
//! An atom may also be an unknown. Evaluating a proposition on one shows which signs it depends on,
//! and so which equations to solve.

mod angles;
mod arithmetic;
mod eliminate;
mod enclose;
mod enclosure;
mod form;
mod identities;
mod powers;
mod print;
mod roots;
mod separation;
mod sign;
#[cfg(test)]
mod tests;
mod unknown;
mod zeros;

pub use form::Real;
pub use sign::Signs;
pub use unknown::{Fact, Guide, Inquiry};
pub use zeros::Zeros;

use crate::limits::{Limit, Meter};

/// Why a calculation has no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Limit(Limit),
    /// It needs the value of an unknown.
    Unknown,
}

impl From<Limit> for Obstacle {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

const TOO_LARGE: Obstacle = Obstacle::Limit(Limit::NumberSize);

pub type Work<T = Real> = Result<T, Obstacle>;

pub struct Calculator<'c, 'a> {
    meter: &'c mut Meter<'a>,
    /// False once a number was taken for 0 only because many of its digits are.
    pub exact: bool,
    /// The most bits that it computes to show that an algebraic number is 0.
    pub most_bits: usize,
}

impl<'c, 'a> Calculator<'c, 'a> {
    pub fn new(meter: &'c mut Meter<'a>) -> Self {
        Self {
            meter,
            exact: true,
            most_bits: 1 << 17,
        }
    }
}
