#include "arch/blocks/timer.hpp"

#include <string>

#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

Timer::Timer(Builder& builder, int latency) : c_(builder), latency_(latency) {
    c_.declare({});
    const Section control(c_, "control", Role::support);
    if (latency > 1) {
        const Register count = c_.reg("count", ceil_log2(latency));
        count_ = count.on_start(0).next(increment(count));
    } else {
        count_ = c_.zeros(1);
    }
    const Word last = at(latency);
    busy_ = c_.reg("busy", 1).reset_to(0).on_start(1).when(last, 0);
    c_.output("done",
              c_.reg("finished", 1).reset_to(0).on_start(0).when(last, busy_).next(c_.zeros(1)));
}

Word Timer::at(int clock) {
    const Section control(c_, "control", Role::support);
    Word& bit = at_[clock];
    if (!bit) bit = equals(count_, clock - 1).named("at_" + std::to_string(clock));
    return bit;
}

Word Timer::before(int clock) {
    if (clock <= 1 || clock > latency_) return c_.constant(1, clock > 1 ? 1 : 0);
    const Section control(c_, "control", Role::support);
    Word& bit = before_[clock];
    if (!bit) bit = c_.reg("before_" + std::to_string(clock), 1).on_start(1).when(at(clock - 1), 0);
    return bit;
}

}  // namespace gfsim::arch
