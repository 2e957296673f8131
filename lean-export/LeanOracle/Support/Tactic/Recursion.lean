module

public import Lean.Elab.PreDefinition.Structural.Eqns
public import LeanOracle.Support.Tactic.Basic

/-! # Calls of recursive definitions, and of the Grundy function -/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- `gameValue` for the moves of `game`, with the proof that play ends made by `short`. -/
def gameFunction (game : Expr) (short : Expr → MetaM Expr := pure) : MetaM Expr := withDefault do
  let type ← inferType game
  let .const name levels := (← whnfR type).getAppFn | throwError "`{game}` is not a game"
  let general ← forallTelescope (← inferType (.const name levels)) fun params _ =>
    withLocalDeclD `G (mkAppN (.const name levels) params) fun G => do
      let some shape ← Bridge.game? G | throwError "`{game}` is not a game"
      let xs := params.push G
      let proof ← short (← instantiateMVars (← mkLambdaFVars xs (← Bridge.proveShort shape)))
      mkLambdaFVars xs (call ``gameValue #[shape.position, shape.move, proof.beta xs])
  return general.beta ((← whnfR type).getAppArgs.push game)

/-- Proves that the relation `name` is equality of `gameValue`s, if it is equivalence of games. -/
def proveGameRule (name : Name) : MetaM Expr := withDefault do
  let info ← getConstInfo name
  let levels := info.levelParams.map fun _ => Level.zero
  forallTelescopeReducing (info.instantiateTypeLevelParams levels) fun xs _ => do
    let relation := mkAppN (.const name levels) xs
    let proof ← Bridge.proveEquivalence xs relation
    let some (_, left, right) := (← inferType proof).appArg!.eq? | throwError "not an equation"
    let games ← xs.filterM (Option.isSome <$> Bridge.game? ·)
    let named (proof : Expr) : MetaM Expr := do
      return .const (← mkAuxLemma [] (← inferType proof) proof) []
    let value (game side : Expr) := do return Expr.app (← gameFunction game named) side.appArg!
    let values ← mkEq (← value games[0]! left) (← value games[1]! right)
    instantiateMVars (← mkLambdaFVars xs (← mkExpectedTypeHint proof (mkIff relation values)))

/-- Older versions of Lean give `while` no logical meaning. -/
private def whileEquation : Name := `Lean.Loop.forIn_eq_of_monadTail

/-- Whether calls of `name` need the kernel to be told how the recursion goes. -/
def needsUnrolling (name : Name) : CompileM Bool := do
  if name == ``gameValue then return true
  if name == ``Loop.forIn then return (← getEnv).contains whileEquation
  let env ← getEnv
  if (← read).active.contains name then return false
  unless isOwn env name do return (← isRecursiveDefinition name) && (← getsStuck name)
  -- The kernel can run structural recursion as it is, but is slow at searching a list in it.
  let searchesList := ((env.find? name).bind (·.value?)).any fun value =>
    value.getUsedConstants.any fun used => used == ``List.instMembership ||
      name.isPrefixOf used && ((env.find? used).bind (·.value?)).any
        (·.getUsedConstants.contains ``List.instMembership)
  pure (isFixpoint env name) <||>
    (isRecursiveDefinition name <&&> (pure searchesList <||> isOpaque (.const name [])))

/-- The equation of a structural recursion as it was written. Lean fails to state it where a branch
rests on a classical instance, though each case holds by reflexivity. -/
private def unfoldStructural? (e : Expr) : MetaM (Option Bridge.Unfolding) := observing? do
  let .const name levels := e.getAppFn | failure
  let some info := Elab.Structural.eqnInfoExt.find? (← getEnv) name | failure
  let value := info.value.instantiateLevelParams info.levelParams levels
  let arguments := e.getAppArgs
  let equation ← forallBoundedTelescope (← inferType value) arguments.size fun xs _ => do
    mkForallFVars xs (← mkEq (mkAppN e.getAppFn xs) (value.beta xs))
  let proof ← withLCtx {} #[] <|
    Bridge.prove equation #[] `(tactic| (intros; repeat' first | rfl | split))
  return { body := value.beta arguments, proof := mkAppN proof arguments }

private def unfoldOnce (e : Expr) : MetaM Bridge.Unfolding := withDefault do
  if e.isAppOf ``gameValue then
    let proof := call ``gameValue_eq e.getAppArgs
    return { proof, body := (← inferType proof).appArg! }
  if e.isAppOf ``Loop.forIn then
    let some rule ← rewrite? whileEquation e | throwError "a loop in this monad has no equation"
    return { proof := rule.proof, body := rule.claim }
  let unfolding? ← try Bridge.unfoldRecursion? e
    catch error => (← unfoldStructural? e).elim (throw error) (pure <| some ·)
  let some unfolding := unfolding? | throwError "`{e.getAppFn}` has no equation"
  return unfolding

/-- How many leading arguments of the call `e` belong to the function rather than to the key: those
that the recursion leaves alone, but for numbers and lists that vary from case to case. -/
private def fixedCount (e : Expr) : MetaM Nat := withDefault do
  if e.isAppOf ``gameValue then return 3
  if e.isAppOf ``Loop.forIn then return 4
  let f := e.getAppFn
  forallBoundedTelescope (← inferType f) e.getAppNumArgs fun xs result => do
    let body := (← unfoldOnce (mkAppN f xs)).body
    let isKept (count : Nat) : Bool :=
      let head := mkAppN f (xs.extract 0 count)
      !f.occurs (body.replace fun e => if e == head then some natType else none)
    let mut count := ((List.range xs.size).takeWhile isKept).getLastD 0
    while count > 0 do
      let x := xs[count - 1]!
      let isData := [``Nat, ``Int, ``List, ``Prod].any (← whnf (← inferType x)).isAppOf
      let isNeeded := (← mkForallFVars (xs.extract count) result).containsFVar x.fvarId!
      unless (e.getArg! (count - 1)).hasFVar && isData && !isNeeded do break
      count := count - 1
    return count

def pack : List Expr → MetaM Expr
  | [] => pure (.const ``Unit.unit [])
  | [x] => pure x
  | x :: rest => do mkAppM ``Prod.mk #[x, ← pack rest]

def unpack (key : Expr) : Nat → List Expr
  | 0 => []
  | 1 => [key]
  | count + 1 => .proj ``Prod 0 key :: unpack (.proj ``Prod 1 key) count

/-- Reads `head` as a function of one tuple. There is none if its arguments depend on each other. -/
def recursive? (head : Expr) : MetaM (Option Recursive) := withDefault do
  let head ← Core.betaReduce head
  let shape ← forallTelescopeReducing (← tidy (← inferType head)) fun ys result => do
    let types := (← ys.mapM inferType).push result
    if ys.isEmpty || types.any (·.hasAnyFVar (ys.contains <| .fvar ·)) then return none
    if ← types.anyM fun type => return (← getLevel type).normalize != 1 then return none
    let key ← pack ys.toList
    return some (ys.size, ← inferType key, result, ← mkLambdaFVars ys key)
  let some (arity, keyType, result, packer) := shape | return none
  let type ← mkArrow keyType result
  let (function, body, equation) ← withLocalDeclD `key keyType fun key =>
    withLocalDeclD `recur type fun recur => do
      let applied := mkAppN head (unpack key arity).toArray
      let unfolding ← unfoldOnce applied
      let curried ← lambdaTelescope packer fun ys key => mkLambdaFVars ys (.app recur key)
      let body := unfolding.body.replace fun e => if e == head then some curried else none
      let body ← mkLambdaFVars #[recur, key] (← tidy body)
      let function ← mkFun key applied
      let codomain := Expr.lam `key keyType result .default
      return (function, body, mkApp5 (.const ``funext [1, 1]) keyType codomain function
        (.app body function) (← mkFun key unfolding.proof))
  unless result.isProp do
    return some { head, function, body, equation, keyType, valueType := result, arity }
  withLocalDeclD `key keyType fun key => do
    withLocalDeclD `recur (← mkArrow keyType boolType) fun recur => do
      let asProp := Expr.lam `key keyType (isTrue (.app recur (.bvar 0))) .default
      return some {
        head, keyType, arity, valueType := boolType
        function := ← mkFun key (call ``undecided #[function.beta #[key]])
        body := ← mkLambdaFVars #[recur, key] (call ``undecided #[← tidy (mkApp2 body asProp key)])
        equation := call ``predicate_step #[keyType, body, function, equation] }

/-- Whether two bodies are the same by definition. Unfolding two different ones could take long. -/
def isSameBody (a b : Expr) : MetaM Bool := do
  if a == b then return true
  let env ← getEnv
  let own (e : Expr) := (e.getUsedConstants.filter fun name =>
    isOwn env name && (env.find? name).any (·.isDefinition)).qsort Name.quickLt
  unless own a == own b do return false
  tryCatchRuntimeEx
    (withWork 2000 <| withDefault <|
      (do isDefEq (← inferType a) (← inferType b)) <&&> isDefEq a b)
    fun _ => pure false

def compileBody (c : Compiler) (r : Recursive) : CompileM Value :=
  let name := r.head.getAppFn.constName!
  withReader (fun context => { context with active := name :: context.active, maySearch := true })
    (c.value r.body)

/-- A function equal to `r.function` that the kernel can run. -/
private def solve (c : Compiler) (r : Recursive) : CompileM Value := do
  for name in (← read).tables do
    let_expr Table.Solves _ _ _ body := (← getConstInfo name).type | continue
    if ← isSameBody r.body body then
      let proof := call name #[r.function, r.equation]
      return ⟨(← inferType proof).appArg!, proof⟩
  let step ← compileBody c r
  let context ← getLCtx
  modify fun s => { s with recursions := s.recursions.push (r, context) }
  let equation ← mkEqTrans r.equation (← mkCongrFun (← step.proof) r.function)
  let args := #[r.valueType, step.term, r.function]
  let proof := if r.keyType == natType then call ``unrollNat_eq (args.push equation)
    else call ``unroll_eq (#[r.keyType] ++ args.push equation)
  return ⟨(← inferType proof).appArg!, proof⟩

/-- The size of a position, if `e` is the value of a Nim heap, and the proof that it is. -/
private def heap? (e : Expr) : MetaM (Option Fact) := withDefault do
  let_expr gameValue type move short position := e | return none
  let shape ← whnf type
  let some (size, onto) := (match_expr shape with
      | Nat => some (Expr.lam `p natType (.bvar 0) .default, Expr.const ``nat_onto [])
      | Fin k => some (call ``Fin.val #[k], call ``fin_onto #[k])
      | _ => none) | return none
  let rule := call ``gameValue_heap #[type, move, short, size, onto]
  let moves ← Bridge.unfoldHelpers (← tidy (← inferType rule).bindingDomain!)
  observing? do
    let moves ← Bridge.prove moves #[] `(tactic| (intros; simp <;> omega))
    return ⟨size.beta #[position], mkApp2 rule moves position⟩

/-- Compiles a saturated call of a constant that `needsUnrolling`. If the call is a proposition,
the value is that of `undecided e`. -/
def recursiveCall? (c : Compiler) (e : Expr) : CompileM (Option Value) := do
  if let some heap ← heap? e then
    let size ← c.value heap.claim
    return some ⟨size.term, ← size.proof?.elim (pure heap.proof) (mkEqTrans heap.proof ·)⟩
  let count ← fixedCount e
  let some r ← recursive? (mkAppN e.getAppFn (e.getAppArgs.extract 0 count)) | return none
  unless count + r.arity == e.getAppNumArgs do return none
  let function ← (← get).solved[r.function]?.elim (solve c r) pure
  modify fun s => { s with solved := s.solved.insert r.function function }
  let key ← pack (e.getAppArgs.extract count).toList
  let fast ← c.value key
  let proof := mkApp8 (.const ``congr [1, 1]) r.keyType r.valueType r.function function.term key
    fast.term (← function.proof) (← fast.proof)
  return some ⟨.app function.term fast.term, proof⟩

end LeanOracle.Tactic
