module

public import LeanOracle.Export.Specialise

/-! Inductive types: constructors, projections, recursors and domains. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Real numbers are fractions here. -/
private def hiddenFields? (typeName : Name) : CoreM (Option String) := do
  unless typeName == `Real && isLibrary (← getEnv) typeName do return none
  return "a real number as a Cauchy sequence"

def translateConstructor (ctor : ConstructorVal) (args : Array Expr) : ExportM Term := do
  if let some what ← hiddenFields? ctor.induct then return ← unsupported what
  let fields := args.extract ctor.numParams
  -- Strings are lists of characters here, and in Lean they are their bytes.
  if ctor.name == `String.ofByteArray then return .op "String.decode" #[← translate fields[0]!]
  match ← soleField? ctor.induct with
  | some index => translateArgument fields[index]!
  | none => return .make ctor.cidx (← fields.mapM (translateArgument))

private def fieldOf (typeName : Name) (index : Nat) (value : Term) : ExportM Term := do
  if let some what ← hiddenFields? typeName then return ← unsupported what
  if typeName == ``String && (← getEnv).contains `String.ofByteArray then
    return .op "String.encode" #[value]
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
def fieldTerm (typeName : Name) (tag index : Nat) (value : Term) : ExportM Term :=
  match typeName with
  | ``Nat => return .op "Nat.sub" #[value, .nat 1]
  | ``Int =>
    let magnitude := Term.op "Int.natAbs" #[value]
    return if tag == 0 then magnitude else .op "Nat.sub" #[magnitude, .nat 1]
  | ``List => return .op (if index == 0 then "List.head" else "List.tail") #[value]
  | _ => fieldOf typeName index value

def chooseArm (typeName : Name) (value : Term) (arms : Array Term) : Term :=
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
def describeField (earlier : Array Expr) (type : Expr) : ExportM Term := do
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
  let params := type.getAppArgs.extract 0 info.numParams
  let indices := type.getAppArgs.extract info.numParams
  let ctors ← info.ctors.mapM fun name => do
    let ctor ← getConstInfoCtor name
    let kinds ← fieldKinds ctor
    let recursive ← forallTelescope ctor.type fun xs _ => (xs.extract ctor.numParams).mapM fun x =>
      return (← inferType x).getUsedConstants.any info.all.contains
    let ctorType ← inferType (mkAppN (mkConst name type.getAppFn.constLevels!) params)
    let fields ← forallBoundedTelescope ctorType ctor.numFields fun xs result => do
      let fields ← xs.mapIdxM fun i x => do
        let role : FieldRole := match kinds[i]! with
          | .proof => .proof
          | .unique => .instance
          | _ => if recursive[i]! then .recursive else .data
        let declared ← x.fvarId!.getDecl
        return {
          name := toString declared.userName.eraseMacroScopes, role
          describe := ← describeField (xs.extract 0 i) declared.type
          isImplicit := declared.binderInfo.isImplicit : Field Term }
      if indices.isEmpty then return fields
      let equations ← (indices.zip (result.getAppArgs.extract info.numParams)).mapM
        fun (index, own) =>
          return mkApp3 (mkConst ``Eq [← getLevel (← inferType own)]) (← inferType own) own index
      let describe ← describeField xs (mkAndN equations.toList)
      return fields.push { name := "", role := .index, describe }
    return { name := toString (userName name), fields }
  return .inductive (toString (userName info.name)) ctors.toArray (← soleField? info.name)
    (!isStructure (← getEnv) info.name)

end LeanOracle.Export
