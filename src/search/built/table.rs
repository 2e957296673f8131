//! The table of a binary operation.

use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::value::Value;

#[derive(Clone)]
pub struct Table {
    pub order: usize,
    cells: Vec<u8>,
}

impl Table {
    pub fn new(order: usize, operation: impl Fn(usize, usize) -> usize) -> Self {
        let pairs = (0..order).cartesian_product(0..order);
        let cells = pairs.map(|(x, y)| operation(x, y) as u8).collect();
        Self { order, cells }
    }

    pub fn at(&self, x: usize, y: usize) -> usize {
        self.cells[x * self.order + y].into()
    }

    /// The operation on pairs, of which `(x, y)` is the number `x * other.order + y`.
    pub fn times(&self, other: &Self) -> Self {
        let base = other.order;
        Self::new(self.order * base, |x, y| {
            self.at(x / base, y / base) * base + other.at(x % base, y % base)
        })
    }

    pub fn unit(&self) -> usize {
        let is_unit = |e: &usize| (0..self.order).all(|x| self.at(*e, x) == x);
        (0..self.order).find(is_unit).unwrap_or(0)
    }

    pub fn to_value(&self) -> Value {
        let row = |row: &[u8]| {
            Value::Vector(
                row.iter()
                    .map(|own| Value::Int((*own).into()))
                    .collect_vec()
                    .into(),
            )
        };
        Value::Vector(self.cells.chunks(self.order).map(row).collect_vec().into())
    }
}

/// A number that is the same for isomorphic structures. Each element is coloured by the number of its
/// powers, and then by how it stands to elements of each colour, until that has had time to settle. Two
/// that differ could get the same number, which would only lose a model; the tests count the groups.
pub fn invariant(tables: &[&Table]) -> u64 {
    let order = tables[0].order;
    let mix = |parts: &[u64]| {
        FxBuildHasher
            .hash_one(parts)
            .rotate_left(23)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let powers = |own: &Table, x: usize| {
        std::iter::successors(Some(x), |power| Some(own.at(*power, x)))
            .take(order)
            .unique()
            .count() as u64
    };
    let mut colours = (0..order)
        .map(|x| mix(&tables.iter().map(|own| powers(own, x)).collect_vec()))
        .collect_vec();
    for _ in 0..4 {
        let stance = |x: usize, y: usize| {
            tables.iter().fold(colours[y], |before, own| {
                let (xy, square) = (own.at(x, y), own.at(y, y));
                let facts = [
                    xy == own.at(y, x),
                    square == x,
                    xy == y,
                    square == own.at(x, x),
                    own.at(xy, x) == y,
                ];
                let facts = facts
                    .into_iter()
                    .fold(0, |all, own| 2 * all + u64::from(own));
                let mixed = mix(&[before, facts, colours[xy], colours[own.at(x, x)]]);
                mixed ^ (mixed >> 29)
            })
        };
        colours = (0..order)
            .map(|x| {
                (0..order)
                    .map(|y| stance(x, y))
                    .fold(colours[x], u64::wrapping_add)
            })
            .collect();
    }
    colours.sort_unstable();
    mix(&colours)
}
