module

public import LeanOracle.Support.Tactic.Test

/-!
# Running a test in the kernel

The kernel keeps every term that it meets until a declaration is done. A long loop is therefore cut
into slices, each a lemma of its own, which keeps memory flat.
-/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- The allocations, as Lean counts them in heartbeats, that one slice should take. Ten times as
many make each step twice as slow, as the kernel's tables outgrow the processor's cache. -/
private def sliceCost : Nat := 300000

/-- A loop body that may run more often than this is itself cut up. -/
private def heavy : Nat := 3000

/-- An argument that a recursion builds up stays unevaluated to its end, far deeper than Lean's
usual limit allows. A trial and the lemma file must have the same one. -/
private def kernelDepth : Nat := 32768

/-- A lemma checked now rather than later, and what that cost. It counts for nothing against the
limit on the whole proof, but is itself subject to that limit. -/
def checkLemma (type value : Expr) : MetaM (Expr × Nat) := do
  let before ← IO.getNumHeartbeats
  -- The kernel takes its limit from the option, and counts from the start of the thread.
  let allowed := (← readThe Core.Context).maxHeartbeats
  let limit := if allowed == 0 then 0 else (before + allowed) / 1000 + 1
  let options (o : Options) := maxRecDepth.set
    (maxHeartbeats.set (Elab.async.set o false) limit) (max (maxRecDepth.get o) kernelDepth)
  let name ← withCurrHeartbeats <| withOptions options <|
    withoutExporting (mkAuxLemma [] type value (cache := false))
  let cost := (← IO.getNumHeartbeats) - before
  IO.setNumHeartbeats before
  return (.const name [], cost)

/-- No limit ends this, so it is for terms that are known to be cheap. -/
def kernelValue (e : Expr) : MetaM Expr := do
  ofExceptKernelException (Kernel.whnf (← getEnv) (← getLCtx) e)

def kernelNat? (e : Expr) : MetaM (Option Nat) := do
  if e.hasLooseBVars then return none
  let value ← kernelValue e
  return if value.isConstOf ``Nat.zero then some 0 else value.rawNatLit?

/-- The error for a test that fails. -/
def falseMessage : String := "the kernel evaluates it to false"

def stuckMessage : String := "the kernel cannot finish evaluating it"

/-- A proof of `test = true`, for any test that the kernel finds true. -/
def evaluation : Expr := mkApp2 (.const ``eagerReduce [0]) (isTrue trueTest)
  (mkApp2 (.const ``Eq.refl [1]) boolType trueTest)

/-- Proves `test = true` in one piece. -/
def runTest (test : Expr) : MetaM (Expr × Nat) := do
  try checkLemma (isTrue test) evaluation
  catch error =>
    -- The kernel's own message would print the whole test.
    if error.isRuntime || error.isInterrupt then throw error
    let opposite ← observing? (checkLemma (isTrue (call ``negate #[test])) evaluation)
    throwError (if opposite.isSome then falseMessage else stuckMessage)

/-- Whether the kernel may get stuck in `test` when its result is `result`. A search among
infinitely many values can end only by finding one. -/
partial def mayStall (result : Bool) (test : Expr) : Bool :=
  let isSearch (e : Expr) := e.isAppOfArity ``undecided 1 && e.appArg!.isForall
  let isUnplanned (e : Expr) :=
    ((e.app1? ``undecided).bind (·.eq?)).any fun (type, _) => type.hasFVar || type.hasLooseBVars
  -- The member that `Nat.nth` asks for may lie far out, or not exist.
  let isOpenEnded (e : Expr) := e.isAppOfArity ``firstFrom 4 && (e.getArg! 1).isAppOf `Nat.nth
  let anyway (e : Expr) :=
    (e.find? fun part => isSearch part || isOpenEnded part || isUnplanned part).isSome
  if !anyway test then false else
  match test.getAppFn.constName?, test.getAppArgs with
  | ``both, #[a, b] =>
    if isSearch b then result || mayStall result a
    else (if result then mayStall true a else anyway a) || mayStall result b
  | ``either, #[a, b] => (if result then anyway a else mayStall false a) || mayStall result b
  | ``implies, #[a, b] => (if result then anyway a else mayStall true a) || mayStall result b
  | ``negate, #[a] => mayStall (!result) a
  | _, arguments =>
    if test.isLambda then mayStall result test.bindingBody!
    else if arguments.back?.any (·.isLambda) then
      arguments.pop.any anyway || mayStall result arguments.back!
    else true

/-- The next size of a slice, after one of `size` took `cost`. -/
def nextSize (size cost : Nat) : Nat := max 1 (min (4 * size) (size * sliceCost / (cost + 1)))

/-- A rough count of the cases that `test` runs through. -/
private partial def weight (test : Expr) : MetaM Nat := do
  let count (e : Expr) (otherwise : Nat) : MetaM Nat := return (← kernelNat? e).getD otherwise
  match test with
  | .lam _ _ body _ => weight body
  | _ => match_expr test with
    | both a b => return max (← weight a) (← weight b)
    | implies _ rest => weight rest
    | negate inner => weight inner
    | allBetween low high k => return ((← count high 30) - (← count low 0)) * (← weight k)
    | allIntegers _ high k =>
      return (2 * (← count (call ``Int.natAbs #[high]) 10) + 1) * (← weight k)
    | allLists _ _ _ length _ budget k =>
      return 2 ^ min 40 ((← count length 3) + (← count budget 3)) * (← weight k)
    | allVectors _ _ n k => return 6 ^ min 20 (← count n 3) * (← weight k)
    | _ => return 1

mutual

/-- Proves `test = true`, which has no variables. -/
partial def settle (test : Expr) : MetaM Expr := do
  let test := test.headBeta
  let whole := do return (← runTest test).1
  let unrolled (lemma : Expr) : MetaM Expr := do
    return .app lemma
      (← settle (← Core.betaReduce (← inferType lemma).bindingDomain!.appFn!.appArg!))
  if (← weight test) ≤ 4 then return ← whole
  match_expr test with
  | both a b => return call ``both_intro #[a, b, ← settle a, ← settle b]
  | implies guard rest =>
    if (← kernelValue guard) != trueTest then whole
    else return call ``implies_intro #[guard, rest, ← settle rest]
  | negate inner => match_expr inner with
    | negate a => return call ``negate_negate_intro #[a, ← settle a]
    | implies a b =>
      return call ``negate_implies_intro #[a, b, ← settle a, ← settle (call ``negate #[b])]
    | _ => whole
  | allBetween low high k =>
    let (some first, some last) := (← kernelNat? low, ← kernelNat? high) | whole
    if last ≤ first then return ← whole
    let same (e : Expr) (n : Nat) := do return (← runTest (call ``Nat.beq #[e, mkRawNatLit n])).1
    return call ``allBetween_congr #[low, mkRawNatLit first, high, mkRawNatLit last, k,
      ← same low first, ← same high last, (← settleBetween first last k 1).1]
  | allIntegers low high k => unrolled (call ``allIntegers_intro #[low, high, k])
  | allLists type size before length elements budget k =>
    let some (n + 1) ← kernelNat? length | whole
    if (← weight test) ≤ 200 then return ← whole
    unrolled (call ``allLists_succ #[type, size, before, mkRawNatLit n, elements, budget, k])
  | allVectors type elements length k =>
    let some (n + 1) ← kernelNat? length | whole
    if (← weight test) ≤ 200 then return ← whole
    unrolled (call ``allVectors_succ #[type, elements, mkRawNatLit n, k])
  | _ => whole

/-- Halves the range until a part is no longer than `size`, which adapts to what the parts cost. -/
partial def settleBetween (low high : Nat) (k : Expr) (size : Nat) : MetaM (Expr × Nat) := do
  let (first, last) := (mkRawNatLit low, mkRawNatLit high)
  if high = low + 1 then
    let body := k.beta #[first]
    let limit := if body.find? (fun e => e.isConstOf ``allLists || e.isConstOf ``allVectors)
      |>.isSome then 200 else heavy
    if limit < (← weight body) then return (call ``allBetween_single #[first, k, ← settle body], 1)
  if high - low ≤ size then
    let (proof, cost) ← runTest (call ``allBetween #[first, last, k])
    return (proof, nextSize (high - low) cost)
  let middle := (low + high) / 2
  let (left, size) ← settleBetween low middle k size
  let (right, size) ← settleBetween middle high k size
  return (call ``allBetween_split #[first, mkRawNatLit middle, last, k, left, right], size)

end

/-- Proves `claim`, which has no variables, by running its test. -/
def proveCompiled (claim : Expr) (compiled : Test) : MetaM Expr := do
  let proof := call ``Reflects.holds #[compiled.test, claim, compiled.proof, ← settle compiled.test]
  return (← checkLemma claim proof).1

def proveByTest (context : Context) (claim : Expr) : MetaM Expr := do
  proveCompiled claim (← (test (← tidy claim)).start context).1

end LeanOracle.Tactic
