module

public import LeanOracle.Support.Tactic.Basic

/-!
# The keys and values of a table

A table is a stream of numbers, each written in hexadecimal digits: three bits to a digit, lowest
first, with 8 added to every digit but the last. A structure is its fields in order, a collection
its length and then its elements, and an integer `z` is `2 * z` or `-2 * z - 1`.
-/

public section

namespace LeanOracle.Tactic

open Lean Meta

inductive Shape where
  | nat
  | int
  | bool
  | fin (size : Expr) (count : Nat)
  | list (type : Expr) (element : Shape)
  | multiset (type : Expr) (element : Shape)
  | vector (type : Expr) (length : Nat) (element : Shape)
  /-- The constructor with its parameters, and the fields. -/
  | record (name : Name) (make : Expr) (fields : List Shape)
  | proof
  deriving Inhabited

/-- The shape of `type`, if a table can hold its values. -/
partial def shape? (type : Expr) : OptionT MetaM Shape := do
  let literal (e : Expr) : OptionT MetaM Nat := do
    let value ← ofExceptKernelException (Kernel.whnf (← getEnv) (← getLCtx) e)
    if value.isConstOf ``Nat.zero then pure 0 else OptionT.mk (pure value.rawNatLit?)
  if ← isProp type then return .proof
  let type ← whnfD type
  if let .forallE _ domain element _ := type then
    let_expr Fin n := ← whnfD domain | failure
    guard !element.hasLooseBVars
    return .vector element (← literal n) (← shape? element)
  match_expr type with
  | Nat => return .nat
  | Int => return .int
  | Bool => return .bool
  | Fin n => return .fin n (← literal n)
  | List element => return .list element (← shape? element)
  | Quot carrier relation =>
    let_expr List element := ← whnfD carrier | failure
    guard (← withDefault (isDefEq relation (.app (.const ``List.Perm [0]) element)))
    return .multiset element (← shape? element)
  | _ =>
    let .const name levels := type.getAppFn | failure
    guard (isRecord (← getEnv) name)
    let make := mkAppN (.const (getStructureCtor (← getEnv) name).name levels) type.getAppArgs
    let fields ← forallTelescope (← inferType make) fun fields _ =>
      fields.toList.mapM fun field => do shape? (← inferType field)
    return .record name make fields

def finValue (size : Expr) (n : Nat) : Expr :=
  call ``Fin.mk #[size, mkRawNatLit n, call ``Nat.le_of_ble_eq_true
    #[mkRawNatLit (n + 1), size, mkApp2 (.const ``Eq.refl [1]) boolType trueTest]]

mutual

/-- The numbers in `e`, with one for each collection. -/
private partial def Shape.digits (shape : Shape) (e : Expr) : MetaM (List Expr) := do
  let each (name : Name) (type : Expr) (element : Shape) : MetaM (List Expr) :=
    withLocalDeclD `x type fun x => return [call name #[type, ← mkFun x (← element.hash x), e]]
  match shape with
  | .nat => return [e]
  | .int => return [call ``Int.toNat #[e], call ``Int.natAbs #[e]]
  | .bool => return [call ``Bool.toNat #[e]]
  | .fin .. => return [.proj ``Fin 0 e]
  | .list type element => each ``hashList type element
  | .multiset type element => each ``hashMultiset type element
  | .vector _ length element =>
    (List.range length).flatMapM fun i => element.digits (.app e (finValue (mkRawNatLit length) i))
  | .record name _ fields => fields.zipIdx.flatMapM fun (field, i) => field.digits (.proj name i e)
  | .proof => return []

/-- A number that tells most values of this shape apart. Keys that share one are not found in a
table, and are then computed anew at each use. -/
partial def Shape.hash (shape : Shape) (e : Expr) : MetaM Expr := do
  let first :: rest ← shape.digits e | return mkRawNatLit 0
  return rest.foldl (fun hash digit => call ``mix #[digit, hash]) first

end

/-- The function from a number to the last of the items whose number is no larger, by a balanced
tree. It has those from `low` up to `high`, of which there is at least one. -/
partial def searchTree (type : Expr) (items : Array (Nat × Expr)) (low high : Nat) : Expr :=
  let function (body : Expr) := Expr.lam `n natType body .default
  if high ≤ low + 1 then function items[low]!.2
  else
    let middle := (low + high) / 2
    let part (low high : Nat) := Expr.app (searchTree type items low high) (.bvar 0)
    function <| mkApp4 (.const ``Bool.rec [1]) (.lam `side boolType type .default) (part low middle)
      (part middle high) (call ``Nat.ble #[mkRawNatLit items[middle]!.1, .bvar 0])

def readNumbers (digits : String) : Array Nat := Id.run do
  let mut (numbers, value, shift) := (#[], 0, 0)
  for char in digits.toList do
    let digit :=
      if char.isDigit then char.toNat - '0'.toNat else char.toLower.toNat - 'a'.toNat + 10
    (value, shift) := (value + (digit % 8) <<< shift, shift + 3)
    if digit < 8 then (numbers, value, shift) := (numbers.push value, 0, 0)
  return numbers

/-- Reads a value from `numbers`, at the position that the state holds. -/
partial def Shape.read (numbers : Array Nat) (shape : Shape) : StateRefT Nat MetaM Expr := do
  let next : StateRefT Nat MetaM Nat := do
    let some number := numbers[← getModify (· + 1)]? | throwError "the table ends inside an entry"
    return number
  let items (element : Shape) : StateRefT Nat MetaM (List Expr) := do
    let length ← next
    if numbers.size < length then throwError "the table ends inside an entry"
    (List.range length).mapM fun _ => element.read numbers
  match shape with
  | .nat => mkRawNatLit <$> next
  | .int => do
    let n ← next
    return call (if n % 2 = 0 then ``Int.ofNat else ``Int.negSucc) #[mkRawNatLit (n / 2)]
  | .bool => return toExpr ((← next) != 0)
  | .fin size _ => return finValue size (← next)
  | .list type element => do mkListLit type (← items element)
  | .multiset type element => do mkMultiset type (← mkListLit type (← items element))
  | .vector type _ element =>
    let all := (← items element).toArray.mapIdx Prod.mk
    if all.isEmpty then return .app (.const ``Fin.elim0 [1]) type
    return .lam `i (call ``Fin #[mkNatLit all.size])
      ((searchTree type all 0 all.size).beta #[.proj ``Fin 0 (.bvar 0)]) .default
  | .record _ make fields => fields.foldlM (init := make) fun made field => do
    if field matches .proof then
      return .app made (← mkDecideProof (← inferType made).bindingDomain!)
    return .app made (← field.read numbers)
  | .proof => throwError "a table cannot hold a proof"

end LeanOracle.Tactic
