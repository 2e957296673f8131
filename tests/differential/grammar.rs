//! Generates Lean statements. In a form, `$K` stands for a term of kind `K`, and `$k` for one that
//! may also use the bound variable `@`.

const NATURALS: &[&str] = &[
    "$N + $N",
    "$N - $N",
    "$N * $N",
    "$N / $N",
    "$N % $N",
    "$N / 4 + $N % 3",
    "$N ^ 3",
    "$N ^ ($S * 9)",
    "$N * 2305843009213693951",
    "Nat.gcd $N $N + Nat.lcm $S $S",
    "min $N $N + max $N 3",
    "($N ^^^ $N) &&& ($N ||| 5)",
    "($N <<< ($S * 11)) >>> ($S * 13)",
    "Nat.log2 $N",
    "Int.natAbs $Z + Int.toNat $Z",
    "if $P then $N else $N",
    "let @ := $N; @ * @ + $n",
    "List.length $L",
    "List.sum $L",
    "List.foldl (fun total @ => total * 2 + $n) $N $L",
    "List.foldr (fun @ total => total * 3 + $n) 1 $L",
    "(List.foldl (fun (p : Nat × Nat) @ => (p.2, p.1 + $n)) (0, 1) $L).1",
    "List.getD $L $S 9",
    "(List.find? (fun @ => decide $p) $L).getD 11",
    "mexFrom $L 9 0",
    "fib ($S * 17)",
    "nim $S $S",
    "subsetSums $L $S",
    "(swaps $S ($N, 2)).2",
    "drain $S (fun i => i.1 + $S)",
    "(move $N $N).gain",
    "(Tree.grow $S).size",
];

const INTEGERS: &[&str] = &[
    "Int.ofNat $N - $Z",
    "$Z + $Z",
    "$Z * $Z",
    "-$Z",
    "$Z / $Z",
    "$Z % $Z",
    "$Z / 4 + $Z % 8",
    "Int.tdiv $Z $Z + Int.tmod $Z $Z",
    "$Z ^ ($S * 7)",
    "$Z * 4611686018427387904",
    "$Z >>> $S",
    "min $Z $Z",
    "paths $S $S $S",
];

const LISTS: &[&str] = &[
    "List.range $S",
    "List.range ($S * 9)",
    "List.range' $S $S 2",
    "List.replicate $S $N",
    "[$N, $N, 3]",
    "$N :: $L",
    "$L ++ $L",
    "List.map (fun @ => $n) $L",
    "List.filter (fun @ => decide $p) $L",
    "List.filterMap (fun @ => if $p then some $n else none) $L",
    "List.flatMap (fun @ => $l) [$S, 2]",
    "List.flatten (List.map (fun @ => [@, $n]) $L)",
    "List.take $S $L",
    "List.drop $S $L",
    "List.reverse $L",
    "List.erase $L $S",
    "if $P then $L else []",
];

const PROPOSITIONS: &[&str] = &[
    "$N % 3 = 1",
    "$N % 2 = $N % 2",
    "$N % 5 < 2",
    "$Z % 3 = 0",
    "$N ≤ $N",
    "$Z < $Z",
    "$N ∣ $N",
    "$Z ∣ $Z",
    "$P ∧ $P",
    "$P ∨ $P",
    "$P ↔ ¬$P",
    "$S ∈ $L",
    "$L = $L",
    "($S, $S) ∈ [(1, 2), (0, 0), (3, 3)]",
    "move $S $S = move $S $S",
    "Nat.testBit $N $S = true",
    "up $S = true",
    "∀ @ ∈ $L, $p",
    "∃ @ < $S, $p",
    "∀ i : Fin ($S + 1), i.1 * $S ≠ 4",
];

/// Ways to bind more variables, after `a` and `b`, with the naturals that they bring.
const BINDERS: &[(&str, &[&str])] = &[
    ("(z : Int)", &[]),
    ("(z : Int) (c : Nat) (_ : a ≤ c) (_ : c < b + 3)", &["c"]),
    (
        "(z : Int) (_ : -3 ≤ z) (_ : z ≤ a) (c : Nat) (_ : c = a + 2 * b)",
        &["c"],
    ),
    ("(z : Int) (_ : z = a - b) (i : Fin (a + 1))", &["i.1"]),
    ("(xs : List Nat) (_ : xs.length ≤ 1) (z : Int)", &["xs.sum"]),
    (
        "(z : Int) (_ : z = 2 - a) (c : Nat) (_ : c ∈ [a, 4])",
        &["c"],
    ),
];

pub struct Grammar {
    random: fastrand::Rng,
    naturals: Vec<String>,
}

impl Grammar {
    pub fn new(seed: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            naturals: Vec::new(),
        }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    /// Every form is the subject of one statement in each round of [`Grammar::round`] statements.
    pub fn round() -> usize {
        Self::subjects().count()
    }

    fn subjects() -> impl Iterator<Item = String> {
        let within = |context: &'static str, forms: &'static [&str]| {
            forms.iter().map(move |form| context.replace('?', form))
        };
        within("(? : Nat) % 7 < 4", NATURALS)
            .chain(within("(? : Int) % 7 < 4", INTEGERS))
            .chain(within(
                "List.foldl (fun h x => (h * 3 + x) % 7) 1 (? : List Nat) < 4",
                LISTS,
            ))
            .chain(within("?", PROPOSITIONS))
    }

    /// The subject is a hypothesis, so that a wrong value changes the number of cases. One
    /// statement in four also has a conclusion that can fail. The hypothesis mentions the last
    /// variable, or it might be tested outside the loops that are compiled.
    pub fn statement(&mut self, index: usize) -> String {
        let (binders, naturals) = self.pick(BINDERS);
        self.naturals = ["a", "b"]
            .iter()
            .chain(naturals)
            .map(|&name| name.into())
            .collect();
        let subject = Self::subjects().nth(index % Self::round()).unwrap();
        let hypothesis = self.expand(&subject, 1);
        let conclusion = match self.random.u8(..4) {
            0 => self.expand("a + b < 7 ∨ $P", 2),
            _ => "z < z + 1".into(),
        };
        format!(
            "theorem s{index} (a b : Nat) {binders} (last : Fin 1)\n    (_ : ({hypothesis}) ∨ last.1 = 1) :\n    {conclusion} := sorry\n"
        )
    }

    fn expand(&mut self, form: &str, depth: u32) -> String {
        let bound = format!("x{}", self.naturals.len());
        let form = form.replace('@', &bound);
        let mut pieces = form.split('$');
        let mut text = pieces.next().unwrap().to_string();
        for piece in pieces {
            let (kind, outer) = (piece.chars().next().unwrap(), self.naturals.len());
            if kind.is_lowercase() {
                self.naturals.extend([bound.clone(), bound.clone()]);
            }
            text += &self.term(kind.to_ascii_uppercase(), depth);
            text += &piece[1..];
            self.naturals.truncate(outer);
        }
        text
    }

    fn term(&mut self, kind: char, depth: u32) -> String {
        let variable = self.pick(&self.naturals.clone());
        let (ty, forms, leaves): (_, _, &[&str]) = match kind {
            'S' => return format!("({variable} % 7 : Nat)"),
            'N' => ("Nat", NATURALS, &["?", "?", "?", "? + 1", "0", "2"]),
            'Z' => ("Int", INTEGERS, &["z", "z", "z - Int.ofNat ?", "-1"]),
            'L' => (
                "List Nat",
                LISTS,
                &["List.range (? % 5)", "[?, 1]", "[2, 0, 2]"],
            ),
            _ => ("Prop", PROPOSITIONS, &["? % 2 = 0", "2 < ?"]),
        };
        let text = if depth == 0 || self.random.u8(..3) == 0 {
            self.pick(leaves).replace('?', &variable)
        } else {
            let form = self.pick(forms);
            self.expand(form, depth - 1)
        };
        format!("({text} : {ty})")
    }
}
