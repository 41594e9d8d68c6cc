#include "arch/blocks/bit_parallel.hpp"

namespace gfsim::arch {

using namespace circuit;

Word registered_input(Builder& builder, const std::string& name, int width) {
    builder.start();
    return builder.reg("r" + name, width).on_start(builder.input(name, width));
}

void registered_result(Builder& builder, Word value) {
    const Word result = builder.reg("z", value.width()).next(value);
    const Section control(builder, "control", Role::support);
    const Word loaded = builder.reg("loaded", 1).reset_to(0).next(builder.start());
    builder.output("done", builder.reg("finished", 1).reset_to(0).next(loaded));
    builder.output("result", result);
}

Parameter schoolbook_cutoff() {
    constexpr int default_cutoff = 8;
    return integer("cutoff", "largest size that is not split further", 1, arith::max_degree)
        .by_default(default_cutoff);
}

}  // namespace gfsim::arch
