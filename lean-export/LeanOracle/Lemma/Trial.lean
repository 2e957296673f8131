import LeanOracle.Support.Tactic.Kernel

/-! Has the kernel try small ranges of a claim. What that costs, and whether it works at all,
depends on how a library defines its operations. -/

namespace LeanOracle.Lemma

open Lean Meta

structure Trial where
  /-- Bounds, each with its cost in thousands of heartbeats. Those are the same on every machine. -/
  timings : Array (Nat × Nat) := #[]
  /-- Why a lemma may fail, whatever its range. -/
  doubt : Option String := none

private def enough : Nat := 1000
private def most : Nat := 4000

/-- Runs `test` with ever larger values for the variable `limit`, until it fails or gets dear. -/
def trial (limit test : Expr) : MetaM Trial := withoutModifyingEnv do
  let mut timings := #[]
  for size in [1, 2, 3, 4, 6, 8, 12, 16] do
    let closed := test.replaceFVar limit (mkNatLit size)
    if closed.hasFVar then break
    let before ← IO.getNumHeartbeats
    let result ← tryCatchRuntimeEx (Except.ok <$> withWorkAndTime most (Tactic.runTest closed))
      (Except.error <$> ·.toMessageData.toString)
    IO.setNumHeartbeats before
    match result with
    | .ok (_, cost) =>
      timings := timings.push (size, cost / 1000)
      if cost / 1000 > enough || closed == test then break
    | .error message =>
      if message == Tactic.falseMessage then break
      if message == Tactic.stuckMessage then
        return { timings, doubt := "the kernel gets stuck on a small case" }
      -- A range that is too dear gives way to a smaller one, but a single case cannot.
      if closed == test then return { doubt := "the kernel did not finish it in a short trial" }
      -- A test that was ended would have cost more.
      return { timings := timings.push (size, 4 * most) }
  return { timings }

end LeanOracle.Lemma
