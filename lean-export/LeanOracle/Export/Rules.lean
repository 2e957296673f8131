module

public import LeanOracle.Export.Inductive

/-!
Inductive predicates. One holds exactly when one of its rules gives it, and the evaluator takes the
least solution of that equation.

The rule `Step t u → Step (.neg t) (.neg u)` becomes a `match` on both arguments, and then
`Step t u`. So only what no argument gives is searched for.
-/

public section

namespace LeanOracle.Export

open Lean Meta

/-- The constructor and fields of a pattern that can be matched. A number is left to an equation,
which the solver can also read from right to left. -/
private def constructorOf? (pattern : Expr) : ExportM (Option (ConstructorVal × Array Expr)) := do
  let some (ctor, args) ← constructorApp? (← whnfR pattern) | return none
  let isPlain := [``List, ``Option, ``Prod, ``Sum, ``Bool].contains ctor.induct
  unless isPlain || !isLibrary (← getEnv) ctor.induct do return none
  return (ctor, args.extract ctor.numParams)

/-- Matches each value against its pattern. `k` gets the fields that are still `open`, and the
equations that are left. -/
private partial def matchAll (pairs : List (Term × Expr)) («open» equations : Array Expr)
    (k : Array Expr → Array Expr → ExportM Term) : ExportM Term := do
  let (value, pattern) :: rest := pairs | k «open» equations
  let pattern := pattern.consumeMData
  if (← kindOfValue pattern).isErased then return ← matchAll rest «open» equations k
  if «open».contains pattern then
    return .letIn (← declare pattern) value (← matchAll rest («open».erase pattern) equations k)
  if let some (ctor, fields) ← constructorOf? pattern then
    let inner ← fields.mapIdxM fun index field =>
      return (← fieldTerm ctor.induct ctor.cidx index value, field)
    let arms := Array.replicate (← getConstInfoInduct ctor.induct).numCtors (Term.bool false)
    let arm ← matchAll (inner.toList ++ rest) «open» equations k
    return chooseArm ctor.induct value (arms.set! ctor.cidx arm)
  withVariable `index (← inferType pattern) fun x binder => do
    return .letIn binder value (← matchAll rest «open» (equations.push (← mkEq x pattern)) k)

private def conjoin (first : Term) : Term → Term
  | .bool true => first
  | rest => first.and rest

/-- The conjunction of the `tasks`, each an equation or a field. A field that is still `open` is
quantified just before the first task that mentions it, so that each is found from its own premise.
`premise?` gives the proposition that a field amounts to, if it does. -/
private partial def require (premise? : Expr → MetaM (Option Expr)) («open» : Array Expr) :
    List Expr → ExportM Term
  | [] => return .bool true
  | task :: rest => do
    if task.isFVar && !«open».contains task then return ← require premise? «open» rest
    let content ← if task.isFVar then inferType task else pure task
    if let some needed := «open».find? (content.containsFVar ·.fvarId!) then
      return ← require premise? «open» (needed :: task :: rest)
    let others := require premise? («open».erase task) rest
    unless task.isFVar do return conjoin (← translate task) (← others)
    if let some premise ← premise? task then return conjoin (← translate premise) (← others)
    let domain ← translateDomain content
    return .quantifier false (← declare task) domain (← others)

/-- That some constructor of the inductive predicate or family gives `claim`. -/
def translateRules (info : InductiveVal) (claim : Expr) : ExportM Term :=
  shareArguments claim.getAppArgs (info.numParams ≤ ·) fun args => do
    let values ← (args.extract info.numParams).mapM translateArgument
    info.ctors.foldrM (init := .bool false) fun ctor others => do
      let ctor := mkAppN (mkConst ctor claim.getAppFn.constLevels!) (args.extract 0 info.numParams)
      let rule ← forallTelescope (← inferType ctor) fun fields result => do
        let mentions := (← fields.mapM (inferType ·)).push result
        let premise? (field : Expr) : MetaM (Option Expr) := do
          let type ← inferType field
          if ← isProp type then return type
          -- Of a recursive field that nothing reads, it only matters that there is one.
          let isUnread := !mentions.any (·.containsFVar field.fvarId!)
          unless isUnread && info.all.any type.isAppOf do return none
          some <$> mkAppM ``Nonempty #[type]
        let premises ← fields.filterM (Option.isSome <$> premise? ·)
        let patterns := result.getAppArgs.extract info.numParams
        matchAll (values.zip patterns).toList fields #[] fun «open» equations =>
          require premise? «open» (equations ++ premises ++ «open»).toList
      return if others matches .bool false then rule else rule.or others

/-- A call of the least solution. `f args` is the predicate, and `family` is its inductive type. -/
def callRelation (info : InductiveVal) (family f : Expr) (args : Array Expr) : ExportM Term := do
  let static ← staticParameters family args.size (recursive := true)
  let call ← callDefinition info.name f args (static[·]!) fun call =>
    translateRules info (if f == family then call else call.headBeta.appArg!)
  if let .call id _ := call then
    modify fun s =>
      { s with definitions := s.definitions.modify id ({ · with isRelation := true }) }
  return call

/-- `Nonempty (Walk u v)` is the predicate that has the constructors of `Walk` for its rules. -/
def translateInhabited? (type : Expr) : ExportM (Option Term) := do
  let type ← reduceType type
  let family@(.const name _) := type.getAppFn | return none
  let .inductInfo info@{ isRec := true, numIndices := _ + 1, .. } ← getConstInfo name | return none
  let predicate ← forallTelescopeReducing (← inferType family) fun xs _ => do
    mkLambdaFVars xs (← mkAppM ``Nonempty #[mkAppN family xs])
  callRelation info family predicate type.getAppArgs

end LeanOracle.Export
