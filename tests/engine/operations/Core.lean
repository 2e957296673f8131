import Agree

set_option maxRecDepth 10000

agree nat_ring := fun (a b : Nat) => [a + b, a - b, a * b, a / b, a % b, a.succ, Nat.zero]
agree nat_order := fun (a b : Nat) => [decide (a ≤ b), a < b, a = b, a ∣ b, a.ble b, a.blt b, a.beq b]
agree nat_lattice := fun (a b : Nat) => [a.gcd b, a.lcm b, min a b, max a b]
agree nat_bits := fun (a b : Nat) => [a &&& b, a ||| b, a ^^^ b, a.log2]
agree nat_shifts := fun (a : Nat) (k : Modest) =>
  ([a ^ k.val, a <<< k.val, a >>> k.val], a.testBit k.val)

agree int_ring := fun (a b : Int) => [a + b, a - b, a * b, -a, min a b, max a b]
agree int_division := fun (a b : Int) => [a / b, a % b, a.tdiv b, a.tmod b, a.fdiv b, a.fmod b]
agree int_order := fun (a b : Int) => [decide (a ≤ b), a < b, a ∣ b, (a = b ↔ b ≤ a)]
agree int_and_nat := fun (a : Int) (n : Nat) => ([a.natAbs, a.toNat], [Int.ofNat n, .negSucc n])
agree int_shifts := fun (a : Int) (k : Modest) => [a ^ k.val, a >>> k.val]

agree rat_add := fun (a b : Rat) => a + b
agree rat_sub := fun (a b : Rat) => a - b
agree rat_mul := fun (a b : Rat) => a * b
agree rat_div := fun (a b : Rat) => a / b
agree rat_neg_inv := fun (a : Rat) => -a⁻¹
agree rat_pow := fun (a : Rat) (k : Modest) => a ^ k.val
agree rat_order := fun (a b : Rat) => ([decide (a ≤ b), a < b], a.floor)
agree rat_of_parts := fun (a b : Int) => Rat.divInt a b + mkRat a b.natAbs + Rat.ofInt a

agree list_parts := fun (xs : List Int) (k : Modest) =>
  ([xs.tail, xs.take k.val, xs.drop k.val, xs.set k.val 9, xs.reverse, xs.concat 3, 3 :: xs, []],
    xs[k.val]?, xs.isEmpty, xs.length)
agree list_elements := fun (xs : List Int) =>
  (if h : xs = [] then 0 else xs.head h) :: xs.sum :: (List.finRange xs.length).map xs.get
agree list_functions := fun (xs ys : List Int) =>
  ([xs ++ ys, xs.filter (· ∈ ys), xs.filterMap (fun x => ys[x.toNat]?),
    xs.flatMap fun x => ys.map (x * ·),
    xs.attach.map (·.val + 1)],
    xs.foldl (· * 2 - ·) (1 : Int), xs.foldr (· * 2 - ·) (1 : Int))
agree list_relations := fun (xs ys : List Int) =>
  [decide (xs.Perm ys), xs.Sublist ys, xs <+: ys, xs <:+ ys, xs <:+: ys, xs.Pairwise (· < ·)]
agree list_ranges := fun (n : Nat) =>
  [List.range (n % 5), List.range' n 3 n, .replicate (n % 3) n, .ofFn fun i : Fin (n % 4) => i + n]
agree strings := fun (s t : String) =>
  (s ++ t.push 'x', s.length, String.ofList s.toList.reverse)
agree bytes := fun (s : String) =>
  (s.toUTF8.toList.map (·.toNat), (String.fromUTF8? s.toUTF8).getD "?", s.utf8ByteSize)
agree hashes := fun (n : Nat) (s : String) =>
  [hash s, hash s.toUTF8, hash (s ++ "a longer text"), mixHash (hash n) (hash s)].map (·.toNat)
agree doubles := fun (z : Int) =>
  let x := Float.ofInt z / 4
  ([x.sin, x.exp, x.log, x.floor, x.round, x.pow 0.5, x.atan2 2, x.toFloat32.toFloat,
    (Int8.ofInt z).toFloat].map (·.toBits.toNat), x.toInt8.toInt, x.toInt64.toInt, toString x)
agree singles := fun (z : Int) =>
  let x := Float32.ofInt z / 4
  [x.cos, x.ceil, x.pow 2, (Int16.ofInt z).toFloat32].map (·.toBits.toNat)
