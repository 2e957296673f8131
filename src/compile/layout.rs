//! How a value is spread over words.

use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};

use crate::export::{Lambda, Ty, VarId};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    /// No value at all, as for the elements of `[]`.
    Never,
    /// Always this value, which takes no room.
    Constant(Value),
    Integer,
    Flag,
    /// The constructors that can occur, in order. It is a tag if there are several, and then the
    /// fields of each. Those of the others are 0, so equal values have equal words.
    Data(Vec<(u32, Vec<Layout>)>),
    Vector(Vec<Layout>),
    /// An address and a length.
    List(Box<Layout>),
    /// The variables that it captures.
    Closure(Arc<Lambda>, Vec<(VarId, Layout)>),
}

impl Layout {
    pub fn list(element: Layout) -> Layout {
        Layout::List(element.into())
    }

    /// The layout of all values of the type that fit in words, if the type tells.
    pub fn of_type(ty: &Ty) -> Option<Layout> {
        Some(match ty {
            Ty::Nat | Ty::Int => Layout::Integer,
            Ty::Bool => Layout::Flag,
            Ty::Unit => Layout::Constant(Value::Unit),
            Ty::Tuple(fields) => {
                let fields = fields.iter().map(Layout::of_type).collect::<Option<_>>()?;
                Layout::Data(vec![(0, fields)])
            }
            Ty::List(element) | Ty::Multiset(element) | Ty::Finset(element) => {
                Layout::list(Layout::of_type(element)?)
            }
            _ => return None,
        })
    }

    /// The outermost layer of a constant, if it can be held in words.
    fn opened(value: &Value) -> Option<Layout> {
        let constants = |items: &[Value]| items.iter().cloned().map(Layout::Constant).collect_vec();
        Some(match value {
            Value::Int(_) => Layout::Integer,
            Value::Bool(_) => Layout::Flag,
            Value::Data(tag, fields) => Layout::Data(vec![(*tag, constants(fields))]),
            Value::Vector(items) => Layout::Vector(constants(items)),
            Value::List(..) => Layout::list(Layout::common(constants(value.items().ok()?))?),
            _ => return None,
        })
    }

    /// A general layout for all of these.
    pub fn common(layouts: impl IntoIterator<Item = Layout>) -> Option<Layout> {
        let mut layouts = layouts.into_iter();
        layouts.try_fold(Layout::Never, |all, one| all.join(&one.general()))
    }

    /// With words in place of constants, where that can be done.
    pub fn general(&self) -> Layout {
        let all = |layouts: &[Layout]| layouts.iter().map(Layout::general).collect();
        match self {
            Layout::Constant(value) => {
                Layout::opened(value).map_or_else(|| self.clone(), |layout| layout.general())
            }
            Layout::Data(variants) => {
                Layout::Data((variants.iter().map(|(tag, fields)| (*tag, all(fields)))).collect())
            }
            Layout::Vector(items) => Layout::Vector(all(items)),
            _ => self.clone(),
        }
    }

    /// The narrowest layout that holds the values of both.
    pub fn join(&self, other: &Layout) -> Option<Layout> {
        Some(match (self, other) {
            _ if self == other => self.clone(),
            (Layout::Never, only) | (only, Layout::Never) => only.clone(),
            (Layout::Constant(value), rest) | (rest, Layout::Constant(value)) => {
                Layout::opened(value)?.join(rest)?
            }
            (Layout::Data(a), Layout::Data(b)) => {
                let variants = a.iter().merge_join_by(b, |a, b| a.0.cmp(&b.0));
                let joined = variants.map(|variant| match variant {
                    EitherOrBoth::Both(a, b) => Some((a.0, Layout::join_all(&a.1, &b.1)?)),
                    EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => Some(only.clone()),
                });
                Layout::Data(joined.collect::<Option<_>>()?)
            }
            (Layout::Vector(a), Layout::Vector(b)) => Layout::Vector(Layout::join_all(a, b)?),
            (Layout::List(a), Layout::List(b)) => Layout::list(a.join(b)?),
            (Layout::Closure(lambda, a), Layout::Closure(same, b)) if lambda == same => {
                let joined = a.iter().zip(b).map(|(a, b)| Some((a.0, a.1.join(&b.1)?)));
                Layout::Closure(lambda.clone(), joined.collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub fn join_all(a: &[Layout], b: &[Layout]) -> Option<Vec<Layout>> {
        let pairs = (a.len() == b.len()).then(|| a.iter().zip(b))?;
        pairs.map(|(a, b)| a.join(b)).collect()
    }

    /// The layouts directly within it, in the order of their words.
    pub fn parts(&self) -> Vec<&Layout> {
        match self {
            Layout::Data(variants) => variants.iter().flat_map(|variant| &variant.1).collect(),
            Layout::Vector(items) => items.iter().collect(),
            Layout::List(element) => vec![element],
            Layout::Closure(_, captured) => captured.iter().map(|capture| &capture.1).collect(),
            _ => Vec::new(),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Layout::Never | Layout::Constant(_) => 0,
            Layout::Integer | Layout::Flag => 1,
            Layout::List(_) => 2,
            Layout::Data(variants) => {
                let fields = variants
                    .iter()
                    .map(|variant| Layout::total_width(&variant.1));
                usize::from(variants.len() > 1) + fields.sum::<usize>()
            }
            Layout::Vector(items) => Layout::total_width(items),
            Layout::Closure(_, captured) => captured.iter().map(|capture| capture.1.width()).sum(),
        }
    }

    pub fn total_width(layouts: &[Layout]) -> usize {
        layouts.iter().map(Layout::width).sum()
    }

    /// Whether it holds no address.
    pub fn is_flat(&self) -> bool {
        !matches!(self, Layout::List(_)) && self.parts().into_iter().all(Layout::is_flat)
    }

    pub fn has_closure(&self) -> bool {
        matches!(self, Layout::Closure(..)) || self.parts().into_iter().any(Layout::has_closure)
    }

    /// Whether equal values, and only they, have equal words, in the order of the values.
    pub fn is_comparable(&self) -> bool {
        match self {
            Layout::Constant(value) => value.is_ground(),
            Layout::List(_) | Layout::Closure(..) => false,
            _ => self.parts().into_iter().all(Layout::is_comparable),
        }
    }
}
