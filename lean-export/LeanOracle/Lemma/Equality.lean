import Lean
import LeanOracle.Support.Tactic.Basic

/-! Finds out, by trying, for which types a lemma's files must derive `DecidableEq`. -/

namespace LeanOracle.Lemma

open Lean Meta

/-- Derives the instance for `name`, after those for the user's types in its fields, and notes each
type that it derives one for. `waiting` holds the types that are waiting for this one. -/
private partial def derive (waiting : List Name) (name : Name) :
    StateRefT (Array Name) MetaM Unit := do
  let env ← getEnv
  let some (.inductInfo info) := env.find? name | return
  if !Tactic.isOwn env name || waiting.contains name || (← get).contains name then return
  if info.type.getForallBody.isProp then return
  -- A second instance for an enumeration would clash with the helpers of the first.
  if info.type.isSort then
    let type ← mkAppM ``DecidableEq #[← mkConstWithLevelParams name]
    if (← Tactic.runnableInstance? type).isSome then return
  for ctor in info.ctors do
    (← getConstInfo ctor).type.getUsedConstants.forM (derive (info.all ++ waiting))
  try liftCommandElabM (Elab.applyDerivingHandlers ``DecidableEq #[name])
  catch _ => throwError "Lean cannot derive decidable equality for `{privateToUserName name}`"
  resetSynthInstanceCache
  modify (·.push name)

/-- The types that need `deriving DecidableEq` before values of `types` can be compared, each after
those that it contains. It fails if Lean cannot derive one, as for a nested type. -/
def equalitiesToDerive (types : Array Name) : MetaM (Array Name) := withoutModifyingEnv do
  try return (← (types.forM (derive [])).run #[]).2
  finally resetSynthInstanceCache

end LeanOracle.Lemma
