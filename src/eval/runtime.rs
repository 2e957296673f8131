//! What all threads and statements share: code, memo tables and listed domains.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::lower::lower;
use super::memo::Memo;
use super::{Code, Function, Place};
use crate::export::{Definition, Term, VarId};
use crate::program::Program;
use crate::value::{Caches, DefId, FunctionId, Value};

/// A definition with its arguments.
type Call = (DefId, Vec<Value>);

/// Results of calls that were computed elsewhere, which the evaluator may take as its own.
pub trait KnownCalls: Send + Sync {
    fn value_at(&self, definition: DefId, arguments: &[Value]) -> Option<Value>;
}

pub struct Runtime {
    pub program: Arc<Program>,
    bodies: Vec<OnceLock<Code>>,
    memos: Vec<OnceLock<Memo>>,
    pub known_calls: Option<Arc<dyn KnownCalls>>,
    functions: boxcar::Vec<Function>,
    /// `fun x => f x`, where `f` is captured.
    forwarder: OnceLock<FunctionId>,
    pub(super) caches: Caches,
    /// If set, it gets each memoised call as that ends, with its arguments.
    pub trace: Option<Mutex<Vec<Call>>>,
}

impl Runtime {
    pub fn new(definitions: &[Definition]) -> Self {
        Self::of(Program::new(definitions).into())
    }

    /// The same program, with nothing that this runtime has computed.
    pub fn fresh(&self) -> Self {
        Self::of(self.program.clone())
    }

    fn of(program: Arc<Program>) -> Self {
        let definitions = &program.definitions;
        Self {
            bodies: definitions.iter().map(|_| OnceLock::new()).collect(),
            memos: definitions.iter().map(|_| OnceLock::new()).collect(),
            known_calls: None,
            functions: boxcar::Vec::new(),
            forwarder: OnceLock::new(),
            caches: Caches::default(),
            trace: None,
            program,
        }
    }

    /// Code for a term of the program, whose free variables will be passed in this order.
    pub fn lower(&self, term: &Term, params: &[VarId]) -> Code {
        lower(self, term, params)
    }

    /// Like [`Runtime::lower`], for a term as it stands in the export.
    pub fn load(&self, term: &Term, params: &[VarId]) -> Code {
        self.lower(&self.program.prepare(term), params)
    }

    #[inline]
    pub fn body(&self, id: DefId) -> &Code {
        self.bodies[id.index()].get_or_init(|| {
            let definition = &self.program.definitions[id.index()];
            let params: Vec<_> = definition.params.iter().map(|param| param.id).collect();
            self.lower(&definition.body, &params)
        })
    }

    #[inline]
    pub(super) fn memo(&self, id: DefId) -> &Memo {
        self.memos[id.index()].get_or_init(Memo::default)
    }

    #[inline]
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }

    pub(super) fn add_function(&self, function: Function) -> FunctionId {
        FunctionId(self.functions.push(function) as u32)
    }

    /// The same function, but it can only be applied: never compared or tabulated.
    pub fn hidden(&self, function: Value) -> Value {
        let forwarder = self.forwarder.get_or_init(|| {
            let body = Code::Apply(Box::new(
                [Place::Captured(0), Place::Slot(0)].map(Code::Read),
            ));
            self.add_function(Function { domain: None, body })
        });
        Value::Closure(*forwarder, vec![function].into())
    }

    /// Frees what can be computed again.
    pub fn forget(&self) {
        self.memos
            .iter()
            .filter_map(OnceLock::get)
            .for_each(Memo::clear);

        self.caches.listings.clear();
        self.caches.long_listings.clear();
        self.caches.members.clear();
        self.caches.totals.clear();
    }
}
