import LeanOracle.Export.Translate
import LeanOracle.Lemma.Text
import LeanOracle.Support.Tactic.Recursion
import LeanOracle.Support.Tactic.Shape

/-! Describes the tables that a lemma can use, so that they can be filled without Lean. -/

namespace LeanOracle.Lemma

open Lean Meta Tactic

private partial def shapeJson : Shape → Json
  | .nat => "nat"
  | .int => "int"
  | .bool => "bool"
  | .proof => "proof"
  | .fin _ count => Json.mkObj [("fin", count)]
  | .list _ element | .multiset _ element => Json.mkObj [("list", shapeJson element)]
  | .vector _ length element => Json.mkObj [("vector", .arr #[length, shapeJson element])]
  | .record name _ fields =>
    match name, fields.filter (!· matches .proof) with
    | `Rat, _ => "rat"
    | _, [only] => shapeJson only
    | _, _ => Json.mkObj [("tuple", .arr (fields.toArray.map shapeJson))]

/-- `r` without free variables, if the recursion does not depend on them. A game's first position
is such a variable. -/
def closed? (r : Recursive) : MetaM (Option Recursive) := withDefault do
  let variables := (collectFVars {} r.head).fvarIds.map Expr.fvar
  let values ← variables.mapM fun x => do
    let type ← inferType x
    observing? (mkNumeral type 0) >>= (·.elim (observing? (mkDefault type)) (pure <| some ·))
  let some values := values.mapM id | return none
  let head := r.head.replaceFVars variables values
  if head.hasFVar then return none
  let some closed ← recursive? head | return none
  return if ← isSameBody r.body closed.body then some closed else none

/-- The description of the table for `r`, if its arguments and values can stand in one. -/
def describeTable? (r : Recursive) : Export.ExportM (Option Json) := do
  let some value ← (shape? r.valueType).run | return none
  let arguments ← withDefault <| forallBoundedTelescope (← inferType r.head) r.arity fun ys _ =>
    ys.mapM fun y => do (shape? (← inferType y)).run
  let some arguments := arguments.mapM id | return none
  let isGame := r.head.isAppOf ``gameValue
  let subject := if isGame then r.head.appArg!.appArg! else r.head
  let function := if isGame then mkAppN (.const ``grundy [0]) r.head.getAppArgs.pop else r.head
  let printed : MetaM (Option (String × Scope)) := observing? <| faithfully .anonymous subject do
    let text ← printTerm subject
    return (text, text)
  let some (text, scope) ← printed | return none
  modify ({ · with scope := {} })
  let probe ← withTransparency .all <|
    forallBoundedTelescope (← inferType function) r.arity fun ys _ => do
      Export.translate (← mkLambdaFVars ys (mkAppN function ys))
  let label := match subject.getAppFn.constName?.map privateToUserName with
    | some (.str _ last) => last
    | _ => "game"
  return Json.mkObj [("label", label), ("text", text), ("isGame", isGame),
    ("classical", scope.classical), ("privates", toJson (← scope.privates.mapM (identifier ·))),
    ("definition", toString (privateToUserName function.getAppFn.constName!)),
    ("arguments", .arr (arguments.map shapeJson)), ("value", shapeJson value),
    ("probe", toJson probe)]

end LeanOracle.Lemma
