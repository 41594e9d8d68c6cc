#include "arch/processor/sequencer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/integers.hpp"
#include "base/text.hpp"

namespace gfsim::arch {

using namespace circuit;

namespace {

Register address_register(Builder& c, const Program& program) {
    if (program.empty() || (!program.back().finishes && program.back().next.empty())) {
        c.fail("the program runs past its last step");
    }
    const Section control(c, "control", Role::support);
    return c.reg("step", ceil_log2(program.size() + 1));
}

/// The most used comes first, which gives it the code with no ones in the ROMs.
std::vector<std::string> sources_of(const Program& program, const std::string& destination) {
    std::map<std::string, int> uses;
    std::vector<std::string> sources;
    for (const Step& step : program) {
        const auto move = step.moves.find(destination);
        if (move != step.moves.end() && uses[move->second]++ == 0) sources.push_back(move->second);
    }
    std::ranges::stable_sort(sources, std::greater{},
                             [&](const std::string& source) { return uses[source]; });
    return sources;
}

}  // namespace

Sequencer::Sequencer(Builder& builder, Program program, Selection selection)
    : c_(builder),
      program_(std::move(program)),
      selection_(selection),
      address_(address_register(c_, program_)),
      acting_(c_.wire("acting", 1)) {}

Word Sequencer::route(const std::string& destination, const Signals& sources) {
    const std::vector<std::string> names = sources_of(program_, destination);
    if (names.empty()) c_.fail("the program moves nothing to " + quote(destination));
    std::vector<Word> options;
    options.reserve(names.size());
    for (const std::string& name : names) options.push_back(sources(name));
    if (options.size() == 1) return options.front();
    if (selection_ == Selection::one_hot) return and_or(destination, names, options);

    std::vector<Word> code;
    for (int bit = 0; bit < ceil_log2(names.size()); ++bit) {
        const auto is_set = [&](const Step& step) {
            const auto move = step.moves.find(destination);
            return move != step.moves.end() &&
                   ((std::ranges::find(names, move->second) - names.begin()) >> bit & 1) != 0;
        };
        code.push_back(control_bit(fmt::format("{}_select_{}", destination, bit), is_set));
    }
    const Section routing(c_, "routing", Role::support);
    return pick(concat(code), options).named("to_" + destination);
}

Word Sequencer::and_or(const std::string& destination, const std::vector<std::string>& names,
                       const std::vector<Word>& options) {
    const Section routing(c_, "routing", Role::support);
    std::vector<Word> terms;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto takes_it = [&](const Step& step) {
            const auto move = step.moves.find(destination);
            return move != step.moves.end() && move->second == names[i];
        };
        terms.push_back(
            times(control_bit(fmt::format("{}_takes_{}", destination, i), takes_it), options[i]));
    }
    return either(terms).named("to_" + destination);
}

void Sequencer::write(const std::string& destination, const Register& target,
                      const Signals& sources) {
    const auto moves_there = [&](const Step& step) { return step.moves.contains(destination); };
    const Word enable = control_bit(destination + "_write", moves_there, Gate::acting);
    target.when(enable, route(destination, sources));
}

Word Sequencer::strobe(const std::string& name) {
    const auto has_it = [&](const Step& step) { return step.strobes.contains(name); };
    return control_bit(name + "_strobe", has_it, Gate::acting_unless_restarted);
}

Word Sequencer::level(const std::string& name) {
    return control_bit(name + "_level",
                       [&](const Step& step) { return step.strobes.contains(name); });
}

Word Sequencer::moving_to(const std::string& destination) const {
    const auto entry = [&](int i) { return Bits(1, program_[i].moves.count(destination)); };
    return times(acting_, step_rom(1, entry));
}

void Sequencer::finish(const Signals& conditions) {
    c_.declare({});
    const Section control(c_, "control", Role::support);
    c_.output("done", control_bit("finishing", &Step::finishes));
    const Stalls stalls = find_stalls(conditions);
    std::vector<Word> reasons{c_.zeros(1)};
    for (const auto& entry : stalls) reasons.push_back(entry.second);
    acting_.drive(~either(reasons));
    const Word word = add_control_word(taken_branches(conditions));
    for (const Use& use : uses_) use.wire.drive(gated(word[use.column], use, stalls));
    add_probes();
}

Word Sequencer::control_bit(const std::string& name, const Predicate& is_high, Gate gate) {
    if (std::ranges::none_of(program_, is_high)) return c_.zeros(1);
    Column column;
    for (const Step& step : program_) column.push_back(is_high(step));
    const int index = static_cast<int>(std::ranges::find(columns_, column) - columns_.begin());
    if (index == columns_.size()) columns_.push_back(column);
    uses_.push_back({c_.wire(name, 1), index, gate});
    return uses_.back().wire;
}

/// For each condition, whether the present step waits for it in vain.
Sequencer::Stalls Sequencer::find_stalls(const Signals& conditions) {
    std::set<std::string> awaited;
    for (const Step& step : program_) awaited.insert(step.awaits.begin(), step.awaits.end());
    Stalls stalls;
    for (const std::string& name : awaited) {
        const auto awaits_it = [&](const Step& step) { return step.awaits.contains(name); };
        stalls[name] = times(control_bit("awaits_" + name, awaits_it), ~conditions(name));
    }
    return stalls;
}

/// An action is held back only by what its own steps await. Any other condition would lengthen the
/// critical path for nothing.
Word Sequencer::gated(Word bit, const Use& use, const Stalls& stalls) const {
    if (use.gate == Gate::none) return bit;
    std::set<std::string> awaited;
    for (std::size_t i = 0; i < program_.size(); ++i) {
        if (!columns_[use.column][i]) continue;
        awaited.insert(program_[i].awaits.begin(), program_[i].awaits.end());
    }
    std::vector<Word> reasons;
    if (use.gate == Gate::acting_unless_restarted) reasons.push_back(c_.start());
    for (const std::string& name : awaited) reasons.push_back(stalls.at(name));
    return reasons.empty() ? bit : times(bit, ~either(reasons));
}

/// Element i is high if the condition of the present step's branch i is.
std::vector<Word> Sequencer::taken_branches(const Signals& conditions) {
    std::map<std::size_t, std::set<std::string>> tested;
    for (const Step& step : program_) {
        for (std::size_t i = 0; i < step.branches.size(); ++i) {
            tested[i].insert(step.branches[i].condition);
        }
    }
    std::vector<Word> taken;
    for (std::size_t i = 0; i < tested.size(); ++i) {
        std::vector<Word> cases;
        for (const std::string& name : tested[i]) {
            const auto tests_it = [&](const Step& step) {
                return i < step.branches.size() && step.branches[i].condition == name;
            };
            const Word tests = control_bit(fmt::format("branch_{}_on_{}", i, name), tests_it);
            cases.push_back(times(tests, conditions(name)));
        }
        taken.push_back(either(cases).named(fmt::format("branch_{}_taken", i)));
    }
    return taken;
}

/// The candidates for the next word meet in one AND-OR. Behind a chain of multiplexers, the ROMs
/// would set the clock period.
Word Sequencer::add_control_word(const std::vector<Word>& taken) {
    const Register control = c_.reg("control", static_cast<int>(columns_.size()));
    const int width = address_.width() + control.width();
    std::vector<Word> candidates{times(c_.start(), c_.constant(word_of(0)))};
    std::vector<Word> preferred{c_.start()};
    for (std::size_t rank = 0; rank < taken.size(); ++rank) {
        const Word target = step_rom(width, [&](int i) {
            const std::vector<Branch>& branches = program_[i].branches;
            return rank < branches.size() ? word_of(index_of(branches[rank].target)) : Bits(width);
        });
        candidates.push_back(times(times(taken[rank], ~either(preferred)), target));
        preferred.push_back(taken[rank]);
    }
    const Word successor = step_rom(width, [&](int i) {
        if (program_[i].finishes) return Bits(width);
        return word_of(program_[i].next.empty() ? i + 1 : index_of(program_[i].next));
    });
    candidates.push_back(times(~either(preferred), successor));

    const Word next = either(candidates).named("next_word");
    // A unit's `done` may come late in the clock, so it decides last.
    const Word advance = c_.start() | acting_;
    address_.reset_to(0).when(advance, next.slice(0, address_.width()));
    return control.reset_to(0).when(advance, next.slice(address_.width(), control.width()));
}

void Sequencer::add_probes() {
    std::vector<std::string> phases;
    std::set<std::string> units;
    for (const Step& step : program_) {
        if (!step.finishes && std::ranges::find(phases, step.phase) == phases.end()) {
            phases.push_back(step.phase);
        }
        units.insert(step.busy.begin(), step.busy.end());
    }
    const int width = static_cast<int>(phases.size() + units.size());
    const Word watched = step_rom(width, [&](int i) {
        Bits entry(width);
        int bit = 0;
        for (const std::string& phase : phases) entry.set(bit++, program_[i].phase == phase);
        for (const std::string& unit : units) entry.set(bit++, program_[i].busy.contains(unit));
        return entry;
    });
    int bit = 0;
    for (const std::string& phase : phases) c_.probe(ProbeKind::phase, phase, watched[bit++]);
    for (const std::string& unit : units) c_.probe(ProbeKind::busy, unit, watched[bit++]);
}

int Sequencer::index_of(const std::string& label) const {
    if (std::ranges::count(program_, label, &Step::label) != 1) {
        c_.fail("the program needs exactly one step with the label " + quote(label));
    }
    return static_cast<int>(std::ranges::find(program_, label, &Step::label) - program_.begin());
}

/// The address, and above it the control bits.
Bits Sequencer::word_of(int step) const {
    const int address_bits = address_.width();
    Bits word(address_bits + static_cast<int>(columns_.size()), step + 1);
    for (int i = 0; i < columns_.size(); ++i) word.set(address_bits + i, columns_[i][step]);
    return word;
}

/// Gives the entry of the present step, and zeros when idle.
Word Sequencer::step_rom(int width, const std::function<Bits(int)>& entry) const {
    std::vector<Bits> words{Bits(width)};
    for (int i = 0; i < program_.size(); ++i) words.push_back(entry(i));
    return rom(address_, std::move(words));
}

}  // namespace gfsim::arch
