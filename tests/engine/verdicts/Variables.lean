/-! What a statement's variables range over, and how hypotheses fix them. -/

-- expect: holds, incomplete, 28 cases
theorem ordered_pairs (a b : Nat) (h : a ≤ b) : b - a + a = b := sorry

-- expect: holds, complete, 10 cases
theorem bounded_through_another (a b : Nat) (h : a ≤ b) (k : b < 4) : a < 4 := sorry

-- expect: holds, 13 cases
theorem integers (z : Int) : z.natAbs * z.natAbs = z * z := sorry

-- expect: refuted; a = 1; b = 2
theorem least_largest_first (a b : Nat) : ¬ (a = 0 ∧ b = 3 ∨ a = 2 ∧ b = 0 ∨ a = 1 ∧ b = 2) := sorry

-- expect: refuted; z = 2
theorem positive_before_negative (z : Int) : z * z < 4 := sorry

-- expect: refuted; q = 1/2
theorem rationals (q : Rat) : q ≤ q * q := sorry

-- expect: holds, complete, 8 cases
theorem booleans (a b : Bool) (p : Prop) : (a && b) = (b && a) ∧ (p ∨ ¬p) := sorry

-- expect: holds, 21 cases
theorem dependent_type (n : Nat) (i : Fin n) : i.val < n := sorry

-- expect: refuted; p = (1, some true, Sum.inr ())
theorem products_and_sums (p : Nat × Option Bool × (Nat ⊕ Unit)) :
    p ≠ (1, some true, .inr ()) := sorry

-- expect: holds, 4 cases
theorem subtype (x : {n : Nat // n % 2 = 0}) : x.val ≠ 3 := sorry

-- expect: refuted; xs = #[0, 0]
theorem arrays (xs : Array Nat) : xs.size < 2 := sorry

-- expect: refuted; s = "a"
theorem strings (s : String) : s ++ "b" = "b" ++ s := sorry

-- expect: refuted; f = ![1, 0]
theorem finite_functions (f : Fin 2 → Nat) : f 0 ≤ f 1 := sorry

-- expect: refuted; f = fun x => if x = 0 then 1 else 0
theorem infinite_functions (f : Nat → Nat) : f 0 ≤ f 1 := sorry

structure Span where
  low : Nat
  high : Nat
  ordered : low ≤ high

-- expect: holds, 28 cases
theorem proof_fields (s : Span) : s.high - s.low + s.low = s.high := sorry

structure Machine where
  State : Type
  next : State → State
  start : State

-- expect: refuted, says Fin 2
theorem type_fields (m : Machine) : m.next m.start = m.start := sorry

inductive Rose where
  | node (children : List Rose)

def Rose.width : Rose → Nat
  | .node children => children.length

-- expect: refuted
theorem nested_inductive (r : Rose) : r.width < 2 := sorry

-- expect: refuted; α = Fin 2
theorem type_variable {α : Type u} [DecidableEq α] (a b : α) : a = b := sorry

-- expect: refuted, says m := Option
theorem any_monad {m : Type → Type} [Monad m] (x : m Nat) : (x >>= fun _ => pure 0) = pure 0 := sorry

-- expect: holds, 6 cases
theorem instance_binder (n : Nat) [NeZero n] : 0 < n := sorry

-- expect: refuted; k✝ = 0; k = 1
theorem shadowed (k : Nat) (h : k = k) : k = 0 → ∀ k : Nat, k = 0 := sorry

-- expect: refuted; m = 3
theorem under_and : (∀ n : Nat, n < n + 1) ∧ ∀ m : Nat, m ≠ 3 := sorry

-- expect: refuted; n = 2
theorem under_let : let c := 1 + 1; ∀ n : Nat, n ≠ c := sorry

-- expect: holds, 7 cases
theorem equation_before_its_source (b a : Nat) (h : b = 1000 * a) : b % 1000 = 0 := sorry

-- expect: holds, 3 cases
theorem equation_through_a_cast (a b : Nat) (h : (b : Int) = a - 4) : 4 ≤ a := sorry

-- expect: holds, 3 cases
theorem equation_into_fin (a : Nat) (i : Fin 3) (h : i.val = a + 0) : a < 3 := sorry

-- expect: holds, complete, 2 cases
theorem membership (x : Nat) (h : x ∈ [100, 200, 100]) : x % 100 = 0 := sorry

-- expect: refuted; c = 0
theorem by_formula (f : Nat → Nat) (c : Nat) (h : ∀ x, f x = c * x) : 0 < f 50 := sorry

-- expect: holds
theorem guarded_hypothesis (xs : List Nat) (h : 1 < xs.length) (y : Nat) (hy : y = xs[1]) :
    y ∈ xs := sorry

inductive Couple | mk (left right : Bool)

-- expect: refuted; c = Couple.mk false true
theorem no_field_names (c : Couple) : c ≠ .mk false true := sorry
