/-! Definitions for generated statements, one for each kind of recursion that the compiler tells apart. -/

def mexFrom (values : List Nat) : Nat → Nat → Nat
  | 0, m => m
  | fuel + 1, m => if m ∈ values then mexFrom values fuel (m + 1) else m

/-- Its values outgrow a memo table's cells, and then a machine word. -/
def fib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => fib n + fib (n + 1)

def nim (a b : Nat) : Nat :=
  let values := (List.finRange a).map (fun i => nim i.1 b) ++ (List.finRange b).map fun j => nim a j.1
  mexFrom values values.length 0
termination_by a + b

def paths : Nat → Nat → Nat → Int
  | 0, y, z => y - z
  | x + 1, y, z => 3 * paths x (y + 1) z - paths x y (z + 700)

def subsetSums : List Nat → Nat → Nat
  | [], target => if target = 0 then 1 else 0
  | x :: xs, target => subsetSums xs target + if x ≤ target then subsetSums xs (target - x) else 0

def swaps : Nat → Nat × Nat → Nat × Nat
  | 0, pair => pair
  | n + 1, (a, b) => swaps n (b, a + 1)

mutual
def up : Nat → Bool
  | 0 => true
  | n + 1 => down n
def down : Nat → Bool
  | 0 => false
  | n + 1 => up n || n % 5 == 3
end

def drain : Nat → (Fin 3 → Nat) → Nat
  | 0, piles => piles 0 + 2 * piles 2
  | n + 1, piles => drain n (fun i => piles i - i.1) + drain n fun i => piles (i + 1)

inductive Move where
  | pass
  | take (amount : Nat)
  | split (left right : Nat)
  deriving DecidableEq

def move (a b : Nat) : Move := if a % 3 = 0 then .pass else if a < b then .take 2 else .split b 1

def Move.gain : Move → Nat
  | .pass => 7
  | .take amount => amount
  | .split left right => left * 2 + right

inductive Tree where
  | leaf
  | node (left right : Tree)

def Tree.grow : Nat → Tree
  | 0 => .leaf
  | n + 1 => .node (grow n) .leaf

def Tree.size : Tree → Nat
  | .leaf => 1
  | .node left right => left.size + right.size
