module

public import Lean.Compiler.NoncomputableAttr
public import LeanOracle.Bridge.Game
public import LeanOracle.Support.Table
public import LeanOracle.Support.Work

/-!
# The compiler from propositions to tests

It rewrites a statement into a Boolean term that the kernel reduces quickly, and proves that the two
agree. None of it is trusted: the kernel checks that proof too.
-/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- `proof : Reflects test p`, for the proposition `p` that was compiled. -/
structure Test where
  test : Expr
  proof : Expr
  deriving Inhabited

/-- `proof? : e = term`, for the term `e` that was compiled. None is needed if they are the same by
definition. -/
structure Value where
  term : Expr
  proof? : Option Expr := none
  deriving Inhabited

def Value.proof (value : Value) : MetaM Expr := value.proof?.elim (mkEqRefl value.term) pure

/-- A proposition that holds, with its proof. -/
structure Fact where
  claim : Expr
  proof : Expr
  deriving Inhabited

/-- A constant with the arguments that its recursion leaves alone. -/
structure Recursive where
  head : Expr
  /-- The head as a function of one tuple, with `Bool` for `Prop`. -/
  function : Expr
  /-- `equation : function = body function`. -/
  body : Expr
  equation : Expr
  keyType : Expr
  valueType : Expr
  /-- How many arguments the tuple holds. -/
  arity : Nat
  deriving Inhabited

structure Context where
  /-- Theorems by which the left side of an `↔` or `=` is evaluated. -/
  rules : Array Name := #[]
  /-- Theorems of the form `Table.Solves _ _`. -/
  tables : Array Name := #[]
  /-- Numbers to try first where nothing bounds a variable. -/
  hints : List Nat := []
  /-- What the enclosing loops guarantee. -/
  known : List Fact := []
  /-- The recursive definitions whose bodies are being compiled. -/
  active : List Name := []
  /-- Whether a variable without a bound may be searched for a witness. -/
  maySearch : Bool := true
  /-- Such a search ends before this size, which for a number is its length in bits. -/
  searchSize : Nat := 15
  /-- Only note what the proof will need, in `State`, rather than fail for the lack of it. -/
  planning : Bool := false

structure State where
  tests : Std.HashMap Expr Test := {}
  values : Std.HashMap Expr Value := {}
  /-- By `Recursive.function`. -/
  solved : Std.HashMap Expr Value := {}
  opaque? : NameMap Bool := {}
  stuck? : NameMap Bool := {}
  /-- Recursions without a table, each after those that it calls. -/
  recursions : Array (Recursive × LocalContext) := #[]
  /-- While planning: game equivalences, with the rule that was made for each. -/
  bridges : Array (Name × Name) := #[]
  /-- While planning: types whose equality must be derived. -/
  underived : Array Name := #[]

abbrev CompileM := ReaderT Context <| StateRefT State MetaM

/-- The two halves of the compiler, which call each other from several files. -/
structure Compiler where
  test : Expr → CompileM Test
  value : Expr → CompileM Value

def call (name : Name) (args : Array Expr) : Expr := mkAppN (.const name []) args

def natType : Expr := .const ``Nat []

def boolType : Expr := .const ``Bool []

def trueTest : Expr := .const ``Bool.true []

def isTrue (test : Expr) : Expr := mkApp3 (.const ``Eq [1]) boolType test trueTest

def mkPi (x body : Expr) : MetaM Expr := mkForallFVars #[x] body

def mkFun (x body : Expr) : MetaM Expr := mkLambdaFVars #[x] body

/-- The test for `p`, given `iff : p ↔ q` and the test for `q`. -/
def Test.ofIff (test : Test) (p q iff : Expr) : Test :=
  { test with proof := call ``Reflects.of_iff #[test.test, p, q, iff, test.proof] }

def isOwn (env : Environment) (name : Name) : Bool :=
  !Bridge.hasLibraryRoot env name && name.getRoot != `LeanOracle

/-- Whether `name` is a structure without recursion, so that a value is just its fields. -/
def isRecord (env : Environment) (name : Name) : Bool :=
  isStructure env name && env.find? name matches some (.inductInfo { isRec := false, .. })

/-- Whether `name` is the user's, and is defined as a bare `WellFounded.fix`. -/
def isFixpoint (env : Environment) (name : Name) : Bool :=
  let rec body : Expr → Expr | .lam _ _ e _ => body e | e => e
  isOwn env name && ((env.find? name).bind (·.value?)).any (body · |>.isAppOf ``WellFounded.fix)

/-- Unfolds a definition of the user's that is not recursive. -/
def unfoldOwn? (e : Expr) : CoreM (Option Expr) := do
  let .const name levels := e.getAppFn | return none
  let env ← getEnv
  unless isOwn env name do return none
  let some info@(.defnInfo _) := env.find? name | return none
  if env.isProjectionFn name || isAuxRecursor env name || isMatcherCore env name ||
      isFixpoint env name || (← isRecursiveDefinition name) then return none
  return (info.instantiateValueLevelParams! levels).beta e.getAppArgs

/-- Reduces a field of a structure that is written out, perhaps behind a definition. -/
partial def reduceField? (e : Expr) : CoreM (Option Expr) := do
  match e.getAppFn with
  | .proj _ index major => return (← field? index major).map (·.beta e.getAppArgs)
  | .const name _ =>
    let some info := (← getEnv).getProjectionFnInfo? name | return none
    if info.fromClass || e.getAppNumArgs ≤ info.numParams then return none
    let rest := e.getAppArgs.extract (info.numParams + 1)
    return (← field? info.i (e.getArg! info.numParams)).map (·.beta rest)
  | _ => return none
where
  field? (index : Nat) (major : Expr) : CoreM (Option Expr) := do
    let major := major.consumeMData.headBeta
    if let .letE _ _ value body _ := major then return ← field? index (body.instantiate1 value)
    if let some (.ctorInfo info) := major.getAppFn.constName?.bind (← getEnv).find? then
      return major.getAppArgs[info.numParams + index]?
    let some next ← (do (← reduceField? major).elim (unfoldOwn? major) (pure <| some ·))
      | return none
    field? index next

/-- Reduces such fields throughout `e`, which also gives the types that they hold their names. -/
def tidy (e : Expr) : CoreM Expr :=
  Core.transform e fun e => do
    if e.isHeadBetaTarget then return .visit e.headBeta
    return (← reduceField? e).elim .continue .visit

/-- The entry of a vector of propositions or predicates, at an index without variables. -/
private def entry? (e : Expr) : MetaM (Option Expr) := do
  let (name, args) := e.getAppFnArgs
  unless [``prepend, `Matrix.vecCons].contains name && args.size ≥ 5 do return none
  unless !args[4]!.hasFVar && !e.hasLooseBVars && (← isTypeFormer args[2]!) do return none
  let index ← ofExceptKernelException (Kernel.whnf (← getEnv) {} (.proj ``Fin 0 args[4]!))
  let rec at? : Nat → Expr → Option Expr
    | 0, vector => vector.getAppArgs[2]?.filter fun _ => vector.isAppOf name
    | n + 1, vector => (vector.getAppArgs[3]?.filter fun _ => vector.isAppOf name).bind (at? n)
  let index? := if index.isConstOf ``Nat.zero then some 0 else index.rawNatLit?
  return (index?.bind (at? · e)).map (·.beta (args.extract 5))

/-- One step of definitional unfolding at the head of `e`, if a cheap one applies. -/
partial def step? (e : Expr) : MetaM (Option Expr) := do
  match e.getAppFn with
  | .mdata _ inner => return mkAppN inner e.getAppArgs
  | .letE _ _ value body _ => return mkAppN (body.instantiate1 value) e.getAppArgs
  | .lam .. => return if e.isApp then some e.headBeta else none
  | .const name levels =>
    let args := e.getAppArgs
    match name, args with
    | ``GE.ge, #[type, inst, a, b] => return mkApp4 (.const ``LE.le levels) type inst b a
    | ``GT.gt, #[type, inst, a, b] => return mkApp4 (.const ``LT.lt levels) type inst b a
    | ``Ne, #[_, _, _] => return mkNot (mkAppN (.const ``Eq levels) args)
    | ``id, #[_, a] => return a
    | ``Membership.mem, #[_, _, _, collection, x] =>
      if collection.isLambda then return collection.beta #[x]
      if [`Set.ofPred, `setOf].any (collection.isAppOfArity · 2) then
        return collection.appArg!.beta #[x]
      return (← step? collection).map fun next => mkAppN e.getAppFn (args.set! 3 next)
    | _, _ =>
      if let some field ← reduceField? e then return field
      if let some entry ← entry? e then return entry
      if let .reduced next ← reduceMatcher? e then return ← tidy next
      (← unfoldOwn? e).mapM (tidy ·)
  | _ => reduceField? e

partial def normalize (e : Expr) : MetaM Expr := do (← step? e).elim (pure e) normalize

/-- Whether the definition `name` reaches `WellFounded.fix`, on which the kernel gets stuck.
Instances are not followed, as most of their fields are never used. -/
partial def getsStuck (name : Name) : CompileM Bool := do
  if name == ``WellFounded.fix then return true
  if let some answer := (← get).stuck?.find? name then return answer
  let some (.defnInfo info) := (← getEnv).find? name | return false
  if name.getRoot == `LeanOracle || (← isInstance name) then return false
  let answer ← info.value.getUsedConstants.anyM getsStuck
  modify fun s => { s with stuck? := s.stuck?.insert name answer }
  return answer

/-- Whether the kernel, left to itself, may get stuck or lost in `e`. -/
partial def isOpaque (e : Expr) : CompileM Bool := e.getUsedConstants.anyM fun name => do
  if let some answer := (← get).opaque?.find? name then return answer
  let env ← getEnv
  let answer ← match env.find? name with
    | some (.defnInfo info) =>
      if isOwn env name then isOpaque info.value
      else if hardConstants.contains name then pure true
      else if Bridge.hasLibraryRoot env name && isNoncomputable env name then
        notM (isInstance name) <&&> isOpaque info.value
      else getsStuck name
    | _ => pure (name == ``Classical.choice || name == ``Loop.mk)
  modify fun s => { s with opaque? := s.opaque?.insert name answer }
  return answer
where
  hardConstants : List Name := [``WellFounded.fix, `WellFounded.Nat.fix, ``Classical.propDecidable,
    `Nat.find, `Nat.nth, `InfSet.sInf, `SupSet.sSup, `iInf, `iSup, ``gameValue]

/-- An instance that the kernel can run. -/
def runnableInstance? (type : Expr) : MetaM (Option Expr) := do
  let options (o : Options) := synthInstance.maxSize.set o 1024
  let found ← try withOptions options (synthInstance? type) catch _ => pure none
  return found.filter fun inst => (inst.find? (·.isConstOf ``Classical.propDecidable)).isNone

/-- Applies the theorem `name` to `e`: the right side, and a proof of the `↔` or `=`. A theorem that
states `e` itself gives `True`. -/
def rewrite? (name : Name) (e : Expr) : MetaM (Option Fact) := withNewMCtxDepth do
  unless (← getEnv).contains name do return none
  let rule ← mkConstWithFreshMVarLevels name
  let (holes, _, claim) ← forallMetaTelescope (← inferType rule)
  let mut proof := mkAppN rule holes
  let mut (left, right) := (claim, Expr.const ``True [])
  if let some sides := claim.iff? <|> claim.eq?.map (·.2) then (left, right) := sides
  else proof := call ``iff_true_intro #[claim, proof]
  unless ← isDefEq left e do return none
  for hole in holes do
    unless ← hole.mvarId!.isAssigned do
      let some inst ← try synthInstance? (← inferType hole) catch _ => pure none | return none
      hole.mvarId!.assign inst
  return some ⟨← tidy (← instantiateMVars right), ← instantiateMVars proof⟩

/-- What membership means, by the head of the collection. Those that the user has not imported are
passed over. -/
def membershipRules : List (Name × Name) := [
  (``List.nil, ``mem_nil_iff), (``List.range, ``List.mem_range), (``List.attach, ``List.mem_attach),
  (`List.toFinset, `List.mem_toFinset), (`Multiset.toFinset, `Multiset.mem_toFinset),
  (`Finset.filter, `Finset.mem_filter), (`Finset.image, `Finset.mem_image),
  (`Finset.biUnion, `Finset.mem_biUnion), (`Finset.attach, `Finset.mem_attach),
  (`Finset.range, `Finset.mem_range), (`Finset.Icc, `Finset.mem_Icc),
  (`Finset.Ico, `Finset.mem_Ico), (`Finset.Ioc, `Finset.mem_Ioc), (`Finset.Ioo, `Finset.mem_Ioo),
  (``Union.union, `Finset.mem_union), (``Inter.inter, `Finset.mem_inter),
  (``Insert.insert, `Finset.mem_insert), (``Singleton.singleton, `Finset.mem_singleton)]

/-- Rewrites `x ∈ collection` by the rule for the collection. -/
def rewriteMembership? (e : Expr) : MetaM (Option Fact) := do
  let_expr Membership.mem _ _ _ collection _ := e | return none
  let some name := collection.getAppFn.constName?.bind (membershipRules.lookup ·) | return none
  rewrite? name e

/-- Whether `inst`, of a class on `Nat`, is the usual one. -/
def isUsual (inst usual : Expr) : MetaM Bool := pure (inst == usual) <||> isDefEq inst usual

/-- Unfolds `type` until its head is one of `heads`, or as far as it goes. -/
partial def unfoldUntil (type : Expr) (heads : List Name) : MetaM Expr := do
  let type ← whnfCore type
  if heads.any type.isAppOf then return type
  (← withDefault (unfoldDefinition? type)).elim (pure type) (unfoldUntil · heads)

/-- The multiset of a list. Mathlib's instances are found only for its own name for that. -/
def mkMultiset (element list : Expr) : MetaM Expr := do
  if Bridge.hasLibraryRoot (← getEnv) `Multiset.ofList then
    return mkApp2 (.const `Multiset.ofList [0]) element list
  return mkApp3 (.const ``Quot.mk [1]) (.app (.const ``List [0]) element)
    (.app (.const ``List.Perm [0]) element) list

def isNat (type : Expr) : MetaM Bool := do
  return type == natType || (← whnfD type) == natType

end LeanOracle.Tactic
