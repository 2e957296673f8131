module

public import LeanOracle.Bridge.Shape
public import LeanOracle.Support.Axioms
public import LeanOracle.Support.Grundy

/-!
# The game bridge

Proves that a user's "equivalent in every sum" is equality of Grundy values. A lookalike, such as
misère play, fails at the proof.
-/

public section

namespace LeanOracle

open Lean Meta Elab

namespace Bridge

/-- Proves `goal` from `facts` by a tactic, and leaves no message behind if that fails. -/
def prove (goal : Expr) (facts : Array Expr) (tactic : MetaM (TSyntax `tactic)) : MetaM Expr := do
  let goal ← facts.foldrM (fun fact goal => do mkArrow (← inferType fact) goal) goal
  let script ← `(by $(← tactic):tactic)
  let messages ← Core.getMessageLog
  try
    let proof ← Term.TermElabM.run' <| Term.withoutErrToSorry <| Term.withSynthesize <|
      Term.elabTermEnsuringType script goal
    let proof ← instantiateMVars proof
    if proof.hasSorry || proof.hasExprMVar then throwError "could not prove{indentExpr goal}"
    return mkAppN proof facts
  finally
    Core.setMessageLog messages

/-- Proves `IsShort game.move` from the game's own fields. -/
def proveShort (game : Game) : MetaM Expr := do
  let short ← mkAppOptM ``IsShort.mk #[none, game.move]
  let .forallE _ wf (.forallE _ finite _ _) _ ← inferType short | throwError "not a game"
  let wf ← Core.betaReduce wf
  let facts ← game.fields.filterM isProof
  let byRank (rank : Expr) : MetaM Expr := do
    let lemma ← mkAppOptM ``wf_of_rank #[none, game.move, rank]
    let falls ← Core.betaReduce (← inferType lemma).bindingDomain!
    let falls ← prove falls facts `(tactic| (intros; first | solve_by_elim | grind))
    return .app lemma falls
  let wf ← match ← game.fields.findSomeM? fun rank => observing? (byRank rank) with
    | some proof => pure proof
    | none => prove wf facts `(tactic| (intros; assumption))
  let finite ← Core.betaReduce finite
  let anyMoves ← withLocalDeclD `moves (← inferType game.moves) fun moves => do
    mkForallFVars #[moves] (finite.replace fun e => if e == game.moves then moves else none)
  let finite ← prove anyMoves #[] `(tactic| (
    intro moves p
    generalize moves p = options
    first
      | exact ⟨options, fun _ h => h⟩
      | (obtain ⟨⟨list⟩, _⟩ := options; exact ⟨list, fun _ h => h⟩)
      | (obtain ⟨list⟩ := options; exact ⟨list, fun _ h => h⟩)
      | exact ⟨options.toList, fun _ h => by simpa using h⟩))
  return mkApp2 short wf (.app finite game.moves)

/-- A position of a game. -/
structure Place where
  game : Game
  position : Expr

def Place.value (place : Place) : MetaM Expr := mkAppM ``grundy #[place.game.move, place.position]

/-- Finds the game in `context` that `position` belongs to. -/
def place (games : Array Game) (context position : Expr) : MetaM Place := do
  let position ← reduceFields position
  let fitting ← games.filterM fun game => do isDefEq game.position (← inferType position)
  let mentionedIn (e : Expr) := fitting.find? (e.containsFVar ·.self.fvarId!)
  let some game := mentionedIn position <|> mentionedIn context | throwError "not a position"
  return { game, position }

/-- Proves the `step` hypothesis of `lost_iff_grundy_eq` or `won_iff_grundy_ne` for `function`. -/
def proveStep (function step : Expr) : MetaM Expr :=
  forallTelescope step fun pair goal => do
    let call := Expr.app function (← mkAppM ``Prod.mk pair)
    let some unfolding ← unfoldRecursion? call | throwError "not recursive"
    withLocalDeclD `outcome (← reduceFields (← inferType function)) fun outcome => do
      let hide (e : Expr) : Expr := e.replace fun e => if e == function then outcome else none
      let equation ← mkEq call unfolding.body
      let claim ← mkArrow (hide equation) (hide (← Core.betaReduce goal))
      let claim ← reduceFields (← unfoldHelpers (← reduceFields claim))
      let proof ← prove claim #[] `(tactic| (
        intro equation
        rw [equation]
        clear equation
        try simp only [Array.all_eq_true', Array.any_eq_true']
        first | (simp; first | done | grind) | grind))
      mkLambdaFVars pair (.app (proof.replaceFVar outcome function) unfolding.proof)

/-- The outcome of a sum: the places of its two parts, and `outcome ↔` a comparison of values. -/
def proveOutcome (games : Array Game) (outcome : Expr) : MetaM (Array Place × Expr) := do
  let call ← unfoldHead outcome
  let .app function position := call | throwError "not an outcome"
  let_expr Prod.mk _ _ a b := ← whnf position | throwError "not a sum"
  let (a, b) := (← place games function a, ← place games function b)
  let asProp (e : Expr) : MetaM Expr := do if ← isProp e then pure e else mkEq e (toExpr true)
  let pairs ← mkAppM ``Prod #[a.game.position, b.game.position]
  let predicate ← withLocalDeclD `p pairs fun p => do
    mkLambdaFVars #[p] (← asProp (.app function p))
  let shorts := #[← proveShort a.game, ← proveShort b.game]
  let attempt (name : Name) : MetaM Expr := do
    let lemma ← mkAppM name (shorts.push predicate)
    let step ← proveStep function (← inferType lemma).bindingDomain!
    let proof := mkApp3 lemma step a.position b.position
    mkExpectedTypeHint proof (mkIff (← asProp outcome) (← inferType proof).appArg!)
  return (#[a, b], ← attempt ``lost_iff_grundy_eq <|> attempt ``won_iff_grundy_ne)

/-- The two outcomes that `e` says are the same. -/
def outcomes? (e : Expr) : MetaM (Option (Expr × Expr)) := do
  let e ← whnf e
  let some (left, right) := e.iff? <|> e.eq?.map (·.2) | return none
  let rec core : Nat → Expr → MetaM Expr
    | 0, e => pure e
    | fuel + 1, e => do
      let e ← unfoldHead e
      match e.not? <|> (e.eq? <|> e.ne?).map (·.2.1) <|> (e.app1? ``Bool.not) with
      | some inner => core fuel inner
      | none => pure e
  return some (← core 4 left, ← core 4 right)

/-- Unfolds the propositions in `e` down to the recursive calls that decide them. -/
def exposeOutcomes (e : Expr) : MetaM Expr :=
  Meta.transform e fun e => do
    if e.isAppOf ``grundy then return .done e
    unless e.isApp && (← isProp e <||> isDefEq (← inferType e) (.const ``Bool [])) do
      return .continue
    let e ← unfoldHead e
    return if (← unfoldRecursion? e).isSome then .done e else .continue e

/-- Proves `relation ↔ grundy _ _ = grundy _ _`, where `relation` is about the variables `xs`. -/
def proveEquivalence (xs : Array Expr) (relation : Expr) : MetaM Expr := do
  let games ← xs.filterMapM game?
  unless games.size == 2 do throwError "not a relation between games"
  let unfolded ← whnf relation
  let (values, pointwise) ← forallTelescopeReducing unfolded fun ks same => do
    let others ← ks.filterMapM game?
    unless others.size == 1 do throwError "not about all games"
    let some (left, right) ← outcomes? same | throwError "not a comparison"
    let (leftPlaces, left) ← proveOutcome (games ++ others) left
    let (rightPlaces, right) ← proveOutcome (games ++ others) right
    let valueIn (game : Game) : MetaM Expr := do
      let some place := (leftPlaces ++ rightPlaces).find? (·.game.self == game.self)
        | throwError "a game is left out"
      place.value
    let (first, second, third) := (← valueIn games[0]!, ← valueIn games[1]!, ← valueIn others[0]!)
    let agree := mkIff (← mkEq first third) (← mkEq second third)
    let facts ← #[left, right].mapM fun fact => do
      mkExpectedTypeHint fact (← exposeOutcomes (← inferType fact))
    let proof ← prove (mkIff (← exposeOutcomes same) agree) facts `(tactic| grind)
    return (← mkEq first second, ← mkLambdaFVars ks proof)
  -- Left to right, the third game is taken to be the second.
  let forward ← withLocalDeclD `h unfolded fun h => do
    let (ks, _, _) ← forallMetaTelescopeReducing unfolded
    let agree ← mkAppM ``Iff.mp #[pointwise.beta ks, mkAppN h ks]
    let some (_, second) := (← inferType agree).iff? | throwError "not a comparison"
    let some (_, value, third) := second.eq? | throwError "not a comparison"
    unless ← isDefEq third value do throwError "the second game is not among all games"
    mkLambdaFVars #[h] (← instantiateMVars (← mkAppM ``Iff.mpr #[agree, ← mkEqRefl value]))
  let backward ← withLocalDeclD `h values fun h => forallTelescopeReducing unfolded fun ks _ => do
    let iff := pointwise.beta ks
    let agree ← prove (← inferType iff).appArg! #[h] `(tactic| (intro h; rw [h]))
    mkLambdaFVars (#[h] ++ ks) (← mkAppM ``Iff.mpr #[iff, agree])
  mkExpectedTypeHint (mkApp4 (.const ``Iff.intro []) relation values forward backward)
    (mkIff relation values)

end Bridge

/--
If `constant` is equivalence of impartial games under normal play, a proof of
`∀ G H, constant G H ↔ grundy _ G.start = grundy _ H.start`, at the constant's own universe
parameters. The proof is added to the environment, so the kernel checks it, and its axioms are
audited.
-/
def gameBridge? (constant : Name) : MetaM (Option Expr) := do
  let some info@(.defnInfo _) := (← getEnv).find? constant | return none
  let levels := info.levelParams.map Level.param
  let name := mkPrivateName (← getEnv) (constant.eraseMacroScopes ++ `iff_grundy_eq)
  let saved ← saveState
  tryCatchRuntimeEx
    (withCurrHeartbeats <| withOptions (Elab.async.set · false) do
      unless (← getEnv).contains name do
        let value ← forallTelescopeReducing info.type fun xs result => do
          unless result.isProp do throwError "not a relation"
          mkLambdaFVars xs (← Bridge.proveEquivalence xs (mkAppN (.const constant levels) xs))
        let value ← instantiateMVars value
        let type ← instantiateMVars (← inferType value)
        addDecl (.thmDecl { name, levelParams := info.levelParams, type, value })
      unless (← collectAxioms name).all allowedAxioms.contains do throwError "a forbidden axiom"
      let proof := Expr.const name levels
      return some (← mkExpectedTypeHint proof (← inferType proof)))
    fun error => do
      saved.restore
      trace[Meta.debug] error.toMessageData
      return none

end LeanOracle
