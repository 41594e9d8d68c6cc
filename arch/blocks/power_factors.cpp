#include "arch/blocks/power_factors.hpp"

#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

PowerFactors::PowerFactors(Builder& builder, StepCounter& steps, const Powers& inputs, Word product,
                           int stride, int count)
    : c_(builder), after_first_step_(steps.during("first_step", 0, 0)) {
    const Word ready = steps.product_ready();
    const auto ring = [&](const std::string& name, Word initial, int shift) {
        const Register reg = c_.reg(name, initial.width()).on_start(initial);
        return reg.when(ready, rotate(reg, shift));
    };
    a_ = ring("ra", inputs.a, stride);
    b_ = inputs.b_rotation != 0 ? rotate(a_, inputs.b_rotation) : ring("rb", inputs.b, stride);
    p_ = ring("rp", resize(inputs.p, count), -stride);
    q_ = ring("rq", resize(inputs.q, count), -stride);

    const Register rd = c_.reg("rd", product.width());
    const Section multiplexers(c_, "multiplexers", Role::support);
    d_ = select(after_first_step_, product, rd);
    rd.when(ready, rotate(d_, stride));
}

Word PowerFactors::at(std::int64_t offset) const {
    const Section selectors(c_, "selectors", Role::support);
    const int m = a_.width();
    const int bit = wrap(offset, p_.width());
    const Word without_b = select(p_[bit], a_, c_.ones(m));
    const Word with_b = select(p_[bit], d_, b_);
    return rotate(select(q_[bit], with_b, without_b), wrap(offset, m));
}

}  // namespace gfsim::arch
