import LeanOracle.Export.Claim
import LeanOracle.Export.Discover

/-! Exports one statement, whatever goes wrong on the way. -/

namespace LeanOracle.Export

open Lean Meta

private def unsupportedClaim (text reason : String) : Json :=
  let form := tagged "atom" #[toJson (Term.unsupported reason), .arr #[]]
  Json.mkObj [("variables", .arr #[]), ("hypotheses", .arr #[]), ("types", .arr #[]),
    ("conclusion", Json.mkObj [("text", text), ("form", form)])]

/-- Forgets what belongs to the last statement. Lean's caches would otherwise keep every term that
was ever unfolded. Instances are few, and costly to find again. -/
def startStatement : ExportM Unit := do
  modify ({ · with scope := {}, kinds := {}, representations := {}, unfolding := none })
  modifyThe Meta.State fun s => { s with cache := { synthInstance := s.cache.synthInstance } }

/-- Translates `statement` in the lowest universes. A failure leaves no half-made definition behind. -/
def claimsOf (text : String) (statement : Expr) (levelParams : List Name := []) :
    ExportM (Array Json) := do
  startStatement
  if let some path ← assumption? statement then
    return #[unsupportedClaim text (describeAssumption path)]
  let before ← get
  let claims := translateClaims (lowerUniverses levelParams statement)
    (universeChoices levelParams statement)
  tryCatchRuntimeEx (withWorkLimit statementWork (withTransparency .all claims)) fun error => do
    let place := ((← get).unfolding.map (s!" (the limit was reached in `{userName ·}`)")).getD ""
    set before
    let reason ← if error.isRuntime then pure s!"a statement that takes so much work to unfold{place}"
      else error.toMessageData.toString
    return #[unsupportedClaim text reason]

def exportStatement (module : Name) (found : Found) : ExportM Json := withCurrHeartbeats do
  let name := reportedName found.name
  withTheReader Core.Context ({ · with currNamespace := name.getPrefix }) do
    let text ← tryCatchRuntimeEx
      (withWorkLimit statementWork do return (← ppExpr found.statement).pretty 100)
      fun _ => pure "(too large to print)"
    let claims ← match found.question with
      | some (.other reason) => startStatement *> pure #[unsupportedClaim text reason]
      | _ => claimsOf text found.statement found.levelParams
    return Json.mkObj [
      ("name", toString name), ("status", toJson found.status), ("module", toString module),
      ("restsOn", toJson found.restsOn), ("question", found.question.isSome),
      ("line", found.position.line), ("column", found.position.column),
      ("doc", toJson (← findSimpleDocString? (← getEnv) found.name)), ("text", text),
      ("bridges", toJson (← reachedBridges)), ("claims", toJson claims)]

end LeanOracle.Export
