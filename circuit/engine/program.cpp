#include "circuit/engine/program.hpp"

#include <utility>

#include "circuit/engine/emitter.hpp"

namespace gfsim::circuit::engine {

Program::Program(const Circuit& circuit, Schedule schedule, Arena& arena, Plans& plans)
    : schedule_(std::move(schedule)), first_(Emitter(circuit, schedule_, arena, plans).program()) {}

void Program::translate([[maybe_unused]] const Circuit& circuit, [[maybe_unused]] Arena& arena,
                        [[maybe_unused]] Plans& plans) {
#if defined(GFSIM_TRANSLATOR)
    if (schedule_.steps.empty()) return;
    code_ = native::translate(circuit, std::exchange(schedule_, {}), arena, plans);
#endif
}

}  // namespace gfsim::circuit::engine
