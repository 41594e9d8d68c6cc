#include "base/isa.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>

#include <array>
#include <cstdlib>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim {
namespace {

Isa choose_isa() {
    const std::vector<Isa> supported = supported_isas();
    const char* wanted = std::getenv("GFSIM_ISA");
    if (wanted == nullptr || *wanted == '\0') return supported.back();
    std::vector<std::string> names;
    for (const Isa isa : supported) {
        if (name_of(isa) == boost::to_lower_copy(std::string(wanted))) return isa;
        names.emplace_back(name_of(isa));
    }
    throw BadInput(fmt::format("GFSIM_ISA is {}, but the levels that this processor runs are: {}",
                               quote(wanted), boost::join(names, ", ")));
}

}  // namespace

std::string_view name_of(Isa isa) {
    constexpr std::array<std::string_view, 4> names{"portable", "avx2", "avx512", "vbmi"};
    return names.at(static_cast<std::size_t>(isa));
}

std::vector<Isa> supported_isas() {
    std::vector<Isa> levels{Isa::portable};
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul")) {
        levels.push_back(Isa::avx2);
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
            __builtin_cpu_supports("avx512vl")) {
            levels.push_back(Isa::avx512);
            if (__builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("vpclmulqdq"))
                levels.push_back(Isa::vbmi);
        }
    }
#endif
    return levels;
}

Isa active_isa() {
    static const Isa isa = choose_isa();
    return isa;
}

}  // namespace gfsim
