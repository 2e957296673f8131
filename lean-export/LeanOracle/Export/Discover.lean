module

public import LeanOracle.Export.Assumption
public import LeanOracle.Export.Context
public import LeanOracle.Export.Question

/-! Finds the statements that a person wrote in a module. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- A statement is `proved` only if its proof uses no axiom but the standard three. -/
inductive Status | wanted | «sorry» | proved
  deriving BEq, Inhabited

instance : ToJson Status where
  toJson | .wanted => "wanted" | .sorry => "sorry" | .proved => "proved"

structure Found where
  name : Name
  levelParams : List Name
  /-- For a question of the form `answer(sorry) ↔ P`, it is `P`. -/
  statement : Expr
  status : Status
  /-- What its proof takes on trust, if that has no `sorry` of its own. -/
  restsOn : Option String := none
  question : Option Question := none
  /-- Why it must not be evaluated. -/
  obstacle : Option String := none
  isGoal : Bool := false
  /-- Where its name stands, or the `sorry` of a goal. -/
  position : Position
  /-- The first and the last line of its declaration. -/
  lines : Option (Nat × Nat) := none
  deriving Inhabited

/-- The name in reports. -/
def reportedName (name : Name) : Name := (userName name).eraseMacroScopes

/-- The statement of a `theorem_wanted`, whose type is `∀ binders, ProofWanted T`. -/
def wantedStatement? : Expr → Option Expr
  | .forallE name type body info => (wantedStatement? body).map (.forallE name type · info)
  | .mdata _ inner => wantedStatement? inner
  | .app (.const `ProofWanted [level]) statement =>
    if level.normalize.isZero then some statement else none
  | _ => none

/-- Whether the proof has a `sorry` of its own. Lean moves parts of a proof into auxiliary
declarations, which have no source position. -/
private partial def hasOwnSorry (name : Name) : MetaM Bool := (search name).run' {}
where
  search (current : Name) : StateT NameSet MetaM Bool := do
    if (← get).contains current then return false
    modify (·.insert current)
    let some value := (← getConstInfo current).value? (allowOpaque := true) | return false
    let env ← getEnv
    value.getUsedConstants.anyM fun used => do
      if used == ``sorryAx then return true
      unless homeOf? env used == homeOf? env name do return false
      pure (← isAuxiliary used) <&&> search used

/--
Whether a command of its own made the declaration, given the ranges of all in its module. A name
that is not in the source has the whole range as its selection. Such a name comes from a macro, or
from an attribute or a field, and only the latter two lie inside another declaration.
-/
private def hasOwnCommand (all : Array DeclarationRange) (ranges : DeclarationRanges) : Bool :=
  let { range, selectionRange } := ranges
  range != selectionRange || !all.any fun outer =>
    outer != range && !range.pos.lt outer.pos && !outer.endPos.lt range.endPos

/-- The status of a declaration whose type is a proposition, and what it takes on trust. -/
private def audit (info : ConstantInfo) : MetaM (Status × Option String) := do
  -- It needs no axiom to prove itself by a recursion that does not end.
  if info.isUnsafe then return (.sorry, "`unsafe` code")
  let some path ← assumptionOf? info.name | return (.proved, none)
  if ← hasOwnSorry info.name then return (.sorry, none)
  return (.sorry, describeGap (← getEnv) (path.drop 1))

def constantsOf (env : Environment) (module : Name) : Array ConstantInfo :=
  (env.getModuleIdx? module).elim #[] (env.header.moduleData[·.toNat]!.constants)

/-- The statements among a module's `constants`, in the order of the source. If `names` is given,
only those. -/
def findStatements (constants : Array Name) (proved : Bool)
    (names : Option (Array String) := none) : MetaM (Array Found) := do
  let env ← getEnv
  let allRanges ← constants.filterMapM fun name =>
    return (← findDeclarationRangesCore? name).map (·.range)
  let found ← constants.filterMapM fun name => withCurrHeartbeats do
    unless names.all (·.contains (toString (reportedName name))) do return none
    let info ← getConstInfo name
    unless info matches .thmInfo _ | .defnInfo _ | .opaqueInfo _ do return none
    if env.isProjectionFn name || (← isAuxiliary name) then return none
    let ranges ← findDeclarationRangesCore? name
    let found (statement : Expr) (status : Status) (restsOn : Option String) := do
      let question ← question? statement
      let statement := if let some (.whether asked) := question then asked else statement
      let position := ranges.elim ⟨1, 0⟩ (·.selectionRange.pos)
      let levelParams := info.levelParams
      let lines := ranges.map fun { range, .. } => (range.pos.line, range.endPos.line)
      return some
        { name, levelParams, statement, status, restsOn, question, position, lines : Found }
    if let some statement := wantedStatement? info.type then return ← found statement .wanted none
    unless ← isProp info.type do return none
    let (status, restsOn) ← audit info
    if status == .proved && !proved then return none
    -- A lemma that Lean generates about a definition with a `sorry` has that in its statement.
    let isHandMade := pure (status == .sorry && restsOn.isNone) <&&>
      (Option.isNone <$> assumption? info.type : MetaM Bool)
    unless ← pure (names.isSome || ranges.any (hasOwnCommand allRanges)) <||> isHandMade do
      return none
    found info.type status restsOn
  return found.qsort fun a b =>
    a.position.lt b.position || (a.position == b.position && a.name.lt b.name)

/-- Batteries before June 2026 elaborates `proof_wanted` and then forgets it. -/
def warnOfForgetfulBatteries : ExportM Unit := do
  let env ← getEnv
  if (env.getModuleIdx? `Batteries.Util.ProofWanted).any (isModuleInView env) &&
      !env.contains `ProofWanted then
    warn "this version of Batteries keeps no trace of `proof_wanted` statements, so any that \
      there are go unchecked; update Batteries, or state them with `sorry`"

end LeanOracle.Export
