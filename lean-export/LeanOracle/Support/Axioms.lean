module

/-! What a proof may rest on. -/

/-- Lean's three standard axioms. -/
public def LeanOracle.allowedAxioms : List Lean.Name :=
  [``propext, ``Classical.choice, ``Quot.sound]
