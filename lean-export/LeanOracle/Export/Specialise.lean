module

public import LeanOracle.Export.Binding

/-! Top-level definitions: one for each constant and choice of its static arguments. -/

public section

namespace LeanOracle.Export

open Lean Meta

/-- Recursion that changes a type or an instance would otherwise make definitions for ever. -/
private def maxNesting : Nat := 12

/-- `e` as a function of its free variables, and of those that their types mention. -/
private def close (e : Expr) : MetaM (Expr × Array Expr) := do
  let mut found : CollectFVars.State := collectFVars {} e
  let mut index := 0
  while h : index < found.fvarIds.size do
    found := collectFVars found (← found.fvarIds[index].getType)
    index := index + 1
  let xs := (← sortFVarIds found.fvarIds).map mkFVar
  let closed ← xs.size.foldRevM (init := e.abstract xs) fun i _ body => do
    let decl ← xs[i].fvarId!.getDecl
    return .lam decl.userName.eraseMacroScopes (decl.type.abstractRange i xs) body .default
  return (closed, xs)

/-- `f args` as a function of the arguments that are not fixed. -/
private partial def generalise (f : Expr) (args : Array Expr) (fixed : Nat → Bool)
    (xs : Array Expr := #[]) (index : Nat := 0) : MetaM Expr := do
  let some arg := args[index]? | mkLambdaFVars xs f
  if fixed index then return ← generalise (.app f arg) args fixed xs (index + 1)
  let .forallE name type _ _ ← whnf (← inferType f) | throwError "too many arguments"
  withLocalDeclD name type.headBeta fun x =>
    generalise (.app f x) args fixed (xs.push x) (index + 1)

private def passed (args : Array Expr) : ExportM (Array Expr) :=
  args.filterM fun arg => return !(← kindOfValue arg).isErased

/-- Gives an outermost definition a limit of its own. One that is too costly becomes unsupported, so
the rest of the statement is still evaluated, and later statements do not pay for it again. -/
private def withinLimit (body : ExportM Term) : ExportM Term := do
  unless (← read).enclosing.length == 1 do return ← body
  let before ← get
  tryCatchRuntimeEx (withWork definitionWork body) fun _ => do
    set before
    unsupported "a definition that takes so much work to unfold"

private def define (name : Name) (source : Expr) (body : Expr → ExportM Term) : ExportM Nat := do
  let label := toString (userName name)
  let (id, outerScope) ← modifyGet fun s => ((s.definitions.size, s.scope), { s with
    scope := {}
    definitions := s.definitions.push { name := label }
    sources := s.sources.push (source, {})
    definitionIds := s.definitionIds.insert source s.definitions.size })
  let enter (c : Context) := { c with enclosing := name :: c.enclosing, inlined := none }
  let definition : Definition ← withReader enter <| withLCtx {} #[] <|
    lambdaTelescope source fun xs call => do
      let params ← (← passed xs).mapM declare
      let result ← representation (← inferType call)
      let body ← withinLimit <|
        try body call catch error => failed s!"`{label}`" error
      return { name := label, params, result, body }
  modify fun s => { s with
    scope := outerScope
    definitions := s.definitions.set! id definition
    sources := s.sources.set! id (source, s.scope.uses) }
  return id

/--
Translates `f args` as a call. The arguments that `fixed` selects are part of the definition, and
their free variables become its first parameters. `body` translates the same call with variables
for the other arguments; where it meets that call again, the definition is recursive.
-/
def callDefinition (name : Name) (f : Expr) (args : Array Expr)
    (fixed : Nat → Bool) (body : Expr → ExportM Term) : ExportM Term := do
  let (source, captured) ← close (← generalise f args fixed)
  let id ← match (← get).definitionIds[source]? with
    | some id => pure id
    | none =>
      if maxNesting ≤ (← read).enclosing.count name then
        return ← unsupported s!"`{userName name}` recurs at ever new types or instances"
      define name source body
  modify fun s => { s with scope.uses.definitions := s.scope.uses.definitions.push id }
  let actual := captured ++ (args.zipIdx.filter (!fixed ·.2)).map (·.1)
  -- The definition's own parameter types decide what is erased, so that both sides agree.
  let isErased ← lambdaTelescope source fun xs _ =>
    xs.mapM fun x => return (← kindOfValue x).isErased
  return .call id (← ((actual.zip isErased).filter (!·.2)).mapM (translateArgument ·.1))

/-- A recursion on the last of the first `arity` arguments of `f`. Its `name` is chosen from those
of the enclosing definitions. -/
def translateRecursion (name : List Name → Name) (arity : Nat) (f : Expr) (args : Array Expr)
    (body : Expr → ExportM Term) : ExportM Term := do
  let call ← callDefinition (name (← read).enclosing) f (args.extract 0 arity) (· + 1 < arity) body
  applyTo call (args.extract arity)

/-- Which of the first `arity` parameters of `f` are substituted, not passed. -/
def staticParameters (f : Expr) (arity : Nat) (recursive : Bool) : ExportM (Array Bool) := do
  forallBoundedTelescope (← inferType f) arity fun xs _ => do
    -- A recursion that keeps changing a structure with a type in it gets it at run time.
    let unstable := 3 ≤ (← read).enclosing.count f.constName!
    let mut static := Array.replicate xs.size false
    let mut needed : CollectFVars.State := {}
    for (x, index) in xs.zipIdx.reverse do
      let type ← inferType x
      let wanted ← match ← kindOf type with
        | .static => pure (!unstable || (← isTypeFormer x) || (← isClass? type).isSome)
        | .proposition => pure !recursive
        | _ => pure false
      if wanted || needed.fvarSet.contains x.fvarId! then
        static := static.set! index true
        needed := collectFVars needed type
    return static

/-- The bridges that the current statement reaches. -/
def reachedBridges : ExportM (Array String) := do
  let state ← get
  let mut pending := #[state.scope.uses]
  let mut seen : Std.HashSet Nat := {}
  let mut bridges : Array String := #[]
  while !pending.isEmpty do
    let uses := pending.back!
    pending := pending.pop
    bridges := bridges ++ uses.bridges
    for id in uses.definitions do
      unless seen.contains id do
        seen := seen.insert id
        pending := pending.push state.sources[id]!.2
  return (bridges.qsort (· < ·)).eraseReps

end LeanOracle.Export
