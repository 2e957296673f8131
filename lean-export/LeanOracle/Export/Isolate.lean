module

public import LeanOracle.Export.Instances

/-! Solves an equation of numbers for one of its subterms. -/

public section

namespace LeanOracle.Export

open Lean Meta

private def isDivisor (e : Expr) : MetaM Bool :=
  pure (e.nat?.any (0 < ·)) <&&> return (← standardHead? e).isSome

/-- For `side = value`: each operand of `side` that the equation determines, with the operation and
the arguments that give it. -/
private def inverses (side value : Expr) : MetaM (List (Expr × Name × Array Expr)) := do
  let type ← libraryHead? (← inferType side)
  let isField := type.any [``Rat, `Real, `Complex].contains
  unless isField || type == ``Int do return []
  let scaled (x factor : Expr) (inverse : Name) := do
    return if isField && (← isDivisor factor) then [(x, inverse, #[value, factor])] else []
  match ← standardHead? side, side.getAppArgs with
  | ``HAdd.hAdd, #[_, _, _, _, a, b] =>
    return [(a, ``HSub.hSub, #[value, b]), (b, ``HSub.hSub, #[value, a])]
  | ``HSub.hSub, #[_, _, _, _, a, b] =>
    return [(a, ``HAdd.hAdd, #[value, b]), (b, ``HSub.hSub, #[a, value])]
  | ``Neg.neg, #[_, _, a] => return [(a, ``Neg.neg, #[value])]
  | ``HMul.hMul, #[_, _, _, _, a, b] =>
    return (← scaled a b ``HDiv.hDiv) ++ (← scaled b a ``HDiv.hDiv)
  | ``HDiv.hDiv, #[_, _, _, _, a, b] => scaled a b ``HMul.hMul
  | _, _ => return []

/-- Equations that are equivalent to `side = value`, each with a proper subterm of `side` on its
left. Only subterms that mention `x` are given. -/
partial def isolations (x side value : Expr) : MetaM (List (Expr × Expr)) := withDefault do
  (← inverses side.consumeMData value).flatMapM fun (part, inverse, arguments) => do
    unless part.containsFVar x.fvarId! do return []
    let some solution ← observing? (mkAppM inverse arguments) | return []
    if (← standardHead? solution).isNone then return []
    return (part, solution) :: (← isolations x part solution)

/-- The only `x` for which `side = value`. -/
def solution? (x side value : Expr) : MetaM (Option Expr) := do
  return (← isolations x side value).findSome? fun (part, solution) =>
    if part == x && !solution.containsFVar x.fvarId! then some solution else none

end LeanOracle.Export
