module

public import LeanOracle.Export.Context

/-! How Lean's types are represented at run time. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Unfolds a type until its head is inductive or known to the evaluator. -/
partial def reduceType (type : Expr) : ExportM Expr := do
  let type ← whnfCore type
  if let some head ← libraryHead? type then
    if (← read).operations.contains head then return type
  match ← unfoldDefinition? type with
  | some unfolded => reduceType unfolded
  | none => return type

private def isUniqueInstance (type : Expr) : MetaM Bool := do
  return (← libraryHead? type).any [``Decidable, `Fintype].contains

private def isUniverse : Expr → Bool
  | .sort level => !level.normalize.isZero
  | _ => false

private def holdsTypes (name : Name) : MetaM Bool := do
  let some (.inductInfo { ctors := [ctor], isRec := false, numParams, .. }) := (← getEnv).find? name
    | return false
  forallTelescope (← getConstInfo ctor).type fun xs _ =>
    (xs.extract numParams).anyM fun field => return isUniverse (← inferType field)

/-- How values of this type are treated. -/
def kindOf (type : Expr) : ExportM Kind := do
  if let some kind := (← get).kinds[type]? then return kind
  let kind ← if ← isProp type then pure .proof else
    forallTelescopeReducing type fun xs result => do
      let result ← whnf result
      if ← isUniqueInstance result then return .unique
      if isUniverse result then return .static
      if result.isSort && xs.isEmpty then return .proposition
      if ← xs.anyM fun x => return isUniverse (← inferType x) then return .static
      let .const head _ := result.getAppFn | return .data
      return if isClass (← getEnv) head || (← holdsTypes head) then .static else .data
  modify fun s => { s with kinds := s.kinds.insert type kind }
  return kind

def kindOfValue (e : Expr) : ExportM Kind := do kindOf (← inferType e)

/-- The kinds of a constructor's fields, whatever the parameters of its type. -/
def fieldKinds (ctor : ConstructorVal) : ExportM (Array Kind) :=
  forallTelescope ctor.type fun xs _ => (xs.extract ctor.numParams).mapM kindOfValue

/-- For a structure that is represented by its only field of data, the index of that field. The
export carries this decision, so that terms and domains agree. -/
def soleField? (typeName : Name) : ExportM (Option Nat) := do
  let { ctors := [ctor], isRec := false, numIndices := 0, .. } ← getConstInfoInduct typeName
    | return none
  let kinds ← fieldKinds (← getConstInfoCtor ctor)
  let #[(_, index)] := kinds.zipIdx.filter (!·.1.isErased) | return none
  return index

/-- The function that represents `e`, and its type: `e` itself, or the only field of a structure. -/
partial def innerFunction? (e : Expr) : ExportM (Option (Expr × Expr)) := do
  let type ← reduceType (← inferType e)
  if type.isForall then return (e, type)
  let .const name _ := type.getAppFn | return none
  unless (← getConstInfo name) matches .inductInfo _ do return none
  let some index ← soleField? name | return none
  if ← isProp type then return none
  innerFunction? (.proj name index e)

/-- `Fin 5` is `.nat`, and `ℕ × List Bool` is `.tuple #[.nat, .list .bool]`. -/
partial def representation (type : Expr) : ExportM Ty := do
  if let some known := (← get).representations[type]? then return known
  let found ← if (← kindOf type).isErased then pure .unit else compute (← reduceType type)
  modify fun s => { s with representations := s.representations.insert type found }
  return found
where
  compute (type : Expr) : ExportM Ty := do
    if let .sort _ := type then return if isUniverse type then .domain else .bool
    if let .forallE name domain body info := type then
      let result ← withLocalDecl name info domain (representation <| body.instantiate1 ·)
      if (← reduceType domain).isAppOf ``Fin then return .vector result
      return .function (← representation domain) result
    match ← libraryHead? type with
    | ``Nat => return .nat
    | ``Int | `ZMod => return .int
    | ``Rat => return .rat
    | `Real => return .real
    | ``Bool => return .bool
    | ``String => return .list .nat
    | ``List => return .list (← representation type.appArg!)
    | `Multiset => return .multiset (← representation type.appArg!)
    | `Finset => return .finset (← representation type.appArg!)
    | _ => ofStructure type
  ofStructure (type : Expr) : ExportM Ty := do
    let .const name levels := type.getAppFn | return .any
    let .inductInfo { ctors := [ctor], isRec := false, numIndices := 0, .. } ← getConstInfo name
      | return .any
    if isClass (← getEnv) name then return .any
    let ctorType ← inferType (mkAppN (mkConst ctor levels) type.getAppArgs)
    let fields ← forallTelescope ctorType fun xs _ => xs.mapM (inferType · >>= representation)
    match ← soleField? name with
    | some index => return fields[index]!
    | none => return .tuple fields

/-- Whether the type is finite by its form alone. -/
partial def isEvidentlyFinite (type : Expr) : ExportM Bool := do
  let type ← reduceType type
  match ← libraryHead? type with
  | ``Fin | ``Bool | ``PUnit => return true
  | ``Prod | ``Sum | ``Option | `Finset => type.getAppArgs.allM isEvidentlyFinite
  | _ => return type.isProp

/-- Whether the type is infinite by its form alone, unless its elements' type is empty. -/
def isEvidentlyInfinite (type : Expr) : ExportM Bool := do
  return (← libraryHead? (← reduceType type)).any
    [``Nat, ``Int, ``Rat, `Real, ``List, ``Array, `Multiset].contains

/-- Gives the free variable `x` a name in the export. -/
def declare (x : Expr) : ExportM Binder := do
  let id ← freshId
  modify fun s => { s with scope.ids := s.scope.ids.insert x.fvarId! (.var id) }
  return { id, ty := ← representation (← inferType x) }

/-- Introduces a variable both to Lean and to the export. -/
def withVariable (name : Name) (type : Expr) (k : Expr → Binder → ExportM α) : ExportM α :=
  withLocalDeclD name type fun x => do k x (← declare x)

/-- A proposition that is used as a type has one value or none. -/
def translateDomain (type : Expr) : ExportM Term := do
  match ← kindOf type with
  | .proof => return .op "Proof" #[← translate type]
  | .unique => return .op "Proof" #[← inhabited]
  | _ => translate type
where
  inhabited : ExportM Term := do
    let type ← whnf type
    if type.isAppOfArity `Fintype 1 then return .op "Finite" #[← translate type.appArg!]
    forallTelescopeReducing type fun _ result => do
      if (← whnf result).isAppOf ``Decidable then return .bool true
      unsupported s!"the instance `{← display type}`"

end LeanOracle.Export
