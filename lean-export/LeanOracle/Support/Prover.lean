module

public import LeanOracle.Support.Tactic.Refutation
public meta import LeanOracle.Support.Prover.Logic

/-! # The tactics for lemmas that take more than evaluation -/

public meta section

namespace LeanOracle.Prover

open Lean Meta Elab Tactic

/-- Values to try for the inner quantifiers. -/
syntax witnesses := &" trying " "[" term,* "]"

private def readContext (aids? : Option (TSyntax ``aids)) (terms? : Option (TSyntax ``witnesses)) :
    MetaM Context := do
  let compiler ← readAids aids?
  let hints := compiler.hints.map fun hint => (Syntax.mkNatLit hint).raw
  return { compiler, witnesses := (terms?.elim [] (·.raw[2].getSepArgs.toList)) ++ hints }

/-- Proves a statement by evaluating what the kernel can, and giving the rest to Lean's tactics. -/
elab "prove_by_parts" terms:(witnesses)? aids:(aids)? : tactic => do
  let context ← readContext aids terms
  closeMainGoalUsing `prove_by_parts fun goal _ => closing goal (proveClaim context)

/-- As `refute_at`, with the means of `prove_by_parts`. -/
elab "refute_by_parts " "[" values:argument,* "]" terms:(witnesses)? aids:(aids)? : tactic => do
  let context ← readContext aids terms
  closeMainGoalUsing `refute_by_parts fun goal _ => refute (proveClaim context) goal values

/-- The conclusion of a statement in one case, such as a finite model. Written out, its operations
would be those of the type's usual instances. -/
elab "conclusion_of% " statement:term:max " at " "[" values:argument,* "]" : term => do
  let claim ← instantiateMVars (← Term.withSynthesize (Term.elabType statement))
  conclusionAt claim (values.getElems.toList.map readArgument)

end LeanOracle.Prover
