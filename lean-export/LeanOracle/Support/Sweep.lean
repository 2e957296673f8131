module

public import LeanOracle.Support.Reflect

/-!
# Loops over the values of a variable

Each loop comes with a lemma that says exactly which values it visits.
-/

@[expose] public noncomputable section

namespace LeanOracle

variable {α β : Type}

/-- `loop k` tests `k` on the values that satisfy `p`. -/
def Sweeps (loop : (α → Bool) → Bool) (p : α → Prop) : Prop :=
  ∀ k, loop k = true ↔ ∀ x, p x → k x = true

/-- From `low` up to, but not including, `high`. -/
def allBetween (low high : Nat) (k : Nat → Bool) : Bool :=
  force high fun high => Nat.rec true
    (fun left rest => Bool.rec false rest (k (Nat.sub high (Nat.succ left)))) (Nat.sub high low)

def allIn (l : List α) (k : α → Bool) : Bool :=
  List.rec true (fun x _ rest => Bool.rec false rest (k x)) l

theorem allIn_eq (l : List α) (k : α → Bool) : allIn l k = l.all k := by
  induction l with
  | nil => rfl
  | cons x l ih => exact (show both (k x) (allIn l k) = _ by simp [ih])

/-- Membership in a multiset, as Mathlib defines it. -/
def InBag (s : Quot (@List.Perm α)) (x : α) : Prop :=
  Quot.lift (x ∈ ·) (fun _ _ same => propext same.mem_iff) s

/-- Mathlib's own test makes the kernel compare the multiset with itself at every step. -/
def allInBag (s : Quot (@List.Perm α)) (k : α → Bool) : Bool :=
  Quot.lift (allIn · k) (fun _ _ same => by simp only [allIn_eq, same.all_eq]) s

def allIntegers (low high : Int) (k : Int → Bool) : Bool :=
  allBetween 0 (high + 1 - low).toNat fun i => k (low + i)

/-- The lists of at most `length` elements whose weights add up to at most `budget`, and in which
each element may stand `before` the later ones. -/
def allLists (weight : α → Nat) (before : α → α → Bool) (length : Nat) :
    ((α → Bool) → Bool) → Nat → (List α → Bool) → Bool :=
  Nat.rec (fun _ _ k => k []) (fun _ longer elements budget k => both (k []) <| elements fun x =>
    implies (Nat.ble (weight x) budget) <|
      longer (fun k => elements fun y => implies (before x y) (k y)) (Nat.sub budget (weight x))
        fun l => k (x :: l)) length

def prepend {n : Nat} (x : α) (f : Fin n → α) (i : Fin (n + 1)) : α :=
  Nat.rec (motive := fun j => j < n + 1 → α) (fun _ => x)
    (fun j _ h => f ⟨j, Nat.lt_of_succ_lt_succ h⟩) i.1 i.2

def allVectors (elements : (α → Bool) → Bool) (n : Nat) : ((Fin n → α) → Bool) → Bool :=
  Nat.rec (motive := fun n => ((Fin n → α) → Bool) → Bool) (fun k => k Fin.elim0)
    (fun _ shorter k => elements fun x => shorter fun f => k (prepend x f)) n

namespace Sweeps

variable {loop other : (α → Bool) → Bool} {p q : α → Prop}

/-- A loop decides a `∀` that holds for trivial reasons wherever the loop does not go. -/
theorem reflects {test : α → Bool} (h : Sweeps loop p) (elsewhere : ∀ x, ¬p x → q x)
    (inside : ∀ x, p x → Reflects (test x) (q x)) : Reflects (loop test) (∀ x, q x) := by
  grind [Sweeps, Reflects]

theorem of_reflects (h : ∀ k, Reflects (loop k) (∀ x, p x → k x = true)) : Sweeps loop p := h

theorem of_iff (same : ∀ x, p x ↔ q x) (h : Sweeps loop q) : Sweeps loop p := by grind [Sweeps]

theorem everything (h : ∀ k, Reflects (loop k) (∀ x, k x = true)) : Sweeps loop fun _ => True := by
  simpa [Sweeps, Reflects] using h

theorem nothing : Sweeps (fun _ => true) fun _ : α => False := by simp [Sweeps]

theorem single {x y : α} (h : x = y) : Sweeps (fun k => k y) (· = x) := by simp [Sweeps, h]

theorem or (hp : Sweeps loop p) (hq : Sweeps other q) :
    Sweeps (fun k => both (loop k) (other k)) fun x => p x ∨ q x := by
  intro k
  simp only [both_eq, Bool.and_eq_true, hp k, hq k]
  grind

theorem filter {test : α → Bool} (hp : Sweeps loop p) (hq : ∀ x, Reflects (test x) (q x)) :
    Sweeps (fun k => loop fun x => implies (test x) (k x)) fun x => p x ∧ q x := by
  intro k
  simp only [hp _, implies_eq]
  grind [Reflects]

theorem guard {test : Bool} {c : Prop} (hc : Reflects test c) (hp : Sweeps loop p) :
    Sweeps (fun k => implies test (loop k)) fun x => c ∧ p x := by
  intro k
  simp only [hp _, implies_eq]
  grind [Reflects]

theorem bind {inner : α → (β → Bool) → Bool} {r : α → β → Prop} (hp : Sweeps loop p)
    (needed : ∀ a x, r a x → p a) (hr : ∀ a, p a → Sweeps (inner a) (r a)) :
    Sweeps (fun k => loop fun a => inner a k) fun x => ∃ a, r a x := by
  intro k
  simp only [hp _]
  exact ⟨fun h x ⟨a, related⟩ =>
      have ha := needed a x related
      (hr a ha k).mp (h a ha) x related,
    fun h a ha => (hr a ha k).mpr fun x related => h x ⟨a, related⟩⟩

theorem list {l l' : List α} (h : l = l') : Sweeps (allIn l') (· ∈ l) := by
  simp [Sweeps, h, allIn_eq]

theorem bag {s s' : Quot (@List.Perm α)} (h : s = s') : Sweeps (allInBag s') (InBag s) := by
  subst h
  induction s using Quot.ind
  exact list rfl

theorem between {low low' high high' : Nat} (hl : low = low') (hh : high = high') :
    Sweeps (allBetween low' high') fun n => low ≤ n ∧ n < high := by
  subst hl hh
  intro k
  have count (c : Nat) (le : c ≤ high) : (Nat.rec true (fun left rest =>
      both (k (high - (left + 1))) rest) c : Bool) = true ↔ ∀ n, high - c ≤ n ∧ n < high → k n := by
    induction c with
    | zero => exact ⟨fun _ _ _ => by omega, fun _ => rfl⟩
    | succ c ih =>
      refine (Reflects.and (Reflects.of_bool rfl) (ih (by omega))).trans
        ⟨fun h n _ => ?_, fun h => ⟨h _ (by omega), fun n _ => h n (by omega)⟩⟩
      exact if same : n = high - (c + 1) then same ▸ h.1 else h.2 n (by omega)
  exact (count (high - low) (by omega)).trans (forall_congr' fun n => imp_congr_left (by omega))

theorem integers {low low' high high' : Int} (hl : low = low') (hh : high = high') :
    Sweeps (allIntegers low' high') fun z => low ≤ z ∧ z ≤ high := by
  subst hl hh
  refine fun k => (between rfl rfl _).trans ⟨fun h z _ => ?_, fun h n _ => h _ (by omega)⟩
  have := h (z - low).toNat (by omega)
  rwa [show low + (z - low).toNat = z by omega] at this

theorem lists (weight : α → Nat) (before : α → α → Bool) (length budget : Nat)
    (h : Sweeps loop p) :
    Sweeps (allLists weight before length loop budget) fun l => l.length ≤ length ∧
      (l.map weight).sum ≤ budget ∧ l.Pairwise (before · · = true) ∧ ∀ x ∈ l, p x := by
  induction length generalizing loop p budget with
  | zero => exact fun k => (show k [] = true ↔ _ by simp +contextual)
  | succ n ih =>
    intro k
    have tails (x : α) := ih (budget - weight x) (h.filter (test := before x) fun _ => Iff.rfl)
    refine (Reflects.and (Iff.rfl (a := k [] = true)) ((h _).trans (forall_congr' fun x =>
      imp_congr_right fun _ => (Reflects.nat_le rfl rfl).imp (tails x _)))).trans ?_
    refine ⟨fun ⟨empty, longer⟩ l fits => ?_, fun all => ⟨all [] (by simp), fun x _ _ l _ => ?_⟩⟩
    · cases l with
      | nil => exact empty
      | cons x l => exact longer x (by grind) (by grind) l (by grind [List.pairwise_cons])
    · exact all _ (by grind [List.pairwise_cons])

theorem vectors (n : Nat) (h : Sweeps loop p) :
    Sweeps (allVectors loop n) fun f => ∀ i, p (f i) := by
  induction n with
  | zero =>
    refine fun k => ⟨fun holds f _ => ?_, fun holds => holds _ (·.elim0)⟩
    rwa [show f = Fin.elim0 from funext (·.elim0)]
  | succ n ih =>
    refine fun k => ((h _).trans (forall_congr' fun x => imp_congr_right fun _ => ih _)).trans ?_
    refine ⟨fun holds f all => ?_, fun holds x hx f hf => holds _ (Fin.cases hx hf)⟩
    rw [show f = prepend (f 0) (f ·.succ) from funext (Fin.cases rfl fun _ => rfl)]
    exact holds _ (all 0) _ (all ·.succ)

end Sweeps

theorem forall_prop_iff {p : Prop → Prop} : (∀ q, p q) ↔ ∀ b : Bool, p (b = true) :=
  ⟨fun h _ => h _, fun h q => propext (Reflects.undecided (p := q)) ▸ h (undecided q)⟩

theorem forall_predicate_iff {p : (α → Prop) → Prop} :
    (∀ q, p q) ↔ ∀ f : α → Bool, p (f · = true) :=
  ⟨fun h _ => h _, fun h q =>
    (funext fun x => propext (Reflects.undecided (p := q x))) ▸ h fun x => undecided (q x)⟩

theorem forall_quot_iff {r : α → α → Prop} {p : Quot r → Prop} :
    (∀ q, p q) ↔ ∀ x, p (Quot.mk r x) :=
  ⟨fun h _ => h _, Quot.ind⟩

/-- A multiset of numbers is listed in one order only. -/
theorem forall_multiset_iff {p : Quot (@List.Perm Nat) → Prop} :
    (∀ s, p s) ↔ ∀ l : List Nat, l.Pairwise (Nat.ble · · = true) → p (Quot.mk _ l) :=
  ⟨fun h _ _ => h _, fun h => Quot.ind fun l => Quot.sound (l.mergeSort_perm Nat.ble) ▸
    h _ (List.pairwise_mergeSort (by simp; omega) (by simp; omega) l)⟩

/-- The divisors of a number other than 0 are no larger than it. -/
theorem Reflects.divisors {q : Nat → Prop} {n : Nat} {zero a : Bool} (hz : Reflects zero (n = 0))
    (elsewhere : ∀ d, ¬d ∣ n → q d) (h : Reflects a (∀ d, d ≤ n → q d)) :
    Reflects (both a (implies zero (LeanOracle.undecided (∀ d, q d)))) (∀ d, q d) := by
  refine of_iff ⟨fun all => ⟨fun d _ => all d, fun _ => all⟩, fun ⟨small, atZero⟩ d => ?_⟩
    (h.and (hz.imp undecided))
  exact if z : n = 0 then atZero z d
    else if dvd : d ∣ n then small d (Nat.le_of_dvd (by omega) dvd) else elsewhere d dvd

theorem weight_le {weight : α → Nat} {l : List α} {budget : Nat} (h : (l.map weight).sum ≤ budget) :
    ∀ x ∈ l, weight x ≤ budget := by
  induction l <;> grind

theorem sum_self_le {l : List Nat} {budget : Nat} (h : l.sum ≤ budget) :
    (l.map fun x => x).sum ≤ budget := by simpa

theorem sum_zero_le (l : List α) : (l.map fun _ => 0).sum ≤ 0 := by induction l <;> simp_all

theorem pairwise_true (l : List α) : l.Pairwise fun _ _ => true = true := by
  induction l <;> simp_all

theorem Reflects.mem {loop : (α → Bool) → Bool} {p : α → Prop} {x : α} {same : α → Bool}
    (h : Sweeps loop p) (each : ∀ y, Reflects (same y) (x = y)) :
    Reflects (negate (loop fun y => negate (same y))) (p x) :=
  of_iff (by grind) <| not <| h.reflects (q := fun y => p y → ¬x = y)
    (fun _ outside inside => absurd inside outside) fun y inside => given inside (each y).not

theorem forall_mem_cons_of {p : α → Prop} {x : α} {l : List α} (h : p x) (rest : ∀ y ∈ l, p y) :
    ∀ y ∈ x :: l, p y := List.forall_mem_cons.mpr ⟨h, rest⟩

theorem negate_negate_intro (a : Bool) (h : a = true) : negate (negate a) = true := by
  cases h; rfl

theorem negate_implies_intro (a b : Bool) (ha : a = true) (hb : negate b = true) :
    negate (implies a b) = true := by
  cases ha; exact hb

theorem iff_each_value (p : α → Prop) (x : α) (l : List α) (all : ∀ y, y ∈ l) :
    p x ↔ l.foldr (fun y rest => (y = x → p y) ∧ rest) True := by
  suffices (x ∈ l → p x) ↔ _ from Iff.trans (by simp [all]) this
  clear all
  induction l <;> grind

theorem forall_of_parts {p : Nat → Prop} (n : Nat) (below : ∀ m < n, p m) (above : ∀ m ≥ n, p m)
    (m : Nat) : p m :=
  (Nat.lt_or_ge m n).elim (below m) (above m)

theorem lt_min_of (n a b : Nat) (ha : n < a) (hb : n < b) : n < Nat.min a b :=
  Nat.lt_min.mpr ⟨ha, hb⟩

theorem max_le_of (n a b : Nat) (ha : a ≤ n) (hb : b ≤ n) : Nat.max a b ≤ n :=
  Nat.max_le.mpr ⟨ha, hb⟩

theorem lt_iff_between (n high : Nat) : n < high ↔ 0 ≤ n ∧ n < high := by omega

theorem le_iff_between (n last : Nat) : n ≤ last ↔ 0 ≤ n ∧ n < Nat.succ last := by omega

/-! ## Cutting a long loop into parts that are checked one at a time -/

theorem allLists_succ (weight : α → Nat) (before : α → α → Bool) (length : Nat)
    (elements : (α → Bool) → Bool) (budget : Nat) (k : List α → Bool)
    (h : both (k []) (elements fun x => implies (Nat.ble (weight x) budget) <|
      allLists weight before length (fun k => elements fun y => implies (before x y) (k y))
        (Nat.sub budget (weight x)) fun l => k (x :: l)) = true) :
    allLists weight before (Nat.succ length) elements budget k = true := h

theorem allIntegers_intro (low high : Int) (k : Int → Bool)
    (h : (allBetween 0 (high + 1 - low).toNat fun i => k (low + i)) = true) :
    allIntegers low high k = true := h

theorem allVectors_succ (elements : (α → Bool) → Bool) (n : Nat) (k : (Fin (n + 1) → α) → Bool)
    (h : (elements fun x => allVectors elements n fun f => k (prepend x f)) = true) :
    allVectors elements (Nat.succ n) k = true := h

theorem allBetween_split {low middle high : Nat} {k : Nat → Bool}
    (first : allBetween low middle k = true) (second : allBetween middle high k = true) :
    allBetween low high k = true := by
  rw [Sweeps.between rfl rfl] at *
  exact fun n _ => if h : n < middle then first n (by omega) else second n (by omega)

theorem allBetween_single {n : Nat} {k : Nat → Bool} (h : k n = true) :
    allBetween n (Nat.succ n) k = true :=
  (Sweeps.between rfl rfl k).mpr fun m _ => (show n = m by omega) ▸ h

theorem allBetween_congr {low low' high high' : Nat} {k : Nat → Bool}
    (hl : Nat.beq low low' = true) (hh : Nat.beq high high' = true)
    (h : allBetween low' high' k = true) : allBetween low high k = true := by
  rwa [Nat.eq_of_beq_eq_true hl, Nat.eq_of_beq_eq_true hh]

theorem both_intro {a b : Bool} (ha : a = true) (hb : b = true) : both a b = true := by simp [*]

theorem implies_intro {a b : Bool} (hb : b = true) : implies a b = true := by simp [*]

end LeanOracle

end
