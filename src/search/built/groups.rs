//! All groups of small order.
//!
//! A group of order below 60 is solvable, so it has a normal subgroup `N` of some prime index `p`.
//! It is then given by an element `t` outside `N`: conjugation by `t` is an automorphism `σ` of `N`,
//! and `t ^ p` is an element `a` of `N`. Any `σ` and `a` will do for which `σ a = a` and `σ ^ p` is
//! conjugation by `a`.

use std::sync::OnceLock;

use itertools::Itertools;

use super::LARGEST_ORDER;
use super::table::{Table, invariant};
use crate::ops::word_factors;

/// One of each kind. In each, 0 is the unit.
pub fn of_order(order: usize) -> &'static [Table] {
    static GROUPS: [OnceLock<Vec<Table>>; LARGEST_ORDER + 1] = [const { OnceLock::new() }; _];
    GROUPS[order].get_or_init(|| {
        if order == 1 {
            return vec![Table::new(1, |_, _| 0)];
        }
        let primes = word_factors(order as u64)
            .into_iter()
            .map(|(prime, _)| prime as usize);
        let all = primes.flat_map(|p| {
            of_order(order / p)
                .iter()
                .flat_map(move |own| extensions(own, p))
        });
        all.unique_by(|own| invariant(&[own])).collect()
    })
}

fn extensions(normal: &Table, p: usize) -> Vec<Table> {
    let (n, mut found) = (normal.order, Vec::new());
    for twist in automorphisms(normal) {
        let next = |power: &Vec<usize>| Some(power.iter().map(|x| twist[*x]).collect());
        let powers = std::iter::successors(Some((0..n).collect()), next)
            .take(p + 1)
            .collect_vec();
        let fits = |&a: &usize| {
            twist[a] == a && (0..n).all(|x| normal.at(powers[p][x], a) == normal.at(a, x))
        };
        // The number `i * n + x` stands for `x * t ^ i`.
        found.extend((0..n).filter(fits).map(|a| {
            Table::new(n * p, |left, right| {
                let (product, exponent) = (
                    normal.at(left % n, powers[left / n][right % n]),
                    left / n + right / n,
                );
                exponent % p * n
                    + if exponent < p {
                        product
                    } else {
                        normal.at(product, a)
                    }
            })
        }));
    }
    found
}

/// Each as the list of its values. They are found by trying all images of some generators.
fn automorphisms(group: &Table) -> Vec<Vec<usize>> {
    let mut generators = Vec::new();
    while let Some(outside) =
        extend(group, &generators, &generators).and_then(|own| own.iter().position(Option::is_none))
    {
        generators.push(outside);
    }
    let images = generators
        .iter()
        .map(|_| 0..group.order)
        .multi_cartesian_product();
    let maps = images.filter_map(|own| {
        extend(group, &generators, &own)?
            .into_iter()
            .collect::<Option<Vec<_>>>()
    });
    maps.filter(|own| own.iter().all_unique()).collect()
}

/// The homomorphism with these images, on the subgroup that the generators span, if there is one.
fn extend(group: &Table, generators: &[usize], images: &[usize]) -> Option<Vec<Option<usize>>> {
    let (mut map, mut pending) = (vec![None; group.order], vec![(0, 0)]);
    while let Some((x, image)) = pending.pop() {
        match map[x].replace(image) {
            Some(earlier) if earlier != image => return None,
            Some(_) => {}
            None => pending.extend(
                generators
                    .iter()
                    .zip(images)
                    .map(|(g, h)| (group.at(x, *g), group.at(image, *h))),
            ),
        }
    }
    Some(map)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_group_is_built_once() {
        // OEIS A000001.
        let known = [
            1, 1, 1, 2, 1, 2, 1, 5, 2, 2, 1, 5, 1, 2, 1, 14, 1, 5, 1, 5, 2, 2, 1, 15, 2, 2, 5, 4,
            1, 4, 1, 51,
        ];
        assert_eq!(
            (1..=LARGEST_ORDER)
                .map(|order| of_order(order).len())
                .collect_vec(),
            known
        );
        for group in (1..=LARGEST_ORDER).flat_map(of_order) {
            let all = 0..group.order;
            assert!(
                all.clone()
                    .all(|x| group.at(0, x) == x && all.clone().any(|y| group.at(y, x) == 0))
            );
            let mut triples = itertools::iproduct!(all.clone(), all.clone(), all);
            assert!(
                triples.all(|(x, y, z)| group.at(group.at(x, y), z) == group.at(x, group.at(y, z)))
            );
        }
    }
}
