module

public import LeanOracle.Export.Assumption

/-! Instances: the one that Lean finds, and whether one is the library's. -/

public section

namespace LeanOracle.Export

open Lean Meta

private def findInstance? (type : Expr) : MetaM (Option Expr) :=
  try withDefault (synthInstance? type) catch _ => pure none

/-- The instance that Lean finds, unless it rests on something unproved. -/
def honestInstance? (type : Expr) : MetaM (Option Expr) := do
  let some inst ← findInstance? type | return none
  return if (← assumption? inst).isNone then some inst else none

/-- Whether `inst` is what the library alone would give, whatever the user has declared. It is not
enough that `inst` mentions only the library: so does `⟨fun _ _ => 0⟩`. -/
def isLibraryInstance (inst : Expr) : MetaM Bool := do
  let type ← inferType inst
  let some usual ← withLCtx (← getLCtx) #[] (findInstance? type) | return false
  let env ← getEnv
  let mentioned := type.getUsedConstants
  unless usual.getUsedConstants.all fun c => isLibrary env c || mentioned.contains c do return false
  withNewMCtxDepth (withDefault (isDefEq inst usual))

/-- The head of `e`, if it is a library constant and all its instance arguments are the library's.
A rule that knows `Even n` or `Finset.Icc a b` by name must ask this. -/
def standardHead? (e : Expr) : MetaM (Option Name) := do
  let some head ← libraryHead? e | return none
  let info ← getFunInfoNArgs e.getAppFn e.getAppNumArgs
  let isStandard ← (e.getAppArgs.zip info.paramInfo).allM fun (arg, param) =>
    pure (!param.isInstImplicit) <||> isLibraryInstance arg
  return if isStandard then some head else none

/-- For `element ∈ collection` with the library's meaning, where the collection's type is one of
`containers`: the collection and the element. -/
def membership? (containers : List Name) (e : Expr) : MetaM (Option (Expr × Expr)) := do
  let_expr Membership.mem _ container inst collection element := e | return none
  unless (← libraryHead? (← whnfR container)).any containers.contains do return none
  return if ← isLibraryInstance inst then some (collection, element) else none

end LeanOracle.Export
