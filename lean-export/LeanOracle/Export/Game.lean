module

public import LeanOracle.Bridge.Game
public import LeanOracle.Export.Specialise

/-! All that the exporter knows of impartial games. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- `grundy move p` is the least number that is the value of no option of `p`. -/
private def unfoldGrundy (call : Expr) : ExportM Term := do
  let #[position, move, p] := call.getAppArgs | throwError "unexpected `grundy`"
  let options ← withLocalDeclD `q position fun q => do
    let isOption := (move.beta #[p, q]).headBeta
    if let some (collection, element) ← membership? [``List, `Multiset, `Finset] isOption then
      if element == q && !collection.containsFVar q.fvarId! then return ← translate collection
    return .op "Set.toFinset" #[← translate position, ← translate (← mkLambdaFVars #[q] isOption)]
  let value ← translateLambda `q position (.app call.appFn! (.bvar 0)) (tabulate := false)
  return .op "mex" #[.op "List.map" #[value, options]]

/-- The bridges that this process has tried to prove, by the relation and by the modules whose
lemmas and instances were in view. -/
private initialize proofs : IO.Ref (Std.HashMap (Name × Array (Array Nat)) (Option Bridge)) ←
  IO.mkRef {}

/-- The same name may mean another relation in the next file. -/
def forgetGames : IO Unit := proofs.set {}

/-- The Sprague–Grundy theorem for `name`, if that is the equivalence of two games. -/
private def proveBridge (name : Name) : MetaM (Option Bridge) := withDefault do
  let info ← getConstInfo name
  unless (info matches .defnInfo _) && info.type.getForallBody.isProp do return none
  let takesGame ← forallTelescope info.type fun xs _ =>
    xs.anyM fun x => Option.isSome <$> LeanOracle.Bridge.game? x
  unless takesGame do return none
  let key := (name, ← loadTables (basicTables ++ tacticTables))
  if let some known := (← proofs.get)[key]? then return known
  let found ← (← gameBridge? name).mapM fun proof => do
    let type ← inferType proof
    let levelParams := (collectLevelParams {} type).params.toList
    return { name := s!"Sprague–Grundy for {userName name}", levelParams, type : Bridge }
  proofs.modify (·.insert key found)
  return found

/-- For `G ≈ H`, the Grundy value of each side. -/
private def grundyValues? (e rhs : Expr) : ExportM (Option (Array (String × Expr))) := do
  let (games, sides) := (← explicitArguments e, ← explicitArguments rhs)
  unless sides.all (·.isAppOf ``grundy) && sides.size == games.size do return none
  (games.zip sides).mapM fun (game, side) => do
    let text ← display game
    return (if game.isApp then s!"grundy ({text})" else s!"grundy {text}", side)

initialize features.modify fun others => others.push {
  rule? := fun f args => if f.isConstOf ``grundy then
    some (3, translateRecursion (fun _ => ``grundy) 3 f args unfoldGrundy) else none
  bridge? := proveBridge
  shown? := grundyValues? }

end LeanOracle.Export
