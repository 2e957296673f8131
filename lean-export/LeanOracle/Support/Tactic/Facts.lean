module

public import LeanOracle.Support.Tactic.Basic

/-! # What the hypotheses of a quantifier say about its variable -/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- The variable `x`, with what may be assumed of it. -/
structure Scope where
  x : Expr
  type : Expr
  facts : Array Fact
  /-- Variables and hypotheses that are bound after `x`, which a loop cannot mention. -/
  later : Array Expr

def Scope.isVisible (scope : Scope) (e : Expr) : Bool :=
  !e.hasAnyFVar fun id => scope.later.contains (.fvar id)

/-- Whether `e` is known before the loop over `x` starts. -/
def Scope.isGiven (scope : Scope) (e : Expr) : Bool :=
  scope.isVisible e && !e.containsFVar scope.x.fvarId!

def choose (type predicate proof : Expr) : MetaM (Expr × Expr) := do
  let level ← getLevel type
  return (mkApp3 (.const ``Classical.choose [level]) type predicate proof,
    mkApp3 (.const ``Classical.choose_spec [level]) type predicate proof)

/-- The conjuncts of `claim`. -/
partial def splitFact (claim proof : Expr) : MetaM (Array Fact) := do
  let claim ← normalize claim
  match_expr claim with
  | And p q =>
    return (← splitFact p (call ``And.left #[p, q, proof])) ++
      (← splitFact q (call ``And.right #[p, q, proof]))
  | Exists type predicate =>
    let (witness, holds) ← choose type predicate proof
    return #[⟨claim, proof⟩] ++ (← splitFact (predicate.beta #[witness]) holds)
  | _ =>
    if claim.getAppNumArgs == 4 && claim.appFn!.appArg!.isAppOf `abs then
      if let some rule ← [`abs_le, `abs_lt].findSomeM? (rewrite? · claim) then
        return ← splitFact rule.claim (call ``Iff.mp #[claim, rule.claim, rule.proof, proof])
    return #[⟨claim, proof⟩]

/-- Opens `body`, the rest of a `∀ x`. `k` also gets the conclusion. -/
partial def withScope {α : Type} [Inhabited α] (x body : Expr) (k : Scope → Expr → CompileM α) :
    CompileM α := do
  go { x, type := ← inferType x, facts := #[], later := #[] } body
where
  go (scope : Scope) (body : Expr) : CompileM α := do
    let body ← if body.isForall then pure body else normalize body
    let body := body.not?.elim body (.forallE `h · (.const ``False []) .default)
    let .forallE name type rest info := body | k scope body
    withLocalDecl name info type fun y => do
      let facts ← if ← isProp type then splitFact type y else pure #[]
      go { scope with facts := scope.facts ++ facts, later := scope.later.push y }
        (rest.instantiate1 y)

/-- An inequality or equation, read as `left ≤ right`. -/
structure Inequality where
  left : Expr
  right : Expr
  proof : Expr
  strict : Option Expr := none

def Fact.inequalities (fact : Fact) : MetaM (Array Inequality) := do
  match_expr fact.claim with
  | LE.le type inst left right =>
    unless ← isNat type <&&> isUsual inst (.const ``instLENat []) do return #[]
    return #[{ left, right, proof := fact.proof }]
  | LT.lt type inst left right =>
    unless ← isNat type <&&> isUsual inst (.const ``instLTNat []) do return #[]
    let proof := call ``Nat.le_of_lt #[left, right, fact.proof]
    return #[{ left, right, proof, strict := fact.proof }]
  | Eq type a b =>
    unless ← isNat type do return #[]
    return #[{ left := a, right := b, proof := call ``Nat.le_of_eq #[a, b, fact.proof] },
      { left := b, right := a, proof := call ``Nat.le_of_eq #[b, a, ← mkEqSymm fact.proof] }]
  | _ => return #[]

def Scope.inequalities (scope : Scope) : MetaM (Array Inequality) :=
  scope.facts.flatMapM (·.inequalities)

/-- A limit on a variable, with the proof that it is one. -/
structure Limit where
  value : Expr
  proof : Expr

/-- The sides of a comparison between numbers, with their type. -/
private def sides? (claim : Expr) : Option (Expr × Expr × Expr) := do
  guard (claim.isAppOfArity ``LE.le 4 || claim.isAppOfArity ``LT.lt 4 || claim.isEq)
  let type := claim.getArg! 0
  guard (type == natType || type.isConstOf ``Int)
  return (type, claim.appFn!.appArg!, claim.appArg!)

/-- Facts such as `x ≤ x * x`, for the powers of `x` in `e`, which `omega` cannot find. -/
private def growthFacts (x e : Expr) : MetaM (Array Expr) := do
  let mut facts := #[]
  if (e.find? fun t => t.isAppOfArity ``HMul.hMul 6 && t.appArg! == x).isSome then
    facts := facts.push (call ``Nat.le_mul_self #[x])
  if let some power := e.find? fun t =>
      t.isAppOfArity ``HPow.hPow 6 && t.containsFVar x.fvarId! then
    let (base, exponent) := (power.appFn!.appArg!, power.appArg!)
    if base == x && exponent.nat?.any (· != 0) then
      let positive ← mkDecideProof (mkNot (mkNatEq exponent (mkNatLit 0)))
      facts := facts.push (call ``Nat.le_self_pow #[exponent, positive, x])
    if exponent == x && base.nat?.any (1 < ·) then
      let large ← mkDecideProof (← mkLT (mkNatLit 1) base)
      facts := facts.push (call ``Nat.lt_pow_self #[x, base, large])
  return facts

/-- Proves `claim` from `facts` alone. `omega` would draw other variables and hypotheses into its
proof, which is then used where they are gone. -/
private def byOmega (claim : Expr) (facts : Array Expr) : MetaM Expr := do
  let goal ← mkArrowN (← facts.mapM inferType) claim
  let needed ← (collectFVars {} goal).addDependencies
  let xs := (← getLCtx).getFVars.filter (needed.fvarSet.contains ·.fvarId!)
  let closed ← mkForallFVars xs goal
  let proof ← withLCtx {} #[] (Bridge.prove closed #[] `(tactic| (intros; omega)))
  return mkAppN proof (xs ++ facts)

/-- The first side of a comparison, or its negation, that `omega` proves to limit `x`. -/
def Scope.deduceLimit? (scope : Scope) (isUpper : Bool) : MetaM (Option Limit) := withDefault do
  let arithmetic := scope.facts.filter (sides? ·.claim |>.isSome)
  let (own, others) := arithmetic.partition (·.claim.containsFVar scope.x.fvarId!)
  if own.isEmpty then return none
  let onNat ← isNat scope.type
  let mut facts ← arithmetic.mapM fun fact => mkExpectedTypeHint fact.proof fact.claim
  let mut candidates := #[]
  for fact in own ++ others do
    let some (type, left, right) := sides? fact.claim | continue
    if onNat then facts := facts ++ (← growthFacts scope.x fact.claim)
    for side in #[right, left].filter scope.isGiven do
      if onNat then
        candidates := candidates.push (if type == natType then side else call ``Int.toNat #[side])
      else
        let side := if type == natType then
            mkApp3 (.const ``Nat.cast [0]) Int.mkType (.const ``instNatCastInt []) side
          else side
        candidates := candidates ++ #[side, mkIntNeg side]
  candidates.toList.eraseDups.findSomeM? fun value => observing? do
    let claim ← if isUpper then mkLE scope.x value else mkLE value scope.x
    return { value, proof := ← byOmega claim facts }

/-- `low ≤ x` and `x < high`, for a natural number. -/
def Scope.interval? (scope : Scope) : MetaM (Option (Limit × Limit)) := do
  let x := scope.x
  let succ (e : Expr) := call ``Nat.succ #[e]
  let mut low : Option Limit := none
  let mut high : Option Limit := none
  for { left, right, proof, strict } in ← scope.inequalities do
    if left == x && scope.isGiven right then
      let new : Limit := strict.elim ⟨succ right, call ``Nat.succ_le_succ #[x, right, proof]⟩
        (⟨right, ·⟩)
      high := some <| high.elim new fun old => ⟨call ``Nat.min #[old.value, new.value],
        call ``lt_min_of #[x, old.value, new.value, old.proof, new.proof]⟩
    if right == x && scope.isGiven left then
      low := some <| low.elim ⟨left, proof⟩ fun old => ⟨call ``Nat.max #[old.value, left],
        call ``max_le_of #[x, old.value, left, old.proof, proof]⟩
  if high.isNone then
    high := (← scope.deduceLimit? true).map fun limit =>
      ⟨succ limit.value, call ``Nat.succ_le_succ #[x, limit.value, limit.proof]⟩
  return high.map (low.getD ⟨mkRawNatLit 0, call ``Nat.zero_le #[x]⟩, ·)

end LeanOracle.Tactic
