#include "models/verify/proof.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <future>
#include <thread>

#include "base/errors.hpp"
#include "base/integers.hpp"
#include "circuit/driver.hpp"
#include "circuit/lanes/gate_engine.hpp"
#include "circuit/verify/multilinearity.hpp"
#include "models/operation.hpp"

namespace gfsim::models {
namespace {

template <typename Visit>
void for_each_one(std::span<const std::uint64_t> words, const Visit& visit) {
    for (int i = 0; i < words.size(); ++i) {
        for (std::uint64_t ones = words[i]; ones != 0; ones &= ones - 1) {
            visit(64 * i + std::countr_zero(ones));
        }
    }
}

/// Runs one operation in each lane of the gate engine.
class Batches {
public:
    Batches(const Reference& reference, const circuit::Block& top, const circuit::FlatNetlist& flat,
            std::int64_t latency_cycles)
        : reference_(reference),
          top_(top),
          result_nets_(flat.outputs[circuit::Ports(top).results.front().index]),
          latency_cycles_(latency_cycles),
          engine_(flat),
          driver_(top, engine_) {
        // The design itself has zeros there.
        if (const int noise = driver_.ports().noise; noise != circuit::Ports::none)
            engine_.set_input(noise, Bits::ones(top.width(top.inputs[noise].node)));
    }

    int lanes() const { return engine_.lanes(); }

    std::optional<Proof::Counterexample> first_wrong(const std::vector<Values>& batch,
                                                     bool resets = true) {
        if (resets) driver_.reset();
        for (auto edge = latency_cycles_ + 1;
             !resets && edge < top_.protocol.edges_to_next_load(latency_cycles_); ++edge)
            engine_.step();
        load(batch);
        for (std::int64_t edge = 0; edge < latency_cycles_; ++edge) engine_.step();
        const int width = static_cast<int>(result_nets_.size());
        results_.assign(lanes(), Bits(width));
        for (int bit = 0; bit < width; ++bit) {
            for_each_one(engine_.net_lanes(result_nets_[bit]),
                         [&](int lane) { results_[lane].flip(bit); });
        }
        for (std::size_t lane = 0; lane < batch.size(); ++lane) {
            const Values outputs = reference_.compute(batch[lane]);
            const Bits& expected = outputs.begin()->second;
            if (results_[lane] != expected) return {{batch[lane], expected, results_[lane]}};
        }
        return std::nullopt;
    }

private:
    void load(const std::vector<Values>& batch) {
        for (const auto& [name, first] : batch.front()) {
            const int port = top_.input_index(name);
            engine_.set_input(port, Bits(first.width()));
            for (int lane = 0; lane < batch.size(); ++lane) {
                for_each_one(batch[lane].at(name).words(), [&](int bit) {
                    engine_.input_lanes(port, bit)[lane / 64] |= std::uint64_t{1} << (lane % 64);
                });
            }
        }
        driver_.load();
    }

    const Reference& reference_;
    const circuit::Block& top_;
    const std::vector<circuit::Net>& result_nets_;
    std::int64_t latency_cycles_;
    circuit::GateEngine engine_;
    circuit::Driver<circuit::GateEngine> driver_;
    std::vector<Bits> results_;
};

/// The digits of `index` in base m + 1 say which basis element each operand is; m stands for zero.
void set_basis_operands(Values& inputs, int m, std::int64_t index) {
    for (auto& [name, operand] : inputs) {
        std::ranges::fill(operand.mutable_words(), 0);
        if (index % (m + 1) < m) operand.set(static_cast<int>(index % (m + 1)));
        index /= m + 1;
    }
}

/// Runs the indices from `first` up to `end`, and stops at a wrong result.
Proof run_on_basis(const arch::Design& design, const circuit::Block& top,
                   const circuit::FlatNetlist& flat, const circuit::Multilinearity& shape,
                   std::int64_t first, std::int64_t end) {
    const Reference reference = reference_for(design);
    const int m = design.params.integer("m");
    Batches batches(reference, top, flat, shape.latency_cycles);
    Values zeros;
    for (const std::string& name : find_operation(design.operation()).inputs) zeros[name] = Bits(m);
    std::vector batch(batches.lanes(), zeros);
    Proof part;
    for (; first < end && !part.counterexample; first += batches.lanes()) {
        batch.resize(std::min<std::int64_t>(batches.lanes(), end - first));
        for (int i = 0; i < batch.size(); ++i) set_basis_operands(batch[i], m, first + i);
        part.counterexample = batches.first_wrong(batch);
        if (!part.counterexample && shape.first_stands_apart)
            part.counterexample = batches.first_wrong(batch, /*resets=*/false);
        part.basis_pairs += std::ranges::count_if(batch, [](const Values& inputs) {
            return std::ranges::none_of(inputs,
                                        [](const auto& input) { return input.second.is_zero(); });
        });
    }
    return part;
}

/// A term of higher degree is zero on the basis, so it takes other operands to show it.
std::optional<Proof::Counterexample> search_beyond_basis(Batches& batches,
                                                         const Reference& reference,
                                                         const circuit::Multilinearity& shape) {
    constexpr int rounds = 16;
    Generator generator;
    std::size_t tried = 0;
    for (int round = 0; round < rounds; ++round) {
        std::vector<Values> batch = round == 0 ? reference.edge_cases() : std::vector<Values>();
        while (batch.size() < batches.lanes()) {
            Values& inputs = batch.emplace_back(reference.random_inputs(generator));
            if (shape.suspects.empty() || round % 2 == 0) continue;
            for (const auto [operand, bit, is_high] :
                 shape.suspects[tried++ % shape.suspects.size()])
                std::next(inputs.begin(), operand)->second.set(bit, is_high);
        }
        if (auto wrong = batches.first_wrong(batch, /*resets=*/round <= rounds / 2)) return wrong;
    }
    return std::nullopt;
}

std::optional<Proof::Counterexample> try_all_operands(Batches& batches, const Operation& operation,
                                                      int m) {
    const std::uint64_t total = std::uint64_t{1} << (m * operation.inputs.size());
    std::vector<Values> batch;
    for (std::uint64_t index = 0; index < total; ++index) {
        Values& inputs = batch.emplace_back();
        for (std::uint64_t rest = index; const std::string& name : operation.inputs) {
            inputs[name] = Bits(m, rest % (1U << m));
            rest >>= m;
        }
        if (batch.size() < batches.lanes() && index + 1 < total) continue;
        for (const bool resets : {true, false}) {
            if (auto wrong = batches.first_wrong(batch, resets)) return wrong;
        }
        batch.clear();
    }
    return std::nullopt;
}

}  // namespace

void require_provable(const arch::Design& design) {
    const std::string operation = design.operation();
    if (!find_operation(operation).is_multilinear) {
        throw BadInput(
            fmt::format("{} computes {}, which is outside the method: only a product of "
                        "two operands or a square can be proved",
                        design.architecture->name, operation));
    }
}

Proof prove(const arch::Design& design, const circuit::Block& top,
            const circuit::FlatNetlist& flat) {
    require_provable(design);
    const Operation& operation = find_operation(design.operation());
    const Reference reference = reference_for(design);
    require_ports(operation, reference, top);
    const circuit::Multilinearity shape = show_multilinear(top, flat, reference.max_latency_cycles);
    Proof proof{.latency_cycles = shape.latency_cycles, .reason = shape.obstacle};
    if (shape.latency_cycles < 0) return proof;

    const int m = design.params.integer("m");
    const std::int64_t total = operation.inputs.size() == 1 ? m + 1 : (m + 1) * (m + 1);
    // Each thread has an engine of its own, and so its memory.
    constexpr unsigned max_threads = 8;
    const std::int64_t share = ceil_div<std::int64_t>(
        total, std::clamp(std::thread::hardware_concurrency(), 1U, max_threads));
    std::vector<std::future<Proof>> parts;
    for (std::int64_t first = 0; first < total; first += share) {
        parts.push_back(std::async(run_on_basis, std::cref(design), std::cref(top), std::cref(flat),
                                   std::cref(shape), first, std::min(total, first + share)));
    }
    for (std::future<Proof>& future : parts) {
        const Proof part = future.get();
        proof.basis_pairs += part.basis_pairs;
        if (!proof.counterexample) proof.counterexample = part.counterexample;
    }
    if (proof.counterexample) {
        proof.basis_pairs = 0;
    } else if (!shape.obstacle.empty()) {
        Batches batches(reference, top, flat, shape.latency_cycles);
        proof.counterexample = search_beyond_basis(batches, reference, shape);
        constexpr int max_exhausted_bits = 20;
        if (!proof.counterexample && m * operation.inputs.size() <= max_exhausted_bits) {
            proof.is_exhaustive = true;
            proof.counterexample = try_all_operands(batches, operation, m);
            if (show_function_of_operands(top, flat, reference.max_latency_cycles) ==
                shape.latency_cycles)
                proof.reason.clear();
        }
    }
    if (proof.counterexample && proof.reason.empty()) proof.reason = "a result is wrong";
    proof.proved = proof.reason.empty();
    return proof;
}

}  // namespace gfsim::models
