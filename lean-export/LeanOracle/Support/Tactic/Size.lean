module

public import LeanOracle.Support.Tactic.Basic

/-! # The hypotheses that bound the size of a value -/

public section

namespace LeanOracle.Tactic

open Lean Meta

private def isEnumeration (type : Expr) : MetaM Bool := do
  let .const name _ := type | return type.isProp
  return name == ``PUnit || (← isEnumType name)

/-- The fields of `e` that are not proofs, if it is a structure that holds only data. -/
private def dataFields? (e type : Expr) : MetaM (Option (Array Expr)) := do
  let .const name _ := type.getAppFn | return none
  -- The size of a string counts letters, and its field holds bytes.
  unless isRecord (← getEnv) name && name != ``String do return none
  let fields ← (getStructureFields (← getEnv) name).mapM (mkProjection e)
  if ← fields.anyM isTypeFormer then return none
  fields.filterM (notM <| isProof ·)

/-- The type of `e`, unfolded until it is a kind that has a size of its own. -/
private def sizedType (type : Expr) : MetaM Expr := unfoldUntil type [`Multiset, `Set]

mutual

/-- Numbers whose maximum is the size of `e`. -/
private partial def measures? (e : Expr) : MetaM (Option (Array Expr)) := do
  let type ← sizedType (← inferType e)
  if ← isEnumeration type then return some #[]
  match type.getAppFn.constName? with
  | ``Nat => return #[e]
  | ``Int => return #[call ``Int.natAbs #[e]]
  | ``List => collection ``List.length ``List.map ``List.sum e type.appArg!
  | `Multiset => collection `Multiset.card `Multiset.map `Multiset.sum e type.appArg!
  | `Finset => return none
  | _ =>
    let some fields ← dataFields? e type | return none
    return ((← fields.mapM measures?).mapM id).map (·.flatten)

private partial def collection (length map sum : Name) (e element : Expr) :
    MetaM (Option (Array Expr)) :=
  withLocalDeclD `x element fun x => do
    let some parts ← measures? x | return none
    let length ← mkAppM length #[e]
    let some first := parts[0]? | return #[length]
    let size ← (parts.extract 1).foldlM (fun a b => mkAppM ``Max.max #[a, b]) first
    let sizes ← if size == x then pure e else mkAppM map #[(← mkFun x size).eta, e]
    observing? do return #[length, ← mkAppM sum #[sizes]]

end

/-- Propositions that together say that the size of `e` is at most `limit`, if that can be said. -/
partial def sizeBounds? (e limit : Expr) : MetaM (Option (Array Expr)) := withDefault do
  if let some measures ← measures? e then return measures.map (mkNatLE · limit)
  let type ← sizedType (← inferType e)
  if let .forallE _ domain _ _ := type then
    unless (← whnf domain).isAppOf ``Fin do return none
    return ← withLocalDeclD `i domain fun i => do
      (← sizeBounds? (.app e i) limit).mapM (·.mapM (mkPi i))
  if type.isAppOf `Finset then
    return ← withLocalDeclD `x type.appArg! fun x => show MetaM (Option (Array Expr)) from do
      let some bounds ← sizeBounds? x limit | return none
      let member ← mkAppM ``Membership.mem #[e, x]
      let bounds ← bounds.mapM fun bound => do mkPi x (← mkArrow member bound)
      return some (#[mkNatLE (← mkAppM `Finset.card #[e]) limit] ++ bounds)
  let some fields ← dataFields? e type | return none
  return ((← fields.mapM (sizeBounds? · limit)).mapM id).map (·.flatten)

end LeanOracle.Tactic
