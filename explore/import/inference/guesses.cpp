#include "explore/import/inference/guesses.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "explore/import/fitting/pinout.hpp"
#include "explore/import/inference/port_words.hpp"
#include "explore/text/table.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

std::string listed(const std::vector<PortWord>& words) {
    std::vector<std::string> texts;
    texts.reserve(words.size());
    for (const auto& [name, width] : words)
        texts.push_back(fmt::format("{} ({})", quote(name), counted(width, "bit")));
    return texts.empty() ? "none" : fmt::format("{}", fmt::join(texts, ", "));
}

/// Gives the operation's ports their words.
class DataGuesser {
public:
    DataGuesser(const Module& module, const DesignFile& given)
        : module_(module),
          given_(given),
          inputs_(open_words(module, given.conventions, true)),
          outputs_(open_words(module, given.conventions, false)) {
        std::erase_if(inputs_, [](const PortWord& word) {
            return word.width == 1 || word.suggests({"poly", "mod", "irr"});
        });
        for (const PortWord& word : inputs_) m_ = std::max(m_, word.width);
        for (const auto& [ours, theirs] : given.conventions.ports)
            m_ = std::max(m_, find_pin(module, theirs, true).width());
        if (given.field.contains("m")) m_ = std::stoi(given.field.at("m"));
        split_joined_operands();
        const std::string all = listed(inputs_);
        std::erase_if(inputs_, [&](const PortWord& word) { return word.width != m_; });
        if (inputs_.empty() && given.field.contains("m") && given.conventions.ports.empty())
            throw BadInput(fmt::format("m={}, but no input has that many bits: {}", m_, all));
    }

    std::vector<Guess> run() const {
        std::vector<Guess> all;
        for (const std::string& op : operations()) {
            Guess guess{given_};
            guess.file.op = op;
            guess.file.field["m"] = std::to_string(m_);
            const models::Operation& operation = models::find_operation(op);
            name_ports(operation.inputs, inputs_, operation.is_product, guess.file.conventions);
            add_results(operation, guess, all);
        }
        if (!all.empty()) return all;
        throw BadInput(fmt::format(
            "no output fits operands of {} bits; the module has {}. Give op=OP, or result=PORT", m_,
            listed(outputs_)));
    }

private:
    /// A netlist may number all its inputs as one word.
    void split_joined_operands() {
        if (inputs_.size() != 1 || outputs_.size() != 1 || inputs_[0].width % 2 != 0) return;
        const int half = inputs_[0].width / 2;
        if (outputs_[0].width != half && outputs_[0].width != 2 * half - 1) return;
        const std::string name = inputs_[0].name;
        inputs_ = {{part_text(module_, name, true, 0, half), half},
                   {part_text(module_, name, true, half, half), half}};
        m_ = half;
    }

    std::vector<std::string> operations() const {
        if (!given_.op.empty()) return {given_.op};
        std::size_t operands = inputs_.size();
        for (const char* name : {"a", "b", "c"}) operands += given_.conventions.ports.count(name);
        if (operands == 1) return {"sqr", "inv"};
        if (operands == 2) return {"mul", "poly_mul"};
        if (operands == 3) return {"double_mul"};
        throw BadInput(
            fmt::format("which operation is it? Its operands seem to be {}. Give op=OP, and a=PORT "
                        "for each of its ports",
                        listed(inputs_)));
    }

    static void name_ports(const std::vector<std::string>& ours, std::vector<PortWord> words,
                           bool commute, Conventions& conventions) {
        std::vector<std::string> left;
        for (const std::string& name : ours) {
            if (conventions.ports.contains(name)) continue;
            const auto is_namesake = [&](const PortWord& word) { return word.suggests({name}); };
            if (std::ranges::count_if(words, is_namesake) != 1) {
                left.push_back(name);
                continue;
            }
            conventions.ports[name] = std::ranges::find_if(words, is_namesake)->name;
            std::erase_if(words, is_namesake);
        }
        if (left.empty()) return;
        if (left.size() != words.size() || (left.size() > 1 && !commute))
            throw BadInput(fmt::format("which port is {0}? Give {0}=PORT. These are left: {1}",
                                       left.front(), listed(words)));
        for (std::size_t i = 0; i < left.size(); ++i) conventions.ports[left[i]] = words[i].name;
    }

    void add_results(const models::Operation& operation, Guess guess,
                     std::vector<Guess>& all) const {
        const std::string& first = operation.outputs.front();
        const int width = operation.name == "poly_mul" ? 2 * m_ - 1 : m_;
        if (operation.outputs.size() > 1 || guess.file.conventions.ports.contains(first)) {
            name_ports(operation.outputs, outputs_, false, guess.file.conventions);
            const Pin pin = find_pin(module_, guess.file.conventions.ports[first], false);
            if (!given_.op.empty() || !pin || pin.width() == width) all.push_back(std::move(guess));
            return;
        }
        for (const PortWord& word : outputs_) {
            const bool has_spare_bit = width > m_ && word.width == width + 1;
            if (word.width != width && !has_spare_bit) continue;
            guess.file.conventions.ports[first] =
                has_spare_bit ? part_text(module_, word.name, false, 0, width) : word.name;
            guess.surprise = word.suggests({"res", "prod", "out", "z", "y", "c", "p"}) ? 0 : 1;
            all.push_back(guess);
        }
    }

    const Module& module_;
    const DesignFile& given_;
    std::vector<PortWord> inputs_;
    std::vector<PortWord> outputs_;
    int m_ = 0;
};

/// One use of a port of one bit. Without a role, the port is tied to the level.
struct PortUse {
    std::string role;
    bool level;
    int surprise;
    bool is_held = false;
    bool is_doubtful = false;
};

std::vector<PortUse> uses_of_input(const Module& module, const PortWord& word) {
    const auto is_asynchronous = [&](const char* mark) {
        return std::ranges::count(module.asynchronous_resets, mark + word.name) > 0;
    };
    const bool active = is_asynchronous("") || (!is_asynchronous("!") && !word.is_active_low());
    const bool resets = is_asynchronous(active ? "" : "!") || word.suggests({"rst", "reset"});
    const bool clears = word.suggests({"init", "clear", "clr", "flush", "abort"});
    const bool enables = word.suggests({"en", "ce", "enable", "clken"});
    const bool starts =
        word.suggests({"start", "go", "req", "valid", "vld", "next", "run", "stb", "trig"});
    const bool loads = word.suggests({"load", "ld"});
    const bool accepts = word.suggests({"ready", "rdy", "ack"});
    const int as_start = starts ? 0 : loads || enables ? 1 : resets ? 5 : 3;
    std::vector<PortUse> uses{{"rst", active,
                               resets                                  ? 0
                               : clears                                ? 2
                               : starts || loads || enables || accepts ? 9
                                                                       : 3},
                              {"start", active, as_start},
                              {"start", active, as_start + 3, true},
                              {"init", active,
                               resets            ? 4
                               : clears || loads ? 3
                                                 : 6},
                              {"", active, enables || accepts ? 2 : 6},
                              {"", !active, clears ? 2 : 6}};
    for (std::size_t i = 0; i < 3; ++i)
        uses.push_back({uses[i].role, !active, uses[i].surprise + 2, uses[i].is_held});
    for (PortUse& use : uses) {
        use.is_doubtful =
            resets ? use.role != "rst" : starts && (use.role == "rst" || use.level != active);
    }
    return uses;
}

std::vector<Guess> with_each_use(const std::vector<Guess>& before, const PortWord& word,
                                 const std::vector<PortUse>& uses) {
    std::vector<Guess> all;
    for (const Guess& guess : before) {
        for (const PortUse& use : uses) {
            if (guess.file.conventions.ports.contains(use.role)) continue;
            Conventions& conventions = all.emplace_back(guess.file, guess.surprise + use.surprise,
                                                        guess.is_doubtful || use.is_doubtful)
                                           .file.conventions;
            if (use.role.empty()) {
                conventions.ties[word.name] = Bits(1, use.level ? 1 : 0);
            } else {
                conventions.ports[use.role] = (use.level ? "" : "!") + word.name;
            }
            if (use.is_held) conventions.hold.insert("start");
        }
    }
    constexpr std::size_t max_guesses = 2000;
    std::ranges::stable_sort(all, {}, &Guess::surprise);
    all.resize(std::min(all.size(), max_guesses));
    return all;
}

std::vector<Guess> with_each_done(const std::vector<Guess>& before, std::vector<PortWord> outputs) {
    const auto ends = [](const PortWord& word) {
        return word.suggests({"done", "ack", "valid", "vld", "finish", "complete"});
    };
    std::erase_if(outputs, [](const PortWord& word) { return word.width > 1; });
    // One that never rises is a fault to report, and no reason to take another.
    const bool is_named = std::ranges::any_of(outputs, ends);
    std::vector<Guess> all = is_named ? std::vector<Guess>() : before;
    for (Guess& guess : outputs.empty() ? std::span<Guess>() : all) {
        guess.surprise += 5;
        guess.is_doubtful = true;
    }
    for (const PortWord& word : outputs) {
        if (is_named && !ends(word)) continue;
        const bool active = word.is_active_low() == word.suggests({"busy"});
        const int surprise = word.suggests({"pre"})                          ? 2
                             : ends(word) || word.suggests({"ready", "rdy"}) ? 0
                             : word.suggests({"busy", "idle"})               ? 1
                                                                             : 2;
        std::vector<PortUse> uses{{"done", active, surprise}};
        if (surprise == 2 && !is_named) uses.push_back({"done", !active, surprise + 1});
        std::ranges::move(with_each_use(before, word, uses), std::back_inserter(all));
    }
    return all;
}

std::vector<Guess> with_controls(const Module& module, const Guess& data) {
    const Conventions& known = data.file.conventions;
    std::vector all{data};
    if (known.ports.contains("start") && !known.hold.contains("start")) {
        all.push_back({data.file, data.surprise + 3});
        all.back().file.conventions.hold.insert("start");
    }
    for (const PortWord& word : open_words(module, known, true)) {
        if (word.width > 1 || module.flip_flops.empty())
            throw BadInput(
                printable(fmt::format("what is the input {} for? Give it a value with "
                                      "tie.{}=VALUE, or a part with a=PORT",
                                      listed({word}), word.name)));
        all = with_each_use(all, word, uses_of_input(module, word));
    }
    // Without flip-flops, a module can only pass its start on.
    if (known.ports.contains("done") || known.latency || module.flip_flops.empty()) return all;
    return with_each_done(all, open_words(module, known, false));
}

}  // namespace

std::vector<Guess> guesses(const Module& module, const DesignFile& given) {
    std::vector<Guess> all;
    for (const Guess& data : DataGuesser(module, given).run())
        std::ranges::move(with_controls(module, data), std::back_inserter(all));
    for (Guess& guess : all) {
        std::map<std::string, std::string>& ports = guess.file.conventions.ports;
        ports.try_emplace("clk", module.clock);
        for (const std::string& role : control_ports()) ports.try_emplace(role);
    }
    std::ranges::stable_sort(all, {}, &Guess::surprise);
    return all;
}

}  // namespace gfsim::explore
