import Plausible

open Lean Elab Tactic in
/-- Runs `plausible` with ever new seeds until it finds a counterexample, and prints the milliseconds
that took. Once one statement of the file is refuted, or its seconds are up, it gives the goal up. -/
elab "race " seconds:num : tactic => do
  let (start, goal) := (← IO.monoMsNow, ← getMainGoal)
  let mut seed := 0
  while !(← System.FilePath.pathExists "refuted") && (← IO.monoMsNow) < start + 1000 * seconds.getNat do
    seed := seed + 1
    let state ← saveState
    try
      evalTactic (← `(tactic| plausible (config :=
        { numInst := 1000, maxSize := 8, randomSeed := some $(quote seed) })))
    catch error =>
      let message ← error.toMessageData.toString
      if (message.splitOn "Failed to create").length > 1 then throw error
      if (message.splitOn "Found a counter-example").length > 1 then
        IO.println s!"refuted {(← IO.monoMsNow) - start}"
        IO.FS.writeFile "refuted" ""
    state.restore (restoreInfo := true)
  goal.admit

set_option Elab.async false
set_option maxHeartbeats 0
