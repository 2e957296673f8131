import LeanOracle.Export.Statement
import LeanOracle.Lemma.Equality
import LeanOracle.Lemma.Imports
import LeanOracle.Lemma.Signature
import LeanOracle.Lemma.Tables
import LeanOracle.Support.Tactic.Test

/-! Works out all that a statement's lemma files need, so that they can be written without Lean. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- What the statements of one run share. -/
structure Shared where
  /-- Game equivalences, with their rules. -/
  bridges : Array (Name × Name) := #[]
  /-- The body of each recursion, with its table's description if it can have one. -/
  tables : Array (Expr × Option Json) := #[]
  exposed : Exposed := {}

/-- The path to each claim, in the order of the export. -/
private partial def claimPaths (statement : Expr) (path : List Step := []) :
    ExportM (List (List Step)) := do
  let steps : List Step ← withClaim statement path fun { conclusion, .. } => do
    unless ← withTransparency .all (hidesVariable conclusion) do return []
    return if conclusion.isAppOfArity ``And 2 then [.left, .right] else [.unfold]
  if steps.isEmpty then return [path]
  steps.flatMapM fun step => claimPaths statement (path ++ [step])

/-- What compiling a claim has shown. -/
private structure Plan where
  /-- The compiled tests, with their proofs. -/
  compiled : Array Expr := #[]
  state : Tactic.State := {}
  /-- Why there can be no lemma about a range. -/
  noRange : Option String := none

/-- Compiles `opened` under bounds, or failing that for one case at a time. -/
private def planClaim (context : Tactic.Context) (plan : Plan) (opened : Opened)
    (defined : Array Nat) : MetaM Plan := do
  let compile (claims : Array Expr) : MetaM Plan := withCurrHeartbeats do
    let (tests, state) ← Tactic.CompileM.start
      (claims.mapM fun claim => do Tactic.test (← Tactic.tidy claim)) context plan.state
    return { plan with compiled := plan.compiled ++ tests.map (·.proof), state }
  let limit := mkNatLit 3
  let rec bounded (bounds : Array Expr) : List Expr → MetaM Plan
    | [] => do compile #[← mkForallFVars opened.binders (← mkArrowN bounds opened.conclusion)]
    | x :: rest => do
      if let some sizes ← Tactic.sizeBounds? x limit then return ← bounded (bounds ++ sizes) rest
      let type ← inferType x
      if type.hasFVar then return ← bounded bounds rest
      unless (← getLevel type).normalize == 1 do throwError "no range of `{type}` can be stated"
      withLocalDeclD `values (← mkAppM ``List #[type]) fun values => do
        bounded (bounds.push (← mkAppM ``Membership.mem #[values, x])) rest
  let hypotheses ← (← opened.binders.filterM isProof).mapM inferType
  try
    let searched := opened.variables.toList.zipIdx.filter (!defined.contains ·.2)
    hypotheses.foldlM noteEqualities (← bounded #[] (searched.map (·.1.1)))
  catch error =>
    return { ← compile (hypotheses.push opened.conclusion) with
      noRange := ← error.toMessageData.toString }
where
  /-- A loop can take its values from a hypothesis such as `t ∈ [a, b]` without comparing any. At a
  single case the hypothesis is tested, and that needs equality. -/
  noteEqualities (plan : Plan) (hypothesis : Expr) : MetaM Plan := do
    let tested ← observing? do
      (Tactic.test (← Tactic.tidy hypothesis)).start context plan.state
    return tested.elim plan fun (_, state) => { plan with state.underived := state.underived }

/-- The positions of the variables that hypotheses give a formula for. It fails if one is defined by
a recurrence, or as a finset: no tactic solves for those. -/
private def definedVariables (opened : Opened) : ExportM (Array Nat) := do
  let unknowns := opened.variables.map fun (x, _) => { x : Unknown }
  withDefinitions { unknowns, proofs := ← opened.binders.filterM (isProof ·) } fun premises =>
    premises.unknowns.zipIdx.filterMapM fun ({ x, formula, .. }, position) => do
      let some (_, value) := formula | return none
      if value.getUsedConstants.any [``lcProof, ``sorryAx].contains then
        throwError "the kernel cannot solve the hypotheses that define `{x}`"
      return position

private def tableFor (shared : IO.Ref Shared) (r : Tactic.Recursive) : ExportM (Option Json) := do
  let some r ← closed? r | return none
  if let some (_, known) ← (← shared.get).tables.findM? (Tactic.isSameBody ·.1 r.body) then
    return known
  let described ← describeTable? r
  shared.modify fun s => { s with tables := s.tables.push (r.body, described) }
  return described

private def recipe (shared : IO.Ref Shared) (module : Name) (found : Found) : ExportM Json := do
  let env ← getEnv
  let statement := lowerUniverses found.levelParams found.statement
  if let some path ← assumption? statement then throwError describeAssumption path
  let name := userName found.name
  let .str «namespace» base := name | throwError "its name ends in a number"
  let rules := (← read).bridges.toArray.flatMap (·.2.map (·.name.toName))
  let context : Tactic.Context := { planning := true, rules := rules.filter env.contains }
  let mut plan : Plan := { state := { bridges := (← shared.get).bridges } }
  let mut (claims, scopes) := (#[], #[])
  for path in ← claimPaths statement do
    let defined ← withClaim statement path definedVariables
    let before := plan
    let some (after, fields, scope) ← (withDefault <| withClaim statement path fun opened => do
        return some (← planClaim context before opened defined,
          ← signature «namespace» opened) : MetaM _)
      | continue
    plan := after
    (claims, scopes) :=
      (claims.push (Json.mkObj (("path", toJson path) :: fields)), scopes.push scope)
  shared.modify fun s => { s with bridges := plan.state.bridges }
  let (text, scope) ← faithfully «namespace» statement do
    let text ← printTerm statement 92
    return (text, text)
  scopes := scopes.push scope
  let tables ← plan.state.recursions.filterMapM fun (r, context) =>
    withLCtx context #[] (tableFor shared r)
  let isUsed (rule : Name) := plan.compiled.any fun proof => (proof.find? (·.isConstOf rule)).isSome
  let rules := context.rules.filter isUsed
  let games := (plan.state.bridges.filter (isUsed ·.2)).map (·.1)
  let derived ← withDefault (equalitiesToDerive plan.state.underived)
  let privateAids := (rules ++ games ++ derived).filter isPrivateName
  let mut importAll := #[]
  if isModule env module then
    let (modules, exposed) ← (hidingModules (← getEnv) plan.compiled).run (← shared.get).exposed
    shared.modify ({ · with exposed })
    importAll := modules.filter (· != module)
  let texts (names : Array Name) : MetaM Json := do
    return toJson (← names.mapM (identifier <| userName ·)).toList.eraseDups
  let base := printable base
  let isTaken (suffix : String) := env.contains (.str «namespace» (base ++ suffix))
  let opening ← (Option.guard (!·.isAnonymous) «namespace»).mapM (identifier ·)
  return Json.mkObj [
    ("isModule", isModule env module), ("isPublic", isPublic env module statement),
    ("imports", ← texts ((rules.filterMap (moduleOf? env)).filter (· != module))),
    ("importAll", ← texts importAll),
    ("namespace", toJson opening),
    ("base", ← identifier (.mkSimple base)),
    ("taken", toJson (["_finite", "_refuted"].filter isTaken)),
    ("hasVectors", env.contains `Matrix.vecCons),
    ("classical", scopes.any (·.classical)),
    ("privates", ← texts (scopes.flatMap (·.privates) ++ privateAids)),
    ("statement", text), ("claims", .arr claims), ("noRange", toJson plan.noRange),
    ("rules", ← texts rules), ("games", ← texts games), ("derive", ← texts derived),
    ("tables", .arr tables)]

/-- The `lemma` field of a statement: its recipe, or why it can have no lemma. -/
def describe (shared : IO.Ref Shared) (module : Name) (found : Found) : ExportM Json :=
  tryCatchRuntimeEx
    (withCurrHeartbeats do return Json.mkObj [("recipe", ← recipe shared module found)])
    fun error => do
      let reason := ((← error.toMessageData.toString).splitOn "\n\n").headD ""
      return Json.mkObj [("obstacle", reason)]

end LeanOracle.Lemma
