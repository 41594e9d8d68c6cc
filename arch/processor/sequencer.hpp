#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "circuit/operations.hpp"

namespace gfsim::arch {

struct Branch {
    std::string condition;
    std::string target;
};

/// One row of a processor's schedule. A step lasts until everything that it awaits is high, and
/// acts in that same clock; if it awaits nothing, it takes one clock.
struct Step {
    /// For branches to name.
    std::string label;
    std::string phase;
    /// Conditions, such as a unit's `done`.
    std::set<std::string> awaits;
    /// The source of each destination, which is a register or a unit's port.
    std::map<std::string, std::string> moves;
    std::set<std::string> strobes;
    /// The units that are at work throughout the step. Only probes read this.
    std::set<std::string> busy;
    /// The first whose condition is high is taken, at no cost in clocks.
    std::vector<Branch> branches;
    /// Where to go otherwise; by default the following step.
    std::string next;
    /// `done` is high in this step, and the processor is idle after it.
    bool finishes = false;
};

/// It begins at its first step, in the clock after the one that sees `start`.
using Program = std::vector<Step>;

/// Finds a source or a condition by its name in the program.
using Signals = std::function<circuit::Word(const std::string&)>;

/// Makes the controller and the operand multiplexers of a processor from its program.
///
/// The control word of the present step is in flip-flops. ROMs hold the words of each step's
/// successors, so that neither decoding nor branching is on the way to the datapath. A multiplexer
/// has only the inputs that the program uses, and the word has no two bits that are always equal.
class Sequencer {
public:
    /// A one-hot multiplexer has a control bit for each source, and fewer gates and levels.
    enum class Selection { binary, one_hot };

    Sequencer(circuit::Builder& builder, Program program, Selection selection = Selection::binary);

    /// The multiplexer in front of a unit's port. It selects throughout a step.
    circuit::Word route(const std::string& destination, const Signals& sources);
    /// Makes the register take its source when a step that moves to it acts.
    void write(const std::string& destination, const circuit::Register& target,
               const Signals& sources);
    /// High in the clock in which a step with this strobe acts, unless `start` is high: a restart
    /// must not set off a unit whose `done` would then be taken for that of the new operation.
    circuit::Word strobe(const std::string& name);
    /// High throughout the steps that have this strobe.
    circuit::Word level(const std::string& name);
    /// For a probe: high in the clock in which a step that moves to the destination acts.
    circuit::Word moving_to(const std::string& destination) const;
    /// High in the clock in which any step acts.
    circuit::Word acting() const { return acting_; }

    /// Call this last. Adds the output `done`, and the probes of phases and units.
    void finish(const Signals& conditions);

private:
    /// One bit for each step.
    using Column = std::vector<bool>;
    using Predicate = std::function<bool(const Step&)>;
    using Stalls = std::map<std::string, circuit::Word>;

    /// In which clocks of a step its control bit shows.
    enum class Gate { none, acting, acting_unless_restarted };

    /// A bit of the control word, which is placed when all of them are known.
    struct Use {
        circuit::Wire wire;
        int column;
        Gate gate;
    };

    circuit::Word control_bit(const std::string& name, const Predicate& is_high,
                              Gate gate = Gate::none);
    circuit::Word and_or(const std::string& destination, const std::vector<std::string>& names,
                         const std::vector<circuit::Word>& options);
    Stalls find_stalls(const Signals& conditions);
    circuit::Word gated(circuit::Word bit, const Use& use, const Stalls& stalls) const;
    std::vector<circuit::Word> taken_branches(const Signals& conditions);
    circuit::Word add_control_word(const std::vector<circuit::Word>& taken);
    void add_probes();
    int index_of(const std::string& label) const;
    Bits word_of(int step) const;
    circuit::Word step_rom(int width, const std::function<Bits(int step)>& entry) const;

    circuit::Builder& c_;
    Program program_;
    Selection selection_;
    /// One more than the index of the present step; zero when idle.
    circuit::Register address_;
    circuit::Wire acting_;
    std::vector<Column> columns_;
    std::vector<Use> uses_;
};

}  // namespace gfsim::arch
