module

public import LeanOracle.Support.Prover.Algebra
public import LeanOracle.Support.Prover.Attempt

/-!
# Exact values of real numbers

Intervals tell numbers apart, but never show two equal. Here roots and logarithms become variables,
between which only algebra is left. The lemmas are in `templates/intervals.lean.tera`.
-/

public section

namespace LeanOracle.Prover

open Lean Meta

private def real : Expr := mkConst `Real

private def realOf (q : Rat) : MetaM Expr := do
  let size ← mkNumeral real q.num.natAbs
  let whole ← if q < 0 then mkAppM ``Neg.neg #[size] else pure size
  if q.den == 1 then pure whole else mkAppM ``HDiv.hDiv #[whole, ← mkNumeral real q.den]

/-- A proof of the closed `claim` by the theorem `rule`, whose premises go to `prove`. -/
private def fact? (prove : MVarId → ProveM Bool) (claim : Expr) (rule : Name) :
    ProveM (Option Expr) := attempt <| withLCtx {} #[] do
  let proof ← mkFreshExprSyntheticOpaqueMVar claim
  unless ← (← proof.mvarId!.applyConst rule).allM prove do return none
  some <$> instantiateMVars proof

/-- Puts a variable in the place of `term`, of which the goal then knows just the `facts`. -/
private def asVariable (goal : MVarId) (term : Expr) (facts : Array Expr) : MetaM MVarId := do
  let goal ← facts.foldlM (init := goal) fun goal fact => return (← goal.note `root fact).2
  goal.withContext do return (← goal.generalizeHyp #[{ expr := term }] (← hypothesesOf goal)).2.2

/-- `term` is `base ^ (above / below)`. -/
private structure Radical where
  term : Expr
  base : Expr
  above : Nat := 1
  below : Nat := 2

private def radical? (term : Expr) : Option Radical := do
  guard !term.hasFVar
  if let some base := term.app1? `Real.sqrt then return { term, base }
  let_expr HPow.hPow _ _ _ _ base exponent := term | none
  guard (term.getArg! 0 == real && term.getArg! 1 == real)
  let q ← (← Tower.read? { terms := #[] } exponent).constant?
  guard (0 < q && q.den != 1)
  return { term, base, above := q.num.toNat, below := q.den }

/-- Those of the goal, each after the ones inside it. -/
private def radicalsOf (goal : MVarId) : MetaM (Array Radical) := do
  let terms ← subterms goal (radical? · |>.isSome)
  return (terms.insertionSort (·.sizeWithoutSharing < ·.sizeWithoutSharing)).filterMap radical?

/-- The goal with a variable for each radical, which has its sign and its power. -/
private def withoutRadicals (prove : MVarId → ProveM Bool) (goal : MVarId) : ProveM MVarId := do
  (← radicalsOf goal).foldrM (init := goal) fun { term, base, above, below } goal => do
    let raised (e : Expr) (n : Nat) :=
      if n == 1 then pure e else mkAppM ``HPow.hPow #[e, mkNatLit n]
    let (power, sign) := if term.isAppOf `Real.sqrt then (`Real.sq_sqrt, `Real.sqrt_nonneg)
      else (if above == 1 then `LeanOracle.Intervals.root_pow else `LeanOracle.Intervals.rpow_pow,
        `Real.rpow_nonneg)
    let facts := #[← fact? prove (← mkEq (← raised term below) (← raised base above)) power,
      ← fact? prove (← mkLE (← realOf 0) term) sign]
    asVariable goal term facts.reduceOption

/-- Proves a closed equation from a factor that is not 0, and that makes its two sides equal. -/
private def byAnnihilator (prove : MVarId → ProveM Bool) (goal : MVarId) : ProveM Bool := do
  let some [goal] ← run? goal "try field_simp (disch := by_intervals)" kernelWork
    | return ← goal.isAssigned
  let some (_, a, b) := (← instantiateMVars (← goal.getType)).consumeMData.eq? | return false
  let radicals ← radicalsOf goal
  let some w := (do
      let tower ← radicals.foldlM (init := { terms := radicals.map (·.term) : Tower })
        fun tower { base, above, below, .. } => do
          let power := above.repeat (tower.times (← tower.read? base)) (.constant 1)
          return { tower with powers := tower.powers.push (below, power) }
      tower.annihilator? ((← tower.read? a).plus (-1) (← tower.read? b)) : Option _)
    | return false
  let scale : Nat := w.fold (fun scale _ c => scale.lcm c.den) 1
  let factor ← w.foldM (init := ← realOf 0) fun sum monomial c => do
    let factors := monomial.filterMap (radicals[·]?.map (·.term))
    mkAdd sum (← factors.foldlM (mkMul · ·) (← realOf (c * scale)))
  let [nonzero, same] ← goal.apply (← mkAppOptM `mul_right_cancel₀ #[real, none, none, none, a,
    factor, b]) | return false
  closes nonzero "by_intervals" kernelWork <&&> do closes (← withoutRadicals prove same) "grind"

/-- `prove` is for goals on the side, such as the sign of what stands under a root. -/
def byRadicals (prove : MVarId → ProveM Bool) (goal : MVarId) : ProveM Bool := succeeds do
  if (← radicalsOf goal).isEmpty then return false
  let goals := (← run? goal "to_positive_bases" kernelWork).getD [goal]
  goals.allM fun goal => goal.withContext do
    let claim := (← instantiateMVars (← goal.getType)).consumeMData
    (pure (claim.isEq && !claim.hasFVar) <&&> succeeds (byAnnihilator prove goal)) <||> do
      let goal ← withoutRadicals prove goal
      ["grind", "nlinarith", "field_simp <;> nlinarith"].anyM (closes goal ·)

/-- `f` and `u`, for a root that is written `sSup {x | f x = 0 ∧ x < u}`. -/
private def polynomialRoot? (term : Expr) : Option (Expr × Expr) := do
  guard (term.isAppOfArity `SupSet.sSup 3 && term.getArg! 0 == real && !term.hasFVar)
  let .app _ (.lam _ _ body _) := term.appArg! | none
  let (equation, bound) ← body.and?
  guard (bound.isAppOfArity ``LT.lt 4)
  return ((← equation.eq?).2.1, bound.appArg!)

/-- A number just below the last root of `f` before `high`, where `f` has the other sign. -/
private def belowRoot? (f : Polynomial) (high : Rat) : Option Rat := do
  let isBelow (x : Rat) : Bool := f.valueAt x * f.valueAt high < 0
  let low ← ((List.range 200).map fun k => high - (5 / 4) ^ k / 2 ^ 32).find? isBelow
  let halve := fun (low, high) =>
    let middle := (low + high) / 2
    if isBelow middle then (middle, high) else (low, middle)
  return ((Nat.repeat halve 64 (low, high)).1 * 2 ^ 40).floor / 2 ^ 40

/-- The goal with a variable for one root of a polynomial, which has its equation and bounds. -/
def withoutPolynomialRoot? (goal : MVarId) : ProveM (Option MVarId) := attempt do
  let some term := (← subterms goal (polynomialRoot? · |>.isSome))[0]? | return none
  let some (f, high) := polynomialRoot? term | return none
  let tower : Tower := { terms := #[.bvar 0] }
  let some low := (do belowRoot? (← tower.read? f) (← (← tower.read? high).constant?))
    | return none
  let rule ← mkAppM `LeanOracle.Intervals.last_root #[.lam `x real f .default, ← realOf low, high]
  let (premises, _, claim) ← forallMetaTelescope (← Core.betaReduce (← inferType rule))
  unless ← premises.allM (closes ·.mvarId! "first | fun_prop | norm_num") do return none
  let some inner := claim.find? (polynomialRoot? · |>.isSome) | return none
  let fact ← mkExpectedTypeHint (← instantiateMVars (mkAppN rule premises))
    (claim.replace fun e => if e == inner then term else none)
  let rest := Expr.proj ``And 1 fact
  some <$> asVariable goal term #[.proj ``And 0 fact, .proj ``And 0 rest, .proj ``And 1 rest]

/-- `n` as a product of powers, of primes as far as a short search finds them. -/
private def factored (n : Nat) : String := Id.run do
  let mut (rest, factors) := (n, #[])
  for p in [2:1000] do
    let exponent := ((List.range n.log2).takeWhile fun e => rest % p ^ (e + 1) == 0).length
    if exponent > 0 then (rest, factors) := (rest / p ^ exponent, factors.push s!"{p} ^ {exponent}")
  return " * ".intercalate (factors.push s!"{rest}").toList

/-- Writes logarithms of numbers as sums of those of primes, between which only algebra is left. -/
def byLogarithms (goal : MVarId) : ProveM Bool := succeeds do
  unless (← propositionsOf goal).any (·.getUsedConstants.contains `Real.log) do return false
  let expand := "simp -failIfUnchanged (disch := positivity) only \
    [Real.log_mul, Real.log_div, Real.log_inv, Real.log_pow, Real.log_sqrt, Real.log_one]"
  let some [goal] ← run? goal expand | return false
  let numbers := (← subterms goal (·.isAppOfArity `Real.log 1)).filterMap (·.appArg!.nat?)
  let rules := numbers.toList.map fun n =>
    s!"show Real.log {n} = Real.log ({factored n}) by norm_num"
  closes goal s!"simp -failIfUnchanged only [{", ".intercalate rules}]; {expand}; \
    first | ring1 | (field_simp <;> ring1)"

end LeanOracle.Prover
