import LeanOracle.Lemma.Equality
import LeanOracle.Lemma.Game
import LeanOracle.Lemma.Imports
import LeanOracle.Support.Tactic.Test

/-! The proof plan in which the kernel evaluates each case. It runs the compiler of `decide_finite`
here and now, to learn what that will need. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- What the statements of one module share. -/
private structure Known where
  /-- Relations, with the rules that have been proved for them. -/
  bridges : Array (Name × Name) := #[]
  /-- The body of each recursion, with its table's file if it can have one. -/
  tables : Array (Expr × Option SharedFile) := #[]
  exposed : Exposed := {}

/-- What compiling a claim has shown. -/
private structure Progress where
  /-- The compiled tests, with their proofs. -/
  compiled : Array Expr := #[]
  state : Tactic.State := {}
  /-- Why there can be no lemma about a range. -/
  noRange : Option String := none

/-- Compiles `opened` under bounds, or failing that for one case at a time. -/
private def planClaim (context : Tactic.Context) (progress : Progress) (opened : Opened)
    (defined : Array Nat) : MetaM Progress := do
  let compile (claims : Array Expr) : MetaM Progress := withCurrHeartbeats do
    let (tests, state) ← Tactic.CompileM.start
      (claims.mapM fun claim => do Tactic.test (← Tactic.tidy claim)) context progress.state
    return { progress with compiled := progress.compiled ++ tests.map (·.proof), state }
  let limit := mkNatLit 3
  let rec bounded (bounds : Array Expr) : List Expr → MetaM Progress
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
    hypotheses.foldlM noteEqualities (← bounded #[] (searched.map (·.1)))
  catch error =>
    return { ← compile (hypotheses.push opened.conclusion) with
      noRange := ← error.toMessageData.toString }
where
  /-- A loop can take its values from a hypothesis such as `t ∈ [a, b]` without comparing any. At a
  single case the hypothesis is tested, and that needs equality. -/
  noteEqualities (progress : Progress) (hypothesis : Expr) : MetaM Progress := do
    let tested ← observing? do
      (Tactic.test (← Tactic.tidy hypothesis)).start context progress.state
    return tested.elim progress fun (_, state) =>
      { progress with state.underived := state.underived }

/-- The positions of the variables that hypotheses give a formula for. It fails if one had to be
solved for, or is a finset: no tactic does that. -/
private def definedVariables (opened : Opened) : ExportM (Array Nat) := do
  let unknowns := opened.variables.map fun x => { x : Unknown }
  withDefinitions { unknowns, proofs := ← opened.binders.filterM (isProof ·) } fun premises =>
    premises.unknowns.zipIdx.filterMapM fun ({ x, formula, isSolved, .. }, position) => do
      let some (_, value) := formula | return none
      if isSolved || value.getUsedConstants.contains ``sorryAx then
        throwError "the kernel cannot solve the hypotheses that define `{x}`"
      return position

private def tableFor (known : IO.Ref Known) (r : Tactic.Recursive) :
    ExportM (Option (SharedFile × Bool)) := do
  let some r ← closed? r | return none
  let tabulated := (gameTable? r).getD { subject := r.head, function := r.head }
  let file ← match ← (← known.get).tables.findM? (Tactic.isSameBody ·.1 r.body) with
    | some (_, file) => pure file
    | none => do
      let file ← tableFile? r tabulated
      known.modify fun s => { s with tables := s.tables.push (r.body, file) }
      pure file
  return file.map (·, tabulated.isIndependent)

def byEvaluation : Planner := fun module => do
  let known ← IO.mkRef ({} : Known)
  return fun statement => do
    let env ← getEnv
    let rules := (← read).bridges.toArray.flatMap (·.2.map (·.name.toName))
    let context : Tactic.Context := { planning := true, rules := rules.filter env.contains }
    let progress ← IO.mkRef { state := { bridges := (← known.get).bridges } : Progress }
    discard <| withLemmaClaims statement fun opened => do
      progress.set (← planClaim context (← progress.get) opened (← definedVariables opened))
    let { compiled, state, noRange } ← progress.get
    known.modify ({ · with bridges := state.bridges })
    let isUsed (rule : Name) := compiled.any fun proof => (proof.find? (·.isConstOf rule)).isSome
    let rules := context.rules.filter isUsed
    let relations := (state.bridges.filter (isUsed ·.2)).map (·.1)
    let derived ← withDefault (equalitiesToDerive state.underived)
    let mut shared : Array SharedFile ← derived.mapIdxM fun needs type =>
      return { template := "equality", folder := "Equality", label := labelOf type, needs
               subject := ← identifier (userName type) }
    shared := shared ++ (← relations.mapM (bridgeFile · derived.size))
    for (r, locals) in state.recursions do
      if let some (file, isIndependent) ← withLCtx locals #[] (tableFor known r) then
        shared := shared.push
          { file with needs := if isIndependent then derived.size else shared.size }
    let mut importAll := #[]
    if isModule env module then
      let (modules, exposed) ← (hidingModules (← getEnv) compiled).run (← known.get).exposed
      known.modify ({ · with exposed })
      importAll := modules.filter (· != module)
    return {
      proves := "decide_finite", refutes := "refute_at", noRange, shared
      imports := ← identifiers ((rules.filterMap (moduleOf? env)).filter (· != module))
      importAll := ← identifiers importAll, rules := ← identifiers rules
      privates := ← identifiers ((rules ++ relations ++ derived).filter isPrivateName) }

end LeanOracle.Lemma
