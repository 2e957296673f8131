import LeanOracle.Bridge.Game
import LeanOracle.Export.Binding

/-! Bridges: theorems that equate a notion with one that can be evaluated. -/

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

/-- The game bridges that this process has tried to prove, by the relation and by the modules whose
lemmas and instances were in view. -/
private initialize gameProofs : IO.Ref (Std.HashMap (Name × Array (Array Nat)) (Option Bridge)) ←
  IO.mkRef {}

private def proveGameBridge (name : Name) : MetaM (Option Bridge) := withDefault do
  let takesGame ← forallTelescope (← getConstInfo name).type fun xs _ =>
    xs.anyM fun x => Option.isSome <$> LeanOracle.Bridge.game? x
  unless takesGame do return none
  let key := (name, ← loadTables (basicTables ++ tacticTables))
  if let some known := (← gameProofs.get)[key]? then return known
  let found ← (← gameBridge? name).mapM fun proof => do
    let type ← inferType proof
    let levelParams := (collectLevelParams {} type).params.toList
    return { name := s!"Sprague–Grundy for {userName name}", levelParams, type : Bridge }
  gameProofs.modify (·.insert key found)
  return found

private def gameBridge (name : Name) : ExportM (Option Bridge) := do
  if let some known := (← get).gameBridges.find? name then return known
  let found ← (uncharged (proveGameBridge name) : MetaM _)
  modify fun s => { s with gameBridges := s.gameBridges.insert name found }
  return found

def bridgesFor (name : Name) : ExportM (Array Bridge) := do
  let context ← read
  let given := (context.bridges.find? name).getD #[]
  let info ← getConstInfo name
  let isPredicate := (info matches .defnInfo _) && info.type.getForallBody.isProp
  let mayBeGame := isPredicate && !isLibrary (← getEnv) name
  let found ← if mayBeGame then gameBridge name else pure none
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
def Crossing.beyond (crossing : Crossing) (k : ExportM α) : ExportM α := do
  modify fun s => { s with scope.uses.bridges := s.scope.uses.bridges.push crossing.name }
  withReader (fun c => { c with crossed := crossing.name :: c.crossed }) k

/-- The hypotheses are tested in each case. Where one fails, `e` is evaluated as it stands. -/
def translateBridged? (translate : Translate) (e : Expr) : ExportM (Option Term) := do
  let some crossing ← crossing? e | return none
  crossing.beyond <| lambdaBoundedTelescope crossing.rhs crossing.hypotheses fun proofs rhs => do
    let rewritten ← translate rhs
    if proofs.isEmpty then return rewritten
    let tests ← proofs.mapM fun proof => do translate (← inferType proof)
    return some (.ite (tests.foldr .and (.bool true)) rewritten (← translate e))

end LeanOracle.Export
