module

public import Lean
public import LeanOracle.Support.Work

/-! Limits on the work of an export. They count heartbeats, which are small allocations, so they
bound memory too and do not depend on how busy the machine is. -/

public section

namespace LeanOracle.Export

open Lean

/-- For one definition that a statement mentions, with all that it calls. The unit is that of
`maxHeartbeats`. -/
def definitionWork : Nat := 10000

/-- For one statement, its definitions included. -/
def statementWork : Nat := 15000

variable {m : Type → Type} [Monad m] [MonadControlT CoreM m] [MonadWithReaderOf Core.Context m]

/-- Runs `k` under Lean's usual limit, and charges no statement for it. It is for work that many
statements share, and that only the first would pay for. -/
def uncharged [MonadLiftT BaseIO m] (k : m α) : m α := do
  let before ← IO.getNumHeartbeats
  let result ← withWork maxHeartbeats.defValue k
  IO.setNumHeartbeats before
  return result

end LeanOracle.Export
