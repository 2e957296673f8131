module

public import LeanOracle.Export.Origin
public import LeanOracle.Support.Axioms

/-! What a term or a proof takes on trust: `sorry`, axioms other than Lean's standard three, and
declarations that have an error. -/

public section

namespace LeanOracle.Export

open Lean

/-- Imported definitions and theorems that are known to assume nothing. -/
private initialize cleanConstants : IO.Ref NameSet ← IO.mkRef {}

/-- Whether `name` assumes nothing, as far as can be told without reading it. -/
private def isKnownClean (name : Name) : CoreM Bool := do
  let env ← getEnv
  let { broken, lost, .. } := originsExt.getState env
  if (homeOf? env name).isNone && !(broken.isEmpty && lost.isEmpty) then return false
  -- From 4.30 on, a compiled module lists the axioms of its constants. Before that, each call of
  -- `collectAxioms` reads every proof down to the foundations, so the library is believed instead.
  if 30 ≤ version.minor then return (← collectAxioms name).all allowedAxioms.contains
  if env.find? name matches some (.axiomInfo _) then return allowedAxioms.contains name
  return isLibrary env name || (← cleanConstants.get).contains name

/-- Whether Lean made the declaration as a part of another, as it does `f._proof_1`. -/
def isAuxiliary (name : Name) : CoreM Bool :=
  pure (userName name).isInternalDetail <&&> Option.isNone <$> findDeclarationRangesCore? name

/-- Whether a `sorry` in `e` stands for data, or for a part that Lean could not elaborate. -/
private def lacksData (e : Expr) : Bool :=
  e.hasSyntheticSorry || Option.isSome (e.find? fun
    | .const ``sorryAx [level] => !level.normalize.isZero
    | _ => false)

private structure Audit where
  seen : NameSet := {}
  /-- The declarations in which a `sorry` was excused. -/
  excused : Array Name := #[]

/-- A path from `parts` to what they take on trust, which leaves out auxiliary declarations. With
`excuses`, a `sorry` that is only a proof is noted under its `owner`, and the search goes on. -/
private partial def search (excuses : Bool) (owner : Name) (isProof : Bool) (parts : Array Expr) :
    StateRefT Audit CoreM (Option (List Name)) := do
  let names := parts.flatMap (·.getUsedConstants)
  if names.contains ``sorryAx then
    unless excuses && (isProof || !parts.any lacksData) do return some [``sorryAx]
    modify fun s => { s with excused := s.excused.push owner }
  names.findSomeM? fun name => do
    if name == ``sorryAx || (← get).seen.contains name then return none
    modify fun s => { s with seen := s.seen.insert name }
    let env ← getEnv
    let some info := env.find? name | return none
    if (originsExt.getState env).hasError name then return some [name]
    if ← isKnownClean name then return none
    -- A `module` sees an imported theorem, or a definition that is not exposed, as an axiom.
    if info matches .axiomInfo _ then
      let cause := (← collectAxioms name).find? (!allowedAxioms.contains ·)
      return some (name :: (cause.filter (· != name)).toList)
    let isPart ← isAuxiliary name
    let constructors := if let .inductInfo type := info then type.ctors.map mkConst else []
    let parts := (info.value? (allowOpaque := true)).toList ++ info.type :: constructors
    let isProof := isProof || info matches .thmInfo _
    if let some path ← search excuses (if isPart then owner else name) isProof parts.toArray then
      return some (if isPart then path else name :: path)
    -- A constructor is left out, because the search of its type may not have ended yet.
    if !excuses && (info matches .thmInfo _ | .defnInfo _) && (homeOf? env name).isSome then
      cleanConstants.modify (·.insert name)
    return none

/-- A path from `e` to `sorry`, to an axiom that is not standard, or to a declaration with an error.
-/
def assumption? (e : Expr) : CoreM (Option (List Name)) :=
  (search false .anonymous false #[e]).run' {}

def assumptionOf? (constant : Name) : CoreM (Option (List Name)) := assumption? (mkConst constant)

/-- The declarations whose unfinished proofs the statement `e` of `owner` leans on. Proofs are
erased, so these do not keep it from being evaluated. Anything else does, and is given as a path. -/
def leanings (owner : Name) (e : Expr) : CoreM (Except (List Name) (Array Name)) := do
  let (path, { excused, .. }) ← (search true owner false #[e]).run {}
  return path.elim (.ok excused.toList.eraseDups.toArray) .error

private def describeCause (env : Environment) (name : Name) : String :=
  if name == ``sorryAx then "`sorry`"
  else if (originsExt.getState env).hasError name then s!"`{userName name}` with its error"
  else if name.components.contains `_native ||
      [`Lean.ofReduceBool, `Lean.ofReduceNat, `Lean.trustCompiler].contains name then
    "an axiom of `native_decide` or `bv_decide`"
  else s!"the axiom `{userName name}`"

private def landmarks (path : List Name) : List String := path.dropLast.map (s!"`{userName ·}`")

/-- Words for what a statement assumes. -/
def describeAssumption (env : Environment) (path : List Name) : String :=
  let cause := describeCause env path.getLast!
  if (landmarks path).isEmpty then s!"{cause}, which the statement contains"
  else s!"{cause}, on which it rests through {" → ".intercalate (landmarks path)}"

/-- Words for what a proof assumes, such as "`sorry` in `helper`". -/
def describeGap (env : Environment) (path : List Name) : String :=
  let place := ((landmarks path).getLast?.map (s!" in {·}")).getD ""
  describeCause env path.getLast! ++ place

end LeanOracle.Export
