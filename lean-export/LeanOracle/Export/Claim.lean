module

public import LeanOracle.Export.Formula
public import LeanOracle.Export.Opening

/-! Translates any proposition to the claims whose conjunction it is. -/

public section

namespace LeanOracle.Export

open Lean Meta

structure Hypothesis where
  name : String
  formula : Formula
  /-- It uses the proof of an earlier hypothesis. -/
  guarded : Bool
  deriving ToJson

structure Claim where
  variables : Array Variable := #[]
  hypotheses : Array Hypothesis := #[]
  conclusion : Formula
  /-- What was fixed though the statement leaves it open, as in `("R", "ℤ")`. -/
  types : Array (String × String) := #[]
  deriving Inhabited, ToJson

def translateClaim (opened : Opened) : ExportM Claim :=
  withDefinitions opened.toPremises fun premises => do
    let binders ← premises.unknowns.mapM (declare ·.x)
    let variables ← (premises.unknowns.zip binders).mapM fun (unknown, binder) => do
      let domain ← match unknown.leastCard with
        | some least => pure (.op "Type.sizes" #[.nat least])
        | none => translateDomain (← inferType unknown.x)
      let formula ← unknown.formula.mapM fun (text, value) =>
        return { text, term := ← translate value }
      let name ← unknown.name.elim (display unknown.x) pure
      return { name, binder, domain, formula }
    let hypotheses ← premises.proofs.mapM fun proof => do
      let type ← inferType proof
      let guarded := opened.proofs.any (type.containsFVar ·.fvarId!)
      return { name := ← display proof, formula := ← translateFormula type, guarded }
    let conclusion ← translateFormula opened.conclusion
    return { variables, hypotheses, conclusion, types := premises.choices }

/-- Forgets what belongs to the last statement. Lean's caches would otherwise keep every term that
was ever unfolded. Instances are few, and costly to find again. -/
def startStatement : ExportM Unit := do
  modify ({ · with scope := {}, kinds := {}, representations := {}, unfolding := none })
  modifyThe Meta.State fun s => { s with cache := { synthInstance := s.cache.synthInstance } }

/-- The claims of a statement that cannot be evaluated, where `cause` says why. -/
def noClaims (text : String) (cause : Term) : Array Claim :=
  #[{ conclusion := .atom text cause #[] }]

/-- Translates `statement` in the lowest universes. It never fails, and what goes wrong leaves no
half-made definition behind. -/
def claimsOf (text : String) (statement : Expr) (levelParams : List Name := [])
    (opensLets := false) : ExportM (Array Claim) := do
  startStatement
  let before ← get
  let claims := withClaims (lowerUniverses levelParams statement) translateClaim
    { choices := universeChoices levelParams statement, opensLets }
  tryCatchRuntimeEx (withWorkLimit statementWork (withTransparency .all claims)) fun error => do
    let place := ((← get).unfolding.map (s!" (the limit was reached in `{userName ·}`)")).getD ""
    set before
    let cause ← if error.isRuntime then
      pure (.unsupported s!"a statement that takes so much work to unfold{place}")
    else failed "the statement" error
    return noClaims text cause

end LeanOracle.Export
