module

public import LeanOracle.Export.Representation

/-! Compares the signature of a native operation with the type of a constant, so that a version of
the library with other arguments is unfolded and not misread. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Holds the type parameter that each variable of the signature has stood for. -/
private abbrev MatchM := StateRefT (List (String × Expr)) ExportM

/--
Whether values of `type` are represented as `pattern` says. An argument may be narrower: a natural
number is an integer, and a multiset is stored as a list. If `isGeneral`, a type parameter fits
anything, because the operation applies only at its carriers.
-/
private partial def fits (isGeneral isArgument : Bool) (pattern : Pattern) (type : Expr) :
    MatchM Bool := do
  let recur := fits isGeneral isArgument
  let type ← reduceType type
  if ["α", "β", "ι"].contains pattern.head then
    unless type.isFVar do return true
    if let some earlier := (← get).lookup pattern.head then return earlier == type
    modify ((pattern.head, type) :: ·)
    return true
  if type.isFVar then return isGeneral
  let head ← libraryHead? type
  let isBag := head == `Multiset || head == `Finset
  let isOneOf (own : Ty) (narrower : List Ty := []) : MatchM Bool := do
    let found ← representation type
    return found == own || (isArgument && narrower.contains found)
  match pattern.head, pattern.args with
  | "ℕ", _ | "Fin", _ => isOneOf .nat
  | "ℤ", _ => isOneOf .int [.nat]
  | "ℚ", _ => isOneOf .rat [.nat, .int]
  | "ℝ", _ => isOneOf .real
  | "ℂ", _ => pure (head == `Complex)
  | "Prop", _ | "Bool", _ => isOneOf .bool
  | "Type", _ => isOneOf .domain
  | "Set", [element] => recur ⟨"→", [element, ⟨"Prop", []⟩]⟩ type
  | "→", [source, target] => withLocalDeclD `f type fun f => do
    let some (_, .forallE name domain body _) ← innerFunction? f | return false
    recur source domain <&&> withLocalDeclD name domain fun x => recur target (body.instantiate1 x)
  | "×", [left, right] =>
    pure (head == ``Prod) <&&> recur left type.appFn!.appArg! <&&> recur right type.appArg!
  | "Option", [element] => pure (head == ``Option) <&&> recur element type.appArg!
  | "Multiset", [element] | "Finset", [element] => pure isBag <&&> recur element type.appArg!
  | "List", [element] =>
    if head == ``String then recur element (mkConst ``Char)
    else pure (head == ``List || (isArgument && isBag)) <&&> recur element type.appArg!
  | _, _ => return false

private def roleOf (x : Expr) : ExportM Role := do
  match ← kindOfValue x with
  | .proof | .unique => return .ignored
  | .static => return if ← isTypeFormer x then .type else .inst
  | _ => return if (← whnf (← inferType x)).isForall then .function else .value

/--
The roles of the parameters of `name`, up to the last that `operation` consumes, if the constant has
the operation's signature. They are read from its general type, so they do not depend on the use.
-/
def Operation.roles? (operation : Operation) (name : Name) : ExportM (Option (Array Role)) := do
  let patterns := operation.signature
  let (types, data) := patterns.dropLast.partition (·.head == "Type")
  let isGeneral := !operation.carriers.isEmpty
  forallTelescopeReducing (← getConstInfo name).type fun xs result => do
    let mut roles : Array Role := #[]
    let mut taken : Array Expr := #[]
    for x in xs do
      let role ← roleOf x
      if role == .value || role == .function then
        if taken.size == data.length then break
        taken := taken.push (← inferType x)
      roles := roles.push (if role == .type && types.isEmpty then .ignored else role)
    unless taken.size == data.length && roles.count .type == types.length do return none
    -- Only an operation with carriers looks at its instances.
    if !isGeneral && roles.contains .inst then return none
    let result ← mkForallFVars (xs.extract roles.size) result
    let agrees : MatchM Bool :=
      (data.zip taken.toList).allM (fun (pattern, type) => fits isGeneral true pattern type) <&&>
        fits isGeneral false patterns.getLast! result
    return if ← agrees.run' [] then some roles else none

end LeanOracle.Export
