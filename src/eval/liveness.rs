//! Turns the last read of each variable into a [`Code::Take`].
//!
//! In `(s.1.push s.2, s.2 + 1)`, the reads of `s.1` and the second `s.2` are the last. Fields are
//! followed apart, as Lean packs the mutable variables of a loop into one tuple.

use super::{Code, Place};

/// The variables, each with a path of projections, that later code may read.
type Live = Vec<(Place, Vec<usize>)>;

/// The frame starts with so many slots.
pub fn mark_last_reads(code: &mut Code, slots: usize) {
    mark(code, slots, &mut Live::new());
}

/// The variable and the projections, if that is all that the code is.
fn path(code: &Code) -> Option<(Place, Vec<usize>)> {
    match code {
        Code::Read(place) => Some((*place, Vec::new())),
        Code::Field(index, value) => {
            let (place, mut path) = path(value)?;
            path.push(*index);
            Some((place, path))
        }
        _ => None,
    }
}

/// Goes through the code against the order of evaluation, and adds what it reads to `live`.
fn mark(code: &mut Code, slots: usize, live: &mut Live) {
    if let Some(read) = path(code) {
        let overlaps = |(place, later): &(Place, Vec<usize>)| {
            *place == read.0 && later.iter().zip(&read.1).all(|(a, b)| a == b)
        };
        if !live.iter().any(overlaps) {
            *code = Code::Take(read.0, read.1.as_slice().into());
        }
        if !live.contains(&read) {
            live.push(read);
        }
        return;
    }
    let is_let = matches!(code, Code::Let(_));
    let is_branch = matches!(code, Code::If(_) | Code::Match(..));
    let mut parts = code.parts_mut();
    if is_let && let Some(body) = parts.pop() {
        mark(body, slots + 1, live);
        live.retain(|(place, _)| *place != Place::Slot(slots));
    }
    // Only one arm runs, so what another reads does not matter to it.
    if is_branch {
        let after = live.clone();
        for arm in parts.drain(1..) {
            let mut own = after.clone();
            mark(arm, slots, &mut own);
            own.retain(|read| !live.contains(read));
            live.extend(own);
        }
    }
    for part in parts.into_iter().rev() {
        mark(part, slots, live);
    }
}
