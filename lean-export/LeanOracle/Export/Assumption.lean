import LeanOracle.Export.Origin
import LeanOracle.Support.Axioms

/-! What a term or a proof takes on trust: `sorry`, and axioms other than Lean's standard three. -/

namespace LeanOracle.Export

open Lean

/-- Imported definitions and theorems that are known to assume nothing. -/
private initialize cleanConstants : IO.Ref NameSet ← IO.mkRef {}

/-- Whether `name` assumes nothing, as far as can be told without reading it. -/
private def isKnownClean (name : Name) : CoreM Bool := do
  -- From 4.30 on, a compiled module lists the axioms of its constants. Before that, each call of
  -- `collectAxioms` reads every proof down to the foundations, so the library is believed instead.
  if 30 ≤ version.minor then return (← collectAxioms name).all allowedAxioms.contains
  return isLibrary (← getEnv) name || (← cleanConstants.get).contains name

/-- Whether Lean made the declaration as a part of another, as it does `f._proof_1`. -/
def isAuxiliary (name : Name) : CoreM Bool :=
  pure (userName name).isInternalDetail <&&> Option.isNone <$> findDeclarationRangesCore? name

/-- A path from one of the `constants` to `sorry` or to an axiom that is not standard. It leaves out
auxiliary declarations. -/
partial def assumptionOf? (constants : Array Name) : CoreM (Option (List Name)) :=
  (search constants).run' {}
where
  search (names : Array Name) : StateRefT NameSet CoreM (Option (List Name)) :=
    names.findSomeM? fun name => do
      if (← get).contains name then return none
      modify (·.insert name)
      let some info := (← getEnv).find? name | return none
      if info matches .axiomInfo _ then
        return if allowedAxioms.contains name then none else some [name]
      if ← isKnownClean name then return none
      if let some path ← search info.getUsedConstantsAsSet.toArray then
        return some (if ← isAuxiliary name then path else name :: path)
      -- A constructor is left out, because the search of its type may not have ended yet.
      if (info matches .thmInfo _ | .defnInfo _) && (homeOf? (← getEnv) name).isSome then
        cleanConstants.modify (·.insert name)
      return none

def assumption? (e : Expr) : CoreM (Option (List Name)) := assumptionOf? e.getUsedConstants

private def describeAxiom (name : Name) : String :=
  if name == ``sorryAx then "`sorry`"
  else if name.components.contains `_native ||
      [`Lean.ofReduceBool, `Lean.ofReduceNat, `Lean.trustCompiler].contains name then
    "an axiom of `native_decide` or `bv_decide`"
  else s!"the axiom `{userName name}`"

private def landmarks (path : List Name) : List String := path.dropLast.map (s!"`{userName ·}`")

/-- Words for what a statement assumes. -/
def describeAssumption (path : List Name) : String :=
  let cause := describeAxiom path.getLast!
  if (landmarks path).isEmpty then s!"{cause}, which the statement contains"
  else s!"{cause}, on which it rests through {" → ".intercalate (landmarks path)}"

/-- Words for what a proof assumes, such as "`sorry` in `helper`". -/
def describeGap (path : List Name) : String :=
  let place := ((landmarks path).getLast?.map (s!" in {·}")).getD ""
  describeAxiom path.getLast! ++ place

end LeanOracle.Export
