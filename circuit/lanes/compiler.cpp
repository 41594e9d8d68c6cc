#include "circuit/lanes/compiler.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>

namespace gfsim::circuit::lanes {
namespace {

/// Operations are sorted into runs this many at a time, which keeps their values in the cache.
constexpr std::size_t window_operations = 4096;
constexpr std::uint32_t no_slot = ~std::uint32_t{0};

struct Operation {
    Run shape;
    Net result;
    std::uint32_t first_operand;
    std::uint32_t operand_count;
    std::uint32_t level = 0;

    auto shape_key() const { return std::tuple(shape.form, shape.singles, shape.products); }
};

class Compiler {
public:
    Compiler(const FlatNetlist& flat, int slot_bytes, bool keep_every_net)
        : flat_(flat), slot_bytes_(slot_bytes), keep_every_net_(keep_every_net) {
        find_absorbed();
        for (Net net = flat.first_gate; net < flat.net_count(); ++net) {
            if (!absorbed_[net]) add_operation(net);
        }
        sort_operations();
    }

    Program emit() {
        const std::uint32_t flip_flops = flat_.first_gate - flat_.first_flip_flop;
        program_.slots.assign(flat_.net_count(), no_slot);
        std::iota(program_.slots.begin(), program_.slots.begin() + flat_.first_gate, 0);
        program_.slot_count = flat_.first_gate + flip_flops;
        for (std::uint32_t i = 0; i < flip_flops; ++i) {
            const Net input = flat_.flip_flop_inputs[i];
            if (input != unused_net && program_.slots[input] == no_slot) {
                program_.slots[input] = flat_.first_gate + i;
            }
        }
        std::vector<std::uint32_t> reads_left(flat_.net_count());
        for (const Net net : operands_) ++reads_left[net];
        for (const Operation& operation : operations_) emit(operation, reads_left);

        for (std::uint32_t i = 0; i < flip_flops; ++i) {
            const Net input = flat_.flip_flop_inputs[i];
            if (input == unused_net || program_.slots[input] == flat_.first_gate + i) continue;
            program_.stream.push_back(program_.slots[input] * slot_bytes_);
            finish({Form::sum, 1, 0, 0}, flat_.first_gate + i);
        }
        return std::move(program_);
    }

private:
    const Gate& gate(Net net) const { return flat_.gates[net - flat_.first_gate]; }

    static bool is_sum(const Gate& gate) {
        return gate.kind == GateKind::xor2 || gate.kind == GateKind::inverter;
    }

    void find_absorbed() {
        kept_.assign(flat_.net_count(), keep_every_net_);
        std::fill_n(kept_.begin(), flat_.first_gate, true);
        for (const Net net : flat_.flip_flop_inputs) {
            if (net != unused_net) kept_[net] = true;
        }
        for (const std::vector<Net>& port : flat_.outputs) {
            for (const Net net : port) kept_[net] = true;
        }
        std::vector<std::uint32_t> uses(flat_.net_count());
        for (const Gate& reader : flat_.gates) {
            for (const Net input : reader.inputs) ++uses[input];
        }
        absorbed_.assign(flat_.net_count(), false);
        for (const Gate& reader : flat_.gates) {
            for (const Net input : reader.inputs) {
                if (kept_[input] || uses[input] > 1 || !is_sum(reader)) continue;
                absorbed_[input] = is_sum(gate(input)) || gate(input).kind == GateKind::and2;
            }
        }
    }

    void add_operation(Net net) {
        const auto first = static_cast<std::uint32_t>(operands_.size());
        const auto [a, b, c] = gate(net).inputs;
        Run shape{gate(net).kind == GateKind::mux2 ? Form::mux : Form::either, 0, 0, 0};
        if (gate(net).kind == GateKind::mux2) {
            operands_.insert(operands_.end(), {a, b, c});
        } else if (gate(net).kind == GateKind::or2) {
            operands_.insert(operands_.end(), {a, b});
        } else {
            shape = add_terms(net);
        }
        operations_.push_back(
            {shape, net, first, static_cast<std::uint32_t>(operands_.size()) - first});
    }

    Run add_terms(Net root) {
        const std::size_t first = operands_.size();
        factors_.clear();
        for (pending_.assign(1, root); !pending_.empty();) {
            const Net net = pending_.back();
            pending_.pop_back();
            if (net != root && !absorbed_[net]) {
                operands_.push_back(net);
                continue;
            }
            std::vector<Net>& list = gate(net).kind == GateKind::and2 ? factors_ : pending_;
            list.push_back(gate(net).inputs[0]);
            list.push_back(gate(net).kind == GateKind::inverter ? high_net : gate(net).inputs[1]);
        }
        const auto singles = static_cast<std::uint32_t>(operands_.size() - first);
        operands_.insert(operands_.end(), factors_.begin(), factors_.end());
        return {Form::sum, singles, static_cast<std::uint32_t>(factors_.size() / 2), 0};
    }

    std::span<const Net> operands(const Operation& operation) const {
        return std::span(operands_).subspan(operation.first_operand, operation.operand_count);
    }

    void sort_operations() {
        std::vector<std::uint32_t> levels(flat_.net_count());
        for (std::size_t first = 0; first < operations_.size(); first += window_operations) {
            const std::span window =
                std::span(operations_)
                    .subspan(first, std::min(window_operations, operations_.size() - first));
            for (Operation& operation : window) {
                for (const Net net : operands(operation)) {
                    operation.level = std::max(operation.level, levels[net]);
                }
                levels[operation.result] = operation.level + 1;
            }
            for (const Operation& operation : window) levels[operation.result] = 0;
            std::ranges::sort(window, {}, [](const Operation& operation) {
                return std::tuple(operation.level, operation.shape_key(), operation.result);
            });
        }
    }

    void emit(const Operation& operation, std::vector<std::uint32_t>& reads_left) {
        for (const Net net : operands(operation)) {
            program_.stream.push_back(program_.slots[net] * slot_bytes_);
            if (--reads_left[net] == 0 && !kept_[net]) free_slots_.push_back(program_.slots[net]);
        }
        std::uint32_t& slot = program_.slots[operation.result];
        if (slot == no_slot) {
            if (free_slots_.empty()) free_slots_.push_back(program_.slot_count++);
            slot = free_slots_.back();
            free_slots_.pop_back();
        }
        finish(operation.shape, slot);
    }

    void finish(const Run& shape, std::uint32_t result_slot) {
        program_.stream.push_back(result_slot * slot_bytes_);
        std::vector<Run>& runs = program_.runs;
        if (runs.empty() || Operation{runs.back()}.shape_key() != Operation{shape}.shape_key()) {
            runs.push_back(shape);
        }
        ++runs.back().count;
    }

    const FlatNetlist& flat_;
    int slot_bytes_;
    bool keep_every_net_;
    std::vector<bool> kept_;
    std::vector<bool> absorbed_;
    std::vector<Operation> operations_;
    std::vector<Net> operands_;
    std::vector<Net> pending_;
    std::vector<Net> factors_;
    std::vector<std::uint32_t> free_slots_;
    Program program_;
};

}  // namespace

Program compile(const FlatNetlist& flat, int slot_bytes, bool keep_every_net) {
    return Compiler(flat, slot_bytes, keep_every_net).emit();
}

}  // namespace gfsim::circuit::lanes
