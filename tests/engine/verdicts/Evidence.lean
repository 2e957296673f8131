/-! A verdict says all that its range left out, and how thin its evidence is. -/

-- expect: holds, incomplete, says f of size ≤ 6 (almost constant functions only)
theorem some_step_repeats (f : Nat → Bool) : ∃ n, f n = f (n + 1) := sorry

structure Wrapped where
  count : Nat
  tests : List (Nat → Bool)

-- expect: holds, says (almost constant functions only)
theorem functions_inside (w : Wrapped) : w.tests.length ≤ w.tests.length + w.count := sorry

-- expect: holds, says "f of size ≤ 6"
theorem every_function_on_a_finite_type (f : Bool → Nat) : f true ≤ f true + f false := sorry

-- expect: holds, says (strings over \"ab A0é\\n\" only)
theorem no_tilde (s : String) : '~' ∉ s.toList := sorry

-- expect: refuted; s = "A"
theorem no_capitals (s : String) : ∀ c ∈ s.toList, c.isUpper = false := sorry

structure Pointed where
  Carrier : Type
  point : Carrier

-- expect: holds, incomplete, says (types Fin n only)
theorem has_a_point (p : Pointed) : ∃ x, x = p.point := sorry

-- expect: holds, says "x.toUInt32 ≤ 6"
theorem bit_patterns (x : Int32) : 0 ≤ x := sorry

-- expect: holds, says "x ≤ 6"
theorem unsigned (x : UInt32) : x < x + 1 := sorry

structure Age where
  years : Nat

-- expect: holds, says "a.years ≤ 6"
theorem wrapped_number (a : Age) : a.years < 7 := sorry

-- expect: refuted; x = -128
theorem signed (x : Int8) (h : x = -128) : 0 ≤ x := sorry

-- expect: holds, says neither side of the `↔` was ever true
theorem idle (n : Nat) : 100 < n ↔ 200 < n := sorry

-- expect: holds, says neither side of `50 < k ↔ 60 < k` was ever true
theorem idle_inside (n : Nat) : (n = 3 ↔ n + 1 = 4) ∧ ∀ k < n, (50 < k ↔ 60 < k) := sorry

-- expect: holds, says "reason":null
theorem true_only_at_the_end (n : Nat) : n = 6 ↔ n * n = 36 := sorry

def orbit : Nat → Nat
  | 0 => 1
  | k + 1 => orbit k * 2 % 7

-- expect: unknown, 0 cases, says no case was seen to meet the hypotheses, says --cutoff
theorem never_met (n : Nat) (h : ∃ k, orbit k = 3) : n < 2 := sorry

-- expect: supported, 7 cases
theorem met_as_far_as_searched (n : Nat) (h : ∀ k, orbit k ≠ 3) : n < 7 := sorry

-- expect: unknown, says may lie further out, says --cutoff
theorem far_witness : ∃ q, 1 < q ∧ 1000003 ^ 5 % q = 0 := sorry

-- expect: unknown, says speaks against the statement
theorem conclusion_is_false (n : Nat) (h : ∀ k, orbit k ≠ 3) : n < 2 := sorry

opaque hidden : Nat

-- expect: unsupported, says `bridges`
theorem says_what_to_do : hidden = 0 := sorry
