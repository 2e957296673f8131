module

/-!
# Propositions as Boolean tests

The kernel evaluates a recursor or a primitive of `Nat` in one step, and an instance or a `match` in
dozens. These tests use only the former. Each lemma turns one connective into its test.
-/

@[expose] public noncomputable section

namespace LeanOracle

universe u v

/-- The test `b` is true exactly when `p` is. -/
def Reflects (b : Bool) (p : Prop) : Prop := b = true ↔ p

def both (a b : Bool) : Bool := Bool.rec false b a

def either (a b : Bool) : Bool := Bool.rec b true a

def implies (a b : Bool) : Bool := Bool.rec true b a

def negate (a : Bool) : Bool := Bool.rec true false a

def agree (a b : Bool) : Bool := Bool.rec (Bool.rec true false b) b a

def pick {α : Sort u} (a : Bool) (yes no : α) : α := Bool.rec no yes a

/-- `pick`, for branches that need to know the answer. -/
def pickKnowing {α : Sort u} (a : Bool) (yes : a = true → α) (no : a = false → α) : α :=
  Bool.rec (motive := fun b => a = b → α) no yes a rfl

/-- `k n`, with `n` reduced to a numeral first, so that the kernel does it once. -/
def force {α : Sort u} (n : Nat) (k : Nat → α) : α := Nat.rec (k 0) (fun m _ => k m) (Nat.succ n)

open Classical in
/-- A test on which the kernel gets stuck. It stands where a search has found nothing. -/
def undecided (p : Prop) : Bool := decide p

variable {a b c : Bool} {p q r : Prop} {α : Sort u}

@[simp] theorem both_eq : both a b = (a && b) := by cases a <;> rfl

@[simp] theorem either_eq : either a b = (a || b) := by cases a <;> rfl

@[simp] theorem implies_eq : implies a b = true ↔ (a = true → b = true) := by
  cases a <;> simp [implies]

@[simp] theorem negate_eq : negate a = !a := by cases a <;> rfl

@[simp] theorem pick_eq {yes no : α} : pick a yes no = if a then yes else no := by cases a <;> rfl

@[simp] theorem force_eq {n : Nat} {k : Nat → α} : force n k = k n := rfl

namespace Reflects

theorem holds (h : Reflects a p) (yes : a = true) : p := Iff.mp h yes

theorem fails (h : Reflects a p) (no : a = false) : ¬p :=
  fun hp => Bool.noConfusion (no.symm.trans (Iff.mpr h hp))

/-- The instance that runs the test. -/
@[reducible] def decidable (h : Reflects a p) : Decidable p :=
  pickKnowing a (fun yes => isTrue (h.holds yes)) fun no => isFalse (h.fails no)

theorem of_true (h : p) : Reflects true p := ⟨fun _ => h, fun _ => rfl⟩

theorem of_false : Reflects false False := ⟨Bool.noConfusion, False.elim⟩

theorem of_instance (inst : Decidable p) : Reflects (decide p) p := decide_eq_true_iff

theorem of_bool (h : a = b) : Reflects b (a = true) := h ▸ Iff.rfl

theorem of_iff (h : p ↔ q) (hq : Reflects a q) : Reflects a p := Iff.trans hq h.symm

theorem of_eq (h : p = q) (hq : Reflects a q) : Reflects a p := h ▸ hq

theorem undecided : Reflects (undecided p) p := @decide_eq_true_iff p (Classical.propDecidable p)

theorem of_undecided (h : LeanOracle.undecided p = a) : Reflects a p := h ▸ undecided

theorem not (hp : Reflects a p) : Reflects (negate a) ¬p := by grind [Reflects, negate_eq]

theorem and (hp : Reflects a p) (hq : Reflects b q) : Reflects (both a b) (p ∧ q) := by
  grind [Reflects, both_eq]

theorem or (hp : Reflects a p) (hq : Reflects b q) : Reflects (either a b) (p ∨ q) := by
  grind [Reflects, either_eq]

theorem imp (hp : Reflects a p) (hq : Reflects b q) : Reflects (implies a b) (p → q) := by
  grind [Reflects, implies_eq]

theorem iff (hp : Reflects a p) (hq : Reflects b q) : Reflects (agree a b) (p ↔ q) := by
  cases a <;> cases b <;> simp_all [Reflects, agree]

theorem given {q : p → Prop} (h : p) (hq : Reflects b (q h)) : Reflects b (∀ h, q h) :=
  Iff.trans hq ⟨fun holds _ => holds, fun holds => holds h⟩

theorem dependent {q : p → Prop} {b : p → Bool} (hp : Reflects a p)
    (hq : ∀ h, Reflects (b h) (q h)) :
    Reflects (pickKnowing a (fun yes => b (hp.holds yes)) fun _ => true) (∀ h, q h) := by
  cases a
  · exact of_true fun h => absurd h (hp.fails rfl)
  · exact given (hp.holds rfl) (hq _)

/-- A weaker claim can refute a stronger one, but cannot prove it. -/
theorem of_weaker (weaken : p → q) (hq : Reflects a q) :
    Reflects (both a (LeanOracle.undecided p)) p :=
  of_iff ⟨fun h => ⟨weaken h, h⟩, And.right⟩ (hq.and undecided)

theorem decide_eq (inst : Decidable p) (hp : Reflects a p) : decide p = a := by grind [Reflects]

theorem ite_eq (inst : Decidable p) (hp : Reflects a p) {x x' y y' : α} (hx : x = x')
    (hy : y = y') : (if p then x else y) = pick a x' y' := by grind [Reflects, pick_eq]

theorem dite_eq (inst : Decidable p) (hp : Reflects a p) {x x' : p → α} {y y' : ¬p → α}
    (hx : x = x') (hy : y = y') :
    dite p x y = pickKnowing a (fun yes => x' (hp.holds yes)) fun no => y' (hp.fails no) := by
  subst hx hy
  cases a
  · simp only [hp.fails rfl, ↓reduceDIte, pickKnowing]
  · simp only [hp.holds rfl, ↓reduceDIte, pickKnowing]

variable {m m' n n' : Nat} (hm : m = m') (hn : n = n')
include hm hn

theorem nat_eq : Reflects (Nat.beq m' n') (m = n) := by simp [Reflects, hm, hn]

theorem nat_le : Reflects (Nat.ble m' n') (m ≤ n) := by simp [Reflects, hm, hn]

theorem nat_lt : Reflects (Nat.ble (Nat.succ m') n') (m < n) := nat_le (congrArg Nat.succ hm) hn

theorem nat_dvd : Reflects (Nat.beq (Nat.mod n' m') 0) (m ∣ n) :=
  of_iff Nat.dvd_iff_mod_eq_zero (nat_eq (hm ▸ hn ▸ rfl) rfl)

end Reflects

theorem decidable_eq (a b : Decidable p) : a = b := Subsingleton.elim a b

theorem apply_eq {f g : Nat → Nat → Nat} (h : f = g) {m m' n n' : Nat} (hm : m = m')
    (hn : n = n') : f m n = g m' n' := by rw [h, hm, hn]

/-- Replaces a value on which the types and proofs of its context depend. -/
theorem generalize_eq {β : Sort v} {x y : α} {f g : ∀ z, x = z → β} (h : x = y)
    (same : ∀ z h, f z h = g z h) : f x rfl = g y h := by
  subst h
  exact same x rfl

theorem iff_not_of (exclusive : p → q → False) (exhaustive : ¬p → q) : p ↔ ¬q := by grind

theorem not_forall_false : p ↔ ¬∀ _ : p, False := Classical.not_not.symm

theorem ite_iff (inst : Decidable p) : (if p then q else r) ↔ (p → q) ∧ (¬p → r) := by grind

theorem dite_iff (inst : Decidable p) {q : p → Prop} {r : ¬p → Prop} :
    dite p q r ↔ (∀ h, q h) ∧ ∀ h, r h := by grind

theorem mem_nil_iff {α : Type} {x : α} : x ∈ ([] : List α) ↔ False := by simp

end LeanOracle

end
