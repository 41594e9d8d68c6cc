#include "models/platform.hpp"

#include <stdexcept>
#include <string>

#include "models/accelerator.hpp"
#include "models/bus.hpp"
#include "models/host.hpp"

namespace gfsim::models {
namespace {

class PlatformModule : public sc_core::sc_module {
public:
    PlatformModule(const sc_core::sc_module_name& name, const Platform& platform)
        : sc_module(name),
          host_("host", platform, clock_period_),
          bus_("bus", static_cast<int>(platform.cores.size()),
               {platform.bus_width_bits, platform.bus_latency_cycles, clock_period_,
                platform.bus_beat_cycles}),
          interrupts_("interrupt", host_.interrupts.size()) {
        host_.port.socket.bind(bus_.socket);
        AcceleratorOptions options{.clock_period = clock_period_,
                                   .pin_level = platform.timing == Timing::clocked,
                                   .max_latency_cycles = platform.max_latency_cycles,
                                   .decoupled = true};
        if (platform.streaming) options.queue_depth = platform.streaming->queue_depth();
        for (int i = 0; i < platform.cores.size(); ++i) {
            const std::string instance = "accelerator_" + std::to_string(i);
            accelerators_.push_back(
                std::make_unique<Accelerator>(instance.c_str(), platform.cores[i], options));
            bus_.port(i).bind(accelerators_[i]->socket);
            if (i >= interrupts_.size()) continue;
            accelerators_[i]->interrupt(interrupts_[i]);
            host_.interrupts[i](interrupts_[i]);
        }
    }

    const Host& host() const { return host_; }

private:
    // Results are counted in clocks, so any period would do. Every time resolution holds this one.
    sc_core::sc_time clock_period_ = sc_core::sc_get_time_resolution() * 2;
    Host host_;
    Bus bus_;
    sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts_;
    std::vector<std::unique_ptr<Accelerator>> accelerators_;
};

}  // namespace

void run_platforms(const std::vector<Platform>& platforms) {
    if (sc_core::sc_get_status() != sc_core::SC_ELABORATION) {
        throw std::logic_error(
            "SystemC elaborates once, and this process has simulated already: use "
            "simulate_together, or another process");
    }
    std::vector<std::unique_ptr<PlatformModule>> modules;
    modules.reserve(platforms.size());
    for (const Platform& platform : platforms) {
        const char* name = sc_core::sc_gen_unique_name("platform");
        modules.push_back(std::make_unique<PlatformModule>(name, platform));
    }
    // No clock runs freely, so the events simply run out; sc_stop would print a line.
    sc_core::sc_start();
    for (const auto& module : modules) module->host().require_finished();
}

}  // namespace gfsim::models
