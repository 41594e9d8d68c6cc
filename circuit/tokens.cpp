#include "circuit/tokens.hpp"

#include "circuit/operations.hpp"

namespace gfsim::circuit {

Tokens::Tokens(Builder& builder, int latency, int interval) : c_(builder) {
    if (latency < 1 || interval < 1 || interval > latency + 1) {
        c_.fail("the latency must be at least 1, and the interval from 1 to the latency + 1");
    }
    c_.declare({.interval_cycles = interval});
    const Section control(c_, "control", Role::support);
    const Register loaded = c_.reg("loaded", latency).reset_to(0);
    in_clock_ = concat({c_.start(), loaded});
    loaded.next(resize(in_clock_, latency));
    c_.output("done", c_.reg("finished", 1).reset_to(0).next(in_clock_[latency]));
}

Word Tokens::during(int first, int clocks) {
    if (clocks <= 1) return clocks == 1 ? in_clock_[first] : c_.zeros(1);
    const Section control(c_, "control", Role::support);
    Word& bit = during_[{first, clocks}];
    if (!bit) {
        const std::string name = "during_" + std::to_string(first) + "_" + std::to_string(clocks);
        bit = c_.reg(name, 1).next(any(in_clock_.slice(first - 1, clocks)));
    }
    return bit;
}

}  // namespace gfsim::circuit
