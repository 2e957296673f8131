module

public import LeanOracle.Editor.Linter
public import LeanOracle.Editor.Syntax

/-! Import this to have each `sorry` tested as you type, and for `oracle` and `#oracle`. -/
