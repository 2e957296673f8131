//! Values that are only partly known.

use std::rc::Rc;

use crate::eval::Place;
use crate::value::{FunctionId, Interval, Value};

#[derive(Clone, Debug)]
pub enum Sym {
    Known(Value),
    Unknown(usize),
    Data(u32, Rc<[Sym]>),
    /// A function on a finite type: its sorted arguments, and their values.
    Table(Rc<[Value]>, Rc<[Sym]>),
    Cons(Rc<[Sym; 2]>),
    Closure(FunctionId, Rc<[Sym]>),
    /// The terms are kept, so that a bound on the sum can reach them.
    Sum(Rc<[Sym]>),
    /// The factors are kept, so that each can be made to divide a value of the product.
    Product(Rc<[Sym]>),
    /// Some number in this interval.
    Within(Interval),
    Collection(Rc<Collection>),
    /// Nothing is known of it.
    Any,
}

/// A list, multiset or finset of which only some elements are known.
#[derive(Clone, Debug)]
pub struct Collection {
    /// It has these elements, in this order.
    pub items: Vec<Sym>,
    /// The interval of any others, if there may be others. They may stand anywhere.
    pub others: Option<Interval>,
}

impl From<Collection> for Sym {
    fn from(collection: Collection) -> Self {
        Sym::Collection(Rc::new(collection))
    }
}

impl Sym {
    pub fn known(&self) -> Option<&Value> {
        match self {
            Sym::Known(value) => Some(value),
            _ => None,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        self.known()?.as_bool().ok()
    }

    pub fn all_known(syms: &[Sym]) -> Option<Vec<Value>> {
        syms.iter().map(|sym| sym.known().cloned()).collect()
    }

    pub fn data(tag: u32, fields: Vec<Sym>) -> Sym {
        match Sym::all_known(&fields) {
            Some(values) => Sym::Known(Value::Data(tag, values.into())),
            None => Sym::Data(tag, fields.into()),
        }
    }

    pub fn cons(head: Sym, tail: Sym) -> Sym {
        Sym::Cons(Rc::new([head, tail]))
    }

    pub fn nil() -> Sym {
        Sym::Known(Value::list(Vec::new()))
    }

    pub fn tag(&self) -> Option<usize> {
        match self {
            Sym::Known(Value::Data(tag, _)) | Sym::Data(tag, _) => Some(*tag as usize),
            _ => None,
        }
    }

    pub fn field(&self, index: usize) -> Sym {
        let field = match self {
            Sym::Known(value) => value.field(index).ok().cloned().map(Sym::Known),
            Sym::Data(_, fields) => fields.get(index).cloned(),
            _ => None,
        };
        field.unwrap_or(Sym::Any)
    }

    /// Whether it is only an estimate, which stays one however well the unknowns become known. A goal
    /// that holds an estimate could never be decided, so the code that made it must wait instead.
    pub fn is_estimate(&self) -> bool {
        match self {
            Sym::Known(_) | Sym::Unknown(_) | Sym::Table(..) => false,
            Sym::Within(_) | Sym::Collection(_) | Sym::Any => true,
            Sym::Cons(parts) => parts.iter().any(Sym::is_estimate),
            Sym::Data(_, parts)
            | Sym::Closure(_, parts)
            | Sym::Sum(parts)
            | Sym::Product(parts) => parts.iter().any(Sym::is_estimate),
        }
    }
}

#[derive(Clone)]
pub struct Frame {
    pub slots: Vec<Sym>,
    pub captured: Rc<[Sym]>,
}

impl Frame {
    pub fn new(slots: Vec<Sym>) -> Self {
        let captured = Rc::default();
        Self { slots, captured }
    }

    pub fn get(&self, place: Place) -> &Sym {
        match place {
            Place::Slot(at) => &self.slots[at],
            Place::Captured(at) => &self.captured[at],
        }
    }
}
