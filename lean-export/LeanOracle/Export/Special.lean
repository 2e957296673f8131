module

public import LeanOracle.Export.Bridges
public import LeanOracle.Export.Native
public import LeanOracle.Export.Opaque
public import LeanOracle.Export.Quotient
public import LeanOracle.Export.Sets

/-! Constants with a rule of their own: logic, well-founded recursion, loops and a few of
Mathlib's. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Functions that cannot be tabulated are compared point by point. -/
private partial def translateEquality (type left right : Expr) : ExportM Term := do
  if (← kindOf type).isErased then return .bool true
  if right.isConstOf ``Bool.true then return ← translate left
  if ← withLocalDeclD `side type isTabulated then
    return .op "Eq" #[← translate left, ← translate right]
  shareArguments #[left, right] (fun _ => true) fun sides => do
    let #[some (f, .forallE name domain body _), some (g, _)] ← sides.mapM innerFunction?
      | throwError "the sides of an equation have different types"
    quantify true name domain fun x =>
      translateEquality (body.instantiate1 x) (.app f x) (.app g x)
where
  isTabulated (e : Expr) : ExportM Bool := do
    let some (f, .forallE name domain _ _) ← innerFunction? e | return true
    isEvidentlyFinite domain <&&> withLocalDeclD name domain fun x => isTabulated (.app f x)

/-- `fix step x = step x fun y _ => fix step y`, where `x` is the last argument of `call`. -/
private def unfoldFix (call : Expr) : ExportM Term := do
  let fix := call.appFn!
  let applied := Expr.app fix.appArg! call.appArg!
  let .forallE _ recursionType _ _ ← whnf (← inferType applied) | throwError "unexpected `fix`"
  let recursion ← forallBoundedTelescope recursionType (some 2) fun xs _ =>
    mkLambdaFVars xs (.app fix xs[0]!)
  translate (.app applied recursion)

/-- One round of a `while` or `repeat` loop. Lean defines a loop as some solution of this equation,
and proves that there is one in the usual monads. A run that ends has found its only possible
value. -/
private def unfoldLoop (call : Expr) : ExportM Term := do
  let some (.thmInfo { levelParams, type, .. }) := (← getEnv).find? `Lean.Loop.forIn_eq_of_monadTail
    | unsupported
        "a `while` or `repeat` loop, which has no logical definition in this version of Lean"
  let some (round, 0) ← Bridge.instantiate? { name := "loop", levelParams, type } call
    | unsupported s!"a `while` or `repeat` loop in the monad `{← display (call.getArg! 1)}`, for \
        which Lean has no instances of `LawfulMonad` and `MonadTail` to give it a value"
  translate round

/-- `∀ᶠ n in atTop, p n` on `ℕ` is `∃ N, ∀ n ≥ N, p n`. -/
private def translateEventually (type p filter : Expr) : ExportM Term := do
  let isAtTop := filter.isAppOfArity `Filter.atTop 2 && type.isConstOf ``Nat
  unless isAtTop && (← standardHead? filter).isSome do
    return ← unsupported s!"the filter `{← display filter}`"
  quantify false `N type fun start => quantify true `n type fun n => do
    return (Term.op "Nat.le" #[← translate start, ← translate n]).not.or (← translate (.app p n))

/-- `x ∈ closure s` in a monoid: dropping factors of `s` leads from `x` to the unit. In a group they
may be added as well. A submonoid or subgroup is represented by its carrier. -/
private def translateClosure (f : Expr) (args : Array Expr) (isAdditive isGroup : Bool) :
    ExportM Term := do
  let #[type, inst, generators] := args | throwError "unexpected `closure`"
  let (monoid, operation, product, unit) :=
    if isAdditive then (`AddMonoid, ``HAdd, ``HAdd.hAdd, 0) else (`Monoid, ``HMul, ``HMul.hMul, 1)
  -- The product and the unit below are found by instance search, where the user's own could win.
  let classes := #[← mkAppM monoid #[type], ← mkAppM operation #[type, type, type],
    ← mkAppM ``OfNat #[type, mkRawNatLit unit]]
  let isUsual (wanted : Expr) : MetaM Bool := do
    (← honestInstance? wanted).toList.anyM isLibraryInstance
  unless ← (classes.allM isUsual <&&> isLibraryInstance inst : MetaM Bool) do
    let value ← instantiateValueLevelParams (← getConstInfo f.constName!) f.constLevels!
    return ← translate (value.beta args)
  let step ← withDefault <| withLocalDeclD `a type fun a => withLocalDeclD `b type fun b =>
    withLocalDeclD `g type fun g => do
      let isNext (long short : Expr) := do mkEq (← mkAppM product #[short, g]) long
      let related ← if isGroup then pure (mkOr (← isNext a b) (← isNext b a)) else isNext a b
      let byGenerator ← mkLambdaFVars #[g] (mkAnd (.app (← asFunction generators) g) related)
      mkLambdaFVars #[a, b] (← mkAppM ``Exists #[byGenerator])
  translate <| ← withDefault <| withLocalDeclD `x type fun x => do
    mkLambdaFVars #[x] (← mkAppM `Relation.ReflTransGen #[step, x, ← mkNumeral type unit])

/-- `a < b` on strings, as on their characters. Lean 4.36 compares bytes, which gives the same
order. -/
private def translateStringOrder (inst a b : Expr) : ExportM Term := do
  unless ← isLibraryInstance inst do return ← translate (mkApp2 (.proj ``LT 0 inst) a b)
  let characters (s : Expr) := Expr.app (mkConst ``String.toList) s
  translate (← withDefault (mkLT (characters a) (characters b)))

/-- The square root on `ℝ≥0`, which is an order isomorphism: a function, its inverse and two
proofs. -/
private def translateSquareRoot : ExportM Term := do
  let id ← freshId
  let function (body : Term) := Term.lambda { id, ty := .real } none body
  return .make 0 #[function (.op "Real.sqrt" #[.var id]),
    function (.op "Real.mul" #[.var id, .var id]), .unit, .unit]

/-- The rule for a library constant, if it has one: its arity and its translation. -/
def specialRule? (f : Expr) (args : Array Expr) : Option (Nat × ExportM Term) :=
  -- The rule is built before its arity is checked, so arguments may be missing.
  let given (i : Nat) := args.getD i default
  let arg (i : Nat) := translate (given i)
  let branch (arity : Nat) (e : Expr) := translateArgument (mkAppN e (args.extract arity))
  let zero := translate (.proj ``Zero 0 (given 2))
  let owner (enclosing : List Name) := enclosing.headD f.constName!
  match f.constName! with
  | ``True | ``Bool.true => some (0, return .bool true)
  | ``False | ``Bool.false => some (0, return .bool false)
  | ``Not | ``Bool.not => some (1, return (← arg 0).not)
  | ``And | ``Bool.and => some (2, return (← arg 0).and (← arg 1))
  | ``Or | ``Bool.or => some (2, return (← arg 0).or (← arg 1))
  | ``Iff => some (2, return .op "Iff" #[← arg 0, ← arg 1])
  | ``Eq => some (3, translateEquality (given 0) (given 1) (given 2))
  | ``HEq => some (4, do
    if ← isDefEq (given 0) (given 2) then translateEquality (given 0) (given 1) (given 3)
    else unsupported "`HEq` between different types")
  | ``Exists => some (2, do
    let name := if (given 1).isLambda then (given 1).bindingName! else `x
    quantify false name (given 0) (translate <| (given 1).beta #[·]))
  | ``Decidable.decide => some (2, arg 0)
  | ``ite => some (5, return .ite (← arg 1) (← branch 5 (given 3)) (← branch 5 (given 4)))
  | ``dite => some (5, do
    let under (condition e : Expr) := withLocalDeclD `h condition fun h => branch 5 (.app e h)
    return .ite (← arg 1) (← under (given 1) (given 3)) (← under (mkNot (given 1)) (given 4)))
  | ``LT.lt =>
    if (given 0).isConstOf ``String then
      some (4, translateStringOrder (given 1) (given 2) (given 3))
    else none
  | `ByteArray.IsValidUTF8 => some (1, return .op "String.isValid" #[← arg 0])
  | ``Quot => some (2, translateQuotient (given 0) (given 1))
  | ``Quot.mk => some (3, translateClass (given 0) (given 1) (given 2))
  | ``Quot.lift =>
    some (6, translateLift (given 0) (given 1) (given 3) (given 5) (args.extract 6))
  | `Finsupp => some (3, do
    return .op "Finsupp.type" #[← translate (← mkArrow (given 0) (given 1)), ← zero])
  | `Finsupp.mk => some (6, return .op "Finsupp.make" #[← arg 0, ← arg 3, ← arg 4, ← zero])
  | `Submonoid.closure => some (3, translateClosure f args false false)
  | `Subgroup.closure => some (3, translateClosure f args false true)
  | `AddSubmonoid.closure => some (3, translateClosure f args true false)
  | `AddSubgroup.closure => some (3, translateClosure f args true true)
  | `NNReal.sqrt => some (0, translateSquareRoot)
  | `Filter.Eventually => some (3, translateEventually (given 0) (given 1) (given 2))
  | ``WellFounded.fix => some (6, translateRecursion owner 6 f args unfoldFix)
  | `WellFounded.Nat.fix => some (5, translateRecursion owner 5 f args unfoldFix)
  -- It is `fix` if its relation is well founded, and otherwise opaque. The runtime does not ask.
  | `WellFounded.extrinsicFix => some (6, do
    applyTo (← callRuntime f (args.extract 0 6) (· < 5) unfoldFix) (args.extract 6))
  | `Lean.Loop.forIn => some (6, do
    let call ← callDefinition (owner (← read).enclosing) f (args.extract 0 6) (· != 4)
      unfoldLoop
    applyTo call (args.extract 6))
  | _ => none

end LeanOracle.Export
