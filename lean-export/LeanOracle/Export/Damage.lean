module

public import LeanOracle.Export.Goal

/-!
What the errors in a file may have changed.

Lean goes on after an error. It puts `sorry` for a term, ends a definition at the first token that
it cannot read, and takes a name that was never declared for a variable. No verdict may be about
any of these.
-/

public section

namespace LeanOracle.Export

open Lean

/-- A command with an error, or text between commands that is none. -/
structure Fault where
  start : Position
  stop : Position
  /-- The errors are all in the proof or the value, so the signature is as it was written. -/
  hasSignature : Bool
  /-- Later commands may depend on it, as they do not on a theorem. -/
  isNeeded : Bool
  /-- Lean could not parse all of it, so it may have skipped other declarations. -/
  isCutShort : Bool
  /-- The name that it was to declare, without namespaces. -/
  name? : Option String := none

structure Damage where
  faults : Array Fault
  /-- The names that the file binds between braces. -/
  implicits : NameSet
  /-- The names that its `variable` commands bind. -/
  variables : NameSet

private def isValue (part : Syntax) : Bool :=
  [``Parser.Command.declValSimple, ``Parser.Command.declValEqns,
    ``Parser.Command.whereStructInst].contains part.getKind

private def isSelfContained (command : Syntax) : Bool :=
  (tokens command).any ["theorem", "lemma", "example", "theorem_wanted", "proof_wanted"].contains ||
    (tokens command)[0]?.any (·.startsWith "#")

open Parser.Term in
private def braces : List Name := [``implicitBinder, ``strictImplicitBinder]

private partial def boundNames (kinds : List Name) (found : NameSet) (stx : Syntax) : NameSet :=
  if kinds.contains stx.getKind then stx[1].getArgs.foldl (·.insert ·.getId) found
  else stx.getArgs.foldl (boundNames kinds) found

private def declaredName? (command : Syntax) : Option String := do
  let .str _ last := (← command.find? (·.isOfKind ``Parser.Command.declId))[0].getId | none
  return last

def Damage.find (map : FileMap) (commands : Array Syntax) (errors : Array Position) : Damage :=
  Id.run do
    if errors.isEmpty then return { faults := #[], implicits := {}, variables := {} }
    let place (position? : Option String.Pos.Raw) := map.toPosition (position?.getD 0)
    let commands := commands.filter (·.getPos?.isSome)
    let mut faults := #[]
    let mut stray := errors
    for (command, index) in commands.zipIdx do
      let (start, stop) := (place command.getPos?, place command.getTailPos?)
      let next := commands[index + 1]?.map (place ·.getPos?)
      -- An error after the last token is where Lean stopped reading, unless it starts a line.
      let isOwn (error : Position) :=
        !error.lt start && next.all error.lt && (!stop.lt error || error.column > 0)
      let own := errors.filter isOwn
      stray := stray.filter (!isOwn ·)
      unless own.isEmpty && !command.hasMissing do
        let value := ((command.find? isValue).bind (·.getPos?)).map map.toPosition
        let hasSignature := value.any fun value => own.all (!·.lt value)
        faults := faults.push {
          start, stop, hasSignature, isNeeded := !isSelfContained command
          isCutShort := command.hasMissing || own.any (!·.lt stop)
          name? := declaredName? command }
    let between (error : Position) : Fault :=
      { start := error, stop := error, hasSignature := false, isNeeded := true, isCutShort := true }
    let variables := commands.filter (·.isOfKind ``Parser.Command.variable)
    return {
      faults := faults ++ stray.map between, implicits := commands.foldl (boundNames braces) {}
      variables := variables.foldl (boundNames (``Parser.Term.explicitBinder :: braces)) {} }

def Damage.at? (damage : Damage) (position : Position) : Option Fault :=
  damage.faults.find? fun fault => !position.lt fault.start && !fault.stop.lt position

/-- Whether the statement or goal at `position` is what its author wrote, as far as its own command
tells. -/
def Damage.spares (damage : Damage) (position : Position) (statement : Expr) : Bool :=
  (damage.at? position).all fun fault =>
    fault.hasSignature && !statement.hasSyntheticSorry && !statement.hasExprMVar

/-- `declared` has the places of all declarations. -/
private def Fault.declaredNothing (fault : Fault) (declared : Array Position) : Bool :=
  fault.isNeeded && declared.all fun place => place.lt fault.start || fault.stop.lt place

/-- The names that definitions failed to declare. Lean then takes them for any other constant that
is so called. -/
def Damage.lostNames (damage : Damage) (declared : Array Position) : Array String :=
  (damage.faults.filter (·.declaredNothing declared)).filterMap (·.name?)

/-- Why `statement` is in doubt, after a command failed that might have declared or opened a name
that Lean has made a variable, or have added a hypothesis on a variable of the section. -/
def Damage.doubt? (damage : Damage) (declared : Array Position) (position : Position)
    (statement : Expr) : Option String := do
  let lost := damage.faults.filter fun fault =>
    fault.stop.lt position && (fault.isCutShort || fault.declaredNothing declared)
  lost.findSome? fun fault => (binders statement).findSome? fun (name, info) =>
    let error := s!"the error on line {fault.start.line}"
    if info.isImplicit && !name.hasMacroScopes && !damage.implicits.contains name then
      some s!"`{name}`, which Lean took for a variable, perhaps because of {error}"
    else if damage.variables.contains name && fault.name?.isNone then
      some s!"`{name}`, which may have lost a hypothesis through {error}"
    else none
where
  binders : Expr → List (Name × BinderInfo)
    | .forallE name _ body info => (name, info) :: binders body
    | _ => []

end LeanOracle.Export
