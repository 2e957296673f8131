/-! Ways to define things, and things that must not be taken for what they resemble. -/

mutual
def isEven : Nat → Bool
  | 0 => true
  | n + 1 => isOdd n
def isOdd : Nat → Bool
  | 0 => false
  | n + 1 => isEven n
end

-- expect: holds
theorem mutual_recursion (n : Nat) : isEven n = (n % 2 == 0) := sorry

noncomputable def tribonacci (n : Nat) : Nat :=
  (Nat.rec (0, 0, 1) (fun _ (a, b, c) => (b, c, a + b + c)) n : Nat × Nat × Nat).1

-- expect: holds
theorem bare_recursor : tribonacci 10 = 81 := sorry

noncomputable def Losing : Nat → Prop :=
  Nat.lt_wfRel.wf.fix fun n wins => ∀ m (h : m < n), n ≤ m + 2 → ¬ wins m h

-- expect: holds
theorem bare_fix (n : Nat) : Losing (n + 300) ↔ n % 3 = 0 := sorry

def sumOfSquares (n : Nat) : Nat := Id.run do
  let mut total := 0
  for i in [0:n + 1] do
    if i = 0 then continue
    total := total + i * i
  return total

-- expect: holds
theorem imperative_loop (n : Nat) : 6 * sumOfSquares n = n * (n + 1) * (2 * n + 1) := sorry

def sign : Int → String
  | 0 => "zero"
  | .negSucc _ => "negative"
  | _ => "positive"

-- expect: refuted; z = -1
theorem overlapping_patterns (z : Int) : sign z ≠ "negative" := sorry

inductive Colour | red | green | blue
  deriving DecidableEq, Inhabited

def Colour.next : Colour → Colour
  | red => green
  | _ => red

-- expect: refuted; c = Colour.blue
theorem enumeration (c : Colour) : c.next.next == c := sorry

-- expect: holds
theorem out_of_range_gives_the_default (n : Nat) : #[1, 2][n + 2]! = 0 := sorry

-- expect: refuted; x = 2
theorem fixed_width (x : UInt8) : x.toNat * 128 = (x * 128).toNat := sorry

private def hidden (n : Nat) : Nat := n + 1

-- expect: holds
theorem private_definition (n : Nat) : n < hidden n := sorry

def Nat.Prime (n : Nat) : Prop := n = 4

-- expect: holds
theorem own_meaning_of_a_library_name : Nat.Prime 4 := sorry

section
local instance (priority := high) backwards : Dvd Nat := ⟨fun a b => b < a⟩

-- expect: holds
theorem own_instance : (5 : Nat) ∣ 3 := sorry
end

def Parity : Type := Quot fun a b : Nat => a % 2 = b % 2

-- expect: unsupported, says quotient
theorem representatives_are_not_compared : (Quot.mk _ 0 : Parity) = Quot.mk _ 2 := sorry

partial def forever (n : Nat) : Nat := forever n

def wraps (n : Nat) : Nat := forever n + 1

-- expect: unsupported, says `forever`, says `wraps`
theorem names_the_path (n : Nat) : wraps n = 1 := sorry

-- expect: refuted; n = 1
theorem another_part_refutes (n : Nat) : wraps n = 1 ∧ n = 0 := sorry

axiom wishful : ∀ n : Nat, n < 3

def squeezed (n : Nat) : Fin 3 := ⟨n, wishful n⟩

-- expect: unsupported, says wishful
theorem rests_on_an_axiom (n : Nat) : (squeezed n).val < 3 := sorry

-- expect: unsupported, says `sorry` in `rests_on_an_axiom`
theorem merely_uses_one : (squeezed 0).val < 3 := rests_on_an_axiom 0

theorem proved : 1 + 1 = 2 := rfl

def thirds : Setoid Nat := ⟨fun a b => a % 3 = b % 3, fun _ => rfl, Eq.symm, Eq.trans⟩

-- expect: holds, 49 cases
theorem equal_classes (a b : Nat) :
    Quotient.mk thirds a = Quotient.mk thirds b ↔ a % 3 = b % 3 := sorry

-- expect: refuted; q = Quot.mk _ 2
theorem a_class_as_variable (q : Quotient thirds) : q.lift (· % 3) (fun _ _ h => h) < 2 := sorry

-- expect: refuted; n = 3
theorem the_only_choice (n : Nat) : Classical.choose (⟨n, rfl⟩ : ∃ m, m + 1 = n + 1) < 3 := sorry
