//! Equality between values that are only partly known.

use super::agenda::Finding;
use super::solver::Solver;
use super::store::Form;
use super::sym::Sym;
use crate::domain::Arrangement;
use crate::value::{Context, Eval, Value};

/// Heavier values are left for the evaluator to compare, as it alone can stop at a limit.
const HEAVIEST_COMPARED: u64 = 1 << 10;
/// The parts that the occurs check looks at. A cycle that it misses ends at a limit.
const OCCURRENCES_SOUGHT: usize = 32;

/// The constructor of a value and its fields. A list has two, as in Lean.
fn constructor(sym: &Sym) -> Option<(usize, Vec<Sym>)> {
    Some(match sym {
        Sym::Data(tag, fields) => (*tag as usize, fields.to_vec()),
        Sym::Cons(parts) => (1, parts.to_vec()),
        Sym::Known(Value::Data(tag, fields)) => (
            *tag as usize,
            fields.iter().cloned().map(Sym::Known).collect(),
        ),
        Sym::Known(list) => match list.front().ok()?.first() {
            None => (0, Vec::new()),
            Some(head) => (1, [head.clone(), list.skip(1).ok()?].map(Sym::Known).into()),
        },
        _ => return None,
    })
}

impl Solver<'_, '_> {
    /// Assumes that they are equal.
    pub fn unify(&mut self, left: &Sym, right: &Sym) -> Eval<Finding> {
        if !self.burn()? {
            return Ok(Finding::Open);
        }
        let (left, right) = (self.resolve(left), self.resolve(right));
        Ok(match (&left, &right) {
            (Sym::Known(a), Sym::Known(b)) => match self.attempt(|cx| cx.equal(a, b))? {
                Some(are_equal) => Finding::done_if(are_equal),
                None => Finding::Open,
            },
            (Sym::Unknown(a), Sym::Unknown(b)) if a == b => Finding::Done,
            (&Sym::Unknown(a), &Sym::Unknown(b)) if self.have_one_form(a, b) => {
                // The part that is sought stands for both, so that it still gets a size.
                let mut pair = [a, b];
                pair.sort_by_key(|id| (!self.store[*id].place.is_sought, *id));
                let [kept, other] = pair;
                let bounds = self.store.bounds(other).clone();
                self.store.bind(other, Sym::Unknown(kept));
                Finding::done_if(self.store.narrow(kept, |own| own.meet(&bounds)))
            }
            (&Sym::Unknown(id), other) | (other, &Sym::Unknown(id))
                if self.has_constructors(id)
                    && (other.known().is_none() || self.needs_size(id))
                    && let Some((tag, _)) = constructor(other) =>
            {
                match !self.occurs(id, other) && self.refine(id, tag)? {
                    true => self.unify_all([(left.clone(), right.clone())])?,
                    false => Finding::Impossible,
                }
            }
            (Sym::Table(arguments, cells), function) | (function, Sym::Table(arguments, cells)) => {
                let mut pairs = Vec::new();
                for (argument, cell) in arguments.iter().zip(cells.iter()) {
                    pairs.push((
                        cell.clone(),
                        self.apply(function, Sym::Known(argument.clone()))?,
                    ));
                }
                self.unify_all(pairs)?
            }
            _ if let Some(((a, these), (b, those))) =
                constructor(&left).zip(constructor(&right)) =>
            {
                match a == b {
                    true => self.unify_all(these.into_iter().zip(those))?,
                    false => Finding::Impossible,
                }
            }
            (Sym::Known(value), other) | (other, Sym::Known(value)) => {
                match self.one_of(other, std::slice::from_ref(value))? {
                    false => Finding::Impossible,
                    true if value.is_ground()
                        && matches!(other, Sym::Unknown(_))
                        && self.resolve(other).known().is_some() =>
                    {
                        Finding::Done
                    }
                    true => Finding::Open,
                }
            }
            _ => {
                let [this, that] = [&left, &right].map(|own| self.store.interval(own));
                Finding::open_if(self.narrow(&left, &that) && self.narrow(&right, &this))
            }
        })
    }

    fn unify_all(&mut self, pairs: impl IntoIterator<Item = (Sym, Sym)>) -> Eval<Finding> {
        let mut finding = Finding::Done;
        for (left, right) in pairs {
            match self.deeper(|solver| solver.unify(&left, &right))? {
                Some(Finding::Impossible) => return Ok(Finding::Impossible),
                Some(Finding::Done) => {}
                Some(Finding::Open) | None => finding = Finding::Open,
            }
        }
        Ok(finding)
    }

    /// Whether the unknown is among the first parts of the value, which it then cannot equal.
    fn occurs(&self, id: usize, value: &Sym) -> bool {
        let mut parts = vec![value];
        for _ in 0..OCCURRENCES_SOUGHT {
            match parts.pop().map(|own| self.store.follow(own)) {
                None => break,
                Some(Sym::Unknown(own)) if *own == id => return true,
                Some(Sym::Data(_, fields)) => parts.extend(fields.iter()),
                Some(Sym::Cons(fields)) => parts.extend(fields.iter()),
                Some(_) => {}
            }
        }
        false
    }

    fn needs_size(&self, id: usize) -> bool {
        self.cap.is_some() && self.store[id].place.is_sought
    }

    /// Whether one unknown can stand for the other.
    fn have_one_form(&self, a: usize, b: usize) -> bool {
        match (&self.store[a].form, &self.store[b].form) {
            (Form::Integer, Form::Integer) | (Form::Element, Form::Element) => true,
            (Form::Constructors(a), Form::Constructors(b)) => a == b,
            (Form::Sequence(Arrangement::List, a, _), Form::Sequence(Arrangement::List, b, _)) => {
                a == b
            }
            _ => false,
        }
    }

    /// Assumes that they are not equal.
    pub fn differ(&mut self, left: &Sym, right: &Sym) -> Eval<Finding> {
        let (left, right) = (self.resolve(left), self.resolve(right));
        Ok(match (&left, &right) {
            (&Sym::Unknown(id), Sym::Known(value)) | (Sym::Known(value), &Sym::Unknown(id))
                if value.is_ground() && value.weight() <= HEAVIEST_COMPARED =>
            {
                match self.store.narrow(id, |own| own.exclude(value)) {
                    true if self.store.bounds(id).among.is_some() => Finding::Done,
                    is_possible => Finding::open_if(is_possible),
                }
            }
            _ => {
                let mark = self.store.mark();
                let equality =
                    self.in_mode(self.mode.blind(), |solver| solver.unify(&left, &right))?;
                let changed: Vec<_> = self.store.changed_since(mark).collect();
                self.store.undo(mark);
                match equality {
                    Finding::Impossible => Finding::Done,
                    Finding::Done if changed.is_empty() => Finding::Impossible,
                    Finding::Done | Finding::Open => Finding::Open,
                }
            }
        })
    }

    /// Assumes that `sym` equals one of `values`, and says whether it can.
    pub fn one_of(&mut self, sym: &Sym, values: &[Value]) -> Eval<bool> {
        self.machine.spend(values.len() as u64)?;
        let grounded;
        let mut values = values;
        if !values.iter().all(Value::is_ground) {
            grounded = self.attempt(|cx| cx.map(values.iter().cloned(), Context::ground))?;
            let Some(ground) = &grounded else {
                return Ok(true);
            };
            values = ground;
        }
        let sym = self.resolve(sym);
        let (parts, rows): (Vec<Sym>, Vec<Vec<Value>>) = match &sym {
            Sym::Unknown(id) if matches!(self.store[*id].form, Form::Pending | Form::Cells(_)) => {
                return Ok(!values.is_empty());
            }
            Sym::Unknown(id) => return Ok(self.store.narrow(*id, |own| own.restrict(values))),
            Sym::Known(value) => return Ok(!value.is_ground() || values.contains(value)),
            Sym::Product(factors)
                if let [value] = values
                    && !self.divide_among(factors, value)? =>
            {
                return Ok(false);
            }
            Sym::Within(_) | Sym::Sum(_) | Sym::Product(_) => {
                let own = self.store.interval(&sym);
                let near = values.iter().map(Value::interval);
                let near = near.filter(|value| !value.meet(&own).is_empty());
                return Ok(near
                    .reduce(|a, b| a.hull(&b))
                    .is_some_and(|all| self.narrow(&sym, &all)));
            }
            Sym::Data(..) | Sym::Cons(_) if let Some((tag, parts)) = constructor(&sym) => {
                let rows = values
                    .iter()
                    .filter_map(|own| constructor(&Sym::Known(own.clone())));
                let rows = rows.filter(|(own, row)| *own == tag && row.len() == parts.len());
                let rows = rows.filter_map(|(_, row)| Sym::all_known(&row)).collect();
                (parts, rows)
            }
            Sym::Table(_, cells) => {
                let rows = values.iter().filter_map(|own| Some(own.entries()?.0));
                let rows = rows.filter(|row| row.len() == cells.len());
                (
                    cells.to_vec(),
                    rows.map(|row| row.into_iter().map(|entry| entry.1).collect())
                        .collect(),
                )
            }
            _ => return Ok(!values.is_empty()),
        };
        // Rows that differ from a part which is known say nothing about the other parts.
        let mut rows = rows;
        for (at, part) in parts.iter().enumerate() {
            if let Some(value) = self.whole(part)?.filter(Value::is_ground) {
                rows.retain(|row| row[at] == value);
            }
        }
        for (at, part) in parts.iter().enumerate() {
            let column: Vec<_> = rows.iter().map(|row| row[at].clone()).collect();
            if self.deeper(|solver| solver.one_of(part, &column))? == Some(false) {
                return Ok(false);
            }
        }
        Ok(!rows.is_empty())
    }

    /// Assumes that `first` comes before `second` among the elements of a multiset or finset.
    pub fn sorted(&mut self, first: &Sym, second: &Sym, is_strict: bool) -> Eval<Finding> {
        let sides = [first, second].map(|own| self.resolve(own));
        if let Some([a, b]) = self.all_whole(&sides)?.as_deref() {
            return Ok(Finding::done_if(a < b || (a == b && !is_strict)));
        }
        let [lesser, greater] = sides.each_ref().map(|own| (own, self.store.interval(own)));
        Ok(self.order(lesser, greater, is_strict, false))
    }
}
