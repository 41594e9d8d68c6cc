#include "circuit/engine/program.hpp"

#include <utility>

#include "circuit/engine/emitter.hpp"

namespace gfsim::circuit::engine {

Program::Program(Workspace& space, std::vector<Goal> goals, const Commit& commit)
    : goals_(std::move(goals)), commit_(commit) {
    first_ = Emitter(space.circuit, make_schedule(space), space.arena, space.plans).program();
}

// Schedules are large, so they are made again rather than kept.
void Program::translate([[maybe_unused]] Workspace& space) {
#if defined(GFSIM_TRANSLATOR)
    if (first_ == nullptr) return;
    code_ =
        native::translate(space.circuit, make_schedule(space), space.arena, space.plans, space.isa);
#endif
}

Schedule Program::make_schedule(Workspace& space) const {
    Schedule made = schedule(space.circuit, goals_, space.sources, space.arena, space.plans);
    made.commit = commit_;
    return made;
}

}  // namespace gfsim::circuit::engine
