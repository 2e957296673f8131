module

public import LeanOracle.Support.Prover.Attempt

/-! # Handing a goal to the tactics of Lean, and of Mathlib where the user imports it -/

public section

namespace LeanOracle.Prover

open Lean Meta

/-- Theorems that turn a notion which rests on choice into one that the kernel can evaluate. -/
private def restatements : Array Name := #[`Nat.card_eq_fintype_card, `Fintype.card_subtype,
  `Set.ncard_eq_toFinset_card', `Matrix.inv_def,
  `Subarray.toList_eq, `mem_closure_iff]

/-- Definitions and theorems that `simp` does not use unasked, and that evaluate a closed term. -/
private def unfoldings : Array Name := #[`IsLeast, `IsGreatest, `upperBounds, `lowerBounds,
  `Monotone, `StrictMono, `Antitone, `StrictAnti, ``Function.Injective, ``Function.Surjective,
  `Set.subset_def, `Set.ext_iff, `Finset.sum_range_succ, `Finset.prod_range_succ,
  `Finset.sum_Icc_succ_top, `Finset.prod_Icc_succ_top, `Complex.ext_iff, `Matrix.det_fin_two,
  `Matrix.det_fin_three, `Matrix.mul_apply, `Fin.sum_univ_succ, `Fin.forall_fin_succ,
  `Nat.factorial_succ, `Real.logb, `Complex.norm_def, `Complex.normSq_apply]

/-- The tactics of the imported parts for Mathlib, which restate a notion for the kernel. -/
def computations (goal : MVarId) : ProveM (List String) := do
  let env ← getEnv
  let imported := ["to_elimination", "to_counts", "to_coefficients", "to_sequences",
    "to_finsets", "to_walks"].filter fun name => (Parser.runParserCategory env `tactic name).isOk
  if imported.isEmpty then return []
  let own ← listed (← (← definitionsOf goal).filterM (not <$> isRecursiveDefinition ·))
  return imported.map (s!"simp -failIfUnchanged only {own} <;> {·}")

/-- Ways to restate the goal, of which the first that makes progress is taken. -/
def simplifications (goal : MVarId) : ProveM (List String) := do
  let own ← (← definitionsOf goal).filterM fun name => not <$> isRecursiveDefinition name
  let all ← listed (own ++ unfoldings)
  return [s!"classical simp only {← listed restatements}", "simp only [← Matrix.ext_iff]",
    s!"norm_num {all}", s!"simp {all}"]

/-- The subterms of the goal that pass the test and have no bound variable, each once. -/
private def subterms (goal : MVarId) (test : Expr → Bool) : MetaM (Array Expr) := do
  let found ← IO.mkRef #[]
  for claim in ← propositionsOf goal do
    claim.forEach fun e => do
      if test e && !e.hasLooseBVars && !(← found.get).contains e then found.modify (·.push e)
  found.get

/-- Puts a variable in the place of each square root of a number, with all that there is to know of
it. Polynomial arithmetic can then do the rest. -/
private partial def withoutRoots (prove : MVarId → ProveM Bool) (goal : MVarId) : ProveM MVarId :=
  goal.withContext do
    let some root := (← subterms goal fun e => e.isAppOfArity `Real.sqrt 1 && !e.hasFVar)[0]?
      | return goal
    let square ← mkAppOptM `Real.sq_sqrt #[root.appArg!]
    let sign ← mkFreshExprSyntheticOpaqueMVar (← inferType square).bindingDomain!
    unless ← withLCtx {} #[] (prove sign.mvarId!) do return goal
    let facts := #[.app square sign, .app (mkConst `Real.sqrt_nonneg) root.appArg!]
    let goal ← facts.foldlM (init := goal) fun goal fact => return (← goal.note `root fact).2
    let (_, _, goal) ← goal.generalizeHyp #[{ expr := root }] (← hypothesesOf goal)
    withoutRoots prove goal

/-- `n` as a product of powers, of primes as far as a short search finds them. -/
private def factored (n : Nat) : String := Id.run do
  let mut (rest, factors) := (n, #[])
  for p in [2:1000] do
    let exponent := ((List.range n.log2).takeWhile fun e => rest % p ^ (e + 1) == 0).length
    if exponent > 0 then (rest, factors) := (rest / p ^ exponent, factors.push s!"{p} ^ {exponent}")
  return " * ".intercalate (factors.push s!"{rest}").toList

/-- Writes logarithms of numbers as sums of those of primes, between which only algebra is left. -/
private def byLogarithms (goal : MVarId) : ProveM Bool := succeeds do
  unless (← propositionsOf goal).any (·.getUsedConstants.contains `Real.log) do return false
  let expand := "simp -failIfUnchanged (disch := positivity) only \
    [Real.log_mul, Real.log_div, Real.log_inv, Real.log_pow, Real.log_sqrt, Real.log_one]"
  let some [goal] ← run? goal expand | return false
  let numbers := (← subterms goal (·.isAppOfArity `Real.log 1)).filterMap (·.appArg!.nat?)
  let rules := numbers.toList.map fun n =>
    s!"show Real.log {n} = Real.log ({factored n}) by norm_num"
  closes goal s!"simp -failIfUnchanged only [{", ".intercalate rules}]; {expand}; \
    first | ring1 | (field_simp <;> ring1)"

/-- Notes squares from which `nlinarith` can often put a polynomial inequality together. -/
private def withSquares (goal : MVarId) : MetaM MVarId := goal.withContext do
  let xs ← (← getLCtx).getFVars.filterM fun x =>
    return [`Real, ``Rat, ``Int].any (← inferType x).isConstOf
  let mut bases := #[]
  for x in xs.extract 0 3, rank in [0:3] do
    for y in xs.extract 0 rank do
      bases := bases ++ #[← mkSub x y, ← mkAdd x y]
    if xs.size == 1 then
      let [one, two] ← [1, 2].mapM (mkNumeral (← inferType x)) | continue
      for power in [x, ← mkMul x x] do
        for multiple in [power, ← mkMul two power] do
          bases := bases ++ #[← mkSub multiple one, ← mkAdd multiple one]
  bases.foldlM (init := goal) fun goal base =>
    return (← goal.note `square (← mkAppM `mul_self_nonneg #[base])).2

/-- Tries each tactic that could close the goal. `prove` is for goals on the side. -/
def finish (prove : MVarId → ProveM Bool) (goal : MVarId) : ProveM Bool := do
  let definitions ← definitionsOf goal
  let own ← listed definitions
  let unrolled ← (← definitions.filterM (isRecursiveDefinition ·)).toList.mapM fun name =>
    return s!"rw {← listed #[name]} <;> grind"
  let claims ← propositionsOf goal
  let isClosed := !claims.any (·.hasFVar)
  let hasRoot := claims.any (·.getUsedConstants.contains `Real.sqrt)
  ["infer_instance", "omega"].anyM (closes goal ·) <||>
    (pure isClosed <&&> closes goal "by_intervals" kernelWork) <||>
    byLogarithms goal <||>
    (pure hasRoot <&&> succeeds do
      let goal ← withoutRoots prove goal
      ["grind", "nlinarith", "field_simp <;> nlinarith"].anyM (closes goal ·)) <||>
    (unrolled ++ [s!"grind {own}", "ring", "linarith", "positivity", "field_simp <;> ring",
      "nlinarith"]).anyM (closes goal ·) <||>
    (pure isClosed <&&> ["decide +kernel", "decide_cbv", "cbv"].anyM (closes goal ·)) <||>
    (pure !isClosed <&&> succeeds do closes (← withSquares goal) "nlinarith") <||>
    [s!"simp_all {own}", "aesop"].anyM (closes goal ·)

end LeanOracle.Prover
