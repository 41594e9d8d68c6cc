#include "explore/import/reading/straight_line.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <unordered_map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/import/reading/cells.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {
namespace {

using circuit::GateKind;

struct Instruction {
    GateKind kind;
    std::size_t inputs;
    bool inverts;
};

const std::map<std::string, Instruction> instructions{
    {"AND", {GateKind::and2, 2, false}}, {"NAND", {GateKind::and2, 2, true}},
    {"XOR", {GateKind::xor2, 2, false}}, {"XNOR", {GateKind::xor2, 2, true}},
    {"OR", {GateKind::or2, 2, false}},   {"NOR", {GateKind::or2, 2, true}},
    {"NOT", {GateKind::xor2, 1, true}},  {"EQUAL", {GateKind::xor2, 1, false}}};

class ProgramReader {
public:
    explicit ProgramReader(const std::string& source_name) : source_name_(source_name) {}

    Module read(const std::string& text) {
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line); ++line_) {
            std::vector<std::string> words;
            boost::split(words, line.erase(std::min(line.find('#'), line.size())),
                         boost::is_any_of(" \t\r,"));
            std::erase(words, "");
            if (!words.empty()) take(boost::to_upper_copy(words[0]), std::span(words).subspan(1));
        }
        if (outputs_.empty())
            refuse("there is no line 'Outputs:'; is this a straight-line program?");
        for (const std::string& name : outputs_)
            cells_.ports.push_back({name, false, {read_wire(name)}});
        Module module = module_of(cells_);
        module.name = name_.empty() ? std::filesystem::path(source_name_).stem().string() : name_;
        return module;
    }

private:
    void take(const std::string& keyword, std::span<const std::string> words) {
        if (keyword == "BEGIN" && words.size() > 1) {
            name_ = words[1];
        } else if (keyword == "INPUTS:") {
            for (const std::string& name : names_in(words)) {
                cells_.ports.push_back({name, true, {cells_.new_wire()}});
                assign(name, cells_.ports.back().nets.front());
            }
        } else if (keyword == "OUTPUTS:") {
            std::ranges::copy(names_in(words), std::back_inserter(outputs_));
        } else if (keyword != "BEGIN" && keyword != "END" && !keyword.ends_with(':')) {
            add_gate(keyword, words);
        }
    }

    /// "A0:A7" stands for eight.
    std::vector<std::string> names_in(std::span<const std::string> words) const {
        constexpr std::int64_t max_ports = 1 << 16;
        std::vector<std::string> names;
        for (const std::string& word : words) {
            const std::size_t colon = word.find(':');
            if (colon == word.npos) {
                names.push_back(word);
                continue;
            }
            const std::string stem =
                boost::trim_right_copy_if(word.substr(0, colon), boost::is_digit());
            const auto number_in = [&](const std::string& name) {
                const std::int64_t number =
                    name.starts_with(stem) ? parse_integer(name.substr(stem.size())).value_or(-1)
                                           : -1;
                if (number < 0) refuse(quote(word) + " is no range such as A0:A7");
                return number;
            };
            const std::int64_t first = number_in(word.substr(0, colon));
            const std::int64_t last = number_in(word.substr(colon + 1));
            const std::int64_t count = std::abs(last - first);
            if (count >=
                max_ports - std::ssize(names) - std::ssize(cells_.ports) - std::ssize(outputs_))
                refuse(fmt::format("a program can have at most {} inputs and outputs", max_ports));
            for (std::int64_t i = 0; i <= count; ++i)
                names.push_back(stem + std::to_string(first + (last < first ? -i : i)));
        }
        return names;
    }

    void add_gate(const std::string& keyword, std::span<const std::string> words) {
        const auto found = instructions.find(keyword);
        if (found == instructions.end()) {
            std::vector<std::string> known;
            known.reserve(instructions.size());
            for (const auto& [name, instruction] : instructions) known.push_back(name);
            refuse(unknown_name("gate", keyword, known));
        }
        const auto [kind, inputs, inverts] = found->second;
        if (words.size() != inputs + 1)
            refuse(fmt::format("{} takes an output and {}", keyword,
                               inputs == 1 ? "one input" : "two inputs"));
        if (++gate_count_ > max_imported_gates)
            refuse(fmt::format("an imported design can have at most {} gates", max_imported_gates));
        const Cells::Wire wire =
            cells_.add(kind, read_wire(words[1]), inputs == 2 ? read_wire(words[2]) : 0);
        assign(words[0], inverts ? cells_.add(GateKind::inverter, wire) : wire);
    }

    Cells::Wire read_wire(const std::string& name) const {
        const auto found = wires_.find(name);
        if (found == wires_.end()) refuse(quote(name) + " has not been given a value");
        return found->second;
    }

    void assign(const std::string& name, Cells::Wire wire) {
        if (!wires_.emplace(name, wire).second) refuse(quote(name) + " is given a second value");
    }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw BadInput(fmt::format("{}:{}: {}", source_name_, line_, cause));
    }

    const std::string& source_name_;
    int line_ = 1;
    std::int64_t gate_count_ = 0;
    std::string name_;
    Cells cells_;
    std::vector<std::string> outputs_;
    std::unordered_map<std::string, Cells::Wire> wires_;
};

}  // namespace

Module read_straight_line(std::string_view bytes, const std::string& source_name) {
    return ProgramReader(source_name).read(to_utf8(bytes, source_name));
}

}  // namespace gfsim::explore
