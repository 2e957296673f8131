module

/-!
# The Sprague–Grundy theorem

A game is a relation: `move p q` says that `q` is an option of `p`. Nothing here depends on how a
library packages its games.
-/

public section

namespace LeanOracle

universe u v

variable {α : Type u} {β : Type v}

/-- Play always ends, and each position has finitely many options. -/
structure IsShort (move : α → α → Prop) : Prop where
  wf : WellFounded fun q p => move p q
  finite : ∀ p, ∃ options : List α, ∀ q, move p q → q ∈ options

theorem wf_of_rank {move : α → α → Prop} (rank : α → Nat)
    (falls : ∀ p q, move p q → rank q < rank p) : WellFounded fun q p => move p q :=
  Subrelation.wf (falls _ _) (InvImage.wf rank Nat.lt_wfRel.wf)

/-- `n` is the least number that is not `taken`. -/
@[expose] def IsMex (taken : Nat → Prop) (n : Nat) : Prop := ¬taken n ∧ ∀ m < n, taken m

theorem IsMex.unique {taken : Nat → Prop} {m n : Nat} (hm : IsMex taken m) (hn : IsMex taken n) :
    m = n :=
  Nat.le_antisymm (Nat.not_lt.mp fun h => hn.1 (hm.2 n h)) (Nat.not_lt.mp fun h => hm.1 (hn.2 m h))

theorem exists_isMex {taken : Nat → Prop} (n : Nat) (free : ¬taken n) : ∃ m, IsMex taken m := by
  induction n using Nat.strongRecOn with
  | ind n ih =>
    exact Classical.byContradiction fun none =>
      none ⟨n, free, fun m less => Classical.byContradiction fun h => none (ih m less h)⟩

open Classical in
/-- The Grundy value of `p`: in a short game, the least number that no option has as its value. -/
noncomputable def grundy (move : α → α → Prop) (p : α) : Nat :=
  if wf : WellFounded fun q p => move p q then
    wf.fix (C := fun _ => Nat)
      (fun p value => epsilon (IsMex fun n => ∃ q, ∃ h : move p q, value q h = n)) p
  else 0

private theorem le_sum_map (f : α → Nat) {q : α} {l : List α} (h : q ∈ l) :
    f q ≤ (l.map f).sum := by
  induction h <;> simp only [List.map_cons, List.sum_cons] <;> omega

theorem IsShort.isMex {move : α → α → Prop} (short : IsShort move) (p : α) :
    IsMex (fun n => ∃ q, move p q ∧ grundy move q = n) (grundy move p) := by
  have step : grundy move p =
      Classical.epsilon (IsMex fun n => ∃ q, move p q ∧ grundy move q = n) := by
    simp only [grundy, short.wf, ↓reduceDIte]
    rw [WellFounded.fix_eq]
    simp only [exists_prop]
  have ⟨options, listed⟩ := short.finite p
  rw [step]
  refine Classical.epsilon_spec (exists_isMex ((options.map (grundy move)).sum + 1) ?_)
  intro ⟨q, h, value⟩
  have := le_sum_map (grundy move) (listed q h)
  omega

/-- A move in the sum of two games is a move in one of them. -/
@[expose] def SumMove (left : α → α → Prop) (right : β → β → Prop) (p q : α × β) : Prop :=
  left p.1 q.1 ∧ q.2 = p.2 ∨ q.1 = p.1 ∧ right p.2 q.2

variable {left : α → α → Prop} {right : β → β → Prop}

/-- The player to move loses a sum exactly when its parts have the same value. -/
theorem lost_iff_grundy_eq (shortLeft : IsShort left) (shortRight : IsShort right)
    (lost : α × β → Prop)
    (step : ∀ a b, lost (a, b) ↔ ∀ c d, SumMove left right (a, b) (c, d) → ¬lost (c, d))
    (a : α) (b : β) : lost (a, b) ↔ grundy left a = grundy right b := by
  induction a using shortLeft.wf.induction generalizing b with | _ a onLeft
  induction b using shortRight.wf.induction with | _ b onRight
  have ⟨freeLeft, takenLeft⟩ := shortLeft.isMex a
  have ⟨freeRight, takenRight⟩ := shortRight.isMex b
  rw [step]
  constructor
  · refine fun stuck => Nat.le_antisymm (Nat.not_lt.mp fun h => ?_) (Nat.not_lt.mp fun h => ?_)
    · have ⟨c, move, same⟩ := takenLeft _ h
      exact stuck c b (.inl ⟨move, rfl⟩) ((onLeft c move b).mpr same)
    · have ⟨d, move, same⟩ := takenRight _ h
      exact stuck a d (.inr ⟨rfl, move⟩) ((onRight d move).mpr same.symm)
  · rintro same c d (⟨move, rfl⟩ | ⟨rfl, move⟩) next
    · exact freeLeft ⟨c, move, ((onLeft c move d).mp next).trans same.symm⟩
    · exact freeRight ⟨d, move, ((onRight d move).mp next).symm.trans same⟩

/-- The player to move wins a sum exactly when its parts have different values. -/
theorem won_iff_grundy_ne (shortLeft : IsShort left) (shortRight : IsShort right)
    (won : α × β → Prop)
    (step : ∀ a b, won (a, b) ↔ ∃ c d, SumMove left right (a, b) (c, d) ∧ ¬won (c, d))
    (a : α) (b : β) : won (a, b) ↔ ¬grundy left a = grundy right b := by
  rw [← lost_iff_grundy_eq shortLeft shortRight (¬won ·) fun a b => by rw [step]; simp,
    Classical.not_not]

end LeanOracle

end
