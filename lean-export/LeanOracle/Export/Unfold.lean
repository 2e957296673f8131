module

public import LeanOracle.Export.Specialise

/-! Definitions: inlined when they are only notation for something else, and called otherwise. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- The right side of the equation `∀ xs, f xs = rhs`, as a function of `xs`. -/
private def rightSide (equation : Name) (levels : List Level) : MetaM Expr := do
  let type := (← getConstInfo equation).instantiateTypeLevelParams levels
  forallTelescope type fun xs body => do
    let some (_, lhs, rhs) := body.eq? | throwError "`{equation}` is not an equation"
    unless lhs.getAppArgs == xs do throwError "`{equation}` is not a defining equation"
    mkLambdaFVars xs rhs

/-- The logical meaning of a definition, with recursion as its author wrote it. -/
private def definingValue (info : DefinitionVal) (levels : List Level) : MetaM Expr := do
  let env ← getEnv
  -- Lean proves this equation only on demand. That is slow, and it can fail outside the
  -- definition's own file, as it does for a classical `if`.
  if let some written := Elab.Structural.eqnInfoExt.find? env info.name then
    return written.value.instantiateLevelParams written.levelParams levels
  if ← isRecursiveDefinition info.name then
    if let some equation ← withDefault (getUnfoldEqnFor? info.name) then
      return ← rightSide equation levels
  -- Mathlib's `irreducible_def` hides the value in an opaque constant, and proves this equation.
  let equation := info.name.appendAfter "_def"
  let isOpaque (name : Name) := env.find? name matches some (.opaqueInfo _)
  if info.value.getUsedConstants.any isOpaque && isInView env equation then
    if let .thmInfo { type, .. } ← getConstInfo equation then
      let states := type.getForallBody.eq?.any (·.2.1.isAppOf info.name)
      if states && (← assumptionOf? equation).isNone then return ← rightSide equation levels
  return info.value.instantiateLevelParams info.levelParams levels

/-- For an eliminator such as a matcher, the positions of the values that it inspects. Its other
arguments are branches, which must not be evaluated ahead of the test. -/
private def discriminants? (type : Expr) : MetaM (Option (Array Nat)) :=
  forallTelescope type fun xs result => do
    unless result.isApp && result.getAppFn.isFVar do return none
    let arity := (← inferType result.getAppFn).getForallArity
    unless xs.any (fun x => !result.containsFVar x.fvarId!) && arity == result.getAppNumArgs do
      return none
    return result.getAppArgs.filterMap xs.idxOf?

private def bodyDepth : Expr → Nat
  | .lam _ _ body _ => bodyDepth body
  | body => body.approxDepth.toNat

private def isNotation (info : DefinitionVal) (f : Expr) : ExportM Bool := do
  let env ← getEnv
  if env.isProjectionFn info.name then return true
  let isStatic ← forallTelescope (← inferType f) fun _ result => return (← kindOf result) == .static
  if isStatic then return true
  return isLibrary env info.name && (bodyDepth info.value ≤ 8 || (← isReducible info.name))

def translateDefinition (f : Expr) (info : DefinitionVal)
    (args : Array Expr) : ExportM Term := do
  let value := definingValue info f.constLevels!
  let recursive ← isRecursiveDefinition info.name
  let arity := info.type.getForallArity
  let inlining (k : ExportM Term) := do
    if (← read).inlined.isNone && (← read).enclosing.isEmpty && named.isSome then
      modify ({ · with unfolding := named })
    withReader (fun c => { c with inlined := c.inlined <|> named }) k
  unless recursive do
    if Compiler.hasMacroInlineAttribute (← getEnv) info.name then
      return ← saturate f args arity do translate ((← value).beta args)
    if let some inspected ← discriminants? info.type then
      return ← saturate f args (min arity info.value.getNumHeadLambdas) <|
        shareArguments args inspected.contains fun args => do
          translate ((← value).beta args)
    if ← isNotation info f then
      return ← shareArguments args (fun _ => true) fun args =>
        inlining do translate ((← value).beta args)
  saturate f args arity do
    let static ← staticParameters f arity recursive
    let call ← callDefinition info.name f (args.extract 0 arity) (static[·]!)
      fun call => do translate ((← value).beta call.getAppArgs)
    applyTo call (args.extract arity)
where
  named : Option Name := if info.hints.isAbbrev then none else some info.name

end LeanOracle.Export
