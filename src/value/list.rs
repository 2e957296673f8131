//! Lists, which also stand for arrays, strings, multisets and finsets.
//!
//! Lean programs use a list in two ways: as a chain, through `::` and `tail`, and as an array,
//! through indices, `set` and `push`. So a list is an array with any number of cells in front. Cells
//! make `::` take constant time, and an array that nothing else holds is changed in place.

use std::sync::OnceLock;

use triomphe::Arc;

use super::items::{LIGHT, Summary, dismantle, release_heavy};
use super::{Eval, Stop, Value};

/// Up to this length, `::` copies the tail, so that a short list stays one array.
const LONGEST_COPIED: usize = 16;

#[derive(Clone, Debug)]
pub struct List(Arc<(Summary, Node)>);

#[derive(Debug)]
enum Node {
    Array(Vec<Value>),
    Cell(Box<Cell>),
}

#[derive(Debug)]
struct Cell {
    /// The head and the tail, which is never empty.
    parts: [Value; 2],
    length: usize,
    /// The same list as one array, once something has needed the items side by side.
    flat: OnceLock<Value>,
}

impl List {
    #[inline]
    pub(super) fn summary(&self) -> Summary {
        self.0.0
    }

    pub(super) fn release(&mut self, released: &mut Vec<Value>) {
        match Arc::get_mut(&mut self.0) {
            Some((_, Node::Array(items))) => release_heavy(items, released),
            Some((_, Node::Cell(cell))) => {
                released.extend(cell.flat.take());
                release_heavy(&mut cell.parts, released);
            }
            None => {}
        }
    }

    /// The items from `start` that lie side by side, and the list that follows them.
    #[inline]
    pub(super) fn front(&self, start: u32) -> (&[Value], Option<&Value>) {
        match &self.0.1 {
            Node::Array(items) => (&items[start as usize..], None),
            Node::Cell(cell) => match cell.flat.get() {
                Some(Value::List(_, array)) => array.front(0),
                _ => (&cell.parts[..1], Some(&cell.parts[1])),
            },
        }
    }
}

impl Drop for List {
    #[inline]
    fn drop(&mut self) {
        if u64::from(self.summary().weight) > LIGHT {
            dismantle(|released| self.release(released));
        }
    }
}

impl Value {
    pub fn list(items: Vec<Value>) -> Value {
        let summary = Summary::EMPTY.with(&items);
        Value::List(0, List(Arc::new((summary, Node::Array(items)))))
    }

    /// The items must be ground.
    pub fn multiset(mut items: Vec<Value>) -> Value {
        items.sort_unstable();
        Value::list(items)
    }

    /// The items must be ground.
    pub fn finset(mut items: Vec<Value>) -> Value {
        items.sort_unstable();
        items.dedup();
        Value::list(items)
    }

    #[inline]
    fn as_list(&self) -> Eval<(u32, &List)> {
        match self {
            Value::List(start, list) => Ok((*start, list)),
            _ => Err(Stop::undefined()),
        }
    }

    /// The elements of a list, multiset or finset. For one that starts with cells, the first call
    /// copies them all.
    #[inline]
    pub fn items(&self) -> Eval<&[Value]> {
        let (start, list) = self.as_list()?;
        match &list.0.1 {
            Node::Array(items) => Ok(&items[start as usize..]),
            Node::Cell(cell) => {
                let flatten = || Value::list(self.parts().cloned().collect());
                cell.flat.get_or_init(flatten).front()
            }
        }
    }

    /// The array that [`Value::items`] has made of it. Lists that go on from there let the cells go.
    fn flattened(&self) -> Option<&Value> {
        match &self.as_list().ok()?.1.0.1 {
            Node::Array(_) => None,
            Node::Cell(cell) => cell.flat.get(),
        }
    }

    #[inline]
    pub fn length(&self) -> Eval<usize> {
        let (start, list) = self.as_list()?;
        Ok(match &list.0.1 {
            Node::Array(items) => items.len(),
            Node::Cell(cell) => cell.length,
        } - start as usize)
    }

    /// The items at the front that can be read at once. Unless the list is empty, there is one.
    #[inline]
    pub fn front(&self) -> Eval<&[Value]> {
        let (start, list) = self.as_list()?;
        Ok(list.front(start).0)
    }

    /// `head :: self`
    pub fn cons(self, head: Value) -> Eval {
        let length = self.length()? + 1;
        if length <= LONGEST_COPIED {
            return Ok(Value::list([&[head], self.items()?].concat()));
        }
        let parts = [head, self.flattened().cloned().unwrap_or(self)];
        let mut summary = Summary::EMPTY.with(&parts);
        // A cell is not a part, so it adds no weight.
        summary.weight -= u32::from(summary.weight < u32::MAX);
        let cell = Cell {
            parts,
            length,
            flat: OnceLock::new(),
        };
        let node = Node::Cell(cell.into());
        Ok(Value::List(0, List(Arc::new((summary, node)))))
    }

    /// The list without its first items, which shares the others.
    pub fn skip(&self, count: usize) -> Eval {
        if let (1, (_, Some(tail))) = (count, self.as_list()?.1.front(0)) {
            return Ok(tail.clone());
        }
        let count = if count == 0 {
            0
        } else {
            count.min(self.items()?.len())
        };
        let (start, list) = self.flattened().unwrap_or(self).as_list()?;
        Ok(Value::List(start + count as u32, list.clone()))
    }

    /// Whether [`Value::splice`] will change it in place.
    pub fn is_unshared_array(&self) -> bool {
        matches!(self, Value::List(_, List(node)) if node.is_unique() && matches!(node.1, Node::Array(_)))
    }

    /// The list with `new` in place of the items at these positions.
    pub fn splice(mut self, old: std::ops::Range<usize>, new: &[Value]) -> Eval {
        if let Value::List(start, List(node)) = &mut self
            && let Some((summary, Node::Array(items))) = Arc::get_mut(node)
        {
            let old = old.start + *start as usize..old.end + *start as usize;
            // A weight that has reached its cap says nothing of the parts, so it stays.
            if summary.weight < u32::MAX {
                let lost: u64 = items[old.clone()].iter().map(Value::weight).sum();
                summary.weight -= lost as u32;
            }
            *summary = summary.with(new);
            items.splice(old, new.iter().cloned());
            return Ok(self);
        }
        let items = self.items()?;
        Ok(Value::list(
            [&items[..old.start], new, &items[old.end..]].concat(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use super::*;

    /// A seeded mix of all edits, on a pool of lists that share their parts, against plain vectors.
    #[test]
    fn every_form_of_a_list_is_the_same_value() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut pool = vec![(Value::list(Vec::new()), Vec::new()); 4];
        for step in 0..20_000 {
            let at = rng.usize(..pool.len());
            if rng.u8(..8) == 0 {
                pool[at] = pool[rng.usize(..4)].clone();
            }
            let ((list, plain), item) = (&mut pool[at], Value::Int(step));
            let (old, place) = (std::mem::take(list), rng.usize(..=plain.len()));
            *list = match rng.u8(..16) {
                0..8 => {
                    plain.insert(0, item.clone());
                    old.cons(item)
                }
                8..11 => {
                    let range = place..plain.len().min(place + rng.usize(..2));
                    plain.splice(range.clone(), [item.clone()]);
                    old.splice(range, &[item])
                }
                choice => {
                    let count = if choice < 15 { 1 } else { place / 2 };
                    plain.drain(..count.min(plain.len()));
                    old.skip(count)
                }
            }
            .unwrap();
            let (expected, hasher) = (Value::list(plain.clone()), rustc_hash::FxBuildHasher);
            assert!(*list == expected && list.weight() == expected.weight());
            assert_eq!(hasher.hash_one(&*list), hasher.hash_one(&expected));
            assert_eq!(list.front().unwrap().first(), plain.first());
        }
    }
}
