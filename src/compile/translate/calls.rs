//! Recursive and memoised definitions, each compiled for the layouts that it is called with.
//!
//! Layouts start as narrow as the first call's arguments, and widen until the recursive calls fit.
//! So an argument that the recursion never changes stays a constant, or a known function.

use std::sync::Arc;

use super::symbol::{Scope, Symbol, layouts};
use super::{Halt, Translated, Translator};
use crate::compile::ir::{Function, Inst, Label, MEMORY, Operand, Register, Test, Word};
use crate::compile::layout::Layout;
use crate::compile::memory::{SCRATCH_WORDS, STACK_LIMIT, TOP};
use crate::compile::table::Table;
use crate::export::{DefId, Term};

/// A recursive type, such as a tree, would widen for ever.
const MOST_WIDENINGS: usize = 12;
const MOST_SPECIALISATIONS: usize = 64;
/// A tail call is a jump and takes no stack, so only this ends a `partial_fixpoint` that never returns.
const MOST_TAIL_CALLS: i64 = 1 << 30;

pub struct Specialisation {
    definition: DefId,
    params: Vec<Layout>,
    result: Layout,
    table: Option<Arc<Table>>,
    /// Nothing while it is being written.
    pub code: Option<Function>,
}

impl Translator<'_> {
    pub(super) fn is_inlined(&self, definition: DefId) -> bool {
        let recursion = self.runtime.program.recursion[definition.index()];
        recursion.group.is_none() && !recursion.memoised
    }

    pub(super) fn call(&mut self, callee: DefId, arguments: Vec<Symbol>) -> Translated<Symbol> {
        // Only the reference evaluator takes least fixed points.
        if self.runtime.program.recursion[callee.index()].is_relation {
            return Err(Halt::Unsupported);
        }
        let arguments = self.all_tabulated(arguments)?;
        let params = layouts(&arguments)?;
        let index = match self.enclosing(callee, &params)? {
            Some(index) => index,
            None => self.specialise(callee, params)?,
        };
        let own = &self.specialisations[index];
        let (params, result, table) = (own.params.clone(), own.result.clone(), own.table.clone());
        let words = self.flatten_all(&arguments, &params)?;
        let invoke = |this: &mut Self| {
            let operands = words.iter().map(|word| word.operand).collect();
            let status = this
                .code
                .define(|status| Inst::Call(status, index, operands));
            this.code.guard(Test::Equal, status, 0);
            this.result(&result)
        };
        match table.as_ref().and_then(|table| table.grid.as_ref()) {
            Some(grid) => self.look_up(grid, &words, &result, invoke),
            None => invoke(self),
        }
    }

    /// The unfinished specialisation that a recursive call belongs to.
    fn enclosing(&mut self, callee: DefId, params: &[Layout]) -> Translated<Option<usize>> {
        for (index, own) in self.specialisations.iter_mut().enumerate().rev() {
            if own.definition == callee
                && own.code.is_none()
                && let Some(joined) = Layout::join_all(&own.params, params)
            {
                let fits = std::mem::replace(&mut own.params, joined) == own.params;
                return if fits {
                    Ok(Some(index))
                } else {
                    Err(Halt::Widened(index))
                };
            }
        }
        Ok(None)
    }

    fn specialise(&mut self, definition: DefId, mut params: Vec<Layout>) -> Translated<usize> {
        let program = &self.runtime.program;
        let is_memoised = program.recursion[definition.index()].memoised;
        let declared = &program.definitions[definition.index()].result;
        let mut result = Layout::of_type(declared).unwrap_or(Layout::Never);
        let index = self.specialisations.len();
        for _ in 0..MOST_WIDENINGS {
            let is_same =
                |own: &Specialisation| own.definition == definition && own.params == params;
            if let Some(known) = self.specialisations.iter().position(is_same) {
                return Ok(known);
            }
            let is_too_wide = Layout::total_width(&params) + result.width() >= SCRATCH_WORDS;
            if index == MOST_SPECIALISATIONS || is_too_wide || (is_memoised && !result.is_flat()) {
                break;
            }
            let table = is_memoised.then(|| self.tables.of(definition, &params, &result));
            self.links.tables.extend(table.clone());
            let inner = Function::new(Layout::total_width(&params));
            self.specialisations.push(Specialisation {
                definition,
                params,
                result,
                table,
                code: None,
            });
            let outer = (std::mem::replace(&mut self.code, inner), self.allocations);
            let written = self.function(index);
            let code = std::mem::replace(&mut self.code, outer.0);
            self.allocations = outer.1;
            let Err(halt) = written else {
                self.specialisations[index].code = Some(code);
                return Ok(index);
            };
            // Those after it may call it, so they go too.
            let own = self.specialisations.drain(index..).next();
            match own {
                Some(own) if halt == Halt::Widened(index) => {
                    (params, result) = (own.params, own.result)
                }
                _ => return Err(halt),
            }
        }
        Err(Halt::Unsupported)
    }

    fn function(&mut self, index: usize) -> Translated<()> {
        let own = &self.specialisations[index];
        let (result, table) = (own.result.clone(), own.table.clone());
        let arguments: Vec<_> = self.code.arguments().into_iter().map(Word::from).collect();
        let results: Vec<_> = (0..result.width()).map(|_| self.code.register()).collect();
        let returned: Vec<_> = results.iter().copied().map(Word::from).collect();
        let [start, computed, known] = [(); 3].map(|()| self.code.label());

        let (stack, limit) = (
            self.code.define(Inst::StackPointer),
            self.code.load(MEMORY, STACK_LIMIT),
        );
        self.code.guard(Test::Below, limit, stack);
        if let Some(table) = &table {
            self.recall(table, &arguments, &results, known)?;
        }
        let (top, allocations) = (self.code.load(MEMORY, TOP), self.allocations);
        let turns = self.code.variable(0);
        self.block(start, |this| {
            this.code.increase(turns, 1);
            this.code.guard(Test::Less, turns, MOST_TAIL_CALLS);
            this.body(index, &results, start, computed)
        })?;
        self.block(computed, |this| {
            this.code.count_since(0);
            if result.is_flat() && this.allocations != allocations {
                this.code.store(MEMORY, TOP, top);
            }
            table.map_or(Ok(()), |table| this.remember(&table, &arguments, &returned))
        })?;
        self.block(known, |this| this.put_scratch(&returned))?;
        self.code.emit(Inst::Return(Operand::Constant(0)));
        self.code.place(self.code.bail);
        self.code.emit(Inst::Return(Operand::Constant(1)));
        Ok(())
    }

    fn body(
        &mut self,
        index: usize,
        results: &[Register],
        start: Label,
        computed: Label,
    ) -> Translated<()> {
        let own = &self.specialisations[index];
        let (id, params, is_memoised) = (own.definition, own.params.clone(), own.table.is_some());
        let definition = &self.runtime.program.definitions[id.index()];
        let registers = self.code.arguments();
        let symbols =
            Symbol::assemble_all(&params, &mut registers.iter().map(|own| Word::from(*own)))?;
        let scope = Scope(
            definition
                .params
                .iter()
                .map(|param| param.id)
                .zip(symbols)
                .collect(),
        );
        let first = self.code.insts.len();
        self.spend(1.into())?;
        self.leaves(&definition.body, &scope, &mut |this, term, scope| {
            let value = match term {
                Term::Call(callee, args) if *callee == id && !is_memoised => {
                    let arguments = this.values(args, scope)?;
                    let arguments = this.all_tabulated(arguments)?;
                    if this.enclosing(id, &layouts(&arguments)?)? == Some(index) {
                        let words = this.flatten_all(&arguments, &params)?;
                        this.code.set_all(&registers, &words);
                        this.code.count_since(first);
                        this.code.jump(start);
                        return Ok(());
                    }
                    this.call(id, arguments)?
                }
                _ => this.leaf_value(term, scope)?,
            };
            let value = this.tabulated(value)?;
            let result = &mut this.specialisations[index].result;
            let joined = result
                .join(&value.layout()?.general())
                .ok_or(Halt::Unsupported)?;
            if std::mem::replace(result, joined.clone()) != joined {
                return Err(Halt::Widened(index));
            }
            let words = this.flatten(&value, &joined)?;
            this.code.set_all(results, &words);
            this.code.jump(computed);
            Ok(())
        })
    }
}
