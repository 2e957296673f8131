//! Models that are built, because a search of tables would never reach them.
//!
//! Each is only the tables of its binary operations. The solver finds the unit, the inverses and the
//! like from the laws, which also reject a model that does not fit. So no class is known by name.

mod groups;
mod rings;
mod table;

use itertools::Itertools;

use crate::solve::Seed;
use table::Table;

pub const LARGEST_ORDER: usize = 32;
/// `a * x + b * y + c` is tried in rings up to this order, and in integers modulo a prime.
const LARGEST_LINEAR: usize = 9;
const PRIMES: [usize; 4] = [11, 13, 17, 19];

/// The models for a claim with so many binary operations, of orders above `searched`.
pub fn models(operations: usize, searched: usize) -> impl Iterator<Item = Seed> {
    let orders =
        move |needed: usize| (searched + 1..=LARGEST_ORDER).filter(move |_| operations >= needed);
    // A class may have its sum before its product, or after.
    let both = |ring: &rings::Ring| {
        [
            vec![ring.add.clone(), ring.mul.clone()],
            vec![ring.mul.clone(), ring.add.clone()],
        ]
    };
    let rings = orders(2).flat_map(rings::of_order).flat_map(both);
    let groups = orders(1).flat_map(groups::of_order).cloned();
    let monoids = orders(1)
        .flat_map(rings::of_order)
        .map(|ring| ring.mul.clone());
    let linear = orders(1).flat_map(linear_magmas);
    let single = groups.chain(monoids).chain(linear).map(|table| vec![table]);
    rings.chain(single).map(|tables| Seed {
        order: tables[0].order,
        tables: tables.iter().map(Table::to_value).collect(),
    })
}

/// Laws of one operation that have no small model mostly have a linear one.
fn linear_magmas(order: usize) -> impl Iterator<Item = Table> {
    let is_tried = order <= LARGEST_LINEAR || PRIMES.contains(&order);
    let over_rings = rings::of_order(order)
        .iter()
        .filter(move |_| is_tried)
        .flat_map(move |ring| {
            let factors = (0..order)
                .cartesian_product(0..order)
                .cartesian_product([ring.zero(), ring.one()]);
            factors.map(move |((a, b), c)| {
                Table::new(order, |x, y| {
                    ring.add
                        .at(ring.add.at(ring.mul.at(a, x), ring.mul.at(b, y)), c)
                })
            })
        });
    let on_planes = [2, 3]
        .into_iter()
        .filter(move |p| p * p == order)
        .flat_map(move |p| {
            let matrices = (0..order).cartesian_product(0..order);
            matrices
                .clone()
                .cartesian_product(matrices)
                .map(move |((a, b), (c, d))| {
                    // A vector and a row of a matrix are both two digits in base `p`.
                    let dot = move |row: usize, x: usize| row / p * (x / p) + row % p * (x % p);
                    Table::new(order, |x, y| {
                        (dot(a, x) + dot(c, y)) % p * p + (dot(b, x) + dot(d, y)) % p
                    })
                })
        });
    over_rings.chain(on_planes)
}
