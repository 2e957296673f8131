//! Quasi-polynomials: functions on `ℕ` or `ℤ` that are a polynomial on each class of residues. They
//! take in the affine and the periodic functions. On `ℚ` and `ℝ` there is one class. A piece is the list
//! of its coefficients, or a quotient of two such. Only hunts try them.

use fastrand::Rng;
use itertools::Itertools;

use super::{Functions, Integers, Rationals, Reals};
use crate::value::Precedence::{Binder, Term};
use crate::value::{Context, Domain, Eval, Interval, Syntax, Value};

/// How a piece that is a quotient divides. It is the tag of that piece.
#[derive(Clone, Copy)]
pub enum Division {
    Exact,
    /// Down, by a positive constant.
    Rounded,
}

impl Division {
    pub(super) fn of(self, dividend: Vec<Value>, divisor: Vec<Value>) -> Value {
        Value::Data(
            self as u32,
            vec![Value::list(dividend), Value::list(divisor)].into(),
        )
    }
}

impl Functions {
    /// The type of the results, if the arguments are `ℕ` or `ℤ`, and whether every polynomial with
    /// coefficients of that type gives results of it.
    fn sequences(&self) -> Option<(&Domain, bool)> {
        let interval = |own: &Domain| own.of_kind().map(|Integers(own)| own.clone());
        let (arguments, results) = (interval(&self.arguments)?, self.results.as_domain().ok()?);
        let whole = [Interval::default(), Interval::naturals()];
        let is_closed = interval(results).is_some_and(|own| own == whole[0] || own == arguments);
        whole.contains(&arguments).then_some((results, is_closed))
    }

    pub(super) fn sample_quasi(
        &self,
        cx: &mut Context,
        size: u64,
        rng: &mut Rng,
    ) -> Eval<Option<Value>> {
        let is_field = self.arguments.of_kind::<Reals>().is_some()
            || self.arguments.of_kind::<Rationals>().is_some();
        let on_field = self
            .results
            .as_domain()
            .ok()
            .filter(|own| is_field && **own == self.arguments);
        let Some((results, is_closed)) = self.sequences().or(on_field.map(|own| (own, true)))
        else {
            return Ok(None);
        };
        let listing = cx.list(results, Some(rng.u64(1..=size.max(1)).min(4)))?;
        let degree = if is_closed {
            [1, 1, 1, 0, 2, 3][rng.usize(..6)]
        } else {
            0
        };
        let period = if is_field {
            1
        } else if degree == 0 {
            rng.usize(2..=4)
        } else {
            [1, 1, 1, 2][rng.usize(..4)]
        };
        let divisor =
            (degree > 0 && !is_field && rng.u8(..4) == 0).then(|| Value::Int(rng.i64(2..=4)));
        let mut piece = || {
            let coefficients =
                (0..=degree).map(|_| rng.choice(&listing.values).map(|own| own.1.clone()));
            let coefficients = coefficients.collect::<Option<_>>()?;
            Some(match &divisor {
                Some(own) => Division::Rounded.of(coefficients, vec![own.clone()]),
                None => Value::list(coefficients),
            })
        };
        Ok((0..period)
            .map(|_| piece())
            .collect::<Option<Vec<_>>>()
            .map(|own| Value::Quasi(own.into())))
    }

    /// With one piece for all, or one coefficient simpler.
    pub(super) fn simpler_quasi(&self, cx: &mut Context, pieces: &[Value]) -> Eval<Vec<Value>> {
        let alone = pieces.iter().filter(|_| pieces.len() > 1);
        let mut found = alone.map(|own| vec![own.clone()]).collect_vec();
        for (at, piece) in pieces
            .iter()
            .enumerate()
            .filter(|own| !matches!(own.1, Value::Data(..)))
        {
            for (power, coefficient) in piece.items()?.iter().enumerate() {
                for simpler in cx.simpler(self.results.as_domain()?, coefficient)? {
                    let changed = piece.clone().splice(power..power + 1, &[simpler])?;
                    found.push([&pieces[..at], &[changed], &pieces[at + 1..]].concat());
                }
            }
        }
        Ok(found
            .into_iter()
            .map(|own| Value::Quasi(own.into()))
            .collect())
    }

    /// `fun n => if n % 2 = 0 then 3 * n + 1 else 0`
    pub(super) fn print_quasi(&self, pieces: &[Value]) -> Eval<Syntax> {
        let mut syntax = Syntax::new(Binder, "fun n => ");
        for (residue, piece) in pieces.iter().enumerate() {
            let is_last = residue + 1 == pieces.len();
            if !is_last {
                syntax = syntax.text(format!("if n % {} = {residue} then ", pieces.len()));
            }
            syntax = match piece {
                Value::Data(_, parts) => {
                    let [dividend, divisor] = [0, 1].map(|at| polynomial(parts[at].items()?));
                    syntax.text(format!("{} / {}", bracketed(dividend?), divisor?))
                }
                _ if let [constant] = piece.items()? => {
                    syntax.part(self.results.as_domain()?, constant, Term)
                }
                _ => syntax.text(polynomial(piece.items()?)?),
            };
            syntax = syntax.text(if is_last { "" } else { " else " });
        }
        Ok(syntax)
    }
}

fn bracketed(term: String) -> String {
    if term.contains(' ') {
        format!("({term})")
    } else {
        term
    }
}

fn polynomial(coefficients: &[Value]) -> Eval<String> {
    let mut terms = Vec::new();
    for (power, coefficient) in coefficients.iter().enumerate().rev() {
        let variable = if power == 1 {
            "n".into()
        } else {
            format!("n ^ {power}")
        };
        let text = match coefficient {
            Value::Real(own, _) => bracketed(own.to_string()),
            _ => coefficient.rational()?.to_string(),
        };
        terms.extend(match (text.as_str(), power) {
            ("0", _) => None,
            (constant, 0) => Some(constant.into()),
            ("1", _) => Some(variable),
            ("-1", _) => Some(format!("-{variable}")),
            (factor, _) => Some(format!("{factor} * {variable}")),
        });
    }
    Ok(if terms.is_empty() {
        "0".into()
    } else {
        terms.join(" + ").replace("+ -", "- ")
    })
}
