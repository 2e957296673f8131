module

public import LeanOracle.Export.Bridges
public import LeanOracle.Export.Native
public import LeanOracle.Export.Premises
public import LeanOracle.Export.TypeVariables
public import LeanOracle.Support.Classical

/-!
Takes a statement apart into claims, each with variables, hypotheses and a conclusion. The search,
the lemmas and their verifier all see the claims that this file makes.

`∀ (α : Type) [Inhabited α] (l : List α), l ≠ [] → P l ∧ ∀ n, Q l n` has two. In both, `α` is
`Fin (card_α + 1)` with its usual instance. The first is `P l`, at the path `[left]`. The second is
`Q l n`, with `n` as a third variable, at `[right]`.
-/

public section

namespace LeanOracle.Export

open Lean Meta

/-- How to go on where a statement has no more binders. -/
inductive Step | left | right | unfold
  deriving BEq, FromJson, ToJson

/-- What leads from the statement to a case of a claim: one argument of `refute_at`. -/
inductive Slot
  /-- The value of this variable. -/
  | «variable» (x : Expr)
  | type (type : Expr)
  | side (step : Step)

structure Opened extends Premises where
  /-- The variables that are not `let`s, and the hypotheses, in order. -/
  binders : Array Expr := #[]
  slots : Array Slot := #[]
  path : List Step := []
  conclusion : Expr := default
  /-- If set, only the claim at the end of these further steps is opened. -/
  wanted : Option (List Step) := none
  /-- Whether a `let` gets its value and a `Decidable` the classical one, as a lemma needs. -/
  inlinesLets : Bool := false
  /-- Whether every leading `let` is opened. In a goal, hypotheses may follow one. -/
  opensLets : Bool := false
  /-- Whether types and instances stay variables, which range over finite models. -/
  asModels : Bool := false

/-- The body of a named proposition, unless it has a better way to be evaluated. -/
private def unfoldNamed? (e : Expr) : ExportM (Option Expr) := do
  let .const name _ := e.getAppFn | return none
  if !(← nativeOperations name).isEmpty || (← isRecursiveDefinition name) then return none
  if (← crossing? e).isSome then return none
  withDefault (unfoldDefinition? e)

/-- Whether the first hypothesis of `body` leaves finitely many values to the natural number or
element `x`. -/
private def startsWithBound (x body : Expr) : ExportM Bool := do
  let .forallE _ premise _ _ := body | return false
  let premise := if premise.isAppOfArity ``And 2 then premise.appArg! else premise
  match_expr premise with
  | Membership.mem _ container _ _ element => return element == x && !container.isAppOf `Set
  | LT.lt type _ left _ => return left == x && type.isConstOf ``Nat
  | LE.le type _ left _ => return left == x && type.isConstOf ``Nat
  | _ => return false

/-- Whether `e` asserts something of every value of a variable that may have infinitely many. -/
private partial def hidesVariable (e : Expr) : ExportM Bool := do
  match e.consumeMData.headBeta with
  | .forallE name type body _ => withLocalDeclD name type fun x => do
    let body := body.instantiate1 x
    if (← kindOf type).isErased || (← isEvidentlyFinite type) || (← startsWithBound x body) then
      hidesVariable body
    else return true
  | .letE _ _ value body _ => hidesVariable (body.instantiate1 value)
  | e =>
    if let some (left, right) := e.and? then return ← hidesVariable left <||> hidesVariable right
    (← unfoldNamed? e).elim (pure false) hidesVariable

/-- Notes on each instance binder of `e` how it reads now. Once a type variable has been replaced,
`[Monoid α]` would read `[Monoid (Fin (card_α + 1))]`. -/
private partial def labelInstances (e : Expr) : MetaM Expr := do
  let .forallE name type body info := e.consumeMData | return e
  let labelled ← if type.isMData || (← isClass? type).isNone then pure type
    else pure (.mdata (KVMap.empty.setString `label (← display type)) type)
  withLocalDecl name info type fun x =>
    return .forallE name labelled ((← labelInstances (body.instantiate1 x)).abstract #[x]) info

private def labelOf? : Expr → Option String
  | .mdata data _ => data.get? `label
  | _ => none

private def Opened.choose (opened : Opened) (name choice : String) : Opened :=
  { opened with choices := opened.choices.push (name, choice) }

private def Opened.bind (opened : Opened) (unknown : Unknown) : Opened := { opened with
  unknowns := opened.unknowns.push unknown, binders := opened.binders.push unknown.x
  slots := opened.slots.push (.variable unknown.x) }

private def Opened.step (opened : Opened) (step : Step) : Opened := { opened with
  path := opened.path ++ [step], wanted := opened.wanted.map (·.tail)
  slots := if step == .unfold then opened.slots else opened.slots.push (.side step) }

/-- Runs `k` on each claim of the statement `e`, in order. -/
partial def withClaims {α : Type} (e : Expr) (k : Opened → ExportM α) (opened : Opened := {}) :
    ExportM (Array α) :=
  withTransparency .all (go opened e)
where
  go (opened : Opened) (e : Expr) : ExportM (Array α) := do
    let e := e.consumeMData.headBeta
    if let .forallE name type body info := e then return ← introduce opened name type body info
    let goesOn := pure (opened.opensLets && e.isLet) <||> hidesVariable e
    unless ← opened.wanted.elim goesOn (pure <| !·.isEmpty) do
      return #[← k { opened with conclusion := e }]
    if let some (left, right) := e.and? then
      return ← #[(Step.left, left), (.right, right)].flatMapM fun (step, side) =>
        if opened.wanted.all (·.head? == some step) then go (opened.step step) side else pure #[]
    let opened := opened.step .unfold
    if let .letE name type value body _ := e then
      if (← kindOf type) != .data then return ← go opened (body.instantiate1 value)
      return ← withLetDecl name type value fun x => do
        let unknowns := opened.unknowns.push { x, formula := some (← display value, value) }
        go { opened with unknowns } (body.instantiate1 (if opened.inlinesLets then value else x))
    let some body ← withDefault (unfoldDefinition? e) | throwError "the statement has no such claim"
    go opened body
  introduce (opened : Opened) (name : Name) (type body : Expr) (info : BinderInfo) :
      ExportM (Array α) := do
    let (label, type) := (labelOf? type, type.cleanupAnnotations.headBeta)
    if type.getForallBody.isAppOf `DefWanted.Val then
      refuse "a `def_wanted`, which has no value yet"
    let kind ← kindOf type
    if let (``Quot, #[members, _]) := (← reduceType type).getAppFnArgs then
      -- No value can be made, so the rest is not worth translating.
      if (← kindOf members) == .static then refuse m!"`{type}`, which is a quotient of types"
    if kind == .static && (← isTypeFormerType type) then
      return ← introduceType opened name type body
    if opened.asModels && kind == .static && (← isClass? type).isSome then
      let name := s!"[{← display type}]"
      return ← withFlattened type fun flattened => withLocalDeclD `inst (mkConst ``Unit) fun x =>
        go (opened.bind { x, name, flattened }) (body.instantiate1 flattened.value)
    if (← isClass? type).isSome && kind != .data then
      if let some inst ← honestInstance? type then
        -- Proofs of a proposition are all equal, as are instances of `Decidable` or `Fintype`.
        let opened ← if kind.isErased then pure opened
          else pure (opened.choose s!"[{← label.elim (display type) pure}]" "the usual instance")
        return ← go opened (body.instantiate1 inst)
      if kind == .static then refuse m!"`{type}`, for which no instance was found to try"
      if opened.inlinesLets then
        if let some inst ← Tactic.classicalInstance? type then
          return ← go opened (body.instantiate1 inst)
    withLocalDecl name info type fun x => do
      let body := body.instantiate1 x
      unless kind.isErased do return ← go (opened.bind { x }) body
      let opened := { opened with binders := opened.binders.push x }
      if kind == .proof then return ← go { opened with proofs := opened.proofs.push x } body
      -- A `Decidable` instance always exists, and a `Fintype` one if the type is finite.
      if ← forallTelescopeReducing type fun _ result => return result.isAppOf ``Decidable then
        return ← go opened body
      withLocalDeclD name (← mkAppM ``Nonempty #[type]) fun h =>
        go { opened with proofs := opened.proofs.push h } body
  introduceType (opened : Opened) (name : Name) (sort body : Expr) : ExportM (Array α) := do
    unless ← forallTelescopeReducing sort fun _ result => isDefEq result (.sort (.succ .zero)) do
      refuse m!"`{name}`, which ranges over a large universe"
    let name := name.eraseMacroScopes
    if opened.asModels then
      if (← whnf sort).isForall then refuse m!"`{name}`, which is a family of types"
      return ← withLocalDeclD name sort fun x =>
        go (opened.bind { x, isCarrier := true }) (body.instantiate1 x)
    withLocalDeclD (name.appendBefore "card_") (mkConst ``Nat) fun size => do
      let choice ← chooseType sort body size
      let opened ← match choice with
        | .finite least =>
          pure (opened.bind { x := size, name := toString name, leastCard := least })
        | .fixed type => do
          let opened := { opened with slots := opened.slots.push (.type type) }
          pure (opened.choose (toString name) (← display type))
      let family ← constantFamily sort (choice.type size)
      let opened := if family.isLambda then opened.choose s!"{name} _" "one type at every index"
        else opened
      let body ← withLocalDeclD name sort fun x =>
        return (← labelInstances (body.instantiate1 x)).abstract #[x]
      go opened (body.instantiate1 family)

/-- An equation of power series is one of their coefficients, with the degree as a further
variable. -/
def withDegree {α : Type} (opened : Opened) (k : Opened → ExportM α) : ExportM α := do
  let some (type, left, right) := opened.conclusion.eq? | k opened
  let type ← whnfR type
  unless (← libraryHead? type) == `MvPowerSeries && isLibrary (← getEnv) `PowerSeries.coeff do
    return ← k opened
  withLocalDeclD `degree (mkConst ``Nat) fun x => do
    let coefficient (side : Expr) : MetaM Expr := do
      mkAppM `DFunLike.coe #[← mkAppOptM `PowerSeries.coeff #[type.appArg!, none, x], side]
    let equation : MetaM Expr := withDefault do mkEq (← coefficient left) (← coefficient right)
    let some conclusion ← (observing? equation : MetaM _) | k opened
    k { opened.bind { x } with conclusion, slots := opened.slots }

end LeanOracle.Export
