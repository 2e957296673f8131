module

public import LeanOracle.Support.Tactic.Facts

/-! # Choosing the loop for a variable -/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- `proof : Sweeps loop p`, for the property `p` that was compiled. -/
structure Loop where
  loop : Expr
  proof : Expr
  deriving Inhabited

/-- A loop over the values of which `fact` could be said. -/
structure Cover extends Loop where
  fact : Fact
  deriving Inhabited

/-- The loop of a proof that is a lemma of `Sweeps`, as the lemma states it. -/
private def Loop.of (proof : Expr) : MetaM Loop := do
  return { proof, loop := ← Core.betaReduce (← inferType proof).appFn!.appArg! }

private def conjoin (a b : Fact) : Fact :=
  ⟨mkAnd a.claim b.claim, call ``And.intro #[a.claim, b.claim, a.proof, b.proof]⟩

def assuming {α : Type} (claim : Expr) (k : Expr → CompileM α) : CompileM α :=
  withLocalDeclD `known claim fun proof =>
    withReader (fun c => { c with known := ⟨claim, proof⟩ :: c.known, maySearch := true }) (k proof)

/-- The loop that comes from a test for `∀ x, p x → k x = true`. -/
private def viaTest (type p : Expr) (test : Expr → CompileM (Option Test)) :
    CompileM (Option Loop) := do
  withLocalDeclD `k (← mkArrow type boolType) fun k => do
    let claim ← withLocalDeclD `x type fun x => do
      mkPi x (← mkArrow (p.beta #[x]) (isTrue (.app k x)))
    let some test ← test claim | return none
    let loop ← mkFun k test.test
    return some { loop, proof := call ``Sweeps.of_reflects #[type, loop, p, ← mkFun k test.proof] }

def instanceTest? (claim : Expr) : MetaM (Option Test) := do
  let some inst ← runnableInstance? (call ``Decidable #[claim]) | return none
  return some ⟨call ``Decidable.decide #[claim, inst], call ``Reflects.of_instance #[claim, inst]⟩

/-- For `_ ∈ collection`: the loop over a list, a multiset or a finset. -/
def elementsLoop? (c : Compiler) (claim : Expr) : CompileM (Option Loop) := do
  let_expr Membership.mem type container _ collection _ := claim | return none
  let over (lemma : Name) (collection : Expr) := withDefault do
    let value ← withReducibleAndInstances (c.value collection)
    let proof := call lemma #[type, collection, value.term, ← value.proof]
    let isMember := (← inferType proof).appArg!.beta #[claim.appArg!]
    if ← isDefEq claim isMember then some <$> Loop.of proof else pure none
  match (← unfoldUntil container [`Multiset]).getAppFn with
  | .const ``List _ => over ``Sweeps.list collection
  | .const `Multiset _ => over ``Sweeps.bag collection
  | .const `Finset _ => over ``Sweeps.bag (← mkAppM `Finset.val #[collection])
  | _ => return none

/-- The loop over a collection, also one that merely has a decidable bounded quantifier. -/
private def collectionLoop? (c : Compiler) (x claim : Expr) : CompileM (Option Loop) := do
  if let some loop ← elementsLoop? c claim then return loop
  let_expr Membership.mem type _ _ collection _ := claim | return none
  let value ← c.value collection
  let member := claim.appFn!.appFn!
  let (p, q) := (← mkFun x claim, ← mkFun x (mkApp2 member value.term x))
  let some loop ← viaTest type q (instanceTest? ·) | return none
  let same ← mkAppM ``iff_of_eq #[← mkCongrFun (← mkCongrArg member (← value.proof)) x]
  let proof := call ``Sweeps.of_iff #[type, loop.loop, p, q, ← mkFun x same, loop.proof]
  return some { loop with proof }

private def betweenLoop (c : Compiler) (low high : Expr) : CompileM Loop := do
  let (from', to') := (← c.value low, ← c.value high)
  Loop.of (call ``Sweeps.between #[low, from'.term, high, to'.term, ← from'.proof, ← to'.proof])

/-- The loop over the elements of a list or vector, which satisfy `p`. -/
private def elementLoop? (c : Compiler) (type p : Expr) : CompileM (Option Loop) :=
  withReader ({ · with maySearch := false }) <| viaTest type p fun claim =>
    try some <$> c.test claim catch _ => pure none

/-- What the facts of the form `∀ i, _` say of `element i`, whatever `i` is. -/
private def elementFacts (scope : Scope) (arity : Nat) (element : Array Expr → MetaM (Option Expr))
    (type : Expr) : MetaM (Array Fact) :=
  scope.facts.filterMapM fun fact => forallBoundedTelescope fact.claim arity fun ys body => do
    unless ys.size == arity do return none
    let some element ← element ys | return none
    let p := Expr.lam `a type (← kabstract body element) .default
    unless scope.isGiven p && !p.hasAnyFVar (ys.contains <| .fvar ·) do return none
    return some ⟨p, fact.proof⟩

/-- Joins such facts into one property, and its proof for the element that `ys` select. -/
private def joinElementFacts (facts : Array Fact) (type element : Expr) (ys : Array Expr) :
    MetaM (Expr × Expr) := do
  let join (x : Expr) := facts.foldl (init := ⟨.const ``True [], .const ``True.intro []⟩)
    fun all fact => conjoin ⟨fact.claim.beta #[x], mkAppN fact.proof ys⟩ all
  let p ← withLocalDeclD `a type fun a => mkFun a (join a).claim
  return (p, ← mkLambdaFVars ys (join element).proof)

private def listCover? (c : Compiler) (scope : Scope) (type : Expr) : CompileM (Option Cover) := do
  let l := scope.x
  let wrappers := [``Quot.mk, ``Array.mk, `Multiset.ofList, `Finset.mk]
  let isList (e : Expr) : MetaM Bool := do
    let rec core : Nat → Expr → Bool
      | 0, _ => false
      | n + 1, e => e == l ||
        e.getAppArgs.any (core n) && wrappers.any e.isAppOf
    return core 4 e
  let limits := (← scope.inequalities).filter (scope.isGiven ·.right)
  let some length ← limits.findM? fun limit => pure
    ([``List.length, ``Array.size, `Multiset.card, `Finset.card].any limit.left.isAppOf) <&&>
      isList limit.left.appArg! | return none
  let weighed ← limits.findSomeM? fun { left, right, proof, .. } => do
    unless left.isAppOf ``List.sum || left.isAppOf `Multiset.sum do return none
    let items := left.appArg!
    if ← isList items then
      return some (.lam `x natType (.bvar 0) .default, right, call ``sum_self_le #[l, right, proof])
    unless items.isAppOf ``List.map || items.isAppOf `Multiset.map do return none
    let weight := items.appFn!.appArg!
    return if (← isList items.appArg!) && scope.isGiven weight then (weight, right, proof) else none
  let (weight, budget, light) : Expr × Expr × Expr :=
    weighed.getD (.lam `x type (mkNatLit 0) .default, mkNatLit 0, call ``sum_zero_le #[type, l])
  let mut facts ← elementFacts scope 2 (type := type) fun ys => do
    let_expr Membership.mem _ _ _ collection a := ← inferType ys[1]! | return none
    return if a == ys[0]! && (← isList collection) then some a else none
  if weighed.isSome then
    let p := Expr.lam `a type (mkNatLE (weight.beta #[.bvar 0]) budget) .default
    facts := facts.push ⟨p, call ``weight_le #[type, weight, l, budget, light]⟩
  let (p, members) ← withLocalDeclD `a type fun a => do
    withLocalDeclD `h (← mkAppM ``Membership.mem #[l, a]) fun h =>
      joinElementFacts facts type a #[a, h]
  let some elements ← elementLoop? c type p | return none
  let order := Expr.lam `a natType (.lam `b natType (isTrue (call ``Nat.ble #[.bvar 1, .bvar 0]))
    .default) .default
  let (before, sorted) :=
    match scope.facts.find? (·.claim == mkApp3 (.const ``List.Pairwise [0]) natType order l) with
    | some fact => (Expr.const ``Nat.ble [], fact.proof)
    | none => (.lam `a type (.lam `b type trueTest .default) .default,
      call ``pairwise_true #[type, l])
  let proof := call ``Sweeps.lists
    #[type, elements.loop, p, weight, before, length.right, budget, elements.proof]
  let claim ← Core.betaReduce ((← inferType proof).appArg!.beta #[l])
  let rec assemble (claim : Expr) : List Expr → Expr
    | [] => claim
    | [last] => last
    | first :: rest =>
      call ``And.intro #[claim.appFn!.appArg!, claim.appArg!, first, assemble claim.appArg! rest]
  return some { ← Loop.of proof with
    fact := ⟨claim, assemble claim [length.proof, light, sorted, members]⟩ }

private def vectorCover? (c : Compiler) (scope : Scope) (domain type : Expr) :
    CompileM (Option Cover) := do
  let_expr Fin n := ← whnfD domain | return none
  if type.hasLooseBVars then return none
  let facts ← elementFacts scope 1 (type := type) fun ys => do
    return if ← isDefEq (← inferType ys[0]!) domain then some (.app scope.x ys[0]!) else none
  let (p, proof) ← withLocalDeclD `i domain fun i =>
    joinElementFacts facts type (.app scope.x i) #[i]
  let some elements ← elementLoop? c type p | return none
  let claim ← withLocalDeclD `i domain fun i => mkPi i (p.beta #[.app scope.x i])
  let loop ← Loop.of (call ``Sweeps.vectors #[type, elements.loop, p, n, elements.proof])
  return some { loop with fact := ⟨claim, proof⟩ }

/-- The loop over a range of numbers, lists or vectors that the facts confine `x` to. -/
private def rangeCover? (c : Compiler) (scope : Scope) : CompileM (Option Cover) := do
  let x := scope.x
  let type ← whnfD scope.type
  if let .forallE _ domain codomain _ := type then return ← vectorCover? c scope domain codomain
  match_expr type with
  | Nat =>
    let some (low, high) ← scope.interval? | return none
    let below := mkApp4 (.const ``LT.lt [0]) natType (.const ``instLTNat []) x high.value
    let fact := conjoin ⟨mkNatLE low.value x, low.proof⟩ ⟨below, high.proof⟩
    return some { ← betweenLoop c low.value high.value with fact }
  | Int =>
    let some high ← scope.deduceLimit? true | return none
    let some low ← scope.deduceLimit? false | return none
    let (from', to') := (← c.value low.value, ← c.value high.value)
    let loop ← Loop.of <| call ``Sweeps.integers
      #[low.value, from'.term, high.value, to'.term, ← from'.proof, ← to'.proof]
    let fact := conjoin ⟨mkIntLE low.value x, low.proof⟩ ⟨mkIntLE x high.value, high.proof⟩
    return some { loop with fact }
  | List element => listCover? c scope element
  | _ => return none

/-- The loop over a whole type, by its `Fintype` instance. -/
def typeCover? (scope : Scope) : CompileM (Option Cover) := do
  withLocalDeclD `k (← mkArrow scope.type boolType) fun k => do
    let claim ← withLocalDeclD `x scope.type fun x => mkPi x (isTrue (.app k x))
    let some test ← instanceTest? claim | return none
    let loop ← mkFun k test.test
    return some { loop, proof := call ``Sweeps.everything #[scope.type, loop, ← mkFun k test.proof]
                  fact := ⟨.const ``True [], .const ``True.intro []⟩ }

mutual

/-- The loop over exactly the values of `x` that satisfy `claim`. -/
partial def exactLoop? (c : Compiler) (x claim : Expr) : CompileM (Option Loop) := do
  let type ← inferType x
  let claim ← normalize claim
  let mentions (e : Expr) := e.containsFVar x.fvarId!
  let via (other iff : Expr) (loop : Loop) : CompileM Loop := do
    return { loop with proof := call ``Sweeps.of_iff <|
      #[type, loop.loop, ← mkFun x claim, ← mkFun x other, ← mkFun x iff, loop.proof] }
  let restrict (p q : Expr) : CompileM (Option Loop) := do
    let some loop ← exactLoop? c x p | return none
    let test ← c.test q
    Loop.of <| call ``Sweeps.filter #[type, loop.loop, ← mkFun x p, ← mkFun x q,
      ← mkFun x test.test, loop.proof, ← mkFun x test.proof]
  match_expr claim with
  | False => Loop.of (call ``Sweeps.nothing #[type])
  | Eq _ a b =>
    let (other, flipped) := if a == x then (b, false) else (a, true)
    unless (a == x || b == x) && !mentions other do return none
    let value ← c.value other
    let loop ← Loop.of (call ``Sweeps.single #[type, other, value.term, ← value.proof])
    unless flipped do return some loop
    some <$> via (← mkEq x other) (mkApp3 (.const ``eq_comm [1]) type other x) loop
  | Or p q =>
    let some left ← exactLoop? c x p | return none
    let some right ← exactLoop? c x q | return none
    return some <| ← Loop.of <| call ``Sweeps.or
      #[type, left.loop, right.loop, ← mkFun x p, ← mkFun x q, left.proof, right.proof]
  | And p q =>
    if !mentions p then
      let some loop ← exactLoop? c x q | return none
      let test ← c.test p
      return some <| ← Loop.of <| call ``Sweeps.guard
        #[type, loop.loop, ← mkFun x q, test.test, p, test.proof, loop.proof]
    if let some loop ← restrict p q then return some loop
    (← restrict q p).mapM (via (mkAnd q p) (call ``and_comm #[p, q]))
  | Exists inner predicate => imageLoop? c x inner predicate
  | Membership.mem _ _ _ collection element =>
    unless element == x && !mentions collection do return none
    if let some rule ← rewriteMembership? claim then
      if let some loop ← exactLoop? c x rule.claim then return ← via rule.claim rule.proof loop
    if ← isOpaque type then return none
    collectionLoop? c x claim
  | _ =>
    if claim.isEq then return none
    let some limit := (← Fact.inequalities ⟨claim, claim⟩)[0]? | return none
    unless limit.left == x && !mentions limit.right do return none
    let high := if limit.strict.isSome then limit.right else call ``Nat.succ #[limit.right]
    let iff := call (if limit.strict.isSome then ``lt_iff_between else ``le_iff_between)
      #[x, limit.right]
    via (← inferType iff).appArg! iff (← betweenLoop c (mkRawNatLit 0) high)

/-- The loop over the `x` for which some `a : inner` satisfies `predicate`. -/
partial def imageLoop? (c : Compiler) (x inner predicate : Expr) : CompileM (Option Loop) := do
  if ← isProp inner then return none
  withLocalDeclD `a inner fun a => do
    let related := predicate.beta #[a]
    let some (cover, needed) ← withLocalDeclD `h related fun h => do
        let scope := { x := a, type := inner, facts := ← splitFact related h, later := #[x, h] }
        (← cover? c scope).mapM fun cover =>
          return (cover, ← mkLambdaFVars #[a, x, h] cover.fact.proof)
      | return none
    assuming cover.fact.claim fun known => do
      let some each ← exactLoop? c x related | return none
      Loop.of <| call ``Sweeps.bind #[inner, ← inferType x, cover.loop, ← mkFun a cover.fact.claim,
        ← mkFun a each.loop, ← mkLambdaFVars #[a, x] related, cover.proof, needed,
        ← mkLambdaFVars #[a, known] each.proof]

/-- A loop that reaches every value of the variable that the facts allow. -/
partial def cover? (c : Compiler) (scope : Scope) : CompileM (Option Cover) := do
  let usable := scope.facts.filter fun fact =>
    scope.isVisible fact.claim && fact.claim.containsFVar scope.x.fvarId!
  let byHead (head : Name) := usable.filter (·.claim.isAppOf head)
  for fact in [``Eq, ``Membership.mem, ``Or, ``Exists].toArray.flatMap byHead do
    if let some loop ← exactLoop? c scope.x fact.claim then return some { loop with fact }
  rangeCover? c scope

end

end LeanOracle.Tactic
