def oddSum : Nat → Nat
  | 0 => 0
  | n + 1 => oddSum n + (2 * n + 1)

inductive Path | here | turn (isLeft : Bool) (rest : Path)

def Path.flip : Path → Path
  | here => here
  | turn isLeft rest => turn (!isLeft) rest.flip

theorem oddSum_eq (n : Nat) : oddSum n = n * n := sorry
theorem flip_twice (p : Path) : p.flip.flip = p := sorry
theorem stamps (n : Nat) (h : 6 ≤ n) : ∃ a b, n = 3 * a + 4 * b := sorry
theorem take_drop (α : Type) (xs : List α) (k : Nat) : xs.take k ++ xs.drop k = xs := sorry
theorem oddSum_five : oddSum 5 = 25 := sorry
theorem halve (z : Int) : z / 2 * 2 = z := sorry
