#include "arch/blocks/systolic_grid.hpp"

#include <array>

#include "arch/blocks/array_shape.hpp"
#include "arch/blocks/gnb_digit.hpp"
#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

std::vector<Parameter> systolic_parameters(int dimensions) {
    const ArrayWork work{"digits", dimensions == 2 ? "ceil(cbrt(m/d))" : "ceil(sqrt(m/d))",
                         [](const Params& p) { return ceil_div(p.integer("m"), p.integer("d")); },
                         [dimensions](const Params&) { return dimensions; }};
    return {
        field_degree(),
        basis_type(),
        digit_size(),
        array_side(work, dimensions == 2 ? "rows, and elements in a row" : "processing elements"),
        array_passes(work),
        flag("overlap", "take the next product while earlier ones drain")};
}

SystolicGrid::SystolicGrid(Builder& builder, const Params& params, int elements, int latency)
    : c_(builder),
      latency_(latency),
      m_(params.integer("m")),
      d_(params.integer("d")),
      passes_(params.integer("n")),
      elements_(elements),
      slice_(smallest_slice({m_, params.integer("T")})) {
    if (params.flag("overlap")) {
        controller_.emplace<Tokens>(c_, latency, passes_);
    } else {
        controller_.emplace<Timer>(c_, latency);
    }
}

Word SystolicGrid::during(int first, int clocks) {
    if (Tokens* tokens = std::get_if<Tokens>(&controller_)) return tokens->during(first, clocks);
    return std::get<Timer>(controller_).before(first + clocks);
}

Word SystolicGrid::collect(Word sum, int stride) {
    const Register z = c_.reg("z", m_);
    Word kept = rotate(z, -stride);
    {
        const Section clearing(c_, "multiplexers", Role::support);
        kept = times(passes_ == 1 ? c_.zeros(1) : ~during(latency_ - passes_ + 1, 1), kept);
    }
    z.next(kept ^ sum);
    return rotate(z, passes_ * stride);
}

SystolicGrid::Flow SystolicGrid::place(const std::string& name, const Flow& in, int digit,
                                       int clock) {
    // The slices below m mod d have one digit more to do than the others.
    const auto passes_with_work = [&](int digits) {
        return ceil_div(std::max(0, digits - digit), elements_);
    };
    const int low_passes = passes_with_work(ceil_div(m_, d_));
    const int high_passes = passes_with_work(m_ / d_);
    const Masks masks = high_passes == passes_      ? Masks::none
                        : low_passes == passes_     ? Masks::high_slices
                        : low_passes == high_passes ? Masks::all_slices
                                                    : Masks::low_and_high_slices;

    const Child pe = c_.instantiate(name, element(masks));
    pe.connect("a", in.a).connect("b", in.b).connect("sum", in.sum);
    if (masks != Masks::none) pe.connect("enable", during(clock, high_passes));
    if (masks == Masks::low_and_high_slices) {
        pe.connect("enable_low", during(clock, low_passes));
    }
    return {pe["a_out"], pe["b_out"], pe["sum_out"]};
}

BlockPtr SystolicGrid::element(Masks masks) {
    BlockPtr& block = built_[masks];
    if (block) return block;
    constexpr std::array names{"pe", "pe_high_mask", "pe_mask", "pe_two_masks"};
    Builder c(names.at(static_cast<std::size_t>(masks)));
    const Word a = c.input("a", m_);
    const Word b = c.input("b", m_);
    const Word sum = c.input("sum", m_);
    const Word high = masks == Masks::none ? c.ones(1) : c.input("enable", 1);
    const Word low = masks == Masks::low_and_high_slices ? c.input("enable_low", 1)
                     : masks == Masks::high_slices       ? c.ones(1)
                                                         : high;
    const Word total =
        sliding_products(slice_, a, b, slice_enables(low, high, m_ % d_, d_), sum).named("total");

    c.output("sum_out", c.reg("s", m_).next(rotate(total, -d_)));
    c.output("a_out", c.reg("fa", m_).next(rotate(a, -d_)));
    c.output("b_out", c.reg("fb", m_).next(rotate(b, -d_)));
    return block = share(c.finish());
}

}  // namespace gfsim::arch
