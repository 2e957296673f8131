module

public import LeanOracle.Support.Tactic.Refutation
public meta import LeanOracle.Support.Tactic.Private

/-! # What every lemma file needs -/

public meta section

namespace LeanOracle.Tactic

open Lean Meta Elab

/-- Proves a statement whose variables are all bounded, by having the kernel try every case. -/
elab "decide_finite" aids:(aids)? : tactic => do
  let context ← readAids aids
  Tactic.closeMainGoalUsing `decide_finite fun goal _ => closing goal (proveByTest context ·)

/-- Lets this file mention private definitions of the modules that it imports. -/
elab "reveal_private " ids:ident,+ : command => ids.getElems.forM fun id => do
  let aliases := privateAliases (← getEnv) id.getId
  if aliases.isEmpty then throwErrorAt id "there is no private definition `{id}`"
  Command.modifyScope fun scope => { scope with openDecls := aliases ++ scope.openDecls }

end LeanOracle.Tactic

namespace LeanOracle.Vectors

/-- A function on `Fin n`, by its values, where Mathlib's notation for that is not imported. -/
scoped macro "![" entries:term,* "]" : term => do
  entries.getElems.foldrM (fun entry rest => `(prepend $entry $rest)) (← `(Fin.elim0))

end LeanOracle.Vectors
