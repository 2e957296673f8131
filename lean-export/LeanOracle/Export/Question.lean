module

public import LeanOracle.Export.View

/-! Statements in which `sorry` stands for an unknown answer, as in `answer(sorry) ↔ P`. They ask
whether `P` holds, and assert nothing. -/

public section

namespace LeanOracle.Export

open Lean Meta

inductive Question
  /-- It asks whether this proposition holds. -/
  | whether (proposition : Expr)
  /-- It asks for something that cannot be searched, for this reason. -/
  | other (reason : String)

private def isSorry (e : Expr) : Bool := e.consumeMData.getAppFn.consumeMData.isConstOf ``sorryAx

/-- Whether `e` is marked as an answer, and is `sorry` or a definition by `sorry`. -/
private def isMarkedUnknown (env : Environment) : Expr → Bool
  | .mdata data inner => data.contains `answer &&
    (isSorry inner || ((inner.constName?.bind env.find?).bind (·.value?)).any isSorry)
  | _ => false

/-- Whether the module has a notation `answer(sorry)` that becomes a bare `True`, with no mark. -/
private def writesUnknownAsTrue : MetaM Bool := do
  let .ok stx := Parser.runParserCategory (← getEnv) `term "answer(sorry)" | return false
  unless isInView (← getEnv) stx.getKind do return false
  withoutModifyingState do
    try
      let answer ← (Elab.Term.elabTermAndSynthesize stx (some (.sort .zero))).run'
      return answer.isConstOf ``True
    catch _ => return false

/-- The sides of `↔` or `=`, either way round. -/
private def sides (e : Expr) : List (Expr × Expr) :=
  (e.iff? <|> e.eq?.map (·.2)).elim [] fun (left, right) => [(left, right), (right, left)]

/-- `∀ xs, P`, for `∀ xs, unknown ↔ P`. -/
private def withoutAnswer? (isUnknown : Expr → Bool) : Expr → Option Expr
  | .forallE name type body info => (withoutAnswer? isUnknown body).map (.forallE name type · info)
  | .letE name type value body flag =>
    (withoutAnswer? isUnknown body).map (.letE name type value · flag)
  | .mdata _ inner => withoutAnswer? isUnknown inner
  | e =>
    if e.eq?.any (!·.1.isProp) then none else ((sides e).find? (isUnknown ·.1)).map (·.2)

/-- What `statement` asks, if it is a question. -/
def question? (statement : Expr) : MetaM (Option Question) := do
  let env ← getEnv
  let hasTrueSide (e : Expr) := (sides e).any (·.1.isConstOf ``True)
  let trueIsUnknown ← pure (statement.find? hasTrueSide).isSome <&&> writesUnknownAsTrue
  let isUnknown (e : Expr) :=
    isSorry e || isMarkedUnknown env e || (trueIsUnknown && e.isConstOf ``True)
  let hasUnknown (e : Expr) :=
    (e.find? fun part => isMarkedUnknown env part || (sides part).any (isUnknown ·.1)).isSome
  unless hasUnknown statement do return none
  if let some asked := (withoutAnswer? isUnknown statement).filter (!hasUnknown ·) then
    return some (.whether asked)
  return some (.other "an answer that is still `sorry`: only a question of the form \
    `answer(sorry) ↔ P` can be searched")

end LeanOracle.Export
