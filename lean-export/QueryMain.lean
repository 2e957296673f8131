import LeanOracle.Query.Answer

open Lean LeanOracle

/-- The exporter of a term from the command line: `lean --run QueryMain.lean REQUEST.json`. -/
unsafe def main (args : List String) : IO UInt32 :=
  Export.serve args `LeanOracle.Support.Grundy fun _ => Query.answer
