import LeanOracle.Frontend

open Lean LeanOracle.Frontend

structure CompileRequest extends File where
  module : Array String
  /-- Where the compiled file goes, or else its errors. -/
  compiled : System.FilePath
  errors : System.FilePath
  deriving FromJson

/-- Compiles generated files until its input ends. -/
unsafe def main : IO UInt32 := reside fun session (request : CompileRequest) => do
  let refuse (errors : Array Problem) := IO.FS.writeFile request.errors (toJson errors).compress
  match ← session.elaborate request.toFile (request.module.foldl .str .anonymous) with
  | .error errors => refuse errors
  | .ok { commandState := { env, messages, .. }, .. } =>
    if messages.hasErrors then refuse (← problemsOf (errorsOf messages))
    else writeModule env request.compiled
