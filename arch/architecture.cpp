#include "arch/architecture.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::arch {
namespace {

// A multimap, so that a clash is reported when it is met and not thrown before main.
std::multimap<std::string, Architecture>& registry() {
    static std::multimap<std::string, Architecture> by_lower_case_name;
    return by_lower_case_name;
}

auto& design_file_opener() {
    static std::function<const Architecture&(const std::string&)> open;
    return open;
}

}  // namespace

const Parameter* Architecture::find_parameter(std::string_view parameter) const {
    for (const Parameter& candidate : parameters) {
        if (candidate.name == parameter) return &candidate;
    }
    return nullptr;
}

bool Architecture::works_in(Basis basis) const {
    const auto normal = std::ranges::find_if(parameters, &Parameter::makes_basis_normal);
    if (normal == parameters.end()) return basis == Basis::polynomial;
    return basis == Basis::normal || normal->applies;
}

Architecture with_passes(Architecture architecture) {
    std::vector<Parameter> passes{optimize()};
    if (architecture.is_bit_parallel)
        passes.insert(passes.end(), {pipeline_stages(), end_registers()});
    passes.push_back(clock_gating());
    for (const Parameter& pass : passes) {
        if (architecture.find_parameter(pass.name) == nullptr)
            architecture.parameters.push_back(pass);
    }
    return architecture;
}

Registration::Registration(Architecture architecture) {
    std::string key = boost::to_lower_copy(architecture.name);
    registry().emplace(std::move(key), with_passes(std::move(architecture)));
}

bool is_design_file(std::string_view name) {
    return boost::iends_with(trim(name), ".json") || name.find('/') != name.npos;
}

void open_design_files_with(std::function<const Architecture&(const std::string&)> open) {
    design_file_opener() = std::move(open);
}

std::vector<const Architecture*> architectures() {
    std::vector<const Architecture*> all;
    for (const auto& [key, architecture] : registry()) all.push_back(&architecture);
    return all;
}

const Architecture& find_architecture(std::string_view name) {
    const std::string key = boost::to_lower_copy(std::string(trim(name)));
    if (registry().count(key) > 1) {
        throw std::logic_error("two architectures are registered as " + quote(name));
    }
    if (const auto found = registry().find(key); found != registry().end()) return found->second;
    if (is_design_file(name) && design_file_opener())
        return design_file_opener()(std::string(trim(name)));
    std::vector<std::string> names;
    for (const Architecture* architecture : architectures()) names.push_back(architecture->name);
    throw BadInput(unknown_name("architecture", name, names));
}

}  // namespace gfsim::arch
