module

public import Lean.CoreM

/-! # Limits on work, in heartbeats, which do not depend on how busy the machine is -/

public section

namespace LeanOracle

open Lean

/-- Runs `action` with a limit of its own, in thousands of heartbeats. -/
def withWork {m : Type → Type} [Monad m] [MonadControlT CoreM m] [MonadWithReaderOf Core.Context m]
    {α : Type} (work : Nat) (action : m α) : m α :=
  withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := 1000 * work }) action

/-- As `withWork`, with a clock that allows several times what the work should take. On very deep
terms the kernel spends its time without heartbeats, as when it counts up to a large number. -/
def withWorkAndTime {m : Type → Type} [Monad m] [MonadControlT CoreM m] {α : Type} (work : Nat)
    (action : m α) : m α := controlAt CoreM fun run => do
  let (token, outer) := (← IO.CancelToken.new, (← read).cancelTk?)
  let before ← IO.getNumHeartbeats
  let deadline := (← IO.monoMsNow) + 2000 + 3 * work / 2
  let _ ← IO.asTask (prio := .dedicated) do
    while (← IO.monoMsNow) < deadline && !(← (token :: outer.toList).anyM (·.isSet)) do IO.sleep 10
    token.set
  let watched := withWork work <| withReader ({ · with cancelTk? := token }) (run action)
  let result ← show CoreM _ from fun context state => (watched context state).toBaseIO
  token.set
  match result with
  | .ok result => return result
  | .error error =>
    unless error.isInterrupt do throw error
    Core.checkInterrupted
    -- The next attempt would mostly get lost in the same way, so this one is charged heavily.
    IO.setNumHeartbeats (before + 4000 * work)
    throwError "it takes too long"

end LeanOracle
