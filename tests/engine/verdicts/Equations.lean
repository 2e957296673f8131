/-! Equations among the hypotheses, and quantifiers over one number. Core Lean has `Rat`. -/

-- expect: holds, complete, 1 cases
theorem one_line (x : Rat) (h : 125 / 8 = x / 12) : x = 375 / 2 := sorry

-- expect: refuted; x = 4003/7; y = -997/7
theorem crossing (x y : Rat) (h : 2 * x + y = 7009 / 7) (k : x - y = 5000 / 7) : y = 0 := sorry

-- expect: holds, complete, 2 cases
theorem either_side (x : Rat) (h : (x - 1000).abs = 1 / 3) : 999 < x := sorry

-- expect: vacuous, complete
theorem irrational_roots (x : Rat) (h : x * x = 2) : x = 0 := sorry

-- A division by 0 gives a solution that no schoolbook has.
-- expect: refuted; x = 700
theorem junk_solution (x : Rat) (h : (x - 900) / (x - 700) = 0) : x = 900 := sorry

-- expect: holds, complete, 6 cases
theorem three_roots (a b c : Rat) (h₁ : a + b + c = 600) (h₂ : a * b + b * c + c * a = 110000)
    (h₃ : a * b * c = 6000000) : a = 100 ∨ a = 200 ∨ a = 300 := sorry

-- expect: holds, complete, 1 cases
theorem by_coefficients (a b : Rat) (h : ∀ x : Rat, (x + a) * (x + b) = x ^ 2 + 1001 * x + 1000)
    (k : a < b) : b = 1000 := sorry

-- expect: refuted; p = (500, 250)
theorem in_a_tuple (p : Rat × Rat) (h : p.1 + p.2 = 750 ∧ p.1 = 2 * p.2) : p.1 < 100 := sorry

-- expect: holds, incomplete, says c solved for
theorem on_a_plane (a b c : Rat) (h : a + b + c = 5000) : 3 * (a * b + b * c + c * a) ≤ 5000 ^ 2 := sorry

-- expect: holds, complete, 1 cases
theorem integer_lines (x y : Int) (h : x + y = 70001) (k : x - y = 130001) : y = -30000 := sorry

-- expect: holds, complete
theorem never_negative : 1 = 0 ∨ ∀ x : Rat, 0 < x ^ 4 - x + 1 := sorry

-- expect: holds, complete
theorem small_window : ∃ x : Rat, 1000000 < 7 * x ∧ 7 * x < 1000000 + 1 / 1000 := sorry

-- expect: refuted
theorem no_fraction : ∃ x : Rat, x ^ 3 = x + 1 := sorry

-- expect: refuted
theorem narrow_cone (a b : Rat) (ha : 0 < a) (hb : 0 < b) :
    282843 / 100000 * a * b ≤ a ^ 2 + 2 * b ^ 2 := sorry

-- expect: refuted
theorem far_peak (a b : Rat) (h : a + b = 9000) : a * b < 20249000 := sorry

-- expect: holds, 0 cases, says each sampled one
theorem far_window (x : Rat) (h : 70000 < x) (k : x * x < 70001 ^ 2) : 0 < x := sorry

-- expect: holds, complete, 1 cases
theorem progression (a : Nat → Rat) (h : ∀ n, a (n + 2) - a (n + 1) = a (n + 1) - a n)
    (h₁ : a 1 = 700) (h₂ : a 9 = 900) : a 5 = 800 := sorry

-- expect: refuted; a 0 = 499
theorem mean_of_neighbours (a : Nat → Rat) (h : ∀ n, 2 * a (n + 1) = a n + a (n + 2))
    (h₁ : a 1 = 500) (h₂ : a 3 = 502) : a 10 = 510 := sorry

-- expect: holds, complete
theorem shifted_argument (f : Rat → Rat) (h : ∀ x, f (3 - x / 2) = x ^ 2) : f 103 = 40000 := sorry

-- Only odd arguments are given.
-- expect: holds, incomplete
theorem odd_arguments (f : Int → Int) (h : ∀ x, f (2 * x + 1) = 0) : f 1 = 0 := sorry

-- A hunt must not change a variable on which the type of another depends.
-- expect: holds
theorem below_a_fraction (x : Rat) (i : Fin x.floor.toNat) : (i.1 : Rat) < x := sorry

-- expect: holds
theorem below_a_solution (x : Rat) (h : x * x = 4) (y : {t : Rat // t < x}) : y.1 < x := sorry

-- expect: holds
theorem below_a_member (l : List Nat) (n : Nat) (h : n ∈ l) (i : Fin n) : i.1 < n := sorry

-- A small fraction meets this condition up to the cut-off.
-- expect: unknown
theorem inexact_member (x : {t : Rat // ∀ n : Nat, t * (n : Rat) ≤ 1}) : x.1 ≤ 0 := sorry

-- expect: holds, complete
theorem left_of_zero : 1 = 0 ∨ ∀ x : Rat, 0 ≤ x * x := sorry

-- One root is the middle of the interval that isolates it.
-- expect: holds, complete, 1 cases
theorem root_in_the_middle (x : Rat) (h : (2 * x - 1) * (x * x - 2) = 0) : x = 1 / 2 := sorry

-- expect: refuted; p = 1000003; q = 999983
theorem lowest_terms (p q : Nat) (h : (p : Rat) / q = 1000003 / 999983) : p < q := sorry

-- expect: refuted; a = 123456; b = 7
theorem far_solution (a b : Int) (h : a * b * b = 6049344) (k : 5 < b ∧ b < 8) : a = 0 := sorry

-- expect: refuted; f = fun n => 1500 / n
theorem reciprocal (f : Rat → Rat) (h : ∀ x y, 0 < x → 0 < y → f (x * y) = f x / y) (k : f 500 = 3) :
    f 600 = 2 := sorry

-- expect: refuted; f = fun n => (n ^ 2 + n) / 2
theorem triangle (f : Int → Int) (h : ∀ x, f x + f (x - 1) = x * x) (k : f 19 = 190) :
    f 94 = 0 := sorry

-- expect: refuted; x = 701/90
theorem with_a_floor (x : Rat) (h : 90 * x.floor * x = 4907) : x < 7 := sorry

-- expect: supported
theorem nested (f : Int → Int) (h : ∀ n, 100 < n → f n = n - 10)
    (k : ∀ n, n ≤ 100 → f n = f (f (n + 11))) : f 3 = 91 := sorry

-- expect: refuted
theorem given_whole (f : Nat → Nat) (h : f = fun n => n * n) : f 7 = 48 := sorry

-- expect: holds, complete
theorem last_digit : (7 ^ 10 ^ 100 + 3 * 2 ^ 2 ^ 200) % 10 = 9 ∧ (0 : Nat) ^ 300 % 0 = 0 ∧
    ((-3 : Int) ^ 1001) % -7 = 2 := sorry

-- expect: refuted
theorem last_digit_slips (n : Nat) (h : 10 ^ 12 ≤ n) : 5 ∣ 2 ^ n + 4 := sorry

-- expect: holds, complete
theorem divisor_of_a_power (k : Nat) (h : 1 ≤ k ∧ k ≤ 3) : ∃ d, 1 < d ∧ d ∣ 1000003 ^ k := sorry

-- expect: holds, complete
theorem negative_modulus : (-3 : Int) ^ (10 ^ 30 + 1) % -7 = 2 := sorry
