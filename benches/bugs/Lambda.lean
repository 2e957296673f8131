/-! The simply typed lambda calculus with de Bruijn indices. `bug` turns on one slip; 0 is the correct
program. -/

def bug : Nat := 0

inductive Ty
  | base
  | arrow (source target : Ty)
  deriving Repr, DecidableEq

inductive Term
  | var (index : Nat)
  | unit
  | lam (source : Ty) (body : Term)
  | app (function argument : Term)
  deriving Repr, DecidableEq

namespace Term

def typeIn (context : List Ty) : Term → Option Ty
  | var i => context[i]?
  | unit => some .base
  | lam a body => (body.typeIn (a :: context)).map (.arrow a)
  | app f x =>
    match f.typeIn context, x.typeIn context with
    | some (.arrow a b), some given => if a = given then some b else none
    | _, _ => none

/-- Moves the free variables, from `first` on. -/
def shift (move : Nat → Nat) (first : Nat) : Term → Term
  | var i =>
    let isBound := if bug = 1 then true else if bug = 2 then false else if bug = 3 then i ≤ first else i < first
    var (if isBound then i else move i)
  | unit => unit
  | lam a body => lam a (body.shift move (if bug = 4 then first else first + 1))
  | app f x => app (f.shift move first) (x.shift move first)

def replace (target : Nat) (s : Term) : Term → Term
  | var i => if bug = 5 || (i = target && bug != 6) then s else var i
  | unit => unit
  | lam a body =>
    lam a (replace (if bug = 7 then target else target + 1) (if bug = 8 then s else s.shift (· + 1) 0) body)
  | app f x => app (replace target s f) (replace target s x)

def beta (body s : Term) : Term :=
  if bug = 9 then replace 0 s body
  else if bug = 10 then replace 0 (s.shift (· + 1) 0) body
  else (replace 0 (s.shift (· + 1) 0) body).shift (· - 1) 0

/-- Reduces all redexes at once. -/
def step : Term → Term
  | app (lam _ body) x => beta body.step x.step
  | app f x => app f.step x.step
  | lam a body => lam a body.step
  | other => other

end Term

theorem preservation (e : Term) (h : (e.typeIn []).isSome) : e.step.typeIn [] = e.typeIn [] := sorry
