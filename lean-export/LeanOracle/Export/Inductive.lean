module

public import LeanOracle.Export.Specialise

/-! Inductive types: constructors, projections, recursors, domains and predicates. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Strings are lists of characters here, and real numbers are fractions. -/
private def hiddenFields? (typeName : Name) : CoreM (Option String) := do
  unless isLibrary (← getEnv) typeName do return none
  return List.lookup typeName
    [(``String, "the bytes of a `String`"), (`Real, "a real number as a Cauchy sequence")]

def translateConstructor (ctor : ConstructorVal) (args : Array Expr) : ExportM Term := do
  if let some what ← hiddenFields? ctor.induct then return ← unsupported what
  let fields := args.extract ctor.numParams
  match ← soleField? ctor.induct with
  | some index => translateArgument fields[index]!
  | none => return .make ctor.cidx (← fields.mapM (translateArgument))

private def fieldOf (typeName : Name) (index : Nat) (value : Term) : ExportM Term := do
  if let some what ← hiddenFields? typeName then return ← unsupported what
  if typeName == ``Rat && isLibrary (← getEnv) typeName then
    return .op (if index == 0 then "Rat.num" else "Rat.den") #[value]
  return if (← soleField? typeName).isSome then value else .field index value

/-- Instances and structures that hold types are taken apart now, if they can be. -/
def translateProjection (typeName : Name) (index : Nat) (value : Expr) (args : Array Expr) :
    ExportM Term := do
  let value := value.consumeMData
  -- From Lean 4.35 on, `Decidable p` is a structure whose only field of data is the value of `p`.
  if typeName == ``Decidable then return ← translate (← whnf (← inferType value)).appArg!
  let known ← if (← kindOfValue value) == .static then whnf value else pure value
  if let some (.ctorInfo ctor) := known.getAppFn.constName?.bind (← getEnv).find? then
    if known.getAppNumArgs == ctor.numParams + ctor.numFields then
      return ← translate (mkAppN (known.getArg! (ctor.numParams + index)) args)
  applyTo (← fieldOf typeName index (← translate value)) args

/-- How to read the fields of constructor `tag` from `value`. -/
private def fieldTerm (typeName : Name) (tag index : Nat) (value : Term) : ExportM Term :=
  match typeName with
  | ``Nat => return .op "Nat.sub" #[value, .nat 1]
  | ``Int =>
    let magnitude := Term.op "Int.natAbs" #[value]
    return if tag == 0 then magnitude else .op "Nat.sub" #[magnitude, .nat 1]
  | ``List => return .op (if index == 0 then "List.head" else "List.tail") #[value]
  | _ => fieldOf typeName index value

private def chooseArm (typeName : Name) (value : Term) (arms : Array Term) : Term :=
  match typeName, arms with
  | ``Nat, #[zero, succ] => .ite (.op "Eq" #[value, .nat 0]) zero succ
  | ``Int, #[natural, negative] =>
    .ite (.op "Int.lt" #[value, .op "Int.ofNat" #[.nat 0]]) negative natural
  | ``List, #[nil, cons] => .ite (.op "List.isEmpty" #[value]) nil cons
  | ``Bool, #[no, yes] | ``Decidable, #[no, yes] => .ite value yes no
  | _, #[only] => only
  | _, _ => .cases value arms

/-- Runs `k` on what the recursor `f fixedArgs` gives for one constructor, and its fields. -/
private def withRule (f : Expr) (info : RecursorVal) (fixedArgs : Array Expr) (rule : RecursorRule)
    (k : Array Expr → Expr → ExportM α) : ExportM α := do
  let rhs := (rule.rhs.instantiateLevelParams info.levelParams f.constLevels!).beta fixedArgs
  forallBoundedTelescope (← inferType rhs) rule.nfields fun fields _ =>
    k fields (rhs.beta fields).headBeta

private def caseSplit (f : Expr) (info : RecursorVal) (args : Array Expr) : ExportM Term := do
  let typeName := info.getMajorInduct
  let fixedArgs := args.extract 0 info.getFirstIndexIdx
  let extra := args.extract (info.getMajorIdx + 1)
  if info.rules.isEmpty then return .op "unreachable" #[]
  share args[info.getMajorIdx]! fun major => do
    let value ← if typeName == ``Decidable then translate args[0]!
      else translateArgument major
    let isProof := (← kindOfValue major) == .proof
    let arms ← info.rules.toArray.mapIdxM fun tag rule =>
      withRule f info fixedArgs rule fun fields result => do
        let result := mkAppN result extra
        let mut bindings := #[]
        for (field, index) in fields.zipIdx do
          unless (← kindOfValue field).isErased do
            if isProof then return ← unsupported s!"recursion on a proof of `{typeName}`"
            bindings := bindings.push (← declare field, ← fieldTerm typeName tag index value)
        return bindings.foldr (init := ← translateArgument result)
          fun (binder, field) body => .letIn binder field body
    return chooseArm typeName value arms

/-- A recursor that ignores its induction hypotheses is a `match`; any other is a definition. -/
def translateRecursor (f : Expr) (info : RecursorVal) (args : Array Expr) : ExportM Term := do
  let fixedArgs := args.extract 0 info.getFirstIndexIdx
  let env ← getEnv
  let isRecursiveCall (e : Expr) :=
    e.getAppFn.constName?.any (isRecCore env) && e.getAppArgs == fixedArgs
  let recurs ← pure (← getConstInfoInduct info.getMajorInduct).isRec <&&> info.rules.anyM
    (withRule f info fixedArgs · fun _ result => return (result.find? isRecursiveCall).isSome)
  unless recurs do return ← caseSplit f info args
  let arity := info.getMajorIdx + 1
  let call ← callDefinition ((← read).enclosing.headD info.name) f (args.extract 0 arity)
    (· < fixedArgs.size) fun call => caseSplit f info call.getAppArgs
  applyTo call (args.extract arity)

/-- A field's domain or proposition, as a function of the tuple of earlier fields. -/
private def describeField (earlier : Array Expr) (type : Expr) : ExportM Term := do
  let tuple ← freshId
  let mut bindings := #[]
  for (field, index) in earlier.zipIdx do
    if type.containsFVar field.fvarId! || (← kindOfValue field) != .proof then
      bindings := bindings.push (← declare field, Term.field index (.var tuple))
  let body ← if (← kindOf type) == .proof then translate type else translateDomain type
  return .lambda { id := tuple, ty := .any } none <|
    bindings.foldr (init := body) fun (binder, field) body => .letIn binder field body

/-- The domain of the inductive type `type`. -/
def describeInductive (info : InductiveVal) (type : Expr) : ExportM Term := do
  if info.numIndices != 0 then
    return ← unsupported s!"all values of the indexed family `{userName info.name}`"
  let ctors ← info.ctors.mapM fun name => do
    let ctor ← getConstInfoCtor name
    let kinds ← fieldKinds ctor
    let recursive ← forallTelescope ctor.type fun xs _ => (xs.extract ctor.numParams).mapM fun x =>
      return (← inferType x).getUsedConstants.any info.all.contains
    let ctorType ← inferType (mkAppN (mkConst name type.getAppFn.constLevels!) type.getAppArgs)
    let fields ← forallBoundedTelescope ctorType ctor.numFields fun xs _ => xs.mapIdxM fun i x => do
      let role : FieldRole := match kinds[i]! with
        | .proof => .proof
        | .unique => .instance
        | _ => if recursive[i]! then .recursive else .data
      let describe ← describeField (xs.extract 0 i) (← inferType x)
      return { name := toString (← x.fvarId!.getUserName).eraseMacroScopes, role, describe }
    return { name := toString (userName name), fields }
  return .inductive (toString (userName info.name)) ctors.toArray (← soleField? info.name)
    (!isStructure (← getEnv) info.name)

/-- `∃ fields, indices = … ∧ premises`, for one constructor of an inductive predicate. -/
private def derivableBy (ctorType : Expr) (numParams : Nat) (indices : Array Expr) : MetaM Expr :=
  forallTelescope ctorType fun fields result => do
    let patterns := result.getAppArgs.extract numParams
    -- The equations go first, as they fix the fields and stop the recursion.
    let mut conditions ← (indices.zip patterns).mapM fun (index, pattern) => mkEqHEq index pattern
    let mut witnesses := #[]
    for (field, i) in fields.zipIdx do
      let later ← (fields.extract (i + 1)).mapM inferType
      if (← isProof field) && !(later.push result).any (·.containsFVar field.fvarId!) then
        conditions := conditions.push (← inferType field)
      else
        witnesses := witnesses.push field
    witnesses.foldrM (init := mkAndN conditions.toList) fun x body => do
      mkAppM ``Exists #[← mkLambdaFVars #[x] body]

/-- An inductive predicate holds exactly when one of its constructors gives it. An evaluation of
that equation that ends has found the only possible value. -/
def invertPredicate (info : InductiveVal) (claim : Expr) : MetaM Expr := do
  let args := claim.getAppArgs
  info.ctors.foldrM (init := mkConst ``False) fun ctor others => do
    let applied := mkAppN (mkConst ctor claim.getAppFn.constLevels!) (args.extract 0 info.numParams)
    let way ← derivableBy (← inferType applied) info.numParams (args.extract info.numParams)
    return if others.isFalse then way else mkOr way others

end LeanOracle.Export
