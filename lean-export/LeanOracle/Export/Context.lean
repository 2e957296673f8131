module

public import LeanOracle.Export.Instances
public import LeanOracle.Export.Term
public import LeanOracle.Export.View
public import LeanOracle.Export.Work

/-! The monad in which terms are translated. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- A type in a signature. `List α` is `⟨"List", [α]⟩`, and `α → β` is `⟨"→", [α, β]⟩`. -/
structure Pattern where
  head : String
  args : List Pattern := []
  deriving Inhabited, FromJson

/-- A library constant that the evaluator implements natively. The list comes from `src/ops`. -/
structure Operation where
  /-- The name in the export. -/
  id : String
  constants : Array String
  /-- Its arguments and result, such as `Type → Set α → ℕ`. Implicit data are among them. Type
  arguments are passed, ahead of the data, only if it names `Type`. -/
  signature : List Pattern
  /-- If not empty, it applies only when its instances are the library's own, and the first is for
  one of these types. -/
  carriers : Array String
  deriving FromJson

/-- The part that a parameter of a constant plays in a native operation. -/
inductive Role | type | inst | ignored | value | function
  deriving BEq, Inhabited

/-- A theorem `∀ …, lhs = rhs` or `∀ …, lhs ↔ rhs` by which `lhs` is evaluated. -/
structure Bridge where
  name : String
  levelParams : List Name
  type : Expr

/-- How an argument or variable is treated. -/
inductive Kind
  /-- Passed at run time. -/
  | data
  /-- Erased. -/
  | proof
  /-- An instance that is unique, such as `Decidable p`: erased, as its type says all. -/
  | unique
  /-- A proposition: substituted where possible, so that it is evaluated only when needed. -/
  | proposition
  /-- A type, an instance or a structure that holds a type: substituted where possible. -/
  | static
  deriving BEq, Inhabited

def Kind.isErased (kind : Kind) : Bool := kind == .proof || kind == .unique

structure Definition where
  name : String
  params : Array Binder := #[]
  result : Ty := .any
  body : Term := .unit
  isRelation : Bool := false
  isRuntime : Bool := false
  deriving Inhabited, ToJson

/-- What one definition or statement refers to directly. -/
structure Uses where
  definitions : Array Nat := #[]
  bridges : Array String := #[]
  deriving Inhabited

/-- What belongs to the definition or statement being translated. -/
structure Scope where
  /-- What each of Lean's variables is in the export. -/
  ids : Std.HashMap FVarId Term := {}
  nextId : Nat := 0
  uses : Uses := {}

structure State where
  scope : Scope := {}
  definitions : Array Definition := #[]
  /-- For each definition, the closed Lean term that it computes, and what it refers to. -/
  sources : Array (Expr × Uses) := #[]
  definitionIds : Std.HashMap Expr Nat := {}
  kinds : Std.HashMap Expr Kind := {}
  representations : Std.HashMap Expr Ty := {}
  natives : NameMap (Array (Operation × Array Role)) := {}
  /-- What the features have offered for each constant. -/
  foundBridges : NameMap (Option Bridge) := {}
  /-- The constant of the statement that was last inlined, for messages. -/
  unfolding : Option Name := none
  warnings : Array String := #[]
  hasUnsupported : Bool := false

structure Context where
  operations : NameMap (Array Operation)
  /-- The user's bridges, by the head of their left side. -/
  bridges : NameMap (Array Bridge)
  /-- The definitions being translated, innermost first. -/
  enclosing : List Name := []
  /-- The outermost constant being inlined, for messages. -/
  inlined : Option Name := none
  /-- Bridges whose right side is being translated. -/
  crossed : List String := []

abbrev ExportM := ReaderT Context <| StateRefT State MetaM

/-- `Translate.lean` sets it, as that file imports the rules and they call back. -/
initialize translator : IO.Ref (Expr → ExportM Term) ← IO.mkRef fun _ => throwError "no translator"

def translate (e : Expr) : ExportM Term := do (← translator.get) e

/-- A subject with knowledge of its own, such as games. Its file adds it to `features`. -/
structure Feature where
  /-- The arity and the translation of a library constant, given with its arguments. -/
  rule? : Expr → Array Expr → Option (Nat × ExportM Term)
  /-- A bridge that it can prove for a definition of the user's. -/
  bridge? : Name → MetaM (Option Bridge)
  /-- For a proposition and what a bridge makes of it, the terms that explain a case, with names. -/
  shown? : Expr → Expr → ExportM (Option (Array (String × Expr)))

initialize features : IO.Ref (Array Feature) ← IO.mkRef #[]

/-- The first answer that a feature has. -/
def byFeature (ask : Feature → ExportM (Option α)) : ExportM (Option α) := do
  (← features.get).findSomeM? ask

def freshId : ExportM Nat :=
  modifyGet fun s => (s.scope.nextId, { s with scope.nextId := s.scope.nextId + 1 })

def warn (message : String) : ExportM Unit :=
  modify fun s => { s with warnings := s.warnings.push message }

def unsupported (what : String) : ExportM Term := do
  modify ({ · with hasUnsupported := true })
  return .unsupported <| match (← read).inlined with
    | some outer => s!"{what}, in `{userName outer}`"
    | none => what

/-- Gives up on the enclosing constant or statement, because `what` cannot be evaluated. -/
def refuse (what : MessageData) : MetaM α := throwError MessageData.tagged `refused what

/-- What stands for a term whose translation threw. Anything but a refusal is a fault of ours. -/
def failed (place : String) (error : Exception) : ExportM Term := do
  let message ← error.toMessageData.toString
  if error.toMessageData.hasTag (· == `refused) then unsupported message
  else return .bug s!"{place}: {message}"

def explicitArguments (e : Expr) : MetaM (Array Expr) := do
  let info ← getFunInfoNArgs e.getAppFn e.getAppNumArgs
  return ((e.getAppArgs.zip info.paramInfo).filter (·.2.isExplicit)).map (·.1)

/-- Lean's rendering of `e`, on one line. -/
def display (e : Expr) : MetaM String := do
  let lines := ((← ppExpr e).pretty 100000).splitOn "\n"
  return " ".intercalate (lines.map fun line => String.ofList (line.toList.dropWhile (· == ' ')))

end LeanOracle.Export
