#include "arith/software/words.hpp"

#include <algorithm>

namespace gfsim::arith::software {

Tally::Tally(int rho) : rho(rho) {
    active_ = this;
    enter("all");
}

Tally::~Tally() {
    active_ = nullptr;
}

void Tally::enter(std::string_view statement) {
    auto entry =
        std::ranges::find_if(statements_, [&](const auto& it) { return it.first == statement; });
    if (entry == statements_.end()) entry = statements_.emplace(entry, statement, Counts{});
    current_ = &entry->second;
}

double Tally::total_ops() const {
    double total = 0;
    for (const auto& [name, counts] : statements_) total += counts.total_ops();
    return total;
}

void Tally::report(Result& result, int products) const {
    constexpr std::array kinds{&Counts::xor_ops,       &Counts::and_ops,
                               &Counts::other_ops,     &Counts::table_reads,
                               &Counts::array_reads,   &Counts::array_writes,
                               &Counts::array_updates, &Counts::index_additions};
    for (auto [name, counts] : statements_) {
        for (const auto kind : kinds) {
            counts.*kind /= products;
            result.counts.*kind += counts.*kind;
        }
        // What is counted before any statement is entered has no statement to go under.
        if (name != statements_.front().first) result.statements.emplace_back(name, counts);
    }
    result.split_words = split_words / products;
}

}  // namespace gfsim::arith::software
