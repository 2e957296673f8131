//! Minimises a function of floats without its derivatives, by the method of Nelder and Mead.

const STEPS_PER_DIMENSION: usize = 120;

/// A stage and a distance, of which the stage counts first. At the stage 0 the distance may be negative.
pub type Score = (u8, f64);

/// So far below 0 that rounding does not explain it.
const GOOD_ENOUGH: Score = (0, -1e-3);

/// The best point that it finds. `score` may move the point that it is given, and ends the search by
/// giving nothing.
pub fn minimise(
    start: Vec<f64>,
    mut score: impl FnMut(&mut [f64]) -> Option<Score>,
) -> Option<(Vec<f64>, Score)> {
    let mut scored = |mut x: Vec<f64>| score(&mut x).map(|own| (x, own));
    let first = scored(start)?;
    let (count, mut simplex) = (first.0.len(), vec![first]);
    let mut improve = |simplex: &mut Vec<(Vec<f64>, Score)>| {
        if simplex.len() <= count {
            let mut corner = simplex[0].0.clone();
            corner[simplex.len() - 1] = 1.3 * corner[simplex.len() - 1] + 0.01;
            simplex.push(scored(corner)?);
            return Some(());
        }
        simplex.sort_by(|a, b| a.1.0.cmp(&b.1.0).then(a.1.1.total_cmp(&b.1.1)));
        let (best, worst) = (simplex[0].clone(), simplex[count].clone());
        let has_shrunk = best
            .0
            .iter()
            .zip(&worst.0)
            .all(|(a, b)| (a - b).abs() <= 1e-10 * a.abs());
        (!has_shrunk && best.1 > GOOD_ENOUGH && best.1 != worst.1).then_some(())?;
        let centre =
            |at: usize| simplex[..count].iter().map(|own| own.0[at]).sum::<f64>() / count as f64;
        let along = |reach: f64| {
            (0..count)
                .map(|at| centre(at) + reach * (centre(at) - worst.0[at]))
                .collect()
        };
        let reflected = scored(along(1.0))?;
        let next = match () {
            () if reflected.1 < best.1 => Some(scored(along(2.0))?)
                .filter(|own| own.1 < reflected.1)
                .or(Some(reflected)),
            () if reflected.1 < simplex[count - 1].1 => Some(reflected),
            () => Some(scored(along(-0.5))?).filter(|own| own.1 < worst.1),
        };
        match next {
            Some(own) => simplex[count] = own,
            None => {
                for corner in &mut simplex[1..] {
                    *corner = scored(
                        corner
                            .0
                            .iter()
                            .zip(&best.0)
                            .map(|(a, b)| a.midpoint(*b))
                            .collect(),
                    )?;
                }
            }
        }
        Some(())
    };
    (0..STEPS_PER_DIMENSION * count).try_for_each(|_| improve(&mut simplex));
    simplex
        .into_iter()
        .reduce(|a, b| if b.1 < a.1 { b } else { a })
}
