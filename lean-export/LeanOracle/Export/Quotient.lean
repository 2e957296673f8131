module

public import LeanOracle.Export.Binding

/-! Quotients. Each class is represented by one member, so that equal classes look alike. -/

public section

namespace LeanOracle.Export

open Lean Meta

private inductive Classes
  /-- Lists up to order. -/
  | multisets
  /-- Pairs up to order. -/
  | pairs
  /-- Those of a relation that is known to be an equivalence. -/
  | equivalence

private def isSetoid (relation : Expr) : Bool :=
  relation.isAppOfArity ``Setoid.r 2 ||
    relation.isAppOfArity ``HasEquiv.Equiv 2 && relation.appArg!.isAppOf ``instHasEquivOfSetoid

/-- Runs `k` on the kind of the classes. Any other relation would first need its closure. -/
private def withClasses (type relation : Expr) (k : Classes → ExportM Term) : ExportM Term := do
  if (← kindOf type) == .static then return ← unsupported "a quotient of types, such as a cardinal"
  let head? ← withLocalDeclD `a type fun a => withLocalDeclD `b type fun b => do
    let related ← whnf (mkApp2 relation a b)
    if related.getBoundedAppArgs 2 == #[a, b] then libraryHead? related else pure none
  if head? == ``List.Perm then return ← k .multisets
  if head? == `Sym2.Rel then return ← k .pairs
  if isSetoid relation.eta then return ← k .equivalence
  unsupported s!"the quotient by `{← display relation}`"

/-- What represents the class of `member`. -/
private def Classes.choose (type relation : Expr) (member : Term) : Classes → ExportM Term
  | .multisets => return .op "Multiset.ofList" #[member]
  | .pairs => return .op "Sym2.choose" #[member]
  | .equivalence => return .op "Quot.choose" #[← translate type, ← translate relation, member]

def translateQuotient (type relation : Expr) : ExportM Term :=
  withClasses type relation fun
    | .multisets => return .op "Multiset" #[← translate (← whnf type).appArg!]
    | classes => withVariable `x type fun _ binder => do
      let choose ← classes.choose type relation (.var binder.id)
      return .op "Quot.type" #[← translate type, .lambda binder none choose]

def translateClass (type relation member : Expr) : ExportM Term :=
  withClasses type relation fun classes => do
    classes.choose type relation (← translateArgument member)

def translateLift (type relation f quotient : Expr) (extra : Array Expr) : ExportM Term :=
  withClasses type relation fun classes => do
    let operation := if classes matches .multisets then "Multiset.representative" else "Quot.member"
    let member := Term.op operation #[← translate quotient]
    withVariable `member type fun x binder =>
      return .letIn binder member (← translate (mkAppN (.app f x) extra))

end LeanOracle.Export
