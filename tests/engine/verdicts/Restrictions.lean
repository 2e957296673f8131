/-! What the exporter fixes is in the range, and what it represents or believes is what Lean means. -/

class Width where
  value : Nat

instance : Width := ⟨3⟩

-- expect: holds, incomplete, says [Width] := the usual instance
theorem instance_after_a_type (α : Type) [Width] (xs : List α) :
    (xs.take Width.value).length ≤ 3 := sorry

-- expect: vacuous, incomplete, says [Width] := the usual instance
theorem instance_in_a_hypothesis (α : Type) [Width] (h : 5 < Width.value) : False := sorry

-- expect: holds, incomplete, says [Add α] := the usual instance, says [Width] :=
theorem every_instance_is_named (α : Type) [Add α] [Width] (a b : α) : a + b = b + a := sorry

-- expect: holds, incomplete, says universe u := 1
theorem false_in_another_universe.{u} : ∃ (α : Sort u) (a b : α), a ≠ b := sorry

-- expect: holds, incomplete, says β _ := one type at every index
theorem constant_family (β : Bool → Type) (x : β true) : Nonempty (β false) := sorry

mutual
inductive Tag | mk (n : Nat)
inductive Tags | nil | cons (head : Tag) (tail : Tags)
end

-- expect: holds
theorem mutual_wrapper_exists : ∃ t : Tag, t = .mk 0 := sorry

-- expect: refuted
theorem mutual_wrapper_differs (t : Tag) : t ≠ .mk 3 := sorry

-- expect: refuted
theorem mutual_wrapper_is_fixed (t : Tag) (h : t = .mk 3) : False := sorry

def pretend (_ : Nat) : Nat := 0

@[implemented_by pretend] def really (n : Nat) : Nat := n + 5

def squeezed : Fin 3 := ⟨really 0, by native_decide⟩

-- expect: unsupported, says native_decide
theorem compiled_code_is_not_believed : squeezed.val < 3 := sorry

open Classical in
noncomputable def shifted : Nat → Nat
  | 0 => if ∃ k, k * k = 9 then 1 else 0
  | n + 1 => shifted n + 1

-- expect: holds
theorem classical_base_case (n : Nat) : shifted n = n + 1 := sorry

def halvings (n : Nat) : Nat := Id.run do
  let mut (rest, count) := (n, 0)
  while 1 < rest do
    rest := rest / 2
    count := count + 1
  return count

-- expect: holds
theorem while_loop (n : Nat) : halvings n = n.log2 := sorry

def firstSquareFrom (n : Nat) : StateT Nat Option Nat := do
  repeat
    let k ← get
    if k = 3 then failure
    if n ≤ k * k then break
    set (k + 1)
  get

-- expect: refuted; n = 5
theorem loop_in_a_monad (n : Nat) : ((firstSquareFrom n).run 0).isSome := sorry

def Plain (α : Type) := α

instance : Monad Plain where
  pure x := x
  bind x f := f x

def countUp (n : Nat) : Plain Nat := do
  let mut k := 0
  while k < n do k := k + 1
  return k

-- expect: unsupported, says loop in the monad `Plain`
theorem loop_without_a_meaning (n : Nat) : countUp n = n := sorry

-- expect: holds
theorem dependent_if (n : Nat) : (if h : 0 < n then (⟨0, h⟩ : Fin n).val else n) = 0 := sorry

-- expect: holds
theorem string_order : "ab" < "b" ∧ "z" < "é" ∧ ¬ "a" < "" ∧ "a" ≤ "a" := sorry

structure Wrapped where
  run : Nat → Nat

-- expect: refuted
theorem wrapped_functions_are_compared : Wrapped.mk (· * 2) = .mk (· + 2) := sorry

/-- Each level doubles the term that its instance unfolds to. -/
class Level (n : Nat) where
  step : Nat → Nat

instance ground : Level 0 := ⟨(· + 1)⟩

@[reducible] def double (below : Level n) : Level (n + 1) :=
  ⟨fun x => below.step (below.step x)⟩

@[reducible] def tower (below : Level n) : Level (n + 6) :=
  double (double (double (double (double (double below)))))

noncomputable def costly (x : Nat) : Nat := (tower (tower (tower (tower (tower ground))))).step x

-- expect: unsupported, says so much work, says `costly`
theorem costly_definition (x : Nat) : x < costly x := sorry

-- expect: refuted; x = 1
theorem beside_a_costly_definition (x : Nat) : x < costly x ∧ x = 0 := sorry

-- expect: unsupported, says a statement that takes so much work
theorem costly_statement (x : Nat) : x < (tower (tower (tower (tower (tower ground))))).step x := sorry
