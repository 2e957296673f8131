//! The memo tables of compiled functions, which all threads and statements share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::ir::Width;
use super::layout::Layout;
use super::memory::{HEADER, Key, Memory, SCRATCH};
use super::native::Pages;
use crate::eval::KnownCalls;
use crate::export::DefId;
use crate::value::Value;

/// For keys of one word, of two and so on, how many values of each word have a cell. That is at most
/// 2 GB of address space. No side is a power of 2, at which rows would share cache lines.
#[cfg(not(windows))]
const SIDES: [i64; 8] = [1 << 28, 20_011, 1290, 215, 73, 35, 21, 14];
/// At most 128 MB, as Windows counts mapped pages against its limit on memory.
#[cfg(windows)]
const SIDES: [i64; 8] = [1 << 25, 5003, 503, 107, 42, 22, 14, 10];

/// An array with a cell for each small key. A cell is 0 until it is known, and then its value plus
/// 1, or [`Grid::elsewhere`].
pub struct Grid {
    pub side: i64,
    pub cell: Width,
    pub pages: Pages,
}

impl Grid {
    fn new(params: &[Layout], result: &Layout) -> Option<Self> {
        if !params.iter().all(Layout::is_flat) || result.width() != 1 {
            return None;
        }
        let words = Layout::total_width(params);
        let side = *SIDES.get(words.checked_sub(1)?)?;
        let is_wide = words <= 2 && *result != Layout::Flag;
        let cell = if is_wide { Width::Half } else { Width::Byte };
        let pages = Pages::new(usize::try_from(side.pow(words as u32) * cell as i64).ok()?)?;
        Some(Self { side, cell, pages })
    }

    /// The largest cell, which says that the value is in the hash table.
    pub fn elsewhere(&self) -> i64 {
        (1 << (self.cell as u32 * 8)) - 1
    }

    fn get(&self, key: &[i64]) -> Option<i64> {
        let index = key.iter().try_fold(0, |index, word| {
            (0..self.side)
                .contains(word)
                .then(|| index * self.side + word)
        })?;
        let cell = self.pages.cell(self.cell, index as usize);
        (1..self.elsewhere()).contains(&cell).then(|| cell - 1)
    }
}

pub struct Table {
    pub params: Vec<Layout>,
    /// It holds no list, whose address would mean nothing to another thread.
    pub result: Layout,
    pub grid: Option<Grid>,
    hashed: DashMap<Key, SmallVec<[i64; 2]>, FxBuildHasher>,
}

impl Table {
    /// If the arguments in the scratch words are in the hash table, puts a 1 and the result there.
    pub fn recall(&self, memory: &mut Memory) {
        let known = self.hashed.get(&memory.key(&self.params, SCRATCH));
        memory.words[SCRATCH] = known.is_some().into();
        if let Some(known) = known {
            memory.words[SCRATCH + 1..][..known.len()].copy_from_slice(&known);
        }
    }

    /// The scratch words hold a result and then its arguments.
    pub fn remember(&self, memory: &Memory) {
        let end = SCRATCH + self.result.width();
        let key = memory.key(&self.params, end);
        self.hashed.insert(key, memory.words[SCRATCH..end].into());
    }

    fn value_at(&self, arguments: &[Value]) -> Option<Value> {
        let mut words = [0; HEADER + 128];
        let mut memory = Memory::new(&mut words);
        memory.write_all(&self.params, arguments, SCRATCH)?;
        let in_grid = |grid: &Grid| grid.get(&memory.key(&self.params, SCRATCH));
        match self.grid.as_ref().and_then(in_grid) {
            Some(word) => (memory.words[SCRATCH], memory.words[SCRATCH + 1]) = (1, word),
            None => self.recall(&mut memory),
        }
        (memory.words[SCRATCH] == 1).then(|| memory.read(&self.result, SCRATCH + 1))?
    }
}

#[derive(Default)]
pub struct Tables {
    is_used: AtomicBool,
    was_read: AtomicBool,
    by_definition: DashMap<DefId, Vec<Arc<Table>>, FxBuildHasher>,
}

impl Tables {
    pub(super) fn of(&self, definition: DefId, params: &[Layout], result: &Layout) -> Arc<Table> {
        self.is_used.store(true, Relaxed);
        let mut tables = self.by_definition.entry(definition).or_default();
        let fits = |table: &&Arc<Table>| table.params == params && table.result == *result;
        if let Some(table) = tables.iter().find(fits) {
            return table.clone();
        }
        let table = Arc::new(Table {
            params: params.to_vec(),
            result: result.clone(),
            grid: Grid::new(params, result),
            hashed: DashMap::default(),
        });
        tables.push(table.clone());
        table
    }

    /// Whether the reference evaluator has ever taken a value from here. What it computed from that
    /// value outlives [`Tables::clear`].
    pub fn was_read(&self) -> bool {
        self.was_read.load(Relaxed)
    }

    pub fn clear(&self) {
        self.by_definition.clear();
    }
}

impl KnownCalls for Tables {
    /// What compiled code has found. It spares the reference evaluator from filling a table of its
    /// own, many times larger, to look at one case.
    fn value_at(&self, definition: DefId, arguments: &[Value]) -> Option<Value> {
        let tables =
            (self.is_used.load(Relaxed)).then(|| self.by_definition.get(&definition))??;
        let value = tables.iter().find_map(|table| table.value_at(arguments))?;
        if !self.was_read() {
            self.was_read.store(true, Relaxed);
        }
        Some(value)
    }
}
