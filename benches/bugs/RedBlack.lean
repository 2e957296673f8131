/-! Sets as red-black trees, with Okasaki's insertion and Kahrs's deletion. `bug` turns on one slip;
0 is the correct program. -/

def bug : Nat := 0

inductive Colour
  | red | black
  deriving Repr, DecidableEq

inductive Tree
  | leaf
  | node (colour : Colour) (left : Tree) (key : Nat) (right : Tree)
  deriving Repr, DecidableEq

namespace Tree

def keys : Tree → List Nat
  | leaf => []
  | node _ l k r => l.keys ++ k :: r.keys

def all (p : Nat → Bool) : Tree → Bool
  | leaf => true
  | node _ l k r => p k && l.all p && r.all p

def isRed : Tree → Bool
  | node .red .. => true
  | _ => false

def isBlackNode : Tree → Bool
  | node .black .. => true
  | _ => false

def blackHeight : Tree → Nat
  | leaf => 0
  | node c l _ _ => l.blackHeight + if c = .black then 1 else 0

def isValid : Tree → Bool
  | leaf => true
  | node c l k r =>
    (c = .black || !l.isRed && !r.isRed) && l.blackHeight = r.blackHeight &&
      l.all (· < k) && r.all (k < ·) && l.isValid && r.isValid

def paint (c : Colour) : Tree → Tree
  | leaf => leaf
  | node _ l k r => node c l k r

def rotated (a : Tree) (x : Nat) (b : Tree) (y : Nat) (c : Tree) (z : Nat) (d : Tree) : Tree :=
  node .red (node .black a x b) y (node .black c z d)

def balance : Tree → Nat → Tree → Tree
  | node .red a x b, y, node .red c z d => rotated a x b y c z d
  | node .red (node .red a x b) y c, z, d =>
    if bug = 1 then rotated a x b y d z c else rotated a x b y c z d
  | node .red a x (node .red b y c), z, d => rotated a x b y c z d
  | a, x, node .red (node .red b y c) z d =>
    if bug = 2 then rotated a x c y b z d else rotated a x b y c z d
  | a, x, node .red b y (node .red c z d) => rotated a x b y c z d
  | a, x, b => node .black a x b

def add (x : Nat) : Tree → Tree
  | leaf => node (if bug = 3 then .black else .red) leaf x leaf
  | node c l k r =>
    if x < k then if c = .black && bug != 4 then balance (l.add x) k r else node c (l.add x) k r
    else if k < x then if c = .black && bug != 5 then balance l k (r.add x) else node c l k (r.add x)
    else node c l k r

def insert (x : Nat) (t : Tree) : Tree := (t.add x).paint .black

/-- The left side has one black node too few. -/
def mendLeft : Tree → Nat → Tree → Tree
  | node .red a x b, y, c => node .red (node .black a x b) y c
  | l, x, node .black a y b => balance l x (node .red a y b)
  | l, x, node .red (node .black a y b) z c =>
    node .red (node .black l x a) y (balance b z (if bug = 6 then c else c.paint .red))
  | l, x, r => node .red l x r

def mendRight : Tree → Nat → Tree → Tree
  | a, x, node .red b y c => node .red a x (node .black b y c)
  | node .black a x b, y, r => balance (node .red a x b) y r
  | node .red a x (node .black b y c), z, r =>
    node .red (balance (if bug = 7 then a else a.paint .red) x b) y (node .black c z r)
  | l, x, r => node .red l x r

def join : Tree → Tree → Tree
  | leaf, t | t, leaf => t
  | node .red a x b, node .red c y d =>
    match join b c with
    | node .red b' z c' =>
      let colour := if bug = 8 then .black else .red
      node .red (node colour a x b') z (node colour c' y d)
    | middle => node .red a x (node .red middle y d)
  | node .black a x b, node .black c y d =>
    match join b c with
    | node .red b' z c' =>
      let colour := if bug = 9 then .red else .black
      node .red (node colour a x b') z (node colour c' y d)
    | middle => mendLeft a x (node .black middle y d)
  | a, node .red b x c => node .red (join a b) x c
  | node .red a x b, c => node .red a x (join b c)

def remove (x : Nat) : Tree → Tree
  | leaf => leaf
  | node _ l k r =>
    if x < k then
      if bug = 10 then l.remove x
      else if l.isBlackNode then mendLeft (l.remove x) k r else node .red (l.remove x) k r
    else if k < x then
      if r.isBlackNode && bug != 11 then mendRight l k (r.remove x) else node .red l k (r.remove x)
    else join l r

def delete (x : Nat) (t : Tree) : Tree := if bug = 12 then t.remove x else (t.remove x).paint .black

end Tree

theorem insert_valid (t : Tree) (x : Nat) (h : t.isValid) : (t.insert x).isValid := sorry

theorem delete_valid (t : Tree) (x : Nat) (h : t.isValid) : (t.delete x).isValid := sorry

theorem delete_keys (t : Tree) (x : Nat) (h : t.isValid) :
    (t.delete x).keys = t.keys.filter (· != x) := sorry
