module

public import Lean
public import LeanOracle.Support.Tactic.Private

/-! Prints terms for a lemma file. A text is kept only if Lean reads it back as the same term. -/

public section

namespace LeanOracle.Lemma

open Lean Meta Elab

/-- What a lemma file opens. -/
structure Scope where
  «namespace» : Name := .anonymous
  /-- Whether it has `open scoped Classical`. -/
  classical : Bool := false
  /-- The names in its `reveal_private`. -/
  privates : Array Name := #[]

/-- Runs `action` as if in a file with this scope, and forgets what it declares and logs. -/
def Scope.enter {α : Type} (scope : Scope) (action : MetaM α) : MetaM α := do
  let (env, saved) := (← getEnv, ← Meta.saveState)
  let openDecls := scope.privates.toList.flatMap (Tactic.privateAliases env)
  try
    let mut name := scope.namespace
    while !name.isAnonymous do
      activateScoped name
      name := name.getPrefix
    if scope.classical then activateScoped `Classical
    withTheReader Core.Context ({ · with currNamespace := scope.namespace, openDecls }) action
  finally
    -- A text that Lean cannot read may leave constraints on universes, which would fail the next.
    saved.restore

def parseTerm (text : String) : MetaM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) `term text)

/-- `name` as an identifier, if one reads as it. `toString` alone leaves keywords such as `fun`
bare, and also names that start with `#` or `?`. -/
def identifier? (env : Environment) (name : Name) : Option String :=
  let quoted := name.components.map fun part => s!"«{part.toString (escape := false)}»"
  [toString name, ".".intercalate quoted].find? fun text =>
    (Parser.runParserCategory env `term text).toOption.any fun read =>
      read.isIdent && read.getId == name

def identifier (name : Name) : MetaM String := do
  let some text := identifier? (← getEnv) name | throwError "the name `{name}` cannot be written"
  return text

/-- Spells out the control characters of a name that is ours to choose. Indenting the text around
it would change a name that holds a line break. -/
def printable (name : String) : String :=
  String.join <| name.toList.map fun char =>
    if char.toNat < 32 then char.quoteCore else char.toString

/-- A name for a bound variable that Lean prints so that it can be read: its own, or else `x`. -/
def variableName (name : Name) : Name :=
  let text := name.toString (escape := false)
  if printable text != text || ["#", "?"].any (text.startsWith ·) then `x else name

def readTerm (text : String) (type? : Option Expr := none) : MetaM Expr := withDefault do
  let term ← parseTerm text
  let read := Term.withoutErrToSorry <| Term.withSynthesize <| Term.elabTermEnsuringType term type?
  let e ← instantiateMVars (← (Term.withDeclName `lemma read).run')
  if e.hasSorry || e.hasExprMVar then throwError "Lean cannot read `{text}`"
  return e

/-- Ways to print, from the plainest to the most explicit. -/
private def styles : List (List Name) := [
  [],
  [`pp.coercions.types, `pp.funBinderTypes],
  [`pp.coercions.types, `pp.funBinderTypes, `pp.numericTypes, `pp.structureInstanceTypes],
  [`pp.analyze, `pp.proofs, `pp.funBinderTypes, `pp.numericTypes],
  [`pp.explicit, `pp.proofs, `pp.funBinderTypes],
  [`pp.all]]

/-- Gives bound variables names that can be read, and marks those that are not used, of which Lean
would warn. -/
private def renameBound (e : Expr) : CoreM Expr :=
  Core.transform e (post := fun e => do
    let marked (name : Name) :=
      let name := variableName name.eraseMacroScopes
      if name.isInternal then name else name.appendBefore "_"
    return .done <| match e with
      | .lam name type body info =>
        .lam (if body.hasLooseBVar 0 then variableName name else marked name) type body info
      | .forallE name type body info =>
        let isKept := body.hasLooseBVar 0 || name.hasMacroScopes
        .forallE (if isKept then variableName name else marked name) type body info
      | _ => e)

/-- Lean marks the private names of other modules, which `reveal_private` makes plain ones. -/
def printTerm (e : Expr) (width : Nat := 90) : MetaM String := do
  let text := ((← ppExpr (← renameBound e)).pretty width).replace "✝" ""
  -- Lean warns of an instance's name that nothing mentions.
  let names := "inst" :: (List.range 20).map (s!"inst_{·}")
  let bare := names.foldl (fun text name => text.replace s!"[{name} : " "[") text
  return if (bare.splitOn "inst").length == 1 then bare else text

/-- As `printTerm`, but cut wherever the variable `gap` stands. `n ≤ gap` is `#["n ≤ ", ""]`. -/
partial def printAround (gap e : Expr) : MetaM (Array String) := do
  let { fmt, infos } ← PrettyPrinter.ppExprWithInfos (← renameBound e)
  let rec go (pieces : Array String) : Widget.TaggedText (Nat × Nat) → Array String
    | .text text => pieces.modify (pieces.size - 1) (· ++ text.replace "✝" "")
    | .append parts => parts.foldl go pieces
    | .tag (position, _) inner => match infos.get? position with
      | some (.ofTermInfo info) => if info.expr == gap then pieces.push "" else go pieces inner
      | _ => go pieces inner
  return go #[""] (.prettyTagged fmt (w := 90))

def privatesOf (e : Expr) : Array Name :=
  (e.getUsedConstants.filter isPrivateName).map privateToUserName

/-- Tries `print` in each style, until the last text that it gives reads back as `e`. -/
def faithfully {α : Type} («namespace» : Name) (e : Expr) (print : MetaM (α × String)) :
    MetaM (α × Scope) := do
  let classical := (e.find? (·.isConstOf ``Classical.propDecidable)).isSome
  let scope : Scope := { «namespace», classical, privates := privatesOf e }
  for style in styles do
    let options (o : Options) := style.foldl (·.setBool · true) (o.setBool `pp.deepTerms true)
      |>.set `pp.maxSteps (1000000 : Nat)
    let attempt : MetaM (Option α) := scope.enter do
      let (result, text) ← withDefault (withOptions options print)
      let read ← withLCtx {} #[] (readTerm text)
      return if ← withReducibleAndInstances (isDefEq read e) then some result else none
    if let some result ← tryCatchRuntimeEx (withCurrHeartbeats attempt) fun _ => pure none then
      return (result, scope)
  throwError "Lean does not read its own printing of the statement back as the same"

end LeanOracle.Lemma
