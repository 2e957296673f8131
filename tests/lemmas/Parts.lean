import Mathlib.Algebra.Polynomial.FieldDivision
import Mathlib.Analysis.SpecialFunctions.Log.Base
import Mathlib.Combinatorics.Enumerative.Partition.Basic
import Mathlib.Combinatorics.SimpleGraph.Connectivity.Connected
import Mathlib.Data.Nat.Nth
import Mathlib.Data.Real.Basic
import Mathlib.LinearAlgebra.Matrix.Determinant.Basic
import Mathlib.Order.Lattice.Nat
import Mathlib.RingTheory.PowerSeries.Inverse

/-! One statement for each part of the support that needs Mathlib. -/

theorem by_elimination :
    (Matrix.of fun i j : Fin 12 => (min i.val j.val + 1 : ℤ)).det = 1 := sorry

theorem by_counting (n : ℕ) : Nat.card n.Partition < 600 := sorry

open Polynomial in
theorem by_a_remainder (n : ℕ) : (X + 1 : ℚ[X]) ∣ X ^ (n + 1) + 1 := sorry

open Polynomial in
theorem by_a_factor : Irreducible (X ^ 3 - 8 : ℚ[X]) := sorry

open PowerSeries in
theorem by_coefficients : (1 - 2 * X : ℚ⟦X⟧)⁻¹ = mk fun n => 2 ^ n := sorry

theorem by_a_difference (f : PowerSeries ℚ) : f * f = f := sorry

theorem by_entries (A : Matrix (Fin 2) (Fin 2) ℝ) (_ : A * A = 0) : A = 0 := sorry

theorem by_a_sign (A : Matrix (Fin 2) (Fin 2) ℝ) (_ : A * A = 1) : A = 1 ∨ A = -1 := sorry

theorem by_radicals : √3 + √5 = √(8 + 2 * √15) := sorry

theorem by_a_polynomial_root (x : ℝ) (_ : x ^ 3 = x + 3) : x < 1.6 := sorry

theorem by_writing_out (a : ℕ → ℝ) (_ : a 0 = 3) (_ : ∀ n, a (n + 1) = (a n + 3 / a n) / 2) :
    a 3 < √3 := sorry

theorem by_walks (n : ℕ) (G : SimpleGraph (Fin (n + 1))) (_ : G.Connected) :
    G.Reachable 0 (Fin.last n) := sorry

theorem by_subgroups (G : Type) [Group G] (H : Subgroup G) : H.Normal := sorry

theorem by_a_search (n : ℕ) : Nat.nth (· % 3 = 1) n < 4 * n + 1 := sorry

theorem by_an_infimum (pool : Finset ℕ) (_ : pool.Nonempty) : (⨅ x ∈ pool, x) ∈ pool := sorry

theorem by_evaluation (s : Finset ℕ) : s.card ≤ ∑ x ∈ s, (x + 1) := sorry

open Classical in
theorem with_choice (n : ℕ) : (if ∃ k, n = k + k then n % 2 else 0) = 0 := sorry
