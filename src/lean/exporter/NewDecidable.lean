prelude

/-! As little of a prelude as it takes to make `Decidable` a structure, as it is from Lean 4.35 on. -/

set_option genSizeOf false
set_option genInjectivity false
set_option genCtorIdx false

unsafe axiom lcErased : Type
unsafe axiom lcAny : Type

set_option bootstrap.inductiveCheckResultingUniverse false in
inductive PUnit : Sort u | unit
inductive True : Prop | intro
inductive False : Prop
inductive Eq {α : Sort u} (a : α) : α → Prop | refl : Eq a a
inductive Bool | false | true

def Not (p : Prop) : Prop := p → False

def Bool.Reflects (b : Bool) (p : Prop) : Prop := Bool.rec (Not p) p b

class Decidable (p : Prop) where
  intro ::
  decide : Bool
  reflects_decide : decide.Reflects p

noncomputable def dite (c : Prop) [d : Decidable c] (yes : c → α) (no : Not c → α) : α :=
  Bool.rec (motive := fun b => b.Reflects c → α) no yes d.decide d.reflects_decide

axiom sorryAx (α : Sort u) (synthetic : Bool) : α

theorem by_dite (p : Prop) [Decidable p] :
    Eq (dite p (fun _ => True) fun _ => False) p := sorryAx _ .false

theorem by_recursor (p : Prop) [d : Decidable p] :
    Eq (Eq (d.rec (motive := fun _ => Bool) fun b _ => b) .true) p := sorryAx _ .false

theorem by_field (p : Prop) [d : Decidable p] : Eq (Eq d.1 .true) p := sorryAx _ .false

theorem slip (p : Prop) [d : Decidable p] : Eq d.decide .true := sorryAx _ .false
