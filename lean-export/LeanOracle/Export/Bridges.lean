module

public import LeanOracle.Export.Binding

/-! Bridges: theorems that equate a notion with one that can be evaluated. -/

public section

namespace LeanOracle.Export

open Lean Meta

private def sides? (e : Expr) : Option (Expr × Expr) :=
  e.iff? <|> e.eq?.map (·.2)

/-- Audits a theorem that the user named, and finds the constant that it rewrites. -/
def loadBridge (name : Name) : MetaM (Name × Bridge) := do
  let some (.thmInfo info) := (← getEnv).find? name
    | throwError "the bridge `{name}` is not a theorem of the imported modules"
  for used in ← collectAxioms name do
    unless LeanOracle.allowedAxioms.contains used do
      throwError "the bridge `{name}` is not proved: it uses the axiom `{used}`"
  forallTelescope info.type fun _ conclusion => do
    let some head := (sides? conclusion).bind (·.1.getAppFn.constName?)
      | throwError "the bridge `{name}` must end in `lhs = rhs` or `lhs ↔ rhs`, \
          where `lhs` is a definition applied to arguments"
    return (head, { name := name.toString, levelParams := info.levelParams, type := info.type })

private def foundBridge? (name : Name) : ExportM (Option Bridge) := do
  if isLibrary (← getEnv) name then return none
  if let some known := (← get).foundBridges.find? name then return known
  let found ← byFeature fun feature => (uncharged (feature.bridge? name) : MetaM _)
  modify fun s => { s with foundBridges := s.foundBridges.insert name found }
  return found

def bridgesFor (name : Name) : ExportM (Array Bridge) := do
  let context ← read
  let (given, found) := ((context.bridges.find? name).getD #[], ← foundBridge? name)
  return (given ++ found.toArray).filter (!context.crossed.contains ·.name)

/-- The right side of `bridge` at `e`, as a function of the hypotheses, and their number. -/
def Bridge.instantiate? (bridge : Bridge) (e : Expr) : MetaM (Option (Expr × Nat)) :=
  withNewMCtxDepth do
    let levels ← mkFreshLevelMVars bridge.levelParams.length
    let (holes, infos, conclusion) ←
      forallMetaTelescope (bridge.type.instantiateLevelParams bridge.levelParams levels)
    let some (lhs, rhs) := sides? conclusion | return none
    unless ← withTransparency .instances (isDefEq lhs e) do return none
    let mut hypotheses := #[]
    for hole in holes, info in infos do
      if info.isInstImplicit then
        unless ← hole.mvarId!.isAssigned do
          (← honestInstance? (← inferType hole)).forM hole.mvarId!.assign
        -- Unification finds instances too, and does not ask what they rest on.
        if (← assumption? (← instantiateMVars hole)).isSome then return none
      if ← hole.mvarId!.isAssigned then continue
      unless ← isProof hole do return none
      hypotheses := hypotheses.push hole
    let result ← instantiateMVars (← mkLambdaFVars hypotheses (← instantiateMVars rhs))
    return if result.hasMVar then none else some (result, hypotheses.size)

/-- A use of a bridge: `rhs` is a function of `hypotheses` proofs. -/
structure Crossing where
  name : String
  rhs : Expr
  hypotheses : Nat

def crossing? (e : Expr) : ExportM (Option Crossing) := do
  let .const name _ := e.getAppFn | return none
  (← bridgesFor name).findSomeM? fun bridge => do
    return (← bridge.instantiate? e).map fun (rhs, hypotheses) =>
      { name := bridge.name, rhs, hypotheses }

/-- Runs `k` with the bridge out of use, so that it cannot rewrite its own right side. -/
def Crossing.within (crossing : Crossing) (k : ExportM α) : ExportM α := do
  modify fun s => { s with scope.uses.bridges := s.scope.uses.bridges.push crossing.name }
  withReader (fun c => { c with crossed := crossing.name :: c.crossed }) k

/-- The hypotheses are tested in each case. Where one fails, `e` is evaluated as it stands. -/
def translateBridged? (e : Expr) : ExportM (Option Term) := do
  let some crossing ← crossing? e | return none
  crossing.within <| lambdaBoundedTelescope crossing.rhs crossing.hypotheses fun proofs rhs => do
    let rewritten ← translate rhs
    if proofs.isEmpty then return rewritten
    let tests ← proofs.mapM fun proof => do translate (← inferType proof)
    return some (.ite (tests.foldr .and (.bool true)) rewritten (← translate e))

end LeanOracle.Export
