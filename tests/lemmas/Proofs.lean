/-! Statements whose lemmas take more than evaluation. -/

/-! ## Predicates that are given by rules -/

inductive Reaches : Nat → Nat → Prop
  | here {n} : Reaches n n
  | double {m n} : Reaches m n → Reaches m (2 * n)

theorem by_a_derivation (m n : Nat) (_ : Reaches m n) : n < m + 3 := sorry

inductive Joined : Fin 3 → Fin 3 → Prop
  | edge : Joined 0 1
  | back {a b} : Joined a b → Joined b a

theorem by_induction_on_the_rules (a b : Fin 3) (_ : a ≠ b) : Joined a b := sorry

inductive Idle : Nat → Prop
  | stay {n} : Idle n → Idle n
  | start : Idle 2

theorem by_a_circle (n : Nat) : Idle n := sorry

/-! ## Hypotheses about infinitely many values -/

theorem by_a_solution (a : Nat → Nat) (_ : a 0 = 1) (_ : ∀ n, a (n + 1) = 2 * a n) :
    a 3 = 9 := sorry

theorem by_a_long_recurrence (a : Nat → Nat) (_ : a 0 = 1) (_ : a 1 = 2)
    (_ : ∀ n, a (n + 2) = (a n + a (n + 1)) % 7) : a 300 = 7 := sorry

theorem by_a_law (n : Nat) (_ : ∀ l : List Nat, l.length + 3 ≤ (l ++ l).length + n) : n < 3 := sorry

/-! ## Finite models -/

class Operation (α : Type) where
  op : α → α → α
  idempotent_as_its_only_law_says : ∀ x, op x x = x
  with_a_second_law_that_needs_a_line_of_its_own : ∀ x y, op x (op x y) = op x y

theorem by_a_model (α : Type) [Operation α] (x y : α) : Operation.op x y = Operation.op y x := sorry

theorem true_in_a_model (α : Type) [Operation α] (x y : α) (_ : Operation.op y y = x) :
    Operation.op x y = y := sorry

/-! ## Loops without a bound -/

def halvings (n : Nat) : Nat := Id.run do
  let mut (left, count) := (n, 0)
  while 1 < left do (left, count) := (left / 2, count + 1)
  return count

theorem by_unrolling (n : Nat) : n ≤ 2 ^ halvings n := sorry

/-! ## Ranges that leave out no case -/

theorem outright (a b : Fin 5) : a + b = b + a := sorry

theorem outright_by_its_hypothesis (n : Nat) (_ : n < 6) : n * n < 26 := sorry

/-! ## Numbers too large to count up to -/

def fence : Nat → Nat
  | 0 => 2
  | n + 1 => fence n + 3

theorem outright_by_induction : fence 300000 = 900002 := sorry

def wander (n : Nat) : Nat → Nat
  | 0 => n
  | k + 1 => wander (if n % 3 = 0 then n / 3 else n + 7) k

theorem by_a_deep_argument : wander 20 4000 = 0 := sorry
