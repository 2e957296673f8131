module

public import Lean.Expr

/-!
# Exact arithmetic with radicals

It only finds certificates, which Lean's tactics then check. A radical is a variable `r` of which no
more is known than `r ^ n = a`, so it stands for all the `n`th roots of `a` at once.
-/

public section

namespace LeanOracle.Prover

open Lean

/-- The coefficient of each monomial, which is a sorted list of variables. None is 0. -/
abbrev Polynomial := Std.HashMap (List Nat) Rat

namespace Polynomial

def constant (c : Rat) : Polynomial := if c == 0 then {} else {([], c)}

def constant? (a : Polynomial) : Option Rat :=
  if a.all fun monomial _ => monomial.isEmpty then some (a.getD [] 0) else none

/-- `a + c * b`. -/
def plus (a : Polynomial) (c : Rat) (b : Polynomial) : Polynomial :=
  b.fold (init := a) fun sum monomial d =>
    sum.alter monomial fun old => Option.guard (· != 0) (old.getD 0 + c * d)

/-- The value of a polynomial in one variable. -/
def valueAt (a : Polynomial) (x : Rat) : Rat :=
  a.fold (fun sum monomial c => sum + c * x ^ monomial.length) 0

end Polynomial

structure Tower where
  /-- The terms that are variables. -/
  terms : Array Expr
  /-- For the first variables, `n` and the value of the `n`th power, in terms of earlier ones. -/
  powers : Array (Nat × Polynomial) := #[]

namespace Tower

partial def times (tower : Tower) (a b : Polynomial) : Polynomial :=
  a.fold (init := {}) fun sum m c => b.fold (init := sum) fun sum n d =>
    let monomial := m.merge n
    sum.plus (c * d) <|
      match tower.powers.zipIdx.find? fun ((degree, _), i) => degree ≤ monomial.count i with
      | none => {(monomial, 1)}
      | some ((degree, power), i) => tower.times {(degree.repeat (·.erase i) monomial, 1)} power

/-- The polynomial that `e` is, if it divides only by numerals. -/
partial def read? (tower : Tower) (e : Expr) : Option Polynomial := do
  if let some i := tower.terms.idxOf? e then return {([i], 1)}
  if let some n := e.nat? then return .constant n
  let inverse (e : Expr) := do return (← (← tower.read? e).constant?)⁻¹
  match e.getAppFnArgs with
  | (``HAdd.hAdd, #[_, _, _, _, a, b]) => return (← tower.read? a).plus 1 (← tower.read? b)
  | (``HSub.hSub, #[_, _, _, _, a, b]) => return (← tower.read? a).plus (-1) (← tower.read? b)
  | (``HMul.hMul, #[_, _, _, _, a, b]) => return tower.times (← tower.read? a) (← tower.read? b)
  | (``HDiv.hDiv, #[_, _, _, _, a, b]) => return .plus {} (← inverse b) (← tower.read? a)
  | (``Neg.neg, #[_, _, a]) => return .plus {} (-1) (← tower.read? a)
  | (``Inv.inv, #[_, _, a]) => return .constant (← inverse a)
  | (``HPow.hPow, #[_, _, _, _, a, n]) =>
    return (← n.nat?.filter (· ≤ 256)).repeat (tower.times (← tower.read? a)) (.constant 1)
  | _ => none

/--
A polynomial `w` in `z` with `z * w = 0`, of the least degree. Where the radicals take values at
which `z` is 0, `w` is its constant term and so not 0. That makes `w` a certificate for `z = 0`.
-/
def annihilator? (tower : Tower) (z : Polynomial) : Option Polynomial := Id.run do
  let dimension := tower.powers.foldl (· * ·.1) 1
  if dimension > 64 then return none
  -- Each row is a pivot with `z * w` and `w`. Elimination ends at the first `z * w` that is 0.
  let mut rows : Array (List Nat × Polynomial × Polynomial) := #[]
  let mut w := Polynomial.constant 1
  for _ in [:dimension + 1] do
    let mut product := tower.times z w
    for (pivot, row, factor) in rows do
      let c := -product.getD pivot 0 / row[pivot]!
      (product, w) := (product.plus c row, w.plus c factor)
    let pivot :: _ := product.keys | return Option.guard (!·.isEmpty) w
    rows := rows.push (pivot, product, w)
    w := product
  return none

end Tower

end LeanOracle.Prover
