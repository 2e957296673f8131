import LeanOracle.Lemma.Plan
import LeanOracle.Support.Tactic.Simplify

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

/-- How often `e` calls `recur`, if all else in it is arithmetic and choices, with no loop. -/
private partial def calls? (recur e : Expr) : OptionT MetaM Nat := do
  if !e.hasFVar || e.isAppOf ``mex || (← isProof e) || (← isTypeFormer e) then return 0
  if e.isLambda then return ← lambdaTelescope e fun _ body => calls? recur body
  if let .proj _ _ inner := e then return ← calls? recur inner
  let isStep (name : Name) := [``Bool.rec, ``pickKnowing, ``firstFrom, ``Prod.mk, ``Nat.add,
    ``Nat.sub, ``Nat.mul, ``Nat.div, ``Nat.mod, ``Nat.succ, ``Nat.beq, ``Nat.ble].contains name
  guard (e.getAppFn.constName?.all isStep)
  return (← e.getAppArgs.mapM (calls? recur)).sum + if e.getAppFn == recur then 1 else 0

/-- How many earlier entries each entry of a table reads, if that is all that it costs. -/
private def reads? (r : Recursive) : MetaM (Option Nat) := Option.join <$> observing? do
  let (step, _) ← (compileBody compiler r).start { planning := true }
  let step ← inlined (← simplify step.term).term
  lambdaTelescope step fun xs body => (calls? xs[0]! body).run

/-- How the values of a recursion are stated and computed. -/
structure Tabulated where
  /-- What the table's theorem is about. -/
  subject : Expr
  /-- What the evaluator computes for each entry. -/
  function : Expr
  /-- Its entries are checked without other tables. -/
  isIndependent : Bool := false
  values : Json := json% { is_game: false }

/-- The file with the table for `r`, if its arguments and values can stand in one. -/
def tableFile? (r : Recursive) (tabulated : Tabulated) : Export.ExportM (Option SharedFile) := do
  let { subject, function, values, .. } := tabulated
  let some value ← (shape? r.valueType).run | return none
  let arguments ← withDefault <| forallBoundedTelescope (← inferType r.head) r.arity fun ys _ =>
    ys.mapM fun y => do (shape? (← inferType y)).run
  let some arguments := arguments.mapM id | return none
  let printed : MetaM (Option (String × Scope)) := observing? <| faithfully .anonymous subject do
    let text ← printTerm subject
    return (text, text)
  let some (text, scope) ← printed | return none
  modify ({ · with scope := {} })
  let probe ← withTransparency .all <|
    forallBoundedTelescope (← inferType function) r.arity fun ys _ => do
      Export.translate (← mkLambdaFVars ys (mkAppN function ys))
  let table := json% {
    classical: $(scope.classical), privates: $(← scope.privates.mapM (identifier ·)),
    definition: $(toString (privateToUserName function.getAppFn.constName!)),
    arguments: $(arguments.map shapeJson), value: $(shapeJson value), probe: $probe,
    reads: $(← reads? r) }
  return some {
    template := "lookup", folder := "Tables", subject := text, suffix := "_table", table, values
    label := subject.getAppFn.constName?.elim "function" labelOf }

end LeanOracle.Lemma
