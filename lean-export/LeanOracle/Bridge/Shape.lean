module

-- Each lemma file loads these, and all of `Lean` would take it half as long again.
public import Lean.Elab.Tactic.ElabTerm
public import Lean.Meta

/-!
# Recognising games by their shape

Nothing here is trusted: it only proposes the statements that `LeanOracle.Bridge.Game` then proves.
-/

public section

namespace LeanOracle.Bridge

open Lean Meta

/-- A variable whose type is a structure with a field of moves. -/
structure Game where
  self : Expr
  position : Expr
  /-- The field that gives the collection of a position's options. -/
  moves : Expr
  /-- `fun p q => q ∈ moves p`. -/
  move : Expr
  fields : Array Expr
  deriving Inhabited

/-- Reads the variable `self` as a game. -/
def game? (self : Expr) : MetaM (Option Game) := do
  let .const type _ := (← whnfR (← inferType self)).getAppFn | return none
  unless isStructure (← getEnv) type do return none
  let fields ← (getStructureFields (← getEnv) type).mapM (mkProjection self)
  fields.findSomeM? fun moves => do
    let .forallE _ position (.app _ element) _ ← whnfR (← inferType moves) | return none
    unless element == position do return none
    withLocalDeclD `p position fun p => withLocalDeclD `q position fun q => observing? do
      let move ← mkLambdaFVars #[p, q] (← mkAppM ``Membership.mem #[.app moves p, q])
      return { self, position, moves, move, fields }

/-- One step of a recursive definition: `proof : call = body`. -/
structure Unfolding where
  body : Expr
  proof : Expr

/-- Unfolds a call of a definition that is a bare `WellFounded.fix`, which has no equation. -/
def unfoldFix? (call : Expr) : MetaM (Option Unfolding) := do
  let .app function position := call | return none
  let some value ← withTransparency .all (unfoldDefinition? call) | return none
  let value ← whnfCore value
  unless value.isAppOfArity ``WellFounded.fix 6 && value.appArg! == position do return none
  let step := value.appFn!.appArg!
  let .forallE _ recursion _ _ ← whnf (← inferType (.app step position)) | return none
  let recur ← forallBoundedTelescope recursion (some 2) fun xs _ =>
    mkLambdaFVars xs (.app function xs[0]!)
  let body ← Core.betaReduce (mkApp2 step position recur)
  let proof := mkAppN (.const ``WellFounded.fix_eq value.getAppFn.constLevels!) value.getAppArgs
  return some { body, proof := ← mkExpectedTypeHint proof (← mkEq call body) }

/-- Unfolds a call of a recursive definition once, however it was defined. -/
def unfoldRecursion? (call : Expr) : MetaM (Option Unfolding) := do
  let .const name levels := call.getAppFn | return none
  unless ← isRecursiveDefinition name do return ← unfoldFix? call
  let some equation ← getUnfoldEqnFor? name | return none
  let equation := Expr.const equation levels
  let arity := min (← inferType equation).getNumHeadForalls call.getAppNumArgs
  let mut proof := mkAppN equation (call.getAppArgs.extract 0 arity)
  for extra in call.getAppArgs.extract arity do
    proof ← mkCongrFun proof extra
  let some (_, _, body) := (← inferType proof).eq? | return none
  return some { body := body.headBeta, proof }

/-- Unfolds the definitions at the head of `e`, up to one that is recursive. -/
partial def unfoldHead (e : Expr) : MetaM Expr := do
  let e ← whnfCore e
  if e.isAppOf ``Not || e.isAppOf ``Ne || (← unfoldRecursion? e).isSome then return e
  match ← unfoldDefinition? e with
  | some next => unfoldHead next
  | none => return e

/-- Reduces the fields of games that are built by a definition, such as `(sum G H).moves`. -/
def reduceFields (e : Expr) : MetaM Expr :=
  Meta.transform e fun e => do
    let .const name _ := e.getAppFn | return .continue
    let some info ← getProjectionFnInfo? name | return .continue
    if info.fromClass || e.getAppNumArgs ≤ info.numParams then return .continue
    let built ← whnf (e.getArg! info.numParams)
    unless built.isAppOf info.ctorName do return .continue
    let field := built.getArg! (info.numParams + info.i)
    return .visit (field.beta (e.getAppArgs.extract (info.numParams + 1)))

/-- The first words of the modules of Lean, and of Mathlib and the libraries that it builds on. -/
def libraryRoots : List Name :=
  [`Init, `Std, `Lean, `Batteries, `Mathlib, `Aesop, `Qq, `Plausible, `ProofWidgets, `ImportGraph,
    `LeanSearchClient]

/-- Whether the module of `name` is named as a library's. That is enough to choose what to unfold in
a proof, which the kernel checks; `Export.isLibrary` decides what is trusted. -/
def hasLibraryRoot (env : Environment) (name : Name) : Bool :=
  (env.getModuleIdxFor? name).any fun index =>
    libraryRoots.contains env.header.modules[index.toNat]!.module.getRoot

/-- Unfolds the helpers that the user defined without recursion. -/
def unfoldHelpers (e : Expr) : MetaM Expr :=
  Meta.transform e fun e => do
    let .const name _ := e.getAppFn | return .continue
    if hasLibraryRoot (← getEnv) name || (← isProjectionFn name) ||
        (← isRecursiveDefinition name) then
      return .continue
    match ← unfoldDefinition? e with
    | some value => return .visit value.headBeta
    | none => return .continue

end LeanOracle.Bridge
