import Mathlib.Algebra.Field.Defs
import Mathlib.GroupTheory.OrderOfElement
import Mathlib.Combinatorics.Enumerative.Partition.Basic

/-! Mathlib's classes on finite models, and sets that are built. These are searched with no bound. -/

-- expect: refuted, says Equiv.Perm (Fin 3)
theorem squares_multiply (G : Type*) [Group G] (a b : G) : (a * b) ^ 2 = a ^ 2 * b ^ 2 := sorry

-- expect: refuted; G = Fin 4
theorem no_order_four (G : Type*) [Group G] (a : G) (h : a ^ 4 = 1) : a ^ 2 = 1 := sorry

-- expect: holds, says every model on G
theorem inverse_of_a_product (G : Type*) [Group G] (a b : G) : (a * b)⁻¹ = b⁻¹ * a⁻¹ := sorry

-- expect: refuted; A = Fin 2
theorem no_torsion (A : Type*) [AddCommGroup A] (a : A) (h : (2 : ℤ) • a = 0) : a = 0 := sorry

-- expect: refuted; R = Fin 4
theorem no_nilpotents (R : Type*) [CommRing R] (a : R) (h : a ^ 2 = 0) : a = 0 := sorry

-- expect: refuted; K = Fin 9
theorem three_is_small (K : Type*) [Field K] (h : (3 : K) = 0) (a : K) : a ^ 3 = a := sorry

-- expect: refuted; P = Fin 2
theorem antisymmetric (P : Type*) [Preorder P] (a b : P) (h : a ≤ b) (k : b ≤ a) : a = b := sorry

-- expect: holds, complete
theorem partitions_of_thirty : Nat.card (Nat.Partition 30) = 5604 := sorry

-- expect: holds, complete
theorem compositions_of_twelve : Nat.card (Composition 12) = 2048 := sorry

-- expect: holds, complete
theorem closed_downwards : sSup {k : ℕ | ∀ i < k, Nat.Prime (i * i + i + 41)} = 40 := sorry

-- expect: refuted, says "member":"9"
theorem odd_numbers : 1 = 0 ∨ {n : ℕ | n % 2 = 1 ∧ 1 < n} ⊆ {n | n.Prime} := sorry
