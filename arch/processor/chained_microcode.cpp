#include "arch/processor/chained_microcode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "arch/processor/chained_binding.hpp"
#include "arch/processor/microcode.hpp"

namespace gfsim::arch {
namespace {

/// Writes one step for each clock in which something happens.
class LoopWriter {
public:
    LoopWriter(const Loop& loop, const ChainedMachine& machine)
        : machine_(machine),
          flow_(loop, machine),
          schedule_(modulo_schedule(flow_, machine)),
          wiring_(bind_chained(flow_, machine, schedule_)) {}

    ChainedMicrocode write() {
        const int period = code_.period_clocks = schedule_.period_clocks;
        for (const Wiring::Transfer& transfer : wiring_.transfers) add_transfer(transfer);
        steps_[period - 1].strobes.insert("next_pass");
        Step& last_of_pass = steps_[2 * period - 1];
        last_of_pass.strobes.insert("next_pass");
        last_of_pass.branches = {{"last_pass", "after"}};
        last_of_pass.next = "pass";
        // The last step has one clock, since `done` is high throughout it.
        steps_.try_emplace(steps_.rbegin()->first - 1);
        steps_.rbegin()->second.finishes = true;
        steps_.lower_bound(period)->second.label = "pass";
        steps_.lower_bound(2 * period)->second.label = "after";
        for (int i = 0; i < std::ssize(flow_.nodes); ++i) mark_work(i);

        for (int previous = -1; auto& [clock, step] : steps_) {
            if (const int clocks = clock - std::exchange(previous, clock); clocks > 1) {
                step.awaits = {"waited"};
                step.moves["wait"] = std::to_string(clocks);
                code_.longest_wait_clocks = std::max(code_.longest_wait_clocks, clocks);
            }
            if (!step.finishes) step.phase = clock < 2 * period ? "loop" : "conversion";
            code_.steps.push_back(std::move(step));
        }
        return std::move(code_);
    }

private:
    using To = Wiring::Transfer::To;

    void add_transfer(const Wiring::Transfer& transfer) {
        Step& step = steps_[transfer.clock];
        const std::string source = name_of(transfer.signal);
        if (transfer.to == To::stored) {
            step.moves[register_name(transfer.number)] = source;
        } else if (transfer.to == To::power) {
            step.moves["power"] = source;
        } else if (transfer.to == To::test || transfer.to == To::result) {
            const std::string& name = flow_.nodes[transfer.number].name;
            code_.results[name] = source;
            if (transfer.to == To::test) step.strobes.insert(name);
        } else {
            const std::string unit = multiplier_name(transfer.number);
            step.moves[unit + (transfer.to == To::multiplier_a ? "_a" : "_b")] = source;
            step.strobes.insert(unit);
        }
    }

    /// In the steps after a node's issue, up to the one that takes its value.
    void mark_work(int node) {
        const auto end = steps_.upper_bound(schedule_.ready(flow_, node));
        for (auto step = steps_.upper_bound(schedule_.issue[node]); step != end; ++step) {
            const bool is_power = flow_.nodes[node].kind == Dataflow::Kind::power;
            step->second.busy.insert(is_power ? "power"
                                              : multiplier_name(schedule_.multiplier[node]));
            if (is_power && flow_.nodes[node].clocks > 1)
                step->second.moves["power"] = squared("power", machine_.squarers);
        }
    }

    std::string register_name(int number) {
        const auto next_name = fmt::format("t{}", register_names_.size() + 1);
        return *code_.registers.insert(register_names_.emplace(number, next_name).first->second)
                    .first;
    }

    std::string chain(const std::string& name, ChainedMicrocode::Chain logic) {
        return code_.chains.emplace(name, std::move(logic)).first->first;
    }

    /// A cascade, so that shorter powers are its taps.
    std::string squared(std::string source, int squarings) {
        const int at_once = machine_.squarers == 0 ? squarings : 1;
        for (int done = 0; done < squarings; done += at_once) {
            source = chain(fmt::format("{}^2^{}", source, at_once),
                           {Dataflow::Kind::square, {source}, at_once});
        }
        return source;
    }

    std::string name_of(int index) {
        using enum Wiring::Signal::Kind;
        const Wiring::Signal& signal = wiring_.signals[index];
        if (signal.kind == source) return flow_.nodes[signal.number].name;
        if (signal.kind == stored) return register_name(signal.number);
        if (signal.kind == product) return multiplier_name(signal.number);
        if (signal.kind == power) return squared("power", signal.number);
        if (signal.kind == square) return squared(name_of(signal.first), signal.number);
        const std::vector<std::string> operands{name_of(signal.first), name_of(signal.second)};
        return chain(
            fmt::format("({} {} {})", operands[0], signal.kind == sum ? "+" : "or", operands[1]),
            {signal.kind == sum ? Dataflow::Kind::sum : Dataflow::Kind::choice, operands});
    }

    const ChainedMachine& machine_;
    Dataflow flow_;
    LoopSchedule schedule_;
    Wiring wiring_;
    std::map<int, std::string> register_names_;
    std::map<int, Step> steps_;
    ChainedMicrocode code_;
};

}  // namespace

ChainedMicrocode compile(const Loop& loop, const ChainedMachine& machine) {
    return LoopWriter(loop, machine).write();
}

}  // namespace gfsim::arch
