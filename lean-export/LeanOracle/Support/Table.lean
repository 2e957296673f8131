module

public import LeanOracle.Support.Grundy
public import LeanOracle.Support.Sweep

/-!
# Recursion, by unrolling and by table

A recursive function is any `f` with `f = step f`. A table lists claimed values of `f` in some
order. If each follows by `step` from earlier ones, all of them are right.
-/

@[expose] public noncomputable section

namespace LeanOracle

variable {α β : Type}

/-- Takes `step` as often as the kernel asks for it, up to a limit that it will not reach. -/
def unroll (step : (α → β) → α → β) (f : α → β) : α → β :=
  Nat.rec f (fun _ deeper => step deeper) 1000000

theorem unroll_eq {step : (α → β) → α → β} {f : α → β} (h : f = step f) : f = unroll step f := by
  unfold unroll
  generalize 1000000 = depth
  induction depth with
  | zero => rfl
  | succ _ ih => exact h.trans (congrArg step ih)

/-- As `unroll`, for the arguments just below `n`. The term for such a call does not depend on the
calls that led to it, so the kernel, which remembers results by their terms, makes it once. -/
def unrollBelow (step : (Nat → β) → Nat → β) (f : Nat → β) (n : Nat) : Nat → β :=
  Nat.rec (unroll step f) (fun last lower m => pick (Nat.beq m last) (step lower last) <|
    pick (both (Nat.ble m last) (Nat.ble last (Nat.add m 8))) (lower m) (unroll step f m)) n

def unrollNat (step : (Nat → β) → Nat → β) (f : Nat → β) (n : Nat) : β :=
  force n fun n => step (unrollBelow step f n) n

theorem unrollNat_eq {step : (Nat → β) → Nat → β} {f : Nat → β} (h : f = step f) :
    f = unrollNat step f := by
  have below (n : Nat) : unrollBelow step f n = f := by
    induction n with
    | zero => exact (unroll_eq h).symm
    | succ last ih =>
      funext m
      change pick _ (step (unrollBelow step f last) last) (pick _ (unrollBelow step f last m) _) = _
      simp +contextual [ih, ← h, ← unroll_eq h]
  funext n
  rw [unrollNat, force_eq, below, ← h]

structure Entry (α β : Type) where
  /-- Its place in the order of checking. -/
  index : Nat
  key : α
  value : β

/-- Each entry of a search tree passes the test. A tree is a function of the hash of a key, as the
kernel takes five times as long to descend an inductive one. A misplaced entry is merely not
found. -/
def Every (test : Entry α β → Bool) (tree : Nat → Entry α β) : Prop :=
  ∀ hash, test (tree hash) = true

theorem Every.leaf (test : Entry α β → Bool) (entry : Entry α β) (h : test entry = true) :
    Every test fun _ => entry := fun _ => h

theorem Every.branch (test : Entry α β → Bool) (left right : Nat → Entry α β) (middle : Nat)
    (hl : Every test left) (hr : Every test right) :
    Every test fun hash => Bool.rec (left hash) (right hash) (Nat.ble middle hash) := by
  intro hash
  dsimp only
  cases Nat.ble middle hash
  · exact hl hash
  · exact hr hash

structure Table (α β : Type) where
  step : (α → β) → α → β
  hash : α → Nat
  sameKey : α → α → Bool
  sameValue : β → β → Bool
  size : Nat
  find : Nat → Entry α β

namespace Table

/-- The value in the entry for `x`, if there is one before `limit`. -/
def read (table : Table α β) (limit : Nat) (otherwise : α → β) (x : α) : β :=
  force (table.hash x) fun hash =>
    let entry := table.find hash
    Bool.rec (otherwise x) entry.3
      (Bool.rec (table.sameKey x entry.2) false (Nat.ble limit entry.1))

/-- Reads the entries before `limit`, and computes what they leave out. -/
def upTo (table : Table α β) (limit : Nat) (f : α → β) : α → β :=
  table.read limit (table.step (unroll (fun deeper => table.read limit (table.step deeper)) f))

def follows (table : Table α β) (f : α → β) (entry : Entry α β) : Bool :=
  table.sameValue (table.step (table.upTo entry.1 f) entry.2) entry.3

/-- The table gives the values of every function that satisfies `f = body f`. -/
def Solves (table : Table α β) (body : (α → β) → α → β) : Prop :=
  ∀ f, f = body f → f = table.upTo table.size f

theorem solves {table : Table α β} {body : (α → β) → α → β} (same : body = table.step)
    (keys : ∀ x y, Reflects (table.sameKey x y) (x = y))
    (values : ∀ x y, Reflects (table.sameValue x y) (x = y))
    (checked : ∀ f, Every (table.follows f) table.find) : table.Solves body := by
  subst same
  intro f fixed
  induction table.size using Nat.strongRecOn with | _ limit earlier
  have same : f = table.read limit (table.step f) := funext fun x => by
    have value := (values _ _).holds (checked f (table.hash x))
    simp only [read, force_eq]
    generalize table.find (table.hash x) = entry at value
    cases isLate : Nat.ble limit entry.index
    · cases key : table.sameKey x entry.key
      · exact congrFun fixed x
      · have less : entry.index < limit := Nat.not_le.mp (by simp [← Nat.ble_eq, isLate])
        change f x = entry.value
        rw [← value, ← earlier _ less, ← fixed, (keys _ _).holds key]
    · exact congrFun fixed x
  rwa [upTo, ← unroll_eq same]

end Table

def mix (a b : Nat) : Nat := Nat.add (Nat.mul b 1000003) a

/-- The factor is unrelated to that of `mix`, as the elements may be tuples. -/
def hashList (hash : α → Nat) (l : List α) : Nat :=
  List.rec 1 (fun x _ rest =>
    Nat.mod (Nat.add (Nat.mul rest 1234567891234567891) (hash x)) 2305843009213693951) l

def hashMultiset (hash : α → Nat) : Quot (@List.Perm α) → Nat :=
  Quot.lift (fun l => List.rec 0 (fun x _ => Nat.add (Nat.pow (Nat.add (hash x) 101) 11)) l)
    fun _ _ same => by induction same <;> grind [Nat.add_eq]

/-- The first number from `n` on that passes `test`, or `otherwise` if `fuel` tries find none. -/
def firstFrom (test : Nat → Bool) (otherwise fuel : Nat) : Nat → Nat :=
  Nat.rec (fun _ => otherwise) (fun _ later n => pick (test n) n (force (Nat.succ n) later)) fuel

/-- `n` is the least number with the property, if any has it. -/
def IsFirst (p : Nat → Prop) (n : Nat) : Prop := ∀ m, p m → (∀ k < m, ¬p k) → n = m

theorem IsFirst.of_spec {p : Nat → Prop} {n : Nat} (holds : (∃ m, p m) → p n)
    (least : ∀ m, p m → n ≤ m) : IsFirst p n :=
  fun m hm before => Nat.le_antisymm (least m hm) (Nat.not_lt.mp (before n · (holds ⟨m, hm⟩)))

theorem IsFirst.of_inverse {p : Nat → Prop} {count nth : Nat → Nat}
    (h : ∀ {m}, p m → nth (count m) = m) (n : Nat) :
    IsFirst (fun m => p m ∧ count m = n) (nth n) :=
  fun _ found _ => found.2 ▸ h found.1

theorem IsFirst.eq {p : Nat → Prop} {test : Nat → Bool} {n : Nat} (first : IsFirst p n)
    (fuel : Nat) (h : ∀ m, Reflects (test m) (p m)) : n = firstFrom test n fuel 0 := by
  suffices ∀ start, (∀ k < start, ¬p k) → n = firstFrom test n fuel start from this 0 (by simp)
  induction fuel with
  | zero => exact fun _ _ => rfl
  | succ fuel ih =>
    intro start before
    change n = pick (test start) start (firstFrom test n fuel (start + 1))
    cases passes : test start
    · exact ih _ fun k _ => if e : k = start then e ▸ (h _).fails passes else before k (by omega)
    · exact first start ((h _).holds passes) before

/-- The least number that is not `taken`. -/
def mex (taken : Nat → Prop) : Nat := Classical.epsilon (IsMex taken)

theorem IsMex.mex_eq {taken : Nat → Prop} {n : Nat} (h : IsMex taken n) : mex taken = n :=
  IsMex.unique (Classical.epsilon_spec ⟨n, h⟩) h

theorem isFirst_mex (taken : Nat → Prop) : IsFirst (¬taken ·) (mex taken) :=
  fun _ free before => IsMex.mex_eq ⟨free, fun k less => Classical.not_not.mp (before k less)⟩

/-- `grundy`, with the proof that makes it obey the mex rule. -/
def gameValue (move : α → α → Prop) (_ : IsShort move) (p : α) : Nat := grundy move p

theorem gameValue_eq (move : α → α → Prop) (short : IsShort move) (p : α) :
    gameValue move short p = mex fun n => ∃ q, move p q ∧ gameValue move short q = n :=
  (short.isMex p).mex_eq.symm

/-- A game is a Nim heap if its options are all the positions of smaller `size`. -/
theorem gameValue_heap {move : α → α → Prop} (short : IsShort move) (size : α → Nat)
    (onto : ∀ p, ∀ n < size p, ∃ q, size q = n) (moves : ∀ p q, move p q ↔ size q < size p)
    (p : α) : gameValue move short p = size p := by
  induction p using short.wf.induction with | _ p ih
  refine (short.isMex p).unique ⟨by grind [gameValue], fun n less => ?_⟩
  have ⟨q, _⟩ := onto p n less
  exact ⟨q, by grind [gameValue]⟩

theorem nat_onto (p n : Nat) (_ : n < p) : ∃ q : Nat, q = n := ⟨n, rfl⟩

theorem fin_onto {k : Nat} (p : Fin k) (n : Nat) (less : n < p) : ∃ q : Fin k, q.val = n :=
  ⟨⟨n, Nat.lt_trans less p.isLt⟩, rfl⟩

/-- A recursive predicate, as a recursive test. -/
theorem predicate_step {body : (α → Prop) → α → Prop} {p : α → Prop} (h : p = body p) :
    (fun x => undecided (p x)) = fun x => undecided (body (fun y => undecided (p y) = true) x) := by
  simp only [propext Reflects.undecided]
  rw [← h]

end LeanOracle

end
