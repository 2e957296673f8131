//! Hands partly known values to the evaluator.
//!
//! A function with unknown values is passed as a table without those entries. If the evaluator gets
//! by without them its answer stands, and otherwise it has named the one to wait for. So the solver
//! needs no rule for an operation to be lazy in the functions that it is given.

use std::cell::RefCell;

use super::solver::Solver;
use super::store::Form;
use super::sym::{Frame, Sym};
use crate::eval::{Code, Machine, Place};
use crate::value::{Answer, Cause, Context, Eval, Items, Value};

/// The tables that stand for functions with unknown values, each with that function.
type Holes = Vec<(Items, Sym)>;

impl Solver<'_, '_> {
    /// The value, if all its parts are known.
    pub fn whole(&mut self, sym: &Sym) -> Eval<Option<Value>> {
        self.value_of(sym, &mut None)
    }

    pub fn all_whole(&mut self, syms: &[Sym]) -> Eval<Option<Vec<Value>>> {
        self.values_of(syms, &mut None)
    }

    fn values_of(&mut self, syms: &[Sym], holes: &mut Option<Holes>) -> Eval<Option<Vec<Value>>> {
        let mut values = Vec::with_capacity(syms.len());
        for sym in syms {
            let Some(value) = self.value_of(sym, holes)? else {
                return Ok(None);
            };
            values.push(value);
        }
        Ok(Some(values))
    }

    /// With `holes`, functions may have unknown values.
    fn value_of(&mut self, sym: &Sym, holes: &mut Option<Holes>) -> Eval<Option<Value>> {
        let sym = self.resolve(sym);
        if let Sym::Known(value) = sym {
            return Ok(Some(value));
        }
        self.machine.spend(3)?;
        let value = self.deeper(|solver| {
            Ok(match &sym {
                Sym::Data(tag, fields) => {
                    let fields = solver.values_of(fields, holes)?;
                    fields.map(|own| Value::Data(*tag, own.into()))
                }
                Sym::Closure(id, captured) => {
                    let captured = solver.values_of(captured, holes)?;
                    captured.map(|own| Value::Closure(*id, own.into()))
                }
                Sym::Cons(_) => match solver.spine(&sym) {
                    (items, None) => solver.values_of(&items, holes)?.map(Value::list),
                    _ => None,
                },
                Sym::Table(arguments, cells) if holes.is_none() => {
                    let cells = solver.values_of(cells, holes)?;
                    let entries = cells.map(|own| arguments.iter().cloned().zip(own).collect());
                    entries.map(|own| Value::function(own, None))
                }
                Sym::Table(arguments, cells) => {
                    solver.table_of(&sym, arguments.iter().zip(cells.iter()), true, holes)?
                }
                Sym::Unknown(id) if let Some(cells) = solver.store[*id].state.cells.clone() => {
                    let cells = cells.iter().map(|(argument, cell)| (argument, cell));
                    solver.table_of(&sym, cells, false, holes)?
                }
                _ => None,
            })
        });
        Ok(value?.flatten())
    }

    fn table_of<'c>(
        &mut self,
        function: &Sym,
        cells: impl Iterator<Item = (&'c Value, &'c Sym)>,
        mut is_total: bool,
        holes: &mut Option<Holes>,
    ) -> Eval<Option<Value>> {
        if holes.is_none() {
            return Ok(None);
        }
        let (reads, mut entries) = (self.reads.len(), Vec::new());
        for (argument, cell) in cells {
            match self.value_of(cell, holes)? {
                Some(value) => entries.push((argument.clone(), value)),
                None => is_total = false,
            }
        }
        self.reads.truncate(reads);
        if is_total {
            return Ok(Some(Value::function(entries, None)));
        }
        let (arguments, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let table = Items::from([arguments, values].concat());
        holes
            .iter_mut()
            .for_each(|own| own.push((table.clone(), function.clone())));
        // Behind a closure, so that nothing takes the partial table for a whole function.
        Ok(Some(self.machine.runtime.hidden(Value::Table(table))))
    }

    /// Has the evaluator do `work` on the values, if it can.
    pub fn on_machine(
        &mut self,
        syms: &[Sym],
        work: impl FnOnce(&mut Machine, Vec<Value>) -> Eval<Answer>,
    ) -> Eval<Sym> {
        let mut holes = self.mode.searches().then(Holes::new);
        let Some(values) = self.values_of(syms, &mut holes)? else {
            return Ok(Sym::Any);
        };
        let holes = holes.unwrap_or_default();
        let mut missing = None;
        let result = self.concretely(|machine| {
            work(machine, values).inspect_err(|stop| missing = Some(stop.cause().clone()))
        })?;
        if holes.is_empty() || result.known().is_some_and(Value::is_ground) {
            return Ok(result);
        }
        match missing {
            Some(Cause::Missing(table, argument))
                if let Some((_, function)) = holes.iter().find(|own| own.0.is_same(&table)) =>
            {
                let cell = self.look_up(function, &Sym::Known(argument))?;
                self.whole(&cell)?;
            }
            // It needs the functions whole, as to compare them.
            _ => drop(self.all_whole(syms)?),
        }
        Ok(Sym::Any)
    }

    /// The variables that the code reads.
    pub fn inputs(code: &Code, frame: &Frame) -> Vec<Place> {
        let places = RefCell::new(Vec::new());
        code.reads_only(frame.slots.len(), &|place| {
            let mut places = places.borrow_mut();
            if !places.contains(&place) {
                places.push(place);
            }
            true
        });
        places.into_inner()
    }

    pub fn run_on_machine(&mut self, code: &Code, frame: &Frame) -> Eval<Sym> {
        let places = Self::inputs(code, frame);
        let inputs: Vec<_> = places.iter().map(|own| frame.get(*own).clone()).collect();
        self.on_machine(&inputs, |machine, values| {
            let mut slots = vec![Value::Unit; frame.slots.len()];
            let mut captured = vec![Value::Unit; frame.captured.len()];
            for (place, value) in places.into_iter().zip(values) {
                match place {
                    Place::Slot(at) => slots[at] = value,
                    Place::Captured(at) => captured[at] = value,
                }
            }
            machine.run_closed_over(code, &captured, &slots)
        })
    }

    /// Applies a function that is no closure.
    pub fn look_up(&mut self, function: &Sym, argument: &Sym) -> Eval<Sym> {
        let argument = match self.whole(argument)? {
            Some(value) if value.is_ground() => Some(value),
            Some(value) => self.attempt(|cx: &mut Context| cx.ground(value))?,
            None => return Ok(self.look_up_within(function, argument)),
        };
        let cell = match (function, argument) {
            (Sym::Known(_), Some(argument)) => return self.apply(function, Sym::Known(argument)),
            (Sym::Table(arguments, cells), Some(argument)) => {
                let at = arguments.binary_search(&argument);
                at.ok().map(|at| cells[at].clone())
            }
            (&Sym::Unknown(id), Some(argument))
                if matches!(self.store[id].form, Form::Cells(_)) =>
            {
                let cells = self.store[id].state.cells.as_deref().unwrap_or_default();
                let found = cells.binary_search_by(|(own, _)| own.cmp(&argument));
                let cell = found.ok().map(|at| cells[at].1.clone());
                self.missing
                    .extend(cell.is_none().then_some((id, argument)));
                cell
            }
            _ => None,
        };
        Ok(cell.map_or(Sym::Any, |cell| self.resolve(&cell)))
    }

    /// What an almost constant function can be at an argument of which only the interval is known.
    fn look_up_within(&self, function: &Sym, argument: &Sym) -> Sym {
        let Some((entries, Some(otherwise))) = function.known().and_then(Value::entries) else {
            return Sym::Any;
        };
        let interval = self.store.interval(argument);
        let may_apply =
            |(key, _): &&(Value, Value)| key.integer().map_or(true, |n| interval.contains(&n));
        let exceptions = entries
            .iter()
            .filter(may_apply)
            .map(|(_, result)| result.interval());
        match exceptions.reduce(|a, b| a.hull(&b)) {
            Some(hull) => Sym::Within(hull.hull(&otherwise.interval())),
            None => Sym::Known(otherwise),
        }
    }
}
