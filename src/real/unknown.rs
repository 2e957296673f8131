//! Unknowns, and who answers the questions about their signs.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashu_int::IBig;
use dashu_ratio::RBig;
use itertools::Itertools;
use parking_lot::Mutex;

use super::form::{Function, Kind, Term, is_whole};
use super::{Calculator, Obstacle, Real, Signs, Work};

/// One evaluation is asked at most so many open questions.
const MOST_CHOICES: usize = 256;
/// A script guesses the floors of so many forms, up to this size.
const MOST_FLOORS: usize = 3;
const LARGEST_FLOOR: i32 = 24;

/// How the questions of one evaluation are answered.
#[derive(Debug)]
pub enum Guide {
    /// As for this value of the only unknown.
    Sample(Real),
    /// The first open questions get these answers, and all later ones `true`.
    Script {
        script: Vec<bool>,
        guesses_floors: bool,
    },
}

/// What an evaluation has relied on: the form has one of these signs.
#[derive(Clone, Debug)]
pub struct Fact {
    pub form: Real,
    pub signs: Signs,
}

/// The unknowns of one evaluation. No two probes are equal, so a result that was remembered under
/// one never stands in for the questions that another should have been asked.
#[derive(Clone, Debug)]
pub(super) struct Probe(u64, Arc<(Guide, Mutex<Record>)>);

#[derive(Debug, Default)]
struct Record {
    facts: Vec<Fact>,
    answers: Vec<bool>,
    /// The forms whose floors were guessed.
    floors: Vec<(Real, Option<i32>)>,
    /// The evaluation is over, so only the facts can answer.
    is_sealed: bool,
}

/// Owns a probe. Its facts hold the probe in turn, so they are let go when this is.
pub struct Inquiry(Probe);

impl Drop for Inquiry {
    fn drop(&mut self) {
        *self.0.1.1.lock() = Record {
            is_sealed: true,
            ..Record::default()
        };
    }
}

impl Inquiry {
    pub fn new(guide: Guide) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        Self(Probe(
            COUNT.fetch_add(1, Relaxed),
            Arc::new((guide, Mutex::default())),
        ))
    }

    pub fn unknown(&self, index: usize) -> Real {
        Kind::Unknown(self.0.clone(), index).into()
    }

    /// Ends the evaluation. Gives the facts, and the answers that a script has given.
    pub fn seal(&self) -> (Vec<Fact>, Vec<bool>) {
        let record = &mut *self.0.1.1.lock();
        record.is_sealed = true;
        (record.facts.clone(), record.answers.clone())
    }
}

impl Probe {
    pub fn id(&self) -> u64 {
        self.0
    }

    fn of(x: &Real) -> Option<&Probe> {
        let mut atoms = x
            .terms()
            .iter()
            .flat_map(|own| &own.powers)
            .map(|own| &own.0);
        match atoms
            .find(|own| own.summary().probe == x.summary().probe)?
            .kind()
        {
            Kind::Unknown(probe, _) => Some(probe),
            other => Self::of(other.parts().first()?),
        }
    }

    /// The floor of the form, which the script chooses: each answer says whether it is the next integer.
    fn guess_floor(&self, form: &Real, script: &[bool]) -> Option<i32> {
        let record = &mut *self.1.1.lock();
        if let Some((_, known)) = record.floors.iter().find(|own| own.0 == *form) {
            return *known;
        } else if record.is_sealed || record.floors.len() == MOST_FLOORS {
            return None;
        }
        let floor = (0..=LARGEST_FLOOR)
            .flat_map(|own| [own, -own - 1])
            .find(|_| {
                let answer = script.get(record.answers.len()).copied().unwrap_or(true);
                record.answers.push(answer);
                answer
            });
        record.floors.push((form.clone(), floor));
        floor
    }

    /// Narrows what is known of the form. `decide` is asked only if that does not answer the question.
    fn answer(
        &self,
        form: &Real,
        signs: Signs,
        decide: impl FnOnce(&mut Vec<bool>) -> Work<bool>,
    ) -> Work<bool> {
        let content = form.content();
        let signs = if content < RBig::ZERO {
            signs.mirrored()
        } else {
            signs
        };
        let form = form.scaled(&(RBig::ONE / content));
        let Record {
            facts,
            answers,
            is_sealed,
            ..
        } = &mut *self.1.1.lock();
        let at = facts
            .iter()
            .position(|own| own.form == form)
            .unwrap_or_else(|| {
                facts.push(Fact {
                    form,
                    signs: Signs::ANY,
                });
                facts.len() - 1
            });
        let possible = &mut facts[at].signs.0;
        let (may_be, may_fail) = (*possible & signs.0 != 0, *possible & !signs.0 != 0);
        if may_be && may_fail && *is_sealed {
            return Err(Obstacle::Unknown);
        }
        let is_so = may_be && (!may_fail || decide(answers)?);
        *possible &= if is_so { signs } else { signs.complement() }.0;
        Ok(is_so)
    }
}

impl Ord for Probe {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Probe {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Probe {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Probe {}

impl Hash for Probe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Calculator<'_, '_> {
    /// The newest probe in the form answers. It may ask those around it.
    pub(super) fn ask(&mut self, x: &Real, signs: Signs) -> Work<bool> {
        let (probe, (common, rest)) = (Probe::of(x).ok_or(Obstacle::Unknown)?, self.split(x)?);
        let evident = |term: &Term| {
            term.powers
                .iter()
                .all(|(atom, exponent)| atom.is_positive(exponent))
                .then(|| term.coefficient.cmp(&RBig::ZERO))
        };
        if rest.terms().is_empty() {
            return Ok(signs.contains(Ordering::Equal));
        } else if let Ok(Some(sign)) = x.terms().iter().map(evident).all_equal_value() {
            return Ok(signs.contains(sign));
        }
        self.meter
            .traverse(x.weight() * (1 + probe.1.1.lock().facts.len() as u64))?;
        let script = match &probe.1.0 {
            Guide::Sample(sample) => {
                let value = self.substitute(x, probe, sample)?;
                let is_so = self.has_sign(&value, signs)?;
                return probe.answer(x, signs, |_| Ok(is_so));
            }
            Guide::Script { script, .. } => script,
        };
        // A product is 0 if a factor is, of which more is likely to be known.
        let is_atom = matches!(&common.powers[..], [(atom, _)] if atom.value() == x.scaled(&(RBig::ONE / x.content())));
        if signs == Signs::ZERO && !common.powers.is_empty() && !is_atom {
            let may_vanish = common
                .powers
                .iter()
                .filter(|(atom, exponent)| *exponent > RBig::ZERO && !atom.is_positive(exponent));
            for factor in may_vanish.map(|own| own.0.value()).chain([rest]) {
                if self.has_sign(&factor, signs)? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        probe.answer(x, signs, |answers| {
            let answer = script.get(answers.len()).copied().unwrap_or(true);
            answers.push(answer);
            if answers.len() > MOST_CHOICES {
                Err(Obstacle::Unknown)
            } else {
                Ok(answer)
            }
        })
    }

    pub(super) fn floor_of_unknown(&mut self, x: &Real) -> Work<IBig> {
        let probe = Probe::of(x).ok_or(Obstacle::Unknown)?;
        let sample = match &probe.1.0 {
            Guide::Sample(sample) => sample,
            Guide::Script {
                script,
                guesses_floors,
            } => {
                let guess = guesses_floors.then(|| probe.guess_floor(x, script));
                return Ok(guess.flatten().ok_or(Obstacle::Unknown)?.into());
            }
        };
        let value = self.substitute(x, probe, sample)?;
        let floor = self.floor(&value)?;
        // These two questions put on record how far the answer holds.
        for end in [floor.clone(), &floor + IBig::ONE] {
            let gap = self.sub(x, &RBig::from(end).into())?;
            self.has_sign(&gap, Signs::NEGATIVE)?;
        }
        Ok(floor)
    }

    fn substitute(&mut self, x: &Real, probe: &Probe, sample: &Real) -> Work {
        let mut terms = Vec::new();
        for (powers, mut product) in self.classes(x, |atom| atom.summary().probe == probe.0)? {
            for (atom, exponent) in powers {
                let inner = match atom.kind().parts() {
                    [inner] => self.substitute(inner, probe, sample)?,
                    _ => sample.clone(),
                };
                let base = match atom.kind() {
                    Kind::Exp(_) => self.exp(&inner)?,
                    Kind::Apply(Function::Log, _) => self.log(&inner)?,
                    Kind::Apply(own @ (Function::Sin | Function::Cos), _) => {
                        self.sin_cos(&inner)?[usize::from(*own == Function::Cos)].clone()
                    }
                    Kind::Apply(Function::Arctan, _) => self.arctan(&inner)?,
                    Kind::Apply(Function::Gamma, _) => self.gamma(&inner)?,
                    _ => inner,
                };
                let factor = match is_whole(&exponent) {
                    true => self.whole_power(&base, exponent.numerator())?,
                    false => self.rpow(&base, &exponent.into())?,
                };
                product = self.mul(&product, &factor)?;
            }
            terms.extend(product.terms().iter().map(Term::clone));
        }
        self.sum(terms)
    }
}
