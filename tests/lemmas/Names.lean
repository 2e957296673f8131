/-! Names that Lean itself prints in a form that it cannot read. -/

theorem «##[error]old» (n : Nat) : n ≤ n * n := sorry

theorem «theorem» («fun» «#x» : Nat) : ∀ «?y» ≤ «fun», «?y» ≤ «fun» + «#x» := sorry

theorem «two
lines» («a
b» : Nat) : «a
b» < 1 := sorry

namespace «end»

structure «Where» where
  «from here» : Nat
  «a, b» : Bool

theorem «?» (w : «Where») (_ : w.«a, b») : w.«from here» < w.«from here» + 1 := sorry

end «end»
