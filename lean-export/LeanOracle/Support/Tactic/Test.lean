module

public import LeanOracle.Support.Tactic.Quantifier
public import LeanOracle.Support.Tactic.Value

/-! # Compiling propositions -/

public section

namespace LeanOracle.Tactic

open Lean Meta

private def viaRule (c : Compiler) (e : Expr) (rule : Fact) : CompileM Test := do
  let test ← c.test rule.claim
  let lemma := if (← inferType rule.proof).isEq then ``Reflects.of_eq else ``Reflects.of_iff
  return { test with proof := call lemma #[test.test, e, rule.claim, rule.proof, test.proof] }

private def connective (c : Compiler) (operation lemma : Name) (p q : Expr) : CompileM Test := do
  let (a, b) := (← c.test p, ← c.test q)
  let test := if operation == ``both && a.test == trueTest then b.test
    else call operation #[a.test, b.test]
  return ⟨test, call lemma #[a.test, b.test, p, q, a.proof, b.proof]⟩

private def comparison (c : Compiler) (lemma : Name) (m n : Expr) : CompileM Test := do
  let (m', n') := (← c.value m, ← c.value n)
  let proof := call lemma #[m, m'.term, n, n'.term, ← m'.proof, ← n'.proof]
  return ⟨(← instantiateForall (← getConstInfo lemma).type proof.getAppArgs).appFn!.appArg!, proof⟩

/-- Library facts that turn a proposition into a cheaper or a decidable one, by its head. -/
private def atomRules : List (Name × List Name) := [
  (`Even, [`Nat.even_iff, `Int.even_iff]), (`Odd, [`Nat.odd_iff, `Int.odd_iff]),
  (`Finset.Nonempty, [`Finset.nonempty_def]), (`Nat.Prime, [`Nat.prime_def_le_sqrt]),
  (``LE.le, [``Fin.le_def]), (``LT.lt, [``Fin.lt_def]),
  (``Eq, [``Prod.ext_iff, ``Fin.ext_iff, ``funext_iff, ``eq_iff_iff, `Set.ext_iff])]

/-- The test for a `casesOn` whose branches are propositions. -/
private def casesTest? (c : Compiler) (e : Expr) : CompileM (Option Test) := do
  let .const name (_ :: levels) := e.getAppFn | return none
  unless isCasesOnRecursor (← getEnv) name do return none
  let info ← getConstInfoInduct name.getPrefix
  let args := e.getAppArgs
  unless info.numIndices == 0 && args.size == info.numParams + 2 + info.numCtors do return none
  let (params, major) := (args.extract 0 info.numParams, args[info.numParams + 1]!)
  let branches := args.extract (info.numParams + 2)
  let compiled ← (branches.zip info.ctors.toArray).mapM fun (branch, ctor) => do
    forallBoundedTelescope (← inferType branch) (← getConstInfoCtor ctor).numFields fun ys _ => do
      let test ← c.test (branch.beta ys)
      return (← mkLambdaFVars ys test.test, ← mkLambdaFVars ys test.proof)
  let value ← c.value major
  withLocalDeclD `x (← inferType major) fun x => do
    let cases (level : Level) (motive major : Expr) (branches : Array Expr) := do
      return mkAppN (.const name (level :: levels))
        (params ++ #[← mkFun x motive, major] ++ branches)
    let test (major : Expr) := cases 1 boolType major (compiled.map (·.1))
    let claim ← cases 1 (.sort 0) x branches
    let proof ← cases 0 (call ``Reflects #[← test x, claim]) value.term (compiled.map (·.2))
    let same ← mkCongrArg (← mkFun x claim) (← value.proof)
    let result ← test value.term
    return some ⟨result,
      call ``Reflects.of_eq #[result, e, claim.replaceFVar x value.term, same, proof]⟩

/-- For an entry of a vector of propositions, the same said of each index that it could have. -/
private def eachEntry? (e : Expr) : MetaM (Option Fact) := do
  let (name, args) := e.getAppFnArgs
  unless [``prepend, `Matrix.vecCons].contains name && args.size ≥ 5 do return none
  let some last := (← whnfD args[1]!).rawNatLit? | return none
  let (index, type) := (args[4]!, Expr.app (.const ``Fin []) (mkNatLit (last + 1)))
  let values ← (List.range (last + 1)).mapM (mkNumeral type)
  let list ← mkListLit type values
  withLocalDeclD `i type fun i => do
    let entry ← mkFun i (mkAppN e.getAppFn (args.set! 4 i))
    let all ← withDefault (mkDecideProof (← mkPi i (← mkAppM ``Membership.mem #[list, i])))
    let claim ← values.foldrM (init := .const ``True []) fun value rest =>
      return mkAnd (← mkArrow (← mkEq value index) (entry.beta #[value])) rest
    let proof := call ``iff_each_value #[type, entry, index, list, all]
    return some ⟨claim, ← mkExpectedTypeHint proof (mkIff e claim)⟩

/-- While planning, notes the user's types in `type` that need `deriving DecidableEq`. -/
private def noteUnderived (type : Expr) : CompileM Bool := do
  unless (← read).planning do return false
  let env ← getEnv
  let own := (← whnfD type).getUsedConstants.filter fun name =>
    isOwn env name && (env.find? name).any (·.isInductive)
  modify fun s => { s with underived := s.underived ++ own.filter (!s.underived.contains ·) }
  return !own.isEmpty

/-- `x ∈ collection`, by a loop that compares each element. -/
private def membership? (c : Compiler) (e : Expr) : CompileM (Option Test) := do
  let some elements ← elementsLoop? c e | return none
  let (type, x) := (e.getArg! 0, e.appArg!)
  withLocalDeclD `y type fun y => do
    let same ← c.test (← mkEq x y)
    let proof := call ``Reflects.mem #[type, elements.loop, ← mkFun y (.app e.appFn! y), x,
      ← mkFun y same.test, elements.proof, ← mkFun y same.proof]
    return some ⟨← Core.betaReduce (← inferType proof).appFn!.appArg!, proof⟩

private def libraryTest (c : Compiler) (name : Name) (e : Expr) : CompileM Test := do
  if let some rule ← ((atomRules.lookup name).getD []).findSomeM? (rewrite? · e) then
    return ← viaRule c e rule
  if let some rule ← rewriteMembership? e then return ← viaRule c e rule
  if let some test ← membership? c e then return test
  if [`Real, `NNReal, `Complex].any e.getUsedConstants.contains then
    throwError "the kernel cannot compute with `ℝ`"
  let fast ← arguments c e
  if let some test ← instanceTest? fast.term then
    let proof := call ``Reflects.of_eq #[test.test, e, fast.term, ← fast.proof, test.proof]
    return { test with proof }
  if let some (type, _, _) := e.eq? then
    -- A type that depends on a variable, as the positions of a game do, is known only in each case.
    if ← noteUnderived type <||> pure ((← read).planning && type.hasFVar) then
      return ⟨call ``undecided #[e], call ``Reflects.undecided #[e]⟩
  let unfolded ← (← unfoldProjInst? e).elim (withDefault (unfoldDefinition? e)) (pure <| some ·)
  if let some next := unfolded then return ← c.test (← tidy next)
  let refutable := Expr.forallE `h e (.const ``False []) .default
  let some test ← byCases? c refutable | throwError "nothing decides `{e}`"
  let proof := call ``Reflects.not #[test.test, refutable, test.proof]
  return Test.ofIff ⟨call ``negate #[test.test], proof⟩ e (mkNot refutable)
    (call ``not_forall_false #[e])

/-- While planning, makes the rule for `name` if it is equivalence of games. -/
private def planBridge (name : Name) : CompileM Unit := do
  unless (← read).planning && isOwn (← getEnv) name do return
  if (← get).bridges.any (·.1 == name) || (← withDefault (gameBridge? name)).isNone then return
  let proof ← proveGameRule name
  let rule ← mkAuxLemma [] (← inferType proof) proof
  modify fun s => { s with bridges := s.bridges.push (name, rule) }

private def atomTest (c : Compiler) (e : Expr) : CompileM Test := do
  let .const name _ := e.getAppFn | do
    let next ← (← step? e).elim (whnfCore e) pure
    if next == e then throwError "nothing decides `{e}`"
    c.test next
  planBridge name
  if let some rule ← byRule? e then return ← viaRule c e rule
  if ← needsUnrolling name <||> (pure (isOwn (← getEnv) name) <&&> isRecursiveDefinition name) then
    if (← read).active.contains name then throwError "`{name}` is mutually recursive"
    let some value ← recursiveCall? c e
      | throwError "the arguments of `{name}` depend on each other"
    return ⟨value.term, call ``Reflects.of_undecided #[value.term, e, ← value.proof]⟩
  if let some next ← step? e then return ← c.test next
  if let some test ← casesTest? c e then return test
  if let some rule ← eachEntry? e then return ← viaRule c e rule
  if ← isMatcher name then
    let info ← getConstInfo name
    let cases := info.instantiateValueLevelParams! e.getAppFn.constLevels!
    return ← c.test (← tidy (cases.beta e.getAppArgs))
  libraryTest c name e

private def compileTest (c : Compiler) (e : Expr) : CompileM Test := do
  if e.isTrue then
    return ⟨trueTest, call ``Reflects.of_true #[e, .const ``trivial []]⟩
  if let some fact := (← read).known.find? (·.claim == e) then
    return ⟨trueTest, call ``Reflects.of_true #[e, fact.proof]⟩
  if e.isForall then return ← forallTest c e
  let onNat (type inst : Expr) (usual lemma : Name) (m n : Expr) : CompileM Test := do
    if ← isNat type <&&> isUsual inst (.const usual []) then comparison c lemma m n
    else atomTest c e
  match_expr e with
  | False => return ⟨.const ``Bool.false [], .const ``Reflects.of_false []⟩
  | And p q => connective c ``both ``Reflects.and p q
  | Or p q => connective c ``either ``Reflects.or p q
  | Iff p q => connective c ``agree ``Reflects.iff p q
  | Not p =>
    let inner ← c.test p
    return ⟨call ``negate #[inner.test], call ``Reflects.not #[inner.test, p, inner.proof]⟩
  | Exists _ _ => existsTest c e
  | ite _ p inst q r =>
    viaRule c e ⟨mkAnd (← mkArrow p q) (← mkArrow (mkNot p) r), call ``ite_iff #[p, q, r, inst]⟩
  | dite _ p inst q r =>
    let iff := call ``dite_iff #[p, inst, q, r]
    viaRule c e ⟨← tidy (← inferType iff).appArg!, iff⟩
  | LE.le type inst m n => onNat type inst ``instLENat ``Reflects.nat_le m n
  | LT.lt type inst m n => onNat type inst ``instLTNat ``Reflects.nat_lt m n
  | Dvd.dvd type inst m n => onNat type inst ``Nat.instDvd ``Reflects.nat_dvd m n
  | Eq type a b =>
    if ← isNat type then return ← comparison c ``Reflects.nat_eq a b
    unless b == trueTest do return ← atomTest c e
    let value ← c.value a
    return ⟨value.term, call ``Reflects.of_bool #[a, value.term, ← value.proof]⟩
  | _ => atomTest c e

/-- Whether a proof that was made earlier is still one. It may rest on what a loop guarantees,
though its claim does not mention that loop's variable. -/
private def isInScope (proof : Expr) : MetaM Bool := do
  return (collectFVars {} proof).fvarIds.all (← getLCtx).contains

mutual

partial def test (e : Expr) : CompileM Test := withIncRecDepth do
  if let some known := (← get).tests[e]? then
    if ← isInScope known.proof then return known
  let result ← compileTest ⟨test, value⟩ e
  modify fun s => { s with tests := s.tests.insert e result }
  return result

partial def value (e : Expr) : CompileM Value := withIncRecDepth do
  if e.isFVar || e.isLit then return { term := e }
  if let some known := (← get).values[e]? then
    if ← isInScope (known.proof?.getD known.term) then return known
  let result ← compileValue ⟨test, value⟩ e
  modify fun s => { s with values := s.values.insert e result }
  return result

end

def compiler : Compiler := ⟨test, value⟩

def CompileM.start {α : Type} (action : CompileM α) (context : Context) (state : State := {}) :
    MetaM (α × State) :=
  withTheReader Core.Context (fun c => { c with maxRecDepth := max c.maxRecDepth 4096 }) <|
    withReducibleAndInstances <| (action.run context).run state

end LeanOracle.Tactic
