#include "arch/processor/microcode.hpp"

#include <fmt/core.h>

#include "arch/processor/binding.hpp"

namespace gfsim::arch {
namespace {

using Kind = Formula::Kind;
using RegisterNames = std::map<int, std::string>;

/// Writes one step for each clock in which something happens. The clocks between need none, as
/// the step after them awaits a result.
class RoutineWriter {
public:
    RoutineWriter(const Schedule& schedule, const std::vector<Placement>& placements,
                  const RegisterNames& registers)
        : schedule_(schedule), placements_(placements), registers_(registers) {}

    Program write() {
        for (int i = 0; i < schedule_.size(); ++i) add_moves(i);
        for (int i = 0; i < schedule_.size(); ++i) {
            if (schedule_[i].forwards()) add_handshake(i);
        }
        Program program;
        for (auto& [clock, step] : steps_) program.push_back(std::move(step));
        return program;
    }

private:
    std::string unit_of(int index) const {
        const Kind kind = schedule_[index].kind;
        if (kind == Kind::multiply) return multiplier_name(placements_[index].multiplier);
        return kind == Kind::invert ? "inverter" : "linear";
    }

    std::string source_of(int operand, int clock) const {
        if (schedule_[operand].kind == Kind::read) return schedule_[operand].source;
        if (schedule_[operand].write == clock) return unit_of(operand);
        return registers_.at(placements_[operand].reg);
    }

    void add_moves(int index) {
        const TimedOperation& operation = schedule_[index];
        if (operation.kind == Kind::read) return;
        Step& first = steps_[operation.issue];
        if (operation.kind == Kind::copy) {
            first.moves[operation.target] = source_of(operation.operands[0], operation.issue);
            return;
        }
        const std::string unit = unit_of(index);
        bool second_port = placements_[index].swapped;
        for (const int operand : operation.operands) {
            first.moves[unit + (second_port ? "_b" : "_a")] = source_of(operand, operation.issue);
            second_port = !second_port;
        }
        if (!operation.forwards())
            first.moves[unit] = operation.kind == Kind::add ? "sum" : "square";
        Step& last = steps_[operation.write];
        if (operation.is_stored()) last.moves[registers_.at(placements_[index].reg)] = unit;
    }

    void add_handshake(int index) {
        const std::string unit = unit_of(index);
        auto step = steps_.find(schedule_[index].issue);
        step->second.strobes.insert(unit);
        while (step->first < schedule_[index].write) (++step)->second.busy.insert(unit);
        step->second.awaits.insert(unit);
    }

    const Schedule& schedule_;
    const std::vector<Placement>& placements_;
    const RegisterNames& registers_;
    std::map<int, Step> steps_;
};

RegisterNames name_registers(const std::vector<std::string>& variables,
                             const std::vector<std::vector<Placement>>& placements) {
    RegisterNames names;
    for (int i = 0; i < variables.size(); ++i) names[i] = variables[i];
    for (const std::vector<Placement>& routine : placements) {
        for (const Placement& placement : routine) {
            if (placement.reg < 0) continue;
            names.emplace(placement.reg, fmt::format("t{}", names.size() - variables.size() + 1));
        }
    }
    return names;
}

}  // namespace

std::string multiplier_name(int index) {
    return fmt::format("multiplier_{}", index + 1);
}

Microcode compile(const std::map<std::string, Formula>& formulas,
                  const std::vector<std::string>& variables, const Machine& machine) {
    std::vector<Schedule> schedules;
    schedules.reserve(formulas.size());
    for (const auto& entry : formulas) schedules.push_back(list_schedule(entry.second, machine));
    const auto placements = bind_operations(schedules, variables, machine.multipliers);
    const RegisterNames registers = name_registers(variables, placements);

    Microcode code;
    for (const auto& entry : registers) code.registers.push_back(entry.second);
    for (const auto& entry : formulas) {
        const std::size_t i = code.routines.size();
        code.routines[entry.first] = RoutineWriter(schedules[i], placements[i], registers).write();
    }
    return code;
}

}  // namespace gfsim::arch
