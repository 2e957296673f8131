/-! True statements that spend their budget in different parts of the engine. -/

theorem words (a b c : Nat) : (a + b) * c % 7 = (a * c + b * c) % 7 := sorry

theorem early_exit (n : Nat) (h : 2 ≤ n) : ∃ d < n + 1, 2 ≤ d ∧ n % d = 0 := sorry

theorem fractions (p q : Rat) : 2 * p * q ≤ p * p + q * q := sorry

theorem big_numbers (n : Nat) : (3 ^ n + 1) * (3 ^ n + 1) % (3 ^ n + 2) = 1 := sorry

theorem lists (xs ys : List Nat) : (xs ++ ys).reverse = ys.reverse ++ xs.reverse := sorry

theorem sorting (xs : List Int) : (xs.mergeSort (· ≤ ·)).length = xs.length := sorry

inductive Tree | leaf | node (left : Tree) (key : Nat) (right : Tree)

def Tree.mirror : Tree → Tree
  | .leaf => .leaf
  | .node left key right => .node right.mirror key left.mirror

theorem trees (t : Tree) : t.mirror.mirror = t := sorry

theorem solver (n : Nat) : ∃ u v, n + 8 = 3 * u + 5 * v := sorry

theorem cut_off (n : Nat) : ∀ k, (n + k) % 2 = (n + 3 * k) % 2 ∨ k < 0 ∧ n = 1 := sorry

theorem functions (f : Nat → Nat) (n : Nat) : min (f n) (f 0) ≤ f (n + 0) := sorry

def paths : Nat → Nat → Nat
  | 0, _ | _, 0 => 1
  | a + 1, b + 1 => (paths a (b + 1) + paths (a + 1) b) % 1009

theorem table (a b : Nat) : paths a b = paths b a := sorry

theorem machine_words (a b : UInt32) : a ^^^ b ^^^ b = a := sorry
