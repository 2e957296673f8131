import LeanOracle.Export.Claim
import LeanOracle.Export.Discover
import LeanOracle.Export.Game

/-! Exports one statement, with its name and place. -/

namespace LeanOracle.Export

open Lean Meta

/-- `Statement` in `src/export/statement.rs`. -/
structure Statement where
  name : String
  status : Status := .wanted
  restsOn : Option String := none
  question : Bool := false
  module : String
  line : Nat := 1
  column : Nat := 0
  doc : Option String := none
  text : String
  bridges : Array String
  claims : Array Claim
  /-- These two come from the programs for lemmas and for queries. -/
  «lemma» : Json := .null
  wording : Json := .null
  deriving ToJson

def exportStatement (module : Name) (found : Found) : ExportM Statement := withCurrHeartbeats do
  let name := reportedName found.name
  withTheReader Core.Context ({ · with currNamespace := name.getPrefix }) do
    let text ← tryCatchRuntimeEx
      (withWorkLimit statementWork do return (← ppExpr found.statement).pretty 100)
      fun _ => pure "(too large to print)"
    let claims ← match found.question with
      | some (.other reason) => startStatement *> pure (noClaims text (.unsupported reason))
      | _ => claimsOf text found.statement found.levelParams
    return {
      name := toString name, status := found.status, module := toString module, text, claims
      restsOn := found.restsOn, question := found.question.isSome, bridges := ← reachedBridges
      line := found.position.line, column := found.position.column
      doc := ← findSimpleDocString? (← getEnv) found.name }

end LeanOracle.Export
