//! What compiled code asks Rust to do. Arguments and results pass through the scratch words.

use std::sync::Arc;

use super::layout::Layout;
use super::memory::{COUNT, FUEL, Memory, SCRATCH, TOP};
use super::table::Table;
use crate::eval::{Code, Machine};
use crate::export::Term;
use crate::ops::word_factors;
use crate::value::{Answer, Eval, Value};

/// Calls and turns of loops between two looks at the limits.
pub const FUEL_PER_POLL: i64 = 1 << 16;
/// More than are run in a nanosecond, as both arms of each branch are counted.
const INSTRUCTIONS_PER_NANOSECOND: u64 = 8;
const SERVICE_COST: u64 = 20;
const HASH_TABLE_COST: u64 = 100;
/// The work of turning one word of a value into its compiled form, or back.
pub const CONVERSION_COST: u64 = 15;

/// Accounts for the instructions that compiled code has counted.
pub fn charge_instructions(memory: &mut Memory, machine: &mut Machine) {
    let count = std::mem::take(&mut memory.words[COUNT]);
    machine.charge(count as u64 / INSTRUCTIONS_PER_NANOSECOND);
}

pub enum Service {
    Poll,
    /// Doubles a buffer, given as its start, its cursor and its end.
    Grow,
    /// The least number from 64 on that is not in a list.
    Mex,
    /// The list of a number's divisors.
    Divisors {
        sorted: bool,
    },
    /// Sorts a list in place, and gives what is left of it.
    Sort {
        element: Layout,
        distinct: bool,
    },
    /// Fails if a sorted list has an element twice.
    Distinct(Layout),
    Recall(Arc<Table>),
    Remember(Arc<Table>),
    /// Asks the reference evaluator, for an exact answer.
    Evaluate {
        term: Term,
        code: Code,
        params: Vec<Layout>,
        result: Layout,
    },
}

impl Service {
    /// Gives nothing if the caller must bail out. Fails only when the whole search must end.
    pub fn run(&self, memory: &mut Memory, machine: &mut Machine) -> Eval<Option<()>> {
        let [first, second, third] = [0, 1, 2].map(|at| memory.words[SCRATCH + at]);
        let length = second as u64;
        machine.charge(
            SERVICE_COST
                + match self {
                    Service::Poll | Service::Grow | Service::Evaluate { .. } => 0,
                    Service::Mex | Service::Distinct(_) => length,
                    Service::Divisors { .. } if first >> 32 == 0 => 100,
                    Service::Divisors { .. } => 20_000,
                    Service::Sort { element, .. } if element.width() == 1 => 8 * length,
                    Service::Sort { .. } => 80 * length,
                    Service::Recall(_) | Service::Remember(_) => HASH_TABLE_COST,
                },
        );
        Ok(match self {
            Service::Poll => {
                charge_instructions(memory, machine);
                machine.poll()?;
                memory.words[FUEL] = FUEL_PER_POLL;
                Some(())
            }
            Service::Grow => grow(memory, first, second, third, machine.budget.collection),
            Service::Mex => {
                memory.words[SCRATCH] = mex_from_64(memory.slice(first, second as usize));
                Some(())
            }
            Service::Divisors { sorted } => divisors(memory, first, *sorted),
            Service::Sort { element, distinct } => sort(memory, element, *distinct),
            Service::Distinct(element) => distinct(memory, element),
            Service::Recall(table) => {
                table.recall(memory);
                Some(())
            }
            Service::Remember(table) => {
                table.remember(memory);
                Some(())
            }
            Service::Evaluate {
                code,
                params,
                result,
                ..
            } => {
                let Some(arguments) = memory.read_all(params, SCRATCH) else {
                    return Ok(None);
                };
                machine.charge(CONVERSION_COST * arguments.iter().map(Value::weight).sum::<u64>());
                machine.spend(4)?;
                match machine.run(code, &arguments) {
                    Ok(Answer { value, exact: true }) => {
                        machine.charge(CONVERSION_COST * value.weight());
                        memory.write(result, &value, SCRATCH)
                    }
                    Err(stop) if stop.ends_search() => return Err(stop),
                    _ => None,
                }
            }
        })
    }
}

fn grow(memory: &mut Memory, start: i64, cursor: i64, end: i64, most: usize) -> Option<()> {
    let (used, capacity) = ((cursor - start) as usize / 8, (end - start) as usize / 8);
    // More than any one element takes.
    let more = capacity.max(super::memory::SCRATCH_WORDS);
    if capacity >= most {
        return None;
    }
    let first = if end == memory.words[TOP] {
        memory.allocate(more)? - capacity
    } else {
        let first = memory.allocate(capacity + more)?;
        let old = if used == 0 { 0 } else { memory.index(start) };
        memory.words.copy_within(old..old + used, first);
        first
    };
    let buffer = [0, used, capacity + more].map(|offset| memory.address(first + offset));
    memory.words[SCRATCH..][..3].copy_from_slice(&buffer);
    Some(())
}

fn mex_from_64(values: &[i64]) -> i64 {
    let mut taken = vec![false; values.len()];
    for value in values {
        if let Some(slot) = taken.get_mut(value.wrapping_sub(64) as usize) {
            *slot = true;
        }
    }
    64 + taken.iter().take_while(|taken| **taken).count() as i64
}

fn divisors(memory: &mut Memory, n: i64, sorted: bool) -> Option<()> {
    let factors = word_factors(n.try_into().ok()?);
    let count = factors.iter().map(|(_, exponent)| exponent + 1).product();
    let start = memory.allocate(count)?;
    let found = &mut memory.words[start..start + count];
    found[0] = 1;
    let mut length = 1;
    for &(prime, exponent) in &factors {
        for at in 0..length * exponent {
            found[length + at] = found[at] * prime as i64;
        }
        length *= exponent + 1;
    }
    if sorted {
        found.sort_unstable();
    }
    memory.words[SCRATCH] = memory.address(start);
    memory.words[SCRATCH + 1] = if n == 0 { 0 } else { count as i64 };
    Some(())
}

fn distinct(memory: &mut Memory, element: &Layout) -> Option<()> {
    if element.width() != 1 || !element.is_comparable() {
        let list = memory.read(&Layout::list(element.clone()), SCRATCH)?;
        return list
            .items()
            .ok()?
            .windows(2)
            .all(|pair| pair[0] != pair[1])
            .then_some(());
    }
    let items = memory.slice(memory.words[SCRATCH], memory.words[SCRATCH + 1] as usize);
    items
        .windows(2)
        .all(|pair| pair[0] != pair[1])
        .then_some(())
}

fn sort(memory: &mut Memory, element: &Layout, distinct: bool) -> Option<()> {
    if element.width() != 1 || !element.is_comparable() {
        let list = Layout::list(element.clone());
        let value = memory.read(&list, SCRATCH).filter(Value::is_ground)?;
        let normalise = if distinct {
            Value::finset
        } else {
            Value::multiset
        };
        return memory.write(&list, &normalise(value.items().ok()?.to_vec()), SCRATCH);
    }
    let items = memory.slice(memory.words[SCRATCH], memory.words[SCRATCH + 1] as usize);
    items.sort_unstable();
    let mut kept = 0;
    for at in 0..items.len() {
        if !distinct || kept == 0 || items[kept - 1] != items[at] {
            items[kept] = items[at];
            kept += 1;
        }
    }
    memory.words[SCRATCH + 1] = kept as i64;
    Some(())
}
