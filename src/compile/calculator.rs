//! One term as machine code, for the commands that print values.

use super::layout::Layout;
use super::memory::SCRATCH;
use super::routine::{Caller, Routine, Session};
use super::table::Tables;
use super::translate::translate_term;
use crate::eval::{Machine, Runtime};
use crate::export::{Binder, Term};
use crate::value::{Eval, Stop, Value};

pub struct Calculator {
    session: Session,
    result: Layout,
}

impl Calculator {
    /// The term is one of the runtime's program.
    pub fn new(
        runtime: &Runtime,
        tables: &Tables,
        term: &Term,
        params: &[&Binder],
    ) -> Option<Self> {
        let (translation, result) = translate_term(runtime, tables, term, params)?;
        let routine = Routine::generate(translation, false)?;
        let session = Session::new(routine.into(), std::iter::empty())?;
        Some(Self { session, result })
    }

    /// The exact value, unless the code bails out.
    pub fn value_at(&mut self, machine: &mut Machine, arguments: &[Value]) -> Eval<Option<Value>> {
        let Some(memory) = self
            .session
            .execute(machine, arguments, [0; 3])
            .transpose()?
        else {
            return Ok(None);
        };
        let is_done = memory.words[SCRATCH] == 1;
        Ok(is_done
            .then(|| memory.read(&self.result, SCRATCH + 1))
            .flatten())
    }
}

impl<'m> Caller<'m> for Machine<'m> {
    fn machine(&mut self) -> &mut Machine<'m> {
        self
    }

    /// A term has no plan, so its code hands nothing back.
    fn resume(&mut self, _: usize, _: &[i64]) -> Eval<u64> {
        Err(Stop::undefined())
    }
}
