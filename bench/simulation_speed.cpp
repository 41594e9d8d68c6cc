// bench_simulation cases|tlm|lanes SECONDS ARCH KEY=VALUE...
//
// cases prints the operations that both sides of a race run. tlm and lanes repeat them for about
// so much CPU time, checking the results, and print the simulated cycles per second. An operation
// counts as its latency plus the load clock; the clocks of the bus do not count.
#include <sysc/kernel/sc_externs.h>

#include <cstdlib>
#include <ctime>
#include <iostream>
#include <nlohmann/json.hpp>

#include "circuit/lanes/gate_engine.hpp"
#include "explore/point/design_text.hpp"
#include "models/operation.hpp"
#include "models/platform.hpp"
#include "models/simulation.hpp"

namespace {

using namespace gfsim;
using Cases = std::vector<circuit::TestCase>;

/// Counts cycles until the time is up. Reading the clock costs several cycles, so it does so
/// rarely.
class Stopwatch {
public:
    explicit Stopwatch(double seconds) : seconds_(seconds) {}

    bool has_time_after(std::int64_t cycles) {
        if (cycles_ == 0) begin_ = std::clock();
        cycles_ += cycles;
        if (cycles_ < next_look_) return true;
        next_look_ = cycles_ + cycles_ / 8;
        return elapsed() < seconds_;
    }
    double cycles_per_second() const { return cycles_ / elapsed(); }

private:
    double elapsed() const { return static_cast<double>(std::clock() - begin_) / CLOCKS_PER_SEC; }

    double seconds_;
    std::clock_t begin_ = 0;
    std::int64_t cycles_ = 0;
    std::int64_t next_look_ = 0;
};

std::vector<Bits> in_order(const models::Values& values) {
    std::vector<Bits> ordered;
    for (const auto& [port, value] : values) ordered.push_back(value);
    return ordered;
}

class Repeat : public models::Workload {
public:
    Repeat(const Cases& cases, Stopwatch& watch) : cases_(cases), watch_(watch) {
        for (const circuit::TestCase& test : cases) {
            operands_.push_back(in_order(test.inputs));
            results_.push_back(in_order(test.outputs));
        }
    }

    const std::vector<Bits>* next_operands() override {
        if (++index_ == cases_.size()) index_ = 0;
        stopped_ = stopped_ || !watch_.has_time_after(cases_[index_].latency_cycles + 1);
        if (!stopped_) return &operands_[index_];
        return nullptr;
    }

    void complete(const models::Completion& completion) override {
        if (completion.latency_cycles != cases_[index_].latency_cycles ||
            !std::ranges::equal(completion.results, results_[index_])) {
            throw std::runtime_error("the TLM model gave a wrong result");
        }
    }

private:
    const Cases& cases_;
    Stopwatch& watch_;
    std::vector<std::vector<Bits>> operands_;
    std::vector<std::vector<Bits>> results_;
    std::size_t index_ = 0;
    bool stopped_ = false;
};

double race_tlm(const circuit::Circuit& circuit, const Cases& cases, double seconds) {
    Stopwatch watch(seconds);
    Repeat workload(cases, watch);
    models::run_platforms({{{std::make_shared<models::Core>(circuit)}, &workload, 1'000'000'000}});
    return watch.cycles_per_second();
}

/// Each lane runs one of the cases that take as long as the first.
double race_lanes(const circuit::Circuit& circuit, Cases cases, double seconds) {
    const std::int64_t latency = cases.front().latency_cycles;
    std::erase_if(cases, [&](const auto& test) { return test.latency_cycles != latency; });
    const circuit::Block& top = circuit.top();
    const circuit::FlatNetlist flat((circuit::LoweredCircuit(circuit)));
    circuit::GateEngine engine(flat);
    for (int lane = 0; lane < engine.lanes(); ++lane) {
        for (const auto& [port, value] : cases[lane % cases.size()].inputs) {
            engine.set_input(top.input_index(port), lane, value);
        }
    }
    circuit::Driver driver(top, engine);
    Stopwatch watch(seconds);
    watch.has_time_after(0);
    do {
        driver.load();
        for (std::int64_t edge = 0; edge < latency; ++edge) engine.step();
    } while (watch.has_time_after(latency + 1));
    const double rate = engine.lanes() * watch.cycles_per_second();
    for (int lane = 0; lane < engine.lanes(); ++lane) {
        for (const auto& [port, value] : cases[lane % cases.size()].outputs) {
            if (engine.output(top.output_index(port), lane) != value) {
                throw std::runtime_error("the gate engine gave a wrong result");
            }
        }
    }
    return rate;
}

nlohmann::json to_json(const Cases& cases) {
    nlohmann::json all;
    for (const circuit::TestCase& test : cases) {
        nlohmann::json& one = all.emplace_back();
        for (const auto& [port, value] : test.inputs) one["inputs"][port] = value.to_hex();
        for (const auto& [port, value] : test.outputs) one["outputs"][port] = value.to_hex();
        one["latency_cycles"] = test.latency_cycles;
    }
    return all;
}

}  // namespace

int sc_main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const arch::Design design =
        arch::resolve(words.at(2), explore::parse_settings(std::span(words).subspan(3)));
    const circuit::Circuit circuit(arch::build(design));
    const Cases cases = models::test_cases(
        design, circuit, models::find_operation(design.operation()).default_vectors, 1);
    const double seconds = std::stod(words[1]);
    if (words[0] == "cases") std::cout << to_json(cases) << '\n';
    if (words[0] == "tlm") std::cout << race_tlm(circuit, cases, seconds) << '\n';
    if (words[0] == "lanes") std::cout << race_lanes(circuit, cases, seconds) << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

int main(int argc, char** argv) {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
    return sc_core::sc_elab_and_sim(argc, argv);
}
