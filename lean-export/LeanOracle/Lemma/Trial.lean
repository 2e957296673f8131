import LeanOracle.Support.Tactic.Kernel

/-! Has the kernel try small ranges of a claim. What that costs, and whether it works at all,
depends on how a library defines its operations. -/

namespace LeanOracle.Lemma

open Lean Meta

structure Trial where
  /-- Bounds, each with its cost in thousands of heartbeats. Those are the same on every machine. -/
  timings : Array (Nat × Nat) := #[]
  isStuck : Bool := false

private def enough : Nat := 1000
private def most : Nat := 4000

/-- Runs `test` with ever larger values for the variable `limit`, until it fails or gets dear. -/
def trial (limit test : Expr) : MetaM Trial := withoutModifyingEnv do
  -- Counting up to a large number makes terms so deep that heartbeats no longer measure the work.
  if (test.find? (·.rawNatLit?.any (· > 1000))).isSome then return {}
  let mut timings := #[]
  for size in [1, 2, 3, 4, 6, 8, 12, 16] do
    let closed := test.replaceFVar limit (mkNatLit size)
    if closed.hasFVar then break
    let before ← IO.getNumHeartbeats
    let limited (c : Core.Context) := { c with maxHeartbeats := 1000 * most }
    let result : Except String Nat ← withCurrHeartbeats <| tryCatchRuntimeEx
      (withTheReader Core.Context limited do return .ok ((← Tactic.runTest closed).2 / 1000))
      fun error => .error <$> error.toMessageData.toString
    let spent := ((← IO.getNumHeartbeats) - before) / 1000
    IO.setNumHeartbeats before
    match result with
    | .ok cost =>
      timings := timings.push (size, cost)
      if cost > enough || closed == test then break
    | .error message =>
      -- A test that was ended would have cost more.
      if spent ≥ most then return { timings := timings.push (size, 4 * most) }
      return { timings, isStuck := message == Tactic.stuckMessage }
  return { timings }

end LeanOracle.Lemma
