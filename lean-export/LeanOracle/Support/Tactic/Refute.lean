module

public import LeanOracle.Support.Classical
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

/-- The proofs inside a value, such as the laws of a model, do not see a hypothesis of this kind.
They would take it as an argument, and then the kernel could not evaluate the value. -/
private def hidden : LocalDeclKind := .implDetail

/-- A table `Vector.get #v[…]` as a search tree, in which the kernel finds an entry much sooner. -/
private partial def asTrees (term : Syntax) : TermElabM Syntax := term.replaceM fun
  | `(Vector.get #v[$entries,*]) => do
    let entries ← entries.getElems.mapM fun own => return (⟨← asTrees own⟩ : Term)
    let rec tree (low high : Nat) : TermElabM Term := do
      let middle := (low + high) / 2
      if low = middle then return entries[low]!
      let (above, below) := (← tree middle high, ← tree low middle)
      `(pick (Nat.ble (nat_lit $(quote middle)) (Fin.val i)) $above $below)
    if entries.isEmpty then return none
    return some (← `(fun i : Fin $(quote entries.size) => $(← tree 0 entries.size)))
  | _ => pure none

/-- A value is printed as what represents it, which Mathlib's theorems would not match. -/
private def readValue (term : Syntax) (type : Expr) : TermElabM Expr := do
  let makers := [(`Matrix, `Matrix.of), (`PowerSeries, `PowerSeries.mk)]
  let term := (makers.lookup type.getAppFn.constName).elim term fun maker =>
    (Syntax.mkApp (mkCIdent maker) #[⟨term⟩]).raw
  let value ← instantiateMVars <| ← withoutErrToSorry <| withSynthesize do
    elabTermEnsuringType (← asTrees term) type
  if type.isConstOf `NNReal && value.isAppOfArity ``Subtype.mk 4 then
    return call `Real.toNNReal #[value.getArg! 2]
  return value

/-- What is left of `claim` once `values` stand for its variables, with its proof from `proof`.
A variable whose value is `_` stays, for a hypothesis to define. -/
partial def specialize (claim proof : Expr) (values : List Argument) : TermElabM Fact := do
  let argument :: others := values | do
    let .forallE _ type body _ := claim | return ⟨claim, proof⟩
    let some inst ← classicalInstance? type | return ⟨claim, proof⟩
    specialize (body.instantiate1 inst) (.app proof inst) []
  let value := match argument with | .term own | .instance own => own
  let claim := claim.consumeMData.headBeta
  if let .forallE name type body info := claim then
    let proceed (x : Expr) := specialize (body.instantiate1 x) (.app proof x)
    let keep (kind : LocalDeclKind) (values : List Argument) : TermElabM Fact :=
      withLocalDecl name info type (kind := kind) fun x => do
        let rest ← proceed x values
        return ⟨← mkPi x rest.claim, ← mkFun x rest.proof⟩
    if ← isProp type then
      if (← isClass? type).isNone then return ← keep hidden values
      let some inst ← synthInstance? type | return ← keep .default values
      -- A lemma about one case has this binder if the rest depends on it.
      return ← (if body.hasLooseBVars then keep hidden values else proceed inst values)
    if (← isClass? type).isSome then
      -- The instance that is given may be for a later binder, and then does not fit this one.
      if argument matches .instance _ then
        if let some inst ← commitIfNoErrors? (readValue value type) then
          return ← proceed inst others
      if let some inst ← synthInstance? type then return ← proceed inst values
      if let some inst ← classicalInstance? type then return ← proceed inst values
    if value.isOfKind ``Parser.Term.hole then return ← keep hidden others
    return ← proceed (← readValue value type) others
  if let some (p, q) := claim.and? then
    -- Among the values, `And.left` and `And.right` choose a side.
    if value.getId.eraseMacroScopes == ``And.right then
      return ← specialize q (call ``And.right #[p, q, proof]) others
    return ← specialize p (call ``And.left #[p, q, proof]) others
  let some next ← (← step? claim).elim (withDefault (unfoldDefinition? claim)) (pure <| some ·)
    | throwErrorAt value "there is no variable left for this value"
  specialize next proof values

/-- What `claim` concludes in one case, without its hypotheses. -/
partial def conclusionAt (claim : Expr) (values : List Argument) : TermElabM Expr :=
  withLocalDecl `h .default claim (kind := hidden) fun h => do
    strip (← specialize claim h values).claim
where strip (rest : Expr) : MetaM Expr := do
  if ← pure rest.isArrow <&&> isProp rest.bindingDomain! then strip rest.bindingBody! else pure rest

/-- Proves `¬claim`, from values at which it fails. `prove` gets the negation of that case. -/
def refuteCase (prove : Expr → TermElabM Expr) (claim : Expr) (values : List Argument) :
    TermElabM Expr :=
  withLocalDecl `h .default claim (kind := hidden) fun h => do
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
