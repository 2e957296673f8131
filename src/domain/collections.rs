//! Lists, multisets and finsets. Each is at least as large as its length. The sizes of the elements
//! add up, except in a finset, where only the largest counts.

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
    fn first_after(self, last: usize) -> usize {
        match self {
            Self::List => 0,
            Self::Multiset => last,
            Self::Finset => last + 1,
        }
    }

    /// Whether the first two elements of a collection stand as they must.
    pub fn is_kept_by(self, collection: &Value) -> bool {
        let mut items = collection.parts();
        match (self, items.next(), items.next()) {
            (Self::Multiset, Some(first), Some(second)) => first <= second,
            (Self::Finset, Some(first), Some(second)) => first < second,
            _ => true,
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

    /// Without a half, a quarter, … of its elements, and then with one of them simpler.
    fn simpler(&self, cx: &mut Context, value: &Value) -> Eval<Vec<Value>> {
        let (items, mut found) = (value.items()?, Vec::new());
        let mut add = |old: std::ops::Range<usize>, new: &[Value]| {
            found.push(
                self.0
                    .collect([&items[..old.start], new, &items[old.end..]].concat()),
            );
        };
        for length in
            std::iter::successors(Some(items.len()), |own| Some(own / 2)).take_while(|own| *own > 0)
        {
            (0..=items.len() - length)
                .step_by(length)
                .for_each(|at| add(at..at + length, &[]));
        }
        for (at, item) in items.iter().enumerate() {
            for simpler in cx.simpler(&self.1, item)? {
                cx.reserve(items.len())?;
                add(at..at + 1, &[simpler]);
            }
        }
        Ok(found)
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
