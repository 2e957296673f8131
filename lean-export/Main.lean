import LeanOracle.Export.Driver
import LeanOracle.Export.Source

/-- The exporter. Given `REQUEST.json` it exports compiled modules, and given nothing it exports
source files until its input ends. -/
unsafe def main (args : List String) : IO UInt32 :=
  if args.isEmpty then LeanOracle.Export.reside else LeanOracle.Export.run args
