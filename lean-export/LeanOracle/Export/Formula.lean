module

public import LeanOracle.Export.Translate

/-! A proposition's outline and text, from which cases are explained. `src/export/statement.rs` has
the same types. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- A variable's value, in terms of other variables. -/
structure Defined where
  text : String
  term : Term
  deriving ToJson

structure Variable where
  name : String
  binder : Binder
  domain : Term
  formula : Option Defined := none
  deriving ToJson

structure Subterm where
  text : String
  domain : Term
  term : Term
  deriving ToJson

/-- Each node has the text that Lean prints for it. -/
inductive Formula
  | and (text : String) (parts : Array Formula)
  | or (text : String) (parts : Array Formula)
  | not (text : String) (inner : Formula)
  | implies (text : String) (premise rest : Formula)
  | iff (text : String) (left right : Formula)
  | quantifier (text : String) (universal : Bool) (bound : Variable) (body : Formula)
  | atom (text : String) (term : Term) (shown : Array Subterm)
  deriving Inhabited

partial def Formula.json (formula : Formula) : Json :=
  let _ : ToJson Formula := ⟨json⟩
  let (text, form) := match formula with
    | .and text parts => (text, tagged "and" parts)
    | .or text parts => (text, tagged "or" parts)
    | .not text inner => (text, tagged "not" inner)
    | .implies text premise rest => (text, tagged "implies" (premise, rest))
    | .iff text left right => (text, tagged "iff" (left, right))
    | .quantifier text universal bound body =>
      (text, tagged (if universal then "forall" else "exists") (bound, body))
    | .atom text term shown => (text, tagged "atom" (term, shown))
  json% { text: $text, form: $form }

instance : ToJson Formula := ⟨Formula.json⟩

def Subterm.of (text : String) (e : Expr) : ExportM Subterm :=
  return { text, domain := ← translateDomain (← inferType e), term := ← translate e }

/-- The operands of a relation, apart from those that show their own value. -/
private def operands (e : Expr) : ExportM (Array Subterm) := do
  (← explicitArguments e).filterMapM fun arg => do
    if arg.isFVar || arg.isLambda || arg.int?.isSome || (← kindOfValue arg) != .data then
      return none
    Subterm.of (← display arg) arg

private def shownParts (e : Expr) : ExportM (Array Subterm) := do
  let some crossing@{ hypotheses := 0, .. } ← crossing? e | operands e
  crossing.within do
    let some parts ← byFeature (·.shown? e crossing.rhs) | operands crossing.rhs
    parts.mapM fun (text, part) => Subterm.of text part

private partial def chain (connective : Name) (e : Expr) : Array Expr :=
  if e.isAppOfArity connective 2 then #[e.appFn!.appArg!] ++ chain connective e.appArg! else #[e]

/-- An inclusion or an equation of sets, as a type and what is said of each of its values. So
a counterexample shows the member at which it fails. -/
private def byMembers? (e : Expr) : ExportM (Option (Expr × (Expr → Expr))) := do
  let some head ← standardHead? e | return none
  unless [``Eq, ``HasSubset.Subset, ``LE.le].contains head && 3 ≤ e.getAppNumArgs do return none
  let (type, left, right) := (← whnfR (e.getArg! 0), e.appFn!.appArg!, e.appArg!)
  unless (← libraryHead? type) == `Set && (← isProp e) do return none
  let claim ← withLocalDeclD `x type.appArg! fun x => withDefault do
    let [inLeft, inRight] ← [left, right].mapM (mkAppM ``Membership.mem #[·, x]) | unreachable!
    unless (← standardHead? inLeft).isSome do return none
    let body ← if head == ``Eq then pure (mkIff inLeft inRight) else mkArrow inLeft inRight
    some <$> mkLambdaFVars #[x] body
  return claim.map fun claim => (type.appArg!, (claim.beta #[·]))

partial def translateFormula (e : Expr) : ExportM Formula := do
  let e := e.consumeMData.headBeta
  let text ← display e
  if let .forallE name type body _ := e then return ← binding text true name type body.instantiate1
  match_expr e with
  | And _ _ => return .and text (← (chain ``And e).mapM translateFormula)
  | Or _ _ => return .or text (← (chain ``Or e).mapM translateFormula)
  | Not inner => return .not text (← translateFormula inner)
  | Iff left right => return .iff text (← translateFormula left) (← translateFormula right)
  | Exists type p =>
    binding text false (if p.isLambda then p.bindingName! else `x) type (p.beta #[·])
  | _ =>
    if let some pointwise ← byMembers? e then
      return ← binding text true `member pointwise.1 pointwise.2
    let shown ← shownParts e
    return .atom text (← translate e) shown
where
  /-- A quantifier, or the connective that it amounts to when it binds a proof. -/
  binding (text : String) (universal : Bool) (name : Name) (type : Expr) (body : Expr → Expr) :
      ExportM Formula := do
    if (← kindOf type) == .proof then
      let premise ← translateFormula type
      let rest ← withLocalDeclD name type (translateFormula <| body ·)
      return if universal then .implies text premise rest else .and text #[premise, rest]
    let domain ← translateDomain type
    withVariable name type fun x binder =>
      return .quantifier text universal { name := ← display x, binder, domain }
        (← translateFormula (body x))

end LeanOracle.Export
