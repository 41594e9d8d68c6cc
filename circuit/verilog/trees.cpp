#include "circuit/verilog/trees.hpp"

#include <algorithm>
#include <map>

#include "circuit/verilog/signals.hpp"

namespace gfsim::circuit::verilog {
namespace {

std::vector<int> joined_depths(const Term& a, const Term& b) {
    std::vector<int> depths(a.depths.size());
    std::ranges::transform(a.depths, b.depths, depths.begin(), [](int x, int y) {
        return std::max(x, y) + (std::min(x, y) == Term::constant ? 0 : 1);
    });
    return depths;
}

}  // namespace

std::string earliest_first(std::vector<Term> terms, const std::string& symbol) {
    if (terms.size() == 1) return terms.front().text;
    if (terms.size() == 2) return balanced({terms[0].text, terms[1].text}, symbol);
    std::multimap<int, Term> queue;
    const auto add = [&](Term term) {
        const int latest = std::ranges::max(term.depths);
        queue.emplace(latest, std::move(term));
    };
    for (Term& term : terms) add(std::move(term));
    while (true) {
        Term first = std::move(queue.extract(queue.begin()).mapped());
        // A term that is zero wherever this one is late may be a better partner than the next.
        constexpr std::size_t candidates = 4;
        const auto partner = std::ranges::min_element(
            queue.begin(), std::next(queue.begin(), std::min(queue.size(), candidates)), {},
            [&](const auto& entry) {
                return std::ranges::max(joined_depths(first, entry.second));
            });
        Term second = std::move(queue.extract(partner).mapped());
        const std::string text = balanced({std::move(first.text), std::move(second.text)}, symbol);
        if (queue.empty()) return text;
        add({"(" + text + ")", joined_depths(first, second)});
    }
}

}  // namespace gfsim::circuit::verilog
