module

public import LeanOracle.Export.Bridges
public import LeanOracle.Export.Limits
public import LeanOracle.Export.Rules
public import LeanOracle.Export.Special
public import LeanOracle.Export.Unfold

/-! Translates an elaborated term, by choosing the rule for its head. -/

public section

namespace LeanOracle.Export

open Lean Meta

private def translateInductive (f : Expr) (info : InductiveVal)
    (args : Array Expr) : ExportM Term := do
  let e := mkAppN f args
  if ← isProp e then
    if info.name == ``Nonempty then
      if let some term ← translateInhabited? args[0]! then return term
    if info.isRec then return ← callRelation info f f args else return ← translateRules info e
  if isClass (← getEnv) info.name then
    return ← unsupported s!"all instances of the class `{userName info.name}`"
  let static ← staticParameters f args.size (recursive := true)
  callDefinition info.name f args (static[·]!) (describeInductive info)

private def translateConstant (f : Expr) (args : Array Expr) :
    ExportM Term := do
  let name := f.constName!
  let e := mkAppN f args
  if let some term ← translateBridged? e then return term
  if let some (_, items@(_ :: _)) := e.listLit? then
    return .op "List.literal" (← items.toArray.mapM (translateArgument))
  if isLibrary (← getEnv) name then
    let ofFeature := (← features.get).findSome? (·.rule? f args)
    if let some (arity, rule) := specialRule? f args <|> limitRule? f args <|> ofFeature then
      return ← saturate f args arity rule
  if let some term ← translateNative? f args then return term
  match ← getConstInfo name with
  | .defnInfo info => translateDefinition f info args
  | .ctorInfo info =>
    saturate f args (info.numParams + info.numFields) <|
      translateConstructor info args
  | .recInfo info =>
    saturate f args (info.getMajorIdx + 1) (translateRecursor f info args)
  | .inductInfo info =>
    saturate f args (info.numParams + info.numIndices) <|
      translateInductive f info args
  | .opaqueInfo info => translateOpaque f info args
  | _ =>
    unless (← getEnv).header.isModule do
      return ← unsupported s!"`{userName name}`, which has no definition"
    unsupported s!"`{userName name}`, whose definition a `module` sees only with `import all`"

private def translatePi (e : Expr) : ExportM Term := do
  let .forallE name type body _ := e | throwError "not a function type"
  if ← isProp e then
    return ← quantify true name type (translate <| body.instantiate1 ·)
  let domain ← translateDomain type
  unless body.hasLooseBVars do return .op "Pi" #[domain, ← translateDomain body]
  withVariable name type fun x binder => do
    let codomain ← translateDomain (body.instantiate1 x)
    return .op "Pi" #[domain, .lambda binder none codomain]

private def translateHead (e : Expr) : ExportM Term := withIncRecDepth do
  checkSystem "export"
  let args := e.getAppArgs
  match e.getAppFn with
  | .mdata _ inner => translate (mkAppN inner args)
  | .lit (.natVal n) => return .nat n
  | .lit (.strVal text) => return .op "List.literal" (text.toList.toArray.map (.nat ·.toNat))
  | .sort level => return if level.normalize.isZero then .op "Prop" #[] else .op "Type" #[]
  | .forallE .. => translatePi e
  | f@(.lam name type body _) =>
    if args.isEmpty then translateLambda name type body
    else translateRedex f args.toList
  | .letE _ _ value body _ =>
    share value fun x => translate (mkAppN (body.instantiate1 x) args)
  | .proj typeName index value => translateProjection typeName index value args
  | .fvar id =>
    match (← get).scope.ids[id]? with
    | some term => applyTo term args
    | none => unsupported s!"the proof or instance `{← display e}` as a value"
  | f@(.const name _) =>
    if let some n ← naturalLiteral? then return .nat n
    try translateConstant f args
    catch error => failed s!"`{userName name}`" error
  | _ => unsupported "a term that Lean did not finish elaborating"
where
  /-- A shortcut for the commonest subterm. -/
  naturalLiteral? : MetaM (Option Nat) := do
    let_expr OfNat.ofNat _ _ inst := e | return none
    let_expr instOfNatNat literal := inst | return none
    return literal.rawNatLit?

initialize translator.set translateHead

end LeanOracle.Export
