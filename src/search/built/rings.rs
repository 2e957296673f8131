//! Small rings: polynomials modulo a number and a polynomial, which take in every finite field;
//! rings of 2 × 2 matrices; and products of these.

use std::sync::OnceLock;

use itertools::Itertools;

use super::LARGEST_ORDER;
use super::table::{Table, invariant};

pub struct Ring {
    pub add: Table,
    pub mul: Table,
}

impl Ring {
    pub fn zero(&self) -> usize {
        self.add.unit()
    }

    pub fn one(&self) -> usize {
        self.mul.unit()
    }

    /// Its elements are the lists of so many digits in base `modulus`, lowest first.
    fn on_digits(
        modulus: usize,
        length: usize,
        mul: impl Fn(&[usize], &[usize]) -> Vec<usize>,
    ) -> Self {
        let order = modulus.pow(length as u32);
        let all = (0..order)
            .map(|own| digits(own, modulus, length))
            .collect_vec();
        let number = |own: Vec<usize>| {
            own[..length]
                .iter()
                .rfold(0, |high, low| high * modulus + low % modulus)
        };
        let sum = |x: &[usize], y: &[usize]| x.iter().zip(y).map(|(a, b)| a + b).collect();
        Self {
            add: Table::new(order, |x, y| number(sum(&all[x], &all[y]))),
            mul: Table::new(order, |x, y| number(mul(&all[x], &all[y]))),
        }
    }

    /// The power of `X` that is as high as `lower` is long stands for that polynomial.
    fn polynomials(modulus: usize, lower: &[usize]) -> Self {
        let degree = lower.len();
        Self::on_digits(modulus, degree, |x, y| {
            let mut product = vec![0; 2 * degree];
            for (i, j) in (0..degree).cartesian_product(0..degree) {
                product[i + j] += x[i] * y[j];
            }
            for (high, i) in (degree..2 * degree).rev().cartesian_product(0..degree) {
                product[high - degree + i] += product[high] % modulus * lower[i];
            }
            product
        })
    }

    /// With three entries, the lower left one is 0.
    fn matrices(modulus: usize, entries: usize) -> Self {
        Self::on_digits(modulus, entries, |x, y| {
            let [[a, b, d, c], [e, f, h, g]] =
                [x, y].map(|own| [0, 1, 2, 3].map(|at| own.get(at).map_or(0, |own| *own)));
            vec![a * e + b * g, a * f + b * h, c * f + d * h, c * e + d * g]
        })
    }
}

fn digits(number: usize, base: usize, length: usize) -> Vec<usize> {
    (0..length as u32)
        .map(|at| number / base.pow(at) % base)
        .collect()
}

pub fn of_order(order: usize) -> &'static [Ring] {
    static RINGS: [OnceLock<Vec<Ring>>; LARGEST_ORDER + 1] = [const { OnceLock::new() }; _];
    RINGS[order].get_or_init(|| {
        let shapes = (2..=order).cartesian_product(1..=5usize);
        let shapes = shapes
            .filter(|(modulus, length)| modulus.pow(*length as u32) == order)
            .collect_vec();
        let polynomials = shapes.iter().rev().flat_map(|&(modulus, degree)| {
            (0..order).map(move |lower| Ring::polynomials(modulus, &digits(lower, modulus, degree)))
        });
        let matrices = shapes
            .iter()
            .filter(|(_, entries)| [3, 4].contains(entries));
        let matrices = matrices.map(|&(modulus, entries)| Ring::matrices(modulus, entries));
        let factors = (2..order).filter(|own| order.is_multiple_of(*own));
        let pairs = factors.flat_map(|own| {
            of_order(own)
                .iter()
                .cartesian_product(of_order(order / own))
        });
        let products = pairs.map(|(a, b)| Ring {
            add: a.add.times(&b.add),
            mul: a.mul.times(&b.mul),
        });
        let all = polynomials.chain(matrices).chain(products);
        all.unique_by(|own| invariant(&[&own.add, &own.mul]))
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_rings_and_every_field_is_among_them() {
        let mut fields = Vec::new();
        for ring @ Ring { add, mul } in (2..=LARGEST_ORDER).flat_map(of_order) {
            let all = 0..add.order;
            for (x, y, z) in itertools::iproduct!(all.clone(), all.clone(), all.clone()) {
                assert_eq!(mul.at(mul.at(x, y), z), mul.at(x, mul.at(y, z)));
                assert_eq!(mul.at(x, add.at(y, z)), add.at(mul.at(x, y), mul.at(x, z)));
                assert_eq!(mul.at(add.at(y, z), x), add.at(mul.at(y, x), mul.at(z, x)));
            }
            let is_unit = |x: &usize| all.clone().any(|y| mul.at(*x, y) == ring.one());
            fields.extend(
                (all.clone().filter(is_unit).count() + 1 == add.order).then_some(add.order),
            );
        }
        assert_eq!(
            fields,
            [
                2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19, 23, 25, 27, 29, 31, 32
            ]
        );
    }
}
