use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};
use rten_vecmath::{Erf, Exp};

/// The derivative of GELU: the normal distribution's CDF, plus x times its density.
pub struct GeluSlope;

impl SimdUnaryOp<f32> for GeluSlope {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        // Beyond this the slope is flat, and the density would be a slow, denormal number.
        let x = ops.clamp(x, ops.splat(-6.0), ops.splat(6.0));
        let half = ops.splat(0.5);
        let below =
            ops.mul_add(Erf::apply(isa, ops.mul(x, ops.splat(std::f32::consts::FRAC_1_SQRT_2))), half, half);
        let bell = Exp::apply(isa, ops.mul(ops.mul(x, x), ops.splat(-0.5)));
        ops.mul_add(ops.mul(x, ops.splat(std::f32::consts::TAU.sqrt().recip())), bell, below)
    }
}
