//! Hunts beyond the range that was searched: draws large cases that meet the hypotheses, tries the
//! models that are built in, and shrinks a case that fails.

use std::time::Duration;

use super::Engine;
use super::built;
use super::descent::Descent;
use super::layer::Layer;
use super::tally::{Event, Tally};
use super::walk::{Mode, Walker};
use crate::eval::Machine;
use crate::limits::Budget;
use crate::plan::{Cases, Region};
use crate::program::Literals;
use crate::solve::{self, Dice, Hunt, Seed, Wanted};
use crate::value::{Answer, Cause, Domain, Eval, Goal, Value};

/// A claim about numbers alone gets so many hunts. Any other gets as many as the budget allows.
const HUNTS_FOR_NUMBERS: u64 = 192;
const MOST_HUNTS: u64 = 1 << 14;
const MOST_DESCENTS: u64 = 96;
/// About how many recursive constructors a case has, from one hunt to the next.
const ROOMS: [u32; 11] = [4, 8, 12, 6, 16, 10, 24, 5, 14, 40, 7];
/// The choices that a hunt may make: for a value, and to complete a model.
const CREDIT: u64 = 400;
const CREDIT_FOR_MODEL: u64 = 4096;
/// One hunt gets this part of the budget for all, and small limits, as it may be hopeless.
const SHARE_OF_BUDGET: u32 = 12;
/// Shrinking may take this many times the budget for hunts.
const BUDGETS_TO_SHRINK: u32 = 4;
/// The work of setting up one hunt.
const HUNT_COST: Duration = Duration::from_micros(3);
/// Where the range had cases, solving gets this part of the budget. It ends at this size.
const SHARE_TO_SOLVE: u32 = 8;
const LARGEST_GROWTH: u64 = 1 << 12;
const DEEPEST: u32 = 20_000;
const LARGEST_COLLECTION: usize = 1 << 18;
const MOST_BITS: u64 = 1 << 17;

pub struct Hunter<'a> {
    engine: &'a Engine,
    /// That of the search, whose timeout holds for the hunts too.
    budget: &'a Budget,
    region: &'a Region<'a>,
    cases: Cases,
    descent: Option<Descent<'a>>,
    /// The size up to which every case is known.
    searched: u64,
    work_limit: Duration,
    spent: Duration,
    /// The work for solving equations, which is apart from that limit.
    share: Duration,
    pub catch: Catch,
}

/// The cases that hunts have found to meet the hypotheses, but for a counterexample.
#[derive(Default)]
pub struct Catch {
    /// How many were decided exactly.
    pub met: u64,
    /// The others.
    pub doubts: Tally,
}

impl Catch {
    fn add(&mut self, tally: &Tally) {
        let first = |event: &Option<Event>| {
            event
                .clone()
                .filter(|own| tally.doubtful > 0 && own.stop.is_none())
        };
        self.absorb(Self {
            met: tally.cases - tally.doubtful,
            doubts: Tally {
                cases: tally.doubtful,
                suspect: first(&tally.suspect),
                cut_off: first(&tally.cut_off),
                ..Tally::default()
            },
        });
    }

    pub fn absorb(&mut self, other: Self) {
        self.met += other.met;
        self.doubts.absorb(other.doubts);
    }
}

/// The type of all cases, and [`Cases::predicates`].
struct Quarry {
    domain: Domain,
    predicates: [Value; 2],
    literals: Literals,
}

impl<'a> Hunter<'a> {
    pub fn new(
        engine: &'a Engine,
        budget: &'a Budget,
        region: &'a Region<'a>,
        searched: u64,
        share: Duration,
    ) -> Self {
        let cases = engine
            .pool
            .install(|| region.plan.cases(&engine.runtime, region.claim));
        let descent = engine
            .pool
            .install(|| Descent::new(&engine.runtime, region));
        // The more of a claim's cases lie beyond any range, the more of its budget they get.
        let work_limit = match () {
            () if region.has_models() => share * 3,
            () if region.is_numeric() && descent.is_none() => share / 4,
            () => share,
        };
        Self {
            engine,
            budget,
            region,
            cases,
            descent,
            searched,
            work_limit,
            spent: Duration::ZERO,
            share,
            catch: Catch::default(),
        }
    }

    /// `has_cases` says whether the range had any.
    pub fn run(&mut self, has_cases: bool) -> Option<Event> {
        let (plan, program) = (&self.region.plan, &self.engine.runtime.program);
        let literals = program.literals(&[&plan.hypotheses.term, &plan.conclusion.term]);
        let (domain, predicates) = self.within_limits(|hunter, machine| {
            let [met, fails] = hunter
                .cases
                .predicates
                .each_ref()
                .map(|own| machine.run(&own.code, &[]));
            let domain = machine.run(&hunter.cases.domain.code, &[])?.value;
            Ok((domain.as_domain()?.clone(), [met?.value, fails?.value]))
        })?;
        let quarry = Quarry {
            domain,
            predicates,
            literals,
        };
        let (case, event) = match self.region.has_models() {
            true => self
                .try_built_models(&quarry)
                .or_else(|| self.search_models(&quarry))?,
            false => (self.descend(&quarry).or_else(|| self.draw(&quarry)))
                .or_else(|| self.solve(has_cases))
                .or_else(|| self.try_literals(has_cases, &quarry.literals))?,
        };
        Some(self.shrink(&quarry.domain, case, event))
    }

    /// Goes through the loops again in ever larger ranges, and takes the solutions of the relaxed
    /// equations, however large they are.
    fn solve(&mut self, has_cases: bool) -> Option<(Value, Event)> {
        let (region, plan) = (self.region, &self.region.plan);
        // For coordinates they differ from the search's own only in the floors, which are a last resort.
        let adds =
            |at: usize| plan.relaxed[at].is_some() && (plan.equations[at].is_none() || !has_cases);
        plan.searched().find(|at| adds(*at))?;
        let budget = self.small_budget(if has_cases {
            self.share / SHARE_TO_SOLVE
        } else {
            self.share * 2
        });
        let (mut best, mut growth) = (Tally::default(), 0);
        while budget.poll().is_ok() {
            let caps = region.axes.iter().map(|own| own.offset + growth).collect();
            let layer = Layer::new(&self.engine.runtime, &budget, region, &caps, None);
            let tally = Walker::new(&layer, Mode::Solve).run();
            if let Some(event) = tally.counterexample() {
                return Some((self.case(&event.values), event.clone()));
            }
            if tally.cases > best.cases {
                best = tally;
            }
            if growth > LARGEST_GROWTH {
                break;
            }
            growth += 1 + growth.saturating_sub(2) / 2;
        }
        self.catch.add(&best);
        None
    }

    /// Where nothing has met the hypotheses, gives each integer in turn the numbers that the statement
    /// mentions, and solves for the rest as the search does.
    fn try_literals(&mut self, has_cases: bool, literals: &Literals) -> Option<(Value, Event)> {
        if has_cases || self.catch.met > 0 {
            return None;
        }
        let (region, budget) = (self.region, self.small_budget(self.share * 2));
        let is_open = |at: &usize| {
            let (variable, axis) = (region.claim.variables.get(*at), &region.axes[*at]);
            variable.is_some_and(|own| own.binder.ty.is_integer()) && axis.last.is_none()
        };
        let sizes = literals
            .numbers
            .iter()
            .filter_map(|own| u64::try_from(own).ok());
        for size in sizes.filter(|own| (self.searched + 1..LARGEST_GROWTH).contains(own)) {
            for at in region.plan.searched().filter(is_open) {
                budget.poll().ok()?;
                let mut caps = region.caps(u64::MAX, 2);
                let mut done = caps.clone();
                (caps[at], done[at]) = (size, size - 1);
                let layer = Layer::new(&self.engine.runtime, &budget, region, &caps, Some(&done));
                let tally = Walker::new(&layer, Mode::Solve).run();
                if let Some(event) = tally.counterexample() {
                    return Some((self.case(&event.values), event.clone()));
                }
                self.catch.add(&tally);
            }
        }
        None
    }

    /// Variables without coordinates keep the values of a small random case.
    fn descend(&mut self, quarry: &Quarry) -> Option<(Value, Event)> {
        let descent = self.descent.take()?;
        let wanted = Wanted::new(&quarry.domain, Goal::new(None, true));
        for round in 0..MOST_DESCENTS {
            let hunt = Hunt {
                dice: Dice::new(4 * round + 1, 0, &quarry.literals),
                room: ROOMS[0],
                credit: CREDIT,
                seed: None,
                is_lazy: false,
            };
            let literals = &quarry.literals.numbers;
            let literal = literals
                .get(literals.len().wrapping_sub(1 + round as usize / 3 % 4))
                .filter(|_| round % 3 == 2);
            let scale = literal.map_or(1.0, |own| own.to_f64().value().max(1.0));
            let found = self.within_limits(|hunter, machine| {
                let start = hunter
                    .assignment(&solve::hunt(machine, wanted, hunt)?.ok_or(Cause::Inconclusive)?);
                Ok((descent.run(machine, &start, round, scale)?, start))
            });
            let near = found.and_then(|(x, start)| {
                self.within_limits(|_, machine| Ok(descent.rounded(machine, &start, &x)))
            });
            let mut has_met = false;
            for assignment in near.unwrap_or_default() {
                let case = self.case(&assignment);
                let tally = self.judge(&case);
                has_met |= tally.is_decided() && tally.cases > 0;
                if let Some(event) = tally.counterexample() {
                    return Some((case, event.clone()));
                }
            }
            self.catch.met += u64::from(has_met);
            if self.spent >= self.work_limit * 3 / 4 {
                break;
            }
        }
        None
    }

    /// Every other hunt asks the solver for a counterexample outright. That finds a narrow one, but
    /// where there is none it finds no case at all.
    fn draw(&mut self, quarry: &Quarry) -> Option<(Value, Event)> {
        let rounds = if self.region.is_numeric() {
            HUNTS_FOR_NUMBERS
        } else {
            MOST_HUNTS
        };
        let mut spent = [Duration::ZERO; 2];
        for round in 0..rounds {
            let has_time = |aim: usize| aim == 0 || spent[1] <= spent[0] + self.work_limit / 8;
            for aim in (0..2).filter(|aim| has_time(*aim)).collect::<Vec<_>>() {
                let before = self.spent;
                let hunt = Hunt {
                    dice: Dice::new(round, self.searched, &quarry.literals),
                    room: ROOMS[round as usize % ROOMS.len()],
                    credit: CREDIT,
                    seed: None,
                    is_lazy: round % 3 == 2,
                };
                if let found @ Some(_) = self.hunt(quarry, aim, hunt, false) {
                    return found;
                }
                spent[aim] += self.spent - before;
            }
            if self.spent >= self.work_limit {
                break;
            }
        }
        None
    }

    fn model_hunt<'q>(&self, quarry: &'q Quarry, round: u64, seed: Seed, credit: u64) -> Hunt<'q> {
        let dice = Dice::new(4 * round + 1, self.searched, &quarry.literals);
        Hunt {
            dice,
            room: ROOMS[0],
            credit,
            seed: Some(seed),
            is_lazy: false,
        }
    }

    fn try_built_models(&mut self, quarry: &Quarry) -> Option<(Value, Event)> {
        let operations =
            self.within_limits(|_, machine| solve::operations(machine, &quarry.domain))?;
        for (seed, round) in built::models(operations, self.searched as usize).zip(0..) {
            let hunt = self.model_hunt(quarry, round, seed, CREDIT_FOR_MODEL);
            if let found @ Some(_) = self.hunt(quarry, 1, hunt, false) {
                return found;
            }
            if self.spent >= self.work_limit * 2 / 3 {
                break;
            }
        }
        None
    }

    /// Goes round the next few orders, the least most often, with ever more patience.
    fn search_models(&mut self, quarry: &Quarry) -> Option<(Value, Event)> {
        for round in 0..MOST_HUNTS {
            let order = self.searched as usize + 1 + [0, 1, 0, 2, 1, 3, 0, 4][round as usize % 8];
            let seed = Seed {
                order,
                tables: Vec::new(),
            };
            let hunt = self.model_hunt(quarry, round, seed, CREDIT / 2 * (1 + round / 8));
            if let found @ Some(_) = self.hunt(quarry, 1, hunt, true) {
                return found;
            }
            if self.spent >= self.work_limit {
                break;
            }
        }
        None
    }

    /// The case that one hunt finds, if it fails. `aim` chooses among [`Cases::predicates`].
    fn hunt(
        &mut self,
        quarry: &Quarry,
        aim: usize,
        hunt: Hunt,
        is_symmetric: bool,
    ) -> Option<(Value, Event)> {
        let goal = Goal::new(Some(&quarry.predicates[aim]), true);
        let wanted = Wanted {
            is_symmetric,
            ..Wanted::new(&quarry.domain, goal)
        };
        let case = self.within_limits(|_, machine| solve::hunt(machine, wanted, hunt))??;
        let tally = self.judge(&case);
        self.catch.add(&tally);
        tally.counterexample().map(|event| (case, event.clone()))
    }

    fn small_budget(&self, work: Duration) -> Budget {
        let mut budget = self.budget.sequel(&self.engine.limits);
        budget.depth = budget.depth.min(DEEPEST);
        budget.collection = LARGEST_COLLECTION;
        budget.number_bits = budget.number_bits.min(MOST_BITS);
        budget.set(work);
        budget
    }

    fn with_budget<T>(&mut self, work: impl FnOnce(&Self, &Budget) -> T) -> T {
        let share = self.work_limit / SHARE_OF_BUDGET;
        let budget = self.small_budget(share);
        let result = work(self, &budget);
        // One that is refused a large piece of work is charged for it, but has not done it.
        self.spent += budget.work().min(share) + HUNT_COST;
        result
    }

    /// What reaches a limit says nothing.
    fn within_limits<T>(&mut self, work: impl FnOnce(&Self, &mut Machine) -> Eval<T>) -> Option<T> {
        self.with_budget(|hunter, budget| work(hunter, &mut hunter.engine.machine(budget)).ok())
    }

    fn case(&self, assignment: &[Value]) -> Value {
        Value::tuple(
            self.cases
                .variables
                .iter()
                .map(|own| assignment[*own].clone())
                .collect(),
        )
    }

    fn assignment(&self, case: &Value) -> Vec<Value> {
        let mut assignment = vec![Value::Unit; self.region.axes.len()];
        for (variable, value) in self.cases.variables.iter().zip(case.parts()) {
            assignment[*variable] = value.clone();
        }
        assignment
    }

    /// Decides a case as the search does any other.
    fn judge(&mut self, case: &Value) -> Tally {
        let assignment = self.assignment(case);
        self.with_budget(|hunter, budget| {
            let caps = vec![0; assignment.len()];
            let layer = Layer::new(&hunter.engine.runtime, budget, hunter.region, &caps, None);
            Walker::new(&layer, Mode::Hunt(&assignment)).run()
        })
    }

    /// Takes a simpler case that still fails, for as long as there is one.
    fn shrink(&mut self, domain: &Domain, mut case: Value, mut event: Event) -> Event {
        let end = self.spent + self.work_limit * BUDGETS_TO_SHRINK;
        // What failed to help before the last success is tried last.
        let mut start = 0;
        while let Some(simpler) = self
            .within_limits(|_, m| m.compute(|cx| cx.simpler(domain, &case)))
            .and_then(Answer::if_exact)
        {
            let order = (start..simpler.len()).chain(0..start.min(simpler.len()));
            let found = order
                .map_while(|at| (self.spent < end).then(|| (at, self.judge(&simpler[at]))))
                .find_map(|(at, tally)| Some((at, tally.counterexample()?.clone())));
            let Some((at, failure)) = found else { break };
            (case, event, start) = (simpler[at].clone(), failure, at);
        }
        event
    }
}
