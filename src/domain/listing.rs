//! Lists a domain's values in order of size. `docs/search.md` defines the sizes.

use std::sync::Arc;

use dashu_base::Gcd;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Domain;
use crate::eval::{Eval, Machine};
use crate::solve::Span;
use crate::value::Value;

/// Listings are kept, so they are held to less than a collection that is used once.
const SHARE_OF_COLLECTION_LIMIT: usize = 4;
/// The work of making, sorting and later freeing one listed value.
const VALUE_COST: u64 = 150;
const LOOKUP_COST: u64 = 60;

/// The characters of strings, by size. One of each class that programs tell apart comes early.
pub const ALPHABET: &str = "ab A0é\nc-😀\"\\z9Z\t_.,/∀d\0\u{10FFFF}ef";

#[derive(Default)]
pub struct Listing {
    /// Each value with its size, smallest first.
    pub values: Vec<(u64, Value)>,
    /// These are all the values of the domain.
    pub complete: bool,
    pub restrictions: Restrictions,
    /// If a value's size is that of a number in it, the projections that lead there, as `.val`.
    pub number: Option<String>,
}

/// The ways in which a listing leaves out values that no size would reach. A range must say them.
#[derive(Clone, Copy, Default)]
pub struct Restrictions {
    pub rational_reals: bool,
    pub almost_constant_functions: bool,
    pub alphabet: bool,
    pub fin_types: bool,
}

impl std::ops::BitOrAssign for Restrictions {
    fn bitor_assign(&mut self, other: Self) {
        self.rational_reals |= other.rational_reals;
        self.almost_constant_functions |= other.almost_constant_functions;
        self.alphabet |= other.alphabet;
        self.fin_types |= other.fin_types;
    }
}

impl Listing {
    pub fn new(values: Vec<(u64, Value)>, complete: bool) -> Self {
        Self {
            values,
            complete,
            ..Self::default()
        }
    }

    /// These values and no others, all of size 0.
    pub fn whole(values: impl IntoIterator<Item = Value>) -> Self {
        Self::new(values.into_iter().map(|value| (0, value)).collect(), true)
    }

    fn part(values: Vec<(u64, Value)>) -> Self {
        Self::new(values, false)
    }

    /// How many of the values have at most this size.
    pub fn count_up_to(&self, size: u64) -> usize {
        self.values.partition_point(|(own, _)| *own <= size)
    }
}

/// How a collection is built from elements.
#[derive(Clone, Copy, PartialEq)]
enum Arrangement {
    Sequence,
    Bag,
    Set,
}

impl Machine<'_> {
    /// The values up to a size. With no bound: all values, or an incomplete listing of no use.
    pub fn list(&mut self, domain: &Arc<Domain>, bound: Option<u64>) -> Eval<Arc<Listing>> {
        let key = (domain.clone(), bound);
        self.charge(LOOKUP_COST);
        self.traverse(domain.weight())?;
        if let Some(known) = self.runtime.listings.get(&key) {
            self.restrictions |= known.restrictions;
            return Ok(known.clone());
        }
        // A listing inherits the restrictions of all those that it is made from.
        let outer = std::mem::take(&mut self.restrictions);
        let made = self.exactly(|m| m.nested(|m| m.make_listing(domain, bound)));
        let restrictions = std::mem::replace(&mut self.restrictions, outer);
        let (mut listing, exact) = made?;
        if bound.is_some() && !listing.complete {
            listing.restrictions = restrictions;
            self.restrictions |= restrictions;
        }
        self.charge(VALUE_COST * listing.values.len() as u64);
        listing.values.sort_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| {
                if a.1.is_number() {
                    b.1.cmp(&a.1)
                } else {
                    std::cmp::Ordering::Equal
                }
            })
        });
        let listing = Arc::new(listing);
        if exact {
            self.runtime.listings.insert(key, listing.clone());
        } else {
            self.guess();
        }
        Ok(listing)
    }

    pub(super) fn reserve_listing(&mut self, count: usize) -> Eval<()> {
        self.reserve(count.saturating_mul(SHARE_OF_COLLECTION_LIMIT))
    }

    pub(super) fn push_listed<T>(&mut self, values: &mut Vec<T>, value: T) -> Eval<()> {
        if values.len().is_power_of_two() {
            self.reserve_listing(values.len() + 1)?;
        }
        values.push(value);
        self.charge(VALUE_COST / 2);
        self.spend(1)
    }

    fn make_listing(&mut self, domain: &Arc<Domain>, bound: Option<u64>) -> Eval<Listing> {
        match (&**domain, bound) {
            (Domain::Integers(span), _) => self.list_integers(span, bound),
            (Domain::Bool | Domain::Prop, _) => Ok(Listing::whole([false, true].map(Value::Bool))),
            (Domain::Proof(holds), _) => Ok(Listing::whole(holds.then_some(Value::Unit))),
            (Domain::Finset(element), _) => self.list_collections(element, bound, Arrangement::Set),
            (Domain::Pi(arguments, codomain), _) => self.list_functions(arguments, codomain, bound),
            (Domain::Equiv(from, to), _) => self.list_bijections(from, to),
            (Domain::Inductive(shape, fields), _) => self.list_inductive(*shape, fields, bound),
            (Domain::Wrapper(shape, fields), _) => self.list_wrapper(*shape, fields, bound),
            (Domain::Finsupp(functions, zero), _) => self.list_finsupps(functions, zero, bound),
            (Domain::Quotient(base, choose), _) => self.list_classes(base, choose, bound),
            (_, None) => Ok(Listing::default()),
            (Domain::Rationals | Domain::Reals, Some(bound)) => {
                self.restrictions.rational_reals |= **domain == Domain::Reals;
                self.list_rationals(bound)
            }
            (Domain::TypeSizes { .. }, _) => self.list_integers(&Span::naturals(), bound),
            (Domain::Types, Some(bound)) => {
                self.restrictions.fin_types = true;
                self.reserve_listing(bound as usize)?;
                Ok(Listing::part(
                    (0..=bound)
                        .map(|n| (n, Domain::fin(n.into()).into()))
                        .collect(),
                ))
            }
            (Domain::Strings, _) => self.list_strings(bound),
            (Domain::List(element), _) => {
                self.list_collections(element, bound, Arrangement::Sequence)
            }
            (Domain::Multiset(element), _) => {
                self.list_collections(element, bound, Arrangement::Bag)
            }
        }
    }

    fn list_integers(&mut self, span: &Span, bound: Option<u64>) -> Eval<Listing> {
        let within =
            bound.map_or_else(|| span.clone(), |bound| span.meet(&Span::up_to_size(bound)));
        if !within.is_bounded() {
            return Ok(Listing::default());
        }
        self.reserve_listing(within.count().unwrap_or(usize::MAX))?;
        let sized = within.values().map(|n| (Span::size_of(&n), Value::from(n)));
        Ok(Listing {
            number: Some(String::new()),
            ..Listing::new(sized.collect(), span.is_within(&within))
        })
    }

    /// A fraction's size is the larger of its numerator and denominator, and 0 is of size 0.
    fn list_rationals(&mut self, bound: u64) -> Eval<Listing> {
        self.reserve_listing(bound.saturating_mul(bound) as usize)?;
        let mut values = vec![(0, Value::Int(0))];
        for numerator in 1..=bound {
            for denominator in (1..=bound).filter(|d| numerator.gcd(*d) == 1) {
                let ratio = RBig::from_parts(IBig::from(numerator), UBig::from(denominator));
                let size = numerator.max(denominator);
                values.extend([(size, ratio.clone().into()), (size, (-ratio).into())]);
            }
        }
        Ok(Listing::part(values))
    }

    fn list_strings(&mut self, bound: Option<u64>) -> Eval<Listing> {
        self.restrictions.alphabet = true;
        let codes: Vec<_> = ALPHABET.chars().map(u64::from).collect();
        let words = Arc::new(Domain::List(Arc::new(Domain::fin(codes.len().into()))));
        let mut values = Vec::new();
        for (size, word) in &self.list(&words, bound)?.values {
            let letters = self.map(word.items()?, |_, n| Ok(codes[n.count()?].into()))?;
            values.push((*size, Value::list(letters)));
        }
        Ok(Listing::part(values))
    }

    fn list_collections(
        &mut self,
        element: &Arc<Domain>,
        bound: Option<u64>,
        arrangement: Arrangement,
    ) -> Eval<Listing> {
        let elements = self.list(element, bound)?;
        let (count, limit) = (elements.values.len(), bound.unwrap_or(u64::MAX));
        let complete = elements.complete
            && (count == 0 || (arrangement == Arrangement::Set && count as u64 <= limit));
        if bound.is_none() && !complete {
            return Ok(Listing::default());
        }
        // Breadth first: each entry is a weight and the positions of its elements.
        let mut chosen = vec![(0u64, Vec::<u32>::new())];
        let mut next = 0;
        while let Some((weight, positions)) = chosen
            .get(next)
            .filter(|c| (c.1.len() as u64) < limit)
            .cloned()
        {
            next += 1;
            let first = match (arrangement, positions.last()) {
                (Arrangement::Bag, Some(last)) => *last,
                (Arrangement::Set, Some(last)) => last + 1,
                _ => 0,
            };
            for ((size, _), position) in elements.values.iter().zip(0..).skip(first as usize) {
                let weight = if arrangement == Arrangement::Set {
                    *size
                } else {
                    weight + size
                };
                if weight > limit {
                    break;
                }
                self.push_listed(
                    &mut chosen,
                    (weight, [&positions[..], &[position]].concat()),
                )?;
            }
        }
        let values = chosen.into_iter().map(|(weight, positions)| {
            let items = positions
                .iter()
                .map(|&at| elements.values[at as usize].1.clone())
                .collect();
            let value = if arrangement == Arrangement::Sequence {
                Value::list(items)
            } else {
                Value::multiset(items)
            };
            (weight.max(positions.len() as u64), value)
        });
        let values: Vec<_> = values.collect();
        if arrangement != Arrangement::Sequence
            && !elements.values.iter().all(|(_, e)| e.is_ground())
        {
            return Err(crate::eval::Stop::unsupported("a set or multiset of types"));
        }
        Ok(Listing::new(values, complete))
    }
}
