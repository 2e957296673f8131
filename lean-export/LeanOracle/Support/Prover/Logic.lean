module

public import LeanOracle.Support.Prover.Induction
public import LeanOracle.Support.Prover.Rules
public import LeanOracle.Support.Prover.Tactics

/-!
# Proving what the kernel cannot evaluate as a whole

A goal is taken apart by its connectives until the kernel can evaluate the parts, or a tactic closes
them. Negations are moved inwards, so that each connective has one rule.
-/

public section

namespace LeanOracle.Prover

open Lean Meta Elab

private def negations : List Name := [``Classical.not_not, ``Classical.not_and_iff_not_or_not,
  ``not_or, ``not_exists, ``Classical.not_iff, ``Classical.not_forall]

/-- The values to try for a variable: all those of a small type, or else the given witnesses and
then a few small ones. -/
private def valuesFor (type : Expr) : ProveM (List Expr) := do
  if let some all ← valuesOf? type then return all
  let small ← ["0", "1", "2", "-1", "3", "4", "1 / 2", "inferInstance", "default"].filterMapM
    fun text => return (Parser.runParserCategory (← getEnv) `term text).toOption
  let values ← ((← read).witnesses ++ small).filterMapM fun term => attempt do
    let value ← Term.withoutErrToSorry <| Term.withSynthesize <| Term.elabTermEnsuringType term type
    let value ← instantiateMVars value
    return if value.hasExprMVar then none else value
  return values.eraseDups

/-- The witness that an equation among the conjuncts of `body` gives to the variable `x`. -/
private partial def forced? (x body : Expr) : Option Expr := do
  if let some (_, a, b) := body.eq? then
    return ← ([(a, b), (b, a)].lookup x).filter fun e => !x.occurs e && !e.hasLooseBVars
  if let some (p, q) := body.and? then return ← forced? x p <|> forced? x q
  guard (body.isAppOfArity ``Exists 2 && body.appArg!.isLambda)
  forced? x body.appArg!.bindingBody!

/-- A set is printed as a function, which Mathlib's theorems would not match. -/
private def withSets (claim : Expr) : MetaM Expr := do
  let some maker := [`Set.ofPred, `setOf].find? (← getEnv).contains | return claim
  unless claim.getUsedConstants.contains `Set do return claim
  let plain ← Tactic.tidy (← zetaReduce claim)
  Meta.transform plain (post := fun e => .done <$> e.getAppArgs.foldlM (init := e.getAppFn)
    fun f argument => do
      let isSet := (do return (← inferType argument).isForall) <&&> do
        return (← whnfD (← inferType f)).bindingDomain!.isAppOf `Set
      if ← isSet then .app f <$> mkAppM maker #[argument] else pure (.app f argument))

private def fresh (claim : Expr) : MetaM Expr := mkFreshExprSyntheticOpaqueMVar claim

/-- For `∀ x, p x` on a small type, a goal for each value. -/
private def instances? (goal : MVarId) (claim : Expr) : MetaM (Option (List MVarId)) := do
  let type := claim.bindingDomain!
  let some values ← valuesOf? type | return none
  let list ← mkListLit type values
  let isListed ← withLocalDeclD `x type fun x => do
    Tactic.mkPi x (← mkAppM ``Membership.mem #[list, x])
  let predicate := Expr.lam `x type claim.bindingBody! .default
  let goals ← values.mapM fun value => fresh (predicate.beta #[value])
  let all ← goals.foldrM (init := ← mkAppM ``List.forall_mem_nil #[predicate]) fun own rest =>
    mkAppOptM ``forall_mem_cons_of #[type, predicate, none, none, some own, some rest]
  let listed ← mkDecideProof isListed
  goal.assign (.lam `x type (mkApp2 all (.bvar 0) (.app listed (.bvar 0))) .default)
  return goals.map (·.mvarId!)

/-- For `∀ m : ℕ, p m`, a goal for the numbers up to the largest that it mentions, which the kernel
can try, and one for those beyond, where a plain reason often suffices. -/
private def parts? (goal : MVarId) (claim : Expr) : MetaM (Option (MVarId × MVarId)) := do
  let some largest := (← largeNumerals claim 2).getLast? | return none
  unless claim.bindingDomain!.isConstOf ``Nat && largest < 5000 && !claim.hasFVar do return none
  let predicate := Expr.lam `m Nat.mkType claim.bindingBody! .default
  let [below, above] ← goal.apply (mkApp2 (mkConst ``forall_of_parts) predicate
    (mkNatLit (largest + 1))) | return none
  return (below, (← above.introN 2).2)

mutual

/-- Proves the goal, or else leaves all as it was. `isSimplified` is set once `simp` has had it. -/
partial def prove (goal : MVarId) (isSimplified := false) : ProveM Bool :=
  withReader (fun c => { c with depth := c.depth - 1 }) <| succeeds <| goal.withContext do
    if (← read).depth == 0 then return false
    let claim ← Tactic.normalize (← Tactic.tidy (← instantiateMVars (← goal.getType)))
    let claim ← claim.not?.elim (pure claim) (mkNot <$> Tactic.normalize ·)
    let goal ← goal.replaceTargetDefEq claim
    if let some goal ← withoutPolynomialRoot? goal then return ← prove goal isSimplified
    let isAssuming := !(← hypothesesOf goal).isEmpty
    -- These go first, as the kernel would take very long over what they replace.
    for script in ← computations goal do
      let saved ← Term.saveState
      let some goals ← run? goal script | continue
      if ← goals.allM (prove · isSimplified) then return true
      saved.restore
    match ← evaluate? goal with
    | some true => return true
    | some false => return ← pure isAssuming <&&> byHypotheses goal
    | none => pure ()
    if ← pure (!claim.isForall) <&&> mentionsRelation claim <&&> byRules goal claim then return true
    if let some isProved ← byConnective? goal claim isSimplified then
      -- A tactic may see more in the whole, as in `∃ x, x + 1 = y`, but not in `p ∧ q`.
      if isProved || claim.isForall || claim.isAppOf ``And || claim.isAppOf ``Not then
        return isProved
    if !isSimplified then
      for script in ← simplifications goal do
        let saved ← Term.saveState
        let some goals ← run? goal script | continue
        let isFalse ← goals.anyM fun own => return (← instantiateMVars (← own.getType)).isFalse
        if ← goals.allM (prove · true) then return true
        saved.restore
        if isFalse && !isAssuming then return false
        break
    if let some inner := claim.not? then
      if ← pure (← relation? inner).isSome then return ← byHypotheses (← goal.intro `h).2
    byHypotheses goal

private partial def byRules (goal : MVarId) (claim : Expr) : ProveM Bool := do
  if let some inner := claim.not? then
    return ← [refuteByTable, refuteCircle].anyM fun way => succeeds (way goal inner)
  -- An atom that is no relation would come back here.
  unless [``And, ``Or, ``Exists].any claim.isAppOf || (← relation? claim).isSome do return false
  [3, 6, 12, 64].anyM fun height => succeeds (derive (prove ·) [] [(goal, height)])

private partial def byHypotheses (goal : MVarId) : ProveM Bool := do
  succeeds (do (← invert? goal).elim (pure false) (·.allM (prove · true))) <||>
    finish (prove ·) goal

/-- Nothing if the claim is an atom, or the negation of one. -/
private partial def byConnective? (goal : MVarId) (claim : Expr) (isSimplified : Bool) :
    ProveM (Option Bool) := do
  let part (goal : MVarId) := prove goal isSimplified
  let byRule (rule : Name) := succeeds do (← goal.applyConst rule).allM part
  let byValue (predicate value : Expr) := succeeds do
    let holds ← fresh (predicate.beta #[value])
    goal.assign (← mkAppOptM ``Exists.intro #[none, predicate, value, holds])
    part holds.mvarId!
  if let .forallE _ premise _ _ := claim then
    return ← (isProp premise <&&> pure !premise.hasFVar <&&> succeeds do
        let refuted ← fresh (mkNot premise)
        let (h, rest) ← goal.intro1
        rest.withContext do rest.assign (← mkAbsurd (← rest.getType) (.fvar h) refuted)
        part refuted.mvarId!) <||>
      succeeds (do (← instances? goal claim).elim (pure false) (·.allM part)) <||>
      succeeds (do part (← goal.intro1).2) <||>
      succeeds do
        let some (below, above) ← parts? goal claim | return false
        pure ((← evaluate? below) == some true) <&&> part above
  match_expr claim with
  | And _ _ => some <$> byRule ``And.intro
  | Iff _ _ => some <$> byRule ``Iff.intro
  | Or _ _ => some <$> (byRule ``Or.inl <||> byRule ``Or.inr)
  | Exists type predicate =>
    if ← isProp type then
      return ← some <$> succeeds do
        let proof ← fresh type
        part proof.mvarId! <&&> do byValue predicate (← instantiateMVars proof)
    let forced ← withLocalDeclD `x type fun x => return forced? x (predicate.beta #[x])
    let values ← forced.elim (valuesFor type) (pure [·])
    -- A witness mostly depends on the variables, if there are any.
    some <$> (if claim.hasFVar then values.take 2 else values).anyM (byValue predicate)
  | Not inner =>
    if inner.isForall then return ← some <$> succeeds do
      let predicate := Expr.lam `x inner.bindingDomain! inner.bindingBody! .default
      let rule ← mkAppOptM ``Classical.not_forall #[none, predicate]
      restate goal ⟨← Core.betaReduce (← inferType rule).appArg!, rule⟩
    let rule? ← withReducible (negations.findSomeM? (Tactic.rewrite? · claim))
    rule?.mapM fun rule => succeeds (restate goal rule)
  | _ =>
    let some name := claim.getAppFn.constName?.filter (isStructure (← getEnv)) | return none
    some <$> byRule (getStructureCtor (← getEnv) name).name
where
  restate (goal : MVarId) (rule : Tactic.Fact) : ProveM Bool := do
    let next ← fresh rule.claim
    goal.assign (← mkAppM ``Iff.mpr #[rule.proof, next])
    prove next.mvarId! isSimplified

end

/-- A proof of `claim`, which has no variables. -/
def proveClaim (context : Context) (claim : Expr) : TermElabM Expr := withLCtx {} #[] do
  let proof ← fresh (← withSets claim)
  -- A search for a witness that is not there ends soon, as other ways are left to try.
  let context := { context with compiler.searchSize := 6 }
  let ways := [(prove ·), byInduction]
  -- The kernel would take long to give up on a million steps.
  let ways := if (← largeNumerals claim 100000).isEmpty then ways else ways.reverse
  let search := ways.anyM (· proof.mvarId!)
  unless ← withOptions (Elab.async.set · false) ((search.run context).run' 0) do
    throwError "no proof was found"
  mkExpectedTypeHint (← instantiateMVars proof) claim

end LeanOracle.Prover
