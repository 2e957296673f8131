/-! The term of a progression is far beyond the range, and the statement names its place. -/

-- expect: refuted
theorem place_in_a_progression (x : Rat) (n : Nat) (a : Nat → Rat)
    (h : ∀ m, a (m + 1) - a m = a (m + 2) - a (m + 1)) (h₁ : a 1 = x - 2) (h₂ : a 2 = 2 * x - 2)
    (h₃ : a 3 = x + 4) (k : a n = 1498) : n ≠ 500 := sorry
