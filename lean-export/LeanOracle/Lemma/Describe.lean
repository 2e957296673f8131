import LeanOracle.Export.Statement
import LeanOracle.Lemma.Evaluation
import LeanOracle.Lemma.Parts
import LeanOracle.Lemma.Signature

/-! Works out all that a statement's lemma files need, so that they can be written without Lean: the
text of the statement, and apart from that the ways to prove it. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- In the order in which they are tried. -/
def planners : Array Planner := #[byEvaluation, byParts]

/-- `Recipe` in `src/export/lemma.rs`. -/
structure Recipe where
  isModule : Bool
  isPublic : Bool
  «namespace» : Option String
  base : String
  taken : List String
  hasVectors : Bool
  classical : Bool
  privates : Array String
  statement : String
  claims : Array Signature
  /-- For each claim on finite models, the arguments of the tactic that refutes it. -/
  models : Array (Array Json)
  plans : Array ProofPlan
  /-- Why the first planner has no plan. -/
  obstacle : Option String
  deriving ToJson

private def firstParagraph (error : Exception) : IO String :=
  return ((← error.toMessageData.toString).splitOn "\n\n").headD ""

private def attempted {α : Type} (action : ExportM α) : ExportM (Except String α) :=
  tryCatchRuntimeEx (withCurrHeartbeats (Except.ok <$> action)) fun error =>
    Except.error <$> firstParagraph error

/-- Where evaluation may take for ever at a counterexample, the tactics go first. -/
private def ordered (statement : Expr) (env : Environment) (plans : Array ProofPlan) :
    Array ProofPlan :=
  (slowNotion? env statement).elim plans fun notion => plans.reverse.map fun plan =>
    let doubt := s!"the kernel can evaluate `{notion}` only in small cases"
    { plan with doubtIfRefuted := plan.doubtIfRefuted <|> doubt }

private def recipe (planners : Array (Name → Expr → ExportM ProofPlan)) (module : Name)
    (found : Found) : ExportM Recipe := do
  let env ← getEnv
  let statement := lowerUniverses found.levelParams found.statement
  if let some path ← assumption? statement then throwError describeAssumption (← getEnv) path
  let .str «namespace» base := userName found.name | throwError "its name ends in a number"
  let plans ← planners.mapM fun plan => attempted (plan found.name statement)
  let obstacle := if let some (Except.error reason) := plans[0]? then some reason else none
  let models ← if !asksForInstance statement then pure #[] else
    (·.toOption.getD #[]) <$> attempted (withClaims statement (slotsOf ·) { asModels := true })
  let signatures ← attempted (withLemmaClaims statement (signature «namespace» ·))
  if let (.error reason, true) := (signatures, models.isEmpty) then throwError obstacle.getD reason
  withCurrHeartbeats do
    let (claims, scopes) := (signatures.toOption.getD #[]).unzip
    let (text, scope) ← faithfully «namespace» statement do
      let text ← printTerm statement 92
      return (text, text)
    let (scopes, base) := (scopes.push scope, printable base)
    let isTaken (suffix : String) := env.contains (.str «namespace» (base ++ suffix))
    return {
      isModule := isModule env module, isPublic := isPublic env module statement
      «namespace» := ← (Option.guard (!·.isAnonymous) «namespace»).mapM (identifier ·)
      base := ← identifier (.mkSimple base)
      taken := ["_finite", "_proved", "_refuted"].filter isTaken
      hasVectors := env.contains `Matrix.vecCons, classical := scopes.any (·.classical)
      privates := ← identifiers (scopes.flatMap (·.privates)), statement := text, claims, models
      plans := ordered statement env (plans.filterMap (·.toOption)), obstacle }

/-- The `lemma` field of a statement: its recipe, or why it can have no lemma. -/
def describe (planners : Array (Name → Expr → ExportM ProofPlan)) (module : Name) (found : Found) :
    ExportM Json := do
  match ← attempted (recipe planners module found) with
  | .ok recipe => return tagged "recipe" recipe
  | .error reason => return tagged "obstacle" reason

end LeanOracle.Lemma
