module

public import LeanOracle.Support.Prover.Attempt

/-! # Predicates that are given by rules -/

public section

namespace LeanOracle.Prover

open Lean Meta

/-- The inductive predicate that `claim` asserts, unless it is a connective or an equation. -/
def relation? (claim : Expr) : MetaM (Option InductiveVal) := do
  let .const name _ := claim.getAppFn | return none
  let some (.inductInfo info) := (← getEnv).find? name | return none
  let isOwn := Tactic.isOwn (← getEnv) name
  return if (isOwn || info.isRec) && info.type.getForallBody.isProp && name != ``Nat.le then info
    else none

def mentionsRelation (claim : Expr) : MetaM Bool :=
  claim.getUsedConstants.anyM fun name => return (← relation? (.const name [])).isSome

/-- Applies a rule whose conclusion computes its arguments, as `R (2 * n)` does. Those that do not
match as they stand become equations, after the premises that may give `n` its value. -/
private def applyUpToEquations (goal : MVarId) (rule : Name) : MetaM (List MVarId) := do
  let (claim, constant) := (← whnfR (← goal.getType), ← mkConstWithFreshMVarLevels rule)
  let (holes, _, conclusion) ← forallMetaTelescope (← inferType constant)
  guard (← isDefEq conclusion.getAppFn claim.getAppFn)
  let mut (same, equations) := (← mkEqRefl claim.getAppFn, [])
  for (own, wanted) in conclusion.getAppArgs.zip claim.getAppArgs do
    if ← isDefEq own wanted then same ← mkCongrFun same wanted
    else
      let isComputed (e : Expr) : MetaM Bool := notM (pure e.int?.isSome <||> isConstructorApp e)
      guard (← isComputed (← instantiateMVars own))
      let equation ← mkFreshExprSyntheticOpaqueMVar (← mkEq own wanted)
      (same, equations) := (← mkCongr same equation, equations ++ [equation.mvarId!])
  goal.assign (← mkEqMP same (mkAppN constant holes))
  return (← (holes.toList.map (·.mvarId!)).filterM (notM ·.isAssigned)) ++ equations

/-- Searches for a derivation of the goals, each with the height that it may have. Witnesses stay
unknown until a rule gives them a value, so the other propositions wait for `finish`. -/
partial def derive (finish : MVarId → ProveM Bool) (waiting : List MVarId) :
    List (MVarId × Nat) → ProveM Bool
  | [] => waiting.reverse.allM fun goal => goal.isAssigned <||> goal.withContext do
    let type ← instantiateMVars (← goal.getType)
    if ← isProp type then finish goal
    else goal.assign (← mkDefault type) *> pure true
  | (goal, height) :: rest => goal.withContext do
    if ← goal.isAssigned then return ← derive finish waiting rest
    let claim ← Tactic.normalize (← instantiateMVars (← goal.getType))
    let isConnective := [``And, ``Or, ``Exists].any claim.isAppOf ||
      claim.isEq && claim.hasExprMVar
    let rules? ← if isConnective then some <$> getConstInfoInduct claim.getAppFn.constName!
      else relation? claim
    let some rules := rules? | derive finish (goal :: waiting) rest
    if height == 0 then return false
    Core.checkMaxHeartbeats "derive"
    rules.ctors.anyM fun rule => do
      let saved ← Meta.saveState
      let applied : MetaM _ := goal.applyConst rule { newGoals := .all } <|>
        guard (!isConnective) *> applyUpToEquations goal rule
      let some goals ← (observing? applied : MetaM _)
        | return false
      let (premises, unknowns) ← goals.toArray.foldlM (init := ([], [])) fun (ps, us) own => do
        return if ← isProp (← own.getType) then (ps ++ [own], us) else (ps, own :: us)
      let below := if isConnective then height else height - 1
      -- The unknowns go last, as a waiting proposition may still give them values.
      if ← derive finish (waiting ++ unknowns) (premises.map (·, below) ++ rest) then return true
      saved.restore
      return false

/-- All values of a type that has at most a few. -/
def valuesOf? (type : Expr) : MetaM (Option (List Expr)) := do
  let type ← whnfD type
  if let some size := type.app1? ``Fin then
    let some count ← Tactic.kernelNat? size | return none
    if count > 16 then return none
    return ← (List.range count).mapM (mkNumeral type)
  let .const name _ := type | return none
  unless ← isEnumType name do return none
  return (← getConstInfoInduct name).ctors.map mkConst

/-- The goal with its other hypotheses and its variables back in it. -/
private def withoutRelation (head : Expr) (goal : MVarId) : MetaM MVarId := goal.withContext do
  let premises ← (← getLCtx).getFVarIds.filterM fun id => return head.occurs (← id.getType)
  let goal ← goal.tryClearMany premises
  return (← goal.revert (← goal.getDecl).lctx.getFVarIds).2

/-- Proves `¬claim` by induction on its rules, from a property `known` that they keep and that its
arguments lack. It gives the goals for that. -/
private def byInvariant (goal : MVarId) (claim : Expr) (info : InductiveVal) (known : Expr) :
    MetaM (Array MVarId) := do
  let (head, indices) :=
    (claim.getBoundedAppFn info.numIndices, claim.getBoundedAppArgs info.numIndices)
  let invariant ← forallTelescope (← inferType head) fun xs _ => do
    mkForallFVars xs (← mkArrow (mkAppN head xs) (known.beta xs))
  let proof ← mkFreshExprSyntheticOpaqueMVar invariant
  let (introduced, step) ← proof.mvarId!.introN (info.numIndices + 1)
  let cases ← step.induction introduced.back! (mkRecName info.name)
  let outside ← mkFreshExprSyntheticOpaqueMVar (mkNot (known.beta indices))
  goal.assign (← mkAppM ``mt #[mkAppN proof indices, outside])
  return (← cases.mapM (withoutRelation head ·.mvarId)).push outside.mvarId!

/-- The proof of `¬claim` where each rule that could give it needs it, so inversion never ends. -/
def refuteCircle (goal : MVarId) (claim : Expr) : ProveM Bool := do
  let some info := (← relation? claim).filter (·.isRec) | return false
  if claim.hasFVar then return false
  let known ← forallTelescope (← inferType (claim.getBoundedAppFn info.numIndices)) fun xs _ => do
    let same ← xs.zipWithM (mkEq · ·) (claim.getBoundedAppArgs info.numIndices)
    mkLambdaFVars xs (mkNot (mkAndN same.toList))
  (← byInvariant goal claim info known).allM (closes · "grind")

/--
For a relation on small types, where derivations may go round in circles: the proof of `¬claim`, by
induction with the table of all that the rules give. A tuple joins the table when the rules, read on
the table so far, do not keep clear of it.
-/
def refuteByTable (goal : MVarId) (claim : Expr) : ProveM Bool := do
  let some info ← relation? claim | return false
  let (head, indices) :=
    (claim.getBoundedAppFn info.numIndices, claim.getBoundedAppArgs info.numIndices)
  let some columns ← (indices.toList.mapM fun own => OptionT.mk do valuesOf? (← inferType own)).run
    | return false
  let tuples := columns.foldr (init := [[]]) fun column rest =>
    column.flatMap fun value => rest.map (value :: ·)
  if tuples.length > 64 || info.all.length > 1 || claim.hasFVar then return false
  let among (table : List (List Expr)) (isIn : Bool) : MetaM Expr := do
    forallTelescope (← inferType head) fun xs _ => do
      let key ← Tactic.pack xs.toList
      let list ← mkListLit (← inferType key) (← table.mapM Tactic.pack)
      let member ← mkAppM ``Membership.mem #[list, key]
      mkLambdaFVars xs (if isIn then member else mkNot member)
  let rules ← info.ctors.mapM fun rule =>
    inferType (mkAppN (.const rule head.getAppFn.constLevels!) head.getAppArgs)
  let holds (premise conclusion : Expr) : ProveM Bool := do
    let reading (rule : Expr) := forallTelescope rule fun xs result => do
      let whole ← mkForallFVars xs (conclusion.beta (result.getBoundedAppArgs info.numIndices))
      Core.betaReduce (whole.replace fun e => if e == head then premise else none)
    let test ← mkFreshExprMVar (mkAndN (← rules.mapM (reading ·)))
    return (← evaluate? test.mvarId!) == some true
  let mut table := []
  for _ in tuples do
    let known ← among table true
    let new ← tuples.filterM fun own =>
      pure (!table.contains own) <&&> do not <$> holds known (← among [own] false)
    if new.isEmpty then break
    table := table ++ new
  (← byInvariant goal claim info (← among table true)).allM fun own =>
    return (← evaluate? own) == some true

/-- The cases for the first hypothesis that is a connective, or else a relation whose arguments say
which rules can give it. -/
def invert? (goal : MVarId) : ProveM (Option (List MVarId)) := goal.withContext do
  let rank (id : FVarId) : MetaM (Option Nat) := do
    let claim ← Tactic.normalize (← instantiateMVars (← id.getType))
    if [``And, ``Exists, ``False].any claim.isAppOf then return some 0
    if claim.isAppOf ``Or then return some 1
    let some info ← relation? claim | return none
    let isGiven := (claim.getBoundedAppArgs info.numIndices).any (!·.isFVar)
    return if isGiven || !info.isRec then some 2 else none
  let ranked ← (← hypothesesOf goal).filterMapM fun id => return (← rank id).map (·, id)
  (ranked.insertionSort (·.1 < ·.1)).findSomeM? fun (_, id) => attempt do
    return (← goal.cases id).toList.map (·.mvarId)

end LeanOracle.Prover
