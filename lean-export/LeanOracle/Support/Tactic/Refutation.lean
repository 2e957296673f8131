module

public import LeanOracle.Support.Table
public meta import LeanOracle.Support.Tactic.Refute

/-! # The tactic `refute_at`

It stands apart from the commands of lemma files, whose keywords a user's own file must not get. -/

public meta section

namespace LeanOracle.Tactic

open Lean Meta Elab

/-- Checked tables, theorems that rewrite a notion into one that can be evaluated, and witnesses
that are too large to search for. -/
syntax aids := " using " "[" (ident <|> num),* "]"

def readAids (aids? : Option (TSyntax ``aids)) : MetaM Context := do
  let some aids := aids? | return {}
  let (ids, numerals) := aids.raw[2].getSepArgs.partition (·.isIdent)
  let names ← ids.mapM (realizeGlobalConstNoOverloadWithInfo ·)
  let env ← getEnv
  let (tables, rules) := names.partition fun name =>
    (env.find? name).any (·.type.isAppOf ``Table.Solves)
  return { tables, rules, hints := numerals.toList.filterMap (·.isNatLit?) }

/-- The value of a variable, or after `instance` that of an instance. -/
syntax argument := ("instance ")? term

def readArgument (own : TSyntax ``argument) : Argument :=
  if own.raw[0].isNone then .term own.raw[1] else .instance own.raw[1]

def refute (prove : Expr → TermElabM Expr) (goal : Expr)
    (values : Syntax.TSepArray ``argument ",") : TermElabM Expr := do
  let some claim := (← instantiateMVars goal).consumeMData.not?
    | throwError "the goal is not a negation"
  refuteCase prove claim (values.getElems.toList.map readArgument)

/-- Proves the negation of a statement, from the values of its variables at which it fails. -/
elab "refute_at " "[" values:argument,* "]" aids:(aids)? : tactic => do
  let context ← readAids aids
  Tactic.closeMainGoalUsing `refute_at fun goal _ => refute (proveByTest context ·) goal values

end LeanOracle.Tactic
