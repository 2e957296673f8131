module

public import LeanOracle.Support.Prover.Reals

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
  `Matrix.det_fin_three, `Matrix.mul_apply, `Matrix.one_apply, `Fin.sum_univ_succ,
  `Fin.forall_fin_succ, `Nat.factorial_succ, `Real.logb, `Complex.norm_def, `Complex.normSq_apply]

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
  let definitions ← definitionsOf goal
  let own ← definitions.filterM (not <$> isRecursiveDefinition ·)
  let all ← listed (own ++ unfoldings)
  let claim ← instantiateMVars (← goal.getType)
  -- The kernel cannot run a recursion on real numbers, but at a numeral it can be written out.
  let isUnrolled := !claim.hasFVar && [`Real, `Complex].any claim.getUsedConstants.contains
  let steps ← (definitions.filter (isUnrolled && !own.contains ·)).toList.mapM fun name => do
    let step := s!"(rw {← listed #[name]}) <;> try norm_num {all}"
    return s!"(({step}); repeat' ({step}))"
  return [s!"classical simp only {← listed restatements}", "simp only [← Matrix.ext_iff]"] ++
    steps ++ [s!"norm_num {all}", s!"simp {all}"]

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
  ["infer_instance", "omega"].anyM (closes goal ·) <||>
    (pure isClosed <&&> (closes goal "norm_num" <||> closes goal "by_intervals" kernelWork)) <||>
    byLogarithms goal <||> byRadicals prove goal <||>
    (unrolled ++ [s!"grind {own}", "ring", "linarith", "positivity", "field_simp <;> ring",
      "nlinarith"]).anyM (closes goal ·) <||>
    (pure isClosed <&&> ["decide +kernel", "decide_cbv", "cbv"].anyM (closes goal ·)) <||>
    (pure !isClosed <&&> succeeds do closes (← withSquares goal) "nlinarith") <||>
    [s!"simp_all {own}", "aesop"].anyM (closes goal ·) <||>
    (pure isClosed <&&> closes goal "by_intervals at_precisions [512, 2048]" kernelWork)

end LeanOracle.Prover
