module

public import LeanOracle.Support.Tactic.Loop
public import LeanOracle.Support.Tactic.Size

/-! # Tests for quantifiers -/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- The test for `p` that is the test for `q`, given how each follows from the other. -/
private def viaEquivalent (c : Compiler) (p q : Expr) (forward backward : Expr → CompileM Expr) :
    CompileM Test := do
  let forward ← withLocalDeclD `h p fun h => do mkFun h (← forward h)
  let backward ← withLocalDeclD `h q fun h => do mkFun h (← backward h)
  return (← c.test q).ofIff p q (call ``Iff.intro #[p, q, forward, backward])

private def viaLemma (c : Compiler) (iff : Expr) (restate : Expr → Expr := id) : CompileM Test := do
  let some (p, q) := (← inferType iff).iff? | throwError "not an equivalence"
  return (← c.test (restate (← tidy q))).ofIff p q iff

/-- Whether `hypothesis` gives `x` its values once the variables that are `waiting` have theirs. -/
private def awaits (waiting : Array Expr) (x hypothesis : Expr) : Bool :=
  let sources := match hypothesis.eq? with
    | some (_, a, b) => if a == x then [b] else if b == x then [a] else []
    | none => if hypothesis.isAppOfArity ``Membership.mem 5 && hypothesis.appArg! == x then
        [hypothesis.appFn!.appArg!] else []
  sources.any (·.hasAnyFVar fun id => id != x.fvarId! && waiting.contains (.fvar id))

/-- The binders in the order in which to loop: each hypothesis as early as it can be tested, and a
variable after those that fix it. -/
private partial def arrange (waiting : Array Expr) (placed : Array Expr := #[]) :
    MetaM (Array Expr) := do
  let ready ← waiting.filterM fun x =>
    return !(← inferType x).hasAnyFVar (waiting.contains <| .fvar ·)
  let some first := ready[0]? | return placed
  let hypotheses ← waiting.mapM inferType
  let next := (← ready.findM? isProof) <|> ready.find? fun x => !hypotheses.any (awaits waiting x)
  arrange (waiting.erase (next.getD first)) (placed.push (next.getD first))

private def byLoop (c : Compiler) (x body : Expr) (cover : Cover) (elsewhere : Expr) :
    CompileM Test :=
  assuming cover.fact.claim fun known => do
    let each ← c.test body
    let test ← mkFun x each.test
    let proof := call ``Sweeps.reflects #[← inferType x, cover.loop, ← mkFun x cover.fact.claim,
      ← mkFun x body, test, cover.proof, elsewhere, ← mkLambdaFVars #[x, known] each.proof]
    return { test := ← Core.betaReduce (.app cover.loop test), proof }

/-- `∀ x, ¬fact → body`, where `fact` follows from the hypotheses of `body`. -/
private def proveElsewhere (scope : Scope) (conclusion : Expr) (fact : Fact) : MetaM Expr :=
  withLocalDeclD `outside (mkNot fact.claim) fun outside =>
    mkLambdaFVars (#[scope.x, outside] ++ scope.later) <|
      mkApp2 (.const ``False.elim [0]) conclusion (.app outside fact.proof)

/-- Splits `∀ x, body` into one `∀` over the fields of each constructor. -/
def byCases? (c : Compiler) (claim : Expr) : CompileM (Option Test) := do
  let type ← whnfD claim.bindingDomain!
  let .const name levels := type.getAppFn | return none
  let .inductInfo info ← getConstInfo name | return none
  if info.isRec || info.numIndices != 0 || name == ``Int then return none
  let body := claim.bindingBody!
  let cases ← info.ctors.mapM fun ctor => do
    let ctor := mkAppN (.const ctor levels) type.getAppArgs
    forallBoundedTelescope (← inferType ctor) (← inferType ctor).getForallArity fun fields _ => do
      if ← fields.anyM (isType ·) then
        throwError "`{name}` holds a type, so its values have no list"
      let value := mkAppN ctor fields
      return (← tidy (← mkForallFVars fields (body.instantiate1 value)),
        ← mkLambdaFVars fields value)
  let join (parts : List Fact) : Fact :=
    parts.foldr (init := ⟨.const ``True [], .const ``trivial []⟩) fun a b =>
      ⟨mkAnd a.claim b.claim, call ``And.intro #[a.claim, b.claim, a.proof, b.proof]⟩
  let all := (join (cases.map fun (part, _) => ⟨part, part⟩)).claim
  viaEquivalent c claim all
    (fun h => do
      let parts ← cases.mapM fun (part, value) => lambdaTelescope value fun fields value =>
        return ⟨part, ← mkLambdaFVars fields (.app h value)⟩
      return (join parts).proof)
    fun h => withLocalDeclD `x type fun x => do
      let parts := (cases.foldl (init := (#[], h)) fun (parts, rest) _ =>
        (parts.push (.proj ``And 0 rest), .proj ``And 1 rest)).1
      let casesOn ← getConstInfo (mkCasesOnName name)
      let levels := if casesOn.levelParams.length == levels.length then levels else 0 :: levels
      let arguments := type.getAppArgs ++ #[.lam `x type body .default, x] ++ parts
      mkFun x (mkAppN (.const casesOn.name levels) arguments)

/-- Trades a proposition, a predicate or a quotient for a variable that can be listed. -/
private def byRepresentative? (c : Compiler) (claim : Expr) : CompileM (Option Test) := do
  let type ← whnfD claim.bindingDomain!
  let p := Expr.lam `x type claim.bindingBody! .default
  if type.isProp then return ← viaLemma c (call ``forall_prop_iff #[p])
  if type.isForall && type.bindingBody!.isProp then
    return ← viaLemma c (call ``forall_predicate_iff #[type.bindingDomain!, p])
  let_expr Quot carrier relation := type | return none
  let isPerm (element : Expr) :=
    withDefault (isDefEq relation (.app (.const ``List.Perm [0]) element))
  let element? ← (← whnfD carrier).app1? ``List |>.filterM (isPerm ·)
  let make? ← element?.mapM (mkMultiset · (.bvar 0))
  let restate (e : Expr) := e.replace fun part => do
    guard (part.isAppOfArity ``Quot.mk 3 && part.getArg! 0 == carrier && part.appArg!.isBVar)
    return (← make?).instantiate1 part.appArg!
  if element? == natType then viaLemma c (call ``forall_multiset_iff #[p]) restate
  else viaLemma c (call ``forall_quot_iff #[carrier, relation, p]) restate

/-- Looks for a value that refutes `claim`, among ever larger ones. -/
private def bySearch (c : Compiler) (claim : Expr) : CompileM Test := do
  unless (← read).maySearch do
    throwError "nothing bounds the variable `{claim.bindingName!.eraseMacroScopes}` of type \
      `{claim.bindingDomain!}`"
  let (weaker, weaken) ← withLocalDeclD `h claim fun h => withLocalDeclD `size natType fun size =>
    forallTelescope claim fun xs conclusion => do
      let mut bounds := #[← mkLT size (mkNatLit (← read).searchSize)]
      for x in ← xs.filterM (notM <| isProof ·) do
        let isNumber := [``Nat, ``Int].any (← whnfD (← inferType x)).isConstOf
        let limit := if isNumber then call ``Nat.pow #[mkNatLit 2, size] else size
        bounds := bounds ++ (← sizeBounds? x limit).getD #[]
      withLocalDeclsDND (bounds.map (`bound, ·)) fun hs => do
        let binders := #[size] ++ xs ++ hs
        return (← mkForallFVars binders conclusion, ← mkLambdaFVars (#[h] ++ binders) (mkAppN h xs))
  let sizes ← withLocalDeclD `size natType fun size => do
    let body := weaker.bindingBody!.instantiate1 size
    let some (cover, elsewhere) ← withScope size body fun scope conclusion => do
        (← cover? c scope).mapM fun cover =>
          return (cover, ← proveElsewhere scope conclusion cover.fact)
      | throwError "the sizes have no loop"
    let inner : Compiler :=
      { c with test := (withReader ({ · with maySearch := false }) <| c.test ·) }
    byLoop inner size body cover elsewhere
  return ⟨call ``both #[sizes.test, call ``undecided #[claim]],
    call ``Reflects.of_weaker #[sizes.test, claim, weaker, weaken, sizes.proof]⟩

/-- Ahead of `search`, tries those hints that meet `condition`. They are witnesses that no loop
would reach in time. -/
private def withHints (c : Compiler) (x body condition : Expr) (search : Test) : CompileM Test := do
  let hints := (← read).hints
  unless !hints.isEmpty && (← isNat (← inferType x)) do return search
  let listed := mkAnd (← mkAppM ``Membership.mem #[toExpr hints, x]) condition
  let (claim, weaker) := (← mkPi x body, ← mkPi x (← mkArrow listed body))
  let first ← c.test weaker
  let iff ← withLocalDeclD `h claim fun h => withLocalDeclD `listed listed fun member => do
    let weaken ← mkLambdaFVars #[h, x, member] (.app h x)
    mkAppM ``Iff.symm #[call ``and_iff_right_of_imp #[claim, weaker, weaken]]
  let proof := call ``Reflects.and
    #[first.test, search.test, weaker, claim, first.proof, search.proof]
  return Test.ofIff ⟨call ``both #[first.test, search.test], proof⟩ claim (mkAnd weaker claim) iff

/-- The value that `fact` gives to the function or set `x`, with the proof that they are equal. -/
private def formula? (x : Expr) (fact : Fact) : MetaM (Option (Expr × Expr)) :=
  forallTelescope fact.claim fun ys claim => do
    let some (a, b) := claim.iff? <|> claim.eq?.map (·.2) | return none
    let isMember (e : Expr) := e.isAppOfArity ``Membership.mem 5 &&
      (e.getArg! 2).isAppOf `Set.instMembership && e.getBoundedAppArgs 2 == #[x] ++ ys
    -- Where `Set` is a structure, `x` is its field by now, and `y ∈ ⟨x⟩` reduces to `x y`.
    let isDefined (e : Expr) : MetaM Bool := do
      return !ys.isEmpty && (isMember e || (← normalize e) == mkAppN x ys)
    let isOnLeft ← isDefined a
    unless isOnLeft || (← isDefined b) do return none
    let mut same := mkAppN fact.proof ys
    if !claim.isEq then same ← mkPropExt same
    unless isOnLeft do same ← mkEqSymm same
    let formula := if isOnLeft then b else a
    let value ← mkLambdaFVars ys formula
    same ← mkExpectedTypeHint same (← mkEq (mkAppN x ys) formula)
    let proof ← ys.foldrM (fun y h => do mkFunExt (← mkFun y h)) same
    return some (value, ← mkExpectedTypeHint proof (← mkEq x value))

/-- Puts in the place of `x` the formula that a hypothesis gives for it. -/
private def byFormula? (c : Compiler) (x body : Expr) : CompileM (Option Test) := do
  let found ← withScope x body fun scope conclusion => withDefault <|
    scope.facts.findSomeM? fun fact => do
      let some (value, same) ← formula? x fact | return none
      unless scope.isGiven value do return none
      let special := body.replaceFVar x value
      withLocalDeclD `h special fun h => do
        let general ← mkEqNDRec (← mkFun x body) h (← mkEqSymm same)
        let proof ← mkExpectedTypeHint (mkAppN general scope.later) conclusion
        return some (value, ← mkLambdaFVars (#[h, x] ++ scope.later) proof)
  found.mapM fun (value, backward) => do
    viaEquivalent c (← mkPi x body) (← tidy (body.replaceFVar x value)) (pure <| .app · value)
      (pure <| .app backward ·)

private def byDivisors? (c : Compiler) (x body : Expr) : CompileM (Option Test) := do
  let some (n, elsewhere) ← withScope x body fun scope conclusion =>
      scope.facts.findSomeM? fun fact => do
        let_expr Dvd.dvd type _ d n := fact.claim | return none
        unless type == natType && d == x && scope.isGiven n do return none
        return some (n, ← proveElsewhere scope conclusion fact)
    | return none
  let zero ← c.test (mkNatEq n (mkNatLit 0))
  let small ← c.test (← mkPi x (← mkArrow (mkNatLE x n) body))
  let proof := call ``Reflects.divisors
    #[← mkFun x body, n, zero.test, small.test, zero.proof, elsewhere, small.proof]
  return some ⟨(← inferType proof).appFn!.appArg!, proof⟩

/-- Roughly how many values `type` has if it is finite, up to `cap`. It is 1 where that is not
known before the test runs. -/
private partial def countValues (cap : Nat) (type : Expr) : MetaM Nat := do
  let type ← unfoldUntil type [`Finset]
  let power (base exponent : Nat) := min cap (base ^ min exponent cap.log2.succ)
  if let .forallE _ domain codomain _ := type then
    if codomain.hasLooseBVars then return 1
    return power (← countValues cap codomain) (← countValues cap domain)
  if type.isProp then return 2
  if type.isAppOfArity `Finset 1 then return power 2 (← countValues cap type.appArg!)
  if let some size := type.app1? ``Fin then
    let size ← ofExceptKernelException (Kernel.whnf (← getEnv) (← getLCtx) size)
    return min cap (size.rawNatLit?.getD 1)
  let .const name levels := type.getAppFn | return 1
  let .inductInfo info ← getConstInfo name | return 1
  if info.isRec || info.numIndices != 0 then return 1
  let counts ← info.ctors.mapM fun ctor => do
    forallTelescope (← inferType (mkAppN (.const ctor levels) type.getAppArgs)) fun fields _ =>
      fields.foldlM (init := 1) fun count field => do
        if ← isProof field then return count
        return count * (← countValues cap (← inferType field))
  return min cap counts.sum

/-- An instance runs through a whole type whatever the hypotheses say, so it is the first choice
only for a type with fewer values than this. -/
private def manyValues : Nat := 4097

private def variableTest (c : Compiler) (claim : Expr) : CompileM Test := do
  let type := claim.bindingDomain!
  unless (← getLevel type).normalize == 1 do throwError "the values of `{type}` have no list"
  let shape ← whnfD type
  withLocalDeclD claim.bindingName! type fun x => do
    let body := claim.bindingBody!.instantiate1 x
    let looping (find : Scope → CompileM (Option Cover)) : CompileM (Option Test) := do
      let found ← withScope x body fun scope conclusion => do
        (← find scope).mapM fun cover =>
          return (cover, ← proveElsewhere scope conclusion cover.fact)
      found.mapM fun (cover, elsewhere) => do
        let test ← byLoop c x body cover elsewhere
        let isRange := cover.loop.isAppOf ``allBetween
        if isRange then withHints c x body cover.fact.claim test else pure test
    let isPlain := [``Fin, ``Prod, ``Subtype, ``Bool].any shape.isAppOf
    let isSmall := (← countValues manyValues type) < manyValues
    let ways : List (CompileM (Option Test)) := [
      if shape.isForall then byFormula? c x body else pure none, looping (cover? c),
      if isSmall && !isPlain then looping typeCover? else pure none,
      byCases? c claim, byRepresentative? c claim, byDivisors? c x body,
      if isSmall then pure none else looping typeCover?]
    if let some test ← ways.findSomeM? id then return test
    withHints c x body (.const ``True []) (← bySearch c claim)

def implicationTest (c : Compiler) (p q : Expr) : CompileM Test := do
  let premise ← c.test p
  if premise.test == trueTest then
    let h := call ``Reflects.holds #[trueTest, p, premise.proof, ← mkEqRefl trueTest]
    let rest ← c.test (q.instantiate1 h)
    return { rest with
      proof := call ``Reflects.given #[rest.test, p, .lam `h p q .default, h, rest.proof] }
  withLocalDeclD `h p fun h => do
    let rest ← c.test (q.instantiate1 h)
    if !q.hasLooseBVars then
      return ⟨call ``implies #[premise.test, rest.test],
        call ``Reflects.imp #[premise.test, rest.test, p, q, premise.proof, rest.proof]⟩
    let proof := call ``Reflects.dependent #[premise.test, p, .lam `h p q .default,
      ← mkFun h rest.test, premise.proof, ← mkFun h rest.proof]
    return ⟨← Core.betaReduce (← inferType proof).appFn!.appArg!, proof⟩

/-- A proof of a `∀` whose conclusion holds by reflexivity, however large its domain. -/
private def byReflexivity? (claim : Expr) : MetaM (Option Expr) :=
  forallTelescope claim fun xs conclusion => do
    let some (a, b) := conclusion.iff? <|> conclusion.eq?.map (·.2) | return none
    unless (← normalize a) == (← normalize b) do return none
    let proof ← if conclusion.isEq then mkEqRefl a else pure (call ``Iff.refl #[a])
    mkLambdaFVars xs proof

def forallTest (c : Compiler) (claim : Expr) : CompileM Test := do
  if ← isProp claim.bindingDomain! then
    return ← implicationTest c claim.bindingDomain! claim.bindingBody!
  if let some proof ← byReflexivity? claim then
    return ⟨trueTest, call ``Reflects.of_true #[claim, proof]⟩
  let rearranged ← forallTelescope claim fun xs conclusion => do
    let ys ← arrange xs
    if ys == xs then return none
    let other ← mkForallFVars ys conclusion
    let turn (type : Expr) (given wanted : Array Expr) := withLocalDeclD `h type fun h =>
      mkLambdaFVars (#[h] ++ wanted) (mkAppN h given)
    return some (other, call ``Iff.intro #[claim, other, ← turn claim xs ys, ← turn other ys xs])
  match rearranged with
  | some (other, iff) => return (← c.test other).ofIff claim other iff
  | none => variableTest c claim

/-- Opens the witnesses and conjuncts of `claim`, and gives `k` its proof from them. -/
private partial def withWitnesses {α : Type} [Inhabited α] (claim : Expr)
    (k : Array Expr → Expr → MetaM α) : MetaM α := do
  let unfolded ← normalize claim
  match_expr unfolded with
  | Exists type p =>
    withLocalDeclD (if p.isLambda then p.bindingName! else `x) type fun x =>
      withWitnesses (p.beta #[x]) fun xs proof =>
        k (#[x] ++ xs) (mkApp4 (.const ``Exists.intro unfolded.getAppFn.constLevels!)
          type p x proof)
  | And p q =>
    withLocalDeclD `h p fun h => withWitnesses q fun xs proof =>
      k (#[h] ++ xs) (call ``And.intro #[p, q, h, proof])
  | _ => withLocalDeclD `h claim fun h => k #[h] h

/-- What `withWitnesses` opens, taken from a proof. -/
private partial def witnessesOf (claim proof : Expr) : MetaM (Array Expr) := do
  match_expr ← normalize claim with
  | Exists type p =>
    let (x, holds) ← choose type p proof
    return #[x] ++ (← witnessesOf (p.beta #[x]) holds)
  | And p q =>
    return #[call ``And.left #[p, q, proof]] ++ (← witnessesOf q (call ``And.right #[p, q, proof]))
  | _ => return #[proof]

def existsTest (c : Compiler) (claim : Expr) : CompileM Test := do
  let (none', exhaustive) ← withLocalDeclD `no (mkNot claim) fun no =>
    withWitnesses claim fun xs proof =>
      return (← mkForallFVars xs (.const ``False []), ← mkLambdaFVars (#[no] ++ xs) (.app no proof))
  let exclusive ← withLocalDeclD `h claim fun h => withLocalDeclD `no none' fun no => do
    mkLambdaFVars #[h, no] (mkAppN no (← witnessesOf claim h))
  let iff := call ``iff_not_of #[claim, none', exclusive, exhaustive]
  return (← c.test (mkNot none')).ofIff claim (mkNot none') iff

end LeanOracle.Tactic
