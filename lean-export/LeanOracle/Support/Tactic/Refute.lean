module

public import LeanOracle.Support.Tactic.Kernel

/-! # Putting values in the place of a statement's variables -/

public section

namespace LeanOracle.Tactic

open Lean Meta Elab Term

/-- What stands for one binder of a statement. -/
inductive Argument
  | term (term : Syntax)
  /-- An instance that Lean is not to look for itself. -/
  | instance (term : Syntax)

/-- What is left of `claim` once `values` stand for its variables, with its proof from `proof`.
A variable whose value is `_` stays, for a hypothesis to define. -/
partial def specialize (claim proof : Expr) (values : List Argument) : TermElabM Fact := do
  let argument :: others := values | return ⟨claim, proof⟩
  let value := match argument with | .term own | .instance own => own
  let claim := claim.consumeMData.headBeta
  if let .forallE name type body info := claim then
    let proceed (x : Expr) := specialize (body.instantiate1 x) (.app proof x)
    let keep (values : List Argument) : TermElabM Fact := withLocalDecl name info type fun x => do
      let rest ← proceed x values
      return ⟨← mkPi x rest.claim, ← mkFun x rest.proof⟩
    if ← isProp type then return ← keep values
    if (← isClass? type).isSome then
      -- The instance that is given may be for a later binder, and then does not fit this one.
      if argument matches .instance _ then
        if let some inst ← commitIfNoErrors? (read value type) then return ← proceed inst others
      if let some inst ← synthInstance? type then return ← proceed inst values
      if ← forallTelescopeReducing type fun _ result => return result.isAppOf ``Decidable then
        return ← proceed (← read (← `(open Classical in inferInstance)) type) values
    if value.isOfKind ``Parser.Term.hole then return ← keep others
    return ← proceed (← read value type) others
  if let some (p, q) := claim.and? then
    -- Among the values, `And.left` and `And.right` choose a side.
    if value.getId.eraseMacroScopes == ``And.right then
      return ← specialize q (call ``And.right #[p, q, proof]) others
    return ← specialize p (call ``And.left #[p, q, proof]) others
  let some next ← (← step? claim).elim (withDefault (unfoldDefinition? claim)) (pure <| some ·)
    | throwErrorAt value "there is no variable left for this value"
  specialize next proof values
where
  read (term : Syntax) (type : Expr) : TermElabM Expr := do
    instantiateMVars (← withoutErrToSorry <| withSynthesize <| elabTermEnsuringType term type)

/-- Proves `¬claim`, from values at which it fails. `prove` gets the negation of that case. -/
def refuteCase (prove : Expr → TermElabM Expr) (claim : Expr) (values : List Argument) :
    TermElabM Expr :=
  withLocalDeclD `h claim fun h => do
    let case ← specialize claim h values
    mkFun h (.app (← prove (mkNot case.claim)) case.proof)

/-- Has `prove` prove the goal with all of the local context in it. -/
def closing (goal : Expr) (prove : Expr → TermElabM Expr) : TermElabM Expr := do
  let hypotheses := (← getLCtx).foldl (init := #[]) fun found decl =>
    if decl.isImplementationDetail then found else found.push decl.toExpr
  let claim ← instantiateMVars (← mkForallFVars hypotheses goal (usedLetOnly := false))
  let arguments ← hypotheses.filterM (notM <| ·.fvarId!.isLetVar)
  return mkAppN (← withLCtx {} #[] (prove claim)) arguments

end LeanOracle.Tactic
