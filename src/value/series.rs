//! Power series in one variable whose coefficients are computed when they are first read.

use parking_lot::Mutex;
use triomphe::Arc;

use super::{Context, Eval, Items, Stop, Value, nested};

/// What a series has found so far.
#[derive(Debug, Default)]
pub struct Progress {
    pub coefficients: Vec<Value>,
    /// What its rule keeps from one coefficient to the next.
    pub notes: Vec<Vec<Value>>,
}

/// Gives the next coefficient, from the series' parts.
pub type SeriesRule = fn(&mut Context, &[Value], &mut Progress) -> Eval;

/// As in Lean, it is a function on `Unit →₀ ℕ`.
#[derive(Debug)]
pub struct Series {
    rule: SeriesRule,
    pub(super) parts: Items,
    progress: Mutex<Progress>,
}

fn unit() -> Value {
    Value::tuple(Vec::new())
}

impl Value {
    pub fn series(rule: SeriesRule, parts: Vec<Value>) -> Value {
        Value::Series(Arc::new(Series {
            rule,
            parts: parts.into(),
            progress: Mutex::default(),
        }))
    }
}

impl Context<'_, '_> {
    /// The number that a value of `Unit →₀ ℕ` stands for.
    pub fn degree(&mut self, exponents: &Value) -> Eval<usize> {
        self.apply(exponents.field(1)?, unit())?.count()
    }

    /// Any function on `Unit →₀ ℕ` is a series.
    pub fn coefficient(&mut self, series: &Value, degree: usize) -> Eval {
        let Value::Series(series) = series else {
            let support = Value::list(Vec::from_iter((degree > 0).then(unit)));
            let function = Value::function(vec![(unit(), degree.into())], None);
            return self.apply(series, Value::tuple(vec![support, function, Value::Unit]));
        };
        self.spend(1)?;
        // The rule calls back, so no lock is held. Another thread that comes meanwhile starts afresh.
        let mut progress = match &mut *series.progress.lock() {
            known if degree < known.coefficients.len() => {
                return Ok(known.coefficients[degree].clone());
            }
            known => std::mem::take(known),
        };
        self.extend(degree, 1)?;
        let extended = self.apart(|cx| {
            while progress.coefficients.len() <= degree {
                let next = nested(cx, |cx| (series.rule)(cx, &series.parts, &mut progress))?;
                progress.coefficients.push(next);
            }

            progress
                .coefficients
                .get(degree)
                .cloned()
                .ok_or_else(Stop::undefined)
        })?;
        if extended.exact {
            *series.progress.lock() = progress;
        }
        Ok(self.accept(extended))
    }
}
