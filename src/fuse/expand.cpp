// The 310B has no library of functions, and Reciprocal and Rsqrt are estimates, so all is built from exact steps.
// The coefficients are minimax fits, lowest power first.
#include <cmath>
#include <numbers>
#include <span>

#include "fuse/passes.h"
#include "fuse/term.h"

namespace foothill::fuse {
namespace {

Term polynomial(const Term& x, const std::vector<double>& coefficients) {
    ValueId sum = (x * coefficients.back()).id;
    for (std::size_t power = coefficients.size() - 2; power > 0; --power)
        sum = ((x.with(sum) + coefficients[power]) * x).id;
    return x.with(sum) + coefficients[0];
}

Term one_plus_exp(const Term& x) { return x.apply(Op::Exp) + 1.0; }

Term tanh_of(const Term& x, DType precision) {
    const Term far = -2.0 / one_plus_exp((x * 2.0).noted("tanh(v) = 1 - 2 / (1 + exp(2 v))")) + 1.0;
    // What cancels near 0 is below the smallest float16.
    if (precision == DType::Half) return far;
    const Term square = (x * x).noted("near 0 that cancels, and the series takes over");
    const Term near = polynomial(square, {1, -1.0 / 3, 2.0 / 15, -17.0 / 315}) * x;
    return square.apply(Op::Less, 1.0 / 16).choose(near, far);
}

Term erf_of(const Term& x) {
    const Term limited = x.within(4).noted("erf(v) = v P(v^2) / Q(v^2), and is 1 from v = 4");
    const Term square = limited * limited;
    const Term above =
        polynomial(square, {1.1283791, 0.19155452, 0.0528759, 0.0038083158, 0.0002846865, 2.0258124e-06}) * limited;
    return (above / polynomial(square, {1, 0.5030934, 0.114561275, 0.0150554, 0.0011707545, 3.7830752e-05})).within(1);
}

/// Unlike 1 + erf, this does not cancel for negative x.
Term gelu_of(const Term& x) {
    const Term square = (x * x).noted("gelu(v) = v / (1 + exp(v P(v^2))), fitted to the form with erf");
    const Term logit = polynomial(
        square, {-1.5957683, -0.0726716, 7.034615e-05, 0.00010867648, -7.6048314e-06, 2.4048404e-07, -2.880517e-09});
    return x / one_plus_exp(logit * x);
}

/// 0 for an even number, and 0.5 for an odd one.
Term half_parity(const Term& whole) {
    const Term half = whole * 0.5;
    return half - half.whole(Rounding::Floor);
}

Term sine_of(const Term& x, bool is_cosine) {
    constexpr double kPiHigh = 3.140625;
    constexpr double kPiMiddle = 0x1.FB4p-11;
    const Term turns = (x * std::numbers::inv_pi).whole(is_cosine ? Rounding::Floor : Rounding::NearestEven);
    const Term k = (is_cosine ? turns + 0.5 : turns).noted("k, so that r = v - k pi lies within pi / 2");
    // The first parts of pi have few bits, so their products are exact.
    const Term coarse = x + k * -kPiHigh;
    const Term fine = coarse + k * -kPiMiddle;
    const Term rest = (fine + k * (kPiHigh + kPiMiddle - std::numbers::pi)).within(1.6).noted("r");
    const Term sine = (polynomial(rest * rest, {1, -0.16666658, 0.008333035, -0.00019807156, 2.600166e-06}) * rest);
    const double sign = is_cosine ? -1 : 1;
    return sine.noted("sin(r)") * (half_parity(turns) * (-4 * sign) + sign).noted("the sign, which alternates with k");
}

Term whole_power(const Term& base, std::uint64_t exponent) {
    if (exponent <= 1) return exponent == 0 ? base.number(1) : base;
    const Term root = whole_power(base, exponent / 2);
    return exponent % 2 == 0 ? root * root : root * root * base;
}

/// Squares and multiplies. From 32 up only 0, 1 and -1 do not overflow, so five bits serve if the parity is kept.
Term integer_power(const Term& base, const Term& given) {
    constexpr int kBits = 5;
    const Term exponent = given.with(
        given.graph.spread(given.id, given.type, std::max(base.graph[base.id].level, given.graph[given.id].level)));
    const auto has_bit = [](const Term& number, int bit) {
        return (number * (bit == 0 ? -0x1p31 : std::ldexp(1, 31 - bit)))
            .noted(fmt::format("bit {} moves to the sign", bit))
            .apply(Op::Less, 0.0);
    };
    const Term limited = exponent.apply(Op::Min, 31.0);
    const Term one = base.number(1);
    ValueId square = base.id;
    ValueId product = has_bit(exponent, 0).choose(base, one).id;
    for (int bit = 1; bit < kBits; ++bit) {
        square = (base.with(square) * base.with(square)).id;
        product = (base.with(product) * has_bit(limited, bit).choose(base.with(square), one)).id;
    }
    return base.with(product);
}

Term real_power(const Term& base, const Term& exponent) {
    const Term one = base.number(1);
    const Term size = (base.apply(Op::Abs).apply(Op::Log) * exponent).apply(Op::Exp).noted("|a| ** b = exp(b log |a|)");
    const Term alternating = half_parity(exponent) * -4.0 + 1.0;
    const Term undefined = base.number(NAN);
    const Term sign = exponent.apply(Op::Equal, exponent.whole(Rounding::Floor)).choose(alternating, undefined);
    const Term value = size * base.apply(Op::Less, 0.0).choose(sign.noted("(-1) ** b"), one);
    return exponent.apply(Op::NotEqual, 0.0).choose(value, one);
}

Term power_of(const Term& base, const Term& exponent) {
    const std::optional<double> fixed = base.graph.constant_at(exponent.id);
    const bool is_whole = fixed && *fixed == std::trunc(*fixed) && std::abs(*fixed) < 0x1p24;
    if (base.type == DType::Int32) {
        if (fixed && *fixed < 0) throw UsageError("an integer has no negative power: write the exponent with a point");
        return is_whole ? whole_power(base, static_cast<std::uint64_t>(*fixed)) : integer_power(base, exponent);
    }
    // Dividing first keeps a small result from overflowing on its way.
    if (is_whole) return whole_power(*fixed < 0 ? 1.0 / base : base, static_cast<std::uint64_t>(std::abs(*fixed)));
    if (fixed == 0.5) return base.apply(Op::Sqrt);
    if (fixed == -0.5) return 1.0 / base.apply(Op::Sqrt);
    const bool has_no_sign = (fixed && *fixed != std::trunc(*fixed)) || base.graph.constant_at(base.id) > 0.0;
    return has_no_sign ? (base.apply(Op::Log) * exponent).apply(Op::Exp) : real_power(base, exponent);
}

ValueId expanded(Graph& graph, const Value& value) {
    if (value.kind != Value::Kind::Operation || value.level == Level::Scalar) return graph.add(value);
    const Term x{graph, value.operands[0], value.type};
    switch (value.op) {
        case Op::Rsqrt: return (1.0 / x.apply(Op::Sqrt)).id;
        case Op::Sigmoid: return (1.0 / one_plus_exp((x * -1.0).noted("sigmoid(v) = 1 / (1 + exp(-v))"))).id;
        case Op::Silu: return (x / one_plus_exp((x * -1.0).noted("silu(v) = v / (1 + exp(-v))"))).id;
        case Op::Tanh: return tanh_of(x, value.precision).id;
        case Op::Erf: return erf_of(x).id;
        case Op::Gelu: return gelu_of(x).id;
        case Op::Sin:
        case Op::Cos: return sine_of(x, value.op == Op::Cos).id;
        case Op::Power: return power_of(x, x.with(value.operands[1])).id;
        case Op::Clamp: return x.apply(Op::Max, x.with(value.operands[1])).apply(Op::Min, x.with(value.operands[2])).id;
        default: return graph.add(value);
    }
}

}  // namespace

Graph expand(const Graph& graph) { return rewrite_keeping_levels(graph, expanded); }

}  // namespace foothill::fuse
