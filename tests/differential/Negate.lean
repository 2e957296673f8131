import Lean

/-! Turns proved theorems into statements that are certainly false. -/

open Lean Meta Elab Term

/-- The statement of `name`, at its lowest universes in which types are not propositions. -/
def provedStatement (name : Name) : MetaM Expr := do
  if (← collectAxioms name).contains ``sorryAx then throwError "`{name}` is not proved"
  let info ← getConstInfo name
  return info.instantiateTypeLevelParams (info.levelParams.map fun _ => 1)

/-- Says that no values are as `claim` says: each leading `∃` becomes a variable, and so does each
leading `∀` whose type has a value. The conjuncts of the rest become hypotheses of `False`. -/
partial def deny (claim : Expr) : MetaM Expr := do
  let bind (name : Name) (type : Expr) (body : Expr → Expr) : MetaM Expr := do
    let info := if (← isClass? type).isSome then BinderInfo.instImplicit else .default
    withLocalDecl name info type fun x => do mkForallFVars #[x] (← deny (body x))
  if let some (type, predicate) := claim.app2? ``Exists then
    if predicate.isLambda then return ← bind predicate.bindingName! type (predicate.beta #[·])
  if let .forallE name type body _ := claim then
    if (← synthInstance? (← mkAppM ``Nonempty #[type])).isSome then
      return ← bind name type body.instantiate1
  let rec conjuncts : Expr → Array Expr
    | .app (.app (.const ``And _) p) q => conjuncts p ++ conjuncts q
    | other => #[other]
  mkArrowN (conjuncts claim) (.const ``False [])

/-- One of the theorems that are written in `module`, by its place among them in thousandths. -/
def libraryTheorem (module : Name) (place : Nat) : MetaM Name := do
  let env ← getEnv
  let some index := env.getModuleIdx? module | throwError "there is no module `{module}`"
  let theorems ← env.header.moduleData[index.toNat]!.constNames.filterM fun name => do
    let isTheorem := env.find? name matches some (.thmInfo _)
    return isTheorem && !name.isInternalDetail && (← findDeclarationRangesCore? name).isSome
  return theorems[place * theorems.size / 1000]!

elab "own% " name:ident : term => do provedStatement (← realizeGlobalConstNoOverload name)

elab "library% " module:ident place:num : term => do
  provedStatement (← libraryTheorem module.getId place.getNat)

elab "denial% " claim:term : term => do deny (← instantiateMVars (← elabTermAndSynthesize claim none))

/-! Types for generated theorems. -/

class Setting where
  value : Nat

instance : Setting := ⟨3⟩

mutual
inductive Label where
  | mk (number : Nat)
inductive Labels where
  | nil
  | cons (first : Label) (rest : Labels)
end

