module

public import Lean.Data.Json

/-! The export's terms. `src/export/term.rs` defines what each one means. -/

public section

namespace LeanOracle.Export

open Lean

/-- How values of a Lean type are represented. -/
inductive Ty
  | nat | int | rat | real | bool | unit | domain | any
  | tuple (fields : Array Ty)
  | list (element : Ty)
  | multiset (element : Ty)
  | finset (element : Ty)
  | vector (element : Ty)
  | function (source target : Ty)
  deriving Inhabited, BEq

/-- A variant of a Rust enum that has one field. -/
def tagged [ToJson α] (tag : String) (content : α) : Json := Json.mkObj [(tag, toJson content)]

partial def Ty.json : Ty → Json
  | .nat => "nat" | .int => "int" | .rat => "rat" | .real => "real"
  | .bool => "bool" | .unit => "unit" | .domain => "domain" | .any => "any"
  | .tuple fields => tagged "tuple" (fields.map json)
  | .list element => tagged "list" element.json
  | .multiset element => tagged "multiset" element.json
  | .finset element => tagged "finset" element.json
  | .vector element => tagged "vector" element.json
  | .function source target => tagged "function" #[source.json, target.json]

instance : ToJson Ty := ⟨Ty.json⟩

structure Binder where
  id : Nat
  ty : Ty
  deriving Inhabited, ToJson

inductive FieldRole | data | recursive | proof | «instance» | index
  deriving ToJson

structure Field (term : Type) where
  name : String
  role : FieldRole
  describe : term
  isImplicit : Bool := false
  deriving ToJson

structure Constructor (term : Type) where
  name : String
  fields : Array (Field term)
  computed : Array String := #[]
  deriving ToJson

inductive Term
  | unit
  | var (id : Nat)
  | nat (n : Nat)
  | bool (b : Bool)
  /-- A test holds the names to those of `src/ops`. -/
  | op (name : String) (args : Array Term)
  | call (id : Nat) (args : Array Term)
  | apply (f arg : Term)
  | lambda (param : Binder) (domain : Option Term) (body : Term)
  | letIn (binder : Binder) (value body : Term)
  | ite (test yes no : Term)
  | and (left right : Term)
  | or (left right : Term)
  | not (inner : Term)
  | quantifier (universal : Bool) (binder : Binder) (domain body : Term)
  | make (tag : Nat) (fields : Array Term)
  | field (index : Nat) (value : Term)
  | cases (value : Term) (arms : Array Term)
  | «inductive» (name : String) (constructors : Array (Constructor Term)) (soleField : Option Nat)
    (isPositional : Bool)
  | unsupported (reason : String)
  | bug (message : String)
  deriving Inhabited

partial def Term.json (term : Term) : Json :=
  let _ : ToJson Term := ⟨json⟩
  match term with
  | .unit => "unit"
  | .var id => tagged "var" id
  | .nat n => tagged "nat" (toString n)
  | .bool b => tagged "bool" b
  | .op name args => tagged "op" (name, args)
  | .call id args => tagged "call" (id, args)
  | .apply f arg => tagged "apply" (f, arg)
  | .lambda param domain body =>
    tagged "lambda" (json% { param: $param, domain: $domain, body: $body })
  | .letIn binder value body => tagged "let" #[toJson binder, value.json, body.json]
  | .ite test yes no => tagged "if" #[test, yes, no]
  | .and left right => tagged "and" (left, right)
  | .or left right => tagged "or" (left, right)
  | .not inner => tagged "not" inner
  | .quantifier universal binder domain body =>
    tagged (if universal then "forall" else "exists")
      (json% { binder: $binder, domain: $domain, body: $body })
  | .make tag fields => tagged "make" (tag, fields)
  | .field index value => tagged "field" (index, value)
  | .cases value arms => tagged "match" (value, arms)
  | .inductive name constructors soleField isPositional =>
    tagged "inductive" (json% {
      name: $name, constructors: $constructors, soleField: $soleField,
      isPositional: $isPositional })
  | .unsupported reason => tagged "unsupported" reason
  | .bug message => tagged "bug" message

instance : ToJson Term := ⟨Term.json⟩

end LeanOracle.Export
