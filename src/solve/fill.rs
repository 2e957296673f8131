//! Reads the value that is sought off the store: its size so far, its open parts, and at last itself.

use super::solver::Solver;
use super::store::Form;
use super::sym::Sym;
use crate::domain::{Arrangement, Functions, Inductive};
use crate::value::{Context, Domain, Entries, Eval, Interval, Stop, Value};

#[derive(Default)]
pub struct Survey {
    /// The unknowns that have no value yet, in the order in which they had best get one.
    pub open: Vec<usize>,
    /// How many recursive constructors it has.
    pub nodes: u32,
    /// How many parts were looked at. A part that is shared counts each time.
    pub parts: u64,
}

/// A survey that has looked at more parts is unfinished.
pub const MOST_SURVEYED: u64 = 1 << 20;

impl Solver<'_, '_> {
    /// The least size that the value can still have. `docs/search.md` defines the sizes.
    pub fn survey(&self, sym: &Sym, survey: &mut Survey) -> u64 {
        survey.parts += 1;
        let (&Sym::Unknown(id), ..=MOST_SURVEYED) = (sym, survey.parts) else {
            return 0;
        };
        let unknown = &self.store[id];
        let mut inner =
            |part: &Sym| stacker::maybe_grow(1 << 16, 1 << 20, || self.survey(part, survey));
        match (&unknown.form, &unknown.state.shape) {
            (_, Some(same @ Sym::Unknown(_))) => inner(same),
            (Form::Sequence(arrangement, ..), Some(_)) => {
                self.survey_sequence(sym, *arrangement, survey)
            }
            (Form::Constructors(domain), Some(Sym::Data(tag, fields))) => {
                let sizes = fields.iter().map(inner);
                let is_recursive =
                    |own: &Inductive| own.declaration.constructors[*tag as usize].is_recursive();
                if !domain.of_kind().is_some_and(is_recursive) {
                    return sizes.max().unwrap_or(0);
                }
                let size = sizes.fold(1, u64::saturating_add);
                survey.nodes += 1;
                size
            }
            (_, Some(Sym::Table(_, cells))) => cells.iter().map(inner).max().unwrap_or(0),
            (_, Some(_)) => unknown.state.size,
            (Form::Cells(_), None) => {
                let cells = unknown.state.cells.iter().flat_map(|own| own.iter());
                cells.map(|(_, cell)| inner(cell)).max().unwrap_or(0)
            }
            (form, None) => {
                let bounds = &unknown.state.bounds;
                let has_size = matches!(form, Form::Integer | Form::Element)
                    || self.cap.is_none()
                    || self.is_truth(id);
                if !(has_size && bounds.only().is_some()) {
                    survey.open.push(id);
                }
                match form {
                    Form::Integer => bounds
                        .interval
                        .abs()
                        .low
                        .map_or(0, |own| Interval::size_of(&own)),
                    _ => 0,
                }
            }
        }
    }

    fn survey_sequence(&self, sym: &Sym, arrangement: Arrangement, survey: &mut Survey) -> u64 {
        let (mut rest, mut length, mut total) = (self.store.follow(sym), 0, 0u64);
        while let Sym::Cons(parts) = rest {
            rest = self.store.follow(&parts[1]);
            // Whether an element is the last comes before its value, which may then be forced.
            self.survey(rest, survey);
            let size = self.survey(&parts[0], survey);
            total = match arrangement {
                Arrangement::Finset => total.max(size),
                Arrangement::List | Arrangement::Multiset => total.saturating_add(size),
            };
            length += 1;
        }
        survey.nodes += length;
        total.max(length.into())
    }

    pub fn is_truth(&self, id: usize) -> bool {
        let among = self.store.bounds(id).among.as_deref();
        matches!(among, Some([Value::Bool(_), ..]))
    }

    /// The value, which must have no open part, if its type admits it. The solver may have left
    /// some conditions undecided, so the evaluator is asked about all.
    pub fn fill(&mut self, sym: &Sym) -> Eval<Option<Value>> {
        let id = match sym {
            Sym::Unknown(id) => *id,
            other => return Ok(other.known().cloned()),
        };
        self.machine.spend(4)?;
        let value = stacker::maybe_grow(1 << 20, 8 << 20, || self.fill_shape(id))?;
        Ok(match (value, self.store[id].wrapper.clone()) {
            (Some(value), Some(own)) => self.compute(|cx| own.admits(cx, &value))?.then_some(value),
            (value, _) => value,
        })
    }

    fn fill_all(&mut self, parts: &[Sym]) -> Eval<Option<Vec<Value>>> {
        parts.iter().map(|part| self.fill(part)).collect()
    }

    fn fill_shape(&mut self, id: usize) -> Eval<Option<Value>> {
        let (form, state) = (self.store[id].form.clone(), self.store[id].state.clone());
        let value = match (&form, state.shape) {
            (Form::Constructors(domain), Some(Sym::Data(tag, fields))) => {
                let inductive: &Inductive = domain.of_kind().ok_or_else(Stop::undefined)?;
                match self.fill_all(&fields)? {
                    Some(own)
                        if self.compute(|cx| inductive.has_proofs(cx, tag as usize, &own))? =>
                    {
                        Some(Value::Data(tag, own.into()))
                    }
                    _ => None,
                }
            }
            (_, Some(Sym::Cons(parts))) => match self.fill_all(&*parts)?.as_deref() {
                Some([head, tail]) => Some(tail.clone().cons(head.clone())?),
                _ => None,
            },
            (_, Some(Sym::Table(arguments, cells))) => self
                .fill_all(&cells)?
                .map(|own| Value::function(arguments.iter().cloned().zip(own).collect(), None)),
            (_, Some(shape)) => self.fill(&shape)?,
            (Form::Cells(domain), None) => {
                let (arguments, cells): (Vec<_>, Vec<_>) = state
                    .cells
                    .iter()
                    .flat_map(|own| own.iter().cloned())
                    .unzip();
                let Some(values) = self.fill_all(&cells)? else {
                    return Ok(None);
                };
                let entries = arguments.into_iter().zip(values).collect();
                self.compute(|cx| completed(cx, domain, entries))?
            }
            (_, None) => state.bounds.only(),
        };
        Ok(match (form, value) {
            (Form::Sequence(arrangement, ..), Some(value)) => {
                arrangement.is_kept_by(&value).then_some(value)
            }
            (Form::Listed(domain), Some(value)) => self
                .compute(|cx| domain.admits(cx, &value))?
                .then_some(value),
            (_, value) => value,
        })
    }
}

/// The function with these entries, and the first value of its type everywhere else.
fn completed(cx: &mut Context, domain: &Domain, mut entries: Entries) -> Eval<Option<Value>> {
    let Functions { arguments, results } = domain.of_kind().ok_or_else(Stop::undefined)?;
    let smallest = cx.list(results.as_domain()?, Some(1))?;
    let smallest = smallest.values.first().map(|(_, value)| value);
    let Some(rest) = smallest
        .or(entries.first().map(|(_, value)| value))
        .cloned()
    else {
        return Ok(None);
    };
    if arguments.is_infinite(cx)? {
        entries.retain(|(_, result)| *result != rest);
        return Ok(Some(Value::function(entries, Some(rest))));
    }
    let mut unread = cx.finite_elements(arguments)?;
    unread.retain(|argument| entries.iter().all(|(own, _)| own != argument));
    entries.extend(unread.into_iter().map(|argument| (argument, rest.clone())));
    Ok(Some(Value::function(entries, None)))
}
