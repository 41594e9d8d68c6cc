#include "explore/synthesis/calibration.hpp"

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

#include "circuit/estimate/cost.hpp"
#include "circuit/estimate/energy.hpp"
#include "circuit/estimate/gate_figures.hpp"
#include "circuit/estimate/timing.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "explore/io/json_input.hpp"
#include "explore/point/design_text.hpp"
#include "explore/point/job.hpp"
#include "explore/point/workload.hpp"
#include "explore/process/worker_pool.hpp"
#include "explore/synthesis/least_squares.hpp"

namespace gfsim::explore {
namespace {

using circuit::CellTechnology;
using Coefficients = std::vector<double*>;

arch::Design read_design(const JsonNode& node) {
    std::istringstream text(node.text());
    const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
    if (words.empty()) node.refuse("expected ARCH KEY=VALUE...");
    return node.blaming(
        [&] { return arch::resolve(words.front(), parse_settings(std::span(words).subspan(1))); });
}

/// A sample's gates, lowered once for the many trials of a fit.
struct Specimen {
    explicit Specimen(const Sample& sample)
        : circuit(arch::build(sample.design)),
          lowered(circuit),
          loading(lowered),
          result(sample.result) {}

    circuit::Circuit circuit;
    circuit::LoweredCircuit lowered;
    circuit::Loading loading;
    CellResult result;
};

circuit::Switching switching_of(const Sample& sample, const circuit::LoweredCircuit& lowered,
                                const CellTechnology& technology,
                                const circuit::EnergyFigures& figures) {
    return measure_switching(
        lowered, technology, figures,
        workload_of(sample.design, default_seed, sample.latency_cycles, sample.interval_cycles));
}

Coefficients with_gates(circuit::PerGateKind& gates, Coefficients others) {
    for (const auto member : circuit::gate_figures) others.push_back(&(gates.*member));
    return others;
}

circuit::PerCell scaled(circuit::PerCell figures, double factor) {
    for (double* figure : with_gates(figures.gate, {&figures.flip_flop})) *figure *= factor;
    return figures;
}

template <typename Specimens, typename Error>
void fit(Coefficients coefficients, const Specimens& specimens, double stiffness,
         const Error& error) {
    // What a library gives as nothing stays so.
    std::erase_if(coefficients, [](const double* coefficient) { return *coefficient <= 0; });
    const auto assign = [&](const Numbers& values) {
        for (std::size_t i = 0; i < values.size(); ++i) *coefficients[i] = values[i];
    };
    Numbers start;
    for (const double* coefficient : coefficients) start.push_back(*coefficient);
    assign(fit_least_squares(
        [&](const Numbers& values) {
            assign(values);
            Numbers errors;
            for (const auto& specimen : specimens) errors.push_back(error(specimen));
            return errors;
        },
        start, stiffness));
}

/// After the delays, which decide the glitches. Leakage stays as the tables have it.
void fit_energies(const CellTechnology& technology, const std::vector<Sample>& samples,
                  circuit::EnergyFigures& figures) {
    constexpr double stiffness = 0.05;
    std::vector<std::pair<circuit::Switching, double>> measured;
    for (const Sample& sample : samples) {
        if (sample.is_held_out) continue;
        measured.emplace_back(switching_of(sample, Specimen(sample).lowered, technology, figures),
                              sample.result.energy.switched_pj);
    }
    const Coefficients others{&figures.output_toggle_pj.flip_flop,
                              &figures.input_toggle_pj.flip_flop, &figures.clock_pin_pj,
                              &figures.buffered_input_pj};
    fit(with_gates(figures.output_toggle_pj.gate, with_gates(figures.input_toggle_pj.gate, others)),
        measured, stiffness, [&](const auto& design) {
            return energy_of(design.first, figures, 0).total_pj() / design.second - 1;
        });
}

Json percent(double share) {
    return json_number(std::round(1000 * share) / 10);
}

Json summary(const Numbers& errors) {
    double sum = 0;
    double worst = 0;
    for (const double error : errors) {
        sum += std::abs(error);
        worst = std::max(worst, std::abs(error));
    }
    return {{"mean", percent(sum / static_cast<double>(errors.size()))}, {"worst", percent(worst)}};
}

}  // namespace

std::vector<Sample> read_samples(const std::filesystem::path& path) {
    const JsonNode file = read_json_file(path);
    file.allow_only({"description", "fitted", "held_out"});
    std::vector<Sample> samples;
    for (const bool is_held_out : {false, true}) {
        const JsonNode& list = file.at(is_held_out ? "held_out" : "fitted");
        if (list.items().empty()) list.refuse("the list is empty");
        for (const JsonNode& item : list.items()) {
            const arch::Design design = read_design(item);
            for (const Sample& other : samples) {
                if (other.design.to_string() == design.to_string())
                    item.refuse("it is listed twice");
            }
            samples.push_back({design, is_held_out});
        }
    }
    return samples;
}

void synthesize_samples(std::vector<Sample>& samples, const CellLibrary& library,
                        const FlowOptions& options, int jobs) {
    int finished = 0;
    WorkerPool pool(jobs);
    for (Sample& sample : samples) {
        const auto work = [&] {
            const circuit::Circuit circuit(arch::build(sample.design));
            const models::SimulationResult run = models::simulate(sample.design, circuit, {});
            if (!run.mismatch.empty()) throw std::runtime_error(run.mismatch);
            const circuit::Workload workload =
                workload_of(sample.design, default_seed, run.latency_cycles, run.interval_cycles);
            const CellResult result = synthesize_cells(circuit, library, options, &workload);

            return fmt::format("{} {} {} {} {} {}", result.area_um2, result.cpd_ns,
                               result.energy.switched_pj, result.energy.leakage_nw,
                               run.latency_cycles, run.interval_cycles);
        };
        pool.submit(work, {}, [&](const Outcome& outcome) {
            const std::string design = short_text(sample.design);
            if (!outcome.failure.empty()) throw std::runtime_error(design + ": " + outcome.failure);
            std::istringstream(outcome.output) >> sample.result.area_um2 >> sample.result.cpd_ns >>
                sample.result.energy.switched_pj >> sample.result.energy.leakage_nw >>
                sample.latency_cycles >> sample.interval_cycles;
            fmt::print(stderr, "[{}/{}] {}: {:.0f} µm², {:.3f} ns\n", ++finished, samples.size(),
                       design, sample.result.area_um2, sample.result.cpd_ns);
        });
    }
    pool.finish();
}

CellTechnology fit_technology(const CellTechnology& start, const std::vector<Sample>& samples) {
    std::deque<Specimen> specimens;
    for (const Sample& sample : samples) {
        if (!sample.is_held_out) specimens.emplace_back(sample);
    }
    // About the scatter that synthesis leaves in each.
    constexpr double area_stiffness = 0.01;
    constexpr double delay_stiffness = 0.05;
    CellTechnology t = start;
    // The tables leave out the slow edge that a heavy load hands to the next gate.
    double drive_factor = 1;
    const auto with_drive = [&]() -> const CellTechnology& {
        t.load.delay_ns_per_pf = scaled(start.load.delay_ns_per_pf, drive_factor);
        return t;
    };
    // The register overhead stays as the tables have it: every path has it once, so a fit would
    // only use it to hide other errors.
    fit(with_gates(t.delay_ns,
                   {&t.fan_out_delay_ns, &drive_factor, &t.inner_delay.logic, &t.inner_delay.mux}),
        specimens, delay_stiffness, [&](const Specimen& specimen) {
            const circuit::Timing timing(specimen.loading, with_drive());
            return (t.register_overhead_ns + timing.longest_ns) / specimen.result.cpd_ns - 1;
        });
    with_drive();
    // After the delays, which decide what is critical and so what is sized.
    fit(with_gates(t.area_um2, {&t.flip_flop_area_um2, &t.buffer_area_um2, &t.sizing_area_um2,
                                &t.inner_area.logic, &t.inner_area.mux}),
        specimens, area_stiffness, [&](const Specimen& specimen) {
            return circuit::measure_cost(specimen.lowered, t).area_um2 / specimen.result.area_um2 -
                   1;
        });
    if (t.energy) fit_energies(t, samples, *t.energy);
    return t;
}

Json errors_json(const CellTechnology& technology, const std::vector<Sample>& samples,
                 bool held_out) {
    Numbers area_errors;
    Numbers delay_errors;
    Numbers energy_errors;
    const circuit::EnergyFigures figures = technology.energy.value_or(circuit::EnergyFigures{});
    Json designs;
    for (const Sample& sample : samples) {
        if (sample.is_held_out != held_out) continue;
        const Specimen specimen(sample);
        const circuit::Cost cost = circuit::measure_cost(specimen.lowered, technology);
        const circuit::Energy energy = energy_of(
            switching_of(sample, specimen.lowered, technology, figures), figures, cost.cpd_ns);
        energy_errors.push_back(
            energy.total_pj() /
                sample.result.energy.total_pj(sample.interval_cycles * sample.result.cpd_ns) -
            1);
        area_errors.push_back(cost.area_um2 / sample.result.area_um2 - 1);
        delay_errors.push_back(cost.cpd_ns / sample.result.cpd_ns - 1);
        designs[short_text(sample.design)] = {
            {"area_error_percent", percent(area_errors.back())},
            {"cpd_error_percent", percent(delay_errors.back())},
            {"energy_error_percent", percent(energy_errors.back())}};
    }
    return {{"area_error_percent", summary(area_errors)},
            {"cpd_error_percent", summary(delay_errors)},
            {"energy_error_percent", summary(energy_errors)},
            {"designs", designs}};
}

}  // namespace gfsim::explore
