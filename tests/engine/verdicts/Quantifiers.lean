/-! Inner quantifiers are exact where a bound follows, and otherwise never decide a verdict. -/

-- expect: refuted; t = 1
theorem coins (t : Nat) : ∃ u v, t = 3 * u + 5 * v := sorry

-- expect: holds
theorem coins_from_eight (t : Nat) : (∃ u v, t + 8 = 3 * u + 5 * v) ∧ ¬ ∃ u v, 7 = 3 * u + 5 * v :=
  sorry

-- expect: refuted; n = 3
theorem two_squares (n : Nat) : ∃ x y : Int, x ^ 2 + y * y = n := sorry

def Triangular (n : Nat) : Prop := ∃ k, n = k * (k + 1) / 2

-- expect: holds, complete
theorem through_a_definition : Triangular 500000500000 ∧ ¬ Triangular 500000500001 := sorry

-- expect: holds
theorem bound_through_a_later_variable (n : Nat) : ¬ ∃ a b, a < b ∧ b ≤ n ∧ a = n := sorry

-- expect: holds, complete
theorem divisors : ¬ ∃ d, d ∣ 1000003 ∧ 1 < d ∧ d < 1000003 := sorry

-- expect: supported
theorem everything_divides_zero : ¬ ∃ d, d ∣ 0 ∧ d * 7 % 7 = 1 := sorry

-- expect: holds
theorem pairs (n : Nat) : ¬ ∃ p : Nat × Nat, p.1 + p.2 = n ∧ n < p.1 * p.1 - n * n := sorry

-- expect: holds, complete
theorem image : ¬ ∃ y, (∃ i < 5, y = 1000 ^ i % 999983) ∧ y = y * y + 1 := sorry

-- expect: holds, complete
theorem membership_beyond_the_type : ¬ ∃ i : Fin 3, i.val ∈ [3, 4] := sorry

-- expect: holds, complete
theorem equation_beyond_the_type : ¬ ∃ n : Nat, (n : Int) = -3 ∨ (n : Rat) = 1 / 2 := sorry

-- expect: holds, complete
theorem truncation_is_not_monotone : ∃ n : Nat, 100 - n = 0 ∧ n / 1000 = 7 := sorry

def collatz (n : Nat) : Nat := if n % 2 = 0 then n / 2 else 3 * n + 1

def iterate : Nat → Nat → Nat
  | 0, n => n
  | k + 1, n => iterate k (collatz n)

-- expect: holds, complete
theorem found_on_a_second_try : ∃ k, iterate k 27 = 1 := sorry

-- expect: unknown
theorem never_found : ∃ k, iterate k 1 = 3 := sorry

-- expect: supported
theorem negation_of_never_found : ¬ ∃ k, iterate k 1 = 3 := sorry

-- expect: unknown, 0 cases
theorem cut_off_hypothesis (n : Nat) (h : ∃ k, iterate k 1 = 3) : n < 2 := sorry

-- expect: unknown
theorem cut_off_hypothesis_that_seems_true (n : Nat) (h : ∀ k, iterate k 1 ≠ 3) : n < 2 := sorry

-- expect: refuted; n = 2
theorem exact_part_decides (n : Nat) : (¬ ∃ k, iterate k 1 = 3) ∧ n < 2 := sorry

open Classical in
noncomputable def guessed : Nat := if ∃ k, iterate k 1 = 3 then 1 else 0

-- expect: unknown
theorem guess_inside_a_value : guessed = 1 := sorry

-- expect: supported
theorem guess_is_remembered_as_a_guess : guessed = 0 := sorry

def settling (n : Nat) : Nat := if n < 40 then n else n % 3

-- expect: holds, complete
theorem evidently_periodic : ∃ T > 0, ∃ N, ∀ n ≥ N, settling (n + T) = settling n := sorry

-- expect: supported, says {"T":"3","N":"40"}
theorem eventually_periodic :
    ∃ T > 0, ∃ N, ∀ n ≥ N, 2 ^ settling (n + T) % 7 = 2 ^ n % 7 ∧ settling n < 3 := sorry

-- expect: unknown, 0 cases
theorem excluded_only_by_a_guess (b : Nat) (h : b = guessed) (one : b = 1) : False := sorry

-- expect: unknown
theorem threshold_at_the_cut_off : ∃ N, ∀ n ≥ N, 2 ^ n.log2 ≠ n := sorry

inductive Reachable : Nat → Prop
  | start : Reachable 1
  | step {n : Nat} : Reachable n → Reachable (2 * n + 1)

-- expect: refuted; n = 3
theorem inductive_predicate (n : Nat) (h : Reachable n) : n = 1 := sorry

structure Good (n : Nat) : Prop where
  positive : 0 < n
  even : n % 2 = 0

-- expect: holds, 3 cases
theorem structure_of_proofs (n : Nat) (h : Good n) : 2 ≤ n := sorry

-- expect: holds, complete
theorem equality_of_polynomials : (fun n : Nat => n + n) = fun n => 2 * n := sorry

-- expect: supported
theorem equality_of_functions : (fun n : Nat => 2 ^ n + 2 ^ n) = fun n => 2 ^ (n + 1) := sorry

def Lowers (p q : Fin 3 → Nat) : Prop := ∃ i, q i < p i ∧ ∀ k, k ≠ i → q k = p k

-- expect: refuted; p = ![0, 0, 0]
theorem a_move_on_vectors (p : Fin 3 → Nat) : ∃ q, Lowers p q := sorry

-- expect: holds, 343 cases
theorem every_move_on_vectors (p : Fin 3 → Nat) :
    (∃ q, Lowers p q ∧ q 0 ^^^ q 1 ^^^ q 2 = 0) ↔ p 0 ^^^ p 1 ^^^ p 2 ≠ 0 := sorry

-- expect: refuted; n = 1
theorem lists_by_their_sum (n : Nat) :
    ∃ parts : List Nat, (∀ a ∈ parts, 1 < a) ∧ parts.sum = n := sorry

-- expect: refuted; n = 5
theorem a_late_permutation (n : Nat) :
    ¬∃ l : List Nat, l.Perm (List.range n) ∧ l.take 2 = [4, 3] := sorry

-- expect: holds
theorem zeros_leave_the_length_open :
    ∃ parts : List Nat, parts.sum = 1 ∧ parts.length = 3 := sorry

-- expect: holds, complete
theorem a_long_list_is_built : ∃ parts : List Nat, parts.sum = 1 ∧ parts.length = 100 := sorry

-- expect: unknown
theorem a_long_list_is_not_ruled_out :
    ∃ parts : List Nat, parts.sum = 1 ∧ parts.length = 1000 := sorry

-- expect: refuted; n = 5
theorem colourings (n : Nat) : ∃ c : Nat → Bool,
    ∀ a ≤ n, ∀ b ≤ n, 0 < a → 0 < b → a + b ≤ n → ¬(c a = c b ∧ c a = c (a + b)) := sorry

-- expect: holds, complete
theorem nested_colourings :
    ∃ c : Nat → Bool, c 800 ≠ c 600 ∧ ∀ d : Nat → Bool, d 900 = c 800 ∨ d 900 = c 600 := sorry
