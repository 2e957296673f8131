//! Operations on lists, multisets and finsets of which only some elements are known.

use dashu_int::IBig;

use super::agenda::Finding;
use super::solver::Solver;
use super::store::Form;
use super::sym::{Collection, Sym};
use crate::domain::Integers;
use crate::ops::{Op, Transfer, Type};
use crate::value::{Eval, Interval, Value};

/// A longer list that is known is not taken apart.
const LONGEST: usize = 1 << 10;

fn chain(items: Vec<Sym>, rest: Sym) -> Sym {
    items
        .into_iter()
        .rfold(rest, |rest, item| Sym::cons(item, rest))
}

impl Solver<'_, '_> {
    /// The first elements, and what follows them unless that is nothing.
    pub fn spine(&mut self, list: &Sym) -> (Vec<Sym>, Option<Sym>) {
        let (mut items, mut rest) = (Vec::new(), self.resolve(list));
        while let Sym::Cons(parts) = rest {
            items.push(parts[0].clone());
            rest = self.resolve(&parts[1]);
        }
        self.machine.charge(10 * items.len() as u64);
        match rest.known().map(Value::items) {
            Some(Ok(last)) if last.len() <= LONGEST => {
                items.extend(last.iter().cloned().map(Sym::Known));
                (items, None)
            }
            _ => (items, Some(rest)),
        }
    }

    /// All that is known of the elements.
    pub fn elements(&mut self, collection: &Sym) -> Collection {
        let (mut items, rest) = self.spine(collection);
        let others = match rest {
            None => None,
            Some(Sym::Collection(more)) => {
                items.extend(more.items.iter().cloned());
                more.others.clone()
            }
            Some(Sym::Unknown(id))
                if let Form::Sequence(_, element, last) = &self.store[id].form =>
            {
                let own = element.of_kind().map(|Integers(own)| own.clone());
                let low = last.as_ref().and_then(|last| self.store.interval(last).low);
                Some(own.unwrap_or_default().meet(&Interval { low, high: None }))
            }
            Some(_) => Some(Interval::default()),
        };
        Collection { items, others }
    }

    /// Nothing if there is no rule for the operation.
    pub fn operate_on_list(&mut self, op: &Op, args: &[Sym]) -> Eval<Option<Sym>> {
        // The order of a multiset or finset is that of its values, which are not known yet.
        let keeps_order = matches!(op.result(), Type::List(_));
        let listed = |collection: Collection| match collection.others {
            None if keeps_order => chain(collection.items, Sym::nil()),
            _ => collection.into(),
        };
        Ok(Some(match (op.transfer, args) {
            (Transfer::Cons, [head, tail]) => Sym::cons(head.clone(), tail.clone()),
            (Transfer::Literal, items) => chain(items.to_vec(), Sym::nil()),
            (Transfer::IsEmpty, [Sym::Cons(_)]) => Sym::Known(false.into()),
            (Transfer::Head, [Sym::Cons(parts)]) => self.resolve(&parts[0]),
            (Transfer::Tail, [Sym::Cons(parts)]) => self.resolve(&parts[1]),
            (Transfer::Same, [list]) => list.clone(),
            (Transfer::Rearranged, [list]) => self.elements(list).into(),
            (Transfer::Reverse, [list]) => match self.spine(list) {
                (items, None) => chain(items.into_iter().rev().collect(), Sym::nil()),
                _ => return Ok(None),
            },
            (Transfer::Append, [front, back]) => match self.spine(front) {
                (items, None) => chain(items, back.clone()),
                (items, Some(rest)) => {
                    let [middle, back] = [&rest, back].map(|own| self.elements(own));
                    let rest = Collection {
                        items: [middle.items, back.items].concat(),
                        others: [middle.others, back.others]
                            .into_iter()
                            .flatten()
                            .reduce(|a, b| a.hull(&b)),
                    };
                    chain(items, rest.into())
                }
            },
            (Transfer::Get { is_optional }, [list, index]) => {
                let (items, rest) = self.spine(list);
                let least = self.store.interval(index).low.unwrap_or_default();
                match index.known().and_then(|at| items.get(at.count().ok()?)) {
                    Some(item) if is_optional => Sym::data(1, vec![item.clone()]),
                    Some(item) => self.resolve(item),
                    None if is_optional && rest.is_none() && least >= items.len().into() => {
                        Sym::Known(Value::option(None))
                    }
                    None => Sym::Any,
                }
            }
            (Transfer::Length, [list]) => {
                let Collection { items, others } = self.elements(list);
                match others {
                    None => Sym::Known(items.len().into()),
                    Some(_) => Sym::Within(Interval::at_least(items.len().into())),
                }
            }
            (Transfer::Tabulate, [_, Sym::Table(_, cells)]) => chain(cells.to_vec(), Sym::nil()),
            (Transfer::Map, [function, source]) if self.mode.searches() => {
                let is_ordered = self.spine(source).1.is_none();
                let image = self.map(function, source)?;
                if is_ordered {
                    listed(image)
                } else {
                    image.into()
                }
            }
            (Transfer::Filter, [predicate, source]) if self.mode.searches() => {
                let is_ordered = self.spine(source).1.is_none();
                let kept = self.filter(predicate, source)?;
                if is_ordered {
                    listed(kept)
                } else {
                    kept.into()
                }
            }
            (Transfer::Total { product }, [terms]) => {
                let terms = self.elements(terms);
                self.total(terms, product)
            }
            (Transfer::Total { product }, [source, function]) => {
                let terms = self.map(function, source)?;
                self.total(terms, product)
            }
            _ => return Ok(None),
        }))
    }

    fn map(&mut self, function: &Sym, source: &Sym) -> Eval<Collection> {
        let Collection { items, others } = self.elements(source);
        let items = items.into_iter().map(|item| self.apply(function, item));
        let items = items.collect::<Eval<_>>()?;
        let other = others
            .map(|own| self.in_mode(self.mode.blind(), |s| s.apply(function, Sym::Within(own))));
        let others = other.transpose()?.map(|own| self.store.interval(&own));
        Ok(Collection { items, others })
    }

    fn filter(&mut self, predicate: &Sym, source: &Sym) -> Eval<Collection> {
        let Collection { items, mut others } = self.elements(source);
        let mut kept = Vec::new();
        for item in items {
            match self.apply(predicate, item.clone())?.truth() {
                Some(true) => kept.push(item),
                Some(false) => {}
                None => {
                    let own = self.store.interval(&item);
                    others = Some(others.map_or(own.clone(), |more| more.hull(&own)));
                }
            }
        }
        Ok(Collection {
            items: kept,
            others,
        })
    }

    fn total(&mut self, Collection { mut items, others }: Collection, product: bool) -> Sym {
        if !product {
            items.extend(others.map(|own| Sym::Within(own.mul(&Interval::naturals()))));
            return self.sum(&items);
        }
        let positive = Interval::at_least(IBig::ONE);
        let rest = others.map(|other| match other {
            _ if other.is_within(&positive) => positive,
            _ if other.is_natural() => Interval::naturals(),
            _ => Interval::default(),
        });
        items.extend(rest.map(Sym::Within));
        self.product(&items)
    }

    /// As [`Solver::relate`]. It only narrows, and so says no more than whether that is possible.
    pub fn relate_lists(&mut self, transfer: Transfer, args: &[Sym], want: bool) -> Eval<bool> {
        match (transfer, args, want) {
            (Transfer::IsEmpty, &[Sym::Unknown(id)], _) if self.has_constructors(id) => {
                self.matched.get_or_insert(id);
                self.refine(id, usize::from(!want))
            }
            (Transfer::Member { collection }, _, true)
                if let Some(Ok(items)) = args[collection].known().map(Value::items) =>
            {
                self.one_of(&args[1 - collection], items)
            }
            (Transfer::Member { collection }, _, _) if self.mode.searches() => {
                let Collection { items, others } = self.elements(&args[collection]);
                let element = &args[1 - collection];
                if want {
                    let mode = self.mode.guessing();
                    let equals = |s: &mut Self, item: Sym| {
                        Ok(s.unify(&item, element)? != Finding::Impossible)
                    };
                    return Ok(others.is_some()
                        || self.either(mode, items, equals)? != Finding::Impossible);
                }
                for item in items {
                    if self.differ(&item, element)? == Finding::Impossible {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (Transfer::Subset | Transfer::Part, [part, whole], true)
                if let Some(whole) = self.whole(whole)? =>
            {
                let items = self.elements(part).items;
                self.assume_part(&items, &whole)
            }
            (Transfer::Pairwise, [relation, list], true) if self.mode.searches() => {
                let items = self.elements(list).items;
                self.in_mode(self.mode.guessing(), |solver| {
                    for (at, first) in items.iter().enumerate() {
                        let related = solver.apply(relation, first.clone())?;
                        if !solver.assume_each(&related, items[at + 1..].iter().cloned(), true)? {
                            return Ok(false);
                        }
                    }
                    Ok(true)
                })
            }
            _ => Ok(true),
        }
    }

    /// Assumes that each item takes an element of `whole` for itself.
    fn assume_part(&mut self, items: &[Sym], whole: &Value) -> Eval<bool> {
        let (Ok(left), true) = (whole.items(), whole.is_ground()) else {
            return Ok(true);
        };
        let mut left = left.to_vec();
        for item in items {
            if !self.one_of(item, &left)? {
                return Ok(false);
            }
            let taken = self.whole(item)?;
            if let Some(at) = left.iter().position(|own| Some(own) == taken.as_ref()) {
                left.swap_remove(at);
            }
        }
        Ok(true)
    }
}
