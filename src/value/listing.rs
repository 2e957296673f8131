//! A domain's values in order of size.

use std::sync::Arc;

use super::{Cardinality, Context, Domain, Eval, Stop, Value, nested};
use crate::limits::Limit;

/// Listings are kept, so they are held to less than a collection that is used once.
const SHARE_OF_COLLECTION_LIMIT: usize = 4;
/// The work of making, sorting and later freeing one listed value.
const VALUE_COST: u64 = 150;
const LOOKUP_COST: u64 = 60;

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

/// A way in which a listing leaves out values that no size would reach. A range must say it. Given
/// the largest size, it names the values that are kept, as in "almost constant functions".
pub struct Restriction(pub fn(u64) -> String);

#[derive(Clone, Default)]
pub struct Restrictions(Vec<&'static Restriction>);

impl Restrictions {
    pub fn add(&mut self, restriction: &'static Restriction) {
        if !self.0.iter().any(|own| std::ptr::eq(*own, restriction)) {
            self.0.push(restriction);
        }
    }

    pub fn add_all(&mut self, others: &Self) {
        others.0.iter().for_each(|other| self.add(other));
    }

    pub fn remove(&mut self, restriction: &Restriction) {
        self.0.retain(|own| !std::ptr::eq(*own, restriction));
    }

    pub fn describe(&self, largest_size: u64) -> Vec<String> {
        let mut phrases: Vec<_> = self.0.iter().map(|own| own.0(largest_size)).collect();
        phrases.sort();
        phrases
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

    /// How many of the values have at most this size.
    pub fn count_up_to(&self, size: u64) -> usize {
        self.values.partition_point(|(own, _)| *own <= size)
    }
}

impl Context<'_, '_> {
    /// As [`super::Kind::list`], but sorted and cached.
    pub fn list(&mut self, domain: &Domain, bound: Option<u64>) -> Eval<Arc<Listing>> {
        let (listings, key) = (&self.caches().listings, (domain.clone(), bound));
        self.charge(LOOKUP_COST);
        self.traverse(domain.weight())?;
        let known = listings.get(&key).map(|known| known.clone());
        let listing = match known {
            Some(listing) if listing.values.len() > self.longest_listing => {
                return Err(Limit::CollectionSize.into());
            }
            Some(listing) => listing,
            None => {
                let made = self.apart(|cx| cx.make_listing(domain, bound))?;
                if made.exact {
                    listings.insert(key, made.value.clone());
                }
                self.accept(made)
            }
        };
        // A listing inherits the restrictions of all those that it is made from.
        self.restrictions.add_all(&listing.restrictions);
        Ok(listing)
    }

    fn make_listing(&mut self, domain: &Domain, bound: Option<u64>) -> Eval<Arc<Listing>> {
        let mut listing = nested(self, |cx| domain.list(cx, bound))?;
        if bound.is_some() && !listing.complete {
            listing.restrictions = std::mem::take(&mut self.restrictions);
        }
        self.charge(VALUE_COST * listing.values.len() as u64);
        // Of two numbers of one size, the positive one comes first.
        listing.values.sort_by(|a, b| match a.1.is_number() {
            true => a.0.cmp(&b.0).then_with(|| b.1.cmp(&a.1)),
            false => a.0.cmp(&b.0),
        });
        Ok(listing.into())
    }

    /// As [`Context::list`], but nothing if that has more than `most` values, or is made from one that has.
    pub fn short_listing(
        &mut self,
        domain: &Domain,
        bound: Option<u64>,
        most: usize,
    ) -> Eval<Option<Arc<Listing>>> {
        let (long, key) = (&self.caches().long_listings, (domain.clone(), bound));
        self.traverse(domain.weight())?;
        if long.get(&key).is_some_and(|exceeded| *exceeded >= most) {
            return Ok(None);
        }
        let listing = self.if_short(most, |cx| cx.list(domain, bound))?;
        let listing = listing.filter(|own| own.values.len() <= most);
        if listing.is_none() {
            long.insert(key, most);
        }
        Ok(listing)
    }

    /// Nothing if the work needs a listing of more than `most` values.
    pub fn if_short<T>(
        &mut self,
        most: usize,
        work: impl FnOnce(&mut Self) -> Eval<T>,
    ) -> Eval<Option<T>> {
        let outer = std::mem::replace(&mut self.longest_listing, most);
        let result = work(self);
        self.longest_listing = outer;
        match result {
            Err(stop) if stop.limit() == Some(Limit::CollectionSize) => Ok(None),
            result => result.map(Some),
        }
    }

    /// All values of a domain, if it evidently has at most so many.
    pub fn few_elements(&mut self, domain: &Domain, most: usize) -> Eval<Option<Vec<Value>>> {
        let listing = match domain.cardinality() {
            Cardinality::Exactly(count) if count <= most => Some(self.list(domain, None)?),
            Cardinality::Exactly(_) | Cardinality::Infinite => None,
            Cardinality::Unclear => self.short_listing(domain, None, most)?,
        };
        let values =
            |own: Arc<Listing>| own.values.iter().map(|(_, value)| value.clone()).collect();
        Ok(listing.filter(|own| own.complete).map(values))
    }

    pub fn reserve_listing(&mut self, count: usize) -> Eval<()> {
        if count > self.longest_listing {
            return Err(Limit::CollectionSize.into());
        }
        Ok(self.reserve(count.saturating_mul(SHARE_OF_COLLECTION_LIMIT))?)
    }

    pub fn push_listed<T>(&mut self, values: &mut Vec<T>, value: T) -> Eval<()> {
        if values.len().is_power_of_two() {
            self.reserve_listing(values.len() + 1)?;
        }
        if values.len() >= self.longest_listing {
            return Err(Limit::CollectionSize.into());
        }
        values.push(value);
        self.charge(VALUE_COST / 2);
        Ok(self.spend(1)?)
    }

    /// All values of a domain, if it is evidently finite.
    pub fn elements(&mut self, domain: &Domain) -> Eval<Option<Vec<Value>>> {
        let listing = self.list(domain, None)?;
        if !listing.complete {
            return Ok(None);
        }
        self.spend(listing.values.len() as u64 / 4)?;
        let values = listing.values.iter().map(|(_, value)| value.clone());
        Ok(Some(values.collect()))
    }

    /// All values of a domain that must be finite.
    pub fn finite_elements(&mut self, domain: &Domain) -> Eval<Vec<Value>> {
        self.elements(domain)?
            .ok_or_else(|| Stop::unsupported("the elements of a type that is not evidently finite"))
    }
}
