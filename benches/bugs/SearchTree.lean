/-! Finite maps as binary search trees. `bug` turns on one slip; 0 is the correct program. -/

def bug : Nat := 0

inductive Tree
  | leaf
  | node (left : Tree) (key value : Nat) (right : Tree)
  deriving Repr, DecidableEq

namespace Tree

def toList : Tree → List (Nat × Nat)
  | leaf => []
  | node l k v r => l.toList ++ (k, v) :: r.toList

def all (p : Nat → Bool) : Tree → Bool
  | leaf => true
  | node l k _ r => p k && l.all p && r.all p

def isOrdered : Tree → Bool
  | leaf => true
  | node l k _ r => l.all (· < k) && r.all (k < ·) && l.isOrdered && r.isOrdered

def find (x : Nat) : Tree → Option Nat
  | leaf => none
  | node l k v r => if x < k then l.find x else if k < x then r.find x else some v

def insert (x w : Nat) : Tree → Tree
  | leaf => node leaf x w leaf
  | node l k v r =>
    if bug = 1 then node leaf x w leaf
    else if x < k then node (l.insert x w) k v r
    else if k < x && bug != 2 then node l k v (r.insert x w)
    else node l k (if bug = 3 then v else w) r

def join : Tree → Tree → Tree
  | leaf, t => t
  | node l k v r, t => node l k v (join r t)

def delete (x : Nat) : Tree → Tree
  | leaf => leaf
  | node l k v r =>
    if (if bug = 5 then k < x else x < k) then if bug = 4 then l.delete x else node (l.delete x) k v r
    else if x != k then node l k v (r.delete x)
    else join l r

def lower (x : Nat) : Tree → Tree
  | leaf => leaf
  | node l k v r => if x ≤ k then l.lower x else node l k v (if bug = 8 then r else r.lower x)

def upper (x : Nat) : Tree → Tree
  | leaf => leaf
  | node l k v r => if k ≤ x then r.upper x else node (l.upper x) k v r

/-- Where both have a key, the first one's value is kept. -/
def union : Tree → Tree → Tree
  | leaf, t => t
  | node l k v r, t =>
    if bug = 6 then node l k v (union r t)
    else node (union l (t.lower k)) k (if bug = 7 then (t.find k).getD v else v) (union r (t.upper k))

end Tree

theorem insert_ordered (t : Tree) (x w : Nat) (h : t.isOrdered) : (t.insert x w).isOrdered := sorry

theorem find_insert (t : Tree) (x w y : Nat) (h : t.isOrdered) :
    (t.insert x w).find y = if y = x then some w else t.find y := sorry

theorem delete_entries (t : Tree) (x : Nat) (h : t.isOrdered) :
    (t.delete x).toList = t.toList.filter (·.1 != x) := sorry

theorem union_ordered (s t : Tree) (h : s.isOrdered) (k : t.isOrdered) : (s.union t).isOrdered := sorry

theorem find_union (s t : Tree) (x : Nat) (h : s.isOrdered) (k : t.isOrdered) :
    (s.union t).find x = (s.find x).or (t.find x) := sorry
