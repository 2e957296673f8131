module

public import LeanOracle.Export.Representation

/-! Binders and application: functions, quantifiers, `let` and β-reduction. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Erased arguments are still passed, so that `fun h => xs[i]` waits for its proof. -/
def translateArgument (e : Expr) : ExportM Term := do
  match ← kindOfValue e with
  | .proof | .unique => return .unit
  | _ => translate e

def applyTo (f : Term) (args : Array Expr) : ExportM Term :=
  args.foldlM (init := f) fun f arg => return f.apply (← translateArgument arg)

/-- `tabulate` says whether the function might be compared or stored, and so needs its domain. -/
def translateLambda (name : Name) (type body : Expr) (tabulate : Bool := true) : ExportM Term := do
  let domain ← if tabulate && !(← isEvidentlyInfinite type) then
    some <$> translateDomain type else pure none
  withVariable name type fun x binder =>
    return .lambda binder domain (← translateArgument (body.instantiate1 x))

/-- `∀ x : type, body x` if `universal`, and otherwise `∃ x : type, body x`. -/
def quantify (universal : Bool) (name : Name) (type : Expr) (body : Expr → ExportM Term) :
    ExportM Term := do
  if (← kindOf type) == .proof then
    let premise ← translate type
    let rest ← withLocalDeclD name type body
    return if universal then premise.not.or rest else premise.and rest
  let domain ← translateDomain type
  withVariable name type fun x binder =>
    return .quantifier universal binder domain (← body x)

private def isAtomic (e : Expr) : Bool :=
  e.isFVar || e.isLit || e.isConst || e.nat?.isSome

/-- Evaluates `value` once and passes its name to `k`, unless it is better substituted. -/
def share (value : Expr) (k : Expr → ExportM Term) : ExportM Term := do
  let value := value.consumeMData
  if isAtomic value then return ← k value
  let type ← inferType value
  unless (← kindOf type) == .data do return ← k value
  let computed ← translate value
  withLetDecl `value type value fun x => return .letIn (← declare x) computed (← k x)

/-- Shares the arguments that `strict` selects. Functions are substituted, to be applied in
place. -/
partial def shareArguments (args : Array Expr) (strict : Nat → Bool)
    (k : Array Expr → ExportM Term) (index : Nat := 0) : ExportM Term := do
  let some arg := args[index]? | k args
  if arg.isLambda || !strict index then return ← shareArguments args strict k (index + 1)
  share arg fun x => shareArguments (args.set! index x) strict k (index + 1)

/-- Translates `(fun x => body) arg …` without repeating the work of an argument. -/
partial def translateRedex (f : Expr) (args : List Expr) : ExportM Term := do
  match f, args with
  | .lam _ _ body _, arg :: rest =>
    let proceed (arg : Expr) := translateRedex (body.instantiate1 arg) rest
    if arg.isLambda || !body.hasLooseBVars then proceed arg else share arg proceed
  | _, _ => translate (mkAppN f args.toArray)

/-- Calls `k` with at least `arity` arguments, adding a function for each one that is missing. -/
def saturate (f : Expr) (args : Array Expr) (arity : Nat) (k : ExportM Term) : ExportM Term := do
  if arity ≤ args.size then return ← k
  let partialApplication := mkAppN f args
  let .forallE name type _ _ ← whnf (← inferType partialApplication)
    | unsupported s!"`{← display f}` takes fewer arguments than expected"
  translateLambda name type (.app partialApplication (.bvar 0))

end LeanOracle.Export
