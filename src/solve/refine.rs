//! Makes unknowns of a domain, and gives them their constructors.

use std::rc::Rc;

use super::agenda::{Finding, Goal};
use super::bounds::Bounds;
use super::solver::Solver;
use super::store::{Form, Place};
use super::sym::Sym;
use crate::domain::{
    Arrangement, Booleans, Carrier, Carriers, Collections, FieldRole, Functions, Inductive,
    Integers, Proofs, Strings, Wrapper,
};
use crate::limits::Limit;
use crate::value::{Domain, Eval, Interval, Stop, Value};

/// A function on a larger type does not get an unknown for each value.
const LARGEST_TABLE: usize = 1 << 10;
const MOST_UNKNOWNS: usize = 1 << 18;

/// The start of a model: its carrier, and tables for its first binary operations.
#[derive(Clone)]
pub struct Seed {
    pub order: usize,
    pub tables: Vec<Value>,
}

impl Seed {
    fn carrier(&self) -> Domain {
        Carrier(self.order).into()
    }

    fn is_operation(&self, domain: &Domain) -> bool {
        let unary = |results: Domain| {
            let (arguments, results) = (self.carrier(), results.into());
            Domain::from(Functions { arguments, results })
        };
        *domain == unary(unary(self.carrier()))
    }
}

impl Solver<'_, '_> {
    /// A value of the domain of which nothing is known yet. Nothing if there can be none.
    ///
    /// What has only one shape gets it at once: a structure its fields, and a function its cells.
    pub fn fresh(&mut self, domain: &Domain, place: Place) -> Eval<Option<Sym>> {
        if self.store.len() > MOST_UNKNOWNS {
            return Err(Limit::CollectionSize.into());
        }
        self.machine.spend(8)?;
        if let Some(wrapper) = domain.of_kind::<Wrapper>() {
            return self.fresh_wrapped(domain, wrapper, place);
        }
        if let Some(Proofs(holds)) = domain.of_kind() {
            return Ok(holds.then_some(Sym::Known(Value::Unit)));
        }
        if place.is_sought
            && let Some(value) = self.seeded(domain)
        {
            return Ok(Some(Sym::Known(value)));
        }
        let mut bounds = Bounds::default();
        let form = match domain.of_kind() {
            Some(Integers(interval)) => {
                bounds = Bounds::integers(interval.clone());
                Form::Integer
            }
            _ if let Some(Carrier(order)) = domain.of_kind() => {
                bounds = Bounds::integers(Integers::fin((*order).into()).0);
                Form::Element
            }
            _ if let Some(Collections(arrangement, element)) = domain.of_kind() => {
                Form::Sequence(*arrangement, element.clone(), None)
            }
            _ if let Some(Strings) = domain.of_kind() => {
                Form::Sequence(Arrangement::List, Strings::letters(), None)
            }
            _ if domain.of_kind::<Inductive>().is_some() => Form::Constructors(domain.clone()),
            _ if let Some(functions) = domain.of_kind()
                && self.mode.searches() =>
            {
                return self.fresh_function(domain, functions, place);
            }
            _ => {
                if domain.of_kind::<Booleans>().is_some() {
                    bounds.restrict(&[false.into(), true.into()]);
                }
                Form::Listed(domain.clone())
            }
        };
        if bounds.interval.is_empty() {
            return Ok(None);
        }
        let id = self.store.add(form, bounds, place);
        let is_structure = domain.of_kind().is_some_and(Inductive::is_structure);
        Ok((!is_structure || self.refine(id, 0)?).then_some(Sym::Unknown(id)))
    }

    fn seeded(&mut self, domain: &Domain) -> Option<Value> {
        let seed = self.seed.as_mut()?;
        if domain.of_kind::<Carriers>().is_some() {
            return Some(seed.carrier().into());
        }
        (!seed.tables.is_empty() && seed.is_operation(domain)).then(|| seed.tables.remove(0))
    }

    fn fresh_wrapped(
        &mut self,
        domain: &Domain,
        wrapper: &Wrapper,
        place: Place,
    ) -> Eval<Option<Sym>> {
        let Some(base) = self.attempt(|cx| wrapper.base(cx))? else {
            return Ok(Some(self.listed(domain, place)));
        };
        let Some(value) = self.fresh(&base, place)? else {
            return Ok(None);
        };
        let id = match value {
            Sym::Unknown(id) => id,
            known => {
                let id = self.store.add(Form::Plain, Bounds::default(), place);
                self.store.bind(id, known);
                id
            }
        };
        self.store.wrap(id, domain.clone());
        let value = Sym::Unknown(id);
        Ok(self.assume_wrapped(wrapper, &value)?.then_some(value))
    }

    /// Assumes the proof fields of a structure that is represented by this value.
    pub fn assume_wrapped(&mut self, wrapper: &Wrapper, value: &Sym) -> Eval<bool> {
        let mut fields = vec![Sym::Known(Value::Unit); wrapper.structure.descriptions.len()];
        fields[wrapper.field] = self.passed(value);
        self.assume_proofs(wrapper.structure.fields(), Sym::data(0, fields))
    }

    /// The same value, so that the evaluator takes over at once if it is known.
    fn passed(&self, sym: &Sym) -> Sym {
        match self.store.follow(sym) {
            known @ Sym::Known(_) => known.clone(),
            _ => sym.clone(),
        }
    }

    fn listed(&mut self, domain: &Domain, place: Place) -> Sym {
        Sym::Unknown(
            self.store
                .add(Form::Listed(domain.clone()), Bounds::default(), place),
        )
    }

    fn fresh_function(
        &mut self,
        domain: &Domain,
        functions: &Functions,
        place: Place,
    ) -> Eval<Option<Sym>> {
        let arguments = self.attempt(|cx| cx.few_elements(&functions.arguments, LARGEST_TABLE))?;
        let Some(mut arguments) = arguments
            .flatten()
            .filter(|own| own.iter().all(Value::is_ground))
        else {
            if !(self.is_lazy && place.is_sought && functions.results.as_domain().is_ok()) {
                return Ok(Some(self.listed(domain, place)));
            }
            let id = self
                .store
                .add(Form::Cells(domain.clone()), Bounds::default(), place);
            self.store
                .update(id, |state| state.cells = Some(Rc::default()));
            return Ok(Some(Sym::Unknown(id)));
        };
        arguments.sort_unstable();
        let mut cells = Vec::new();
        for argument in &arguments {
            let Some(results) = self.attempt(|cx| functions.results_at(cx, argument))? else {
                return Ok(Some(self.listed(domain, place)));
            };
            let mentioned = match functions.arguments.of_kind() {
                Some(Carrier(_)) => argument.count()? + 1,
                None if functions.arguments.of_kind::<Integers>().is_some() => 0,
                None => usize::MAX,
            };
            let place = Place {
                mentioned: place.mentioned.max(mentioned),
                room: place.room / 2,
                is_in_table: results.small_count().is_some(),
                ..place
            };
            let Some(cell) = self.fresh(&results, place)? else {
                return Ok(None);
            };
            cells.push(cell);
        }
        let id = self.store.add(Form::Table, Bounds::default(), place);
        self.store
            .bind(id, Sym::Table(arguments.into(), cells.into()));
        Ok(Some(Sym::Unknown(id)))
    }

    /// Gives a function its cell at an argument, and says whether that can have a value.
    pub fn add_cell(&mut self, function: usize, argument: Value) -> Eval<bool> {
        let unknown = &self.store[function];
        let (Form::Cells(domain), Some(cells)) =
            (unknown.form.clone(), unknown.state.cells.clone())
        else {
            return Ok(true);
        };
        let Err(at) = cells.binary_search_by(|(own, _)| own.cmp(&argument)) else {
            return Ok(true);
        };
        let functions: &Functions = domain.of_kind().ok_or_else(Stop::undefined)?;
        let place = Place {
            mentioned: usize::MAX,
            is_in_table: true,
            ..unknown.place
        };
        let Some(cell) = self.fresh(functions.results.as_domain()?, place)? else {
            return Ok(false);
        };
        self.machine.spend(cells.len() as u64)?;
        let cells = [&cells[..at], &[(argument, cell)], &cells[at..]].concat();
        self.store
            .update(function, |state| state.cells = Some(cells.into()));
        Ok(true)
    }

    pub fn has_constructors(&self, id: usize) -> bool {
        matches!(
            self.store[id].form,
            Form::Constructors(_) | Form::Sequence(..)
        )
    }

    /// Gives an unknown the constructor with this index, and unknowns for its fields.
    pub fn refine(&mut self, id: usize, tag: usize) -> Eval<bool> {
        let (place, among) = (self.store[id].place, self.store.bounds(id).among.clone());
        let is_possible = match self.store[id].form.clone() {
            Form::Constructors(domain) => {
                let inductive = domain.of_kind().ok_or_else(Stop::undefined)?;
                self.construct(id, inductive, tag, place)?
            }
            Form::Sequence(..) if tag == 0 => {
                self.store.bind(id, Sym::nil());
                true
            }
            Form::Sequence(arrangement, element, last) => {
                self.extend(id, arrangement, element, last, place)?
            }
            _ => true,
        };
        match among {
            Some(among) if is_possible => self.one_of(&Sym::Unknown(id), &among),
            _ => Ok(is_possible),
        }
    }

    fn extend(
        &mut self,
        id: usize,
        arrangement: Arrangement,
        element: Domain,
        last: Option<Sym>,
        mut place: Place,
    ) -> Eval<bool> {
        let is_sorted = arrangement != Arrangement::List;
        if is_sorted {
            // Their order tells the elements of a carrier apart.
            place.mentioned = usize::MAX;
        }
        let room = self
            .dice
            .as_mut()
            .map_or(0, |dice| dice.up_to(place.room / 2));
        let Some(head) = self.fresh(&element, Place { room, ..place })? else {
            return Ok(false);
        };
        place.room = place.room.saturating_sub(1);
        let rest = Form::Sequence(arrangement, element, is_sorted.then(|| head.clone()));
        let rest = self.store.add(rest, Bounds::default(), place);
        self.store
            .bind(id, Sym::cons(head.clone(), Sym::Unknown(rest)));
        match last {
            Some(last) => self.assume_goal(&Goal::Sorted(
                last,
                head,
                arrangement == Arrangement::Finset,
            )),
            None => Ok(true),
        }
    }

    fn construct(
        &mut self,
        id: usize,
        inductive: &Inductive,
        tag: usize,
        place: Place,
    ) -> Eval<bool> {
        let Some(constructor) = inductive.declaration.constructors.get(tag) else {
            return Ok(false);
        };
        let own = || constructor.own(&inductive.descriptions);
        let mut sharing = own()
            .filter(|(role, _)| *role == FieldRole::Recursive)
            .count() as u32;
        let mut left = place.room.saturating_sub(1);
        let mut fields = Vec::new();
        for (role, description) in own().filter(|(role, _)| *role != FieldRole::Index) {
            let room = match &mut self.dice {
                None => 0,
                Some(dice) if role == FieldRole::Recursive => dice.share(&mut left, &mut sharing),
                Some(dice) if constructor.is_recursive() => dice.up_to(place.room.min(6) / 2),
                Some(dice) => dice.up_to(place.room).max(dice.up_to(place.room)),
            };
            let field = match role.is_data() {
                true => self.fresh_field(description, &fields, Place { room, ..place })?,
                false => Some(Sym::Known(Value::Unit)),
            };
            let Some(field) = field else { return Ok(false) };
            fields.push(field);
        }
        let passed = fields.iter().map(|field| self.passed(field)).collect();
        self.store.bind(id, Sym::Data(tag as u32, fields.into()));
        self.assume_proofs(own(), Sym::data(0, passed))
    }

    fn fresh_field(
        &mut self,
        description: &Value,
        earlier: &[Sym],
        place: Place,
    ) -> Eval<Option<Sym>> {
        let earlier = Sym::Data(0, earlier.into());
        let reads = self.reads.len();
        if let Some(domain) = self.described(description, &earlier)? {
            self.reads.truncate(reads);
            return self
                .deeper(|solver| solver.fresh(&domain, place))?
                .ok_or(Limit::CollectionSize.into());
        }
        let id = self.store.add(Form::Pending, Bounds::default(), place);
        let goal = Goal::Typed(id, description.clone(), earlier);
        Ok(self.assume_goal(&goal)?.then_some(Sym::Unknown(id)))
    }

    fn described(&mut self, description: &Value, earlier: &Sym) -> Eval<Option<Domain>> {
        let domain = self.apply(&Sym::Known(description.clone()), earlier.clone())?;
        Ok(domain.known().and_then(|own| own.as_domain().ok()).cloned())
    }

    /// Gives a pending unknown its shape, if its type is known by now.
    pub fn typed(&mut self, id: usize, description: &Value, earlier: &Sym) -> Eval<Finding> {
        let Some(domain) = self.described(description, earlier)? else {
            return Ok(Finding::Open);
        };
        let value = self.fresh(&domain, self.store[id].place)?;
        Ok(Finding::done_if(
            value.map(|own| self.store.bind(id, own)).is_some(),
        ))
    }

    fn assume_proofs<'v>(
        &mut self,
        fields: impl Iterator<Item = (FieldRole, &'v Value)>,
        values: Sym,
    ) -> Eval<bool> {
        for (_, description) in fields.filter(|(role, _)| !role.is_data()) {
            if !self.assume_at(&Sym::Known(description.clone()), values.clone(), true)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An unknown integer in the interval, or with none an unknown that can only be narrowed.
    pub fn sought(&mut self, interval: Option<Interval>) -> Sym {
        let form = if interval.is_some() {
            Form::Integer
        } else {
            Form::Plain
        };
        let bounds = interval.map(Bounds::integers).unwrap_or_default();
        Sym::Unknown(self.store.add(form, bounds, Place::sought(0)))
    }
}
