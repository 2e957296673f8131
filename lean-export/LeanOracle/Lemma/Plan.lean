import LeanOracle.Export.Claim
import LeanOracle.Lemma.Opening
import LeanOracle.Lemma.Text

/-! A way to prove the lemmas of a statement. `src/export/proof.rs` has the same types. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- A file that a proof imports, and that the lemmas of other statements can share. -/
structure SharedFile where
  /-- The name of its template, without `.lean.tera`. -/
  template : String
  folder : String
  /-- A name to derive the file's from. -/
  label : String
  /-- The term that it is about. Two files of one folder with the same subject are one.
  With none, it imports nothing of the user's. -/
  subject : String
  /-- If it declares a theorem that proofs must name, how that name ends. -/
  suffix : Option String := none
  /-- How many of the plan's files, from the first, it needs itself. -/
  needs : Nat := 0
  /-- The table to fill for it, if any. -/
  table : Json := .null
  /-- Further values for its template. -/
  values : Json := .mkObj []
  deriving ToJson

/-- A definition that stands for a variable which the hypotheses define. -/
structure Solution where
  claim : Nat
  /-- Those of the variable, and of the variables that the definition takes, within the claim. -/
  position : Nat
  arguments : Array Nat
  name : String
  /-- All that follows `def`. -/
  text : String
  deriving Inhabited, ToJson

structure ProofPlan where
  /-- The tactic for a lemma that the statement holds, on a range or at one case. -/
  proves : String
  /-- The tactic for its negation. It is given the counterexample, as `refute_at` is. -/
  refutes : String
  /-- Why it proves only single cases, if that is so. -/
  noRange : Option String := none
  /-- Why Lean might reject the lemma, for each verdict. It is then written only once verified. -/
  doubtIfHolds : Option String := none
  doubtIfRefuted : Option String := none
  /-- The tactics take witnesses after `trying`, and the instances of a finite model. They also try
  where the search was cut off, and to prove the statement itself. -/
  takesTerms : Bool := false
  solutions : Array Solution := #[]
  /-- Small bounds, each with the thousands of heartbeats that the kernel took for its range. -/
  timings : Array (Nat × Nat) := #[]
  /-- Modules other than the source, such as those of the user's bridges. -/
  imports : Array String := #[]
  /-- Modules that do not expose a definition which the kernel must unfold. -/
  importAll : Array String := #[]
  privates : Array String := #[]
  /-- The theorems that the tactics are given after `using`, beside those of the shared files. -/
  rules : Array String := #[]
  shared : Array SharedFile := #[]
  deriving ToJson

/-- Given a module, makes the function that plans for each of its statements, from its name and what
it says. That throws, with the reason, for a statement that it does not understand. -/
abbrev Planner := Name → IO (Name → Expr → ExportM ProofPlan)

def identifiers (names : Array Name) : MetaM (Array String) :=
  return (← names.mapM (identifier <| userName ·)).toList.eraseDups.toArray

/-- The last component of a name, to derive a file's from. -/
def labelOf (name : Name) : String :=
  (userName name).components.getLast?.elim "" (·.toString (escape := false))

end LeanOracle.Lemma
