module

public import LeanOracle.Export.Damage
public import LeanOracle.Export.Request

/-! Elaborates source files and exports their statements and goals, in one process. It stays alive,
and keeps the imports of one file for the next. -/

public section

namespace LeanOracle.Export

open Lean Elab

structure SourceRequest extends Request where
  text : String
  /-- What Lean takes for the file's path. -/
  file : String
  /-- What Lake gives to the file, if it is in a project. -/
  setup : Option ModuleSetup
  /-- As after `-D` on Lean's command line. -/
  options : Array (String × String)
  deriving FromJson

private def problemOf (message : Message) : IO Problem :=
  return { line := message.pos.line, column := message.pos.column,
           message := ← message.data.toString }

/-- So many errors are reported. The later ones mostly follow from them. -/
private def errorsShown : Nat := 10

private def problemsOf (errors : Array Message) : IO (Array Problem) :=
  ((errors.insertionSort (·.pos.lt ·.pos)).extract 0 errorsShown).mapM problemOf

private def errorsOf (messages : MessageLog) : Array Message :=
  messages.toArray.filter (·.severity == .error)

private def commandOf (tree : InfoTree) : Syntax :=
  ((tree.findInfo? (· matches .ofCommandInfo _)).map (·.stx)).getD .missing

/-- The goals of the file, without those that a statement stands for. -/
private def goalsIn (map : FileMap) (trees : Array InfoTree) (errors : Array Message) :
    IO (Array Goal) :=
  trees.flatMapM fun tree => do
    let command := commandOf tree
    let lines := command.getRange?.map fun range =>
      ((map.toPosition range.start).line, (map.toPosition range.stop).line)
    let goals ← goalsOf command tree (errors.map (map.ofPosition ·.pos))
    return (goals.filter (!·.isWholeProof command)).map ({ · with lines })

/-- Warnings for the commands that Lean says use `sorry`, and in which it has recorded none. -/
private def unread (request : SourceRequest) (map : FileMap) (trees : Array InfoTree)
    (messages : MessageLog) : Array String :=
  (messages.toArray.filter (·.data.hasTag (· == `hasSorry))).filterMap fun message => do
    let isAround (tree : InfoTree) :=
      (commandOf tree).getRange?.any (·.contains (map.ofPosition message.pos))
    guard ((trees.filter isAround).all fun tree => !(sorries tree).any (·.isKept))
    return s!"{request.file}:{message.pos.line}: a tactic hides a `sorry` here, so its goal is not \
      tested; state that goal with `have`"

/-- Runs `k` on a goal in the environment that it was met in. A constant that is not in `final`,
such as a part of an `example`, can mean something else in each goal, so nothing is shared then. -/
private def inEnvironmentOf (goal : Goal) (final : Environment) (k : ExportM α) : ExportM α := do
  let own := originsExt.setState goal.context.env.unlockAsync (originsExt.getState final)
  let isFinal (name : Name) := (homeOf? own name).isSome ||
    (own.find? name).map (·.value?) == (final.find? name).map (·.value?)
  let before ← get
  let isShared := goal.statement?.all (·.getUsedConstants.all isFinal)
  unless isShared do modify ({ · with definitionIds := {}, foundBridges := {} })
  Meta.resetCache
  let result ← withEnv own k
  unless isShared do
    modify ({ · with definitionIds := before.definitionIds, foundBridges := before.foundBridges })
  return result

private def exportAll (request : SourceRequest) (map : FileMap) (damage : Damage)
    (goals : Array Goal) : ExportM (Array Statement) := do
  let constants := (← getEnv).constants.map₂.toArray.map (·.1)
  let places ← constants.filterMapM fun name =>
    return (← findDeclarationRangesCore? name).map (name, ·.selectionRange.pos)
  let broken ← places.filterM fun (name, place) =>
    pure (damage.at? place).isSome <&&> do notM (Meta.isProp (← getConstInfo name).type)
  modifyEnv fun env => originsExt.modifyState env fun origins =>
    { origins with
      broken := broken.foldl (·.insert ·.1) {}, lost := damage.lostNames (places.map (·.2)) }
  let final ← getEnv
  let exportIntact (found : Found) : ExportM (Option Statement) := do
    unless damage.spares found.position found.statement do return none
    let doubt := damage.doubt? (places.map (·.2)) found.position found.statement
    exportStatement final.mainModule { found with obstacle := found.obstacle <|> doubt }
  warnOfForgetfulBatteries
  let found ← findStatements constants request.proved request.names
  let statements ← found.filterMapM exportIntact
  let questions := (found.filter (·.question.isSome)).map (reportedName ·.name)
  return statements ++ (← goals.filterMapM fun goal => inEnvironmentOf goal final do
    -- A step towards the answer to a question asserts no more than the question does.
    return (← exportIntact (← goal.toFound map)).map fun statement =>
      { statement with question := statement.question || questions.contains goal.name })

/-- What a header imports. -/
private structure Imported where
  header : String
  env : Environment

private unsafe def importHeader (request : SourceRequest) (header : HeaderSyntax)
    (options : Options) (last : IO.Ref (Option Imported)) : IO Environment := do
  let mut imports := header.imports
  -- The bridge for games needs this. It declares no notation, instance or `simp` lemma.
  if imports.any (·.module == `Init) then
    imports := imports.push { module := `LeanOracle.Support.Grundy, isExported := !header.isModule }
  let key := toString (header.isModule, (toJson imports).compress)
  if let some known := (← last.get).filter (·.header == key) then return known.env
  request.setup.forM (·.dynlibs.forM loadDynlib)
  enableInitializersExecution
  let env ← importModules imports options (trustLevel := 1024) (request.setup.elim #[] (·.plugins))
    (leakEnv := true) (loadExts := true) (level := if header.isModule then .exported else .private)
  let env := originsExt.setState env (← request.origins env request.ownFolders)
  last.set (some { header := key, env })
  return env

private unsafe def exportSource (request : SourceRequest) (last : IO.Ref (Option Imported))
    (onImported : IO Unit) : IO Unit := do
  let input := Parser.mkInputContext request.text request.file
  let refuse (errors : Array Problem) := request.answer 0 {} #[] { warnings := #[], errors }
  let (header, position, messages) ← Parser.parseHeader input
  if messages.hasErrors then return ← refuse (← problemsOf (errorsOf messages))
  let given := request.options.foldl (fun options (name, value) => options.set name.toName value)
    (Elab.async.set {} true)
  let options := given.mergeBy (fun _ _ own => own) (request.setup.elim {} (·.options.toOptions))
  let setUp := do
    let env ← importHeader request header options last
    return (env, ← Language.Lean.reparseOptions options)
  let (env, options) ← match ← setUp.toBaseIO with
    | .ok ready => pure ready
    | .error error =>
      let { line, column } := input.fileMap.toPosition (HeaderSyntax.startPos header)
      return ← refuse #[{ line, column, message := toString error }]
  onImported
  let env := env.setMainModule request.moduleNames[0]!
  let done ← IO.processCommands input position (Command.mkState env {} options)
  let errors := errorsOf done.commandState.messages
  let damage := Damage.find input.fileMap done.commands (errors.map (·.pos))
  let trees := done.commandState.infoState.trees.toArray
  let goals ← goalsIn input.fileMap trees errors
  let unread := if errors.isEmpty then unread request input.fileMap trees done.commandState.messages
    else #[]
  forgetGames
  let (statements, state) ← runMeta done.commandState.env do
    withCurrHeartbeats do
      ((exportAll request input.fileMap damage goals).run (← request.context)).run {}
  request.answer 0 state statements
    { warnings := state.warnings ++ unread, errors := ← problemsOf errors
      lacksDefinitions := env.header.isModule && state.hasUnsupported }

/-- Reads the path of a request from each line of standard input. It prints that path after
`imported` when the imports are loaded, and after `done` when the answer is written. The files that
it elaborates can print too, but they do not know the path. -/
unsafe def reside : IO UInt32 := do
  initSearchPath (← findSysroot)
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  let last ← IO.mkRef none
  repeat
    let .ok (path : String) := Json.parse (← input.getLine) >>= fromJson? | break
    let say (word : String) := output.putStr s!"\n{word} {path}\n" *> output.flush
    let request ← IO.ofExcept (Json.parse (← IO.FS.readFile path) >>= fromJson?)
    exportSource request last (say "imported")
    say "done"
  return 0

end LeanOracle.Export
