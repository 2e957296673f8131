import LeanOracle.Export.Driver
import LeanOracle.Lemma.Describe

open LeanOracle

/-- The exporter, with what lemma files need as well: `lean --run LemmaMain.lean REQUEST.json`. -/
unsafe def main (args : List String) : IO UInt32 :=
  Export.run args `LeanOracle.Support.Fusion fun module => do
    let planners ← Lemma.planners.mapM (· module)
    return fun found statement =>
      return { statement with «lemma» := ← Lemma.describe planners module found }
