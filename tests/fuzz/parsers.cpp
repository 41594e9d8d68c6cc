#include "tests/fuzz/parsers.hpp"

#include <iterator>
#include <sstream>

#include "explore/import/design_file.hpp"
#include "explore/import/reading/straight_line.hpp"
#include "explore/point/design_text.hpp"
#include "explore/published/paper.hpp"
#include "explore/sweep/config.hpp"
#include "explore/synthesis/cell_library.hpp"

namespace gfsim::test {
namespace {

using namespace explore;

void require(bool property, const char* what) {
    if (!property) throw std::logic_error(what);
}

void parse_parameters(std::string_view text) {
    std::istringstream stream{std::string(text)};
    std::string architecture;
    stream >> architecture;
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    const arch::Design design = arch::resolve(architecture, parse_settings(words));
    const arch::Params all = design.all_params();
    arch::Settings printed;
    for (const auto& [key, value] : all.entries()) printed[key] = arch::to_text(value);
    require(arch::resolve(architecture, printed).to_string() == design.to_string(),
            "a design is not the same when its own parameters are read back");
    constexpr int quick_degree = 40;
    if (design.params.integer("m") <= quick_degree) circuit::Circuit{arch::build(design)};
}

void parse_polynomial(std::string_view text) {
    const arith::Modulus modulus = arith::parse_modulus(text);
    require(arith::parse_modulus(modulus.to_string()) == modulus, "a modulus does not read back");
}

void parse_hex(std::string_view text) {
    const Bits value = Bits::from_hex(text);
    require(Bits::from_hex(value.to_hex()) == value, "a value does not read back");
}

void parse_sweep(std::string_view text) {
    const Config config = read_config(parse_json(text, "sweep.json"), "sweep.json");
    constexpr int quick_size = 100;
    if (Points(config).size() <= quick_size) Points(config).for_each([](const Job&) {});
}

void parse_technology(std::string_view text) {
    read_technology(parse_json(text, "technology.json"), "technology");
}

void parse_published(std::string_view text) {
    read_paper(parse_json(text, "table.json"), "table", ".");
}

void parse_liberty_file(std::string_view text) {
    read_cell_library(std::string(text));
}

void parse_design_file(std::string_view text) {
    const auto rewritten = [](std::string_view json) {
        DesignFile file = read_design_file(parse_json(json, "design.json"));
        file.sources.files = {"mult.v"};
        file.sources.include_dirs.clear();
        return design_file_text(file, ".");
    };
    const std::string once = rewritten(text);
    require(rewritten(once) == once, "a design file does not read back");
}

void parse_straight_line(std::string_view text) {
    const Module module = read_straight_line(text, "program.slp");
    for (const Module::Port& port : module.ports)
        require(port.nets.at(0) < module.logic.net_count(), "a port has no net");
}

}  // namespace

bool parse_as(std::string_view parser, std::string_view text) {
    static const std::map<std::string_view, void (*)(std::string_view)> parsers{
        {"parameters", parse_parameters},
        {"polynomial", parse_polynomial},
        {"hex", parse_hex},
        {"sweep", parse_sweep},
        {"technology", parse_technology},
        {"published", parse_published},
        {"design", parse_design_file},
        {"straight-line", parse_straight_line},
        {"liberty", parse_liberty_file}};
    try {
        parsers.at(parser)(text);
        return true;
    } catch (const BadInput&) {
        return false;
    }
}

}  // namespace gfsim::test
