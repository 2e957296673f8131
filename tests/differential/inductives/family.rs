//! Generates a block of inductive types `T0`, `T1`, …, and values of them.

use std::collections::BTreeSet;
use std::fmt;

use crate::property::Choices;

/// One field of a constructor, or two of which the second depends on the first.
#[derive(Clone, Copy)]
enum Field {
    Plain(&'static Plain),
    Own(Wrapper, usize),
}

/// In these texts, `@` is the field's name.
struct Plain {
    binders: &'static str,
    pattern: &'static str,
    /// A list of numbers that determines the value.
    code: &'static str,
    /// Arguments for the constructor, each with the largest number in it.
    values: &'static [(&'static str, usize)],
}

const PLAIN: &[Plain] = &[
    Plain {
        binders: "(@ : Nat)",
        pattern: "@",
        code: "[@]",
        values: &[("0", 0), ("1", 1), ("3", 3)],
    },
    Plain {
        binders: "(@ : Bool)",
        pattern: "@",
        code: "[Bool.toNat @]",
        values: &[("false", 0), ("true", 0)],
    },
    Plain {
        binders: "(@ : Int)",
        pattern: "@",
        code: "[Int.toNat @, Int.natAbs @]",
        values: &[("0", 0), ("(-1)", 1), ("2", 2)],
    },
    Plain {
        binders: "(@ : Unit)",
        pattern: "_",
        code: "[]",
        values: &[("()", 0)],
    },
    Plain {
        binders: "(@ : Fin 2)",
        pattern: "@",
        code: "[@.1]",
        values: &[("0", 0), ("1", 1)],
    },
    Plain {
        binders: "(@ : Nat) (@' : @ % 2 = 1)",
        pattern: "@ _",
        code: "[@]",
        values: &[("1 rfl", 1), ("3 rfl", 3)],
    },
    Plain {
        binders: "(@' : 0 < 1) (@ : Nat)",
        pattern: "_ @",
        code: "[@]",
        values: &[("Nat.one_pos 0", 0), ("Nat.one_pos 2", 2)],
    },
    Plain {
        binders: "(@ : {n : Nat // n < 2})",
        pattern: "@",
        code: "[@.1]",
        values: &[("⟨0, by decide⟩", 0), ("⟨1, by decide⟩", 1)],
    },
    Plain {
        binders: "(@ : Nat) (@' : Fin @)",
        pattern: "@ @'",
        code: "[@, @'.1]",
        values: &[("1 0", 1), ("2 1", 3)],
    },
];

/// What a type of the block is nested in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wrapper {
    Bare,
    List,
    Option,
    Pair,
}

impl Wrapper {
    fn ty(self, inner: usize) -> String {
        match self {
            Self::Bare => format!("T{inner}"),
            Self::List => format!("List T{inner}"),
            Self::Option => format!("Option T{inner}"),
            Self::Pair => format!("Nat × T{inner}"),
        }
    }

    /// The name of the function that encodes a field of this type.
    fn code(self, inner: usize) -> String {
        let prefix = ["code", "listCode", "optionCode", "pairCode"][self as usize];
        format!("{prefix}{inner}")
    }

    fn code_equations(self, inner: usize) -> String {
        match self {
            Self::Bare => unreachable!("a type of the block has equations for its constructors"),
            Self::List => {
                format!("| [] => [0] | x :: xs => 1 :: code{inner} x ++ listCode{inner} xs")
            }
            Self::Option => format!("| none => [0] | some x => 1 :: code{inner} x"),
            Self::Pair => format!("| (n, x) => n :: code{inner} x"),
        }
    }
}

/// A closed term.
#[derive(Clone)]
pub struct Sample {
    pub text: String,
    /// Its constructors and numbers, added up. No size that the manual defines is larger.
    pub weight: usize,
}

struct Inductive {
    is_structure: bool,
    /// The first needs no value of this type or a later one, so every type has values.
    constructors: Vec<Vec<Field>>,
}

impl Inductive {
    fn generate(own: usize, count: usize, choices: &mut Choices) -> Self {
        let constructors: Vec<Vec<_>> = (0..choices.pick(&[1, 1, 2, 2, 3]))
            .map(|position| {
                let field = |choices: &mut Choices| {
                    let wrappers = [
                        Wrapper::Bare,
                        Wrapper::Bare,
                        Wrapper::List,
                        Wrapper::Option,
                        Wrapper::Pair,
                    ];
                    let (wrapper, inner) = (choices.pick(&wrappers), choices.below(count));
                    let may_be_empty = matches!(wrapper, Wrapper::List | Wrapper::Option);
                    match choices.below(2) == 1 && (position > 0 || inner < own || may_be_empty) {
                        true => Field::Own(wrapper, inner),
                        false => Field::Plain(&PLAIN[choices.below(PLAIN.len())]),
                    }
                };
                (0..choices.pick(&[1, 0, 1, 2]))
                    .map(|_| field(choices))
                    .collect()
            })
            .collect();
        Self {
            is_structure: constructors.len() == 1 && choices.below(2) == 1,
            constructors,
        }
    }

    fn constructor_name(&self, position: usize) -> String {
        match self.constructors.len() {
            1 => "mk".into(),
            _ => format!("c{position}"),
        }
    }
}

pub struct Family(Vec<Inductive>);

impl Family {
    pub fn generate(choices: &mut Choices) -> Self {
        let count = 1 + choices.below(3);
        let types = (0..count).map(|own| Inductive::generate(own, count, choices));
        Self(types.collect())
    }

    pub fn type_count(&self) -> usize {
        self.0.len()
    }

    /// A value of the type `T{own}`. At `depth` 0 it is as small as the type allows.
    pub fn sample(&self, own: usize, depth: usize, choices: &mut Choices) -> Sample {
        let ty = &self.0[own];
        let position = match depth {
            0 => 0,
            _ => choices.below(ty.constructors.len()),
        };
        let mut text = format!("(T{own}.{}", ty.constructor_name(position));
        let mut weight = 1;
        for field in &ty.constructors[position] {
            let argument = self.argument(*field, depth, choices);
            text += &format!(" {}", argument.text);
            weight += argument.weight;
        }
        Sample {
            text: text + ")",
            weight,
        }
    }

    fn argument(&self, field: Field, depth: usize, choices: &mut Choices) -> Sample {
        let (wrapper, inner) = match field {
            Field::Own(wrapper, inner) => (wrapper, inner),
            Field::Plain(plain) => {
                let (text, weight) = choices.pick(plain.values);
                return Sample {
                    text: text.into(),
                    weight,
                };
            }
        };
        let count = match wrapper {
            Wrapper::Bare | Wrapper::Pair => 1,
            Wrapper::List | Wrapper::Option if depth == 0 => 0,
            Wrapper::List => choices.below(3),
            Wrapper::Option => choices.below(2),
        };
        let items: Vec<_> = (0..count)
            .map(|_| self.sample(inner, depth.saturating_sub(1), choices))
            .collect();
        let texts: Vec<_> = items.iter().map(|item| item.text.as_str()).collect();
        let text = match (wrapper, texts.join(", ")) {
            (Wrapper::Bare, item) => item,
            (Wrapper::List, items) => format!("[{items}]"),
            (Wrapper::Option, _) if count == 0 => "none".into(),
            (Wrapper::Option, item) => format!("(some {item})"),
            (Wrapper::Pair, item) => format!("(0, {item})"),
        };
        let inside: usize = items.iter().map(|item| item.weight).sum();
        Sample {
            text,
            weight: inside + usize::from(wrapper != Wrapper::Bare),
        }
    }

    fn declare(&self, f: &mut fmt::Formatter<'_>, own: usize) -> fmt::Result {
        let ty = &self.0[own];
        let keyword = if ty.is_structure {
            "structure"
        } else {
            "inductive"
        };
        writeln!(f, "{keyword} T{own} where")?;
        for (position, fields) in ty.constructors.iter().enumerate() {
            match ty.is_structure {
                true => write!(f, "  mk ::")?,
                false => write!(f, "  | {}", ty.constructor_name(position))?,
            }
            for (at, field) in fields.iter().enumerate() {
                let binders = match field {
                    Field::Plain(plain) => plain.binders.into(),
                    Field::Own(wrapper, inner) => format!("(@ : {})", wrapper.ty(*inner)),
                };
                write!(f, " {}", binders.replace('@', &format!("f{at}")))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }

    fn define_code(&self, f: &mut fmt::Formatter<'_>, own: usize) -> fmt::Result {
        let ty = &self.0[own];
        writeln!(f, "def code{own} : T{own} → List Nat")?;
        for (position, fields) in ty.constructors.iter().enumerate() {
            let (mut pattern, mut code) = (ty.constructor_name(position), format!("[{position}]"));
            for (at, field) in fields.iter().enumerate() {
                let texts = match field {
                    Field::Plain(plain) => [plain.pattern.into(), plain.code.into()],
                    Field::Own(wrapper, inner) => {
                        ["@".into(), format!("{} @", wrapper.code(*inner))]
                    }
                };
                let [own_pattern, own_code] =
                    texts.map(|text: String| text.replace('@', &format!("f{at}")));
                pattern += &format!(" {own_pattern}");
                code += &format!(" ++ {own_code}");
            }
            writeln!(f, "  | .{pattern} => {code}")?;
        }
        Ok(())
    }
}

/// The types, and for each `T{i}` a recursive function `code{i}` to lists of numbers. No code starts
/// with another, so different values have different codes.
impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "mutual")?;
        (0..self.0.len()).try_for_each(|own| self.declare(f, own))?;
        writeln!(f, "end\nmutual")?;
        (0..self.0.len()).try_for_each(|own| self.define_code(f, own))?;
        let fields = self.0.iter().flat_map(|ty| &ty.constructors).flatten();
        let nested = fields.filter_map(|field| match *field {
            Field::Own(wrapper, inner) if wrapper != Wrapper::Bare => Some((wrapper, inner)),
            _ => None,
        });
        for (wrapper, inner) in nested.collect::<BTreeSet<_>>() {
            let (name, ty) = (wrapper.code(inner), wrapper.ty(inner));
            writeln!(
                f,
                "def {name} : {ty} → List Nat\n  {}",
                wrapper.code_equations(inner)
            )?;
        }
        writeln!(f, "end")
    }
}
