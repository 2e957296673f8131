module

public import LeanOracle.Export.Context

/-! Chooses concrete types for a statement's type variables. -/

public section

namespace LeanOracle.Export

open Lean Meta

private def lowestLevel (type : Expr) (u : Name) : Nat :=
  if (type.find? (· == .sort (.param u))).isSome then 1 else 0

/-- The smallest universes at which every sort variable can be a `Type`. -/
def lowerUniverses (levelParams : List Name) (type : Expr) : Expr :=
  type.instantiateLevelParams levelParams (levelParams.map (.ofNat <| lowestLevel type ·))

/-- Whether `u` is the universe of one of the statement's type variables. -/
private def isUniverseOfVariable (u : Name) : Expr → Bool
  | .forallE _ type body _ =>
    [Expr.sort (.param u), .sort (.succ (.param u))].contains
      type.cleanupAnnotations.getForallBody ||
      isUniverseOfVariable u body
  | .mdata _ inner => isUniverseOfVariable u inner
  | _ => false

/-- What `lowerUniverses` fixes, for the range. The choice of a type already tells its universe. -/
def universeChoices (levelParams : List Name) (type : Expr) : Array (String × String) :=
  (levelParams.filter (!isUniverseOfVariable · type)).toArray.map fun u =>
    (s!"universe {u.eraseMacroScopes}", toString (lowestLevel type u))

/--
What the statement's instance binders lack, counted up to `enough`. A missing law is only a
hypothesis to test, so it counts for less than missing operations. A binder about one of the `later`
type variables is judged when that is chosen.
-/
private partial def missingInstances (statement : Expr) (enough : Nat) (later : Array Expr := #[]) :
    MetaM Nat := do
  let .forallE name type body info := statement.consumeMData | return 0
  if enough == 0 then return 0
  let isAsked := info.isInstImplicit && !later.any (type.containsFVar ·.fvarId!)
  if isAsked then
    if let some inst ← honestInstance? type then
      return ← missingInstances (body.instantiate1 inst) enough later
  let missing ← if !isAsked then pure 0 else if ← isProp type then pure 1 else pure 100
  -- Not a local instance, or it would hide that later ones are missing too.
  let instances ← getLocalInstances
  withLocalDeclD name type fun x => do
    let result := type.cleanupAnnotations.getForallBody
    let later := if result.isSort && !result.isProp then later.push x else later
    withLCtx (← getLCtx) instances do
      return missing + (← missingInstances (body.instantiate1 x) (enough - missing) later)

inductive TypeChoice
  /-- `Fin (size + least)`, for a searched `size`. -/
  | finite (least : Nat)
  | fixed (type : Expr)
  deriving Inhabited

def TypeChoice.type (size : Expr) : TypeChoice → Expr
  | .finite 0 => .app (mkConst ``Fin) size
  | .finite least => .app (mkConst ``Fin) (mkNatAdd size (mkNatLit least))
  | .fixed type => type

/-- `type` as a member of `sort`, which may be the type of a family: then a constant one. -/
def constantFamily (sort type : Expr) : MetaM Expr := do
  if (← inferType type).isForall then return type
  forallTelescopeReducing sort fun indices _ => mkLambdaFVars indices type

/-- The first type that has the most of the instances that `body` asks of its variable. -/
def chooseType (sort body size : Expr) : MetaM TypeChoice := do
  -- The range names the choice, so nothing rests on these being the library's.
  let env ← getEnv
  let isAtHand (name : Name) := Bridge.hasLibraryRoot env name && isInView env name
  let numbers := [``Nat, ``Int, `Rat].filter isAtHand |>.map (TypeChoice.fixed <| mkConst ·)
  let group := [`Equiv.Perm].filter isAtHand |>.map fun perm =>
    TypeChoice.fixed (.app (mkConst perm [.succ .zero]) (.app (mkConst ``Fin) (mkNatLit 3)))
  let commutative := [`Multiplicative].filter isAtHand |>.map fun tag =>
    TypeChoice.fixed (.app (mkConst tag [.zero]) (mkConst ``Int))
  let option := mkConst ``Option [.zero]
  let monad := if ← isDefEq sort (← inferType option) then [TypeChoice.fixed option] else []
  let mut best : Option (TypeChoice × Nat) := none
  for choice in [0, 1, 2].map TypeChoice.finite ++ numbers ++ group ++ commutative ++ monad do
    let statement := body.instantiate1 (← constantFamily sort (choice.type size))
    let missing ← missingInstances statement (best.elim 10000 (·.2))
    if missing == 0 then return choice
    if best.all (missing < ·.2) then best := some (choice, missing)
  return best.get!.1

end LeanOracle.Export
