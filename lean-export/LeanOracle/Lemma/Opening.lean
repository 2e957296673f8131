import LeanOracle.Export.Opening
import LeanOracle.Support.Tactic.Size

/-! What writing a lemma and verifying it both ask of a claim. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- Runs `k` on each claim as a lemma states it, or only on that at `path`. -/
def withLemmaClaims {α : Type} (statement : Expr) (k : Opened → ExportM α)
    (path : Option (List Step) := none) : ExportM (Array α) :=
  withClaims statement (withDegree · (withDefault <| k ·)) { inlinesLets := true, wanted := path }

/-- The variables that a lemma binds. -/
def _root_.LeanOracle.Export.Opened.variables (opened : Opened) : Array Expr :=
  (opened.unknowns.map (·.x)).filter opened.binders.contains

/-- The number that `x` is, as a natural or an integer, if it is one. -/
def asNumber? (x : Expr) : MetaM (Option Expr) := do
  let type ← whnfD (← inferType x)
  if type.isConstOf ``Nat || type.isConstOf ``Int then return x
  unless type.isAppOf ``Fin || type.isAppOf ``Subtype do return none
  let some #[bound] ← Tactic.sizeBounds? x (mkNatLit 0) | return none
  let number := bound.appFn!.appArg!
  return if number.isAppOf ``Fin.val || number.isAppOf ``Subtype.val then number else none

/-- `value` in the type of `number`. -/
def numeral (number : Expr) (value : Int) : MetaM Expr := do
  return if ← Tactic.isNat (← inferType number) then mkNatLit value.toNat else toExpr value

/-- The binders that the conclusion depends on. -/
def _root_.LeanOracle.Export.Opened.needed (opened : Opened) : MetaM (Array Expr) := do
  let mut found := collectFVars {} opened.conclusion
  for x in opened.binders.reverse do
    if found.fvarSet.contains x.fvarId! then found := collectFVars found (← inferType x)
  return opened.binders.filter (found.fvarSet.contains ·.fvarId!)

end LeanOracle.Lemma
