inductive Tree
  | leaf
  | node (left : Tree) (key : Nat) (right : Tree)
  deriving DecidableEq

def Tree.keys : Tree → List Nat
  | leaf => []
  | node l k r => l.keys ++ k :: r.keys

def Tree.height : Tree → Nat
  | leaf => 0
  | node l _ r => max l.height r.height + 1

def Tree.mirror : Tree → Tree
  | leaf => leaf
  | node l k r => node r.mirror k l.mirror

def Tree.isHeap (least : Nat) : Tree → Bool
  | leaf => true
  | node l k r => least ≤ k && l.isHeap k && r.isHeap k

/-- All of exactly this size. -/
partial def trees : Nat → List Tree
  | 0 => [.leaf]
  | size + 1 =>
    (List.range (size + 1)).flatMap fun key => (List.range (size - key + 1)).flatMap fun left =>
      (trees left).flatMap fun l => (trees (size - key - left)).map (.node l key)

/-- All with at most this length and this sum. -/
def lists : Nat → Nat → List (List Nat)
  | 0, _ => [[]]
  | length + 1, sum =>
    [] :: (List.range (sum + 1)).flatMap fun head => (lists length (sum - head)).map (head :: ·)

set_option linter.unusedVariables false
