//! How operations and domains call back into the evaluator, which they do not know.

use std::ops::{ControlFlow, Deref, DerefMut};
use std::sync::Arc;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::{Answer, Cell, Domain, Eval, FunctionId, Listing, Restrictions, Value};
use crate::limits::Meter;

/// The stack is looked at once in so many nested calls, which may use this much of it.
const STACK_CHECK_PERIOD: u32 = 8;
const STACK_RESERVE: usize = 1 << 20;
const STACK_SEGMENT: usize = 32 << 20;
/// What a cut-off search found counts only if it survives a window this many times its own size.
pub const WINDOW_FACTOR: u64 = 8;

/// The values that matter to a scan are those at which the predicate is `want`.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    /// Without one, every value matters.
    pub predicate: Option<&'a Value>,
    pub want: bool,
    /// So many values are tried before the scan is cut off, whatever the cut-off.
    pub least_tries: u64,
}

impl<'a> Goal<'a> {
    pub fn new(predicate: Option<&'a Value>, want: bool) -> Self {
        Self {
            predicate,
            want,
            least_tries: 0,
        }
    }
}

/// How a scan ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every value that matters was visited.
    Whole,
    /// The visitor ended it.
    Stopped,
    CutOff {
        tried: u64,
    },
}

impl Coverage {
    /// After a cut-off: whether what was last found, after `tried` values, lies well before it.
    pub fn has_settled(self, last_found: u64) -> bool {
        !matches!(self, Coverage::CutOff { tried } if last_found * WINDOW_FACTOR > tried)
    }
}

/// Gets each value of a scan, and the number of values tried before it.
pub type Visitor<'v, H> = dyn FnMut(&mut H, &Value, u64) -> Eval<ControlFlow<()>> + 'v;

/// Exact results that all threads and statements share.
#[derive(Default)]
pub struct Caches {
    pub listings: DashMap<(Domain, Option<u64>), Arc<Listing>, FxBuildHasher>,
    /// For a listing that was wanted only if short, a length that it is known to exceed.
    pub long_listings: DashMap<(Domain, Option<u64>), usize, FxBuildHasher>,
    /// For a set of natural numbers, its first members.
    pub members: DashMap<Value, Vec<Value>, FxBuildHasher>,
    /// For the code of a function, and whether it is summed, its last long sum or product: the
    /// closure, the finset and the total.
    pub totals: DashMap<(FunctionId, bool), [Value; 3], FxBuildHasher>,
}

/// The evaluator, as seen from below.
pub trait Host<'a>: DerefMut<Target = Meter<'a>> + 'a {
    fn apply(&mut self, function: &Value, argument: Value) -> Eval<Answer>;
    /// As `apply`, but what the function has captured may be used up.
    fn apply_once(&mut self, function: Value, argument: Value) -> Eval<Answer>;
    /// The type of a closure's argument, if that may be finite.
    fn argument_type(&mut self, closure: &Value) -> Eval<Option<Answer>>;
    /// Visits the values that matter, and perhaps others. Natural numbers come in ascending order.
    fn scan(
        &mut self,
        domain: &Domain,
        goal: Goal,
        visitor: &mut Visitor<dyn Host<'a>>,
    ) -> Eval<Answer<Coverage>>;
    /// The values of a domain up to a size, built as its conditions ask for them. With no size: all
    /// values, each as if of size 0, or nothing if there may be no end of them.
    fn generate(&mut self, domain: &Domain, cap: Option<u64>) -> Eval<Answer<Option<Listing>>>;
    /// The cells that make up a set of numbers, or the whole domain, if they can be found exactly.
    fn cells(&mut self, domain: &Domain, set: Option<&Value>) -> Eval<Option<Vec<Cell>>>;
    /// The number of values, if it is finite and can be found exactly without a risk of looping.
    fn try_count(&mut self, domain: &Domain) -> Eval<Option<usize>>;
    /// How many values an unbounded search tries at first.
    fn cutoff(&self) -> usize;
    fn caches(&self) -> &'a Caches;
    /// Whether a result may be kept, to spare later work.
    fn may_remember(&self) -> bool;
}

/// One computation that calls the evaluator. It hands out plain values and gathers their exactness,
/// and [`Context::run`], the only way to make one, puts that into the result. So no operation or
/// domain can pass an inexact value off as exact.
pub struct Context<'c, 'a> {
    pub(super) host: &'c mut dyn Host<'a>,
    exact: bool,
    /// What the listings that it has used leave out.
    pub restrictions: Restrictions,
    /// It has used the notation `![a, b]`, which a lemma file must bring into scope.
    pub has_printed_vector: bool,
}

impl<'a> Deref for Context<'_, 'a> {
    type Target = Meter<'a>;

    fn deref(&self) -> &Meter<'a> {
        self.host
    }
}

impl<'a> DerefMut for Context<'_, 'a> {
    fn deref_mut(&mut self) -> &mut Meter<'a> {
        self.host
    }
}

/// Runs `work` one call deeper, on more stack if need be.
#[inline]
pub fn nested<'a, M: DerefMut<Target = Meter<'a>>, T>(
    metered: &mut M,
    work: impl FnOnce(&mut M) -> Eval<T>,
) -> Eval<T> {
    metered.check_depth()?;
    metered.depth += 1;
    let result = match metered.depth.is_multiple_of(STACK_CHECK_PERIOD) {
        true => on_more_stack(|| work(metered)),
        false => work(metered),
    };
    metered.depth -= 1;
    result
}

/// Out of line, so that the frames of a deep recursion stay small.
#[inline(never)]
fn on_more_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, work)
}

impl<'a> Context<'_, 'a> {
    #[inline]
    pub fn run<T>(
        host: &mut dyn Host<'a>,
        work: impl FnOnce(&mut Context<'_, 'a>) -> Eval<T>,
    ) -> Eval<Answer<T>> {
        let mut context = Context {
            host,
            exact: true,
            restrictions: Restrictions::default(),
            has_printed_vector: false,
        };
        let value = work(&mut context)?;
        Ok(Answer::exactly(value).given(context.exact))
    }

    /// Runs a part whose exactness the caller wants to know, as it must before caching it.
    pub fn apart<T>(
        &mut self,
        work: impl FnOnce(&mut Context<'_, 'a>) -> Eval<T>,
    ) -> Eval<Answer<T>> {
        Context::run(self.host, work)
    }

    /// Makes the whole result rest on this answer.
    #[inline]
    pub fn accept<T>(&mut self, answer: Answer<T>) -> T {
        answer.into_part(&mut self.exact)
    }

    #[inline]
    pub fn apply(&mut self, function: &Value, argument: Value) -> Eval {
        let answer = self.host.apply(function, argument)?;
        Ok(self.accept(answer))
    }

    pub fn apply2(&mut self, function: &Value, first: Value, second: Value) -> Eval {
        let partial = self.apply(function, first)?;
        let answer = self.host.apply_once(partial, second)?;
        Ok(self.accept(answer))
    }

    #[inline]
    pub fn test(&mut self, predicate: &Value, argument: &Value) -> Eval<bool> {
        self.apply(predicate, argument.clone())?.as_bool()
    }

    /// Collects what `each` makes of the items.
    pub fn map<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T) -> Eval,
    ) -> Eval<Vec<Value>> {
        let items = items.into_iter();
        self.reserve(items.size_hint().0)?;
        let mut results = Vec::with_capacity(items.size_hint().0);
        for item in items {
            results.push(each(self, item)?);
        }
        Ok(results)
    }

    /// As [`Host::scan`]. One that is cut off makes the result inexact.
    pub fn scan(
        &mut self,
        domain: &Domain,
        goal: Goal,
        mut visit: impl FnMut(&mut Context, &Value, u64) -> Eval<ControlFlow<()>>,
    ) -> Eval<Coverage> {
        let exact = &mut self.exact;
        let coverage = self.host.scan(domain, goal, &mut |host, value, tried| {
            Ok(Context::run(host, |cx| visit(cx, value, tried))?.into_part(exact))
        })?;
        Ok(self.accept(coverage))
    }

    pub fn generate(&mut self, domain: &Domain, cap: Option<u64>) -> Eval<Option<Listing>> {
        let answer = self.host.generate(domain, cap)?;
        let listing = self.accept(answer);
        listing
            .iter()
            .for_each(|own| self.restrictions.add_all(&own.restrictions));
        Ok(listing)
    }

    pub fn cells(&mut self, domain: &Domain, set: Option<&Value>) -> Eval<Option<Vec<Cell>>> {
        self.host.cells(domain, set)
    }

    pub fn try_count(&mut self, domain: &Domain) -> Eval<Option<usize>> {
        self.host.try_count(domain)
    }

    pub fn cutoff(&self) -> usize {
        self.host.cutoff()
    }

    pub fn may_remember(&self) -> bool {
        self.host.may_remember()
    }

    pub fn caches(&self) -> &'a Caches {
        self.host.caches()
    }
}
