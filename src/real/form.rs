//! The normal form of a real number.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use itertools::{EitherOrBoth, Itertools};
use parking_lot::Mutex;

use super::enclosure::Enclosure;
use super::roots::Root;
use super::unknown::Probe;

/// Equal forms are equal numbers, but equal numbers may have different forms. The order is that of
/// the forms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Real(Arc<(Vec<Term>, Summary)>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term {
    /// Sorted by atom. No exponent is 0. An atom with a negative one is not 0, and only an `Integer`,
    /// `Pi`, `Exp` or a positive `Sum` has one that is not whole.
    pub powers: Vec<Power>,
    pub coefficient: RBig,
}

pub(super) type Power = (Atom, RBig);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Kind {
    /// A prime, or a large number with no small factor. Its exponent lies between 0 and 1.
    Integer(UBig),
    /// The cosine of this multiple of `π`, between 0 and a half.
    Cosine(RBig),
    Root(Root),
    Pi,
    Unknown(Probe, usize),
    Sum(Real),
    /// Its argument is one term with the coefficient 1, as the exponent takes any other.
    Exp(Real),
    Apply(Function, Real),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Function {
    /// Of a positive number.
    Log,
    Cos,
    Sin,
    Arctan,
    /// Of a number between 1 and 2.
    Gamma,
}

#[derive(Clone, Debug)]
pub(super) struct Atom(Arc<Node>);

#[derive(Debug)]
struct Node {
    kind: Kind,
    summary: Summary,
    /// The best enclosure so far, and the precision that was asked for.
    known: Mutex<Option<(usize, Enclosure)>>,
}

/// What is known of a form without a walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Summary {
    pub weight: u64,
    /// The length of the longest fraction in it.
    pub bits: usize,
    pub depth: u32,
    /// The newest probe that has an unknown in it, or 0.
    pub probe: u64,
    pub is_transcendental: bool,
}

impl Summary {
    fn with(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            bits: self.bits.max(other.bits),
            depth: self.depth.max(other.depth),
            probe: self.probe.max(other.probe),
            is_transcendental: self.is_transcendental || other.is_transcendental,
        }
    }
}

pub(super) fn bits(number: &RBig) -> usize {
    number.numerator().bit_len() + number.denominator().bit_len()
}

pub(super) fn is_whole(number: &RBig) -> bool {
    number.denominator().is_one()
}

pub(super) fn ratio(numerator: i32, denominator: u32) -> RBig {
    RBig::from_parts(numerator.into(), denominator.into())
}

impl Kind {
    pub fn parts(&self) -> &[Real] {
        match self {
            Kind::Integer(_) | Kind::Cosine(_) | Kind::Pi | Kind::Unknown(..) => &[],
            Kind::Root(root) => &root.coefficients,
            Kind::Sum(inner) | Kind::Exp(inner) | Kind::Apply(_, inner) => {
                std::slice::from_ref(inner)
            }
        }
    }
}

impl From<Kind> for Atom {
    fn from(kind: Kind) -> Self {
        let own = Summary {
            weight: 1,
            probe: if let Kind::Unknown(probe, _) = &kind {
                probe.id()
            } else {
                0
            },
            is_transcendental: matches!(kind, Kind::Pi | Kind::Exp(_) | Kind::Apply(..)),
            ..Summary::default()
        };
        let mut summary = kind
            .parts()
            .iter()
            .map(Real::summary)
            .fold(own, Summary::with);
        summary.depth += 1;
        Self(Arc::new(Node {
            kind,
            summary,
            known: Mutex::default(),
        }))
    }
}

impl Atom {
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub fn summary(&self) -> Summary {
        self.0.summary
    }

    pub fn known(&self) -> &Mutex<Option<(usize, Enclosure)>> {
        &self.0.known
    }

    /// The number that it stands for.
    pub fn value(&self) -> Real {
        match self.kind() {
            Kind::Integer(number) => RBig::from(number.clone()).into(),
            Kind::Sum(inner) => inner.clone(),
            _ => Real::of(vec![Term::of(vec![(self.clone(), RBig::ONE)])]),
        }
    }

    /// Whether its form shows that it is positive, given that it has this exponent.
    pub fn is_positive(&self, exponent: &RBig) -> bool {
        matches!(
            self.kind(),
            Kind::Integer(_) | Kind::Cosine(_) | Kind::Pi | Kind::Exp(_)
        ) || !is_whole(exponent)
    }
}

impl Ord for Atom {
    fn cmp(&self, other: &Self) -> Ordering {
        match Arc::ptr_eq(&self.0, &other.0) {
            true => Ordering::Equal,
            false => self.kind().cmp(other.kind()),
        }
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Atom {}

impl Hash for Atom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind().hash(state);
    }
}

impl Term {
    pub fn of(powers: Vec<Power>) -> Self {
        Self {
            powers,
            coefficient: RBig::ONE,
        }
    }

    /// Not yet in normal form.
    pub fn times(&self, other: &Self) -> Self {
        let pairs = self
            .powers
            .iter()
            .merge_join_by(&other.powers, |a, b| a.0.cmp(&b.0));
        let powers = pairs.map(|pair| match pair {
            EitherOrBoth::Both((atom, a), (_, b)) => (atom.clone(), a + b),
            EitherOrBoth::Left(own) | EitherOrBoth::Right(own) => own.clone(),
        });
        let powers = powers.filter(|(_, exponent)| !exponent.is_zero()).collect();
        Self {
            powers,
            coefficient: &self.coefficient * &other.coefficient,
        }
    }

    /// Not yet in normal form.
    pub fn inverse(&self) -> Self {
        let powers = self
            .powers
            .iter()
            .map(|(atom, exponent)| (atom.clone(), -exponent));
        Self {
            powers: powers.collect(),
            coefficient: RBig::ONE / &self.coefficient,
        }
    }
}

impl From<RBig> for Real {
    fn from(coefficient: RBig) -> Self {
        Self::of(Vec::from_iter((!coefficient.is_zero()).then(|| Term {
            powers: Vec::new(),
            coefficient,
        })))
    }
}

impl From<i32> for Real {
    fn from(number: i32) -> Self {
        RBig::from(number).into()
    }
}

impl From<Kind> for Real {
    fn from(kind: Kind) -> Self {
        Atom::from(kind).value()
    }
}

impl std::ops::Neg for &Real {
    type Output = Real;

    fn neg(self) -> Real {
        self.scaled(&RBig::NEG_ONE)
    }
}

impl Real {
    /// The terms must be in normal form, and sorted.
    pub(super) fn of(terms: Vec<Term>) -> Self {
        let of_term = |term: &Term| {
            let bits = bits(&term.coefficient);
            let own = Summary {
                weight: 1 + bits as u64 / 64,
                bits,
                ..Summary::default()
            };
            term.powers
                .iter()
                .map(|(atom, _)| atom.summary())
                .fold(own, Summary::with)
        };
        let summary = terms
            .iter()
            .map(of_term)
            .fold(Summary::default(), Summary::with);
        Self(Arc::new((terms, summary)))
    }

    pub fn pi() -> Self {
        Kind::Pi.into()
    }

    pub(super) fn terms(&self) -> &[Term] {
        &self.0.0
    }

    pub(super) fn summary(&self) -> Summary {
        self.0.1
    }

    /// How many words it would take if no part were shared.
    pub fn weight(&self) -> u64 {
        self.summary().weight
    }

    pub fn has_unknown(&self) -> bool {
        self.summary().probe != 0
    }

    /// Its value, if its form is that of a fraction.
    pub fn as_rational(&self) -> Option<RBig> {
        match self.terms() {
            [] => Some(RBig::ZERO),
            [
                Term {
                    powers,
                    coefficient,
                },
            ] if powers.is_empty() => Some(coefficient.clone()),
            _ => None,
        }
    }

    pub fn scaled(&self, factor: &RBig) -> Self {
        let terms = self.terms().iter().filter(|_| !factor.is_zero());
        Self::of(
            terms
                .map(|own| Term {
                    powers: own.powers.clone(),
                    coefficient: &own.coefficient * factor,
                })
                .collect(),
        )
    }

    /// The fraction whose removal leaves coprime integers for coefficients, the last of them positive.
    pub(super) fn content(&self) -> RBig {
        let Some(last) = self.terms().last() else {
            return RBig::ONE;
        };
        let (mut numerator, mut denominator) =
            (last.coefficient.numerator().unsigned_abs(), UBig::ONE);
        for Term { coefficient, .. } in self.terms() {
            numerator = numerator.gcd(coefficient.numerator().unsigned_abs());
            denominator *=
                coefficient.denominator() / (&denominator).gcd(coefficient.denominator());
        }
        RBig::from_parts(
            last.coefficient.numerator().signum() * IBig::from(numerator),
            denominator,
        )
    }
}
