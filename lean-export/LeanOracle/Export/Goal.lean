module

public import LeanOracle.Export.Origin

/-! Reads the goal at each `sorry` from the record that Lean keeps while it elaborates a command. -/

public section

namespace LeanOracle.Export

open Lean Meta Elab

/-- A term as it was elaborated. -/
structure Site where
  context : ContextInfo
  info : TermInfo
  /-- What was known of the holes when each enclosing step ended, innermost first. -/
  holes : List MetavarContext := []
  /-- The same for the outermost tactic, if there is one. -/
  outcome : Option MetavarContext := none
  /-- It is a tactic, and the term is a `sorry` with which that closed a goal. -/
  isTactic : Bool := false

/-- The `sorry` with which a tactic closed each goal by itself, as if that were a term it had. -/
private def admitted (info : TacticInfo) : List TermInfo :=
  info.goalsBefore.filterMap fun goal => do
    let expr := (← info.mctxAfter.eAssignment.find? goal).consumeMData
    guard expr.isNonSyntheticSorry
    return { info with expr, lctx := (← info.mctxAfter.findDecl? goal).lctx, expectedType? := none }

/-- The terms of `tree` that `keeps` accepts, each before its parts. -/
partial def sites (keeps : TermInfo → Bool) (tree : InfoTree) : Array Site :=
  go none [] none #[] tree
where
  go (context? : Option ContextInfo) (holes : List MetavarContext)
      (outcome : Option MetavarContext) (found : Array Site) : InfoTree → Array Site
    | .context inner tree =>
      let context? := inner.mergeIntoOuter? context?
      go context? ((context?.map (·.mctx)).toList ++ holes) outcome found tree
    | .node info children =>
      let (terms, holes, outcome) := match info with
        | .ofTacticInfo own => (admitted own, own.mctxAfter :: holes, outcome <|> own.mctxAfter)
        | .ofTermInfo own => ([own], holes, outcome)
        | _ => ([], holes, outcome)
      let isTactic := info matches .ofTacticInfo _
      let own := (terms.filter keeps).filterMap fun info =>
        context?.map fun context => ({ context, info, holes, outcome, isTactic } : Site)
      children.foldl (go context? holes outcome) (found ++ own)
    | .hole _ => found

/-- Each `sorry` that is written has a label of its own, as its third argument. -/
private def Site.label? (site : Site) : Option Expr := site.info.expr.getAppArgs[2]?

/-- The sites of `sorry` in a command, as written or as a macro or a tactic made it. -/
def sorries (tree : InfoTree) : Array Site :=
  let all := sites (fun info => info.expr.isNonSyntheticSorry && info.stx.getPos?.isSome) tree
  -- Brackets, macros and tactics around a `sorry` have the same term. The innermost comes last.
  let isSame (one other : Site) := one.label? == other.label? &&
    (one.label?.isSome || one.info.stx.getTailPos? == other.info.stx.getTailPos? || one.isTactic)
  let isInnermost (site : Site) (index : Nat) :=
    !all.any (fun other => isSame site other && site.isTactic == other.isTactic) (index + 1) &&
      !(site.isTactic && all.any fun other => isSame site other && !other.isTactic)
  (all.zipIdx.filter fun (site, index) => isInnermost site index).map (·.1)

/-- Whether the proof still has this `sorry`. Lean also records the attempts of `first` and `try`
that it took back. -/
def Site.isKept (site : Site) : Bool :=
  match site.outcome, site.label? with
  | some final, some label => final.eAssignment.foldl (init := false) fun found _ value =>
    found || (value.find? (· == label)).isSome
  | _, _ => true

/--
`target` under all the variables, hypotheses and `let`s in scope, as one proposition. A variable
that nothing mentions is left out if its type has a value, since it cannot change the truth.
It is `none` if that mentions the function being defined, whose meaning is not yet fixed.
-/
def closeOver (target : Expr) : MetaM (Option Expr) := do
  let mut statement ← instantiateMVars target
  for declaration in (← getLCtx).foldl (·.cons ·) ([] : List LocalDecl) do
    let type ← instantiateMVars declaration.type
    if statement.containsFVar declaration.fvarId then
      if declaration.isAuxDecl then return none
    else
      if declaration.isImplementationDetail || declaration.isLet then continue
      let hasValue := Option.isSome <$> observing? do synthInstance (← mkAppM ``Nonempty #[type])
      if ← notM (isProp type) <&&> hasValue then continue
    statement ← instantiateMVars (← mkForallFVars #[declaration.toExpr] statement)
  return statement.replaceLevel fun | .mvar id => some (.param id.name) | _ => none

/-- Closes the proposition that `pick` gives at the site. A hole in it may have been filled only
later, so the enclosing steps are asked in turn. -/
def Site.close (site : Site) (pick : MetaM (Option Expr)) : IO (Option (Option Expr)) := do
  let mut closed := none
  for mctx in site.holes do
    let attempt := { site.context with mctx }.runMetaM site.info.lctx do
      (← pick).mapM closeOver
    if let .ok (some statement) ← attempt.toBaseIO then
      closed := some statement
      unless statement.any (·.hasExprMVar) do break
  return closed

structure Goal where
  /-- The `sorry`. -/
  stx : Syntax
  context : ContextInfo
  /-- As `closeOver` gives it. -/
  statement? : Option Expr
  /-- An earlier term of its command has an error, and may be in the goal with another meaning. -/
  followsError : Bool := false
  /-- The first and the last line of its command. -/
  lines : Option (Nat × Nat) := none

/-- The enclosing declaration. -/
def Goal.name (goal : Goal) : Name :=
  match goal.context.parentDecl? with
  | some name => named (userName name).eraseMacroScopes
  | none => `example
where
  named : Name → Name
    | .str outer "_example" => .str outer "example"
    | .str outer "_unary" | .str outer "_mutual" => named outer
    | .str outer last => .str (named outer) last
    | name => name

/-- The goals of the propositions that `sorry` closes in `command`. `all_goals sorry` has several in
one place. With `errors`, a proof may have lost steps that its author will keep. -/
def goalsOf (command : Syntax) (tree : InfoTree) (errors : Array String.Pos.Raw) :
    IO (Array Goal) := do
  let isInside (stx : Syntax) (position : String.Pos.Raw) := stx.getRange?.any (·.contains position)
  let errors := errors.filter (isInside command)
  -- Lean mends some terms without a trace, as it does a structure with a field that is misspelt.
  let hasError (own : TermInfo) := errors.any (isInside own.stx)
  let suspects := if errors.isEmpty then #[] else sites hasError tree
  let mended ← suspects.filterM fun { context, info, .. } => do
    let isData := context.runMetaM info.lctx do
      pure !(← instantiateMVars info.expr).hasSyntheticSorry <&&> notM (isProof info.expr)
    return (← isData.toBaseIO).toOption.getD false
  let mut goals : Array Goal := #[]
  for site in sorries tree do
    let { context, info, .. } := site
    let position := info.stx.getPos?.getD 0
    -- Each command elaborates the `variable`s again.
    if command.getPos?.any (position < ·) || (errors.isEmpty && !site.isKept) then continue
    let target := do
      let type ← inferType info.expr
      return if ← isProp type then some type else none
    let some statement? ← site.close target | continue
    let isRepeated (goal : Goal) := goal.stx.getPos? == position && goal.statement? == statement?
    let followsError := mended.any (·.info.stx.getTailPos?.any (· ≤ position))
    unless goals.any isRepeated do
      goals := goals.push { stx := info.stx, context, statement?, followsError }
  return goals

/-- The tokens of `stx`, in order. -/
partial def tokens : Syntax → Array String
  | .node _ _ parts => parts.flatMap tokens
  | .atom _ text => #[text]
  | .ident _ _ name _ => #[name.toString]
  | .missing => #[]

/-- Whether the `sorry` is all the proof of a named declaration in `command`. A macro that states a
theorem gives its own place to the `sorry`. -/
def Goal.isWholeProof (goal : Goal) (command : Syntax) : Bool :=
  let isBare (part : Syntax) := part.isOfKind ``Parser.Command.declValSimple &&
    (part.getRange?.any fun range => goal.stx.getPos?.any (range.contains ·)) &&
    (tokens part).all [":=", "by", "exact", "(", ")", "sorry", "admit"].contains
  !(goal.name matches .str _ "example") &&
    (goal.stx.getPos? == command.getPos? || (command.find? isBare).isSome)

end LeanOracle.Export
