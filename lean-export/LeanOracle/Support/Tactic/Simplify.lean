module

public import LeanOracle.Support.Fusion
public import LeanOracle.Support.Tactic.Kernel
public import LeanOracle.Support.Tactic.Shape

/-! # Doing once what the kernel would do for each entry of a table

Loops over a few fixed values, such as the moves of a game, are written out, and the parts that then
have no variable are evaluated. -/

public section

namespace LeanOracle.Tactic

open Lean Meta

private def mostElements : Nat := 64

private def equations : List Name := open Fusion in [``of_some, ``of_none, ``of_pick, ``nil, ``cons,
  ``choice, ``append, ``map, ``filter, ``filterMap, ``flatMap, ``both_true, ``true_both,
  ``false_both, ``both_false, ``true_either, ``false_either, ``when_true, ``when_false,
  ``then_true, ``negate_negate, ``true_pick, ``false_pick, ``pick_true, ``sub_zero,
  ``zero_ble]

/-- Fails unless the kernel soon finds `test` true. A guard may keep a table from a part that takes
for ever. -/
private def ensureQuick (test : Expr) : OptionT MetaM Unit := OptionT.mk <| withoutModifyingEnv do
  if [``unroll, ``unrollNat].any test.getUsedConstants.contains then return none
  tryCatchRuntimeEx (withWork 500 do
    discard (checkLemma (isTrue test) evaluation)
    return some ()) fun _ => pure none

private def truth? (e : Expr) : OptionT MetaM Expr := do
  ensureQuick (call ``agree #[e, e])
  kernelValue e

private def number? (e : Expr) : OptionT MetaM Nat := do
  ensureQuick (call ``Nat.ble #[mkRawNatLit 0, call ``Nat.succ #[e]])
  OptionT.mk (kernelNat? e)

private def elements? (list : Expr) : Nat → OptionT MetaM (List Expr)
  | 0 => failure
  | room + 1 => do
    let list ← kernelValue list
    if list.isAppOfArity ``List.nil 1 then return []
    guard (list.isAppOfArity ``List.cons 3)
    return list.appFn!.appArg! :: (← elements? list.appArg! room)

/-- The kernel remembers results by their terms, so equal indices should look the same. -/
private def literal? (e : Expr) : OptionT MetaM Expr := do
  let type ← inferType e
  if let some size := type.app1? ``Fin then
    return finValue (mkRawNatLit (← number? size)) (← number? (.proj ``Fin 0 e))
  if type == natType then mkRawNatLit <$> number? e
  else guard (type == boolType) *> truth? e

/-- That `e` is `value`, for the kernel to see by evaluating just these two. -/
private def byKernel (e value : Expr) : MetaM Expr := do
  mkExpectedTypeHint (← mkEqRefl value) (← mkEq e value)

/-- The loop over the list as it is written out, if it has no variable and is short. -/
private partial def writtenOut? (e : Expr) : OptionT MetaM Simp.Result := do
  match_expr e with
  | allBetween low high k =>
    let proof := call ``Fusion.between #[low, high, k]
    Simp.Result.mkEqTrans { expr := (← inferType proof).appArg!, proof? := proof }
      (← writtenOut? (← inferType proof).appArg!)
  | allInBag type bag k =>
    guard !bag.hasFVar
    ensureQuick (e.appFn!.app (.lam `x type trueTest .default))
    let list ← kernelValue bag
    guard (list.isAppOfArity ``Quot.mk 3)
    let proof ← mkCongrFun (← mkCongrArg e.appFn!.appFn! (← byKernel bag list)) k
    let next := call ``allIn #[type, list.appArg!, k]
    Simp.Result.mkEqTrans { expr := next, proof? := ← mkExpectedTypeHint proof (← mkEq e next) }
      (← writtenOut? next)
  | allIn type list k =>
    guard !list.hasFVar
    unless list.isAppOf ``List.cons && list.listLit?.isSome do
      ensureQuick (e.appFn!.app (.lam `x type trueTest .default))
    let written ← mkListLit type (← elements? list mostElements)
    return { expr := call ``allIn #[type, written, k]
             proof? := ← mkCongrFun (← mkCongrArg e.appFn!.appFn! (← byKernel list written)) k }
  | _ => failure

/-- The branch that a test without variables takes. `simp` cannot do that, as proofs mention it. -/
private def branch? (e : Expr) : OptionT MetaM Simp.Result := do
  let_expr pickKnowing type test yes no := e | failure
  guard (!test.hasFVar && e.getAppFn.constLevels! == [1])
  let value ← truth? test
  let (lemma, taken) := if value == trueTest then (``Fusion.known_true, yes)
    else (``Fusion.known_false, no)
  let known ← byKernel test value
  return { expr := taken.beta #[known], proof? := call lemma #[type, test, yes, no, known] }

private def before : Simp.Simproc := fun e => do
  if e.isLit || e.isConst || e.isAppOf ``mex || e.isAppOf ``undecided || (← isTypeFormer e) then
    return .done { expr := e }
  if !e.hasFVar && !e.isLambda then
    let some value ← (literal? e).run | return .done { expr := e }
    return .done { expr := value, proof? := ← byKernel e value }
  if let some result ← (writtenOut? e <|> branch? e).run then
    if result.expr != e then return .visit result
  return .continue

/-- A term that is equal to `e`, and cheaper to evaluate. -/
def simplify (e : Expr) : MetaM Value := do
  let theorems ← equations.foldlM (·.addConst ·) ({} : SimpTheorems)
  let context ← Simp.mkContext { dsimp := false, eta := false, implicitDefEqProofs := false }
    #[theorems]
  -- Loops within loops may be too much to write out.
  tryCatchRuntimeEx (withCurrHeartbeats do
    let (result, _) ← Simp.main e context (methods := { pre := before, post := Simp.rewritePost })
    return ⟨result.expr, result.proof?⟩) fun _ => pure { term := e }

/-- `e` with the connectives unfolded and bare projections. Each saves the kernel a step. -/
def inlined (e : Expr) : MetaM Expr := Core.transform e fun e => do
  let .const name _ := e.getAppFn | return .continue
  if [``mex, ``undecided].contains name then return .done e
  if [``both, ``either, ``implies, ``negate, ``pick, ``mix, ``Prod.fst, ``Prod.snd, ``Fin.val]
      |>.contains name then
    if let some next ← delta? e then return .visit next
  return .continue

end LeanOracle.Tactic
