/-! Functions that hypotheses define. -/

-- expect: refuted; n = 6
theorem by_recurrence (a : Nat → Nat) (h₀ : a 0 = 0) (h₁ : a 1 = 1)
    (step : ∀ n, a (n + 2) = a (n + 1) + a n) (n : Nat) : a n ≤ n := sorry

-- expect: refuted; a 0 = 2
theorem first_value_is_searched (a : Nat → Nat) (step : ∀ n ≥ 1, a n = 2 * a (n - 1)) :
    a 20 < 2 ^ 21 := sorry

-- expect: vacuous
theorem not_a_recurrence (a : Nat → Nat) (step : ∀ n, a n = a (n - 1) + 1) : False := sorry

-- expect: refuted; n = 4; k = 2
theorem two_arguments (a : Nat → Nat → Nat) (edge : ∀ n, a n 0 = 1) (top : ∀ k, a 0 (k + 1) = 0)
    (step : ∀ n k, a (n + 1) (k + 1) = a n k + a n (k + 1)) (n k : Nat) : a n k < 6 := sorry

-- expect: refuted; n = 3
theorem by_parity (a : Nat → Nat) (zero : a 0 = 0) (even : ∀ n, a (2 * n) = a n)
    (odd : ∀ n, a (2 * n + 1) = a n + 1) (n : Nat) : a n < 2 := sorry

-- expect: vacuous
theorem rules_that_clash (a : Nat → Nat) (zero : a 0 = 0) (even : ∀ n, a (2 * n) = a n + 1)
    (odd : ∀ n, a (2 * n + 1) = a n) : False := sorry

-- expect: vacuous
theorem a_later_term_is_tested (a : Nat → Nat) (zero : a 0 = 1) (step : ∀ n, a (n + 1) = 2 * a n)
    (later : a 40 = 3) : False := sorry

-- expect: refuted; y = 1024
theorem a_later_term_is_named (a : Nat → Nat) (y : Nat) (zero : a 0 = 1)
    (step : ∀ n, a (n + 1) = 2 * a n) (later : a 10 = y) : y = 0 := sorry

-- expect: holds, 7 cases
theorem together (a b : Nat → Int) (start : a 0 = 1 ∧ b 0 = 0) (ha : ∀ n, a (n + 1) = a n + 2 * b n)
    (hb : ∀ n, b (n + 1) = a (n + 1) - b n) (n : Nat) : a n ^ 2 - 2 * b n ^ 2 = (-1) ^ n := sorry

def Doubles (a : Nat → Nat) (first : Nat) : Prop := a 0 = first ∧ 0 < first ∧ ∀ n, a (n + 1) = 2 * a n

-- expect: holds, 42 cases
theorem behind_a_name (a : Nat → Nat) (first : Nat) (h : Doubles a first) (n : Nat) :
    a n = first * 2 ^ n := sorry

-- expect: refuted; p = 2
theorem losing_positions (P : Nat → Prop) (h : ∀ p, P p ↔ ∀ q, q < p ∧ p ≤ q + 2 → ¬P q) (p : Nat) :
    P p ↔ p % 2 = 0 := sorry

def Takes (p q : Nat × Nat) : Prop := q.1 < p.1 ∧ q.2 = p.2 ∨ q.1 = p.1 ∧ q.2 < p.2

-- expect: holds, 49 cases
theorem descent_on_pairs (P : Nat × Nat → Prop) (h : ∀ p, P p ↔ ∀ q, Takes p q → ¬P q)
    (p : Nat × Nat) : P p ↔ p.1 = p.2 := sorry

-- expect: holds, incomplete, says a of size
theorem half_of_the_rules (a : Nat → Nat) (zero : a 0 = 0) (even : ∀ n, a (2 * n + 2) = a n) :
    a 1 = 0 := sorry

-- expect: holds, 7 cases
theorem a_formula_beside_it (a b : Nat → Nat) (hb : ∀ n, b n = a (n + 1)) (zero : a 0 = 1)
    (step : ∀ n, a (n + 1) = 2 * a n) (n : Nat) : b n = 2 ^ (n + 1) := sorry

local instance : Sub Nat := ⟨fun a _ => a⟩

-- expect: vacuous
theorem descent_by_another_minus (a : Nat → Nat) (zero : a 0 = 0) (step : ∀ n ≥ 1, a n = a (n - 1) + 1) :
    a 0 = 1 := sorry
