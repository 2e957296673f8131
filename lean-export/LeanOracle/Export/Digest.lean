module

public import LeanOracle.Export.Origin

/-! Recognises the library's definitions in a project that is the library, such as a checkout of
Mathlib. A definition is recognised if neither it nor anything that it uses has changed. -/

public section

namespace LeanOracle.Export

open Lean

/-- Remembers outlines, since the definitions of one library share most of what they use. -/
abbrev DigestM := StateM (Std.HashMap Name (UInt64 × Array Name))

/-- The hash of one declaration, and the constants outside Lean's own library that it mentions.
Proofs are left out, since no value depends on them. -/
private def outline (env : Environment) (info : ConstantInfo) : UInt64 × Array Name :=
  let withoutProofs (e : Expr) := e.replace fun part => do
    let .thmInfo _ ← part.getAppFn.constName?.bind env.find? | none
    mkConst ``lcProof
  let constructors := if let .inductInfo { ctors, .. } := info then ctors.map mkConst else []
  let parts := (info.type :: (info.value? (allowOpaque := true)).toList ++ constructors).map
    withoutProofs
  let isCore (name : Name) := (homeOf? env name).any ([`Init, `Std, `Lean].contains ·.getRoot)
  (hash (info.name, parts), (parts.toArray.flatMap (·.getUsedConstants)).filter (!isCore ·))

/-- A hash of the definition of `name` and of all that it uses, and those constants. -/
def digest (env : Environment) (name : Name) : DigestM (String × Array Name) := do
  let mut sum : UInt64 := 0
  let mut reached : Std.HashSet Name := {}
  let mut pending := #[name]
  while !pending.isEmpty do
    let next := pending.back!
    pending := pending.pop
    if reached.contains next then continue
    reached := reached.insert next
    let some info := env.find? next | continue
    let own ← match (← get)[next]? with
      | some known => pure known
      | none => pure (outline env info)
    modify (·.insert next own)
    -- A sum does not depend on the order of the visits.
    sum := sum + own.1
    pending := pending ++ own.2
  return (toString sum, reached.toArray)

/-- Compares the project's definitions under `ownRoots` with the `known` names and digests. -/
def Origins.find (env : Environment) (ownRoots : List Name) (known : Array (String × String)) :
    Origins :=
  let compare : DigestM NameSet := known.foldlM (init := {}) fun unchanged (text, expected) => do
    let name := text.toName
    unless (homeOf? env name).any (ownRoots.contains ·.getRoot) do return unchanged
    let (found, reached) ← digest env name
    return if found == expected then reached.foldl (·.insert ·) unchanged else unchanged
  { ownRoots, unchanged := Id.run (compare.run' {}) }

end LeanOracle.Export
