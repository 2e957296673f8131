import Mathlib.Init

-- expect: holds
theorem native : Nat.fib 10 = 55 := sorry

-- expect: holds
theorem other_argument : Nat.choose 4 2 = 6 ∧ Nat.choose 5 2 = 7 := sorry

-- expect: holds
theorem other_result : Nat.digits 10 5 = 15 := sorry

-- expect: refuted
theorem sets_differ : Set.ofPred (fun n : Nat => n * n = 2 * n) = .ofPred (· = 2) := sorry

-- expect: holds, complete
theorem sets_agree : Set.ofPred (fun n : Nat => n < 2) = .ofPred fun n => n = 0 ∨ n = 1 := sorry

-- expect: refuted
theorem union (s t : Set Nat) : s ∪ t = s := sorry

-- expect: holds, complete, 4 cases
theorem finite_union (s : Set (Fin 2)) : s ∪ s = s := sorry

-- expect: refuted
theorem set_by_formula (s : Set Nat) (h : ∀ x, x ∈ s ↔ x % 2 = 0) : 3 ∈ s := sorry

-- expect: refuted; k = 4
theorem set_by_recurrence (s : Set Nat) (h0 : 0 ∈ s) (h : ∀ n, n + 1 ∈ s ↔ n ∉ s) (k : Nat)
    (hk : k ∈ s) : k < 4 := sorry

-- expect: holds, complete
theorem usual_parity (a : Nat → Nat) (h0 : ∀ n, Even n → a n = 0) (h1 : ∀ n, Odd n → a n = 1) :
    a 2 = 0 := sorry

-- expect: incomplete
theorem own_parity (a : Nat → Nat) (h0 : ∀ n, @Even Nat ⟨fun _ _ => 0⟩ n → a n = 0)
    (h1 : ∀ n, Odd n → a n = 1) : a 2 = 1 := sorry

-- expect: incomplete
theorem own_membership (s : Set Nat)
    (h : ∀ x, @Membership.mem Nat (Set Nat) ⟨fun s x => ¬ s.Mem x⟩ s x ↔ x ≠ 0) : 0 ∉ s := sorry
