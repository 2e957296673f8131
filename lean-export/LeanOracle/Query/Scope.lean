import LeanOracle.Export.Origin

/-! Reads a term as if it stood in a compiled module, and prints terms that read back. -/

namespace LeanOracle.Query

open Lean Meta Elab

/-- The constants that a person declared in the project's own modules, with their modules. -/
def ownConstants : CoreM (Array (Name × Name)) := do
  let env ← getEnv
  return (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if (`LeanOracle :: Bridge.libraryRoots).contains module.getRoot then #[]
    else
      (data.constNames.filter fun name => !(Export.userName name).isInternalDetail).map (module, ·)

/-- The namespaces around `name`, innermost first, without those of the project's own constants. -/
private def namespacesOf (env : Environment) : Name → List Name
  | .str parent _ =>
    let isConstant := env.contains parent || env.contains (mkPrivateName env parent)
    if parent.isAnonymous then []
    else if isConstant && !Export.isLibrary env parent then namespacesOf env parent
    else parent :: namespacesOf env parent
  | _ => []

/-- Runs `k` in the namespace that `module` mostly uses, with the project's others open. A compiled
module does not record its `open` commands. -/
def inScopeOf (module : Name) (opened : Array Name) (k : MetaM α) : MetaM α := do
  let env ← getEnv
  let homes := (← ownConstants).map fun (owner, name) =>
    (owner, namespacesOf env (Export.userName name))
  let own := (homes.filter (·.1 == module)).map (·.2.headD .anonymous)
  let count (name : Name) := (own.filter (· == name)).size
  let current := (own.toList.eraseDups.mergeSort (count · ≥ count ·)).headD .anonymous
  let others := (homes.toList.flatMap (·.2)).eraseDups.filter (!env.contains ·)
  for name in opened do
    unless env.isNamespace name do throwError "there is no namespace `{name}`"
  let visible := (others ++ opened.toList).filter (!·.isPrefixOf current)
  let before ← getEnv
  for name in `Classical :: others ++ opened.toList do activateScoped name
  try
    withTheReader Core.Context
      ({ · with currNamespace := current, openDecls := visible.map (.simple · []) }) k
  finally
    -- The term may use definitions that its elaboration made, so only the notation is put back.
    modifyEnv fun after => Parser.parserExtension.ext.setState after
      (Parser.parserExtension.ext.getState before)

private def elaborateAs (stx : Syntax) (type : TermElabM (Option Expr)) : MetaM Expr :=
  Term.TermElabM.run' <| Term.withoutErrToSorry do
    Core.resetMessageLog
    let e ← Term.withSynthesize (Term.elabTermEnsuringType stx (← type))
    for message in (← Core.getMessageLog).toList do
      if message.severity == .error then throwError message.data
    let e ← instantiateMVars e
    if e.hasExprMVar then throwError "give the types that Lean cannot infer in{indentExpr e}"
    for level in (collectLevelMVars {} e).result do assignLevelMVar level .zero
    instantiateMVars e

/-- `Nat → … → Nat → _`. -/
private def onNaturals : Nat → MetaM Expr
  | 0 => mkFreshTypeMVar
  | count + 1 => do mkArrow (mkConst ``Nat) (← onNaturals count)

private def parse (text : String) : MetaM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) `term text "the term")

/-- A function whose variables have no evident type is taken to be on the natural numbers. -/
def elaborate (text : String) : MetaM Expr := do
  let stx ← parse text
  try elaborateAs stx (pure none) catch error =>
    let found ← [1, 2, 3, 4, 5].findSomeM? fun count =>
      observing? (elaborateAs stx (some <$> onNaturals count))
    found.elim (throw error) pure

/-- Text for `e`, on one line, with no more annotations than it needs to mean `e` again. -/
def source (e : Expr) : MetaM String := do
  let render (flags : List Name) : MetaM String := do
    let format ← withOptions (flags.foldl (·.setBool · true)) (ppExpr e)
    return " ".intercalate ((format.pretty 100000).splitOn "\n")
  let typed := [`pp.coercions.types, `pp.funBinderTypes]
  let attempts := [[], typed, `pp.numericTypes :: typed, [`pp.numericTypes, `pp.proofs] ++ typed]
  let found ← attempts.findSomeM? fun flags => observing? do
    let text ← render flags
    guard (← withReducibleAndInstances (isDefEq (← elaborateAs (← parse text) (pure none)) e))
    return text
  found.elim (render typed) pure

end LeanOracle.Query
