module

public import LeanOracle.Support.Tactic.Recursion

/-! # Compiling terms that are not propositions -/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- `first : e = next`, followed by the compilation of `next`. -/
private def andThen (c : Compiler) (next first : Expr) : CompileM Value := do
  let value ← c.value next
  return ⟨value.term, ← value.proof?.elim (pure first) (mkEqTrans first ·)⟩

/-- The kernel's primitive for each operator on `Nat`. -/
private def primitives : List (Name × Name) := [
  (``HAdd.hAdd, ``Nat.add), (``HSub.hSub, ``Nat.sub), (``HMul.hMul, ``Nat.mul),
  (``HDiv.hDiv, ``Nat.div), (``HMod.hMod, ``Nat.mod), (``HPow.hPow, ``Nat.pow),
  (``HXor.hXor, ``Nat.xor), (``HAnd.hAnd, ``Nat.land), (``HOr.hOr, ``Nat.lor),
  (``HShiftLeft.hShiftLeft, ``Nat.shiftLeft), (``HShiftRight.hShiftRight, ``Nat.shiftRight)]

private def arithmetic? (c : Compiler) (name : Name) (e : Expr) : CompileM (Option Value) := do
  let some primitive := primitives.lookup name | return none
  let #[left, right, result, _, m, n] := e.getAppArgs | return none
  unless left == natType && right == natType && result == natType do return none
  let (operator, primitive) := (e.appFn!.appFn!, Expr.const primitive [])
  unless ← isDefEq operator primitive do return none
  let (m', n') := (← c.value m, ← c.value n)
  return some ⟨mkApp2 primitive m'.term n'.term, call ``apply_eq
    #[operator, primitive, ← mkEqRefl primitive, m, m'.term, n, n'.term, ← m'.proof, ← n'.proof]⟩

private def conditional (c : Compiler) (lemma : Name) (e : Expr) : CompileM Value := do
  let #[type, p, inst, yes, no] := e.getAppArgs | throwError "an unexpected conditional"
  let (test, yes', no') := (← c.test p, ← c.value yes, ← c.value no)
  let proof := mkAppN (.const lemma e.getAppFn.constLevels!) #[test.test, p, type, inst, test.proof,
    yes, yes'.term, no, no'.term, ← yes'.proof, ← no'.proof]
  return ⟨← Core.betaReduce (← inferType proof).appArg!, proof⟩

/-- The search for `e`, given `first : IsFirst p e`. -/
private def firstValue (c : Compiler) (e p first : Expr) : CompileM Value :=
  withLocalDeclD `n natType fun n => do
    let each ← c.test (p.beta #[n])
    let (test, fuel) := (← mkFun n each.test, mkRawNatLit 100000)
    return ⟨call ``firstFrom #[test, e, fuel, mkRawNatLit 0],
      call ``IsFirst.eq #[p, test, e, first, fuel, ← mkFun n each.proof]⟩

/-- Replaces an instance of `Decidable`, or a family of them, by one that runs a compiled test. -/
private def decidable? (c : Compiler) (inst type : Expr) : CompileM (Option Value) := do
  if type.isAppOf ``DecidableEq && !(← isOpaque inst) then return none
  forallTelescopeReducing type fun ys result => do
    let_expr Decidable p := result | return none
    let test ← c.test p
    let term := call ``Reflects.decidable #[test.test, p, test.proof]
    let same := call ``decidable_eq #[p, mkAppN inst ys, term]
    return some ⟨← mkLambdaFVars ys term, ← ys.foldrM (fun y h => do mkFunExt (← mkFun y h)) same⟩

/-- Visits the arguments of `e`, with the type of each and whether later types mention it. -/
private def foldArguments {α : Type} (e : Expr) (init : α)
    (k : α → Expr → Expr → BinderInfo → Bool → CompileM α) : CompileM α := do
  let mut (type, result) := (← inferType e.getAppFn, init)
  for argument in e.getAppArgs do
    let .forallE _ domain rest info ← (if type.isForall then pure type else whnfD type)
      | throwError "too many arguments"
    result ← k result argument domain info rest.hasLooseBVars
    type := rest.instantiateBetaRevRange 0 1 #[argument]
  return result

private def isData (e : Expr) : MetaM Bool := notM (isProof e <||> isTypeFormer e)

/-- Compiles the arguments of `e` that no type depends on. -/
def arguments (c : Compiler) (e : Expr) : CompileM Value :=
  foldArguments e ({ term := e.getAppFn } : Value) fun f argument type info isPinned => do
    let value : Value ←
      if isPinned then pure { term := argument }
      else if info.isInstImplicit then
        pure ((← decidable? c argument type).getD { term := argument })
      else if ← isData argument then c.value argument
      else pure { term := argument }
    let proof? ← match f.proof?, value.proof? with
      | none, none => pure none
      | some h, none => pure (some (← mkCongrFun h argument))
      | _, some h => pure (some (← mkCongr (← f.proof) h))
    return { term := .app f.term value.term, proof? }

/-- Subterms of `e` that need compiling, but that types depend on. -/
private partial def pinned (e : Expr) : CompileM (Array Expr) :=
  foldArguments e #[] fun found argument type info isPinned => do
    if info.isInstImplicit || !(← isOpaque argument <&&> isData argument) then return found
    if isPinned then return found.push argument
    if argument.isApp && (← isOpaque type) then return found ++ (← pinned argument)
    return found

/-- Compiles `e` with a variable in the place of `part`, and then puts `part`'s value there. -/
private def generalizing? (c : Compiler) (e part : Expr) : CompileM (Option Value) := do
  let (type, result) := (← inferType part, ← inferType e)
  if part.occurs result then return none
  let outer ← getLCtx
  withLocalDeclD `z type fun z => do withLocalDeclD `same (← mkEq part z) fun same => do
    let swap (e : Expr) := e.replace fun e => if e == part then some z else none
    let general ← Meta.transform e fun e => do
      if e == part then return .done z
      unless !e.hasAnyFVar (!outer.contains ·) && (← isProof e) do return .continue
      let claim ← inferType e
      unless part.occurs claim do return .done e
      return .done (← mkEqNDRec (← mkFun z (swap claim)) e same)
    unless ← withDefault (isTypeCorrect general) do return none
    let (inner, value) := (← c.value general, ← c.value part)
    let close (e : Expr) := mkLambdaFVars #[z, same] e
    let fast ← close inner.term
    let lemma := Expr.const ``generalize_eq [← getLevel type, ← getLevel result]
    return some ⟨fast.beta #[value.term, ← value.proof], mkAppN lemma
      #[type, result, part, value.term, ← close general, fast, ← value.proof,
        ← close (← inner.proof)]⟩

/-- Rewrites `e` by one of the rules that the proof was given. -/
def byRule? (e : Expr) : CompileM (Option Fact) := do
  let rules := (← read).rules ++ (← get).bridges.map (·.2)
  rules.findSomeM? fun name => do
    let claim := (← getConstInfo name).type.getForallBody
    let some (left, _) := claim.iff? <|> claim.eq?.map (·.2) | return none
    if left.getAppFn.constName? == e.getAppFn.constName? then rewrite? name e else return none

/-- Mathlib's facts about extrema of nothing, for which a search would never end. -/
private def valueRules : List (Name × Name) := [
  (`iInf, `ciInf_eq_ite), (`iSup, `ciSup_eq_ite), (`InfSet.sInf, `Nat.sInf_empty),
  (`SupSet.sSup, `csSup_empty)]

private def special? (c : Compiler) (name : Name) (e : Expr) : CompileM (Option Value) := do
  let decided (p inst : Expr) : CompileM Value := do
    let test ← c.test p
    return ⟨test.test, call ``Reflects.decide_eq #[test.test, p, inst, test.proof]⟩
  match name, e.getAppArgs with
  | ``OfNat.ofNat, #[_, n, inst] =>
    return if inst.isAppOf ``instOfNatNat then some { term := n } else some { term := e }
  | ``ite, #[_, _, _, _, _] => conditional c ``Reflects.ite_eq e
  | ``dite, #[_, _, _, _, _] => conditional c ``Reflects.dite_eq e
  | ``ForIn.forIn, #[_, .const ``Loop _, _, _, _, _, _, _] => (← unfoldProjInst? e).mapM c.value
  | ``Decidable.decide, #[p, inst] => decided p inst
  | ``undecided, #[p] => decided p (call ``Classical.propDecidable #[p])
  | ``mex, #[taken] =>
    let free := Expr.lam `n natType (mkNot (taken.beta #[.bvar 0])) .default
    firstValue c e free (call ``isFirst_mex #[taken])
  | `Nat.find, args@#[p, _, found] =>
    let holds := Expr.lam `h (← inferType found) (call `Nat.find_spec args) .default
    firstValue c e p (call ``IsFirst.of_spec #[p, e, holds, call `Nat.find_min' args])
  | `Nat.nth, #[p, n] =>
    let inst := Expr.lam `m natType (call ``Classical.propDecidable #[p.beta #[.bvar 0]]) .default
    let first := call ``IsFirst.of_inverse
      #[p, call `Nat.count #[p, inst], e.appFn!, call `Nat.nth_count #[p, inst], n]
    firstValue c e (← Core.betaReduce (← inferType first).appFn!.appArg!) first
  | _, _ => arithmetic? c name e

private def constantValue (c : Compiler) (name : Name) (e : Expr) : CompileM Value := do
  if let some value ← special? c name e then return value
  if let some rule ← byRule? e then return ← andThen c rule.claim rule.proof
  if let some rule ← (valueRules.lookup name).bindM (rewrite? · e) then
    return ← andThen c rule.claim rule.proof
  let env ← getEnv
  let isHard ← needsUnrolling name <||>
    (pure (Bridge.hasLibraryRoot env name) <&&> isOpaque (.const name []))
  if isHard && (← whnfD (← inferType e)).isForall then
    return ← c.value (← withDefault (etaExpand e))
  if ← needsUnrolling name then
    if let some value ← recursiveCall? c e then return value
  else if let some next ← step? e then return ← c.value next
  else if env.find? name matches some (.opaqueInfo _) | some (.axiomInfo _) then
    throwError "the kernel cannot compute `{privateToUserName name}`"
  else if isHard && name != ``WellFounded.fix && name != `WellFounded.Nat.fix then
    let some next ←
        (do (← unfoldProjInst? e).elim (withDefault (unfoldDefinition? e)) (pure <| some ·))
      | throwError "the kernel cannot compute `{name}`"
    try return ← c.value (← tidy next) catch _ => throwError "the kernel cannot compute `{name}`"
  if ← getsStuck name then throwError "the kernel cannot compute `{privateToUserName name}`"
  if ← isOpaque e then
    if let some value ← (← pinned e).findSomeM? (generalizing? c e) then return value
  arguments c e

def compileValue (c : Compiler) (e : Expr) : CompileM Value := do
  match e.getAppFn with
  | .const name _ => constantValue c name e
  | .lit _ | .sort _ | .forallE .. => return { term := e }
  | f =>
    if let some next ← step? e then return ← c.value next
    match f with
    | .lam name type body info => withLocalDecl name info type fun x => do
      let value ← c.value (body.instantiate1 x)
      return ⟨← mkFun x value.term, ← value.proof?.mapM fun h => do mkFunExt (← mkFun x h)⟩
    | .proj structName index major =>
      if !e.isApp && !major.isFVar && structName == ``Prod then
        let value ← c.value major
        let field := Expr.lam `p (← inferType major) (.proj ``Prod index (.bvar 0)) .default
        return ⟨.proj ``Prod index value.term, ← value.proof?.mapM (mkCongrArg field ·)⟩
      arguments c e
    | _ => arguments c e

end LeanOracle.Tactic
