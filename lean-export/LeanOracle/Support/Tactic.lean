module

public import LeanOracle.Support.Decide
public import LeanOracle.Support.Fusion
public meta import LeanOracle.Support.Tactic.Entries

/-! # The commands of the files that lemmas share -/

public meta section

namespace LeanOracle.Tactic

open Lean Meta Elab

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

end LeanOracle.Tactic
