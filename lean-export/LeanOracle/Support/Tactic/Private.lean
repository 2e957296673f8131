module

public import Lean.Elab.Command

/-! # Naming the private definitions of other modules -/

public section

namespace LeanOracle.Tactic

open Lean

/-- Makes the private constant that its author called `name` known by that name, and by each of its
shorter forms. Of several, it takes the one that was imported last. -/
def privateAliases (env : Environment) (name : Name) : List OpenDecl :=
  let candidates := env.header.moduleNames.reverse.map (mkPrivateNameCore · name)
  match candidates.find? env.contains with
  | none => []
  | some constant => (List.range name.getNumParts).map fun skipped =>
    .explicit ((name.components.drop skipped).foldl Name.append .anonymous) constant

end LeanOracle.Tactic
