import LeanOracle.Export.Formula
import LeanOracle.Export.Premises
import LeanOracle.Export.TypeVariables

/-! Takes a statement apart into variables, hypotheses and a conclusion. -/

namespace LeanOracle.Export

open Lean Meta

private def finish (premises : Premises) (conclusion : Expr) : ExportM Json := do
  let allProofs := premises.proofs
  withDefinitions premises fun premises => do
    let binders ← premises.unknowns.mapM (declare ·.x)
    let variables ← (premises.unknowns.zip binders).mapM fun (unknown, binder) => do
      let domain ← match unknown.leastCard with
        | some least => pure (.op "Type.sizes" #[.nat least])
        | none => translateDomain translate (← inferType unknown.x)
      let formula ← unknown.formula.mapM fun (text, value) =>
        return { text, term := ← translate value }
      let name ← unknown.name.elim (display unknown.x) pure
      return { name, binder, domain, formula : Variable }
    let hypotheses ← premises.proofs.mapM fun proof => do
      let type ← inferType proof
      return Json.mkObj [("name", ← display proof), ("formula", ← translateFormula type),
        ("guarded", allProofs.any (type.containsFVar ·.fvarId!))]
    return Json.mkObj [("variables", toJson variables), ("hypotheses", toJson hypotheses),
      ("conclusion", ← translateFormula conclusion), ("types", toJson premises.choices)]

/-- The body of a named proposition, unless it has a better way to be evaluated. -/
private def unfoldNamed? (e : Expr) : ExportM (Option Expr) := do
  let .const name _ := e.getAppFn | return none
  if !(← nativeOperations name).isEmpty || (← isRecursiveDefinition name) then return none
  if (← crossing? e).isSome then return none
  withDefault (unfoldDefinition? e)

/-- Whether the first hypothesis of `body` leaves finitely many values to the natural number or
element `x`. -/
private def startsWithBound (x body : Expr) : ExportM Bool := do
  let .forallE _ premise _ _ := body | return false
  let premise := if premise.isAppOfArity ``And 2 then premise.appArg! else premise
  match_expr premise with
  | Membership.mem _ container _ _ element => return element == x && !container.isAppOf `Set
  | LT.lt type _ left _ => return left == x && type.isConstOf ``Nat
  | LE.le type _ left _ => return left == x && type.isConstOf ``Nat
  | _ => return false

/-- Whether `e` asserts something of every value of a variable that may have infinitely many. -/
partial def hidesVariable (e : Expr) : ExportM Bool := do
  match e.consumeMData.headBeta with
  | .forallE name type body _ => withLocalDeclD name type fun x => do
    let body := body.instantiate1 x
    if (← kindOf type).isErased || (← isEvidentlyFinite type) || (← startsWithBound x body) then
      hidesVariable body
    else return true
  | .letE _ _ value body _ => hidesVariable (body.instantiate1 value)
  | e =>
    if let some (left, right) := e.and? then return ← hidesVariable left <||> hidesVariable right
    (← unfoldNamed? e).elim (pure false) hidesVariable

/-- Notes on each instance binder of `e` how it reads now. Once a type variable has been replaced,
`[Monoid α]` would read `[Monoid (Fin (card_α + 1))]`. -/
private partial def labelInstances (e : Expr) : MetaM Expr := do
  let .forallE name type body info := e.consumeMData | return e
  let labelled ← if type.isMData || (← isClass? type).isNone then pure type
    else pure (.mdata (KVMap.empty.setString `label (← display type)) type)
  withLocalDecl name info type fun x =>
    return .forallE name labelled ((← labelInstances (body.instantiate1 x)).abstract #[x]) info

private def labelOf? : Expr → Option String
  | .mdata data _ => data.get? `label
  | _ => none

private def Premises.choose (premises : Premises) (name choice : String) : Premises :=
  { premises with choices := premises.choices.push (name, choice) }

/-- The claims whose conjunction is the statement `e`. Each lists all that was fixed on the way to
it, after the `choices` that were made before. -/
partial def translateClaims (e : Expr) (choices : Array (String × String)) : ExportM (Array Json) :=
  go { choices } e
where
  go (premises : Premises) (e : Expr) : ExportM (Array Json) := do
    let e := e.consumeMData.headBeta
    if let .forallE name type body info := e then
      return ← introduce premises name type body info
    if ← hidesVariable e then
      if let .letE name type value body _ := e then
        if (← kindOf type) != .data then return ← go premises (body.instantiate1 value)
        return ← withLetDecl name type value fun x => do
          let unknown := { x, formula := some (← display value, value) }
          go { premises with unknowns := premises.unknowns.push unknown } (body.instantiate1 x)
      if let some (left, right) := e.and? then
        return (← go premises left) ++ (← go premises right)
      if let some body ← unfoldNamed? e then return ← go premises body
    return #[← finish premises e]
  introduce (premises : Premises) (name : Name) (type body : Expr) (info : BinderInfo) :
      ExportM (Array Json) := do
    let (label, type) := (labelOf? type, type.cleanupAnnotations.headBeta)
    if type.getForallBody.isAppOf `DefWanted.Val then
      throwError "a `def_wanted`, which has no value yet"
    let kind ← kindOf type
    if let (``Quot, #[members, _]) := (← reduceType type).getAppFnArgs then
      -- No value can be made, so the rest is not worth translating.
      if (← kindOf members) == .static then throwError "`{type}`, which is a quotient of types"
    if kind == .static && (← isTypeFormerType type) then
      return ← introduceType premises name type body
    if (← isClass? type).isSome && kind != .data then
      if let some inst ← honestInstance? type then
        -- All proofs of a proposition are equal, and so are all instances of `Decidable` or `Fintype`.
        let premises ← if kind.isErased then pure premises
          else pure (premises.choose s!"[{← label.elim (display type) pure}]" "the usual instance")
        return ← go premises (body.instantiate1 inst)
      if kind == .static then throwError "`{type}`, for which no instance was found to try"
    withLocalDecl name info type fun x => do
      let body := body.instantiate1 x
      if kind == .proof then return ← go { premises with proofs := premises.proofs.push x } body
      if kind != .unique then
        return ← go { premises with unknowns := premises.unknowns.push { x } } body
      -- A `Decidable` instance always exists, and a `Fintype` one if the type is finite.
      if ← forallTelescopeReducing type fun _ result => return result.isAppOf ``Decidable then
        return ← go premises body
      withLocalDeclD name (← mkAppM ``Nonempty #[type]) fun h =>
        go { premises with proofs := premises.proofs.push h } body
  introduceType (premises : Premises) (name : Name) (sort body : Expr) : ExportM (Array Json) := do
    unless ← forallTelescopeReducing sort fun _ result => isDefEq result (.sort (.succ .zero)) do
      throwError "`{name}`, which ranges over a large universe"
    let label := toString name.eraseMacroScopes
    withLocalDeclD (name.appendBefore "card_") (mkConst ``Nat) fun size => do
      let choice ← chooseType sort body size
      let premises ← match choice with
        | .finite least =>
          let unknown := { x := size, name := label, leastCard := least }
          pure { premises with unknowns := premises.unknowns.push unknown }
        | .fixed type => pure (premises.choose label (← display type))
      let family ← constantFamily sort (choice.type size)
      let premises := if family.isLambda then premises.choose s!"{label} _" "one type at every index"
        else premises
      let body ← withLocalDeclD name.eraseMacroScopes sort fun x =>
        return (← labelInstances (body.instantiate1 x)).abstract #[x]
      go premises (body.instantiate1 family)

end LeanOracle.Export
