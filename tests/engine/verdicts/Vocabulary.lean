import Batteries.Util.ProofWanted
import Mathlib.Algebra.BigOperators.Fin
import Mathlib.Algebra.Group.Pointwise.Set.Basic
import Mathlib.Data.Nat.Fib.Basic
import Mathlib.Data.Nat.Nth
import Mathlib.Data.Rat.Floor
import Mathlib.Data.Nat.Totient
import Mathlib.Data.Real.Basic
import Mathlib.GroupTheory.OrderOfElement
import Mathlib.Order.Filter.AtTopBot.Defs

/-! Mathlib's types and noncomputable notions. -/

open Finset Pointwise

-- expect: holds, 6 cases
theorem_wanted positive_naturals (n : ℕ+) : 0 < (n : ℕ)

-- expect: refuted; n = 0; a = 2
theorem_wanted zmod_zero_is_the_integers (n : ℕ) (a : ZMod n) : n = 0 → a ^ 3 = a

-- expect: holds, 10 cases
theorem_wanted fermat (p : ℕ) [Fact p.Prime] (k : ℕ) (hk : k = p + 2) (a : ZMod p) :
    a ^ p = a ∧ k ≠ 0

-- expect: refuted; n = 4; a = 2
theorem_wanted units (n : ℕ) [NeZero n] (a : ZMod n) (h : a ≠ 0) : IsUnit a

-- expect: holds
theorem_wanted order_divides (n : ℕ) [NeZero n] (u : (ZMod n)ˣ) : orderOf u ∣ n.totient

-- expect: refuted; n = 3
theorem_wanted permutations (n : ℕ) (σ τ : Equiv.Perm (Fin n)) : σ * τ = τ * σ

-- expect: refuted
theorem_wanted any_group {G : Type*} [Group G] (a b : G) : a * b = b * a

-- expect: holds, incomplete
theorem_wanted any_ring {R : Type*} [CommRing R] (a b : R) : (a + b) * (a - b) = a ^ 2 - b ^ 2

-- expect: holds, complete, 64 cases
theorem_wanted sets (s t : Set (Fin 3)) : (s ∪ t).ncard + (s ∩ t).ncard = s.ncard + t.ncard

-- expect: refuted; s = {0, 1}
theorem_wanted sumsets (s : Finset ℕ) : ((s : Set ℕ) + s).ncard ≤ s.card

-- expect: refuted; m = {0, 0}
theorem_wanted multisets (m : Multiset ℕ) : m.toFinset.card = m.card

-- expect: holds, incomplete
theorem_wanted reals (x : ℝ) (h : 0 < x) : 2 ≤ x + 1 / x ∧ |x - 1| ^ 2 = (x - 1) ^ 2

-- expect: refuted; x = 1/2
theorem_wanted real_slip (x : ℝ) : x ≤ x ^ 2

-- expect: holds, complete
theorem_wanted irrational_witness : ∃ x : ℝ, x * x = 2

-- expect: holds
theorem_wanted junk_values (n : ℕ) :
    sInf {k : ℕ | k < n ∧ n < k} = 0 ∧ sSup {k : ℕ | k ∣ n + 1} = n + 1 ∧ Nat.card ℕ = 0

-- expect: refuted; n = 1
theorem_wanted infimum_over_a_finset (n : ℕ) (h : 0 < n) : ⨅ i ∈ range n, i + 1 = 1

-- expect: holds
theorem_wanted supremum_over_a_finset (n : ℕ) : ⨆ i ∈ range (n + 1), 100 * i = 100 * n

-- expect: holds
theorem_wanted counting_pairs (n : ℕ) : Nat.card {p : ℕ × ℕ // p.1 + p.2 = n} = n + 1

-- expect: holds
theorem_wanted counting_an_image (n : ℕ) : ((fun k => 1000 * k) '' Set.Iio n).ncard = n

-- expect: supported
theorem_wanted infinitely_many : {p : ℕ | p.Prime}.Infinite

-- expect: supported
theorem_wanted eventually : ∀ᶠ n : ℕ in Filter.atTop, 20 < n.totient

-- expect: holds, complete
theorem_wanted nth_prime : Nat.nth Nat.Prime 999 = 7919 ∧ Nat.nth (· < 3) 3 = 0

-- expect: holds
theorem_wanted greatest (n : ℕ) : Nat.findGreatest (fun k => k * k ≤ n) n = n.sqrt

-- expect: refuted; n = 0
theorem_wanted unique (n : ℕ) : ∃! d, d ∣ n + 2

-- expect: holds
theorem_wanted closure (a b : ℕ) : Relation.ReflTransGen (fun x y => y + 1 = x) a b ↔ b ≤ a

-- expect: holds
theorem_wanted set_by_formula (n : ℕ) (S : Finset ℕ) (h : ∀ x, x ∈ S ↔ x ^ 2 < 100 * n ^ 2) :
    S.card = 10 * n

-- expect: holds
theorem_wanted recurrence_with_a_sum (a : ℕ → ℕ) (h₀ : a 0 = 1)
    (step : ∀ n, a (n + 1) = ∑ i ∈ range (n + 1), a i) (n : ℕ) : a (n + 1) = 2 ^ n

-- expect: holds
theorem_wanted factorisation (a b : ℕ) (ha : a ≠ 0) (hb : b ≠ 0) :
    (a * b).factorization = a.factorization + b.factorization

-- expect: holds
theorem_wanted congruences (a b : ℤ) (n : ℕ) : a ≡ b [ZMOD n] ↔ (a : ZMod n) = b

-- expect: holds
theorem_wanted the_dual_order (a b : ℕ) :
    OrderDual.ofDual (max (OrderDual.toDual a) (OrderDual.toDual b)) = min a b

/-! ## Values that are never computed in full -/

-- expect: holds, complete
theorem_wanted a_far_fibonacci_number : Nat.fib (15 * 10 ^ 20 + 7) % 10 = 3

-- expect: holds, complete
theorem_wanted wilson : 1000003 ∣ Nat.factorial 1000002 + 1

-- expect: holds, complete
theorem_wanted lucas : Nat.choose (5 * 7 ^ 30 + 3) (2 * 7 ^ 30 + 1) % 7 = 2

-- expect: holds
theorem_wanted running_sums (a n : ℕ) :
    ∑ i ∈ range (n + 20), (a : ℚ) / ((i + 1) * (i + 2)) = a * (n + 20) / (n + 21)

-- expect: holds
theorem_wanted running_sums_from_elsewhere (a n : ℕ) :
    ∑ i ∈ Ico a (a + 20 + n), (1 : ℚ) / ((i + 1) * (i + 2)) = 1 / (a + 1) - 1 / (a + 21 + n)
