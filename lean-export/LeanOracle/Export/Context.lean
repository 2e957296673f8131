import LeanOracle.Export.Instances
import LeanOracle.Export.Term
import LeanOracle.Export.View
import LeanOracle.Export.Work

/-! The monad in which terms are translated. -/

namespace LeanOracle.Export

open Lean Meta

/-- A library constant that the evaluator implements natively. The list comes from `src/ops`. -/
structure Operation where
  /-- The name in the export. -/
  id : String
  constants : Array String
  /-- Its arguments and result, such as `Type → Set α → ℕ`. Implicit data are among them. Type
  arguments are passed, ahead of the data, only if it names `Type`. -/
  signature : String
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
  result : Json := "any"
  body : Term := .unit
  deriving Inhabited, ToJson

/-- What one definition or statement refers to directly. -/
structure Uses where
  definitions : Array Nat := #[]
  bridges : Array String := #[]
  deriving Inhabited

/-- What belongs to the definition or statement being translated. -/
structure Scope where
  ids : Std.HashMap FVarId Nat := {}
  nextId : Nat := 0
  uses : Uses := {}

structure State where
  scope : Scope := {}
  definitions : Array Definition := #[]
  /-- For each definition, the closed Lean term that it computes, and what it refers to. -/
  sources : Array (Expr × Uses) := #[]
  definitionIds : Std.HashMap Expr Nat := {}
  kinds : Std.HashMap Expr Kind := {}
  representations : Std.HashMap Expr Json := {}
  natives : NameMap (Array (Operation × Array Role)) := {}
  gameBridges : NameMap (Option Bridge) := {}
  /-- The constant of the statement that was last inlined, for messages. -/
  unfolding : Option Name := none
  warnings : Array String := #[]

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

/-- The translation of a term. The rules live in several files, so each takes it as an argument. -/
abbrev Translate := Expr → ExportM Term

def freshId : ExportM Nat :=
  modifyGet fun s => (s.scope.nextId, { s with scope.nextId := s.scope.nextId + 1 })

def warn (message : String) : ExportM Unit :=
  modify fun s => { s with warnings := s.warnings.push message }

def unsupported (what : String) : ExportM Term := do
  return .unsupported <| match (← read).inlined with
    | some outer => s!"{what}, in `{userName outer}`"
    | none => what

/-- Lean's rendering of `e`, on one line. -/
def display (e : Expr) : MetaM String := do
  let lines := ((← ppExpr e).pretty 100000).splitOn "\n"
  return " ".intercalate (lines.map fun line => String.ofList (line.toList.dropWhile (· == ' ')))

end LeanOracle.Export
