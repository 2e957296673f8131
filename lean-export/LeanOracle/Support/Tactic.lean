module

public import LeanOracle.Support.Fusion
public import LeanOracle.Support.Tactic.Refutation
public meta import LeanOracle.Support.Tactic.Entries
public meta import LeanOracle.Support.Tactic.Private

/-! # The tactics and commands of lemma files -/

public meta section

namespace LeanOracle.Tactic

open Lean Meta Elab

/-- Proves a statement whose variables are all bounded, by having the kernel try every case. -/
elab "decide_finite" aids:(aids)? : tactic => do
  let context ← readAids aids
  Tactic.closeMainGoalUsing `decide_finite fun goal _ => closing goal (proveByTest context ·)

/-- Runs `declare` on the full name for `id`. In a module it is private, for `import all`. -/
private def declaring (id : Ident) (declare : Name → TermElabM Unit) : Command.CommandElabM Unit :=
  Command.liftTermElabM <| withoutExporting <| withOptions (Elab.async.set · false) do
    let env ← getEnv
    let name := (← getCurrNamespace) ++ id.getId
    let name := if env.header.isModule then mkPrivateName env name else name
    withDeclNameForAuxNaming name (declare name)

private def closedTerm (term : Term) : TermElabM Expr := do
  instantiateMVars (← Term.withoutErrToSorry (Term.elabTermAndSynthesize term none))

private def digitsOf (rows : Array (TSyntax `num)) : String :=
  String.join (rows.toList.map fun row => String.ofList (row.raw[0].getAtomVal.toList.drop 2))

/-- Has the kernel check a table of a recursive function's values against its definition. -/
elab "checked_table " id:ident " for " function:term:max aids:(aids)? " := " "[" rows:num,* "]" :
    command => declaring id fun name => do
  declareTable (← readAids aids) name (← closedTerm function) (digitsOf rows)

/-- Has the kernel check a table of a game's Grundy values against the mex rule. -/
elab "checked_game " id:ident " for " game:term:max aids:(aids)? " := " "[" rows:num,* "]" :
    command => declaring id fun name => do
  declareTable (← readAids aids) name (← gameFunction (← closedTerm game)) (digitsOf rows)

/-- Proves that a relation between games holds exactly when their Grundy values are equal. -/
elab "sprague_grundy " id:ident " for " relation:ident : command => declaring id fun name => do
  let value ← proveGameRule (← realizeGlobalConstNoOverloadWithInfo relation)
  addDecl (.thmDecl { name, levelParams := [], type := ← inferType value, value })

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
