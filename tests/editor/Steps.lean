/-! Each `-- goal:` has the verdicts of the goals on its line, and perhaps a counterexample. -/

def twice : Nat → Nat
  | 0 => 0
  | n + 1 => twice n + 2

theorem whole_proof (n : Nat) : twice n = 2 * n := by sorry

theorem step (n : Nat) : twice n % 2 = 0 := by
  have wrong : twice n = n + 2 := sorry -- goal: refuted n=0
  have right : twice n = 2 * n := by sorry -- goal: holds
  omega

theorem by_induction (n : Nat) : twice n = 3 * n := by
  induction n with
  | zero => sorry -- goal: holds
  | succ k ih => sorry -- goal: refuted k=0

theorem several (a b : Nat) : a ≤ a + b ∧ a + b ≤ a := by
  constructor
  all_goals sorry -- goal: holds refuted

theorem unreachable (n : Nat) (small : n < 2) (large : 4 < n) : n = 9 := by
  have : n = 8 := sorry -- goal: vacuous
  omega

theorem with_let (n : Nat) : True := by
  let next := n + 1
  have : 0 < next := sorry -- goal: holds
  have : next < 4 := sorry -- goal: refuted n=3
  trivial

theorem abandoned (n : Nat) : n ≤ n + 1 := by
  first
    | (have : n < 0 := by omega); exact absurd this (Nat.not_lt_zero n)
    | omega

theorem in_calc (a b : Nat) : a - b ≤ a + b :=
  calc a - b ≤ a := sorry -- goal: holds
    _ ≤ b := sorry -- goal: refuted a=1 b=0
    _ ≤ a + b := sorry -- goal: holds

theorem hole_filled_later : ∃ n : Nat, 3 < n ∧ n < 3 := by
  refine ⟨?n, ?low, ?high⟩
  case low => sorry -- goal: holds
  case n => exact 5
  case high => sorry -- goal: refuted

theorem shadowed (n : Nat) (h : n < 2) : True := by
  have _first := n
  intros
  have : ∀ n : Nat, n < 2 := by
    intro n
    sorry -- goal: refuted n=2
  trivial

example (xs : List Nat) : xs.reverse = xs := by admit -- goal: refuted

example (empty : Fin 0) : False := sorry -- goal: vacuous

example (n : Nat) : Nat := sorry

def last (xs : Array Nat) : Nat := xs[xs.size - 1]'sorry -- goal: refuted

def halve (n : Nat) : Nat := if n = 0 then 0 else halve (n / 2) + 1
decreasing_by sorry -- goal: holds

def below (n : Nat) : Fin (n + 1) := ⟨n / 2, sorry⟩ -- goal: holds

theorem leans (n : Nat) : (below n).val ≤ n := sorry

def missing (n : Nat) : Nat := sorry

theorem lacks_data (n : Nat) : missing n = 0 := sorry

section
local instance (priority := high) swapped : Add Nat := ⟨Nat.mul⟩

example (n : Nat) : n + 0 = n := sorry -- goal: refuted n=1
end

example (n : Nat) : n + 0 = n := sorry -- goal: holds

example : True := by
  let rec own : Nat → Nat := fun _ => 1
  have : own 0 = 1 := sorry -- goal: unsupported
  trivial

theorem taken_back (n : Nat) : (n < 2 ∧ 1 = 2) ∨ n = n := by
  first
    | (left; constructor; sorry; rfl)
    | (right; rfl)

example (n : Nat) : n < 2 := sorryAx _ false -- goal: refuted n=2

example (n : Nat) : n < 2 := by stop skip -- goal: refuted n=2

example (n : Nat) : n < 2 := by grind => sorry

variable (xs : List Nat) (h : xs[0]'sorry = 1) -- goal: refuted

def after_variables := 1
