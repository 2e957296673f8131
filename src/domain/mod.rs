//! The kinds of Lean type. Each file implements [`crate::value::Kind`] for one.

mod bijections;
mod booleans;
mod carriers;
mod collections;
mod conditions;
mod declaration;
mod finsupps;
mod floats;
mod functions;
mod inductive;
mod integers;
mod proofs;
mod quasi;
mod quotients;
mod rationals;
mod reals;
mod strings;
mod types;
mod wrapper;

pub use bijections::Bijections;
pub use booleans::Booleans;
pub use carriers::{Carrier, Carriers};
pub use collections::{Arrangement, Collections};
pub use declaration::{Declaration, Field, FieldRole};
pub use finsupps::{Finsupps, make_finsupp};
pub use floats::special_floats;
pub use functions::Functions;
pub use inductive::{Inductive, field_domain};
pub use integers::Integers;
pub use proofs::Proofs;
pub use quotients::{Quotient, chosen_member};
pub use rationals::Rationals;
pub use reals::{RATIONAL_REALS, Reals};
pub use strings::{Letters, Strings};
pub use types::{TypeSizes, Types};
pub use wrapper::{Wrapper, unwrapped};
