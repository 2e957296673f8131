/-! Functions on infinite types, and bounds that are evident. -/

-- expect: refuted; f = fun x => if x = 0 then 0 else 1
theorem rising_is_level (f : Nat → Nat) (h : ∀ a b, a ≤ b → f a ≤ f b) : f 1 = f 0 := sorry

-- expect: holds, complete
theorem squares_differ : 1 = 0 ∨ ∀ a b : Nat, a * a + 3 = b * b + 3 → a = b := sorry

-- expect: holds, complete
theorem periodic : ∃ r : Fin 4, ∀ z : Int, z * z % 4 ≠ r := sorry

-- It first fails beyond the cut-off, and algebra must not miss that.
-- expect: supported
theorem fails_late : 1 = 0 ∨ ∀ n : Nat, n * n ≠ 9000 * n + 9001 := sorry

-- expect: refuted; n = 1
theorem under_a_guard (f : Int → Int) (h : ∀ x, x ≠ 0 → f x = 100 / x) (n : Int) : f n < 50 := sorry

-- expect: refuted; f elsewhere = fun _ => 1
theorem outside_the_guard (f : Int → Int) (h : ∀ x, x ≠ 0 → f x = 100 / x) : f 0 = 0 := sorry

-- expect: holds, 13 cases
theorem by_cases (f : Int → Int) (h : ∀ x, x < 0 → f x = -x) (k : ∀ x, 0 ≤ x → f x = x) (z : Int) :
    f z = z.natAbs := sorry

-- The two guards overlap at 3, where the values differ.
-- expect: vacuous
theorem guards_clash (f : Int → Int) (h : ∀ x, x ≤ 3 → f x = 0) (k : ∀ x, 3 ≤ x → f x = 1) : False := sorry

def Takes (p q : Nat × Nat) : Prop := (q.1 < p.1 ∧ q.2 = p.2) ∨ (q.1 = p.1 ∧ q.2 < p.2)

-- expect: holds, 49 cases
theorem two_heaps (Lost : Nat × Nat → Prop) (h : ∀ p q, Lost p → Takes p q → ¬Lost q)
    (k : ∀ p, ¬Lost p → ∃ q, Takes p q ∧ Lost q) (a b : Nat) : Lost (a, b) ↔ a = b := sorry

-- expect: holds
theorem beyond_the_end (l : List Nat) : 1 = 0 ∨ ∀ i a : Nat, l[i]? = some a → a ≤ l.sum := sorry

-- expect: holds, complete
theorem large_divisors : ∃ d, 1 < d ∧ d < 2 ^ 40 ∧ d ∣ 2147483659 * 2147483693 * 1073741827 := sorry

-- expect: holds, complete, 13 cases
theorem finitely_many (l : List Nat) (h : l.length ≤ 2) (k : ∀ x ∈ l, x < 3) : l.sum ≤ 4 := sorry

-- The two implications are opposed only by virtue of each other, so they define nothing.
-- expect: holds
theorem opposed_by_chance (s : Nat → Prop) (n : Nat) (h₁ : ∀ x, s x → x < 3) (h₂ : ∀ x, ¬s x → n ≤ x)
    (h₃ : ¬s 3) (h₄ : 3 ≤ n) : n = 3 := sorry
