#include "circuit/bus/steps.hpp"

#include <fmt/core.h>

namespace gfsim::circuit {
namespace {

class StepList {
public:
    using enum BusStep::Kind;

    explicit StepList(const BusInterface& bus) : bus_(bus) {}

    void start(const TestCase& operation) {
        for (const registers::Entry& entry : bus_.map.operands)
            add_words(write, entry.offset, operation.inputs.at(entry.name));
        steps.push_back({write, registers::control, registers::start_bit});
    }

    void finish(const TestCase& operation) {
        steps.push_back({await_irq, 0, static_cast<std::uint64_t>(operation.latency_cycles + 1)});
        for (const registers::Entry& entry : bus_.map.results)
            add_words(read, entry.offset, value_in(operation.outputs, entry));
    }

    /// They must change nothing.
    void try_forbidden() {
        for (const registers::Entry& entry : bus_.map.entries()) {
            if (!is_writable(entry.kind)) steps.push_back({write, entry.offset, 1, true});
        }
        const registers::Entry& last = bus_.map.results.back();
        for (const BusStep::Kind kind : {write, read})
            steps.push_back({kind, last.offset + last.bytes(), 0, true});
    }

    void read_all(const TestCase& operation, std::uint64_t status) {
        steps.push_back({read, registers::status, status});
        add_words(read, registers::latency, Bits(64, operation.latency_cycles));
        for (const registers::Entry& entry : bus_.map.operands) {
            add_words(read, entry.offset,
                      entry.is_secret ? Bits(entry.bits) : value_in(operation.inputs, entry));
        }
        for (const registers::Entry& entry : bus_.map.results)
            add_words(read, entry.offset, value_in(operation.outputs, entry));
    }

    std::vector<BusStep> steps;

private:
    static Bits value_in(const std::map<std::string, Bits>& values, const registers::Entry& entry) {
        const auto found = values.find(entry.name);
        return found != values.end() ? found->second : Bits(entry.bits);
    }

    void add_words(BusStep::Kind kind, std::uint64_t offset, const Bits& value) {
        for (int bit = 0; bit < value.width(); bit += bus_.data_bits) {
            const Bits word(bus_.data_bits, value.words()[bit / 64] >> bit % 64);
            steps.push_back({kind, offset + bit / 8, word.words().front()});
        }
    }

    const BusInterface& bus_;
};

}  // namespace

std::string BusStep::to_string() const {
    if (kind == Kind::reset) return "a reset";
    if (kind == Kind::await_irq) return fmt::format("an interrupt after {} clocks", value);
    return fmt::format("{} {} of {:#x} at {:#x}", is_refused ? "a refused" : "a",
                       kind == Kind::write ? "write" : "read", value, address);
}

std::vector<BusStep> operation_steps(const BusInterface& bus, const TestCase& operation) {
    StepList list(bus);
    list.start(operation);
    list.finish(operation);
    return list.steps;
}

std::vector<BusStep> test_steps(const BusInterface& bus, const std::vector<TestCase>& operations) {
    StepList list(bus);
    list.steps.push_back({BusStep::Kind::reset});
    if (!operations.empty()) {
        list.start(operations.back());
        list.steps.push_back({BusStep::Kind::reset});
    }
    list.read_all({}, 0);
    for (const TestCase& operation : operations) {
        list.start(operation);
        list.finish(operation);
        list.try_forbidden();
        list.read_all(operation, registers::done_bit);
    }
    return list.steps;
}

}  // namespace gfsim::circuit
