import LeanOracle.Export.Digest
import LeanOracle.Export.Statement

/-! Reads a request and writes the statements of compiled modules.

The modules get an environment of their own, so that nothing of Lean's metaprogramming library can
clash with the user's names or notation. -/

namespace LeanOracle.Export

open Lean

structure Request where
  /-- Each name as its components. -/
  modules : Array (Array String)
  proved : Bool
  /-- If given, only the statements with these names. -/
  names : Option (Array String)
  bridges : Array String
  operations : Array Operation
  /-- The folders that hold the project's own compiled modules. -/
  ownFolders : Array System.FilePath
  /-- Library constants, each with the `digest` of a version of it. -/
  digests : Array (String × String)
  /-- The folder for the results. The module at position `i` gets its export in `i.json`, and its
  warnings in `i.txt`. -/
  out : System.FilePath
  deriving FromJson

def Request.moduleNames (request : Request) : Array Name :=
  request.modules.map (·.foldl .str .anonymous)

def Request.context (request : Request) : MetaM Context := do
  let add {α} (map : NameMap (Array α)) (key : Name) (value : α) :=
    map.insert key (((map.find? key).getD #[]).push value)
  let mut context : Context := { operations := {}, bridges := {} }
  for operation in request.operations do
    for constant in operation.constants do
      context := { context with operations := add context.operations constant.toName operation }
  for name in request.bridges do
    -- A project's bridges need not be imported by each of its modules.
    if (← getEnv).contains name.toName then
      let (head, bridge) ← loadBridge name.toName
      context := { context with bridges := add context.bridges head bridge }
  return context

/-- `Export` in `src/export/mod.rs`. -/
private def document (state : State) (statements : Array Statement) : Json :=
  Json.mkObj [("format", 2), ("lean", versionString),
    ("definitions", toJson state.definitions), ("statements", toJson statements)]

/-- The exit status when the modules cannot be imported together. -/
def importFailure : UInt32 := 3

/-- Runs `action` on `env`, with nothing left over from any other. -/
def runMeta (env : Environment) (action : MetaM α) : IO α := do
  let options := Options.empty.setBool `pp.proofs false |>.setBool `pp.deepTerms true
  let context : Core.Context :=
    { fileName := "<export>", fileMap := default, options := maxRecDepth.set options 4000,
      maxRecDepth := 4000 }
  return (← action.run'.toIO context { env }).1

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
    let origins := Origins.find env (← findOwnRoots request.ownFolders) request.digests
    k request whole (originsExt.setState env origins)
    return 0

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
      IO.FS.writeFile (request.out / s!"{position}.json") (document state statements).compress
      IO.FS.writeFile (request.out / s!"{position}.txt") ("\n".intercalate state.warnings.toList)

/-- Given a module, a function that adds to the export of each of its statements. -/
abbrev Extension := Name → IO (Found → Statement → ExportM Statement)

unsafe def run (args : List String) (support : Name := `LeanOracle.Support.Grundy)
    (extension : Extension := fun _ => pure fun _ => pure) : IO UInt32 :=
  serve args support fun request _ module => do
    if hasForgetfulBatteries (← getEnv) then
      warn "this version of Batteries keeps no trace of `proof_wanted` statements, so any that \
        there are go unchecked; update Batteries, or state them with `sorry`"
    let extend ← extension module
    (← findStatements module request.proved request.names).mapM fun found =>
      exportStatement module found >>= extend found

end LeanOracle.Export
