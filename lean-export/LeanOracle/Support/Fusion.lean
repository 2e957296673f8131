module

public import LeanOracle.Support.Table

/-! # Equations that make a test cheaper

A loop over a list that is built on the spot becomes a loop over what it is built from. -/

@[expose] public noncomputable section

namespace LeanOracle.Fusion

variable {α β : Type} {k : α → Bool} {a b c : Bool}

theorem reflects {p : Prop} (same : a = b) (h : Reflects a p) : Reflects b p := same ▸ h

theorem known_true {yes : c = true → α} {no : c = false → α} (h : c = true) :
    pickKnowing c yes no = yes h := by subst h; rfl

theorem known_false {yes : c = true → α} {no : c = false → α} (h : c = false) :
    pickKnowing c yes no = no h := by subst h; rfl

def allSome (value : Option α) (k : α → Bool) : Bool := Option.rec true k value

theorem of_some {x : α} : allSome (some x) k = k x := rfl

theorem of_none : allSome none k = true := rfl

theorem of_pick {x y : Option α} :
    allSome (pick c x y) k = pick c (allSome x k) (allSome y k) := by cases c <;> rfl

theorem nil : allIn [] k = true := rfl

theorem cons {x : α} {l : List α} : allIn (x :: l) k = both (k x) (allIn l k) := rfl

theorem choice {l m : List α} : allIn (pick c l m) k = pick c (allIn l k) (allIn m k) := by
  cases c <;> rfl

theorem append {l m : List α} : allIn (l ++ m) k = both (allIn l k) (allIn m k) := by
  simp [allIn_eq]

theorem map {f : β → α} {l : List β} : allIn (l.map f) k = allIn l fun x => k (f x) := by
  simp [allIn_eq, Function.comp_def]

theorem filter {p : α → Bool} {l : List α} :
    allIn (l.filter p) k = allIn l fun x => implies (p x) (k x) := by
  simp only [allIn_eq, List.all_filter]
  exact congrArg _ (funext fun x => by cases p x <;> rfl)

theorem filterMap {f : β → Option α} {l : List β} :
    allIn (l.filterMap f) k = allIn l fun x => allSome (f x) k := by
  simp only [allIn_eq, List.all_filterMap]
  exact congrArg _ (funext fun x => by cases f x <;> rfl)

theorem flatMap {f : β → List α} {l : List β} :
    allIn (l.flatMap f) k = allIn l fun x => allIn (f x) k := by simp [allIn_eq]

theorem between (low high : Nat) (k : Nat → Bool) :
    allBetween low high k = allIn (List.range' low (high - low)) k := by
  rw [Bool.eq_iff_iff, Sweeps.between rfl rfl, Sweeps.list rfl]
  exact forall_congr' fun n => imp_congr_left (by grind)

theorem both_true : both a true = a := by simp

theorem true_both : both true a = a := rfl

theorem false_both : both false a = false := rfl

theorem both_false : both a false = false := by simp

theorem true_either : either true a = true := rfl

theorem false_either : either false a = a := rfl

theorem when_true : implies true a = a := rfl

theorem when_false : implies false a = true := rfl

theorem then_true : implies a true = true := by simp

theorem negate_negate : negate (negate a) = a := by simp

theorem true_pick {x y : α} : pick true x y = x := rfl

theorem false_pick {x y : α} : pick false x y = y := rfl

theorem pick_true : pick a b true = implies a b := rfl

theorem sub_zero {n : Nat} : Nat.sub n (nat_lit 0) = n := rfl

theorem zero_ble {n : Nat} : Nat.ble (nat_lit 0) n = true := by simp

end LeanOracle.Fusion

end
