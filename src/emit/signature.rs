//! Puts the statements of lemmas together from the pieces that Lean has printed.

use itertools::Itertools;
use serde::Serialize;

use super::names::with_suffix;
use super::pretty::{WIDTH, fill, hang, wrap_value};
use crate::export::lemma::{Brackets, Limited, Parameter, Signature};

/// What a range says of one variable. The verifier reads this form.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Bound {
    Free,
    Size { limit: u64 },
    Between { low: i64, high: i64 },
    Among { values: Vec<String> },
}

impl Bound {
    /// The hypotheses, each with a suffix for its name.
    fn hypotheses(&self, variable: &Parameter) -> Vec<(&'static str, String)> {
        let at = |pieces: &Limited, limit: &dyn ToString| pieces.join(&limit.to_string());
        match (self, &variable.interval) {
            (Self::Size { limit }, _) => variable
                .size_bounds
                .iter()
                .flatten()
                .map(|text| ("_le", at(text, limit)))
                .collect(),
            (Self::Between { low, high }, Some((from, to))) => {
                let lower = (variable.is_signed || *low > 0).then(|| ("_ge", at(from, low)));
                lower.into_iter().chain([("_le", at(to, high))]).collect()
            }
            (Self::Among { values }, _) => {
                let list = wrap_value(&format!("[{}]", values.join(", ")), 12, 12);
                vec![(
                    "_mem",
                    format!(
                        "{} ∈ {}",
                        variable.name,
                        list.replace(&hang("\n", 12), "\n")
                    ),
                )]
            }
            _ => Vec::new(),
        }
    }
}

fn binder(names: &str, ty: &str, brackets: Brackets) -> String {
    let (open, close) = match brackets {
        Brackets::Explicit => ('(', ')'),
        Brackets::Implicit => ('{', '}'),
        Brackets::Strict => ('⦃', '⦄'),
        Brackets::Instance => ('[', ']'),
    };
    match ty.contains('\n') || names.chars().count() + ty.chars().count() + 12 > WIDTH {
        true => format!("{open}{names} :\n  {}{close}", hang(ty, 2)),
        false => format!("{open}{names} : {ty}{close}"),
    }
}

/// Lean warns of a name that nothing uses, unless it is a theorem's own parameter.
fn binders(signature: &Signature, bounds: &[Bound], are_parameters: bool) -> Vec<String> {
    let name = |binder: &'_ Parameter| {
        if are_parameters || binder.is_used {
            binder.name.clone()
        } else {
            "_".into()
        }
    };
    let has_bound = |binder: &Parameter| {
        signature
            .variables()
            .zip(bounds)
            .any(|((_, own), bound)| own == binder && !bound.hypotheses(own).is_empty())
    };
    let groups = signature.binders.chunk_by(|a, b| {
        a.position.is_some() && a.info == b.info && a.info != Brackets::Instance && a.ty == b.ty
    });
    let names = |group: &[Parameter]| {
        group
            .iter()
            .map(|own| {
                if has_bound(own) {
                    own.name.clone()
                } else {
                    name(own)
                }
            })
            .join(" ")
    };
    let mut pieces: Vec<_> = groups
        .map(|group| binder(&names(group), &group[0].ty, group[0].info))
        .collect();
    let mut taken: Vec<_> = signature
        .binders
        .iter()
        .map(|binder| binder.name.clone())
        .collect();
    for ((_, variable), bound) in signature.variables().zip(bounds) {
        for (suffix, text) in bound.hypotheses(variable) {
            let mut name = with_suffix(&variable.name, suffix);
            while taken.contains(&name) || signature.conclusion.contains(&name) {
                name = with_suffix(&name, "'");
            }
            pieces.push(binder(
                if are_parameters { &name } else { "_" },
                &text,
                Brackets::Explicit,
            ));
            taken.push(name);
        }
    }
    pieces
}

/// From `theorem` to `:= by`.
pub fn theorem(head: &str, parameters: Vec<String>, statement: &str) -> String {
    let mut pieces = vec![head.to_owned()];
    pieces.extend(parameters);
    if let Some(last) = pieces.last_mut() {
        *last += " :";
    }
    let statement = hang(statement, 4);
    let last_line = statement
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .chars()
        .count();
    let gap = if last_line + 10 > WIDTH { "\n  " } else { " " };
    format!("{}\n    {statement} :={gap}by", fill(pieces, 0, 4))
}

/// The claims, each under its bounds.
pub fn finite(head: &str, claims: &[(&Signature, Vec<Bound>)]) -> String {
    if let [(signature, bounds)] = claims {
        return theorem(
            head,
            binders(signature, bounds, true),
            &signature.conclusion,
        );
    }
    let quantified =
        |(signature, bounds): &(&Signature, Vec<Bound>)| match binders(signature, bounds, false) {
            binders if binders.is_empty() => format!("({})", hang(&signature.conclusion, 1)),
            binders => format!(
                "(∀ {},\n  {})",
                fill(binders, 12, 8),
                hang(&signature.conclusion, 2)
            ),
        };
    theorem(
        head,
        Vec::new(),
        &claims.iter().map(quantified).join(" ∧\n"),
    )
}

/// The conclusion at one case. `values` has one for each variable that it depends on.
pub fn instance(head: &str, signature: &Signature, values: &[String]) -> String {
    let mut values = values.iter();
    let mut line = |own: &Parameter| match own.position.and_then(|_| values.next()) {
        None => format!("∀ {},", binder(&own.name, &own.ty, own.info)),
        Some(value) => {
            let start = format!("let {} : {} :=", own.name, hang(&own.ty, 4));
            match start.chars().count() + value.chars().count() + 5 > WIDTH {
                true => format!(
                    "{start}\n  {}",
                    wrap_value(value, 6, 8).replace(&hang("\n", 8), &hang("\n", 4))
                ),
                false => format!("{start} {value}"),
            }
        }
    };
    let lines = signature
        .binders
        .iter()
        .filter(|own| own.is_needed)
        .map(&mut line);
    theorem(
        head,
        Vec::new(),
        &lines.chain([signature.conclusion.clone()]).join("\n"),
    )
}

/// The conclusion at the values that would be the arguments of a refutation.
pub fn in_model(head: &str, statement: &str, values: &[String]) -> String {
    let values = values
        .iter()
        .map(|value| wrap_value(value, 8, 4))
        .join(",\n  ");
    let case = format!(
        "conclusion_of%\n({})\nat [\n  {values}]",
        hang(statement, 1)
    );
    theorem(head, Vec::new(), &case)
}

pub fn proved(head: &str, statement: &str) -> String {
    theorem(head, Vec::new(), statement)
}

pub fn refuted(head: &str, statement: &str) -> String {
    let negation = match statement.starts_with('∀') {
        true => format!("¬{}", hang(statement, 1)),
        false => format!("¬({})", hang(statement, 2)),
    };
    theorem(head, Vec::new(), &negation)
}

/// A call of a tactic, with its list of values if it has one.
pub fn tactic(
    name: &str,
    values: Option<&[String]>,
    trying: &[String],
    using: &[String],
) -> String {
    let mut text = name.to_owned();
    if let Some(values) = values {
        let list = format!("[{}]", values.join(", "));
        text += &match list.chars().count() + name.len() + 3 > WIDTH {
            true => format!(
                " [\n    {}]",
                values
                    .iter()
                    .map(|value| wrap_value(value, 6, 6))
                    .join(",\n    ")
            ),
            false => format!(" {list}"),
        };
    }
    for (word, items) in [("trying", trying), ("using", using)] {
        if !items.is_empty() {
            let part = wrap_value(&format!("{word} [{}]", items.join(", ")), 4, 6);
            let fits =
                !text.contains('\n') && text.chars().count() + part.chars().count() + 3 <= WIDTH;
            text += &format!("{}{part}", if fits { " " } else { "\n    " });
        }
    }
    text
}
