import LeanOracle.Bridge.Game
import LeanOracle.Query.Scope

/-! Reads a value as a position of a game, and finds the project's words for its Grundy value. -/

namespace LeanOracle.Query

open Lean Meta

structure Position where
  type : Expr
  /-- The function that gives the collection of a position's options. -/
  moves : Expr
  /-- `fun p q => q ∈ moves p`. -/
  move : Expr
  start : Expr

def Position.valueAt (position : Position) (p : Expr) : MetaM Expr :=
  mkAppM `LeanOracle.grundy #[position.move, p]

/-- The start of `e`, if it is a structure with a field of moves and a field that is a position. -/
def startOf? (e : Expr) : MetaM (Option Position) := do
  let some game ← Bridge.game? e | return none
  let variant ← withLocalDeclD `game (← inferType e) fun self => do
    let some general ← Bridge.game? self | return none
    general.fields.findIdxM? fun field => return (← inferType field) == general.position
  return variant.map fun index =>
    { type := game.position, moves := game.moves, move := game.move, start := game.fields[index]! }

/-- `start` as a position of the game in which `moves` lists the options. -/
def positionIn (moves start : Expr) : MetaM Position := do
  let type ← inferType start
  let fits ← match ← whnf (← inferType moves) with
    | .forallE _ domain _ _ => isDefEq domain type
    | _ => pure false
  unless fits do
    throwError "the moves must be a function on the positions, of type{indentExpr type}"
  withLocalDeclD `p type fun p => withLocalDeclD `q type fun q => do
    let some isOption ← observing? (mkAppM ``Membership.mem #[moves.beta #[p], q])
      | throwError "the moves must give a list or a finite set of positions"
    return { type, moves, move := ← mkLambdaFVars #[p, q] isOption, start }

private def ownDefinitions (type : Expr) : MetaM (Array Expr) := do
  let mentioned := type.getUsedConstants
  (← ownConstants).filterMapM fun (_, name) => do
    let info ← getConstInfo name
    unless (info matches .defnInfo _) && info.type.getUsedConstants.any mentioned.contains do
      return none
    observing? do
      let constant ← mkConstWithFreshMVarLevels name
      guard (← withReducible (isDefEq (← inferType constant) type))
      instantiateMVars constant

/-- The project's relation on `games` that Lean proves to be equality of Grundy values. -/
def equivalence? (games : Expr) : MetaM (Option Expr) := do
  let relations ← ownDefinitions (← mkArrow games (← mkArrow games (.sort .zero)))
  relations.findM? fun relation => return (← gameBridge? relation.constName!).isSome

/-- The project's families of games on one number. One of them may be the heaps of Nim. -/
def families (games : Expr) : MetaM (Array Expr) := do
  ownDefinitions (← mkArrow (mkConst ``Nat) games)

end LeanOracle.Query
