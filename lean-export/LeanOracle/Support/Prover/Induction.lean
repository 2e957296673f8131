module

public import LeanOracle.Support.Prover.Attempt

/-! # Claims about a number that is too large to compute with -/

public section

namespace LeanOracle.Prover

open Lean Meta

private def natural? (e : Expr) : Option Nat :=
  if e.isAppOfArity ``OfNat.ofNat 3 && (e.getArg! 0).isConstOf ``Nat then e.nat? else none

/-- The numerals of `claim` that are at least `least`, from the smallest. -/
def largeNumerals (claim : Expr) (least : Nat) : MetaM (List Nat) := do
  let found ← IO.mkRef []
  claim.forEach fun e => do
    if let some n := (natural? e).filter (least ≤ ·) then found.modify (·.insert n)
  return (← found.get).mergeSort

/-- Proves `f 1000 = 4001` as a case of `∀ n, f (n + 1) = 4 * n + 5`, by induction. -/
def byInduction (goal : MVarId) : ProveM Bool := succeeds do
  let claim ← instantiateMVars (← goal.getType)
  let numerals@((base + 1) :: _) ← largeNumerals claim 32 | return false
  let line (n : Expr) (m : Nat) := mkNatAdd
    (if m / base == 1 then n else mkNatMul (mkNatLit (m / base)) n) (mkNatLit (m % base))
  let shape ← withLocalDeclsDND (numerals.toArray.map fun _ => (`m, Nat.mkType)) fun ms =>
    mkLambdaFVars ms (claim.replace fun e => do ms[← numerals.idxOf? (← natural? e)]?)
  check shape
  let general ← mkFreshExprSyntheticOpaqueMVar <| ← withLocalDeclD `n Nat.mkType fun n =>
    mkForallFVars #[n] (shape.beta (numerals.toArray.map (line n)))
  -- Each numeral is compared by itself, lest the kernel unfold the function that it is given to.
  let same ← numerals.foldlM (init := ← mkEqRefl shape) fun rest m => do
    mkCongr rest (← mkDecideProof (← mkEq (line (mkNatLit base) m) (mkNatLit m)))
  goal.assign (← mkEqMP same (.app general (mkNatLit base)))
  let rules ← listed ((← definitionsOf general.mvarId!).push ``List.range_succ)
  -- `simp` unfolds some recursions for ever, which no alternative after it would survive.
  closes general.mvarId!
    s!"intro n; induction n <;> first | grind {rules} | (simp {rules}; done) | simp_all {rules}"

end LeanOracle.Prover
