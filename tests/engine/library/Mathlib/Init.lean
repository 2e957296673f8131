/-! A small library under Mathlib's names. `Set` is a structure, as in the newest Mathlib, and
`Nat.choose` and `Nat.digits` have types that the evaluator does not expect. -/

structure Set (α : Type u) where
  ofPred ::
  Mem : α → Prop

instance : Membership α (Set α) := ⟨fun s a => s.Mem a⟩
instance : Union (Set α) := ⟨fun s t => ⟨fun a => a ∈ s ∨ a ∈ t⟩⟩

def Even [Add α] (a : α) : Prop := ∃ half, a = half + half

def Odd [Add α] (a : α) : Prop := ¬ Even a

def Nat.choose (n : Int) (k : Nat) : Nat := n.natAbs + k

def Nat.digits (base n : Nat) : Nat := base + n

/-- Only the native operation can evaluate it. -/
opaque Nat.fib (n : Nat) : Nat
