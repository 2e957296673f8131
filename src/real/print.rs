//! Prints a real number as a term that Mathlib reads.

use std::fmt::{self, Display};

use dashu_base::{Abs, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use itertools::Itertools;

use super::Real;
use super::form::{Atom, Function, Kind, Term, is_whole, ratio};

/// In parentheses, unless it is a single word.
fn tight(text: String) -> String {
    if text.contains([' ', '-', '/', '√']) {
        format!("({text})")
    } else {
        text
    }
}

fn base(atom: &Atom) -> String {
    match atom.kind() {
        Kind::Integer(number) => number.to_string(),
        Kind::Cosine(multiple) => format!("Real.cos ({})", Real::pi().scaled(multiple)),
        Kind::Root(root) => {
            let power = |at: usize| match at {
                0 => Vec::new(),
                1 => vec!["x".into()],
                _ => vec![format!("x ^ {at}")],
            };
            let terms = root.coefficients.iter().enumerate().rev();
            let terms = terms
                .flat_map(|(at, own)| own.terms().iter().map(move |term| product(term, power(at))));
            format!(
                "sSup {{x : ℝ | {} = 0 ∧ x < {}}}",
                sum(terms),
                Real::from(root.ends[1].clone())
            )
        }
        Kind::Pi => "Real.pi".into(),
        Kind::Unknown(..) => "_".into(),
        Kind::Sum(inner) => tight(inner.to_string()),
        Kind::Exp(inner) => format!("Real.exp {}", tight(inner.to_string())),
        Kind::Apply(function, inner) => {
            let name = match function {
                Function::Log => "log",
                Function::Cos => "cos",
                Function::Sin => "sin",
                Function::Arctan => "arctan",
                Function::Gamma => "Gamma",
            };
            format!("Real.{name} {}", tight(inner.to_string()))
        }
    }
}

fn raised(base: String, exponent: &RBig) -> String {
    match exponent {
        _ if exponent.is_one() => base,
        _ if *exponent == ratio(1, 2) => format!("√{base}"),
        _ if is_whole(exponent) => format!("{base} ^ {exponent}"),
        _ => format!("({base} : ℝ) ^ ({} : ℝ)", Real::from(exponent.clone())),
    }
}

/// The term, with some further factors at its end.
fn product(
    Term {
        powers,
        coefficient,
    }: &Term,
    more: Vec<String>,
) -> String {
    let (mut above, mut below, mut radicand) = (Vec::new(), Vec::new(), UBig::ONE);
    for (atom, exponent) in powers {
        match atom.kind() {
            Kind::Integer(number) if *exponent == ratio(1, 2) => radicand *= number,
            Kind::Exp(inner) => above.push(base(&Kind::Exp(inner.scaled(exponent)).into())),
            _ if *exponent < RBig::ZERO => below.push(raised(base(atom), &exponent.clone().abs())),
            _ => above.push(raised(base(atom), exponent)),
        }
    }
    let (numerator, denominator) = (
        coefficient.numerator().unsigned_abs(),
        coefficient.denominator(),
    );
    let radical = (!radicand.is_one()).then(|| format!("√{radicand}"));
    let above = radical.into_iter().chain(above).chain(more).collect_vec();
    let numerator = (!numerator.is_one() || above.is_empty()).then(|| numerator.to_string());
    let above = numerator.into_iter().chain(above).join(" * ");
    let denominator = (!denominator.is_one()).then(|| denominator.to_string());
    let sign = if *coefficient < RBig::ZERO { "-" } else { "" };
    format!(
        "{sign}{}",
        [above]
            .into_iter()
            .chain(denominator)
            .chain(below)
            .join(" / ")
    )
}

fn sum(terms: impl Iterator<Item = String>) -> String {
    let join = |sum: String, term: String| match term.strip_prefix('-') {
        Some(rest) => format!("{sum} - {rest}"),
        None => format!("{sum} + {term}"),
    };
    terms.reduce(join).unwrap_or("0".into())
}

/// `(1 + √5) / 2`
impl Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let denominator = self.content().denominator().clone();
        match self.terms().len() > 1 && !denominator.is_one() {
            true => write!(
                f,
                "({}) / {denominator}",
                self.scaled(&denominator.clone().into())
            ),
            false => f.write_str(&sum(self
                .terms()
                .iter()
                .map(|own| product(own, Vec::new())))),
        }
    }
}
