import Agree
import Mathlib.Analysis.SpecialFunctions.Pow.Real
import Mathlib.Analysis.SpecialFunctions.Trigonometric.Arctan

restate root := @Real.sqrt_eq_zero'
restate root_of_a_square := @Real.sqrt_sq_eq_abs
restate pi_bounds := And.intro Real.two_le_pi Real.pi_le_four
restate exponential := @Real.add_one_le_exp
restate logarithm := @Real.log_eq_zero
restate logarithm_of_a_negative := @Real.log_neg_eq_log
restate power_of_zero := @Real.zero_rpow_eq_iff
restate power_of_a_negative := @Real.rpow_def_of_neg
restate sine := @Real.sin_pi_div_three
restate cosine := @Real.cos_pi_div_five
restate tangent := @Real.tan_pi_div_two
restate arcsine := @Real.arcsin_of_one_le
restate arctangent := @Real.arctan_one
restate half_turn := @Complex.exp_pi_mul_I
restate ring_inverse := @Ring.inverse_eq_inv ℝ _
restate extended_inverse := @ENNReal.inv_le_inv
