/-! Inductive predicates and indexed families. -/

inductive Road : Fin 5 → Fin 5 → Prop
  | north : Road 0 1
  | east : Road 1 2
  | ferry : Road 3 4
  | back {a b} : Road a b → Road b a
  | on {a b c} : Road a b → Road b c → Road a c

-- expect: holds, complete, 13 cases
theorem roads (a b : Fin 5) (h : Road a b) : (a < 3 ↔ b < 3) := sorry

inductive Idle : Nat → Prop
  | again {n} : Idle n → Idle n

-- expect: holds, 7 cases
theorem a_circle_derives_nothing (n : Nat) : ¬Idle n := sorry

inductive Star (r : α → α → Prop) : α → α → Prop
  | stay {a} : Star r a a
  | step {a b c} : r a b → Star r b c → Star r a c

def Turns (a b : Fin 6) : Prop := b = a + 2

-- One use of the predicate stands under a negation inside another.
-- expect: holds, complete, 36 cases
theorem across (a b : Fin 6) : Star (fun x y => ¬Star Turns x y) a b := sorry

inductive Code | add | double | both (first second : Code) | either (first second : Code)

inductive Gives : Code → Int → Int → Prop
  | add {s} : Gives .add s (s - 7)
  | double {s} : Gives .double s (2 * s)
  | both {a b s t u} : Gives a s t → Gives b t u → Gives (.both a b) s u
  | first {a b s t} : Gives a s t → Gives (.either a b) s t
  | second {a b s t} : Gives b s t → Gives (.either a b) s t

-- The outputs lie far beyond the cut-off, so they must be computed.
-- expect: holds
theorem runs_to_an_end (c : Code) (small : sizeOf c < 8) : ∃ t, Gives (.both c c) 100000 t := sorry

-- expect: refuted; c = Code.either Code.add Code.double
theorem has_one_result (c : Code) : ¬∃ t, Gives c 100000 t ∧ ∃ u, Gives c 100000 u ∧ t ≠ u := sorry

inductive Counts : Nat → Nat → Prop
  | stop : Counts 0 0
  | step {s t} : Counts (s + 1) t → Counts s t

-- expect: unknown
theorem rules_that_never_end : ∃ t, Counts 1 t := sorry

inductive Row (α : Type) : Nat → Type
  | nil : Row α 0
  | cons {n} (head : α) (tail : Row α n) : Row α (n + 1)

def Row.toList : Row α n → List α
  | nil => []
  | cons head tail => head :: tail.toList

-- expect: holds, complete, 8 cases
theorem rows_of_three (r : Row Bool 3) : r.toList.length = 3 := sorry

-- expect: refuted; r = Row.cons (n := 0) true Row.nil
theorem rows_are_false (r : Row Bool 1) : r.toList = [false] := sorry

inductive Path : Fin 4 → Fin 4 → Type
  | here {a} : Path a a
  | skip {a b} : Path (a + 2) b → Path a b

-- expect: holds, complete, 8 cases
theorem inhabited_paths (a b : Fin 4) (h : Nonempty (Path a b)) : a.val % 2 = b.val % 2 := sorry

def IsOnly (l : List {x : Nat // x % 2 = 0}) (k : Nat) : Prop :=
  match l with | [x] => x.val = k | _ => False

-- expect: holds, complete
theorem no_odd_member : ¬∃ l, IsOnly l 3 ∨ IsOnly l 5 := sorry

inductive Fork | tip | fork (left right : Fork)

-- expect: holds, complete
theorem no_part_of_itself : ¬∃ t : Fork, t = .fork t t := sorry
