import LeanOracle.Export.Statement
import LeanOracle.Lemma.Evaluation
import LeanOracle.Lemma.Signature

/-! Works out all that a statement's lemma files need, so that they can be written without Lean: the
text of the statement, and apart from that the ways to prove it. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- In the order in which they are tried. -/
def planners : Array Planner := #[byEvaluation]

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
  plans : Array ProofPlan
  deriving ToJson

/-- It throws as the first planner does, if all do. -/
private def plansFor (planners : Array (Expr → ExportM ProofPlan)) (statement : Expr) :
    ExportM (Array ProofPlan) := do
  let results : Array (Except Exception ProofPlan) ← planners.mapM fun plan =>
    tryCatchRuntimeEx (withCurrHeartbeats (Except.ok <$> plan statement)) (pure <| Except.error ·)
  let plans := results.filterMap Except.toOption
  if let (true, some (Except.error error)) := (plans.isEmpty, results[0]?) then throw error
  return plans

private def recipe (planners : Array (Expr → ExportM ProofPlan)) (module : Name) (found : Found) :
    ExportM Recipe := do
  let env ← getEnv
  let statement := lowerUniverses found.levelParams found.statement
  if let some path ← assumption? statement then throwError describeAssumption (← getEnv) path
  let .str «namespace» base := userName found.name | throwError "its name ends in a number"
  let plans ← plansFor planners statement
  withCurrHeartbeats do
    let (claims, scopes) := (← withLemmaClaims statement (signature «namespace» ·)).unzip
    let (text, scope) ← faithfully «namespace» statement do
      let text ← printTerm statement 92
      return (text, text)
    let (scopes, base) := (scopes.push scope, printable base)
    let isTaken (suffix : String) := env.contains (.str «namespace» (base ++ suffix))
    return {
      isModule := isModule env module, isPublic := isPublic env module statement
      «namespace» := ← (Option.guard (!·.isAnonymous) «namespace»).mapM (identifier ·)
      base := ← identifier (.mkSimple base), taken := ["_finite", "_refuted"].filter isTaken
      hasVectors := env.contains `Matrix.vecCons, classical := scopes.any (·.classical)
      privates := ← identifiers (scopes.flatMap (·.privates)), statement := text, claims, plans }

/-- The `lemma` field of a statement: its recipe, or why it can have no lemma. -/
def describe (planners : Array (Expr → ExportM ProofPlan)) (module : Name) (found : Found) :
    ExportM Json :=
  tryCatchRuntimeEx (withCurrHeartbeats (tagged "recipe" <$> recipe planners module found))
    fun error =>
      return tagged "obstacle" (((← error.toMessageData.toString).splitOn "\n\n").headD "")

end LeanOracle.Lemma
