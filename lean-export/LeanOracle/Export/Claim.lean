module

public import LeanOracle.Export.Bijection
public import LeanOracle.Export.Formula
public import LeanOracle.Export.Readings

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

/-- From here on, the operations of an instance are the fields of its variable. -/
private def Unknown.domain (unknown : Unknown) (binder : Binder) : ExportM Term := do
  if let some least := unknown.leastCard then return .op "Type.sizes" #[.nat least]
  if unknown.isCarrier then return .op "Type.carriers" #[]
  let some flattened := unknown.flattened | translateDomain (← inferType unknown.x)
  let domain ← flattened.domain
  for (x, index) in flattened.operations.zipIdx do
    let field := Term.field index (.var binder.id)
    modify fun s => { s with scope.ids := s.scope.ids.insert x.fvarId! field }
  return domain

def translateClaim (opened : Opened) : ExportM Claim := withDegree opened fun opened =>
  withBijections opened fun opened =>
  withDefinitions opened.toPremises fun premises =>
  withReadings opened.conclusion premises fun premises => do
    let binders ← premises.unknowns.mapM fun unknown => do
      let binder ← declare unknown.x
      return if unknown.flattened.isSome then { binder with ty := .any } else binder
    let variables ← (premises.unknowns.zip binders).mapM fun (unknown, binder) => do
      let domain ← unknown.domain binder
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
  tryCatchRuntimeEx (withWork statementWork (withTransparency .all claims)) fun error => do
    let place := ((← get).unfolding.map (s!" (the limit was reached in `{userName ·}`)")).getD ""
    set before
    let cause ← if error.isRuntime then
      pure (.unsupported s!"a statement that takes so much work to unfold{place}")
    else failed "the statement" error
    return noClaims text cause

def asksForInstance (statement : Expr) : Bool :=
  (statement.find? fun e => e.isForall && e.bindingInfo!.isInstImplicit).isSome

/-- The same claims on finite models. There are none if the statement asks for no instance that
could be otherwise, or if something in it has no finite model here. -/
def modelsOf (statement : Expr) (levelParams : List Name) (opensLets : Bool) :
    ExportM (Array Claim) := do
  unless asksForInstance statement do return #[]
  let before ← get
  let each {α : Type} (k : Opened → ExportM α) :=
    withClaims (lowerUniverses levelParams statement) k
      { choices := universeChoices levelParams statement, opensLets, asModels := true }
  let claims := do
    let varied ← each fun opened => pure (opened.unknowns.any (·.flattened.isSome))
    if varied.contains true then each translateClaim else pure #[]
  tryCatchRuntimeEx (withWork statementWork (withTransparency .all claims)) fun _ =>
    set before *> pure #[]

end LeanOracle.Export
