module

public meta import LeanOracle.Editor.Suggest
public import LeanOracle.Support.Prover

/-! The tactic and the command that give the whole verdict. -/

public meta section

namespace LeanOracle.Editor

open Lean Meta Elab Export

register_option leanOracle.budget : Nat := {
  defValue := 1000
  descr := "how long `oracle` and `#oracle` search, in milliseconds of work" }

/-- In milliseconds. Whoever asks for a verdict will wait longer than whoever is typing. -/
private def timeForEdits : Nat := 10000

/-- Gives the verdict on `target` under all that is in scope. Edits go before `command`. -/
private def report (ref command : Syntax) (target : Expr) : TermElabM Unit := do
  let statement? ← closeOver target
  if statement?.any (·.hasSyntheticSorry) then throwAbortTerm
  let context : ContextInfo := { ← CommandContextInfo.save with parentDecl? := ← Term.getDeclName? }
  let found ← Goal.toFound { stx := ref, context, statement? } (← getFileMap)
  let options := #[s!"--budget={leanOracle.budget.get (← getOptions)}e-3", "--explain"]
  let answer ← search found options
  let edits ← edits command ref (← getInfoTrees).toArray found answer options timeForEdits
  logAt ref (← message ref answer edits) (if answer.isAlarming then .warning else .information)

/-- Searches for a counterexample to the goal, and says what was found. The goal stays as it is. -/
elab ref:"oracle" : tactic => Tactic.withMainContext do
  report ref .missing (← Tactic.getMainTarget)

/-- Searches for a counterexample to a proposition, or to the statement of a theorem. -/
elab ref:"#oracle " term:term : command => do
  let command ← getRef
  withoutModifyingEnv <| Command.runTermElabM fun _ => Term.withDeclName `_example do
    let e ← if term.raw.isIdent then Term.elabTermAndSynthesize (← `(@$term)) none
      else Term.elabTermAndSynthesize term none
    let type ← instantiateMVars (← inferType e)
    if ← isProp e then report ref command e
    else if ← isProp type then report ref command type
    else if let some statement := wantedStatement? type then report ref command statement
    else throwErrorAt term "expected a proposition or a theorem, but this has type{indentExpr type}"

end LeanOracle.Editor
