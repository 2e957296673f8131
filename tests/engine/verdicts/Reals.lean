import Mathlib.Analysis.SpecialFunctions.Log.Base

open Real

-- expect: refuted; x = (1 - √5) / 2 /- -0.618033989 -/
theorem golden (x : ℝ) (h : x ^ 2 = x + 1) : 0 < x := sorry

-- expect: holds, complete, 1 cases
theorem quintic (x : ℝ) (h : x ^ 5 + x = 3) : x ^ 6 = 3 * x - x ^ 2 := sorry

-- The second root is 0 there.
-- expect: refuted; x = -600
theorem under_roots (x : ℝ) (h : √(x + 700) - √(x - 100) = 10) : x = 1325 := sorry

-- expect: holds, complete, 1 cases
theorem in_exponents (x : ℝ) (h : (4 : ℝ) ^ x = 2 ^ x + 6) : x = logb 2 3 := sorry

-- expect: refuted; x = -3
theorem logs_of_negatives (x : ℝ) (h : logb 2 (x - 1) + logb 2 (x + 1) = 3) : x = 3 := sorry

-- expect: holds, complete
theorem heptagon : 8 * cos (π / 7) * cos (2 * π / 7) * cos (3 * π / 7) = 1 := sorry

-- expect: supported, says numerical only
theorem triple_angle : cos 3 = 4 * cos 1 ^ 3 - 3 * cos 1 := sorry

-- expect: holds, complete
theorem pi_digits : 3.14159265358979 < π ∧ π < 3.1415926535898 ∧ ⌊rexp 10⌋ = 22026 := sorry

-- expect: holds, complete
theorem least : IsLeast {y : ℝ | ∃ x, y = x ^ 2 - 6 * x + 20} 11 := sorry

-- expect: holds, complete
theorem suprema : sSup {x : ℝ | x ^ 2 < 7} = √7 ∧ sInf {x : ℝ | x < 3} = 0 := sorry

-- expect: holds, complete
theorem counted : {x : ℝ | |x ^ 2 - 5| = 2}.ncard = 4 ∧ (Set.Ioo (0 : ℝ) 1).Infinite := sorry

-- expect: holds, complete
theorem no_fraction : ¬∃ q : ℚ, (q : ℝ) = √2 + √3 := sorry

-- expect: refuted
theorem all_are_fractions : 1 = 0 ∨ ∀ y : ℝ, y ^ 2 = 2 → ∃ q : ℚ, q = y := sorry

-- expect: refuted; n = 12
theorem a_whole_root (n : ℕ) (h : (n : ℝ) = √8 * √18) : n = 0 := sorry

-- expect: holds, complete, 2 cases
theorem complex_roots (z : ℂ) (h : z ^ 2 = 3 + 4 * Complex.I) : ‖z‖ = √5 := sorry

-- expect: holds, complete
theorem half_turn : Complex.exp (π * Complex.I) = -1 := sorry

-- expect: refuted
theorem truncated (a b : NNReal) : a - b + b = a := sorry

-- expect: refuted
theorem infinite (a : ENNReal) (h : a ≠ 0) : a * a⁻¹ = 1 := sorry

-- expect: supported
theorem inverse_squares : ∑' n : ℕ, 1 / (n : ℝ) ^ 2 = π ^ 2 / 6 := sorry

-- expect: unknown, says 1.644934, says speak against
theorem inverse_squares_slip : ∑' n : ℕ, 1 / (n : ℝ) ^ 2 = π ^ 2 / 8 := sorry

-- expect: supported
theorem compound : Filter.Tendsto (fun n : ℕ => (1 + 1 / n : ℝ) ^ n) Filter.atTop (nhds (rexp 1)) := sorry

-- expect: unknown
theorem harmonic : Summable fun n : ℕ => 1 / (n : ℝ) := sorry

-- expect: holds, complete, 1 cases
theorem two_values (f : ℝ → ℝ) (h : f 1 + f 2 = 700) (k : f 1 - f 2 = √2) : 350 < f 1 := sorry

-- expect: refuted; f 1 = 1; f (f 1) = 1
theorem nested_values (f : ℝ → ℝ) (h : f (f 1) = 1) (k : f 1 ^ 2 = f 1) : f 1 = 0 := sorry

-- expect: unknown
theorem nearly_one_member : ({√(3 + 2 * √2), (1 + √2) * 2 ^ ((1 : ℝ) / 10 ^ 100)} : Finset ℝ).card = 2 := sorry

-- expect: holds, complete, 1 cases
theorem inverse_cube (σ : ℝ ≃ ℝ) (h : ∀ x, σ x = 2 * x ^ 3 + 5) : σ.symm 133 = 4 := sorry

-- No bijection has this formula.
-- expect: vacuous
theorem inverse_square (σ : ℝ ≃ ℝ) (h : ∀ x, σ x = x ^ 2) : σ.symm 4 = 3 := sorry

-- expect: refuted
theorem swaps (σ : ℝ ≃ ℝ) (h : σ 700 = 3) (k : σ.symm 700 = 5) : σ (σ 5) = 4 := sorry

-- expect: vacuous
theorem not_injective (σ : ℝ ≃ ℝ) (h : σ 1 = 3) (k : σ 2 = 3) : False := sorry

-- expect: holds, complete, 2 cases
theorem sum_and_product (x y : ℝ) (h : 0 < x ∧ 0 < y) (k : x * y = 32)
    (l : logb 2 x * logb 2 y = 6) : x + y = 12 := sorry

-- expect: holds, complete
theorem root_of_logarithms : √(log 2 ^ 2 + 2 * log 2 * log 5 + log 5 ^ 2) = log 10 := sorry

-- expect: refuted
theorem other_sign : √(log 2 ^ 2 - 2 * log 2 * log 5 + log 5 ^ 2) = log 2 - log 5 := sorry

-- expect: holds, complete
theorem equal_powers (x : ℝ) (h : (3 : ℝ) ^ (x + 2) = 5 ^ x) : 4 < x := sorry

-- expect: refuted; b = -1003; c = 3000
theorem given_roots (b c : ℝ) (h : ∀ x, x ^ 2 + b * x + c = 0 ↔ x = 3 ∨ x = 1000) : 0 < b := sorry

-- expect: holds, complete
theorem small_roots : {n : ℕ | √n < 9 / 2}.ncard = 21 := sorry

-- expect: holds, complete
theorem square_divisors : {k : ℕ | k * k ∣ 30 ^ 20}.ncard = 1331 := sorry

-- expect: holds, complete
theorem mersenne : Nat.Prime (2 ^ 521 - 1) ∧ ¬Nat.Prime (2 ^ 523 - 1) := sorry

-- expect: refuted
theorem on_a_ray (f : NNReal → ℕ) (h : f 1 ≠ f 0) : False := sorry
