// Every header that the manual of 0.1.0 shows, and what it shows of them beyond the examples.

#include <iostream>

#include "arch/architecture.hpp"
#include "arch/blocks/timer.hpp"
#include "arch/design.hpp"
#include "arch/parameter.hpp"
#include "arch/processor/sequencer.hpp"
#include "arith/normal_field.hpp"
#include "arith/polynomial_field.hpp"
#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/builder.hpp"
#include "circuit/operations.hpp"
#include "models/accelerator.hpp"
#include "models/bus.hpp"
#include "models/clocked_core.hpp"
#include "models/conformance.hpp"
#include "models/core.hpp"
#include "models/host.hpp"
#include "models/operation.hpp"
#include "models/platform.hpp"
#include "models/simulation.hpp"

namespace {

using namespace gfsim;
using namespace gfsim::circuit;
using arch::Sequencer;

Block countdown() {
    Builder c("countdown");
    Sequencer sequencer(c, {{.label = "shift",
                             .phase = "all",
                             .moves = {{"r", "half"}},
                             .branches = {{"more", "shift"}}},
                            {.finishes = true}});
    const Register r = c.reg("r", 8).on_start(c.input("a", 8));
    sequencer.write("r", r, [&](const std::string&) { return shift_down(r, 1); });
    sequencer.finish([&](const std::string&) { return any(shift_down(r, 1)); });
    return c.finish();
}

/// In a normal basis, with a parameter `stages` of its own, and a latency of 1.
Block squarer(const arch::Params& p) {
    if (p.integer("stages") > p.integer("m")) throw Infeasible("too many stages");
    Builder c("squarer");
    const Register a = c.reg("ra", p.integer("m")).on_start(c.input("a", p.integer("m")));
    c.output("result", c.reg("z", a.width()).next(rotate(a, 1)));
    const Section control(c, "control", Role::support);
    const Register loaded = c.reg("loaded", 1).reset_to(0).next(c.start());
    c.output("done", c.reg("finished", 1).reset_to(0).next(loaded));
    return c.finish();
}

const arch::Registration registration({
    .name = "my-squarer",
    .op = "sqr",
    .parameters = {arch::field_degree(), arch::basis_type(),
                   arch::integer("stages", "pipeline stages", 1, 8).by_default(2)},
    .build = squarer,
});

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
    const Circuit counter(share(countdown()));
    std::cout << "countdown "
              << models::Core(counter).run({{"a", Bits(8, 0x2a)}}, 100).latency_cycles;

    const arch::Design own = arch::resolve("my-squarer", {{"m", "11"}});
    const Circuit own_circuit(arch::build(own));
    models::Generator generator;
    models::check_conformance(own, own_circuit, generator);

    const arch::Design two =
        arch::resolve("pb-digit-serial", {{"m", "233"}, {"d", "4"}, {"instances", "2"}});
    const Circuit two_circuit(arch::build(two));
    const auto results =
        models::simulate_together({{own, own_circuit, {}}, {two, two_circuit, {}}});
    std::cout << ", interval " << results[0].interval_cycles << results[0].mismatch
              << ", transaction " << results[1].transaction_cycles << ", bus "
              << results[1].bus_utilization << '\n';
    return 0;
}
