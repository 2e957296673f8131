import LeanOracle.Lemma.Tables

/-! The shared files of lemmas about games. -/

namespace LeanOracle.Lemma

open Lean Meta Export

/-- The Sprague–Grundy theorem for an equivalence of games. -/
def bridgeFile (relation : Name) (needs : Nat) : MetaM SharedFile :=
  return { template := "bridge", folder := "Bridges", label := labelOf relation, needs
           subject := ← identifier (userName relation), suffix := "_iff" }

/-- The table of Grundy values, if `r` is the recursion of a game. A game's moves rarely call
another game, and needless imports would chain the tables, so it needs none of them. -/
def gameTable? (r : Tactic.Recursive) : Option Tabulated :=
  if r.head.isAppOf ``gameValue then some {
    subject := r.head.appArg!.appArg!, isIndependent := true, values := json% { is_game: true }
    function := mkAppN (.const ``grundy [0]) r.head.getAppArgs.pop }
  else none

end LeanOracle.Lemma
