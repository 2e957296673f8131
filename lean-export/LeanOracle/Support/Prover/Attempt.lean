module

public import LeanOracle.Support.Tactic.Kernel

/-! # Attempts at a goal, each with a limit on its work -/

public section

namespace LeanOracle.Prover

open Lean Meta Elab

structure Context where
  compiler : Tactic.Context
  /-- Terms to try for an `∃`, wherever they have the right type. -/
  witnesses : List Syntax := []
  /-- How many more times a goal may be split or restated. -/
  depth : Nat := 48

/-- The state is the heartbeats that have been spent. -/
abbrev ProveM := ReaderT Context <| StateRefT Nat TermElabM

/-- In thousands of heartbeats: for a tactic, for a run of the kernel, and for a whole proof. -/
def tacticWork : Nat := 30000
def kernelWork : Nat := 75000
private def wholeWork : Nat := 400000

/-- Runs `action`, and undoes it unless it gives a result without an error and within `work`. -/
def attempt {α : Type} (action : ProveM (Option α)) (work := tacticWork) : ProveM (Option α) := do
  if (← get) > 1000 * wholeWork then return none
  let saved ← Term.saveState
  let (before, messages) := (← IO.getNumHeartbeats, ← Core.getMessageLog)
  Core.resetMessageLog
  let result ← tryCatchRuntimeEx (withWork work action) fun _ => pure none
  let result := if (← Core.getMessageLog).hasErrors then none else result
  let spent := (← IO.getNumHeartbeats) - before
  modify (· + spent)
  -- Only `wholeWork` limits the proof, so an attempt does not count against the one around it.
  IO.setNumHeartbeats before
  if result.isNone then saved.restore
  Core.setMessageLog messages
  return result

def succeeds (action : ProveM Bool) (work := tacticWork) : ProveM Bool :=
  return (← attempt (do return if ← action then some () else none) work).isSome

/-- The goals that the tactic leaves. It is text because it may be Mathlib's, and then it is passed
over where that is not imported. -/
def run? (goal : MVarId) (script : String) (work := tacticWork) :
    ProveM (Option (List MVarId)) := attempt (work := work) do
  let .ok tactic := Parser.runParserCategory (← getEnv) `tactic script | return none
  -- Linters would find the script, and blame the user's file for it.
  let left ← withWorkAndTime work <| withEnableInfoTree false <| Term.withoutErrToSorry <|
    Term.withSynthesize <|
      Elab.Tactic.run goal (Elab.Tactic.withoutRecover (Elab.Tactic.evalTactic tactic))
  if (← instantiateMVars (.mvar goal)).hasSorry then return none
  return left

def closes (goal : MVarId) (script : String) (work := tacticWork) : ProveM Bool :=
  return (← run? goal s!"(({script}); done)" work).isSome

/-- Those of the names that exist, in brackets. -/
def listed (names : Array Name) : MetaM String := do
  let env ← getEnv
  let texts := (names.filter env.contains).map fun name =>
    if isPrivateName name then toString (privateToUserName name) else s!"_root_.{name}"
  return s!"[{", ".intercalate texts.toList}]"

def hypothesesOf (goal : MVarId) : MetaM (Array FVarId) := goal.getNondepPropHyps

/-- What the goal and its hypotheses say. -/
def propositionsOf (goal : MVarId) : MetaM (Array Expr) := goal.withContext do
  ((← (← hypothesesOf goal).mapM (·.getType)).push (← goal.getType)).mapM instantiateMVars

/-- The subterms of the goal that pass the test and have no bound variable, each once. -/
def subterms (goal : MVarId) (test : Expr → Bool) : MetaM (Array Expr) := do
  let found ← IO.mkRef #[]
  for claim in ← propositionsOf goal do
    claim.forEach fun e => do
      if test e && !e.hasLooseBVars && !(← found.get).contains e then found.modify (·.push e)
  found.get

/-- The user's definitions that the goal rests on, but for instances and Lean's own helpers. -/
partial def definitionsOf (goal : MVarId) : MetaM (Array Name) := do
  let env ← getEnv
  let rec visit (found : Array Name) (name : Name) : MetaM (Array Name) := do
    let some (.defnInfo info) := env.find? name | return found
    if !Tactic.isOwn env name || found.contains name then return found
    info.value.getUsedConstants.foldlM visit (found.push name)
  let all ← ((← propositionsOf goal).flatMap (·.getUsedConstants)).foldlM visit #[]
  all.filterM fun name => do
    let isHelper := (privateToUserName name).isInternalDetail || isAuxRecursor env name
    return !(isHelper || env.isProjectionFn name || (← isInstance name))

/-- Whether the kernel finds the goal true or false by evaluation. A true one is then proved. -/
def evaluate? (goal : MVarId) : ProveM (Option Bool) := attempt (work := kernelWork) do
  let claim ← instantiateMVars (← goal.getType)
  if claim.hasFVar || claim.hasMVar then return none
  withLCtx {} #[] do
    let (compiled, _) ← (Tactic.test (← Tactic.tidy claim)).start (← read).compiler
    -- A search among infinitely many values is worth only a short try.
    let work := if Tactic.mayStall true compiled.test then kernelWork / 15 else kernelWork
    try goal.assign (← withWorkAndTime work (Tactic.proveCompiled claim compiled))
    catch error =>
      return if (← error.toMessageData.toString) == Tactic.falseMessage then some false else none
    return true

end LeanOracle.Prover
