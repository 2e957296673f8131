import LeanOracle.Support.Tactic.Kernel

/-! Has the kernel try small ranges of a claim. What that costs, and whether it works at all,
depends on how a library defines its operations. -/

namespace LeanOracle.Lemma

open Lean Meta

structure Trial where
  /-- Bounds, each with its cost in thousands of heartbeats. Those are the same on every machine. -/
  timings : Array (Nat × Nat) := #[]
  isStuck : Bool := false
  /-- The smallest range was ended at the limit. -/
  isSlow : Bool := false

private def enough : Nat := 1000
private def most : Nat := 4000

/-- Nothing if `action` takes five seconds. On very deep terms the kernel spends its time without
heartbeats, as when it counts up to a large number. -/
private def inTime {α : Type} (action : MetaM α) : MetaM (Option α) := do
  let token ← IO.CancelToken.new
  let _ ← IO.asTask (prio := .dedicated) do
    for _ in [:500] do
      if ← token.isSet then break
      IO.sleep 10
    token.set
  let watched := withTheReader Core.Context ({ · with cancelTk? := token }) action
  let result ← controlAt (EIO Exception) fun run => (run (some <$> watched)).tryCatch fun error =>
    if error.isInterrupt then run (pure none) else throw error
  token.set
  return result

/-- Runs `test` with ever larger values for the variable `limit`, until it fails or gets dear. -/
def trial (limit test : Expr) : MetaM Trial := withoutModifyingEnv do
  let mut timings := #[]
  for size in [1, 2, 3, 4, 6, 8, 12, 16] do
    let closed := test.replaceFVar limit (mkNatLit size)
    if closed.hasFVar then break
    let before ← IO.getNumHeartbeats
    let result : Option (Except String Nat) ← inTime <| tryCatchRuntimeEx
      (Tactic.withWork most do return .ok ((← Tactic.runTest closed).2 / 1000))
      fun error => .error <$> error.toMessageData.toString
    let spent := ((← IO.getNumHeartbeats) - before) / 1000
    IO.setNumHeartbeats before
    match result with
    | some (.ok cost) =>
      timings := timings.push (size, cost)
      if cost > enough || closed == test then break
    | _ =>
      -- A test that was ended would have cost more.
      if result.isNone || spent ≥ most then
        return { timings := timings.push (size, 4 * most), isSlow := timings.isEmpty }
      let some (.error message) := result | break
      return { timings, isStuck := message == Tactic.stuckMessage }
  return { timings }

end LeanOracle.Lemma
