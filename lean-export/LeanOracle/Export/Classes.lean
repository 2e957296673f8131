module

public import LeanOracle.Export.Inductive

/-!
An instance as a variable. Its class is flattened to one structure, with the operations of all its
parents and then their laws. So `[Monoid M]` is `mul`, `one`, `mul_assoc`, `one_mul` and `mul_one`.

A library class has further operations, such as `npow` and `div`, that its laws define from the
others. These are computed, and the laws that then hold by definition are left out.
-/

public section

namespace LeanOracle.Export

open Lean Meta

structure Flattened where
  name : Name
  /-- The instance, in terms of the operations. It is only ever translated, so it has no proofs. -/
  value : Expr
  operations : Array Expr
  /-- Each with its name. An instance that is unique, such as `DecidableEq α`, counts as one. -/
  laws : Array (Name × Expr)
  /-- The fields that Lean wants to be given although they are computed, as `nsmul := …`. -/
  computed : Array String

private structure Part where
  name : Name
  x : Expr
  /-- The class that declares it is the library's. -/
  isLibrary : Bool

variable {α : Type} [Inhabited α]

/-- Runs `k` on the instance that has a new variable for each field, and on those. -/
private partial def withParts (type : Expr) (parts : Array Part)
    (k : Expr → Array Part → ExportM α) : ExportM α := do
  let type ← whnf type
  let env ← getEnv
  let .const name levels := type.getAppFn | refuse m!"all instances of `{type}`"
  unless isStructure env name do refuse m!"all instances of `{type}`"
  let rec fill (ctor : Expr) (parts : Array Part) : List Name → ExportM α
    | [] => k ctor parts
    | field :: rest => do
      let own := (← whnf (← inferType ctor)).bindingDomain!.cleanupAnnotations
      if (isSubobjectField? env name field).isSome || (← kindOf own) == .static then
        return ← withParts own parts fun parent parts => fill (.app ctor parent) parts rest
      withLocalDeclD field own fun x =>
        fill (.app ctor x) (parts.push { name := field, x, isLibrary := isLibrary env name }) rest
  let ctor := mkAppN (mkConst (getStructureCtor env name).name levels) type.getAppArgs
  fill ctor parts (getStructureFields env name).toList

private def find? (parts : Array Part) (name : Name) : Option Expr :=
  (parts.find? (·.name == name)).map (·.x)

private def byDefault? (type : Expr) (parts : Array Part) (field : Name) : MetaM (Option Expr) := do
  let some function := getEffectiveDefaultFnForField? (← getEnv) type.getAppFn.constName! field
    | return none
  let found ← instantiateStructDefaultValueFn? function type.getAppFn.constLevels! type.getAppArgs
    (pure <| find? parts ·)
  return found.map (·.2)

/-- The defaults that a printed instance must spell out, or Lean would take `Fin n`'s own. -/
private def defaultTexts : List (Name × String) :=
  let (power, cast) := ("@npowRec _ ⟨one⟩ ⟨mul⟩", "@Nat.unaryCast _ ⟨one⟩ ⟨zero⟩ ⟨add⟩")
  [(`npow, power), (`zpow, s!"@zpowRec _ ⟨one⟩ ⟨mul⟩ ⟨inv⟩ ({power})"),
    (`natCast, cast), (`intCast, s!"@Int.castDef _ ⟨{cast}⟩ ⟨neg⟩"),
    (`div, "fun a b => mul a (inv b)"), (`sub, "fun a b => add a (neg b)"),
    (`lt, "fun a b => le a b ∧ ¬le b a")]

/-- Mathlib gives the multiples by `ℕ` and `ℤ` no default. This is the value, and its text. -/
private def byRepetition? (parts : Array Part) (field : Name) : OptionT MetaM (Expr × String) := do
  guard (field == `nsmul || field == `zsmul)
  let inst (ctor name : Name) : OptionT MetaM Expr := do
    mkAppM ctor #[← .mk (pure (find? parts name))]
  let (zero, add) := (← inst ``Zero.mk `zero, ← inst ``Add.mk `add)
  let natural ← mkAppOptM ``nsmulRec #[none, zero, add]
  let text := "@nsmulRec _ ⟨zero⟩ ⟨add⟩"
  if field == `nsmul then return (natural, text)
  let value ← mkAppOptM `zsmulRec #[none, zero, add, ← inst ``Neg.mk `neg, natural]
  return (value, s!"@zsmulRec _ ⟨zero⟩ ⟨add⟩ ⟨neg⟩ ({text})")

/-- The value that a law `∀ xs, x xs = value` gives to an operation with infinitely many
arguments. -/
private def byLaw? (laws : Array Expr) (x : Expr) : ExportM (Option Expr) := do
  let .forallE _ first _ _ ← whnf (← inferType x) | return none
  if (← whnf first).isFVar then return none
  laws.findSomeM? fun law => forallTelescope law fun xs body => do
    let some (_, left, right) := body.eq? | return none
    unless (← whnf left) == mkAppN x xs do return none
    mkLambdaFVars xs right

private def holdsByDefinition (law : Expr) : MetaM Bool :=
  forallTelescope law fun _ body => (body.iff? <|> body.eq?.map (·.2)).elim (pure false)
    fun (left, right) => isDefEq left right

/-- The default value of an operation, if the `laws` leave it no other: they give its value outright
or by recursion on a number, and the default obeys them. A default alone binds no instance. -/
private def byForcedDefault? (type : Expr) (parts : Array Part) (laws : Array Expr) (part : Part) :
    MetaM (Option Expr) := do
  let some value ← byDefault? type parts part.name | return none
  let defining ← laws.filterM fun law => forallTelescope law fun _ body => do
    let some (left, right) := body.iff? <|> body.eq?.map (·.2) | return false
    let left ← whnf left
    let arguments := left.getAppArgs
    let usesParts (e : Expr) := parts.any (e.containsFVar ·.x.fvarId!)
    if left.getAppFn != part.x || arguments.any usesParts then return false
    let onCarrier ← arguments.allM fun own => return (← whnf (← inferType own)).isFVar
    return !onCarrier ||
      (arguments.all (·.isFVar) && arguments.allDiff && (← whnf right).getAppFn != part.x)
  let isObeyed ← defining.allM fun law => holdsByDefinition (law.replaceFVar part.x value)
  return if isObeyed && !defining.isEmpty then value else none

/-- Runs `k` where the operations of an instance of `type` are variables. -/
def withFlattened (type : Expr) (k : Flattened → ExportM α) : ExportM α := do
  let type ← whnf type
  withParts type #[] fun value parts => do
    let erased ← parts.filterM fun part => return (← kindOfValue part.x).isErased
    let laws ← erased.mapM (inferType ·.x)
    let mut (operations, computed, values) := (#[], #[], (#[] : Array (Expr × Expr)))
    let libraryLaws ← (erased.filter (·.isLibrary)).mapM (inferType ·.x)
    for part@{ name, x, isLibrary } in parts do
      if erased.any (·.x == x) then
        -- A proof that carried its proposition would double the term at each level of the class.
        let type ← inferType x
        let own ← if ← isProp type then pure (mkConst ``True.intro) else mkSorry type false
        values := values.push (x, own)
      else if !isLibrary then operations := operations.push x
      else if let some own ← byForcedDefault? type parts libraryLaws part then
        values := values.push (x, own)
        if let some text := defaultTexts.lookup name then
          computed := computed.push s!"{name} := {text}"
      else if let some (own, text) ← (byRepetition? parts name).run then
        (values, computed) := (values.push (x, own), computed.push s!"{name} := {text}")
      else if let some own ← byLaw? laws x then
        (values, computed) := (values.push (x, own), computed.push s!"{name} := _")
      else operations := operations.push x
    -- A value may mention others, before it or after. Each round puts in one more level.
    let putIn (e : Expr) := e.replaceFVars (values.map (·.1)) (values.map (·.2))
    let isDone (e : Expr) := !values.any (e.containsFVar ·.1.fvarId!)
    let complete (e : Expr) : MetaM Expr := do
      let e := values.foldl (init := e) fun e _ => if isDone e then e else putIn e
      unless isDone e do refuse m!"`{type}`, whose operations are defined by each other"
      return e
    let left ← (erased.zip laws).filterMapM fun (part, law) => do
      let law ← complete law
      let hasDefault := (← byDefault? type parts part.name).isSome && !(← isProp law)
      return if hasDefault || (part.isLibrary && (← holdsByDefinition law)) then none
        else some (part.name, law)
    let name := type.getAppFn.constName!
    k { name, value := ← complete value, operations, laws := left, computed }

/-- The domain of all instances. -/
def Flattened.domain (flattened : Flattened) : ExportM Term := do
  let { name, operations, laws, computed, .. } := flattened
  let data ← operations.mapIdxM fun index x => do
    let describe ← describeField (operations.extract 0 index) (← inferType x)
    return { name := toString (← x.fvarId!.getUserName), role := .data, describe : Field Term }
  let proofs ← laws.mapM fun (name, law) => do
    let role := if ← isProp law then FieldRole.proof else .instance
    return { name := toString name, role, describe := ← describeField operations law : Field Term }
  let label := toString (userName name)
  let fields := data ++ proofs
  return .inductive label #[{ name := s!"{label}.mk", fields, computed }] none false

end LeanOracle.Export
