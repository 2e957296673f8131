/-! Ordinary statements that the kernel cannot take as they stand. -/

/-! ## Types without decidable equality -/

inductive Tree where
  | leaf
  | node (left right : Tree)

def Tree.size : Tree → Nat
  | leaf => 1
  | node left right => left.size + right.size

theorem never_compared (t : Tree) : 0 < t.size := sorry

theorem compared_by_a_hypothesis (t : Tree) (_ : t ∈ [.leaf, .node .leaf .leaf]) : t.size < 2 := sorry

inductive Suit where
  | hearts
  | spades

inductive Colour where
  | red
  | black
  deriving DecidableEq

structure Card where
  suit : Suit
  colour : Colour
  rank : Nat

theorem fields_come_first (c : Card) : { c with rank := c.rank + 1 } ≠ c := sorry

inductive Rose where
  | node (children : List Rose)

theorem nested_equality (r : Rose) : r ≠ .node [r] := sorry

/-! ## Large finite types, of which the range holds a few values -/

theorem words (a b : UInt32) : a ^^^ b ^^^ b = a := sorry

theorem small_beside_large (a : UInt8) (v : BitVec 64) : a + 0 = a ∧ v &&& v = v := sorry

/-! ## Values that hold proofs -/

theorem subtype_beside_fraction (n : {n : Nat // 0 < n}) (q : Rat) : 0 < n.1 ∧ 0 ≤ q * q := sorry

theorem strings (s : String) : (s ++ s).length = 2 * s.length := sorry

/-! ## Library functions with a lexicographic measure -/

theorem merging (xs : List Nat) : (1 :: xs).mergeSort = 1 :: xs := sorry

theorem quicksort : #[2, 1, 0].qsort.toList = [0, 1, 2] := sorry
