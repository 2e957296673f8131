import Mathlib.Algebra.Order.BigOperators.Group.Finset
import Mathlib.Data.Fintype.Powerset
import Mathlib.NumberTheory.Divisors
import Mathlib.Order.Interval.Finset.Nat

/-! Each hypothesis holds in some cases and not in others, so a wrong value changes the count. -/

open Finset

theorem image_drops_repeats (a b : ℕ) (_ : ((range a).image (· * b % 5)).card % 2 = 0) :
    a < a + 1 := sorry

theorem sum_over_union (a b : ℕ) (_ : (∑ i ∈ insert b (Icc 2 a ∪ Ioo b 7), i * i) % 3 = 0) :
    a < a + 1 := sorry

theorem product_over_biUnion (a b : ℕ)
    (_ : (∏ i ∈ (Ioc 0 a).biUnion fun k => Ico k (k + b), (i + 30)) % 17 < 8) : a < a + 1 := sorry

theorem equal_finsets (a b : ℕ) (_ : (range a).image (· % 4) = (range b).filter (· < 4)) :
    a < a + 1 := sorry

theorem sorted_pairs (a b : ℕ)
    (_ : (range a ×ˢ range 2).image (fun p => (p.2, p.1 % 3)) = range 2 ×ˢ range b) :
    a < a + 1 := sorry

theorem erase_takes_one (a b : ℕ) (_ : ∀ x ∈ (a ::ₘ {b, 3}).erase b, x ≠ b) : a < a + 1 := sorry

theorem multiset_keeps_repeats (a b : ℕ)
    (_ : ((Multiset.range a).map (· % 3)).erase b = {0, 0, 1}) : a < a + 1 := sorry

theorem members_of_fin (a b : ℕ) (_ : ∃ i ∈ (univ : Finset (Fin a)), (i.1 + b).Prime ∧ Odd i.1) :
    a < a + 1 := sorry

theorem sums_of_divisors (a b : ℕ)
    (_ : (∑ d ∈ (a * b).divisors, d * d + ∑ d ∈ (a + b).properDivisors, d) % 3 = 0) :
    a < a + 1 := sorry

theorem divisors_are_sorted (a b : ℕ) (_ : (a * 6).divisors = (range (b * 4)).filter (· ∣ a * 6)) :
    a < a + 1 := sorry

theorem least_missing (a b : ℕ)
    (_ : Even (Nat.find (Infinite.exists_notMem_finset ((range a).image (· ^^^ b))))) :
    a < a + 1 := sorry
