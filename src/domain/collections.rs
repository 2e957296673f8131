//! Lists, multisets and finsets. Each is at least as large as its length. The sizes of the elements
//! add up, except in a finset, where only the largest counts.

use fastrand::Rng;

use crate::value::{Cardinality, Context, Domain, Eval, Kind, Listing, Stop, Syntax, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Arrangement {
    List,
    Multiset,
    Finset,
}

/// With the domain of the elements.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Collections(pub Arrangement, pub Domain);

impl Arrangement {
    /// Among sorted elements, the first that may follow the one at `last`.
    pub fn first_after(self, last: usize) -> usize {
        match self {
            Self::List => 0,
            Self::Multiset => last,
            Self::Finset => last + 1,
        }
    }

    fn collect(self, items: Vec<Value>) -> Value {
        match self {
            Self::List => Value::list(items),
            Self::Multiset => Value::multiset(items),
            Self::Finset => Value::finset(items),
        }
    }
}

impl Kind for Collections {
    fn weight(&self) -> u64 {
        1 + self.1.weight()
    }

    fn cardinality(&self) -> Cardinality {
        let is_infinite = match self.0 {
            Arrangement::List | Arrangement::Multiset => self.1.is_inhabited(),
            Arrangement::Finset => self.1.cardinality() == Cardinality::Infinite,
        };
        Cardinality::infinite_if(is_infinite)
    }

    fn admits(&self, _: &mut Context, value: &Value) -> Eval<bool> {
        Ok(self.admits_all() || value.items()?.windows(2).all(|pair| pair[0] != pair[1]))
    }

    fn admits_all(&self) -> bool {
        self.0 != Arrangement::Finset
    }

    fn list(&self, cx: &mut Context, bound: Option<u64>) -> Eval<Listing> {
        let (elements, is_set) = (cx.list(&self.1, bound)?, self.0 == Arrangement::Finset);
        let (count, limit) = (elements.values.len(), bound.unwrap_or(u64::MAX));
        let complete = elements.complete && (count == 0 || (is_set && count as u64 <= limit));
        if bound.is_none() && !complete {
            return Ok(Listing::default());
        }
        if self.0 != Arrangement::List && !elements.values.iter().all(|(_, e)| e.is_ground()) {
            return Err(Stop::unsupported("a set or multiset of types"));
        }
        // Breadth first: each entry is what its elements' sizes come to, and their positions.
        let mut chosen = vec![(0u64, Vec::<u32>::new())];
        let mut next = 0;
        while let Some((total, positions)) = chosen.get(next).cloned()
            && (positions.len() as u64) < limit
        {
            next += 1;
            let first = positions
                .last()
                .map_or(0, |last| self.0.first_after(*last as usize));
            for ((size, _), position) in elements.values.iter().zip(0..).skip(first) {
                let total = if is_set { *size } else { total + size };
                if total > limit {
                    break;
                }
                cx.push_listed(&mut chosen, (total, [&positions[..], &[position]].concat()))?;
            }
        }
        let values = chosen.into_iter().map(|(total, positions)| {
            let items = positions
                .iter()
                .map(|&at| elements.values[at as usize].1.clone());
            (
                total.max(positions.len() as u64),
                self.0.collect(items.collect()),
            )
        });
        Ok(Listing::new(values.collect(), complete))
    }

    fn sample(&self, cx: &mut Context, size: u64, rng: &mut Rng) -> Eval<Option<Value>> {
        let mut items = Vec::new();
        for _ in 0..rng.u64(size / 2..=size) {
            items.extend(cx.sample(&self.1, size * 2 / 3, rng)?);
        }
        if self.0 != Arrangement::List {
            items = cx.map(items, Context::ground)?;
        }
        Ok(Some(self.0.collect(items)))
    }

    fn print(&self, _: &mut Context, value: &Value) -> Eval<Syntax> {
        let items = value.items()?.iter().map(|item| (self.1.clone(), item));
        Ok(match (self.0, items.len()) {
            (Arrangement::List, _) => Syntax::bracketed("[", items, "]"),
            (Arrangement::Multiset, 0) => Syntax::atom("0"),
            (Arrangement::Finset, 0) => Syntax::atom("∅"),
            (Arrangement::Multiset | Arrangement::Finset, _) => Syntax::bracketed("{", items, "}"),
        })
    }
}
