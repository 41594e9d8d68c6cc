#include "circuit/native/slots.hpp"

#include <algorithm>
#include <unordered_map>

namespace gfsim::circuit::native {
namespace {

/// Values that live longer would keep too many others out.
constexpr int max_lifetime_steps = 100;

}  // namespace

// No jump goes backwards, so a value is live at most from its first write to its last read.
void share_slots(engine::Schedule& schedule, std::span<engine::Limb> slots) {
    struct Temporary {
        int last_read = -1;
        engine::Limb* place = nullptr;
    };
    std::unordered_map<const engine::Limb*, Temporary> temporaries;
    temporaries.reserve(schedule.narrow_temporaries.size());
    for (const engine::Limb* limb : schedule.narrow_temporaries) temporaries[limb];
    const auto find = [&](const engine::Limb* limb) {
        const auto found = temporaries.find(limb);
        return found == temporaries.end() ? nullptr : &found->second;
    };

    const int steps = static_cast<int>(schedule.steps.size());
    for (int time = 0; time < steps; ++time) {
        schedule.steps[steps - 1 - time].for_each_read([&](Signal signal) {
            if (Temporary* temporary = find(schedule.values[signal])) temporary->last_read = time;
        });
    }

    std::vector<int> taken_until(slots.size(), -1);
    for (int time = 0; time < steps; ++time) {
        engine::Step& step = schedule.steps[steps - 1 - time];
        Temporary* const temporary = find(step.out);
        if (temporary == nullptr) continue;
        if (temporary->place == nullptr) {
            const auto oldest = std::ranges::min_element(taken_until);
            const bool fits = *oldest < time && temporary->last_read - time <= max_lifetime_steps;
            if (fits) *oldest = temporary->last_read;
            temporary->place = fits ? &slots[oldest - taken_until.begin()] : step.out;
        }
        step.out = temporary->place;
    }
    for (const engine::Limb*& value : schedule.values) {
        if (const Temporary* temporary = find(value)) value = temporary->place;
    }
}

}  // namespace gfsim::circuit::native
