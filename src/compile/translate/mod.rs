//! Translates terms to [`super::ir`] by partial evaluation.
//!
//! Whatever is constant is computed now. Definitions that do not recurse are inlined, and so are all
//! functions. Tuples live in registers, and a collection that is only walked is never built.

mod arithmetic;
mod calls;
mod collections;
mod control;
mod fallback;
mod lists;
mod memo;
mod nest;
mod propositions;
mod streams;
mod symbol;
mod totals;

use std::time::Duration;

pub use nest::first_compiled_step;

use super::Tables;
use super::ir::{Binary, Function, Inst, Label, MEMORY, Operand, Test, Word};
use super::layout::Layout;
use super::memory::{FUEL, SCRATCH, SCRATCH_WORDS};
use super::routine::{EntryPoint, Links};
use super::services::Service;
use crate::eval::Runtime;
use crate::export::{Binder, Term};
use crate::limits::{Budget, Limits};
use crate::plan::Region;
use calls::Specialisation;
use symbol::{Scope, Symbol};

/// For all the constants of one routine. Those that take longer are computed when it runs.
const FOLDING_BUDGET: Duration = Duration::from_millis(100);

/// Why a translation gave no result.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Halt {
    /// Control never gets past the term.
    Unreachable,
    /// The reference evaluator must take this term, or one around it.
    Unsupported,
    /// The layouts of the specialisation with this index have widened, so it must start again.
    Widened(usize),
}

type Translated<T> = Result<T, Halt>;

struct Translator<'a> {
    runtime: &'a Runtime,
    tables: &'a Tables,
    folding: &'a Budget,
    /// The function being written.
    code: Function,
    specialisations: Vec<Specialisation>,
    links: Links,
    /// The terms translated so far, and the places where the arena may grow.
    effort: u32,
    allocations: u32,
    /// How many running totals have a record.
    totals: usize,
}

pub(super) struct Translation {
    /// The last is the routine's own.
    pub functions: Vec<Function>,
    pub links: Links,
}

impl Translation {
    /// The terms that it leaves to the reference evaluator.
    pub fn interpreted_terms(&self) -> impl Iterator<Item = &Term> {
        let insts = self.functions.iter().flat_map(|own| &own.insts);
        insts.filter_map(|inst| match inst {
            Inst::Service(_, at)
                if let Service::Evaluate { term, .. } = self.links.services.get(*at)? =>
            {
                Some(term)
            }
            _ => None,
        })
    }
}

pub(super) fn translate(
    runtime: &Runtime,
    tables: &Tables,
    region: &Region,
    entry: EntryPoint,
) -> Option<Translation> {
    Some(translated(runtime, tables, |own| own.routine(region, entry))?.0)
}

/// Code that leaves a 1 and the term's value in the scratch words, or else a 0. With it comes the
/// layout of that value.
pub(super) fn translate_term(
    runtime: &Runtime,
    tables: &Tables,
    term: &Term,
    params: &[&Binder],
) -> Option<(Translation, Layout)> {
    translated(runtime, tables, |this| {
        let scope = this.inputs(params.iter().copied().enumerate())?;
        let value = this.value(term, &scope)?;
        let layout = value.layout()?;
        if layout.has_closure() {
            return Err(Halt::Unsupported);
        }
        let words = this.flatten(&value, &layout)?;
        this.put_scratch(&[&[1.into()], &words[..]].concat())?;
        this.code.count_since(0);
        this.code.emit(Inst::Return(Operand::Constant(0)));
        this.block(this.code.bail, |this| this.put_scratch(&[0.into()]))?;
        this.code.emit(Inst::Return(Operand::Constant(0)));
        Ok(layout)
    })
}

fn translated<T>(
    runtime: &Runtime,
    tables: &Tables,
    write: impl FnOnce(&mut Translator) -> Translated<T>,
) -> Option<(Translation, T)> {
    let folding = Budget::new(&Limits {
        memory_mb: u64::MAX,
        ..Limits::default()
    });
    folding.set(FOLDING_BUDGET);
    let mut translator = Translator {
        runtime,
        tables,
        folding: &folding,
        code: Function::new(0),
        specialisations: Vec::new(),
        links: Links::default(),
        effort: 0,
        allocations: 0,
        totals: 0,
    };
    let written = write(&mut translator).ok()?;
    let callees = translator.specialisations.into_iter().map(|own| own.code);
    let functions = callees
        .chain([Some(translator.code)])
        .collect::<Option<_>>()?;
    let links = translator.links;
    Some((Translation { functions, links }, written))
}

impl Translator<'_> {
    /// Reads those of the variables that fit in words. Each comes with its place in an assignment.
    fn inputs<'b>(
        &mut self,
        variables: impl Iterator<Item = (usize, &'b Binder)>,
    ) -> Translated<Scope> {
        let (mut scope, mut at) = (Scope::default(), SCRATCH + 3);
        for (variable, binder) in variables {
            if let Some(layout) = Layout::of_type(&binder.ty) {
                scope
                    .0
                    .push((binder.id, self.load(&layout, MEMORY.into(), at)?));
                at += layout.width();
                self.links.inputs.push((variable, layout));
            }
        }
        match at > SCRATCH + SCRATCH_WORDS {
            true => Err(Halt::Unsupported),
            false => Ok(scope),
        }
    }

    /// Writes the code at a label, if anything reaches it.
    fn block(
        &mut self,
        label: Label,
        write: impl FnOnce(&mut Self) -> Translated<()>,
    ) -> Translated<()> {
        if !self.code.place(label) {
            return Ok(());
        }
        let written = write(self);
        self.close_unreachable(written)
    }

    /// Goes on writing after code that control never leaves at its end, as labels may still be due.
    fn close_unreachable(&mut self, written: Translated<()>) -> Translated<()> {
        match written {
            Err(Halt::Unreachable) => {
                self.code.jump(self.code.bail);
                Ok(())
            }
            other => other,
        }
    }

    /// If it fails as unsupported, all that it wrote is taken back and there is no result.
    fn attempt<T>(
        &mut self,
        write: impl FnOnce(&mut Self) -> Translated<T>,
    ) -> Translated<Option<T>> {
        if !self.code.is_live {
            return Err(Halt::Unreachable);
        }
        let length = self.code.insts.len();
        match write(self) {
            Err(Halt::Unsupported) => {
                self.code.rewind(length);
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn put_scratch(&mut self, words: &[Word]) -> Translated<()> {
        if words.len() > SCRATCH_WORDS {
            return Err(Halt::Unsupported);
        }
        for (index, word) in words.iter().enumerate() {
            self.code.store(MEMORY, SCRATCH + index, *word);
        }
        Ok(())
    }

    fn scratch(&mut self, index: usize) -> Word {
        self.code.load(MEMORY, SCRATCH + index)
    }

    /// The value that lies at this index from an address.
    fn load(&mut self, layout: &Layout, address: Word, index: usize) -> Translated<Symbol> {
        Symbol::assemble(layout, &mut (index..).map(|at| self.code.load(address, at)))
    }

    fn result(&mut self, layout: &Layout) -> Translated<Symbol> {
        if layout.width() > SCRATCH_WORDS {
            return Err(Halt::Unsupported);
        }
        self.allocations += u32::from(!layout.is_flat());
        self.load(layout, MEMORY.into(), SCRATCH)
    }

    fn ask(&mut self, service: Service, arguments: &[Word]) -> Translated<()> {
        self.links.services.push(service);
        self.ask_at(self.links.services.len() - 1, arguments)
    }

    fn ask_at(&mut self, service: usize, arguments: &[Word]) -> Translated<()> {
        self.put_scratch(arguments)?;
        let status = self.code.define(|status| Inst::Service(status, service));
        self.code.guard(Test::Equal, status, 0);
        Ok(())
    }

    /// Burns fuel, so that the limits are looked at soon.
    fn spend(&mut self, work: Word) -> Translated<()> {
        let fuel = self.code.load(MEMORY, FUEL);
        let left = self.code.binary(Binary::Sub, fuel, work);
        self.code.store(MEMORY, FUEL, left);
        self.poll_if(Test::Less, left, 0.into())
    }

    fn poll_if(&mut self, test: Test, a: Word, b: Word) -> Translated<()> {
        let (poll, next) = (self.code.cold_label(), self.code.label());
        self.code.branch(test, a, b, poll, next);
        self.block(poll, |this| {
            this.code.emit(Inst::Report);
            this.ask(Service::Poll, &[])
        })?;
        self.code.place(next);
        Ok(())
    }
}
