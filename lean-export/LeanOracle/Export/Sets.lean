module

public import LeanOracle.Export.Origin

/-! Mathlib's `Set α` is `α → Prop` in some versions, and a structure with that field in others. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- If `type` is `Set α` and that is a structure, its constructor at `α`. -/
private def setConstructor? (type : Expr) : MetaM (Option Expr) := do
  let type ← whnf type
  unless (← libraryHead? type) == `Set do return none
  let .inductInfo { ctors := [ctor], .. } ← getConstInfo `Set | return none
  return mkAppN (mkConst ctor type.getAppFn.constLevels!) type.getAppArgs

/-- `f` in a form that can be applied, be it a function or a set. -/
def asFunction (f : Expr) : MetaM Expr := do
  return if (← setConstructor? (← inferType f)).isSome then .proj `Set 0 f else f

/-- `function` as a member of `type`, which is a type of functions or of sets. -/
def ofFunction (type function : Expr) : MetaM Expr := do
  return (← setConstructor? type).elim function (.app · function)

end LeanOracle.Export
