#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "arch/bus_parameters.hpp"
#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "circuit/bus/interface.hpp"
#include "circuit/verilog/verilog.hpp"
#include "explore/cli/design_arguments.hpp"
#include "explore/installation.hpp"
#include "explore/point/design_text.hpp"
#include "explore/text/table.hpp"
#include "models/hardware.hpp"
#include "models/simulation.hpp"

namespace gfsim::explore {
namespace {

constexpr int default_test_cases = 4;
constexpr int max_test_cases = 10'000;
constexpr const char* first_words = "// Written by gfsim";

/// All that the circuit depends on.
arch::Params circuit_params(const arch::Design& design) {
    arch::Params params = design.params;
    for (const auto& [key, value] : design.platform.entries()) {
        if (arch::has_bus(design.platform) && arch::is_built_in(design.platform, key))
            params.set(key, value);
    }
    return params;
}

/// "gnb_dl_pipo_m163_T4_d8". Two circuits get two names, so that they can share a project.
std::string default_name(const arch::Design& design) {
    constexpr std::size_t max_length = 80;
    constexpr std::size_t digest_digits = 8;
    std::string name = design.architecture->name;
    const auto declared = arch::known_keys(*design.architecture);
    const arch::Params params = circuit_params(design);
    for (const auto& [key, value] : params.entries()) {
        const auto parameter = declared.find(key);
        const bool is_pass = parameter != declared.end() && parameter->second->selects_pass;
        if (is_pass && value == parameter->second->default_for(design.params, key)) continue;
        if (const bool* flag = std::get_if<bool>(&value)) {
            if (*flag || is_pass) name += (*flag ? "_" : "_no_") + key;
        } else {
            const bool is_text = std::holds_alternative<std::string>(value);
            name += fmt::format("_{}{}{}", key, is_text ? "_" : "", arch::to_text(value));
        }
    }
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    if (!is_identifier(name)) name.insert(0, "_");
    if (name.size() <= max_length) return name;
    return fmt::format("{}_{}", name.substr(0, max_length - digest_digits - 1),
                       Digest::of(name).to_hex().substr(0, digest_digits));
}

/// What the files are, for whoever finds them in a project.
std::string header(const arch::Design& design, const circuit::Circuit& circuit) {
    std::string command = "gfsim export " + shell_word(design.architecture->address());
    const arch::Params params = circuit_params(design);
    for (const auto& [key, value] : params.entries()) {
        command += " " + shell_word(key + "=" + arch::to_text(value));
    }
    const auto [least, greatest] = models::latency_range(design, circuit);
    const std::string time =
        least == greatest
            ? fmt::format("Every operand that was tried took {}.", counted(least, "clock"))
            : fmt::format(
                  "Its time depends on the operands: those that were tried took from {} to {} "
                  "clocks.",
                  least, greatest);
    return fmt::format("{} {} ({})\n// Design: {}\n// {}\n", first_words, program_version(),
                       blank_seal, printable(command), time);
}

int export_verilog(const Arguments& arguments) {
    const arch::Design design = circuit_from(arguments);
    const std::filesystem::path folder = arguments.text("out");
    const std::string name = arguments.text_or("top", default_name(design));
    circuit::require_module_name(name);
    const auto count = arguments.integer("vectors", 1, max_test_cases).value_or(default_test_cases);
    const std::string stem = folder / name;
    std::vector<std::string> endings{".v", "_tb.v"};
    if (arch::has_bus(design.platform)) endings.emplace_back(".h");
    const FileKind ours = starting_with(first_words);
    for (const std::string& ending : endings) require_replaceable(stem + ending, ours);

    const models::Hardware hardware(design);
    const circuit::Block& top = hardware.whole().top();
    const auto cases =
        models::test_cases(design, hardware.core(), static_cast<int>(count), seed_from(arguments));
    const auto style =
        arguments.has("gates") ? circuit::SlidingStyle::gates : circuit::SlidingStyle::vectors;
    std::vector<std::string> texts{circuit::print_verilog(top, name, style),
                                   circuit::print_test_bench(top, name, cases)};
    if (top.protocol.bus) texts.push_back(circuit::print_c_header(*top.protocol.bus, name));

    const std::string about = header(design, hardware.core());
    make_folder(folder);
    for (std::size_t i = 0; i < texts.size(); ++i) {
        write_file(stem + endings[i], ours, about + texts[i]);
        fmt::print("{}{}\n", stem, endings[i]);
    }
    return exit_success;
}

const CommandRegistration export_command({
    .name = "export",
    .operands = "ARCH KEY=VALUE... --out DIR",
    .summary = "Write a design as Verilog, with a self-checking test bench",
    .options =
        {
            {"out", "DIR", "folder for NAME.v, NAME_tb.v and, with a bus.protocol, NAME.h"},
            {"top", "NAME", "name of the top module (default: made from the parameters)"},
            {"vectors", "N",
             fmt::format("operations in the test bench (default {})", default_test_cases)},
            seed_option(),
            {"gates", "", "print normal-basis networks a wire for each gate, as they are costed"},
        },
    .run = export_verilog,
});

}  // namespace
}  // namespace gfsim::explore
