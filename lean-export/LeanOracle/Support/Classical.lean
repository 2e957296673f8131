module

public import Lean.Meta.Basic

/-! # The instance that a lemma gives to a `Decidable` variable -/

public section

namespace LeanOracle.Tactic

open Lean Meta

/-- The classical instance, if `type` is `Decidable` or a family of those. -/
def classicalInstance? (type : Expr) : MetaM (Option Expr) :=
  withDefault <| forallTelescopeReducing type fun xs result => do
    let_expr Decidable p := result | return none
    mkLambdaFVars xs (.app (.const ``Classical.propDecidable []) p)

end LeanOracle.Tactic
