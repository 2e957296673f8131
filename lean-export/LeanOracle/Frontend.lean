module

public import Lean.Elab.Frontend

/-! Elaborates files in a process that stays alive, and keeps the imports of one for the next. -/

public section

namespace LeanOracle.Frontend

open Lean Elab

structure File where
  text : String
  /-- What Lean takes for the file's path. -/
  file : String
  /-- What Lake gives to the file, if it is in a project. -/
  setup : Option ModuleSetup
  /-- As after `-D` on Lean's command line. -/
  options : Array (String × String)
  deriving FromJson

/-- `Problem` in `src/lean/problem.rs`. -/
structure Problem where
  line : Nat
  column : Nat
  message : String
  deriving ToJson

private def problemOf (message : Message) : IO Problem :=
  return { line := message.pos.line, column := message.pos.column,
           message := ← message.data.toString }

/-- So many errors are reported. The later ones mostly follow from them. -/
private def errorsShown : Nat := 10

def problemsOf (errors : Array Message) : IO (Array Problem) :=
  ((errors.insertionSort (·.pos.lt ·.pos)).extract 0 errorsShown).mapM problemOf

def errorsOf (messages : MessageLog) : Array Message :=
  messages.toArray.filter (·.severity == .error)

structure Session where
  /-- The last header, with what it imports. -/
  last : IO.Ref (Option (String × Environment))
  onImported : IO Unit

/-- What a program adds to the imports of each file. -/
structure Additions where
  imports : Array Name := #[]
  prepare : Environment → IO Environment := pure

private unsafe def Session.load (session : Session) (file : File) (header : HeaderSyntax)
    (options : Options) (additions : Additions) : IO Environment := do
  let mut imports := header.imports
  if imports.any (·.module == `Init) then
    imports := imports ++ additions.imports.map ({ module := ·, isExported := !header.isModule })
  let key := toString (header.isModule, (toJson imports).compress)
  if let some (_, env) := (← session.last.get).filter (·.1 == key) then return env
  file.setup.forM (·.dynlibs.forM loadDynlib)
  enableInitializersExecution
  let env ← importModules imports options (trustLevel := 1024) (file.setup.elim #[] (·.plugins))
    (leakEnv := true) (loadExts := true) (level := if header.isModule then .exported else .private)
  let env ← additions.prepare env
  session.last.set (some (key, env))
  return env

/-- The state after the file's last command, unless its header is at fault. -/
unsafe def Session.elaborate (session : Session) (file : File) (module : Name)
    (additions : Additions := {}) : IO (Except (Array Problem) Frontend.State) := do
  let input := Parser.mkInputContext file.text file.file
  let (header, position, messages) ← Parser.parseHeader input
  if messages.hasErrors then return .error (← problemsOf (errorsOf messages))
  let given := file.options.foldl (fun options (name, value) => options.set name.toName value)
    (Elab.async.set {} true)
  let options := given.mergeBy (fun _ _ own => own) (file.setup.elim {} (·.options.toOptions))
  let setUp := do
    let env ← session.load file header options additions
    return (env, ← Language.Lean.reparseOptions options)
  match ← setUp.toBaseIO with
  | .error error =>
    let { line, column } := input.fileMap.toPosition (HeaderSyntax.startPos header)
    return .error #[{ line, column, message := toString error }]
  | .ok (env, options) =>
    session.onImported
    let state := Command.mkState (env.setMainModule module) {} options
    .ok <$> IO.processCommands input position state

/-- Reads the path of a request from each line of standard input. It prints that path after
`imported` when the imports are loaded, and after `done` when the answer is written. The files that
it elaborates can print too, but they do not know the path. -/
def reside {α : Type} [FromJson α] (answer : Session → α → IO Unit) : IO UInt32 := do
  initSearchPath (← findSysroot)
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  let last ← IO.mkRef none
  repeat
    let .ok (path : String) := Json.parse (← input.getLine) >>= fromJson? | break
    let say (word : String) := output.putStr s!"\n{word} {path}\n" *> output.flush
    let request ← IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?)
    answer { last, onImported := say "imported" } request
    say "done"
  return 0

end LeanOracle.Frontend
