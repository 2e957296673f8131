//! The compiled steps of one plan, and how a thread runs them.

use std::ops::Range;
use std::sync::Arc;

use super::codegen::generate;

use super::layout::Layout;
use super::memory::{self, CONSTANTS, LOOP_WORDS, LOOPS, Memory, SCRATCH, STACK_LIMIT, TOP};
use super::native::{Code, Pages};
use super::services::{CONVERSION_COST, FUEL_PER_POLL, Service, charge_instructions};
use super::table::{Table, Tables};
use super::translate::{Translation, translate};
use crate::eval::{Machine, Runtime};
use crate::export::Term;
use crate::plan::Region;
use crate::value::{Eval, Value};

/// Both are address space, not memory. Windows counts mapped pages against its limit on memory even
/// if they are never touched.
const ARENA_BYTES: usize = if cfg!(windows) { 1 << 26 } else { 1 << 29 };
const MOST_STACK: usize = 256 << 20;
/// Left for one compiled frame and the services that it calls.
const STACK_RESERVE: usize = 4 << 20;

/// The service index with which a routine hands an assignment back to its [`Caller`].
pub(super) const HAND_BACK: usize = usize::MAX;

/// Where a routine starts, and what it may assume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryPoint {
    /// It runs the plan's steps from this one on.
    pub step: usize,
    /// That step is a loop, and the caller chooses its values.
    pub is_given: bool,
    /// No searched variable is larger. The smaller it is, the fewer checks for overflow are needed.
    pub largest: i64,
}

/// What a layer allows one searched variable.
pub struct LoopLimits {
    pub low: i64,
    pub high: i64,
    /// A value of greater size makes an assignment new.
    pub done: i64,
    /// The least size to try, while the assignment is not yet new.
    pub first: i64,
}

/// The search around a routine.
pub trait Caller<'m> {
    fn machine(&mut self) -> &mut Machine<'m>;

    /// Walks the plan from `step` on. `values` starts with those of the variables that the routine
    /// has set before it. Gives the largest size that still matters.
    fn resume(&mut self, step: usize, values: &[i64]) -> Eval<u64>;
}

/// All that machine code refers to.
#[derive(Default)]
pub(super) struct Links {
    pub services: Vec<Service>,
    pub tables: Vec<Arc<Table>>,
    /// Lists, with the layout of each.
    pub constants: Vec<(Value, Layout)>,
    /// The variables that it reads and does not set.
    pub inputs: Vec<(usize, Layout)>,
}

pub struct Routine {
    /// Some part of it is left to the reference evaluator.
    pub interprets: bool,
    code: Code,
    links: Links,
}

impl Routine {
    /// If `verifies`, Cranelift checks the code that it is given, which takes longer than compiling it.
    pub fn compile(
        runtime: &Runtime,
        tables: &Tables,
        region: &Region,
        entry: EntryPoint,
        verifies: bool,
    ) -> Option<Self> {
        Self::generate(translate(runtime, tables, region, entry)?, verifies)
    }

    pub(super) fn generate(translation: Translation, verifies: bool) -> Option<Self> {
        let interprets = translation.interpreted_terms().next().is_some();
        Some(Self {
            interprets,
            code: generate(&translation.functions, verifies)?,
            links: translation.links,
        })
    }
}

/// The terms that a routine would leave to the reference evaluator. Nothing if there can be no routine.
pub fn interpreted_terms(
    runtime: &Runtime,
    region: &Region,
    entry: EntryPoint,
) -> Option<Vec<Term>> {
    let translation = translate(runtime, &Tables::default(), region, entry)?;
    Some(translation.interpreted_terms().cloned().collect())
}

/// What one run has counted, apart from the assignments that it handed back.
pub struct Counts {
    pub cases: u64,
    pub visited: u64,
}

/// A routine with one thread's memory.
pub struct Session {
    routine: Arc<Routine>,
    pages: Pages,
    /// The end of the constants in the arena.
    floor: i64,
}

impl Session {
    /// There are limits for each variable of the claim.
    pub fn new(routine: Arc<Routine>, limits: impl Iterator<Item = LoopLimits>) -> Option<Self> {
        let mut pages = Pages::new(ARENA_BYTES)?;
        let mut memory = Memory::new(pages.words());
        memory.words[memory::FUEL] = FUEL_PER_POLL;
        for (index, (list, layout)) in routine.links.constants.iter().enumerate() {
            memory.write(layout, list, SCRATCH)?;
            memory.words[CONSTANTS + index] = memory.words[SCRATCH];
        }
        for (words, own) in loop_words(&mut memory).zip(limits) {
            words.copy_from_slice(&[own.low, own.high, own.done, own.first, 0]);
        }
        let floor = memory.words[TOP];
        Some(Self {
            routine,
            pages,
            floor,
        })
    }

    /// The variables that the range has kept from some value so far.
    pub fn truncated(&mut self, variables: usize) -> impl Iterator<Item = usize> {
        let words = self.pages.words();
        (0..variables).filter(|variable| words[LOOPS + (variable + 1) * LOOP_WORDS - 1] != 0)
    }

    /// Loops that start from now on leave out values of greater size.
    pub fn lower_size_limit(&mut self, size_limit: u64) {
        let words = self.pages.words();
        lower_size_limit(&mut Memory { words }, size_limit);
    }

    /// Gives nothing, and has done nothing, if the assignment does not fit in words.
    pub fn run<'m>(
        &mut self,
        caller: &mut impl Caller<'m>,
        assignment: &[Value],
        is_new: bool,
        given: Range<i64>,
    ) -> Option<Eval<Counts>> {
        let header = [is_new.into(), given.start, given.end];
        Some(
            self.execute(caller, assignment, header)?
                .map(|memory| Counts {
                    cases: memory.words[SCRATCH] as u64,
                    visited: memory.words[SCRATCH + 1] as u64,
                }),
        )
    }

    /// Runs the code with `header` and then its inputs in the scratch words, and gives the memory
    /// that it leaves.
    pub(super) fn execute<'m>(
        &mut self,
        caller: &mut impl Caller<'m>,
        assignment: &[Value],
        header: [i64; 3],
    ) -> Option<Eval<Memory<'_>>> {
        let links = &self.routine.links;
        let words = self.pages.words();
        let mut memory = Memory { words };
        memory.words[TOP] = self.floor;
        memory.words[SCRATCH..][..3].copy_from_slice(&header);
        let mut at = SCRATCH + 3;
        for (variable, layout) in &links.inputs {
            caller
                .machine()
                .charge(CONVERSION_COST * assignment[*variable].weight());
            memory.write(layout, &assignment[*variable], at)?;
            at += layout.width();
        }
        let room = stacker::remaining_stack()?.checked_sub(STACK_RESERVE)?;
        let here = (&raw const at).addr();
        memory.words[STACK_LIMIT] = (here - room.min(MOST_STACK)) as i64;

        let mut halt = None;
        self.routine
            .code
            .run(&mut self.pages, &mut |memory, service| {
                let served = match service {
                    _ if halt.is_some() => Ok(None),
                    HAND_BACK => hand_back(caller, memory).map(Some),
                    _ => links.services[service].run(memory, caller.machine()),
                };
                served.map_err(|stop| halt = Some(stop)) == Ok(Some(()))
            });
        let words = self.pages.words();
        charge_instructions(&mut Memory { words }, caller.machine());
        Some(halt.map_or(Ok(Memory { words }), Err))
    }
}

fn loop_words<'w>(memory: &'w mut Memory) -> impl Iterator<Item = &'w mut [i64]> {
    memory.words[LOOPS..CONSTANTS].chunks_exact_mut(LOOP_WORDS)
}

fn hand_back<'m>(caller: &mut impl Caller<'m>, memory: &mut Memory) -> Eval<()> {
    let step = memory.words[SCRATCH] as usize;
    let size_limit = caller.resume(step, &memory.words[SCRATCH + 1..LOOPS])?;
    lower_size_limit(memory, size_limit);
    Ok(())
}

fn lower_size_limit(memory: &mut Memory, size_limit: u64) {
    if let Ok(size_limit) = i64::try_from(size_limit) {
        for words in loop_words(memory) {
            (words[0], words[1]) = (words[0].max(-size_limit), words[1].min(size_limit));
        }
    }
}
