module

public import LeanOracle.Export.Request

/-! Reads a request and writes the statements of compiled modules.

The modules get an environment of their own, so that nothing of Lean's metaprogramming library can
clash with the user's names or notation. -/

public section

namespace LeanOracle.Export

open Lean

/-- The exit status when the modules cannot be imported together. -/
def importFailure : UInt32 := 3

/-- Reads the request that `args` names, imports its modules with `support`, and runs `k`. -/
unsafe def withRequest (args : List String) (support : Name)
    (k : Request → Json → Environment → IO Unit) : IO UInt32 := do
  let [path] := args | throw (.userError "usage: lean --run Main.lean REQUEST.json")
  let whole ← IO.ofExcept (Json.parse (← IO.FS.readFile path))
  let request : Request ← IO.ofExcept (fromJson? whole)
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let imports := (request.moduleNames.push support).map ({ module := · })
  match ← (importModules imports {} (leakEnv := true) (loadExts := true)).toBaseIO with
  | .error error =>
    IO.eprintln error
    return importFailure
  | .ok env =>
    k request whole (originsExt.setState env (← request.origins env request.ownFolders))
    return 0

private def bareSorries? (constants : Array ConstantInfo) : Option Nat :=
  let values := constants.filterMap fun info =>
    (info.value? (allowOpaque := true)).filter (·.hasSorry)
  if values.all (·.getLambdaBody.consumeMData.isSorry) then values.size else none

/-- Writes the statements that `work` makes of each module. Each starts afresh, and sees only its
own imports and those of the bridges. -/
unsafe def serve (args : List String) (support : Name)
    (work : Request → Json → Name → ExportM (Array Statement)) : IO UInt32 :=
  withRequest args support fun request whole env => do
    let context ← runMeta env request.context
    let bridgeHomes := request.bridges.filterMap (homeOf? env ·.toName)
    for (module, position) in request.moduleNames.zipIdx do
      let (statements, state) ← runMeta env do
        if 1 < request.modules.size then enterView (#[module] ++ bridgeHomes ++ #[support])
        withCurrHeartbeats (((work request whole module).run context).run {})
      request.answer position state statements
        { warnings := state.warnings, bareSorries := bareSorries? (constantsOf env module) }

/-- Given a module, a function that adds to the export of each of its statements. -/
abbrev Extension := Name → IO (Found → Statement → ExportM Statement)

unsafe def run (args : List String) (support : Name := `LeanOracle.Support.Grundy)
    (extension : Extension := fun _ => pure fun _ => pure) : IO UInt32 :=
  serve args support fun request _ module => do
    warnOfForgetfulBatteries
    let extend ← extension module
    let constants := (constantsOf (← getEnv) module).map (·.name)
    (← findStatements constants request.proved request.names).mapM fun found =>
      exportStatement module found >>= extend found

end LeanOracle.Export
