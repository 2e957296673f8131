/-! Lists that hold every value which the guard of a generated quantifier lets through. -/

set_option synthInstance.maxSize 4000
set_option synthInstance.maxHeartbeats 400000

mutual
inductive Label where
  | mk (number : Nat)
  deriving DecidableEq
inductive Labels where
  | nil
  | cons (first : Label) (rest : Labels)
end

def Label.number : Label → Nat
  | mk number => number

structure Span where
  low : Nat
  high : Nat
  ordered : low ≤ high

def naturals : List Nat := List.range 16

def digits : List Nat := List.range 7

def integers : List Int := (List.range 17).map (Int.ofNat · - 8)

def pairs : List (Nat × Nat) := digits.flatMap fun x => digits.map (x, ·)

def vectors : List (Fin 2 → Nat) := pairs.map fun p i => if i = 0 then p.1 else p.2

def spans : List Span := pairs.filterMap fun p => if h : p.1 ≤ p.2 then some ⟨p.1, p.2, h⟩ else none

/-- Those of at most two digits. -/
def lists : List (List Nat) := [] :: digits.map ([·]) ++ pairs.map fun p => [p.1, p.2]

/-- The subsets of `Fin 3`. -/
def subsets : List (Fin 3 → Bool) := (List.range 8).map fun bits i => bits.testBit i

