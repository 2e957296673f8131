module

public import LeanOracle.Export.Cases
public import LeanOracle.Export.Classes

/-! A claim's variables and hypotheses, and the functions and sets that the hypotheses define. -/

public section

namespace LeanOracle.Export

open Lean Meta

structure Unknown where
  x : Expr
  /-- What to call it, if not as Lean does. -/
  name : Option String := none
  /-- Set when `x` stands for the type `Fin (x + leastCard)`. -/
  leastCard : Option Nat := none
  /-- It is a type, and ranges over the carriers of finite models. -/
  isCarrier : Bool := false
  /-- Set when it is an instance. -/
  flattened : Option Flattened := none
  /-- Text and value. -/
  formula : Option (String × Expr) := none
  /-- No hypothesis states the formula: it was found by solving them. -/
  isSolved : Bool := false
  deriving Inhabited

structure Premises where
  unknowns : Array Unknown := #[]
  proofs : Array Expr := #[]
  /-- What was fixed though the statement leaves it open, as in `("R", "ℤ")`. -/
  choices : Array (String × String) := #[]

variable {α : Type} [Inhabited α]

/-- Whether `value` depends on `x`, directly or through the formulas of other variables. -/
partial def Premises.leadsTo (premises : Premises) (value x : Expr) : Bool :=
  value.containsFVar x.fvarId! || premises.unknowns.any fun unknown =>
    value.containsFVar unknown.x.fvarId! && unknown.formula.any (premises.leadsTo ·.2 x)

private def Premises.define (premises : Premises) (x : Expr) (text : String) (value : Expr)
    (isSolved := false) : Premises :=
  { premises with unknowns := premises.unknowns.map fun unknown =>
      if unknown.x == x then { unknown with formula := some (text, value), isSolved } else unknown }

def Premises.solve (premises : Premises) (x : Expr) (text : String) (value : Expr) : Premises :=
  premises.define x text value (isSolved := true)

private def Premises.conjuncts (premises : Premises) (f : Expr) : MetaM (Array Expr) :=
  premises.proofs.flatMapM fun proof => do Export.conjuncts f (← inferType proof)

/-- Drops the conjuncts about `functions` that are `used`, and adds the hypotheses `extra`. -/
private def Premises.exchange (premises : Premises) (functions used extra : Array Expr)
    (k : Premises → ExportM α) : ExportM α := do
  let mut (kept, added) := (#[], extra.map (`recurrence, ·))
  for proof in premises.proofs do
    let parts ← functions.foldlM (init := #[← inferType proof]) fun parts f =>
      parts.flatMapM (Export.conjuncts f ·)
    if parts.any used.contains then
      let name ← proof.fvarId!.getUserName
      added := added ++ (parts.filter (!used.contains ·)).map (name, ·)
    else kept := kept.push proof
  withLocalDeclsDND added fun proofs => k { premises with proofs := kept ++ proofs }

/-- The rules for `f`, those for single points first. Where a general rule applies, `f 9 = y` says
more about `y` than about `f`. -/
private def Premises.rules (premises : Premises) (point : Array Expr) (f : Expr) :
    MetaM (Array Rule) := do
  let rules ← (← premises.conjuncts f).filterMapM (rule? f point)
  let (initial, general) := rules.partition (·.isInitial)
  let initial ← initial.filterM fun rule => pure (!rule.value.hasFVar) <||>
    (pure (!rule.value.containsFVar f.fvarId!) <&&>
      areContradictory [rule.applies, anyApplies general])
  return if general.isEmpty then #[] else initial ++ general

/-- `f`, and the variables of its type whose rules and its own rest on each other: the strongly
connected component of `f`. For `a (n + 1) = b n`, `b (n + 1) = a n + c n` and `c (n + 1) = c n`,
that of `a` has `a` and `b`. `c` is defined on its own. -/
private def Premises.system (premises : Premises) (point : Array Expr) (f : Expr) :
    MetaM Recurrence := do
  let alike ← premises.unknowns.filterMapM fun { x, formula, .. } => do
    unless formula.isNone && (← inferType x) == (← inferType f) do return none
    return some (x, ← premises.rules point x)
  let uses (g h : Expr) := alike.any fun (x, rules) =>
    x == g && rules.any (·.value.containsFVar h.fvarId!)
  -- One round for each function reaches all that any number of rounds would.
  let reached (step : Expr → Expr → Bool) := alike.foldl (init := #[f]) fun found _ =>
    (alike.map (·.1)).filter fun g => found.contains g || found.any (step · g)
  let members := alike.filter fun (g, _) =>
    (reached uses).contains g && (reached (flip uses)).contains g
  return { functions := members.map (·.1), point, rules := members.map (·.2) }

/-- Defines `f` by its recurrence, if it has one. First terms that no rule gives are searched. -/
private def withRecurrence? (premises : Premises) (f : Expr) (k : Premises → ExportM α) :
    ExportM (Option α) := do
  forallTelescopeReducing (← inferType (← asFunction f)) fun point result => do
    unless !point.isEmpty && !point.any (result.containsFVar ·.fvarId!) do return none
    unless ← point.allM fun m => return (← inferType m).isConstOf ``Nat do return none
    let given ← premises.system point f
    let { functions, rules, .. } := given
    let parts := rules.flatten.flatMap fun rule => #[rule.applies, rule.value]
    let isCircular (part : Expr) := functions.any (premises.leadsTo (part.abstract functions))
    if rules.any (·.isEmpty) || parts.any isCircular then return none
    let some gaps ← (rules.mapM fun own => OptionT.mk (uncovered? point own)).run | return none
    unless ← given.descends do return none
    let gaps := gaps.zipIdx.flatMap fun (own, position) => own.toArray.map (position, ·)
    withLocalDeclsDND (gaps.map fun _ => (`first, result)) fun firsts => do
      let mut (premises, whole) := (premises, given)
      for (position, i) in gaps, x in firsts do
        let applies := mkNatEq point[0]! (mkNatLit i)
        let rule := { source := x, applies, value := x, isInitial := true }
        whole := { whole with rules := whole.rules.modify position (#[rule] ++ ·) }
        let name := s!"{← display functions[position]!} {i}"
        premises := { premises with unknowns := premises.unknowns.push { x, name } }
      for g in functions, own in rules, solution in ← whole.solutions do
        let texts ← (own.filter (!·.isInitial)).toList.mapM (display ·.source)
        premises := premises.solve g s!"the solution of {" and ".intercalate texts}" solution
      premises.exchange functions (rules.flatten.map (·.source)) (← given.overlaps) (some <$> k ·)

/--
The value of `f` under a hypothesis such as `∀ p, p ∈ f ↔ ∀ q, Move p q → q ∉ f`, on an infinite
type. An evaluation that ends has found the only possible value, and the flag says whether there is
sure to be one everywhere.
-/
private def byDescent? (f formula : Expr) : ExportM (Option (Expr × Bool)) :=
  lambdaTelescope formula fun point value => do
    let isWide (x : Expr) := return !(← isEvidentlyFinite (← inferType x))
    let result ← inferType value
    let isDependent ← (point.push value).anyM fun x =>
      return point.any ((← inferType x).containsFVar ·.fvarId!)
    let isDirect (e : Expr) := e.getAppFn == f && e.isApp && !e.hasLooseBVars
    let mayLoop := (value.find? isDirect).isSome
    if isDependent || (← whnf result).isForall || !(← point.anyM isWide) then return none
    let ends ← descendsByMeasure f point value
    if mayLoop && !ends then return none
    return ((← byRecursion #[f] point #[value])[0]!, ends)

/-- The formulas that hypotheses give for `f`, each after its hypothesis. -/
private def Premises.formulas (premises : Premises) (f : Expr) :
    ExportM (Array (Expr × Expr)) := do
  let isWide ← forallTelescopeReducing (← inferType (← asFunction f)) fun point _ =>
    point.anyM fun x => return !(← isEvidentlyFinite (← inferType x))
  (← premises.conjuncts f).filterMapM fun part => do
    let whole := (wholeFormula? f part).filter fun _ => isWide
    return ((← formula? f part) <|> (← finsetFormula? f part) <|> whole).map (part, ·)

private def withFormula (premises : Premises) (f : Expr) (k : Premises → ExportM α) :
    ExportM α := do
  let some (part, value) := (← premises.formulas f).find? (!premises.leadsTo ·.2 f) | k premises
  (premises.define f (← display value) value).exchange #[f] #[part] #[] k

private def withRecursion (premises : Premises) (f : Expr) (k : Premises → ExportM α) :
    ExportM α := do
  if (← reduceType (← inferType (← asFunction f))).isForall then
    if let some claim ← withRecurrence? premises f k then return claim
    for (part, formula) in ← premises.formulas f do
      unless premises.leadsTo (formula.abstract #[f]) f do
        if let some (value, ends) ← byDescent? f formula then
          let premises := premises.solve f s!"the solution of {← display part}" value
          if ends then return ← premises.exchange #[f] #[part] #[] k else return ← k premises
  k premises

private def withEquivalence (premises : Premises) (s : Expr) (k : Premises → ExportM α) :
    ExportM α := do
  let some (used, whole) ← asEquivalence? s (← premises.conjuncts s) | k premises
  premises.exchange #[s] used #[whole] k

/-- Defines `f` where equations give it under a guard or at a shifted argument.
Anywhere else it is a function that is searched. -/
private def withCases (premises : Premises) (f : Expr) (k : Premises → ExportM α) : ExportM α := do
  let type ← inferType (← asFunction f)
  forallTelescopeReducing type fun point result => do
    let rules ← (← premises.conjuncts f).filterMapM (guardedRule? f point ·)
    let isCircular (rule : Rule) :=
      premises.leadsTo rule.applies f || premises.leadsTo (rule.value.abstract #[f]) f
    let isFinite ← point.allM fun x => do isEvidentlyFinite (← inferType x)
    let isDependent := point.any (result.containsFVar ·.fvarId!)
    let (recursive, rules) := rules.partition (·.value.containsFVar f.fvarId!)
    if rules.isEmpty || rules.any isCircular || isFinite || isDependent then return ← k premises
    let all := rules ++ recursive
    if !recursive.isEmpty && !recursive.any isCircular && (← followsFrom [] (anyApplies all)) then
      -- An evaluation that ends has found the only possible value. Nothing shows that each one
      -- ends, so the hypotheses stay.
      let value ← firstOf (all.map fun rule => (rule.applies, rule.value))
      let texts ← all.toList.mapM (display ·.source)
      let solution := (← byRecursion #[f] point #[value])[0]!
      return ← k (premises.solve f s!"the solution of {" and ".intercalate texts}" solution)
    withLocalDeclD `elsewhere type fun elsewhere => do
      let mut (premises, cases) := (premises, rules.map fun rule => (rule.applies, rule.value))
      let mut text := " and ".intercalate (← rules.toList.mapM (display ·.source))
      unless ← followsFrom [] (anyApplies rules) do
        let name := s!"{← display f} elsewhere"
        cases := cases.push (mkConst ``True, mkAppN elsewhere point)
        premises := { premises with unknowns := premises.unknowns.push { x := elsewhere, name } }
        text := s!"{text}, and otherwise as `{name}`"
      let value ← mkLambdaFVars point (← firstOf cases)
      let overlaps ← Recurrence.overlaps { functions := #[f], point, rules := #[rules] }
      (premises.solve f s!"the function with {text}" value).exchange #[f] (rules.map (·.source))
        overlaps k

/-- Gives its value to each function or set that hypotheses define. Formulas go first, or
`∀ n, b n = a (n + 1)` would be read as a rule for `a`. -/
def withDefinitions (premises : Premises) (k : Premises → ExportM α) : ExportM α := do
  let functions ← (premises.unknowns.map (·.x)).filterM fun x => do
    let type ← reduceType (← inferType (← asFunction x))
    return type.isForall || type.isAppOf `Finset
  -- Each definition adds local variables, so the rest must run inside it. For `[f, g]` this builds
  -- `fun premises => define premises f fun premises => define premises g k`.
  let each (define : Premises → Expr → (Premises → ExportM α) → ExportM α)
      (k : Premises → ExportM α) :=
    functions.foldr (init := k) fun f k premises =>
      if premises.unknowns.any fun u => u.x == f && u.formula.isSome then k premises
      else define premises f k
  each withEquivalence (each withFormula (each withRecursion (each withCases k))) premises

end LeanOracle.Export
